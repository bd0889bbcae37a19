//! The values of the tuned parameter that meet a theorem's conditions.
//!
//! Conditions are arbitrary formulas, so the limits are found by search: each comparison is scanned over all orders
//! of magnitude, and each change of its truth is narrowed by exact bisection. A limit is reported as the outermost
//! value that was itself found admissible, so rounding it inward can never leave the range.

use std::collections::BTreeSet;

use rug::ops::Pow;
use rug::{Float, Rational};

use super::minimum::Curve;
use super::{Origin, Setting};
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side, simplest_between};
use crate::formula::{Kind, Operator, Term};
use crate::graph::Graph;
use crate::theorem::Domain;

/// The scan covers sizes from `10^-REACH` to `10^REACH`.
const REACH: i32 = 4096;

/// The line along which one parameter varies.
pub(super) struct Axis<'a> {
    pub setting: &'a Setting<'a>,
    pub symbol: usize,
    pub domain: Domain,
    pub digits: u32,
}

/// An interval of admissible values, as the points of it that were tried, in order.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub points: Vec<Rational>,
    /// Whether a condition ends it below, and above. If none does, it runs to the end of the parameter's type.
    pub limited: [bool; 2],
    /// The points at which the two sides of a comparison are exactly equal.
    roots: BTreeSet<Rational>,
}

impl Piece {
    pub fn spans(&self, value: &Rational) -> bool {
        self.points.first() <= Some(value) && Some(value) <= self.points.last()
    }

    /// An end as a value to use: itself if the limit is attained there, and otherwise a decimal just inside.
    pub fn usable(&self, end: &Rational, upper: bool, digits: u32) -> Rational {
        let inside = Decimal::of_rational(end, digits, if upper { Side::Down } else { Side::Up }).to_rational();
        inside
            .filter(|inside| !self.roots.contains(end) && !end.is_integer() && self.spans(inside))
            .unwrap_or(end.clone())
    }

    pub fn limit(&self, upper: bool) -> Option<&Rational> {
        if upper { self.points.last() } else { self.points.first() }.filter(|_| self.limited[usize::from(upper)])
    }
}

impl Axis<'_> {
    pub fn at(&self, value: &Rational) -> Setting<'_> {
        self.setting.with(self.symbol, value, Origin::Given)
    }

    /// The relative width at which a search stops.
    pub fn resolution(&self) -> Rational {
        Rational::from(10).pow(-(self.digits as i32 + 12))
    }

    fn grid(&self) -> BTreeSet<Rational> {
        let far =
            std::iter::successors(Some(16), |exponent| Some(exponent * 2)).take_while(|&exponent| exponent <= REACH);
        let sizes: Vec<Rational> =
            (0..=12).chain(far).flat_map(|e| [e, -e]).map(|e| Rational::from(10).pow(e)).collect();
        let below_one = [1, 2, 4, 8, 40].map(|e| 1 - Rational::from(10).pow(-e)).into_iter();
        let mirrored = sizes.iter().map(|size| -size.clone()).chain([Rational::new()]);
        let all = mirrored.chain(sizes.iter().cloned()).chain(below_one.filter(|_| self.domain == Domain::Fraction));
        all.chain(self.setting.get(self.symbol).cloned()).filter(|value| self.domain.contains(value)).collect()
    }

    /// A short number near `fraction` of the way from `a` to `b`: on a log scale if they are far apart.
    pub fn between(&self, a: &Rational, b: &Rational, fraction: f64) -> Option<Rational> {
        let bits = Precision::for_digits(self.digits + 12).bits;
        let (from, to) = (Float::with_val(bits, a), Float::with_val(bits, b));
        let point = match Float::with_val(64, &to / &from) {
            ratio if ratio.is_normal() && ratio > 0 && !(0.25..=4.0).contains(&ratio) => ratio.pow(fraction) * from,
            _ => (to - &from) * fraction + from,
        };
        let point = point.to_rational()?;
        let point = if self.domain.is_whole() { point.round() } else { point };
        let width = Rational::from(b - a).abs();
        let wide =
            width > self.resolution() * a.clone().abs().max(b.clone().abs()) && width > Rational::from(10).pow(-REACH);
        ((wide || self.domain.is_whole()) && point > *a.min(b) && point < *a.max(b)).then_some(point)
    }

    /// The difference of a comparison's two sides, with the sign that makes it hold when negative.
    fn gap(&self, comparison: &Term, value: &Rational, precision: Precision) -> Result<Real> {
        let (setting, mut graph) = (self.at(value), Graph::new(precision));
        let sides = setting.lowering(&mut graph).sides(comparison)?;
        Ok(graph.sub(&sides.small, &sides.large).number().cloned().unwrap_or(Real::Undefined))
    }

    /// Points that pin down where a comparison changes its truth between `a` and `b`: one on each side, and then
    /// the exact root if it is rational.
    fn edge(&self, comparison: &Term, mut a: Rational, mut b: Rational) -> Result<Vec<Rational>> {
        let exact = Precision::bits(2048);
        let around = |root: Rational| {
            let step = if self.domain.is_whole() { 1.into() } else { self.resolution() * root.clone().abs() };
            vec![root.clone() - &step, root.clone() + step, root]
        };
        // Most limits are linear in the parameter, and then the secant lands on them.
        if let (Real::Exact(at_a), Real::Exact(at_b)) =
            (self.gap(comparison, &a, exact)?, self.gap(comparison, &b, exact)?)
            && at_a != at_b
        {
            let root = (a.clone() * &at_b - b.clone() * &at_a) / (at_b - at_a);
            if self.domain.contains(&root) && self.gap(comparison, &root, exact)?.is(0) {
                return Ok(around(root));
            }
        }
        let truth_at_a = self.at(&a).holds(comparison)?;
        while let Some(middle) = self.between(&a, &b, 0.5) {
            let end = if self.at(&middle).holds(comparison)? == truth_at_a { &mut a } else { &mut b };
            *end = middle;
        }
        let simple = simplest_between(&a, &b);
        let is_root = self.domain.contains(&simple) && self.gap(comparison, &simple, exact)?.is(0);
        Ok(if is_root { around(simple) } else { vec![a, b] })
    }

    pub fn pieces(&self, conditions: &[&Term]) -> Result<Vec<Piece>> {
        let (mut points, mut roots) = (self.grid(), BTreeSet::new());
        for comparison in conditions.iter().flat_map(|condition| self.comparisons(condition)) {
            let mut scan: Vec<Rational> = points.iter().cloned().collect();
            let truths = |scan: &[Rational]| {
                scan.iter().map(|value| self.at(value).holds(&comparison)).collect::<Result<Vec<_>>>()
            };
            let mut found = truths(&scan)?;
            if !found.contains(&true) {
                // It may still hold on a stretch between two points of the scan.
                let gap = |value: &Rational, precision| self.gap(&comparison, value, precision);
                points.extend(Curve::new(self, &gap).least(&scan)?);
                scan = points.iter().cloned().collect();
                found = truths(&scan)?;
            }
            for index in (1..scan.len()).filter(|&index| found[index - 1] != found[index]) {
                let edge = self.edge(&comparison, scan[index - 1].clone(), scan[index].clone())?;
                roots.extend(edge.get(2).cloned());
                points.extend(edge.into_iter().filter(|value| self.domain.contains(value)));
            }
        }
        let admissible = |value: &Rational| {
            let setting = self.at(value);
            conditions.iter().try_fold(true, |all, condition| Ok(all && setting.holds(condition)?))
        };
        let judged = points.into_iter().map(|value| Ok((admissible(&value)?, value))).collect::<Result<Vec<_>>>()?;
        let runs: Vec<_> = judged.chunk_by(|a, b| a.0 == b.0).collect();
        let piece = |(index, run): (usize, &&[(bool, Rational)])| Piece {
            points: run.iter().map(|(_, value)| value.clone()).collect(),
            limited: [index > 0, index + 1 < runs.len()],
            roots: roots.clone(),
        };
        Ok(runs.iter().enumerate().filter(|(_, run)| run[0].0).map(piece).collect())
    }

    /// The single comparisons in a condition that depend on the parameter, with `==` taken as `<=`.
    fn comparisons(&self, condition: &Term) -> Vec<Term> {
        match condition.kind {
            Kind::Infix(Operator::And | Operator::Or) => {
                condition.args.iter().flat_map(|part| self.comparisons(part)).collect()
            }
            _ if !self.setting.reach(condition).contains(&self.symbol) => Vec::new(),
            Kind::Infix(Operator::Equal) => {
                let mut comparison = condition.clone();
                comparison.kind = Kind::Infix(Operator::AtMost);
                vec![comparison]
            }
            _ => vec![condition.clone()],
        }
    }
}
