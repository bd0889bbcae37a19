//! The plots of `verify`: the measure under its bound, along T or along whatever else is swept.

use super::axis::Coordinate;
use super::figure::{Figure, Joint, TheoremPanel};
use super::panel::{Marker, Panel, Point, Shape, Spread, or_gap};
use super::{heat, overlay};
use crate::analysis::{Along, CheckCurve, CheckRow, Curves, Grid, MOST_PANELS, Stage};
use crate::exact::Real;
use crate::report::statement::{quantity, reduced};
use crate::report::verify::{sentence, verdict_in_words};
use crate::theorem::{Holds, Theorem, Verdict};

const BAND: &str = "middle 90% of runs";

pub(crate) fn verify_figure<'a>(curves: &Curves<CheckCurve<'a>>, grids: &[Grid<'_>]) -> Figure<'a> {
    let panel = |curve: &CheckCurve<'a>| TheoremPanel { theorem: &curve.rows[0].job.theorem, panel: panel(curve) };
    let heat_map = |grid: &Grid<'_>| {
        let is_in_it = |&index: &usize| {
            let job = curves.shown[index].rows[0].job;
            std::ptr::eq(&*job.theorem, grid.theorem) && grid.check.as_ref() == Some(&job.listed.1)
        };
        Joint { panel: heat::panel(grid), replaces: (0..curves.shown.len()).filter(is_in_it).collect() }
    };
    let joint = grids.iter().take(MOST_PANELS).map(heat_map).chain(overlay::of_checks(&curves.shown)).collect();
    Figure { joint, ..Figure::new(curves.shown.iter().map(panel), curves.left_out) }
}

fn panel(CheckCurve { name, rows, along }: &CheckCurve<'_>) -> Panel {
    let (theorem, outcome) = (&*rows[0].job.theorem, rows[0].outcome);
    let mut panel = Panel::titled(format!("{}: {name}", theorem.id()));
    match along {
        Ok(Along::Sweep(symbol)) => panel.sweep(rows, *symbol),
        Ok(Along::Length { symbol, shorter }) => {
            panel.sweep(&[&shorter.rows()[..], rows].concat(), *symbol);
            panel.notes.push("Each T is run afresh. The verdict is on the last.".to_owned());
        }
        Ok(Along::OneLength) => {
            let last = theorem.claim.over.as_ref().map(|over| over.last.source()).unwrap_or_default();
            panel.labels[0] = format!("one length only: k up to {last}");
            panel.along(rows, |_| 1.0.into());
        }
        Ok(Along::Steps(stages)) => panel.course(rows[0], stages),
        Ok(Along::Parameter(section)) => panel.lemma(theorem, outcome, None, section.as_ref()),
        Ok(Along::NotRun) => {}
        Err(error) => panel.notes.push(format!("This cannot be drawn: {}.", error.message())),
    }
    if !matches!(along, Ok(Along::Sweep(_))) {
        let why = (outcome.verdict() != Verdict::Holds).then(|| outcome.reason.to_string());
        let why = why.as_deref().map(sentence).unwrap_or_default();
        panel.notes.insert(0, format!("Verdict: {}. {why}", verdict_in_words(outcome)));
    } else if panel.layers.is_empty() {
        panel.notes.push(format!("Nothing was run: {}.", outcome.reason));
    }
    panel
}

/// What the solid line is.
fn statistic(theorem: &Theorem, is_random: bool) -> &'static str {
    match theorem.claim.holds {
        _ if !is_random => "the run",
        Holds::Always => "worst run",
        Holds::AtEachStep if theorem.claim.is_stepwise() => "means at each step",
        Holds::InExpectation | Holds::AtEachStep => "mean of runs",
        Holds::WithProbability(_) => "claimed quantile",
    }
}

impl Panel {
    /// Rows along a symbol, each a point that is true for its own value of that symbol.
    fn along(&mut self, rows: &[CheckRow<'_>], place: impl Fn(&CheckRow<'_>) -> Coordinate) {
        let (theorem, counts_steps) = (&*rows[0].job.theorem, rows[0].job.theorem.counts_steps());
        let points = |height: &dyn Fn(&CheckRow<'_>) -> Option<Real>| -> Vec<Point> {
            rows.iter().map(|row| Point::new(place(row), or_gap(height(row).as_ref()))).collect()
        };
        let band = |row: &CheckRow<'_>| {
            let (low, high) = row.outcome.claim.detail.as_ref()?.band.as_ref()?;
            Some(Spread { x: place(row), ends: [low.into(), high.into()] })
        };
        let judged = |verdict| points(&|row| row.result().filter(|_| row.outcome.claim.verdict() == verdict).cloned());
        let promised = match theorem.claim.order {
            _ if counts_steps => "T of the theorem",
            Some(_) => "bound with C = 1",
            None => "bound",
        };
        let is_random = rows.iter().any(|row| row.outcome.claim.runs > 1);
        self.add(promised, Shape::Promise(points(&|row| row.promise().cloned())));
        self.add(statistic(theorem, is_random), Shape::Dotted(points(&|row| row.result().cloned())));
        self.add(BAND, Shape::Band(rows.iter().filter_map(band).collect()));
        self.add("claim violated", Shape::Marks(Marker::Cross, judged(Verdict::Violated)));
        self.add("theorem does not apply", Shape::Marks(Marker::Ring, judged(Verdict::NotApplicable)));
        self.labels[1] = if counts_steps { "steps needed" } else { "measure" }.to_owned();
        self.logs = [true; 2];
        let measure = if theorem.claim.is_stepwise() { quantity(theorem) } else { reduced(theorem) };
        self.notes.push(format!("Measure: {measure}."));

        let is_lost =
            |row: &&CheckRow<'_>| row.outcome.claim.runs > 0 && row.result().is_none_or(|own| !own.is_bounded());
        if let lost @ 1.. = rows.iter().filter(is_lost).count() {
            let fate = if counts_steps { "never met the bound" } else { "overflowed" };
            self.notes.push(format!("Not drawn: {lost} of {} points, where runs {fate}.", rows.len()));
        }
        if let Some(count) = rows.iter().filter_map(|row| row.outcome.claim.detail.as_ref()?.stand_ins).min() {
            self.notes.push(format!("Where doubles lose the runs, {count} exact replays stand for them."));
        }
    }

    fn sweep(&mut self, rows: &[CheckRow<'_>], symbol: usize) {
        let theorem = &*rows[0].job.theorem;
        let is_defined = theorem.length() == Some(symbol) && theorem.defined_steps().is_some();
        self.labels[0] = if is_defined { "T" } else { &theorem.symbols[symbol].name }.to_owned();
        self.along(rows, |row| or_gap(row.place(symbol).as_ref()));
        let tuning =
            rows.iter().rev().max_by_key(|row| row.promise().is_some()).and_then(|row| row.outcome.tuning.as_ref());
        let Some(tuning) = tuning.filter(|_| theorem.tune == Some(symbol) && !self.layers.is_empty()) else { return };
        let [first, last] = [0, rows.len() - 1].map(|index| rows[index].place(symbol).unwrap_or(Real::Undefined));
        let [min, max, best] = [&tuning.min, &tuning.max, &tuning.best].map(|value| value.as_ref().map(Real::from));
        let below = min.filter(|min| first.surely_below(min)).map(|min| [(&first).into(), (&min).into()]);
        let above = max.filter(|max| max.surely_below(&last)).map(|max| [(&max).into(), (&last).into()]);
        if !tuning.split {
            self.add("inadmissible", Shape::Shade(below.into_iter().chain(above).collect()));
        }
        best.iter().for_each(|best| self.add("best in theory", Shape::Rule(best.into())));
    }

    /// A step-count theorem: the least measure so far, until it meets the bound.
    fn course(&mut self, row: CheckRow<'_>, stages: &[Stage]) {
        let (theorem, claim) = (&*row.job.theorem, &row.outcome.claim);
        let worst: Vec<Point> = stages.iter().map(|stage| Point::new(stage.steps, stage.levels[2])).collect();
        let promised = row.promise().map(Coordinate::from);
        if let Some(bound) = claim.bound.as_ref().filter(|_| promised.is_some()) {
            let mut places: Vec<Coordinate> = worst.iter().map(|point| point.x).chain(promised).collect();
            places.sort_by(|a, b| a.value.total_cmp(&b.value));
            self.add("bound", Shape::Promise(places.into_iter().map(|place| Point::new(place, bound)).collect()));
        }
        self.add(statistic(theorem, claim.runs > 1), Shape::Curve(worst.clone()));
        let band = stages
            .iter()
            .map(|stage| Spread { x: stage.steps.into(), ends: [stage.levels[0].into(), stage.levels[1].into()] });
        self.add(BAND, Shape::Band(band.filter(|_| claim.runs > 1).collect()));
        if let Some((needed, last)) = claim.needed.as_ref().zip(worst.last()) {
            self.add(format!("needed: {}", needed.brief()), Shape::Marks(Marker::Diamond, vec![*last]));
        }
        row.promise()
            .iter()
            .for_each(|&steps| self.add(format!("theorem's T: {}", steps.brief()), Shape::Rule(steps.into())));
        (self.labels, self.logs) = (["T", "least measure so far"].map(str::to_owned), [true; 2]);
        self.notes.push(format!("Measure: {}.", reduced(theorem)));
    }
}
