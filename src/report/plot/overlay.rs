//! Several theorems, or several values of a symbol, on one pair of axes.

use super::axis::Coordinate;
use super::figure::Joint;
use super::panel::{Marker, Panel, Point, Shape, heights, or_gap};
use super::stroke::GROUPS;
use crate::analysis::{Along, BoundCurve, CheckCurve, CheckRow, ComputeRow};
use crate::exact::Real;
use crate::report::statement::quantity;
use crate::theorem::{Theorem, Verdict};
use crate::verify::Reason;

/// What an axis along a symbol is called, so that the steps of two theorems share it whatever their names.
fn axis_of(theorem: &Theorem, symbol: usize) -> &str {
    let own = &theorem.symbols[symbol];
    if theorem.tune == Some(symbol) && own.about == "step size" { &own.about } else { &own.name }
}

/// The positions of the items that have the same key, where there are from `fewest` up to as many as have a style.
fn groups<K: PartialEq>(keys: impl Iterator<Item = Option<K>>, fewest: usize) -> Vec<Vec<usize>> {
    let mut groups: Vec<(K, Vec<usize>)> = Vec::new();
    for (index, key) in keys.enumerate().filter_map(|(index, key)| Some((index, key?))) {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(index),
            None => groups.push((key, vec![index])),
        }
    }
    groups.into_iter().map(|(_, members)| members).filter(|own| (fewest..=GROUPS).contains(&own.len())).collect()
}

/// The lines of one panel: the theorem of each, the symbol that it runs along, and the other values that are swept.
struct Lines<'a>(Vec<(&'a Theorem, usize, Vec<&'a str>)>);

impl<'a> Lines<'a> {
    fn new(lines: impl Iterator<Item = (&'a Theorem, usize, &'a [(usize, String)])>) -> Self {
        let held = |(theorem, symbol, swept): (&'a Theorem, usize, &'a [(usize, String)])| {
            (theorem, symbol, swept.iter().filter(|(own, _)| *own != symbol).map(|(_, word)| &**word).collect())
        };
        Self(lines.map(held).collect())
    }

    fn have_one<T: PartialEq>(&self, of: impl Fn(&'a Theorem, usize) -> T) -> bool {
        self.0.iter().all(|(theorem, symbol, _)| of(theorem, *symbol) == of(self.0[0].0, self.0[0].1))
    }

    fn label(&self, index: usize) -> String {
        let (theorem, _, held) = &self.0[index];
        let id = (held.is_empty() || !self.have_one(|own, _| own.id())).then(|| theorem.id());
        Vec::from_iter(id.into_iter().chain(held.iter().copied())).join(", ")
    }

    fn panel(&self, subject: Option<&str>, height: &str) -> Panel {
        let (theorem, symbol, _) = self.0[0];
        let id = self.have_one(|own, _| own.id()).then(|| theorem.id());
        let title = Vec::from_iter(id.into_iter().chain(subject)).join(": ");
        let mut panel = Panel::titled(if title.is_empty() { "Theorems side by side".to_owned() } else { title });
        let has_one_name = self.have_one(|own, symbol| &own.symbols[symbol].name);
        let across = if has_one_name { &theorem.symbols[symbol].name } else { axis_of(theorem, symbol) };
        (panel.labels, panel.logs) = ([across.to_owned(), height.to_owned()], [true; 2]);
        panel
    }

    /// What each theorem's claim is about.
    fn quantities(&self) -> Vec<String> {
        let has_one = self.have_one(|own, _| quantity(own));
        let note = |(own, ..): &(&Theorem, _, _)| {
            format!("{}: {}.", if has_one { "Measure" } else { own.id() }, quantity(own))
        };
        let mut notes = Vec::from_iter(self.0.iter().map(note));
        notes.dedup();
        notes
    }
}

/// A check's rows along a symbol, which is that of its own panel.
fn course<'a: 'b, 'b>(curve: &'b CheckCurve<'a>) -> Option<(usize, Vec<CheckRow<'b>>)> {
    match curve.along.as_ref().ok()? {
        Along::Sweep(symbol) => Some((*symbol, curve.rows.clone())),
        Along::Length { symbol, shorter } => Some((*symbol, [&shorter.rows()[..], &curve.rows].concat())),
        _ => None,
    }
}

impl Panel {
    /// Marks the limits of the admissible values, where the symbol is the tuned one.
    fn limits(&mut self, group: usize, label: &str, symbol: usize, rows: &[CheckRow<'_>]) {
        let tuning = rows.iter().find_map(|row| row.outcome.tuning.as_ref());
        let tuning = tuning.filter(|_| rows[0].job.theorem.tune == Some(symbol));
        let limits =
            Vec::from_iter(tuning.iter().flat_map(|own| [&own.min, &own.max]).flatten().filter(|own| **own > 0));
        limits.iter().for_each(|&limit| self.add("", Shape::Limit(group, (&Real::from(limit)).into())));
        let limit = tuning.filter(|_| !limits.is_empty());
        self.notes.extend(limit.map(|own| format!("{label} requires {} (dotted).", own.range(3))));
        if let Reason::Contradicted(_, cause) = &rows[0].outcome.reason {
            self.notes.push(format!("{label} does not apply: {cause}."));
        } else if rows.iter().all(|row| row.outcome.verdict() == Verdict::NotApplicable) {
            self.notes.push(format!("{label} does not apply at any of these values."));
        }
    }

    /// f at the end of each row's runs. Those that diverge are marked above the start.
    fn descents(&mut self, group: usize, label: &str, symbol: usize, rows: &[CheckRow<'_>]) {
        let point = |row: &CheckRow<'_>, diverged: bool| {
            let height = row.outcome.progress.and_then(|(start, end)| match end <= start {
                true => (!diverged).then_some(row.last_f()?),
                false => diverged.then_some(start + start.abs() * libm::exp10(0.8 * (group + 1) as f64)),
            });
            Point::new(or_gap(row.place(symbol).as_ref()), height.unwrap_or(f64::NAN))
        };
        let layers = self.layers.len();
        self.add(label, Shape::Series(group, rows.iter().map(|row| point(row, false)).collect()));
        // A method that always diverges has no line to stand for it in the legend.
        let label = if self.layers.len() == layers { label } else { "" };
        self.add(label, Shape::Marks(Marker::Diverged(group), rows.iter().map(|row| point(row, true)).collect()));
    }
}

/// Checks on one problem, along one axis. If their claims are about different things, the height is f at the end.
pub(super) fn of_checks(curves: &[CheckCurve<'_>]) -> Vec<Joint> {
    let courses = Vec::from_iter(curves.iter().map(course));
    let key = |own: &Option<(usize, Vec<CheckRow<'_>>)>| {
        let (symbol, rows) = own.as_ref().filter(|(_, rows)| rows.iter().any(|row| row.outcome.claim.runs > 0))?;
        let job = rows[0].job;
        // Checks of two theorems may share a name and not a problem.
        let owner = (!job.is_on_users_problem).then(|| (std::ptr::from_ref(&*job.theorem), job.listed.0));
        Some((owner, axis_of(&job.theorem, *symbol).to_owned(), job.theorem.counts_steps()))
    };
    let joint = |members: Vec<usize>| {
        let courses = Vec::from_iter(members.iter().filter_map(|&index| courses[index].as_ref()));
        let lines =
            Lines::new(courses.iter().map(|(symbol, rows)| (&*rows[0].job.theorem, *symbol, &rows[0].job.swept[..])));
        let first = courses[0].1[0];
        let counts_steps = first.job.theorem.counts_steps();
        let is_one_measure = lines.have_one(|own, _| quantity(own))
            && first
                .job
                .swept
                .iter()
                .all(|(symbol, _)| *symbol == courses[0].0 || !first.job.theorem.measure_uses(*symbol));
        let shows_the_measure = counts_steps || is_one_measure;
        let height = match shows_the_measure {
            true if counts_steps => "steps needed",
            true => "measure",
            false => "f at the last iterate",
        };
        let mut panel = lines.panel(Some(&first.job.listed.1), height);
        for (group, (symbol, rows)) in courses.iter().enumerate() {
            let (label, place) = (lines.label(group), |row: &CheckRow<'_>| or_gap(row.place(*symbol).as_ref()));
            if shows_the_measure {
                let found = rows.iter().map(|row| Point::new(place(row), or_gap(row.result())));
                panel.add(&label, Shape::Series(group, found.collect()));
                let promised = rows.iter().map(|row| Point::new(place(row), or_gap(row.promise())));
                panel.add("", Shape::Ceiling(group, promised.collect()));
            } else {
                panel.descents(group, &label, *symbol, rows);
            }
            panel.limits(group, &label, *symbol, rows);
        }
        let has = |is: fn(&Shape) -> bool| panel.layers.iter().any(|layer| is(&layer.shape));
        let (has_bounds, diverges) =
            (has(|own| matches!(own, Shape::Ceiling(..))), has(|own| matches!(own, Shape::Marks(..))));
        let keys =
            [(has_bounds, "Dashed: each line's bound."), (diverges, "Crosses at the top: f rose, or overflowed.")];
        panel.notes.splice(0..0, keys.into_iter().filter(|(applies, _)| *applies).map(|(_, key)| key.to_owned()));
        match shows_the_measure {
            true => panel.notes.extend(lines.quantities()),
            false => panel.notes.push("f is the runs' mean, cut off at 1e-16 of its start.".to_owned()),
        }
        Joint { panel, replaces: members }
    };
    groups(courses.iter().map(key), 2).into_iter().map(joint).collect()
}

/// Bounds along the step, or along whatever their own panels have.
pub(super) fn of_sections(curves: &[BoundCurve<'_>]) -> Vec<Joint> {
    let key = |curve: &BoundCurve<'_>| {
        let along =
            curve.along.as_ref().filter(|own| own.section.points.iter().any(|point| !point.heights.is_empty()))?;
        Some((axis_of(curve.row.theorem, along.section.symbol).to_owned(), along.is_of_steps))
    };
    let joint = |members: Vec<usize>| {
        let all =
            Vec::from_iter(members.iter().filter_map(|&own| Some((curves[own].row, curves[own].along.as_ref()?))));
        let lines = Lines::new(all.iter().map(|(row, along)| (row.theorem, along.section.symbol, &row.swept[..])));
        let mut panel = lines.panel(None, if all[0].1.is_of_steps { "T of the theorem" } else { "bound" });
        let mut bests = Vec::new();
        for (group, (row, along)) in all.iter().enumerate() {
            let curve = heights(&along.section, 0);
            let best = row.computation.tuning.as_ref().and_then(|tuning| tuning.best.as_ref());
            bests.extend(along.section.points.iter().position(|own| Some(&own.at) == best).map(|index| curve[index]));
            panel.add(lines.label(group), Shape::Series(group, curve));
        }
        panel.add("best", Shape::Marks(Marker::Diamond, bests));
        panel.notes.push("Each line is drawn only where it is admissible.".to_owned());
        panel.notes.extend(lines.quantities());
        Joint { panel, replaces: members }
    };
    groups(curves.iter().map(key), 2).into_iter().map(joint).collect()
}

/// Rows of `compute` along T, or along a symbol with more values than can have a line each.
pub(super) fn of_sweeps(rows: &[ComputeRow<'_>], curves: &[BoundCurve<'_>]) -> Vec<Joint> {
    let mut series: Vec<(usize, Vec<&ComputeRow<'_>>)> = Vec::new();
    for own in rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)) {
        let (theorem, swept) = (own[0].theorem, &own[0].swept);
        let length = theorem.length().filter(|length| swept.iter().any(|(symbol, _)| symbol == length));
        let only =
            swept.first().map(|(symbol, _)| *symbol).filter(|&symbol| swept.len() == 1 && theorem.tune != Some(symbol));
        let Some(symbol) = length.or(only.filter(|_| own.len() > GROUPS || own[0].promises_steps())) else { continue };
        let held = |row: &ComputeRow<'_>| Vec::from_iter(row.swept.iter().filter(|(own, _)| *own != symbol).cloned());
        let start = series.len();
        for row in own {
            match series[start..].iter_mut().find(|(_, known)| held(known[0]) == held(row)) {
                Some((_, known)) => known.push(row),
                None => series.push((symbol, vec![row])),
            }
        }
    }
    let key = |(symbol, rows): &(usize, Vec<&ComputeRow<'_>>)| {
        let is_drawn = rows.iter().any(|row| row.promise().is_some());
        is_drawn.then(|| (axis_of(rows[0].theorem, *symbol).to_owned(), rows[0].promises_steps()))
    };
    let joint = |members: Vec<usize>| {
        let all = Vec::from_iter(members.iter().map(|&index| &series[index]));
        let lines = Lines::new(all.iter().map(|(symbol, rows)| (rows[0].theorem, *symbol, &rows[0].swept[..])));
        let mut panel = lines.panel(None, if all[0].1[0].promises_steps() { "T of the theorem" } else { "bound" });
        for (group, (symbol, rows)) in all.iter().enumerate() {
            let place = |row: &ComputeRow<'_>| or_gap(row.binding(*symbol).map(|own| &own.value[0]));
            let mut points = Vec::from_iter(rows.iter().map(|row| Point::new(place(row), or_gap(row.promise()))));
            points.sort_by(|a, b| a.x.value.total_cmp(&b.x.value));
            let start = rows[0].start.as_ref().filter(|_| !rows[0].promises_steps()).map(Coordinate::from);
            let level = start.iter().flat_map(|&start| points.iter().map(move |point| Point::new(point.x, start)));
            panel.add("", Shape::Ceiling(group, level.collect()));
            panel.add(lines.label(group), Shape::Series(group, points));
        }
        let has_starts = panel.layers.iter().any(|layer| matches!(layer.shape, Shape::Ceiling(..)));
        panel.notes.extend(has_starts.then(|| "Dashed: the measure at the start. Below it, a bound bites.".to_owned()));
        panel.notes.extend(lines.quantities());
        let is_shown =
            |&index: &usize| all.iter().any(|(_, rows)| std::ptr::eq(rows[0].theorem, curves[index].row.theorem));
        Joint { panel, replaces: (0..curves.len()).filter(is_shown).collect() }
    };
    groups(series.iter().map(key), 1).into_iter().map(joint).collect()
}
