//! How each shape is drawn, once its points have been placed.

use maud::{Markup, html};

use super::panel::{Marker, Shape};

pub(super) const INK: &str = "#000";
const FOUND: &str = "#0072b2";
const BAND: &str = "#b9d8ec";
const ACCENT: &str = "#c44e00";
const SHADE: &str = "#e3e3e3";
/// Stops along the colour map viridis, from low to high. Its lightness falls steadily, so it survives greyscale.
const HEAT: [[f64; 3]; 5] =
    [[253.0, 231.0, 37.0], [94.0, 201.0, 98.0], [33.0, 145.0, 140.0], [59.0, 82.0, 139.0], [68.0, 1.0, 84.0]];
/// The groups that can be told apart.
pub(super) const GROUPS: usize = 8;
/// A line has no more marks than this.
const MOST_MARKS: usize = 40;
const GROUP_COLOURS: [&str; GROUPS] =
    [FOUND, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c00", "#777777"];
/// A circle, a square, a triangle and a diamond, each as moves from its centre.
const GROUP_FORMS: [&str; 4] = [
    "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
    "m-1.8-1.8h3.6v3.6h-3.6z",
    "m0-2.6 2.5 4.4h-5z",
    "m0-2.6 2.2 2.6-2.2 2.6-2.2-2.6z",
];

/// A place in a panel, from its top left corner.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub x: f64,
    pub y: f64,
}

pub(super) fn px(length: f64) -> String {
    format!("{:.1}", length + 0.0)
}

fn colour_of(group: usize) -> &'static str {
    GROUP_COLOURS[group % GROUP_COLOURS.len()]
}

/// A rectangle between two corners, in the colour of a level from 0 to 1, or in grey.
pub(super) fn tile([a, b]: [Pixel; 2], level: Option<f64>) -> Markup {
    let colour = level.map_or(SHADE.to_owned(), |level| {
        let place = level.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
        let stop = (place as usize).min(HEAT.len() - 2);
        let mixed =
            |(low, high): (&f64, &f64)| format!("{:02x}", (low + (high - low) * (place - stop as f64)).round() as u8);
        format!("#{}", HEAT[stop].iter().zip(&HEAT[stop + 1]).map(mixed).collect::<String>())
    });
    // The stroke closes the seams that smoothing would leave between tiles.
    let route = format!("M{} {}H{}V{}H{}z", px(a.x), px(a.y), px(b.x), px(b.y), px(a.x));
    html! { path d=(route) fill=(colour) stroke=(colour) stroke-width="0.4" {} }
}

fn marker(marker: Marker, Pixel { x, y }: Pixel) -> Markup {
    let from_here = |moves: &str| format!("M{} {}{moves}", px(x), px(y));
    match marker {
        Marker::Dot => html! { circle cx=(px(x)) cy=(px(y)) r="2.2" fill=(FOUND) {} },
        Marker::Ring => html! { circle cx=(px(x)) cy=(px(y)) r="4" fill="none" stroke=(INK) stroke-width="1.1" {} },
        Marker::Diamond => {
            html! { path d=(from_here("m0-5.5 4.5 5.5-4.5 5.5-4.5-5.5z")) fill=(ACCENT) stroke="#fff" stroke-width="0.8" {} }
        }
        Marker::Square => html! { path d=(from_here("m-3-3h6v6h-6z")) fill=(INK) {} },
        Marker::Cross => html! { path d=(from_here("m-4-4 8 8m0-8-8 8")) stroke=(ACCENT) stroke-width="1.8" {} },
        Marker::Diverged(group) => {
            html! { path d=(from_here("m-2.2-2.2 4.4 4.4m0-4.4-4.4 4.4")) stroke=(colour_of(group)) stroke-width="1.2" {} }
        }
        Marker::Cloud(group) => {
            let form = GROUP_FORMS[group % GROUP_FORMS.len()];
            html! { path d=(from_here(form)) fill=(colour_of(group)) fill-opacity="0.6" {} }
        }
    }
}

/// A path through the points, with a gap at each that is missing. A point alone becomes a short dash.
fn route(points: &[Option<Pixel>]) -> String {
    let stretch = |points: &[Option<Pixel>]| match points {
        [Some(Pixel { x, y })] => format!("M{} {}h12", px(x - 6.0), px(*y)),
        _ => {
            let steps = points.iter().flatten().zip(["M"].into_iter().chain(std::iter::repeat("L")));
            steps.map(|(Pixel { x, y }, verb)| format!("{verb}{} {}", px(*x), px(*y))).collect()
        }
    };
    points.split(Option::is_none).map(stretch).collect()
}

pub(super) fn stroke(shape: &Shape, points: &[Option<Pixel>]) -> Markup {
    let line = |colour: &str, width: &str, dashes: Option<&str>| {
        html! { path d=(route(points)) fill="none" stroke=(colour) stroke-width=(width) stroke-dasharray=[dashes] stroke-linejoin="round" {} }
    };
    let marks = |kind| html! { @for &point in points.iter().flatten() { (marker(kind, point)) } };
    match shape {
        Shape::Promise(_) => line(INK, "1.5", Some("6 3")),
        Shape::Curve(_) => line(FOUND, "1.6", None),
        Shape::Dotted(_) => html! { (line(FOUND, "1.6", None)) (marks(Marker::Dot)) },
        Shape::Walk(_) => line(ACCENT, "0.7", None),
        Shape::Guide(group, _) => line(colour_of(*group), "1", None),
        Shape::Series(group, _) => {
            let (form, colour) = (GROUP_FORMS[group % GROUP_FORMS.len()], colour_of(*group));
            let marked = points.iter().flatten().step_by(if points.len() > MOST_MARKS { points.len() / 8 } else { 1 });
            let forms: String = marked.map(|Pixel { x, y }| format!("M{} {}{form}", px(*x), px(*y))).collect();
            // Every other line is wider, so that two that coincide both show.
            html! { (line(colour, if group % 2 == 0 { "2.6" } else { "1.2" }, None)) path d=(forms) fill=(colour) {} }
        }
        Shape::Ceiling(group, _) => line(colour_of(*group), "1.1", Some("5 3")),
        Shape::Limit(group, _) => line(colour_of(*group), "1.5", Some("1.5 2.5")),
        Shape::Outline(_) => {
            let sides: String = points.chunks(2).map(route).collect();
            html! { @for (colour, width) in [("#fff", "3.4"), (ACCENT, "1.8")] {
                path d=(sides) fill="none" stroke=(colour) stroke-width=(width) stroke-linecap="square" {}
            } }
        }
        Shape::Tiles(tiles) => html! {
            @for (own, corners) in tiles.iter().zip(points.chunks(2)) {
                @if let [Some(a), Some(b)] = *corners { (tile([a, b], own.level)) }
            }
        },
        Shape::Rule(_) => line(INK, "1", Some("1.5 2.5")),
        Shape::Mean(_) => line(ACCENT, "1.6", None),
        Shape::Marks(kind, _) => marks(*kind),
        Shape::Shade(_) => html! { path d=(route(points) + "z") fill=(SHADE) {} },
        Shape::Band(_) | Shape::Histogram(_) => {
            html! { path d=(route(points) + "z") fill=(BAND) stroke=(FOUND) stroke-width="0.3" {} }
        }
    }
}
