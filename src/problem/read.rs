//! Reads a problem's numbers, and checks their shapes.

use rug::Rational;

use crate::error::Result;
use crate::exact::{parse_count, read_number};
use crate::spec::{Numbers, ProblemSpec, Text};

pub(super) const MAX_DIMENSION: usize = 100_000;
/// The most bits in the numerator and the denominator of an entry, together. That is some 2400 digits.
const MAX_BITS: u32 = 8192;

/// A number of which a problem may have very many.
fn entry(text: &Text) -> Result<Rational> {
    let is_modest = |value: &Rational| value.numer().significant_bits() + value.denom().significant_bits() <= MAX_BITS;
    such_that(text, "a number that takes at most 2400 digits to write out", is_modest)
}

pub(super) fn list(texts: &[Text]) -> Result<Vec<Rational>> {
    texts.iter().map(entry).collect()
}

/// A list of `len` numbers. `near` is blamed if it is empty.
pub(super) fn row(texts: &[Text], len: usize, near: &Text) -> Result<Vec<Rational>> {
    if texts.len() != len {
        let place = texts.get(len).or(texts.last()).unwrap_or(near);
        return Err(place.error(format!("expected {len} numbers in this list, found {}", texts.len())));
    }
    list(texts)
}

/// A list of `len` numbers, or one number for them all.
pub(super) fn vector(numbers: &Numbers, len: usize) -> Result<Vec<Rational>> {
    match numbers {
        Numbers::One(text) => Ok(vec![entry(text)?; len]),
        Numbers::Many(texts) => row(texts, len, &texts[0]),
    }
}

/// The dimension that `dim` or `x0` shows.
pub(super) fn dimension(spec: &ProblemSpec) -> Result<usize> {
    match &spec.dim {
        Some(dim) => parse_count(dim, MAX_DIMENSION).map_err(|cause| dim.error(cause)),
        None => Ok(spec.x0.as_ref().map_or(1, |start| start.texts().len())),
    }
}

pub(super) fn required<'a, T>(value: &'a Option<T>, key: &str, spec: &ProblemSpec) -> Result<&'a T> {
    value.as_ref().ok_or_else(|| spec.family.error(format!("a `{}` problem needs the key `{key}`", spec.family)))
}

/// A required list that is not empty.
pub(super) fn filled<'a, T>(value: &'a Option<Vec<T>>, key: &str, spec: &ProblemSpec) -> Result<&'a [T]> {
    match required(value, key, spec)? {
        items if items.is_empty() => Err(spec.family.error(format!("`{key}` is empty"))),
        items => Ok(items),
    }
}

/// A number that meets a condition, which `wanted` puts in words.
pub(super) fn such_that(text: &Text, wanted: &str, holds: impl Fn(&Rational) -> bool) -> Result<Rational> {
    let value = read_number(text)?;
    if holds(&value) { Ok(value) } else { Err(text.error(format!("this must be {wanted}, not {text}"))) }
}

/// Refuses a key that this kind does not take. `given` has each key that some kind takes, with its value.
pub(super) fn only_keys(what: &str, keys: &[&str], given: &[(&str, Option<&Text>)]) -> Result<()> {
    let Some((key, Some(text))) = given.iter().find(|(key, text)| text.is_some() && !keys.contains(key)) else {
        return Ok(());
    };
    let takes = if keys.is_empty() { "no other key".to_owned() } else { keys.join(", ") };
    Err(text.error(format!("{what} has no `{key}`")).with_help(format!("it takes: {takes}")))
}

/// The value of a key that this kind needs.
pub(super) fn needed<'a>(value: &'a Option<Text>, key: &str, what: &str, kind: &Text) -> Result<&'a Text> {
    value.as_ref().ok_or_else(|| kind.error(format!("{what} needs the key `{key}`")))
}

pub(super) fn truth(given: &Option<Text>) -> Result<Option<bool>> {
    let truths = [("true", true), ("false", false), ("yes", true), ("no", false)];
    let choose = |text: &Text| match truths.iter().find(|(word, _)| text.eq_ignore_ascii_case(word)) {
        Some(truth) => Ok(truth.1),
        None => Ok(text.choose("truth value", &truths, |choice| choice.0)?.1),
    };
    given.as_ref().map(choose).transpose()
}
