//! Logs in JSON as tables: Hugging Face's `trainer_state.json`, a list or lines of objects, and TensorBoard's export.

use csv::StringRecord;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::data::split::Record;
use crate::data::table::Table;
use crate::data::text::{error_at, unreadable};
use crate::error::Result;

/// What each entry of TensorBoard's export lists.
const EXPORTED: [&str; 3] = ["Wall time", "Step", "Value"];
const MAX_KEYS: usize = 2000;

#[derive(Deserialize)]
struct TrainerState<'a> {
    #[serde(borrow)]
    log_history: Vec<&'a RawValue>,
}

/// The lines, with those of a code fence emptied.
fn unfenced(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line })
}

pub(super) fn recognizes(text: &str) -> bool {
    let mut start = unfenced(text).flat_map(str::chars).filter(|character| !character.is_whitespace());
    matches!([start.next(), start.next()], [Some('{'), Some('"')] | [Some('['), Some('{' | '[')])
}

/// Python writes `NaN` and `Infinity` bare, which is no JSON. This makes them strings.
fn with_words_quoted(text: &str) -> String {
    let (mut quoted, mut rest, mut in_string) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let word = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word));
        let escaped = rest[first.len_utf8()..].chars().next().filter(|_| first == '\\').map_or(0, char::len_utf8);
        let (piece, after) = rest.split_at(word.map_or(first.len_utf8() + escaped, str::len));
        let mark = if word.is_some() { "\"" } else { "" };
        quoted.extend([mark, piece, mark]);
        (rest, in_string) = (after, in_string != (first == '"'));
    }
    quoted
}

pub(super) fn read(file: &str, text: &str) -> Result<Table> {
    let text = with_words_quoted(&String::from_iter(unfenced(text)));
    let invalid = |cause: serde_json::Error| unreadable(file, format_args!("invalid JSON: {cause}"));
    let mut entries: Vec<&RawValue> = Vec::new();
    for document in serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let document = document.map_err(invalid)?;
        match serde_json::from_str::<TrainerState<'_>>(document.get()) {
            _ if document.get().starts_with('[') => {
                entries.extend(serde_json::from_str::<Vec<&RawValue>>(document.get()).map_err(invalid)?);
            }
            Ok(state) => entries.extend(state.log_history),
            Err(_) => entries.push(document),
        }
    }
    let (mut names, mut rows, mut offset, mut line) = (Vec::<String>::new(), Vec::new(), 0, 1);
    for entry in entries {
        let start = entry.get().as_ptr() as usize - text.as_ptr() as usize;
        line += text[std::mem::replace(&mut offset, start)..start].matches('\n').count();
        let fields: Vec<(String, Value)> = match serde_json::from_str(entry.get()).map_err(invalid)? {
            Value::Object(fields) => fields.into_iter().collect(),
            Value::Array(values) if values.len() == 3 => EXPORTED.map(str::to_owned).into_iter().zip(values).collect(),
            _ => return Err(error_at(file, line, "expected an object with the scalars of one step")),
        };
        let mut cells = vec![String::new(); names.len()];
        for (name, value) in fields {
            let cell = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match names.iter().position(|known| *known == name) {
                Some(column) => cells[column] = cell,
                None if names.len() == MAX_KEYS => {
                    return Err(error_at(file, line, format!("more than {MAX_KEYS} keys")));
                }
                None => {
                    names.push(name);
                    cells.push(cell);
                }
            }
        }
        rows.push(Record { line, cells: StringRecord::from(cells) });
    }
    for row in &mut rows {
        (row.cells.len()..names.len()).for_each(|_| row.cells.push_field(""));
    }
    Table::of_records(file, names, rows)
}
