//! The flags that make a command a regression test: a baseline to save or to compare with, and a JUnit file.

use std::path::PathBuf;

use rug::Rational;

use super::files::deliver;
use super::output::{Kind, Output};
use super::reply::say;
use crate::analysis::{Baseline, Change};
use crate::error::Result;
use crate::exact::parse_number;
use crate::report;

#[derive(clap::Args)]
#[command(next_help_heading = "Regression tests")]
pub(super) struct RegressionFlags {
    /// Compare with a saved baseline or an earlier `--format json`, and exit with 1 if a statement or a result has changed
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write a baseline: the statements, and those parts of the results that --baseline compares
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    /// The share by which a result may move from the baseline, besides any sampling error [default: 1e-6]
    #[arg(long, value_name = "SHARE", value_parser = tolerance, requires = "baseline")]
    tolerance: Option<Rational>,
    /// Write the verdicts, and any changes from the baseline, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

fn tolerance(text: &str) -> std::result::Result<Rational, String> {
    Some(parse_number(text)?).filter(|share| *share >= 0).ok_or_else(|| "expected a nonnegative number".to_owned())
}

impl RegressionFlags {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.baseline.iter_mut().chain(&mut self.save_baseline).chain(&mut self.junit)
    }

    pub fn inputs(&self) -> Option<PathBuf> {
        self.baseline.clone()
    }

    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        Kind::Baseline.at(&self.save_baseline).into_iter().chain(Kind::Junit.at(&self.junit))
    }

    /// The baseline, which this command must have written.
    pub fn load(&self, command: &str) -> Result<Option<Baseline>> {
        self.baseline.as_deref().map(|path| Baseline::load(path, command)).transpose()
    }

    /// Says what has changed since the baseline, if there is one.
    pub fn compare(&self, baseline: Option<Baseline>, now: impl FnOnce() -> Baseline) -> Option<Vec<Change>> {
        let changes = baseline?.changes(now(), self.tolerance.as_ref());
        changes.iter().for_each(|change| say(&format!("changed: {}", report::change_in_words(change))));
        Some(changes)
    }

    /// Writes the files that were asked for, and says whether it could.
    pub fn write(&self, now: impl FnOnce() -> Baseline, junit: impl FnOnce() -> String) -> bool {
        let has_baseline =
            Kind::Baseline.at(&self.save_baseline).is_none_or(|output| deliver(output, Ok(now().to_text())));
        Kind::Junit.at(&self.junit).is_none_or(|output| deliver(output, Ok(junit()))) && has_baseline
    }
}
