//! Reading and writing the row that each lane's index names. An index out of range gives NaN.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

use super::pack::MOST_PARTS;
use super::{LANES, Pack};
use crate::engine::tape::Slot;
use crate::graph::Matrix;

/// The row, counted from 0, that an index names.
#[inline(always)]
fn position(index: f64, height: usize) -> Option<usize> {
    let row = (index as u32).wrapping_sub(1) as usize;
    (row < height && f64::from(index as u32) == index).then_some(row)
}

/// The same for each lane, and whether all of them name a row.
#[inline(always)]
pub(super) fn positions<S: Simd, C: Pack>(simd: S, indices: &C, height: usize) -> ([u64; LANES], bool) {
    let (mut rows, mut valid) = ([0; LANES], true);
    for part in 0..C::PARTS {
        let index = indices.part(simd, part);
        valid &= (index.simd_ge(1.0) & index.simd_le(height as f64) & index.floor().simd_eq(index)).all_true();
        // Adding 2^52 leaves a whole number in the low bits.
        let bits = (index + ((1u64 << 52) - 1) as f64).bitcast::<u64x8<S>>() ^ ((1u64 << 52) as f64).to_bits();
        bits.store_slice(&mut rows[8 * part..][..8]);
    }
    (rows, valid)
}

#[inline(always)]
pub(super) fn get<C: Pack>(cells: &mut [C], to: Slot, table: Slot, index: Slot) {
    let (indices, height) = (cells[index.at], table.len / to.len);
    if let Some(row) = indices.uniform().and_then(|index| position(index, height)) {
        return cells.copy_within(table.at + row * to.len..table.at + (row + 1) * to.len, to.at);
    }
    for (lane, index) in indices.lanes().iter().copied().enumerate() {
        let start = position(index, height).map(|row| table.at + row * to.len);
        for entry in 0..to.len {
            cells[to.at + entry].lanes_mut()[lane] = start.map_or(f64::NAN, |start| cells[start + entry].lanes()[lane]);
        }
    }
}

pub(super) fn put<C: Pack>(cells: &mut [C], to: Slot, [table, index, row]: [Slot; 3]) {
    if to != table {
        cells.copy_within(table.cells(), to.at);
    }
    let indices = cells[index.at];
    for (lane, &index) in indices.lanes().iter().enumerate() {
        match position(index, to.len / row.len) {
            Some(at) => (0..row.len).for_each(|entry| {
                cells[to.at + at * row.len + entry].lanes_mut()[lane] = cells[row.at + entry].lanes()[lane]
            }),
            None => cells[to.cells()].iter_mut().for_each(|cell| cell.lanes_mut()[lane] = f64::NAN),
        }
    }
}

/// The rows times `factor`, unless that is empty. The two may share cells if the width is a multiple of 8.
#[inline(always)]
pub(super) fn row<S: Simd, C: Pack>(simd: S, matrix: &Matrix, cells: &mut [C], to: Slot, [index, factor]: [Slot; 2]) {
    let (indices, width, height) = (&cells[index.at], to.len, matrix.height());
    let ((rows, valid), mut uniform) = (positions(simd, indices, height), true);
    for part in 0..C::PARTS {
        uniform &= indices.part(simd, part).simd_eq(indices.lanes()[0]).all_true();
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(values) = matrix.dense().filter(|_| C::RUNS == LANES && valid && !uniform) {
        match (simd.level().as_avx512(), simd.level().as_avx2()) {
            (Some(simd), _) if let Some(columns) = matrix.short_columns() => {
                return super::lookup::by_permutes(simd, columns, &rows, cells, [to, factor]);
            }
            (None, Some(simd)) => return super::lookup::by_pairs(simd, values, &rows, cells, [to, factor]),
            _ => {}
        }
    }
    match matrix.dense().filter(|_| valid) {
        Some(values) if uniform => {
            for (entry, &value) in values[rows[0] as usize * width..][..width].iter().enumerate() {
                let mut parts = [f64x8::splat(simd, value); MOST_PARTS];
                if factor.len > 0 {
                    for (part, value) in parts[..C::PARTS].iter_mut().enumerate() {
                        *value *= cells[factor.at + entry].part(simd, part);
                    }
                }
                cells[to.at + entry] = C::of_parts(parts);
            }
        }
        Some(values) if width >= 8 => {
            for part in 0..C::PARTS {
                let mut lines = [&values[..width]; 8];
                for (line, &row) in lines.iter_mut().zip(&rows[8 * part..]) {
                    *line = &values[row as usize * width..][..width];
                }
                for start in (0..width).step_by(8) {
                    // The last block of eight columns may overlap the one before.
                    let (start, mut block) = (start.min(width - 8), [f64x8::splat(simd, 0.0); 8]);
                    for (entries, line) in block.iter_mut().zip(lines) {
                        *entries = f64x8::from_slice(simd, &line[start..][..8]);
                    }
                    let mut columns = transposed(block);
                    if factor.len > 0 {
                        for (column, factor) in columns.iter_mut().zip(&cells[factor.at + start..][..8]) {
                            *column *= factor.part(simd, part);
                        }
                    }
                    for (cell, column) in cells[to.at + start..][..8].iter_mut().zip(columns) {
                        cell.set_part(part, column);
                    }
                }
            }
        }
        _ => {
            let (indices, saved) = (*indices, if to == factor { cells[to.cells()].to_vec() } else { Vec::new() });
            scatter(matrix, &indices, &mut cells[to.cells()]);
            for entry in 0..factor.len {
                let factor = *saved.get(entry).unwrap_or(&cells[factor.at + entry]);
                let cell = &mut cells[to.at + entry];
                for part in 0..C::PARTS {
                    cell.set_part(part, cell.part(simd, part) * factor.part(simd, part));
                }
            }
        }
    }
}

/// Three perfect shuffles transpose an 8 by 8 block.
#[inline(always)]
fn transposed<S: Simd>(mut block: [f64x8<S>; 8]) -> [f64x8<S>; 8] {
    for _ in 0..3 {
        let before = block;
        for line in 0..4 {
            (block[2 * line], block[2 * line + 1]) = before[line].interleave(before[line + 4]);
        }
    }
    block
}

#[inline(always)]
fn scatter<C: Pack>(matrix: &Matrix, indices: &C, result: &mut [C]) {
    result.fill(C::splat(0.0));
    for (lane, &index) in indices.lanes().iter().enumerate() {
        match position(index, matrix.height()).map(|row| matrix.sparse_row(row)) {
            Some(([], values)) => {
                result.iter_mut().zip(values).for_each(|(cell, &value)| cell.lanes_mut()[lane] = value)
            }
            Some((columns, values)) => {
                columns.iter().zip(values).for_each(|(&at, &value)| result[at as usize].lanes_mut()[lane] = value)
            }
            None => result.iter_mut().for_each(|cell| cell.lanes_mut()[lane] = f64::NAN),
        }
    }
}
