//! Second passes over the runs, for what a [`Run`] does not keep: the measure at each step, and more of its last state.
//!
//! Only claims that need these pay for them, and the parts of shards keep their format.

use std::ops::Range;

use rayon::prelude::*;

use super::{Run, Simulation, Trial};
use crate::engine::{Backend, LANES, Lanes, Machine, Tape, Walker};
use crate::stats::{Moments, nan_last, t_quantile};
use crate::theorem::Reduction;

/// The most steps, over all blocks, whose moments are held before they are combined.
const MOST_HELD: usize = 1 << 22;

/// The moments of the runs at each step of the claim's range.
pub(crate) struct Profile {
    /// Of the measure, less the run's bound where that varies, in multiples of `unit`.
    steps: Vec<Moments>,
    /// A power of two, which keeps the squares in range.
    unit: f64,
    runs: usize,
    first_step: u64,
    takes_least: bool,
}

fn reach(walker: &mut Walker<'_, Lanes>, step: u64) {
    if walker.step < step {
        walker.advance_to(step);
    }
}

impl Simulation<'_> {
    /// Makes these runs again up to a step, a block at a time. The first must start a block.
    fn again<T: Send>(
        &self,
        runs: Range<usize>,
        steps: u64,
        follow: impl Fn(Walker<'_, Lanes>, &[Run]) -> T + Sync,
    ) -> Vec<T> {
        let (trial, progress) = (self.trial, self.options.progress);
        progress.planned(runs.len().div_ceil(LANES) as f64 * trial.cost(steps));
        let block = |(index, block): (usize, &[Run])| {
            crate::host::stop_if_interrupted();
            let found = follow(Walker::new(&trial.plan, Lanes::new(&trial.chance, runs.start + index * LANES)), block);
            progress.done(trial.cost(steps));
            found
        };
        self.runs[runs.clone()].par_chunks(LANES).enumerate().with_max_len(1).map(block).collect()
    }

    /// Each run's measure at one step.
    pub fn measures_at(&self, step: u64) -> Vec<f64> {
        let of_block = |mut walker: Walker<'_, Lanes>, block: &[Run]| {
            reach(&mut walker, step);
            walker.measure().0[..block.len()].to_vec()
        };
        self.again(0..self.runs.len(), step, of_block).concat()
    }

    /// Each run's value of a number at its last state.
    pub fn at_the_end(&self, tape: &Tape) -> Vec<f64> {
        let of_block = |mut walker: Walker<'_, Lanes>, block: &[Run]| {
            reach(&mut walker, self.trial.last);
            Machine::new(tape).evaluate(walker.state(), &mut Lanes::new(&self.trial.chance, 0))[0].0[..block.len()]
                .to_vec()
        };
        self.again(0..self.runs.len(), self.trial.last, of_block).concat()
    }
}

impl Profile {
    pub fn of(simulation: &Simulation<'_>) -> Self {
        let sizes = [simulation.mean(|run| run.bound.abs()), simulation.mean(|run| run.value.abs())];
        let size = sizes.into_iter().find(|size| size.is_normal()).unwrap_or(1.0);
        let mut profile = Self::empty(simulation.trial, libm::scalbn(1.0, libm::ilogb(size)));
        profile.catch_up(simulation);
        profile
    }

    pub fn empty(trial: &Trial<'_>, unit: f64) -> Self {
        let (steps, takes_least) =
            (vec![Moments::default(); trial.count() as usize], trial.reduction == Reduction::Min);
        Self { steps, unit, runs: 0, first_step: trial.first, takes_least }
    }

    /// Takes in one run of weight 1, by its values at the steps.
    pub fn add(&mut self, values: impl Iterator<Item = f64>) {
        self.steps
            .iter_mut()
            .zip(values)
            .for_each(|(step, value)| step.merge(Moments::of([(value / self.unit, 1.0)].into_iter())));
        self.runs += 1;
    }

    /// Takes in the runs that have been made since it last did.
    pub fn catch_up(&mut self, simulation: &Simulation<'_>) {
        let (trial, unit, count) = (simulation.trial, self.unit, simulation.runs.len());
        let of_block = |mut walker: Walker<'_, Lanes>, block: &[Run]| {
            let offsets = Vec::from_iter(block.iter().map(|run| (trial.offset(run), run.weight)));
            let at = |step| {
                reach(&mut walker, step);
                let lanes = walker.measure().0.iter().zip(&offsets);
                Moments::of(lanes.map(|(measure, &(offset, weight))| ((measure - offset) / unit, weight)))
            };
            Vec::from_iter((trial.first..=trial.last).map(at))
        };
        let group = LANES * (MOST_HELD / self.steps.len()).max(1);
        for start in (self.runs..count).step_by(group) {
            for block in simulation.again(start..count.min(start + group), trial.last, of_block) {
                self.steps.iter_mut().zip(block).for_each(|(step, more)| step.merge(more));
            }
        }
        self.runs = count;
    }

    /// The step at which the mean plus so many standard errors is least, or under `max` greatest, and that number.
    /// It is NaN unless it is finite at every step.
    fn extreme(&self, errors: f64) -> (u64, f64) {
        let value =
            |step: &Moments| self.unit * (step.mean + if errors == 0.0 { 0.0 } else { errors * step.standard_error() });
        let rank = |value: f64| nan_last(if self.takes_least { -value } else { value });
        let steps = (self.first_step..)
            .zip(self.steps.iter().map(value).map(|own| if own.is_finite() { own } else { f64::NAN }));
        steps.max_by(|a, b| rank(a.1).total_cmp(&rank(b.1))).expect("a range has a step")
    }

    /// The least or the greatest mean, with its step.
    pub fn mean(&self) -> (u64, f64) {
        self.extreme(0.0)
    }

    /// A one-sided t limit above the least mean needs one step's limit to be right, whichever step that is, so the
    /// steps share the level. One above the greatest needs only the limit of the step that truly has it.
    pub fn upper_limit(&self, level: f64) -> (u64, f64) {
        self.extreme(self.errors(level, self.takes_least))
    }

    /// For a lower limit it is the other way round.
    pub fn lower_limit(&self, level: f64) -> (u64, f64) {
        self.extreme(-self.errors(level, !self.takes_least))
    }

    fn errors(&self, level: f64, is_shared: bool) -> f64 {
        t_quantile(self.runs as f64 - 1.0, if is_shared { level / self.steps.len() as f64 } else { level })
    }
}
