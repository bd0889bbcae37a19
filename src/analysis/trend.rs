//! What a sweep shows as a whole: the rate along T, and the best step in practice.

use rayon::prelude::*;
use rug::Rational;

use super::crossing::Crossing;
use super::series::{CheckRow, Series};
use crate::exact::{Precision, Real};
use crate::simulate::Options;

/// How a quantity goes with T.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Law {
    /// `T^exponent`.
    Power(f64),
    /// `factor^T`.
    Geometric(f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    pub law: Law,
    pub points: usize,
    /// The decimal logarithm of the largest factor by which a point misses the law.
    pub misfit: f64,
}

pub(crate) struct Rate {
    pub theorem: String,
    pub check: String,
    /// The values of T that were swept.
    pub points: usize,
    /// None without two positive values.
    pub measure: Option<Fit>,
    pub bound: Option<Fit>,
    /// The values of T at which rounding has swallowed the measure. They are left out of its fit.
    pub swallowed: usize,
    pub crossing: Option<Crossing>,
}

pub(crate) struct BestStep {
    pub theorem: String,
    pub check: String,
    pub name: String,
    /// The swept value with the least result, and that result.
    pub step: Real,
    pub result: Real,
    pub admissible: Option<bool>,
    /// Whether it is the least or the greatest value swept, so that a better one may lie beyond.
    pub at_edge: bool,
    /// The other values whose results cannot be told from its own.
    pub ties: Vec<Real>,
    /// The value that minimises the bound.
    pub theory: Option<Rational>,
}

/// A least-squares line.
struct Regression {
    slope: f64,
    /// The largest distance of a point from it.
    miss: f64,
}

impl Regression {
    fn of(xs: &[f64], ys: &[f64]) -> Option<Self> {
        let [mean_x, mean_y] = [xs, ys].map(|values| values.iter().sum::<f64>() / values.len() as f64);
        let centred = || xs.iter().zip(ys).map(|(x, y)| (x - mean_x, y - mean_y));
        let slope = centred().map(|(x, y)| x * y).sum::<f64>() / centred().map(|(x, _)| x * x).sum::<f64>();
        let miss = centred().map(|(x, y)| (y - slope * x).abs()).fold(0.0, f64::max);
        slope.is_finite().then_some(Self { slope, miss })
    }
}

impl Fit {
    /// Fits the positive values.
    fn of<'a>(rows: &[CheckRow<'a>], symbol: usize, value: fn(&CheckRow<'a>) -> Option<&'a Real>) -> Option<Self> {
        let logs = |row: &CheckRow<'a>| {
            let steps = row.place(symbol)?;
            Some((steps.to_f64(), steps.log10()?, value(row)?.log10()?))
        };
        Self::of_points(rows.iter().filter_map(logs))
    }

    /// Each point is T, its logarithm and that of the value. Two points suit any law, so a geometric one needs three,
    /// and a clearly better fit.
    pub(super) fn of_points(points: impl Iterator<Item = (f64, f64, f64)>) -> Option<Self> {
        let (steps, log_steps, log_values): (Vec<f64>, Vec<f64>, Vec<f64>) = points.collect();
        let power = Regression::of(&log_steps, &log_values)?;
        let is_better = |geometric: &Regression| steps.len() > 2 && 2.0 * geometric.miss + 1e-9 < power.miss;
        let (law, misfit) = match Regression::of(&steps, &log_values).filter(is_better) {
            Some(geometric) => (Law::Geometric(libm::exp10(geometric.slope)), geometric.miss),
            None => (Law::Power(power.slope), power.miss),
        };
        Some(Self { law, points: steps.len(), misfit })
    }
}

impl Rate {
    /// One for each check that is swept along T and has something to fit.
    /// `options` are those of the rows, for the further runs that a crossing takes.
    pub fn all(rows: &[CheckRow<'_>], options: &Options<'_>) -> Vec<Self> {
        let all = Series::of(rows, |job| job.theorem.length());
        all.into_par_iter().with_max_len(1).filter_map(|series| Self::of(series, options)).collect()
    }

    fn of(Series { name, along, rows }: Series<'_>, options: &Options<'_>) -> Option<Self> {
        let symbol = along?;
        let [measure, bound] =
            [CheckRow::resolved_result, CheckRow::promise].map(|value| Fit::of(&rows, symbol, value));
        let swallowed = rows.iter().filter(|row| row.result().is_some() && row.resolved_result().is_none()).count();
        // Two points that are left over cannot tell one law from the other.
        let measure = measure.filter(|fit| swallowed == 0 || fit.points > 2);
        measure.or(bound).map(|_| Self {
            theorem: rows[0].outcome.theorem.clone(),
            check: name,
            points: rows.len(),
            measure,
            bound,
            swallowed,
            crossing: Crossing::of(&rows, symbol, options),
        })
    }
}

impl BestStep {
    /// One for each check that is swept along its tuned parameter and was run at two values or more.
    pub fn all(rows: &[CheckRow<'_>]) -> Vec<Self> {
        Series::of(rows, |job| job.theorem.tune).into_iter().filter_map(Self::of).collect()
    }

    fn of(Series { name, along, rows }: Series<'_>) -> Option<Self> {
        let symbol = along?;
        let run: Vec<&CheckRow<'_>> = rows.iter().filter(|row| row.outcome.claim.runs > 0).collect();
        let results = || run.iter().filter_map(|&row| Some((row, row.result().filter(|result| result.is_bounded())?)));
        let (best, result) = results().reduce(|best, other| if other.1.surely_below(best.1) { other } else { best })?;
        let is_best = |row: &CheckRow<'_>| std::ptr::eq(row.outcome, best.outcome);
        let is_tied = |row: &CheckRow<'_>, own: &Real| {
            let sampled =
                |row: &CheckRow<'_>| row.outcome.claim.interval.clone().filter(|_| row.outcome.claim.runs > 1);
            let overlap = sampled(best).zip(sampled(row)).is_some_and(|(best, own)| !best.1.surely_below(&own.0));
            !result.surely_below(own) || (overlap && !row.job.theorem.counts_steps())
        };
        let ties = results().filter(|(row, own)| !is_best(row) && is_tied(row, own));
        // Measured constants differ from row to row, and mean most where the theorem applies.
        let tunings = rows.iter().filter(|row| row.promise().is_some()).chain(&rows);
        (run.len() > 1).then_some(Self {
            theorem: best.outcome.theorem.clone(),
            check: name,
            name: best.job.theorem.symbols[symbol].name.clone(),
            step: best.place(symbol)?,
            result: result.clone(),
            admissible: best.outcome.admissible,
            at_edge: is_best(run[0]) || is_best(run[run.len() - 1]),
            ties: ties.filter_map(|(row, _)| row.place(symbol)).collect(),
            theory: tunings.into_iter().find_map(|row| row.outcome.tuning.as_ref()?.best.clone()),
        })
    }

    /// The best step in practice over the theory's.
    pub fn factor(&self) -> Option<Real> {
        let theory = self.theory.as_ref().filter(|theory| **theory > 0)?;
        Some(self.step.over(&theory.into(), Precision::BASE))
    }
}
