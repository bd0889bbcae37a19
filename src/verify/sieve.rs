//! Finds the least gradient norm along runs without computing most of the gradients.
//!
//! A stretch of iterates is kept and visited from coarse to fine. An iterate is passed over if a neighbour shows that it
//! is not the least.

use std::mem::take;

use rayon::prelude::*;

use super::screen::{Anchor, Screen};
use crate::engine::{LANES, Machine, Pack};

/// The least work that is worth a second thread: iterates to judge, and packs of them to evaluate.
const POINTS_TO_SHARE: usize = 1024;
const PACKS_TO_SHARE: usize = 4;

/// A screen at work on one block of runs. Threads that have no block left help with it.
pub(super) struct Sieve<'a> {
    screen: &'a Screen,
    runs: usize,
    /// The kept iterates, by step and then by run.
    points: Vec<f64>,
    /// The anchors among them, each with its place.
    anchors: Vec<(usize, Anchor)>,
    /// For each iterate that has been visited: its own anchor, or the one that ruled it out.
    anchor_of: Vec<usize>,
    /// The least norm of each run so far.
    least: [f64; LANES],
}

impl<'a> Sieve<'a> {
    pub fn new(screen: &'a Screen, runs: usize) -> Self {
        let mut points = screen.spare.lock().unwrap().pop().unwrap_or_default();
        points.reserve(screen.stretch * runs * screen.iterate.len());
        Self { screen, runs, points, anchors: Vec::new(), anchor_of: Vec::new(), least: [f64::INFINITY; LANES] }
    }

    /// Keeps a state's iterates. At the end of a stretch, `offer` hears each run's measures that could be its least.
    pub fn add<C: Pack>(&mut self, state: &[C], is_last: bool, mut offer: impl FnMut(usize, f64)) {
        let iterate = &state[self.screen.iterate.clone()];
        for lane in 0..self.runs {
            self.points.extend(iterate.iter().map(|cell| cell.lanes()[lane]));
        }
        let steps = self.points.len() / iterate.len() / self.runs;
        if is_last || steps == self.screen.stretch {
            self.sift(steps, &mut offer);
            self.points.clear();
        }
        if is_last {
            self.screen.spare.lock().unwrap().push(take(&mut self.points));
        }
    }

    fn point(&self, place: usize) -> &[f64] {
        &self.points[place * self.screen.iterate.len()..][..self.screen.iterate.len()]
    }

    fn sift(&mut self, steps: usize, offer: &mut impl FnMut(usize, f64)) {
        let (runs, last) = (self.runs, (steps - 1) * self.runs);
        self.anchors.clear();
        self.anchor_of.resize(steps * runs, 0);
        // Steps are counted back from the last, which tends to be good.
        self.evaluate(&Vec::from_iter(last..last + runs), offer);
        for gap in (0..usize::BITS).rev().map(|level| 1 << level).filter(|&gap| gap < steps) {
            let starts = (gap..steps).step_by(2 * gap).map(|back| last - back * runs);
            let places: Vec<(usize, usize)> = starts.flat_map(|start| (start..).zip(0..runs)).collect();
            let search = |&(place, lane): &(usize, usize)| self.ruling_out(place, gap * runs, self.least[lane]);
            let found: Vec<_> = places.par_iter().with_min_len(POINTS_TO_SHARE).map(search).collect();
            let mut open = Vec::new();
            for ((place, _), anchor) in places.into_iter().zip(found) {
                match anchor {
                    Some(anchor) => self.anchor_of[place] = anchor,
                    None => open.push(place),
                }
            }
            self.evaluate(&open, offer);
        }
    }

    /// The anchor of a neighbour, so many places away, that shows the norm at this place to be above `least`.
    fn ruling_out(&self, place: usize, away: usize, least: f64) -> Option<usize> {
        let neighbours = [place + away].into_iter().chain(place.checked_sub(away));
        neighbours.map(|neighbour| self.anchor_of[neighbour]).find(|&index| {
            let (origin, anchor) = &self.anchors[index];
            self.screen.floor(self.point(place), self.point(*origin), anchor) > least
        })
    }

    fn evaluate(&mut self, places: &[usize], offer: &mut impl FnMut(usize, f64)) {
        let points: Vec<&[f64]> = places.iter().map(|&place| self.point(place)).collect();
        let (screen, packs) = (self.screen, points.par_chunks(LANES).with_min_len(PACKS_TO_SHARE));
        let packs: Vec<_> =
            packs.map_init(|| Machine::new(&screen.tape), |machine, points| screen.anchors(machine, points)).collect();
        for (&place, anchor) in places.iter().zip(packs.into_iter().flatten()) {
            let lane = place % self.runs;
            self.least[lane] = self.least[lane].min(anchor.norm);
            offer(lane, anchor.measure);
            self.anchor_of[place] = self.anchors.len();
            self.anchors.push((place, anchor));
        }
    }
}
