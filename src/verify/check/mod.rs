//! One check, from its values and its problem to its row.

mod anyway;
mod lemma;
mod reading;
mod rounds;
mod sampler;
mod setup;

pub(crate) use lemma::sides as lemma_sides;

use super::job::Job;
use super::outcome::{Outcome, Reason};
use super::shards::Role;
use crate::bounds::{Setting, within_range};
use crate::error::{Error, Result};
use crate::exact::{Precision, Real};
use crate::formula::Term;
use crate::problem::{Problem, Standing, Support};
use crate::simulate::Options;
use crate::theorem::Verdict;
use setup::Setup;

pub(super) fn run(job: &Job, options: &Options<'_>, role: Role<'_>) -> Result<Outcome> {
    let (theorem, check) = (&*job.theorem, &job.check);
    let problem = check.problem.as_ref().map(Problem::new).transpose()?;
    if problem.is_none() && theorem.needs_problem() {
        return Err(theorem
            .spec
            .id
            .error("this check needs a `problem`")
            .with_help("or give one with --problem or --data"));
    }
    if let Some(problem) =
        problem.as_ref().filter(|problem| check.indices.iter().any(|&index| index > problem.components()))
    {
        return Err(Error::new(format!(
            "`indices` must lie between 1 and {}, the number of components",
            problem.components()
        )));
    }
    let mut setting = Setting::new(theorem, problem.as_ref().map(|problem| problem as _));
    check.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), job.origin(*symbol)));
    let open = || Support { standings: vec![Standing::Open; theorem.hypotheses.len()], ..Support::default() };
    let Support { standings, unknown, needed } =
        problem.as_ref().map_or_else(open, |problem| problem.supply(&mut setting));
    let is_a_number = |bound: &&Term| theorem.program.uses(bound).symbols.is_empty() && setting.determines(bound);
    if let Some(bound) = theorem.claim.bound.as_ref().filter(is_a_number) {
        within_range(bound, setting.settle(bound, Precision::BASE, Real::is_bounded)?)?;
    }
    let options = Options { runs: options.runs.or(check.runs), ..*options };
    let setup = Setup { job, problem: problem.as_ref(), standings, options, role };
    match setup.obstacle() {
        Some(reason) if reason.verdict() == Verdict::NotApplicable => setup.contradicted(setting, reason),
        Some(reason) => setup.unrun(&setting, reason),
        None if theorem.is_lemma() && matches!(role, Role::Shard(..)) => setup.unrun(&setting, Reason::Pending),
        None if theorem.is_lemma() => lemma::judge(&setup, setting, &unknown),
        None => setup.in_rounds(setting, &unknown, needed),
    }
}
