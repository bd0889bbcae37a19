//! The two kinds of cell, and how each puts the entries of vectors into lanes.

use std::cell::Cell;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::engine::tape::{Instruction, Slot};

pub(crate) const LANES: usize = 32;
/// The most vectors of eight lanes in a cell.
pub(super) const MOST_PARTS: usize = LANES / 8;

/// Whether the registers hold several whole rows, as those of AVX-512 do. Otherwise kernels take one part at a time.
#[inline(always)]
pub(super) const fn holds_rows<S: Simd>() -> bool {
    size_of::<S::f64s>() == size_of::<[f64; 8]>()
}

/// One number of each of 32 runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct LaneCell(pub [f64; LANES]);

/// One number of each run: a [`LaneCell`], or a plain double where there is one run.
pub(crate) trait Pack: Copy {
    const RUNS: usize;
    /// The vectors of eight lanes that it takes. A plain double fills one with copies.
    const PARTS: usize = Self::RUNS.div_ceil(8);

    fn splat(value: f64) -> Self;
    fn lanes(&self) -> &[f64];
    fn lanes_mut(&mut self) -> &mut [f64];
    fn part<S: Simd>(&self, simd: S, part: usize) -> f64x8<S>;
    fn set_part<S: Simd>(&mut self, part: usize, value: f64x8<S>);

    /// Sets every entry of the result from those of the first `K` operands. An operand of one cell stands for all
    /// entries, and the result may share its cells with an operand.
    fn map<S: Simd, const K: usize>(
        simd: S,
        cells: &mut [Self],
        instruction: &Instruction,
        function: impl Fn([f64x8<S>; K]) -> f64x8<S>,
    );

    /// `N` must be the number of runs.
    #[inline(always)]
    fn of<const N: usize>(values: [f64; N]) -> Self {
        let mut cell = Self::splat(0.0);
        cell.lanes_mut().copy_from_slice(&values);
        cell
    }

    #[inline(always)]
    fn parts<S: Simd>(&self, simd: S) -> [f64x8<S>; MOST_PARTS] {
        let mut parts = [f64x8::splat(simd, 0.0); MOST_PARTS];
        for (part, value) in parts[..Self::PARTS].iter_mut().enumerate() {
            *value = self.part(simd, part);
        }
        parts
    }

    #[inline(always)]
    fn of_parts<S: Simd>(parts: [f64x8<S>; MOST_PARTS]) -> Self {
        let mut cell = Self::splat(0.0);
        for (part, &value) in parts[..Self::PARTS].iter().enumerate() {
            cell.set_part(part, value);
        }
        cell
    }

    /// The number, if every run has the same one.
    #[inline(always)]
    fn uniform(&self) -> Option<f64> {
        let (mut same, first) = (true, self.lanes()[0]);
        for value in self.lanes() {
            same &= value.to_bits() == first.to_bits();
        }
        same.then_some(first)
    }
}

impl LaneCell {
    pub const fn splat(value: f64) -> Self {
        Self([value; LANES])
    }
}

impl Pack for LaneCell {
    const RUNS: usize = LANES;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        &self.0
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }

    #[inline(always)]
    fn part<S: Simd>(&self, simd: S, part: usize) -> f64x8<S> {
        f64x8::from_slice(simd, &self.0[8 * part..][..8])
    }

    #[inline(always)]
    fn set_part<S: Simd>(&mut self, part: usize, value: f64x8<S>) {
        value.store_slice(&mut self.0[8 * part..][..8]);
    }

    #[inline(always)]
    fn map<S: Simd, const K: usize>(
        simd: S,
        cells: &mut [Self],
        Instruction { to, args, .. }: &Instruction,
        function: impl Fn([f64x8<S>; K]) -> f64x8<S>,
    ) {
        if !holds_rows::<S>() || to.len == 1 {
            return map_by_parts(simd, cells, *to, args, function);
        }
        let cells = Cell::from_mut(cells).as_slice_of_cells();
        let mut operands = [&cells[..0]; K];
        for (operand, slot) in operands.iter_mut().zip(args) {
            *operand = &cells[slot.cells()];
        }
        // An operand of one cell is read once, and then stays in registers.
        let mut held = [[f64x8::splat(simd, 0.0); K]; MOST_PARTS];
        for (entry, result) in cells[to.cells()].iter().enumerate() {
            for (position, operand) in operands.iter().enumerate() {
                if let Some(cell) = operand.get(entry) {
                    let cell = cell.get();
                    for (part, held) in held.iter_mut().enumerate() {
                        held[position] = cell.part(simd, part);
                    }
                }
            }
            let mut row = Self::splat(0.0);
            for (part, &held) in held.iter().enumerate() {
                row.set_part(part, function(held));
            }
            result.set(row);
        }
    }
}

/// [`Pack::map`] where the registers hold no more than a part of each operand.
#[inline(always)]
fn map_by_parts<S: Simd, const K: usize>(
    simd: S,
    cells: &mut [LaneCell],
    to: Slot,
    args: &[Slot],
    function: impl Fn([f64x8<S>; K]) -> f64x8<S>,
) {
    let (before, rest) = cells.split_at_mut(to.at);
    let (result, after) = rest.split_at_mut(to.len);
    // An operand that shares its cells with the result has none here.
    let mut operands = [&before[..0]; K];
    for (operand, slot) in operands.iter_mut().zip(args).filter(|(_, slot)| slot.at != to.at) {
        *operand = if slot.at < to.at { &before[slot.cells()] } else { &after[slot.at - to.at - to.len..][..slot.len] };
    }
    let mut current = [None; K];
    for (entry, result) in result.iter_mut().enumerate() {
        for (current, operand) in current.iter_mut().zip(operands) {
            *current = operand.get(entry).or(*current);
        }
        for part in 0..MOST_PARTS {
            let mut values = [f64x8::splat(simd, 0.0); K];
            for (value, operand) in values.iter_mut().zip(current) {
                *value = operand.unwrap_or(result).part(simd, part);
            }
            result.set_part(part, function(values));
        }
    }
}

impl Pack for f64 {
    const RUNS: usize = 1;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }

    #[inline(always)]
    fn part<S: Simd>(&self, simd: S, _: usize) -> f64x8<S> {
        f64x8::splat(simd, *self)
    }

    #[inline(always)]
    fn set_part<S: Simd>(&mut self, _: usize, value: f64x8<S>) {
        *self = value[0];
    }

    #[inline(always)]
    fn map<S: Simd, const K: usize>(
        simd: S,
        cells: &mut [Self],
        Instruction { to, args, .. }: &Instruction,
        function: impl Fn([f64x8<S>; K]) -> f64x8<S>,
    ) {
        let (mut held, mut entry) = ([f64x8::splat(simd, 0.0); K], 0);
        for (held, slot) in held.iter_mut().zip(args) {
            *held = f64x8::splat(simd, cells[slot.at]);
        }
        if to.len == 1 {
            cells[to.at] = function(held)[0];
            return;
        }
        while entry + 8 <= to.len {
            for (held, &Slot { at, len }) in held.iter_mut().zip(args) {
                if len > 1 {
                    *held = f64x8::from_slice(simd, &cells[at + entry..][..8]);
                }
            }
            function(held).store_slice(&mut cells[to.at + entry..][..8]);
            entry += 8;
        }
        for entry in entry..to.len {
            for (held, &Slot { at, len }) in held.iter_mut().zip(args) {
                if len > 1 {
                    *held = f64x8::splat(simd, cells[at + entry]);
                }
            }
            cells[to.at + entry] = function(held)[0];
        }
    }
}
