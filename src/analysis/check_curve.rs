//! What the plot of `verify` shows: each check along T, or along whatever else is swept.

use rayon::prelude::*;

use super::curve::{Curves, MOST_PANELS, Shortened, Stage};
use super::series::{CheckRow, Series};
use crate::bounds::Section;
use crate::error::Result;
use crate::simulate::Options;
use crate::verify::Job;

pub(crate) struct CheckCurve<'a> {
    /// The check's name, with the other values that are swept.
    pub name: String,
    /// One, unless they lie along a sweep.
    pub rows: Vec<CheckRow<'a>>,
    pub along: Result<Along>,
}

/// What a check is drawn along, with the further results that this takes.
pub(crate) enum Along {
    /// The symbol that is swept.
    Sweep(usize),
    /// The length, with the same check at shorter ones.
    Length { symbol: usize, shorter: Shortened },
    /// Nothing, as no symbol sets the length.
    OneLength,
    /// The steps of a step-count theorem.
    Steps(Vec<Stage>),
    /// A parameter of a lemma, if it has one.
    Parameter(Option<Section>),
    /// Nothing, as nothing was measured.
    NotRun,
}

/// The symbol to draw along: the length if that is swept, else the step, else the last one that is.
fn abscissa(job: &Job) -> Option<usize> {
    let wanted = [job.theorem.length(), job.theorem.tune, job.swept.last().map(|(symbol, _)| *symbol)];
    wanted.into_iter().flatten().find(|&symbol| job.sweeps(symbol) && !job.theorem.is_lemma())
}

impl<'a> CheckCurve<'a> {
    /// One for each check. `options` are those of the rows, for the further runs.
    pub fn all(rows: &[CheckRow<'a>], options: &Options<'_>) -> Curves<Self> {
        let all = Series::of(rows, abscissa);
        let left_out = all.len().saturating_sub(MOST_PANELS);
        let shown = all.into_par_iter().take(MOST_PANELS).with_max_len(1).map(|series| Self::of(series, options));
        Curves { shown: shown.collect(), left_out }
    }

    fn of(Series { name, along, rows }: Series<'a>, options: &Options<'_>) -> Self {
        let (first, theorem) = (rows[0], &*rows[0].job.theorem);
        let along = match (along, theorem.length()) {
            (Some(symbol), _) => Ok(Along::Sweep(symbol)),
            _ if first.outcome.claim.measured.is_none() => Ok(Along::NotRun),
            _ if theorem.is_lemma() => first.section(None).map(Along::Parameter),
            _ if theorem.counts_steps() => first.course().map(Along::Steps),
            (None, Some(symbol)) => Ok(Along::Length { symbol, shorter: first.shortened(symbol, options) }),
            (None, None) => Ok(Along::OneLength),
        };
        Self { name, rows, along }
    }
}
