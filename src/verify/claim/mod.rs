//! The verdict on a claim, by the statistics that its kind calls for.

mod always;
mod detail;
mod expectation;
mod listed;
mod order;
mod probability;
mod runs;
mod stepwise;
mod trust;

pub(super) use order::Sides;
pub(crate) use order::is_too_short;

use super::outcome::{Finding, Premise, Reason};
use super::replay::Replayer;
use crate::error::Result;
use crate::exact::Real;
use crate::simulate::{Population, Profile, Simulation};
use crate::theorem::Holds;

/// Makes runs until the claim's verdict is settled or their number is at its cap.
pub(super) fn judge<'a>(simulation: &mut Simulation<'a>, premises: &'a [Premise]) -> Result<Finding> {
    simulation.extend(simulation.looks()[0]);
    let (trial, probability) = (simulation.trial, simulation.probability()?);
    let replayer = &mut Replayer::new(trial, premises);
    let mut finding = match (&trial.setting.theorem.claim.holds, trial.population, &probability) {
        _ if trial.setting.theorem.claim.explicit_bound().is_none() => {
            order::judge(simulation, replayer, summary(simulation)?)?
        }
        (Holds::Always, ..) | (_, Population::Single, _) => always::judge(simulation, replayer)?,
        (_, Population::Listed(_), _) if trial.is_stepwise() => stepwise::judge_listed(simulation, replayer)?,
        _ if trial.is_stepwise() => stepwise::judge(simulation, replayer)?,
        (_, Population::Listed(_), _) => listed::judge(simulation, replayer, probability.as_ref())?,
        (.., Some(probability)) => probability::judge(simulation, replayer, probability)?,
        _ => expectation::judge(simulation, replayer)?,
    };
    let says_nothing = probability.is_some_and(|probability| !probability.surely_positive());
    if says_nothing && trial.setting.theorem.claim.explicit_bound().is_some() {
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
    let finding = summary(simulation)?;
    Ok(Finding { detail: detail::detail(simulation, &finding)?, ..finding })
}

fn summary(simulation: &Simulation<'_>) -> Result<Finding> {
    let trial = simulation.trial;
    Ok(match (&trial.setting.theorem.claim.holds, trial.population, simulation.probability()?) {
        (Holds::Always, ..) | (_, Population::Single, _) => always::summary(simulation)?,
        _ if trial.is_stepwise() => stepwise::summary(simulation, &Profile::of(simulation)),
        (_, Population::Listed(_), probability) => listed::summary(simulation, probability.as_ref()),
        (.., Some(probability)) => probability::summary(simulation, &probability),
        _ => expectation::summary(simulation),
    })
}
