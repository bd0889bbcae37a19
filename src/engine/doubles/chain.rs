//! Runs a [chain](crate::engine::chain) that ends in a norm. It takes AVX-512, whose registers hold several whole rows.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, f64x8};

use super::lookup::Permutation;
use super::math::Fused;
use super::pack::MOST_PARTS;
use super::reduce::{STRANDS, rooted, stranded};
use super::{Pack, table};
use crate::engine::tape::{Instruction, Slot, Tape};
use crate::graph::{Matrix, Op, Signs};

type Parts = [f64x8<Avx512>; MOST_PARTS];

/// The number of instructions done: all, or none if they have to be run one by one.
#[inline(always)]
pub(super) fn run<C: Pack>(simd: Avx512, cells: &mut [C], tape: &Tape, chain: &[Instruction]) -> usize {
    let [head, middle @ .., norm] = chain else { return 0 };
    let (shared, weights) = (Cell::from_mut(&mut *cells).as_slice_of_cells(), norm.args[1]);
    let totals = match (head.op, middle, weights.len) {
        (Op::Row(matrix), [], 0) => of_row(simd, shared, &tape.matrices[matrix], head),
        (Op::MulAdd(_), [], 0) => Some(of_update(simd, shared, head, None, None)),
        (Op::MulAdd(_), [cubic], 0) => Some(of_update(simd, shared, head, Some(cubic), None)),
        (Op::MulAdd(_), [cubic], _) => Some(of_update(simd, shared, head, Some(cubic), Some(weights))),
        _ => None,
    };
    let Some(totals) = totals else { return 0 };
    let operands = (&cells[norm.args[0].cells()], &cells[weights.cells()]);
    cells[norm.to.at] = rooted(simd, totals, operands, norm.op == Op::Norm);
    chain.len()
}

#[inline(always)]
fn of_row<C: Pack>(simd: Avx512, cells: &[Cell<C>], matrix: &Matrix, row: &Instruction) -> Option<Parts> {
    let (len, index) = (row.to.len, cells[row.args[0].at].get());
    let (rows, is_valid) = table::positions(simd, &index, matrix.height());
    let (columns, permutation) = (&matrix.short_columns().filter(|_| is_valid)?[..len], Permutation::new(simd, &rows));
    let (factor, result) = (&cells[row.args[1].at..][..len], &cells[row.to.at..][..len]);
    Some(squares(
        simd,
        len,
        #[inline(always)]
        |entry| {
            let (mut values, factor) = (permutation.entries(&columns[entry]), factor[entry].get());
            for (part, value) in values.iter_mut().enumerate() {
                *value *= factor.part(simd, part);
            }
            result[entry].set(C::of_parts(values));
            values
        },
    ))
}

/// Each call is compiled for its own stages, so that the loop has no branch.
#[inline(always)]
fn of_update<C: Pack>(
    simd: Avx512,
    cells: &[Cell<C>],
    &Instruction { op, to, args: [scale, factor, addend], .. }: &Instruction,
    cubic: Option<&Instruction>,
    weights: Option<Slot>,
) -> Parts {
    let vector = |slot: Slot| &cells[slot.at..][..to.len];
    let [factor, addend, result] = [vector(factor), vector(addend), vector(to)];
    let (cubic, weights) = (cubic.map(|cubic| (&cells[cubic.args[2].at], vector(cubic.to))), weights.map(vector));
    let mut scale = cells[scale.at].get().parts(simd);
    for scale in scale.iter_mut().filter(|_| op == Op::MulAdd(Signs::MinusProduct)) {
        *scale = -*scale;
    }
    squares(
        simd,
        to.len,
        #[inline(always)]
        |entry| {
            let (mut values, factor) = (addend[entry].get().parts(simd), factor[entry].get());
            for (part, value) in values.iter_mut().enumerate() {
                *value = scale[part].fused(factor.part(simd, part), *value);
            }
            result[entry].set(C::of_parts(values));
            if let Some((constant, image)) = cubic {
                for (value, constant) in values.iter_mut().zip(constant.get().parts(simd)) {
                    *value *= value.fused(*value, constant);
                }
                image[entry].set(C::of_parts(values));
            }
            if let Some(weights) = weights {
                let weight = weights[entry].get().lanes()[0];
                for value in &mut values {
                    *value *= weight;
                }
            }
            values
        },
    )
}

/// The sum of the squares of the entries that `make` gives, in the order of every other sum of products.
#[inline(always)]
fn squares(simd: Avx512, len: usize, make: impl Fn(usize) -> Parts) -> Parts {
    let [mut a, mut b, mut c, mut d] = [[f64x8::splat(simd, 0.0); MOST_PARTS]; STRANDS];
    let (mut entry, stranded) = (0, stranded(len));
    // The second test spares the loop its checks of bounds.
    while entry < stranded && entry + 3 < len {
        add_squares(&mut a, make(entry));
        add_squares(&mut b, make(entry + 1));
        add_squares(&mut c, make(entry + 2));
        add_squares(&mut d, make(entry + 3));
        entry += STRANDS;
    }
    for (part, total) in a.iter_mut().enumerate() {
        *total = (*total + b[part]) + (c[part] + d[part]);
    }
    for entry in stranded..len {
        add_squares(&mut a, make(entry));
    }
    a
}

#[inline(always)]
fn add_squares(totals: &mut Parts, values: Parts) {
    for (total, value) in totals.iter_mut().zip(values) {
        *total = value.fused(value, *total);
    }
}
