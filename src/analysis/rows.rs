//! One result of `compute`, `refute` or `prove`, with the theorem that it is about.

use super::start::Vacuity;
use super::trace::Moment;
use crate::bounds::{Binding, Computation, Origin};
use crate::exact::Real;
use crate::instance::Target;
use crate::prove::Outcome;
use crate::refute::{Judged, Refutation};
use crate::theorem::{Theorem, Verdict};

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
    /// The name and the text of each value that was given as a formula.
    pub formulas: Vec<(String, String)>,
    /// The constants of an estimate that proved ones take the place of.
    pub overridden: Vec<Binding>,
    /// Why it does not reach the target, if there is one and it does not.
    pub missed: Option<String>,
    /// The measure at the start, if a problem gives it.
    pub start: Option<Real>,
    pub vacuity: Option<Vacuity>,
}

/// An instance with a ratio above this is no pass, although it could not be confirmed as a counterexample.
const CLEARLY: f64 = 1.1;

/// Whether a search had its whole budget, or what Ctrl-C left of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Course {
    Whole,
    Interrupted,
    Skipped,
}

pub(crate) struct RefuteRow<'a> {
    pub theorem: &'a Theorem,
    pub refutation: Refutation,
    pub course: Course,
    /// Empty unless it was asked for.
    pub trace: Vec<Moment>,
}

pub(crate) struct ProveRow<'a> {
    pub outcome: Outcome<'a>,
    /// Each symbol that is swept, with its `NAME=VALUE` in this row.
    pub swept: Vec<(usize, String)>,
}

impl ComputeRow<'_> {
    /// Whether what it promises is a number of steps: those that a target takes, or that the theorem defines.
    pub fn promises_steps(&self) -> bool {
        let is_aimed = self.computation.bindings.iter().any(|binding| binding.origin == Origin::Target);
        is_aimed || self.missed.is_some() || self.theorem.counts_steps()
    }

    /// That number, or else the bound. Less is better.
    pub fn promise(&self) -> Option<&Real> {
        let bound = self.computation.bound.as_ref()?;
        if self.promises_steps() { self.computation.steps() } else { Some(bound) }
    }

    pub fn binding(&self, symbol: usize) -> Option<&Binding> {
        let name = &self.theorem.symbols[symbol].name;
        self.computation.bindings.iter().find(|binding| binding.symbol.name == *name)
    }
}

impl RefuteRow<'_> {
    pub fn is_violated(&self) -> bool {
        self.refutation.best.as_ref().is_some_and(Judged::is_violated)
    }

    /// A rate that looks wrong is no counterexample, until a run on its path has been replayed.
    pub fn verdict(&self) -> Verdict {
        let is_past = self.theorem.claim.order.is_none() && self.refutation.ratio > Some(CLEARLY);
        match self.course {
            _ if self.is_violated() => Verdict::Violated,
            Course::Skipped => Verdict::Undecided,
            _ if self.refutation.details.growth.is_some() => Verdict::Undecided,
            _ if is_past && self.refutation.doubt.is_some() => Verdict::Undecided,
            _ => Verdict::NotRefuted,
        }
    }

    /// Each line of the proof, with the largest ratio of its sides and its counterexample.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Option<f64>, Option<&Judged>)> {
        let Refutation { lines, details, .. } = &self.refutation;
        let named = self.theorem.proof.iter().zip(lines).enumerate();
        named.map(|(index, ((name, _), ratio))| (&**name, *ratio, details.fallen.get(index).and_then(Option::as_ref)))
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
