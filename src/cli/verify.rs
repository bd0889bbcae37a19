//! `boundcheck verify`

use std::path::PathBuf;
use std::sync::Arc;

use super::presentation::OutputFlags;
use super::problem::ProblemFlags;
use super::progress::Bar;
use super::request::{Choice, Request, borrowed};
use super::shard::{check_inputs, make_part, parse_shard};
use super::{Common, Reply};
use crate::analysis::CheckRow;
use crate::error::{Error, Result};
use crate::exact::{Real, parse_count, parse_number};
use crate::report::Style;
use crate::simulate::{Options, ProofPoints};
use crate::spec::{Parts, ProblemSpec, Shard};
use crate::theorem::{Check, MAX_RUNS, Shelf, Theorem, catalogue};
use crate::verify::{Job, Share, merge, run_shard, verify};

/// Run a theorem's checks over many seeds, and give each a verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boundcheck verify                           the whole catalogue
  boundcheck verify clip-sgd T=100,1000       a theorem's checks, at two lengths
  boundcheck verify mine.yaml --proof-points all --report mine.html
  boundcheck verify theorems/ --baseline baseline.json --junit results.xml
  boundcheck verify 2.1 --data wdbc.csv --loss logistic --standardize")]
pub(super) struct Verify {
    /// Built-in ids or aliases, files or folders, by default the whole catalogue; and values to use in each check
    #[arg(value_name = "THEOREM | NAME=VALUE")]
    words: Vec<String>,
    /// A fixed number of runs. By default they double from 2048 until the verdict is settled, up to 65536
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_count(text, MAX_RUNS))]
    runs: Option<usize>,
    /// The chance allowed of a false `violated`, over the whole command
    #[arg(long, value_name = "P", default_value = "1e-6", value_parser = error_level)]
    error_level: f64,
    /// The iterates at which to check each proof line. By default, all in a small check and a sample in a long one
    #[arg(long, value_name = "N|all", value_parser = proof_points)]
    proof_points: Option<ProofPoints>,
    /// Run an inadmissible step too, and show what happens. The verdict stays not-applicable
    #[arg(long)]
    run_anyway: bool,
    /// Make only the I-th of K shares of the runs, and leave the verdicts to `merge`
    #[arg(long, value_name = "I/K", value_parser = parse_shard, requires_all = ["runs", "out"])]
    #[arg(conflicts_with_all = ["baseline", "junit", "plot", "report"])]
    shard: Option<Shard>,
    /// Where a shard writes its part
    #[arg(long, value_name = "PART", requires = "shard")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

fn error_level(text: &str) -> std::result::Result<f64, String> {
    let (level, _) = Real::from(parse_number(text)?).f64_ends();
    if (1e-100..0.5).contains(&level) {
        Ok(level)
    } else {
        Err("expected a probability from 1e-100 up to 0.5".to_owned())
    }
}

fn proof_points(text: &str) -> std::result::Result<ProofPoints, String> {
    if text == "all" {
        Ok(ProofPoints::All)
    } else {
        parse_count(text, usize::MAX >> 1).map(|points| ProofPoints::About(points as u64))
    }
}

/// A check with the user's values laid over its own.
fn job(theorem: &Arc<Theorem>, (position, check): (usize, &Check), choice: &Choice, on_own_problem: bool) -> Job {
    let mut job = Job::new(theorem.clone(), check.clone());
    (job.listed.0, job.swept) = (position, choice.swept.clone());
    if !on_own_problem && !theorem.is_lemma() {
        job.check.values = borrowed(theorem, choice);
        job.borrowed = job.check.values.iter().map(|(symbol, _)| *symbol).collect();
    }
    job.check.values.extend(choice.values.iter().cloned());
    job.check.name.extend(choice.swept.iter().map(|(_, word)| format!(", {word}")));
    job
}

fn checks(theorem: &Theorem, problem: Option<&(String, ProblemSpec)>) -> Result<Vec<Check>> {
    match problem {
        Some((name, spec)) => Ok(vec![Check { problem: Some(spec.clone()), ..Check::empty(name.clone()) }]),
        None if !theorem.checks.is_empty() => Ok(theorem.checks.clone()),
        None if !theorem.needs_problem() => Ok(vec![Check::empty("no check listed".to_owned())]),
        None => Err(theorem
            .spec
            .id
            .error("this theorem has no `checks` to run")
            .with_help("add some, or give a problem with --problem or --data")),
    }
}

impl Verify {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        self.judge(None, common, style)
    }

    /// `joined` are this command's parts, and their paths.
    pub fn merge(
        self,
        joined: (&Parts, Vec<PathBuf>),
        output: OutputFlags,
        common: &Common,
        style: Style,
    ) -> Result<Reply> {
        Self { output, ..self }.judge(Some(joined), common, style)
    }

    fn judge(self, joined: Option<(&Parts, Vec<PathBuf>)>, common: &Common, style: Style) -> Result<Reply> {
        let problem = self.problem.spec()?;
        let whole_catalogue = || match problem {
            Some(_) => Err(Error::new("name the theorem to verify on this problem")
                .with_help("`boundcheck list` shows the catalogue")),
            None => catalogue(),
        };
        let mut request = Request::parse(&self.words, whole_catalogue)?;
        if request.dimension.is_some() {
            return Err(Error::new("in `verify`, the dimension `d` comes from each check's problem"));
        }
        request.theorems.sort_by_key(|(_, theorem)| Shelf::of(theorem) == Shelf::KnownFalse);
        let mut jobs = Vec::new();
        for (_, theorem) in &request.theorems {
            let (choices, theorem) = (request.choices(theorem)?, &Arc::new(theorem.clone()));
            for listed in checks(theorem, problem.as_ref())?.iter().enumerate() {
                jobs.extend(choices.iter().map(|choice| job(theorem, listed, choice, problem.is_none())));
            }
        }
        let spec = problem.as_ref().map(|(_, spec)| spec);
        let inputs: Vec<PathBuf> = request.files().chain(self.problem.files(spec)).collect();
        let Self { runs, error_level, proof_points, run_anyway, .. } = self;
        let (seed, proof_points) = (common.seed, proof_points.unwrap_or(ProofPoints::Budget));
        let mut options = Options { seed, runs, error_level, proof_points, run_anyway, detail: false, progress: &() };
        if let Some((shard, path)) = self.shard.zip(self.out.as_ref()) {
            let work = || run_shard(&jobs, &Options { progress: &Bar::new(), ..options }, shard);
            return make_part((shard, path), inputs, common, work);
        }
        let (parts, paths) = joined.unzip();
        parts.map_or(Ok(()), |parts| check_inputs(parts, &inputs))?;
        let shares = parts.map(Parts::unpack::<Vec<Option<Share>>>).transpose()?;
        let presentation =
            self.output.prepare(inputs.into_iter().chain(paths.unwrap_or_default()), problem.is_some())?;
        options.detail = presentation.wants_details(&jobs);
        let outcomes = match shares {
            Some(shares) => merge(&jobs, &Options { progress: &Bar::new(), ..options }, shares)?,
            None => verify(&jobs, &Options { progress: &Bar::new(), ..options })?,
        };
        Ok(presentation.reply(&CheckRow::zip(&jobs, &outcomes), &options, common, style))
    }
}
