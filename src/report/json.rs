//! The parts that all JSON output shares. Numbers are written from their decimal text, never through doubles.

use std::cell::Cell;

use serde_json::{Map, Value, json};

use super::number::{decimal_rounding, in_full, safe_rounding};
use crate::bounds::{Binding, Condition, Tuning};
use crate::exact::{DIGITS, Real, Side};
use crate::spec::FORMAT;
use crate::theorem::Domain;

/// The fields whose keys are the user's names, and not ours.
pub const KEYED_BY_NAME: &[&str] =
    &["parameters", "constants", "values", "along", "with", "parts", "failed", "formulas", "overridden"];

thread_local! {
    static WITH_FRACTIONS: Cell<bool> = const { Cell::new(false) };
}

/// Writes JSON in which each number has its exact value beside it, as a host takes it.
pub(crate) fn with_fractions<T>(write: impl FnOnce() -> T) -> T {
    WITH_FRACTIONS.set(true);
    let written = write();
    WITH_FRACTIONS.set(false);
    written
}

pub(super) fn document(rows: impl IntoIterator<Item = Value>) -> String {
    document_with(rows, Map::new())
}

/// A document with further fields after its rows.
pub(super) fn document_with(rows: impl IntoIterator<Item = Value>, further: Map<String, Value>) -> String {
    let fields = [("format".to_owned(), FORMAT.into()), ("results".to_owned(), rows.into_iter().collect())];
    format!("{:#}\n", Value::Object(fields.into_iter().chain(further).collect()))
}

/// A number, or the string `inf`, `-inf` or `nan`.
fn literal(text: String, fraction: Option<&rug::Rational>) -> Value {
    if WITH_FRACTIONS.get() {
        return json!({"$decimal": text, "$fraction": fraction.map(|fraction| format!("{fraction:x}"))});
    }
    text.parse().map_or(Value::String(text), Value::Number)
}

pub(super) fn exact(value: Option<&Real>, digits: u32, side: Side) -> Value {
    value.map_or(Value::Null, |value| literal(in_full(value, digits, side), value.exact()))
}

/// A number from runs, whose digits beyond the 17th mean nothing even if it is whole.
pub(super) fn rounded(value: Option<&Real>, side: Side) -> Value {
    value.map_or(Value::Null, |value| literal(value.rounded(DIGITS, side), value.exact()))
}

pub(super) fn double(value: Option<f64>) -> Value {
    value.map_or(Value::Null, |value| literal(Real::from_f64(value).rounded(DIGITS, Side::Nearest), None))
}

/// The fields that start every row about a theorem, followed by `own`.
pub(super) fn row(theorem: &str, bindings: &[Binding], tuning: Option<&Tuning>, digits: u32, own: Value) -> Value {
    let (mut parameters, mut constants) = (Map::new(), Map::new());
    for binding in bindings {
        let (digits, side) = safe_rounding(binding, tuning, digits);
        let mut entries: Vec<Value> = binding.value.iter().map(|value| exact(Some(value), digits, side)).collect();
        let value = if binding.symbol.domain == Domain::Vector { entries.into() } else { entries.remove(0) };
        match binding.basis() {
            Some(basis) => {
                constants.insert(binding.symbol.name.clone(), json!({"value": value, "basis": basis.name()}))
            }
            None => parameters.insert(binding.symbol.name.clone(), value),
        };
    }
    let mut row = json!({"theorem": theorem, "parameters": parameters, "constants": constants});
    if let (Value::Object(row), Value::Object(own)) = (&mut row, own) {
        row.extend(own);
    }
    row
}

pub(super) fn conditions(conditions: &[Condition]) -> Value {
    conditions
        .iter()
        .map(|condition| json!({"text": condition.text, "holds": condition.holds, "skipped": condition.skipped}))
        .collect()
}

pub(super) fn tuning(tuning: Option<&Tuning>, digits: u32) -> Value {
    tuning.map_or(Value::Null, |tuning| {
        let number = |value: &Option<rug::Rational>| {
            value.as_ref().map_or(Value::Null, |value| {
                let (digits, side) = decimal_rounding(value, tuning, digits);
                exact(Some(&value.into()), digits, side)
            })
        };
        let stretches = tuning.listed().map(|own| json!({"min": number(&own.min), "max": number(&own.max)}));
        let fraction = tuning.best.as_ref().filter(|best| tuning.rounding(best, digits).is_none());
        json!({
            "name": tuning.name,
            "min": number(&tuning.min),
            "max": number(&tuning.max),
            "best": number(&tuning.best),
            "feasible": tuning.feasible,
            "stretches": stretches.collect::<Vec<_>>(),
            "best_fraction": fraction.map(ToString::to_string),
        })
    })
}
