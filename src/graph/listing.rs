//! Draws that are written out one outcome at a time, so that a random run becomes several plain ones.

use rug::Rational;

use super::{Draw, Graph, Value};

/// The outcome that is being written out.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    /// For each choice, the option that is taken. Choices past the end take the first.
    taken: Vec<usize>,
    /// For each choice so far, how many options it had.
    options: Vec<usize>,
    /// The probability of those choices.
    pub weight: Value,
}

impl Listing {
    pub fn new(taken: Vec<usize>) -> Self {
        Self { taken, options: Vec::new(), weight: Value::whole(1) }
    }

    fn choose(&mut self, options: usize) -> usize {
        self.options.push(options);
        self.taken.resize(self.taken.len().max(self.options.len()), 0);
        self.taken[self.options.len() - 1] %= options;
        self.taken[self.options.len() - 1]
    }

    /// The choices of the outcome after this one, if there is one.
    pub fn successor(&self) -> Option<Vec<usize>> {
        let place = (0..self.options.len()).rfind(|&place| self.taken[place] + 1 < self.options[place])?;
        Some([&self.taken[..place], &[self.taken[place] + 1]].concat())
    }

    /// So many different numbers from 1 to `len`, in the order of their choice, and the number of ways to choose them.
    fn arrangement(&mut self, count: usize, len: usize) -> (Vec<usize>, rug::Integer) {
        let mut left = Vec::from_iter(1..=len);
        let ways = (len - count + 1..=len).map(rug::Integer::from).product();
        ((0..count).map(|_| left.remove(self.choose(left.len()))).collect(), ways)
    }
}

impl Graph {
    /// The sum of the products of these pairs.
    pub fn weighted_sum(&mut self, pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
        pairs.into_iter().fold(Value::whole(0), |total, (weight, value)| {
            let share = self.mul(&weight, &value);
            self.add(&total, &share)
        })
    }

    /// What a draw comes to in the outcome that is being written out. None if there is none, or if the draw has a density.
    pub(super) fn listed(&mut self, draw: Draw, args: &[&Value], len: usize) -> Option<Value> {
        let mut listing = self.listing.clone()?;
        let one_in = |ways: rug::Integer| Value::from(Rational::from(ways).recip());
        let (value, chance) = match draw {
            Draw::Pick(count) => (Value::whole(1 + listing.choose(count)), one_in(count.into())),
            Draw::Coin if listing.choose(2) == 0 => (Value::whole(1), args[0].clone()),
            Draw::Coin => (Value::whole(0), self.sub(&Value::whole(1), args[0])),
            Draw::Shuffle => {
                let (order, ways) = listing.arrangement(len, len);
                (order.into_iter().map(Rational::from).collect(), one_in(ways))
            }
            Draw::Subset(count) => {
                let (kept, ways) = listing.arrangement(count, len);
                ((1..=len).map(|place| Rational::from(u8::from(kept.contains(&place)))).collect(), one_in(ways))
            }
            Draw::Uniform | Draw::Normal => return None,
        };
        listing.weight = self.mul(&listing.weight, &chance);
        self.listing = Some(listing);
        Some(value)
    }
}
