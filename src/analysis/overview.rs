//! What several rows say together: fitted rates, best steps in practice, and theorems side by side.

use rug::Rational;

use super::comparison::Comparison;
use super::convergence::Convergence;
use super::grid::Grid;
use super::ranking::TargetRanking;
use super::rows::ComputeRow;
use super::series::CheckRow;
use super::trend::{BestStep, Rate};
use crate::problem::Problem;
use crate::simulate::Options;

#[derive(Default)]
pub(crate) struct Overview<'a> {
    pub rates: Vec<Rate>,
    pub steps: Vec<BestStep>,
    pub comparisons: Vec<Comparison<'a>>,
    pub convergence: Vec<Convergence>,
    pub grids: Vec<Grid<'a>>,
    pub rankings: Vec<TargetRanking<'a>>,
}

impl<'a> Overview<'a> {
    /// Theorems are compared only if all rows are on one problem.
    pub fn of_rows(rows: &[CheckRow<'a>], on_one_problem: bool, options: &Options<'_>) -> Self {
        let comparisons = if on_one_problem { Comparison::of_rows(rows) } else { Vec::new() };
        let (convergence, grids) = (Convergence::all(rows), Grid::of_rows(rows));
        Self {
            rates: Rate::all(rows, options),
            steps: BestStep::all(rows),
            comparisons,
            convergence,
            grids,
            rankings: Vec::new(),
        }
    }

    /// `problem` is the one that all rows are on, with its name.
    pub fn of_computations(
        rows: &[ComputeRow<'a>],
        problem: Option<(&Problem, &str)>,
        target: Option<&Rational>,
    ) -> Self {
        let ranked = |target| TargetRanking::all(rows, target, problem.map(|(problem, _)| problem));
        Self {
            comparisons: problem.map(|(_, name)| Comparison::of_computations(rows, name)).unwrap_or_default(),
            grids: Grid::of_computations(rows),
            rankings: target.map(ranked).unwrap_or_default(),
            ..Self::default()
        }
    }
}
