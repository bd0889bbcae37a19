//! Weka's ARFF, which OpenML ships too: `@attribute` lines that name the columns, and dense or sparse rows under `@data`.

use csv::StringRecord;

use super::split::Record;
use super::table::Table;
use super::text::{error_at, quoted};
use crate::error::{Error, Result};

/// Sparse rows are filled up, so their cells have a limit.
const MAX_CELLS: usize = 100_000_000;

/// The numbered lines that hold more than a comment.
fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with(['%', '`']))
}

fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    line.split_at_checked(keyword.len()).filter(|(start, _)| start.eq_ignore_ascii_case(keyword)).map(|(_, rest)| rest)
}

pub(super) fn recognizes(text: &str) -> bool {
    content(text).take(3).any(|(_, line)| after("@relation", line).or(after("@attribute", line)).is_some())
}

/// The values of a line, without their quotes. Commas and spaces part them, and `%` starts a comment.
fn values(line: &str) -> Vec<String> {
    let (mut values, mut characters) = (Vec::new(), line.chars().peekable());
    let ends = |character: &char| character.is_whitespace() || ",{}%".contains(*character);
    while let Some(first) = characters.next().filter(|&first| first != '%') {
        if first == '\'' || first == '"' {
            let mut value = String::new();
            while let Some(character) = characters.next().filter(|&character| character != first) {
                value.extend(if character == '\\' { characters.next() } else { Some(character) });
            }
            values.push(value);
        } else if !ends(&first) {
            values.push([first].into_iter().chain(std::iter::from_fn(|| characters.next_if(|c| !ends(c)))).collect());
        }
    }
    values
}

pub(super) fn read(file: &str, text: &str) -> Result<Table> {
    // A sparse row leaves out zeros, and the first of a list of words.
    let (mut names, mut defaults, mut lines) = (Vec::new(), Vec::new(), content(text));
    for (number, line) in lines.by_ref().take_while(|(_, line)| after("@data", line).is_none()) {
        let Some(attribute) = after("@attribute", line) else { continue };
        let [name, kind, ..] = &values(attribute)[..] else {
            return Err(error_at(file, number, "an attribute needs a name and a type"));
        };
        names.push(name.clone());
        defaults.push(if attribute.contains('{') { kind.clone() } else { "0".to_owned() });
    }
    let mut rows = Vec::new();
    for (number, line) in lines {
        let mut cells = values(line);
        if line.starts_with('{') {
            if (rows.len() + 1) * names.len() > MAX_CELLS {
                return Err(
                    Error::new(format!("{file} has more than {MAX_CELLS} cells")).with_help("save it as LIBSVM")
                );
            }
            for pair in std::mem::replace(&mut cells, defaults.clone()).chunks(2) {
                let (Some(cell), [_, value]) = (pair[0].parse().ok().and_then(|at: usize| cells.get_mut(at)), pair)
                else {
                    let cause = format!("{} is not an attribute's index and a value", quoted(&pair.join(" ")));
                    return Err(error_at(file, number, cause));
                };
                cell.clone_from(value);
            }
        }
        let row = Record { line: number, cells: StringRecord::from(cells) };
        if row.cells.len() != names.len() || names.is_empty() {
            return Err(row.ragged(file, names.len()));
        }
        rows.push(row);
    }
    Table::of_records(file, names, rows)
}
