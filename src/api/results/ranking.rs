//! Several theorems, ranked by what it takes them to reach one target.

use super::value::{Reason, Value};
use crate::analysis;
use crate::exact::Side;

/// The theorems whose claims all imply a bound on one quantity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TargetRanking {
    /// The `NAME=VALUE` of each symbol that all theorems sweep.
    pub at: Vec<String>,
    /// The quantity that is to be at most the target. None if no theorem can be ranked.
    pub quantity: Option<Reason>,
    /// The request's target.
    pub target: Value,
    /// The gradients of components that a full gradient counts for.
    pub components: Option<Value>,
    /// From the fewest steps to the most.
    pub ranked: Vec<Contender>,
    /// The theorems that have no place in any ranking.
    pub unranked: Vec<Unranked>,
}

/// What one theorem takes to reach the target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contender {
    /// The theorem's id.
    pub theorem: String,
    /// The same, with any values that are swept for it alone.
    pub name: String,
    /// The theorem's `T`.
    pub steps: Value,
    /// The gradients that those steps evaluate. None if they cannot be counted.
    pub gradients: Option<Value>,
    /// 1 for the fewest steps. Ties share a rank.
    pub rank_by_steps: usize,
    /// The same for the gradients.
    pub rank_by_gradients: Option<usize>,
    /// The level that the theorem's own bound has to reach.
    pub own_target: Value,
    /// The value of the tuned parameter that reaches it.
    pub step: Option<Value>,
}

/// A theorem that is not ranked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unranked {
    /// The theorem's id.
    pub theorem: String,
    /// The same, with any values that are swept for it alone.
    pub name: String,
    /// Why not.
    pub reason: Reason,
}

impl TargetRanking {
    pub(super) fn of(ranking: &analysis::TargetRanking<'_>) -> Self {
        let contender = |own: &analysis::Contender<'_>| Contender {
            theorem: own.name.theorem.id().to_owned(),
            name: own.name.text.clone(),
            steps: Value::new(own.steps.clone(), Side::Up),
            gradients: Value::optional(own.gradients.as_ref().ok(), Side::Up),
            rank_by_steps: own.rank_by_steps,
            rank_by_gradients: own.rank_by_gradients,
            own_target: Value::new(own.own_target.clone(), Side::Down),
            step: own.step.as_ref().and_then(|(binding, tuning)| {
                let values = super::Values::of(std::slice::from_ref(binding), tuning.as_ref());
                values.number(&binding.symbol.name).cloned()
            }),
        };
        let unranked = ranking.unranked.iter().map(|(name, reason)| Unranked {
            theorem: name.theorem.id().to_owned(),
            name: name.text.clone(),
            reason: Reason::of(reason),
        });
        Self {
            at: ranking.at.clone(),
            quantity: ranking.quantity.as_ref().map(Reason::of),
            target: Value::new(ranking.target.clone(), Side::Nearest),
            components: Value::optional(ranking.components.as_ref(), Side::Nearest),
            ranked: ranking.contenders.iter().map(contender).collect(),
            unranked: unranked.collect(),
        }
    }
}
