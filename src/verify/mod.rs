//! Runs a theorem's checks and gives each a verdict. docs/verdicts.md states the rules.
//!
//! Doubles only ever acquit, and only where they can resolve the bound. Every accusation is the kernel's.
//!
//! Each part uses only those before it: `job`, `outcome`, `shards`, `replay`, `claim`, `lines`, `check`.

mod check;
mod claim;
mod job;
mod lines;
mod outcome;
mod replay;
mod shards;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use rayon::prelude::*;

pub(crate) use check::lemma_sides;
pub(crate) use claim::is_too_short;
pub(crate) use job::Job;
pub(crate) use outcome::{
    Accused, AuditPoint, Constant, Fault, LineReport, Outcome, Premise, Quantity, Reason, Statement, Warning, Witness,
};
pub(crate) use shards::Share;

use crate::error::Result;
use crate::simulate::Options;
use crate::spec::Shard;
use shards::Role;

/// Judges every job. They share the error level equally.
pub(crate) fn verify(jobs: &[Job], options: &Options<'_>) -> Result<Vec<Outcome>> {
    each_job(jobs, options, |_| Role::Alone)
}

/// Makes one shard's runs of each job. A job that needs no runs has no share.
pub(crate) fn run_shard(jobs: &[Job], options: &Options<'_>, shard: Shard) -> Result<Vec<Option<Share>>> {
    let shares = vec![OnceLock::new(); jobs.len()];
    each_job(jobs, options, |index| Role::Shard(shard, &shares[index]))?;
    Ok(shares.into_iter().map(OnceLock::into_inner).collect())
}

/// Judges every job as `verify` does, on the runs that each shard made.
pub(crate) fn merge(jobs: &[Job], options: &Options<'_>, shards: Vec<Vec<Option<Share>>>) -> Result<Vec<Outcome>> {
    let mut by_job = vec![Vec::new(); jobs.len()];
    for shard in shards {
        by_job.iter_mut().zip(shard).for_each(|(shares, share)| shares.extend(share));
    }
    each_job(jobs, options, |index| Role::Merge(&by_job[index]))
}

fn each_job<'a>(jobs: &[Job], options: &Options<'_>, role: impl Fn(usize) -> Role<'a> + Sync) -> Result<Vec<Outcome>> {
    let options = Options { error_level: options.error_level / jobs.len() as f64, ..*options };
    let judge =
        |(index, job): (usize, &Job)| check::run(job, &options, role(index)).map_err(|error| error.within(job.name()));
    // Collecting first makes the error that is reported the first one, whatever the threads.
    jobs.par_iter().enumerate().with_max_len(1).map(judge).collect::<Vec<_>>().into_iter().collect()
}
