//! What several results say together.

use super::value::Value;
use crate::analysis;
use crate::exact::Side;

/// How a check's measure and its bound go with `T`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rate {
    /// The theorem's id.
    pub theorem: String,
    /// The check's name, with the other values that are swept.
    pub check: String,
    /// None without two positive values.
    pub measure: Option<Trend>,
    /// Likewise.
    pub bound: Option<Trend>,
    /// Where the measure will exceed the bound, if the sweep is heading there. It changes no verdict.
    pub crossing: Option<Crossing>,
}

/// The length beyond a sweep at which the trends of the measure and of the bound meet.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Crossing {
    /// That length.
    pub near: f64,
    /// The greatest length that was run to test the trend.
    pub farthest: u64,
    /// The measure over the bound there. Above 1, the crossing was seen.
    pub ratio: f64,
}

/// A law that was fitted to the positive values of a sweep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trend {
    /// The law.
    pub law: Law,
    /// The values that it was fitted to.
    pub points: usize,
    /// The largest factor by which one of them misses it.
    pub misfit: f64,
}

/// How a quantity goes with `T`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Law {
    /// As `T` to this power.
    Power(f64),
    /// As this factor to the power `T`.
    Geometric(f64),
}

/// The swept value of the tuned parameter that did best.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestStep {
    /// The theorem's id.
    pub theorem: String,
    /// The check's name, with the other values that are swept.
    pub check: String,
    /// The parameter's name.
    pub name: String,
    /// The value with the least result.
    pub practice: Value,
    /// That result: the measure, or the steps needed.
    pub result: Value,
    /// Whether the theorem admits that value.
    pub admissible: Option<bool>,
    /// Whether it is the least or the greatest value swept, so that a better one may lie beyond.
    pub at_edge: bool,
    /// The other values whose results cannot be told from its own.
    pub ties: Vec<Value>,
    /// The value at which the theorem promises most.
    pub theory: Option<Value>,
    /// `practice` over `theory`.
    pub factor: Option<Value>,
}

/// Several theorems on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The problem's name, with the values that all theorems sweep.
    pub problem: String,
    /// The theorems, without the lemmas.
    pub entrants: Vec<Entrant>,
    /// By their bounds, among those on the same quantity after as many steps.
    pub promises_most: Vec<Ranking>,
    /// By the mean of f at the last step, among those that took as many steps.
    pub does_best: Vec<Ranking>,
}

/// One theorem in a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entrant {
    /// The theorem's id.
    pub theorem: String,
    /// The same, with any values that are swept for it alone.
    pub name: String,
    /// The last step that its claim speaks of, or the number of steps that it promises.
    pub steps: Option<Value>,
    /// None unless the theorem applies and stands.
    pub bound: Option<Value>,
    /// The left side of its claim, if it was run.
    pub measured: Option<Value>,
    /// The mean of f at the last step, if it was run.
    pub f_end: Option<f64>,
}

/// Two or more entrants that can be compared, as positions in [`Comparison::entrants`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// All of them.
    pub among: Vec<usize>,
    /// Those that none of the others beats.
    pub best: Vec<usize>,
}

impl Rate {
    pub(super) fn of(rate: &analysis::Rate) -> Self {
        let [measure, bound] = [rate.measure, rate.bound].map(|fit| fit.map(Trend::of));
        let crossing = rate.crossing.as_ref();
        let crossing =
            crossing.map(|&analysis::Crossing { near, farthest, ratio, .. }| Crossing { near, farthest, ratio });
        Self { theorem: rate.theorem.clone(), check: rate.check.clone(), measure, bound, crossing }
    }
}

impl Trend {
    fn of(analysis::Fit { law, points, misfit }: analysis::Fit) -> Self {
        let law = match law {
            analysis::Law::Power(exponent) => Law::Power(exponent),
            analysis::Law::Geometric(factor) => Law::Geometric(factor),
        };
        Self { law, points, misfit: libm::exp10(misfit) }
    }
}

impl BestStep {
    pub(super) fn of(best: &analysis::BestStep) -> Self {
        let nearest = |number| Value::new(number, Side::Nearest);
        Self {
            theorem: best.theorem.clone(),
            check: best.check.clone(),
            name: best.name.clone(),
            practice: nearest(best.step.clone()),
            result: nearest(best.result.clone()),
            admissible: best.admissible,
            at_edge: best.at_edge,
            ties: best.ties.iter().cloned().map(nearest).collect(),
            theory: best.theory.as_ref().map(|theory| nearest(theory.into())),
            factor: best.factor().map(nearest),
        }
    }
}

impl Comparison {
    pub(super) fn of(comparison: &analysis::Comparison<'_>) -> Self {
        let entrant = |entry: &analysis::Entry<'_>| Entrant {
            theorem: entry.theorem.id().to_owned(),
            name: entry.name.clone(),
            steps: Value::optional(entry.steps.as_ref(), Side::Up),
            bound: Value::optional(entry.bound.as_ref(), Side::Up),
            measured: Value::optional(entry.measured.as_ref(), Side::Nearest),
            f_end: entry.f_end,
        };
        let ranking = |analysis::Ranking { among, leaders }| Ranking { among, best: leaders };
        Self {
            problem: comparison.name.clone(),
            entrants: comparison.entries.iter().map(entrant).collect(),
            promises_most: comparison.promises().into_iter().map(ranking).collect(),
            does_best: comparison.methods().into_iter().map(ranking).collect(),
        }
    }
}
