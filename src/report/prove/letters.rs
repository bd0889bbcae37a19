//! The kernel's polynomials, vectors and points as formulas of the language, for `typeset` to set.

use std::cell::Cell;

use crate::exact::{Binary, Real, Side};
use crate::kernel::proof::{
    Atom, Axiom, Duty, Fact, Function, Meaning, Monomial, Polynomial, RUNNING_SUM, Range, Relation, Schema, Subject,
    Vector,
};
use crate::report::typeset::AND_SO_ON;
use crate::theorem::{Property, Theorem};

/// A longer fraction is rounded to so many digits.
const LONGEST_FRACTION: usize = 13;
const ROUNDED_DIGITS: u32 = 5;
/// A longer sum is cut short.
const MOST_TERMS: usize = 14;

/// Writes the letters of one duty.
pub(super) struct Letters<'a> {
    pub duty: &'a Duty,
    /// Set once a number has been rounded.
    pub has_rounded: &'a Cell<bool>,
}

/// A term of a sum.
pub(super) struct Summand {
    pub is_negative: bool,
    pub size: String,
}

/// Puts another text in the place of each name for which there is one.
fn renamed(formula: &str, other: impl Fn(&str) -> Option<String>) -> String {
    let characters = Vec::from_iter(formula.chars());
    let is_of_a_name = |character: &char| character.is_alphanumeric() || *character == '_';
    let tokens = characters.chunk_by(|a, b| is_of_a_name(a) && is_of_a_name(b)).map(String::from_iter);
    tokens.map(|token| other(&token).unwrap_or(token)).collect()
}

fn sum(summands: impl IntoIterator<Item = Summand>) -> String {
    let (mut summands, mut text) = (summands.into_iter(), String::new());
    for Summand { is_negative, size } in summands.by_ref().take(MOST_TERMS) {
        text += &match (is_negative, text.is_empty()) {
            (true, true) => format!("-({size})"),
            (true, false) => format!(" - {size}"),
            (false, true) => size,
            (false, false) => format!(" + {size}"),
        };
    }
    match summands.next() {
        Some(_) => format!("{text} + {AND_SO_ON}"),
        None if text.is_empty() => "0".to_owned(),
        None => text,
    }
}

/// An axiom's formula with these in the place of its letters, from `a` to `fb`. An empty one leaves its letter.
fn with_letters(formula: &str, names: [&str; 6]) -> String {
    let place = |name: &str| ["a", "ga", "fa", "b", "gb", "fb"].iter().position(|own| *own == name);
    renamed(formula, |name| Some(names[place(name)?].to_owned()).filter(|own| !own.is_empty()))
}

/// The names of an axiom's letters, and what it is about.
#[rustfmt::skip]
fn wording(range: Range) -> ([&'static str; 6], &'static str) {
    const ANY: [&str; 6] = ["a", "g_a", "f_a", "b", "g_b", "f_b"];
    const SAMPLE: [&str; 6] = ["a", "u", "f_a", "", "g_a", ""];
    const ITERATE: [&str; 6] = ["a", "g_i_a", "N", "", "g_a", ""];
    const OVER_COMPONENTS: &str = "in the mean over the components";
    match range {
        Range::Pairs | Range::Steps | Range::Growth => (ANY, "for any points a and b"),
        Range::Points | Range::Feasible => (ANY, "for any point a"),
        Range::Objective => (["a", "g_a", "f_a", "xstar", "", ""], "for any point a"),
        Range::Nearest => (ANY, "where b is the minimizer nearest to a"),
        Range::Minimizers => (["a", "c", "", "b", "", ""], "where b is the minimizer nearest to a, and c is any"),
        Range::Start => (["x0", "", "f(x0)", "xstar", "", ""], ""),
        Range::Samples { in_the_mean: false } => (SAMPLE, "for each sample u at a"),
        Range::Samples { in_the_mean: true } => (SAMPLE, "in the mean over a sample u at a"),
        Range::WorkerSamples => (SAMPLE, "in the mean over a worker's sample u at a"),
        Range::Compressions => (["", "u", "", "", "v", ""], "in the mean over u, which is any vector v compressed"),
        Range::Components => (["a", "g_i_a", "f_i_a", "", "g_a", "f_a"], OVER_COMPONENTS),
        Range::ComponentsAtMinimizer => (["", "g_i_star", "", "", "", ""], OVER_COMPONENTS),
        Range::ComponentPairs => (["a", "g_i_a", "", "b", "g_i_b", ""], OVER_COMPONENTS),
        Range::Iterates { in_the_mean: false } => (ITERATE, "at an iterate a"),
        Range::Iterates { in_the_mean: true } => (ITERATE, "at an iterate a, in the mean over the components"),
        Range::Draws => (["v", "u", "f_i_a", "", "g_a", "f_a"], "in the mean over a draw at a, with all else fixed before it"),
        Range::Vectors => (["a", "", "norm(a)", "b", "", "norm(b)"], "for any vectors"),
    }
}

/// An axiom, and what it is about.
pub(super) fn in_general(axiom: &Axiom) -> (String, &'static str) {
    let (names, about) = wording(axiom.range);
    (with_letters(axiom.formula, names), about)
}

impl Letters<'_> {
    fn starts_at_the_minimizer(&self, function: &Function) -> bool {
        let first = function.points.first().zip(self.duty.minimizer.as_ref());
        first.is_some_and(|(point, minimizer)| point.position.is_same(minimizer))
    }

    /// The names of a point, of the subgradient there and of the value. Points are counted from 0, without the minimizer.
    pub fn point(&self, function: &Function, place: usize) -> [String; 3] {
        let index = match (self.starts_at_the_minimizer(function), place) {
            (true, 0) => "star".to_owned(),
            (is_shifted, _) => (place - usize::from(is_shifted)).to_string(),
        };
        let (letters, owner) = match function.subject {
            Subject::Whole => (["p", "g", "f"], String::new()),
            Subject::Regularizer => (["z", "s", "r"], String::new()),
            Subject::Component(component) => (["p", "g", "f"], format!("_{component}")),
            Subject::Drawn(draw) => (["p", "g", "f"], format!("_i{draw}")),
        };
        let mut names = letters.map(|letter| format!("{letter}{owner}_{index}"));
        if index == "star" {
            names[0] = "xstar".to_owned();
        }
        if let ("star", [only]) = (&*index, &Vec::from_iter(function.points[0].value.atoms())[..])
            && matches!(*only, Atom::Number(own) if self.duty.ledger.quantities[own].name == "fstar")
        {
            names[2] = "fstar".to_owned();
        }
        names
    }

    /// One of the kernel's names, such as `g_3`, with its point counted as here.
    fn name(&self, name: &str) -> String {
        renamed(name, |name| {
            if name == RUNNING_SUM {
                return Some("S_k".to_owned());
            }
            let (head, place) = name.split_once('_')?;
            let ((letter, owner), place) = (head.split_at_checked(1)?, place.parse().ok()?);
            let subject = match (letter, owner.strip_prefix('i')) {
                ("s" | "r", _) if owner.is_empty() => Subject::Regularizer,
                ("g" | "f", _) if owner.is_empty() => Subject::Whole,
                ("g" | "f", Some(draw)) => Subject::Drawn(draw.parse().ok()?),
                ("g" | "f", None) => Subject::Component(owner.parse().ok()?),
                _ => return None,
            };
            let function = self.duty.functions.iter().find(|own| own.subject == subject)?;
            let [_, gradient, value] = self.point(function, place);
            Some(if ["g", "s"].contains(&letter) { gradient } else { value })
        })
    }

    pub fn quantity(&self, quantity: usize) -> String {
        let own = &self.duty.ledger.quantities[quantity];
        match &own.meaning {
            Meaning::Symbol => own.name.clone(),
            Meaning::Root(square) if let Some(axis) = only_square(square) => format!("norm({})", self.axis(axis)),
            _ => self.name(&own.name),
        }
    }

    /// What a quantity stands for, if it has a letter of its own and is defined from others.
    pub fn definition(&self, quantity: usize) -> Option<String> {
        let written = |polynomial: &Polynomial| self.polynomial(polynomial);
        Some(match &self.duty.ledger.quantities[quantity].meaning {
            Meaning::Root(square) if only_square(square).is_some() => return None,
            Meaning::Sum(sum) => written(sum),
            Meaning::Root(square) => format!("sqrt({})", written(square)),
            Meaning::Ceiling(operand) => format!("ceil({})", written(operand)),
            Meaning::Extreme(kind, a, b) => {
                format!("{}({}, {})", if *kind == Binary::Min { "min" } else { "max" }, written(a), written(b))
            }
            Meaning::Power(base, count) => format!("({})^({})", written(base), written(count)),
            Meaning::Clipping(length, limit) => format!("min(1, ({})/({}))", written(limit), written(length)),
            Meaning::Reciprocal(length) => format!("if({0} > 0, 1/({0}), 0)", written(length)),
            Meaning::Symbol | Meaning::Unknown => return None,
        })
    }

    fn axis(&self, axis: usize) -> String {
        self.name(&self.duty.ledger.axes[axis].name)
    }

    /// A number that is not negative, as its numerator and its denominator.
    fn size(&self, number: &Real) -> [String; 2] {
        match number.exact().filter(|exact| exact.to_string().len() <= LONGEST_FRACTION) {
            Some(exact) => [exact.numer().clone().abs().to_string(), exact.denom().to_string()],
            None => {
                self.has_rounded.set(true);
                [number.rounded(ROUNDED_DIGITS, Side::Nearest).trim_start_matches('-').to_owned(), "1".to_owned()]
            }
        }
    }

    /// `coefficient*monomial*last`.
    pub fn summand(&self, coefficient: &Real, monomial: &Monomial, last: Option<String>) -> Summand {
        let mut sides = self.size(coefficient).map(|digits| Vec::from_iter((digits != "1").then_some(digits)));
        let mut products = Vec::new();
        for &(atom, power) in monomial.powers() {
            let (base, power, place) = match atom {
                Atom::Number(quantity) => (self.quantity(quantity), power.abs(), &mut sides[usize::from(power < 0)]),
                Atom::Product(a, b) if a == b => (format!("norm({})", self.axis(a)), 2 * power, &mut products),
                Atom::Product(a, b) => (format!("dot({}, {})", self.axis(a), self.axis(b)), power, &mut products),
            };
            place.push(if power == 1 { base } else { format!("{base}^{power}") });
        }
        let [above, below] = sides.map(|factors| factors.join("*"));
        let scale = match (&*above, &*below) {
            (_, "") => above,
            ("", _) => format!("1/({below})"),
            _ => format!("({above})/({below})"),
        };
        let factors = Vec::from_iter([scale].into_iter().filter(|own| !own.is_empty()).chain(products).chain(last));
        let size = if factors.is_empty() { "1".to_owned() } else { factors.join("*") };
        Summand { is_negative: coefficient.to_f64().is_sign_negative(), size }
    }

    pub fn summands(&self, polynomial: &Polynomial) -> Vec<Summand> {
        // A constant reads best at the end.
        let (constant, others): (Vec<_>, Vec<_>) = polynomial.terms().partition(|(own, _)| own.powers().is_empty());
        others.into_iter().chain(constant).map(|(monomial, own)| self.summand(own, monomial, None)).collect()
    }

    pub fn polynomial(&self, polynomial: &Polynomial) -> String {
        sum(self.summands(polynomial))
    }

    pub fn combination(&self, coordinates: impl Iterator<Item = (usize, Polynomial)>) -> String {
        sum(coordinates.map(|(axis, coordinate)| match coordinate.only_term() {
            Some((monomial, coefficient)) => self.summand(coefficient, monomial, Some(self.axis(axis))),
            None => {
                Summand { is_negative: false, size: format!("({})*{}", self.polynomial(&coordinate), self.axis(axis)) }
            }
        }))
    }

    /// A vector. The minimizer and a point that is measured from it are written as that point.
    pub fn vector(&self, vector: &Vector) -> String {
        let text = self.combination(vector.coordinates().map(|(axis, coordinate)| (axis, coordinate.clone())));
        match text.strip_prefix("xstar + (").and_then(|rest| rest.split_once(" - xstar)")) {
            Some((point, rest)) if !point.contains([' ', '(']) => format!("{point}{rest}"),
            _ => text,
        }
    }

    /// A fact, with each term on the side on which it is positive.
    pub fn fact(&self, fact: &Fact) -> String {
        let (left, right): (Vec<_>, Vec<_>) =
            self.summands(&fact.polynomial).into_iter().partition(|own| own.is_negative);
        let [left, right] = [left, right].map(|side| {
            let text = sum(side.into_iter().map(|own| Summand { is_negative: false, ..own }));
            if fact.mean.is_some() && text != "0" { format!("E({text})") } else { text }
        });
        match fact.relation {
            Relation::AtLeast => format!("{left} <= {right}"),
            Relation::Above => format!("{left} < {right}"),
            Relation::Equal => format!("{left} == {right}"),
        }
    }

    /// A schema at two points. It has its axiom's own form if that names the right constants: a component has others.
    pub fn at_points(&self, theorem: &Theorem, schema: &Schema, points: [usize; 2]) -> String {
        let (axiom, function) = (schema.axiom, &self.duty.functions[schema.function]);
        let is_assumed = |need: &Property| theorem.assumptions().any(|own| own.property == *need);
        let is_alike = |own: &&Schema| own.function == schema.function && own.axiom.name == axiom.name;
        let has_its_constants = matches!(function.subject, Subject::Whole | Subject::Regularizer)
            && axiom.needs.iter().all(is_assumed)
            && self.duty.schemas.iter().filter(is_alike).count() == 1;
        let formula = match axiom.constants.is_empty() || has_its_constants {
            true => axiom.formula.to_owned(),
            false => self.fact(&Fact::surely(schema.shape.clone(), Relation::AtLeast)),
        };
        let [[a, ga, fa], [b, gb, fb]] = &points.map(|place| self.point(function, place));
        with_letters(&formula, [a, ga, fa, b, gb, fb])
    }
}

/// The axis whose squared norm this is.
fn only_square(polynomial: &Polynomial) -> Option<usize> {
    match polynomial.only_term().filter(|(_, coefficient)| coefficient.is(1))?.0.powers() {
        &[(Atom::Product(a, b), 1)] if a == b => Some(a),
        _ => None,
    }
}
