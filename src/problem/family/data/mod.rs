//! The mean of a loss over the rows of a data set, with no intercept.
//!
//! The problem is defined by the doubles that the file's numbers round to, after any standardizing. Sample weights are
//! scaled to a mean of 1 and rounded too, and each multiplies its row's loss.

mod dependence;
mod flat;
mod newton;
mod separation;
mod solution;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rug::Rational;

use super::loss::{Convexity, LabelUse, Loss};
use super::spectrum::{
    MAX_SIZE, SparseRow, gram, greatest_eigenvalue, least_eigenvalue, least_eigenvalue_on, squared_norm,
};
use super::{Examples, Family, Minimizers, Rough, cached, matrix_of, reals};
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side, Unary, parse_count};
use crate::formula::Function;
use crate::graph::{Matrix, Value};
use crate::kernel::Gradient;
use crate::problem::fact::{Fact, Given, Level, PRECISION};
use crate::problem::linear::Square;
use crate::spec::ProblemSpec;
use crate::theorem::Property;
use solution::{Obstacle, Solution};

/// The rows whose scores stay in the first-level cache together.
const TILE: usize = 48;
/// Constants from doubles are rounded to this many digits, which hides the last bits of the eigensolver.
const DIGITS: u32 = 12;
/// The operations in a gradient of least squares, up to which a minimizer is sought in fractions.
const MAX_EXACT_COST: usize = 2000;
/// The square of a number below this is near to underflow, so its rounding error is no share of it.
const TINY: f64 = 1e-140;

pub(super) struct Data {
    pub(super) loss: &'static Loss,
    pub(super) rows: Vec<SparseRow>,
    pub(super) labels: Vec<f64>,
    pub(super) weights: Option<Vec<f64>>,
    /// The rows again, a few at a time, with their labels and any weights.
    pub(super) tiles: Vec<(Arc<Matrix>, Value, Option<Value>)>,
    pub(super) value: Function,
    pub(super) slope: Function,
    width: usize,
    pub(super) batch: usize,
    /// The rows, the labels, and the weights, all padded with zeros to whole batches.
    pub(super) padded: [Arc<Matrix>; 3],
    notes: Vec<String>,
    /// What messages call a column.
    title: Box<dyn Fn(usize) -> String + Send + Sync>,
    /// More than underflow can have taken from a sum of squares of the entries, or from its root.
    underflow: f64,
    greatest: OnceLock<Option<f64>>,
    solution: OnceLock<Result<Solution, Obstacle>>,
    /// On the directions in which the minimizers lie.
    projector: OnceLock<Option<(Square, Arc<Matrix>)>>,
}

impl Data {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let Examples { loss, rows, labels, weights, width, notes, title, .. } = Examples::load(spec)?;
        let batch =
            spec.batch.as_ref().map(|text| parse_count(text, usize::MAX >> 1).map_err(|cause| text.error(cause)));
        let batch = batch.transpose()?.unwrap_or(1).min(rows.len());
        // Each tile adds a whole vector to the gradient, so one of sparse rows holds several entries for each column.
        let stored: usize = rows.iter().map(Vec::len).sum();
        let height = TILE.max(8 * width * rows.len() / stored.max(1));
        let tile = |start: usize| {
            let own = start..rows.len().min(start + height);
            let column = |all: &Vec<f64>| all[own.clone()].iter().map(|&entry| Real::from_f64(entry)).collect();
            (Arc::new(Matrix::of_rows(width, &rows[own.clone()])), column(&labels), weights.as_ref().map(column))
        };
        let tiles = (0..rows.len()).step_by(height).map(tile).collect();
        let pad = |width, mut rows: Vec<SparseRow>| {
            rows.resize(rows.len().next_multiple_of(batch), SparseRow::new());
            Arc::new(Matrix::of_rows(width, &rows))
        };
        let table = |column: &[f64]| pad(1, column.iter().map(|&entry| vec![(0, entry)]).collect());
        let all_weights = weights.clone().unwrap_or_else(|| vec![1.0; rows.len()]);
        let padded = [pad(width, rows.clone()), table(&labels), table(&all_weights)];
        let [value, slope] = [loss.value, loss.slope].map(|formula| Function::builtin(&["z", "y"], formula));
        let [lightest, heaviest] = [f64::min, f64::max].map(|pick| all_weights.iter().copied().fold(1.0, pick));
        let is_tiny = |&(_, entry): &(u32, f64)| entry != 0.0 && entry.abs() * lightest < TINY;
        let largest_label = labels.iter().fold(1.0, |most: f64, label| most.max(label.abs()));
        let underflow =
            if rows.iter().flatten().any(is_tiny) { TINY * largest_label * heaviest / lightest } else { 0.0 };
        let (greatest, solution, projector) = Default::default();
        Ok(Self {
            loss,
            rows,
            labels,
            weights,
            tiles,
            value,
            slope,
            width,
            batch,
            padded,
            notes,
            title,
            underflow,
            greatest,
            solution,
            projector,
        })
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The first and second derivative of a row's weighted loss, in doubles.
    pub(super) fn derivatives_of(&self, loss: &Loss, row: usize, score: f64) -> (f64, f64) {
        let (slope, second) = (loss.derivatives)(score, self.labels[row]);
        (self.weight(row) * slope, self.weight(row) * second)
    }

    /// A term for each of some rows, times that row's weight.
    fn weighted(&self, rows: Range<usize>, terms: Vec<Real>, precision: Precision) -> Vec<Real> {
        let Some(weights) = &self.weights else { return terms };
        terms.iter().zip(&weights[rows]).map(|(term, &weight)| term.times(&Real::from_f64(weight), precision)).collect()
    }

    /// A number above the greatest eigenvalue of `A'WA` on some rows, where W has their weights.
    fn greatest_on(&self, rows: Range<usize>) -> Option<f64> {
        let scaled =
            |row: usize| self.rows[row].iter().map(|&(at, entry)| (at, entry * self.weight(row).sqrt())).collect();
        // Two roundings in each entry move the matrix's norm by at most `2*u*sqrt(width)` of itself.
        let (own, slack) = match self.weights {
            Some(_) => (Cow::Owned(rows.map(scaled).collect()), 1.0 + 4.0 * self.width as f64 * f64::EPSILON),
            None => (Cow::Borrowed(&self.rows[rows]), 1.0),
        };
        Some(greatest_eigenvalue(&own, self.width)? * slack)
    }

    /// The factor of a row in its component, which makes the components average to the mean over the rows.
    pub(super) fn row_weight(&self) -> Rational {
        Rational::from((self.components(), self.rows.len()))
    }

    /// The rows of a component, or all of them, and the factor of each.
    fn part(&self, component: Option<usize>) -> (Range<usize>, Real) {
        let Some(component) = component else {
            return (0..self.rows.len(), Rational::from((1, self.rows.len())).into());
        };
        (self.rows_of(component), self.row_weight().into())
    }

    fn rows_of(&self, component: usize) -> Range<usize> {
        component * self.batch..self.rows.len().min((component + 1) * self.batch)
    }

    /// The products of some rows with a vector.
    pub(super) fn scores(&self, rows: Range<usize>, vector: &[Real], precision: Precision) -> Vec<Real> {
        let score = |row: &SparseRow| {
            let terms = row.iter().map(|&(column, entry)| (entry, &vector[column as usize]));
            Real::combination(terms.filter(|(_, factor)| !factor.is(0)), precision)
        };
        self.rows[rows].iter().map(score).collect()
    }

    fn labels_of(&self, rows: Range<usize>) -> Vec<Real> {
        self.labels[rows].iter().map(|&label| Real::from_f64(label)).collect()
    }

    /// The weighted loss or slope at each of some rows. At zero, where most runs start, one score stands for all.
    fn losses(&self, term: &Function, rows: Range<usize>, point: &[Real], precision: Precision) -> Vec<Real> {
        let is_zero = point.iter().all(|entry| entry.is(0));
        let scores = if is_zero { vec![Real::whole(0)] } else { self.scores(rows.clone(), point, precision) };
        let mut terms = term.at(&[&scores, &self.labels_of(rows.clone())], precision);
        terms.resize(rows.len(), terms[0].clone());
        self.weighted(rows, terms, precision)
    }

    /// The weighted sum of a component's rows, each times its factor.
    fn combined(&self, component: Option<usize>, factors: &[Real], precision: Precision) -> Vec<Real> {
        let ((rows, weight), mut columns) = (self.part(component), vec![Vec::new(); self.width]);
        for (row, factor) in self.rows[rows].iter().zip(factors) {
            row.iter().for_each(|&(column, entry)| columns[column as usize].push((entry, factor)));
        }
        let total = |column: Vec<_>| Real::combination(column.into_iter(), precision).times(&weight, precision);
        columns.into_iter().map(total).collect()
    }

    /// A number above one that was summed in doubles from nonnegative terms, times `factor`.
    fn above(&self, sum: Option<f64>, factor: &Real) -> Option<Real> {
        let slack = 1.0 + (self.rows.len() + self.width + 8) as f64 * f64::EPSILON;
        let product = Real::from_f64(sum? * slack + self.underflow).times(factor, PRECISION);
        Decimal::of(&product, DIGITS, Side::Up)?.to_rational().map(Real::from)
    }

    /// The same as a fact, where the factor is a bound that the loss may not have.
    fn bounded(&self, bound: Option<&str>, otherwise: &'static str, sum: impl FnOnce() -> Option<f64>) -> Fact {
        let Some(bound) = bound else { return Fact::Impossible(otherwise) };
        self.above(sum(), &Function::constant(bound, PRECISION)).map_or(Fact::Unknown, Fact::safely)
    }

    /// The greatest eigenvalue of `A'WA/n`.
    fn greatest(&self) -> Option<f64> {
        self.greatest.get_or_init(|| self.greatest_on(0..self.rows.len())).map(|sum| sum / self.rows.len() as f64)
    }

    /// For each batch, the greatest eigenvalue of `A'WA` times the factor of a row.
    fn greatest_of_batches(&self) -> Option<Vec<f64>> {
        let weight = self.row_weight().to_f64();
        (0..self.components()).map(|batch| Some(self.greatest_on(self.rows_of(batch))? * weight)).collect()
    }

    fn greatest_of_a_batch(&self) -> Option<f64> {
        Some(self.greatest_of_batches()?.into_iter().fold(0.0, f64::max))
    }

    /// The infimum over all scores of a row's weighted loss: from `y - y*log(y)` for Poisson's, and otherwise zero.
    fn least_loss(&self, row: usize, precision: Precision) -> Real {
        let label = self.labels[row];
        if self.loss.labels != LabelUse::Count || label == 0.0 {
            return Real::whole(0);
        }
        let count = Real::from_f64(label);
        let least = count.minus(&count.times(&Unary::Log.apply(&count, precision), precision), precision);
        self.weighted(row..row + 1, vec![least], precision).remove(0)
    }

    /// For each batch, `size` summed over its rows with their weight.
    fn batch_sums(&self, size: impl Fn(&SparseRow) -> f64) -> impl Iterator<Item = f64> {
        let weight = self.row_weight().to_f64();
        let sum = move |batch| self.rows_of(batch).map(|row| self.weight(row) * size(&self.rows[row])).sum::<f64>();
        (0..self.components()).map(move |batch| weight * sum(batch))
    }

    /// `L0` and `L1` of the Poisson loss, for the whole sum or for single rows.
    fn poisson_smoothness(&self, of_rows: bool) -> Fact {
        let squares = || self.rows.iter().map(squared_norm);
        let widest = squares().fold(0.0, f64::max);
        let has_ones =
            self.rows[0].iter().any(|entry| entry.1 == 1.0 && self.rows.iter().all(|row| row.contains(entry)));
        let counts = || self.labels.iter().enumerate().map(|(row, count)| self.weight(row) * count);
        let sums = match of_rows {
            true if self.batch == 1 => {
                [squares().zip(counts()).map(|(square, y)| square * y).fold(0.0, f64::max), widest.sqrt()]
            }
            false if has_ones => [widest * counts().sum::<f64>() / self.rows.len() as f64, widest],
            _ => return Fact::Unknown,
        };
        let level = |sum: f64| Some(Level { value: self.above(Some(sum), &Real::whole(1))?, sharp: false });
        sums.into_iter().map(level).collect::<Option<_>>().map_or(Fact::Unknown, Fact::Proved)
    }

    fn strong_convexity(&self) -> Fact {
        if self.loss.name != "least-squares" {
            return Fact::Impossible("the loss has no positive lower bound on its curvature");
        }
        let least = (self.width <= MAX_SIZE)
            .then(|| least_eigenvalue(&gram(&self.rows, self.width, |row| self.weight(row)), self.rows.len()));
        let modulus = least
            .flatten()
            .filter(|least| *least > TINY * TINY)
            .or_else(|| self.least_in_any_units())
            .map(|least| Real::from_f64(least).over(&Real::whole(self.rows.len()), PRECISION));
        modulus
            .and_then(|modulus| Decimal::of(&modulus, DIGITS, Side::Down)?.to_rational())
            .map_or_else(|| self.flatness(), Fact::safely)
    }

    /// A positive number below the least eigenvalue of `A'WA`, also where the columns' sizes are far apart.
    fn least_in_any_units(&self) -> Option<f64> {
        let weights = Vec::from_iter((0..self.rows.len()).map(|row| self.weight(row)));
        least_eigenvalue_on(&self.rows, &Vec::from_iter(0..self.width), &weights)
    }

    /// What follows for strong convexity where no modulus was found.
    fn flatness(&self) -> Fact {
        match self.rows.len() < self.width || self.solution().is_ok_and(|solution| solution.flat.is_some()) {
            true => Fact::Impossible("the columns are linearly dependent, so f is flat along a line"),
            false => Fact::Unknown,
        }
    }

    fn solution(&self) -> Result<&Solution, &Obstacle> {
        cached(&self.solution, || self.solve()).as_ref()
    }
}

impl Family for Data {
    fn dimension(&self) -> usize {
        self.width
    }

    fn components(&self) -> usize {
        self.rows.len().div_ceil(self.batch)
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        let (rows, weight) = self.part(component);
        Real::sum(&self.losses(&self.value, rows, point, precision), precision).times(&weight, precision)
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        let slopes = self.losses(&self.slope, self.part(component).0, point, precision);
        self.combined(component, &slopes, precision).into()
    }

    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        let (rows, _) = self.part(component);
        let [scores, changes] = [point, direction].map(|vector| self.scores(rows.clone(), vector, precision));
        let rates = self.slope.rates(&[&scores, &self.labels_of(rows.clone())], &changes, precision);
        self.combined(component, &self.weighted(rows, rates, precision), precision)
    }

    fn cost(&self, component: Option<usize>) -> usize {
        self.width + self.rows[self.part(component).0].iter().map(|row| 2 * row.len() + 12).sum::<usize>()
    }

    fn minimum(&self, _: Precision) -> Option<Real> {
        self.solution().ok().map(|solution| solution.minimum.clone())
    }

    fn minimizer(&self, start: &[Rational]) -> Option<Vec<Real>> {
        self.solution().ok()?.minimizer(&reals(start))
    }

    fn why_no_minimizer(&self) -> Option<String> {
        Some(self.in_words(self.solution().err()?))
    }

    fn minimizers(&self) -> Minimizers<'_> {
        let Ok(Solution { flat: Some(flat), .. }) = self.solution() else { return Minimizers::One };
        let with_table = |projector: Square| {
            let table = matrix_of(self.width, projector.0.iter().flatten());
            (projector, table)
        };
        match cached(&self.projector, || flat.projector(self.width).map(with_table)) {
            Some((projector, table)) => Minimizers::Flat { projector, table },
            None => Minimizers::Unknown,
        }
    }

    fn is_affine(&self) -> bool {
        self.loss.name == "least-squares"
    }

    fn is_piecewise_affine(&self) -> bool {
        self.is_affine() && self.cost(None) <= MAX_EXACT_COST
    }

    fn least_curvature(&self, region: &[Real], axes: &[usize]) -> Option<Real> {
        let Convexity::Convex(second) = self.loss.convexity else {
            return Some(Unary::Neg.apply(self.fact(Property::WeaklyConvex, Given::default()).level()?, PRECISION));
        };
        let weights = self.curvatures(second, region, Precision::bits(64));
        let least = least_eigenvalue_on(&self.rows, axes, &weights).unwrap_or(0.0);
        Some(Real::from_f64(least).over(&Real::whole(self.rows.len()), PRECISION))
    }

    fn rough(&self) -> Option<&dyn Rough> {
        (self.width <= MAX_SIZE).then_some(self)
    }

    /// A row that is not zero can have any score.
    fn component_infimum(&self, component: usize, precision: Precision) -> Option<Real> {
        (self.batch == 1).then(|| match self.rows[component].iter().all(|&(_, entry)| entry == 0.0) {
            true => self.value(&vec![Real::whole(0); self.width], Some(component), precision),
            false => self.least_loss(component, precision),
        })
    }

    fn component_floor(&self) -> Option<Real> {
        self.floor(PRECISION)
    }

    fn component_concavity(&self) -> Option<Real> {
        let Convexity::Weak(concavity) = self.loss.convexity else { return Some(Real::whole(0)) };
        self.above(self.greatest_of_a_batch(), &Function::constant(concavity, PRECISION))
    }

    fn smoothnesses(&self) -> Option<Vec<Real>> {
        let curvature = Function::constant(self.loss.curvature?, PRECISION);
        self.greatest_of_batches()?.into_iter().map(|greatest| self.above(Some(greatest), &curvature)).collect()
    }

    fn is_constant_along(&self, direction: &[Rational]) -> bool {
        self.scores(0..self.rows.len(), &reals(direction), PRECISION).iter().all(|score| score.is(0))
    }

    /// For least squares on a single row a of weight w, it is a gradient step of size `step/(1 + step*w*norm(a)^2)`.
    fn proximal_step(
        &self,
        point: &[Real],
        step: &Real,
        component: Option<usize>,
        precision: Precision,
    ) -> Option<Vec<Real>> {
        let index = component.filter(|_| self.batch == 1 && self.is_affine())?;
        let entries = Vec::from_iter(self.rows[index].iter().map(|&(_, entry)| Real::from_f64(entry)));
        let curvature = Real::squared_norm(&entries, precision).times(&Real::from_f64(self.weight(index)), precision);
        let divisor = step.times(&curvature, precision).plus(&Real::whole(1), precision);
        let (size, gradient) = (step.over(&divisor, precision), self.gradient(point, component, precision).entries);
        Some(
            point
                .iter()
                .zip(&gradient)
                .map(|(own, slope)| own.minus(&slope.times(&size, precision), precision))
                .collect(),
        )
    }

    /// The mean of each row's least loss.
    fn floor(&self, precision: Precision) -> Option<Real> {
        let counts = (0..self.rows.len()).filter(|_| self.loss.labels == LabelUse::Count);
        let terms: Vec<Real> = counts.map(|row| self.least_loss(row, precision)).collect();
        Some(Real::sum(&terms, precision).over(&Real::whole(self.rows.len()), precision))
    }

    fn attains_its_floor(&self) -> bool {
        false
    }

    fn fact(&self, property: Property, _: Given<'_>) -> Fact {
        let Loss { steepest, curvature, convexity, labels, .. } = self.loss;
        let (steep, curved) = ("the gradient is unbounded", "the curvature is unbounded");
        let norm = |row: &SparseRow| squared_norm(row).sqrt();
        match property {
            Property::Smooth => self.bounded(*curvature, curved, || self.greatest()),
            Property::ComponentsSmooth => self.bounded(*curvature, curved, || self.greatest_of_a_batch()),
            Property::RelaxedSmooth if *labels == LabelUse::Count => self.poisson_smoothness(false),
            Property::ComponentsRelaxedSmooth if *labels == LabelUse::Count => self.poisson_smoothness(true),
            Property::BoundedGradient => self.bounded(*steepest, steep, || {
                let norms = self.rows.iter().enumerate().map(|(index, row)| self.weight(index) * norm(row));
                let mean_norm = norms.sum::<f64>() / self.rows.len() as f64;
                Some(self.greatest().map_or(mean_norm, |greatest| greatest.sqrt().min(mean_norm)))
            }),
            Property::BoundedVariance => {
                self.bounded(*steepest, "the components' gradients differ without bound", || {
                    Some((self.batch_sums(norm).map(|sum| sum * sum).sum::<f64>() / self.components() as f64).sqrt())
                })
            }
            Property::BoundedSamples => self.bounded(*steepest, steep, || {
                self.batch_sums(|row| row.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max)).reduce(f64::max)
            }),
            Property::ComponentsBoundedGradient => {
                self.bounded(*steepest, steep, || self.batch_sums(norm).reduce(f64::max))
            }
            Property::Convex | Property::ComponentsConvex => {
                Fact::holds_if(matches!(convexity, Convexity::Convex(_)), "this loss is not convex")
            }
            Property::WeaklyConvex if let Convexity::Weak(concavity) = convexity => {
                self.bounded(Some(concavity), curved, || self.greatest())
            }
            Property::Minimizer if let Err(Obstacle::NoMinimizer) = self.solution() => {
                Fact::Impossible(self.separation())
            }
            Property::LocallySmooth => Fact::Proved(Vec::new()),
            Property::StronglyConvex => self.strong_convexity(),
            Property::ComponentsStronglyConvex if self.batch < self.width => {
                Fact::Impossible("a batch has fewer rows than columns")
            }
            Property::ComponentsBoundedBelow => match (self.minimum(PRECISION), self.floor(PRECISION)) {
                (Some(minimum), Some(floor)) => Fact::safely(minimum.minus(&floor, PRECISION)),
                _ => Fact::Unknown,
            },
            _ => Fact::Unknown,
        }
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}
