//! Proofs that a symmetric matrix is or is not positive semidefinite, without the long fractions of elimination.

use rayon::prelude::*;
use rug::ops::DivRounding;
use rug::{Integer, Rational};

use super::lifting::System;
use super::{Square, dot, whole_dot};

/// The precision that decides all but nearly singular matrices, and those that are tried on the rest.
const FIRST_BITS: u32 = 128;
const FURTHER_BITS: [u32; 2] = [512, 2048];

/// The answer of [`Square::semidefinite`], if a proof of it is found.
pub(super) fn certify(matrix: &Square) -> Option<Option<bool>> {
    if matrix.is_diagonal() {
        let least = matrix.diagonal().into_iter().min()?;
        return Some((least >= 0).then(|| least.is_zero()));
    }
    if let Some(definite) = cholesky(matrix, FIRST_BITS) {
        return Some(definite.then_some(false));
    }
    // If some columns span all others, the matrix is congruent to the block on those columns, padded with zeros.
    let system = System::new(matrix);
    let basis = system.basis();
    let block = Square::from_fn(basis.len(), |row, column| matrix.0[basis[row]][basis[column]].clone());
    let singular = basis.len() < matrix.size();
    if !singular.then_some(FIRST_BITS).into_iter().chain(FURTHER_BITS).find_map(|bits| cholesky(&block, bits))? {
        return Some(None);
    }
    let others = (0..matrix.size()).into_par_iter().filter(|column| !basis.contains(column));
    others.all(|column| system.solve(&matrix.0[column]).is_some()).then_some(Some(singular))
}

/// True if the matrix is proved definite, and false if it is proved not even semidefinite.
///
/// The matrix is scaled to entries of at most `4^bits` and rounded to whole numbers, and `slack` is taken off its
/// diagonal. If its factorization in whole numbers then runs to the end, the scaled matrix is `L L' + slack I + E`.
/// Off the diagonal `E` is a rounding error plus the remainder of a division by some `L[j][j] <= 2^bits`, and on it
/// `E` is not negative. So `slack I + E` is strictly diagonally dominant, and the matrix is definite.
fn cholesky(matrix: &Square, bits: u32) -> Option<bool> {
    let scale = Some(matrix.scale()).filter(Rational::is_positive)?.recip() << (2 * bits);
    let slack = ((Integer::from(1) << bits) + 1u8) * matrix.size();
    let whole = |entry: &Rational| {
        Integer::from(entry.numer() * scale.numer()).div_floor(Integer::from(entry.denom() * scale.denom()))
    };
    let mut factor: Vec<Vec<Integer>> = Vec::new();
    for (index, entries) in matrix.0.iter().enumerate() {
        let mut row = Vec::with_capacity(index + 1);
        for (column, above) in factor.iter().enumerate() {
            row.push((whole(&entries[column]) - whole_dot(&row, above)) / &above[column]);
        }
        let pivot = whole(&entries[index]) - &slack - whole_dot(&row, &row);
        if pivot <= 0 {
            let direction = pivot_direction(&factor, &row, matrix.size(), bits);
            return dot(&direction, &matrix.apply(&direction)).is_negative().then_some(false);
        }
        row.push(pivot.sqrt());
        factor.push(row);
    }
    Some(true)
}

/// Roughly the direction in which the matrix's curvature is the pivot of `row`, by back substitution.
fn pivot_direction(factor: &[Vec<Integer>], row: &[Integer], size: usize, bits: u32) -> Vec<Rational> {
    let last = factor.len();
    let mut direction = vec![Integer::new(); size];
    direction[last] = Integer::from(1) << bits;
    for column in (0..last).rev() {
        let own = Integer::from(&row[column] * &direction[last]);
        let total = (column + 1..last).fold(own, |total, later| total + &factor[later][column] * &direction[later]);
        direction[column] = -total / &factor[column][column];
    }
    direction.into_iter().map(Rational::from).collect()
}
