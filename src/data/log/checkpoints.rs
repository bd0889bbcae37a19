//! A log with a row for each batch at each checkpoint: its gradient's norm, and the dot product with the full gradient.

use super::scalar::{LogColumns, Scalar};
use crate::data::table::Table;
use crate::data::text::{error_at, quoted};
use crate::error::{Error, Result};

/// How far rounding in a log may push a cosine past 1.
const ROUNDING: f64 = 1e-3;

#[derive(Debug)]
pub(crate) struct LoggedCheckpoint {
    pub label: String,
    pub full_norm: f64,
    pub batches: Vec<LoggedBatch>,
}

/// The gradient of a batch's mean loss: its norm, and its dot product with the full gradient.
#[derive(Debug)]
pub(crate) struct LoggedBatch {
    pub examples: f64,
    pub norm: f64,
    pub dot_full: f64,
    pub loss: Option<f64>,
}

impl LoggedCheckpoint {
    /// The mean loss over the examples, if every batch has its own.
    pub fn loss(&self) -> Option<f64> {
        let total: Option<f64> = self.batches.iter().map(|batch| Some(batch.loss? * batch.examples)).sum();
        Some(total? / self.batches.iter().map(|batch| batch.examples).sum::<f64>()).filter(|loss| loss.is_finite())
    }
}

/// Every batch is part of the full gradient, so here no row may be dropped.
pub(super) fn read(table: &Table, columns: LogColumns<'_>) -> Result<Vec<LoggedCheckpoint>> {
    let fault = |row: usize, cause: String| error_at(&table.file, table.rows[row].line, cause);
    let complete = |column: usize, least: f64| -> Result<Vec<f64>> {
        let checked = |(row, value): (usize, Option<f64>)| match value {
            Some(value) if value >= least => Ok(value),
            Some(_) => Err(fault(row, format!("{} is negative", table.title(column)))),
            None => Err(fault(row, format!("{} has no value", table.title(column)))),
        };
        table.numbers(column)?.into_iter().enumerate().map(checked).collect()
    };
    let norms = Scalar::GradNorm.column(table, columns).ok_or_else(|| Scalar::GradNorm.lacking_in(table, columns))?;
    let (norms, dots) = (complete(norms, 0.0)?, complete(table.column("dot_full")?, f64::MIN)?);
    let lacking = || Error::new(format!("{} has the column `dot_full`, so it needs `full_grad_norm` too", table.file));
    let full_norms = complete(table.find("full_grad_norm").ok_or_else(lacking)?, 0.0)?;
    let examples = table.find("n_examples").map(|column| complete(column, 0.0)).transpose()?;
    let losses = Scalar::Loss.column(table, columns).and_then(|column| table.any_numbers(column).ok());
    let labels = table.find("checkpoint");

    let mut checkpoints: Vec<LoggedCheckpoint> = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let (label, full_norm) = (labels.map_or("0", |column| &row.cells[column]), full_norms[index]);
        let examples = examples.as_ref().map_or(1.0, |examples| examples[index]);
        let loss = losses.as_ref().and_then(|losses| losses[index]);
        let batch = LoggedBatch { examples, norm: norms[index], dot_full: dots[index], loss };
        if examples < 1.0 {
            return Err(fault(index, "`n_examples` must be at least 1".to_owned()));
        }
        if batch.dot_full.abs() > batch.norm * full_norm * (1.0 + ROUNDING) {
            return Err(fault(index, "`dot_full` exceeds the product of the two norms".to_owned())
                .with_help("log the norm before clipping, and at the same weights as the full gradient"));
        }
        match checkpoints.iter_mut().rfind(|checkpoint| checkpoint.label == label) {
            None => checkpoints.push(LoggedCheckpoint { label: label.to_owned(), full_norm, batches: vec![batch] }),
            Some(checkpoint) if (checkpoint.full_norm - full_norm).abs() <= ROUNDING * full_norm => {
                checkpoint.batches.push(batch);
            }
            Some(_) => {
                return Err(fault(index, format!("checkpoint {} has a second `full_grad_norm`", quoted(label)))
                    .with_help("give each checkpoint a label of its own"));
            }
        }
    }
    Ok(checkpoints)
}
