//! LIBSVM text: `label index:value ..` on each line, with an optional query as `qid:n` or `n`, and `#` before a comment.

use super::dataset::Column;
use super::split::SAMPLE;
use super::text::{error_at, lines, quoted};
use super::{Dataset, Labels};
use crate::error::{Error, Result};

/// A point is a dense vector, so an index past this is far more likely a slip than a feature.
const MAX_INDEX: u32 = 1 << 24;
/// No problem has more columns.
const MAX_TITLED: u32 = 100_000;

/// The numbered lines that hold more than a comment.
fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(|line| line.split_once('#').map_or(line, |(before, _)| before).trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty() && !line.starts_with("```"))
}

fn is_pair(word: &str) -> bool {
    word.split_once(':').is_some_and(|(key, _)| key == "qid" || key.parse::<i128>().is_ok())
}

/// Whether a line is a label, perhaps a query's number, and pairs. A time of day in a table has other cells beside it.
fn has_pairs(line: &str) -> bool {
    let mut words = line.split_whitespace().peekable();
    let Some(label) = words.next() else { return false };
    words.next_if(|word| word.parse::<u64>().is_ok());
    words.peek().is_some() && words.all(is_pair) && label.replace(',', "").parse::<f64>().is_ok()
}

/// Whether a line above the data is words, or states how many `rows` follow. Anything else is a faulty row.
fn is_a_title(line: &str, rows: usize) -> bool {
    let words = Vec::from_iter(line.split_whitespace());
    let (pairs, numbers) = (words.iter().filter(|word| is_pair(word)), words.iter().filter_map(|word| finite(word)));
    match (pairs.count(), numbers.clone().count()) {
        (0, count) if count == words.len() => count > 1 && numbers.take(2).any(|size| size == rows as f64),
        (pairs, count) => words.len() - pairs - count > pairs,
    }
}

pub(super) fn recognizes(text: &str) -> bool {
    let sample: Vec<&str> = content(text).map(|(_, line)| line).take(SAMPLE).collect();
    let with_pairs = sample.iter().filter(|line| has_pairs(line)).count();
    let others = sample.iter().filter(|line| !has_pairs(line) && line.parse::<f64>().is_err());
    with_pairs > 0 && with_pairs >= others.count()
}

/// `kept` lists indices, with commas between.
pub(super) fn read(file: &str, text: &str, kept: Option<&str>) -> Result<Dataset> {
    let all = Vec::from_iter(content(text));
    let start = (0..all.len()).take_while(|&index| is_a_title(all[index].1, all.len() - index - 1)).count();
    let (titles, data) = (Vec::from_iter(all[..start].iter().map(|(number, _)| *number)), &all[start..]);
    let has_a_query = |line: &str| line.split_whitespace().nth(1).is_some_and(|word| word.parse::<u64>().is_ok());
    let has_queries = data.iter().all(|(_, line)| has_a_query(line));
    let (mut rows, mut values, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for &(number, line) in data {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        if is_pair(first) {
            return Err(error_at(file, number, format!("this row has no label before {}", quoted(first))));
        }
        let at_line = |cause: String| error_at(file, number, cause);
        values
            .push(finite(first).ok_or_else(|| at_line(format!("the label {} is not a finite number", quoted(first))))?);
        rows.push(entries(words.skip(usize::from(has_queries))).map_err(at_line)?);
        places.push(number);
    }

    let mut notes = Vec::new();
    if !titles.is_empty() {
        notes.push(format!("Skipped {}, above the data.", lines(&titles)));
    }
    if has_queries {
        notes.push("Left out the number after each label, as that of a query.".to_owned());
    }
    // Explicit zeros count here: files use them to state the width.
    let indices = || rows.iter().flatten().map(|&(index, _)| index);
    let largest = indices().max().ok_or_else(|| Error::new(format!("{file} has labels, but no features")))?;
    let first = u32::from(indices().all(|index| index > 0));
    for row in &mut rows {
        row.retain(|&(_, value)| value != 0.0);
        row.iter_mut().for_each(|(index, _)| *index -= first);
    }
    let labels = Labels::numbers(file, "the first column".to_owned(), places, values);
    let is_kept = |index: &str| kept.is_some_and(|kept| kept.split(',').any(|own| own.trim() == index));
    let column = |index: u32| Column { is_kept: is_kept(&index.to_string()), title: index.to_string() };
    let columns =
        if first == 0 || kept.is_some() { (first..=largest.min(MAX_TITLED)).map(column).collect() } else { Vec::new() };
    Ok(Dataset { rows, width: (largest + 1 - first) as usize, labels, weights: None, columns, notes })
}

fn entries<'a>(words: impl Iterator<Item = &'a str>) -> std::result::Result<Vec<(u32, f64)>, String> {
    let entry = |word: &str| {
        let (index, value) = word.split_once(':').ok_or_else(|| format!("{} is not index:value", quoted(word)))?;
        let index = index.parse().ok().filter(|&index| index <= MAX_INDEX);
        let index = index.ok_or_else(|| format!("the index in {} is not from 0 to {MAX_INDEX}", quoted(word)))?;
        // Nothing groups thousands in this format, so a comma is a decimal mark.
        let value = finite(value).or_else(|| finite(&value.replace(',', ".")));
        Ok((index, value.ok_or_else(|| format!("the value in {} is not a finite number", quoted(word)))?))
    };
    let entries: std::result::Result<Vec<(u32, f64)>, String> =
        words.filter(|word| !word.starts_with("qid:")).map(entry).collect();
    let mut entries = entries?;
    entries.sort_by_key(|&(index, _)| index);
    match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(format!("the index {} is given twice", pair[0].0)),
        None => Ok(entries),
    }
}

fn finite(word: &str) -> Option<f64> {
    word.parse().ok().filter(|value: &f64| value.is_finite())
}
