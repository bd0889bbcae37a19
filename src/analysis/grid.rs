//! Rows along two swept symbols: which pairs of values are admissible, and which do best.

use rug::Rational;

use super::rows::ComputeRow;
use super::series::CheckRow;
use crate::exact::Real;
use crate::theorem::{Theorem, Verdict};

pub(crate) struct Grid<'a> {
    pub theorem: &'a Theorem,
    /// None for the rows of `compute`.
    pub check: Option<String>,
    pub height: GridHeight,
    /// The first is the tuned parameter, if that is swept.
    pub axes: [GridAxis; 2],
    /// By the position along the first axis, and then along the second.
    pub cells: Vec<Vec<GridCell>>,
}

/// What a cell holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GridHeight {
    Bound,
    /// The T that a target takes, or that the theorem defines.
    Steps,
    Measure,
    StepsNeeded,
    /// f at the last iterate, in place of a measure that depends on a swept symbol.
    LastF,
}

pub(crate) struct GridAxis {
    pub name: String,
    /// In rising order, each with its text.
    pub values: Vec<(Rational, String)>,
}

#[derive(Clone, Default)]
pub(crate) struct GridCell {
    pub admissible: Option<bool>,
    pub height: Option<Real>,
}

/// A row's two swept symbols with their `NAME=VALUE`, their values, and what it shows.
type Sample<'b> = (&'b [(usize, String)], [Option<&'b Real>; 2], GridCell);

impl<'a> Grid<'a> {
    /// One for each theorem that has exactly two swept symbols.
    pub fn of_computations(rows: &[ComputeRow<'a>]) -> Vec<Self> {
        let grid = |rows: &[ComputeRow<'a>]| {
            let height =
                if rows.iter().any(ComputeRow::promises_steps) { GridHeight::Steps } else { GridHeight::Bound };
            let samples = rows.iter().map(|row| {
                let value = |index: usize| Some(&row.binding(row.swept.get(index)?.0)?.value[0]);
                let cell = GridCell { admissible: row.computation.admissible, height: row.promise().cloned() };
                (&row.swept[..], [value(0), value(1)], cell)
            });
            Self::new(rows[0].theorem, None, height, samples.collect())
        };
        rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)).filter_map(grid).collect()
    }

    /// The same for each check.
    pub fn of_rows(rows: &[CheckRow<'a>]) -> Vec<Self> {
        let grid = |rows: &[CheckRow<'a>]| {
            let (theorem, check) = (&*rows[0].job.theorem, rows[0].job.listed.1.clone());
            let height = match rows[0].job.swept.iter().any(|(symbol, _)| theorem.measure_uses(*symbol)) {
                _ if theorem.counts_steps() => GridHeight::StepsNeeded,
                true if rows.iter().any(|row| row.last_f().is_some()) => GridHeight::LastF,
                _ => GridHeight::Measure,
            };
            let samples = rows.iter().map(|row| {
                let found =
                    if height == GridHeight::LastF { row.last_f().map(Real::from_f64) } else { row.result().cloned() };
                let value = |index: usize| row.value(row.job.swept.get(index)?.0);
                // Meeting the conditions is worth nothing where an assumption fails.
                let applies = row.outcome.verdict() != Verdict::NotApplicable;
                let cell =
                    GridCell { admissible: if applies { row.outcome.admissible } else { Some(false) }, height: found };
                (&row.job.swept[..], [value(0), value(1)], cell)
            });
            Self::new(theorem, Some(check), height, samples.collect()).filter(|_| !theorem.is_lemma())
        };
        let is_same = |a: &CheckRow<'_>, b: &CheckRow<'_>| {
            std::ptr::eq(&*a.job.theorem, &*b.job.theorem) && a.job.listed == b.job.listed
        };
        rows.chunk_by(is_same).filter_map(grid).collect()
    }

    /// None unless the rows fill a grid, which they may not if one swept formula uses the other symbol.
    fn new(theorem: &'a Theorem, check: Option<String>, height: GridHeight, samples: Vec<Sample<'_>>) -> Option<Self> {
        let [_, (second, _)] = samples[0].0 else { return None };
        let order = if theorem.tune == Some(*second) { [1, 0] } else { [0, 1] };
        let axis = |index: usize| {
            let value = |(swept, values, _): &Sample<'_>| {
                Some((values[index]?.exact()?.clone(), swept[index].1.split_once('=')?.1.to_owned()))
            };
            let mut values: Vec<(Rational, String)> = samples.iter().map(value).collect::<Option<_>>()?;
            values.sort();
            values.dedup_by(|a, b| a.0 == b.0);
            Some(GridAxis { name: theorem.symbols[samples[0].0[index].0].name.clone(), values })
        };
        let axes = [axis(order[0])?, axis(order[1])?];
        let [width, depth] = axes.each_ref().map(|axis| axis.values.len());
        if width * depth > samples.len() || width.min(depth) < 2 {
            return None;
        }
        let mut cells = vec![vec![GridCell::default(); depth]; width];
        for (_, values, cell) in samples {
            let place = |axis: usize| {
                let value = values[order[axis]]?.exact()?;
                axes[axis].values.iter().position(|(own, _)| own == value)
            };
            cells[place(0)?][place(1)?] = cell;
        }
        Some(Self { theorem, check, height, axes, cells })
    }

    pub fn all_cells(&self) -> impl Iterator<Item = ([usize; 2], &GridCell)> {
        let columns = self.cells.iter().enumerate();
        columns.flat_map(|(i, column)| column.iter().enumerate().map(move |(j, cell)| ([i, j], cell)))
    }

    /// The place of the least height: among the admissible cells, or among all.
    pub fn least(&self, must_be_admissible: bool) -> Option<([usize; 2], &Real)> {
        let cells = self.all_cells().filter(|(_, cell)| !must_be_admissible || cell.admissible == Some(true));
        let heights =
            cells.filter_map(|(place, cell)| Some((place, cell.height.as_ref().filter(|own| own.is_bounded())?)));
        heights.reduce(|least, other| if other.1.surely_below(least.1) { other } else { least })
    }
}
