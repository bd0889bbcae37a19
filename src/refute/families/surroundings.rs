//! What a candidate has beside its function: a shift, noise, a regularizer or a set, a compressor and a network.

use rug::Rational;

use super::genes::Genes;
use super::kind::Noise;
use crate::instance::Item;
use crate::random::Random;
use crate::refute::Search;
use crate::theorem::Property;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Regularizer {
    L1,
    Ball,
    L1Ball,
    Box,
    /// The points with no negative entry.
    Orthant,
    Simplex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Compressor {
    /// One of the kinds that keep k entries, with k = 1.
    Keeping(&'static str),
    Sign,
    Dropout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Network {
    Named {
        kind: &'static str,
        is_lazy: bool,
    },
    /// Each node keeps a share of its own point, and spreads the rest evenly. That gives any gap with few nodes.
    Leaky,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// Whether the minimizer of f is moved away from zero.
    pub is_shifted: bool,
    pub regularizer: Option<Regularizer>,
    compressor: Option<Compressor>,
    network: Option<Network>,
}

fn map(kind: &str, keys: impl IntoIterator<Item = (&'static str, Item)>) -> Item {
    Item::Map([("kind", Item::word(kind))].into_iter().chain(keys).collect())
}

fn regularizers(search: &Search<'_>) -> &'static [Option<Regularizer>] {
    use Regularizer::{Ball, Box, L1, L1Ball, Orthant, Simplex};
    const ALL: [Option<Regularizer>; 9] =
        [Some(Box), Some(Ball), Some(L1Ball), Some(Simplex), Some(Orthant), None, Some(L1), Some(L1), None];
    match search {
        _ if search.assumes(Property::BoundedDomain) => &ALL[..4],
        _ if search.assumes(Property::Constrained) => &ALL[..6],
        _ if search.assumes(Property::Regularizer) => &ALL,
        _ => &[None],
    }
}

impl Surroundings {
    /// The least that a theorem's assumptions allow.
    pub fn simplest(search: &Search<'_>) -> Self {
        Self { regularizer: search.assumes(Property::BoundedDomain).then_some(Regularizer::Box), ..Self::default() }
    }

    pub fn random(search: &Search<'_>, dimension: usize, components: usize, random: &mut Random) -> Self {
        // In one dimension the other sets are boxes, and only dropout loses anything.
        let regularizer = random.choose(regularizers(search)).map(|own| match own {
            Regularizer::L1Ball | Regularizer::Simplex if dimension == 1 => Regularizer::Box,
            own => own,
        });
        let compressors: &[Compressor] = match search {
            _ if search.assumes(Property::UnbiasedCompressor) => {
                &[Compressor::Dropout, Compressor::Keeping("scaled-rand-k")]
            }
            _ if search.assumes(Property::ContractiveCompressor) => &[
                Compressor::Dropout,
                Compressor::Keeping("top-k"),
                Compressor::Keeping("top-k"),
                Compressor::Keeping("rand-k"),
                Compressor::Sign,
            ],
            _ => &[],
        };
        let compressor = (!compressors.is_empty())
            .then(|| if dimension == 1 { Compressor::Dropout } else { random.choose(compressors) });
        let network = (search.assumes(Property::Gossip) && components > 1).then(|| match random.one_in(2) {
            true if components <= 8 => Network::Leaky,
            _ => Network::Named { kind: random.choose(&["ring", "path", "path", "star"]), is_lazy: random.one_in(2) },
        });
        let is_shifted = if regularizer.is_some() { !random.one_in(5) } else { random.one_in(10) };
        Self { is_shifted, regularizer, compressor, network }
    }

    pub fn has_a_network(&self) -> bool {
        self.network.is_some()
    }

    /// The keys of the compressor and of the network.
    pub fn communication(&self, components: usize, genes: &mut Genes<'_>) -> Vec<(&'static str, Item)> {
        let compressor = self.compressor.map(|compressor| match compressor {
            Compressor::Keeping(kind) => map(kind, [("k", Item::word(1))]),
            Compressor::Sign => map("sign", []),
            Compressor::Dropout => map("dropout", [("p", Item::number(genes.fraction()))]),
        });
        let network = self.network.map(|network| match network {
            Network::Named { kind, is_lazy } => map(kind, is_lazy.then(|| ("lazy", Item::word(true)))),
            Network::Leaky => {
                // The rows must sum to 1 exactly. The most that can be spread leaves a node nothing of its own.
                let share = crate::exact::parse_number(&format!("{:.2e}", genes.share())).unwrap_or_default();
                let each = &share / Rational::from((components - 1).max(1));
                let entry = |i, j| Item::word(if i == j { 1u8 - share.clone() } else { each.clone() });
                let row = |i| Item::List((0..components).map(|j| entry(i, j)).collect());
                map("matrix", [("weights", Item::List((0..components).map(row).collect()))])
            }
        });
        [("compressor", compressor), ("network", network)]
            .into_iter()
            .filter_map(|(key, own)| Some((key, own?)))
            .collect()
    }
}

impl Regularizer {
    /// The start, moved into the set if it has to be, and the regularizer. `size` is a weight that `slope` multiplies,
    /// or tells how far a set reaches beyond the start.
    pub fn around(self, start: &[f64], size: f64, slope: f64) -> [Item; 2] {
        let room = (size / 2.0).max(1.0 + 1e-10);
        let reach =
            |norm: fn(f64, f64) -> f64| Item::number(room * start.iter().map(|entry| entry.abs()).fold(0.0, norm));
        let regularizer = match self {
            Self::L1 => map("l1", [("weight", Item::number(size * slope))]),
            Self::Ball => map("ball", [("radius", reach(libm::hypot))]),
            Self::L1Ball => map("l1-ball", [("radius", reach(|sum, entry| sum + entry))]),
            Self::Box => {
                let high = reach(f64::max);
                map("box", [("low", Item::Number(format!("-{high}"))), ("high", high)])
            }
            Self::Orthant => map("box", [("low", Item::word(0))]),
            Self::Simplex => map("simplex", []),
        };
        let start = match self {
            Self::Orthant => Item::list(start.iter().map(|entry| entry.abs())),
            Self::Simplex => Item::List((0..start.len()).map(|axis| Item::word(u8::from(axis == 0))).collect()),
            _ => Item::list(start.iter().copied()),
        };
        [start, regularizer]
    }
}

/// Noise with its numbers.
pub(super) struct Law {
    noise: Noise,
    strength: f64,
    /// A probability, or a tail index.
    shape: f64,
    /// Whether the variance may be infinite.
    is_wild: bool,
}

impl Law {
    pub fn new(noise: Noise, search: &Search<'_>, genes: &mut Genes<'_>) -> Self {
        let is_wild = search.assumes(Property::BoundedMoment) && !search.assumes(Property::BoundedVariance);
        let strength = if noise == Noise::Dropout { 0.0 } else { genes.size() };
        let shape = match noise {
            Noise::Spike | Noise::Dropout => genes.fraction(),
            Noise::Student | Noise::Pareto => genes.size().clamp(0.02, 20.0) + if is_wild { 1.0 } else { 2.0 },
            Noise::TwoPoint | Noise::Gaussian => 0.0,
        };
        Self { noise, strength, shape, is_wild }
    }

    pub fn item(&self, factor: f64) -> Item {
        let [strength, shape] = [self.strength * factor, self.shape].map(Item::number);
        let tailed = if self.is_wild { "scale" } else { "sigma" };
        match self.noise {
            Noise::TwoPoint => map("two-point", [("sigma", strength)]),
            Noise::Gaussian => map("gaussian", [("sigma", strength)]),
            Noise::Spike => map("spike", [("sigma", strength), ("q", shape)]),
            Noise::Dropout => map("dropout", [("p", shape)]),
            Noise::Student => map("student", [(tailed, strength), ("nu", shape)]),
            Noise::Pareto => map("pareto", [(tailed, strength), ("k", shape)]),
        }
    }
}
