//! The verdict on a claim, by the statistics that its kind calls for.

mod always;
mod detail;
mod expectation;
mod listed;
mod probability;
mod runs;
mod trust;

use super::outcome::{Finding, Premise, Reason};
use super::replay::Replayer;
use crate::error::Result;
use crate::exact::Real;
use crate::simulate::{Population, Simulation};
use crate::theorem::Holds;

/// Makes runs until the claim's verdict is settled or their number is at its cap.
pub(super) fn judge(simulation: &mut Simulation<'_>, premises: &[Premise]) -> Result<Finding> {
    simulation.extend(simulation.looks()[0]);
    let (trial, probability) = (simulation.trial, simulation.probability()?);
    let replayer = &mut Replayer::new(trial, premises);
    let mut finding = match (&trial.setting.theorem.claim.holds, trial.population, &probability) {
        (Holds::Always, ..) | (_, Population::Single, _) => always::judge(simulation, replayer)?,
        (_, Population::Listed(_), _) => listed::judge(simulation, replayer, probability.as_ref())?,
        (.., Some(probability)) => probability::judge(simulation, replayer, probability)?,
        _ => expectation::judge(simulation, replayer)?,
    };
    if probability.is_some_and(|probability| !probability.surely_positive()) {
        finding.reason = Reason::SaysNothing;
    }
    if trial.bound.as_ref().is_some_and(Real::is_undefined) {
        finding.reason = Reason::UndefinedBound;
    }
    trust::qualify(simulation, replayer, &mut finding)?;
    Ok(Finding { detail: detail::detail(simulation, &finding)?, ..finding })
}

/// The claim's numbers on the runs made so far, with no verdict.
pub(super) fn glance(simulation: &Simulation<'_>) -> Result<Finding> {
    let trial = simulation.trial;
    let finding = match (&trial.setting.theorem.claim.holds, trial.population, simulation.probability()?) {
        (Holds::Always, ..) | (_, Population::Single, _) => always::summary(simulation)?,
        (.., Some(probability)) => probability::summary(simulation, &probability),
        _ => expectation::summary(simulation),
    };
    Ok(Finding { detail: detail::detail(simulation, &finding)?, ..finding })
}
