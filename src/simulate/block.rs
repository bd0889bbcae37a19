//! One block of runs in doubles: the unit of work of threads and of shards.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::least_gradient::LeastGradient;
use super::reducer::Reducer;
use super::{Simulation, Tally, Visits};
use crate::engine::{Backend, Lanes, Machine, Pack, Solo, Tape, Walker};
use crate::formula::ITERATE;

/// Progress is reported once in so many steps.
const STEPS_PER_REPORT: u64 = 1 << 14;

/// One run, as doubles saw it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// The measure, reduced.
    pub value: f64,
    pub bound: f64,
    /// Its probability, if outcomes are listed.
    pub weight: f64,
    /// Whether the measure or the iterate overflowed or turned NaN.
    pub broken: bool,
    /// In a step-count theorem, the first step that met the bound.
    pub hit: Option<u64>,
    pub steps: u64,
    /// The measure at the first step that counts.
    pub opening: f64,
    /// f at the last step.
    pub height: f64,
}

/// Consecutive runs, and what the monitors saw on them. Its fields, and theirs, are the format of a part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Block {
    pub runs: Vec<Run>,
    pub tallies: Vec<Tally>,
    /// The last state of run 0, if the block has that run.
    pub state: Vec<f64>,
}

impl Block {
    pub fn append(&mut self, later: Self) {
        self.runs.extend(later.runs);
        self.tallies.iter_mut().zip(later.tallies).for_each(|(tally, more)| tally.merge(more));
        self.state.extend(later.state);
    }
}

impl Simulation<'_> {
    /// Whether a block that was read from a file has the shape of this simulation's runs from `start` on.
    pub(crate) fn could_make(&self, Block { runs, tallies, state }: &Block, start: usize) -> bool {
        let (trial, cells) = (self.trial, self.trial.plan.step.input_cells);
        let is_possible = |step: u64| step <= trial.reach.max(trial.horizon);
        let mut suspects = tallies.iter().flat_map(|tally| tally.suspects.iter().flatten());
        tallies.len() == self.monitors.len()
            && state.len() == if start == 0 && !runs.is_empty() { cells } else { 0 }
            && runs.iter().all(|run| is_possible(run.steps) && run.hit.is_none_or(is_possible))
            && suspects.all(|own| own.state.len() == cells && is_possible(own.step) && own.run < start + runs.len())
    }

    pub(crate) fn block(&self, runs: Range<usize>) -> Block {
        crate::host::stop_if_interrupted();
        if runs.len() == 1 { self.block_on::<Solo>(runs) } else { self.block_on::<Lanes>(runs) }
    }

    fn block_on<B: Backend<Cell: Pack>>(&self, runs: Range<usize>) -> Block {
        let (trial, first_look) = (self.trial, self.looks()[0]);
        let mut walker = Walker::new(&trial.plan, B::new(&trial.chance, runs.start));
        let mut all_visits: Vec<Visits<'_, B>> =
            self.monitors.iter().map(|monitor| Visits::new(monitor, trial, runs.clone(), first_look)).collect();
        let mut reducer = Reducer::new(trial, runs.len());
        let mut least_gradient =
            self.gradient_bound.as_ref().map(|gradient_bound| LeastGradient::new(gradient_bound, runs.len()));
        let report = |steps: u64| self.options.progress.done(trial.plan.step.cost() * steps as f64);
        let (mut is_over, mut reported) = (false, 0);
        loop {
            let step = walker.step;
            for visits in all_visits.iter_mut().filter(|visits| visits.next == step) {
                visits.visit(walker.state(), step);
            }
            if step == trial.first {
                is_over = reducer.open(walker.measure());
            }
            if let Some(least_gradient) = least_gradient.as_mut().filter(|_| step >= trial.first) {
                least_gradient.add(walker.state(), |lane, measure| reducer.offer(lane, measure));
            }
            if is_over || step == trial.horizon {
                break;
            }
            if step - reported == STEPS_PER_REPORT {
                report(step - std::mem::replace(&mut reported, step));
            }
            let stops = all_visits.iter().map(|visits| visits.next).chain([reported + STEPS_PER_REPORT]);
            let stop = stops.fold(trial.horizon, u64::min);
            match least_gradient {
                _ if step < trial.first => walker.advance_to(stop.min(trial.first)),
                Some(_) => walker.advance_to(step + 1),
                None => walker.measure_to(stop, |measure, step| {
                    is_over = reducer.add(measure, step);
                    is_over
                }),
            }
        }
        if let Some(least_gradient) = least_gradient {
            least_gradient.finish(|lane, measure| reducer.offer(lane, measure));
        }
        report(trial.horizon + 1 - reported);
        let state = walker.state();
        let at_end = |tape: &Tape| Machine::new(tape).evaluate(state, &mut B::new(&trial.chance, 0))[0];
        let (bound, height) = (at_end(&trial.bound_tape), self.height.as_ref().map_or(Pack::splat(f64::NAN), at_end));
        let iterate = &state[trial.plan.cells_of(ITERATE).unwrap_or_default()];
        let run = |lane: usize| Run {
            value: reducer.value(lane),
            bound: bound.lanes()[lane],
            weight: walker.backend.weight().lanes()[lane],
            broken: reducer.is_broken(lane) || iterate.iter().any(|cell| !cell.lanes()[lane].is_finite()),
            hit: reducer.hits[lane],
            steps: walker.step,
            opening: reducer.opening.lanes()[lane],
            height: height.lanes()[lane],
        };
        let last_state = state.iter().filter(|_| runs.start == 0).map(|cell| cell.lanes()[0]).collect();
        let runs = (0..runs.len()).map(run).collect();
        // The lines of the proof may speak of steps after the claim's last.
        while let Some(step) = all_visits.iter().map(|visits| visits.next).min().filter(|&step| step <= trial.reach)
            && !trial.stops_early
        {
            walker.advance_to(step);
            all_visits.iter_mut().filter(|visits| visits.next == step).for_each(|own| own.visit(walker.state(), step));
        }
        Block { runs, tallies: all_visits.into_iter().map(|visits| visits.tally).collect(), state: last_state }
    }
}
