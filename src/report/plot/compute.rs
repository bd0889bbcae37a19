//! The plot of `compute`: the bound against the step, with the inadmissible steps shaded and the best one marked.

use std::collections::BTreeMap;

use rug::Rational;

use super::{Figure, MOST_PANELS, Marker, Panel, Shape, profile};
use crate::bounds::{Binding, Origin, Setting};
use crate::exact::{DIGITS, Real, Side};
use crate::graph::Objective;
use crate::report::ComputeRow;
use crate::report::number::{readable, value_of};
use crate::theorem::Domain;

/// The plot reaches this many times beyond the limits, the best step and the given ones.
const MARGIN: f64 = 10.0;

impl<'a> ComputeRow<'a> {
    fn setting(&self, objective: Option<&'a dyn Objective>) -> Setting<'a> {
        let mut setting = Setting::restored(self.theorem, objective, &self.computation.bindings);
        setting.given_dimension = self.dimension;
        setting
    }

    fn binding(&self, symbol: usize) -> Option<&Binding> {
        let name = &self.theorem.symbols[symbol].name;
        self.computation.bindings.iter().find(|binding| binding.symbol.name == *name)
    }

    /// The tuned parameter. Without one, the length, or else a parameter that the bound depends on.
    fn abscissa(&self) -> Option<usize> {
        let (theorem, setting) = (self.theorem, self.setting(None));
        let is_number = |symbol: &usize| theorem.symbols[*symbol].domain != Domain::Vector;
        let used = setting.reach(setting.goal()).into_iter().filter(is_number);
        let other =
            used.min_by_key(|&symbol| (Some(symbol) != theorem.length(), theorem.symbols[symbol].is_constant()));
        theorem.tune.or(other)
    }

    /// The values that are held along the curve.
    fn held(&self, digits: u32) -> String {
        let along = self.abscissa().map(|symbol| &self.theorem.symbols[symbol].name);
        let held = self.computation.bindings.iter().filter(|binding| Some(&binding.symbol.name) != along);
        let held = held.filter(|binding| binding.origin != Origin::Default);
        held.map(|own| format!("{}={}", own.symbol.name, value_of(own, None, digits))).collect::<Vec<_>>().join(", ")
    }
}

/// One curve for rows that differ only along it.
fn panel<'a>(rows: &[&ComputeRow<'a>], objective: Option<&'a dyn Objective>) -> Panel {
    let (first, theorem) = (rows[0], rows[0].theorem);
    let title =
        theorem.spec.title.as_ref().map_or(theorem.id().to_owned(), |title| format!("{}: {title}", theorem.id()));
    let mut panel = Panel { title, ..Panel::default() };
    let Some(symbol) = first.abscissa().filter(|_| !first.refuted) else {
        let why = if first.refuted { first.notes.join(" ") } else { "Its bound depends on no parameter.".to_owned() };
        panel.notes.push(format!("There is nothing to draw. {why}"));
        return panel;
    };
    let (setting, name) = (first.setting(objective), &theorem.symbols[symbol].name);
    let tuning = first.computation.tuning.as_ref();
    let chosen = rows.iter().filter_map(|row| row.binding(symbol)).filter(|binding| binding.origin != Origin::Best);
    let chosen: Vec<Rational> = chosen.filter_map(|own| own.value[0].to_rational(DIGITS, Side::Nearest)).collect();
    let landmarks = tuning.iter().flat_map(|tuning| [&tuning.min, &tuning.max, &tuning.best]).flatten();
    let anchors: Vec<Rational> = landmarks.chain(&chosen).cloned().collect();
    let section = setting.section(symbol, &anchors, MARGIN, |at| at.goal_value().into_iter().collect());
    let goal = if std::ptr::eq(setting.goal(), &theorem.claim.bound) { "bound" } else { "T of the theorem" };
    let curve = profile(&section, 0);
    let on_curve = |value: &Rational| {
        let index = section.points.iter().position(|point| point.at == *value && !point.heights.is_empty())?;
        Some(curve[index])
    };
    panel.add(goal, Shape::Promise(curve.clone()));
    if panel.layers.is_empty() {
        panel.notes.push(format!("No curve is drawn. The bound: {}.", first.bound_in_words(4)));
    }
    panel.shade("inadmissible", &section);
    if let Some((tuning, best)) = tuning.and_then(|tuning| Some((tuning, tuning.best.as_ref()?))) {
        let label = format!("best {name} = {}", readable(&best.into(), 4, tuning.inward(best, 4)));
        panel.add(label, Shape::Marks(Marker::Diamond, on_curve(best).into_iter().collect()));
    }
    panel.add(format!("{name} as set"), Shape::Marks(Marker::Ring, chosen.iter().filter_map(on_curve).collect()));
    for (value, index) in chosen.iter().filter(|value| on_curve(value).is_none()).zip(0..) {
        let label = if index == 0 { format!("{name} as set, with no bound") } else { String::new() };
        panel.add(label, Shape::Rule((&Real::from(value)).into()));
    }
    (panel.labels, panel.logs) = ([name.clone(), goal.to_owned()], [section.geometric, true]);
    panel.notes.extend(tuning.map(|tuning| format!("Admissible: {}.", tuning.range(4))));
    panel.notes.extend(Some(first.held(4)).filter(|others| !others.is_empty()).map(|others| format!("At {others}.")));
    panel
}

pub(crate) fn compute_figure<'a>(rows: &[ComputeRow<'a>], objective: Option<&'a dyn Objective>) -> Figure<'a> {
    let (mut groups, mut positions) = (Vec::<Vec<&ComputeRow<'a>>>::new(), BTreeMap::new());
    for row in rows {
        let key = (std::ptr::from_ref(row.theorem), row.held(DIGITS));
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(position + 1), Vec::new());
        groups[position].push(row);
    }
    let panels = groups.iter().take(MOST_PANELS).map(|rows| (rows[0].theorem, panel(rows, objective))).collect();
    Figure { panels, left_out: groups.len().saturating_sub(MOST_PANELS) }
}
