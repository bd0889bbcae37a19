//! The label of each row, and the three ways in which losses read it.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::text::{counted, error_at, listed, quoted};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Labels {
    file: String,
    /// Where in the file they are, as in "column `sex`".
    place: String,
    lines: Vec<usize>,
    /// A number, or for text the index of the word.
    values: Vec<f64>,
    /// The distinct words in alphabetical order. Empty if the labels are numbers.
    words: Vec<String>,
}

impl Labels {
    pub(super) fn numbers(file: &str, place: String, lines: Vec<usize>, values: Vec<f64>) -> Self {
        Self { file: file.to_owned(), place, lines, values, words: Vec::new() }
    }

    pub(super) fn words(file: &str, place: String, lines: Vec<usize>, cells: &[&str]) -> Self {
        let cells: Vec<String> = cells.iter().map(|cell| cell.nfc().collect()).collect();
        let mut words = cells.clone();
        words.sort_by_cached_key(|word| (word.to_lowercase(), word.clone()));
        words.dedup();
        let ranks: HashMap<&String, f64> = words.iter().zip(0_u32..).map(|(word, rank)| (word, rank.into())).collect();
        let values = cells.iter().map(|cell| ranks[cell]).collect();
        Self { file: file.to_owned(), place, lines, values, words }
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    /// For classification: -1 for the smaller of exactly two labels, and +1 for the other.
    pub fn signs(&self) -> Result<Vec<f64>> {
        match self.classes()[..] {
            [(low, _), _] => Ok(self.values.iter().map(|&value| if value == low { -1.0 } else { 1.0 }).collect()),
            _ => Err(self.unfit("this loss needs exactly two labels")),
        }
    }

    /// For regression: the signs if there are two labels, and else the numbers.
    pub fn targets(&self) -> Result<Vec<f64>> {
        match self.signs() {
            Err(_) if self.words.is_empty() => Ok(self.values.clone()),
            Err(_) => Err(self.unfit("this loss needs numbers, or exactly two labels")),
            signs => signs,
        }
    }

    /// What [`Self::targets`] changes, if anything.
    pub fn recoding(&self) -> Option<String> {
        let [(low, _), (high, _)] = self.classes()[..] else { return None };
        let undo = if self.words.is_empty() { " --keep-labels keeps them as they are." } else { "" };
        let [first, second] = [low, high].map(|value| self.shown(value));
        ((low, high) != (-1.0, 1.0)).then(|| format!("The labels {first} and {second} became -1 and +1.{undo}"))
    }

    /// For regression on two labels too: the numbers as they are.
    pub fn unchanged(&self) -> Result<Vec<f64>> {
        if self.words.is_empty() { Ok(self.values.clone()) } else { Err(self.unfit("--keep-labels needs numbers")) }
    }

    fn shown(&self, value: f64) -> String {
        self.words.get(value as usize).map_or_else(|| value.to_string(), |word| quoted(word))
    }

    /// For Poisson regression: the numbers as they are.
    pub fn counts(&self) -> Result<Vec<f64>> {
        if !self.words.is_empty() {
            return Err(self.unfit("this loss needs counts"));
        }
        match self.values.iter().zip(&self.lines).find(|(value, _)| **value < 0.0) {
            Some((value, &line)) => {
                Err(error_at(&self.file, line, format!("this loss needs counts, but the label {value} is negative")))
            }
            None => Ok(self.values.clone()),
        }
    }

    /// Each distinct label, rising, with the rows that have it.
    fn classes(&self) -> Vec<(f64, Vec<usize>)> {
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        order.sort_by(|&a, &b| (self.values[a] + 0.0).total_cmp(&(self.values[b] + 0.0)));
        let runs = order.chunk_by(|&a, &b| self.values[a] == self.values[b]);
        runs.map(|rows| (self.values[rows[0]], rows.to_vec())).collect()
    }

    fn unfit(&self, need: &str) -> Error {
        let classes = self.classes();
        let shown = classes.iter().map(|(value, rows)| {
            let label = self.shown(*value);
            match rows[..] {
                [row] => format!("{label} (line {})", self.lines[row]),
                _ => format!("{label} ({})", counted(rows.len(), "row")),
            }
        });
        let (file, place, count) = (&self.file, &self.place, counted(classes.len(), "distinct value"));
        let regression = self.words.is_empty() && classes.len() > 2;
        let other_loss = if regression { ", or use the loss least-squares" } else { "" };
        Error::new(format!("{file}: {need}, but {place} has {count}: {}", listed(shown)))
            .with_help(format!("name another column with --label{other_loss}"))
    }
}
