//! What several rows say together: fitted rates, best steps in practice, and theorems side by side.

use super::comparison::Comparison;
use super::rows::ComputeRow;
use super::series::CheckRow;
use super::trend::{BestStep, Rate};

#[derive(Default)]
pub(crate) struct Overview<'a> {
    pub rates: Vec<Rate>,
    pub steps: Vec<BestStep>,
    pub comparisons: Vec<Comparison<'a>>,
}

impl<'a> Overview<'a> {
    /// Theorems are compared only if all rows are on one problem.
    pub fn of_rows(rows: &[CheckRow<'a>], on_one_problem: bool) -> Self {
        let comparisons = if on_one_problem { Comparison::of_rows(rows) } else { Vec::new() };
        Self { rates: Rate::all(rows), steps: BestStep::all(rows), comparisons }
    }

    pub fn of_computations(rows: &[ComputeRow<'a>], problem: &str) -> Self {
        Self { comparisons: Comparison::of_computations(rows, problem), ..Self::default() }
    }
}
