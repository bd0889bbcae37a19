//! Two swept symbols as a heat map, with the admissible region outlined.

use super::axis::{Axis, Coordinate};
use super::panel::{Marker, Panel, Point, Scale, Shape, Tile};
use crate::analysis::{Grid, GridAxis, GridHeight};
use crate::exact::Real;
use crate::report::statement::quantity;
use crate::report::terminal::unglued;

/// The borders of an axis's cells, which lie half way between its values, and whether that is in the logarithm.
fn borders(axis: &GridAxis) -> (Vec<Coordinate>, bool) {
    let values = Vec::from_iter(axis.values.iter().map(|(value, _)| Coordinate::from(&Real::from(value))));
    let plain = Vec::from_iter(values.iter().map(|own| own.value));
    let unevenness = |places: &[f64]| {
        let gaps = || places.windows(2).map(|pair| pair[1] - pair[0]);
        gaps().fold(0.0, f64::max) / gaps().fold(f64::INFINITY, f64::min)
    };
    let logs = values.iter().map(|own| own.log).collect::<Option<Vec<f64>>>();
    let logs = logs.filter(|logs| unevenness(logs).total_cmp(&unevenness(&plain).abs()).is_le());
    let (is_log, places) = (logs.is_some(), logs.unwrap_or(plain));
    let last = places.len() - 1;
    let beyond = |end: usize, next: usize| 1.5 * places[end] - 0.5 * places[next];
    let between = places.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0);
    let borders = [beyond(0, 1)].into_iter().chain(between).chain([beyond(last, last - 1)]);
    let coordinate = |place: f64| {
        if is_log { Coordinate { value: libm::exp10(place.max(-300.0)), log: Some(place) } } else { place.into() }
    };
    (borders.map(coordinate).collect(), is_log)
}

pub(super) fn panel(grid: &Grid<'_>) -> Panel {
    let [(across, log_across), (up, log_up)] = grid.axes.each_ref().map(borders);
    let corner = |i: usize, j: usize| Point::new(across[i], up[j]);
    let heights = grid.all_cells().filter_map(|(_, cell)| cell.height.as_ref().filter(|own| own.is_bounded()));
    let heights = Vec::from_iter(heights.map(Coordinate::from));
    let axis = Axis::around(&heights, heights.iter().all(|own| own.log.is_some()), 0.0);
    let (mut tiles, mut outline) = (Vec::new(), Vec::new());
    for ([i, j], cell) in grid.all_cells() {
        let level = cell.height.as_ref().filter(|own| own.is_bounded()).and_then(|own| axis.share(own.into()));
        tiles.push(Tile { corners: [corner(i, j), corner(i + 1, j + 1)], level });
        let is_admissible = |i: usize, j: usize| {
            grid.cells.get(i).and_then(|column| column.get(j)).is_some_and(|own| own.admissible == Some(true))
        };
        let sides = [
            (is_admissible(i.wrapping_sub(1), j), [corner(i, j), corner(i, j + 1)]),
            (is_admissible(i + 1, j), [corner(i + 1, j), corner(i + 1, j + 1)]),
            (is_admissible(i, j.wrapping_sub(1)), [corner(i, j), corner(i + 1, j)]),
            (is_admissible(i, j + 1), [corner(i, j + 1), corner(i + 1, j + 1)]),
        ];
        outline.extend(sides.into_iter().filter(|(beside, _)| is_admissible(i, j) && !beside).map(|(_, side)| side));
    }
    let mut panel = Panel::titled(grid.title());
    let is_blank = tiles.iter().any(|tile| tile.level.is_none());
    panel.add("", Shape::Tiles(tiles));
    panel.add("admissible", Shape::Outline(outline));
    let centre = |place: [usize; 2]| {
        let [x, y] = [0, 1].map(|axis| Real::from(&grid.axes[axis].values[place[axis]].0));
        vec![Point::new(&x, &y)]
    };
    let (admissible, any) = (grid.least(true).map(|(place, _)| place), grid.least(false).map(|(place, _)| place));
    let is_better = grid.least(true).zip(grid.least(false)).is_none_or(|(own, least)| least.1.surely_below(own.1));
    let beyond = any.filter(|_| is_better);
    for (place, which, marker) in
        [(admissible, "best admissible", Marker::Diamond), (beyond, "best of all", Marker::Ring)]
    {
        if let Some(place) = place {
            panel
                .add(format!("{which}: {}", unglued(&grid.place_in_words(place))), Shape::Marks(marker, centre(place)));
        }
    }
    (panel.labels, panel.logs) = (grid.axes.each_ref().map(|axis| axis.name.clone()), [log_across, log_up]);
    panel.scale = (!heights.is_empty()).then(|| Scale { label: grid.height_in_words().to_owned(), axis });
    panel.notes.extend(is_blank.then(|| format!("Grey: inadmissible, or no finite {}.", grid.height_in_words())));
    panel.notes.extend((grid.height != GridHeight::LastF).then(|| format!("Measure: {}.", quantity(grid.theorem))));
    panel.notes.extend(grid.caveat());
    panel
}
