//! What a check found.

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
    pub verdict: Verdict,
    /// Why, in a sentence.
    pub reason: String,
    pub bindings: Vec<Binding>,
    pub tuning: Option<Tuning>,
    pub conditions: Vec<Condition>,
    /// None if the conditions could not be evaluated.
    pub admissible: Option<bool>,
    pub claim: Finding,
    /// Whether the start already meets the bound of a `min 0..` claim.
    pub vacuous: bool,
    pub assumptions: Vec<LineReport>,
    pub proof: Vec<LineReport>,
    /// What the verdict takes on trust, such as "the declared L".
    pub unproved: Vec<String>,
    /// f at the start, and its mean at the end of the runs.
    pub progress: Option<(f64, f64)>,
    pub warnings: Vec<String>,
}

/// The verdict on the claim alone, with its numbers.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub verdict: Verdict,
    pub reason: String,
    pub runs: usize,
    pub measured: Option<Real>,
    /// The mean over the runs.
    pub mean: Option<Real>,
    pub interval: Option<(Real, Real)>,
    pub bound: Option<Real>,
    /// In a step-count theorem: its `T`, and the least `T` that would have done.
    pub steps: Option<Real>,
    pub needed: Option<Real>,
    /// The runs that a violation rests on, and the precision that settled them. None if it rests on a sample.
    pub accusers: Option<(Vec<usize>, Precision)>,
    /// The run to show: the one that accuses, or else the nearest at or above the measured value.
    pub exhibit: usize,
    pub warnings: Vec<String>,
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
}

/// The result for one assumption or one line of a proof.
#[derive(Clone, Debug)]
pub(crate) struct LineReport {
    pub name: String,
    pub verdict: Verdict,
    /// The greatest ratio of the smaller side to the larger one.
    pub ratio: Option<f64>,
    pub points: u64,
    pub witness: Option<Witness>,
    /// What is wrong, unless it holds.
    pub reason: Option<String>,
}

/// A point at which an inequality fails.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    /// Counted from 1.
    pub run: usize,
    pub step: u64,
    /// The component, or else the outcome of the step's randomness, counted from 1.
    pub component: Option<u64>,
    pub left: Real,
    pub right: Real,
    pub point: Vec<f64>,
}

impl Finding {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let (measured, mean, interval, bound, steps, needed, accusers) = Default::default();
        Self {
            verdict,
            reason: reason.into(),
            runs: 0,
            measured,
            mean,
            interval,
            bound,
            steps,
            needed,
            accusers,
            exhibit: 0,
            warnings: Vec::new(),
            detail: None,
        }
    }

    pub(super) fn rule(&mut self, verdict: Verdict, reason: impl Into<String>) {
        (self.verdict, self.reason) = (verdict, reason.into());
    }

    /// The measure over a positive bound, or the steps needed over those claimed.
    pub fn ratio(&self) -> Option<Real> {
        let (part, whole) =
            if self.steps.is_some() { (&self.needed, &self.steps) } else { (&self.measured, &self.bound) };
        Some(part.as_ref()?.over(whole.as_ref().filter(|whole| whole.surely_positive())?, Precision::BASE))
    }

    pub fn slack(&self) -> Option<Real> {
        Some(self.bound.as_ref()?.minus(self.measured.as_ref()?, Precision::BASE))
    }
}

impl LineReport {
    pub(super) fn new(name: &str, verdict: Verdict, reason: Option<String>) -> Self {
        Self { name: name.to_owned(), verdict, ratio: None, points: 0, witness: None, reason }
    }
}

impl Outcome {
    pub fn as_expected(&self) -> bool {
        self.verdict == self.expected
    }
}
