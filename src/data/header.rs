//! Tells titles, the header and the data apart at the top of a table.

use std::collections::HashSet;

use super::cell::{Notation, is_number, is_text, mostly_numbers};
use super::split::{Record, SAMPLE};
use super::text::{error_at, quoted};
use crate::error::Result;

/// All the rows of a file, the width of its data, and the columns that hold numbers.
pub(super) struct Top<'a> {
    file: &'a str,
    rows: &'a [Record],
    width: usize,
    numeric: Vec<usize>,
    /// For each column, whether its numbers are dressed. Above plain ones, `50%` and `true` are names.
    is_dressed: Vec<bool>,
}

impl<'a> Top<'a> {
    pub fn new(file: &'a str, rows: &'a [Record], width: usize) -> Self {
        let mut top = Self { file, rows, width, numeric: Vec::new(), is_dressed: Vec::new() };
        // The last rows of the sample are the surest to be data.
        let sample: Vec<&Record> = top.regular(0).take(SAMPLE).collect();
        let data = &sample[(sample.len() / 2).min(3)..];
        top.numeric = (0..width).filter(|&column| mostly_numbers(data.iter().map(|row| &row.cells[column]))).collect();
        top.is_dressed =
            (0..width).map(|column| data.iter().any(|row| Notation::of(&row.cells[column]).is_some())).collect();
        top
    }

    fn regular(&self, from: usize) -> impl Iterator<Item = &'a Record> {
        self.rows[from..].iter().filter(|row| row.has_width(self.width) && !row.is_comment())
    }

    /// How many of the columns of numbers hold a number in this row, and how many hold text.
    fn census(&self, row: &Record) -> (usize, usize) {
        let cells =
            || self.numeric.iter().filter_map(|&column| Some((row.cells.get(column)?, self.is_dressed[column])));
        let is_a_name =
            |&(cell, is_dressed): &(&str, bool)| is_text(cell) || (!is_dressed && Notation::of(cell).is_some());
        (cells().filter(|own| is_number(own.0) && !is_a_name(own)).count(), cells().filter(is_a_name).count())
    }

    /// The index of the first row of data.
    pub fn start_of_data(&self, header: Option<bool>) -> Result<usize> {
        let mut named = false;
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| !row.is_comment()) {
            let (numbers, texts) = self.census(row);
            let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
            if !row.has_width(self.width) {
                if numbers > texts && (named || row.cells.len() > self.width || !self.is_a_title(index)) {
                    return Err(row.ragged(self.file, self.width));
                }
            } else if numbers == 0 && texts > 0 && self.shares_a_word(index) {
                return Ok(index);
            } else if numbers == 0 && (texts > 0 || !named) {
                named |= 2 * filled > self.width;
            } else if named {
                return Ok(index);
            } else if texts == 0 || 2 * filled > self.width {
                let is_header = header.map_or_else(|| self.is_header(index), Ok)?;
                return Ok(index + usize::from(is_header));
            }
        }
        Ok(self.rows.len())
    }

    /// Whether a short first row of numbers is a year, or states the size of the data as scikit-learn's files do.
    fn is_a_title(&self, index: usize) -> bool {
        let (row, below) = (&self.rows[index], self.regular(index + 1).count());
        let whole = || row.cells.iter().filter_map(|cell| cell.parse::<usize>().ok());
        let is_a_year = row.cells.len() == 1 && whole().any(|year| (1900..2200).contains(&year));
        // The count may leave out a header, and the file may be a sample of its rows.
        let has_sizes = whole().any(|size| size == below || size + 1 == below)
            || (whole().count() > 1 && whole().nth(1).is_some_and(|size| size + 1 == self.width));
        is_a_year || (has_sizes && row.cells[0].parse::<usize>().is_ok())
    }

    /// Whether a row with no numbers has a word, such as a class, that rows of data have in the same column.
    fn shares_a_word(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let words = || (0..self.width).filter(|column| !self.numeric.contains(column) && is_text(&row.cells[*column]));
        let has_a_slip = self.numeric.iter().any(|&column| row.cells[column].starts_with(|c: char| c.is_ascii_digit()));
        let is_second = self.rows[..index].iter().any(|above| above.has_width(self.width));
        let mut data = self.regular(index + 1).take(SAMPLE).filter(|other| self.census(other).0 > 0);
        (has_a_slip || is_second) && data.any(|other| words().any(|column| other.cells[column] == row.cells[column]))
    }

    /// Judges a first row that has numbers in it.
    fn is_header(&self, index: usize) -> Result<bool> {
        let row = &self.rows[index];
        let (numbers, texts) = self.census(row);
        // pandas names columns 0, 1, 2.., and tables by year count in the same way.
        let values: Vec<f64> = row.cells.iter().filter_map(|cell| cell.parse::<u32>().ok().map(f64::from)).collect();
        let counts = values.len() >= numbers && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
        let from_zero = counts && numbers > 1 && values[0] == 0.0;
        // A word that never comes again, above a column of words that do.
        let lone_word = |column: usize| {
            let below: Vec<&str> = self.regular(index + 1).map(|other| &other.cells[column]).collect();
            let distinct: HashSet<&str> = below.iter().copied().collect();
            !distinct.contains(&row.cells[column]) && below.len() >= 4 * distinct.len().max(1)
        };
        let mut words = (0..self.width).filter(|&column| is_text(&row.cells[column])).peekable();
        let named = texts > 0 || (words.peek().is_some() && words.all(lone_word));
        let surely_counts = from_zero && (named || values.len() > 3 || row.cells[0].is_empty());
        if texts > numbers || surely_counts || (counts && numbers > 2 && named) {
            Ok(true)
        } else if named || (from_zero && numbers == self.width && numbers > 2) {
            let shown = quoted(&row.cells.iter().collect::<Vec<_>>().join(" "));
            Err(error_at(self.file, row.line, format!("{shown} may be a header or a row of data"))
                .with_help("say which with --header yes or --header no"))
        } else {
            Ok(false)
        }
    }

    /// The line and the names of the header: of the rows above the data, the first with the most distinct names.
    pub fn header(&self, start: usize) -> Option<(usize, Vec<String>)> {
        let candidates = self.rows[..start].iter().filter_map(|row| {
            let mut names: Vec<String> = row.cells.iter().map(str::to_owned).collect();
            // NumPy writes its header as a comment, and people head row numbers with `#`.
            if row.is_comment() && (names[0] != "#" || names.len() != self.width) {
                names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
                names.retain(|name| !name.is_empty());
            } else if names.len() + 1 == self.width && !names.iter().any(|name| is_number(name)) {
                names.insert(self.unnamed_column(start)?, String::new());
            }
            let distinct = names.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len();
            let fits = names.len() >= self.width && names[self.width..].iter().all(String::is_empty);
            names.truncate(self.width);
            (fits && 2 * distinct >= self.width).then_some(((!row.is_comment(), distinct), row.line, names))
        });
        candidates.rev().max_by_key(|(rank, ..)| *rank).map(|(_, line, names)| (line, names))
    }

    /// The column that a header short by one leaves out: an empty last one, or the row numbers that R writes.
    fn unnamed_column(&self, start: usize) -> Option<usize> {
        let last = self.width - 1;
        if self.regular(start).all(|row| row.cells[last].is_empty()) {
            return Some(last);
        }
        let numbers: Option<Vec<u64>> = self.regular(start).map(|row| row.cells[0].parse().ok()).collect();
        numbers?.is_sorted_by(|a, b| a < b).then_some(0)
    }
}
