//! The results of `verify`.

use std::collections::BTreeMap;

use super::overview::{BestStep, Comparison, Rate};
use super::setting::{Condition, Tuning, Values};
use super::value::{Reason, Status, Value, Verdict};
use crate::analysis::{CheckRow, Overview};
use crate::exact::Side;
use crate::verify::LineReport;

/// The result of [`verify`](crate::api::verify()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// One for each check and combination of values. Known-false claims come last.
    pub results: Vec<CheckResult>,
    /// One for each check that is swept along `T`.
    pub rates: Vec<Rate>,
    /// One for each check that is swept along its tuned parameter.
    pub best_steps: Vec<BestStep>,
    /// The theorems side by side, if there are several on the request's problem.
    pub comparisons: Vec<Comparison>,
    /// [`Status::Fine`] if every check has the verdict that it expects.
    pub status: Status,
}

/// What one check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckResult {
    /// The theorem's id.
    pub theorem: String,
    /// The check's name, with any values that are swept.
    pub check: String,
    /// The parameters and the constants.
    pub symbols: Values,
    /// The symbols that are swept, by a list or a range.
    pub swept: Vec<String>,
    /// The text of each value that was given as a formula.
    pub formulas: BTreeMap<String, String>,
    /// The verdict on the claim and the lines of its proof together.
    pub verdict: Verdict,
    /// The verdict on the claim alone.
    pub claim_verdict: Verdict,
    /// The verdict that the check expects.
    pub expected: Verdict,
    /// Why it has its verdict.
    pub reason: Reason,
    /// Whether the conditions are met. None if they could not be evaluated.
    pub admissible: Option<bool>,
    /// The conditions, in the theorem's order.
    pub conditions: Vec<Condition>,
    /// The range and the best value of the tuned parameter.
    pub tune: Option<Tuning>,
    /// The seed of its runs.
    pub seed: u64,
    /// The runs that were made, or of a lemma the samples.
    pub runs: usize,
    /// The left side of the claim: the worst run, the mean of the runs, or the claimed quantile.
    pub measured: Option<Value>,
    /// The mean of the measure over the runs.
    pub mean: Option<Value>,
    /// The confidence interval of `measured`.
    pub interval: Option<Interval>,
    /// The right side of the claim. One that depends on the run is that of the same run, or in expectation its mean.
    pub bound: Option<Value>,
    /// In a theorem that promises a number of steps: that number.
    pub steps: Option<Value>,
    /// In such a theorem, the least number that would have done.
    pub needed: Option<Value>,
    /// `measured` over a positive `bound`, or `needed` over `steps`.
    pub ratio: Option<Value>,
    /// `bound` less `measured`.
    pub slack: Option<Value>,
    /// For a bound with `O(..)`: the least constant that the runs need. `bound` takes the constant as 1. None for
    /// `Olog(..)`, for `T` below 2, and for any other claim.
    pub least_constant: Option<Value>,
    /// Whether the start already meets the bound.
    pub vacuous: bool,
    /// One for each entry of `assume`.
    pub assumptions: Vec<LineResult>,
    /// One for each line of the proof.
    pub proof: Vec<LineResult>,
    /// What the verdict takes on trust, such as a declared constant.
    pub rests_on: Vec<Reason>,
    /// How far the runs brought f.
    pub progress: Option<Progress>,
    /// Reasons to read the verdict with care.
    pub warnings: Vec<Reason>,
}

/// A range of numbers, which rounds outward.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interval {
    /// Its lower end.
    pub low: Value,
    /// Its upper end.
    pub high: Value,
}

/// f before and after the runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// f at the start.
    pub f_start: f64,
    /// The mean of f at the last step.
    pub f_end: f64,
}

/// The result for one assumption, or for one line of a proof.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineResult {
    /// Its name.
    pub name: String,
    /// Its own verdict.
    pub verdict: Verdict,
    /// The greatest ratio of the side that is claimed to be smaller to the other.
    pub ratio: Option<f64>,
    /// The points at which it was checked. An assumption that is proved for the problem needs none.
    pub points: u64,
    /// Where it fails.
    pub witness: Option<LineFailure>,
    /// What is wrong, unless it holds.
    pub reason: Option<Reason>,
}

/// A point at which an inequality fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineFailure {
    /// The run, counted from 1.
    pub run: usize,
    /// The step `k`.
    pub step: u64,
    /// The component, or else the outcome of the step's randomness, counted from 1.
    pub component: Option<u64>,
    /// The inequality's left side.
    pub left: Value,
    /// Its right side.
    pub right: Value,
    /// The iterate.
    pub x: Vec<f64>,
}

impl Verified {
    pub(in crate::api) fn of(rows: &[CheckRow<'_>], overview: &Overview<'_>, status: Status) -> Self {
        Self {
            results: rows.iter().map(CheckResult::of).collect(),
            rates: overview.rates.iter().map(Rate::of).collect(),
            best_steps: overview.steps.iter().map(BestStep::of).collect(),
            comparisons: overview.comparisons.iter().map(Comparison::of).collect(),
            status,
        }
    }
}

impl CheckResult {
    fn of(CheckRow { job, outcome }: &CheckRow<'_>) -> Self {
        let claim = &outcome.claim;
        let interval = claim.interval.clone();
        Self {
            theorem: outcome.theorem.clone(),
            check: outcome.check.clone(),
            symbols: Values::of(&outcome.bindings, outcome.tuning.as_ref()),
            swept: job.theorem.names_of(&job.swept),
            formulas: job.formulas.iter().cloned().collect(),
            verdict: Verdict::of(outcome.verdict()),
            claim_verdict: Verdict::of(claim.verdict()),
            expected: Verdict::of(outcome.expected),
            reason: Reason::of(&outcome.reason),
            admissible: outcome.admissible,
            conditions: outcome.conditions.iter().map(Condition::of).collect(),
            tune: outcome.tuning.as_ref().map(Tuning::of),
            seed: outcome.seed,
            runs: claim.runs,
            measured: Value::optional(claim.measured.as_ref(), Side::Nearest),
            mean: Value::optional(claim.mean.as_ref(), Side::Nearest),
            interval: interval
                .map(|(low, high)| Interval { low: Value::new(low, Side::Down), high: Value::new(high, Side::Up) }),
            bound: Value::optional(claim.bound.as_ref(), Side::Up),
            steps: Value::optional(claim.steps.as_ref(), Side::Up),
            needed: Value::optional(claim.needed.as_ref(), Side::Up),
            ratio: Value::optional(claim.ratio().as_ref(), Side::Nearest),
            slack: Value::optional(claim.slack().as_ref(), Side::Nearest),
            least_constant: Value::optional(claim.least_constant(), Side::Up),
            vacuous: outcome.vacuous,
            assumptions: outcome.assumptions.iter().map(LineResult::of).collect(),
            proof: outcome.proof.iter().map(LineResult::of).collect(),
            rests_on: outcome.unproved.iter().map(Reason::of).collect(),
            progress: outcome.progress.map(|(f_start, f_end)| Progress { f_start, f_end }),
            warnings: outcome.warnings.iter().map(Reason::of).collect(),
        }
    }
}

impl LineResult {
    fn of(line: &LineReport) -> Self {
        let witness = line.witness.as_ref().map(|witness| LineFailure {
            run: witness.run,
            step: witness.step,
            component: witness.component,
            left: Value::new(witness.left.clone(), Side::Nearest),
            right: Value::new(witness.right.clone(), Side::Nearest),
            x: witness.point.clone(),
        });
        Self {
            name: line.name.clone(),
            verdict: Verdict::of(line.verdict()),
            ratio: line.ratio,
            points: line.points,
            witness,
            reason: line.reason.as_ref().map(Reason::of),
        }
    }
}
