//! How each kind of number is rounded for print.

use rug::Rational;

use crate::bounds::{Binding, Origin, Tuning};
use crate::exact::{Real, Side};
use crate::theorem::Domain;

/// Whole numbers up to this size print in full in a terminal.
const SHORT_BITS: u32 = 64;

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

pub(super) fn value_of(binding: &Binding, tuning: Option<&Tuning>, digits: u32) -> String {
    as_tuned(binding, tuning)
        .map_or_else(|| decimal_of(binding, None, digits), |(value, tuning)| tuned(value, tuning, digits))
}

/// The same, but never as a fraction.
pub(super) fn decimal_of(binding: &Binding, tuning: Option<&Tuning>, digits: u32) -> String {
    let (digits, side) = safe_rounding(binding, tuning, digits);
    let entries: Vec<String> = binding.value.iter().map(|value| readable(value, digits, side)).collect();
    if binding.symbol.domain == Domain::Vector { format!("[{}]", entries.join(",")) } else { entries.concat() }
}
