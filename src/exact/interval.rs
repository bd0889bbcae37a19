//! Intervals with MPFR endpoints. Every operation rounds its lower end down and its upper end up.
//!
//! An infinite endpoint means "no limit on this side"; only `[inf, inf]` and its negative are infinity itself. A NaN
//! endpoint means undefined. Where an interval straddles the edge of a function's domain, the result encloses the
//! values on the part inside.

use std::cmp::Ordering;

use rug::float::{Round, Special};
use rug::ops::{AddAssignRound, AssignRound, Pow};
use rug::{Float, Integer, Rational};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Interval {
    lo: Float,
    hi: Float,
}

/// An MPFR function that works in place with a rounding direction.
pub(super) type Rounded = fn(&mut Float, Round) -> Ordering;

fn down<T>(bits: u32, value: T) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, Round::Down).0
}

fn up<T>(bits: u32, value: T) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, Round::Up).0
}

impl Interval {
    pub(super) fn enclosing(value: &Rational, bits: u32) -> Self {
        // MPFR would divide by 1 at full length.
        if value.is_integer() {
            return Self { lo: down(bits, value.numer()), hi: up(bits, value.numer()) };
        }
        Self { lo: down(bits, value), hi: up(bits, value) }
    }

    pub(super) fn between(lo: f64, hi: f64) -> Self {
        Self { lo: Float::with_val(53, lo), hi: Float::with_val(53, hi) }
    }

    pub(super) fn pi(bits: u32) -> Self {
        Self { lo: down(bits, rug::float::Constant::Pi), hi: up(bits, rug::float::Constant::Pi) }
    }

    pub(super) fn lo(&self) -> &Float {
        &self.lo
    }

    pub(super) fn hi(&self) -> &Float {
        &self.hi
    }

    pub(super) fn point(value: &Float) -> Self {
        Self { lo: value.clone(), hi: value.clone() }
    }

    pub(super) fn is_infinity(&self) -> bool {
        self.lo.is_infinite() && self.lo == self.hi
    }

    pub(super) fn hull(&self, other: &Self) -> Self {
        Self { lo: self.least(other).lo, hi: self.greatest(other).hi }
    }

    pub(super) fn least(&self, other: &Self) -> Self {
        let pick = |a: &Float, b: &Float| if a < b { a.clone() } else { b.clone() };
        Self { lo: pick(&self.lo, &other.lo), hi: pick(&self.hi, &other.hi) }
    }

    pub(super) fn greatest(&self, other: &Self) -> Self {
        let pick = |a: &Float, b: &Float| if a > b { a.clone() } else { b.clone() };
        Self { lo: pick(&self.lo, &other.lo), hi: pick(&self.hi, &other.hi) }
    }

    pub(super) fn negated(&self) -> Self {
        Self { lo: -self.hi.clone(), hi: -self.lo.clone() }
    }

    pub(super) fn abs(&self) -> Self {
        match (self.lo >= 0, self.hi <= 0) {
            (true, _) => self.clone(),
            (_, true) => self.negated(),
            _ => Self { lo: Float::new(53), hi: self.greatest(&self.negated()).hi },
        }
    }

    pub(super) fn plus(&self, other: &Self, bits: u32) -> Self {
        Self { lo: down(bits, &self.lo + &other.lo), hi: up(bits, &self.hi + &other.hi) }
    }

    pub(super) fn minus(&self, other: &Self, bits: u32) -> Self {
        Self { lo: down(bits, &self.lo - &other.hi), hi: up(bits, &self.hi - &other.lo) }
    }

    pub(super) fn times(&self, other: &Self, bits: u32) -> Self {
        // Zero times an endpoint that only says "no limit" is zero.
        let product = |a: &Float, b: &Float, round| match a.is_zero() || b.is_zero() {
            true => Float::new(bits),
            false => Float::with_val_round(bits, a * b, round).0,
        };
        let span = |(a, b), (c, d)| Self { lo: product(a, b, Round::Down), hi: product(c, d, Round::Up) };
        let (a, b, c, d) = (&self.lo, &self.hi, &other.lo, &other.hi);
        match (*a >= 0, *b <= 0, *c >= 0, *d <= 0) {
            (true, _, true, _) => span((a, c), (b, d)),
            (true, _, _, true) => span((b, c), (a, d)),
            (true, ..) => span((b, c), (b, d)),
            (_, true, true, _) => span((a, d), (b, c)),
            (_, true, _, true) => span((b, d), (a, c)),
            (_, true, ..) => span((a, d), (a, c)),
            (_, _, true, _) => span((a, d), (b, d)),
            (_, _, _, true) => span((b, c), (a, c)),
            _ => span((a, d), (a, c)).hull(&span((b, c), (b, d))),
        }
    }

    /// The sum of bounded intervals times finite doubles, with no allocation for each term.
    pub(super) fn combination(terms: &[(f64, &Self)], bits: u32) -> Self {
        let [mut lo, mut hi, mut product] = [bits; 3].map(Float::new);
        for &(factor, term) in terms {
            let ends = if factor < 0.0 { [&term.hi, &term.lo] } else { [&term.lo, &term.hi] };
            for (total, end, round) in [(&mut lo, ends[0], Round::Down), (&mut hi, ends[1], Round::Up)] {
                product.assign_round(end * factor, round);
                total.add_assign_round(&product, round);
            }
        }
        Self { lo, hi }
    }

    pub(super) fn over(&self, other: &Self, bits: u32) -> Self {
        if other.hi < 0 {
            return self.negated().over(&other.negated(), bits);
        }
        if other.lo < 0 {
            return Self::between(f64::NEG_INFINITY, f64::INFINITY);
        }
        let nearest = other.lo.as_abs();
        let lo = if self.lo >= 0 { down(bits, &self.lo / &other.hi) } else { down(bits, &self.lo / &*nearest) };
        let hi = if self.hi <= 0 { up(bits, &self.hi / &other.hi) } else { up(bits, &self.hi / &*nearest) };
        Self { lo, hi }
    }

    /// The image under an increasing function whose domain starts at `edge`.
    pub(super) fn increasing(&self, function: Rounded, edge: f64, bits: u32) -> Self {
        let mut image = Self { lo: down(bits, &self.lo), hi: up(bits, &self.hi) };
        if image.lo < edge && image.hi >= edge {
            image.lo = down(bits, edge);
        }
        function(&mut image.lo, Round::Down);
        function(&mut image.hi, Round::Up);
        image
    }

    /// The image under sine or cosine, which move no faster than their argument.
    pub(super) fn wave(&self, function: Rounded, bits: u32) -> Self {
        let (width, whole) = (up(bits, &self.hi - &self.lo), Self::between(-1.0, 1.0));
        if self.is_infinity() {
            return Self::point(&Float::with_val(53, Special::Nan));
        }
        if width >= 2 || self.lo.get_exp().is_some_and(|exponent| exponent > 8 * bits as i32) {
            return whole;
        }
        let mut at_start = Self::point(&Float::with_val(bits.max(self.lo.prec()), &self.lo));
        function(&mut at_start.lo, Round::Down);
        function(&mut at_start.hi, Round::Up);
        let image = at_start.plus(&Self { lo: -width.clone(), hi: width }, bits);
        image.greatest(&Self::point(&whole.lo)).least(&Self::point(&whole.hi))
    }

    /// The image under a nondecreasing function that needs no rounding.
    pub(super) fn stepped(&self, function: fn(Float) -> Float) -> Self {
        Self { lo: function(self.lo.clone()), hi: function(self.hi.clone()) }
    }

    /// The power with a positive whole exponent.
    pub(super) fn to_the(&self, exponent: &Integer, bits: u32) -> Self {
        let base = if exponent.is_even() { self.abs() } else { self.clone() };
        Self { lo: down(bits, (&base.lo).pow(exponent)), hi: up(bits, (&base.hi).pow(exponent)) }
    }

    /// The power of a nonnegative base. It is monotone in each argument, so its extremes lie at corners.
    pub(super) fn power(&self, exponent: &Self, bits: u32) -> Self {
        if self.hi < 0 {
            return Self::point(&Float::with_val(53, Special::Nan));
        }
        let base = self.greatest(&Self::between(0.0, 0.0));
        let corner = |a: &Float, b: &Float| Self { lo: down(bits, a.pow(b)), hi: up(bits, a.pow(b)) };
        let side = |a: &Float| corner(a, &exponent.lo).hull(&corner(a, &exponent.hi));
        side(&base.lo).hull(&side(&base.hi))
    }

    /// Whether the ends agree to `bits` bits.
    pub(super) fn is_narrow(&self, bits: u32) -> bool {
        let width = up(53, &self.hi - &self.lo) << bits;
        self.lo == self.hi || (width.is_finite() && width <= self.abs().lo)
    }

    /// Whether the ends agree to `bits` bits, or both lie within `2^-bits` of zero.
    pub(super) fn is_tiny(&self, bits: u32) -> bool {
        self.is_narrow(bits) || (self.lo <= 0 && self.hi >= 0 && self.abs().hi << bits <= 1)
    }

    pub(super) fn middle(&self) -> Float {
        Float::with_val(self.lo.prec().max(self.hi.prec()) + 1, &self.lo + &self.hi) >> 1
    }
}
