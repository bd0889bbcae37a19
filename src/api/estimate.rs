//! `estimate`: constants and assumptions, from a data set or from the record of a training run.

use std::num::NonZeroU16;
use std::path::PathBuf;

use super::problem::{Data, Dialect};
use super::request::{check_range, on_threads};
use super::results::Estimated;
use crate::data::{Log, LogColumns, counted};
use crate::error::{Error, Result};
use crate::estimate::{Estimate as Measurements, Model, Schedule};
use crate::problem::Examples;
use crate::theorem::{Shelf, Theorem, catalogue};

/// The clipping threshold of Qian et al.'s LSTM.
const THRESHOLD: f64 = 0.25;
pub(crate) const EPOCHS: u32 = 10;
pub(crate) const MAX_EPOCHS: u32 = 10_000;
pub(crate) const MAX_BATCH: usize = 1 << 30;

/// The request of [`estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// What to measure.
    pub source: Source,
    /// The batch sizes to measure at, in rows of the data or of a dump. Empty means 1.
    pub batches: Vec<usize>,
    /// The clipping threshold `eta`, at which descent is judged. Training clips at it, by default at 0.25.
    pub threshold: Option<f64>,
    /// The seed of training, by default 0.
    pub seed: u64,
    /// The threads to use, by default one for each core. The results do not depend on it.
    pub threads: Option<NonZeroU16>,
}

/// Where gradients come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A run that is made here.
    Training(Training),
    /// A run that was made elsewhere.
    Recording(Recording),
}

/// Clipped SGD on a linear model, from 0, with a checkpoint at each epoch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The data set and the loss.
    pub data: Data,
    /// The step size `alpha`, by default one over the mean squared norm of a row.
    pub step_size: Option<f64>,
    /// The epochs to train for, by default 10. With 0, the start alone is measured.
    pub epochs: u32,
}

/// The files that a training run left. It needs at least one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recording {
    /// One dump for each checkpoint, with a row for each batch's gradient: .npy, .npz or .safetensors.
    pub gradients: Vec<PathBuf>,
    /// The array of gradients, in a dump that has several.
    pub tensor: Option<String>,
    /// Tables of scalars for each batch, or of gradient norm and smoothness for each step.
    pub logs: Vec<PathBuf>,
    /// The name or number of a log's column of gradient norms, if not `grad_norm`.
    pub grad_norm_column: Option<String>,
    /// The same for local smoothness, if not `smoothness`.
    pub smoothness_column: Option<String>,
    /// The same for the learning rate, if not `lr`.
    pub lr_column: Option<String>,
    /// How to read the logs, if they can be read in two ways.
    pub dialect: Dialect,
}

/// Measures constants, finds the assumptions that fail, and says which built-in theorems can apply. It proves nothing.
///
/// ```
/// use boundcheck::api::{self, Data, Estimate, Source, Training};
///
/// let mut training = Training::new(Data::new("examples/wdbc.csv", "logistic"));
/// (training.data.standardize, training.epochs) = (true, 2);
/// let estimated = api::estimate(&Estimate::new(Source::Training(training)))?;
/// assert_eq!(estimated.checkpoints.len(), 3);
/// assert!(estimated.conclusions[0].constants["sigma"].value.to_f64() > 0.0);
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn estimate(request: &Estimate) -> Result<Estimated> {
    on_threads(request.threads, || Ok(Estimated::of(&request.measure()?, &candidate_theorems()?)))
}

/// The theorems of which an estimate says whether they can apply.
pub(crate) fn candidate_theorems() -> Result<Vec<Theorem>> {
    Ok(catalogue()?.into_iter().filter(|theorem| Shelf::of(theorem) == Shelf::Theorems).collect())
}

fn check_positive(name: &str, value: Option<f64>) -> Result<()> {
    match value.is_none_or(|value| value > 0.0 && value.is_normal()) {
        true => Ok(()),
        false => Err(Error::new(format!("`{name}` must be from 1e-307 to 1e308"))),
    }
}

impl Training {
    /// Ten epochs on this data, at the default step size.
    pub fn new(data: Data) -> Self {
        Self { data, step_size: None, epochs: EPOCHS }
    }
}

impl Estimate {
    /// A request to measure this, with one row to a batch.
    pub fn new(source: Source) -> Self {
        Self { source, batches: Vec::new(), threshold: None, seed: 0, threads: None }
    }

    /// The files that it reads.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        match &self.source {
            Source::Training(training) => vec![training.data.file.clone()],
            Source::Recording(recording) => [&recording.gradients[..], &recording.logs].concat(),
        }
    }

    pub(crate) fn measure(&self) -> Result<Measurements> {
        check_positive("threshold", self.threshold)?;
        self.batches.iter().try_for_each(|&size| check_range("batches", Some(size), 1..=MAX_BATCH))?;
        let sizes = if self.batches.is_empty() { &[1] } else { &self.batches[..] };
        match &self.source {
            Source::Training(training) => self.train(training, sizes),
            Source::Recording(recording) => self.read(recording, sizes),
        }
    }

    fn train(&self, Training { data, step_size, epochs }: &Training, sizes: &[usize]) -> Result<Measurements> {
        check_positive("step_size", *step_size)?;
        check_range("epochs", Some(*epochs), 0..=MAX_EPOCHS)?;
        if data.l1.is_some() || data.ridge.is_some() {
            return Err(Error::new("estimate trains on the loss alone, and takes neither `l1` nor `ridge`"));
        }
        let mut examples = Examples::load(&data.spec(None)?)?;
        let (rows, features) = (counted(examples.rows.len(), "row"), counted(examples.width, "feature"));
        let mut notes = vec![format!("Read {rows} of {features}, with the label in {}.", examples.label_place)];
        notes.append(&mut examples.notes);
        let model = Model::new(examples);
        let schedule = Schedule {
            step_size: step_size.unwrap_or_else(|| model.natural_step()),
            threshold: self.threshold.unwrap_or(THRESHOLD),
            epochs: *epochs as usize,
            seed: self.seed,
        };
        let mut found = Measurements::of_training(&model, sizes, schedule)?;
        found.notes.splice(..0, notes);
        Ok(found)
    }

    fn read(&self, recording: &Recording, sizes: &[usize]) -> Result<Measurements> {
        let Recording { gradients, tensor, logs, grad_norm_column, smoothness_column, lr_column, dialect } = recording;
        let [grad_norm, smoothness, rate] = [grad_norm_column, smoothness_column, lr_column].map(Option::as_deref);
        let logs = Log::load(logs, LogColumns { grad_norm, smoothness, rate }, dialect.of_tables())?;
        let dumps = match (gradients.is_empty(), self.batches.is_empty()) {
            (false, _) => Measurements::of_dumps(gradients, tensor.as_deref(), sizes)?,
            _ if logs.is_empty() => return Err(Error::new("a recording needs a dump of gradients or a log")),
            (true, true) => Measurements::empty(),
            (true, false) => return Err(Error::new("the batches of a log cannot be merged, so leave out --batch")),
        };
        Ok(Measurements { threshold: self.threshold, ..dumps.with_logs(logs)? })
    }
}
