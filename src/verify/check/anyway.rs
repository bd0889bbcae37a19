//! Runs a method of which its theorem says nothing, to show what happens. The row has a measure, but no bound.

use super::setup::Setup;
use crate::bounds::Setting;
use crate::error::Result;
use crate::exact::DIGITS;
use crate::kernel::Oracle;
use crate::simulate::{Simulation, Trial};
use crate::theorem::{Claim, Theorem};
use crate::verify::claim;
use crate::verify::outcome::{Finding, Outcome, Reason, Warning};

/// The method and the measure alone, which need none of the constants that only the bound has.
fn without_its_promise(theorem: &Theorem) -> Theorem {
    let mut bare = Theorem { hypotheses: Vec::new(), conditions: Vec::new(), proof: Vec::new(), ..theorem.clone() };
    // The bound of a step-count theorem tells its runs where to stop.
    if !theorem.counts_steps() {
        bare.claim = Claim { bound: None, order: None, ..bare.claim };
    }
    bare
}

impl Setup<'_> {
    /// The row of a check whose problem contradicts an assumption.
    pub fn contradicted(&self, mut setting: Setting<'_>, reason: Reason) -> Result<Outcome> {
        if !self.options.run_anyway {
            return self.unrun(&setting, reason);
        }
        let tuning = setting.tune(DIGITS)?;
        Ok(Outcome { tuning, ..self.run_anyway(&setting, reason)? })
    }

    /// The row of a check that is not applicable. It is run if that was asked for, and the method has its values.
    pub fn run_anyway(&self, setting: &Setting<'_>, reason: Reason) -> Result<Outcome> {
        if !self.options.run_anyway || setting.theorem.is_lemma() {
            return self.unrun(setting, reason);
        }
        let bare = without_its_promise(setting.theorem);
        let mut own = setting.clone();
        own.theorem = &bare;
        let terms = Vec::from_iter(bare.claim.terms().chain(bare.program.method_terms()));
        let symbols = terms.iter().flat_map(|term| own.lacking(term)).map(|symbol| bare.symbols[symbol].name.clone());
        let builtins = terms.iter().flat_map(|term| bare.program.uses(term).builtins().to_vec());
        let builtins = builtins.filter(|&builtin| self.problem.is_some_and(|own| own.lacks(builtin).is_some()));
        let lacking = std::collections::BTreeSet::from_iter(symbols.chain(builtins.map(|own| own.to_string())));
        if !lacking.is_empty() {
            let mut outcome = self.unrun(setting, reason)?;
            outcome.warnings.push(Warning::NotRun { lacking: lacking.into_iter().collect() });
            return Ok(outcome);
        }
        let trial = Trial::new(&own, &self.job.check.indices, self.options.seed)?;
        let mut simulation = Simulation::new(&trial, &[], &self.options)?;
        if !self.role.make_runs(self.job, &mut simulation) {
            return self.unrun(setting, Reason::Pending);
        }
        let claim = Finding { reason, bound: None, ..claim::glance(&simulation)? };
        Ok(Outcome { progress: self.progress(&simulation), ..self.outcome(setting, claim)? })
    }
}
