//! How a formula is set: its fractions, scripts and brackets. LaTeX and MathML each spell out the same tree.

use crate::error::Result;
use crate::exact::{Decimal, Side};
use crate::formula::{Domain, Line, Operator, Syntax, SyntaxKind, Term, parse_formula};
use crate::spec::Text;
use crate::theorem::{GREEK, Holds, Hypothesis, Reduction, Theorem};

#[derive(Clone, Debug)]
pub(super) enum Math {
    Digits(String),
    /// One letter or symbol, with the LaTeX for it.
    Letter(char, String),
    /// A name of several letters, set upright.
    Word(String),
    /// Words of prose, with the spaces around them.
    Prose(&'static str),
    /// An operator or a punctuation mark, with the LaTeX for it.
    Sign(&'static str, &'static str),
    Row(Vec<Math>),
    Fraction(Box<[Math; 2]>),
    Power(Box<[Math; 2]>),
    Subscript(Box<[Math; 2]>),
    Root(Box<Math>),
    Tilde(Box<Math>),
    /// Between brackets that grow with it.
    Fenced(Fence, Box<Math>),
    /// A value, its condition, and the value otherwise.
    Cases(Box<[Math; 3]>),
    /// A sum, with what goes below and above its sign.
    Sum(Box<[Math; 2]>),
    /// Another reduction, with what goes below its name.
    Reduction(String, Box<Math>),
}

/// The opening and the closing bracket, each as a character and in LaTeX. An empty character is no bracket.
pub(super) type Fence = [(&'static str, &'static str); 2];

const ROUND: Fence = [("(", "("), (")", ")")];
const SQUARE: Fence = [("[", "[ "), ("]", "]")];
const COMMA: Math = Math::Sign(",", ", ");
const EQUALS: Math = Math::Sign("=", " = ");
const AT_MOST: Math = Math::Sign("≤", " \\le ");
const DOT: Math = Math::Sign("⋅", " \\cdot ");
/// The built-in `O` and `Olog`, under names that no file can define.
const ORDER: &str = "O()";
const ORDER_UP_TO_LOGS: &str = "Olog()";
/// The name that stands for the rest of a long sum.
pub(super) const AND_SO_ON: &str = "and_so_on";
/// A product with no mark.
const BESIDE: Math = Math::Sign("\u{2062}", "\\,");

fn letter(character: char, latex: &str) -> Math {
    Math::Letter(character, latex.to_owned())
}

fn row<const N: usize>(parts: [Math; N]) -> Math {
    Math::Row(parts.into())
}

fn fenced(fence: Fence, inner: Math) -> Math {
    Math::Fenced(fence, inner.into())
}

fn power(base: Math, exponent: Math) -> Math {
    Math::Power([base, exponent].into())
}

fn subscript(base: Math, index: Math) -> Math {
    Math::Subscript([base, index].into())
}

fn joined(parts: impl Iterator<Item = Math>, mark: &Math) -> Math {
    Math::Row(parts.flat_map(|part| [mark.clone(), part]).skip(1).collect())
}

fn indexed(base: Math, index: &Syntax) -> Math {
    row([base, Math::Sign("[", "["), formula(index), Math::Sign("]", "]")])
}

fn word(word: &str) -> Math {
    let greek = GREEK.iter().find(|(letter, known)| *known == word || word.chars().eq([*letter]));
    match (greek, word.chars().next()) {
        (Some(&(character, "eps")), _) => letter(character, "\\varepsilon"),
        (Some(&(character, known)), _) => letter(character, &format!("\\{known}")),
        _ if word == "pi" => letter('π', "\\pi"),
        _ if word == "star" => letter('⋆', "\\star"),
        _ if word.bytes().all(|byte| byte.is_ascii_digit()) => Math::Digits(word.to_owned()),
        (_, Some(only)) if word.len() == 1 => letter(only, word),
        _ => Math::Word(word.to_owned()),
    }
}

/// `0` for `₀`.
fn subscript_digit(character: char) -> Option<char> {
    char::from_digit(u32::from(character).checked_sub(u32::from('₀'))?, 10)
}

/// A name: `alpha` is a letter, `L0_max` has a subscript, and `xstar` a star.
pub(super) fn name(text: &str) -> Math {
    if text == AND_SO_ON {
        return letter('⋯', "\\cdots ");
    }
    if text == "inf_f" {
        return row([word("inf"), BESIDE, word("f")]);
    }
    if let Some(letter @ ("f" | "x")) = text.strip_suffix("star") {
        return power(word(letter), word("star"));
    }
    let text = &String::from_iter(text.chars().map(|own| subscript_digit(own).unwrap_or(own)));
    let (head, tail) = text.split_once('_').unwrap_or((text, ""));
    let stem = head.trim_end_matches(|character: char| character.is_ascii_digit());
    let parts: Vec<Math> =
        [&head[stem.len()..]].into_iter().chain(tail.split('_')).filter(|part| !part.is_empty()).map(word).collect();
    match word(stem) {
        stem if parts.is_empty() => stem,
        Math::Word(_) if !tail.is_empty() => Math::Word(text.to_owned()),
        stem => subscript(stem, joined(parts.into_iter(), &Math::Sign(",", ","))),
    }
}

/// How tightly a formula holds together in print. A fraction needs no brackets, except under a power.
fn cohesion(syntax: &Syntax) -> u8 {
    match &syntax.kind {
        SyntaxKind::Infix(Operator::Div, _) => Operator::Pow.precedence(),
        SyntaxKind::Infix(operator, _) => operator.precedence(),
        SyntaxKind::Negate(_) | SyntaxKind::Reduce { .. } => Operator::Add.precedence(),
        SyntaxKind::Number(_) if !matches!(formula(syntax), Math::Digits(_)) => Operator::Mul.precedence(),
        SyntaxKind::Name(name) if name.ends_with("star") => Operator::Pow.precedence(),
        _ => u8::MAX,
    }
}

fn operand(syntax: &Syntax, least: u8) -> Math {
    if cohesion(syntax) >= least { formula(syntax) } else { fenced(ROUND, formula(syntax)) }
}

fn list(items: &[Syntax]) -> Math {
    joined(items.iter().map(formula), &COMMA)
}

fn formula(syntax: &Syntax) -> Math {
    let product = Operator::Mul.precedence();
    match &syntax.kind {
        SyntaxKind::Number(value) => {
            let text = Decimal::of_rational(value, syntax.span.len() as u32, Side::Nearest).to_string();
            let scale = |exponent: &str| power(Math::Digits("10".to_owned()), Math::Digits(exponent.to_owned()));
            match text.split_once('e') {
                Some(("1", exponent)) => scale(exponent),
                Some((digits, exponent)) => row([Math::Digits(digits.to_owned()), DOT, scale(exponent)]),
                None => Math::Digits(text),
            }
        }
        SyntaxKind::Name(text) => name(text),
        SyntaxKind::Negate(inner) => row([Math::Sign("−", "-"), operand(inner, product)]),
        SyntaxKind::Infix(operator, parts) => infix(*operator, &parts[0], &parts[1]),
        SyntaxKind::Call(function, args) => call(function, args),
        SyntaxKind::Index(parts) => indexed(operand(&parts[0], u8::MAX), &parts[1]),
        SyntaxKind::Vector(entries) => fenced(ROUND, list(entries)),
        SyntaxKind::Reduce { function, counter, parts } => {
            reduction(function, name(counter), [formula(&parts[1]), formula(&parts[2])], operand(&parts[0], product))
        }
    }
}

fn reduction(function: &str, counter: Math, [first, last]: [Math; 2], body: Math) -> Math {
    let sign = match function {
        "sum" => Math::Sum([row([counter, Math::Sign("=", "="), first]), last].into()),
        _ => Math::Reduction(function.to_owned(), row([first, AT_MOST, counter, AT_MOST, last]).into()),
    };
    row([sign, body])
}

impl Math {
    fn starts_with_digit(&self) -> bool {
        match self {
            Self::Digits(_) => true,
            Self::Row(parts) => parts.first().is_some_and(Self::starts_with_digit),
            Self::Power(parts) => parts[0].starts_with_digit(),
            _ => false,
        }
    }
}

fn infix(operator: Operator, a: &Syntax, b: &Syntax) -> Math {
    let level = operator.precedence();
    let right = || operand(b, level + u8::from(operator == Operator::Sub));
    let (mark, right) = match operator {
        Operator::Div => return Math::Fraction([formula(a), formula(b)].into()),
        Operator::Pow => return power(operand(a, level + 1), formula(b)),
        Operator::Mul => {
            let right = right();
            let is_marked = right.starts_with_digit() || matches!(b.kind, SyntaxKind::Infix(Operator::Div, _));
            (if is_marked { DOT } else { BESIDE }, right)
        }
        Operator::Or => (Math::Prose(" or "), right()),
        Operator::And => (Math::Prose(" and "), right()),
        Operator::Less => (Math::Sign("<", " < "), right()),
        Operator::AtMost => (AT_MOST, right()),
        Operator::Equal => (EQUALS, right()),
        Operator::AtLeast => (Math::Sign("≥", " \\ge "), right()),
        Operator::Greater => (Math::Sign(">", " > "), right()),
        Operator::Add => (Math::Sign("+", " + "), right()),
        Operator::Sub => (Math::Sign("−", " - "), right()),
    };
    row([operand(a, level), mark, right])
}

fn expectation(inner: Math) -> Math {
    row([letter('𝔼', "\\mathbb{E}"), fenced(SQUARE, inner)])
}

fn call(function: &str, args: &[Syntax]) -> Math {
    let between = |open, close| fenced([open, close], list(args));
    let squared = |side| power(operand(side, u8::MAX), Math::Digits("2".to_owned()));
    let applied = |head| row([head, Math::Sign("\u{2061}", "\\!"), fenced(ROUND, list(args))]);
    let order = || letter('𝒪', "\\mathcal{O}");
    match (function, args) {
        (ORDER, _) => applied(order()),
        (ORDER_UP_TO_LOGS, _) => applied(Math::Tilde(order().into())),
        ("sqrt", _) => Math::Root(list(args).into()),
        ("abs", _) => between(("|", "| "), ("|", "|")),
        ("norm", _) => between(("‖", "\\| "), ("‖", "\\|")),
        ("dot", _) => between(("⟨", "\\langle "), ("⟩", "\\rangle ")),
        ("floor", _) => between(("⌊", "\\lfloor "), ("⌋", "\\rfloor ")),
        ("ceil", _) => between(("⌈", "\\lceil "), ("⌉", "\\rceil ")),
        ("E", _) => expectation(list(args)),
        ("hypot", [a, b]) => Math::Root(row([squared(a), Math::Sign("+", " + "), squared(b)]).into()),
        ("if", [condition, yes, no]) => Math::Cases([formula(yes), formula(condition), formula(no)].into()),
        ("op", [point, rest @ ..]) => {
            let operator = rest.first().map_or(word("F"), |index| subscript(word("F"), formula(index)));
            row([operator, Math::Sign("(", "("), formula(point), Math::Sign(")", ")")])
        }
        ("prox" | "prox_f", [point, step, rest @ ..]) => {
            let f = rest.first().map_or(word("f"), |index| subscript(word("f"), formula(index)));
            let scaled = row([
                operand(step, Operator::Mul.precedence()),
                BESIDE,
                if function == "prox" { word("reg") } else { f },
            ]);
            row([subscript(word("prox"), scaled), Math::Sign("\u{2061}", "\\!"), fenced(ROUND, formula(point))])
        }
        ("resolvent", [point, step, rest @ ..]) => {
            let operator = rest.first().map_or(word("F"), |index| subscript(word("F"), formula(index)));
            let scaled = row([operand(step, Operator::Mul.precedence()), BESIDE, operator]);
            row([subscript(word("J"), scaled), Math::Sign("\u{2061}", "\\!"), fenced(ROUND, formula(point))])
        }
        ("fstar", [index]) => power(subscript(word("f"), formula(index)), word("star")),
        ("W", [i, j]) => subscript(word("W"), row([formula(i), Math::Sign(",", ","), formula(j)])),
        ("f" | "grad", [point, rest @ ..]) => {
            let f = rest.first().map_or(word("f"), |index| subscript(word("f"), formula(index)));
            let head = (function == "grad").then(|| letter('∇', "\\nabla "));
            Math::Row(head.into_iter().chain([f, Math::Sign("(", "("), formula(point), Math::Sign(")", ")")]).collect())
        }
        _ => applied(name(function)),
    }
}

pub(super) fn text(text: &Text) -> Result<Math> {
    parse_formula(text).map(|syntax| formula(&syntax))
}

/// The same for a formula that may have `O` or `Olog` in it. These are ordinary names where the theorem defines them.
pub(super) fn in_theorem(text: &Text, theorem: &Theorem) -> Result<Math> {
    let is_own = |name: &str| theorem.program.defines.iter().any(|own| &*own.name == name && !own.arguments.is_empty());
    let mut syntax = parse_formula(text)?;
    mark_orders(&mut syntax, &is_own);
    Ok(formula(&syntax))
}

/// Renames the calls of the built-in `O` and `Olog`, which stand only under operators and calls.
fn mark_orders(syntax: &mut Syntax, is_own: &dyn Fn(&str) -> bool) {
    let parts = match &mut syntax.kind {
        SyntaxKind::Infix(_, parts) => &mut parts[..],
        SyntaxKind::Call(function, args) => {
            match function.as_str() {
                name if is_own(name) => {}
                "O" => *function = ORDER.to_owned(),
                "Olog" => *function = ORDER_UP_TO_LOGS.to_owned(),
                _ => {}
            }
            args
        }
        _ => return,
    };
    parts.iter_mut().for_each(|part| mark_orders(part, is_own));
}

pub(super) fn term(term: &Term) -> Result<Math> {
    text(&term.written())
}

/// The inequality that is claimed, or its left side if it has no bound. A probability is left to the words before it.
pub(super) fn claim(theorem: &Theorem) -> Result<Math> {
    let (claim, at_each_step) = (&theorem.claim, matches!(theorem.claim.holds, Holds::AtEachStep));
    let measure = if at_each_step { expectation(term(&claim.measure)?) } else { term(&claim.measure)? };
    let reduced = match &claim.over {
        None => measure,
        Some(over) if over.reduction == Reduction::At => {
            let step = row([word("k"), Math::Sign("=", "="), term(&over.last)?]);
            subscript(fenced([("", "."), ("|", "|")], measure), step)
        }
        Some(over) => {
            let range = [term(&over.first)?, term(&over.last)?];
            reduction(
                over.reduction.name(),
                word("k"),
                range,
                if at_each_step { measure } else { fenced(ROUND, measure) },
            )
        }
    };
    let left = if matches!(claim.holds, Holds::InExpectation) { expectation(reduced) } else { reduced };
    let Some(bound) = claim.bound.as_ref().map(|bound| in_theorem(&bound.written(), theorem)).transpose()? else {
        return Ok(left);
    };
    Ok(row([left, AT_MOST, if theorem.takes_the_mean_of_the_bound() { expectation(bound) } else { bound }]))
}

/// An inequality under `assume`, with the vectors for all of which it is claimed.
pub(super) fn assumed(hypothesis: &Hypothesis) -> Result<Math> {
    let condition = term(&hypothesis.audits[0])?;
    Ok(match &hypothesis.everywhere {
        Some(all) => {
            row([condition, Math::Prose(" for all "), joined(all.vectors.iter().map(|own| name(own)), &COMMA)])
        }
        None => row([condition, Math::Prose(" at each iterate")]),
    })
}

/// A method's lines, each with the number of loops around it.
pub(super) fn lines(method: &[Line], depth: usize) -> Vec<(usize, Math)> {
    let range = |first, last| row([first, COMMA, Math::Sign("…", "\\dots"), COMMA, last]);
    let rows = |line: &Line| match line {
        Line::Assign { name: target, index, value } => {
            let target = index.iter().fold(name(target), indexed);
            vec![(depth, row([target, Math::Sign("←", " \\gets "), formula(value)]))]
        }
        Line::For { counter, domain, body } => {
            let values = match domain {
                Domain::Range(first, last) => range(formula(first), formula(last)),
                Domain::Shuffle(count) => row([range(word("1"), formula(count)), Math::Prose(" in random order")]),
            };
            let head = row([Math::Prose("for "), name(counter), EQUALS, values, Math::Sign(":", "\\colon")]);
            [vec![(depth, head)], lines(body, depth + 1)].concat()
        }
    };
    method.iter().flat_map(rows).collect()
}
