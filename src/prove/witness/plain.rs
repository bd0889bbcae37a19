//! Small problems that stand in where a worst case cannot be interpolated, or not soon: rotations, quadratics with
//! noise, and Huber functions.

use rug::Rational;

use super::class::Class;
use super::{Search, Witness};
use crate::exact::{Precision, Real, Side};
use crate::instance::Item;

/// The number of parts into which an arc or a segment of eigenvalues is cut.
const PARTS: u32 = 16;
/// The most components that are written out.
const MOST_COMPONENTS: usize = 16;

/// The steps of a golden-section search, which leave an error of about 1e-9 at a smooth peak.
const SECTIONS: u32 = 22;

fn root_below(square: Rational) -> Option<Rational> {
    Real::from(square).sqrt(Precision::BASE).to_rational(15, Side::Down)
}

impl Class {
    /// A problem whose components all have this matrix, with a start as far out on the first axis as is allowed.
    fn plain(&self, rows: [[Rational; 2]; 2], noise: Option<&Rational>) -> Option<Item> {
        let by_gap =
            self.gap.as_ref().filter(|_| rows[0][0] > 0).and_then(|gap| root_below(gap.clone() * 2u8 / &rows[0][0]));
        let start = by_gap.into_iter().chain(self.radius.clone()).min().unwrap_or(1.into());
        let count = self.components.as_ref().map_or(Some(1), |count| count.numer().to_usize());
        let matrix = Item::List(rows.iter().map(|row| Item::of_value(row, true)).collect());
        let mut keys = vec![
            ("family", Item::word(if self.is_operator { "linear-operator" } else { "quadratic" })),
            ("matrices", Item::List(vec![matrix; count.filter(|count| *count <= MOST_COMPONENTS)?])),
            ("x0", Item::of_value(&[start, Rational::new()], true)),
        ];
        if let Some(sigma) = noise {
            let direction = Item::List(vec![Item::word(0), Item::word(1)]);
            let own =
                vec![("kind", Item::word("two-point")), ("sigma", Item::exactly(sigma)), ("direction", direction)];
            keys.push(("noise", Item::Map(own)));
        }
        Some(Item::Map(keys))
    }

    /// Complex numbers on the edge of those that are in the class, as maps of the plane: the half circle of radius L,
    /// and the segment with real part mu.
    fn rotations(&self, most: &Rational) -> Vec<[[Rational; 2]; 2]> {
        let least = self.modulus.clone().unwrap_or_default();
        let height = root_below(most.clone().square() - least.clone().square()).unwrap_or_default();
        let mut numbers = Vec::new();
        for share in (0..=PARTS).map(|part| Rational::from((part, PARTS))) {
            let scale = most.clone() / (share.clone().square() + 1u8);
            let (real, imaginary) = ((1u8 - share.clone().square()) * &scale, scale * &share * 2u8);
            numbers.extend([(-real.clone(), imaginary.clone()), (real, imaginary), (least.clone(), share * &height)]);
        }
        numbers.retain(|(real, _)| !self.is_convex || *real >= least);
        numbers.into_iter().map(|(a, b)| [[a.clone(), -b.clone()], [b, a]]).collect()
    }

    /// Curvatures from L down by halves, and mu.
    fn curvatures(&self, most: &Rational) -> Vec<Rational> {
        let halves = (0..PARTS / 2).map(|count| most.clone() >> count);
        halves.filter(|own| self.modulus.as_ref().is_none_or(|least| own > least)).chain(self.modulus.clone()).collect()
    }
}

impl Search<'_> {
    fn replay_plain(&self, rows: [[Rational; 2]; 2], noise: Option<&Rational>) -> Option<Witness> {
        self.statement.replay(self.class.plain(rows, noise).filter(|_| !(self.stop)())?)
    }

    /// Offers the Huber function whose bend ends at `R*2^power`, and gives the measure that it reaches.
    fn try_a_huber_function(&mut self, power: f64) -> Option<f64> {
        let (most, radius) = (self.class.smoothness.as_ref()?, self.class.radius.as_ref()?);
        let knot = Real::from_f64(power.exp2()).to_rational(9, Side::Nearest).filter(|_| !(self.stop)())? * radius;
        let both = |size: Rational| Item::of_value(&[-size.clone(), size], true);
        let keys = vec![
            ("family", Item::word("piecewise")),
            ("knots", both(knot.clone())),
            ("slopes", both(knot * most)),
            ("x0", Item::exactly(radius)),
        ];
        let witness = self.statement.replay(Item::Map(keys))?;
        let lower = witness.lower.as_ref().map(Real::to_f64);
        self.offer(witness);
        lower
    }

    /// One of these is the worst case of many methods on smooth convex functions, whatever the number of steps.
    fn try_huber_functions(&mut self) {
        let tried = (0..PARTS).map(|count| -f64::from(count));
        let reached = tried.filter_map(|power| Some((power, self.try_a_huber_function(power)?)));
        let Some((mut peak, mut height)) = reached.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let (mut low, mut high) = (peak - 1.0, peak + 1.0);
        for _ in 0..SECTIONS {
            let probe = peak + 0.382 * if high - peak > peak - low { high - peak } else { low - peak };
            let mut end = probe;
            if let Some(higher) = self.try_a_huber_function(probe).filter(|own| *own > height) {
                (end, peak, height) = (peak, probe, higher);
            }
            *(if end < peak { &mut low } else { &mut high }) = end;
        }
    }

    /// The start and the noise lie on different axes, so the worst curvature for the start is found without noise.
    pub(super) fn try_plain_problems(&mut self) {
        let Some(most) = self.class.smoothness.clone().filter(Rational::is_positive) else { return };
        let diagonal = |a: &Rational, b: &Rational| [[a.clone(), Rational::new()], [Rational::new(), b.clone()]];
        let matrices = match self.class.is_operator {
            true => self.class.rotations(&most),
            false => self.class.curvatures(&most).iter().map(|own| diagonal(own, &most)).collect(),
        };
        let mut worst: Option<([[Rational; 2]; 2], Witness)> = None;
        for rows in matrices {
            let Some(witness) = self.replay_plain(rows.clone(), None) else { continue };
            if worst.as_ref().is_none_or(|(_, held)| witness.beats(held)) {
                worst = Some((rows, witness.clone()));
            }
            self.offer(witness);
        }
        if !self.class.is_operator && self.class.modulus.is_none() {
            self.try_huber_functions();
        }
        let Some(sigma) = self.class.noise.clone().filter(Rational::is_positive) else { return };
        let rows = worst.map_or_else(|| diagonal(&most, &most), |(rows, _)| rows);
        let flatter =
            self.class.modulus.as_ref().filter(|_| !self.class.is_operator).map(|least| diagonal(&rows[0][0], least));
        for rows in [rows].into_iter().chain(flatter) {
            self.replay_plain(rows, Some(&sigma)).into_iter().for_each(|witness| self.offer(witness));
        }
    }
}
