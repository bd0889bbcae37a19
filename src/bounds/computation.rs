//! Everything that a theorem's formulas say at given values.

use std::collections::BTreeSet;

use super::axis::Effort;
use super::{Binding, Remark, Setting, Tuning};
use crate::error::Result;
use crate::exact::{Precision, Real, Side};
use crate::formula::{Define, Term};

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
    pub remarks: Vec<Remark>,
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

impl Computation {
    /// The value of `T`, be it a parameter or a definition.
    pub fn steps(&self) -> Option<&Real> {
        let given = self.bindings.iter().find(|binding| binding.symbol.name == "T").map(|binding| &binding.value[0]);
        given.or_else(|| self.values.iter().find(|(name, _)| name == "T").map(|(_, value)| value))
    }
}

impl<'a> Setting<'a> {
    pub(super) fn skips(&self, condition: &Term) -> bool {
        let lacking = self.lacking(condition);
        lacking.iter().any(|&symbol| self.theorem.symbols[symbol].optional)
    }

    /// What the best value of the tuned parameter minimises: a defined `T`, or else the bound.
    pub fn goal(&self) -> Option<&'a Term> {
        let theorem = self.theorem;
        let moves = |steps: &&Term| theorem.tune.is_some_and(|tune| self.reach(steps).contains(&tune));
        theorem.defined_steps().filter(moves).or(theorem.claim.bound.as_ref())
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
        let (tuning, theorem) = (self.tune_with(Effort { irrational: true, ..Effort::new(digits) })?, self.theorem);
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

        let values = if failed { Vec::new() } else { self.defined_values(digits)? };
        let ready = admissible == Some(true) && theorem.defined_steps().is_none_or(|steps| self.determines(steps));
        let bound = theorem.claim.bound.as_ref().filter(|bound| ready && self.determines(bound));
        let bound = bound.map(|bound| self.checked_bound(bound, digits)).transpose()?;

        let wanted = theorem.conditions.iter().filter(|condition| !self.skips(condition));
        let wanted = wanted.chain(&theorem.claim.bound).chain(theorem.defined_steps());
        let mut lacking: BTreeSet<usize> = wanted.flat_map(|term| self.lacking(term)).collect();
        if lacking.len() > 1 {
            lacking.retain(|&symbol| Some(symbol) != unset);
        }
        let (bindings, lacking) = (self.bindings(digits)?, lacking.into_iter().collect());
        let of_target = self.target.iter().flat_map(|target| target.remarks.iter().cloned());
        let remarks = tuning.iter().flat_map(Tuning::remarks).chain(of_target).collect();
        Ok(Computation { bindings, conditions, admissible, tuning, values, bound, lacking, remarks })
    }

    /// The definitions that are numbers here.
    fn defined_values(&self, digits: u32) -> Result<Vec<(String, Real)>> {
        let is_plain = |define: &&Define| define.arguments.is_empty() && self.determines(&define.body);
        let defines: Vec<&Define> = self.theorem.program.defines.iter().filter(is_plain).collect();
        let bodies: Vec<&Term> = defines.iter().map(|define| &define.body).collect();
        let named = |(define, value): (&Define, Vec<Real>)| {
            <[Real; 1]>::try_from(value).ok().map(|[number]| (define.name.to_string(), number))
        };
        Ok(defines.into_iter().zip(self.all_to_digits(&bodies, digits, Side::Up)?).filter_map(named).collect())
    }

    fn checked_bound(&self, term: &Term, digits: u32) -> Result<Real> {
        self.check_factors()?;
        match self.to_digits(term, digits, Side::Up)? {
            Real::Undefined => Err(term.error(UNDEFINED_BOUND)),
            bound => within_range(term, self.target.iter().fold(bound, |bound, target| target.tied(bound))),
        }
    }

    /// Refuses values at which a factor of `O(..)` is negative.
    pub fn check_factors(&self) -> Result<()> {
        let factors = self.theorem.claim.order.iter().flat_map(|order| &order.factors);
        for factor in factors.filter(|factor| self.determines(factor)) {
            let value = self.evaluate(factor, Precision::BASE)?;
            if value.surely_below(&Real::whole(0)) {
                let error =
                    factor.error(format!("a factor of `O(..)` must be positive, but this is {}", value.brief()));
                return Err(error.with_help("rule these values out under `require`"));
            }
        }
        Ok(())
    }
}

/// Refuses a value of the bound that has overflowed the intervals.
pub(crate) fn within_range(bound: &Term, value: Real) -> Result<Real> {
    match value.is_bounded() || value.is_infinite() || value.is_undefined() {
        true => Ok(value),
        false => Err(bound.error("the bound is too large to evaluate")),
    }
}
