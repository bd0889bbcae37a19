//! Bounds a gradient's norm from below by the gradient at a point nearby.
//!
//! If f is L-smooth, then `grad(x)` lies within `L*norm(x - y)` of `grad(y)`. If it is convex too, then by cocoercivity
//! `grad(x)` lies within half that distance of `grad(y) + L/2*(x - y)`.

use std::ops::Range;
use std::sync::Mutex;

use memmap2::MmapMut;

use super::Trial;
use crate::engine::{Backend, LANES, LaneCell, Lanes, Machine, Tape};
use crate::error::Result;
use crate::exact::Precision;
use crate::exact::Unary;
use crate::formula::ITERATE;
use crate::graph::Graph;
use crate::random::Chance;
use crate::theorem::Reduction;

/// The iterates' numbers that one block keeps, and the most iterates of a run among them.
const MEMORY: usize = 1 << 20;
const LONGEST_STRETCH: usize = 1024;
/// A gradient must cost this many times the dimension for the distances to be worth computing.
const WORTHWHILE: f64 = 100.0;
/// What is left for rounding: a share of each norm, and a share of `L*norm(x)` for gradients that cancel.
const MARGIN: f64 = 1e-6;
const CANCELLATION: f64 = 1e-12;

pub(crate) struct GradientBound {
    /// From an iterate to its gradient's norm, the measure and the gradient.
    pub tape: Tape,
    /// The curvature of f lies within `spread` of `middle`.
    middle: f64,
    spread: f64,
    pub iterate: Range<usize>,
    pub stretch: usize,
    spare: Mutex<Vec<MmapMut>>,
}

/// What was computed at an iterate.
pub(crate) struct Anchor {
    pub norm: f64,
    pub measure: f64,
    gradient: Vec<f64>,
    rounding: f64,
}

impl GradientBound {
    /// None unless the claim is about the least `norm(grad(x))` or its square, which is most of a step's work, and the
    /// problem proves an L.
    pub fn of(trial: &Trial<'_>) -> Result<Option<Self>> {
        let (setting, plan) = (trial.setting, &trial.plan);
        let (Some(objective), Some(iterate)) = (setting.objective, plan.cells_of(ITERATE)) else { return Ok(None) };
        let (own, stretch) = (plan.step.observe.cost, (MEMORY / LANES / iterate.len()).min(LONGEST_STRETCH));
        let pays = own > WORTHWHILE * iterate.len() as f64 && own > plan.step.cost() / 2.0 && stretch >= 8;
        if trial.reduction != Reduction::Min || trial.stops_early || trial.count() < 8 || !pays {
            return Ok(None);
        }
        let mut graph = Graph::new(Precision::FOR_LANES);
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
        let share = if objective.is_convex() { 0.5 } else { 0.0 };
        Ok(smoothness.map(|smoothness| Self {
            tape: Tape::new(graph, &[point], &[norm, measure, gradient], &[]),
            middle: smoothness * share,
            spread: smoothness * (1.0 - share),
            iterate,
            stretch,
            spare: Mutex::default(),
        }))
    }

    /// Room for a stretch. Each fresh page costs a fault, so the pages are large, and go from one block to the next.
    pub fn lend(&self) -> MmapMut {
        self.spare.lock().unwrap().pop().unwrap_or_else(|| {
            let room = MmapMut::map_anon(MEMORY * size_of::<f64>()).expect("there is memory for a block of runs");
            #[cfg(target_os = "linux")]
            let _ = room.advise(memmap2::Advice::HugePage);
            room
        })
    }

    pub fn take_back(&self, room: MmapMut) {
        self.spare.lock().unwrap().push(room);
    }

    /// Evaluates the tape, on its `machine`, at no more points than there are lanes.
    pub fn anchors(&self, machine: &mut Machine<'_, Lanes>, points: &[&[f64]]) -> Vec<Anchor> {
        let mut inputs = vec![LaneCell::splat(0.0); self.iterate.len()];
        for (lane, &point) in points.iter().enumerate() {
            inputs.iter_mut().zip(point).for_each(|(input, &entry)| input.0[lane] = entry);
        }
        machine.evaluate(&inputs, &mut Lanes::new(&Chance::Listed, 0));
        let [norms, measures, gradients] = [0, 1, 2].map(|index| machine.output(index));
        let anchor = |(lane, point): (usize, &&[f64])| {
            let (norm, length) = (norms[0].0[lane], point.iter().map(|entry| entry * entry).sum::<f64>().sqrt());
            Anchor {
                norm,
                measure: measures[0].0[lane],
                gradient: gradients.iter().map(|entry| entry.0[lane]).collect(),
                rounding: MARGIN * norm + CANCELLATION * (self.middle + self.spread) * length,
            }
        };
        points.iter().enumerate().map(anchor).collect()
    }

    /// A lower bound on the gradient's norm at `x`, from the anchor at `y`. It is 0 if anything is out of range.
    pub fn floor(&self, x: &[f64], y: &[f64], anchor: &Anchor) -> f64 {
        let [(x, x_rest), (y, y_rest), (slope, slope_rest)] = [x, y, &anchor.gradient].map(<[f64]>::as_chunks::<4>);
        let (mut distances, mut centers) = ([0.0; 4], [0.0; 4]);
        let mut add = |strand: usize, away: f64, slope: f64| {
            distances[strand] += away * away;
            centers[strand] += (slope + self.middle * away).powi(2);
        };
        for ((x, y), slope) in x.iter().zip(y).zip(slope) {
            (0..4).for_each(|strand| add(strand, x[strand] - y[strand], slope[strand]));
        }
        x_rest.iter().zip(y_rest).zip(slope_rest).for_each(|((x, y), slope)| add(0, x - y, *slope));
        let [distance, center] = [distances, centers].map(|strands| strands.iter().sum::<f64>().sqrt());
        let floor = center - self.spread * distance * (1.0 + MARGIN) - anchor.rounding;
        if (1e-100..1e100).contains(&anchor.norm) && floor.is_finite() { floor } else { 0.0 }
    }
}
