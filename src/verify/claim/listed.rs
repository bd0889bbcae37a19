//! Claims in expectation or with a probability, where every outcome has been run. No statistics are needed.

use super::runs::NEAR;
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::kernel::{Evidence, Replay, Truth};
use crate::simulate::Simulation;
use crate::stats::quantile;
use crate::verify::outcome::{Finding, Quantity, Reason};
use crate::verify::replay::{Replayer, TO_ACCUSE, affordable};

pub(super) fn judge(
    simulation: &Simulation<'_>,
    replayer: &mut Replayer<'_>,
    probability: Option<&Real>,
) -> Result<Finding> {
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
        && simulation.is_believable(replayer)?;

    let quantity = if probability.is_some() { Quantity::Probability } else { Quantity::Expectation };
    let (meets, unsettled) = (Reason::OutcomesMeet { count, quantity }, Reason::OutcomesUnsettled { count, quantity });
    let (all, budget) = (Vec::from_iter(0..count), if is_clear { simulation.budget_when_clear() } else { TO_ACCUSE });
    finding.reason = if is_clear { meets.clone() } else { unsettled.clone() };
    for precision in affordable(Precision::BASE, count as f64 * trial.cost(trial.last), budget) {
        replayer.restart(precision);
        let Some(replays) = replayer.group(&all, trial.last, budget)? else { break };
        let mean = Real::sum(
            &replays.iter().map(|run| run.value.times(&run.weight, precision)).collect::<Vec<_>>(),
            precision,
        );
        let truth = match probability {
            Some(probability) => by_share(&replays, probability, precision),
            None => Truth::of(&mean, &replays[0].bound, precision),
        };
        finding.reason = match truth {
            Truth::False => replayer.accuse(&Evidence::Outcomes(&replays), precision, count).unwrap_or(unsettled),
            _ if truth.passes() => meets,
            _ => continue,
        };
        let measured = probability.map_or(mean.clone(), |probability| exact_quantile(&replays, probability));
        finding.interval = Some((measured.lower(), measured.upper()));
        (finding.measured, finding.mean) = (Some(measured), Some(mean));
        finding.warnings.extend(simulation.explain(0, &replays[0]));
        break;
    }
    Ok(finding)
}

/// Compares the probability of exceeding the bound with what the claim allows.
fn by_share(replays: &[Replay<'_>], probability: &Real, precision: Precision) -> Truth {
    let is_allowed = |counts: fn(Truth) -> bool| {
        let share = Real::sum(replays.iter().filter(|run| counts(run.truth())).map(|run| &run.weight), precision);
        Truth::of(&share, &Real::whole(1).minus(probability, precision), precision)
    };
    match (is_allowed(|truth| truth == Truth::False), is_allowed(|truth| !truth.passes())) {
        (Truth::False, _) => Truth::False,
        (_, truth) => truth.min(Truth::Unsettled),
    }
}

fn exact_quantile(replays: &[Replay<'_>], probability: &Real) -> Real {
    let mut order: Vec<&Replay<'_>> = replays.iter().collect();
    order.sort_by(|a, b| a.value.to_f64().total_cmp(&b.value.to_f64()));
    let mut total = Real::whole(0);
    let reached = order.iter().find(|run| {
        total = total.plus(&run.weight, run.precision);
        !total.surely_below(probability)
    });
    reached.or(order.last()).map_or(Real::Undefined, |run| run.value.clone())
}
