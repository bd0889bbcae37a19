//! Newton's method in doubles, for a convex loss on some rows. It only proposes.

use nalgebra::{Cholesky, DVector, Dyn};

use crate::problem::family::spectrum::{SparseRow, gram};

const MAX_STEPS: usize = 100;

/// The sum of a loss over rows.
pub(super) struct Fit<'a> {
    pub rows: &'a [SparseRow],
    pub width: usize,
    /// The first and second derivative of a row's loss, from its index and its score.
    pub derivatives: &'a dyn Fn(usize, f64) -> (f64, f64),
}

/// Where the method stopped.
pub(super) struct Stop {
    pub point: DVector<f64>,
    /// The last step that it took.
    pub step: DVector<f64>,
    /// Of the last Hessian. None if that was singular in doubles.
    pub factors: Option<Cholesky<f64, Dyn>>,
}

pub(super) fn score(row: &SparseRow, point: &DVector<f64>) -> f64 {
    row.iter().map(|&(column, value)| value * point[column as usize]).sum()
}

impl Fit<'_> {
    fn gradient_and_curvatures(&self, point: &DVector<f64>) -> (DVector<f64>, Vec<f64>) {
        let (mut gradient, mut curvatures) = (DVector::zeros(self.width), Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            let (slope, second) = (self.derivatives)(index, score(row, point));
            row.iter().for_each(|&(column, value)| gradient[column as usize] += slope * value);
            curvatures.push(second);
        }
        (gradient, curvatures)
    }

    /// Runs from zero, for as long as a step shortens the gradient in the norm that the Hessian gives.
    pub fn run(&self) -> Stop {
        let mut stop = Stop { point: DVector::zeros(self.width), step: DVector::zeros(self.width), factors: None };
        for _ in 0..MAX_STEPS {
            let (gradient, curvatures) = self.gradient_and_curvatures(&stop.point);
            stop.factors = gram(self.rows, self.width, |row| curvatures[row]).cholesky();
            let Some(factors) = &stop.factors else { break };
            let (step, size) =
                (factors.solve(&gradient), |gradient: &DVector<f64>| gradient.dot(&factors.solve(gradient)));
            let mut trials = (0..30).map(|halvings| &stop.point - &step * 0.5f64.powi(halvings));
            let Some(better) = trials.find(|trial| size(&self.gradient_and_curvatures(trial).0) < size(&gradient))
            else {
                break;
            };
            (stop.step, stop.point) = (&better - &stop.point, better);
        }
        stop
    }
}
