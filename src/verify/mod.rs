//! Runs a theorem's checks and gives each a verdict. docs/verdicts.md states the rules.
//!
//! Doubles only ever acquit, and only where they can resolve the bound. Every accusation rests on a precise replay.

mod audit;
mod block;
mod check;
mod contest;
mod curve;
mod judge;
mod lemma;
mod lines;
mod lookout;
mod measured;
mod outcome;
mod pass;
mod reducer;
mod replay;
mod rounds;
mod sampler;
mod screen;
mod series;
mod shards;
mod sieve;
mod statistics;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
mod trend;
mod trial;
mod watch;

use rayon::prelude::*;

pub(crate) use contest::{Contest, Entrant, Ranking};
pub(crate) use outcome::{LineReport, Outcome};
pub(crate) use sampler::Random;
pub(crate) use series::{Row, Series};
pub(crate) use shards::{Share, merge, run_shard};
pub(crate) use survey::{Reading, Survey, Target, closeness};
pub(crate) use trace::{Moment, trace};
pub(crate) use trend::{BestStep, Fit, Law, Rate};

use crate::bounds::Origin;
use crate::error::Result;
use crate::theorem::{Check, Theorem};
use shards::Labour;

/// One row to be: a check of a theorem, with any values that the user laid over it.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub theorem: &'a Theorem,
    pub check: Check,
    /// The symbols whose values were taken from the theorem's first check.
    pub borrowed: Vec<usize>,
    /// The check's position among the theorem's, and its name before any swept values were added to that.
    pub listed: (usize, String),
    /// Each symbol that is swept, with its `NAME=VALUE` in this job.
    pub swept: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ProofPoints {
    /// Every step of a small check, and a few percent of the time of a long one.
    Budget,
    About(u64),
    All,
}

/// Hears how much work is planned and how much is done, in cells.
pub(crate) trait Progress: Sync {
    fn planned(&self, _work: f64) {}
    fn done(&self, _work: f64) {}
    /// Hears that a merge has to make a job's runs itself.
    fn repeating(&self, _job: &Job<'_>) {}
}

impl Progress for () {}

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub seed: u64,
    pub runs: Option<usize>,
    /// The chance of a false `violated` that is allowed.
    pub error_level: f64,
    pub proof_points: ProofPoints,
    /// Whether to run a check whose conditions fail, only to show what happens.
    pub run_anyway: bool,
    /// Whether to add a closeup to each finding, for a plot or a fitted rate. It changes nothing else.
    pub closeup: bool,
    pub progress: &'a dyn Progress,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            seed: 0,
            runs: None,
            error_level: 1e-6,
            proof_points: ProofPoints::Budget,
            run_anyway: false,
            closeup: false,
            progress: &(),
        }
    }
}

impl<'a> Job<'a> {
    pub fn new(theorem: &'a Theorem, check: Check) -> Self {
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
pub(crate) fn verify(jobs: &[Job<'_>], options: &Options<'_>) -> Result<Vec<Outcome>> {
    each_job(jobs, options, |_| Labour::Alone)
}

fn each_job<'a>(
    jobs: &[Job<'_>],
    options: &Options<'_>,
    labour: impl Fn(usize) -> Labour<'a> + Sync,
) -> Result<Vec<Outcome>> {
    let options = Options { error_level: options.error_level / jobs.len() as f64, ..*options };
    let judge = |(index, job): (usize, &Job<'_>)| {
        check::run(job, &options, labour(index)).map_err(|error| error.within(job.name()))
    };
    // Collecting first makes the error that is reported the first one, whatever the threads.
    jobs.par_iter().enumerate().with_max_len(1).map(judge).collect::<Vec<_>>().into_iter().collect()
}
