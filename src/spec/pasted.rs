//! Undoes what a web page, a word processor or a chat does to YAML: code fences, and other spaces and dashes.

/// The values of these keys are the user's own words, or names of files and columns, so they stay as they are.
pub(super) const PROSE: [&str; 13] = [
    "id", "aliases", "extends", "title", "name", "notes", "about", "source", "file", "label", "drop", "keep", "weights",
];

/// The character on a keyboard that this one stands for, or none if it is invisible.
pub(crate) fn typed(character: char) -> Option<char> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => Some(' '),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        other => Some(other),
    }
}

fn is_blank(character: char) -> bool {
    typed(character).is_none_or(char::is_whitespace)
}

/// A line with plain characters wherever YAML's own syntax may be meant: its indentation, its bullets, and the spaces
/// next to punctuation.
fn mended(line: &str) -> String {
    let (mut mended, mut rest) = (String::new(), line);
    while let Some(first) = rest.chars().next() {
        let length = if is_blank(first) { rest.find(|c| !is_blank(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (piece, after) = rest.split_at(length);
        let is_leading = || mended.bytes().all(|byte| b" -".contains(&byte));
        let is_syntax = match is_blank(first) {
            true => {
                after.is_empty()
                    || after.starts_with(['#', ']', '}'])
                    || mended.ends_with([':', ',', '[', '{'])
                    || is_leading()
            }
            false => !first.is_ascii() && after.starts_with(is_blank) && is_leading(),
        };
        mended.extend(piece.chars().filter_map(|own| if is_syntax { typed(own) } else { Some(own) }));
        rest = after;
    }
    mended
}

/// The text with its syntax mended and its fences emptied. Every line keeps its number.
pub(super) fn as_typed(text: &str) -> String {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.starts_with(fence));
    // Only a fence that is indented no further than the first line can be around the file, and not in its notes.
    let indent = |line: &str| line.chars().take_while(|&character| is_blank(character)).count();
    let margin = text.lines().find(|line| !line.chars().all(is_blank)).map_or(0, indent);
    let line = |line: &str| match line {
        _ if is_fence(line.trim_start_matches(is_blank)) && indent(line) <= margin => "\n".to_owned(),
        _ if line.is_ascii() => line.to_owned(),
        _ => mended(line),
    };
    text.split_inclusive('\n').map(line).collect()
}
