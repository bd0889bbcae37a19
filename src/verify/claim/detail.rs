//! The measure for its own sake, as plots and fitted rates need it.
//!
//! A verdict needs the measure only as precisely as the bound. Far below the bound, doubles may have stalled at their
//! rounding error, which would be drawn as a plateau that the method does not have.

use rayon::prelude::*;

use crate::engine::{Backend, Lanes, Walker};
use crate::error::Result;
use crate::exact::{Precision, Real, Side};
use crate::simulate::Simulation;
use crate::stats::quantile;
use crate::verify::outcome::{Detail, Finding};
use crate::verify::replay::{FOR_FREE, affordable, effort, is_lost, usable};

/// The band leaves out this share of the runs at each end.
const TAIL: f64 = 0.05;
/// The runs that stand in for all, where doubles have lost them.
const STAND_INS: usize = 32;
/// A measure that has fallen to this share of its start may be rounding error.
const ROUNDING: f64 = 1e-13;
/// The work allowed for one replay.
const BUDGET: f64 = 8.0 * FOR_FREE;

/// A run's value to three digits, if a replay within the budget gives them.
fn replayed(simulation: &Simulation<'_>, run: usize) -> Result<Option<Real>> {
    let trial = simulation.trial;
    for precision in affordable(Precision::BASE, trial.cost(trial.last), BUDGET).take(3) {
        let replay = usable(trial.case.replay(&trial.run_id(run), trial.last, effort(precision, BUDGET)))?;
        let value = replay.map_or(Real::Undefined, |replay| replay.value.clone());
        if value.is_narrow(10) {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// The run whose value is nearest to this one, with the value of its replay.
fn replayed_near(simulation: &Simulation<'_>, value: f64) -> Result<(f64, Option<Real>)> {
    let distance = |run: &usize| (simulation.runs[*run].value - value).abs();
    let run = (0..simulation.runs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    Ok((simulation.runs[run].value, replayed(simulation, run)?))
}

/// Whether doubles lost that run.
fn is_lost_near(simulation: &Simulation<'_>, value: f64) -> Result<bool> {
    let (rough, exact) = replayed_near(simulation, value)?;
    Ok(exact.is_some_and(|exact| is_lost(rough, &exact)))
}

/// Values with their weights, in rising order.
struct Sample(Vec<(Real, f64)>);

impl Sample {
    fn replay(simulation: &Simulation<'_>) -> Result<Option<Self>> {
        let runs: Vec<usize> = (0..simulation.runs.len()).step_by(simulation.runs.len().div_ceil(STAND_INS)).collect();
        let weighted = |&run: &usize| Ok(replayed(simulation, run)?.map(|value| (value, simulation.runs[run].weight)));
        let found = runs.par_iter().map(weighted).collect::<Result<Option<Vec<_>>>>()?;
        Ok(found.map(|mut values| {
            values.sort_by_cached_key(|(value, _)| value.to_rational(6, Side::Nearest));
            Self(values)
        }))
    }

    fn quantile(&self, share: f64) -> Real {
        let ranks = self.0.iter().enumerate().map(|(rank, (_, weight))| (rank as f64, *weight));
        self.0[quantile(ranks.collect(), share) as usize].0.clone()
    }

    fn mean(&self) -> Real {
        let total: f64 = self.0.iter().map(|(_, weight)| weight).sum();
        let share = |(value, weight): &(Real, f64)| value.times(&Real::from_f64(weight / total), Precision::BASE);
        Real::sum(&self.0.iter().map(share).collect::<Vec<_>>(), Precision::BASE)
    }
}

/// None unless it was asked for, and for a step-count theorem, whose runs end at different steps.
pub(super) fn detail(simulation: &Simulation<'_>, finding: &Finding) -> Result<Option<Detail>> {
    let Some(measured) =
        finding.measured.clone().filter(|_| simulation.options.detail && !simulation.trial.stops_early)
    else {
        return Ok(None);
    };
    let start = Walker::new(&simulation.trial.plan, Lanes::new(&simulation.trial.chance, 0)).measure().0[0];
    let as_judged = Detail { measure: measured.clone(), band: None, stand_ins: None, is_swallowed: false, start };
    // No one run has a value that the least or the greatest mean is a statistic of.
    if simulation.broken() > 0 || simulation.trial.is_stepwise() {
        return Ok(Some(as_judged));
    }
    let in_doubles = |share| quantile(simulation.runs.iter().map(|run| (run.value, run.weight)).collect(), share);
    let (low, is_random) = (in_doubles(TAIL), simulation.runs.len() > 1);
    let share = simulation.share()?;
    let rough = share.map_or_else(|| simulation.mean(|run| run.value), in_doubles);
    let was_replayed = is_lost(rough, &measured) && measured.is_narrow(10);
    if !was_replayed && !is_lost_near(simulation, low)? {
        let band = is_random.then(|| (Real::from_f64(low), Real::from_f64(in_doubles(1.0 - TAIL))));
        let is_suspect = rough.abs() <= ROUNDING * start.abs() || simulation.ending().has_stalled;
        let is_swallowed = is_suspect && replayed_near(simulation, rough)?.1.is_none();
        return Ok(Some(Detail { band, is_swallowed, ..as_judged }));
    }
    let Some(sample) = Sample::replay(simulation)? else {
        return Ok(Some(Detail { is_swallowed: !was_replayed, ..as_judged }));
    };
    let measure = match !was_replayed && is_lost_near(simulation, rough)? {
        true => share.map_or_else(|| sample.mean(), |share| sample.quantile(share)),
        false => measured,
    };
    let band = is_random.then(|| (sample.quantile(TAIL), sample.quantile(1.0 - TAIL)));
    Ok(Some(Detail { measure, band, stand_ins: is_random.then_some(sample.0.len()), ..as_judged }))
}
