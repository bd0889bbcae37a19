//! Measures constants and assumptions on a data set or on the record of a training run.
//!
//! Nothing here is a proof. A run can refute an assumption, but shows it only at the points that it visited.

mod checkpoint;
mod envelope;
mod findings;
mod recorded;
mod sample;
mod saved;
#[cfg(test)]
mod tests;
mod training;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use envelope::{Envelope, Fit};
pub(crate) use findings::{Findings, MEASURED, Outlook};
pub(crate) use sample::Sample;
pub(crate) use saved::Saved;
pub(crate) use training::{Model, Schedule};

use crate::data::{Dump, Entries, Log, LoggedStep};
use crate::error::{Error, Result};
use crate::problem::Loss;
use envelope::{ENOUGH, Secant};

/// A log with more learning rates than this follows a schedule, and is fitted as a whole.
const MOST_PHASES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Training(&'static Loss, Schedule),
    /// Batch sizes count rows of the dumps.
    Dumps,
    Logs,
}

#[derive(Debug)]
pub(crate) struct Estimate {
    pub source: Source,
    /// Those of one batch size are consecutive.
    pub checkpoints: Vec<Checkpoint>,
    /// The fit to all points, then one for each phase of training if there are several.
    pub fits: Vec<Fit>,
    /// The clipping threshold at which to ask whether the expected step descends.
    pub threshold: Option<f64>,
    /// The training losses of each logged run that has them, in the order of its steps.
    pub losses: Vec<Vec<f64>>,
    pub notes: Vec<String>,
}

impl Estimate {
    /// Trains once for each batch size.
    pub fn of_training(model: &Model, sizes: &[usize], schedule: Schedule) -> Result<Self> {
        let sizes = distinct(sizes.iter().map(|&size| size.min(model.rows())));
        let runs: Vec<_> = sizes.par_iter().map(|&size| model.train(size, schedule)).collect();
        let (checkpoints, secants): (Vec<_>, Vec<_>) = runs.into_iter().collect::<Result<_>>()?;
        let all = secants.concat();
        let phases = sizes.iter().map(|size| format!("batch {size}")).zip(secants).collect();
        let (source, threshold) = (Source::Training(model.loss, schedule), Some(schedule.threshold));
        let short_batch = |&size: &usize| {
            let rest = model.rows() % size;
            (1..=size / 2).contains(&rest).then(|| {
                format!("With batches of {size}, the last has only {rest}. It weighs that much less, which can set c2.")
            })
        };
        let notes = sizes.iter().filter_map(short_batch).collect();
        Ok(Self {
            source,
            checkpoints: checkpoints.concat(),
            fits: fits(all, phases),
            threshold,
            notes,
            ..Self::empty()
        })
    }

    /// One dump for each checkpoint, with `sizes` of its rows to a batch.
    pub fn of_dumps(paths: &[PathBuf], tensor: Option<&str>, sizes: &[usize]) -> Result<Self> {
        let sizes = distinct(sizes.iter().copied());
        let (mut checkpoints, mut notes) = (Vec::new(), Vec::new());
        for (path, label) in paths.iter().zip(labels(paths)) {
            let mut dump = Dump::open(path, tensor)?;
            if let Some(size) = sizes.iter().find(|&&size| size > dump.rows) {
                return Err(Error::new(format!("cannot merge {size} rows of {}, which has {}", dump.name, dump.rows))
                    .with_help("with --gradients, --batch counts rows of the dump, not examples"));
            }
            notes.extend(dump.note.take());
            checkpoints.extend(recorded::from_dump(dump, &label, &sizes)?);
        }
        checkpoints.sort_by_key(|checkpoint| sizes.iter().position(|&size| size == checkpoint.batch));
        notes.dedup();
        Ok(Self { source: Source::Dumps, checkpoints, notes, ..Self::empty() })
    }

    pub fn empty() -> Self {
        Self {
            source: Source::Logs,
            checkpoints: Vec::new(),
            fits: Vec::new(),
            threshold: None,
            losses: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds the checkpoints of logs of scalars, and the fits to the steps of training logs.
    pub fn with_logs(mut self, logs: Vec<Log>) -> Result<Self> {
        let mut steps = Vec::new();
        for Log { entries, losses, notes } in logs {
            self.losses.extend(Some(losses).filter(|losses| !losses.is_empty()));
            self.notes.extend(notes);
            match (entries, self.source) {
                (Entries::Steps(logged), _) => steps.extend(logged),
                (Entries::Checkpoints(logged), Source::Logs) => {
                    self.checkpoints.extend(logged.iter().map(|one| recorded::from_scalars(one, &mut self.notes)));
                    self.checkpoints.sort_by_key(|checkpoint| checkpoint.batch);
                }
                (Entries::Checkpoints(_), _) => {
                    return Err(Error::new("a log of scalars and a dump measure the same thing")
                        .with_help("give one of them, with the log of smoothness if there is one"));
                }
            }
        }
        self.fits = fits(steps.iter().map(secant).collect(), phases(&steps));
        Ok(self)
    }

    /// The checkpoints, a batch size at a time.
    pub fn series(&self) -> impl Iterator<Item = &[Checkpoint]> {
        self.checkpoints.chunk_by(|a, b| a.batch == b.batch)
    }

    /// A line over every point. Where training had phases, it has the largest L0 and the largest L1 of any. A fit to
    /// the pooled points can hide the growth within each phase, and a smaller L1 would allow a larger step.
    pub fn envelope(&self) -> Option<Envelope> {
        let (all, phases) = self.fits.split_first()?;
        Some(phases.iter().map(|fit| fit.envelope).reduce(Envelope::covering).unwrap_or(all.envelope))
    }
}

fn distinct(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut seen = HashSet::new();
    sizes.filter(|&size| seen.insert(size)).collect()
}

/// The files' names, or their whole paths if the names do not tell them apart.
fn labels(paths: &[PathBuf]) -> Vec<String> {
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let names_differ = paths.iter().map(|path| name(path)).collect::<HashSet<_>>().len() == paths.len();
    paths.iter().map(|path| if names_differ { name(path) } else { path.display().to_string() }).collect()
}

fn secant(step: &LoggedStep) -> Secant {
    Secant { grad_norm: step.grad_norm, smoothness: step.smoothness }
}

/// The steps of each learning rate, if there are few rates and every step has one.
fn phases(steps: &[LoggedStep]) -> Vec<(String, Vec<Secant>)> {
    let mut phases: Vec<(f64, Vec<Secant>)> = Vec::new();
    for step in steps {
        match (phases.iter().position(|(rate, _)| Some(*rate) == step.rate), step.rate) {
            (Some(known), _) => phases[known].1.push(secant(step)),
            (None, Some(rate)) if phases.len() < MOST_PHASES => phases.push((rate, vec![secant(step)])),
            (None, _) => return Vec::new(),
        }
    }
    phases.into_iter().map(|(rate, points)| (format!("lr {rate}"), points)).collect()
}

fn fits(all: Vec<Secant>, mut phases: Vec<(String, Vec<Secant>)>) -> Vec<Fit> {
    if phases.len() < 2 || phases.iter().any(|(_, points)| points.len() < ENOUGH) {
        phases.clear();
    }
    let sets = std::iter::once(("all".to_owned(), all)).chain(phases);
    sets.filter(|(_, points)| !points.is_empty()).map(|(label, points)| Fit::new(label, points)).collect()
}
