//! Rows of features with a label each, whichever format they came from.

use std::path::Path;

use super::table::{Dialect, Table};
use super::text::read_text;
use super::{Labels, Roles, arff, columns, libsvm};
use crate::error::{Error, Result};

/// Values that differ by at most this share of their size are one number, rounded in several ways.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// At least one row and one column, and only finite numbers.
#[derive(Clone, Debug)]
pub(crate) struct Dataset {
    /// The nonzero entries of each row. Columns count from 0, and rise.
    pub rows: Vec<Vec<(u32, f64)>>,
    pub width: usize,
    pub labels: Labels,
    /// A positive number for each row, if the rows do not count alike.
    pub weights: Option<Vec<f64>>,
    /// Empty where the features go by their numbers, from 1.
    pub columns: Vec<Column>,
    /// Sentences on what was skipped, dropped or looks wrong.
    pub notes: Vec<String>,
}

/// The column of a table that a feature came from.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub title: String,
    /// Whether the user asked to keep it, whatever it looks like.
    pub is_kept: bool,
}

impl Dataset {
    /// Reads LIBSVM, ARFF or delimited text.
    pub fn load(path: &Path, roles: Roles<'_>, dialect: Dialect) -> Result<Self> {
        if let Some(crate::host::Input::Arrays(held)) = crate::host::input(path) {
            return super::arrays::read(&path.display().to_string(), &held, roles);
        }
        Self::parse(&path.display().to_string(), &read_text(path)?, roles, dialect)
    }

    pub fn parse(file: &str, text: &str, roles: Roles<'_>, dialect: Dialect) -> Result<Self> {
        if arff::recognizes(text) {
            return columns::read(arff::read(file, text)?, roles);
        }
        match (libsvm::recognizes(text), roles.label.or(roles.dropped).or(roles.weights)) {
            (true, None) => libsvm::read(file, text, roles.kept),
            (true, Some(_)) => Err(Error::new(format!("{file} is in LIBSVM format, where the label comes first"))
                .with_help("leave out --label, --drop and --weights")),
            (false, _) => columns::read(Table::parse(file, text, dialect)?, roles),
        }
    }

    /// What messages call each feature.
    pub fn titles(&self) -> impl Fn(usize) -> String + use<> {
        let columns = self.columns.clone();
        move |feature| columns.get(feature).map_or_else(|| (feature + 1).to_string(), |column| column.title.clone())
    }

    /// Gives each column mean 0 and population standard deviation 1, by the rows' weights. A constant one becomes zero.
    pub fn standardize(&mut self) {
        let heaviest = self.weights.iter().flatten().fold(0.0, |most, weight| weight.max(most));
        let weight = |row: usize| self.weights.as_ref().map_or(1.0, |weights| weights[row] / heaviest);
        let (count, total) = (self.rows.len(), (0..self.rows.len()).map(weight).sum());
        let mut columns = vec![Vec::new(); self.width];
        for (index, row) in self.rows.iter().enumerate() {
            row.iter().for_each(|&(column, value)| columns[column as usize].push((value, weight(index))));
        }
        let (mut scalings, title) = (Vec::new(), self.titles());
        for (column, nonzero) in columns.iter().enumerate().filter(|(_, nonzero)| !nonzero.is_empty()) {
            let first = nonzero[0].0;
            let stays_within = |share: f64| {
                nonzero.len() == count && nonzero.iter().all(|(value, _)| (value - first).abs() <= share * first.abs())
            };
            if stays_within(0.0) {
                continue;
            }
            if stays_within(ROUNDING) && !self.columns.get(column).is_some_and(|own| own.is_kept) {
                self.notes.push(format!(
                    "Column {} varies only by rounding, so it is taken as constant, and becomes zero. \
                     --keep COLUMN standardizes it all the same.",
                    title(column)
                ));
                continue;
            }
            scalings.extend(Scaling::of(nonzero, total).map(|scaling| (column as u32, scaling)));
        }
        for row in &mut self.rows {
            let entry = |column| row.binary_search_by_key(&column, |entry| entry.0).map_or(0.0, |at| row[at].1);
            let scaled = scalings.iter().map(|(column, scaling)| (*column, scaling.apply(entry(*column))));
            *row = scaled.filter(|&(_, value)| value != 0.0).collect();
        }
    }
}

/// A column's mean and standard deviation, in a unit that keeps their squares in range.
struct Scaling {
    unit: f64,
    mean: f64,
    deviation: f64,
}

impl Scaling {
    /// From the entries that are not zero, each with its weight, and the `total` weight of all rows.
    fn of(nonzero: &[(f64, f64)], total: f64) -> Option<Self> {
        let largest = nonzero.iter().fold(0.0_f64, |largest, (value, _)| largest.max(value.abs()));
        let unit = libm::scalbn(1.0, libm::ilogb(largest));
        let mean = nonzero.iter().map(|(value, weight)| weight * (value / unit)).sum::<f64>() / total;
        let squares: f64 = nonzero.iter().map(|(value, weight)| weight * (value / unit - mean).powi(2)).sum();
        let of_zeros = (total - nonzero.iter().map(|(_, weight)| weight).sum::<f64>()) * mean * mean;
        Some(Self { unit, mean, deviation: ((squares + of_zeros) / total).sqrt() }).filter(|own| own.deviation > 0.0)
    }

    fn apply(&self, value: f64) -> f64 {
        (value / self.unit - self.mean) / self.deviation
    }
}
