//! Finds the least gradient norm along runs without computing most of the gradients.
//!
//! If the gradient is L-Lipschitz, then `norm(grad(x)) >= norm(grad(y)) - L*norm(x - y)`. So a stretch of iterates is
//! kept and visited from coarse to fine, and an iterate is passed over if a neighbour shows that it is not the least.

use std::ops::Range;

use super::trial::Trial;
use crate::engine::{Backend, Chance, LANES, Lanes, Machine, Pack, Row, Tape};
use crate::error::Result;
use crate::exact::Unary;
use crate::formula::{Graph, ITERATE};
use crate::theorem::Reduction;

/// The numbers that one block keeps, and the most iterates of a run among them.
const MEMORY: usize = 1 << 20;
const LONGEST_STRETCH: usize = 1024;
/// A gradient must cost this many times the dimension for the distances to be worth computing.
const WORTHWHILE: f64 = 100.0;
/// The share of a norm that is left for its rounding.
const MARGIN: f64 = 1e-6;

pub(super) struct Screen {
    /// From an iterate to its gradient's norm and to the measure.
    tape: Tape,
    smoothness: f64,
    iterate: Range<usize>,
    stretch: usize,
}

impl Screen {
    /// None unless the claim is about the least `norm(grad(x))` or its square, which is most of a step's work, and the
    /// problem proves an L.
    pub fn of(trial: &Trial<'_>) -> Result<Option<Self>> {
        let (setting, plan) = (trial.setting, &trial.base.plan);
        let (Some(objective), Some(iterate)) = (setting.objective, plan.cells_of(ITERATE)) else { return Ok(None) };
        let (own, stretch) = (plan.step.observe.cost, (MEMORY / LANES / iterate.len()).min(LONGEST_STRETCH));
        let pays = own > WORTHWHILE * iterate.len() as f64 && own > plan.step.cost() / 2.0 && stretch >= 8;
        if trial.reduction != Reduction::Min || trial.stops_early || trial.count() < 8 || !pays {
            return Ok(None);
        }
        let mut graph = Graph::new(plan.step.precision);
        let state = plan.state_in(&mut graph);
        let Some(point) = state.get(ITERATE).cloned() else { return Ok(None) };
        let gradient = objective.gradient(&mut graph, &point, None);
        let norm = graph.norm(&gradient);
        let square = graph.unary(Unary::Square, &norm);
        let mut lowering = setting.lowering(&mut graph);
        lowering.state = state;
        let measure = lowering.term(&setting.theorem.claim.measure)?;
        // Equal formulas share one node.
        let smoothness = (measure == norm || measure == square).then(|| objective.smoothness()).flatten();
        Ok(smoothness.map(|smoothness| Self {
            tape: Tape::new(graph, &[point], &[norm, measure], &[]),
            smoothness,
            iterate,
            stretch,
        }))
    }
}

/// A screen at work on one block of runs.
pub(super) struct Sieve<'a> {
    screen: &'a Screen,
    machine: Machine<'a, Lanes>,
    runs: usize,
    /// The kept iterates, by step and then by run.
    points: Vec<f64>,
    /// For each of them: the nearest step on the way to it whose norm is known, and that norm.
    anchors: Vec<(usize, f64)>,
    /// The least norm of each run so far.
    least: [f64; LANES],
    /// The iterates that wait for a lane, by their place among those kept.
    queue: Vec<usize>,
}

impl<'a> Sieve<'a> {
    pub fn new(screen: &'a Screen, runs: usize) -> Self {
        let (anchors, queue) = Default::default();
        Self {
            screen,
            machine: Machine::new(&screen.tape),
            runs,
            points: Vec::with_capacity(screen.stretch * runs * screen.iterate.len()),
            anchors,
            least: [f64::INFINITY; LANES],
            queue,
        }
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
    }

    fn point(&self, place: usize) -> &[f64] {
        &self.points[place * self.screen.iterate.len()..][..self.screen.iterate.len()]
    }

    /// The lower bound that an anchor gives on the norm at a place. It is NaN if either has overflowed.
    fn floor(&self, place: usize, (anchor, norm): (usize, f64)) -> f64 {
        let ((a, a_rest), (b, b_rest)) = (self.point(place).as_chunks::<8>(), self.point(anchor).as_chunks::<8>());
        let mut strands = [0.0; 8];
        let mut add = |a: &[f64], b: &[f64]| {
            strands.iter_mut().zip(a.iter().zip(b)).for_each(|(strand, (a, b))| *strand += (a - b) * (a - b));
        };
        a.iter().zip(b).for_each(|(a, b)| add(a, b));
        add(a_rest, b_rest);
        let squares: f64 = strands.iter().sum();
        let is_in_range = (1e-100..1e100).contains(&norm);
        if is_in_range { norm * (1.0 - MARGIN) - self.screen.smoothness * squares.sqrt() } else { f64::NAN }
    }

    fn sift(&mut self, steps: usize, offer: &mut impl FnMut(usize, f64)) {
        let runs = self.runs;
        self.anchors.clear();
        self.anchors.resize(steps * runs, (0, f64::NAN));
        // Steps are counted back from the last, which tends to be good.
        let place = |back: usize, lane: usize| (steps - 1 - back) * runs + lane;
        self.queue.extend((0..runs).map(|lane| place(0, lane)));
        self.evaluate(offer);
        for gap in (0..usize::BITS).rev().map(|level| 1 << level).filter(|&gap| gap < steps) {
            for (back, lane) in (gap..steps).step_by(2 * gap).flat_map(|back| (0..runs).map(move |lane| (back, lane))) {
                let sides = [back - gap, back + gap].into_iter().filter(|&side| side < steps);
                let mut anchors = sides.map(|side| self.anchors[place(side, lane)]);
                match anchors.find(|&anchor| self.floor(place(back, lane), anchor) > self.least[lane]) {
                    Some(anchor) => self.anchors[place(back, lane)] = anchor,
                    None => self.queue.push(place(back, lane)),
                }
                if self.queue.len() == LANES {
                    self.evaluate(offer);
                }
            }
            self.evaluate(offer);
        }
    }

    fn evaluate(&mut self, offer: &mut impl FnMut(usize, f64)) {
        if self.queue.is_empty() {
            return;
        }
        let mut inputs = vec![Row::splat(0.0); self.screen.iterate.len()];
        for (slot, &place) in self.queue.iter().enumerate() {
            inputs.iter_mut().zip(self.point(place)).for_each(|(input, &entry)| input.0[slot] = entry);
        }
        let norms = self.machine.evaluate(&inputs, &mut Lanes::new(&Chance::Listed, 0))[0];
        for (slot, place) in self.queue.drain(..).enumerate() {
            let lane = place % self.runs;
            self.anchors[place] = (place, norms.0[slot]);
            self.least[lane] = self.least[lane].min(norms.0[slot]);
            offer(lane, self.machine.output(1)[0].0[slot]);
        }
    }
}
