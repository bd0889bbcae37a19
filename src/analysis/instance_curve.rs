//! What the plots of `refute` show: the instance's function, and the two sides along its run.

use super::curve::{Curves, MOST_PANELS};
use super::rows::RefuteRow;
use super::series::CheckRow;
use super::trace::Moment;
use crate::bounds::Section;
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::graph::{Graph, Objective};
use crate::problem::Problem;
use crate::refute::Judged;
use crate::theorem::Domain;
use crate::verify::Job;

/// The points at which a function is evaluated for its curve.
const POINTS: usize = 240;
/// More iterates than this would hide the function.
pub(crate) const MOST_ITERATES: usize = 60;

pub(crate) struct InstanceCurves<'a> {
    pub row: &'a RefuteRow<'a>,
    /// None if the search found no instance.
    pub exhibit: Option<Result<Exhibit<'a>>>,
}

pub(crate) enum Exhibit<'a> {
    Run {
        judged: &'a Judged,
        trace: Vec<Moment>,
        /// The function through the first iterates. None without a problem, or if they cannot be drawn.
        function: Option<Profile>,
    },
    Lemma {
        judged: &'a Judged,
        /// Both sides along a parameter, if there is one.
        section: Option<Section>,
        /// The names of the vectors that the instance gives.
        vectors: Vec<&'a str>,
        /// The function through those vectors.
        function: Option<Profile>,
    },
}

/// f around some points in one dimension, and else along the straight segments from each to the next.
pub(crate) struct Profile {
    pub dimension: usize,
    pub curve: Vec<Height>,
    /// Where the points lie on the curve.
    pub stops: Vec<Height>,
}

pub(crate) struct Height {
    /// x itself in one dimension, and else the distance along the path.
    pub place: f64,
    pub value: Real,
}

fn evenly(count: usize) -> impl Iterator<Item = f64> {
    (0..=count).map(move |step| step as f64 / count as f64)
}

impl Height {
    fn of(problem: &Problem, place: f64, point: &[f64]) -> Self {
        let point = point.iter().map(|&entry| Real::from_f64(entry)).collect();
        let value = problem.value(&mut Graph::new(Precision::BASE), &point, None);
        Self { place, value: value.number().cloned().unwrap_or(Real::Undefined) }
    }
}

impl Profile {
    /// None unless there are points, of the problem's dimension.
    fn through(problem: &Problem, points: &[&[f64]]) -> Option<Self> {
        let dimension = points.first().map(|start| start.len()).filter(|own| *own == problem.dimension())?;
        let (mut curve, mut places) = (Vec::new(), vec![0.0]);
        if dimension == 1 {
            places = points.iter().map(|point| point[0]).collect();
            let (low, high) = places.iter().fold((places[0], places[0]), |(low, high), &x| (low.min(x), high.max(x)));
            let room = if high > low { 0.2 * (high - low) } else { low.abs().max(1.0) };
            let grid = evenly(POINTS).map(|share| low - room + share * (high - low + 2.0 * room));
            curve.extend(grid.chain(places.iter().copied()).map(|x| Height::of(problem, x, &[x])));
            curve.sort_by(|a, b| a.place.total_cmp(&b.place));
        } else {
            for pair in points.windows(2) {
                let moves = || pair[0].iter().zip(pair[1]).map(|(from, to)| (from, to - from));
                let (start, length) =
                    (places[places.len() - 1], moves().fold(0.0, |sum, (_, by)| libm::hypot(sum, by)));
                let between = |share: f64| {
                    let point: Vec<f64> = moves().map(|(from, by)| from + share * by).collect();
                    Height::of(problem, start + share * length, &point)
                };
                curve.extend(evenly(POINTS / points.len() + 4).map(between));
                places.push(start + length);
            }
        }
        let stops = places.iter().zip(points).map(|(&place, point)| Height::of(problem, place, point)).collect();
        Some(Self { dimension, curve, stops })
    }
}

impl<'a> Exhibit<'a> {
    fn of(row: &RefuteRow<'_>, judged: &'a Judged) -> Result<Self> {
        let check = &judged.theorem.checks[0];
        let problem = check.problem.as_ref().map(Problem::new).transpose()?;
        if !row.theorem.is_lemma() {
            let trace = judged.trace()?;
            let points = trace.iter().map(|moment| &*moment.point);
            let usable = points.take_while(|point| point.iter().all(|entry| entry.abs() < 1e150));
            let shown: Vec<&[f64]> = usable.take(MOST_ITERATES).collect();
            let function = problem.and_then(|problem| Profile::through(&problem, &shown));
            return Ok(Self::Run { judged, trace, function });
        }
        let vectors = || judged.outcome.bindings.iter().filter(|binding| binding.symbol.domain == Domain::Vector);
        let function = problem.and_then(|problem| {
            let entries = |value: &[Real]| value.iter().map(Real::to_f64).cycle().take(problem.dimension()).collect();
            let points: Vec<Vec<f64>> = vectors().map(|vector| entries(&vector.value)).collect();
            Profile::through(&problem, &points.iter().map(Vec::as_slice).collect::<Vec<_>>())
        });
        // A witness keeps only the line that it is aimed at.
        let (job, line) = (Job::new(judged.theorem.clone(), check.clone()), row.line_name().map(|_| 0));
        let section = CheckRow { job: &job, outcome: &judged.outcome }.section(line)?;
        Ok(Self::Lemma { judged, section, vectors: vectors().map(|vector| &*vector.symbol.name).collect(), function })
    }
}

impl<'a> InstanceCurves<'a> {
    /// Each row takes two panels.
    pub fn all(rows: &'a [RefuteRow<'a>]) -> Curves<Self> {
        let of_row = |row: &'a RefuteRow<'a>| Self {
            row,
            exhibit: row.refutation.best.as_ref().map(|judged| Exhibit::of(row, judged)),
        };
        let most = MOST_PANELS / 2;
        Curves { shown: rows.iter().take(most).map(of_row).collect(), left_out: 2 * rows.len().saturating_sub(most) }
    }
}
