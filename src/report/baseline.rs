//! Compares the results of `verify` with those of an earlier run, as that printed them in JSON.

use std::path::Path;

use rug::Rational;
use serde_json::Value;

use super::terminal::printable;
use super::verify::row_json;
use super::wording;
use crate::analysis::CheckRow;
use crate::error::{Error, Result};
use crate::exact::parse_number;
use crate::spec::{newer_format, read_file};

/// The share by which a measure may move, unless the user gives another.
const TOLERANCE: (u32, u32) = (1, 1_000_000);

pub(crate) struct Baseline {
    rows: Vec<Value>,
    statements: Vec<Value>,
}

fn exact(number: &Value) -> Option<Rational> {
    parse_number(&number.as_number()?.to_string()).ok()
}

/// Whether two numbers differ by more than this share of the larger. Anything else must be equal.
fn differ(old: &Value, new: &Value, share: &Rational) -> bool {
    match exact(old).zip(exact(new)) {
        Some((old, new)) => Rational::from(&old - &new).abs() > old.abs().max(new.abs()) * share,
        None => old != new,
    }
}

/// Whether the intervals of two rows have a number in common. An end that is not a number is infinite.
fn overlap(old: &Value, new: &Value) -> bool {
    let reaches = |a: &Value, b: &Value| {
        exact(&a["interval"][0]).zip(exact(&b["interval"][1])).is_none_or(|(low, high)| low <= high)
    };
    old["interval"].is_array() && new["interval"].is_array() && reaches(old, new) && reaches(new, old)
}

fn changes_in_row(old: &Value, new: &Value, tolerance: &Rational) -> Vec<String> {
    // The worst of many runs or samples has no interval, so it can be compared only on the same draws.
    let same_draws = old["seed"] == new["seed"] && old["runs"] == new["runs"];
    let is_extreme = old["runs"] != 1 && !differ(&old["interval"][0], &old["interval"][1], &(1, 1_000_000_000).into());
    let is_comparable = same_draws || !is_extreme;
    let is_of_a_sample = !is_comparable && old["mean"].is_null();
    let mut fields = vec![("the verdict", "/verdict", Rational::new())];
    if !is_of_a_sample {
        let exactly = [
            ("the bound", "/bound"),
            ("the claimed T", "/steps"),
            ("the least step", "/tune/min"),
            ("the step limit", "/tune/max"),
        ];
        fields.extend(exactly.map(|(name, pointer)| (name, pointer, Rational::new())));
    }
    if is_comparable {
        fields.push(("the steps needed", "/needed", tolerance.clone()));
        fields.extend((!overlap(old, new)).then(|| ("the measure", "/measured", tolerance.clone())));
    }
    let change = |(name, pointer, share): (&str, &str, Rational)| {
        let [old, new] = [old, new].map(|row| row.pointer(pointer).unwrap_or(&Value::Null));
        let [before, after] = [old, new].map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        differ(old, new, &share).then(|| format!("{name} went from {before} to {after}"))
    };
    fields.into_iter().filter_map(change).collect()
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{} is not a baseline: {cause}", path.display()))
                .with_help("make one with `boundcheck verify --format json`")
        };
        let document: Value = serde_json::from_str(&read_file(path)?).map_err(|cause| refusal(&cause))?;
        newer_format(&path.display().to_string(), document["format"].as_u64().unwrap_or(0))?;
        let is_result = |row: &Value| ["theorem", "check", "verdict"].iter().all(|field| row[field].is_string());
        match document["results"].as_array().filter(|rows| !rows.is_empty() && rows.iter().all(is_result)) {
            Some(rows) => Ok(Self {
                rows: rows.clone(),
                statements: document["statements"].as_array().cloned().unwrap_or_default(),
            }),
            None => Err(refusal(&"it does not hold results of `verify`")),
        }
    }

    /// One sentence for each change. Checks that are new are no change, and those of one name are paired in order.
    ///
    /// A tolerance says that the measure may move, so with one the method is judged by its measure and not its text.
    pub fn changes(&self, rows: &[CheckRow<'_>], tolerance: Option<&Rational>) -> Vec<String> {
        let (mut unpaired, mut changes) = (wording::statements(rows), Vec::new());
        for old in &self.statements {
            let Some(position) = unpaired.iter().position(|new| new["theorem"] == old["theorem"]) else { continue };
            let found = wording::changes(old, &unpaired.remove(position), tolerance.is_none());
            let theorem = old["theorem"].as_str().unwrap_or_default();
            changes.extend(found.into_iter().map(|change| printable(&format!("{theorem}: {change}"))));
        }
        let mut unpaired: Vec<Value> = rows.iter().map(|row| row_json(row.outcome)).collect();
        let tolerance = &tolerance.cloned().unwrap_or_else(|| TOLERANCE.into());
        for old in &self.rows {
            let position =
                unpaired.iter().position(|new| new["theorem"] == old["theorem"] && new["check"] == old["check"]);
            let found = match position {
                Some(position) => changes_in_row(old, &unpaired.remove(position), tolerance),
                None => vec!["the check has vanished".to_owned()],
            };
            let [theorem, check] = ["theorem", "check"].map(|field| old[field].as_str().unwrap_or_default());
            changes.extend(found.into_iter().map(|change| printable(&format!("{theorem}, {check}: {change}"))));
        }
        changes
    }
}
