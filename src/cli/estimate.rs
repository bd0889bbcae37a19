//! `boundcheck estimate`

use std::path::PathBuf;

use clap::{ArgGroup, value_parser};

use super::common::Common;
use super::embed::{captured, printed};
use super::output::{Kind, check_outputs};
use super::problem::{DialectFlags, RowFlags};
use super::reply::{Reply, say};
use crate::api::{self, EPOCHS, MAX_BATCH, MAX_EPOCHS, Recording, Source, Training};
use crate::error::Result;
use crate::exact::{parse_count, parse_number};
use crate::report::{self, Style};

const OF_TRAINING: [&str; 9] =
    ["loss", "label", "drop", "keep", "weights", "keep_labels", "standardize", "alpha", "epochs"];

/// Measure constants and assumptions on a data set or on a recorded training run
#[derive(clap::Args)]
#[command(group = ArgGroup::new("input").required(true).multiple(true), after_help = "\
Examples:
  boundcheck estimate --data wdbc.csv --loss logistic --standardize --batch 1,8,32
  boundcheck estimate --gradients epoch_*.npy --batch 1,2,4 --plot figure.svg
  boundcheck estimate --log steps.csv --out c.json
  boundcheck compute 3.1 --constants c.json c1=0.6 eta=0.25")]
pub(super) struct Estimate {
    /// Train on this data set with clipped SGD, and measure at each epoch
    #[arg(long, value_name = "FILE", group = "input", requires = "loss", conflicts_with_all = ["gradients", "log"])]
    data: Option<PathBuf>,
    /// Dumps with a row for each batch's gradient, one a checkpoint: .npy, .npz or .safetensors
    #[arg(long, value_name = "FILE", group = "input", num_args = 1..)]
    gradients: Vec<PathBuf>,
    /// Logs in CSV or JSON: scalars for each batch, or gradient norm and smoothness for each step
    #[arg(long, value_name = "FILE", group = "input", num_args = 1..)]
    log: Vec<PathBuf>,
    /// The rows of the data or of a dump in one batch, by default 1
    #[arg(long, value_name = "B,..", value_delimiter = ',', value_parser = |text: &str| parse_count(text, MAX_BATCH))]
    batch: Vec<usize>,
    /// The clipping threshold, at which descent is judged; with --data by default 0.25
    #[arg(long, value_name = "VALUE", value_parser = positive)]
    eta: Option<f64>,
    /// Save the constants, at the first batch size, for `compute --constants`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the cosines, the norms and the envelope: as FILE.svg, FILE.png or FILE.pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingFlags,
    #[command(flatten)]
    names: NameFlags,
    #[command(flatten)]
    dialect: DialectFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With --data")]
#[command(group = ArgGroup::new("training").args(OF_TRAINING).multiple(true).conflicts_with_all(["gradients", "log"]))]
struct TrainingFlags {
    #[command(flatten)]
    rows: RowFlags,
    /// The step size, by default one over the mean squared norm of a row
    #[arg(long, value_name = "VALUE", value_parser = positive)]
    alpha: Option<f64>,
    /// The epochs to train for; 0 measures the start alone
    #[arg(long, value_name = "N", default_value_t = EPOCHS)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_EPOCHS)))]
    epochs: u32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Names in dumps and logs")]
#[group(conflicts_with = "data")]
struct NameFlags {
    /// The array of gradients in a dump that has several, or those of its layers as A,B or PREFIX*
    #[arg(long, value_name = "NAME", requires = "gradients")]
    tensor: Option<String>,
    /// The name or number of the log's column of gradient norms, if not grad_norm
    #[arg(long, value_name = "COLUMN", requires = "log")]
    grad_norm_column: Option<String>,
    /// The same for local smoothness, if not smoothness
    #[arg(long, value_name = "COLUMN", requires = "log")]
    smoothness_column: Option<String>,
    /// The same for the learning rate, if not lr
    #[arg(long, value_name = "COLUMN", requires = "log")]
    lr_column: Option<String>,
}

fn positive(text: &str) -> std::result::Result<f64, String> {
    let value = rug::Float::with_val(f64::MANTISSA_DIGITS, parse_number(text)?).to_f64();
    if value > 0.0 && value.is_normal() { Ok(value) } else { Err("it must be from 1e-307 to 1e308".to_owned()) }
}

impl Estimate {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let TrainingFlags { rows, alpha: step_size, epochs } = self.training;
        let NameFlags { tensor, grad_norm_column, smoothness_column, lr_column } = self.names;
        let (gradients, logs, dialect) = (self.gradients, self.log, self.dialect.dialect());
        let source = match rows.data(self.data, dialect) {
            Some(data) => Source::Training(Training { data, step_size, epochs }),
            None => Source::Recording(Recording {
                gradients,
                tensor,
                logs,
                grad_norm_column,
                smoothness_column,
                lr_column,
                dialect,
            }),
        };
        let Common { seed, threads, .. } = *common;
        let request = api::Estimate { source, batches: self.batch, threshold: self.eta, seed, threads };
        let (out, plot) = (Kind::Constants.at(&self.out), Kind::Plot.at(&self.plot));
        check_outputs([out, plot], request.inputs())?;
        let found = request.measure()?;
        if let Some(out) = out {
            let findings = found.findings();
            out.write(report::constants_file(&findings[0]))?;
            if let Some(size) = findings[0].batch.filter(|_| findings.len() > 1) {
                say(&format!(
                    "note: {} has the constants for {}",
                    out.path.display(),
                    report::batch_size(found.source, size)
                ));
            }
        }
        if let Some(plot) = plot {
            plot.write(report::Picture::named(plot.path).of(report::estimate_figure(&found))?)?;
        }
        if !matches!(common.format, report::Format::Table | report::Format::Json) {
            found.notes.iter().for_each(|note| say(&format!("note: {note}")));
        }
        if let Some(capture) = captured() {
            capture.keep_figure(report::estimate_figure(&found));
        }
        let theorems = api::candidate_theorems()?;
        printed(common, |format| Ok(report::estimate(&found, &theorems, format, style))).map(Reply::from)
    }
}
