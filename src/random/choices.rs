//! Seeded choices of searches and samplers, which no run depends on.

use super::mix;

/// A stream of random numbers for choices that are made one at a time.
#[derive(Clone, Debug)]
pub(crate) struct Random {
    key: u64,
    count: u64,
}

impl Random {
    pub fn new(seed: u64, index: u64) -> Self {
        Self { key: mix(seed, index), count: 0 }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.count += 1;
        (mix(self.key, self.count) % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Roughly standard normal.
    pub fn bell(&mut self) -> f64 {
        (0..3).map(|_| self.below(1 << 30) as f64 / f64::from(1 << 29) - 1.0).sum()
    }
}
