//! The plots of `verify`: the measure under its bound, along T or along whatever else is swept.

use rayon::prelude::*;

use super::axis::Coordinate;
use super::{Figure, MOST_PANELS, Marker, Panel, Point, Shape, or_gap, profile};
use crate::analysis::{CheckRow, Series};
use crate::error::Result;
use crate::exact::Real;
use crate::report::statement::{claim, reduced, squeezed};
use crate::report::verify::{sentence, verdict_in_words};
use crate::simulate::Options;
use crate::theorem::{Domain, Holds, Theorem, Verdict};
use crate::verify::Job;

const BAND: &str = "middle 90% of runs";

/// The symbol to draw along: the length if that is swept, else the step, else the last one that is.
fn abscissa(job: &Job) -> Option<usize> {
    let wanted = [job.theorem.length(), job.theorem.tune, job.swept.last().map(|(symbol, _)| *symbol)];
    wanted.into_iter().flatten().find(|&symbol| job.sweeps(symbol) && !job.theorem.is_lemma())
}

/// A panel for each check. `options` are those of the rows, for the further runs that the curves need.
pub(crate) fn verify_figure<'a>(rows: &[CheckRow<'a>], options: &Options<'_>) -> Figure<'a> {
    let all = Series::of(rows, abscissa);
    let panel = |series: &Series<'a>| {
        let first = series.rows[0];
        let theorem = &*first.job.theorem;
        let mut panel = Panel { title: format!("{}: {}", theorem.id(), series.name), ..Panel::default() };
        let drawn = match (series.along, theorem.length()) {
            (Some(symbol), _) => {
                panel.sweep(&series.rows, symbol);
                Ok(())
            }
            _ if first.outcome.claim.measured.is_none() => Ok(()),
            _ if theorem.is_lemma() => panel.lemma(first, None),
            _ if theorem.counts_steps() => panel.course(first),
            (None, length) => {
                panel.lengths(first, length, options);
                Ok(())
            }
        };
        panel.notes.extend(drawn.err().map(|error| format!("This cannot be drawn: {}.", error.message())));
        if series.along.is_none() {
            let why =
                if first.outcome.verdict == Verdict::Holds { String::new() } else { sentence(&first.outcome.reason) };
            panel.notes.insert(0, format!("Verdict: {}. {why}", verdict_in_words(first.outcome)));
        } else if panel.layers.is_empty() {
            panel.notes.push(format!("Nothing was run: {}.", first.outcome.reason));
        }
        (theorem, panel)
    };
    let panels = all.par_iter().take(MOST_PANELS).with_max_len(1).map(panel).collect();
    Figure { panels, left_out: all.len().saturating_sub(MOST_PANELS) }
}

/// What the solid line is.
fn statistic(theorem: &Theorem, is_random: bool) -> &'static str {
    match theorem.claim.holds {
        _ if !is_random => "the run",
        Holds::Always => "worst run",
        Holds::InExpectation => "mean of runs",
        Holds::WithProbability(_) => "claimed quantile",
    }
}

impl Panel {
    /// Rows along a symbol, each a point that is true for its own value of that symbol.
    fn along(&mut self, rows: &[CheckRow<'_>], place: impl Fn(&CheckRow<'_>) -> Coordinate) {
        let (theorem, counts_steps) = (&*rows[0].job.theorem, rows[0].job.theorem.counts_steps());
        let points = |height: &dyn Fn(&CheckRow<'_>) -> Option<Real>| -> Vec<Point> {
            rows.iter().map(|row| (place(row), or_gap(height(row).as_ref()))).collect()
        };
        let band = |row: &CheckRow<'_>| {
            let (low, high) = row.outcome.claim.detail.as_ref()?.band.as_ref()?;
            Some((place(row), [low.into(), high.into()]))
        };
        let judged = |verdict| points(&|row| row.result().filter(|_| row.outcome.claim.verdict == verdict).cloned());
        let is_random = rows.iter().any(|row| row.outcome.claim.runs > 1);
        self.add(
            if counts_steps { "T of the theorem" } else { "bound" },
            Shape::Promise(points(&|row| row.promise().cloned())),
        );
        self.add(statistic(theorem, is_random), Shape::Dotted(points(&|row| row.result().cloned())));
        self.add(BAND, Shape::Band(rows.iter().filter_map(band).collect()));
        self.add("claim violated", Shape::Marks(Marker::Cross, judged(Verdict::Violated)));
        self.add("theorem does not apply", Shape::Marks(Marker::Ring, judged(Verdict::NotApplicable)));
        self.labels[1] = if counts_steps { "steps needed" } else { "measure" }.to_owned();
        self.logs = [true; 2];
        self.notes.push(format!("Measure: {}.", reduced(theorem)));

        let is_lost =
            |row: &&CheckRow<'_>| row.outcome.claim.runs > 0 && row.result().is_none_or(|own| !own.is_bounded());
        if let lost @ 1.. = rows.iter().filter(is_lost).count() {
            let fate = if counts_steps { "never met the bound" } else { "overflowed" };
            self.notes.push(format!("Not drawn: {lost} of {} points, where runs {fate}.", rows.len()));
        }
        if let Some(count) = rows.iter().filter_map(|row| row.outcome.claim.detail.as_ref()?.stand_ins).min() {
            self.notes.push(format!("Where doubles lose the runs, {count} precise replays stand for them."));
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

    /// One row, and the same check at shorter lengths.
    fn lengths(&mut self, row: CheckRow<'_>, length: Option<usize>, options: &Options<'_>) {
        let Some(symbol) = length else {
            let last = row.job.theorem.claim.over.as_ref().map(|over| over.last.source()).unwrap_or_default();
            self.labels[0] = format!("one length only: k up to {last}");
            self.along(&[row], |_| 1.0.into());
            return;
        };
        let (jobs, outcomes) = row.shortened(symbol, options);
        let rows = [CheckRow::zip(&jobs, &outcomes), vec![row]].concat();
        self.sweep(&rows, symbol);
        self.notes.push("Each T is run afresh. The verdict is on the last.".to_owned());
    }

    /// A step-count theorem: the least measure so far, until it meets the bound.
    fn course(&mut self, row: CheckRow<'_>) -> Result<()> {
        let (theorem, claim, stages) = (&*row.job.theorem, &row.outcome.claim, row.course()?);
        let worst: Vec<Point> = stages.iter().map(|stage| (stage.steps.into(), stage.levels[2].into())).collect();
        let promised = row.promise().map(Coordinate::from);
        if let Some(bound) = claim.bound.as_ref().filter(|_| promised.is_some()) {
            let mut places: Vec<Coordinate> = worst.iter().map(|point| point.0).chain(promised).collect();
            places.sort_by(|a, b| a.value.total_cmp(&b.value));
            self.add("bound", Shape::Promise(places.into_iter().map(|place| (place, bound.into())).collect()));
        }
        self.add(statistic(theorem, claim.runs > 1), Shape::Curve(worst.clone()));
        let band = stages.iter().map(|stage| (stage.steps.into(), [stage.levels[0].into(), stage.levels[1].into()]));
        self.add(BAND, Shape::Band(band.filter(|_| claim.runs > 1).collect()));
        if let Some((needed, last)) = claim.needed.as_ref().zip(worst.last()) {
            self.add(format!("needed: {}", needed.brief()), Shape::Marks(Marker::Diamond, vec![*last]));
        }
        row.promise()
            .iter()
            .for_each(|&steps| self.add(format!("theorem's T: {}", steps.brief()), Shape::Rule(steps.into())));
        (self.labels, self.logs) = (["T", "least measure so far"].map(str::to_owned), [true; 2]);
        self.notes.push(format!("Measure: {}.", reduced(theorem)));
        Ok(())
    }

    /// Both sides of a lemma, or of a line of its proof, around the row's values.
    pub(super) fn lemma(&mut self, row: CheckRow<'_>, line: Option<usize>) -> Result<()> {
        let theorem = &*row.job.theorem;
        let Some(section) = row.section(line)? else {
            self.notes.push("It has no parameter to draw along.".to_owned());
            return Ok(());
        };
        let symbol = &theorem.symbols[section.symbol];
        let name = if symbol.domain == Domain::Vector { format!("{}[1]", symbol.name) } else { symbol.name.clone() };
        self.add("claimed to be larger", Shape::Promise(profile(&section, 1)));
        self.add("claimed to be smaller", Shape::Curve(profile(&section, 0)));
        self.shade("conditions fail", &section);
        let here = if row.outcome.claim.runs > 1 { "worst sample" } else { "this instance" };
        row.value(section.symbol).iter().for_each(|&value| self.add(here, Shape::Rule(value.into())));
        let mut heights = section.points.iter().flat_map(|point| &point.heights).filter(|own| own.is_bounded());
        self.logs = [section.geometric, section.geometric && heights.all(Real::surely_positive)];
        self.labels = [name, "the two sides".to_owned()];
        let inequality = line.map_or_else(|| claim(theorem), |line| squeezed(theorem.proof[line].1.source()));
        self.notes.push(format!("{inequality}, with all other values as in {}.", here.replace("worst", "the worst")));
        Ok(())
    }
}
