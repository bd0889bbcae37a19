//! The values of arguments, in the few forms to which `_arguments.py` brings them.

use std::ffi::OsString;

use boundcheck::embed::{self, Arrays, Targets};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[derive(FromPyObject)]
pub(crate) enum Given {
    Switch(bool),
    Word(OsString),
    Contents {
        contents: PyBackedBytes,
    },
    Table {
        csv: PyBackedBytes,
    },
    /// A dense matrix by rows, or with a `pattern` the compressed rows of a sparse one. Numbers have 8 bytes.
    Arrays {
        shape: (usize, usize),
        entries: PyBackedBytes,
        /// Where each row starts, and the column of each entry.
        pattern: Option<(PyBackedBytes, PyBackedBytes)>,
        labels: Labels,
        weights: Option<Vec<f64>>,
    },
    List(Vec<Given>),
}

#[derive(FromPyObject)]
pub(crate) enum Labels {
    Numbers(Vec<f64>),
    Words(Vec<String>),
}

/// A column that does not fit becomes the greatest, which the reader refuses.
fn nonzero(columns: impl Iterator<Item = u64>, entries: &[[u8; 8]]) -> Vec<(u32, f64)> {
    let entry = |(column, &raw): (u64, _)| (column.try_into().unwrap_or(u32::MAX), f64::from_ne_bytes(raw));
    columns.zip(entries).map(entry).filter(|&(_, value)| value != 0.0).collect()
}

impl From<Given> for embed::Given {
    fn from(given: Given) -> Self {
        match given {
            Given::Switch(is_on) => Self::Switch(is_on),
            Given::Word(word) => Self::Word(word),
            Given::Contents { contents } => Self::Contents(contents.to_vec()),
            Given::Table { csv } => Self::Table(csv.to_vec()),
            Given::List(items) => Self::List(items.into_iter().map(Into::into).collect()),
            Given::Arrays { shape: (count, width), entries, pattern, labels, weights } => {
                let (entries, whole) = (entries.as_chunks().0, |&raw: &[u8; 8]| u64::from_ne_bytes(raw));
                let row = |index: usize| match &pattern {
                    None => nonzero(0.., &entries[index * width..][..width]),
                    Some((starts, columns)) => {
                        let [start, end] = [index, index + 1].map(|at| whole(&starts.as_chunks().0[at]) as usize);
                        nonzero(columns.as_chunks().0[start..end].iter().map(whole), &entries[start..end])
                    }
                };
                let targets = match labels {
                    Labels::Numbers(values) => Targets::Numbers(values),
                    Labels::Words(words) => Targets::Words(words),
                };
                Self::Arrays(Arrays { rows: (0..count).map(row).collect(), width, targets, weights })
            }
        }
    }
}
