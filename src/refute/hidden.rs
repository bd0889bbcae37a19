//! The constant of an `O(..)` may depend on the symbols under `hides`, so a search of the claim holds them still.

use rug::Rational;

use super::Search;
use super::evolve::{Focus, Outing};
use super::families::Sketch;
use crate::exact::Side;
use crate::instance::Target;
use crate::random::Random;
use crate::theorem::{Domain, Symbol};

/// The sets of values that are tried, and the trials that each gets to show that some instance is admissible.
const ATTEMPTS: u64 = 12;
const TRIALS: f64 = 24.0;

/// An ordinary value, times a power of two.
fn ordinary(symbol: &Symbol, doublings: i32) -> Rational {
    let half = Rational::from((1, 2)) >> doublings.abs();
    match symbol.domain {
        Domain::Count | Domain::CountFromOne => Rational::from(4) << doublings.max(-2),
        Domain::Fraction | Domain::Share | Domain::UnitInterval => half,
        Domain::Moment => half + 1u8,
        _ if symbol.safe == Some(Side::Down) => half / 2u8,
        _ => Rational::from(1) << doublings,
    }
}

impl Search<'_> {
    /// The same search with a value for each hidden symbol, and the trials that it took to find admissible ones.
    pub(super) fn with_hidden_values(&self, allowed: f64) -> (Self, f64) {
        let hidden = self.theorem.claim.order.iter().flat_map(|order| &order.hidden);
        let open = Vec::from_iter(
            hidden.copied().filter(|&symbol| !self.is_fixed(symbol) && !self.theorem.symbols[symbol].fixed),
        );
        let (mut search, mut trials) = (self.clone(), 0.0);
        for attempt in (0..ATTEMPTS).take_while(|_| !open.is_empty() && !self.should_stop()) {
            let mut random = Random::new(self.seed, u64::MAX - attempt);
            let mut value = |symbol: usize| {
                ordinary(
                    &self.theorem.symbols[symbol],
                    if attempt == 0 { 0 } else { random.choose(&[-6, -3, -1, 0, 0, 2]) },
                )
            };
            search.fixed =
                self.fixed.iter().cloned().chain(open.iter().map(|&symbol| (symbol, vec![value(symbol)]))).collect();
            let (kinds, mut outing) = (search.kinds().0, Outing::new(&search, TRIALS.min(allowed - trials), random));
            let mut is_admissible = false;
            while !is_admissible && !outing.is_over() {
                let sketch = Sketch::random(&search, &kinds, Target::Claim, &mut outing.random);
                is_admissible = outing.sample(sketch, Focus::Whole, 3).reading.is_some();
            }
            trials += outing.haul.trials.ceil();
            if is_admissible {
                break;
            }
        }
        (search, trials)
    }
}
