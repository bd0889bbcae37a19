//! The points of a worst case, as an `interpolated` problem.
//!
//! The worst case meets its inequalities strictly, so each point lies inside its region and may be rounded. The few
//! equalities that the kernel checks are between equal or opposite vectors, which round alike.

use rug::Rational;
use rug::ops::Pow;

use super::class::Class;
use crate::exact::{Precision, Real, Side};
use crate::formula::Builtin;
use crate::instance::Item;
use crate::kernel::proof::{Atom, Duty, Point, Polynomial, Subject, Vector};
use crate::prove::worst::WorstCase;
use crate::theorem::Theorem;

const PRECISION: Precision = Precision::bits(256);

/// A slope of this order, beside the gradients, changes no value by as much as any margin.
const TILT: i32 = -10;

/// A function's value and subgradient at a point, or an operator's image.
struct Entry {
    position: Vec<Real>,
    gradient: Vec<Real>,
    value: Real,
}

pub(super) struct Listing<'a> {
    class: &'a Class,
    start: Vec<Real>,
    function: Vec<Entry>,
    regularizer: Vec<Entry>,
    minimum: Option<Real>,
    /// Whether the kernel can know the minimum only from a minimizer, and the worst case has none.
    needs_a_minimizer: bool,
}

fn number(worst: &WorstCase, polynomial: &Polynomial) -> Real {
    let atom = |&(atom, power): &(Atom, i32)| match atom {
        Atom::Number(quantity) => worst.numbers[quantity].powi(power),
        Atom::Product(a, b) => worst.axes[a].iter().zip(&worst.axes[b]).map(|(a, b)| a * b).sum::<f64>().powi(power),
    };
    let terms = polynomial.terms().map(|(monomial, factor)| (monomial.powers().iter().map(atom).product(), factor));
    Real::combination(terms, PRECISION)
}

fn vector(worst: &WorstCase, vector: &Vector) -> Vec<Real> {
    let shares = Vec::from_iter(vector.coordinates().map(|(axis, share)| (&worst.axes[axis], number(worst, share))));
    let entry = |place: usize| {
        let terms = shares.iter().map(|(axis, share)| (axis[place], share));
        Real::combination(terms.filter(|(factor, _)| *factor != 0.0), PRECISION)
    };
    (0..worst.axes[0].len()).map(entry).collect()
}

fn size<'r>(numbers: impl IntoIterator<Item = &'r Real>) -> f64 {
    numbers.into_iter().map(|number| number.to_f64().abs()).fold(0.0, f64::max)
}

/// The least power of ten that is at least `size`, times ten to this power.
fn power_above(size: f64, more: i32) -> Rational {
    Rational::from(10).pow(size.log10().clamp(-300.0, 300.0).ceil() as i32 + more)
}

/// These numbers, to so many digits of the largest.
fn rounded(numbers: &[Real], digits: u32) -> Option<Vec<Rational>> {
    let unit = power_above(size(numbers), -(digits as i32));
    let round = |number: &Real| Some((number.to_rational(digits + 8, Side::Nearest)? / &unit).round() * &unit);
    numbers.iter().map(round).collect()
}

fn item(numbers: &[Rational]) -> Item {
    Item::of_value(numbers, true)
}

/// The same entries in short fractions.
#[derive(Default)]
struct Table {
    positions: Vec<Vec<Rational>>,
    gradients: Vec<Vec<Rational>>,
    values: Vec<Rational>,
}

impl Table {
    /// Of points that coincide, as they may by an identity between irrational coefficients, the first stands.
    fn new(entries: &[Entry], values: Vec<Rational>, digits: u32) -> Option<Self> {
        let mut table = Self::default();
        for (entry, value) in entries.iter().zip(values) {
            let position = rounded(&entry.position, digits)?;
            if !table.positions.contains(&position) {
                table.positions.push(position);
                table.gradients.push(rounded(&entry.gradient, digits)?);
                table.values.push(value);
            }
        }
        Some(table)
    }

    /// Adds a minimizer far out on a new axis, along which the function falls with this slope.
    fn add_a_minimizer(&mut self, minimum: Rational, slope: &Rational, distance: Rational) {
        self.positions.iter_mut().for_each(|position| position.push(Rational::new()));
        self.gradients.iter_mut().for_each(|gradient| gradient.push(-slope.clone()));
        let zeros = vec![Rational::new(); self.positions[0].len()];
        self.positions.push([&zeros[1..], &[distance]].concat());
        self.gradients.push(zeros);
        self.values.push(minimum);
    }

    fn keys(&self, gradients: Option<&'static str>, has_values: bool) -> Vec<(&'static str, Item)> {
        let rows = |rows: &[Vec<Rational>]| Item::List(rows.iter().map(|row| item(row)).collect());
        let mut keys = vec![("points", rows(&self.positions))];
        keys.extend(gradients.map(|key| (key, rows(&self.gradients))));
        keys.extend(has_values.then(|| ("values", item(&self.values))));
        keys
    }
}

/// A tangent that gives a regularizer its value at a point where the worst case has no subgradient. It rises away from
/// the first point, and so steeply that it passes under all the others.
fn steep_tangent(position: Vec<Real>, value: Real, others: &[Entry]) -> Option<Entry> {
    let from = |other: &Entry| Vec::from_iter(position.iter().zip(&other.position).map(|(a, b)| a.minus(b, PRECISION)));
    let (away, mut steepness) = (from(others.first()?), 0.0_f64);
    for other in others {
        let run = Some(Real::dot(&away, &from(other), PRECISION).to_f64()).filter(|run| *run > 0.0)?;
        steepness = steepness.max(2.0 * value.minus(&other.value, PRECISION).to_f64().abs() / run);
    }
    let gradient = away.iter().map(|entry| entry.times(&Real::from_f64(steepness), PRECISION)).collect();
    Some(Entry { position, gradient, value })
}

impl<'a> Listing<'a> {
    pub fn new(theorem: &Theorem, class: &'a Class, duty: &Duty, worst: &WorstCase) -> Option<Self> {
        let points =
            |subject| duty.functions.iter().filter(move |own| own.subject == subject).flat_map(|own| &own.points);
        let entry = |point: &Point| {
            let gradient = vector(worst, point.gradient.as_ref()?);
            Some(Entry { position: vector(worst, &point.position), gradient, value: number(worst, &point.value) })
        };
        let function = Vec::from_iter(points(Subject::Whole).filter_map(entry));
        let mut regularizer = Vec::from_iter(points(Subject::Regularizer).filter_map(entry));
        for point in points(Subject::Regularizer).filter(|point| point.gradient.is_none()) {
            let (position, value) = (vector(worst, &point.position), number(worst, &point.value));
            let mut atoms = duty.contrary().iter().flat_map(|fact| fact.polynomial.atoms());
            if class.is_a_set {
                regularizer.push(Entry { position, gradient: Vec::new(), value });
            } else if atoms.any(|atom| point.value.atoms().any(|own| own == atom)) {
                regularizer.extend(steep_tangent(position, value, &regularizer));
            }
        }
        let minimum = duty.minimum.as_ref().map(|minimum| number(worst, minimum)).filter(|_| regularizer.is_empty());
        let is_named = [Builtin::Minimum, Builtin::Infimum].into_iter().any(|builtin| theorem.uses().has(builtin));
        let needs_a_minimizer = duty.minimizer.is_none() && (class.is_convex || is_named);
        let start = vector(worst, duty.start.as_ref()?);
        (!function.is_empty() && !start.is_empty()).then_some(Self {
            class,
            start,
            function,
            regularizer,
            minimum,
            needs_a_minimizer,
        })
    }

    /// A slope that is negligible, and a distance over which it outweighs all values and tangents.
    fn way_to_a_minimizer(&self, minimum: &Real) -> (Rational, Rational) {
        let length = |vector: &[Real]| Real::norm(vector, PRECISION).to_f64();
        let most = |of: &dyn Fn(&Entry) -> f64| self.function.iter().map(of).fold(0.0, f64::max);
        let steepest = most(&|entry| length(&entry.gradient));
        let height = most(&|entry| entry.value.minus(minimum, PRECISION).to_f64() + steepest * length(&entry.position));
        let slope = if self.class.is_convex { power_above(steepest, TILT) } else { Rational::new() };
        (slope, power_above(height / steepest, 1 - TILT))
    }

    pub fn problem(&self, digits: u32) -> Option<Item> {
        let (class, mut start) = (self.class, rounded(&self.start, digits)?);
        let values = |entries: &[Entry], more: &Option<Real>| {
            rounded(&Vec::from_iter(entries.iter().map(|entry| &entry.value).chain(more).cloned()), digits)
        };
        let heights = values(&self.function, &self.minimum)?;
        let minimum = heights.get(self.function.len()).cloned().filter(|_| !class.is_operator);
        let mut function = Table::new(&self.function, heights, digits)?;
        if let Some(minimum) = minimum.clone().filter(|_| self.needs_a_minimizer) {
            let (slope, distance) = self.way_to_a_minimizer(&(&minimum).into());
            function.add_a_minimizer(minimum, &slope, distance);
            start.push(Rational::new());
        }
        let mut keys = [vec![("family", Item::word("interpolated"))], class.keys()?].concat();
        keys.extend(minimum.filter(|_| !class.is_convex).map(|minimum| ("fstar", Item::exactly(&minimum))));
        keys.push(("x0", item(&start)));
        keys.extend(function.keys(Some(if class.is_operator { "images" } else { "gradients" }), !class.is_operator));
        if !self.regularizer.is_empty() {
            let table = Table::new(&self.regularizer, values(&self.regularizer, &None)?, digits)?;
            let own = table.keys((!class.is_a_set).then_some("gradients"), !class.is_a_set);
            keys.push(("regularizer", Item::Map([vec![("kind", Item::word("interpolated"))], own].concat())));
        }
        Some(Item::Map(keys))
    }
}
