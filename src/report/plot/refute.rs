//! The plots of `refute`: the witness function with its iterates, and the two sides along that run.

use super::figure::{Figure, TheoremPanel};
use super::panel::{Marker, Panel, Point, Shape};
use crate::analysis::{Course, Curves, Exhibit, Height, InstanceCurves, MOST_ITERATES, Moment, Profile, RefuteRow};
use crate::refute::Growth;
use crate::theorem::Holds;

fn points(heights: &[Height]) -> Vec<Point> {
    heights.iter().map(|height| Point::new(height.place, &height.value)).collect()
}

impl Panel {
    /// `noun` names the points that the profile goes through.
    fn function(&mut self, Profile { dimension, curve, .. }: &Profile, noun: &str) {
        self.labels = ["x", "f"].map(str::to_owned);
        if *dimension > 1 {
            self.labels[0] = format!("distance along the path through the {noun}");
            self.notes.push(format!("In {dimension} dimensions, f is shown on the segments between the {noun}."));
        }
        self.add("f", Shape::Curve(points(curve)));
    }

    fn iterates(&mut self, profile: &Profile, trace: &[Moment]) {
        self.function(profile, "iterates");
        let points = points(&profile.stops);
        if profile.dimension == 1 && points.len() > 1 {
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
    fn arguments(&mut self, profile: &Profile, names: &[&str]) {
        self.function(profile, "points");
        let markers = [Marker::Square, Marker::Diamond, Marker::Ring, Marker::Cross].into_iter().cycle();
        for ((name, point), marker) in names.iter().zip(points(&profile.stops)).zip(markers) {
            self.add(*name, Shape::Marks(marker, vec![point]));
        }
    }

    fn sides(&mut self, trace: &[Moment], [small, large]: [&str; 2]) {
        let side = |side: usize| {
            // The middle of a long run is not traced, and no line is drawn across it.
            let stretches = trace.chunk_by(|a, b| a.step + 1 == b.step).map(|moments| {
                let points = moments.iter().map(move |moment| Point::new(moment.step as f64, moment.sides[side]));
                points.chain([Point::new(f64::NAN, f64::NAN)])
            });
            stretches.flatten().collect::<Vec<Point>>()
        };
        self.add(large, Shape::Promise(side(1)));
        self.add(small, if trace.len() <= MOST_ITERATES { Shape::Dotted(side(0)) } else { Shape::Curve(side(0)) });
        let is_positive = trace.iter().all(|moment| moment.sides.iter().all(|side| *side > 0.0));
        (self.labels, self.logs) = (["step k", "the two sides"].map(str::to_owned), [false, is_positive]);
    }
}

/// The ratio along a path, against the size that doubles from point to point.
fn path(id: &str, growth: &Growth) -> Panel {
    let mut panel = Panel::titled(format!("{id}: a path on which the rate looks wrong"));
    let has_steps = growth.along.iter().any(|(name, power)| name == "T" && *power == 1.0);
    let places = Vec::from_iter(
        growth.points.iter().zip(0..).map(|(own, index)| if has_steps { own.steps as f64 } else { 2.0f64.powi(index) }),
    );
    panel.add("the bound", Shape::Promise(places.iter().map(|&place| Point::new(place, 1.0)).collect()));
    panel.add(
        "instances",
        Shape::Dotted(places.iter().zip(&growth.points).map(|(&place, own)| Point::new(place, own.ratio)).collect()),
    );
    panel.notes.push(format!("The ratio {}.", growth.in_words()));
    (panel.labels, panel.logs) =
        ([if has_steps { "steps" } else { "size along the path" }, "measure over bound"].map(str::to_owned), [true; 2]);
    panel
}

fn panels(row: &RefuteRow<'_>, exhibit: &Exhibit<'_>) -> Vec<Panel> {
    let (id, is_line) = (row.theorem.id(), row.line_name().is_some());
    let what = if row.is_violated() { "the counterexample" } else { "the nearest instance, not a counterexample" };
    let aim = row.line_name().map_or("the claim".to_owned(), |name| format!("the proof line \"{name}\""));
    let [mut instance, mut sides] = [what, &aim].map(|subject| Panel::titled(format!("{id}: {subject}")));
    sides.notes.push(format!("Verdict: {}.", row.verdict().name()));
    match exhibit {
        Exhibit::Lemma { judged, section, vectors, function } => {
            function.iter().for_each(|profile| instance.arguments(profile, vectors));
            sides.lemma(&judged.theorem, &judged.outcome, is_line.then_some(0), section.as_ref());
        }
        Exhibit::Run { judged, trace, function } => {
            match function {
                Some(profile) => instance.iterates(profile, trace),
                None if judged.theorem.checks[0].problem.is_none() => {}
                None => instance.notes.push("The run has no iterates that can be drawn.".to_owned()),
            }
            if is_line {
                sides.sides(trace, ["claimed to be smaller", "claimed to be larger"]);
            } else {
                sides.sides(trace, ["measure so far", "bound"]);
                sides.notes.push("The claim speaks only of the last step.".to_owned());
                if judged.outcome.claim.runs > 1 && !matches!(row.theorem.claim.holds, Holds::Always) {
                    sides.notes.push("This is one run, and the claim is about all of them together.".to_owned());
                }
            }
        }
    }
    [instance, sides].into_iter().filter(|panel| !panel.layers.is_empty() || !panel.notes.is_empty()).collect()
}

pub(crate) fn refute_figure<'a>(curves: &Curves<InstanceCurves<'a>>) -> Figure<'a> {
    let of_row = |InstanceCurves { row, exhibit }: &InstanceCurves<'a>| {
        let theorem = row.theorem;
        let blank = |note: String| vec![Panel { notes: vec![note], ..Panel::titled(theorem.id().to_owned()) }];
        let drawn = match exhibit {
            Some(Ok(exhibit)) => panels(row, exhibit),
            Some(Err(error)) => blank(format!("This cannot be drawn: {}.", error.message())),
            None if theorem.claim.bound.is_none() || row.course == Course::Skipped => {
                blank("The claim was not searched.".to_owned())
            }
            None => blank("No instance met the assumptions and the conditions.".to_owned()),
        };
        let path = row.refutation.details.growth.as_ref().map(|growth| path(theorem.id(), growth));
        path.into_iter().chain(drawn).map(move |panel| TheoremPanel { theorem, panel })
    };
    Figure::new(curves.shown.iter().flat_map(of_row), curves.left_out)
}
