//! The results of `refute` as JSON.

use serde_json::{Map, Value, json};

use crate::analysis::{Moment, RefuteRow};
use crate::exact::{DIGITS, Real, Side, parse_number};
use crate::refute::{Growth, Judged, Refutation, Sighting};
use crate::report::json;

fn of_yaml(text: Option<&String>) -> Option<Value> {
    serde_yaml::from_str(text?).ok()
}

fn witness(judged: &Judged, line: Option<&str>) -> Value {
    let [left, right] = judged.sides().map(|side| json::rounded(side, Side::Nearest));
    json!({
        "line": line,
        "problem": of_yaml(judged.witness.problem.as_ref()),
        "indices": judged.theorem.checks[0].indices,
        "left": left,
        "right": right,
        "ratio": json::double(judged.ratio()),
        "reason": judged.outcome.reason.to_string(),
        "file": judged.witness.file,
    })
}

fn sighting(own: &Sighting) -> Value {
    let value = |text: &String| match parse_number(text) {
        Ok(number) => json::exact(Some(&Real::from(number)), DIGITS, Side::Nearest),
        Err(_) => of_yaml(Some(text)).into(),
    };
    json!({
        "ratio": json::double(Some(own.ratio)),
        "steps": own.steps,
        "parameters": Map::from_iter(own.values.iter().map(|(name, text)| (name.clone(), value(text)))),
        "problem": of_yaml(own.problem.as_ref()),
    })
}

fn growth(own: &Growth) -> Value {
    json!({
        "along": Map::from_iter(own.along.iter().map(|(name, power)| (name.clone(), json!(power)))),
        "exponent": json::double(Some(own.exponent)),
        "points": Vec::from_iter(own.points.iter().map(sighting)),
    })
}

impl RefuteRow<'_> {
    pub(super) fn json(&self) -> Value {
        let Refutation { trials, best, ratio, details, .. } = &self.refutation;
        let doubles = |entries: &[f64]| entries.iter().map(|&entry| json::double(Some(entry))).collect::<Vec<_>>();
        let moment = |at: &Moment| json!({"step": at.step, "x": doubles(&at.point), "gradient": doubles(&at.gradient), "sides": doubles(&at.sides)});
        let line = |(name, ratio, fallen): (&str, Option<f64>, Option<&Judged>)| {
            let verdict = if fallen.is_some() { "violated" } else { ratio.map_or("undecided", |_| "not-refuted") };
            let witness = fallen.map(|judged| witness(judged, Some(name)));
            json!({"name": name, "ratio": json::double(ratio), "verdict": verdict, "witness": witness})
        };
        let term = |(text, needed): &(String, Option<f64>)| json!({"text": text, "needed": json::double(*needed)});
        let own = json!({
            "verdict": self.verdict().name(),
            "ratio": json::double(*ratio),
            "trials": trials,
            "witness": best.as_ref().map(|judged| witness(judged, self.line_name())),
            "proof": Vec::from_iter(self.lines().map(line)),
            "growth": details.growth.as_ref().map(growth),
            "terms": Vec::from_iter(details.terms.iter().map(term)),
            "long_run": details.long_run.as_ref().map(sighting),
            "notes": Vec::from_iter(self.notes()),
            "trace": Vec::from_iter(self.trace.iter().map(moment)),
        });
        let outcome = best.as_ref().map(|judged| &judged.outcome);
        let (bindings, tuning) =
            (outcome.map_or(&[][..], |own| &own.bindings), outcome.and_then(|own| own.tuning.as_ref()));
        json::row(self.theorem.id(), bindings, tuning, DIGITS, own)
    }
}
