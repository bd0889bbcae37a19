//! One result of `compute`, `refute` or `prove`, with the theorem that it is about.

use super::trace::Moment;
use crate::bounds::{Binding, Computation};
use crate::exact::Real;
use crate::prove::Outcome;
use crate::refute::{Judged, Refutation, Target};
use crate::theorem::Theorem;

pub(crate) struct ComputeRow<'a> {
    pub theorem: &'a Theorem,
    pub computation: Computation,
    /// The value of `d`, if it was given.
    pub dimension: Option<usize>,
    /// Each symbol that is swept, with its `NAME=VALUE` in this row.
    pub swept: Vec<(usize, String)>,
    /// Whether an assumption is known to fail.
    pub refuted: bool,
    /// If the values are examples and not the user's: a command that gives them.
    pub example: Option<String>,
    /// How to come by the values that are lacking.
    pub advice: Vec<String>,
    pub notes: Vec<String>,
}

pub(crate) struct RefuteRow<'a> {
    pub theorem: &'a Theorem,
    pub refutation: Refutation,
    /// Empty unless it was asked for.
    pub trace: Vec<Moment>,
}

pub(crate) struct ProveRow<'a> {
    pub outcome: Outcome<'a>,
    /// Each symbol that is swept, with its `NAME=VALUE` in this row.
    pub swept: Vec<(usize, String)>,
}

impl ComputeRow<'_> {
    pub fn binding(&self, symbol: usize) -> Option<&Binding> {
        let name = &self.theorem.symbols[symbol].name;
        self.computation.bindings.iter().find(|binding| binding.symbol.name == *name)
    }
}

impl RefuteRow<'_> {
    pub fn is_violated(&self) -> bool {
        self.refutation.best.as_ref().is_some_and(Judged::is_violated)
    }

    /// The line of the proof that the instance is aimed at. None if that is the claim.
    pub fn line_name(&self) -> Option<&str> {
        let Target::Line(index) = self.refutation.best.as_ref()?.witness.target else { return None };
        Some(&self.theorem.proof[index].0)
    }
}

impl Judged {
    /// The two sides of what the instance is aimed at.
    pub fn sides(&self) -> [Option<&Real>; 2] {
        match self.outcome.proof.first().and_then(|line| line.witness.as_ref()) {
            Some(witness) => [Some(&witness.left), Some(&witness.right)],
            None => [self.outcome.claim.measured.as_ref(), self.outcome.claim.bound.as_ref()],
        }
    }
}
