//! Where a sweep of T that passes is heading: the length at which the measure will cross its bound.
//!
//! A trend alone is no evidence. On a long slope the measure of a true theorem stands still for decades while its bound
//! falls. So the check is run again further out, and the warning stands only if those runs bear it out.

use std::sync::Arc;

use super::series::CheckRow;
use super::trend::{Fit, Law};
use crate::bounds::{Origin, Setting};
use crate::engine::LANES;
use crate::exact::Real;
use crate::problem::Problem;
use crate::simulate::{Options, Population, Trial};
use crate::theorem::{Theorem, Verdict};
use crate::verify::verify;

/// The trend is that of this many points at the end.
const LAST_POINTS: usize = 3;
/// A ratio that grows as a smaller power of T has no trend.
const LEAST_POWER: f64 = 0.1;
/// A trend lasts while it keeps this share of its power.
const LASTING: f64 = 0.85;
/// The further checks, the runs of each, and the work that a block of those may take.
const PROBES: usize = 3;
const RUNS: usize = 8 * LANES;
const WORK: f64 = 3e7;
/// A trend is followed beyond the longest run by at most this factor.
const FARTHEST: f64 = 1e6;

#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    /// The symbol that sets the length.
    pub name: String,
    /// Its value at which the trends meet.
    pub near: f64,
    /// The greatest length that was run, and the measure over the bound there.
    pub farthest: u64,
    pub ratio: f64,
}

#[derive(Clone, Copy)]
struct Point {
    length: f64,
    log_ratio: f64,
    /// Whether the runs have left the start's level. Until then they say nothing of the rate.
    has_moved: bool,
}

impl Point {
    fn of(row: &CheckRow<'_>, symbol: usize) -> Option<Self> {
        let (measure, bound) = (row.resolved_result()?, row.promise()?);
        let change = measure.to_f64() / row.outcome.claim.detail.as_ref()?.start;
        let length = Some(row.value(symbol)?.to_f64()).filter(|length| *length > 0.0)?;
        Some(Self { length, log_ratio: measure.log10()? - bound.log10()?, has_moved: !(0.1..2.0).contains(&change) })
    }

    /// The power of the length as which the ratio grows from here to there.
    fn power_to(self, later: Self) -> f64 {
        (later.log_ratio - self.log_ratio) / libm::log10(later.length / self.length)
    }
}

/// The length at which the ratio reaches 1, if it is below that and still grows.
fn extrapolated(points: &[Point]) -> Option<f64> {
    let [.., before, last] = *points else { return None };
    let recent = &points[points.len().saturating_sub(LAST_POINTS)..];
    let fit = Fit::of_points(recent.iter().map(|own| (own.length, libm::log10(own.length), own.log_ratio)))?;
    let near = match fit.law {
        Law::Power(_) => last.length * libm::exp10(-last.log_ratio / before.power_to(last)),
        Law::Geometric(factor) => last.length - last.log_ratio / libm::log10(factor),
    };
    (last.log_ratio < 0.0 && before.power_to(last) >= LEAST_POWER && near > last.length).then_some(near)
}

impl Crossing {
    /// `rows` are one check along its length `symbol`, from the shortest.
    pub(super) fn of(rows: &[CheckRow<'_>], symbol: usize, options: &Options<'_>) -> Option<Self> {
        let last = *rows.last()?;
        let theorem = &*last.job.theorem;
        if theorem.claim.explicit_bound().is_none() || last.outcome.claim.verdict() != Verdict::Holds {
            return None;
        }
        let mut points = Vec::from_iter(rows.iter().filter_map(|row| Point::of(row, symbol)));
        let mut near = extrapolated(&points).filter(|_| Point::of(&last, symbol).is_some())?;
        let problem = last.job.check.problem.as_ref().map(Problem::new).transpose().ok()?;
        let setting = Setting::restored(theorem, problem.as_ref().map(|own| own as _), &last.outcome.bindings);
        let longest = affordable(&setting, &last, symbol)?;
        let crossing = |near: f64, Point { length, log_ratio, .. }| {
            let name = theorem.symbols[symbol].name.clone();
            Some(Self { name, near, farthest: length as u64, ratio: libm::exp10(log_ratio) })
        };
        for _ in 0..PROBES {
            let (known, length) = (*points.last()?, longest.min(2.0 * near).ceil());
            if length < 1.5 * known.length {
                break;
            }
            let (point, exceeds) = probe(&last, symbol, length as u64, options)?;
            if exceeds {
                let between = known.length * libm::exp10(-known.log_ratio / known.power_to(point));
                return crossing(if near < length { near } else { between }, point);
            }
            points.push(point);
            near = extrapolated(&points)?;
        }
        let [.., first, second, third] = points[..] else { return None };
        let lasts = second.power_to(third) >= LASTING * first.power_to(second) && first.power_to(second) >= LEAST_POWER;
        let there = setting.with(symbol, &Real::from_f64(near.ceil()).exact()?.clone(), Origin::Given);
        let is_tuned = theorem.tune.is_some_and(|tune| setting.origin(tune) == Some(Origin::Best));
        let applies =
            there.conditions().ok()?.iter().all(|own| own.holds != Some(false) || (is_tuned && own.limits_tuned));
        crossing(near, third).filter(|_| lasts && applies && third.has_moved && near <= FARTHEST * third.length)
    }
}

/// The greatest length that a further check may have.
fn affordable(setting: &Setting<'_>, row: &CheckRow<'_>, symbol: usize) -> Option<f64> {
    let trial = Trial::new(setting, &row.job.check.indices, row.outcome.seed).ok()?;
    let blocks = if trial.population == Population::Single { 1 } else { RUNS / LANES };
    let factor = WORK / (trial.cost(trial.horizon) * blocks as f64);
    // Where T is defined from the symbol, as in `2^n - 1`, the work may grow much faster than that does.
    let length = row.value(symbol)?.to_f64();
    Some(if setting.theorem.defined_steps().is_some() { length + libm::log2(factor) } else { length * factor })
}

/// The check at another length, and whether its measure exceeds the bound by more than chance explains.
fn probe(row: &CheckRow<'_>, symbol: usize, length: u64, options: &Options<'_>) -> Option<(Point, bool)> {
    let mut job = row.job.clone();
    job.theorem = Arc::new(Theorem { proof: Vec::new(), ..(*job.theorem).clone() });
    job.check.values.push((symbol, vec![length.into()]));
    let options = Options { runs: Some(RUNS), detail: true, ..*options };
    let outcome = verify(std::slice::from_ref(&job), &options).ok()?.pop()?;
    let (point, claim) = (Point::of(&CheckRow { job: &job, outcome: &outcome }, symbol)?, &outcome.claim);
    let is_clear =
        claim.interval.as_ref().zip(claim.bound.as_ref()).is_some_and(|((low, _), bound)| bound.surely_below(low));
    Some((point, claim.reason.accuses() || (is_clear && point.log_ratio > 0.01)))
}
