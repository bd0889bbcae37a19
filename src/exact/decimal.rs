//! Numbers as people write them: read exactly, and printed rounded to a chosen side.

use std::fmt;

use rug::float::Round;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::Real;
use crate::error::Result;
use crate::spec::Text;

/// The largest decimal exponent that a written number may have.
const MAX_EXPONENT: i64 = 100_000;
/// The most characters of one.
const MAX_LENGTH: usize = 100_000;
/// An enclosure of zero within `2^-bits` prints as 0.
const TIE_BITS: u32 = 100;
/// One that is smaller still comes from an underflow, and may well be positive.
const UNDERFLOW_BITS: u32 = 1 << 20;

/// Which way a number may move when digits are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Down,
    Nearest,
    Up,
}

/// `digits * 10^exponent`, with no trailing zero in `digits`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    digits: Integer,
    exponent: i64,
}

fn power_of_ten(exponent: i64) -> Rational {
    Rational::from(10).pow(exponent as i32)
}

/// Reads `0.1`, `-1e-3`, `10^4`, `10_000` or `1/3`. The error says what is wrong with anything else.
pub(crate) fn parse_number(text: &str) -> std::result::Result<Rational, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("a number has at most {MAX_LENGTH} characters"));
    }
    let Some((top, bottom)) = text.split_once('/') else { return parse_decimal(text.trim(), text) };
    let (top, bottom) = (parse_decimal(top.trim(), text)?, parse_decimal(bottom.trim(), text)?);
    if bottom.is_zero() { Err(format!("`{text}` divides by zero")) } else { Ok(top / bottom) }
}

fn parse_decimal(text: &str, whole_text: &str) -> std::result::Result<Rational, String> {
    let malformed = || format!("`{whole_text}` is not a number such as 0.1, 1e-3 or 1/3");
    let text = text.replace('\u{2212}', "-");
    let text = text.strip_prefix("10^").map_or(text.clone(), |exponent| format!("1e{exponent}"));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let unsigned = |part: &'_ str| part.strip_prefix(['+', '-']).unwrap_or(part).to_owned();
    let is_digits =
        |part: &str| part.split('_').all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()));
    let magnitude = unsigned(mantissa);
    let (before, after) = magnitude.split_once('.').unwrap_or((&magnitude, ""));
    if ![before, after].iter().all(|part| part.is_empty() || is_digits(part)) || !is_digits(&unsigned(exponent)) {
        return Err(malformed());
    }
    let digits: Integer = format!("{before}{after}").replace('_', "").parse().map_err(|_| malformed())?;
    let exponent = exponent.parse::<i64>().ok().filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent));
    let exponent = exponent.ok_or_else(|| format!("the exponent of `{whole_text}` is beyond {MAX_EXPONENT}"))?;
    let value = digits * power_of_ten(exponent - after.replace('_', "").len() as i64);
    Ok(if mantissa.starts_with('-') { -value } else { value })
}

pub(crate) fn read_number(text: &Text) -> Result<Rational> {
    parse_number(text).map_err(|cause| text.error(cause))
}

/// Reads a whole number from 1 to `most`.
pub(crate) fn parse_count(text: &str, most: usize) -> std::result::Result<usize, String> {
    let value = parse_number(text)?;
    let count = value.numer().to_usize().filter(|count| value.is_integer() && (1..=most).contains(count));
    count.ok_or_else(|| format!("expected a whole number from 1 to {most}, found `{text}`"))
}

impl Decimal {
    fn new(mut digits: Integer, exponent: i64) -> Self {
        let zeros = if digits.is_zero() { -exponent } else { digits.remove_factor_mut(&10.into()).into() };
        Self { digits, exponent: exponent + zeros }
    }

    pub fn of_rational(value: &Rational, digits: u32, side: Side) -> Self {
        let (_, _, size) =
            Float::with_val_round(64, value, Round::Zero).0.to_sign_string_exp_round(10, None, Round::Zero);
        let mut exponent = i64::from(size.unwrap_or(0)) - i64::from(digits);
        let mut scaled = value / power_of_ten(exponent);
        // Truncating to a float can fall just short of a power of ten.
        if *scaled.as_abs() >= power_of_ten(digits.into()) {
            (scaled, exponent) = (scaled / 10, exponent + 1);
        }
        let rounded = match side {
            Side::Down => scaled.floor(),
            Side::Nearest => scaled.round(),
            Side::Up => scaled.ceil(),
        };
        Self::new(rounded.into_numer_denom().0, exponent)
    }

    /// Rounds the end of the enclosure that lies on `side`. There is no result if that end is not finite.
    pub fn of(value: &Real, digits: u32, side: Side) -> Option<Self> {
        let interval = match value {
            Real::Exact(value) => return Some(Self::of_rational(value, digits, side)),
            Real::Within(interval) => interval,
            Real::Undefined => return None,
        };
        let (end, round) = match side {
            Side::Down => (interval.lo().clone(), Round::Down),
            Side::Nearest => (interval.middle(), Round::Nearest),
            Side::Up => (interval.hi().clone(), Round::Up),
        };
        let (negative, text, size) = end.to_sign_string_exp_round(10, Some(digits as usize), round);
        let magnitude: Integer = text.parse().ok().filter(|_| end.is_finite())?;
        let exponent = i64::from(size.unwrap_or(0)) - text.len() as i64;
        Some(Self::new(if negative { -magnitude } else { magnitude }, exponent))
    }

    /// Whether every number in the enclosure rounds to the same decimal.
    pub fn is_settled(value: &Real, digits: u32, side: Side) -> bool {
        let (lower, upper) = (Self::of(&value.lower(), digits, side), Self::of(&value.upper(), digits, side));
        value.is_infinite() || (lower.is_some() && lower == upper)
    }

    /// The exact value, unless its exponent is too large to be written in a file.
    pub fn to_rational(&self) -> Option<Rational> {
        (self.exponent.abs() <= 2 * MAX_EXPONENT).then(|| &self.digits * power_of_ten(self.exponent))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.as_abs().to_string();
        let length = digits.len() as i64;
        let point = length + self.exponent;
        let magnitude = if point < -3 || (point > 6 && self.exponent > 0) {
            format!("{}{}{}e{}", &digits[..1], if length > 1 { "." } else { "" }, &digits[1..], point - 1)
        } else if self.exponent >= 0 {
            digits + &"0".repeat(self.exponent as usize)
        } else if point > 0 {
            format!("{}.{}", &digits[..point as usize], &digits[point as usize..])
        } else {
            format!("0.{}{digits}", "0".repeat(-point as usize))
        };
        out.pad(&format!("{}{magnitude}", if self.digits.is_negative() { "-" } else { "" }))
    }
}

impl Real {
    /// Whether it is what an exact tie leaves: a tiny enclosure of zero, whose ends are rounding errors.
    fn is_a_tie(&self) -> bool {
        let has_no_sign = !self.surely_positive() && !self.surely_below(&Self::whole(0));
        has_no_sign && self.is_sharp(TIE_BITS) && !self.is_sharp(UNDERFLOW_BITS)
    }

    /// The number in `digits` digits, or `inf`, `-inf` or `nan`.
    pub fn rounded(&self, digits: u32, side: Side) -> String {
        match (Decimal::of(self, digits, side), self.f64_ends()) {
            _ if self.is_a_tie() => "0".to_owned(),
            (Some(decimal), _) => decimal.to_string(),
            (None, (lo, _)) if lo > f64::NEG_INFINITY => "inf".to_owned(),
            (None, (_, hi)) if hi < f64::INFINITY => "-inf".to_owned(),
            _ => "nan".to_owned(),
        }
    }

    /// The number as a message quotes it.
    pub fn brief(&self) -> String {
        self.rounded(6, Side::Nearest)
    }

    /// This number if it is rational, and otherwise a decimal of `digits` digits on the given side of it.
    pub fn to_rational(&self, digits: u32, side: Side) -> Option<Rational> {
        self.exact().cloned().or_else(|| Decimal::of(self, digits, side)?.to_rational())
    }
}

/// The number from `lo` to `hi` that is quickest to write: a small fraction, perhaps times a power of ten.
pub(crate) fn simplest_between(lo: &Rational, hi: &Rational) -> Rational {
    if hi.is_negative() {
        return -simplest_between(&-hi.clone(), &-lo.clone());
    }
    if !lo.is_positive() {
        return Rational::new();
    }
    let size = |value: &Rational| value.numer().significant_bits() + value.denom().significant_bits();
    let magnitude = Decimal::of_rational(hi, 1, Side::Down).exponent;
    let exponents = std::iter::once(0).chain(magnitude - 2..=magnitude + 2);
    let scaled = exponents.map(power_of_ten).map(|scale| {
        let fraction = least_denominator(Rational::from(lo / &scale), Rational::from(hi / &scale));
        (size(&fraction), fraction * scale)
    });
    scaled.min_by_key(|(size, _)| *size).map_or_else(|| lo.clone(), |(_, value)| value)
}

/// Follows the continued fractions of two positive numbers until they part.
fn least_denominator(mut lo: Rational, mut hi: Rational) -> Rational {
    let mut terms = Vec::new();
    while lo.clone().ceil() > hi {
        let whole = lo.clone().floor();
        (lo, hi) = ((hi - &whole).recip(), (lo - &whole).recip());
        terms.push(whole);
    }
    terms.into_iter().rev().fold(lo.ceil(), |tail, whole| whole + tail.recip())
}
