//! The results of `refute`.

use super::setting::Values;
use super::value::{Reason, Status, Value, Verdict};
use crate::analysis::{self, RefuteRow};
use crate::exact::Side;
use crate::refute::{self, Judged};

/// The result of [`refute`](crate::api::refute()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Searched {
    /// One for each theorem and combination of values.
    pub results: Vec<SearchResult>,
    /// [`Status::Violated`] if a counterexample was found, and else [`Status::Undecided`] if a rate looks wrong or a
    /// search tested nothing.
    pub status: Status,
}

/// What one search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchResult {
    /// The theorem's id.
    pub theorem: String,
    /// [`Verdict::Violated`], [`Verdict::NotRefuted`], or [`Verdict::Undecided`] if the rate looks wrong.
    pub verdict: Verdict,
    /// The largest ratio that was confirmed. It can be above that of a counterexample, which has been made simpler.
    pub ratio: Option<f64>,
    /// The candidates that were tried.
    pub trials: u64,
    /// The counterexample, or else the instance that came nearest to the bound. None if nothing was tested.
    pub witness: Option<Instance>,
    /// One for each line of the proof.
    pub proof: Vec<LineRatio>,
    /// A path on which the measure outgrows the bound, if one was found.
    pub growth: Option<Growth>,
    /// One for each summand of the bound.
    pub terms: Vec<Summand>,
    /// The run of at least 100 steps that came nearest to the bound.
    pub long_run: Option<Sighting>,
    /// What the search could not do, and the defaults that it varied.
    pub notes: Vec<Reason>,
    /// Why an instance that looked false was not confirmed, if none was.
    pub doubt: Option<Reason>,
    /// The witness's run, if the request asks for it. The middle of a long run is left out.
    pub trace: Vec<Moment>,
}

/// A problem and values that meet a theorem's assumptions and conditions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The line of the proof that it is aimed at. None if that is the claim.
    pub line: Option<String>,
    /// The parameters and the constants.
    pub symbols: Values,
    /// Its problem, as YAML.
    pub problem: Option<String>,
    /// The components that it picks, over and over, where the theorem allows any order.
    pub indices: Vec<usize>,
    /// The measure, or the line's left side.
    pub left: Option<Value>,
    /// The bound, or the line's right side.
    pub right: Option<Value>,
    /// The ratio of the side that is claimed to be smaller to the other.
    pub ratio: Option<f64>,
    /// What `verify` says of it.
    pub reason: Reason,
    /// A theorem file that has it as its one check.
    pub file: String,
}

/// How near a line of the proof came to failing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LineRatio {
    /// The line's name.
    pub name: String,
    /// The largest ratio of its sides, in doubles. None if it was not tested.
    pub ratio: Option<f64>,
    /// Its counterexample, if it fell.
    pub witness: Option<Instance>,
}

/// Instances on which the ratio of the measure to the bound goes past 1, and grows as a power of a size s.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Growth {
    /// The names that change, each with the power of s that it goes as. The largest is 1 in size.
    pub along: Vec<(String, f64)>,
    /// The slope of log ratio against log s, at the end of the path.
    pub exponent: f64,
    /// The instances, in rising size.
    pub points: Vec<Sighting>,
}

/// An instance that was run in doubles, and not judged by `verify`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sighting {
    /// The measure over the bound.
    pub ratio: f64,
    /// The steps of its run.
    pub steps: u64,
    /// The names that it sets, each with its value as YAML. The problem supplies the other constants.
    pub parameters: Vec<(String, String)>,
    /// Its problem, as YAML.
    pub problem: Option<String>,
}

/// How much of one summand of the bound the instances need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summand {
    /// The summand, as the file writes it.
    pub text: String,
    /// The least factor on it with which every instance meets the bound. None if it was negligible in all of them.
    pub needed: Option<f64>,
}

/// One iterate of a traced run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The step `k`.
    pub step: u64,
    /// The iterate.
    pub x: Vec<f64>,
    /// The gradient there.
    pub gradient: Vec<f64>,
    /// The side that is claimed to be smaller, and the other. Of the claim: the measure so far, and the bound.
    pub sides: [f64; 2],
}

impl Searched {
    pub(in crate::api) fn of(rows: &[RefuteRow<'_>], status: Status) -> Self {
        Self { results: rows.iter().map(SearchResult::of).collect(), status }
    }
}

impl SearchResult {
    fn of(row: &RefuteRow<'_>) -> Self {
        let (refutation, details) = (&row.refutation, &row.refutation.details);
        let line = |(name, ratio, fallen): (&str, _, Option<&Judged>)| LineRatio {
            name: name.to_owned(),
            ratio,
            witness: fallen.map(|judged| Instance::of(judged, Some(name))),
        };
        let growth = |own: &refute::Growth| Growth {
            along: own.along.clone(),
            exponent: own.exponent,
            points: own.points.iter().map(Sighting::of).collect(),
        };
        Self {
            theorem: row.theorem.id().to_owned(),
            verdict: Verdict::of(row.verdict()),
            ratio: refutation.ratio,
            trials: refutation.trials,
            witness: refutation.best.as_ref().map(|judged| Instance::of(judged, row.line_name())),
            proof: row.lines().map(line).collect(),
            growth: details.growth.as_ref().map(growth),
            terms: details.terms.iter().cloned().map(|(text, needed)| Summand { text, needed }).collect(),
            long_run: details.long_run.as_ref().map(Sighting::of),
            notes: refutation.notes.iter().map(Reason::of).collect(),
            doubt: refutation.doubt.as_ref().filter(|_| !row.is_violated()).map(Reason::of),
            trace: row.trace.iter().cloned().map(Moment::of).collect(),
        }
    }
}

impl Moment {
    pub(crate) fn of(analysis::Moment { step, point, gradient, sides }: analysis::Moment) -> Self {
        Self { step, x: point, gradient, sides }
    }
}

impl Instance {
    fn of(judged: &Judged, line: Option<&str>) -> Self {
        let [left, right] = judged.sides().map(|side| Value::optional(side, Side::Nearest));
        Self {
            line: line.map(str::to_owned),
            symbols: Values::of(&judged.outcome.bindings, judged.outcome.tuning.as_ref()),
            problem: judged.witness.problem.clone(),
            indices: judged.theorem.checks[0].indices.clone(),
            left,
            right,
            ratio: judged.ratio(),
            reason: Reason::of(&judged.outcome.reason),
            file: judged.witness.file.clone(),
        }
    }
}

impl Sighting {
    fn of(own: &refute::Sighting) -> Self {
        Self { ratio: own.ratio, steps: own.steps, parameters: own.values.clone(), problem: own.problem.clone() }
    }
}
