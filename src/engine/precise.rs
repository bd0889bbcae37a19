//! Replays one run in rationals and intervals, on the same draws as its lane had.

use fearless_simd::Level;

use super::Backend;
use super::machine::Until;
use super::tape::{Instruction, Tape};
use crate::exact::{Precision, Real};
use crate::graph::{Draw, Op, fold};
use crate::random::{Chance, Stream};

pub(crate) struct Precise {
    stream: Stream<1>,
    weight: Real,
    /// Whether each draw gives the interval of all its values.
    any_draw: bool,
}

impl Precise {
    /// A backend whose results enclose those of every draw.
    pub fn any_draw() -> Self {
        Self { any_draw: true, ..Self::new(&Chance::Listed, 0) }
    }

    fn execute(&mut self, cells: &mut [Real], tape: &Tape, instructions: &[Instruction]) {
        for &Instruction { op, to, args, .. } in instructions {
            let operands = args.map(|arg| &cells[arg.cells()]);
            let row = || operands[1][0].integer()?.to_usize()?.checked_sub(1).filter(|row| row * args[2].len < to.len);
            let (start, values) = match op {
                Op::Const(index) => (0, tape.constants[index].to_vec()),
                Op::Weight => (0, vec![self.weight.clone()]),
                Op::Draw(draw) => (0, self.draw(draw, operands[0], to.len, tape.precision)),
                Op::Put if to == args[0] && row().is_some() => (row().unwrap_or(0) * args[2].len, operands[2].to_vec()),
                _ => (0, fold(op, &operands, to.len, &tape.matrices, tape.precision)),
            };
            cells[to.at + start..].iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
        }
    }

    fn weigh(&mut self, probability: impl FnOnce() -> Real, precision: Precision) {
        if self.stream.outcomes.is_some() {
            self.weight = self.weight.times(&probability(), precision);
        }
    }

    fn draw(&mut self, draw: Draw, operand: &[Real], len: usize, precision: Precision) -> Vec<Real> {
        let one_in = |count: rug::Integer| Real::from(rug::Rational::from((1, count)));
        match draw {
            Draw::Pick(count) if self.any_draw => vec![Real::between(1.0, count as f64)],
            Draw::Shuffle if self.any_draw => vec![Real::between(1.0, len as f64); len],
            Draw::Coin | Draw::Uniform if self.any_draw => vec![Real::between(0.0, 1.0); len],
            Draw::Normal if self.any_draw => vec![Real::anything(); len],
            Draw::Pick(count) => {
                self.weigh(|| one_in(count.into()), precision);
                vec![Real::from_f64(self.stream.pick(count)[0])]
            }
            Draw::Coin => {
                let ([heads], probability) = (self.stream.coin(operand[0].to_f64()), &operand[0]);
                self.weigh(
                    || if heads == 1.0 { probability.clone() } else { Real::whole(1).minus(probability, precision) },
                    precision,
                );
                vec![Real::from_f64(heads)]
            }
            Draw::Shuffle => {
                self.weigh(|| one_in(rug::Integer::factorial(len as u32).into()), precision);
                self.stream.shuffle(len).into_iter().map(|[index]| Real::from_f64(index)).collect()
            }
            Draw::Uniform => (0..len).map(|_| Real::from_f64(self.stream.uniform()[0])).collect(),
            Draw::Normal => {
                let mut variates = vec![0.0; len];
                fearless_simd::dispatch!(Level::baseline(), simd => self.stream.normals(simd, variates.chunks_mut(1)));
                variates.into_iter().map(Real::from_f64).collect()
            }
        }
    }
}

impl Backend for Precise {
    type Cell = Real;
    type Progress = (Option<[u64; 1]>, Real);

    fn new(chance: &Chance, first_run: usize) -> Self {
        Self { stream: Stream::new(chance, first_run), weight: Real::whole(1), any_draw: false }
    }

    fn whole(value: u64) -> Real {
        Real::whole(value)
    }

    fn count(cell: &Real) -> u64 {
        cell.to_f64() as u64
    }

    fn repeat(&mut self, cells: &mut [Real], tape: &Tape, body: &[Instruction], until: Until<'_, Real>) {
        self.execute(cells, tape, body);
        while !until(cells) {
            self.execute(cells, tape, body);
        }
    }

    fn begin_outcomes(&mut self, outcome: u64, _: u64) -> Self::Progress {
        (self.stream.outcomes.replace([outcome]), std::mem::replace(&mut self.weight, Real::whole(1)))
    }

    fn resume(&mut self, progress: Self::Progress) {
        (self.stream.outcomes, self.weight) = progress;
    }

    fn weight(&self) -> &Real {
        &self.weight
    }
}
