//! Checkpoints from what a training run recorded: a dump of its batch gradients, or scalars about them.

use super::checkpoint::Batch;
use super::checkpoint::Checkpoint;
use crate::data::vector::{add, dot, norm, normalize};
use crate::data::{Dump, LoggedCheckpoint, quoted};
use crate::error::Result;

/// A checkpoint for each of `sizes`, the number of consecutive rows that make a batch.
///
/// The dump is taken a panel of columns at a time, and each panel is read twice: for its part of the full gradient,
/// then for each batch's part of the norm and the projection. So memory does not grow with the number of columns.
pub(super) fn from_dump(dump: Dump, label: &str, sizes: &[usize]) -> Result<Vec<Checkpoint>> {
    let rows = dump.rows;
    let mut mergers: Vec<Merger> = sizes.iter().map(|&size| Merger::new(size, rows)).collect();
    // The norm of the sum of all rows, over the panels so far.
    let mut total = 0.0;
    for mut layer in dump.layers {
        for panel in layer.panels() {
            let mut direction = layer.sums(&panel)?;
            let part = normalize(&mut direction);
            let grown = libm::hypot(total, part);
            let shares = if grown > 0.0 { [total / grown, part / grown] } else { [0.0; 2] };
            total = grown;
            layer.scan(&panel, |index, row| {
                mergers.iter_mut().for_each(|merger| merger.take(index, row, &direction, shares))
            })?;
            if !total.is_finite() || mergers.iter().flat_map(|merger| &merger.sums).any(|sum| !sum.norm.is_finite()) {
                return Err(layer.fault_in(&panel));
            }
        }
    }
    Ok(mergers.into_iter().map(|merger| merger.finish(label, total / rows as f64)).collect())
}

/// Adds consecutive rows into batches.
struct Merger {
    size: usize,
    rows: usize,
    pending: Vec<f64>,
    /// For the sum of each batch's rows, over the panels so far.
    sums: Vec<Batch>,
}

impl Merger {
    fn new(size: usize, rows: usize) -> Self {
        Self { size, rows, pending: Vec::new(), sums: vec![Batch::default(); rows.div_ceil(size)] }
    }

    /// `direction` is this panel's part of the full gradient, at length 1. `shares` are the lengths of the earlier
    /// panels and of this one in the full gradient so far, also at length 1.
    fn take(&mut self, index: usize, row: &[f64], direction: &[f64], [earlier, here]: [f64; 2]) {
        if self.size > 1 {
            self.pending.resize(row.len(), 0.0);
            add(&mut self.pending, row);
        }
        if (index + 1).is_multiple_of(self.size) || index + 1 == self.rows {
            let part = if self.size > 1 { &self.pending } else { row };
            let sum = &mut self.sums[index / self.size];
            sum.norm = libm::hypot(sum.norm, norm(part));
            sum.along = earlier * sum.along + here * dot(part, direction);
            self.pending.clear();
        }
    }

    /// Every row has the same weight, so the batches average to the full gradient even if the last is short.
    fn finish(self, label: &str, grad_norm: f64) -> Checkpoint {
        let weight = self.sums.len() as f64 / self.rows as f64;
        let batches = self.sums.iter().map(|sum| Batch { norm: weight * sum.norm, along: weight * sum.along });
        Checkpoint::new(label.to_owned(), self.size, grad_norm, batches.collect())
    }
}

/// Weights each batch by its examples, and adds a note if the batches are not the whole of the full gradient.
pub(super) fn from_scalars(logged: &LoggedCheckpoint, notes: &mut Vec<String>) -> Checkpoint {
    let LoggedCheckpoint { label, full_norm, batches } = logged;
    let count = batches.len() as f64;
    let mean_examples = batches.iter().map(|batch| batch.examples).sum::<f64>() / count;
    let weighted = batches.iter().map(|batch| {
        let weight = batch.examples / mean_examples;
        let along = if *full_norm > 0.0 { batch.dot_full / full_norm } else { 0.0 };
        Batch { norm: weight * batch.norm, along: weight * along }
    });
    let weighted: Vec<Batch> = weighted.collect();
    let is_whole =
        (weighted.iter().map(|batch| batch.along).sum::<f64>() / count - full_norm).abs() <= 0.01 * full_norm;
    let size = batches.iter().map(|batch| batch.examples as usize).max().unwrap_or(1);
    let mut checkpoint = Checkpoint::new(label.clone(), size, *full_norm, weighted);
    checkpoint.loss = logged.loss();
    if !is_whole {
        checkpoint.leave_one_out = None;
        notes.push(format!(
            "At checkpoint {} the batches do not average to the full gradient, so it has no leave-one-out cosine. \
             Are rows missing?",
            quoted(label)
        ));
    }
    checkpoint
}
