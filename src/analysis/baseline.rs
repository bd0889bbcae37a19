//! Compares the results of `verify` or of `prove` with those of an earlier run. Both are taken as JSON has them, to the digit.

use std::path::Path;

use rug::Rational;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::exact::parse_number;
use crate::spec::{FORMAT, newer_format, read_file, typed};

/// Unless the user gives a tolerance, a measure may move by one part in this many.
const TOLERANCE_PARTS: u32 = 1_000_000;
/// In a stored statement, the labels of a method's lines start with this.
pub(crate) const METHOD_LABEL: &str = "the method's";
/// The same for the lines of a proof.
pub(crate) const PROOF_LABEL: &str = "the proof line";

/// The fields `results` and `statements` of `verify --format json`, or of `prove`.
pub(crate) struct Baseline {
    pub rows: Vec<Value>,
    pub statements: Vec<Value>,
}

#[derive(Debug)]
pub(crate) struct Change {
    pub theorem: String,
    pub difference: Difference,
}

#[derive(Debug)]
pub(crate) enum Difference {
    /// A part of the statement was reworded, added or removed.
    Statement {
        label: String,
        old: Option<String>,
        new: Option<String>,
    },
    Result {
        check: String,
        field: Field,
        old: Value,
        new: Value,
    },
    Vanished {
        check: String,
    },
}

/// The fields of a row that are compared.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Verdict,
    Bound,
    Steps,
    LeastStep,
    StepLimit,
    Needed,
    Measured,
    ClaimVerdict,
    Scope,
    WorstCase,
}

impl Field {
    fn of(self, row: &Value) -> &Value {
        match self {
            Self::Verdict => &row["verdict"],
            Self::Bound => &row["bound"],
            Self::Steps => &row["steps"],
            Self::LeastStep => &row["tune"]["min"],
            Self::StepLimit => &row["tune"]["max"],
            Self::Needed => &row["needed"],
            Self::Measured => &row["measured"],
            Self::ClaimVerdict => &row["claim_verdict"],
            Self::Scope => &row["scope"],
            Self::WorstCase => &row["worst_case"]["upper"],
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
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

/// Whether a row's measure is a mean over the runs.
fn is_a_mean(row: &Value) -> bool {
    !row["mean"].is_null() || row["is_a_mean"] == true
}

/// Those of these fields that have values.
fn only(row: &Value, fields: &[&str]) -> Map<String, Value> {
    let given = fields.iter().filter(|&&field| !matches!(row[field], Value::Null | Value::Bool(false)));
    given.map(|&field| (field.to_owned(), row[field].clone())).collect()
}

/// The parts of a row that a comparison reads.
fn compared(row: &Value) -> Value {
    let (mut own, parts): (_, &[(&str, &[&str])]) = match key(row) {
        "given" => (
            only(row, &["theorem", "given", "verdict", "claim_verdict", "scope", "bound"]),
            &[("worst_case", &["upper"])],
        ),
        _ => {
            let fields = [
                "theorem",
                "check",
                "verdict",
                "bound",
                "steps",
                "needed",
                "measured",
                "interval",
                "seed",
                "runs",
                "bound_depends_on_run",
            ];
            (only(row, &fields), &[("tune", &["min", "max"])])
        }
    };
    let parts = parts.iter().map(|(name, fields)| ((*name).to_owned(), only(&row[name], fields)));
    own.extend(parts.filter(|(_, part)| !part.is_empty()).map(|(name, part)| (name, part.into())));
    if let Some(lines) = row["proof"].as_array().filter(|lines| key(row) == "given" && !lines.is_empty()) {
        own.insert("proof".to_owned(), lines.iter().map(|line| only(line, &["name", "verdict", "scope"])).collect());
    }
    own.extend(is_a_mean(row).then(|| ("is_a_mean".to_owned(), true.into())));
    own.into()
}

fn changes_in_row(old: &Value, new: &Value, tolerance: &Rational) -> Vec<Difference> {
    // The worst of many runs or samples has no interval, so it can be compared only on the same draws.
    let same_draws = old["seed"] == new["seed"] && old["runs"] == new["runs"];
    let is_extreme = old["runs"] != 1 && !differ(&old["interval"][0], &old["interval"][1], &(1, 1_000_000_000).into());
    // So can both sides where the bound depends on the run, since the interval is that of their difference.
    let moves_with_the_draws = !same_draws && old["runs"] != 1 && old["bound_depends_on_run"] == true;
    let is_comparable = (same_draws || !is_extreme) && !moves_with_the_draws;
    let is_of_a_sample = !is_comparable && !is_a_mean(old);
    let is_compared = |field: &Field| match field {
        Field::Verdict | Field::ClaimVerdict | Field::Scope | Field::WorstCase => true,
        Field::Bound if moves_with_the_draws => false,
        Field::Bound | Field::Steps | Field::LeastStep | Field::StepLimit => !is_of_a_sample,
        Field::Needed => is_comparable,
        Field::Measured => is_comparable && !overlap(old, new),
    };
    // The last digits of a bound depend on whether doubles, an enclosure or a rational gave it.
    let (check, exactly, rounding) = (text(&old["check"]), Rational::new(), Rational::from((1, 10u64.pow(13))));
    let change = |field: Field| {
        let share = match field {
            Field::Needed | Field::Measured => tolerance,
            Field::Bound => &rounding,
            _ => &exactly,
        };
        let [old, new] = [old, new].map(|row| field.of(row).clone());
        differ(&old, &new, share).then(|| Difference::Result { check: check.clone(), field, old, new })
    };
    let fields = [
        Field::Verdict,
        Field::Bound,
        Field::Steps,
        Field::LeastStep,
        Field::StepLimit,
        Field::Needed,
        Field::Measured,
    ];
    fields.into_iter().filter(is_compared).filter_map(change).collect()
}

/// A line that is new is no change.
fn changes_in_proof(old: &Value, new: &Value, tolerance: &Rational) -> Vec<Difference> {
    let (given, exactly) = (text(&old["given"]), Rational::new());
    let change = |check: &str, field: Field, rows: [&Value; 2]| {
        let [old, new] = rows.map(|row| field.of(row).clone());
        let share = if matches!(field, Field::WorstCase) { tolerance } else { &exactly };
        differ(&old, &new, share).then(|| Difference::Result { check: check.to_owned(), field, old, new })
    };
    let fields = [Field::Verdict, Field::ClaimVerdict, Field::Scope, Field::Bound, Field::WorstCase];
    let mut found = Vec::from_iter(fields.into_iter().filter_map(|field| change(&given, field, [old, new])));
    let [before, after] = [old, new].map(|row| row["proof"].as_array().map_or(&[][..], |lines| lines));
    for line in before {
        let Some(now) = after.iter().find(|own| own["name"] == line["name"]) else { continue };
        let name = format!("{given}, {PROOF_LABEL} {}", line["name"]);
        found.extend([Field::Verdict, Field::Scope].into_iter().filter_map(|field| change(&name, field, [line, now])));
    }
    found
}

/// The field that tells a theorem's rows apart.
fn key(row: &Value) -> &'static str {
    if row["claim_verdict"].is_string() && row["given"].is_string() { "given" } else { "check" }
}

/// The parts that differ in more than their spaces and the kind of their dashes. A new line of the proof is no change.
fn changes_in_statement(old: &Value, new: &Value, with_method: bool) -> Vec<Difference> {
    let [old, new] = [old, new].map(|statement| statement["parts"].as_object().cloned().unwrap_or_default());
    let added = new.keys().filter(|label| !old.contains_key(*label) && !label.starts_with(PROOF_LABEL));
    let change = |label: &String| {
        let [old, new] = [&old, &new].map(|parts| parts.get(label).and_then(Value::as_str).map(str::to_owned));
        let [before, after] = [&old, &new]
            .map(|part| part.as_ref().map(|text| String::from_iter(text.chars().filter_map(typed)).replace(' ', "")));
        (before != after).then(|| Difference::Statement { label: label.clone(), old, new })
    };
    let labels = old.keys().chain(added).filter(|label| with_method || !label.starts_with(METHOD_LABEL));
    labels.filter_map(change).collect()
}

impl Baseline {
    /// `command` is the one whose results it must hold.
    pub fn load(path: &Path, command: &str) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{} is not a baseline: {cause}", path.display()))
                .with_help(format!("make one with `boundcheck {command} --save-baseline FILE`"))
        };
        let document: Value = serde_json::from_str(&read_file(path)?).map_err(|cause| refusal(&cause))?;
        newer_format(&path.display().to_string(), document["format"].as_u64().unwrap_or(0))?;
        let is_result = |row: &Value| {
            let is_its_own = (key(row) == "given") == (command == "prove");
            is_its_own && ["theorem", key(row), "verdict"].iter().all(|field| row[field].is_string())
        };
        match document["results"].as_array().filter(|rows| !rows.is_empty() && rows.iter().all(is_result)) {
            Some(rows) => Ok(Self {
                rows: rows.clone(),
                statements: document["statements"].as_array().cloned().unwrap_or_default(),
            }),
            None => Err(refusal(&format!("it does not hold results of `{command}`"))),
        }
    }

    /// As a file, with only the fields that [`Self::changes`] reads.
    pub fn to_text(&self) -> String {
        let rows = Vec::from_iter(self.rows.iter().map(compared));
        let statements = Vec::from_iter(self.statements.iter().map(|own| only(own, &["theorem", "parts"])));
        format!("{:#}\n", json!({"format": FORMAT, "results": rows, "statements": statements}))
    }

    /// Checks that are new are no change, and those of one name are paired in order.
    ///
    /// A tolerance says that the measure may move, so with one the method is judged by its measure and not its text.
    pub fn changes(&self, mut now: Self, tolerance: Option<&Rational>) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut add = |old: &Value, found: Vec<Difference>| {
            changes.extend(found.into_iter().map(|difference| Change { theorem: text(&old["theorem"]), difference }));
        };
        for old in &self.statements {
            if let Some(position) = now.statements.iter().position(|new| new["theorem"] == old["theorem"]) {
                add(old, changes_in_statement(old, &now.statements.remove(position), tolerance.is_none()));
            }
        }
        let tolerance = &tolerance.cloned().unwrap_or_else(|| (1, TOLERANCE_PARTS).into());
        for old in &self.rows {
            let key = key(old);
            let compare = if key == "given" { changes_in_proof } else { changes_in_row };
            match now.rows.iter().position(|new| new["theorem"] == old["theorem"] && new[key] == old[key]) {
                Some(position) => add(old, compare(old, &now.rows.remove(position), tolerance)),
                None => add(old, vec![Difference::Vanished { check: text(&old[key]) }]),
            }
        }
        changes
    }
}
