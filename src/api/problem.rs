//! A problem of the user's, to take the place of those in a theorem's checks.

use std::path::{Path, PathBuf};

use crate::data;
use crate::error::{Error, Result};
use crate::spec::{Node, ProblemSpec, Text};

/// A function to minimise, with a start. It supplies the constants of a theorem's assumptions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// A problem file.
    File(PathBuf),
    /// The mean loss of a linear model on a data set.
    Data {
        /// The data set and the loss.
        data: Data,
        /// The rows in one component, by default 1.
        batch: Option<usize>,
    },
}

/// A data set, as LIBSVM, ARFF or delimited text, with a loss on each row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Data {
    /// Its file.
    pub file: PathBuf,
    /// The name of the loss, such as `logistic`.
    pub loss: String,
    /// The name or number of the label's column, by default one named `label` or `target`, or else the last.
    pub label: Option<String>,
    /// Columns to leave out, by name or number.
    pub drop: Vec<String>,
    /// Columns to use as features, though they look like row numbers or vary only by rounding.
    pub keep: Vec<String>,
    /// The name or number of a column of sample weights. The function is then the weighted mean of the losses.
    pub weights: Option<String>,
    /// Whether two numeric labels stay as they are under a regression loss, and do not become -1 and +1.
    pub keep_labels: bool,
    /// Whether to give each column mean 0 and standard deviation 1.
    pub standardize: bool,
    /// The weight W of the regularizer `W*sum(abs(x))`, as exact text such as `0.01` or `1/3`. `estimate` refuses it.
    pub l1: Option<String>,
    /// The same for `W*norm(x)^2/2`, which is added to every component.
    pub ridge: Option<String>,
    /// How to read the file, if it can be read in two ways.
    pub dialect: Dialect,
}

/// Answers for a table that can be read in two ways. `None` leaves the question to the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// Whether the first row is a header.
    pub header: Option<bool>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// Whether rows that look like totals are data.
    pub keep_totals: bool,
}

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1.5`
    Point,
    /// `1,5`
    Comma,
}

/// A problem that has been read, though its data has not.
pub(crate) struct NamedProblem {
    /// What results call it.
    pub name: String,
    pub spec: ProblemSpec,
    /// Its own file, and that of its data.
    pub files: Vec<PathBuf>,
}

impl Dialect {
    /// From the words of `--header` and `--decimal`, and from `--keep-totals`.
    pub(crate) fn named(header: Option<&str>, decimal: Option<&str>, keep_totals: bool) -> Self {
        let decimal = decimal.map(|mark| if mark == "comma" { DecimalMark::Comma } else { DecimalMark::Point });
        Self { header: header.map(|answer| answer == "yes"), decimal, keep_totals }
    }

    pub(super) fn of_tables(self) -> data::Dialect {
        let mark = |mark| if mark == DecimalMark::Comma { data::Decimal::Comma } else { data::Decimal::Point };
        data::Dialect { header: self.header, decimal: self.decimal.map(mark), keep_totals: self.keep_totals }
    }
}

impl Data {
    /// The data in this file as it stands, with its label in the last column.
    pub fn new(file: impl Into<PathBuf>, loss: impl Into<String>) -> Self {
        let (file, loss) = (file.into(), loss.into());
        Self {
            file,
            loss,
            label: None,
            drop: Vec::new(),
            keep: Vec::new(),
            weights: None,
            keep_labels: false,
            standardize: false,
            l1: None,
            ridge: None,
            dialect: Dialect::default(),
        }
    }

    /// Those of its other flags that have values. All but `l1` are also keys of a problem file, with `_` for `-`.
    pub(super) fn keys(&self, batch: Option<usize>) -> impl Iterator<Item = (&'static str, String)> {
        let Self { file: _, loss, label, drop, keep, weights, keep_labels, standardize, l1, ridge, dialect } = self;
        let Dialect { header, decimal, keep_totals } = dialect;
        let keys = [
            ("loss", Some(loss.clone())),
            ("label", label.clone()),
            ("drop", (!drop.is_empty()).then(|| drop.join(","))),
            ("keep", (!keep.is_empty()).then(|| keep.join(","))),
            ("weights", weights.clone()),
            ("keep-labels", keep_labels.then(|| "true".to_owned())),
            ("keep-totals", keep_totals.then(|| "true".to_owned())),
            ("batch", batch.map(|batch| batch.to_string())),
            ("standardize", standardize.then(|| "true".to_owned())),
            ("l1", l1.clone()),
            ("ridge", ridge.clone()),
            ("header", header.map(|header| if header { "yes" } else { "no" }.to_owned())),
            ("decimal", decimal.map(|mark| if mark == DecimalMark::Comma { "comma" } else { "point" }.to_owned())),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }

    pub(super) fn spec(&self, batch: Option<usize>) -> Result<ProblemSpec> {
        let not_text = || Error::new(format!("cannot read {}: its name is not UTF-8", self.file.display()));
        let (file, text) = (self.file.to_str().ok_or_else(not_text)?, |text: &str| Text::standalone("argument", text));
        let keys = [("family", "data".to_owned()), ("file", file.to_owned())].into_iter().chain(self.keys(batch));
        let scalar = |key: &str, value: &str| (text(key), Node::Scalar(text(value)));
        let entries = keys.map(|(key, value)| match key {
            "l1" => (text("regularizer"), Node::Map(text(&value), vec![scalar("kind", key), scalar("weight", &value)])),
            _ => scalar(&key.replace('-', "_"), &value),
        });
        ProblemSpec::read(&Node::Map(text(file), entries.collect()))
    }
}

impl From<Data> for Problem {
    fn from(data: Data) -> Self {
        Self::Data { data, batch: None }
    }
}

impl Problem {
    pub(super) fn read(&self) -> Result<NamedProblem> {
        let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (name, spec, file) = match self {
            Self::File(path) => (file_name(path), ProblemSpec::load(path)?, Some(path.clone())),
            Self::Data { data, batch } => {
                let weights = data.keys(None).filter(|(key, _)| matches!(*key, "l1" | "ridge"));
                let weights: String = weights.map(|(key, weight)| format!(", {key} {weight}")).collect();
                (format!("{}, {}{weights}", file_name(&data.file), data.loss), data.spec(*batch)?, None)
            }
        };
        Ok(NamedProblem { name, files: file.into_iter().chain(spec.data_path()).collect(), spec })
    }
}
