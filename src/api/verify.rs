//! `verify`: which checks run, with which values, and what their verdicts come to.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use super::choice::{Choice, Chosen, borrowed};
use super::problem::{NamedProblem, Problem};
use super::request::{MAX_COUNT, Shard, check_range, on_threads};
use super::results::{Status, Verified};
use super::selection::{Selection, quoted};
use super::work::problem_flags;
use crate::analysis::{Change, CheckCurve, CheckRow, Curves, Overview};
use crate::bounds::{Origin, Setting};
use crate::error::{Error, Result};
use crate::exact::{Real, parse_number};
use crate::problem;
use crate::simulate::{self, Options, Progress};
use crate::spec::Parts;
use crate::theorem::{Check, MAX_RUNS, Shelf, Theorem, Verdict, catalogue};
use crate::verify::{Job, Outcome, Share, merge, run_shard};

/// The chance allowed of a false `violated`, unless a request sets another.
pub(crate) const ERROR_LEVEL: f64 = 1e-6;

/// The request of [`verify`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verify {
    /// The theorems, by default the whole catalogue, and values to use in each of their checks.
    pub selection: Selection,
    /// A problem to run in place of the theorems' checks.
    pub problem: Option<Problem>,
    /// A fixed number of runs. By default they double from 2048 until the verdict is settled, up to 65536.
    pub runs: Option<usize>,
    /// The chance allowed of a false `violated`, over the whole request: from 1e-100 up to 0.5, by default 1e-6.
    pub error_level: f64,
    /// The iterates at which to check each line of a proof.
    pub proof_points: ProofPoints,
    /// Whether to run a method where an assumption or a condition fails, too. Its verdict stays not-applicable.
    pub run_anyway: bool,
    /// The seed of all randomness, by default 0.
    pub seed: u64,
    /// The threads to use, by default one for each core. The results do not depend on it.
    pub threads: Option<NonZeroU16>,
}

/// The iterates at which a line of a proof is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProofPoints {
    /// All in a small check, and a sample in a long one.
    #[default]
    Auto,
    /// About this many.
    About(usize),
    /// Every iterate of every run.
    All,
}

/// Runs each theorem's checks over many seeds, and gives each check a verdict.
///
/// ```
/// use boundcheck::api::{self, Selection, Status, Verdict, Verify};
///
/// let mut request = Verify::new(Selection::of("examples/missing-factor.yaml").sweep("T", [2, 20]));
/// request.seed = 1;
/// let verified = api::verify(&request)?;
/// let verdicts: Vec<Verdict> = verified.results.iter().map(|check| check.claim_verdict).collect();
/// assert_eq!(verdicts, [Verdict::Holds, Verdict::Violated]);
/// assert_eq!(verified.status, Status::Violated);
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn verify(request: &Verify) -> Result<Verified> {
    on_threads(request.threads, || Ok(request.plan()?.run(None, &())?.results()))
}

pub(crate) struct VerifyPlan {
    jobs: Vec<Job>,
    options: Options<'static>,
    /// Whether all theorems run on the user's problem, so that they can be compared.
    pub on_one_problem: bool,
    /// The files that it reads.
    pub inputs: Vec<PathBuf>,
    /// For each theorem, in the order of the rows: its values and the flags, as a shell takes them.
    pub arguments: Vec<String>,
}

pub(crate) struct VerifyRun<'a> {
    plan: &'a VerifyPlan,
    outcomes: Vec<Outcome>,
}

/// The greatest double that is at most the shortest decimal of `level`.
pub(super) fn safe_error_level(level: f64) -> std::result::Result<f64, String> {
    let below = parse_number(&format!("{level:e}")).ok().map(|exact| Real::from(exact).f64_ends().0);
    below
        .filter(|_| (1e-100..0.5).contains(&level))
        .ok_or_else(|| "expected a probability from 1e-100 up to 0.5".into())
}

impl Verify {
    /// A request for these theorems and values, with the defaults.
    pub fn new(selection: Selection) -> Self {
        Self {
            selection,
            problem: None,
            runs: None,
            error_level: ERROR_LEVEL,
            proof_points: ProofPoints::Auto,
            run_anyway: false,
            seed: 0,
            threads: None,
        }
    }

    fn options(&self) -> Result<Options<'static>> {
        let Self { runs, run_anyway, seed, .. } = *self;
        check_range("runs", runs, 1..=MAX_RUNS)?;
        let error_level =
            safe_error_level(self.error_level).map_err(|cause| Error::new(cause).within("`error_level`"))?;
        let proof_points = match self.proof_points {
            ProofPoints::Auto => simulate::ProofPoints::Budget,
            ProofPoints::About(points) => {
                check_range("proof_points", Some(points), 1..=MAX_COUNT)?;
                simulate::ProofPoints::About(points as u64)
            }
            ProofPoints::All => simulate::ProofPoints::All,
        };
        Ok(Options { seed, runs, error_level, proof_points, run_anyway, ..Options::default() })
    }

    fn arguments(&self, chosen: &Chosen, theorem: &Theorem) -> String {
        let flags = [
            self.runs.map(|runs| format!("--runs={runs}")),
            (self.seed != 0).then(|| format!("--seed={}", self.seed)),
            self.run_anyway.then(|| "--run-anyway".to_owned()),
        ];
        let values = chosen.words_for(theorem).map(str::to_owned);
        let rest = values.chain(self.problem.iter().flat_map(problem_flags)).chain(flags.into_iter().flatten());
        Vec::from_iter(rest.map(|word| quoted(&word))).join(" ")
    }

    pub(crate) fn plan(&self) -> Result<VerifyPlan> {
        let (mut options, problem) = (self.options()?, self.problem.as_ref().map(Problem::read).transpose()?);
        let mut chosen = Chosen::load(&self.selection, || match problem {
            Some(_) => Err(Error::new("name the theorem to verify on this problem")
                .with_help("`boundcheck list` shows the catalogue")),
            None => catalogue(),
        })?;
        if chosen.dimension.is_some() {
            return Err(Error::new("in `verify`, the dimension `d` comes from each check's problem"));
        }
        chosen.theorems.sort_by_key(|theorem| Shelf::of(theorem) == Shelf::KnownFalse);
        let (mut jobs, on_one_problem) = (Vec::new(), problem.is_some());
        for theorem in &chosen.theorems {
            let (choices, theorem) = (chosen.open_choices(theorem)?, &Arc::new(theorem.clone()));
            for (position, check) in checks(theorem, problem.as_ref())?.iter().enumerate() {
                let choices = evaluated(theorem, check, &choices, on_one_problem)
                    .map_err(|error| error.within(format!("{}, {}", theorem.id(), check.name)))?;
                jobs.extend(choices.iter().map(|choice| job(theorem, position, check, choice, on_one_problem)));
            }
        }
        // The summary of a sweep needs details.
        options.detail = jobs.iter().any(|job| !job.swept.is_empty());
        let inputs = chosen.files().chain(problem.into_iter().flat_map(|problem| problem.files)).collect();
        let arguments = chosen.theorems.iter().map(|theorem| self.arguments(&chosen, theorem)).collect();
        Ok(VerifyPlan { jobs, options, on_one_problem, inputs, arguments })
    }
}

fn checks(theorem: &Theorem, problem: Option<&NamedProblem>) -> Result<Vec<Check>> {
    match problem {
        Some(named) => {
            Ok(vec![Check { problem: Some(named.spec.clone()), ..Check::empty(named.name.clone(), theorem) }])
        }
        None if !theorem.checks.is_empty() => Ok(theorem.checks.clone()),
        None if !theorem.needs_problem() => Ok(vec![Check::empty("no check listed".to_owned(), theorem)]),
        None => Err(theorem
            .spec
            .id
            .error("this theorem has no `checks` to run")
            .with_help("add some, or give a problem with --problem or --data")),
    }
}

/// The choices with their formulas evaluated on a check's own values and its problem.
fn evaluated(theorem: &Theorem, check: &Check, choices: &[Choice], on_users_problem: bool) -> Result<Vec<Choice>> {
    let has_formulas = choices.iter().any(|choice| !choice.formulas.is_empty());
    let problem = check.problem.as_ref().filter(|_| has_formulas).map(problem::Problem::new).transpose()?;
    let mut blank = Setting::new(theorem, problem.as_ref().map(|problem| problem as _));
    let own = if on_users_problem { borrowed(theorem, &Choice::default()) } else { check.values.clone() };
    own.into_iter().for_each(|(symbol, value)| blank.set(symbol, value, Origin::Given));
    let supply = |setting: &mut Setting<'_>| {
        problem.iter().for_each(|problem| _ = problem.supply(setting));
        Ok(())
    };
    choices.iter().map(|choice| choice.evaluated(&blank, supply)).collect()
}

/// A check with the user's values laid over its own.
fn job(theorem: &Arc<Theorem>, position: usize, check: &Check, choice: &Choice, on_users_problem: bool) -> Job {
    let mut job = Job::new(theorem.clone(), check.clone());
    (job.listed.0, job.swept, job.formulas) = (position, choice.swept.clone(), choice.formula_texts(theorem));
    job.is_on_users_problem = on_users_problem;
    if on_users_problem && !theorem.is_lemma() {
        job.check.values = borrowed(theorem, choice);
        job.borrowed = job.check.values.iter().map(|(symbol, _)| *symbol).collect();
    }
    job.check.values.extend(choice.values.iter().cloned());
    job.check.name.extend(choice.swept.iter().map(|(_, word)| format!(", {word}")));
    job
}

impl VerifyPlan {
    /// Has the runs keep what a plot needs. It changes no result.
    pub fn keep_details(&mut self) {
        self.options.detail = true;
    }

    fn options<'a>(&self, progress: &'a dyn Progress) -> Options<'a> {
        Options { progress, ..self.options }
    }

    /// Judges every check: on the runs that these parts hold, or else on its own.
    pub fn run(&self, parts: Option<&Parts>, progress: &dyn Progress) -> Result<VerifyRun<'_>> {
        let outcomes = match parts {
            Some(parts) => merge(&self.jobs, &self.options(progress), parts.unpack::<Vec<Option<Share>>>()?)?,
            None => crate::verify::verify(&self.jobs, &self.options(progress))?,
        };
        Ok(VerifyRun { plan: self, outcomes })
    }

    pub fn run_shard(&self, Shard(shard): Shard, progress: &dyn Progress) -> Result<Vec<Option<Share>>> {
        run_shard(&self.jobs, &Options { detail: false, ..self.options(progress) }, shard)
    }
}

impl VerifyRun<'_> {
    pub fn rows(&self) -> Vec<CheckRow<'_>> {
        CheckRow::zip(&self.plan.jobs, &self.outcomes)
    }

    pub fn overview(&self) -> Overview<'_> {
        Overview::of_rows(&self.rows(), self.plan.on_one_problem, &self.plan.options)
    }

    pub(super) fn results(&self) -> Verified {
        Verified::of(&self.rows(), &self.overview(), self.status(&[]))
    }

    /// Makes the further runs that a plot needs.
    pub fn curves(&self, progress: &dyn Progress) -> Curves<CheckCurve<'_>> {
        CheckCurve::all(&self.rows(), &self.plan.options(progress))
    }

    /// A change from a baseline counts as a violation.
    pub fn status(&self, changes: &[Change]) -> Status {
        let of_checks = self.outcomes.iter().map(|outcome| match outcome.verdict() {
            _ if outcome.as_expected() => Status::Fine,
            Verdict::Holds | Verdict::NotRefuted | Verdict::Violated => Status::Violated,
            Verdict::NotApplicable => Status::NotApplicable,
            Verdict::Undecided => Status::Undecided,
        });
        Status::worst(of_checks.chain(changes.first().map(|_| Status::Violated)))
    }
}
