//! Runs a theorem's checks and gives each a verdict. docs/verdicts.md states the rules.
//!
//! Doubles only ever acquit, and only where they can resolve the bound. Every accusation rests on a precise replay.

mod audit;
mod check;
mod judge;
mod lemma;
mod lines;
mod measured;
mod outcome;
mod replay;
mod rounds;
mod sampler;
mod shards;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use lemma::sides as lemma_sides;
pub(crate) use outcome::{LineReport, Outcome};
pub(crate) use shards::{Share, merge, run_shard};

use crate::bounds::Origin;
use crate::error::Result;
use crate::simulate::Options;
use crate::theorem::{Check, Theorem};
use shards::Role;

/// One row to be: a check of a theorem, with any values that the user laid over it.
#[derive(Clone)]
pub(crate) struct Job {
    pub theorem: Arc<Theorem>,
    pub check: Check,
    /// The symbols whose values were taken from the theorem's first check.
    pub borrowed: Vec<usize>,
    /// The check's position among the theorem's, and its name before any swept values were added to that.
    pub listed: (usize, String),
    /// Each symbol that is swept, with its `NAME=VALUE` in this job.
    pub swept: Vec<(usize, String)>,
}

impl Job {
    pub fn new(theorem: Arc<Theorem>, check: Check) -> Self {
        Self { theorem, listed: (0, check.name.clone()), check, borrowed: Vec::new(), swept: Vec::new() }
    }

    pub fn name(&self) -> String {
        format!("{}, {}", self.theorem.id(), self.check.name)
    }

    pub fn sweeps(&self, symbol: usize) -> bool {
        self.swept.iter().any(|(swept, _)| *swept == symbol)
    }

    fn origin(&self, symbol: usize) -> Origin {
        if self.borrowed.contains(&symbol) { Origin::FirstCheck } else { Origin::Given }
    }
}

/// Judges every job. They share the error level equally.
pub(crate) fn verify(jobs: &[Job], options: &Options<'_>) -> Result<Vec<Outcome>> {
    each_job(jobs, options, |_| Role::Alone)
}

fn each_job<'a>(jobs: &[Job], options: &Options<'_>, role: impl Fn(usize) -> Role<'a> + Sync) -> Result<Vec<Outcome>> {
    let options = Options { error_level: options.error_level / jobs.len() as f64, ..*options };
    let judge =
        |(index, job): (usize, &Job)| check::run(job, &options, role(index)).map_err(|error| error.within(job.name()));
    // Collecting first makes the error that is reported the first one, whatever the threads.
    jobs.par_iter().enumerate().with_max_len(1).map(judge).collect::<Vec<_>>().into_iter().collect()
}
