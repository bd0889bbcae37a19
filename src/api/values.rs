//! What stands after the `=` of a value: a number, a range, or a formula in the theorem's symbols.

use rug::ops::Pow;
use rug::{Float, Rational};

use crate::bounds::{Origin, Setting};
use crate::error::Result;
use crate::exact::{DIGITS, Decimal, Side, parse_count, parse_number, read_number};
use crate::formula::{Resolver, Term, Type};
use crate::spec::{Numbers, Text};
use crate::theorem::{Domain, Symbol, Theorem};

/// The most rows that sweeps may make of one theorem.
pub(super) const MAX_SWEEP: usize = 10_000;
/// The digits of the values inside a range, and the fewest with which a row names one.
const RANGE_DIGITS: (u32, u32) = (12, 3);

/// One value of a symbol, with the text by which its rows name it.
#[derive(Clone)]
pub(super) struct Given {
    pub label: String,
    pub value: Value,
}

#[derive(Clone)]
pub(super) enum Value {
    Numbers(Vec<Rational>),
    Formula(Term),
}

/// The values that one comma-separated part stands for.
pub(super) fn read(theorem: &Theorem, symbol: usize, part: &Numbers) -> Result<Vec<Given>> {
    let (own, text) = (&theorem.symbols[symbol], part.anchor());
    let may_be_more = matches!(part, Numbers::One(_)) && own.domain != Domain::Vector && parse_number(text).is_err();
    let value = match own.read(part) {
        Err(_) if may_be_more && text.contains("..") && !text.contains('(') => return range(own, text),
        // What has only the characters of a number, or no operator, was most likely meant as one.
        Err(error) if may_be_more && !text.chars().all(|c| c.is_ascii_digit() || "./_eE".contains(c)) => {
            let has_a_name = text.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
            let is_a_formula = text.contains(['(', '*']) || (has_a_name && text.contains(['/', '+', '-', '^']));
            Value::Formula(formula(theorem, text).map_err(|own| if is_a_formula { own } else { error })?)
        }
        numbers => Value::Numbers(numbers?),
    };
    Ok(vec![Given { label: text.to_string(), value }])
}

fn formula(theorem: &Theorem, text: &Text) -> Result<Term> {
    let term = Resolver::of(theorem.program.clone()).formula(text)?;
    let uses = theorem.program.uses(&term);
    if !uses.is_constant() || uses.has_order() {
        return Err(text.error("a value must be known before the run").with_help("use only parameters and constants"));
    }
    theorem.checker(Vec::new()).expect(&term, &[Type::Number])?;
    Ok(term)
}

/// `A..B:N` is N values that are evenly spaced in the logarithm. Of a count, `A..B` is every one.
fn range(symbol: &Symbol, text: &Text) -> Result<Vec<Given>> {
    let (dots, colon) = (text.find("..").expect("a range has its dots"), text.rfind(':').unwrap_or(text.len()));
    let usage = || text.error("expected a range such as 1e-3..1:7, which is 7 values from 1e-3 to 1");
    if colon < dots + 2 || (colon == text.len() && !symbol.domain.is_whole()) {
        return Err(usage());
    }
    let ends = [text.slice(0..dots), text.slice(dots + 2..colon)];
    ends.iter().try_for_each(|end| symbol.read(&Numbers::One(end.clone())).map(drop))?;
    let (first, last) = (read_number(&ends[0])?, read_number(&ends[1])?);
    let mut values = match colon == text.len() {
        true if first > last || Rational::from(&last - &first) >= MAX_SWEEP => return Err(usage()),
        true => Vec::from_iter(std::iter::successors(Some(first), |at| (*at < last).then(|| at.clone() + 1u8))),
        false => {
            let count = text.slice(colon + 1..text.len());
            let number = parse_count(&count, MAX_SWEEP).map_err(|cause| count.error(cause))?;
            if number < 2 {
                return Err(count.error("a range has at least 2 values, its ends"));
            }
            if first <= 0 || last <= 0 {
                let error = text.error("a range is evenly spaced in the logarithm, so its ends must be positive");
                return Err(error.with_help("list other values with commas, as in 0,1e-3..1:4"));
            }
            geometric(&first, &last, number, symbol.domain.is_whole())
        }
    };
    values.dedup();
    let labelled = |digits| {
        let label = |value: &Rational| match symbol.domain.is_whole() {
            true => value.to_string(),
            false => Decimal::of_rational(value, digits, Side::Nearest).to_string(),
        };
        Vec::from_iter(values.iter().map(label))
    };
    let is_telling = |labels: &Vec<String>| {
        let is_one = |(label, value): (&String, &Rational)| label == "1" && *value != 1;
        labels.windows(2).all(|pair| pair[0] != pair[1]) && !labels.iter().zip(&values).any(is_one)
    };
    let labels = (RANGE_DIGITS.1..DIGITS).map(labelled).find(is_telling).unwrap_or_else(|| labelled(DIGITS));
    let given = |(label, value)| Given { label, value: Value::Numbers(vec![value]) };
    Ok(labels.into_iter().zip(values).map(given).collect())
}

/// The ends are exact, and no value lies outside them.
fn geometric(first: &Rational, last: &Rational, count: usize, is_whole: bool) -> Vec<Rational> {
    let factor = Float::with_val(256, Rational::from(last / first));
    let inner = (1..count - 1).filter_map(|index| {
        let value = (factor.clone().pow(Float::with_val(256, index) / (count - 1)) * first).to_rational()?;
        let rounded = match is_whole {
            true => value.round(),
            false => Decimal::of_rational(&value, RANGE_DIGITS.0, Side::Nearest).to_rational()?,
        };
        Some(rounded.clamp(first.min(last), first.max(last)))
    });
    [first.clone()].into_iter().chain(inner).chain([last.clone()]).collect()
}

/// The value of each formula. `setting` makes a setting with the values that were found so far laid over all others.
///
/// A formula waits for those that it uses. Its own symbol has the value that it would have without it, so that `L=2*L`
/// doubles a problem's constant.
pub(super) fn evaluate<'a>(
    formulas: &[(usize, Term)],
    setting: impl Fn(&[(usize, Vec<Rational>)]) -> Result<Setting<'a>>,
) -> Result<Vec<(usize, Vec<Rational>)>> {
    let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(formulas));
    while !waiting.is_empty() {
        let setting = setting(&found)?;
        let is_free = |(symbol, term): &&(usize, Term)| {
            let used = setting.reach(term);
            !waiting.iter().any(|(other, _)| other != symbol && used.contains(other))
        };
        let Some(position) = waiting.iter().position(is_free) else {
            return Err(waiting[0].1.error("this formula and another use each other"));
        };
        let (symbol, term) = waiting.remove(position);
        found.push((*symbol, vec![value_of(&setting, *symbol, term)?]));
    }
    Ok(found)
}

/// An irrational value is rounded to the side on which a constant stays true, or else the conditions hold.
fn value_of(setting: &Setting<'_>, symbol: usize, term: &Term) -> Result<Rational> {
    let (symbols, own) = (&setting.theorem.symbols, &setting.theorem.symbols[symbol]);
    if !setting.determines(term) {
        let names = Vec::from_iter(setting.lacking(term).into_iter().map(|symbol| &*symbols[symbol].name));
        let needs = if names.is_empty() { "a problem".to_owned() } else { format!("a value of {}", names.join(", ")) };
        let help = "a formula can use what is given, and the constants that are known before any run or search";
        return Err(term.error(format!("this formula needs {needs}")).with_help(help));
    }
    let value = setting.to_digits(term, DIGITS, Side::Down)?;
    let rounded = |side| value.to_rational(DIGITS, side).filter(|rounded| own.domain.contains(rounded));
    let is_admissible = |value: &Rational| {
        let conditions = setting.with(symbol, value, Origin::Given).conditions();
        conditions.is_ok_and(|all| all.iter().all(|condition| condition.holds != Some(false)))
    };
    let sides = own.safe.map_or(vec![Side::Down, Side::Up], |side| vec![side]);
    let candidates = Vec::from_iter(sides.into_iter().filter_map(rounded));
    candidates.iter().find(|value| is_admissible(value)).or(candidates.first()).cloned().ok_or_else(|| {
        let error =
            term.error(format!("`{}` must be {}, but this is {}", own.name, own.domain.description(), value.brief()));
        if own.domain.is_whole() { error.with_help("round it with ceil(..) or floor(..)") } else { error }
    })
}
