//! Claims in expectation, from a sample of runs. `holds` rests on a t interval, and `violated` on a bet.

use super::runs;
use crate::engine::{Machine, Precise};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::simulate::Simulation;
use crate::stats::{Bet, all_agree, t_interval};
use crate::theorem::{Reduction, Verdict};
use crate::verify::outcome::Finding;
use crate::verify::replay::{GROUP, Replayer, TO_ACCUSE, TO_ACQUIT};

/// A t interval on fewer runs is not believed.
const LEAST_RUNS: usize = 1000;
const PRECISION: Precision = Precision::BASE;

pub(super) fn summary(simulation: &Simulation<'_>) -> Finding {
    let (mean, margin) = t_interval(&simulation.values(), simulation.level());
    let interval = margin.is_finite().then(|| (Real::from_f64(mean - margin), Real::from_f64(mean + margin)));
    Finding { interval, mean: Some(Real::from_f64(mean)), ..simulation.finding(mean) }
}

/// A number below every run's value, from evaluating the measure on all states at once.
fn floor(simulation: &Simulation<'_>) -> Result<Real> {
    let trial = simulation.trial;
    let measure = trial
        .base
        .plan
        .probe(trial.setting, |lowering| Ok(vec![lowering.term(&trial.setting.theorem.claim.measure)?]))?;
    let mut state = vec![Real::anything(); measure.input_cells];
    state[0] = Real::between(trial.first as f64, trial.last as f64);
    let floor = Machine::new(&measure).evaluate(&state, &mut Precise::any_draw())[0].lower();
    Ok(floor.times(&Real::whole(if trial.reduction == Reduction::Sum { trial.count() } else { 1 }), PRECISION))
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

pub(super) fn judge(simulation: &mut Simulation<'_>) -> Result<Finding> {
    let (bound, floor) = (simulation.trial.bound.clone().unwrap_or(Real::Undefined).upper(), floor(simulation)?);
    let scale = (floor.is_bounded() && floor.surely_below(&bound))
        .then(|| Scale { height: bound.minus(&floor, PRECISION), floor: floor.clone() });
    let (resolved, level) = (simulation.is_believable()?, simulation.level());
    let (mut finding, mut bet, mut placed) = (summary(simulation), Bet::default(), 0);
    for look in simulation.looks() {
        simulation.extend(look);
        finding = summary(simulation);
        if bound.surely_below(&floor) {
            finding.rule(
                Verdict::Violated,
                format!("the measure is never below {}, which exceeds the bound", floor.brief()),
            );
            return Ok(finding);
        }
        let (low, high) = finding.interval.clone().unwrap_or((Real::Undefined, Real::Undefined));
        if resolved && high.surely_at_most(&bound) && simulation.broken() == 0 {
            return Ok(acquit(finding, &simulation.values(), level));
        }
        let Some(scale) = &scale else {
            if bound.surely_below(&low) || simulation.broken() > 0 || !resolved {
                finding.reason =
                    "the mean is not seen to meet the bound, but a sound test needs a measure that is provably \
                    nonnegative and a positive bound"
                        .to_owned();
                return Ok(finding);
            }
            continue;
        };
        let (floor, height) = (scale.floor.to_f64(), scale.height.to_f64());
        simulation.runs[std::mem::replace(&mut placed, look)..]
            .iter()
            .for_each(|run| bet.add((run.value - floor) / height));
        if !resolved || simulation.broken() > 0 || bet.is_won(level) {
            return replay(simulation, scale, finding);
        }
    }
    finding.reason =
        format!("the mean of {} is too near the bound to tell, for its spread", runs(simulation.runs.len()));
    Ok(finding)
}

fn acquit(mut finding: Finding, values: &[f64], level: f64) -> Finding {
    if values.len() < LEAST_RUNS {
        finding.reason = format!("the mean is below the bound, but a t interval needs at least {LEAST_RUNS} runs");
        return finding;
    }
    finding.rule(
        Verdict::Holds,
        format!("a t interval on {} at level {level:.1e} lies below the bound", runs(values.len())),
    );
    let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    if all_agree(values) {
        finding.warnings.push("all runs agree, so the interval cannot show a rare run that differs".to_owned());
    } else if sizes[..5].iter().sum::<f64>() > sizes[5..].iter().sum::<f64>() {
        finding.warnings.push("five runs carry most of the mean, so its interval may be far too narrow".to_owned());
    }
    finding
}

/// Judges on replayed runs alone, taken in order, so that the bet is valid whatever led to it.
fn replay(simulation: &Simulation<'_>, scale: &Scale, mut finding: Finding) -> Result<Finding> {
    let (level, steps, most) =
        (simulation.level(), simulation.trial.last, simulation.looks().last().copied().unwrap_or(0));
    let (mut replayer, mut bet) = (Replayer::new(simulation.trial), Bet::default());
    let (mut lows, mut highs, mut lost) = (Vec::new(), Vec::new(), false);
    finding.reason = "the replay does not settle the mean within its budget".to_owned();
    while lows.len() < most {
        let group: Vec<usize> = (lows.len()..most.min(lows.len() + GROUP)).collect();
        let Some(replays) = replayer.group(&group, steps, TO_ACCUSE)? else { break };
        for (&run, replayed) in group.iter().zip(&replays) {
            if !lost && run < simulation.runs.len() && simulation.differs(run, replayed) {
                lost = true;
                simulation.explain(run, replayed, &mut finding)?;
            }
            let (low, high) = scale.of(&replayed.value);
            bet.add(low);
            lows.push(low);
            highs.push(high);
        }
        if bet.is_won(level) {
            finding.rule(
                Verdict::Violated,
                format!(
                    "a distribution-free test on {} replayed rejects the bound at level {level:.1e}",
                    runs(lows.len())
                ),
            );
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
            finding.reason = format!(
                "doubles cannot judge this bound, and only {} were replayed, whose mean is below it",
                runs(count)
            );
            break;
        }
    }
    if lost {
        let (mean, margin) = t_interval(if finding.verdict == Verdict::Violated { &lows } else { &highs }, level);
        (finding.runs, finding.interval) = (lows.len(), Some((scale.back(mean - margin), scale.back(mean + margin))));
        (finding.measured, finding.mean) = (Some(scale.back(mean)), Some(scale.back(mean)));
    }
    Ok(finding)
}
