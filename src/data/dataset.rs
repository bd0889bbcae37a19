//! Rows of features with a label each, whichever format they came from.

use std::path::Path;

use super::table::{Dialect, Table};
use super::text::read_text;
use super::{Labels, columns, libsvm};
use crate::error::{Error, Result};

/// At least one row and one column, and only finite numbers.
#[derive(Clone, Debug)]
pub(crate) struct Dataset {
    /// The nonzero entries of each row. Columns count from 0, and rise.
    pub rows: Vec<Vec<(u32, f64)>>,
    pub width: usize,
    pub labels: Labels,
    /// Sentences on what was skipped, dropped or looks wrong.
    pub notes: Vec<String>,
}

/// Columns of a table, each by its name or its number from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Roles<'a> {
    /// By default the last.
    pub label: Option<&'a str>,
    /// With commas between.
    pub dropped: Option<&'a str>,
}

impl Dataset {
    /// Reads LIBSVM or delimited text.
    pub fn load(path: &Path, roles: Roles<'_>, dialect: Dialect) -> Result<Self> {
        if let Some(crate::host::Input::Arrays(held)) = crate::host::input(path) {
            return super::arrays::read(&path.display().to_string(), &held, roles);
        }
        Self::parse(&path.display().to_string(), &read_text(path)?, roles, dialect)
    }

    pub fn parse(file: &str, text: &str, roles: Roles<'_>, dialect: Dialect) -> Result<Self> {
        match (libsvm::recognizes(text), roles.label.or(roles.dropped)) {
            (true, None) => libsvm::read(file, text),
            (true, Some(_)) => Err(Error::new(format!("{file} is in LIBSVM format, where the label comes first"))
                .with_help("leave out --label and --drop")),
            (false, _) => columns::read(Table::parse(file, text, dialect)?, roles),
        }
    }

    /// Gives each column mean 0 and population standard deviation 1. A constant column becomes zero.
    pub fn standardize(&mut self) {
        let count = self.rows.len();
        let mut columns = vec![Vec::new(); self.width];
        for &(column, value) in self.rows.iter().flatten() {
            columns[column as usize].push(value);
        }
        let scalings: Vec<(u32, Scaling)> =
            (0..).zip(&columns).filter_map(|(column, values)| Some((column, Scaling::of(values, count)?))).collect();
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
    /// `None` for a constant column, whose computed deviation could be rounding error in place of zero.
    fn of(nonzero: &[f64], count: usize) -> Option<Self> {
        let first = nonzero.first()?;
        if nonzero.len() == count && nonzero.iter().all(|value| value == first) {
            return None;
        }
        let largest = nonzero.iter().fold(0.0_f64, |largest, value| largest.max(value.abs()));
        let unit = libm::scalbn(1.0, libm::ilogb(largest));
        let mean = nonzero.iter().map(|value| value / unit).sum::<f64>() / count as f64;
        let squares: f64 = nonzero.iter().map(|value| (value / unit - mean).powi(2)).sum();
        let of_zeros = (count - nonzero.len()) as f64 * mean * mean;
        Some(Self { unit, mean, deviation: ((squares + of_zeros) / count as f64).sqrt() })
    }

    fn apply(&self, value: f64) -> f64 {
        (value / self.unit - self.mean) / self.deviation
    }
}
