//! A local solver for the free-form programs: an augmented Lagrangian with quasi-Newton steps.
//!
//! The last unknown, `t`, is maximised while it stays below the logarithm of each ratio of the target's sides. The
//! programs are degenerate, with many more active constraints than unknowns, which multipliers take in their stride.
//! The lanes give 32 columns of the Jacobian at a time by differences, and try 32 step lengths at once.

use nalgebra::{DMatrix, DVector};

use super::program::{Answer, Program};
use crate::engine::{Backend, LANES, LaneCell, Lanes, Machine};
use crate::random::{Chance, Random};

/// `t` is not raised past this, where the target is clearly broken.
const ENOUGH: f64 = 0.7;
const DIFFERENCE: f64 = 1e-7;
const MAX_UPDATES: usize = 14;
const MAX_STEPS: usize = 25;
/// The work, in multiplications, that counts as one trial.
const WORK_PER_TRIAL: f64 = 1.2e6;

pub(super) struct Solver<'a> {
    program: &'a Program,
    machine: Machine<'a, Lanes>,
    lanes: Lanes,
    point: DVector<f64>,
    multipliers: DVector<f64>,
    penalty: f64,
    /// An estimate of the Lagrangian's Hessian.
    hessian: DMatrix<f64>,
    /// Where the sides are not both positive at the start: their size there, by which their difference is divided.
    size: Option<f64>,
    margin: f64,
    pub trials: f64,
}

/// Unknowns that describe a run on a random function of the class, a little disturbed.
fn first_guess(program: &Program, random: &mut Random) -> Vec<f64> {
    let (dimension, spread) = (program.dimension, random.choose(&[0.2, 0.5, 1.0]));
    let mut unknowns: Vec<f64> = (0..program.tape.input_cells).map(|_| spread * random.bell()).collect();
    let Some(&Answer { place: first, .. }) = program.queries.first() else { return unknowns };
    let start = &mut unknowns[first - dimension..first];
    let norm = start.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    start.iter_mut().for_each(|entry| *entry *= 0.95 / norm);
    let (knee, disturbance) = (random.choose(&[0.05, 0.15, 0.4, 2.0]), random.choose(&[0.01, 0.1, 0.5]));
    let weights: Vec<f64> = (0..dimension).map(|_| random.choose(&[0.0, 0.3, 0.9, 0.9, 1.0])).collect();
    for &Answer { component, output, place } in &program.queries {
        let outputs = program.evaluate(&unknowns);
        let (least, most) = program.curvature_range(&outputs);
        let mut value = 0.0;
        for (axis, entry) in outputs[output].iter().map(|entry| (entry / program.length).clamp(-5.0, 5.0)).enumerate() {
            let (weight, bent) =
                (weights[axis] * most.map_or(0.7 / knee, |most| most - least), entry.clamp(-knee, knee));
            let pull = outputs[program.pulls.start + component][axis] * program.length / program.height;
            unknowns[place + axis] = pull + least * entry + weight * bent + disturbance * knee.min(0.5) * random.bell();
            value += pull * entry + least * entry * entry / 2.0 + weight * bent * (entry - bent / 2.0);
        }
        unknowns[place + dimension] = value + 0.01;
    }
    unknowns
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Program, random: &mut Random) -> Self {
        let mut unknowns = first_guess(program, random);
        let outputs = program.evaluate(&unknowns);
        let (large, small) =
            (outputs[0][0], program.smalls.clone().map(|output| outputs[output][0]).fold(f64::INFINITY, f64::min));
        let size = (small <= 0.0 || large <= 0.0).then_some(small.abs() + large.abs() + 1e-9);
        unknowns.push(size.map_or_else(|| libm::log(small / large), |size| (small - large) / size).min(ENOUGH));
        let (count, constraints) = (unknowns.len(), 1 + program.smalls.len() + program.constraints.len());
        Self {
            program,
            machine: Machine::new(&program.tape),
            lanes: Lanes::new(&Chance::Listed, 0),
            point: DVector::from_vec(unknowns),
            multipliers: DVector::zeros(constraints),
            penalty: random.choose(&[100.0, 1000.0]),
            hessian: DMatrix::identity(count, count),
            size,
            margin: 0.0,
            trials: (program.queries.len() + 8) as f64 * program.tape.cost() * 40.0 / WORK_PER_TRIAL,
        }
    }

    /// The program's unknowns.
    pub fn point(&self) -> &[f64] {
        &self.point.as_slice()[..self.point.len() - 1]
    }

    /// Each constraint at 32 points, which `entry` gives by unknown and lane.
    fn constraints(&mut self, entry: impl Fn(usize, usize) -> f64) -> Vec<LaneCell> {
        let mut inputs: Vec<LaneCell> =
            (0..self.point.len()).map(|unknown| LaneCell(std::array::from_fn(|lane| entry(unknown, lane)))).collect();
        let level = inputs.pop().unwrap_or(LaneCell::splat(0.0));
        let large = self.machine.evaluate(&inputs, &mut self.lanes)[0];
        self.trials += (self.program.tape.cost() * 8.0 + self.multipliers.len() as f64 * 100.0) / WORK_PER_TRIAL;
        let reach = |small: f64, large: f64| {
            self.size.map_or_else(|| libm::log(small) - libm::log(large), |size| (small - large) / size)
        };
        let below =
            |small: LaneCell| LaneCell(std::array::from_fn(|lane| level.0[lane] - reach(small.0[lane], large.0[lane])));
        let goals = self.program.smalls.clone().map(|output| below(self.machine.output(output)[0]));
        let kept = self
            .program
            .constraints
            .clone()
            .map(|output| LaneCell(self.machine.output(output)[0].0.map(|value| value + self.margin)));
        [LaneCell(level.0.map(|level| level - ENOUGH))].into_iter().chain(goals).chain(kept).collect()
    }

    /// The constraints here, and their gradients as columns.
    fn linearize(&mut self) -> (DVector<f64>, DMatrix<f64>) {
        let (point, count) = (self.point.clone(), self.multipliers.len());
        let (mut values, mut gradients) = (DVector::zeros(count), DMatrix::zeros(point.len(), count));
        // The last lane stays at the point itself.
        for first in (0..point.len()).step_by(LANES - 1) {
            let rows = self.constraints(|unknown, lane| {
                point[unknown] + if lane < LANES - 1 && unknown == first + lane { DIFFERENCE } else { 0.0 }
            });
            for (constraint, LaneCell(row)) in rows.iter().enumerate() {
                values[constraint] = row[LANES - 1];
                for lane in 0..(LANES - 1).min(point.len() - first) {
                    // A jump, as of a sign, has no useful slope.
                    let slope = (row[lane] - row[LANES - 1]) / DIFFERENCE;
                    gradients[(first + lane, constraint)] = if slope.abs() < 1e6 { slope } else { 0.0 };
                }
            }
        }
        (values, gradients)
    }

    fn shifted(&self, values: &DVector<f64>) -> DVector<f64> {
        self.multipliers.zip_map(values, |multiplier, value| (multiplier + self.penalty * value).max(0.0))
    }

    /// Takes the best of many steps along a direction. Returns by how much the augmented Lagrangian fell.
    fn search(&mut self, direction: &DVector<f64>) -> f64 {
        let (point, longest) = (self.point.clone(), (0.5 / direction.amax()).min(2.0));
        let lengths: [f64; LANES] =
            std::array::from_fn(|lane| if lane == 0 { 0.0 } else { longest * 0.707f64.powi(lane as i32 - 1) });
        let rows = self.constraints(|unknown, lane| point[unknown] + lengths[lane] * direction[unknown]);
        let mut merits = lengths.map(|length| -length * direction[point.len() - 1]);
        for (LaneCell(row), multiplier) in rows.iter().zip(&self.multipliers) {
            for (merit, value) in merits.iter_mut().zip(row) {
                let shifted = multiplier + self.penalty * value;
                *merit += if shifted <= 0.0 { 0.0 } else { shifted * shifted / (2.0 * self.penalty) };
            }
        }
        let best = (1..LANES).fold(0, |best, lane| if merits[lane] < merits[best] { lane } else { best });
        self.point.axpy(lengths[best], direction, 1.0);
        merits[0] - merits[best]
    }

    /// The BFGS update, damped so that the estimate stays definite.
    fn learn(&mut self, step: &DVector<f64>, mut change: DVector<f64>) {
        let image = &self.hessian * step;
        let (expected, seen) = (step.dot(&image), step.dot(&change));
        if seen < 0.2 * expected {
            let share = 0.8 * expected / (expected - seen);
            change = change * share + &image * (1.0 - share);
        }
        if expected > 1e-18 && change.iter().all(|entry| entry.is_finite()) {
            self.hessian.ger(-1.0 / expected, &image, &image, 1.0);
            self.hessian.ger(1.0 / step.dot(&change), &change, &change, 1.0);
        }
    }

    /// Minimises the augmented Lagrangian for the present multipliers. Returns the constraints there.
    fn descend(&mut self, should_stop: &dyn Fn(f64) -> bool) -> Option<DVector<f64>> {
        let (count, (mut values, mut gradients)) = (self.point.len(), self.linearize());
        for _ in 0..MAX_STEPS {
            let weights = self.shifted(&values);
            let mut slope = &gradients * &weights;
            slope[count - 1] -= 1.0;
            let mut model = &self.hessian + DMatrix::identity(count, count) * 1e-6;
            for (gradient, _) in gradients.column_iter().zip(&weights).filter(|(_, weight)| **weight > 0.0) {
                model.syger(self.penalty, &gradient, &gradient, 1.0);
                self.trials += (count * count) as f64 / 2.0 / WORK_PER_TRIAL;
            }
            self.trials += (count * count * (count / 3 + 8) + 6 * count * weights.len()) as f64 / WORK_PER_TRIAL;
            let (before, direction) = (self.point.clone(), -model.cholesky()?.solve(&slope));
            let fall = self.search(&direction);
            let earlier = gradients;
            (values, gradients) = self.linearize();
            self.learn(&(&self.point - before), (&gradients - earlier) * self.shifted(&values));
            if fall.is_nan() || should_stop(self.trials) {
                return None;
            }
            if fall < 1e-4 * self.margin {
                break;
            }
        }
        Some(values)
    }

    /// Goes on until every constraint is met by at least half this margin. Says whether it came near that.
    /// `should_stop` hears the trials so far.
    pub fn solve(&mut self, margin: f64, should_stop: &dyn Fn(f64) -> bool) -> bool {
        self.margin = margin;
        let (mut worst, mut level) = (f64::INFINITY, f64::NAN);
        for _ in 0..MAX_UPDATES {
            let Some(values) = self.descend(should_stop) else { return false };
            self.multipliers = self.shifted(&values);
            let (excess, reached) = (
                values.rows(1 + self.program.smalls.len(), self.program.constraints.len()).fold(0.0, f64::max),
                self.point[self.point.len() - 1],
            );
            if excess < margin / 2.0 && (reached - level).abs() < 1e-4 + margin {
                return true;
            }
            if excess > worst / 3.0 && excess >= margin / 2.0 {
                self.penalty = (self.penalty * 5.0).min(1e9);
            }
            (worst, level) = (excess, reached);
        }
        worst < 0.03
    }
}
