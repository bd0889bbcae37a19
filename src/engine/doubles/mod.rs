//! Runs a tape in doubles: for 32 runs at once, or for one.
//!
//! Every operation has exactly specified rounding and a fixed order, so a run's results are the same to the bit on
//! every vector width, alone or among others. NaN always spreads, even through comparisons, `min` and `max`.

#[cfg(target_arch = "x86_64")]
mod chain;
mod draw;
mod elementwise;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod math;
mod pack;
mod product;
mod reduce;
mod table;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::Backend;
use super::machine::Until;
use super::tape::{Instruction, Slot, Tape};
use crate::graph::Op;
use crate::random::{Chance, Stream};
pub(crate) use pack::{LANES, LaneCell, Pack};

/// A run in each lane.
pub(crate) type Lanes = Doubles<LaneCell, LANES>;
/// One run, with the entries of its vectors in the lanes.
pub(crate) type Solo = Doubles<f64, 1>;

/// The backend for cells of `N` runs.
pub(crate) struct Doubles<C, const N: usize> {
    /// The widest vectors of this processor, unless a test chooses narrower ones.
    pub level: Level,
    stream: Stream<N>,
    weight: C,
    alike: bool,
}

impl<C: Pack, const N: usize> Doubles<C, N> {
    #[inline(always)]
    fn instruction<S: Simd>(&mut self, simd: S, cells: &mut [C], tape: &Tape, instruction: &Instruction) {
        let Instruction { op, to, args, .. } = instruction;
        let [a, b, _] = args;
        match *op {
            Op::Const(index) => {
                for (cell, &value) in cells[to.cells()].iter_mut().zip(&tape.doubles[index]) {
                    *cell = C::splat(value);
                }
            }
            Op::Unary(unary) => elementwise::unary(simd, unary, cells, instruction),
            Op::Binary(binary) => elementwise::binary(simd, binary, cells, instruction),
            Op::MulAdd(signs) => elementwise::multiply_add(simd, signs, cells, instruction),
            Op::TimesSquarePlus => elementwise::times_square_plus(simd, cells, instruction),
            Op::OverSquarePlus => elementwise::over_square_plus(simd, cells, instruction),
            Op::Select => elementwise::select(simd, cells, instruction),
            Op::Spread => elementwise::spread(simd, cells, instruction),
            Op::Reduce(binary) => cells[to.at] = reduce::fold(simd, binary, &cells[a.cells()]),
            Op::Norm | Op::SquaredNorm => {
                cells[to.at] = reduce::norm(simd, &cells[a.cells()], &cells[b.cells()], matches!(op, Op::Norm))
            }
            Op::Dot => cells[to.at] = reduce::dot(simd, &cells[a.cells()], &cells[b.cells()]),
            Op::ArgMax => cells[to.at] = reduce::first_greatest(simd, &cells[a.cells()]),
            Op::Cumsum => reduce::running_sum(simd, cells, *to, *a),
            Op::Get => table::get(cells, *to, *a, *b),
            Op::Put => table::put(cells, *to, *args),
            Op::Row(matrix) => table::row(simd, &tape.matrices[matrix], cells, *to, [*a, *b]),
            Op::Apply(matrix) | Op::ApplyTransposed(matrix) => {
                let [vector, result] =
                    cells.get_disjoint_mut([a.cells(), to.cells()]).expect("products are not in place");
                product::apply(simd, &tape.matrices[matrix], *op != Op::Apply(matrix), vector, result);
            }
            Op::Draw(draw) => self.draw(simd, draw, cells, *to, *a),
            Op::Weight => cells[to.at] = self.weight,
            Op::Input | Op::Loop(_) | Op::Result => unreachable!("{op:?} is never an instruction"),
        }
    }

    #[inline(always)]
    fn passes<S: Simd>(&mut self, simd: S, cells: &mut [C], tape: &Tape, body: &[Instruction], until: Until<'_, C>) {
        loop {
            let mut rest = body;
            while let [instruction, ..] = rest {
                let chain = &rest[..instruction.links.into()];
                let done = match instruction.op {
                    _ if chain.is_empty() => 0,
                    Op::Binary(_) => elementwise::scalars(simd, cells, chain),
                    #[cfg(target_arch = "x86_64")]
                    _ if let (LANES, Some(simd)) = (N, simd.level().as_avx512()) => {
                        chain::run(simd, cells, tape, chain)
                    }
                    _ => 0,
                };
                if done == 0 {
                    self.instruction(simd, cells, tape, instruction);
                }
                rest = &rest[done.max(1)..];
            }
            if until(cells) {
                return;
            }
        }
    }
}

impl<C: Pack, const N: usize> Backend for Doubles<C, N> {
    type Cell = C;
    type Progress = (Option<[u64; N]>, C, bool);

    fn new(chance: &Chance, first_run: usize) -> Self {
        Self { level: Level::new(), stream: Stream::new(chance, first_run), weight: C::splat(1.0), alike: false }
    }

    fn whole(value: u64) -> C {
        C::splat(value as f64)
    }

    fn count(cell: &C) -> u64 {
        cell.lanes()[0] as u64
    }

    fn repeat(&mut self, cells: &mut [C], tape: &Tape, body: &[Instruction], until: Until<'_, C>) {
        macro_rules! with {
            ($simd:ident) => {
                $simd.vectorize(
                    #[inline(always)]
                    || self.passes($simd, cells, tape, body, until),
                )
            };
        }
        // SSE4.2 gets no code of its own, since emulating multiply-adds takes all its time.
        #[cfg(target_arch = "x86_64")]
        match (self.level.as_avx512(), self.level.as_avx2(), self.level.as_sse2()) {
            (Some(simd), ..) => with!(simd),
            (_, Some(simd), _) => with!(simd),
            (.., Some(simd)) => with!(simd),
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(self.level, simd => with!(simd));
    }

    fn begin_outcomes(&mut self, first: u64, count: u64) -> Self::Progress {
        let (outcomes, weights) = match self.outcomes_at_once() {
            1 => ([first; N], [1.0; N]),
            _ => (
                std::array::from_fn(|lane| first + (lane as u64).min(count - 1)),
                std::array::from_fn(|lane| f64::from((lane as u64) < count)),
            ),
        };
        let weight = std::mem::replace(&mut self.weight, C::of(weights));
        (self.stream.outcomes.replace(outcomes), weight, std::mem::take(&mut self.alike))
    }

    fn resume(&mut self, progress: Self::Progress) {
        (self.stream.outcomes, self.weight, self.alike) = progress;
    }

    fn weight(&self) -> &C {
        &self.weight
    }

    fn declare_alike(&mut self) {
        self.alike = true;
    }

    fn outcomes_at_once(&self) -> u64 {
        if self.alike { N as u64 } else { 1 }
    }

    fn pool(&self, cells: &mut [C], totals: Slot) {
        for total in cells[totals.cells()].iter_mut().filter(|_| self.alike) {
            *total = C::splat(total.lanes().iter().sum());
        }
    }
}
