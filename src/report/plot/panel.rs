//! One plot, as layers of shapes in the units of its data.

use super::axis::{Axis, Coordinate};
use crate::bounds::Section;
use crate::exact::Real;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: Coordinate,
    pub y: Coordinate,
}

/// A lower and an upper level at one place.
pub(super) struct Spread {
    pub x: Coordinate,
    pub ends: [Coordinate; 2],
}

/// One cell of a heat map.
pub(super) struct Tile {
    pub corners: [Point; 2],
    /// Its place on the scale, from 0 to 1. None if it has no value.
    pub level: Option<f64>,
}

/// What the colours of a heat map stand for.
pub(super) struct Scale {
    pub label: String,
    pub axis: Axis,
}

/// What is drawn. A number that has no place on its axis leaves a gap in a line.
pub(super) enum Shape {
    /// Stretches of the horizontal axis.
    Shade(Vec<[Coordinate; 2]>),
    Band(Vec<Spread>),
    /// The outline of bars that stand on the horizontal axis.
    Histogram(Vec<Point>),
    /// What a theorem promises, or what a fit does: dashed.
    Promise(Vec<Point>),
    /// What was found: solid.
    Curve(Vec<Point>),
    /// The same with a dot at each point.
    Dotted(Vec<Point>),
    /// A thin line through points that are visited in turn.
    Walk(Vec<Point>),
    /// A thin line in the colour of this group's cloud.
    Guide(usize, Vec<Point>),
    /// A dotted vertical line.
    Rule(Coordinate),
    /// A solid vertical line.
    Mean(Coordinate),
    Marks(Marker, Vec<Point>),
    /// One of several lines, in the colour and with the marks of its group.
    Series(usize, Vec<Point>),
    /// A level to compare that group's line with: dashed.
    Ceiling(usize, Vec<Point>),
    /// A dotted vertical line in that group's colour.
    Limit(usize, Coordinate),
    Tiles(Vec<Tile>),
    /// The sides of a region.
    Outline(Vec<[Point; 2]>),
}

#[derive(Clone, Copy)]
pub(super) enum Marker {
    Dot,
    Ring,
    Diamond,
    Square,
    Cross,
    /// One of many small, translucent marks. Each group has its own colour and form.
    Cloud(usize),
    /// A cross in the colour of a group.
    Diverged(usize),
}

pub(super) struct Layer {
    /// Its entry in the legend, unless this is empty.
    pub label: String,
    pub shape: Shape,
}

#[derive(Default)]
pub(super) struct Panel {
    pub title: String,
    /// The labels of the horizontal and the vertical axis.
    pub labels: [String; 2],
    /// Whether each axis is logarithmic, if its numbers allow.
    pub logs: [bool; 2],
    pub layers: Vec<Layer>,
    /// Places that the horizontal axis must take in, though nothing may be drawn there.
    pub span: Vec<Coordinate>,
    pub scale: Option<Scale>,
    pub notes: Vec<String>,
}

impl Point {
    pub fn new(x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl Panel {
    pub fn titled(title: String) -> Self {
        Self { title, ..Self::default() }
    }

    pub fn add(&mut self, label: impl Into<String>, shape: Shape) {
        if shape.coordinates().iter().any(|axis| !axis.is_empty()) {
            self.layers.push(Layer { label: label.into(), shape });
        }
    }

    /// Shades each inadmissible stretch of a section, up to the admissible points on either side.
    pub fn shade(&mut self, label: &str, section: &Section) {
        let points = &section.points;
        let place = |index: usize| Coordinate::from(&Real::from(&points[index.min(points.len() - 1)].at));
        let (mut stretches, mut start) = (Vec::new(), 0_usize);
        for run in points.chunk_by(|a, b| a.admissible == b.admissible) {
            stretches.extend((!run[0].admissible).then(|| [place(start.saturating_sub(1)), place(start + run.len())]));
            start += run.len();
        }
        self.add(label, Shape::Shade(stretches));
        self.span = (0..points.len()).map(place).collect();
    }
}

/// One of the heights along a section.
pub(super) fn heights(section: &Section, height: usize) -> Vec<Point> {
    section.points.iter().map(|point| Point::new(&Real::from(&point.at), or_gap(point.heights.get(height)))).collect()
}

pub(super) fn or_gap(number: Option<&Real>) -> Coordinate {
    number.map_or(f64::NAN.into(), Coordinate::from)
}

impl Shape {
    /// Empty for a shape that is not given by points.
    pub fn points(&self) -> &[Point] {
        match self {
            Self::Shade(_) | Self::Band(_) | Self::Rule(_) | Self::Mean(_) => &[],
            Self::Limit(..) | Self::Tiles(_) => &[],
            Self::Outline(sides) => sides.as_flattened(),
            Self::Histogram(points)
            | Self::Promise(points)
            | Self::Curve(points)
            | Self::Dotted(points)
            | Self::Walk(points)
            | Self::Guide(_, points)
            | Self::Series(_, points)
            | Self::Ceiling(_, points)
            | Self::Marks(_, points) => points,
        }
    }

    /// Whether it is filled, and so goes behind the grid and the lines.
    pub fn is_area(&self) -> bool {
        matches!(self, Self::Shade(_) | Self::Band(_) | Self::Histogram(_) | Self::Tiles(_))
    }

    /// Its numbers along each axis.
    pub fn coordinates(&self) -> [Vec<Coordinate>; 2] {
        match self {
            Self::Shade(stretches) => [stretches.concat(), Vec::new()],
            Self::Band(levels) => {
                [levels.iter().map(|level| level.x).collect(), levels.iter().flat_map(|level| level.ends).collect()]
            }
            Self::Tiles(tiles) => tiles
                .iter()
                .flat_map(|tile| tile.corners)
                .map(|own| (own.x, own.y))
                .unzip::<_, _, Vec<_>, Vec<_>>()
                .into(),
            Self::Rule(place) | Self::Mean(place) | Self::Limit(_, place) => [vec![*place], Vec::new()],
            _ => {
                let known = || self.points().iter().filter(|point| !point.y.value.is_nan());
                [known().map(|point| point.x).collect(), known().map(|point| point.y).collect()]
            }
        }
    }
}
