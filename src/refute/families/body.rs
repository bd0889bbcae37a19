//! The numbers of a candidate's function or operator, and the keys that state it.

use super::genes::Genes;
use super::kind::{Diagonal, Function};
use super::sketch::{Pattern, Sketch};
use crate::instance::Item;

type Table = Vec<Vec<f64>>;
/// A place, and the slope there.
type Knot = (f64, f64);

/// Zero is a minimizer of each, but for a wavy function.
pub(super) enum Body {
    Separable {
        shape: &'static str,
        weights: Table,
    },
    /// A component's pull is its gradient at zero. The pulls have mean zero. In the plane, the axes of each
    /// component may be turned by an angle with this tangent.
    Quadratic {
        diagonals: Table,
        pulls: Option<Table>,
        tilts: Vec<f64>,
    },
    /// If there are several components, `last` is those of the second sort, with the pull of the first.
    Piecewise {
        first: Vec<Knot>,
        last: Option<(Vec<Knot>, f64)>,
        linear_tails: bool,
    },
    MaxAffine {
        slopes: Table,
        offsets: Vec<f64>,
    },
    /// Its rows are `[a, -turn]` and `[turn, b]`.
    Operator {
        diagonal: [f64; 2],
        turn: f64,
        pulls: Option<Table>,
    },
}

/// The factors by which a body's curvatures, its lengths and the pulls of its components are stretched.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub value: f64,
    pub length: f64,
    pub spread: f64,
}

/// The curvatures that the user's constants allow.
#[derive(Clone, Copy)]
pub(super) struct Curvatures {
    pub least: f64,
    pub most: f64,
}

impl Curvatures {
    fn draw(self, genes: &mut Genes<'_>) -> f64 {
        genes.size().min(self.most).max(self.least)
    }
}

fn rows(table: &Table, factor: f64) -> Item {
    Item::List(table.iter().map(|row| Item::list(row.iter().map(|entry| entry * factor))).collect())
}

fn largest(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().map(f64::abs).fold(0.0, f64::max)
}

/// The diagonal matrix, with its first two axes turned by an angle with this tangent.
fn turned(diagonal: &[f64], tilt: f64) -> Table {
    let row = |i: usize| (0..diagonal.len()).map(|j| if i == j { diagonal[i] } else { 0.0 }).collect();
    let mut matrix: Table = (0..diagonal.len()).map(row).collect();
    if tilt != 0.0 {
        let (shear, a, b) = ((diagonal[0] - diagonal[1]) / (1.0 + tilt * tilt), diagonal[0], diagonal[1]);
        (matrix[0][0], matrix[1][1]) = (b + shear, a - shear);
        (matrix[0][1], matrix[1][0]) = (shear * tilt, shear * tilt);
    }
    matrix
}

/// Knots on both sides of zero, from those that `side` gives for the right.
fn around_zero(is_even: bool, mut side: impl FnMut() -> Vec<Knot>) -> Vec<Knot> {
    let right = side();
    let left = if is_even { right.clone() } else { side() };
    left.iter().rev().map(|(place, slope)| (-place, -slope)).chain([(0.0, 0.0)]).chain(right).collect()
}

impl Sketch {
    /// A number for each coordinate.
    pub(super) fn row(&self, genes: &mut Genes<'_>, each: impl FnMut(&mut Genes<'_>) -> f64) -> Vec<f64> {
        let mut row = genes.several(self.columns, each);
        row.resize(self.dimension, row[self.columns - 1]);
        row
    }

    /// Whether its matrices do not commute, as those of least squares do not.
    fn is_tilted(&self) -> bool {
        self.may_tilt && self.dimension == 2 && self.components > 1
    }

    /// Whether it has many coordinates, all alike.
    pub(super) fn is_uniform(&self) -> bool {
        self.columns == 1 && self.dimension > 3 && self.pattern != Pattern::Diagonal
    }

    /// The number of components that are like the first, where there are two sorts.
    fn leaders(&self) -> usize {
        if self.pattern == Pattern::Halves { self.components / 2 } else { 1 }
    }

    /// A row for each component.
    fn table(&self, genes: &mut Genes<'_>, mut each: impl FnMut(&mut Genes<'_>) -> f64) -> Table {
        match self.pattern {
            Pattern::Free => (0..self.components).map(|_| self.row(genes, &mut each)).collect(),
            Pattern::OneApart | Pattern::Halves => {
                let sorts = [(); 2].map(|()| self.row(genes, &mut each));
                (0..self.components).map(|i| sorts[usize::from(i >= self.leaders())].clone()).collect()
            }
            Pattern::Diagonal => {
                let (on, off) = (each(genes), each(genes));
                let row =
                    |i: usize| (0..self.dimension).map(|j| if i % self.dimension == j { on } else { off }).collect();
                (0..self.components).map(row).collect()
            }
        }
    }

    /// Rows with mean zero. The genes give those of the first sort, and the last sort makes up for them.
    fn pulls(&self, genes: &mut Genes<'_>) -> Option<Table> {
        let mut table = match self.pattern {
            _ if self.components == 1 => return None,
            Pattern::Free => self.table(genes, |genes| genes.signed()),
            Pattern::Diagonal => {
                let mut sizes = [genes.signed(), 0.0].into_iter();
                self.table(genes, |_| sizes.next().unwrap_or_default())
            }
            _ => {
                let sorts = [self.row(genes, |genes| genes.signed()), vec![0.0; self.dimension]];
                (0..self.components).map(|i| sorts[usize::from(i >= self.leaders())].clone()).collect()
            }
        };
        for column in 0..self.dimension {
            let mean = table.iter().map(|row| row[column]).sum::<f64>() / self.components as f64;
            table.iter_mut().for_each(|row| row[column] -= mean);
        }
        Some(table)
    }

    pub(super) fn body(&self, function: Function, range: Curvatures, genes: &mut Genes<'_>) -> Body {
        let curvature = |genes: &mut Genes<'_>| range.draw(genes);
        match function {
            Function::Separable(shape) => Body::Separable { shape, weights: self.table(genes, curvature) },
            Function::Quadratic { centers } => {
                // Equal matrices have a bounded variance, and they leave fewer genes.
                let diagonals = match centers && self.has_equal_matrices {
                    true => vec![self.row(genes, curvature); self.components],
                    false => self.table(genes, curvature),
                };
                let pulls = centers.then(|| self.pulls(genes)).flatten();
                let tilt = if self.is_tilted() { genes.size() } else { 0.0 };
                let tilts = (0..self.components).map(|own| if own < self.leaders() { tilt } else { -tilt }).collect();
                Body::Quadratic { diagonals, pulls, tilts }
            }
            Function::Convex { pieces, linear_tails } => {
                let convex = |genes: &mut Genes<'_>| {
                    around_zero(pieces == 1, || {
                        let grow = |end: &mut Knot, _| {
                            let width = genes.size();
                            *end = (end.0 + width, end.1 + width * curvature(genes));
                            Some(*end)
                        };
                        (0..pieces).scan((0.0, 0.0), grow).collect()
                    })
                };
                let (first, last) = (convex(genes), (self.components > 1).then(|| (convex(genes), genes.signed())));
                Body::Piecewise { first, last, linear_tails }
            }
            Function::Unimodal { knots } => {
                let first = around_zero(knots == 2, || {
                    let grow = |place: &mut f64, _| {
                        *place += genes.size();
                        Some((*place, *place * genes.size()))
                    };
                    let mut side = Vec::from_iter((0..knots).scan(0.0, grow));
                    // The tail points back to zero.
                    side.push((2.0 * side[knots - 1].0, 2.0 * side[knots - 1].1));
                    side
                });
                Body::Piecewise { first, last: None, linear_tails: true }
            }
            Function::Wavy { knots } => {
                let knot = |place: &mut f64, index: usize| {
                    *place += genes.size();
                    Some(match index {
                        0 => (*place, -genes.size()),
                        _ if index + 1 == knots => (*place, genes.size()),
                        _ => (*place, genes.plain()),
                    })
                };
                Body::Piecewise { first: (0..knots).scan(0.0, knot).collect(), last: None, linear_tails: false }
            }
            Function::MaxAffine { pieces } => {
                // A flat piece makes zero a minimizer, whatever the others are.
                let slopes = (1..pieces).map(|_| genes.several(self.dimension, Genes::plain));
                let slopes = slopes.chain([vec![0.0; self.dimension]]).collect();
                Body::MaxAffine { slopes, offsets: (1..pieces).map(|_| genes.plain().min(0.0)).chain([0.0]).collect() }
            }
            Function::Operator(diagonal) => {
                let diagonal = match diagonal {
                    Diagonal::Zero => [0.0; 2],
                    Diagonal::Equal => [curvature(genes); 2],
                    Diagonal::Unequal => [curvature(genes), curvature(genes)],
                    Diagonal::Negative => [-curvature(genes); 2],
                };
                let room = (range.most.powi(2) - diagonal[0].powi(2)).sqrt();
                Body::Operator { diagonal, turn: genes.size().min(room), pulls: self.pulls(genes) }
            }
        }
    }
}

impl Body {
    /// Its greatest curvature, or slope if it has kinks, roughly.
    pub fn stiffness(&self) -> f64 {
        let bend =
            |knots: &[Knot]| largest(knots.windows(2).map(|pair| (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0)));
        match self {
            Self::Separable { weights: table, .. } | Self::Quadratic { diagonals: table, .. } => {
                largest(table.concat())
            }
            Self::Piecewise { first, last, .. } => bend(first).max(last.as_ref().map_or(0.0, |(last, _)| bend(last))),
            Self::MaxAffine { slopes, .. } => {
                largest(slopes.iter().map(|row| row.iter().copied().fold(0.0, libm::hypot)))
            }
            Self::Operator { diagonal, turn, .. } => libm::hypot(largest(*diagonal), *turn),
        }
    }

    pub fn keys(&self, sketch: &Sketch, Stretch { value, length, spread }: Stretch) -> Vec<(&'static str, Item)> {
        let family = |name| ("family", Item::word(name));
        let entry = |entry: f64| if entry == 0.0 { Item::word(0) } else { Item::number(entry * value) };
        match self {
            Self::Separable { shape, weights } => {
                let is_plain =
                    sketch.is_uniform() && sketch.components == 1 && (weights[0][0] * value - 1.0).abs() < 1e-14;
                let weights = (!is_plain).then(|| ("weights", rows(weights, value)));
                [family("separable"), ("shape", Item::word(shape))].into_iter().chain(weights).collect()
            }
            Self::Quadratic { diagonals, pulls, tilts } => {
                let matrix = |(diagonal, &tilt): (&Vec<f64>, _)| {
                    let row = |row: &Vec<f64>| Item::List(row.iter().map(|own| entry(*own)).collect());
                    Item::List(turned(diagonal, tilt).iter().map(row).collect())
                };
                let center = |((pull, diagonal), &tilt): ((&Vec<f64>, &Vec<f64>), _)| {
                    let inverse = turned(&Vec::from_iter(diagonal.iter().map(|own| own.recip())), tilt);
                    inverse.iter().map(|row| -row.iter().zip(pull).map(|(a, b)| a * b).sum::<f64>()).collect()
                };
                let centers = pulls.iter().map(|pulls| pulls.iter().zip(diagonals).zip(tilts).map(center).collect());
                let mut keys = vec![
                    family("quadratic"),
                    ("matrices", Item::List(diagonals.iter().zip(tilts).map(matrix).collect())),
                ];
                keys.extend(centers.map(|centers| ("centers", rows(&centers, spread / value))));
                keys
            }
            Self::Piecewise { first, last, linear_tails } => {
                let piecewise = |knots: &[Knot], pull: f64| {
                    let places = Item::list(knots.iter().map(|(place, _)| place * length));
                    let slopes = Item::list(knots.iter().map(|(_, slope)| slope * value * length + pull));
                    let tails = linear_tails.then(|| ("tails", Item::word("linear")));
                    Vec::from_iter(
                        [family("piecewise"), ("knots", places), ("slopes", slopes)].into_iter().chain(tails),
                    )
                };
                let Some((last, pull)) = last else { return piecewise(first, 0.0) };
                // With few digits the multiples are exact, so the slopes at zero cancel.
                let (leaders, others) = (sketch.leaders(), sketch.components - sketch.leaders());
                let unit: f64 = format!("{:.8e}", pull * spread / others as f64).parse().unwrap_or_default();
                let sorts = [(first, unit * others as f64, leaders), (last, -unit * leaders as f64, others)];
                let components =
                    sorts.into_iter().flat_map(|(knots, pull, count)| vec![Item::Map(piecewise(knots, pull)); count]);
                vec![family("finite-sum"), ("components", Item::List(components.collect()))]
            }
            Self::MaxAffine { slopes, offsets } => {
                let offsets = Item::list(offsets.iter().map(|offset| offset * value * length));
                vec![family("max-affine"), ("slopes", rows(slopes, value)), ("offsets", offsets)]
            }
            Self::Operator { diagonal: [a, b], turn, pulls } => {
                let matrix = Item::List([[*a, -turn], [*turn, *b]].map(|row| Item::List(row.map(entry).into())).into());
                let centers = pulls.iter().map(|pulls| ("centers", rows(pulls, spread / value)));
                [family("linear-operator"), ("matrices", Item::List(vec![matrix; sketch.components]))]
                    .into_iter()
                    .chain(centers)
                    .collect()
            }
        }
    }
}
