//! A table to a data set: which columns are features, which is the label, and which rows are complete.

use std::collections::HashSet;

use rayon::prelude::*;

use super::cell::is_missing;
use super::table::Table;
use super::text::{counted, lines, listed};
use super::{Dataset, Labels, Roles};
use crate::error::{Error, Result};

pub(super) fn read(mut table: Table, roles: Roles<'_>) -> Result<Dataset> {
    let unwanted = roles.dropped.iter().flat_map(|names| names.split(',')).map(|name| table.column(name.trim()));
    let unwanted = unwanted.collect::<Result<Vec<usize>>>()?;
    let wanted = (0..table.width).filter(|column| !unwanted.contains(column));
    let mut notes = std::mem::take(&mut table.notes);
    let (filled, empty): (Vec<usize>, Vec<usize>) =
        wanted.clone().partition(|&column| !table.cells(column).all(is_missing));
    let last = wanted.clone().rfind(|column| filled.contains(column) || !table.name(*column).is_empty());
    let label = roles.label.map_or(Ok(last.unwrap_or(0)), |given| table.column(given))?;
    if unwanted.contains(&label) {
        return Err(Error::new(format!("{}: column {}, the label, is dropped", table.file, table.title(label))));
    }
    if !filled.contains(&label) {
        let cause = format!("{}: column {}, the label, has no values", table.file, table.title(label));
        return Err(Error::new(cause).with_help("name another column with --label"));
    }
    let (index, others): (Vec<usize>, Vec<usize>) =
        filled.iter().filter(|&&column| column != label).partition(|&&column| is_index(&table, column));
    let (numeric, text): (Vec<usize>, Vec<usize>) = others.par_iter().partition(|&&column| table.is_numeric(column));
    let empty: Vec<usize> = empty.into_iter().filter(|&column| Some(column) < last).collect();
    for (columns, kind) in [(index, "index"), (text, "text"), (empty, "empty")] {
        if !columns.is_empty() {
            let plural = if columns.len() == 1 { "" } else { "s" };
            let titles = listed(columns.iter().map(|&column| table.title(column)));
            notes.push(format!("Left out the {kind} column{plural} {titles}."));
        }
    }
    if numeric.is_empty() {
        let cause = format!("{} has no column of numbers besides the label, {}", table.file, table.title(label));
        return Err(Error::new(cause));
    }

    // Collecting first makes the error that is reported the first one, whatever the threads.
    let features: Vec<_> = numeric.par_iter().map(|&column| table.numbers(column)).collect();
    let features = features.into_iter().collect::<Result<Vec<_>>>()?;
    let suspects = numeric.iter().zip(&features).filter(|(column, values)| looks_like_id(table.name(**column), values));
    notes.extend(suspects.map(|(&column, _)| {
        format!("Column {} looks like an ID, but is used as a feature. --drop leaves it out.", table.title(column))
    }));
    let targets = table.is_numeric(label).then(|| table.numbers(label)).transpose()?;
    let (complete, dropped): (Vec<usize>, Vec<usize>) = (0..table.rows.len()).partition(|&row| {
        let cell = &table.rows[row].cells[label];
        !is_missing(cell) && features.iter().chain(&targets).all(|column| column[row].is_some())
    });
    let lines_of = |rows: &[usize]| rows.iter().map(|&row| table.rows[row].line).collect::<Vec<_>>();
    if complete.is_empty() {
        return Err(Error::new(format!("{}: every row has a missing value", table.file)));
    }
    if !dropped.is_empty() {
        let (count, places) = (counted(dropped.len(), "row"), lines(&lines_of(&dropped)));
        notes.push(format!("Dropped {count} with a missing value: {places}."));
    }

    let place = format!("column {}", table.title(label));
    let labels = if let Some(targets) = targets {
        let values = complete.iter().filter_map(|&row| targets[row]).collect();
        Labels::numbers(&table.file, place, lines_of(&complete), values)
    } else {
        let cells: Vec<&str> = complete.iter().map(|&row| &table.rows[row].cells[label]).collect();
        Labels::words(&table.file, place, lines_of(&complete), &cells)
    };
    let entries = |row: usize| (0..).zip(&features).filter_map(move |(at, column)| Some((at, column[row]?)));
    let rows = complete.iter().map(|&row| entries(row).filter(|&(_, value)| value != 0.0).collect()).collect();
    Ok(Dataset { rows, width: features.len(), labels, notes })
}

/// The row numbers that pandas and R write: unnamed, or under the name that pandas gives them on reading them back.
fn is_index(table: &Table, column: usize) -> bool {
    let name = table.name(column);
    let unnamed = table.names.is_some() && column == 0 && ["", "index"].contains(&name);
    (unnamed || name.starts_with("Unnamed: 0")) && table.cells(column).all(|cell| cell.parse::<u64>().is_ok())
}

/// Whole numbers that hardly repeat, and that rise, are long, or are named as an ID is.
fn looks_like_id(name: &str, values: &[Option<f64>]) -> bool {
    let values: Vec<f64> = values.iter().flatten().copied().collect();
    if values.iter().any(|value| value.fract() != 0.0) {
        return false;
    }
    let distinct = values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    let named = name.ends_with("Id") || name.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|w| w == "id");
    let long = 2 * values.iter().filter(|&&value| value >= 1e5).count() > values.len();
    let unique = values.len() >= 10 && 10 * distinct >= 9 * values.len();
    named || (unique && (long || values.is_sorted()))
}
