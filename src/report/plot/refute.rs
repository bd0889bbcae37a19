//! The plots of `refute`: the witness function with its iterates, and the two sides along that run.

use super::axis::Coordinate;
use super::{Figure, MOST_PANELS, Marker, Panel, Point, Shape};
use crate::analysis::{CheckRow, Moment};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::graph::{Graph, Objective};
use crate::problem::Problem;
use crate::refute::Judged;
use crate::report::RefuteRow;
use crate::theorem::{Domain, Holds};
use crate::verify::Job;

/// The points at which a function is evaluated for its curve.
const POINTS: usize = 240;
/// More iterates than this would hide the function.
const MOST_ITERATES: usize = 60;

fn height(problem: &Problem, point: &[f64]) -> Coordinate {
    let point = point.iter().map(|&entry| Real::from_f64(entry)).collect();
    problem.value(&mut Graph::new(Precision::BASE), &point, None).number().unwrap_or(&Real::Undefined).into()
}

impl Panel {
    /// Draws f around points in one dimension, and else along the straight segments from each to the next. Gives
    /// where those points lie on the curve.
    fn function(&mut self, problem: &Problem, stops: &[&[f64]], noun: &str) -> Vec<Point> {
        let evenly = |count: usize| (0..=count).map(move |step| step as f64 / count as f64);
        let (mut curve, mut places): (Vec<(f64, Vec<f64>)>, Vec<f64>) = (Vec::new(), vec![0.0]);
        if problem.dimension() == 1 {
            places = stops.iter().map(|stop| stop[0]).collect();
            let (low, high) = places.iter().fold((places[0], places[0]), |(low, high), &x| (low.min(x), high.max(x)));
            let room = if high > low { 0.2 * (high - low) } else { low.abs().max(1.0) };
            let grid = evenly(POINTS).map(|share| low - room + share * (high - low + 2.0 * room));
            curve.extend(grid.chain(places.iter().copied()).map(|x| (x, vec![x])));
            curve.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.labels[0] = "x".to_owned();
        } else {
            for pair in stops.windows(2) {
                let moves = || pair[0].iter().zip(pair[1]).map(|(from, to)| (from, to - from));
                let (start, length) =
                    (places[places.len() - 1], moves().fold(0.0, |sum, (_, by)| libm::hypot(sum, by)));
                let between = |share: f64| moves().map(|(from, by)| from + share * by).collect();
                curve.extend(evenly(POINTS / stops.len() + 4).map(|share| (start + share * length, between(share))));
                places.push(start + length);
            }
            self.labels[0] = format!("distance along the path through the {noun}");
            self.notes
                .push(format!("In {} dimensions, f is shown on the segments between the {noun}.", problem.dimension()));
        }
        self.labels[1] = "f".to_owned();
        self.add("f", Shape::Curve(curve.iter().map(|(x, point)| ((*x).into(), height(problem, point))).collect()));
        places.iter().zip(stops).map(|(&place, stop)| (place.into(), height(problem, stop))).collect()
    }

    fn iterates(&mut self, problem: &Problem, trace: &[Moment]) {
        let is_usable = |moment: &&Moment| moment.point.iter().all(|entry| entry.abs() < 1e150);
        let shown: Vec<&[f64]> =
            trace.iter().take_while(is_usable).take(MOST_ITERATES).map(|own| &*own.point).collect();
        if shown.first().is_none_or(|start| start.len() != problem.dimension()) {
            return self.notes.push("The run has no iterates that can be drawn.".to_owned());
        }
        let points = self.function(problem, &shown, "iterates");
        if problem.dimension() == 1 && points.len() > 1 {
            self.add("steps", Shape::Walk(points.clone()));
        }
        self.add("iterates", Shape::Marks(Marker::Ring, points.clone()));
        self.add("start", Shape::Marks(Marker::Square, vec![points[0]]));
        self.add(
            format!("step {}", points.len() - 1),
            Shape::Marks(Marker::Diamond, points[1..].last().copied().into_iter().collect()),
        );
        let last = trace[trace.len() - 1].step;
        self.notes.extend((points.len() as u64 <= last).then(|| format!("The run goes on to step {last}.")));
    }

    /// The function of a lemma, with the vectors that the instance gives it.
    fn arguments(&mut self, problem: &Problem, judged: &Judged) {
        let vectors = judged.outcome.bindings.iter().filter(|binding| binding.symbol.domain == Domain::Vector);
        let entries = |value: &[Real]| value.iter().map(Real::to_f64).cycle().take(problem.dimension()).collect();
        let vectors: Vec<(&String, Vec<f64>)> = vectors.map(|own| (&own.symbol.name, entries(&own.value))).collect();
        if !vectors.is_empty() {
            let points = self.function(problem, &vectors.iter().map(|(_, own)| &**own).collect::<Vec<_>>(), "points");
            let markers = [Marker::Square, Marker::Diamond, Marker::Ring, Marker::Cross].into_iter().cycle();
            for (((name, _), point), marker) in vectors.iter().zip(points).zip(markers) {
                self.add(*name, Shape::Marks(marker, vec![point]));
            }
        }
    }

    fn sides(&mut self, trace: &[Moment], [small, large]: [&str; 2]) {
        let side = |side: usize| {
            // The middle of a long run is not traced, and no line is drawn across it.
            let stretches = trace.chunk_by(|a, b| a.step + 1 == b.step).map(|moments| {
                let points = moments.iter().map(move |moment| ((moment.step as f64).into(), moment.sides[side].into()));
                points.chain([(f64::NAN.into(), f64::NAN.into())])
            });
            stretches.flatten().collect::<Vec<Point>>()
        };
        self.add(large, Shape::Promise(side(1)));
        self.add(small, if trace.len() <= MOST_ITERATES { Shape::Dotted(side(0)) } else { Shape::Curve(side(0)) });
        let is_positive = trace.iter().all(|moment| moment.sides.iter().all(|side| *side > 0.0));
        (self.labels, self.logs) = (["step k", "the two sides"].map(str::to_owned), [false, is_positive]);
    }
}

fn panels(row: &RefuteRow<'_>, judged: &Judged) -> Result<Vec<Panel>> {
    let (id, check) = (row.theorem.id(), &judged.theorem.checks[0]);
    let what = if row.is_violated() { "the counterexample" } else { "the nearest instance, not a counterexample" };
    let aim = row.line_name().map_or("the claim".to_owned(), |name| format!("the proof line \"{name}\""));
    let mut function = Panel { title: format!("{id}: {what}"), ..Panel::default() };
    let mut sides = Panel { title: format!("{id}: {aim}"), ..Panel::default() };
    let problem = check.problem.as_ref().map(Problem::new).transpose()?;
    if row.theorem.is_lemma() {
        problem.iter().for_each(|problem| function.arguments(problem, judged));
        let job = Job::new(judged.theorem.clone(), check.clone());
        sides.lemma(CheckRow { job: &job, outcome: &judged.outcome }, row.line_name().map(|_| 0))?;
    } else {
        let trace = judged.trace()?;
        problem.iter().for_each(|problem| function.iterates(problem, &trace));
        let is_line = row.line_name().is_some();
        sides.sides(
            &trace,
            if is_line { ["claimed to be smaller", "claimed to be larger"] } else { ["measure so far", "bound"] },
        );
        if !is_line {
            sides.notes.push("The claim speaks only of the last step.".to_owned());
        }
        if !is_line && judged.outcome.claim.runs > 1 && !matches!(row.theorem.claim.holds, Holds::Always) {
            sides.notes.push("This is one run, and the claim is about all of them together.".to_owned());
        }
    }
    sides.notes.insert(0, format!("Verdict: {}.", row.verdict()));
    Ok([function, sides].into_iter().filter(|panel| !panel.layers.is_empty() || !panel.notes.is_empty()).collect())
}

pub(crate) fn refute_figure<'a>(rows: &[RefuteRow<'a>]) -> Figure<'a> {
    let of_row = |row: &RefuteRow<'a>| {
        let blank =
            |note: String| vec![Panel { title: row.theorem.id().to_owned(), notes: vec![note], ..Panel::default() }];
        let drawn = match row.refutation.best.as_ref().map(|judged| panels(row, judged)) {
            Some(drawn) => drawn.unwrap_or_else(|error| blank(format!("This cannot be drawn: {}.", error.message()))),
            None => blank("No instance met the assumptions and the conditions.".to_owned()),
        };
        let theorem = row.theorem;
        drawn.into_iter().map(move |panel| (theorem, panel))
    };
    let shown = MOST_PANELS / 2;
    Figure {
        panels: rows.iter().take(shown).flat_map(of_row).collect(),
        left_out: 2 * rows.len().saturating_sub(shown),
    }
}
