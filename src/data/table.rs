//! A table as people save one: finds the header and the rows of data, and reads columns of numbers.

use super::cell::{Decimal, is_gap, is_number, mostly_numbers};
use super::header::Top;
use super::split::{Delimiter, Record, stray_quote, usual_width};
use super::text::{error_at, lines, quoted};
use super::totals::summary_lines;
use crate::error::{Error, Result};

/// Answers for a file that can be read in two ways. `None` leaves the question to the file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    pub header: Option<bool>,
    pub decimal: Option<Decimal>,
    /// Whether rows that look like totals are data.
    pub keep_totals: bool,
}

/// Rows of one width, and the names of their columns.
pub(super) struct Table {
    pub file: String,
    pub names: Option<Vec<String>>,
    pub rows: Vec<Record>,
    pub width: usize,
    pub notes: Vec<String>,
    delimiter: Delimiter,
    decimal: Option<Decimal>,
}

impl Table {
    pub fn parse(file: &str, text: &str, dialect: Dialect) -> Result<Self> {
        let delimiter = Delimiter::of(text);
        if let Some(line) = stray_quote(text, delimiter) {
            return Err(error_at(
                file,
                line,
                "a quote opens on this line and is not closed, so it swallows the rows below",
            )
            .with_help("remove it; inside a quoted cell, a quote is written twice"));
        }
        let Some(delimiter) = delimiter else {
            return Err(Error::new(format!("{file} has no rows of numbers"))
                .with_help("a table needs two or more columns, parted by commas, semicolons, tabs or spaces"));
        };
        let mut rows = delimiter.split(text);
        let width = usual_width(&rows);
        let top = Top::new(file, &rows, width);
        let start = top.start_of_data(dialect.header)?;
        let header = top.header(start).filter(|_| dialect.header != Some(false));
        let header_line = header.as_ref().map(|(line, _)| *line);
        let above: Vec<usize> = rows.drain(..start).map(|row| row.line).filter(|&n| Some(n) != header_line).collect();
        let names = header.map(|(_, names)| names);

        let repeats_header = |row: &Record| names.as_ref().is_some_and(|names| row.cells == names[..]);
        let among = rows.extract_if(.., |row| row.is_comment() || repeats_header(row)).map(|row| row.line).collect();
        let totals = if dialect.keep_totals { Vec::new() } else { summary_lines(&rows, width, dialect.decimal) };
        rows.retain(|row| totals.binary_search(&row.line).is_err());
        if let Some(row) = rows.iter().find(|row| !row.has_width(width)) {
            return Err(row.ragged(file, width));
        }
        if rows.is_empty() {
            return Err(Error::new(format!("{file} has no rows of data")));
        }
        let skipped = [
            (above, "above the data"),
            (among, "holding a comment or the header again"),
            (totals, "summing up other rows. --keep-totals reads such rows as data"),
        ];
        let skipped = skipped.into_iter().filter(|(numbers, _)| !numbers.is_empty());
        let notes = skipped.map(|(numbers, why)| format!("Skipped {}, {why}.", lines(&numbers))).collect();
        Ok(Self { file: file.to_owned(), names, rows, width, notes, delimiter, decimal: dialect.decimal })
    }

    /// From a format that names its columns and has no dialects. Every row has a cell for each name.
    pub fn of_records(file: &str, names: Vec<String>, rows: Vec<Record>) -> Result<Self> {
        if rows.is_empty() {
            return Err(Error::new(format!("{file} has no rows of data")));
        }
        let (width, delimiter, decimal) = (names.len(), Delimiter::Byte(b','), Some(Decimal::Point));
        Ok(Self { file: file.to_owned(), names: Some(names), rows, width, notes: Vec::new(), delimiter, decimal })
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| &row.cells[column])
    }

    pub fn name(&self, column: usize) -> &str {
        self.names.as_ref().map_or("", |names| &names[column])
    }

    /// A column's name in backticks, or else its number.
    pub fn title(&self, column: usize) -> String {
        match self.name(column) {
            "" => (column + 1).to_string(),
            name => quoted(name),
        }
    }

    /// The column of this name. Failing an exact match, letter case and punctuation do not count.
    pub fn find(&self, name: &str) -> Option<usize> {
        let names = self.names.as_ref()?;
        let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let loosely = || names.iter().position(|other| !plain(name).is_empty() && plain(other) == plain(name));
        names.iter().position(|other| other == name).or_else(loosely)
    }

    /// The column that a user gave, by name or by its number from 1.
    pub fn column(&self, given: &str) -> Result<usize> {
        let numbered = || given.parse::<usize>().ok().filter(|n| (1..=self.width).contains(n)).map(|n| n - 1);
        self.find(given).or_else(numbered).ok_or_else(|| {
            let error = Error::new(format!("{} has no column {}", self.file, quoted(given)));
            match &self.names {
                Some(names) => error.suggesting(given, names.iter().map(String::as_str)),
                None => error.with_help(format!("it has no header: give a number from 1 to {}", self.width)),
            }
        })
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        mostly_numbers(self.cells(column))
    }

    /// A column's finite numbers, with `None` where a value is missing.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        self.numbers_that(f64::is_finite, column)
    }

    /// The same, with infinities and NaN.
    pub fn any_numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        self.numbers_that(|_| true, column)
    }

    fn numbers_that(&self, are_allowed: fn(f64) -> bool, column: usize) -> Result<Vec<Option<f64>>> {
        let decimal = self.decimal_in(column)?;
        let read = |row: &Record| {
            let cell = &row.cells[column];
            let fault = match decimal.read(cell) {
                Some(value) if are_allowed(value) => return Ok(Some(value)),
                _ if is_gap(cell) => return Ok(None),
                Some(_) => "is not finite",
                None if is_number(cell) => "has another decimal mark than the rest",
                None => "is not a number",
            };
            let cause = format!("{} in column {} {fault}", quoted(cell), self.title(column));
            Err(error_at(&self.file, row.line, cause).with_help("correct it, or leave it empty to drop the row"))
        };
        self.rows.iter().map(read).collect()
    }

    fn decimal_in(&self, column: usize) -> Result<Decimal> {
        if let Some(decimal) = self.decimal.or_else(|| Decimal::shown_by(self.cells(column))) {
            return Ok(decimal);
        }
        // `1.234` is in doubt only among semicolons, which spreadsheets write where the decimal mark is a comma.
        let marked = |cell: &str| cell.contains(',') || (cell.contains('.') && self.delimiter == Delimiter::SEMICOLON);
        let Some(row) = self.rows.iter().find(|row| marked(&row.cells[column]) && is_number(&row.cells[column])) else {
            return Ok(Decimal::Point);
        };
        Decimal::shown_by(self.rows.iter().flat_map(|row| &row.cells)).ok_or_else(|| {
            let cause = format!("the mark in {} may be decimal or may group thousands", quoted(&row.cells[column]));
            error_at(&self.file, row.line, cause).with_help("say which with --decimal point or --decimal comma")
        })
    }
}
