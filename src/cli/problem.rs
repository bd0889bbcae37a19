//! The flags that name a problem.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use crate::api::{Data, Dialect, MAX_COUNT, Problem};
use crate::data::Decimal;
use crate::exact::{parse_count, parse_number};
use crate::problem::LOSSES;

/// The flags that describe a data set. A problem file has keys for them. The last three do no harm without data.
const OF_DATA: [&str; 14] = [
    "data",
    "loss",
    "label",
    "drop",
    "keep",
    "weights",
    "keep_labels",
    "standardize",
    "batch",
    "l1",
    "ridge",
    "header",
    "decimal",
    "keep_totals",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
#[command(group = clap::ArgGroup::new("of_data").args(&OF_DATA[1..11]).multiple(true).requires("data"))]
pub(super) struct ProblemFlags {
    /// A problem file
    #[arg(long, value_name = "FILE", conflicts_with_all = OF_DATA)]
    problem: Option<PathBuf>,
    /// A data set, as LIBSVM, ARFF or delimited text
    #[arg(long, value_name = "FILE", requires = "loss")]
    data: Option<PathBuf>,
    #[command(flatten)]
    rows: RowFlags,
    /// The rows in one component, by default 1
    #[arg(long, value_name = "B", value_parser = |text: &str| parse_count(text, MAX_COUNT))]
    batch: Option<usize>,
    /// The regularizer W*sum(abs(x))
    #[arg(long, value_name = "W", allow_negative_numbers = true, value_parser = weight)]
    l1: Option<String>,
    /// Add W*norm(x)^2/2 to every component
    #[arg(long, value_name = "W", allow_negative_numbers = true, value_parser = weight)]
    ridge: Option<String>,
    #[command(flatten)]
    dialect: DialectFlags,
}

// What the rows of a data set mean.
#[derive(clap::Args)]
pub(super) struct RowFlags {
    /// The loss on each row of the data
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(LOSSES.map(|loss| loss.name)))]
    loss: Option<String>,
    /// The name or number of the label's column, by default one named label or target, or else the last
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Columns to leave out, by name or number
    #[arg(long, value_name = "COLUMN,..")]
    drop: Option<String>,
    /// Columns to use, though they look like row numbers or vary only by rounding
    #[arg(long, value_name = "COLUMN,..")]
    keep: Option<String>,
    /// A column of sample weights, by which the rows' losses are averaged
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// In regression, do not turn exactly two labels into -1 and +1
    #[arg(long)]
    keep_labels: bool,
    /// Give each column mean 0 and standard deviation 1
    #[arg(long)]
    standardize: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tables that can be read in two ways")]
pub(super) struct DialectFlags {
    /// Whether the first row is a header
    #[arg(long, value_name = "ANSWER", value_parser = ["yes", "no"])]
    header: Option<String>,
    /// The decimal mark
    #[arg(long, value_name = "MARK", value_parser = Decimal::NAMED.map(|(name, _)| name))]
    decimal: Option<String>,
    /// Read rows that look like totals as data
    #[arg(long)]
    keep_totals: bool,
}

impl DialectFlags {
    pub fn dialect(&self) -> Dialect {
        Dialect::named(self.header.as_deref(), self.decimal.as_deref(), self.keep_totals)
    }
}

/// The value of `--l1` or `--ridge`, which stays as it was typed.
fn weight(text: &str) -> Result<String, String> {
    if parse_number(text)? >= 0 { Ok(text.to_owned()) } else { Err("it must be nonnegative".to_owned()) }
}

impl RowFlags {
    /// None without a file.
    pub fn data(self, file: Option<PathBuf>, dialect: Dialect) -> Option<Data> {
        let Self { loss, label, drop, keep, weights, keep_labels, standardize } = self;
        let columns = |list: Option<String>| list.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();
        let (drop, keep) = (columns(drop), columns(keep));
        Some(Data { label, drop, keep, weights, keep_labels, standardize, dialect, ..Data::new(file?, loss?) })
    }
}

impl ProblemFlags {
    pub fn problem(self) -> Option<Problem> {
        let Self { problem, data, rows, batch, l1, ridge, dialect } = self;
        let data = rows.data(data, dialect.dialect()).map(|data| Data { l1, ridge, ..data });
        problem.map(Problem::File).or(data.map(|data| Problem::Data { data, batch }))
    }
}
