//! Logs of a training run: scalars about each batch's gradient, or the gradient's norm and smoothness at each step.

mod checkpoints;
mod json;
mod scalar;
mod steps;

use std::path::{Path, PathBuf};

pub(crate) use checkpoints::LoggedCheckpoint;
pub(crate) use scalar::LogColumns;
pub(crate) use steps::LoggedStep;

use super::table::{Dialect, Table};
use super::text::read_text;
use crate::error::Result;
use steps::Readings;

#[derive(Debug)]
pub(crate) struct Log {
    pub entries: Entries,
    /// The training losses at the steps of the run, in order, where they were logged.
    pub losses: Vec<f64>,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Entries {
    Checkpoints(Vec<LoggedCheckpoint>),
    Steps(Vec<LoggedStep>),
}

fn table(path: &Path, dialect: Dialect) -> Result<Table> {
    let (file, text) = (path.display().to_string(), read_text(path)?);
    if json::recognizes(&text) { json::read(&file, &text) } else { Table::parse(&file, &text, dialect) }
}

impl Log {
    /// A log for each run. Files that each hold some scalars of one run are joined by their steps.
    pub fn load(paths: &[PathBuf], columns: LogColumns<'_>, dialect: Dialect) -> Result<Vec<Self>> {
        let (mut logs, mut parts) = (Vec::new(), Vec::new());
        for path in paths {
            let mut table = table(path, dialect)?;
            if columns.smoothness.is_none() && table.find("dot_full").is_some() {
                let entries = Entries::Checkpoints(checkpoints::read(&table, columns)?);
                logs.push(Self { entries, losses: Vec::new(), notes: std::mem::take(&mut table.notes) });
            } else {
                parts.extend(Readings::of(table, path, columns)?);
            }
        }
        for run in steps::runs(parts)? {
            logs.push(run.into_log()?);
        }
        Ok(logs)
    }
}
