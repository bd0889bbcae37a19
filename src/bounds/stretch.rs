//! Stretches of admissible values, and how to write a value without moving it into or out of one.

use rug::Rational;

use super::axis::borders_zero;
use super::{Remark, Tuning};
use crate::exact::{DIGITS, Decimal, Real, Side};

/// The most stretches that are spelt out.
const MAX_LISTED: usize = 6;
/// The most digits that are added to those asked for. The search resolves no more.
const FURTHER_DIGITS: u32 = DIGITS + 12;

/// An interval of admissible values. Its limits are admissible themselves, and none means the end of the type.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub min: Option<Rational>,
    pub max: Option<Rational>,
    /// Whether it is one irrational number, which both limits only approximate.
    pub irrational: bool,
    /// Whether it was shown to have no gap, and to end where it does.
    pub settled: bool,
}

impl Stretch {
    fn contains(&self, value: &Rational) -> bool {
        self.min.as_ref().is_none_or(|min| min <= value) && self.max.as_ref().is_none_or(|max| value <= max)
    }

    fn only_value(&self) -> Option<&Rational> {
        self.min.as_ref().filter(|_| self.min == self.max)
    }
}

impl Tuning {
    /// The digits and the side to which a value can be rounded and stay in its stretch, or stay inadmissible. There
    /// are more digits than asked for where that takes more. None if only the fraction itself will do.
    pub fn rounding(&self, value: &Rational, digits: u32) -> Option<(u32, Side)> {
        let place = |value: &Rational| self.stretches.iter().position(|stretch| stretch.contains(value));
        let own = place(value);
        if own.is_some_and(|index| self.stretches[index].irrational) {
            return Some((digits, Side::Nearest));
        }
        let is_above = own.is_none() && self.max.as_ref().is_some_and(|max| value > max);
        let sides = if is_above { [Side::Up, Side::Down] } else { [Side::Down, Side::Up] };
        let stays = |&(digits, side): &(u32, Side)| {
            let rounded = Decimal::of_rational(value, digits, side).to_rational();
            rounded.is_some_and(|rounded| {
                self.domain.is_none_or(|domain| domain.contains(&rounded)) && place(&rounded) == own
            })
        };
        // Right beside a limit, a value may lie in no stretch and be admissible all the same.
        let further = if own.is_some() { FURTHER_DIGITS } else { 0 };
        let in_full = value.numer().significant_bits() + value.denom().significant_bits();
        let is_exact = |&(digits, side): &(u32, Side)| {
            Decimal::of_rational(value, digits, side).to_rational().as_ref() == Some(value)
        };
        let mut roundings = (digits..=digits + further).flat_map(|digits| sides.map(|side| (digits, side)));
        roundings.find(stays).or_else(|| Some((in_full, Side::Down)).filter(is_exact))
    }

    /// A value as a decimal or else as a fraction, admissible if and only if the value is.
    pub fn written(&self, value: &Rational, digits: u32) -> String {
        self.rounding(value, digits)
            .map_or_else(|| value.to_string(), |(digits, side)| Real::from(value).rounded(digits, side))
    }

    /// The stretches to report. Where there are many, those that were only sampled say little, and are left out.
    pub fn listed(&self) -> impl Iterator<Item = &Stretch> {
        self.stretches.iter().filter(|stretch| stretch.settled || self.stretches.len() <= MAX_LISTED)
    }

    /// The admissible values in words, rounded inward.
    pub fn range(&self, digits: u32) -> String {
        let listed: Vec<String> = self.listed().take(MAX_LISTED).map(|own| self.in_words(own, digits)).collect();
        match self.stretches.len() {
            0 => format!("no {}", self.name),
            1..=MAX_LISTED => listed.join(" or "),
            _ if listed.is_empty() => format!("many separate stretches of {}", self.name),
            _ => format!("{}, or further values", listed.join(" or ")),
        }
    }

    fn in_words(&self, stretch: &Stretch, digits: u32) -> String {
        let name = &self.name;
        if let Some(only) = stretch.only_value() {
            return format!("{name} = {}{}", self.written(only, digits), if stretch.irrational { "..." } else { "" });
        }
        let limits = |digits| {
            let limit = |limit: &Rational| {
                if borders_zero(limit) { ("0".to_owned(), "") } else { (self.written(limit, digits), "=") }
            };
            [&stretch.min, &stretch.max].map(|own| own.as_ref().map(limit))
        };
        let apart = (digits..=digits + FURTHER_DIGITS).map(limits).find(|[min, max]| min != max);
        match apart.unwrap_or_else(|| limits(digits)) {
            [Some((min, from)), Some((max, to))] => format!("{min} <{from} {name} <{to} {max}"),
            [Some((min, from)), None] => format!("{name} >{from} {min}"),
            [None, Some((max, to))] => format!("{name} <{to} {max}"),
            [None, None] => format!("any {name}"),
        }
    }

    pub(super) fn remarks(&self) -> impl Iterator<Item = Remark> {
        let lone = self.listed().take(MAX_LISTED).filter_map(|stretch| match stretch.only_value()? {
            only if stretch.irrational => Some(Remark::OnlyIrrational(only.clone())),
            only => self.rounding(only, DIGITS).is_none().then(|| Remark::OnlyFraction(only.clone())),
        });
        let sampled = [(self.range_sampled, Remark::RangeSampled), (self.best_sampled, Remark::BestSampled)];
        lone.chain(sampled.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)))
    }
}
