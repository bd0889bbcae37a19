//! Features and labels that a host holds in memory, as a data set. Nothing in them is guessed at or left out.

use super::text::counted;
use super::{Dataset, Labels, Roles};
use crate::error::{Error, Result};
use crate::host::{Arrays, Targets};

pub(super) fn read(name: &str, Arrays { rows, width, targets }: &Arrays, roles: Roles<'_>) -> Result<Dataset> {
    let fault = |cause: String| Error::new(format!("{name}: {cause}"));
    let gap = |entry: String, value: f64| {
        fault(format!("{entry} is {value}")).with_help("every number must be finite: fill it in, or drop the row")
    };
    if roles != Roles::default() {
        return Err(fault("(X, y) has no columns to name".to_owned()).with_help("select them in X, or give a frame"));
    }
    let count = match targets {
        Targets::Numbers(values) => values.len(),
        Targets::Words(words) => words.len(),
    };
    if rows.is_empty() || *width == 0 || count != rows.len() {
        let (rows, width, count) = (counted(rows.len(), "row"), counted(*width, "column"), counted(count, "label"));
        return Err(fault(format!("X has {rows} of {width}, and y has {count}"))
            .with_help("give a row of features and one label for each example"));
    }
    for (index, row) in rows.iter().enumerate() {
        if !row.is_sorted_by(|a, b| a.0 < b.0) || row.last().is_some_and(|last| last.0 as usize >= *width) {
            return Err(fault(format!("the columns of X[{index}] do not rise from 0 to below {width}")));
        }
        if let Some((column, value)) = row.iter().find(|(_, value)| !value.is_finite()) {
            return Err(gap(format!("X[{index}, {column}]"), *value));
        }
    }
    let (place, lines) = ("y".to_owned(), (1..=count).collect());
    let labels = match targets {
        Targets::Numbers(values) => match values.iter().position(|value| !value.is_finite()) {
            Some(index) => return Err(gap(format!("y[{index}]"), values[index])),
            None => Labels::numbers(name, place, lines, values.clone()),
        },
        Targets::Words(words) => {
            Labels::words(name, place, lines, &words.iter().map(|word| &**word).collect::<Vec<_>>())
        }
    };
    Ok(Dataset { rows: rows.clone(), width: *width, labels, weights: None, columns: Vec::new(), notes: Vec::new() })
}
