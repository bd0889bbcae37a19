//! Lowers something once for each outcome of its draws, with no loop in the graph.

use super::Lowering;
use crate::graph::Value;
use crate::graph::listing::Listing;

/// The most outcomes that are written out.
const MAX_WRITTEN: usize = 32;

impl Lowering<'_> {
    fn listing<T>(&mut self, choices: Vec<usize>, lower: impl FnOnce(&mut Self) -> T) -> (Listing, T) {
        let (outer, state) = (self.graph.listing.replace(Listing::new(choices)), self.state.clone());
        let result = lower(self);
        self.state = state;
        (std::mem::replace(&mut self.graph.listing, outer).expect("it was set above"), result)
    }

    /// Lowers one outcome, in which each draw takes the next of these choices, modulo its number of options.
    pub fn on_one_outcome<T>(&mut self, choices: Vec<usize>, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.listing(choices, lower).1
    }

    /// Each outcome's probability and result, all from the present state. None if there are too many, or one fails.
    pub fn on_each_outcome<T>(&mut self, mut lower: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<(Value, T)>> {
        let (mut outcomes, mut next) = (Vec::new(), Some(Vec::new()));
        while let Some(choices) = next {
            let (listing, result) = self.listing(choices, &mut lower);
            next = listing.successor();
            outcomes.push((listing.weight, result.filter(|_| outcomes.len() < MAX_WRITTEN)?));
        }
        Some(outcomes)
    }
}
