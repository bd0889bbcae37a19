//! Takes each lane's row from a dense matrix, with x86 shuffles that have no portable form.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, f64x2, f64x4, f64x8, u32x16, u64x8};

use super::Pack;
use super::pack::MOST_PARTS;
use crate::engine::tape::Slot;
use crate::graph::Column;

fearless_simd::kernel!(
    /// The entries that two parts of row numbers name. One permute fetches the low halves of all 16, and one the high.
    #[inline(always)]
    fn entries(simd: Avx512, halves: [[__m512i; 2]; 2], rows: [__m512i; 2]) -> [__m512d; 2] {
        let _ = simd;
        // Unpacking undoes this order.
        let rows = _mm512_shuffle_ps::<0b10_00_10_00>(_mm512_castsi512_ps(rows[0]), _mm512_castsi512_ps(rows[1]));
        let low = _mm512_permutex2var_epi32(halves[0][0], _mm512_castps_si512(rows), halves[0][1]);
        let high = _mm512_permutex2var_epi32(halves[1][0], _mm512_castps_si512(rows), halves[1][1]);
        [_mm512_castsi512_pd(_mm512_unpacklo_epi32(low, high)), _mm512_castsi512_pd(_mm512_unpackhi_epi32(low, high))]
    }
);

/// Each lane's row, counted from 0, as an index into a column that is held in registers.
pub(super) struct Permutation(Avx512, [__m512i; MOST_PARTS]);

impl Permutation {
    #[inline(always)]
    pub fn new(simd: Avx512, rows: &[u64]) -> Self {
        let mut indices = [u64x8::splat(simd, 0).into(); MOST_PARTS];
        for (part, indices) in indices.iter_mut().enumerate() {
            *indices = u64x8::from_slice(simd, &rows[8 * part..][..8]).into();
        }
        Self(simd, indices)
    }

    #[inline(always)]
    pub fn entries(&self, Column(words): &Column) -> [f64x8<Avx512>; MOST_PARTS] {
        let &Self(simd, indices) = self;
        let mut halves = [[indices[0]; 2]; 2];
        for (half, words) in halves.iter_mut().zip(words) {
            *half = [u32x16::from_slice(simd, &words[..16]).into(), u32x16::from_slice(simd, &words[16..]).into()];
        }
        let mut parts = [f64x8::splat(simd, 0.0); MOST_PARTS];
        for (pair, &indices) in parts.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            let [first, second] = entries(simd, halves, indices);
            *pair = [first.simd_into(simd), second.simd_into(simd)];
        }
        parts
    }
}

/// The rows, counted from 0, times `factor` unless that is empty.
#[inline(always)]
pub(super) fn by_permutes<C: Pack>(
    simd: Avx512,
    columns: &[Column],
    rows: &[u64],
    cells: &mut [C],
    [to, factor]: [Slot; 2],
) {
    let permutation = Permutation::new(simd, rows);
    for (entry, column) in columns.iter().enumerate() {
        let mut parts = permutation.entries(column);
        if factor.len > 0 {
            for (part, value) in parts.iter_mut().enumerate() {
                *value *= cells[factor.at + entry].part(simd, part);
            }
        }
        cells[to.at + entry] = C::of_parts(parts);
    }
}

fearless_simd::kernel!(
    /// Two columns, from two entries of each of four rows. Half of the shuffling is done by the loads.
    #[inline(always)]
    fn columns(simd: Avx2, pairs: [__m128d; 4]) -> [__m256d; 2] {
        let _ = simd;
        let (even, odd) = (_mm256_set_m128d(pairs[2], pairs[0]), _mm256_set_m128d(pairs[3], pairs[1]));
        [_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)]
    }
);

/// The same for a matrix of any height, whose `values` come row after row.
#[inline(always)]
pub(super) fn by_pairs<C: Pack>(simd: Avx2, values: &[f64], rows: &[u64], cells: &mut [C], [to, factor]: [Slot; 2]) {
    if factor.len == 0 {
        fill(
            simd,
            values,
            rows,
            &mut cells[to.cells()],
            #[inline(always)]
            |column, _, _, _| column,
        );
    } else if factor == to {
        fill(
            simd,
            values,
            rows,
            &mut cells[to.cells()],
            #[inline(always)]
            |column, own, _, lane| column * quarter(simd, own, lane),
        );
    } else {
        let [result, factor] =
            cells.get_disjoint_mut([to.cells(), factor.cells()]).expect("slots do not overlap in part");
        let factor = &factor[..result.len()];
        fill(
            simd,
            values,
            rows,
            result,
            #[inline(always)]
            |column, _, entry, lane| column * quarter(simd, &factor[entry], lane),
        );
    }
}

#[inline(always)]
fn quarter<C: Pack>(simd: Avx2, cell: &C, lane: usize) -> f64x4<Avx2> {
    f64x4::from_slice(simd, &cell.lanes()[lane..][..4])
}

/// `scale` gets four lanes of a column, the cell that they go to, its position, and the first of the lanes.
#[inline(always)]
fn fill<C: Pack>(
    simd: Avx2,
    values: &[f64],
    rows: &[u64],
    result: &mut [C],
    scale: impl Fn(f64x4<Avx2>, &C, usize, usize) -> f64x4<Avx2>,
) {
    let width = result.len();
    for (lane, rows) in (0..C::RUNS).step_by(4).zip(rows.as_chunks::<4>().0) {
        let mut lines = [&values[..width]; 4];
        for (line, &row) in lines.iter_mut().zip(rows) {
            *line = &values[row as usize * width..][..width];
        }
        let mut put = |entry: usize, column: f64x4<Avx2>| {
            let cell = &mut result[entry];
            scale(column, cell, entry, lane).store_slice(&mut cell.lanes_mut()[lane..][..4]);
        };
        for pair in 0..width / 2 {
            let mut pairs = [f64x2::splat(simd, 0.0).into(); 4];
            for (entries, line) in pairs.iter_mut().zip(lines) {
                *entries = f64x2::from_slice(simd, &line.as_chunks::<2>().0[pair]).into();
            }
            let [first, second] = columns(simd, pairs);
            put(2 * pair, first.simd_into(simd));
            put(2 * pair + 1, second.simd_into(simd));
        }
        if width % 2 == 1 {
            let last = width - 1;
            put(last, [lines[0][last], lines[1][last], lines[2][last], lines[3][last]].simd_into(simd));
        }
    }
}
