//! `boundcheck prove`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::common::{Common, seconds};
use super::embed::{captured, printed};
use super::files::{FileFlags, deliver};
use super::output::{Kind, Output};
use super::progress::Spinner;
use super::regression::RegressionFlags;
use super::reply::{Reply, say};
use crate::analysis::Baseline;
use crate::api::{self, ProveRun, Selection};
use crate::error::{Error, Result};
use crate::prove::Certificate;
use crate::report::{self, Style};

/// Search for a proof, and check it in exact arithmetic
#[derive(clap::Args)]
#[command(after_help = "\
The proof is for every admissible value of what is not given. Where none is
found, the values of the theorem's checks are tried. Ctrl-C reports what is
settled so far.

Examples:
  boundcheck prove mine.yaml --out proof.json --report proof.html
  boundcheck prove gd-convex L=1 R=1 h=1 T=5        the exact worst case here
  boundcheck prove gd-convex L=1 R=1 T=5 h=0.5,1    which step is best?
  boundcheck prove --check proof.json")]
pub(super) struct Prove {
    /// Built-in ids or aliases, files or folders; and the values to prove them at
    #[arg(value_name = "THEOREM | NAME=VALUE", required_unless_present = "check")]
    words: Vec<String>,
    /// Give up after about this long for each row [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Write the certificate; or if the theorem is violated, the counterexample as a theorem file
    #[arg(long, value_name = "CERTIFICATE")]
    out: Option<PathBuf>,
    /// Check a certificate, with no search
    #[arg(long, value_name = "CERTIFICATE", conflicts_with_all = ["words", "time", "out"])]
    check: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
struct Outputs {
    #[command(flatten)]
    regression: RegressionFlags,
    #[command(flatten)]
    files: FileFlags,
}

impl Prove {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        if let Some(path) = &self.check {
            return self.check(path, common, style);
        }
        let selection = Selection::from_words(&self.words);
        let plan = api::Prove { selection, time: self.time, threads: common.threads }.plan()?;
        let out = Kind::Evidence.at(&self.out);
        if out.is_some() && !plan.has_one_row() {
            return Err(Error::new("--out holds one certificate, so name one theorem and no sweep"));
        }
        let baseline = self.outputs.prepare(out, plan.inputs(), plan.has_a_sweep())?;
        let run = plan.run(&Spinner::interruptible())?;
        let is_saved = out.is_none_or(|output| {
            let (outcome, path) = (&run.rows[0].outcome, output.path.display());
            match outcome.counterexample().map(|found| found.file.clone()).or_else(|| outcome.certificate()) {
                Some(text) => deliver(output, Ok(text)),
                None => {
                    say(&format!("the claim is neither proved nor violated, so {path} was not written"));
                    true
                }
            }
        });
        let text = printed(common, |format| report::prove(&run.rows, format, style))?;
        let reply = self.outputs.deliver(&run, baseline, common, text);
        Ok(Reply { is_written: reply.is_written && is_saved, ..reply })
    }

    fn check(&self, path: &Path, common: &Common, style: Style) -> Result<Reply> {
        let baseline = self.outputs.prepare(None, vec![path.to_owned()], false)?;
        let certificate = Certificate::load(path)?;
        let run = ProveRun::checking(&certificate);
        let text = printed(common, |format| report::checked(&run.rows, format, style))?;
        Ok(self.outputs.deliver(&run, baseline, common, text))
    }
}

impl Outputs {
    /// Checks all outputs against the inputs, and reads the baseline.
    fn prepare(&self, out: Option<Output<'_>>, inputs: Vec<PathBuf>, has_a_sweep: bool) -> Result<Option<Baseline>> {
        if self.files.wants_plot() && !has_a_sweep {
            return Err(
                Error::new("--plot draws the worst case along a sweep").with_help("give one, such as T=1,2,5,10")
            );
        }
        let own = out.into_iter().chain(self.regression.outputs());
        self.files.check(own, inputs.into_iter().chain(self.regression.inputs()))?;
        self.regression.load("prove")
    }

    /// Writes the files, and makes the reply that prints this text.
    fn deliver(&self, run: &ProveRun<'_>, baseline: Option<Baseline>, common: &Common, text: String) -> Reply {
        let changes = self.regression.compare(baseline, || report::proof_baseline(&run.rows));
        let changes = changes.as_deref();
        let is_recorded =
            self.regression.write(|| report::proof_baseline(&run.rows), || report::proof_junit(&run.rows, changes));
        let is_drawn = self.files.write(
            common,
            || report::prove_figure(&run.rows),
            |figure, provenance| report::prove_report(&run.rows, changes, figure, provenance),
        );
        if let Some(capture) = captured() {
            capture.keep_proofs(&run.rows);
        }
        Reply { text, status: run.status_with(changes.unwrap_or_default()), is_written: is_recorded && is_drawn }
    }
}
