//! The line along which one parameter varies: the points to try on it, and where a comparison changes its truth.

use std::collections::BTreeSet;

use rug::ops::Pow;
use rug::{Float, Rational};

use super::{Origin, Setting};
use crate::error::Result;
use crate::exact::{Precision, Real, Side, simplest_between};
use crate::formula::{Kind, Operator, Term};
use crate::graph::Graph;
use crate::theorem::Domain;

/// The scan covers sizes from `10^-REACH` to `10^REACH`.
const REACH: i32 = 4096;
/// An irrational root is enclosed to this many bits, which is enough for a tie at the highest precision.
pub(super) const ROOT_BITS: u32 = Precision::MAX_BITS / 2 + 800;
/// The secant method needs about 12 steps for that.
const MAX_SECANTS: usize = 30;

/// How closely a search looks.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub digits: u32,
    /// How many spans may be enclosed to show that nothing lies between the points that were tried.
    pub spans: usize,
    /// Whether a lone irrational value counts as admissible. No run can be given one.
    pub irrational: bool,
}

impl Effort {
    pub fn new(digits: u32) -> Self {
        // Closing in on one point takes some seven spans for each digit.
        Self { digits, spans: 1500 + 30 * digits as usize, irrational: false }
    }
}

pub(super) struct Axis<'a> {
    pub setting: &'a Setting<'a>,
    pub symbol: usize,
    pub domain: Domain,
    pub effort: Effort,
}

/// A number that no fraction equals.
#[derive(Clone, Debug)]
pub(super) struct Irrational {
    pub near: Rational,
    pub enclosure: Real,
}

/// Whether a value is the nearest to zero that a search tries. A limit there stands for `> 0` or `< 0`.
pub(super) fn borders_zero(value: &Rational) -> bool {
    !value.is_zero()
        && value.denom().significant_bits() > 3 * REACH as u32
        && *value.as_abs() <= Rational::from(10).pow(-REACH)
}

/// The root of a smooth function that lies between two close points, by the secant method.
pub(super) fn root_between(
    function: impl Fn(&Rational, Precision) -> Result<Real>,
    from: &Rational,
    to: &Rational,
) -> Result<Option<Irrational>> {
    let precision = Precision::bits(Precision::MAX_BITS);
    let at = |point: &Rational| Ok(function(point, precision)?.to_rational(ROOT_BITS / 2, Side::Nearest));
    let (mut before, mut point) = (from.clone(), to.clone());
    let mut earlier = at(&before)?;
    for _ in 0..MAX_SECANTS {
        let Some((old, new)) = earlier.zip(at(&point)?).filter(|(old, new)| old != new) else { break };
        let rough = |value: Rational| Float::with_val(ROOT_BITS + 500, value);
        let step = rough(before - &point) * &new / rough(old - &new);
        let Some(near) = (rough(point.clone()) - step).to_rational().filter(|near| from <= near && near <= to) else {
            break;
        };
        let margin = near.clone().abs() >> ROOT_BITS;
        if Rational::from(&near - &point).abs() <= margin {
            let enclosure = Real::from(near.clone() - &margin).hull(&(margin + &near).into(), precision);
            return Ok(Some(Irrational { near, enclosure }));
        }
        (before, point, earlier) = (point, near, Some(new));
    }
    Ok(None)
}

impl<'a> Axis<'a> {
    pub fn new(setting: &'a Setting<'a>, symbol: usize, effort: Effort) -> Self {
        Self { setting, symbol, domain: setting.theorem.symbols[symbol].domain, effort }
    }

    /// Near a smooth minimum or a double root, values differ by the square of the distance, so they need twice the
    /// digits.
    pub fn precision(&self) -> Precision {
        Precision::for_digits(2 * (self.effort.digits + 12))
    }

    pub fn at(&self, value: &Rational) -> Setting<'_> {
        self.setting.with(self.symbol, value, Origin::Given)
    }

    /// The relative width at which a search stops.
    pub fn resolution(&self) -> Rational {
        Rational::from(10).pow(-(self.effort.digits as i32 + 12))
    }

    pub fn grid(&self) -> BTreeSet<Rational> {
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
        let bits = Precision::for_digits(self.effort.digits + 12).bits;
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
    pub fn gap(&self, comparison: &Term, value: &Rational, precision: Precision) -> Result<Real> {
        let (setting, mut graph) = (self.at(value), Graph::new(precision));
        let sides = setting.lowering(&mut graph).sides(comparison)?;
        Ok(graph.sub(&sides.small, &sides.large).number().cloned().unwrap_or(Real::Undefined))
    }

    /// Points that pin down where a comparison changes its truth between `a` and `b`: one on each side, and then
    /// the exact root if it is rational.
    pub fn edge(&self, comparison: &Term, mut a: Rational, mut b: Rational) -> Result<Vec<Rational>> {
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

    /// The single comparisons in the conditions that depend on the parameter, with `==` taken as `<=`.
    pub fn comparisons(&self, conditions: &[&Term]) -> Vec<Term> {
        let (mut comparisons, mut opened) = (Vec::new(), BTreeSet::new());
        let mut pending: Vec<&Term> = conditions.iter().rev().copied().collect();
        while let Some(condition) = pending.pop() {
            match condition.kind {
                Kind::Infix(Operator::And | Operator::Or) => pending.extend(condition.args.iter().rev()),
                Kind::Define(index) if condition.args.is_empty() => {
                    pending.extend(opened.insert(index).then(|| &self.setting.theorem.program.defines[index].body));
                }
                _ if !self.setting.reach(condition).contains(&self.symbol) => {}
                Kind::Infix(Operator::Equal) => {
                    comparisons.push(condition.like(Kind::Infix(Operator::AtMost), condition.args.clone()));
                }
                _ => comparisons.push(condition.clone()),
            }
        }
        comparisons
    }
}
