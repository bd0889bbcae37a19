//! What a check found.

mod reason;
mod witness;

pub(crate) use reason::{Accused, AuditPoint, Constant, Fault, Premise, Quantity, Reason, Statement, Warning};
pub(crate) use witness::Witness;

use crate::bounds::{Binding, Condition, Tuning};
use crate::exact::{Precision, Real};
use crate::theorem::Verdict;

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub theorem: String,
    pub title: Option<String>,
    pub check: String,
    pub seed: u64,
    pub expected: Verdict,
    /// The verdict follows from this.
    pub reason: Reason,
    pub bindings: Vec<Binding>,
    pub tuning: Option<Tuning>,
    pub conditions: Vec<Condition>,
    /// None if the conditions could not be evaluated.
    pub admissible: Option<bool>,
    pub claim: Finding,
    /// Whether the start already meets the bound of a `min 0..` claim.
    pub vacuous: bool,
    pub bound_depends_on_the_run: bool,
    pub assumptions: Vec<LineReport>,
    pub proof: Vec<LineReport>,
    /// What the verdict takes on trust.
    pub unproved: Vec<Premise>,
    /// f at the start, and its mean at the end of the runs.
    pub progress: Option<(f64, f64)>,
    pub warnings: Vec<Warning>,
}

/// The verdict on the claim alone, with its numbers.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub reason: Reason,
    pub runs: usize,
    pub measured: Option<Real>,
    /// The mean over the runs.
    pub mean: Option<Real>,
    pub interval: Option<(Real, Real)>,
    pub bound: Option<Real>,
    /// In a step-count theorem: its `T`, and the least `T` that would have done.
    pub steps: Option<Real>,
    pub needed: Option<Real>,
    /// The run to show: the one that accuses, or else the nearest at or above the measured value.
    pub exhibit: usize,
    pub warnings: Vec<Warning>,
    /// Only if the options ask for it.
    pub detail: Option<Detail>,
}

/// The measure to a few digits of its own, however far below the bound it is, and how the runs spread around it.
#[derive(Clone, Debug)]
pub(crate) struct Detail {
    pub measure: Real,
    /// The middle 90% of the runs.
    pub band: Option<(Real, Real)>,
    /// If doubles lost the runs: the number of them that were replayed to stand for all.
    pub stand_ins: Option<usize>,
    /// Whether the measure may be nothing but rounding error, and no replay gives a better one.
    pub is_swallowed: bool,
    /// The measure at the start of the first run.
    pub start: f64,
}

/// The result for one assumption or one line of a proof.
#[derive(Clone, Debug)]
pub(crate) struct LineReport {
    pub name: String,
    /// The greatest ratio of the smaller side to the larger one.
    pub ratio: Option<f64>,
    pub points: u64,
    pub witness: Option<Witness>,
    /// Whether it holds only in doubles that have stalled.
    pub is_unconfirmed: bool,
    /// What is wrong, unless it holds.
    pub reason: Option<Reason>,
}

impl Finding {
    pub fn new(reason: Reason) -> Self {
        let (runs, measured, mean, interval, bound, steps, needed, exhibit, warnings, detail) = Default::default();
        Self { reason, runs, measured, mean, interval, bound, steps, needed, exhibit, warnings, detail }
    }

    pub fn verdict(&self) -> Verdict {
        self.reason.verdict()
    }

    /// The measure over a positive bound, or the steps needed over those claimed.
    pub fn ratio(&self) -> Option<Real> {
        let (part, whole) =
            if self.steps.is_some() { (&self.needed, &self.steps) } else { (&self.measured, &self.bound) };
        Some(part.as_ref()?.over(whole.as_ref().filter(|whole| whole.surely_positive())?, Precision::BASE))
    }

    /// The least constant in `O(..)` that the runs need.
    pub fn least_constant(&self) -> Option<&Real> {
        if let Reason::NotRefuted(Constant::Least(least)) = &self.reason { Some(least) } else { None }
    }

    pub fn slack(&self) -> Option<Real> {
        let (bound, measured) = (self.bound.as_ref()?, self.measured.as_ref()?);
        let is_apart = measured.surely_below(bound) || bound.surely_below(measured);
        let is_a_tie = !is_apart && measured.is_narrow(64) && bound.is_narrow(64);
        Some(if is_a_tie { Real::whole(0) } else { bound.minus(measured, Precision::BASE) })
    }
}

impl LineReport {
    pub(super) fn new(name: &str, reason: Option<Reason>) -> Self {
        Self { name: name.to_owned(), ratio: None, points: 0, witness: None, is_unconfirmed: false, reason }
    }

    /// An assumption that fails is reported as `violated`, and makes its theorem `not-applicable`.
    pub fn verdict(&self) -> Verdict {
        match self.reason.as_ref().map_or(Verdict::Holds, Reason::verdict) {
            Verdict::NotApplicable => Verdict::Violated,
            verdict => verdict,
        }
    }
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.reason.verdict()
    }

    pub fn as_expected(&self) -> bool {
        self.verdict() == self.expected
    }
}
