//! The results of `compute`.

use std::collections::BTreeMap;

use super::overview::Comparison;
use super::ranking::TargetRanking;
use super::setting::{Condition, Constant, Tuning, Values};
use super::value::{Reason, Status, Value};
use crate::analysis::{ComputeRow, Overview};
use crate::exact::Side;

/// The result of [`compute`](crate::api::compute()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Computed {
    /// One for each theorem and combination of values.
    pub results: Vec<Promise>,
    /// The theorems side by side, if there are several on one problem.
    pub comparisons: Vec<Comparison>,
    /// With a target and several theorems: one for each common quantity, and for each value that all of them sweep.
    pub rankings: Vec<TargetRanking>,
    /// [`Status::NotApplicable`] if any result is inadmissible.
    pub status: Status,
}

/// What one theorem promises at one combination of values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Promise {
    /// The theorem's id.
    pub theorem: String,
    /// The parameters and the constants.
    pub symbols: Values,
    /// The symbols that are swept, by a list or a range.
    pub swept: Vec<String>,
    /// The text of each value that was given as a formula.
    pub formulas: BTreeMap<String, String>,
    /// The constants of an estimate that proved ones take the place of.
    pub overridden: BTreeMap<String, Constant>,
    /// Whether the conditions are met and no assumption is known to fail. None while a condition lacks values.
    pub admissible: Option<bool>,
    /// The conditions, in the theorem's order.
    pub conditions: Vec<Condition>,
    /// The range and the best value of the tuned parameter, if the other values determine them.
    pub tune: Option<Tuning>,
    /// The theorem's definitions that are numbers here.
    pub values: BTreeMap<String, Value>,
    /// None if the values are inadmissible, or do not determine it.
    pub bound: Option<Value>,
    /// The measure at the start, if the request's problem gives it.
    pub start: Option<Value>,
    /// Whether the claim holds whatever the method does: the bound is infinite, or the start already meets it.
    pub vacuous: bool,
    /// For a bound that is not below `start`: the `T` from which on it is, if one was found.
    pub bites_from: Option<Value>,
    /// Why it does not reach the request's target.
    pub missed: Option<Reason>,
    /// The symbols that must still be given for the bound.
    pub missing: Vec<String>,
    /// Whether the values are examples, as the request had none.
    pub example: bool,
    /// What the numbers leave unsaid, such as an assumption that fails on the problem.
    pub notes: Vec<Reason>,
}

impl Computed {
    pub(in crate::api) fn of(rows: &[ComputeRow<'_>], overview: &Overview<'_>, status: Status) -> Self {
        let comparisons = overview.comparisons.iter().map(Comparison::of).collect();
        let rankings = overview.rankings.iter().map(TargetRanking::of).collect();
        Self { results: rows.iter().map(Promise::of).collect(), comparisons, rankings, status }
    }
}

impl Promise {
    fn of(row: &ComputeRow<'_>) -> Self {
        let ComputeRow { theorem, computation, example, notes, .. } = row;
        let values = computation.values.iter().map(|(name, value)| (name.clone(), Value::new(value.clone(), Side::Up)));
        Self {
            theorem: theorem.id().to_owned(),
            symbols: Values::of(&computation.bindings, computation.tuning.as_ref()),
            swept: theorem.names_of(&row.swept),
            formulas: row.formulas.iter().cloned().collect(),
            overridden: Values::of(&row.overridden, None).constants,
            start: Value::optional(row.start.as_ref(), Side::Nearest),
            vacuous: row.is_vacuous(),
            bites_from: Value::optional(row.bites_from(), Side::Up),
            missed: row.missed.as_ref().map(Reason::of),
            admissible: computation.admissible,
            conditions: computation.conditions.iter().map(Condition::of).collect(),
            tune: computation.tuning.as_ref().map(Tuning::of),
            values: values.collect(),
            bound: Value::optional(computation.bound.as_ref(), Side::Up),
            missing: computation.lacking.iter().map(|&symbol| theorem.symbols[symbol].name.clone()).collect(),
            example: example.is_some(),
            notes: notes.iter().map(Reason::of).collect(),
        }
    }
}
