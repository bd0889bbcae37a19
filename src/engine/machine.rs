//! The control flow of a tape, which is the same for one run and for many.

use super::tape::{Instruction, Section, Slot, Step};
use super::{Plan, Tape, chain};
use crate::random::Chance;

/// Looks at the memory after a pass, and says whether to stop.
pub(super) type Until<'a, Cell> = &'a mut dyn FnMut(&[Cell]) -> bool;

/// An interpreter of instructions, with its stream.
pub(crate) trait Backend {
    /// One number of every run that it holds.
    type Cell: Clone;
    /// How far it is through a listed outcome.
    type Progress;

    fn new(chance: &Chance, first_run: usize) -> Self;
    fn whole(value: u64) -> Self::Cell;
    /// The number in a cell that is the same for every run.
    fn count(cell: &Self::Cell) -> u64;
    fn repeat(&mut self, cells: &mut [Self::Cell], tape: &Tape, body: &[Instruction], until: Until<'_, Self::Cell>);
    /// Makes the draws to come give the outcome `first`, with weight 1 so far. If the backend takes several
    /// outcomes at once, it takes up to `count` from there on.
    fn begin_outcomes(&mut self, first: u64, count: u64) -> Self::Progress;
    fn resume(&mut self, progress: Self::Progress);
    /// The probability of the listed outcome, so far.
    fn weight(&self) -> &Self::Cell;

    fn begin_outcome(&mut self, outcome: u64) {
        self.begin_outcomes(outcome, 1);
    }

    /// Promises that all runs are at one point and make the same draws, so that they can share out the outcomes of an
    /// `E`. The promise lasts until the next outcome is begun.
    fn declare_alike(&mut self) {}

    fn outcomes_at_once(&self) -> u64 {
        1
    }

    /// Adds up the totals over outcomes that were taken at once.
    fn pool(&self, _cells: &mut [Self::Cell], _totals: Slot) {}
}

/// A tape with its memory.
pub(crate) struct Machine<'a, B: Backend> {
    pub tape: &'a Tape,
    cells: Vec<B::Cell>,
}

impl<'a, B: Backend> Machine<'a, B> {
    pub fn new(tape: &'a Tape) -> Self {
        let mut machine = Self { tape, cells: vec![B::whole(0); tape.cells] };
        machine.run(&tape.setup, &mut B::new(&Chance::Listed, 0));
        machine
    }

    pub fn inputs(&self) -> &[B::Cell] {
        &self.cells[..self.tape.input_cells]
    }

    pub fn output(&self, index: usize) -> &[B::Cell] {
        &self.cells[self.tape.outputs[index].cells()]
    }

    /// Sets the inputs, and computes what does not depend on a draw.
    pub fn load(&mut self, inputs: &[B::Cell], backend: &mut B) {
        self.cells[..inputs.len()].clone_from_slice(inputs);
        self.run(&self.tape.shared, backend);
    }

    /// Computes the outputs, with a fresh draw if they need one.
    pub fn observe(&mut self, backend: &mut B) {
        self.run(&self.tape.observe, backend);
    }

    /// Replaces the inputs by their next values.
    pub fn advance(&mut self, backend: &mut B) {
        self.run(&self.tape.advance, backend);
        self.run(&self.tape.shared, backend);
    }

    /// The first output for these inputs.
    pub fn evaluate(&mut self, inputs: &[B::Cell], backend: &mut B) -> &[B::Cell] {
        self.load(inputs, backend);
        self.observe(backend);
        self.output(0)
    }

    fn run(&mut self, section: &Section, backend: &mut B) {
        self.steps(&section.steps, backend);
    }

    fn steps(&mut self, steps: &[Step], backend: &mut B) {
        for step in steps {
            match step {
                Step::Straight(body) => backend.repeat(&mut self.cells, self.tape, body, &mut |_| true),
                Step::Loop { count, counter, totals: None, body } => {
                    for pass in 1..=B::count(&self.cells[count.at]) {
                        self.cells[counter.at] = B::whole(pass);
                        self.steps(body, backend);
                    }
                }
                Step::Loop { count, totals: Some(totals), body, .. } => {
                    let count = B::count(&self.cells[count.at]);
                    for first in (0..count).step_by(backend.outcomes_at_once() as usize) {
                        let outer = backend.begin_outcomes(first, count - first);
                        self.steps(body, backend);
                        backend.resume(outer);
                    }
                    backend.pool(&mut self.cells, *totals);
                }
            }
        }
    }
}

/// Runs in progress, as many as the backend holds.
pub(crate) struct Walker<'a, B: Backend> {
    machine: Machine<'a, B>,
    pub backend: B,
    /// The number of steps done.
    pub step: u64,
    /// Where a step has no loop: its instructions, without and with those of the measure.
    cycle: Option<[Vec<Instruction>; 2]>,
}

impl<'a, B: Backend> Walker<'a, B> {
    pub fn new(plan: &'a Plan, mut backend: B) -> Self {
        let mut start = Machine::new(&plan.start);
        start.load(&[], &mut backend);
        start.observe(&mut backend);
        let state: Vec<B::Cell> =
            (0..plan.start.outputs.len()).flat_map(|index| start.output(index).iter().cloned()).collect();
        let mut machine = Machine::new(&plan.step);
        machine.load(&state, &mut backend);
        let sections = [&plan.step.advance, &plan.step.shared, &plan.step.observe].map(Section::straight);
        let cycle = match sections {
            [Some(advance), Some(shared), Some(observe)] => {
                Some([[advance, shared].concat(), [advance, shared, observe].concat()].map(chain::marked))
            }
            _ => None,
        };
        Self { machine, backend, step: 0, cycle }
    }

    /// `k`, `x`, and the variables that persist.
    pub fn state(&self) -> &[B::Cell] {
        self.machine.inputs()
    }

    pub fn measure(&mut self) -> &B::Cell {
        self.machine.observe(&mut self.backend);
        &self.machine.output(0)[0]
    }

    pub fn advance(&mut self) {
        self.machine.advance(&mut self.backend);
        self.step += 1;
    }

    /// Advances to a later step, with no look at those between.
    pub fn advance_to(&mut self, last: u64) {
        let Self { machine, backend, step, cycle: Some([body, _]) } = self else {
            return (self.step..last).for_each(|_| self.advance());
        };
        backend.repeat(&mut machine.cells, machine.tape, body, &mut |_| {
            *step += 1;
            *step >= last
        });
    }

    /// Advances, and hands over each measure with its step, until a later step or until `take` has had enough.
    pub fn measure_to(&mut self, last: u64, mut take: impl FnMut(&B::Cell, u64) -> bool) {
        let Self { machine, backend, step, cycle: Some([_, body]) } = self else {
            for step in self.step + 1..=last {
                self.advance();
                if take(self.measure(), step) {
                    break;
                }
            }
            return;
        };
        let measure = machine.tape.outputs[0].at;
        backend.repeat(&mut machine.cells, machine.tape, body, &mut |cells| {
            *step += 1;
            take(&cells[measure], *step) || *step >= last
        });
    }
}
