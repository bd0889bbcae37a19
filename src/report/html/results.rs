//! The body of each command's report.

use maud::{Markup, html};

use super::mathml::inline;
use super::page::{Gloss, Provenance, cell, gloss, number, overview, page, table, text};
use super::problem::problem;
use super::statement::{statement, symbol, values};
use crate::analysis::{Change, CheckRow, ComputeRow, Overview, RefuteRow};
use crate::bounds::{Condition, Tuning};
use crate::error::Result;
use crate::exact::{Real, Side};
use crate::report::compute::TABLE_DIGITS;
use crate::report::number::{ratio, readable};
use crate::report::verify::{measured_with_interval, remarks, sentence, tally, verdict_in_words};
use crate::report::{Figure, change_in_words, typeset};
use crate::spec::ProblemSpec;
use crate::theorem::{Theorem, Verdict};
use crate::verify::{LineReport, Outcome};

const VIOLATED: Gloss = gloss(
    "violated",
    "The assumptions and conditions are met, and the claim or a line of its proof is false. This rests on runs \
     replayed in exact or interval arithmetic, and for a random claim on all outcomes or a distribution-free test.",
);
const RATIO: Gloss = gloss(
    "ratio",
    "The side that is claimed to be smaller over the other. Above 1 the inequality fails. Far below 1 it is so loose \
     here that an error in it could go unseen. Where a theorem promises a number of steps T, it is the steps needed over T.",
);
const VERDICTS: [Gloss; 8] = [
    gloss("holds", "Nothing in these runs speaks against the claim. That is evidence, and no proof."),
    gloss("not-refuted", "The bound hides a constant, so no finite run can break it. It is shown with the constant 1."),
    VIOLATED,
    gloss("refuted, as expected", "The theorem's file says that this claim is false, and it was found violated."),
    gloss(
        "not-applicable",
        "An assumption or a condition fails on this problem, so the theorem says nothing about it.",
    ),
    gloss("undecided", "The evidence does not separate the measure from the bound."),
    gloss(
        "measured",
        "The left side of the claim: the worst run, the mean of the runs, or the claimed quantile. After ± comes the \
         longer arm of its confidence interval.",
    ),
    RATIO,
];

/// A verdict, marked by whether it is good news, bad news or neither.
pub(super) fn badge(words: &str, is_good: Option<bool>) -> Markup {
    html! { span class={ "verdict " (is_good.map_or("open", |good| if good { "good" } else { "bad" })) } { (words) } }
}

fn verdict(outcome: &Outcome) -> Markup {
    let is_settled =
        outcome.as_expected() || matches!(outcome.verdict(), Verdict::Holds | Verdict::NotRefuted | Verdict::Violated);
    badge(&verdict_in_words(outcome), is_settled.then(|| outcome.as_expected()))
}

pub(super) fn title<'a>(verb: &str, mut theorems: impl Iterator<Item = &'a Theorem>) -> String {
    match theorems.next() {
        Some(first) if theorems.all(|other| std::ptr::eq(first, other)) => format!("{verb} {}", first.id()),
        _ => format!("{verb} several theorems"),
    }
}

/// A theorem's statement and plots, and then `results`.
fn chapter(theorem: &Theorem, figure: &Figure<'_>, results: impl Iterator<Item = Result<Markup>>) -> Result<Markup> {
    Ok(html! {
        h2 { (text(theorem.id())) @if let Some(title) = &theorem.spec.title { ": " (text(title)) } }
        (statement(theorem)?)
        h3 { "Plots" }
        (figure.of(theorem))
        h3 { "Results" }
        @for result in results { (result?) }
    })
}

fn conditions(theorem: &Theorem, conditions: &[Condition], tuning: Option<&Tuning>) -> Result<Markup> {
    let row = |(term, condition): (_, &Condition)| {
        let truth = match condition.holds {
            Some(holds) => badge(if holds { "met" } else { "fails" }, holds.then_some(true)),
            None => text("not evaluated, for want of a value"),
        };
        Ok(vec![cell(inline(&typeset::term(term)?)), cell(truth)])
    };
    let rows = theorem.conditions.iter().zip(conditions).map(row).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        (table(&["condition", "here"], rows))
        @if let Some(tuning) = tuning { p {
            "Admissible: " (tuning.range(6).replace("<=", "≤").replace(">=", "≥")) "."
            @if let Some(best) = &tuning.best {
                " The theorem promises most at " (symbol(&tuning.name)) " = " (tuning.written(best, 6)) "."
            }
        } }
    })
}

fn lines(what: &str, reports: &[LineReport], when_unchecked: &str) -> Markup {
    let row = |line: &LineReport| {
        let evidence = match (&line.reason, line.points) {
            (Some(reason), _) => reason.to_string(),
            (None, 0) => when_unchecked.to_owned(),
            (None, 1) => "checked at 1 point".to_owned(),
            (None, points) => format!("checked at {points} points"),
        };
        let mark = match line.verdict() {
            Verdict::Holds => badge("holds", Some(true)),
            Verdict::Violated => badge("fails", Some(false)),
            other => badge(other.name(), None),
        };
        let ratio = line.ratio.map(|ratio| Real::from_f64(ratio).rounded(3, Side::Nearest));
        vec![cell(text(&line.name)), cell(mark), number(ratio), cell(text(&evidence))]
    };
    table(&[what, "here", "largest ratio", "evidence"], reports.iter().map(row))
}

fn numbers(outcome: &Outcome) -> Vec<Markup> {
    let claim = &outcome.claim;
    vec![
        number(measured_with_interval(outcome)),
        number(claim.bound.as_ref().map(|bound| bound.rounded(4, Side::Up))),
        number(claim.ratio().map(|own| ratio(&own, 3))),
        number(Some(claim.runs.to_string())),
    ]
}

fn check(CheckRow { job, outcome }: &CheckRow<'_>, index: usize) -> Result<Markup> {
    Ok(html! {
        h4 #{ "check-" (index) } { (text(&outcome.check)) ": " (verdict(outcome)) }
        p { (text(&sentence(&outcome.reason.to_string()))) " " (text(&remarks(outcome).join(" "))) }
        @if let Some(spec) = &job.check.problem { (problem(spec)) }
        @if outcome.claim.runs > 0 {
            (table(&["measured", "bound", if job.theorem.counts_steps() { "needed/T" } else { "ratio" }, if job.theorem.is_lemma() { "samples" } else { "runs" }], [numbers(outcome)]))
        }
        (values(&outcome.bindings, outcome.tuning.as_ref(), 6))
        (conditions(&job.theorem, &outcome.conditions, outcome.tuning.as_ref())?)
        (lines("assumption", &outcome.assumptions, "proved for this problem"))
        (lines("line of the proof", &outcome.proof, "never tested"))
    })
}

pub(super) fn changes_in_words(changes: Option<&[Change]>) -> Markup {
    html! {
        @if let Some(changes) = changes {
            h3 { "Compared with the baseline" }
            @if changes.is_empty() { p { "Nothing changed." } }
            ul { @for change in changes { li { (text(&change_in_words(change))) } } }
        }
    }
}

/// `changes` are those from a baseline, if there was one.
pub(crate) fn verify_report(
    rows: &[CheckRow<'_>],
    summary: &Overview<'_>,
    changes: Option<&[Change]>,
    figure: &Figure<'_>,
    provenance: &Provenance,
) -> Result<String> {
    let numbered: Vec<(&CheckRow<'_>, usize)> = rows.iter().zip(1..).collect();
    let line = |&(CheckRow { outcome, .. }, index): &(&CheckRow<'_>, usize)| {
        let link = html! { a href={ "#check-" (index) } { (text(&outcome.check)) } };
        [vec![cell(text(&outcome.theorem)), cell(link), cell(verdict(outcome))], numbers(outcome)].concat()
    };
    let body = html! {
        @if rows.len() > 1 { p { b { (text(&tally(&rows.iter().map(|row| row.outcome).collect::<Vec<_>>()))) } } }
        (table(&["theorem", "check", "verdict", "measured", "bound", "ratio", "runs"], numbered.iter().map(line)))
        (changes_in_words(changes))
        (overview(summary))
        (figure.overall())
        @for own in numbered.chunk_by(|a, b| std::ptr::eq(&*a.0.job.theorem, &*b.0.job.theorem)) {
            (chapter(&own[0].0.job.theorem, figure, own.iter().map(|&(row, index)| check(row, index)))?)
        }
    };
    let lead = "Each check takes a concrete problem, derives the theorem's constants from it, audits the assumptions, \
                runs the method, and compares the result with the bound. A check can refute a theorem, but never prove it.";
    Ok(page(&title("Checks of", rows.iter().map(|row| &*row.job.theorem)), lead, &body, &VERDICTS, provenance))
}

pub(crate) fn compute_report(
    rows: &[ComputeRow<'_>],
    spec: Option<&ProblemSpec>,
    summary: &Overview<'_>,
    digits: Option<u32>,
    figure: &Figure<'_>,
    provenance: &Provenance,
) -> Result<String> {
    let digits = digits.unwrap_or(TABLE_DIGITS);
    let result = |row: &ComputeRow<'_>| {
        let (own, tuning) = (&row.computation, row.computation.tuning.as_ref());
        let defined =
            |(name, value): &(String, Real)| vec![cell(symbol(name)), number(Some(readable(value, digits, Side::Up)))];
        Ok(html! {
            h4 { "Bound: " (text(&row.bound_in_words(digits))) }
            @if row.example.is_some() { p { "These are example values." } }
            @for note in &row.all_notes(digits) { p { (text(note)) } }
            (values(&own.bindings, tuning, digits))
            (conditions(row.theorem, &own.conditions, tuning)?)
            (table(&["defined", "value"], own.values.iter().map(defined)))
        })
    };
    let body = html! {
        @if let Some(spec) = spec { (problem(spec)) }
        (overview(summary))
        (figure.overall())
        @for own in rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)) {
            (chapter(own[0].theorem, figure, own.iter().map(result))?)
        }
    };
    let lead = "This is what the theorem promises at the values below, worked out in exact arithmetic, with bounds rounded \
                up and limits inward. Nothing was run, so it does not say whether the theorem is true.";
    let terms = [gloss("admissible", "The theorem's conditions are met. Elsewhere it promises nothing.")];
    Ok(page(&title("The bound of", rows.iter().map(|row| row.theorem)), lead, &body, &terms, provenance))
}

pub(crate) fn refute_report(rows: &[RefuteRow<'_>], figure: &Figure<'_>, provenance: &Provenance) -> Result<String> {
    let verdict = |row: &RefuteRow<'_>| {
        let is_settled = row.refutation.best.is_some() && row.verdict() != Verdict::Undecided;
        badge(row.verdict().name(), is_settled.then(|| !row.is_violated()))
    };
    let result = |row: &RefuteRow<'_>| {
        let is_new = |(name, _): &(String, String)| !["problem", "parameters", "constants"].contains(&&**name);
        let entry = |(name, value): (String, String)| vec![cell(text(&name)), cell(text(&value))];
        Ok(html! {
            h4 { (verdict(row)) }
            p { (text(&sentence(&row.summary()))) }
            @if let Some(spec) = row.refutation.best.as_ref().and_then(|own| own.theorem.checks[0].problem.as_ref()) {
                (problem(spec))
            }
            (table(&["", "in this instance"], row.entries().into_iter().filter(is_new).map(entry)))
            @if let Some(judged) = &row.refutation.best {
                (values(&judged.outcome.bindings, judged.outcome.tuning.as_ref(), 13))
                (conditions(row.theorem, &judged.outcome.conditions, None)?)
                (lines("assumption", &judged.outcome.assumptions, "proved for this problem"))
                p { "Saved as a file, this replays with " code { "boundcheck verify FILE" } ", however long the search took:" }
                pre { @for line in judged.witness.file.lines() { (text(line)) "\n" } }
            }
        })
    };
    let line = |row: &RefuteRow<'_>| {
        let ratio = row.refutation.ratio.map(|ratio| Real::from_f64(ratio).brief());
        vec![
            cell(text(row.theorem.id())),
            cell(verdict(row)),
            number(ratio),
            number(Some(row.refutation.trials.to_string())),
        ]
    };
    let body = html! {
        (table(&["theorem", "verdict", "largest ratio", "trials"], rows.iter().map(line)))
        @for own in rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)) {
            (chapter(own[0].theorem, figure, own.iter().map(result))?)
        }
    };
    let lead = "A search tried problems and parameters that meet the theorem's assumptions and conditions, looking for one \
                that breaks its claim or a line of its proof. Unless the command fixes the trials, it stopped by the clock, \
                so a repeat may find another instance.";
    let terms = [gloss("not-refuted", "The search found no counterexample. That is no proof."), VIOLATED, RATIO];
    Ok(page(
        &title("The search for a counterexample to", rows.iter().map(|row| row.theorem)),
        lead,
        &body,
        &terms,
        provenance,
    ))
}
