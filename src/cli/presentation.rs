//! The course of `verify` and of `refute`, alone or in a merge: check the outputs, run, write the files, and print.

use std::path::PathBuf;

use super::common::Common;
use super::embed::{captured, printed};
use super::files::{FileFlags, deliver};
use super::output::Kind;
use super::progress::{Bar, Spinner};
use super::regression::RegressionFlags;
use super::reply::{Reply, say};
use crate::api::{Parts, RefutePlan, VerifyPlan};
use crate::error::{Error, Result};
use crate::report::{self, Style};

#[derive(clap::Args)]
pub(super) struct VerifyOutputs {
    #[command(flatten)]
    regression: RegressionFlags,
    #[command(flatten)]
    files: FileFlags,
}

pub(super) struct RefuteOutputs {
    pub witness: Option<PathBuf>,
    pub files: FileFlags,
}

/// The files that a command reads: its own, and in a merge the parts.
fn with_parts(inputs: Vec<PathBuf>, parts: Option<&Parts>) -> impl Iterator<Item = PathBuf> {
    inputs.into_iter().chain(parts.into_iter().flat_map(|parts| parts.paths.iter().cloned()))
}

impl VerifyOutputs {
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.regression.paths().chain(self.files.paths())
    }

    /// The flags for plots and reports, unless others were given too.
    pub fn into_files(self) -> Option<FileFlags> {
        (self.regression.inputs().is_none() && self.regression.outputs().next().is_none()).then_some(self.files)
    }

    pub fn present(&self, mut plan: VerifyPlan, parts: Option<&Parts>, common: &Common, style: Style) -> Result<Reply> {
        let inputs = with_parts(plan.inputs.clone(), parts).chain(self.regression.inputs());
        self.files.check(self.regression.outputs(), inputs)?;
        let baseline = self.regression.load("verify")?;
        if self.files.wants_figure() {
            plan.keep_details();
        }
        let run = plan.run(parts.map(|parts| &parts.stored), &Bar::new())?;
        let (rows, overview) = (run.rows(), run.overview());
        let changes = self.regression.compare(baseline, || report::baseline(&rows));
        let changes = changes.as_deref();
        let is_recorded = self.regression.write(|| report::baseline(&rows), || report::junit(&rows, changes));
        let is_drawn = self.files.write(
            common,
            || report::verify_figure(&run.curves(&Bar::new()), &overview.grids),
            |figure, provenance| report::verify_report(&rows, &overview, changes, figure, provenance),
        );
        if let Some(capture) = captured() {
            capture.keep_checks(&rows, !plan.on_one_problem);
        }
        Ok(Reply {
            text: printed(common, |format| Ok(report::verify(&rows, &plan.arguments, &overview, format, style)))?,
            status: run.status(changes.unwrap_or_default()),
            is_written: is_recorded && is_drawn,
        })
    }
}

impl RefuteOutputs {
    pub fn present(
        &self,
        plan: &RefutePlan<'_>,
        parts: Option<&Parts>,
        common: &Common,
        style: Style,
    ) -> Result<Reply> {
        let witness = Kind::Witness.at(&self.witness);
        if witness.is_some() && !plan.has_one_search() {
            return Err(Error::new("--out holds one counterexample, so name one theorem and no sweep"));
        }
        self.files.check(witness, with_parts(plan.inputs(), parts))?;
        let run = match parts {
            Some(parts) => plan.run(Some(&parts.stored), &())?,
            None => plan.run(None, &Spinner::interruptible())?,
        };
        let is_saved = witness.is_none_or(|output| match run.witness() {
            Some(file) => deliver(output, Ok(file.to_owned())),
            None => {
                say(&format!("no counterexample was found, so {} was not written", output.path.display()));
                true
            }
        });
        let is_drawn = self.files.write(
            common,
            || report::refute_figure(&run.curves()),
            |figure, provenance| report::refute_report(&run.rows, figure, provenance),
        );
        if let Some(capture) = captured() {
            capture.keep_searches(&run.rows);
        }
        let text = printed(common, |format| Ok(report::refute(&run.rows, format, style)))?;
        Ok(Reply { text, status: run.status(), is_written: is_saved && is_drawn })
    }
}
