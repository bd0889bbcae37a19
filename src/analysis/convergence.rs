//! Where along a sweep a method converges, for runs of which its theorem says nothing.

use super::series::{CheckRow, Series};
use crate::theorem::Verdict;

/// A method has converged if it brings f down to this share of its start.
const CONVERGED: f64 = 0.01;

/// What became of the mean of f over the runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It ended at 1% of a positive start, or less.
    Converges,
    Falls,
    /// It ended no lower than it began, or overflowed.
    Diverges,
}

pub(crate) struct Convergence {
    pub theorem: String,
    pub check: String,
    /// The symbol that is swept.
    pub name: String,
    /// The first and the last value of each stretch of the sweep that has one fate.
    pub stretches: Vec<([String; 2], Fate)>,
}

impl Convergence {
    /// One for each check that is swept along one symbol other than its length, and was run where it does not apply.
    pub fn all(rows: &[CheckRow<'_>]) -> Vec<Self> {
        let along = |job: &crate::verify::Job| match job.swept[..] {
            [(symbol, _)] if job.theorem.length() != Some(symbol) && !job.theorem.counts_steps() => Some(symbol),
            _ => None,
        };
        Series::of(rows, along).into_iter().filter_map(Self::of).collect()
    }

    fn of(Series { name, along, rows }: Series<'_>) -> Option<Self> {
        let symbol = along.filter(|_| rows.iter().any(|row| row.outcome.verdict() == Verdict::NotApplicable))?;
        let fate = |row: &CheckRow<'_>| {
            let fate = match row.outcome.progress? {
                (start, end) if start > 0.0 && end.abs() <= CONVERGED * start => Fate::Converges,
                (start, end) if end < start => Fate::Falls,
                _ => Fate::Diverges,
            };
            Some((row.job.swept[0].1.split_once('=')?.1.to_owned(), fate))
        };
        let fates: Vec<(String, Fate)> = rows.iter().map(fate).collect::<Option<_>>()?;
        let stretch = |own: &[(String, Fate)]| ([own[0].0.clone(), own[own.len() - 1].0.clone()], own[0].1);
        Some(Self {
            theorem: rows[0].outcome.theorem.clone(),
            check: name,
            name: rows[0].job.theorem.symbols[symbol].name.clone(),
            stretches: fates.chunk_by(|a, b| a.1 == b.1).map(stretch).collect(),
        })
    }
}
