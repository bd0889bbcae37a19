//! The results of `compute`.

use std::collections::BTreeMap;

use super::overview::Comparison;
use super::setting::{Condition, Tuning, Values};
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
        Self { results: rows.iter().map(Promise::of).collect(), comparisons, status }
    }
}

impl Promise {
    fn of(ComputeRow { theorem, computation, example, notes, .. }: &ComputeRow<'_>) -> Self {
        let values = computation.values.iter().map(|(name, value)| (name.clone(), Value::new(value.clone(), Side::Up)));
        Self {
            theorem: theorem.id().to_owned(),
            symbols: Values::of(&computation.bindings, computation.tuning.as_ref()),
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
