//! The rows and labels of a `data` problem, read and made ready for its loss.

use std::path::Path;

use super::loss::{LOSSES, LabelUse, Loss};
use super::spectrum::SparseRow;
use crate::data::{Dataset, Decimal, Dialect, Roles};
use crate::error::{Error, Result};
use crate::problem::read::{self, MAX_DIMENSION};
use crate::spec::{ProblemSpec, Text};

/// The most numbers in a data set that is standardized.
const MAX_DENSE: usize = 100_000_000;
/// The least weight, as a share of the largest. It keeps weighted squares clear of underflow.
const LIGHTEST: f64 = 1e-20;

pub(crate) struct Examples {
    pub loss: &'static Loss,
    /// Already multiplied by their labels, where the loss uses signs.
    pub rows: Vec<SparseRow>,
    pub labels: Vec<f64>,
    /// With a mean of 1, up to rounding. None if all rows count alike.
    pub weights: Option<Vec<f64>>,
    /// Where in the file the labels are.
    pub label_place: String,
    pub width: usize,
    pub notes: Vec<String>,
    /// What messages call a column.
    pub title: Box<dyn Fn(usize) -> String + Send + Sync>,
}

impl Examples {
    pub fn load(spec: &ProblemSpec) -> Result<Self> {
        let loss = read::required(&spec.loss, "loss", spec)?.choose("loss", &LOSSES, |loss| loss.name)?;
        let file = read::required(&spec.file, "file", spec)?;
        let (standardize, header) = (read::truth(&spec.standardize)? == Some(true), read::truth(&spec.header)?);
        let mark = |text: &Text| text.choose("decimal mark", &Decimal::NAMED, |(name, _)| name).map(|(_, mark)| *mark);
        let decimal = spec.decimal.as_ref().map(mark).transpose()?;
        let path = Path::new(file.origin()).parent().unwrap_or(Path::new("")).join(&**file);
        let weights = spec.weights.as_ref().map(|weights| weights.column(file)).transpose()?;
        let [label, dropped, kept] = [&spec.label, &spec.drop, &spec.keep].map(Option::as_deref);
        let roles = Roles { label, weights, dropped, kept };
        let keep_totals = read::truth(&spec.keep_totals)? == Some(true);
        let mut dataset = Dataset::load(&path, roles, Dialect { header, decimal, keep_totals })?;
        if dataset.width > MAX_DIMENSION {
            let width = dataset.width;
            return Err(file.error(format!("this data set has {width} columns, and the limit is {MAX_DIMENSION}")));
        }
        if standardize && dataset.rows.len() * dataset.width > MAX_DENSE {
            let (rows, width) = (dataset.rows.len(), dataset.width);
            let message =
                format!("standardizing makes these {rows} by {width} numbers dense, and the limit is {MAX_DENSE}");
            return Err(file.error(message).with_help("leave it out, or scale the columns without centering them"));
        }
        if standardize {
            dataset.standardize();
        }
        Self::new(dataset, loss, read::truth(&spec.keep_labels)? == Some(true))
    }

    pub fn new(dataset: Dataset, loss: &'static Loss, keep_labels: bool) -> Result<Self> {
        let title = Box::new(dataset.titles());
        let Dataset { mut rows, width, labels, weights, mut notes, .. } = dataset;
        let label_place = labels.place().to_owned();
        let labels = match loss.labels {
            LabelUse::Sign if keep_labels => {
                let cause = format!("the {} loss takes its two labels as -1 and +1, so they cannot be kept", loss.name);
                Err(Error::new(cause).with_help("leave out --keep-labels"))
            }
            LabelUse::Sign => labels.signs(),
            LabelUse::Target if keep_labels => labels.unchanged(),
            LabelUse::Target => {
                notes.extend(labels.recoding());
                labels.targets()
            }
            LabelUse::Count => labels.counts(),
        }?;
        if loss.labels == LabelUse::Sign {
            rows.iter_mut().zip(&labels).for_each(|(row, sign)| row.iter_mut().for_each(|(_, value)| *value *= sign));
        }
        let weights = weights.map(normalized).transpose()?;
        Ok(Self { loss, rows, labels, weights, label_place, width, notes, title })
    }
}

/// Positive weights, scaled to a mean of 1.
fn normalized(weights: Vec<f64>) -> Result<Vec<f64>> {
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    let shares = Vec::from_iter(weights.iter().map(|weight| weight / heaviest));
    if shares.iter().any(|&share| share < LIGHTEST) {
        let cause = format!("some weights are below {LIGHTEST:e} of the largest");
        return Err(Error::new(cause).with_help("make them 0, which drops their rows"));
    }
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    Ok(shares.iter().map(|share| share / mean).collect())
}
