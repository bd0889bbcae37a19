//! Looks for a counterexample, from nothing but a theorem's statement. docs/refute.md describes the method.
//!
//! The search goes in rounds of independent episodes, each seeded by its number, so a given number of trials gives
//! the same result on any threads. It only proposes: a find counts once `verify` has judged it on fresh seeds.

mod campaign;
mod closeness;
mod conditions;
mod confirm;
mod evolve;
mod families;
mod freeform;
mod hidden;
mod hunt;
mod lifted;
mod notes;
mod rates;
mod records;
mod rounds;
mod score;
mod shrink;
mod stored;
mod summands;
mod witness;

use std::sync::Arc;

use rug::Rational;

pub(crate) use campaign::Refutation;
pub(crate) use rates::Growth;
pub(crate) use records::Sighting;
pub(crate) use stored::ShardResults;
pub(crate) use witness::Judged;

use crate::bounds::Setting;
use crate::exact::{Precision, Real};
use crate::graph::Graph;
use crate::instance::{Instance, Item, Target};
use crate::theorem::{Domain, Property, Theorem};
use closeness::{Reading, Scoring};
use score::Scored;
use summands::Summands;

/// The time that a search has goes first to searching, and the rest to what it reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Searching,
    Reporting,
}

/// Keeps a search's time, and hears how far it has come.
pub(crate) trait Watch: Sync {
    /// Infinite if only the trials are limited.
    fn seconds_left(&self, stage: Stage) -> f64;

    /// `ratio` is the largest so far of the claim's measure to its bound.
    fn reached(&self, trials: u64, ratio: Option<f64>);

    /// A find is about to be confirmed, which takes about so many seconds and is not cut short.
    fn confirming(&self, seconds: f64);
}

/// What is searched, and for how long.
#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub theorem: &'a Theorem,
    /// The values that the user gave.
    fixed: Vec<(usize, Vec<Rational>)>,
    dimension: Option<usize>,
    seed: u64,
    trials: Option<u64>,
    /// The chance allowed of a false `violated`.
    error_level: f64,
    watch: &'a dyn Watch,
    summands: Arc<Summands>,
    /// Set once it is known that no sample can be shown to break the claim.
    avoids_samples: bool,
}

/// What a request sets for each of its searches.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub seed: u64,
    pub trials: Option<u64>,
    pub error_level: f64,
}

impl<'a> Search<'a> {
    pub fn new(
        theorem: &'a Theorem,
        fixed: Vec<(usize, Vec<Rational>)>,
        dimension: Option<usize>,
        Effort { seed, trials, error_level }: Effort,
        watch: &'a dyn Watch,
    ) -> Self {
        Self {
            theorem,
            fixed,
            dimension,
            seed,
            trials,
            error_level,
            watch,
            summands: Arc::new(Summands::of(theorem)),
            avoids_samples: false,
        }
    }

    fn should_stop(&self) -> bool {
        self.watch.seconds_left(Stage::Searching) <= 0.0
    }

    fn assumes(&self, property: Property) -> bool {
        self.theorem.assumptions().any(|assumption| assumption.property == property)
    }

    /// Whether the claim's bound has `O(..)` in it.
    fn is_of_a_rate(&self) -> bool {
        self.theorem.claim.order.is_some()
    }

    fn is_fixed(&self, symbol: usize) -> bool {
        self.fixed.iter().any(|(fixed, _)| *fixed == symbol)
    }

    /// The place of a constant that the theorem's assumptions bring.
    fn constant(&self, name: &str) -> Option<usize> {
        self.theorem.symbols.iter().position(|symbol| symbol.name == name && symbol.is_constant())
    }

    fn fixed_value(&self, symbol: usize) -> Option<f64> {
        self.fixed.iter().find(|(fixed, _)| *fixed == symbol).map(|(_, value)| value[0].to_f64())
    }

    fn fixed_constant(&self, name: &str) -> Option<f64> {
        self.fixed_value(self.constant(name)?)
    }

    /// The default of a parameter that its file keeps there, if that is the same in every instance.
    fn fixed_default(&self, symbol: usize) -> Option<Vec<Real>> {
        let is_kept = self.theorem.symbols[symbol].fixed && !self.is_fixed(symbol);
        let default = self.theorem.program.defaults[symbol].as_ref().filter(|_| is_kept)?;
        let value = Setting::new(self.theorem, None).lowering(&mut Graph::new(Precision::BASE)).term(default).ok()?;
        value.known().map(<[Real]>::to_vec)
    }

    fn fixed_steps(&self) -> Option<u64> {
        let symbol = self.theorem.symbols.iter().position(|symbol| symbol.name == "T")?;
        self.fixed_value(symbol).or_else(|| Some(self.fixed_default(symbol)?[0].to_f64())).map(|steps| steps as u64)
    }

    fn fixed_dimension(&self) -> Option<usize> {
        let defaults = self.theorem.program.vector_symbols.iter().filter_map(|&symbol| self.fixed_default(symbol));
        let mut lengths = self.fixed.iter().map(|(_, value)| value.len()).chain(defaults.map(|value| value.len()));
        lengths.find(|len| *len > 1).or(self.dimension)
    }

    /// Whether the user has set a large size, and with it a cost that no candidate can avoid.
    fn has_a_fixed_size(&self) -> bool {
        let symbols = self.theorem.symbols.iter().enumerate().filter(|(_, symbol)| symbol.domain.is_whole());
        let is_large = |symbol| self.fixed_value(symbol).is_some_and(|size| size > 100.0);
        self.dimension.is_some() || symbols.into_iter().any(|(index, symbol)| symbol.fixed || is_large(index))
    }

    /// The most steps to allow: these, unless the user has fixed more.
    fn room_for(&self, steps: u64) -> u64 {
        self.fixed_steps().map_or(steps, |fixed| steps.max(fixed.saturating_mul(2).min(10_000_000)))
    }

    /// An instance with only the fixed values.
    fn blank(&self, target: Target) -> Instance {
        let item = |symbol: usize, value: &[Rational]| {
            Item::of_value(value, self.theorem.symbols[symbol].domain == Domain::Vector)
        };
        let mut instance = Instance { target, problem: None, values: Vec::new(), indices: Vec::new() };
        self.fixed.iter().for_each(|(symbol, value)| instance.set(*symbol, item(*symbol, value)));
        instance
    }
}
