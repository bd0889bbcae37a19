//! Lays a panel out and writes its SVG. Lengths are CSS pixels, so a panel is 3.4 inches wide and its text 8 points.

use maud::{Markup, html};

use super::axis::{Axis, Coordinate, Tick};
use super::panel::{Layer, Panel, Point, Scale, Shape};
use super::stroke::{INK, Pixel, px, stroke, tile};
use crate::report::terminal::printable;

const WIDTH: f64 = 326.0;
const PLOT_HEIGHT: f64 = 165.0;
const RIGHT: f64 = WIDTH - 12.0;
const LINE: f64 = 13.0;
/// A generous mean width of a character.
const CHARACTER: f64 = 5.5;

/// Lines of at most `width` characters. Past `most` of them the text is cut short.
fn wrapped(text: &str, width: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = textwrap::wrap(&printable(text), width).into_iter().map(Into::into).collect();
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1].push('…');
    }
    lines
}

fn pixels(places: &[[f64; 2]]) -> Vec<Option<Pixel>> {
    places.iter().map(|&[x, y]| Some(Pixel { x, y })).collect()
}

fn tick_label(tick: &Tick) -> Markup {
    html! { (tick.label) @if let Some(exponent) = &tick.exponent { tspan dy="-4" font-size="8.5" { (exponent) } } }
}

/// The bar of a heat map's colours, from the baseline `y`, which ends up below it.
fn colour_bar(Scale { label, axis }: &Scale, y: &mut f64) -> Markup {
    const SLICES: u32 = 48;
    let (left, top) = (90.0, *y - 9.0);
    let at = |share: f64, y: f64| Pixel { x: left + share * (RIGHT - 16.0 - left), y };
    *y += 2.0 * LINE + 4.0;
    html! { g.scale {
        text x=(px(left - 8.0)) y=(px(top + 9.0)) text-anchor="end" { (label) }
        @for slice in 0..SLICES {
            @let [from, to] = [slice, slice + 1].map(|edge| f64::from(edge) / f64::from(SLICES));
            (tile([at(from, top), at(to, top + 10.0)], Some((from + to) / 2.0)))
        }
        @for tick in axis.ticks() {
            @let x = px(at(tick.share, top).x);
            path d={ "M" (x) " " (px(top + 10.0)) "v3" } stroke=(INK) stroke-width="0.6" {}
            text x=(x) y=(px(top + 24.0)) text-anchor="middle" { (tick_label(&tick)) }
        }
    } }
}

/// The plotting area.
struct Frame {
    axes: [Axis; 2],
    left: f64,
    top: f64,
    /// Whether a strip at the foot of a log axis is kept for numbers that are not positive.
    has_floor: bool,
}

impl Frame {
    fn new(panel: &Panel, top: f64) -> Self {
        let of = |axis: usize, counts: fn(&Shape) -> bool| -> Vec<Coordinate> {
            let shapes = panel.layers.iter().map(|layer| &layer.shape).filter(|shape| counts(shape));
            shapes.flat_map(|shape| shape.coordinates()[axis].clone()).collect()
        };
        let (across, up) = ([of(0, |_| true), panel.span.clone()].concat(), of(1, |_| true));
        let is_low = |number: &Coordinate| number.log.is_none() && number.value <= 0.0;
        // A measure may touch zero on a log axis, but a bound that is not positive needs a linear one.
        let promised = of(1, |shape| matches!(shape, Shape::Promise(_)));
        let log_up = panel.logs[1] && up.iter().any(|number| number.log.is_some()) && !promised.iter().any(is_low);
        let is_tiled = panel.layers.iter().any(|layer| matches!(layer.shape, Shape::Tiles(_)));
        let margin = if panel.span.is_empty() && !is_tiled { 0.04 } else { 0.0 };
        let is_histogram = panel.layers.iter().any(|layer| matches!(layer.shape, Shape::Histogram(_)));
        let axes = [
            Axis::around(&across, panel.logs[0] && !across.iter().any(is_low), margin),
            if is_histogram {
                Axis::of_counts(&up)
            } else {
                Axis::around(&up, log_up, if is_tiled { 0.0 } else { 0.07 })
            },
        ];
        let width =
            |tick: &Tick| tick.label.chars().count() + tick.exponent.as_ref().map_or(0, |own| own.chars().count());
        let left = 24.0 + 6.0 * axes[1].ticks().iter().map(width).max().unwrap_or(0).max(3) as f64;
        Self { axes, left, top, has_floor: log_up && up.iter().any(is_low) }
    }

    fn bottom(&self) -> f64 {
        self.top + PLOT_HEIGHT
    }

    fn x_at(&self, share: f64) -> f64 {
        self.left + share * (RIGHT - self.left)
    }

    fn y_at(&self, share: f64) -> f64 {
        self.top + (1.0 - share) * (PLOT_HEIGHT - if self.has_floor { 20.0 } else { 0.0 })
    }

    fn floor(&self) -> f64 {
        self.bottom() - 7.0
    }

    fn place(&self, &Point { x, y }: &Point) -> Option<Pixel> {
        let floor = (self.has_floor && y.value <= 0.0).then(|| self.floor());
        let y = self.axes[1].share(y).map(|share| self.y_at(share)).or(floor)?;
        Some(Pixel { x: self.x_at(self.axes[0].share(x)?), y })
    }

    fn layer(&self, shape: &Shape) -> Markup {
        let at = |x: Coordinate, y: f64| self.axes[0].share(x).map(|share| Pixel { x: self.x_at(share), y });
        let (top, bottom) = (self.top, self.bottom());
        match shape {
            Shape::Shade(stretches) => html! {
                @for &[from, to] in stretches {
                    (stroke(shape, &[at(from, top), at(to, top), at(to, bottom), at(from, bottom)]))
                }
            },
            Shape::Band(levels) => {
                let edge =
                    |side: usize| levels.iter().map(move |level| self.place(&Point::new(level.x, level.ends[side])));
                let outline: Vec<_> = edge(0).chain(edge(1).rev()).filter(Option::is_some).collect();
                match outline[..] {
                    [Some(Pixel { x, y: low }), Some(Pixel { y: high, .. })] => {
                        stroke(shape, &pixels(&[[x - 4.0, low], [x + 4.0, low], [x + 4.0, high], [x - 4.0, high]]))
                    }
                    [] => html! {},
                    _ => stroke(shape, &outline),
                }
            }
            Shape::Tiles(tiles) => {
                stroke(shape, &Vec::from_iter(tiles.iter().flat_map(|own| &own.corners).map(|own| self.place(own))))
            }
            Shape::Rule(x) | Shape::Mean(x) | Shape::Limit(_, x) => stroke(shape, &[at(*x, top), at(*x, bottom)]),
            _ => stroke(shape, &shape.points().iter().map(|point| self.place(point)).collect::<Vec<_>>()),
        }
    }

    fn axes(&self, [across, up]: &[String; 2]) -> Markup {
        let (left, top, bottom) = (self.left, self.top, self.bottom());
        let grid = |route: String| html! { path d=(route) stroke=(INK) stroke-opacity="0.13" stroke-width="0.6" {} };
        html! {
            g.across text-anchor="middle" {
                @for tick in self.axes[0].ticks() {
                    @let x = px(self.x_at(tick.share));
                    (grid(format!("M{x} {}V{}", px(top), px(bottom + 3.0))))
                    text x=(x) y=(px(bottom + 15.0)) { (tick_label(&tick)) }
                }
            }
            g.up text-anchor="end" {
                @for tick in self.axes[1].ticks() {
                    @let y = self.y_at(tick.share);
                    (grid(format!("M{} {}H{RIGHT}", px(left - 3.0), px(y))))
                    text x=(px(left - 5.0)) y=(px(y + 4.0)) { (tick_label(&tick)) }
                }
                @if self.has_floor {
                    path d={ "M" (px(left)) " " (px(bottom - 14.0)) "H" (RIGHT) } stroke=(INK) stroke-width="0.5" {}
                    text x=(px(left - 5.0)) y=(px(self.floor() + 4.0)) { "≤ 0" }
                }
            }
            rect x=(px(left)) y=(px(top)) width=(px(RIGHT - left)) height=(PLOT_HEIGHT) fill="none" stroke=(INK) stroke-width="0.8" {}
            text x=(px(self.x_at(0.5))) y=(px(bottom + 29.0)) text-anchor="middle" { (wrapped(across, 48, 1).concat()) }
            text transform={ "translate(13 " (px(top + PLOT_HEIGHT / 2.0)) ") rotate(-90)" } text-anchor="middle" {
                (wrapped(up, 32, 1).concat())
            }
        }
    }
}

/// The legend's entries, flowing in lines from the baseline `y`, which ends up below them.
fn legend(panel: &Panel, y: &mut f64) -> Markup {
    let (mut entries, mut x) = (Vec::new(), 8.0);
    for Layer { label, shape } in panel.layers.iter().filter(|layer| !layer.label.is_empty()) {
        let label = wrapped(label, 50, 1).concat();
        let width = 38.0 + CHARACTER * label.chars().count() as f64;
        if x > 8.0 && x + width > WIDTH + 14.0 {
            (x, *y) = (8.0, *y + LINE + 1.0);
        }
        let (middle, end) = (*y - 4.0, x + 20.0);
        let sample = match shape {
            _ if shape.is_area() => pixels(&[[x, *y - 9.0], [end, *y - 9.0], [end, *y + 1.0], [x, *y + 1.0]]),
            Shape::Marks(..) => pixels(&[[x + 10.0, middle]]),
            Shape::Rule(_) | Shape::Mean(_) => pixels(&[[x + 10.0, *y - 10.0], [x + 10.0, *y + 2.0]]),
            _ => pixels(&[[x, middle], [end, middle]]),
        };
        let sample = stroke(shape, &sample);
        entries.push(html! { (sample) text x=(px(end + 5.0)) y=(px(*y)) { (label) } });
        x += width;
    }
    *y += LINE + 2.0;
    html! { g.legend { @for entry in entries { (entry) } } }
}

struct Drawing {
    markup: Markup,
    height: f64,
}

fn panel(panel: &Panel) -> Drawing {
    let lines = |lines: &[String], first: f64| {
        html! { @for (line, index) in lines.iter().zip(0..) { text x="8" y=(px(first + LINE * f64::from(index))) { (line) } } }
    };
    let title = wrapped(&panel.title, 52, 3);
    let mut y = 10.0 + LINE * title.len() as f64;
    let plot = (!panel.layers.is_empty()).then(|| {
        let frame = Frame::new(panel, y);
        y = frame.bottom() + 45.0;
        let (behind, before): (Vec<_>, Vec<_>) = panel.layers.iter().partition(|layer| layer.shape.is_area());
        let layers = |layers: Vec<&Layer>| {
            html! { @for own in layers { g.layer aria-label=(printable(&own.label)) { (frame.layer(&own.shape)) } } }
        };
        let bar = panel.scale.as_ref().map(|scale| colour_bar(scale, &mut y)).unwrap_or_default();
        html! { (layers(behind)) (frame.axes(&panel.labels)) (layers(before)) (bar) (legend(panel, &mut y)) }
    });
    y += if plot.is_none() { 6.0 } else { 0.0 };
    let notes: Vec<String> = panel.notes.iter().flat_map(|note| wrapped(note, 62, 5)).collect();
    let markup = html! {
        g font-weight="bold" { (lines(&title, 15.0)) }
        @if let Some(plot) = plot { (plot) }
        g font-size="10" { (lines(&notes, y)) }
    };
    Drawing { markup, height: y + LINE * notes.len() as f64 - 4.0 }
}

/// An image of panels, so many to a row.
pub(super) fn sheet(panels: &[&Panel], columns: usize) -> Markup {
    let (mut placed, mut height) = (Vec::new(), 0.0);
    for row in panels.chunks(columns) {
        let drawn: Vec<Drawing> = row.iter().map(|own| panel(own)).collect();
        for (Drawing { markup, .. }, column) in drawn.iter().zip(0..) {
            let left = WIDTH * f64::from(column);
            placed.push(html! { g.panel transform={ "translate(" (left) " " (height) ")" } { (markup) } });
        }
        height += drawn.iter().map(|own| own.height.ceil()).fold(0.0, f64::max);
    }
    let width = WIDTH * panels.len().clamp(1, columns) as f64;
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            role="img" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size="11" {
            title { @if let [only] = panels { (printable(&only.title)) } @else { (panels.len()) " plots" } }
            rect width=(width) height=(height) fill="#fff" {}
            @for panel in placed { (panel) }
        }
    }
}
