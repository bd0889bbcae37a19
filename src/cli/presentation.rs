//! What becomes of the outcomes of `verify`: its text, its files and its exit status.

use std::path::PathBuf;

use rug::Rational;

use super::files::{FileFlags, deliver};
use super::progress::Bar;
use super::{Common, Reply, Status, say};
use crate::analysis::CheckRow;
use crate::error::Result;
use crate::exact::parse_number;
use crate::report::{self, Baseline, Overview, Style};
use crate::simulate::Options;
use crate::theorem::Verdict;
use crate::verify::{Job, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Regression tests")]
pub(super) struct OutputFlags {
    /// Compare with an earlier `--format json`, and exit with 1 if a statement or a result has changed
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The share by which a measure may move from the baseline, besides sampling error [default: 1e-6]
    #[arg(long, value_name = "SHARE", value_parser = tolerance, requires = "baseline")]
    tolerance: Option<Rational>,
    /// Write the verdicts, and any changes from the baseline, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    files: FileFlags,
}

/// Outputs that have been found writable, with the baseline read.
pub(super) struct Presentation<'a> {
    flags: &'a OutputFlags,
    baseline: Option<Baseline>,
    /// Whether all theorems run on the user's problem, so that they can be compared.
    on_one_problem: bool,
}

fn tolerance(text: &str) -> std::result::Result<Rational, String> {
    Some(parse_number(text)?).filter(|share| *share >= 0).ok_or_else(|| "expected a nonnegative number".to_owned())
}

fn status(outcome: &Outcome) -> Status {
    match outcome.verdict {
        _ if outcome.as_expected() => Status::Fine,
        Verdict::Holds | Verdict::Violated => Status::Violated,
        Verdict::NotApplicable => Status::NotApplicable,
        Verdict::Undecided => Status::Undecided,
    }
}

impl OutputFlags {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.baseline.iter_mut().chain(&mut self.junit).chain(self.files.paths())
    }

    /// The flags for plots and reports, unless others were given too.
    pub fn into_files(self) -> Option<FileFlags> {
        (self.baseline.is_none() && self.junit.is_none()).then_some(self.files)
    }

    /// Does all that can fail, so that it fails before the runs.
    pub fn prepare(&self, inputs: impl Iterator<Item = PathBuf>, on_one_problem: bool) -> Result<Presentation<'_>> {
        self.files.check(self.junit.as_ref(), inputs.chain(self.baseline.clone()))?;
        let baseline = self.baseline.as_deref().map(Baseline::load).transpose()?;
        Ok(Presentation { flags: self, baseline, on_one_problem })
    }
}

impl Presentation<'_> {
    /// Plots need details, and so does the summary of a sweep.
    pub fn wants_details(&self, jobs: &[Job]) -> bool {
        self.flags.files.wants_figure() || jobs.iter().any(|job| !job.swept.is_empty())
    }

    /// `options` are those that the rows were run with. The curves of a plot take further runs.
    pub fn reply(&self, rows: &[CheckRow<'_>], options: &Options<'_>, common: &Common, style: Style) -> Reply {
        let OutputFlags { tolerance, junit, files, .. } = self.flags;
        let overview = Overview::of_rows(rows, self.on_one_problem);
        let changes = self.baseline.as_ref().map(|baseline| baseline.changes(rows, tolerance.as_ref()));
        let changes = changes.as_deref();
        changes.into_iter().flatten().for_each(|change| say(&format!("changed: {change}")));
        let changed = changes.and_then(<[_]>::first).map(|_| Status::Violated);
        let junit = junit.as_ref().map(|path| deliver(path, Ok(report::junit(rows, changes))));
        let drawn = files.write(
            common,
            || report::verify_figure(rows, &Options { progress: &Bar::new(), ..*options }),
            |figure, provenance| report::verify_report(rows, (&overview, changes), figure, provenance),
        );
        Reply {
            text: report::verify(rows, &overview, common.format, style),
            status: rows.iter().map(|row| status(row.outcome)).chain(changed).chain(junit).fold(drawn, Status::max),
        }
    }
}
