//! `boundcheck verify`

use std::path::PathBuf;

use super::common::Common;
use super::presentation::VerifyOutputs;
use super::problem::ProblemFlags;
use super::progress::Bar;
use super::reply::Reply;
use super::shard::{parse_shard, save_part};
use crate::api::{self, ERROR_LEVEL, ProofPoints, Selection, Shard, Work, parse_error_level, parse_proof_points};
use crate::error::Result;
use crate::exact::parse_count;
use crate::report::Style;
use crate::theorem::MAX_RUNS;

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
    /// The chance allowed of a false `violated`, over the whole command [default: 1e-6]
    #[arg(long, value_name = "P", value_parser = parse_error_level)]
    error_level: Option<f64>,
    /// The iterates at which to check each proof line. By default, all in a small check and a sample in a long one
    #[arg(long, value_name = "N|all", value_parser = parse_proof_points)]
    proof_points: Option<ProofPoints>,
    /// Run the method even where an assumption or a condition fails. The verdict stays not-applicable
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
    output: VerifyOutputs,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Verify {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let request = api::Verify {
            selection: Selection::from_words(self.words),
            problem: self.problem.problem(),
            runs: self.runs,
            error_level: self.error_level.unwrap_or(ERROR_LEVEL),
            proof_points: self.proof_points.unwrap_or_default(),
            run_anyway: self.run_anyway,
            seed: common.seed,
            threads: common.threads,
        };
        let plan = request.plan()?;
        match self.shard.zip(self.out) {
            Some((shard, path)) => save_part(&path, &plan.inputs, common, || {
                Work::Verify(request).part(shard, &plan.inputs, || plan.run_shard(shard, &Bar::new()))
            }),
            None => self.output.present(plan, None, common, style),
        }
    }
}
