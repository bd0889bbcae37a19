//! `boundcheck compute`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::common::Common;
use super::embed::printed;
use super::files::FileFlags;
use super::problem::ProblemFlags;
use super::reply::{Reply, say};
use crate::analysis::ComputeRow;
use crate::api::{self, MAX_DIGITS, Selection};
use crate::error::Result;
use crate::exact::parse_number;
use crate::report::{self, Format, Style};

/// Work out a theorem's admissible step sizes, its best step and its bound, exactly
#[derive(clap::Args)]
#[command(after_help = "\
Values are read exactly: 0.1, 1e-3, 1/3, 10_000, or a formula such as '1/(2*L)'.
`a,b,c` is a sweep, and so is `1e2..1e6:9`: nine values, evenly spaced in the
logarithm. ID.NAME=VALUE goes to one theorem only.

Examples:
  boundcheck compute                          four theorems at example values
  boundcheck compute 3.1 L1=1 c1=0.9 eta=1    the step limit alone
  boundcheck compute 2.2 L=1 Delta=1 b0=1 eps=0.1,0.01
  boundcheck compute sgd-tuned L=1 sigma=1 Delta=1 delta=0.1 --target 0.01
  boundcheck compute 2.1 --data wdbc.csv --loss logistic --standardize")]
pub(super) struct Compute {
    /// Built-in ids or aliases, files or folders; and values for their symbols
    #[arg(value_name = "THEOREM | NAME=VALUE")]
    words: Vec<String>,
    /// The significant digits to print: by default 6 in a table, and 17 in JSON and CSV
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DIGITS)))]
    digits: Option<u32>,
    /// Find the least T whose bound is at most this. Several theorems are then ranked
    #[arg(long, value_name = "BOUND", value_parser = |text: &str| parse_number(text).map(|_| text.to_owned()))]
    target: Option<String>,
    /// Constants that `estimate --out` saved. May be repeated
    #[arg(long, value_name = "FILE")]
    constants: Vec<PathBuf>,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Compute {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let Self { words, digits, target, constants, files, problem } = self;
        let (selection, problem) = (Selection::from_words(words), problem.problem());
        let request = api::Compute { selection, problem, constants, target, digits, threads: common.threads };
        let plan = request.plan()?;
        files.check(None, plan.inputs())?;
        let (run, spec) = (plan.run()?, plan.problem.as_ref().map(|problem| &problem.spec));
        let is_written = files.write(
            common,
            || report::compute_figure(&run.curves(), &run.rows, &run.overview.grids),
            |figure, provenance| report::compute_report(&run.rows, spec, &run.overview, digits, figure, provenance),
        );
        if !matches!(common.format, Format::Table | Format::Json) {
            let caveats: BTreeSet<String> = run.rows.iter().flat_map(ComputeRow::caveats).collect();
            caveats.iter().for_each(|caveat| say(&format!("note: {caveat}")));
        }
        let text = printed(common, |format| Ok(report::compute(&run.rows, &run.overview, format, digits, style)))?;
        Ok(Reply { text, status: run.status, is_written })
    }
}
