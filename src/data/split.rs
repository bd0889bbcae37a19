//! Delimited text to rows of cells, with the delimiter found from the text itself.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};
use rayon::prelude::*;

use super::cell::{is_number, is_text};
use super::text::{counted, error_at};
use crate::error::Error;

/// The rows on which a file's layout is judged.
pub(super) const SAMPLE: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub line: usize,
    pub cells: StringRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

/// How well a delimiter explains a sample. Better fits compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    rows_of_one_width: usize,
    bytes_in_numbers: usize,
}

impl Delimiter {
    pub const SEMICOLON: Self = Self::Byte(b';');

    /// The delimiter that gives rows of one width with numbers in them, if any does.
    pub fn of(text: &str) -> Option<Self> {
        let end = text.match_indices('\n').nth(SAMPLE).map_or(text.len(), |(offset, _)| offset);
        let fit = |delimiter: Self| {
            let rows = delimiter.split(&text[..end]);
            let width = usual_width(&rows);
            let regular = || rows.iter().filter(|row| row.cells.len() == width);
            let numbers = regular().flat_map(|row| &row.cells).filter(|cell| is_number(cell));
            let fit = Fit { rows_of_one_width: regular().count(), bytes_in_numbers: numbers.map(str::len).sum() };
            (width > 1 && fit.bytes_in_numbers > 0).then_some(fit)
        };
        // On a tie the last wins. Commas and spaces also occur inside cells, so they come first.
        let candidates =
            [Self::Byte(b' '), Self::Blanks, Self::Byte(b','), Self::Byte(b'|'), Self::SEMICOLON, Self::Byte(b'\t')];
        let fits: Vec<(Self, Fit)> = candidates.into_par_iter().filter_map(|one| Some((one, fit(one)?))).collect();
        // A title or a ragged row can favour a wrong delimiter by a row or two, but that one finds far fewer numbers.
        let most = fits.iter().map(|(_, fit)| fit.bytes_in_numbers).max()?;
        let plausible = fits.into_iter().filter(|(_, fit)| 2 * fit.bytes_in_numbers > most || fit.covers(&text[..end]));
        plausible.max_by_key(|&(_, fit)| fit).map(|(delimiter, _)| delimiter)
    }

    /// The rows that are not empty, their cells trimmed.
    pub fn split(self, text: &str) -> Vec<Record> {
        let spaced;
        let (text, byte) = match self {
            Self::Byte(byte) => (text, byte),
            Self::Blanks => {
                spaced = text.replace('\t', " ");
                (spaced.as_str(), b' ')
            }
        };
        let mut reader =
            ReaderBuilder::new().delimiter(byte).has_headers(false).flexible(true).from_reader(text.as_bytes());
        // Reading cannot fail: the text is in memory and is UTF-8, and rows may have any width.
        let (mut rows, mut record) = (Vec::new(), StringRecord::new());
        while let (Ok(true), Some(start)) = (reader.read_record(&mut record), record.position()) {
            let blank_lines =
                text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
            let kept = record.iter().filter(|cell| self != Self::Blanks || !cell.is_empty());
            let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
            cells.extend(kept.map(|cell| cell.trim().trim_matches('"')));
            if !cells.as_slice().is_empty() {
                rows.push(Record { line: start.line() as usize + blank_lines, cells });
            }
        }
        rows
    }
}

/// The line of a quote that takes whole rows into one cell. A cell may well span lines, but those do not look like rows.
pub(super) fn stray_quote(text: &str, delimiter: Option<Delimiter>) -> Option<usize> {
    if text.lines().all(|line| line.matches('"').count() % 2 == 0) {
        return None;
    }
    let unquoted = text.replace('"', "");
    let delimiter = Delimiter::of(&unquoted).filter(|_| delimiter.is_none()).or(delimiter)?;
    let lines = Vec::from_iter(text.lines());
    // Which cells of a line hold text, if it is read alone: with its quotes, and without.
    let shapes = |line: &str| {
        [line, &line.replace('"', "")].map(|own| {
            let row = delimiter.split(own).pop().filter(|row| row.cells.iter().any(is_number));
            row.map(|row| Vec::from_iter(row.cells.iter().map(is_text)))
        })
    };
    let mut counts = BTreeMap::new();
    for shape in lines.iter().take(SAMPLE).filter_map(|line| shapes(line).into_iter().flatten().next()) {
        *counts.entry(shape).or_insert(0_usize) += 1;
    }
    let (usual, _) = counts.into_iter().filter(|(shape, _)| shape.len() > 1).max_by_key(|&(_, count)| count)?;
    let fits =
        |shape: &Vec<bool>| shape.len() == usual.len() && shape.iter().zip(&usual).all(|(own, usual)| own <= usual);
    let is_a_row = |line: &&&str| shapes(line).iter().flatten().any(fits);
    let starts = Vec::from_iter(delimiter.split(text).iter().map(|row| row.line - 1).chain([lines.len()]));
    let swallows = |pair: &&[usize]| {
        let own = &lines[pair[0]..pair[1]];
        own.len() > 1 && own.iter().filter(is_a_row).nth(1).is_some()
    };
    starts.windows(2).find(swallows).map(|pair| pair[0] + 1)
}

impl Fit {
    fn covers(self, sample: &str) -> bool {
        self.rows_of_one_width >= sample.lines().filter(|line| !line.trim().is_empty()).count()
    }
}

/// The commonest number of cells in a row, and the larger on a tie.
pub(super) fn usual_width(rows: &[Record]) -> usize {
    let mut counts = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.is_comment()) {
        *counts.entry(row.cells.len()).or_insert(0_usize) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width)
}

impl Record {
    /// Empty cells past the last column are trailing delimiters.
    pub fn has_width(&self, width: usize) -> bool {
        self.cells.len() >= width && self.cells.iter().skip(width).all(str::is_empty)
    }

    pub fn ragged(&self, file: &str, width: usize) -> Error {
        let cells = counted(self.cells.len(), "cell");
        error_at(file, self.line, format!("this row has {cells}, and the others have {width}"))
    }

    /// `#N/A` and `#17` can be cells, so a comment has a space after its `#`, or no cell beside it.
    pub fn is_comment(&self) -> bool {
        let first = &self.cells[0];
        let alone = self.cells.len() == 1;
        first == "#" || first.starts_with("# ") || first.starts_with("```") || (alone && first.starts_with('#'))
    }
}
