//! The results of `verify` in a terminal: a table for each theorem, or one line for each of many.

use super::{
    caveats, measured_with_interval, progress, remarks_on_the_claim, sentence, step_and_limit, verdict_in_words,
};
use crate::analysis::{CheckRow, Grid, Overview};
use crate::bounds::{Binding, Origin};
use crate::exact::{Real, Side};
use crate::report::compute::values_by_origin;
use crate::report::number::{ratio, readable, value_of};
use crate::report::sheet::{Cell, Sheet};
use crate::report::summary::{Next, address, tally};
use crate::report::terminal::glued;
use crate::report::{Format, Style};
use crate::theorem::Verdict;
use crate::verify::Outcome;

/// A note that is about more rows than this counts them, and does not name them.
const MOST_NAMED: usize = 3;
/// The notes under one table, unless all detail was asked for.
const MOST_NOTES: usize = 8;
/// The rows of a sweep that are listed even though a summary follows.
const MOST_ROWS: usize = 12;

/// Whether a row needs no explanation.
fn is_plain(outcome: &Outcome) -> bool {
    outcome.as_expected() && outcome.verdict() == Verdict::Holds
}

fn has_one_check(rows: &[CheckRow<'_>]) -> bool {
    rows.len() > 1 && rows.iter().all(|row| row.job.listed == rows[0].job.listed)
}

fn cells(CheckRow { job, outcome }: &CheckRow<'_>, is_named: bool, verbose: bool) -> Vec<(String, Cell)> {
    let (claim, [step, limit]) = (&outcome.claim, step_and_limit(outcome, 3));
    let mut cells = Vec::from_iter(is_named.then(|| ("check", Cell::Text(job.listed.1.clone()))));
    let swept = job.swept.iter().filter_map(|(_, word)| word.split_once('='));
    cells.extend(swept.map(|(name, text)| {
        let is_a_formula = |own: &&Binding| own.symbol.name == name && job.formulas.iter().any(|(own, _)| own == name);
        let value = outcome.bindings.iter().find(is_a_formula).map(|own| value_of(own, outcome.tuning.as_ref(), 3));
        (name, Cell::Number(value.map_or(text.to_owned(), |value| format!("{text} = {value}"))))
    }));
    if let Some(tuning) = &outcome.tuning {
        cells.extend(job.theorem.tune.filter(|&tune| !job.sweeps(tune)).map(|_| (&*tuning.name, Cell::number(step))));
        cells.extend(verbose.then(|| ("limit", Cell::Number(limit.unwrap_or("none".to_owned())))));
    }
    let counts_steps = job.theorem.counts_steps();
    if verbose || !counts_steps {
        let bound = claim.bound.as_ref().map(|bound| bound.rounded(4, Side::Up));
        cells.extend([("measured", Cell::number(measured_with_interval(outcome))), ("bound", Cell::number(bound))]);
    }
    let slack = claim.slack().map(|slack| slack.rounded(2, Side::Nearest));
    cells.extend(verbose.then(|| ("slack", Cell::number(slack))));
    if counts_steps {
        let count = |count: &Option<Real>| Cell::number(count.as_ref().map(|count| readable(count, 4, Side::Up)));
        cells.extend([("needed", count(&claim.needed)), ("T", count(&claim.steps))]);
    }
    cells
        .push((if counts_steps { "needed/T" } else { "ratio" }, Cell::number(claim.ratio().map(|own| ratio(&own, 3)))));
    if let Some([start, end]) = progress(outcome) {
        cells.push(("f went", Cell::Number(format!("{start} to {end}"))));
    }
    cells.push(("verdict", Cell::Text(verdict_in_words(outcome))));
    cells.into_iter().map(|(name, cell)| (name.to_owned(), cell)).collect()
}

/// The values that all of these rows have alike, by where they came from.
fn shared_values(rows: &[CheckRow<'_>]) -> Vec<(String, String)> {
    let is_in = |binding: &Binding, row: &CheckRow<'_>| {
        row.outcome.bindings.iter().any(|own| own.symbol.name == binding.symbol.name && own.value == binding.value)
    };
    let first = rows[0].outcome;
    let shared = first.bindings.iter().filter(|binding| rows.iter().all(|row| is_in(binding, row)));
    values_by_origin(&Vec::from_iter(shared.cloned()), first.tuning.as_ref(), 4)
}

/// A row's reason and remarks, and its values unless the table shows them.
fn explanation(row: &CheckRow<'_>, with_values: bool) -> String {
    let values = Vec::from_iter(with_values.then(|| shared_values(&[*row]))).concat();
    let values =
        values.iter().map(|(origin, values)| format!("{}{}: {values}.", origin[..1].to_uppercase(), &origin[1..]));
    let parts =
        [sentence(&row.outcome.reason.to_string())].into_iter().chain(remarks_on_the_claim(row.outcome)).chain(values);
    Vec::from_iter(parts).join(" ")
}

/// What is said under a table: why a row failed, and what a pass must be read with. Rows share a note that is alike.
fn notes(rows: &[CheckRow<'_>], shows_values: bool, style: Style) -> String {
    let (mut notes, is_a_sweep) = (Vec::<(String, Vec<String>)>::new(), has_one_check(rows));
    for row in rows {
        let texts = match style.verbose || !is_plain(row.outcome) {
            true => vec![explanation(row, !shows_values && (style.verbose || row.outcome.reason.accuses()))],
            false => caveats(row.outcome).iter().map(|caveat| sentence(caveat)).collect(),
        };
        let swept = Vec::from_iter(row.job.swept.iter().map(|(_, word)| &**word));
        let name = if is_a_sweep { glued(&swept.join(", ")) } else { row.outcome.check.clone() };
        for text in texts {
            match notes.iter_mut().find(|(known, _)| *known == text) {
                Some((_, names)) => names.push(name.clone()),
                None => notes.push((text, vec![name.clone()])),
            }
        }
    }
    let paragraph = |(text, names): &(String, Vec<String>)| {
        let about = match names.len() {
            count if count == rows.len() => return style.paragraph("  - ", text),
            count if count > MOST_NAMED => format!("{} and {} more", names[0], count - 1),
            _ => names.join("; "),
        };
        style.paragraph("  - ", &format!("{about}: {text}"))
    };
    let shown = if style.verbose { notes.len() } else { notes.len().min(MOST_NOTES) };
    let rest = (shown < notes.len()).then(|| format!("  - and {} more, which -v shows\n", notes.len() - shown));
    notes[..shown].iter().map(paragraph).chain(rest).collect()
}

fn of_theorem(rows: &[CheckRow<'_>], overview: &Overview<'_>, style: Style) -> String {
    let (first, is_a_sweep) = (rows[0].outcome, has_one_check(rows));
    // Values that the user did not choose, or a problem's constants, must be seen.
    let borrows = first.bindings.iter().any(|binding| binding.origin == Origin::FirstCheck);
    let shows_values = (is_a_sweep && !style.verbose) || (rows.len() == 1 && borrows);
    let mut entries = Vec::from_iter(is_a_sweep.then(|| ("check".to_owned(), rows[0].job.listed.1.clone())));
    entries.extend(shows_values.then(|| shared_values(rows)).into_iter().flatten());
    let listing = if entries.is_empty() { String::new() } else { style.listing(&entries) + "\n" };
    let sheet = Sheet(rows.iter().map(|row| cells(row, !is_a_sweep, style.verbose)).collect());
    let body = sheet.cells(|cell| if cell.plain().is_empty() { "-" } else { cell.plain() }.to_owned());
    // A long sweep with nothing to decide is summed up under the tables.
    let is_settled =
        |row: &CheckRow<'_>| row.outcome.verdict().passes() || row.outcome.verdict() == Verdict::NotApplicable;
    let is_summed_up = |grid: &Grid<'_>| std::ptr::eq(grid.theorem, &*rows[0].job.theorem);
    let is_summed_up =
        overview.grids.iter().any(is_summed_up) || overview.convergence.iter().any(|own| own.theorem == first.theorem);
    let table = match !style.verbose && is_summed_up && rows.len() > MOST_ROWS && rows.iter().all(is_settled) {
        true => style.paragraph(
            "  ",
            &format!("{} -v lists them.", tally("row", "rows", rows.iter().map(|row| verdict_in_words(row.outcome)))),
        ),
        false => style.table(&sheet.header(), &body),
    };
    style.heading(&first.theorem, first.title.as_deref()) + &listing + &table + &notes(rows, shows_values, style)
}

/// The row that says most of a theorem: the worst surprise, or a counterexample, or else the nearest to its bound.
fn decisive<'a>(rows: &[CheckRow<'a>]) -> CheckRow<'a> {
    let weight = |row: &CheckRow<'_>| {
        let order = [Verdict::Undecided, Verdict::NotApplicable, Verdict::Violated];
        let gravity = order.iter().position(|own| *own == row.outcome.verdict());
        let nearness = row.outcome.claim.ratio().map(|ratio| ratio.to_f64()).filter(|ratio| !ratio.is_nan());
        (!row.outcome.as_expected(), gravity, !row.outcome.vacuous, nearness)
    };
    rows.iter().fold(rows[0], |most, row| if weight(row) > weight(&most) { *row } else { most })
}

fn line(rows: &[CheckRow<'_>]) -> Vec<String> {
    let CheckRow { job, outcome } = decisive(rows);
    let mark = if rows.iter().any(|row| is_plain(row.outcome) && !caveats(row.outcome).is_empty()) { " *" } else { "" };
    let kind = if job.theorem.counts_steps() { " needed/T" } else { "" };
    let checks = match rows.iter().filter(|row| is_plain(row.outcome) && row.outcome.vacuous).count() {
        vacuous if vacuous > 0 && !outcome.vacuous => format!("{} ({vacuous} vacuous)", rows.len()),
        _ => rows.len().to_string(),
    };
    let nearest = outcome.claim.ratio().map_or("-".to_owned(), |own| ratio(&own, 3) + kind);
    vec![outcome.theorem.clone(), checks, nearest, verdict_in_words(outcome) + mark]
}

/// One line for each theorem, and then the detail of those with a surprise.
fn brief(theorems: &[&[CheckRow<'_>]], overview: &Overview<'_>, style: Style) -> String {
    let lines = Vec::from_iter(theorems.iter().map(|rows| line(rows)));
    let mut text = style.one_line_each(&["theorem", "checks", "worst ratio", "verdict"], &lines);
    if lines.iter().any(|line| line[3].ends_with('*')) {
        text += "  * A check has a caveat. Verify that theorem alone to read it.\n";
    }
    let surprising = theorems.iter().filter(|rows| rows.iter().any(|row| !row.outcome.as_expected()));
    surprising.fold(text, |text, rows| text + "\n" + &of_theorem(rows, overview, style))
}

fn next(theorems: &[&[CheckRow<'_>]], arguments: &[String], style: Style) -> Option<Next> {
    let rows = Vec::from_iter(theorems.iter().map(|rows| decisive(rows)));
    let surprises = (0..rows.len()).filter(|&index| !rows[index].outcome.as_expected());
    let surprise = surprises.min_by_key(|&index| rows[index].outcome.verdict() != Verdict::Violated);
    let index = surprise.or_else(|| rows.iter().position(|row| row.outcome.verdict().passes()))?;
    let (outcome, theorem, rest) = (rows[index].outcome, address(&rows[index].job.theorem), &arguments[index]);
    let again = |flag: &str| format!("verify {theorem} {rest} {flag}").replace("  ", " ");
    let (purpose, words) = match outcome.verdict() {
        _ if surprise.is_none() && style.is_brief(theorems.len()) => ("to see one theorem's checks", again("-v")),
        _ if surprise.is_none() => ("to search for a counterexample", format!("refute {theorem}")),
        Verdict::Violated => ("to search for a small counterexample", format!("refute {theorem}")),
        Verdict::NotApplicable if outcome.claim.runs == 0 && !rest.contains("--run-anyway") => {
            ("to run the method all the same", again("--run-anyway"))
        }
        Verdict::NotApplicable => ("to read what the theorem assumes", format!("show {theorem}")),
        _ if style.verbose => return None,
        _ => ("to see all values and reasons", again("-v")),
    };
    Some(Next { purpose, words })
}

pub(super) fn for_terminal(
    rows: &[CheckRow<'_>],
    arguments: &[String],
    overview: &Overview<'_>,
    style: Style,
) -> String {
    let theorems = Vec::from_iter(rows.chunk_by(|a, b| std::ptr::eq(&*a.job.theorem, &*b.job.theorem)));
    let text = match style.is_brief(theorems.len()) && overview.convergence.len() < theorems.len() {
        true => brief(&theorems, overview, style),
        false => Vec::from_iter(theorems.iter().map(|rows| of_theorem(rows, overview, style))).join("\n"),
    } + &overview.text(Format::Table, style);
    let verdicts = rows.iter().map(|row| verdict_in_words(row.outcome));
    match rows.len() {
        0 | 1 => text,
        _ => text + "\n" + &style.closing("check", "checks", verdicts, next(&theorems, arguments, style)),
    }
}
