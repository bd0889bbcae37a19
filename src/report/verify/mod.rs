//! The results of `verify`.

mod table;

use serde_json::{Value, json};

use super::compute::with_inputs;
use super::number::{ratio, readable, value_of};
use super::sheet::{Cell, Sheet};
use super::terminal::glued;
use super::{Format, Style, json, summary, wording};
use crate::analysis::{CheckRow, Overview};
use crate::exact::{DIGITS, Precision, Real, Side};
use crate::theorem::Verdict;
use crate::verify::{LineReport, Outcome, Reason};

pub(super) fn verdict_in_words(outcome: &Outcome) -> String {
    match (outcome.verdict(), outcome.expected) {
        (Verdict::Violated, Verdict::Violated) => "refuted, as expected".to_owned(),
        (Verdict::Holds, Verdict::Holds) if outcome.vacuous => "holds (vacuous)".to_owned(),
        (verdict, Verdict::Holds | Verdict::NotRefuted) => verdict.name().to_owned(),
        (verdict, expected) if verdict == expected => format!("{}, as expected", verdict.name()),
        (verdict, expected) => format!("{}, expected {}", verdict.name(), expected.name()),
    }
}

/// The tuned parameter's value, and the limit that it is nearest to.
fn step_and_limit(outcome: &Outcome, digits: u32) -> [Option<String>; 2] {
    let Some(tuning) = &outcome.tuning else { return [None, None] };
    let step = outcome.bindings.iter().find(|binding| binding.symbol.name == tuning.name);
    let below =
        step.and_then(|step| step.value[0].exact()).zip(tuning.min.as_ref()).is_some_and(|(step, min)| step < min);
    let upper = tuning.max.as_ref().filter(|_| !below).map(|max| readable(&max.into(), digits, Side::Down));
    let lower = || tuning.min.as_ref().map(|min| readable(&min.into(), digits, Side::Up));
    [step.map(|step| value_of(step, Some(tuning), digits)), upper.or_else(lower)]
}

/// The measure with the longer arm of its interval, where that shows.
pub(super) fn measured_with_interval(outcome: &Outcome) -> Option<String> {
    let measured = outcome.claim.measured.as_ref()?;
    let text = measured.rounded(4, Side::Nearest);
    let Some((low, high)) = &outcome.claim.interval else { return Some(text) };
    let arms = [measured.minus(low, Precision::BASE), high.minus(measured, Precision::BASE)];
    let arm = if arms[0].surely_below(&arms[1]) { &arms[1] } else { &arms[0] };
    let shows = arm.over(measured, Precision::BASE).to_f64().abs() > 1e-9;
    Some(if shows { format!("{text} ±{}", arm.rounded(1, Side::Up)) } else { text })
}

pub(super) fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    let is_word =
        |word: &str| ["a", "an", "it", "no"].contains(&word) || word.len() > 2 && word.chars().all(char::is_alphabetic);
    let starts_with_word = text.split_once(' ').is_some_and(|(word, rest)| is_word(word) && !rest.starts_with('='));
    let first = characters.next().map(|first| if starts_with_word { first.to_ascii_uppercase() } else { first });
    format!("{}{}.", first.map(String::from).unwrap_or_default(), characters.as_str().trim_end_matches('.'))
}

fn words(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

fn holding_lines(outcome: &Outcome) -> Option<String> {
    let holding =
        Vec::from_iter(outcome.proof.iter().filter(|line| line.verdict() == Verdict::Holds && line.points > 0));
    let points = holding.iter().map(|line| line.points).min()?;
    let nearest = holding.iter().filter_map(|line| line.ratio).reduce(f64::max);
    let nearest = nearest.map(|own| format!(" (ratio {})", Real::from_f64(own).rounded(3, Side::Nearest)));
    let lines = match holding.len() {
        1 => "1 proof line holds".to_owned(),
        count => format!("{count} proof lines hold"),
    };
    Some(format!("{lines} at {points} point{}{}", if points == 1 { "" } else { "s" }, nearest.unwrap_or_default()))
}

/// What must be said even of a check that passes: lines that do not, what is taken on trust, and warnings.
fn caveats(outcome: &Outcome) -> Vec<String> {
    let others = outcome.proof.iter().filter(|line| line.verdict() != Verdict::Holds);
    let mut notes = Vec::from_iter(others.filter_map(|line| line.reason.as_ref()).map(Reason::to_string));
    notes.retain(|reason| *reason != outcome.reason.to_string());
    if matches!(outcome.reason, Reason::SaysNothing) {
        notes.push(outcome.reason.to_string());
    }
    if !outcome.unproved.is_empty() && outcome.verdict().passes() {
        let premises = words(&outcome.unproved).join(", ");
        notes.push(format!("this rests on {premises}: audited along the runs, not proved"));
    }
    notes.into_iter().chain(words(&outcome.warnings)).collect()
}

/// f before and after runs of which the theorem says nothing.
fn progress(outcome: &Outcome) -> Option<[String; 2]> {
    let (start, end) = outcome.progress.filter(|_| outcome.verdict() == Verdict::NotApplicable)?;
    Some([start, end].map(|value| Real::from_f64(value).rounded(4, Side::Nearest)))
}

/// What a reader needs beside the numbers.
pub(super) fn remarks(outcome: &Outcome) -> Vec<String> {
    let went = progress(outcome).map(|[start, end]| format!("All the same, f went from {start} to {end}."));
    remarks_on_the_claim(outcome).into_iter().chain(went).collect()
}

fn remarks_on_the_claim(outcome: &Outcome) -> Vec<String> {
    let (claim, mut notes) = (&outcome.claim, Vec::new());
    if claim.verdict() != outcome.verdict() {
        notes.push(format!("the final claim itself: {}", claim.verdict().name()));
    }
    if let Some(steps) = claim.steps.as_ref().map(|steps| glued(&format!("T = {}", readable(steps, 4, Side::Up)))) {
        notes.push(claim.needed.as_ref().map_or(
            format!("the theorem gives {steps}, and no step up to the cap met the bound"),
            |needed| {
                let needed = readable(needed, 4, Side::Up);
                format!("the theorem gives {steps}, and the run needs {needed}: the ratio is needed/T")
            },
        ));
    }
    if claim.verdict() == Verdict::NotRefuted {
        notes.push("the bound and the ratio take the constant as 1".to_owned());
    }
    if outcome.vacuous {
        notes.push("the bound is vacuous: the start already meets it".to_owned());
    }
    notes.extend(holding_lines(outcome));
    notes.extend(caveats(outcome).into_iter().filter(|caveat| *caveat != outcome.reason.to_string()));
    notes.iter().map(|note| sentence(note)).collect()
}

/// The count of verdicts, with the theorems that hold a surprise.
pub(super) fn tally(outcomes: &[&Outcome]) -> String {
    let mut surprises: Vec<&str> =
        outcomes.iter().filter(|outcome| !outcome.as_expected()).map(|outcome| &*outcome.theorem).collect();
    surprises.dedup();
    let look = if surprises.is_empty() { String::new() } else { format!(" Look at: {}.", surprises.join(", ")) };
    summary::tally("check", "checks", outcomes.iter().copied().map(verdict_in_words)) + &look
}

fn line_json(line: &LineReport) -> Value {
    let witness = line.witness.as_ref().map(|witness| {
        json!({
            "run": witness.run,
            "step": witness.step,
            "component": witness.component,
            "left": json::rounded(Some(&witness.left), Side::Nearest),
            "right": json::rounded(Some(&witness.right), Side::Nearest),
            "x": witness.point.iter().map(|&entry| json::double(Some(entry))).collect::<Vec<_>>(),
        })
    });
    json!({
        "name": line.name,
        "verdict": line.verdict().name(),
        "ratio": json::double(line.ratio),
        "points": line.points,
        "witness": witness,
        "reason": line.reason.as_ref().map(Reason::to_string),
    })
}

pub(super) fn row_json(outcome: &Outcome) -> Value {
    let (claim, nearest) = (&outcome.claim, |value: Option<&Real>| json::rounded(value, Side::Nearest));
    let own = json!({
        "check": outcome.check,
        "verdict": outcome.verdict().name(),
        "claim_verdict": claim.verdict().name(),
        "expected": outcome.expected.name(),
        "reason": outcome.reason.to_string(),
        "admissible": outcome.admissible,
        "conditions": json::conditions(&outcome.conditions),
        "tune": json::tuning(outcome.tuning.as_ref(), DIGITS),
        "seed": outcome.seed,
        "runs": claim.runs,
        "measured": nearest(claim.measured.as_ref()),
        "mean": nearest(claim.mean.as_ref()),
        "needed": json::exact(claim.needed.as_ref(), DIGITS, Side::Up),
        "steps": json::exact(claim.steps.as_ref(), DIGITS, Side::Up),
        "interval": claim.interval.as_ref().map(|(low, high)| [json::rounded(Some(low), Side::Down), json::rounded(Some(high), Side::Up)]),
        "bound": json::rounded(claim.bound.as_ref(), Side::Up),
        "ratio": nearest(claim.ratio().as_ref()),
        "slack": nearest(claim.slack().as_ref()),
        "least_constant": json::rounded(claim.least_constant(), Side::Up),
        "bound_depends_on_run": outcome.bound_depends_on_the_run,
        "vacuous": outcome.vacuous,
        "assumptions": outcome.assumptions.iter().map(line_json).collect::<Vec<_>>(),
        "proof": outcome.proof.iter().map(line_json).collect::<Vec<_>>(),
        "rests_on": words(&outcome.unproved),
        "progress": outcome.progress.map(|(start, end)| json!({"f_start": json::double(Some(start)), "f_end": json::double(Some(end))})),
        "warnings": words(&outcome.warnings),
    });
    json::row(&outcome.theorem, &outcome.bindings, outcome.tuning.as_ref(), DIGITS, own)
}

fn sheet_row(outcome: &Outcome, format: Format) -> Vec<(String, Cell)> {
    let (claim, digits) = (&outcome.claim, if format == Format::Csv { DIGITS } else { 4 });
    let rounded = |value: Option<&Real>, side| Cell::number(value.map(|value| value.rounded(digits, side)));
    let [step, limit] = step_and_limit(outcome, digits);
    let ratio = match claim.ratio() {
        own if format == Format::Csv => rounded(own.as_ref(), Side::Nearest),
        Some(own) if claim.steps.is_some() => Cell::Text(format!("{} (needed/T)", ratio(&own, digits))),
        own => Cell::number(own.map(|own| ratio(&own, digits))),
    };
    let mut cells = vec![
        ("theorem", Cell::Code(outcome.theorem.clone())),
        ("check", Cell::Text(outcome.check.clone())),
        ("step", Cell::number(step)),
        ("limit", Cell::number(limit)),
        ("admissible", Cell::truth(outcome.admissible)),
        ("measured", rounded(claim.measured.as_ref(), Side::Nearest)),
        ("low", rounded(claim.interval.as_ref().map(|(low, _)| low), Side::Down)),
        ("high", rounded(claim.interval.as_ref().map(|(_, high)| high), Side::Up)),
        ("bound", rounded(claim.bound.as_ref(), Side::Up)),
        ("slack", rounded(claim.slack().as_ref(), Side::Nearest)),
        ("ratio", ratio),
        (
            "verdict",
            Cell::Text(if format == Format::Csv {
                outcome.verdict().name().to_owned()
            } else {
                verdict_in_words(outcome)
            }),
        ),
    ];
    if format == Format::Latex {
        // A page has room for fewer columns.
        cells.retain(|(name, _)| !["admissible", "low", "high", "slack"].contains(name));
        let measured = cells.iter_mut().filter(|(name, _)| *name == "measured");
        measured.for_each(|(_, cell)| *cell = Cell::number(measured_with_interval(outcome)));
    }
    if format == Format::Csv {
        cells.extend([
            ("expected", Cell::Text(outcome.expected.name().to_owned())),
            ("runs", Cell::Number(claim.runs.to_string())),
            ("vacuous", Cell::truth(Some(outcome.vacuous))),
            ("reason", Cell::Text(outcome.reason.to_string())),
            ("least_constant", rounded(claim.least_constant(), Side::Up)),
        ]);
    }
    cells.into_iter().map(|(name, cell)| (name.to_owned(), cell)).collect()
}

/// `arguments` has, for each theorem, the values and the flags with which it was verified.
pub(crate) fn verify(
    rows: &[CheckRow<'_>],
    arguments: &[String],
    overview: &Overview<'_>,
    format: Format,
    style: Style,
) -> String {
    let outcomes: Vec<&Outcome> = rows.iter().map(|row| row.outcome).collect();
    let text = match format {
        Format::Table => return table::for_terminal(rows, arguments, overview, style),
        Format::Json => {
            let mut further = overview.json();
            further.insert("statements".to_owned(), wording::statements(rows).into());
            let row = |CheckRow { job, outcome }: &CheckRow<'_>| {
                with_inputs(row_json(outcome), job.theorem.names_of(&job.swept), &job.formulas)
            };
            json::document_with(rows.iter().map(row), further)
        }
        _ => Sheet(outcomes.iter().map(|outcome| sheet_row(outcome, format)).collect()).render(format),
    };
    text + &overview.text(format, style)
}
