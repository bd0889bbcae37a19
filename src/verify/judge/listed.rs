//! Claims in expectation or with a probability, where every outcome has been run. No statistics are needed.

use super::NEAR;
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::simulate::Simulation;
use crate::stats::quantile;
use crate::theorem::Verdict;
use crate::verify::outcome::Finding;
use crate::verify::replay::{FOR_FREE, Replayed, Replayer, TO_ACCUSE, affordable, compare};

pub(super) fn judge(simulation: &Simulation<'_>, probability: Option<&Real>) -> Result<Finding> {
    let (trial, count, bound) = (simulation.trial, simulation.runs.len(), simulation.runs[0].bound);
    let in_doubles = |values: Vec<f64>| {
        let weighted = values.into_iter().zip(simulation.runs.iter().map(|run| run.weight));
        match probability {
            Some(probability) => quantile(weighted.collect(), probability.to_f64()),
            None => weighted.map(|(value, weight)| value * weight).sum(),
        }
    };
    let measured = in_doubles(simulation.values());
    let mut finding = Finding {
        interval: Some((Real::from_f64(measured), Real::from_f64(measured))),
        ..simulation.finding(measured)
    };
    let safe = bound - NEAR * bound.abs();
    let is_clear = match probability {
        Some(probability) => {
            let allowed = Real::whole(1).minus(probability, Precision::BASE).to_f64();
            simulation.mean(|run| if run.value <= safe { 0.0 } else { 1.0 }) <= allowed * (1.0 - NEAR)
        }
        None => measured <= safe || bound == f64::INFINITY,
    } && simulation.broken() == 0
        && simulation.is_believable()?;

    let (all, budget): (Vec<usize>, _) = ((0..count).collect(), if is_clear { FOR_FREE } else { TO_ACCUSE });
    let mut verdict = if is_clear { Verdict::Holds } else { Verdict::Undecided };
    for precision in affordable(Precision::BASE, count as f64 * trial.cost(trial.last), budget) {
        let mut replayer = Replayer::new(trial);
        replayer.precision = precision;
        let Some(replays) = replayer.group(&all, trial.last, budget)? else { break };
        let mean = Real::sum(
            &replays.iter().map(|run| run.value.times(&run.weight, precision)).collect::<Vec<_>>(),
            precision,
        );
        let settled = match probability {
            Some(probability) => by_share(&replays, probability, precision),
            None => compare(&mean, &replays[0].bound, precision),
        };
        if settled == Verdict::Undecided {
            continue;
        }
        let measured = probability.map_or(mean.clone(), |probability| precise_quantile(&replays, probability));
        finding.interval = Some((measured.lower(), measured.upper()));
        (finding.measured, finding.mean, verdict) = (Some(measured), Some(mean), settled);
        let finest = replays.iter().map(|run| run.precision).max_by_key(|precision| precision.bits);
        finding.accusers = finest.map(|precision| (all, precision));
        simulation.explain(0, &replays[0], &mut finding)?;
        break;
    }
    let quantity = if probability.is_some() { "probability" } else { "expectation" };
    finding.rule(
        verdict,
        match verdict {
            Verdict::Holds => format!("the {quantity} over all {count} possible runs meets the claim"),
            Verdict::Violated => format!("the exact {quantity} over all {count} possible runs breaks the claim"),
            _ => format!("the replay of all {count} possible runs does not settle the {quantity} within its budget"),
        },
    );
    Ok(finding)
}

/// Compares the probability of exceeding the bound with what the claim allows.
fn by_share(replays: &[Replayed], probability: &Real, precision: Precision) -> Verdict {
    let share = |counts: fn(Verdict) -> bool| {
        Real::sum(replays.iter().filter(|run| counts(run.verdict())).map(|run| &run.weight), precision)
    };
    let allowed = Real::whole(1).minus(probability, precision);
    match [share(|verdict| verdict == Verdict::Violated), share(|verdict| verdict != Verdict::Holds)]
        .map(|share| compare(&share, &allowed, precision))
    {
        [Verdict::Violated, _] => Verdict::Violated,
        [_, Verdict::Holds] => Verdict::Holds,
        _ => Verdict::Undecided,
    }
}

fn precise_quantile(replays: &[Replayed], probability: &Real) -> Real {
    let mut order: Vec<&Replayed> = replays.iter().collect();
    order.sort_by(|a, b| a.value.to_f64().total_cmp(&b.value.to_f64()));
    let mut total = Real::whole(0);
    let reached = order.iter().find(|run| {
        total = total.plus(&run.weight, run.precision);
        !total.surely_below(probability)
    });
    reached.or(order.last()).map_or(Real::Undefined, |run| run.value.clone())
}
