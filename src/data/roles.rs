//! What a table's columns are for, as the user said or as their names and values show.

use std::collections::HashSet;

use super::cell::is_missing;
use super::table::Table;
use super::text::listed;
use crate::error::{Error, Result};

/// Only a label is called so.
const LABELS: [&str; 4] = ["label", "labels", "target", "targets"];
/// Features are called so too.
const MAYBE_LABELS: [&str; 6] = ["y", "class", "outcome", "response", "diagnosis", "output"];
/// What pandas, R, Spark and Polars call row numbers that they read back. Filtering and shuffling leave gaps in these.
const INDEXES: [&str; 8] = ["index", "idx", "level_0", "__index_level_0__", "...1", "rownames", "row.names", "row_nr"];
/// Words in the name of a column that counts the rows.
const COUNTERS: [&str; 26] = [
    "id",
    "idx",
    "index",
    "row",
    "rowid",
    "rownum",
    "no",
    "nr",
    "num",
    "number",
    "obs",
    "observation",
    "sample",
    "record",
    "case",
    "serial",
    "sno",
    "key",
    "entry",
    "item",
    "instance",
    "example",
    "line",
    "unnamed",
    "c0",
    "seq",
];

/// Columns of a table, each by its name or its number from 1. Lists have commas between.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Roles<'a> {
    /// By default one that is named like a label, or else the last.
    pub label: Option<&'a str>,
    pub weights: Option<&'a str>,
    pub dropped: Option<&'a str>,
    /// Features, though they look like row numbers or like a constant.
    pub kept: Option<&'a str>,
}

pub(super) fn named(table: &Table, list: Option<&str>) -> Result<Vec<usize>> {
    list.iter().flat_map(|names| names.split(',')).map(|name| table.column(name.trim())).collect()
}

/// The label among these columns, where the user named none. It adds a note unless that is plainly the last.
pub(super) fn label(table: &Table, columns: &[usize], notes: &mut Vec<String>) -> Result<usize> {
    let Some((&last, others)) = columns.split_last() else { return Ok(0) };
    let is_called = |column: usize, names: &[&str]| names.contains(&&*table.name(column).to_lowercase());
    if is_called(last, &LABELS) || is_called(last, &MAYBE_LABELS) {
        return Ok(last);
    }
    let is_a_coordinate = columns.iter().any(|&column| is_called(column, &["x", "z"]));
    let is_sure = |&column: &usize| {
        let has_two_values = || table.cells(column).filter(|cell| !is_missing(cell)).collect::<HashSet<_>>().len() == 2;
        (is_called(column, &LABELS) || (column == others[0] && is_called(column, &["y"]) && !is_a_coordinate))
            && (table.is_numeric(column) || has_two_values())
    };
    let last_title = table.title(last);
    match Vec::from_iter(others.iter().copied().filter(is_sure))[..] {
        [] => {
            let may_be = |&&column: &&usize| is_called(column, &LABELS) || is_called(column, &MAYBE_LABELS);
            let other = others.iter().find(may_be).filter(|_| !is_a_coordinate).map(|&column| table.title(column));
            notes.extend(other.map(|other| {
                format!("The label is the last column, {last_title}, and not {other}. --label names another.")
            }));
            Ok(last)
        }
        [only] => {
            let title = table.title(only);
            notes.push(format!("The label is {title}, and not the last column, {last_title}. --label names another."));
            Ok(only)
        }
        ref several => {
            let titles = listed(several.iter().map(|&column| table.title(column)));
            Err(Error::new(format!("{}: the columns {titles} are all named like a label", table.file))
                .with_help("name one with --label, and leave the others out with --drop"))
        }
    }
}

/// The words of a name such as `PassengerId` or `row_no`, in lower case.
fn words(name: &str) -> Vec<String> {
    let capitals = name.chars().zip(" ".chars().chain(name.chars()));
    let spaced = capitals.flat_map(|(own, before)| {
        (own.is_uppercase() && before.is_lowercase()).then_some(' ').into_iter().chain([own])
    });
    spaced.collect::<String>().to_lowercase().split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect()
}

/// Whether the numbers go up in steps of one, from 0 or from 1.
fn counts_rows(values: &[f64]) -> bool {
    values.len() > 2 && [0.0, 1.0].contains(&values[0]) && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// Row numbers: whole numbers under a name that a library gives them, or a count of the rows that is named like one.
pub(super) fn is_index(table: &Table, column: usize) -> bool {
    let name = table.name(column);
    let whole = table.cells(column).map(|cell| cell.parse::<u64>().ok().map(|value| value as f64));
    let Some(values) = whole.collect::<Option<Vec<f64>>>().filter(|_| table.names.is_some()) else { return false };
    let is_distinct = || values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len() == values.len();
    // R reads its own row names back as `X`, which is also a name for a coordinate.
    let is_from_r =
        || column == 0 && name == "X" && table.width > 2 && table.find("Y").is_none_or(|y| y + 1 == table.width);
    let is_a_counter =
        || ["#", "№"].contains(&name) || is_from_r() || words(name).iter().any(|word| COUNTERS.contains(&&**word));
    (column == 0 && ["", "index"].contains(&name))
        || name.starts_with("Unnamed: 0")
        || (INDEXES.contains(&&*name.to_lowercase()) && is_distinct())
        || (counts_rows(&values) && is_a_counter())
}

/// Whole numbers that are named as an ID is, or that hardly repeat and rise or are long.
pub(super) fn looks_like_id(name: &str, values: &[Option<f64>]) -> bool {
    let values: Vec<f64> = values.iter().flatten().copied().collect();
    if values.iter().any(|value| value.fract() != 0.0) {
        return false;
    }
    let distinct = values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    let long = 2 * values.iter().filter(|&&value| value >= 1e5).count() > values.len();
    let unique = values.len() >= 10 && 10 * distinct >= 9 * values.len();
    words(name).iter().any(|word| word == "id") || (unique && (long || values.is_sorted()))
}
