//! Runs a check's method: once, or in rounds while measured constants settle.

use std::ops::ControlFlow::{self, Break, Continue};

use rug::Rational;

use super::setup::{Reports, Setup};
use crate::bounds::{Origin, Setting, Tuning};
use crate::engine::LANES;
use crate::error::{Error, Result};
use crate::exact::DIGITS;
use crate::formula::Builtin;
use crate::kernel::Oracle;
use crate::problem::Standing;
use crate::simulate::{Simulation, Trial};
use crate::theorem::{Reduction, Verdict};
use crate::verify::claim;
use crate::verify::lines::{Lines, MAX_ROUNDS, Measured, PILOT};
use crate::verify::outcome::{Finding, LineReport, Outcome, Reason, Warning};

fn any_fails(assumptions: &[LineReport]) -> bool {
    assumptions.iter().any(|report| report.verdict() == Verdict::Violated)
}

impl Setup<'_> {
    /// Makes sure that every parameter in use has a value, and tunes unless admissible ones were given. Breaks off if
    /// the conditions fail.
    fn complete(&self, setting: &mut Setting<'_>) -> Result<ControlFlow<Outcome, Option<Tuning>>> {
        let theorem = setting.theorem;
        if let Some(symbol) = theorem.tune.filter(|&symbol| setting.origin(symbol) == Some(Origin::Best)) {
            setting.unset(symbol);
        }
        let is_settled = theorem.tune.is_some_and(|symbol| setting.has(symbol))
            && setting.conditions()?.iter().all(|condition| condition.holds == Some(true));
        let (tuning, conditions) =
            if is_settled { (None, Vec::new()) } else { (setting.tune(DIGITS)?, setting.conditions()?) };
        let failed = conditions.into_iter().find(|condition| condition.holds == Some(false));
        let reason = match (failed, &tuning) {
            (Some(condition), _) => {
                let tuning = tuning.clone().filter(|_| condition.limits_tuned).map(Box::new);
                Some(Reason::ConditionFails { condition: condition.text.to_string(), tuning })
            }
            (None, Some(tuning)) if !tuning.feasible => Some(Reason::Infeasible { parameter: tuning.name.to_string() }),
            _ => None,
        };
        if let Some(reason) = reason {
            return Ok(Break(Outcome { tuning, admissible: Some(false), ..self.run_anyway(setting, reason)? }));
        }
        let lacking = theorem.uses().symbols.into_iter().filter(|&symbol| !setting.has(symbol));
        match lacking.min_by_key(|&symbol| (theorem.program.defaults[symbol].is_some(), Some(symbol) == theorem.tune)) {
            Some(symbol) => {
                let name = &theorem.symbols[symbol].name;
                let why = match theorem.claim.bound {
                    _ if Some(symbol) != theorem.tune => "",
                    None => ", and none is best, as the claim has no bound",
                    _ if theorem.bound_depends_on_the_run() => ", and none is best, as the bound depends on the run",
                    _ => ", and none is best, as the bound is undefined or has no least value",
                };
                Err(Error::new(format!("`{name}` has no value{why}"))
                    .with_help(format!("give {name}=VALUE, or set it under the check's `parameters`")))
            }
            None => Ok(Continue(tuning)),
        }
    }

    /// f at the start, and its mean at the end of the runs.
    pub fn progress(&self, simulation: &Simulation<'_>) -> Option<(f64, f64)> {
        self.problem
            .filter(|problem| problem.lacks(Builtin::Value).is_none())
            .map(|problem| (problem.start_value().to_f64(), simulation.mean(|run| run.height)))
    }

    /// Judges a theorem with a method. `unknown` are the constants that have to be measured, and `needed` the
    /// values from which some of them start.
    pub fn in_rounds(
        &self,
        mut setting: Setting<'_>,
        unknown: &[usize],
        needed: Vec<(usize, Rational)>,
    ) -> Result<Outcome> {
        let mut measured = Measured::new(&mut setting, unknown);
        measured.apply(needed, &mut setting);
        if !measured.is_empty() {
            self.measure_at_start(&mut setting, &mut measured)?;
        }
        for round in 1.. {
            let tuning = match self.complete(&mut setting)? {
                Continue(tuning) => tuning,
                Break(inadmissible) => return Ok(inadmissible),
            };
            // The runs do not wait for a range and a best value that are only reported.
            let (attempt, tuning) = rayon::join(
                || self.attempt(&Trial::new(&setting, &self.job.check.indices, self.options.seed)?, &measured, round),
                || tuning.map_or_else(|| setting.tuning(DIGITS), |known| Ok(Some(known))),
            );
            let tuning = tuning?;
            match attempt? {
                Break(outcome) => return Ok(Outcome { tuning, ..outcome }),
                Continue(revisions) => measured.apply(revisions, &mut setting),
            }
        }
        unreachable!("the last round gives an outcome")
    }

    /// Stand-ins may break the conditions, so these are ignored here. No step is taken.
    fn measure_at_start(&self, setting: &mut Setting<'_>, measured: &mut Measured) -> Result<()> {
        let mut stand_in = setting.clone();
        for symbol in (0..setting.theorem.symbols.len()).filter(|&symbol| !setting.has(symbol)) {
            if Some(symbol) != setting.theorem.tune && setting.theorem.program.defaults[symbol].is_none() {
                return Ok(());
            }
            stand_in.set(symbol, vec![(1, 1000).into()], Origin::Given);
        }
        let trial = Trial::at_start(&stand_in, self.options.seed)?;
        let lines = Lines::of_open_assumptions(&trial, self.problem, &self.standings)?;
        let mut simulation = Simulation::new(&trial, &lines.monitors, &self.options)?;
        simulation.extend(1);
        measured.apply(measured.revisions(&simulation, 0), setting);
        Ok(())
    }

    /// Runs and judges. Continues with new values if measured constants need them.
    fn attempt(
        &self,
        trial: &Trial<'_>,
        measured: &Measured,
        round: i32,
    ) -> Result<ControlFlow<Outcome, Vec<(usize, Rational)>>> {
        let lines = Lines::new(trial, self.problem, &self.standings, &self.options)?;
        let mut simulation = Simulation::new(trial, &lines.monitors, &self.options)?;
        // An assumption that fails mostly does so at once, and then one block of runs is enough to show the measure.
        if self.standings.contains(&Standing::Open) {
            let mut assumptions = self.assumptions_at_start(trial, measured)?;
            if any_fails(&assumptions) {
                simulation = Simulation::new(trial, &[], &self.options)?;
            }
            simulation.extend(simulation.looks()[0].min(LANES));
            if !any_fails(&assumptions) {
                assumptions = lines.assumptions(&simulation, measured)?;
            }
            if any_fails(&assumptions) {
                let reports = Reports { assumptions, proof: Vec::new() };
                return self.conclude(&simulation, claim::glance(&simulation)?, reports, measured).map(Break);
            }
        }
        let revisions = |simulation: &Simulation<'_>| {
            Some(measured.revisions(simulation, round)).filter(|found| !found.is_empty() && round < MAX_ROUNDS)
        };
        if !measured.is_empty() {
            simulation.extend(simulation.looks()[0].min(PILOT));
            let fails = any_fails(&lines.assumptions(&simulation, measured)?);
            if let Some(revisions) = revisions(&simulation).filter(|_| !fails) {
                return Ok(Continue(revisions));
            }
        }
        if !self.role.make_runs(self.job, &mut simulation) {
            return self.unrun(trial.setting, Reason::Pending).map(Break);
        }
        let premises = self.premises(trial.setting);
        let mut claim = claim::judge(&mut simulation, &premises)?;
        let assumptions = lines.assumptions(&simulation, measured)?;
        if !any_fails(&assumptions) {
            if let Some(revisions) = revisions(&simulation) {
                return Ok(Continue(revisions));
            }
            if !measured.revisions(&simulation, round).is_empty() {
                claim.reason = Reason::ConstantsMoving { rounds: MAX_ROUNDS };
            }
        }
        let reports = Reports { assumptions, proof: lines.proof(&simulation, &premises)? };
        self.conclude(&simulation, claim, reports, measured).map(Break)
    }

    fn assumptions_at_start(&self, trial: &Trial<'_>, measured: &Measured) -> Result<Vec<LineReport>> {
        let start = Trial::at_start(trial.setting, trial.seed)?;
        let lines = Lines::of_open_assumptions(&start, self.problem, &self.standings)?;
        let mut simulation = Simulation::new(&start, &lines.monitors, &self.options)?;
        simulation.extend(1);
        lines.assumptions(&simulation, measured)
    }

    fn conclude(
        &self,
        simulation: &Simulation<'_>,
        claim: Finding,
        reports: Reports,
        measured: &Measured,
    ) -> Result<Outcome> {
        let (trial, theorem) = (simulation.trial, &*self.job.theorem);
        let mut outcome = self.outcome(trial.setting, claim)?;
        let meets_at_once = || simulation.runs.iter().all(|run| run.opening <= run.bound);
        let takes_in_the_start = trial.reduction == Reduction::Min && trial.first == 0;
        outcome.vacuous = takes_in_the_start && theorem.claim.explicit_bound().is_some() && meets_at_once();
        outcome.progress = self.progress(simulation);
        let unmeasured = |&symbol: &usize| Warning::Unmeasured { constant: theorem.symbols[symbol].name.clone() };
        outcome.warnings.extend(measured.unseen().iter().map(unmeasured));
        self.weigh(&mut outcome, trial.setting, reports);
        Ok(outcome)
    }
}
