//! A duty as a semidefinite program, whose rows are some of its facts.
//!
//! An inner product of two axes is an entry of the Gram matrix. Any other monomial is a number of its own, of which
//! only its sign is kept. So the program asks no more than the duty does, and its certificates are the duty's.

use std::collections::BTreeMap;

use rug::Rational;

use super::pairs::{Pairs, Placement};
use super::{Failure, Stop};
use crate::exact::Real;
use crate::kernel::proof::{
    self, Atom, Citation, Duty, Fact, Ledger, Monomial, Multiple, Refutation, Relation, Source,
};
use crate::prove::sdp::{Primal, Program, Row, Sign};

/// Within these a step of the solver takes a second or two, and its memory stays under 1 GiB.
const MOST_ROWS: usize = 2500;
const MOST_AXES: usize = 260;
const MOST_COEFFICIENTS: usize = 2_000_000;

/// The number that stands for the measure, when that is maximised.
pub(crate) const MEASURE: usize = 0;

/// Axioms that follow from those about pairs, once the minimizer is one of the points.
const IMPLIED_BY_PAIRS: [&str; 2] = ["minimum", "smooth-floor"];

/// A fact that has a row.
#[derive(Clone, Copy)]
struct Origin {
    citation: Citation,
    is_in_the_mean: bool,
}

pub(crate) struct Relaxation<'a> {
    pub duty: &'a Duty,
    ledger: &'a Ledger,
    pub program: Program,
    /// None for a row that states the sign of a monomial, which the checker sees for itself.
    origins: Vec<Option<Origin>>,
    numbers: BTreeMap<Monomial, usize>,
    /// Facts that get a row only once a point breaks them.
    waiting: Vec<(Origin, Row)>,
    pairs: Pairs<'a>,
    coefficients: usize,
}

/// The coefficient itself or one end of its enclosure, unless it may be zero.
fn rational(coefficient: &Real) -> Option<Rational> {
    let has_a_sign = || coefficient.surely_positive() || coefficient.surely_below(&Real::whole(0));
    coefficient.exact().cloned().or_else(|| has_a_sign().then(|| coefficient.lower().exact().cloned())?)
}

/// The value of a row at a point, as a share of the sizes of its terms.
fn share(row: &Row, primal: &Primal) -> f64 {
    let products = row.products.iter().map(|(a, b, value)| value.to_f64() * primal.gram[*a][*b]);
    let numbers = row.numbers.iter().map(|(at, value)| value.to_f64() * primal.numbers.get(*at).unwrap_or(&0.0));
    let terms = products.chain(numbers).chain([row.constant.to_f64()]);
    let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
    sum / size
}

impl<'a> Relaxation<'a> {
    /// `ledger` is the duty's own, with any cases that have been entered.
    pub fn new(duty: &'a Duty, ledger: &'a Ledger, stop: Stop) -> Result<Self, Failure> {
        let mut pairs = Pairs::new(duty, ledger);
        let (first, axes) = (pairs.first(), ledger.axes.len());
        let rows = first.len() + ledger.facts.values().map(Vec::len).sum::<usize>();
        if rows > MOST_ROWS || axes > MOST_AXES || pairs.coefficients() > MOST_COEFFICIENTS {
            return Err(Failure::TooLarge);
        }
        let program = Program { axes, numbers: MEASURE + 1, rows: Vec::new() };
        let (origins, numbers, waiting) = Default::default();
        let mut this = Self { duty, ledger, program, origins, numbers, waiting, pairs, coefficients: 0 };
        for (&source, facts) in &ledger.facts {
            let is_implied = matches!(source, Source::Axiom(name) if IMPLIED_BY_PAIRS.contains(&name));
            let can_wait = is_implied && duty.minimizer.is_some() && this.pairs.has_convexity();
            for (place, fact) in facts.iter().enumerate() {
                match this.row(Citation { source, place, points: None }, fact) {
                    Some(row) if can_wait => this.waiting.push(row),
                    row => this.extend(row)?,
                }
            }
        }
        this.add_pairs(first, stop)?;
        Ok(this)
    }

    fn number(&mut self, monomial: &Monomial) -> usize {
        if let Some(&known) = self.numbers.get(monomial) {
            return known;
        }
        let number = self.program.numbers;
        self.program.numbers += 1;
        self.numbers.insert(monomial.clone(), number);
        let sign = match self.ledger.sign_of_monomial(monomial) {
            proof::Sign::Any => return number,
            proof::Sign::Nonnegative => Sign::Nonnegative,
            proof::Sign::Positive => Sign::Positive,
        };
        self.program.rows.push(Row { numbers: vec![(number, 1.into())], ..Row::new(sign) });
        self.origins.push(None);
        number
    }

    /// None for a fact that says nothing, or that cannot be used.
    fn row(&mut self, citation: Citation, fact: &Fact) -> Option<(Origin, Row)> {
        let is_in_the_mean = fact.mean.is_some();
        if is_in_the_mean && (self.ledger.is_of_one_outcome || fact.mean == Some(0)) {
            return None;
        }
        let sign = match fact.relation {
            Relation::Equal => Sign::Zero,
            Relation::AtLeast => Sign::Nonnegative,
            Relation::Above => Sign::Positive,
        };
        let mut row = Row::new(sign);
        for (monomial, coefficient) in self.ledger.reduced(&fact.polynomial).terms() {
            if let ([(Atom::Product(a, b), 1)], None) = (monomial.powers(), coefficient.exact()) {
                row.blurred.extend([a, b]);
            }
            let Some(coefficient) = rational(coefficient) else { continue };
            match *monomial.powers() {
                [] => row.constant = coefficient,
                [(Atom::Product(a, b), 1)] => row.products.push((a, b, coefficient)),
                _ => row.numbers.push((self.number(monomial), coefficient)),
            }
        }
        let is_true = row.constant.is_zero() || (sign == Sign::Nonnegative && row.constant > 0);
        let is_idle = row.products.is_empty() && row.numbers.is_empty() && is_true && sign != Sign::Positive;
        (!is_idle).then_some((Origin { citation, is_in_the_mean }, row))
    }

    fn extend(&mut self, rows: impl IntoIterator<Item = (Origin, Row)>) -> Result<(), Failure> {
        for (origin, row) in rows {
            self.coefficients += row.products.len();
            self.program.rows.push(row);
            self.origins.push(Some(origin));
        }
        let fits = self.origins.len() <= MOST_ROWS && self.coefficients <= MOST_COEFFICIENTS;
        fits.then_some(()).ok_or(Failure::TooLarge)
    }

    fn add_pairs(&mut self, citations: Vec<Citation>, stop: Stop) -> Result<(), Failure> {
        for citation in citations {
            if stop() {
                return Err(Failure::Stopped);
            }
            let row = self.duty.fact(self.ledger, &citation).and_then(|fact| self.row(citation, &fact));
            self.extend(row)?;
        }
        Ok(())
    }

    /// Whether the program is so small that a row more or less costs nothing.
    pub fn is_small(&self) -> bool {
        self.pairs.count() <= 200
    }

    /// Coordinates for the axes, and a value for each of the ledger's quantities.
    pub fn placement(&self, primal: &Primal) -> Placement {
        let mut numbers = vec![0.0; self.ledger.quantities.len()];
        for (monomial, &number) in &self.numbers {
            if let [(Atom::Number(quantity), 1)] = *monomial.powers() {
                numbers[quantity] = primal.numbers.get(number).copied().unwrap_or(0.0);
            }
        }
        Placement::new(&primal.gram, numbers)
    }

    /// Adds the facts that a point breaks most, and says whether there were any. A fact is broken if its value is
    /// below the share `least` of the sizes of its terms.
    pub fn tighten(&mut self, primal: &Primal, least: f64, stop: Stop) -> Result<bool, Failure> {
        let broken = Vec::from_iter(self.waiting.extract_if(.., |(_, row)| share(row, primal) < least));
        let pairs = self.pairs.broken(&self.placement(primal), least);
        let is_tighter = !(broken.is_empty() && pairs.is_empty());
        self.extend(broken)?;
        self.add_pairs(pairs, stop).map(|()| is_tighter)
    }

    /// The same for a ray. It is followed so far that the constants of the facts count for nothing.
    pub fn tighten_along(&mut self, ray: &Primal, stop: Stop) -> Result<bool, Failure> {
        let mut far = ray.clone();
        far.gram.iter_mut().flatten().chain(&mut far.numbers).for_each(|value| *value *= 1e30);
        self.tighten(&far, -1e-6, stop)
    }

    /// Whether a point breaks none of the facts that have no row.
    pub fn admits(&self, primal: &Primal, least: f64) -> bool {
        !self.waiting.iter().any(|(_, row)| share(row, primal) < least)
            && self.pairs.hold(&self.placement(primal), least)
    }

    /// Turns the contrary, "the measure is above the bound", into "the measure is above the number `MEASURE`". Returns
    /// what was added to each side, which is the bound if that is constant. None if there is no contrary.
    pub fn open_the_bound(&mut self) -> Option<Rational> {
        let is_contrary = |origin: &Option<Origin>| origin.is_some_and(|own| own.citation.source == Source::Contrary);
        let mut shift = None;
        for (row, _) in self.program.rows.iter_mut().zip(&self.origins).filter(|(_, origin)| is_contrary(origin)) {
            row.constant += &*shift.get_or_insert_with(|| -row.constant.clone());
            row.numbers.push((MEASURE, (-1).into()));
            row.sign = Sign::Positive;
        }
        shift
    }

    /// The refutation that has these multipliers for the rows.
    pub fn refutation(&self, multipliers: Vec<Rational>) -> Refutation {
        let multiple =
            |coefficient, citation| Multiple { coefficient, monomial: Monomial::default(), facts: vec![citation] };
        let (mut means, mut sure) = (Vec::new(), Vec::new());
        for (origin, multiplier) in self.origins.iter().zip(multipliers).filter(|(_, multiplier)| !multiplier.is_zero())
        {
            let Some(origin) = origin else { continue };
            if origin.is_in_the_mean { &mut means } else { &mut sure }.push(multiple(multiplier, origin.citation));
        }
        if means.is_empty() {
            return Refutation::Sum(sure);
        }
        sure.insert(0, multiple(1.into(), Citation { source: Source::Outcome, place: 0, points: None }));
        Refutation::Average(means, Box::new(Refutation::Sum(sure)))
    }
}
