//! A constant matrix that formulas multiply by, or take rows from.

use std::ops::Range;
use std::sync::OnceLock;

use crate::exact::{Precision, Real};

/// The most rows of a matrix whose columns fit in four of the widest registers.
const SHORT: usize = 32;

/// The low 32 bits of each entry of a short column, and then the high ones.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Column(pub [[u32; SHORT]; 2]);

/// Rows in compressed form. A dense matrix stores every entry, and so needs no column numbers.
#[derive(Debug, Default)]
pub(crate) struct Matrix {
    width: usize,
    starts: Vec<usize>,
    columns: Option<Vec<u32>>,
    values: Vec<f64>,
    /// The true entries, where doubles do not hold them.
    exact: Option<Vec<Real>>,
    transpose: OnceLock<Box<Matrix>>,
    short_columns: OnceLock<Vec<Column>>,
}

impl Matrix {
    fn dense_from(width: usize, values: Vec<f64>) -> Self {
        let starts = (0..=values.len()).step_by(width).collect();
        Self { width, starts, values, ..Self::default() }
    }

    fn sparse_from(width: usize, rows: &[Vec<(u32, f64)>]) -> Self {
        let ends = rows.iter().scan(0, |end, row| Some(*end + row.len()).inspect(|&next| *end = next));
        let (starts, (columns, values)) =
            ([0].into_iter().chain(ends).collect(), rows.iter().flatten().copied().unzip());
        Self { width, starts, columns: Some(columns), values, ..Self::default() }
    }

    /// A dense matrix from its entries, row after row.
    pub fn of_reals(width: usize, entries: Vec<Real>) -> Self {
        let rounded = Self::dense_from(width, entries.iter().map(Real::to_f64).collect());
        Self { exact: Some(entries), ..rounded }
    }

    /// A matrix whose entries are exactly these doubles, each row given as `(column, value)` in rising order.
    pub fn of_rows(width: usize, rows: &[Vec<(u32, f64)>]) -> Self {
        if 2 * rows.iter().map(Vec::len).sum::<usize>() < rows.len() * width {
            return Self::sparse_from(width, rows);
        }
        let mut values = vec![0.0; rows.len() * width];
        for (dense, row) in values.chunks_mut(width).zip(rows) {
            row.iter().for_each(|&(column, value)| dense[column as usize] = value);
        }
        Self::dense_from(width, values)
    }

    /// The transpose, which stores the same entries.
    pub fn transpose(&self) -> &Self {
        self.transpose.get_or_init(|| {
            Box::new(if self.columns.is_none() {
                let order = || (0..self.width).flat_map(|column| (column..self.stored()).step_by(self.width));
                let exact = self.exact.as_ref().map(|exact| order().map(|at| exact[at].clone()).collect());
                Self { exact, ..Self::dense_from(self.height(), order().map(|at| self.values[at]).collect()) }
            } else {
                let mut lists = vec![Vec::new(); self.width];
                for row in 0..self.height() {
                    let (columns, values) = self.sparse_row(row);
                    columns.iter().zip(values).for_each(|(&at, &value)| lists[at as usize].push((row as u32, value)));
                }
                Self::sparse_from(self.height(), &lists)
            })
        })
    }

    /// The columns, if the matrix is dense and they are short.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub fn short_columns(&self) -> Option<&[Column]> {
        let values = self.dense().filter(|_| self.height() <= SHORT)?;
        let bits = |row: usize, column: usize| values.get(row * self.width + column).map_or(0, |value| value.to_bits());
        let column =
            |column| Column([0, 32].map(|shift| std::array::from_fn(|row| (bits(row, column) >> shift) as u32)));
        Some(self.short_columns.get_or_init(|| (0..self.width).map(column).collect()))
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn stored(&self) -> usize {
        self.values.len()
    }

    fn span(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    /// All entries row after row, if the matrix is dense.
    #[inline(always)]
    pub fn dense(&self) -> Option<&[f64]> {
        self.columns.is_none().then_some(&self.values)
    }

    /// The columns and values that a row of a sparse matrix stores.
    #[inline(always)]
    pub fn sparse_row(&self, row: usize) -> (&[u32], &[f64]) {
        (self.columns.as_ref().map_or(&[], |columns| &columns[self.span(row)]), &self.values[self.span(row)])
    }

    /// The column of each entry that a row stores, and its place among the values.
    fn places(&self, row: usize) -> impl Iterator<Item = (usize, usize)> {
        let column = |(offset, at): (usize, usize)| (self.columns.as_ref().map_or(offset, |all| all[at] as usize), at);
        self.span(row).enumerate().map(column)
    }

    /// The stored entries of a row with their columns, exactly.
    pub fn exact_row(&self, row: usize) -> impl Iterator<Item = (usize, Real)> {
        let entry =
            |at: usize| self.exact.as_ref().map_or_else(|| Real::from_f64(self.values[at]), |all| all[at].clone());
        self.places(row).map(move |(column, at)| (column, entry(at)))
    }

    /// The product with a vector of exact numbers or enclosures.
    pub fn times(&self, vector: &[Real], precision: Precision) -> Vec<Real> {
        if vector.iter().all(|entry| entry.is(0)) {
            return vec![Real::whole(0); self.height()];
        }
        let entry = |row| match &self.exact {
            None => {
                Real::combination(self.places(row).map(|(column, at)| (self.values[at], &vector[column])), precision)
            }
            Some(exact) => self.places(row).fold(Real::whole(0), |total, (column, at)| {
                total.plus(&exact[at].times(&vector[column], precision), precision)
            }),
        };
        (0..self.height()).map(entry).collect()
    }
}
