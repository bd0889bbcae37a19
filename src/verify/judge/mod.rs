//! The verdict on a claim, by the statistics that its kind calls for.

mod always;
mod detail;
mod expectation;
mod listed;
mod probability;

use super::outcome::Finding;
use super::replay::{FOR_FREE, Replayed, TO_ACQUIT, is_lost, slowdown};
use crate::bounds::UNDEFINED_BOUND;
use crate::engine::{Backend, Lanes, Walker};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::simulate::{Population, Simulation};
use crate::theorem::{Holds, Verdict};

/// Doubles that come this close to the bound, in relative terms, are not believed.
const NEAR: f64 = 1e-7;

/// Makes runs until the claim's verdict is settled or their number is at its cap.
pub(super) fn claim(simulation: &mut Simulation<'_>) -> Result<Finding> {
    simulation.extend(simulation.looks()[0]);
    let probability = probability_of(simulation)?;
    let mut finding = match (&simulation.trial.setting.theorem.claim.holds, simulation.trial.population, &probability) {
        (Holds::Always, ..) | (_, Population::Single, _) => always::judge(simulation)?,
        (_, Population::Listed(_), _) => listed::judge(simulation, probability.as_ref())?,
        (.., Some(probability)) => probability::judge(simulation, probability)?,
        _ => expectation::judge(simulation)?,
    };
    if probability.is_some_and(|probability| !probability.surely_positive()) {
        finding.rule(Verdict::Holds, "the claimed probability is not positive, so the claim says nothing");
    }
    if simulation.trial.bound.as_ref().is_some_and(Real::is_undefined) {
        finding.rule(Verdict::Undecided, UNDEFINED_BOUND);
    }
    if let broken @ 1.. = simulation.broken() {
        let fault = format!(
            "{broken} of {} overflowed or turned NaN in doubles{}",
            runs(simulation.runs.len()),
            simulation.first_fault()
        );
        match finding.verdict {
            Verdict::Violated => finding.warnings.push(fault),
            _ => finding.rule(Verdict::Undecided, format!("{fault}, and such a run never passes")),
        }
    }
    Ok(Finding { detail: detail::detail(simulation, &finding)?, ..finding })
}

/// The claim's numbers on the runs made so far, with no verdict.
pub(super) fn glance(simulation: &Simulation<'_>) -> Result<Finding> {
    let finding =
        match (&simulation.trial.setting.theorem.claim.holds, simulation.trial.population, probability_of(simulation)?)
        {
            (Holds::Always, ..) | (_, Population::Single, _) => always::summary(simulation)?,
            (.., Some(probability)) => probability::summary(simulation, &probability),
            _ => expectation::summary(simulation),
        };
    Ok(Finding { detail: detail::detail(simulation, &finding)?, ..finding })
}

fn probability_of(simulation: &Simulation<'_>) -> Result<Option<Real>> {
    let setting = simulation.trial.setting;
    let Holds::WithProbability(term) = &setting.theorem.claim.holds else { return Ok(None) };
    match setting.settle(term, Precision::BASE, |value| value.is_narrow(64))? {
        value if value.surely_at_most(&Real::whole(1)) => Ok(Some(value)),
        value => Err(term.error(format!("a probability is at most 1, but this is {}", value.brief()))),
    }
}

pub(super) fn runs(count: usize) -> String {
    if count == 1 { "1 run".to_owned() } else { format!("{count} runs") }
}

impl Simulation<'_> {
    /// A finding with the numbers that every kind of claim has.
    fn finding(&self, measured: f64) -> Finding {
        let reaching = self.runs.iter().enumerate().filter(|(_, run)| run.value >= measured);
        Finding {
            exhibit: reaching.min_by(|a, b| a.1.value.total_cmp(&b.1.value)).map_or(0, |(run, _)| run),
            runs: self.runs.len(),
            measured: Some(Real::from_f64(measured)),
            mean: Some(Real::from_f64(self.mean(|run| run.value))),
            bound: self.trial.bound.clone(),
            ..Finding::new(Verdict::Undecided, "")
        }
    }

    /// The share of the error level that the claim gets. The rest is for the proof's lines.
    fn level(&self) -> f64 {
        self.options.error_level / if self.trial.setting.theorem.proof.is_empty() { 1.0 } else { 2.0 }
    }

    /// Says where the first broken run broke.
    fn first_fault(&self) -> String {
        let Some(run) = self.runs.iter().position(|run| run.broken) else { return String::new() };
        let mut walker = Walker::new(&self.trial.base.plan, Lanes::new(&self.trial.chance, run));
        while walker.step <= self.runs[run].steps {
            let measure = if walker.step >= self.trial.first { walker.measure().0[0] } else { 0.0 };
            if let Some(fault) =
                walker.state().iter().map(|cell| cell.0[0]).chain([measure]).find(|value| !value.is_finite())
            {
                let cause =
                    if fault.is_nan() { ", as 0/0, a bad index or a point outside the domain would" } else { "" };
                return format!(" (run {} reaches {fault} at step {}{cause})", run + 1, walker.step);
            }
            walker.advance();
        }
        String::new()
    }

    /// Whether doubles resolve the bound, and a replay of the first run, if that is cheap, finds them near enough.
    fn is_believable(&self) -> Result<bool> {
        let run = &self.runs[0];
        let resolves = self.resolves_the_bound()?;
        if !resolves || self.trial.cost(run.steps) > FOR_FREE {
            return Ok(resolves);
        }
        let (low, high) = self.trial.replay(0, run.steps, Precision::BASE)?.value.f64_ends();
        let allowed = 0.01 * run.bound.abs().max(run.value.abs());
        Ok(run.broken || (low - allowed <= run.value && run.value <= high + allowed))
    }

    /// Whether a replay shows that doubles got a run's value wrong.
    fn differs(&self, run: usize, replayed: &Replayed) -> bool {
        is_lost(self.runs[run].value, &replayed.value)
    }

    /// Warns of the step at which doubles lost a run, if they did.
    fn explain(&self, run: usize, replayed: &Replayed, finding: &mut Finding) -> Result<()> {
        let steps = self.runs[run].steps.min(replayed.hit.unwrap_or(u64::MAX));
        if self.differs(run, replayed) && self.trial.cost(steps) * slowdown(replayed.precision) <= TO_ACQUIT {
            finding.warnings.extend(self.trial.where_doubles_fail(run, steps, replayed.precision)?);
        }
        Ok(())
    }
}
