//! Clipped SGD on a data set, measured at each epoch.
//!
//! A checkpoint needs every batch's gradient, which for a linear model is a sum of sparse rows. So this works on the
//! rows themselves, and takes from the engine only the loss and the random stream.

use super::checkpoint::Batch;
use super::checkpoint::Checkpoint;
use super::envelope::Secant;
use crate::data::vector::{dot, norm, normalize};
use crate::engine::{Backend, LANES, Lanes, Machine, Tape};
use crate::error::{Error, Result};
use crate::exact::Precision;
use crate::formula::Function;
use crate::graph::Graph;
use crate::problem::{Examples, Loss};
use crate::random::{Chance, Stream};

/// The most steps of a run at which smoothness is measured. Each costs two full gradients.
const SECANTS: usize = 100;
/// A step shorter than this share of the point's norm changes the gradient by little more than rounding does.
const SHORTEST_STEP: f64 = 1e-9;

type SparseRow = Vec<(u32, f64)>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub step_size: f64,
    pub threshold: f64,
    pub epochs: usize,
    pub seed: u64,
}

/// The mean of a loss over the rows of a data set, as the `data` family defines it.
pub(crate) struct Model {
    pub(super) loss: &'static Loss,
    rows: Vec<SparseRow>,
    labels: Vec<f64>,
    /// With a mean of 1.
    weights: Vec<f64>,
    width: usize,
    /// From a score and a label to the loss's value and slope.
    tape: Tape,
}

impl Model {
    pub fn new(examples: Examples) -> Self {
        let Examples { loss, rows, labels, weights, width, .. } = examples;
        let weights = weights.unwrap_or_else(|| vec![1.0; rows.len()]);
        let mut graph = Graph::new(Precision::BASE);
        let inputs = [graph.input(1), graph.input(1)];
        let outputs = [loss.value, loss.slope]
            .map(|formula| Function::builtin(&["z", "y"], formula).apply(&mut graph, &inputs.each_ref()));
        Self { loss, rows, labels, weights, width, tape: Tape::new(graph, &inputs, &outputs, &[]) }
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// One over the mean squared norm of a row: a step that suits the data's scale, whatever its units.
    pub fn natural_step(&self) -> f64 {
        let weighted = self.rows.iter().zip(&self.weights);
        let squares: f64 =
            weighted.flat_map(|(row, weight)| row.iter().map(move |(_, value)| weight * value * value)).sum();
        Some(self.rows.len() as f64 / squares).filter(|step| step.is_normal()).unwrap_or(1.0)
    }

    /// The mean of each row's least loss: `y - y*log(y)` for Poisson's, and otherwise zero.
    fn floor(&self) -> f64 {
        let least = |&count: &f64| {
            if self.loss.name == "poisson" && count > 0.0 { count - count * libm::log(count) } else { 0.0 }
        };
        self.labels.iter().map(least).zip(&self.weights).map(|(least, weight)| least * weight).sum::<f64>()
            / self.rows.len() as f64
    }

    /// Runs from zero with batches of `size` rows. An epoch is as many steps as there are batches, each drawn anew.
    pub(super) fn train(&self, size: usize, schedule: Schedule) -> Result<(Vec<Checkpoint>, Vec<Secant>)> {
        let mut run = Run::new(self, size);
        let count = self.rows.len().div_ceil(size);
        let stride = (count * schedule.epochs).div_ceil(SECANTS);
        let mut stream = Stream::<1>::new(&Chance::Seeded(schedule.seed), 0);
        let (mut checkpoints, mut secants) = (vec![run.checkpoint(0)?], Vec::new());
        for step in 0..count * schedule.epochs {
            crate::host::stop_if_interrupted();
            let batch = (stream.uniform()[0] * count as f64) as usize;
            let before = step.is_multiple_of(stride).then(|| run.full().gradient);
            let length = run.step(batch, schedule);
            if let Some(mut change) = before.filter(|_| length > SHORTEST_STEP * norm(&run.point)) {
                let grad_norm = norm(&change);
                change.iter_mut().zip(run.full().gradient).for_each(|(before, after)| *before -= after);
                secants.push(Secant { grad_norm, smoothness: norm(&change) / length });
            }
            if (step + 1).is_multiple_of(count) {
                checkpoints.push(run.checkpoint((step + 1) / count)?);
            }
        }
        if secants.iter().any(|secant| !secant.smoothness.is_finite()) {
            return Err(overflow(size, schedule.epochs));
        }
        Ok((checkpoints, secants))
    }
}

fn overflow(size: usize, epoch: usize) -> Error {
    Error::new(format!("at batch size {size}, the loss or its gradient overflowed by epoch {epoch}"))
        .with_help("try --standardize, or a smaller --alpha")
}

/// The loss, the gradient, and each row's slope, at one point.
struct Full {
    loss: f64,
    gradient: Vec<f64>,
    slopes: Vec<f64>,
}

struct Run<'a> {
    model: &'a Model,
    size: usize,
    point: Vec<f64>,
    machine: Machine<'a, Lanes>,
    lanes: Lanes,
    /// All zeros between uses.
    scratch: Vec<f64>,
}

impl<'a> Run<'a> {
    fn new(model: &'a Model, size: usize) -> Self {
        let (point, scratch) = (vec![0.0; model.width], vec![0.0; model.width]);
        Self { model, size, point, machine: Machine::new(&model.tape), lanes: Lanes::new(&Chance::Listed, 0), scratch }
    }

    /// The summed loss of some consecutive rows, and each one's slope, with their weights.
    fn losses(&mut self, first: usize, count: usize) -> (f64, Vec<f64>) {
        let (mut total, mut slopes) = (0.0, Vec::with_capacity(count));
        let range = first..self.model.rows.len().min(first + count);
        for (rows, labels) in self.model.rows[range.clone()].chunks(LANES).zip(self.model.labels[range].chunks(LANES)) {
            let mut inputs = [Lanes::whole(0), Lanes::whole(0)];
            for (lane, (row, &label)) in rows.iter().zip(labels).enumerate() {
                inputs[0].0[lane] = row.iter().map(|&(column, value)| value * self.point[column as usize]).sum();
                inputs[1].0[lane] = label;
            }
            let weights = &self.model.weights[first + slopes.len()..][..rows.len()];
            let weighted = |(term, weight): (&f64, &f64)| term * weight;
            total +=
                self.machine.evaluate(&inputs, &mut self.lanes)[0].0.iter().zip(weights).map(weighted).sum::<f64>();
            slopes.extend(self.machine.output(1)[0].0.iter().zip(weights).map(weighted));
        }
        (total, slopes)
    }

    fn full(&mut self) -> Full {
        let count = self.model.rows.len();
        let (total, slopes) = self.losses(0, count);
        let mut gradient = vec![0.0; self.model.width];
        accumulate(&mut gradient, &self.model.rows, &slopes);
        gradient.iter_mut().for_each(|entry| *entry /= count as f64);
        Full { loss: total / count as f64, gradient, slopes }
    }

    /// The columns and values of a batch's gradient where it is not zero, given the slopes of the batch's rows.
    fn batch_gradient(&mut self, batch: usize, slopes: &[f64]) -> (Vec<usize>, Vec<f64>) {
        let all = &self.model.rows;
        let (rows, weight) = (&all[batch * self.size..][..slopes.len()], all.len().div_ceil(self.size) as f64);
        accumulate(&mut self.scratch, rows, slopes);
        let columns = rows.iter().flatten().map(|&(column, _)| column as usize);
        let entries = columns.map(|column| (column, std::mem::take(&mut self.scratch[column])));
        entries.filter(|&(_, sum)| sum != 0.0).map(|(column, sum)| (column, sum * (weight / all.len() as f64))).unzip()
    }

    /// Returns the step's length.
    fn step(&mut self, batch: usize, schedule: Schedule) -> f64 {
        let (_, slopes) = self.losses(batch * self.size, self.size);
        let (columns, mut direction) = self.batch_gradient(batch, &slopes);
        let length = schedule.step_size * normalize(&mut direction).min(schedule.threshold);
        columns.into_iter().zip(direction).for_each(|(column, entry)| self.point[column] -= length * entry);
        length
    }

    fn checkpoint(&mut self, epoch: usize) -> Result<Checkpoint> {
        let Full { loss, gradient: mut direction, slopes } = self.full();
        let grad_norm = normalize(&mut direction);
        let size = self.size;
        let batch = |(index, slopes)| {
            let (columns, values) = self.batch_gradient(index, slopes);
            let facing: Vec<f64> = columns.into_iter().map(|column| direction[column]).collect();
            Batch { norm: norm(&values), along: dot(&values, &facing) }
        };
        let batches: Vec<Batch> = slopes.chunks(size).enumerate().map(batch).collect();
        if !(loss + grad_norm).is_finite() || batches.iter().any(|batch| !batch.norm.is_finite()) {
            return Err(overflow(size, epoch));
        }
        let mut checkpoint = Checkpoint::new(format!("epoch {epoch}"), size, grad_norm, batches);
        (checkpoint.loss, checkpoint.floor) = (Some(loss), self.model.floor());
        Ok(checkpoint)
    }
}

fn accumulate(sum: &mut [f64], rows: &[SparseRow], slopes: &[f64]) {
    for (row, slope) in rows.iter().zip(slopes) {
        row.iter().for_each(|&(column, value)| sum[column as usize] += slope * value);
    }
}
