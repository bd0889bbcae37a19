//! The operations that go along a vector.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Pack;
use super::math::{Fused, LARGE, SMALL, greatest, least};
use super::pack::{MOST_PARTS, holds_rows};
use crate::engine::tape::Slot;
use crate::exact::Binary;

/// A long sum of products is split into this many, so that no addition waits for the one before.
pub(super) const STRANDS: usize = 4;

#[inline(always)]
pub(super) fn fold<S: Simd, C: Pack>(simd: S, binary: Binary, vector: &[C]) -> C {
    let mut totals = vector[0].parts(simd);
    for entry in &vector[1..] {
        for (part, total) in totals[..C::PARTS].iter_mut().enumerate() {
            *total = match binary {
                Binary::Min => least(*total, entry.part(simd, part)),
                Binary::Max => greatest(*total, entry.part(simd, part)),
                _ => *total + entry.part(simd, part),
            };
        }
    }
    C::of_parts(totals)
}

/// The entries of a vector that are summed in strands. The rest are added one by one.
#[inline(always)]
pub(super) fn stranded(len: usize) -> usize {
    if len >= 2 * STRANDS { len / STRANDS * STRANDS } else { 0 }
}

/// The sum of the products of what `factors` makes of a part of `a`, the entry of `b`, and the part's number.
#[inline(always)]
fn sum_of_products<S: Simd, C: Pack>(
    simd: S,
    (a, b): (&[C], &[C]),
    factors: impl Fn(f64x8<S>, &C, usize) -> [f64x8<S>; 2],
) -> [f64x8<S>; MOST_PARTS] {
    let (mut totals, b) = ([f64x8::splat(simd, 0.0); MOST_PARTS], &b[..a.len()]);
    let stranded = stranded(a.len());
    let group = if holds_rows::<S>() { C::PARTS } else { 1 };
    for first in (0..C::PARTS / group).map(|index| index * group) {
        if stranded > 0 {
            let mut strands = [[f64x8::splat(simd, 0.0); STRANDS]; MOST_PARTS];
            for (a, b) in a.as_chunks::<STRANDS>().0.iter().zip(b.as_chunks::<STRANDS>().0) {
                for (strands, part) in strands[..group].iter_mut().zip(first..) {
                    for (index, strand) in strands.iter_mut().enumerate() {
                        let [a, b] = factors(a[index].part(simd, part), &b[index], part);
                        *strand = a.fused(b, *strand);
                    }
                }
            }
            for (total, strands) in totals[first..][..group].iter_mut().zip(&strands) {
                *total = (strands[0] + strands[1]) + (strands[2] + strands[3]);
            }
        }
        for (a, b) in a[stranded..].iter().zip(&b[stranded..]) {
            for (total, part) in totals[first..][..group].iter_mut().zip(first..) {
                let [a, b] = factors(a.part(simd, part), b, part);
                *total = a.fused(b, *total);
            }
        }
    }
    totals
}

#[inline(always)]
pub(super) fn dot<S: Simd, C: Pack>(simd: S, a: &[C], b: &[C]) -> C {
    C::of_parts(sum_of_products(
        simd,
        (a, b),
        #[inline(always)]
        |a, b, part| [a, b.part(simd, part)],
    ))
}

/// The norm of a vector, or its square unless `root`. Any `weights` multiply its entries, and are the same in all runs.
#[inline(always)]
pub(super) fn norm<S: Simd, C: Pack>(simd: S, vector: &[C], weights: &[C], root: bool) -> C {
    let totals = match weights {
        [] => sum_of_products(
            simd,
            (vector, vector),
            #[inline(always)]
            |entry, _, _| [entry; 2],
        ),
        _ => sum_of_products(
            simd,
            (vector, weights),
            #[inline(always)]
            |entry, weight, _| [entry * weight.lanes()[0]; 2],
        ),
    };
    rooted(simd, totals, (vector, weights), root)
}

/// The same from the sum of the squares.
#[inline(always)]
pub(super) fn rooted<S: Simd, C: Pack>(
    simd: S,
    mut totals: [f64x8<S>; MOST_PARTS],
    (vector, weights): (&[C], &[C]),
    root: bool,
) -> C {
    for (part, total) in totals[..C::PARTS].iter_mut().enumerate().filter(|_| root) {
        let (huge, tiny) = (total.simd_gt(1e280), total.simd_lt(1e-280));
        *total = total.sqrt();
        // Lanes whose squares overflow or underflow are summed again, scaled by a power of two.
        if (huge | tiny).any_true() {
            let scale = huge.select(f64x8::splat(simd, SMALL), f64x8::splat(simd, LARGE));
            let mut again = f64x8::splat(simd, 0.0);
            for (index, entry) in vector.iter().enumerate() {
                let scaled = entry.part(simd, part) * weights.get(index).map_or(1.0, |cell| cell.lanes()[0]) * scale;
                again = scaled.fused(scaled, again);
            }
            *total = (huge | tiny).select(again.sqrt() / scale, *total);
        }
    }
    C::of_parts(totals)
}

#[inline(always)]
pub(super) fn first_greatest<S: Simd, C: Pack>(simd: S, vector: &[C]) -> C {
    let (top, mut positions) = (fold(simd, Binary::Max, vector), [f64x8::splat(simd, f64::NAN); MOST_PARTS]);
    for (index, entry) in vector.iter().enumerate().rev() {
        for (part, position) in positions[..C::PARTS].iter_mut().enumerate() {
            let is_top = entry.part(simd, part).simd_eq(top.part(simd, part));
            *position = is_top.select(f64x8::splat(simd, (index + 1) as f64), *position);
        }
    }
    C::of_parts(positions)
}

#[inline(always)]
pub(super) fn running_sum<S: Simd, C: Pack>(simd: S, cells: &mut [C], to: Slot, vector: Slot) {
    let mut totals = [f64x8::splat(simd, 0.0); MOST_PARTS];
    for entry in 0..to.len {
        for (part, total) in totals[..C::PARTS].iter_mut().enumerate() {
            *total += cells[vector.at + entry].part(simd, part);
        }
        cells[to.at + entry] = C::of_parts(totals);
    }
}
