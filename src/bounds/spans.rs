//! The spans of a parameter that a search has yet to settle, and its budget.

use std::collections::VecDeque;

use rug::Rational;

/// A span is near if it comes within this many binary orders of magnitude, or 1e16 times, of a landmark.
const NEAR_BITS: i64 = 54;
/// The operations of a formula that cost as much as the other work on a span.
const OPERATIONS_PER_SPAN: usize = 50;

/// Spans come out in the order in which they went in. Those far from every landmark come last, and get a tenth of the
/// budget: over thousands of orders of magnitude, even a formula as plain as `h/(1 + h)` is hard to enclose.
pub(super) struct Spans {
    landmarks: Vec<i64>,
    /// The near spans and the far ones.
    queues: [VecDeque<(Rational, Rational)>; 2],
    budgets: [usize; 2],
    current: usize,
}

/// About the binary logarithm of a number's size.
pub(super) fn magnitude(value: &Rational) -> i64 {
    match value.is_zero() {
        true => i64::MIN,
        false => i64::from(value.numer().significant_bits()) - i64::from(value.denom().significant_bits()),
    }
}

impl Spans {
    /// The number 1 is always a landmark. A formula of many `operations` gets fewer spans than `budget`.
    pub fn new<'a>(budget: usize, operations: usize, landmarks: impl Iterator<Item = &'a Rational>) -> Self {
        let landmarks = landmarks.filter(|value| !value.is_zero()).map(magnitude).chain([0]).collect();
        let budget = budget * OPERATIONS_PER_SPAN / operations.max(OPERATIONS_PER_SPAN);
        Self { landmarks, queues: Default::default(), budgets: [budget, budget / 10], current: 0 }
    }

    pub fn push(&mut self, from: &Rational, to: &Rational) {
        let [a, b] = [from, to].map(magnitude);
        let least = if from.cmp0() == to.cmp0() { a.min(b) } else { i64::MIN };
        let near = self.landmarks.iter().any(|mark| least <= mark + NEAR_BITS && a.max(b) >= mark - NEAR_BITS);
        if from < to {
            self.queues[usize::from(!near)].push_back((from.clone(), to.clone()));
        }
    }

    pub fn pop(&mut self) -> Option<(Rational, Rational)> {
        self.current = (0..2).find(|&queue| self.budgets[queue] > 0 && !self.queues[queue].is_empty())?;
        self.spend(1);
        self.queues[self.current].pop_front()
    }

    /// Charges further work on the last span, counted in spans.
    pub fn spend(&mut self, spans: usize) {
        self.budgets[self.current] = self.budgets[self.current].saturating_sub(spans);
    }

    /// The spans that are left, near or far.
    pub fn unsettled(&self) -> impl Iterator<Item = &(Rational, Rational)> {
        self.queues.iter().flatten()
    }

    /// Whether every near span was settled.
    pub fn is_complete(&self) -> bool {
        self.queues[0].is_empty()
    }
}
