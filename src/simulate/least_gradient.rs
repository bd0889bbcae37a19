//! Finds the least gradient norm along runs without computing most of the gradients.
//!
//! A stretch of iterates is kept and visited from coarse to fine. An iterate is passed over if a neighbour shows that it
//! is not the least.

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::GradientBound;
use super::gradient_bound::Anchor;
use crate::engine::{LANES, Machine, Pack};

/// The pieces in which threads share the work: iterates to judge, and packs of them to evaluate.
const POINTS_TO_SHARE: usize = 1024;
const PACKS_TO_SHARE: usize = 8;

/// A gradient_bound at work on one block of runs. Threads that have no block left help with it.
pub(crate) struct LeastGradient<'a> {
    gradient_bound: &'a GradientBound,
    runs: usize,
    /// The kept iterates, by step and then by run.
    points: MmapMut,
    steps: usize,
    /// The anchors among them, each with its place.
    anchors: Vec<(usize, Anchor)>,
    /// For each iterate that has been visited: its own anchor, or the one that ruled it out.
    anchor_of: Vec<usize>,
    /// The least norm of each run so far.
    least: [f64; LANES],
}

impl<'a> LeastGradient<'a> {
    pub fn new(gradient_bound: &'a GradientBound, runs: usize) -> Self {
        let (anchors, anchor_of) = Default::default();
        Self {
            gradient_bound,
            runs,
            points: gradient_bound.lend(),
            steps: 0,
            anchors,
            anchor_of,
            least: [f64::INFINITY; LANES],
        }
    }

    /// Keeps a state's iterates. At the end of a stretch, `offer` hears each run's measures that could be its least.
    pub fn add<C: Pack>(&mut self, state: &[C], offer: impl FnMut(usize, f64)) {
        let iterate = &state[self.gradient_bound.iterate.clone()];
        let free = cast_slice_mut(&mut self.points).chunks_exact_mut(iterate.len()).skip(self.steps * self.runs);
        for (lane, point) in (0..self.runs).zip(free) {
            point.iter_mut().zip(iterate).for_each(|(entry, cell)| *entry = cell.lanes()[lane]);
        }
        self.steps += 1;
        if self.steps == self.gradient_bound.stretch {
            self.sift(offer);
        }
    }

    /// Ends the last stretch.
    pub fn finish(mut self, offer: impl FnMut(usize, f64)) {
        if self.steps > 0 {
            self.sift(offer);
        }
        self.gradient_bound.take_back(self.points);
    }

    fn point(&self, place: usize) -> &[f64] {
        &cast_slice(&self.points)[place * self.gradient_bound.iterate.len()..][..self.gradient_bound.iterate.len()]
    }

    fn sift(&mut self, mut offer: impl FnMut(usize, f64)) {
        let (runs, steps) = (self.runs, std::mem::take(&mut self.steps));
        let last = (steps - 1) * runs;
        self.anchors.clear();
        self.anchor_of.resize(steps * runs, 0);
        // Steps are counted back from the last, which tends to be good.
        self.evaluate(&Vec::from_iter(last..last + runs), &mut offer);
        for gap in (0..usize::BITS).rev().map(|level| 1 << level).filter(|&gap| gap < steps) {
            let starts = (gap..steps).step_by(2 * gap).map(|back| last - back * runs);
            let places: Vec<(usize, usize)> = starts.flat_map(|start| (start..).zip(0..runs)).collect();
            let search = |&(place, lane): &(usize, usize)| self.ruling_out(place, gap * runs, self.least[lane]);
            let found: Vec<_> =
                places.par_iter().with_min_len(POINTS_TO_SHARE / 2).with_max_len(POINTS_TO_SHARE).map(search).collect();
            let mut open = Vec::new();
            for ((place, _), anchor) in places.into_iter().zip(found) {
                match anchor {
                    Some(anchor) => self.anchor_of[place] = anchor,
                    None => open.push(place),
                }
            }
            self.evaluate(&open, &mut offer);
        }
    }

    /// The anchor of a neighbour, so many places away, that shows the norm at this place to be above `least`.
    fn ruling_out(&self, place: usize, away: usize, least: f64) -> Option<usize> {
        let neighbours = [place + away].into_iter().chain(place.checked_sub(away));
        neighbours.map(|neighbour| self.anchor_of[neighbour]).find(|&index| {
            let (origin, anchor) = &self.anchors[index];
            self.gradient_bound.floor(self.point(place), self.point(*origin), anchor) > least
        })
    }

    fn evaluate(&mut self, places: &[usize], offer: &mut impl FnMut(usize, f64)) {
        let points: Vec<&[f64]> = places.iter().map(|&place| self.point(place)).collect();
        let (gradient_bound, packs) = (self.gradient_bound, points.par_chunks(LANES).with_max_len(PACKS_TO_SHARE));
        let packs: Vec<_> = packs
            .map_init(|| Machine::new(&gradient_bound.tape), |machine, points| gradient_bound.anchors(machine, points))
            .collect();
        for (&place, anchor) in places.iter().zip(packs.into_iter().flatten()) {
            let lane = place % self.runs;
            self.least[lane] = self.least[lane].min(anchor.norm);
            offer(lane, anchor.measure);
            self.anchor_of[place] = self.anchors.len();
            self.anchors.push((place, anchor));
        }
    }
}
