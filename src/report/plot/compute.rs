//! The plot of `compute`: the bound against the step, with the inadmissible steps shaded and the best one marked.

use rug::Rational;

use super::figure::{Figure, Joint, TheoremPanel};
use super::panel::{Marker, Panel, Shape, heights};
use super::{heat, overlay};
use crate::analysis::{BoundCurve, BoundSection, ComputeRow, Curves, Grid};
use crate::exact::Real;
use crate::report::number::value_of;

fn panel(BoundCurve { row, along }: &BoundCurve<'_>) -> Panel {
    let theorem = row.theorem;
    let title =
        theorem.spec.title.as_ref().map_or(theorem.id().to_owned(), |title| format!("{}: {title}", theorem.id()));
    let mut panel = Panel::titled(title);
    let Some(BoundSection { section, is_of_steps, chosen, held }) = along else {
        let why = if row.refuted { row.notes.join(" ") } else { "Its bound depends on no parameter.".to_owned() };
        panel.notes.push(format!("There is nothing to draw. {why}"));
        return panel;
    };
    let (name, tuning) = (&theorem.symbols[section.symbol].name, row.computation.tuning.as_ref());
    let goal = if *is_of_steps { "T of the theorem" } else { "bound" };
    let curve = heights(section, 0);
    let on_curve = |value: &Rational| {
        let index = section.points.iter().position(|point| point.at == *value && !point.heights.is_empty())?;
        Some(curve[index])
    };
    panel.add(goal, Shape::Promise(curve.clone()));
    if panel.layers.is_empty() {
        panel.notes.push(format!("No curve is drawn. The bound: {}.", row.bound_in_words(4)));
    }
    panel.shade("inadmissible", section);
    if let Some((tuning, best)) = tuning.and_then(|tuning| Some((tuning, tuning.best.as_ref()?))) {
        let label = format!("best {name} = {}", tuning.written(best, 4));
        panel.add(label, Shape::Marks(Marker::Diamond, on_curve(best).into_iter().collect()));
    }
    panel.add(format!("{name} as set"), Shape::Marks(Marker::Ring, chosen.iter().filter_map(on_curve).collect()));
    for (value, index) in chosen.iter().filter(|value| on_curve(value).is_none()).zip(0..) {
        let label = if index == 0 { format!("{name} as set, with no bound") } else { String::new() };
        panel.add(label, Shape::Rule((&Real::from(value)).into()));
    }
    (panel.labels, panel.logs) = ([name.clone(), goal.to_owned()], [section.geometric, true]);
    panel.notes.extend(tuning.map(|tuning| format!("Admissible: {}.", tuning.range(4))));
    let held: Vec<String> = held.iter().map(|own| format!("{}={}", own.symbol.name, value_of(own, None, 4))).collect();
    panel.notes.extend((!held.is_empty()).then(|| format!("At {}.", held.join(", "))));
    panel
}

pub(crate) fn compute_figure<'a>(
    curves: &Curves<BoundCurve<'a>>,
    rows: &[ComputeRow<'_>],
    grids: &[Grid<'_>],
) -> Figure<'a> {
    let panels = curves.shown.iter().map(|curve| TheoremPanel { theorem: curve.row.theorem, panel: panel(curve) });
    let heat_map = |grid: &Grid<'_>| {
        let is_in_it = |&index: &usize| std::ptr::eq(curves.shown[index].row.theorem, grid.theorem);
        Joint { panel: heat::panel(grid), replaces: (0..curves.shown.len()).filter(is_in_it).collect() }
    };
    let along_sweeps = overlay::of_sweeps(rows, &curves.shown);
    let along_steps = if along_sweeps.is_empty() { overlay::of_sections(&curves.shown) } else { Vec::new() };
    let joint = grids.iter().map(heat_map).chain(along_sweeps).chain(along_steps).collect();
    Figure { joint, ..Figure::new(panels, curves.left_out) }
}
