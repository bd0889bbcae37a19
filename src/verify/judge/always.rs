//! Claims about every run, and all claims whose runs have no randomness.

use super::{NEAR, runs};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::simulate::{Population, Run, Simulation};
use crate::stats::nan_last;
use crate::theorem::Verdict;
use crate::verify::outcome::Finding;
use crate::verify::replay::{FOR_FREE, GROUP, Replayed, Replayer, TO_ACCUSE, TO_ACQUIT};

/// By how much a run exceeds its bound, in relative terms.
fn excess(run: &Run) -> f64 {
    match run.value - run.bound {
        _ if run.broken => f64::NAN,
        excess if excess == 0.0 || excess.is_infinite() => excess,
        excess => nan_last(excess / run.bound.abs()),
    }
}

/// The runs from the worst to the best.
fn ranking(simulation: &Simulation<'_>) -> Vec<usize> {
    let lateness = |run: &Run| run.hit.unwrap_or(u64::MAX);
    let mut order: Vec<usize> = (0..simulation.runs.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (&simulation.runs[a], &simulation.runs[b]);
        lateness(b).cmp(&lateness(a)).then(excess(b).total_cmp(&excess(a)))
    });
    order
}

/// The least `T` that would have done, if a run met the bound at step `hit`.
fn set_needed(simulation: &Simulation<'_>, hit: Option<u64>, finding: &mut Finding) -> Result<()> {
    let (setting, theorem) = (simulation.trial.setting, simulation.trial.setting.theorem);
    let (Some(steps), Some(over)) =
        (theorem.defined_steps().filter(|_| simulation.trial.stops_early), &theorem.claim.over)
    else {
        return Ok(());
    };
    let [steps, last] =
        [steps, &over.last].map(|term| setting.settle(term, Precision::BASE, |value| value.exact().is_some()));
    let (steps, wide) = (steps?, Precision::bits(Precision::MAX_BITS));
    let unused = steps.minus(&last?, wide);
    (finding.needed, finding.steps) = (hit.map(|hit| Real::whole(hit).plus(&unused, wide)), Some(steps));
    Ok(())
}

pub(super) fn summary(simulation: &Simulation<'_>) -> Result<Finding> {
    let worst = &simulation.runs[ranking(simulation)[0]];
    let mut finding = simulation.finding(worst.value);
    finding.bound.get_or_insert(Real::from_f64(worst.bound));
    finding.interval = Some((Real::from_f64(worst.value), Real::from_f64(worst.value)));
    set_needed(simulation, worst.hit, &mut finding)?;
    Ok(finding)
}

/// Puts a replayed run's numbers in the place of those from doubles.
fn adopt(simulation: &Simulation<'_>, run: usize, replayed: &Replayed, finding: &mut Finding) -> Result<()> {
    let measured = if replayed.value.is_bounded() { replayed.value.clone() } else { replayed.value.lower() };
    if simulation.runs.len() == 1 {
        finding.mean = Some(measured.clone());
    }
    (finding.measured, finding.interval) = (Some(measured), Some((replayed.value.lower(), replayed.value.upper())));
    finding.bound = simulation.trial.bound.clone().or(Some(replayed.bound.clone()));
    let late =
        simulation.runs[run].hit.filter(|&hit| hit > simulation.trial.last && replayed.verdict() == Verdict::Violated);
    set_needed(simulation, replayed.hit.filter(|_| replayed.clear).or(late).or(replayed.hit), finding)
}

/// How far to replay. A run that stops early is followed a little past where doubles stopped, if that is cheap.
fn replay_steps(simulation: &Simulation<'_>, run: usize) -> u64 {
    let (trial, generous) = (simulation.trial, simulation.trial.horizon.min(2 * simulation.runs[run].steps + 16));
    if simulation.runs[run].hit.is_some() && trial.cost(generous) <= 10.0 * FOR_FREE {
        generous
    } else {
        generous.min(trial.last)
    }
}

pub(super) fn judge(simulation: &Simulation<'_>) -> Result<Finding> {
    let (trial, order, mut finding) = (simulation.trial, ranking(simulation), summary(simulation)?);
    let steps = replay_steps(simulation, order[0]);
    if trial.stops_early && simulation.runs[order[0]].hit.is_none() && trial.horizon < trial.last {
        finding.reason =
            format!("no iterate met the bound in {} steps, which is the cap, and T is larger", trial.horizon);
        return Ok(finding);
    }
    let resolved = simulation.resolves_the_bound()?;
    // These runs are cleared only by a replay. A few near the bound, or the worst one, are replayed as well.
    let doubtful = |run: &usize| !resolved || excess(&simulation.runs[*run]).total_cmp(&NEAR).is_gt();
    let owed = order.iter().rposition(doubtful).map_or(0, |position| position + 1);
    let near = order.iter().take(GROUP).filter(|&&run| excess(&simulation.runs[run]) > -NEAR).count();
    let accuses = excess(&simulation.runs[order[0]]).total_cmp(&0.0).is_gt();
    let budget = if accuses {
        TO_ACCUSE
    } else if owed + near > 0 {
        TO_ACQUIT
    } else {
        FOR_FREE
    };

    let (mut replayer, mut cleared, mut worst) = (Replayer::new(trial), 0, None::<(usize, Replayed)>);
    let queue = &order[..owed.max(near).max(1)];
    for group in [&queue[..1]].into_iter().chain(queue[1..].chunks(GROUP)) {
        let Some(replays) = replayer.group(group, steps, budget)? else { break };
        for (&run, replayed) in group.iter().zip(replays) {
            if replayed.verdict() == Verdict::Violated {
                adopt(simulation, run, &replayed, &mut finding)?;
                simulation.explain(run, &replayed, &mut finding)?;
                (finding.exhibit, finding.accusers) = (run, Some((vec![run], replayed.precision)));
                let which = if simulation.runs.len() == 1 { "the run".to_owned() } else { format!("run {}", run + 1) };
                finding.rule(
                    Verdict::Violated,
                    format!("{which} exceeds the bound when replayed {}", arithmetic(&replayed)),
                );
                return Ok(finding);
            }
            if replayed.verdict() == Verdict::Holds {
                cleared += usize::from(doubtful(&run));
                let is_worse = |(_, held): &(usize, Replayed)| {
                    held.hit <= replayed.hit && held.value.surely_below(&replayed.value)
                };
                if worst.as_ref().is_none_or(is_worse) {
                    worst = Some((run, replayed));
                }
            }
        }
    }
    if let Some((run, replayed)) = worst.filter(|(_, replayed)| replayed.value.is_narrow(50) || owed > 0) {
        adopt(simulation, run, &replayed, &mut finding)?;
        if owed > 0 {
            simulation.explain(run, &replayed, &mut finding)?;
        }
    }
    if cleared < order.iter().filter(|run| doubtful(run)).count() {
        let cause =
            if resolved { "doubles put a run above the bound" } else { "doubles run out of precision near this bound" };
        finding.reason = format!("{cause}, and the replay does not settle it within its budget");
    } else {
        finding.rule(
            Verdict::Holds,
            match trial.population {
                Population::Single => "the one run meets the bound".to_owned(),
                Population::Listed(count) => format!("all {count} possible runs meet the bound"),
                Population::Sampled => format!("all of {} meet the bound", runs(simulation.runs.len())),
            },
        );
    }
    Ok(finding)
}

fn arithmetic(replayed: &Replayed) -> String {
    match replayed.value.exact() {
        Some(_) => "exactly".to_owned(),
        None => format!("in {}-bit intervals", replayed.precision.bits),
    }
}
