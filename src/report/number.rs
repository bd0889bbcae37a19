//! How each kind of number is rounded for print.

use rug::Rational;

use crate::bounds::{Binding, Origin, Tuning};
use crate::exact::{DIGITS, Decimal, Precision, Real, Side};
use crate::theorem::Domain;

/// Whole numbers up to this size print in full in a terminal.
const SHORT_BITS: u32 = 64;
/// The most digits that go into keeping a value apart from 1, and a ratio.
const MOST_DIGITS: u32 = 60;
const RATIO_DIGITS: u32 = 6;
/// A ratio that exceeds 1 by less is a tie, as runs in doubles give it.
const ROUNDING: f64 = 1e-12;
/// A value that someone typed is printed as it is, if it has at most this many digits.
const TYPED_DIGITS: u32 = DIGITS - 1;

/// A number that is known exactly or to enough digits. A whole one prints in full.
pub(super) fn in_full(value: &Real, digits: u32, side: Side) -> String {
    value.integer().map_or_else(|| value.rounded(digits, side), ToString::to_string)
}

/// The same for a person, who has no use for hundreds of digits unless they were asked for.
pub(super) fn readable(value: &Real, digits: u32, side: Side) -> String {
    match value.integer() {
        Some(whole) if whole.significant_bits() <= SHORT_BITS && !whole.is_divisible_u(10_000_000) => whole.to_string(),
        Some(whole) if whole.is_zero() => "0".to_owned(),
        _ => value.rounded(digits, side),
    }
}

/// The digits that keep a number apart from 1, where a factor, a probability or a ratio changes its meaning. None if
/// that takes more than `most`.
fn digits_apart_from_one(value: &Real, digits: u32, most: u32, side: Side) -> Option<u32> {
    let one = Real::whole(1);
    let is_apart = value.surely_below(&one) || one.surely_below(value);
    (digits..=most.max(digits)).find(|&digits| !is_apart || value.rounded(digits, side) != "1")
}

/// The same as `readable`, with more digits where fewer would make it 1.
pub(super) fn faithful(value: &Real, digits: u32, side: Side) -> String {
    readable(value, digits_apart_from_one(value, digits, MOST_DIGITS, side).unwrap_or(digits), side)
}

/// A measure over its bound. One that exceeds 1 never prints as 1, unless by so little that doubles could explain it.
pub(super) fn ratio(value: &Real, digits: u32) -> String {
    let excess = value.minus(&Real::whole(1), Precision::BASE);
    match digits_apart_from_one(value, digits, RATIO_DIGITS, Side::Nearest) {
        Some(digits) => value.rounded(digits, Side::Nearest),
        None if excess.to_f64() > ROUNDING => format!("1+{}", excess.rounded(1, Side::Nearest)),
        None => "1".to_owned(),
    }
}

/// A value of the tuned parameter, written so that it stays admissible, or stays inadmissible.
pub(super) fn tuned(value: &Rational, tuning: &Tuning, digits: u32) -> String {
    tuning
        .rounding(value, digits)
        .map_or_else(|| value.to_string(), |(digits, side)| readable(&value.into(), digits, side))
}

/// The same as digits and a side, where a fraction cannot be written.
pub(super) fn decimal_rounding(value: &Rational, tuning: &Tuning, digits: u32) -> (u32, Side) {
    tuning.rounding(value, digits).unwrap_or((digits, Side::Nearest))
}

fn as_tuned<'a>(binding: &'a Binding, tuning: Option<&'a Tuning>) -> Option<(&'a Rational, &'a Tuning)> {
    binding.value[0].exact().zip(tuning.filter(|tuning| tuning.name == binding.symbol.name))
}

/// The digits and the side to which a symbol's value can be rounded so that the printed one is still true, or still
/// admissible.
pub(super) fn safe_rounding(binding: &Binding, tuning: Option<&Tuning>, digits: u32) -> (u32, Side) {
    match as_tuned(binding, tuning) {
        Some((value, tuning)) => decimal_rounding(value, tuning, digits),
        None if binding.origin == Origin::Target => (digits, Side::Up),
        None => (digits, binding.symbol.safe.unwrap_or(Side::Nearest)),
    }
}

/// A symbol's value for a person. It has more digits than asked for where rounding would change its meaning.
pub(super) fn value_of(binding: &Binding, tuning: Option<&Tuning>, digits: u32) -> String {
    let was_typed = matches!(binding.origin, Origin::Given | Origin::FirstCheck);
    let needed = |entry: &Real| {
        let is_exact = |&digits: &u32| {
            Decimal::of(entry, digits, Side::Nearest).and_then(|own| own.to_rational()).as_ref() == entry.exact()
        };
        let sides = [Side::Down, Side::Up].map(|side| digits_apart_from_one(entry, digits, MOST_DIGITS, side));
        let typed = Some(TYPED_DIGITS).filter(|digits| was_typed && is_exact(digits));
        sides.into_iter().chain([typed]).flatten().max()
    };
    let digits = binding.value.iter().filter_map(needed).fold(digits, u32::max);
    as_tuned(binding, tuning)
        .map_or_else(|| decimal_of(binding, None, digits), |(value, tuning)| tuned(value, tuning, digits))
}

/// The same, but never as a fraction.
pub(super) fn decimal_of(binding: &Binding, tuning: Option<&Tuning>, digits: u32) -> String {
    let (digits, side) = safe_rounding(binding, tuning, digits);
    let entries: Vec<String> = binding.value.iter().map(|value| readable(value, digits, side)).collect();
    if binding.symbol.domain == Domain::Vector { format!("[{}]", entries.join(",")) } else { entries.concat() }
}
