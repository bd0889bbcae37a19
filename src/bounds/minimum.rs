//! The least value of a formula along one parameter. The search uses no derivatives, so kinks and jumps are fine.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::Excluded;

use rug::Rational;

use super::axis::Axis;
use super::enclosure::Enclosure;
use super::spans::Spans;
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side, simplest_between};

/// The smaller part of the golden section.
const GOLDEN: f64 = 0.381_966_011_250_105_1;
/// How many dips of the fine scan are followed to their bottom.
const DIPS: usize = 3;
/// Another dip must be lower by this share to be looked for.
const DEEPER: f64 = 1e-9;
/// What following one dip to its bottom costs, in spans.
const DESCENT_COST: usize = 40;

type Height<'a> = &'a dyn Fn(&Rational, Precision) -> Result<Real>;

pub(super) struct Curve<'a> {
    axis: &'a Axis<'a>,
    height: Height<'a>,
    known: BTreeMap<(u32, Rational), Real>,
}

impl<'a> Curve<'a> {
    pub fn new(axis: &'a Axis<'a>, height: Height<'a>) -> Self {
        Self { axis, height, known: BTreeMap::new() }
    }

    fn at(&mut self, point: &Rational, precision: Precision) -> Result<Real> {
        let key = (precision.bits, point.clone());
        if !self.known.contains_key(&key) {
            let height = (self.height)(point, precision)?;
            self.known.insert(key.clone(), if height.is_undefined() { Real::infinity() } else { height });
        }
        Ok(self.known[&key].clone())
    }

    /// Compares the heights at two points. Heights that a much higher precision cannot separate are equal.
    pub fn compare(&mut self, a: &Rational, b: &Rational) -> Result<Ordering> {
        for bits in [1, 8].map(|factor| factor * self.axis.precision().bits) {
            let (a, b) = (self.at(a, Precision::bits(bits))?, self.at(b, Precision::bits(bits))?);
            match (a.surely_below(&b), b.surely_below(&a)) {
                (true, _) => return Ok(Ordering::Less),
                (_, true) => return Ok(Ordering::Greater),
                _ if a.surely_at_most(&b) => break,
                _ => {}
            }
        }
        Ok(Ordering::Equal)
    }

    /// The index of the first lowest point, or of zero if that is as low. No precision separates the heights at the
    /// tiniest points from the height at zero.
    fn lowest(&mut self, points: &[Rational]) -> Result<usize> {
        (1..points.len()).try_fold(0, |best, next| {
            let order = self.compare(&points[next], &points[best])?;
            Ok(if order.is_lt() || (order.is_eq() && points[next].is_zero()) { next } else { best })
        })
    }

    /// The lowest point from the first of `points` to the last, which are in order.
    pub fn least(&mut self, points: &[Rational]) -> Result<Option<Rational>> {
        let Some(last) = points.len().checked_sub(1) else { return Ok(None) };
        let mut points = points.to_vec();
        let (floor, ceiling) = (points[0].clone(), points[last].clone());
        // Narrow the order of magnitude, then scan two decades on each side of the best point.
        for _ in 0..4 {
            let best = self.lowest(&points)?;
            let neighbours =
                [best.checked_sub(1), Some(best + 1)].into_iter().flatten().filter_map(|index| points.get(index));
            let dwarfs = |a: &Rational, b: &Rational| *a.as_abs() > b.clone().abs() * 11u8;
            let far = |other: &&Rational| dwarfs(other, &points[best]) || dwarfs(&points[best], other);
            let fractions = |other| {
                (1..8)
                    .filter_map(|eighths| self.axis.between(&points[best], other, f64::from(eighths) / 8.0))
                    .collect::<Vec<_>>()
            };
            let finer: Vec<Rational> = neighbours.filter(far).flat_map(fractions).collect();
            points = points.into_iter().chain(finer).collect::<BTreeSet<_>>().into_iter().collect();
        }
        let center = points[self.lowest(&points)?].clone();
        let ends = [center.clone() / 100u8, center.clone() * 100u8];
        let fine = ends
            .iter()
            .flat_map(|end| (1..16).filter_map(|step| self.axis.between(&center, end, f64::from(step) / 16.0)));
        let fine: Vec<Rational> = fine.filter(|point| floor < *point && *point < ceiling).collect();
        let points: Vec<Rational> = points.into_iter().chain(fine).collect::<BTreeSet<_>>().into_iter().collect();

        let best = self.lowest(&points)?;
        let mut bottoms = vec![self.descend(&points, best)?];
        for index in (1..points.len() - 1).filter(|&index| index != best) {
            let mut below = |other: usize| self.compare(&points[index], &points[other]).map(Ordering::is_lt);
            if bottoms.len() < DIPS && below(index - 1)? && below(index + 1)? {
                bottoms.push(self.descend(&points, index)?);
            }
        }
        let deepest = self.lowest(&bottoms)?;
        Ok(Some(bottoms.swap_remove(deepest)))
    }

    /// Shows that no point of the stretches is lower than `best`, or else moves `best` there. A stretch is given as
    /// some of its points, in order. Returns whether the budget sufficed.
    pub fn confirm(&mut self, enclosure: &Enclosure, stretches: &[&[Rational]], best: &mut Rational) -> Result<bool> {
        let (axis, precision) = (self.axis, self.axis.precision());
        let ends: Vec<[&Rational; 2]> =
            stretches.iter().map(|points| [&points[0], &points[points.len() - 1]]).collect();
        let is_outermost = *best == *ends[0][0] || *best == *ends[ends.len() - 1][1];
        let mut spans = Spans::new(axis.effort.spans, enclosure.size(), (!is_outermost).then_some(&*best).into_iter());
        ends.iter().for_each(|[from, to]| spans.push(from, to));
        let known: BTreeSet<&Rational> = stretches.iter().copied().flatten().collect();
        let mut bottoms = vec![best.clone()];
        while let Some((from, to)) = spans.pop() {
            let height = self.at(best, precision)?;
            let margin = Real::from_f64(DEEPER).times(&Real::norm(std::slice::from_ref(&height), precision), precision);
            let level = if height.is_bounded() { height.minus(&margin, precision).lower() } else { height };
            let heights = enclosure.over(&from, &to).remove(0).value;
            if heights.is_undefined() || level.surely_at_most(&heights) {
                continue;
            }
            let inside: Vec<&Rational> =
                known.range::<Rational, _>((Excluded(&from), Excluded(&to))).copied().collect();
            let cut = bottoms.iter().find(|bottom| from < **bottom && **bottom < to);
            let cut = cut.or(inside.get(inside.len() / 2).copied()).cloned();
            let Some(cut) = cut.or_else(|| axis.between(&from, &to, 0.5)) else { continue };
            // A bottom has only so many digits, and the points that share them may well be lower.
            let is_found = |point: &Rational| {
                let reach = |bottom: &Rational| axis.resolution() * bottom.clone().abs() * 100_000_000_000_000u64;
                !axis.domain.is_whole()
                    && bottoms.iter().any(|bottom| Rational::from(point - bottom).abs() <= reach(bottom))
            };
            if is_found(&from) && is_found(&cut) && is_found(&to) {
                continue;
            }
            if !is_found(&cut) && self.at(&cut, precision)?.surely_below(&level) {
                let bottom = self.descend(&[from.clone(), cut.clone(), to.clone()], 1)?;
                if self.compare(&bottom, best)?.is_lt() {
                    best.clone_from(&bottom);
                }
                bottoms.push(bottom);
                spans.spend(DESCENT_COST);
            }
            spans.push(&from, &cut);
            spans.push(&cut, &to);
        }
        Ok(spans.is_complete())
    }

    /// Golden-section search between the neighbours of `points[index]`.
    fn descend(&mut self, points: &[Rational], index: usize) -> Result<Rational> {
        let (mut lo, mut hi) =
            (points[index.saturating_sub(1)].clone(), points[(index + 1).min(points.len() - 1)].clone());
        let mut best = points[index].clone();
        loop {
            let upward = Rational::from(&hi - &best) > Rational::from(&best - &lo);
            // From an end of the range, one tiny step shows whether the end is the bottom.
            let fraction = if (best == lo || best == hi) && !self.axis.domain.is_whole() { 1e-12 } else { GOLDEN };
            let toward =
                |upward: bool| Some((upward, self.axis.between(&best, if upward { &hi } else { &lo }, fraction)?));
            let Some((upward, probe)) = toward(upward).or_else(|| toward(!upward)) else { break };
            if self.compare(&probe, &best)?.is_lt() {
                *(if upward { &mut lo } else { &mut hi }) = std::mem::replace(&mut best, probe);
            } else {
                *(if upward { &mut hi } else { &mut lo }) = probe;
            }
        }
        if self.axis.domain.is_whole() || (best == points[index] && (index == 0 || index + 1 == points.len())) {
            return Ok(best);
        }
        self.shorten(&best, &lo, &hi, points)
    }

    /// The true minimum if it is a simple fraction, and otherwise a decimal next to it.
    fn shorten(&mut self, best: &Rational, lo: &Rational, hi: &Rational, points: &[Rational]) -> Result<Rational> {
        let margin = self.axis.resolution() * best.clone().abs() * 100_000_000u32;
        let simple = simplest_between(lo, hi);
        let is_simple = simple == simplest_between(&(best.clone() - &margin), &(margin + best));
        let rounded =
            [Side::Down, Side::Up].map(|side| Decimal::of_rational(best, self.axis.effort.digits, side).to_rational());
        let precision = self.axis.precision();
        let bottom = self.at(best, precision)?;
        // Next to a jump, only one side is near the bottom.
        let tolerance = Real::from_f64(1e-6).times(&Real::norm(std::slice::from_ref(&bottom), precision), precision);
        let tolerable = bottom.plus(&tolerance, precision);
        for candidate in is_simple.then_some(simple).into_iter().chain(rounded.into_iter().flatten()) {
            let inside = points.first() <= Some(&candidate) && Some(&candidate) <= points.last();
            if inside && !tolerable.surely_below(&self.at(&candidate, precision)?) {
                return Ok(candidate);
            }
        }
        Ok(best.clone())
    }
}
