//! What each operation of a graph means on exact numbers. Known operands are folded with this.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use super::{Matrix, Op};
use crate::exact::{Precision, Real};

/// Applies a pure operation, giving `len` numbers. An operand of length 1 stands for that number in every place.
pub(crate) fn fold(op: Op, args: &[&[Real]], len: usize, matrices: &[Arc<Matrix>], precision: Precision) -> Vec<Real> {
    let at = |arg: usize, place: usize| &args[arg][if args[arg].len() == 1 { 0 } else { place }];
    let each = |entry: &dyn Fn(usize) -> Real| (0..len).map(entry).collect();
    let zero = || Real::whole(0);
    match op {
        // A start is often the same in all coordinates, and at zero it gives all rows of the data one score.
        Op::Unary(unary) => {
            let stretches = args[0].chunk_by(Real::eq);
            stretches.flat_map(|same| repeat_n(unary.apply(&same[0], precision), same.len())).collect()
        }
        Op::Binary(binary) => each(&|i| binary.apply(at(0, i), at(1, i), precision)),
        Op::Select => each(&|i| at(0, i).select(at(1, i), at(2, i), precision)),
        Op::Spread => each(&|i| at(0, i).clone()),
        Op::Reduce(binary) => {
            vec![args[0][1..].iter().fold(args[0][0].clone(), |total, next| binary.apply(&total, next, precision))]
        }
        Op::Norm => vec![Real::norm(args[0], precision)],
        Op::SquaredNorm => vec![Real::squared_norm(args[0], precision)],
        Op::Dot => vec![Real::dot(args[0], args[1], precision)],
        Op::Cumsum => {
            let running = args[0].iter().scan(zero(), |total, next| {
                *total = total.plus(next, precision);
                Some(total.clone())
            });
            running.collect()
        }
        Op::ArgMax => vec![first_greatest(args[0])],
        Op::Get => {
            any_row(&args[1][0], args[0].len() / len, len, precision, |row| args[0][row * len..][..len].to_vec())
        }
        Op::Put => {
            let width = args[2].len();
            any_row(&args[1][0], len / width, len, precision, |row| {
                let mut table = args[0].to_vec();
                table[row * width..][..width].clone_from_slice(args[2]);
                table
            })
        }
        Op::Row(matrix) => any_row(&args[0][0], matrices[matrix].height(), len, precision, |row| {
            let mut entries = vec![zero(); len];
            matrices[matrix].exact_row(row).for_each(|(column, entry)| entries[column] = entry);
            entries
        }),
        Op::Apply(matrix) => matrices[matrix].times(args[0], precision),
        Op::ApplyTransposed(matrix) => matrices[matrix].transpose().times(args[0], precision),
        Op::MulAdd(_) | Op::TimesSquarePlus | Op::OverSquarePlus => unreachable!("only a tape has {op:?}"),
        Op::Input | Op::Const(_) | Op::Draw(_) | Op::Weight | Op::Loop(_) | Op::Result => {
            unreachable!("{op:?} is not a function of its operands")
        }
    }
}

/// The rows, counted from 0, that an index counted from 1 may name. None if it may be out of range.
fn candidates(index: &Real, rows: usize) -> Option<Range<usize>> {
    let (lo, hi) = index.f64_ends();
    let (first, last) = (lo.ceil(), hi.floor());
    (first >= 1.0 && first <= last && last <= rows as f64).then(|| first as usize - 1..last as usize)
}

/// Encloses `result` for every row that `index` may name.
fn any_row(
    index: &Real,
    rows: usize,
    len: usize,
    precision: Precision,
    result: impl Fn(usize) -> Vec<Real>,
) -> Vec<Real> {
    let hull = |a: Vec<Real>, b: Vec<Real>| a.iter().zip(&b).map(|(a, b)| a.hull(b, precision)).collect();
    match candidates(index, rows).and_then(|rows| rows.map(result).reduce(hull)) {
        Some(entries) => entries,
        None if index.exact().is_some() || index.is_undefined() => vec![Real::Undefined; len],
        None => vec![Real::anything(); len],
    }
}

/// The position of the first greatest entry, or an interval of the positions that may be it.
fn first_greatest(entries: &[Real]) -> Real {
    if entries.iter().any(Real::is_undefined) {
        return Real::Undefined;
    }
    let floors: Vec<Real> = entries.iter().map(Real::lower).collect();
    let lead =
        (1..entries.len()).fold(0, |lead, next| if floors[lead].surely_below(&floors[next]) { next } else { lead });
    let first = (0..lead).find(|&other| !entries[other].surely_below(&floors[lead])).unwrap_or(lead);
    let last = (lead + 1..entries.len()).rfind(|&other| !entries[other].surely_at_most(&floors[lead])).unwrap_or(lead);
    if first == last { Real::whole(first + 1) } else { Real::between(first as f64 + 1.0, last as f64 + 1.0) }
}
