//! Everything that a theorem's formulas say at given values.

use std::collections::BTreeSet;

use rug::Rational;

use super::minimum::Curve;
use super::range::{Axis, Piece};
use super::{Binding, Origin, Setting};
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side};
use crate::formula::{Define, Term};
use crate::graph::Graph;

pub(crate) const UNDEFINED_BOUND: &str = "the bound is undefined at these values, as 0/0 or log(-1) would be";

#[derive(Clone, Debug)]
pub(crate) struct Computation {
    pub bindings: Vec<Binding>,
    pub conditions: Vec<Condition>,
    /// None while a condition still lacks values.
    pub admissible: Option<bool>,
    pub tuning: Option<Tuning>,
    /// The definitions that are numbers here.
    pub values: Vec<(String, Real)>,
    pub bound: Option<Real>,
    /// The symbols that must still be given for the bound.
    pub lacking: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub text: String,
    /// None if it lacks values.
    pub holds: Option<bool>,
    /// Whether it uses an optional symbol that is absent.
    pub skipped: bool,
    /// Whether it depends on the tuned parameter.
    pub limits_tuned: bool,
}

/// The admissible values of the tuned parameter. Its limits are admissible themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    pub name: String,
    /// Whether any value is admissible.
    pub feasible: bool,
    pub min: Option<Rational>,
    pub max: Option<Rational>,
    /// Whether there are admissible values outside `min..max` too.
    pub split: bool,
    pub best: Option<Rational>,
    /// Where there is no best value: whether the bound keeps falling as the parameter grows, or as it shrinks.
    pub falls_upward: Option<bool>,
}

impl Tuning {
    /// The admissible values in words, rounded inward.
    pub fn range(&self, digits: u32) -> String {
        let name = &self.name;
        let inward =
            |limit: &Option<Rational>, side| limit.as_ref().map(|limit| Real::from(limit).rounded(digits, side));
        match (inward(&self.min, Side::Up), inward(&self.max, Side::Down)) {
            _ if !self.feasible => format!("no {name}"),
            (Some(_), Some(_)) if self.min == self.max => format!("{name} = {}", self.min.clone().unwrap_or_default()),
            (Some(min), Some(max)) => format!("{min} <= {name} <= {max}"),
            (Some(min), None) => format!("{name} >= {min}"),
            (None, Some(max)) => format!("{name} <= {max}"),
            (None, None) => format!("any {name}"),
        }
    }

    /// The side to which a value of the parameter can be rounded and stay admissible, or stay inadmissible.
    pub fn inward(&self, value: &Rational, digits: u32) -> Side {
        let lower = Decimal::of_rational(value, digits, Side::Down).to_rational();
        let falls_out = self.min.as_ref().is_some_and(|min| value >= min) && lower < self.min;
        if falls_out || self.max.as_ref().is_some_and(|max| value > max) { Side::Up } else { Side::Down }
    }
}

impl<'a> Setting<'a> {
    fn skips(&self, condition: &Term) -> bool {
        let lacking = self.lacking(condition);
        lacking.iter().any(|&symbol| self.theorem.symbols[symbol].optional)
    }

    /// What the best value of the tuned parameter minimises: a defined `T`, or else the bound.
    pub fn goal(&self) -> &'a Term {
        let theorem = self.theorem;
        let moves = |steps: &&Term| theorem.tune.is_some_and(|tune| self.reach(steps).contains(&tune));
        theorem.defined_steps().filter(moves).unwrap_or(&theorem.claim.bound)
    }

    /// The range and the best value of the tuned parameter, if the other values determine them.
    pub fn tuning(&self, digits: u32) -> Result<Option<Tuning>> {
        let Some(symbol) = self.theorem.tune else { return Ok(None) };
        let trial = self.with(symbol, &Rational::from(1), Origin::Given);
        let relevant = |condition: &&Term| !trial.skips(condition) && trial.reach(condition).contains(&symbol);
        let conditions: Vec<&Term> = self.theorem.conditions.iter().filter(relevant).collect();
        let has_goal = trial.determines(self.goal());
        if !conditions.iter().all(|condition| trial.determines(condition)) || (conditions.is_empty() && !has_goal) {
            return Ok(None);
        }
        let axis = Axis { setting: self, symbol, domain: self.theorem.symbols[symbol].domain, digits };
        let pieces = axis.pieces(&conditions)?;
        let (name, feasible, split) = (self.theorem.symbols[symbol].name.clone(), !pieces.is_empty(), pieces.len() > 1);
        let mut tuning = Tuning { name, feasible, split, ..Tuning::default() };
        if has_goal {
            self.find_best(&axis, &pieces, &mut tuning)?;
        }
        let holding =
            |value: Option<&Rational>| pieces.iter().find(|piece| value.is_some_and(|value| piece.spans(value)));
        if let Some(piece) = holding(self.get(symbol)).or(holding(tuning.best.as_ref())).or(pieces.first()) {
            (tuning.min, tuning.max) = (piece.limit(false).cloned(), piece.limit(true).cloned());
        }
        Ok(Some(tuning))
    }

    fn find_best(&self, axis: &Axis<'_>, pieces: &[Piece], tuning: &mut Tuning) -> Result<()> {
        let height = |value: &Rational, precision| {
            let (setting, mut graph) = (axis.at(value), Graph::new(precision));
            let mut lowering = setting.lowering(&mut graph);
            lowering.unrounded = self.theorem.defined_steps().is_some();
            lowering.number(self.goal())
        };
        let mut curve = Curve::new(axis, &height);
        let mut lowest: Option<(Rational, &Piece)> = None;
        for piece in pieces {
            let Some(bottom) = curve.least(&piece.points)? else { continue };
            if lowest
                .as_ref()
                .map_or(Ok(true), |(other, _)| curve.compare(&bottom, other).map(|order| order.is_lt()))?
            {
                lowest = Some((bottom, piece));
            }
        }
        let Some((bottom, piece)) = lowest else { return Ok(()) };
        // An end that is as good as the bottom settles it: a limit is then the best value, and an open end means
        // that there is none.
        let ends = [(true, &piece.points[piece.points.len() - 1]), (false, &piece.points[0])];
        for (upper, end) in ends.into_iter().filter(|(upper, _)| piece.limit(*upper).is_some()).chain(ends) {
            if curve.compare(end, &bottom)?.is_le() {
                match piece.limit(upper).is_some() || end.is_zero() {
                    true => tuning.best = Some(piece.usable(end, upper, axis.digits)),
                    false => tuning.falls_upward = Some(upper),
                }
                return Ok(());
            }
        }
        tuning.best = Some(bottom);
        Ok(())
    }

    /// Gives the tuned parameter its best value, unless it has a value or a default.
    pub fn tune(&mut self, digits: u32) -> Result<Option<Tuning>> {
        let tuning = self.tuning(digits)?;
        if let (Some(symbol), Some(best)) = (self.theorem.tune, tuning.as_ref().and_then(|tuning| tuning.best.as_ref()))
            && !self.has(symbol)
        {
            self.set(symbol, vec![best.clone()], Origin::Best);
        }
        Ok(tuning)
    }

    pub fn conditions(&self) -> Result<Vec<Condition>> {
        let judge = |condition: &Term| {
            let holds = self.determines(condition).then(|| self.holds(condition)).transpose()?;
            let limits_tuned = self.theorem.tune.is_some_and(|symbol| self.reach(condition).contains(&symbol));
            Ok(Condition { text: condition.source().to_owned(), holds, skipped: self.skips(condition), limits_tuned })
        };
        self.theorem.conditions.iter().map(judge).collect()
    }

    /// Tunes the parameter if need be, and evaluates all that the values determine.
    pub fn compute(&mut self, digits: u32) -> Result<Computation> {
        let (tuning, theorem) = (self.tune(digits)?, self.theorem);
        let conditions = self.conditions()?;
        let unset = theorem.tune.filter(|&symbol| !self.has(symbol));
        let left_open =
            |term: &Term| tuning.is_some() && self.lacking(term).iter().all(|&symbol| Some(symbol) == unset);
        let decided =
            |(condition, term): (&Condition, &Term)| condition.holds.is_some() || condition.skipped || left_open(term);
        let failed = conditions.iter().any(|condition| condition.holds == Some(false))
            || (unset.is_some() && tuning.as_ref().is_some_and(|tuning| !tuning.feasible));
        let admissible =
            if failed { Some(false) } else { conditions.iter().zip(&theorem.conditions).all(decided).then_some(true) };

        let mut values = Vec::new();
        let plain = |define: &&Define| define.arguments.is_empty() && self.determines(&define.body);
        for define in theorem.program.defines.iter().filter(plain).filter(|_| !failed) {
            if self.lowering(&mut Graph::new(Precision::BASE)).term(&define.body)?.len() == 1 {
                values.push((define.name.to_string(), self.to_digits(&define.body, digits, Side::Up)?));
            }
        }
        let bound = &theorem.claim.bound;
        let ready = admissible == Some(true)
            && self.determines(bound)
            && theorem.defined_steps().is_none_or(|steps| self.determines(steps));
        let bound = ready.then(|| self.checked_bound(digits)).transpose()?;

        let wanted = theorem.conditions.iter().filter(|condition| !self.skips(condition));
        let wanted = wanted.chain([&theorem.claim.bound]).chain(theorem.defined_steps());
        let mut lacking: BTreeSet<usize> = wanted.flat_map(|term| self.lacking(term)).collect();
        if lacking.len() > 1 {
            lacking.retain(|&symbol| Some(symbol) != unset);
        }
        let (bindings, lacking) = (self.bindings(digits)?, lacking.into_iter().collect());
        Ok(Computation { bindings, conditions, admissible, tuning, values, bound, lacking })
    }

    fn checked_bound(&self, digits: u32) -> Result<Real> {
        let term = &self.theorem.claim.bound;
        match self.to_digits(term, digits, Side::Up)? {
            Real::Undefined => Err(term.error(UNDEFINED_BOUND)),
            bound => self.within_range(bound),
        }
    }

    /// Refuses a value of the bound that has overflowed the intervals.
    pub fn within_range(&self, bound: Real) -> Result<Real> {
        match bound.is_bounded() || bound.is_infinite() || bound.is_undefined() {
            true => Ok(bound),
            false => Err(self.theorem.claim.bound.error("the bound is too large to evaluate")),
        }
    }
}
