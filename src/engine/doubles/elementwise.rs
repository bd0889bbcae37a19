//! The operations that go entry by entry. The result may share its cells with an operand.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Pack;
use super::math::{self, Fused, greatest, least};
use crate::engine::tape::Instruction;
use crate::exact::{Binary, Unary};
use crate::graph::{Op, Signs};

/// [`Pack::map`] with a closure that is inlined, and so is compiled for the vector width in use.
macro_rules! each {
    ($simd:ident, $cells:ident, $instruction:ident, |$($operand:ident),*| $result:expr) => {
        Pack::map($simd, $cells, $instruction, #[inline(always)] |[$($operand),*]| $result)
    };
}

/// For functions that have no form in lanes. `libm` gives the same bits on every platform.
#[inline(never)]
fn one_by_one<C: Pack>(cells: &mut [C], &Instruction { to, args, .. }: &Instruction, function: fn(f64, f64) -> f64) {
    let operands = [args[0], args[usize::from(args[1].len > 0)]];
    for entry in 0..to.len {
        let [a, b] = operands.map(|operand| cells[operand.at + entry * usize::from(operand.len > 1)]);
        let result = &mut cells[to.at + entry];
        if let (Some(a), Some(b)) = (a.uniform(), b.uniform()) {
            *result = C::splat(function(a, b));
            continue;
        }
        for (lane, value) in result.lanes_mut().iter_mut().enumerate() {
            *value = function(a.lanes()[lane], b.lanes()[lane]);
        }
    }
}

#[inline(always)]
pub(super) fn unary<S: Simd, C: Pack>(simd: S, unary: Unary, cells: &mut [C], it: &Instruction) {
    let one = f64x8::splat(simd, 1.0);
    match unary {
        Unary::Neg => each!(simd, cells, it, |a| -a),
        Unary::Abs => each!(simd, cells, it, |a| a.abs()),
        Unary::Sign => each!(simd, cells, it, |a| a.abs().simd_gt(0.0).select(one.copysign(a), a)),
        Unary::Square => each!(simd, cells, it, |a| a * a),
        Unary::Sqrt => each!(simd, cells, it, |a| a.sqrt()),
        Unary::Floor => each!(simd, cells, it, |a| a.floor()),
        Unary::Ceil => each!(simd, cells, it, |a| a.ceil()),
        Unary::Exp => each!(simd, cells, it, |a| math::exp(simd, a)),
        Unary::Log => each!(simd, cells, it, |a| math::log(simd, a)),
        Unary::Log1p => each!(simd, cells, it, |a| math::log1p(simd, a)),
        Unary::Expm1 => one_by_one(cells, it, |a, _| libm::expm1(a)),
        Unary::Sin => one_by_one(cells, it, |a, _| libm::sin(a)),
        Unary::Cos => one_by_one(cells, it, |a, _| libm::cos(a)),
        Unary::Sinh => one_by_one(cells, it, |a, _| libm::sinh(a)),
        Unary::Cosh => one_by_one(cells, it, |a, _| libm::cosh(a)),
        Unary::Tanh => one_by_one(cells, it, |a, _| libm::tanh(a)),
    }
}

/// 1 or 0 for a comparison of `a` with `b`, and NaN if either is.
#[inline(always)]
fn truth<S: Simd>(simd: S, holds: fearless_simd::mask64x8<S>, a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    let fails = (a.simd_eq(a) & b.simd_eq(b)).select(f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::NAN));
    holds.select(f64x8::splat(simd, 1.0), fails)
}

/// Adding zero turns -0 into 0, so that a positive number over zero is always plus infinity.
#[inline(always)]
fn over<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a / (b + 0.0)
}

/// Runs a chain of arithmetic on single numbers, and returns its length.
#[inline(always)]
pub(super) fn scalars<S: Simd, C: Pack>(simd: S, cells: &mut [C], chain: &[Instruction]) -> usize {
    let (mut place, mut held) = (usize::MAX, C::splat(0.0).parts(simd));
    for Instruction { op, to, args, .. } in chain {
        let a = if args[0].at == place { held } else { cells[args[0].at].parts(simd) };
        let b = if args[1].at == place { held } else { cells[args[1].at].parts(simd) };
        macro_rules! hold {
            ($function:expr) => {
                for part in 0..C::PARTS {
                    held[part] = $function(a[part], b[part]);
                }
            };
        }
        match op {
            Op::Binary(Binary::Add) => hold!(std::ops::Add::add),
            Op::Binary(Binary::Sub) => hold!(std::ops::Sub::sub),
            Op::Binary(Binary::Mul) => hold!(std::ops::Mul::mul),
            Op::Binary(Binary::Div) => hold!(over),
            Op::Binary(Binary::Min) => hold!(least),
            Op::Binary(Binary::Max) => hold!(greatest),
            _ => unreachable!("{op:?} is in no such chain"),
        }
        (place, cells[to.at]) = (to.at, C::of_parts(held));
    }
    chain.len()
}

#[inline(always)]
pub(super) fn binary<S: Simd, C: Pack>(simd: S, binary: Binary, cells: &mut [C], it: &Instruction) {
    match binary {
        Binary::Add => each!(simd, cells, it, |a, b| a + b),
        Binary::Sub => each!(simd, cells, it, |a, b| a - b),
        Binary::Mul => each!(simd, cells, it, |a, b| a * b),
        Binary::Div => each!(simd, cells, it, |a, b| over(a, b)),
        Binary::Min => each!(simd, cells, it, |a, b| least(a, b)),
        Binary::Max => each!(simd, cells, it, |a, b| greatest(a, b)),
        Binary::Hypot => each!(simd, cells, it, |a, b| math::hypot(simd, a, b)),
        Binary::Mod => each!(simd, cells, it, |a, b| a - b * (a / b).floor()),
        Binary::Less => each!(simd, cells, it, |a, b| truth(simd, a.simd_lt(b), a, b)),
        Binary::AtMost => each!(simd, cells, it, |a, b| truth(simd, a.simd_le(b), a, b)),
        Binary::Equal => each!(simd, cells, it, |a, b| truth(simd, a.simd_eq(b), a, b)),
        Binary::Scale => each!(simd, cells, it, |a, b| a.simd_eq(0.0).select(a, a * b)),
        Binary::Pow => one_by_one(cells, it, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { libm::pow(a, b) }),
    }
}

#[inline(always)]
pub(super) fn multiply_add<S: Simd, C: Pack>(simd: S, signs: Signs, cells: &mut [C], it: &Instruction) {
    match signs {
        Signs::Plus => each!(simd, cells, it, |a, b, c| a.fused(b, c)),
        Signs::MinusAddend => each!(simd, cells, it, |a, b, c| a.fused(b, -c)),
        Signs::MinusProduct => each!(simd, cells, it, |a, b, c| (-a).fused(b, c)),
    }
}

#[inline(always)]
pub(super) fn times_square_plus<S: Simd, C: Pack>(simd: S, cells: &mut [C], it: &Instruction) {
    match it.args[0] == it.args[1] {
        true => each!(simd, cells, it, |a, _same, c| a * a.fused(a, c)),
        false => each!(simd, cells, it, |a, b, c| a * b.fused(b, c)),
    }
}

#[inline(always)]
pub(super) fn over_square_plus<S: Simd, C: Pack>(simd: S, cells: &mut [C], it: &Instruction) {
    each!(simd, cells, it, |a, b, c| over(a, b.fused(b, c)));
}

#[inline(always)]
pub(super) fn select<S: Simd, C: Pack>(simd: S, cells: &mut [C], it: &Instruction) {
    each!(simd, cells, it, |condition, yes, no| condition
        .simd_eq(1.0)
        .select(yes, condition.simd_eq(0.0).select(no, condition)));
}

#[inline(always)]
pub(super) fn spread<S: Simd, C: Pack>(simd: S, cells: &mut [C], it: &Instruction) {
    each!(simd, cells, it, |a| a);
}
