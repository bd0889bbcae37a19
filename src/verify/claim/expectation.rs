//! Claims in expectation, from a sample of runs. `holds` rests on a t interval, and `violated` on a bet.

use std::cell::LazyCell;

use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::kernel::Evidence;
use crate::simulate::Simulation;
use crate::stats::{Bet, all_agree, t_interval};
use crate::verify::outcome::{Finding, Reason, Warning};
use crate::verify::replay::{GROUP, Replayer, TO_ACCUSE, TO_ACQUIT, effort};

/// A t interval on fewer runs is not believed.
const LEAST_RUNS: usize = 1000;
const PRECISION: Precision = Precision::BASE;

pub(super) fn summary(simulation: &Simulation<'_>) -> Finding {
    let (mean, margin) = t_interval(&simulation.values(), simulation.level());
    let interval = margin.is_finite().then(|| (Real::from_f64(mean - margin), Real::from_f64(mean + margin)));
    Finding { interval, mean: Some(Real::from_f64(mean)), ..simulation.finding(mean) }
}

/// Maps values so that the floor goes to 0 and the bound to 1.
struct Scale {
    floor: Real,
    height: Real,
}

impl Scale {
    fn of(&self, value: &Real) -> (f64, f64) {
        value.minus(&self.floor, PRECISION).over(&self.height, PRECISION).f64_ends()
    }

    fn back(&self, value: f64) -> Real {
        Real::from_f64(value).times(&self.height, PRECISION).plus(&self.floor, PRECISION)
    }
}

pub(super) fn judge(simulation: &mut Simulation<'_>, replayer: &mut Replayer<'_>) -> Result<Finding> {
    let (trial, resolved, level) = (simulation.trial, simulation.is_believable(replayer)?, simulation.level());
    let bound = trial.bound.clone().unwrap_or(Real::Undefined).upper();
    let floor = LazyCell::new(|| trial.case.floor(effort(PRECISION, TO_ACQUIT)).unwrap_or(Real::Undefined));
    let (mut finding, mut bet, mut placed) = (summary(simulation), Bet::default(), 0);
    for look in simulation.looks() {
        simulation.extend(look);
        finding = summary(simulation);
        let (low, high) = finding.interval.clone().unwrap_or((Real::Undefined, Real::Undefined));
        if resolved && high.surely_at_most(&bound) && simulation.broken() == 0 {
            return Ok(acquit(finding, &simulation.values(), level));
        }
        if bound.surely_below(&floor) {
            let reason = replayer.accuse(&Evidence::Floor, PRECISION, finding.runs);
            return Ok(Finding { reason: reason.unwrap_or(Reason::MeanUnsettled), ..finding });
        }
        if !floor.is_bounded() || !floor.surely_below(&bound) {
            if bound.surely_below(&low) || simulation.broken() > 0 || !resolved {
                return Ok(Finding { reason: Reason::NoFloor, ..finding });
            }
            continue;
        }
        let scale = Scale { height: bound.minus(&floor, PRECISION), floor: floor.clone() };
        let (floor, height) = (scale.floor.to_f64(), scale.height.to_f64());
        simulation.runs[std::mem::replace(&mut placed, look)..]
            .iter()
            .for_each(|run| bet.add((run.value - floor) / height));
        if !resolved || simulation.broken() > 0 || bet.is_won(level) {
            return replay(simulation, replayer, &scale, finding);
        }
    }
    Ok(Finding { reason: Reason::MeanTooNear { runs: simulation.runs.len() }, ..finding })
}

fn acquit(mut finding: Finding, values: &[f64], level: f64) -> Finding {
    if values.len() < LEAST_RUNS {
        return Finding { reason: Reason::TooFewRuns { least: LEAST_RUNS }, ..finding };
    }
    let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    if all_agree(values) {
        finding.warnings.push(Warning::RunsAgree);
    } else if sizes[..5].iter().sum::<f64>() > sizes[5..].iter().sum::<f64>() {
        finding.warnings.push(Warning::FewRunsCarryTheMean);
    }
    Finding { reason: Reason::MeanBelow { runs: values.len(), level }, ..finding }
}

/// Judges on replayed runs alone, taken in order, so that the bet is valid whatever led to it.
fn replay(
    simulation: &Simulation<'_>,
    replayer: &mut Replayer<'_>,
    scale: &Scale,
    mut finding: Finding,
) -> Result<Finding> {
    let (level, steps, most) =
        (simulation.level(), simulation.trial.last, simulation.looks().last().copied().unwrap_or(0));
    let (mut replays, mut bet) = (Vec::new(), Bet::default());
    let (mut lows, mut highs, mut lost) = (Vec::new(), Vec::new(), false);
    finding.reason = Reason::MeanUnsettled;
    while lows.len() < most {
        let group: Vec<usize> = (lows.len()..most.min(lows.len() + GROUP)).collect();
        let Some(latest) = replayer.group(&group, steps, TO_ACCUSE)? else { break };
        for (&run, replay) in group.iter().zip(&latest) {
            if !lost && run < simulation.runs.len() && simulation.differs(run, replay) {
                lost = true;
                finding.warnings.extend(simulation.explain(run, replay));
            }
            let (low, high) = scale.of(&replay.value);
            bet.add(low);
            lows.push(low);
            highs.push(high);
        }
        replays.extend(latest);
        if bet.is_won(level) {
            let evidence = Evidence::Mean { replays: &replays, level };
            finding.reason = replayer.accuse(&evidence, replayer.precision, finding.runs).unwrap_or(finding.reason);
            break;
        }
        let (count, leans_false) = (lows.len(), lows.iter().sum::<f64>() > lows.len() as f64);
        if count >= LEAST_RUNS && count.is_power_of_two() {
            let (mean, margin) = t_interval(&highs, level);
            if mean + margin <= 1.0 {
                finding = acquit(finding, &highs, level);
                break;
            }
        }
        let to_go = count.max(LEAST_RUNS).next_power_of_two() - count;
        if !leans_false && (lost || count >= LEAST_RUNS) && !replayer.affords(to_go, steps, TO_ACQUIT) {
            finding.reason = Reason::TooFewReplays { runs: count };
            break;
        }
    }
    if lost {
        let (mean, margin) = t_interval(if finding.reason.accuses() { &lows } else { &highs }, level);
        (finding.runs, finding.interval) = (lows.len(), Some((scale.back(mean - margin), scale.back(mean + margin))));
        (finding.measured, finding.mean) = (Some(scale.back(mean)), Some(scale.back(mean)));
    }
    Ok(finding)
}
