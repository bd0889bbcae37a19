//! The plot of `prove`: the worst case under the bound, along a sweep.

use super::figure::{Figure, TheoremPanel};
use super::panel::{Marker, Panel, Point, Shape, or_gap};
use crate::analysis::{MOST_PANELS, ProveRow, Sweep};
use crate::exact::Real;
use crate::prove::{Outcome, Verdict};

fn panel(sweep: &Sweep<'_>) -> Panel {
    let (theorem, name) = (sweep.theorem, &sweep.theorem.symbols[sweep.symbol].name);
    let title = theorem.spec.title.as_ref().map(|title| format!("{}: {title}", theorem.id()));
    let mut panel = Panel::titled(title.unwrap_or_else(|| theorem.id().to_owned()));
    let place = |row| Real::from(sweep.place(row));
    let curve = |height: &dyn Fn(&Outcome<'_>) -> Option<Real>| {
        Vec::from_iter(sweep.rows.iter().map(|row| Point::new(&place(row), or_gap(height(&row.outcome).as_ref()))))
    };
    let reached = |is_violated: bool| {
        curve(&|own| own.lower().filter(|_| (own.claim().verdict() == Verdict::Violated) == is_violated).cloned())
    };
    panel.add("worst case", Shape::Dotted(curve(&|own| own.upper().filter(|_| own.has_a_worst_case()))));
    panel.add("bound", Shape::Promise(curve(&|own| own.valuation().bound.clone())));
    panel.add("reached by a run", Shape::Marks(Marker::Ring, reached(false)));
    panel.add("violated", Shape::Marks(Marker::Cross, reached(true)));
    if let Some((row, upper)) = sweep.least() {
        let label = format!("least at {name} = {}", place(row).brief());
        panel.add(label, Shape::Marks(Marker::Diamond, vec![Point::new(&place(row), &upper)]));
    }
    let [first, last] = [0, sweep.rows.len() - 1].map(|index| place(sweep.rows[index]).to_f64());
    (panel.labels, panel.logs) = ([name.clone(), "measure".to_owned()], [last >= 20.0 * first, true]);
    panel.notes.extend(panel.layers.is_empty().then(|| "There is nothing to draw: no row has numbers.".to_owned()));
    let held = sweep.rows[0].given_words().into_iter().filter(|word| !word.starts_with(&format!("{name}=")));
    let held = Vec::from_iter(held).join(", ");
    panel.notes.extend((!held.is_empty()).then(|| format!("At {held}.")));
    panel
}

pub(crate) fn prove_figure<'a>(rows: &'a [ProveRow<'a>]) -> Figure<'a> {
    let sweeps = Sweep::all(rows);
    let panels =
        sweeps.iter().take(MOST_PANELS).map(|sweep| TheoremPanel { theorem: sweep.theorem, panel: panel(sweep) });
    Figure::new(panels, sweeps.len().saturating_sub(MOST_PANELS))
}
