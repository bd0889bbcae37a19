//! A table to a data set: which columns are features, and which rows are complete.

use rayon::prelude::*;

use super::cell::{Notation, is_missing};
use super::roles::{self, is_index, looks_like_id, named};
use super::table::Table;
use super::text::{counted, error_at, lines, listed};
use super::{Dataset, Labels, Roles};
use crate::data::dataset::Column;
use crate::error::{Error, Result};

/// "column `a`", "columns `a`, `b`".
fn titled(table: &Table, columns: &[usize]) -> String {
    let plural = if columns.len() == 1 { "" } else { "s" };
    format!("column{plural} {}", listed(columns.iter().map(|&column| table.title(column))))
}

/// The columns of the label and of the features.
fn choose(table: &Table, roles: Roles<'_>, kept: &[usize], notes: &mut Vec<String>) -> Result<(usize, Vec<usize>)> {
    let mut unwanted = named(table, roles.dropped)?;
    unwanted.extend(roles.weights.map(|given| table.column(given)).transpose()?);
    let mut wanted = Vec::from_iter((0..table.width).filter(|column| !unwanted.contains(column)));
    let is_empty = |column: &usize| table.cells(*column).all(is_missing);
    while wanted.pop_if(|column| table.name(*column).is_empty() && is_empty(column)).is_some() {}
    let is_row_number = |column: &usize| !kept.contains(column) && is_index(table, *column);
    let label = match roles.label {
        Some(given) => table.column(given)?,
        None => {
            let start = wanted.iter().take_while(|column| is_row_number(column)).count();
            roles::label(table, &wanted[start.min(wanted.len().saturating_sub(1))..], notes)?
        }
    };
    let fault = |what: &str| Error::new(format!("{}: column {}, the label, {what}", table.file, table.title(label)));
    if unwanted.contains(&label) {
        return Err(fault("is dropped, or holds the weights"));
    }
    if is_empty(&label) {
        return Err(fault("has no values").with_help("name another column with --label"));
    }
    wanted.retain(|&column| column != label);
    let (empty, filled): (Vec<usize>, Vec<usize>) = wanted.into_iter().partition(is_empty);
    let (index, others): (Vec<usize>, Vec<usize>) = filled.into_iter().partition(is_row_number);
    let (numeric, text): (Vec<usize>, Vec<usize>) = others.par_iter().partition(|&&column| table.is_numeric(column));
    if let Some(&column) = kept.iter().find(|column| !numeric.contains(column)) {
        let cause = format!("{}: column {} cannot be kept as a feature", table.file, table.title(column));
        return Err(Error::new(cause).with_help("it must hold numbers, and have no other use"));
    }
    let has_an_index = !index.is_empty();
    for (columns, kind, undo) in
        [(index, "index", " --keep COLUMN makes it a feature."), (text, "text", ""), (empty, "empty", "")]
    {
        if !columns.is_empty() {
            notes.push(format!("Left out the {kind} {}.{undo}", titled(table, &columns)));
        }
    }
    if numeric.is_empty() {
        let cause = format!("{} has no column of numbers besides the label, {}", table.file, table.title(label));
        let help = "row numbers are left out, unless --keep names their column";
        return Err(if has_an_index { Error::new(cause).with_help(help) } else { Error::new(cause) });
    }
    Ok((label, numeric))
}

/// Says which features are not written as plain numbers.
fn notations(table: &Table, features: &[usize]) -> Vec<String> {
    let found: Vec<_> = features.par_iter().map(|&column| table.cells(column).find_map(Notation::of)).collect();
    let note = |(notation, how)| {
        let own = features.iter().zip(&found).filter(|(_, own)| **own == Some(notation));
        let columns = Vec::from_iter(own.map(|(&column, _)| column));
        (!columns.is_empty()).then(|| format!("In {}, {how}. --drop leaves a column out.", titled(table, &columns)))
    };
    let ways = [
        (Notation::Truth, "true is read as 1 and false as 0"),
        (Notation::Percent, "a percentage is read as a share, so 50% is 0.5"),
        (Notation::Money, "an amount is read without its currency"),
    ];
    ways.into_iter().filter_map(note).collect()
}

fn weights(table: &Table, given: &str) -> Result<Vec<Option<f64>>> {
    let weights = table.numbers(table.column(given)?)?;
    match weights.iter().zip(&table.rows).find_map(|(weight, row)| Some((weight.filter(|own| *own < 0.0)?, row))) {
        Some((weight, row)) => Err(error_at(&table.file, row.line, format!("the weight {weight} is negative"))),
        None => Ok(weights),
    }
}

pub(super) fn read(mut table: Table, roles: Roles<'_>) -> Result<Dataset> {
    let mut notes = std::mem::take(&mut table.notes);
    let kept = named(&table, roles.kept)?;
    let (label, numeric) = choose(&table, roles, &kept, &mut notes)?;

    // Collecting first makes the error that is reported the first one, whatever the threads.
    let features: Vec<_> = numeric.par_iter().map(|&column| table.numbers(column)).collect();
    let features = features.into_iter().collect::<Result<Vec<_>>>()?;
    notes.extend(notations(&table, &numeric));
    let suspects = numeric
        .iter()
        .zip(&features)
        .filter(|(column, values)| !kept.contains(column) && looks_like_id(table.name(**column), values));
    notes.extend(suspects.map(|(&column, _)| {
        format!("Column {} looks like an ID, but is used as a feature. --drop leaves it out.", table.title(column))
    }));
    let targets = table.is_numeric(label).then(|| table.numbers(label)).transpose()?;
    let weights = roles.weights.map(|given| weights(&table, given)).transpose()?;
    let (complete, gaps): (Vec<usize>, Vec<usize>) = (0..table.rows.len()).partition(|&row| {
        let cell = &table.rows[row].cells[label];
        !is_missing(cell) && features.iter().chain(&targets).chain(&weights).all(|column| column[row].is_some())
    });
    let (weightless, used): (Vec<usize>, Vec<usize>) =
        complete.iter().partition(|&&row| weights.as_ref().is_some_and(|weights| weights[row] == Some(0.0)));
    let lines_of = |rows: &[usize]| rows.iter().map(|&row| table.rows[row].line).collect::<Vec<_>>();
    if used.is_empty() {
        let what = if complete.is_empty() { "a missing value" } else { "the weight 0" };
        return Err(Error::new(format!("{}: every row has {what}", table.file)));
    }
    for (rows, what) in [(gaps, "a missing value"), (weightless, "the weight 0")] {
        if !rows.is_empty() {
            notes.push(format!("Dropped {} with {what}: {}.", counted(rows.len(), "row"), lines(&lines_of(&rows))));
        }
    }

    let place = format!("column {}", table.title(label));
    let in_use = |column: Vec<Option<f64>>| used.iter().filter_map(|&row| column[row]).collect();
    let labels = if let Some(targets) = targets {
        Labels::numbers(&table.file, place, lines_of(&used), in_use(targets))
    } else {
        let cells: Vec<&str> = used.iter().map(|&row| &table.rows[row].cells[label]).collect();
        Labels::words(&table.file, place, lines_of(&used), &cells)
    };
    let entries = |row: usize| (0..).zip(&features).filter_map(move |(at, column)| Some((at, column[row]?)));
    let rows = used.iter().map(|&row| entries(row).filter(|&(_, value)| value != 0.0).collect()).collect();
    let columns = numeric.iter().map(|column| Column { title: table.title(*column), is_kept: kept.contains(column) });
    Ok(Dataset { rows, width: features.len(), labels, weights: weights.map(in_use), columns: columns.collect(), notes })
}
