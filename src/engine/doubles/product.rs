//! A constant matrix, or its transpose, times a vector. Each entry is summed in order, whatever the tiling.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Pack;
use super::math::Fused;
use super::pack::{MOST_PARTS, holds_rows};
use crate::graph::Matrix;

#[inline(always)]
pub(super) fn apply<S: Simd, C: Pack>(simd: S, matrix: &Matrix, transposed: bool, vector: &[C], result: &mut [C]) {
    // The kernels want the coefficients of one entry together if it is sparse, and those of one term if it is dense.
    let matrix = if transposed == matrix.dense().is_some() { matrix } else { matrix.transpose() };
    let Some(values) = matrix.dense() else { return sparse(simd, matrix, vector, result) };
    if C::RUNS == 1 && result.len() >= 8 {
        return across_entries(simd, values, vector, result);
    }
    // Six entries at a time fill the registers.
    let (mut done, len) = (0, result.len());
    while done < len {
        done += match len - done {
            6.. => dense::<S, C, 6>(simd, values, done, vector, result),
            2.. => dense::<S, C, 2>(simd, values, done, vector, result),
            _ => dense::<S, C, 1>(simd, values, done, vector, result),
        };
    }
}

/// Computes `N` entries of the result, from `first` on.
#[inline(always)]
fn dense<S: Simd, C: Pack, const N: usize>(
    simd: S,
    values: &[f64],
    first: usize,
    vector: &[C],
    result: &mut [C],
) -> usize {
    let group = if holds_rows::<S>() { C::PARTS } else { 1 };
    for first_part in (0..C::PARTS / group).map(|index| index * group) {
        let mut totals = [[f64x8::splat(simd, 0.0); MOST_PARTS]; N];
        for (term, coefficients) in vector.iter().zip(values.chunks_exact(result.len())) {
            for (totals, &coefficient) in totals.iter_mut().zip(&coefficients[first..][..N]) {
                for (part, total) in totals[..group].iter_mut().enumerate() {
                    *total = term.part(simd, first_part + part).fused(coefficient, *total);
                }
            }
        }
        for (cell, totals) in result[first..][..N].iter_mut().zip(totals) {
            for (part, &total) in totals[..group].iter().enumerate() {
                cell.set_part(first_part + part, total);
            }
        }
    }
    N
}

/// For one run: the lanes hold 32 entries of the result. The last eight may overlap those before.
#[inline(always)]
fn across_entries<S: Simd, C: Pack>(simd: S, values: &[f64], vector: &[C], result: &mut [C]) {
    let len = result.len();
    for first in (0..len).step_by(32) {
        let starts =
            [first.min(len - 8), (first + 8).min(len - 8), (first + 16).min(len - 8), (first + 24).min(len - 8)];
        let mut totals = [f64x8::splat(simd, 0.0); 4];
        for (term, coefficients) in vector.iter().zip(values.chunks_exact(len)) {
            for (total, &start) in totals.iter_mut().zip(&starts) {
                *total = term.part(simd, 0).fused(f64x8::from_slice(simd, &coefficients[start..][..8]), *total);
            }
        }
        for (total, &start) in totals.iter().zip(&starts) {
            for (offset, cell) in result[start..][..8].iter_mut().enumerate() {
                *cell = C::splat(total[offset]);
            }
        }
    }
}

#[inline(always)]
fn sparse<S: Simd, C: Pack>(simd: S, matrix: &Matrix, vector: &[C], result: &mut [C]) {
    for (row, cell) in result.iter_mut().enumerate() {
        let ((columns, values), mut totals) = (matrix.sparse_row(row), [f64x8::splat(simd, 0.0); MOST_PARTS]);
        for (&column, &value) in columns.iter().zip(values) {
            for (part, total) in totals[..C::PARTS].iter_mut().enumerate() {
                *total = vector[column as usize].part(simd, part).fused(value, *total);
            }
        }
        *cell = C::of_parts(totals);
    }
}
