//! Features and labels that a host holds in memory, as a data set. Nothing in them is guessed at.

use super::dataset::Column;
use super::text::{counted, quoted};
use super::{Dataset, Labels, Roles};
use crate::error::{Error, Result};
use crate::host::{Arrays, Targets};

pub(super) fn read(name: &str, arrays: &Arrays, roles: Roles<'_>) -> Result<Dataset> {
    if roles != (Roles { kept: roles.kept, ..Roles::default() }) {
        return Err(Error::new(format!("{name}: (X, y) has no columns to name"))
            .with_help("select them in X, give weights as (X, y, weights), or give a frame"));
    }
    check_sizes(arrays).and_then(|()| check_numbers(arrays)).map_err(|error| error.within(name))?;
    let Arrays { rows, width, targets, weights } = arrays;
    let has_weight = |&row: &usize| weights.as_ref().is_none_or(|weights| weights[row] > 0.0);
    let used: Vec<usize> = (0..rows.len()).filter(has_weight).collect();
    if used.is_empty() {
        return Err(Error::new(format!("{name}: every row has the weight 0")));
    }
    let dropped = Some(rows.len() - used.len()).filter(|&count| count > 0);
    let notes = dropped.map(|count| format!("Dropped {} with the weight 0.", counted(count, "row")));
    let in_use = |values: &Vec<f64>| used.iter().map(|&row| values[row]).collect();
    let (place, lines) = ("y".to_owned(), used.iter().map(|row| row + 1).collect());
    let labels = match targets {
        Targets::Numbers(values) => Labels::numbers(name, place, lines, in_use(values)),
        Targets::Words(words) => {
            Labels::words(name, place, lines, &Vec::from_iter(used.iter().map(|&row| &*words[row])))
        }
    };
    Ok(Dataset {
        rows: used.iter().map(|&row| rows[row].clone()).collect(),
        width: *width,
        labels,
        weights: weights.as_ref().map(in_use),
        columns: roles.kept.map_or(Ok(Vec::new()), |kept| columns(kept, *width)).map_err(|error| error.within(name))?,
        notes: notes.into_iter().collect(),
    })
}

/// `kept` lists numbers from 1, with commas between.
fn columns(kept: &str, width: usize) -> Result<Vec<Column>> {
    let mut columns = Vec::from_iter((1..=width).map(|number| Column { title: number.to_string(), is_kept: false }));
    for title in kept.split(',').map(str::trim) {
        let unknown = || Error::new(format!("X has no column {}: give a number from 1 to {width}", quoted(title)));
        columns.iter_mut().find(|column| column.title == title).ok_or_else(unknown)?.is_kept = true;
    }
    Ok(columns)
}

fn check_sizes(Arrays { rows, width, targets, weights }: &Arrays) -> Result<()> {
    let count = match targets {
        Targets::Numbers(values) => values.len(),
        Targets::Words(words) => words.len(),
    };
    if rows.is_empty() || *width == 0 || count != rows.len() {
        let (rows, width, count) = (counted(rows.len(), "row"), counted(*width, "column"), counted(count, "label"));
        return Err(Error::new(format!("X has {rows} of {width}, and y has {count}"))
            .with_help("give a row of features and one label for each example"));
    }
    if let Some(weights) = weights.as_ref().filter(|weights| weights.len() != count) {
        let (rows, weights) = (counted(count, "row"), counted(weights.len(), "weight"));
        return Err(Error::new(format!("X has {rows}, but it comes with {weights}")));
    }
    let is_in_order = |row: &Vec<(u32, f64)>| {
        row.is_sorted_by(|a, b| a.0 < b.0) && row.last().is_none_or(|last| (last.0 as usize) < *width)
    };
    match rows.iter().position(|row| !is_in_order(row)) {
        Some(index) => Err(Error::new(format!("the columns of X[{index}] do not rise from 0 to below {width}"))),
        None => Ok(()),
    }
}

fn check_numbers(Arrays { rows, targets, weights, .. }: &Arrays) -> Result<()> {
    let gap = |entry: String, value: f64| {
        Error::new(format!("{entry} is {value}")).with_help("every number must be finite: fill it in, or drop the row")
    };
    for (index, row) in rows.iter().enumerate() {
        if let Some((column, value)) = row.iter().find(|(_, value)| !value.is_finite()) {
            return Err(gap(format!("X[{index}, {column}]"), *value));
        }
        if let Targets::Numbers(values) = targets
            && !values[index].is_finite()
        {
            return Err(gap(format!("y[{index}]"), values[index]));
        }
        if let Some(weight) = weights.as_ref().map(|own| own[index]).filter(|own| !(0.0..f64::INFINITY).contains(own)) {
            return Err(Error::new(format!("weights[{index}] is {weight}, and must be finite and not negative")));
        }
    }
    Ok(())
}
