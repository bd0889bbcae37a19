//! Reduces the measure along the runs of one block.

use super::Trial;
use crate::engine::{LANES, Pack};
use crate::exact::Real;
use crate::theorem::Reduction;

pub(crate) struct Reducer<'a, C> {
    trial: &'a Trial<'a>,
    target: f64,
    total: C,
    pub opening: C,
    /// NaN once a measure that a minimum or a maximum would drop has not been finite.
    poison: C,
    pub hits: [Option<u64>; LANES],
    /// Whether a run that stops early has met the bound, or has turned NaN and never will.
    over: [bool; LANES],
    /// The runs that are not over.
    going: usize,
}

impl<'a, C: Pack> Reducer<'a, C> {
    pub fn new(trial: &'a Trial<'a>, runs: usize) -> Self {
        let (target, zero) = (trial.bound.as_ref().map_or(f64::NAN, Real::to_f64), C::splat(0.0));
        let over = std::array::from_fn(|lane| lane >= runs);
        Self { trial, target, total: zero, opening: zero, poison: zero, hits: [None; LANES], over, going: runs }
    }

    /// Takes the measure at the first step that counts. Returns whether all runs are over.
    pub fn open(&mut self, measure: &C) -> bool {
        let is_over = self.add(measure, self.trial.first);
        (self.total, self.opening) = (*measure, *measure);
        is_over
    }

    /// Takes the measure at a later step. Returns whether all runs are over.
    #[inline(always)]
    pub fn add(&mut self, measure: &C, step: u64) -> bool {
        if self.trial.stops_early {
            return self.add_until_met(measure, step);
        }
        match self.trial.reduction {
            Reduction::Min => self.combine(*measure, |total, value| if value < total { value } else { total }),
            Reduction::Max => self.combine(*measure, |total, value| if value > total { value } else { total }),
            // A sum stays broken by itself.
            _ => self.total.lanes_mut().iter_mut().zip(measure.lanes()).for_each(|(total, value)| *total += value),
        }
        false
    }

    #[inline(always)]
    fn combine(&mut self, measure: C, with: impl Fn(f64, f64) -> f64) {
        for ((total, poison), &value) in
            self.total.lanes_mut().iter_mut().zip(self.poison.lanes_mut()).zip(measure.lanes())
        {
            (*total, *poison) = (with(*total, value), *poison + value * 0.0);
        }
    }

    #[inline(always)]
    fn add_until_met(&mut self, measure: &C, step: u64) -> bool {
        for (lane, &value) in measure.lanes().iter().enumerate() {
            if self.over[lane] {
                continue;
            }
            if step <= self.trial.last {
                self.offer(lane, value);
            }
            if value <= self.target || value.is_nan() {
                (self.hits[lane], self.over[lane]) = ((value <= self.target).then_some(step), true);
                self.going -= 1;
            }
        }
        self.going == 0
    }

    /// Takes one run's measure into its minimum.
    #[inline(always)]
    pub fn offer(&mut self, lane: usize, value: f64) {
        self.poison.lanes_mut()[lane] += value * 0.0;
        if value < self.total.lanes()[lane] {
            self.total.lanes_mut()[lane] = value;
        }
    }

    pub fn value(&self, lane: usize) -> f64 {
        self.total.lanes()[lane] / if self.trial.reduction == Reduction::Mean { self.trial.count() as f64 } else { 1.0 }
    }

    pub fn is_broken(&self, lane: usize) -> bool {
        self.poison.lanes()[lane].is_nan() || !self.total.lanes()[lane].is_finite()
    }
}
