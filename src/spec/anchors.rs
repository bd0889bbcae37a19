//! Gives each definition of a YAML anchor a name of its own.
//!
//! YAML lets an anchor be defined again, and an alias then means the latest definition. `serde_yaml` loses count of its
//! anchors at a second definition, and gives aliases the values of others.

use std::collections::HashMap;
use std::ops::Range;

use serde::de::IgnoredAny;

/// The most bytes that are scanned in telling anchors from text that looks like them.
const MAX_SCANNED: usize = 50_000_000;

/// A text in which no anchor is defined twice.
pub(super) struct Renamed {
    pub text: String,
    /// Where each added ending stops in this text, and the bytes added up to there.
    added: Vec<(usize, usize)>,
}

/// The words that start with `&` or `*` where a value can start, and whose name follows an `&` more than once.
fn suspects(text: &str) -> Vec<Range<usize>> {
    let word = |(start, _): (usize, &str)| {
        let length = text[start + 1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
        let can_start = text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || "[{,:".contains(c));
        Some(start..start + 1 + length.count()).filter(|word| can_start && word.len() > 1)
    };
    let mut words = Vec::from_iter(text.match_indices(['&', '*']).filter_map(word));
    let mut definitions: HashMap<&str, usize> = HashMap::new();
    for name in words.iter().filter_map(|word| text[word.clone()].strip_prefix('&')) {
        *definitions.entry(name).or_default() += 1;
    }
    words.retain(|word| definitions.get(&text[word.start + 1..word.end]) > Some(&1));
    words
}

/// Whether a token starts here. No token may start with `@`, though text and comments may hold it.
fn starts_a_token(text: &str, at: usize) -> bool {
    let probe = format!("{}@{}", &text[..at], &text[at + 1..]);
    let failure = serde_yaml::from_str::<IgnoredAny>(&probe).err();
    failure.and_then(|failure| failure.location()).is_some_and(|location| location.index() == at)
}

impl Renamed {
    /// None if there are too many repeated anchors for a text of this length.
    pub fn new(original: &str) -> Option<Self> {
        let words = Some(suspects(original)).filter(|words| words.len() * original.len() <= MAX_SCANNED)?;
        let (mut text, mut added, mut copied) = (String::new(), Vec::new(), 0);
        let mut latest: HashMap<&str, usize> = HashMap::new();
        for word in words.into_iter().filter(|word| starts_a_token(original, word.start)) {
            let name = &original[word.start + 1..word.end];
            if original[word.start..].starts_with('&') {
                latest.insert(name, word.start);
            }
            let Some(definition) = latest.get(name) else { continue };
            text += &format!("{}--at-{definition}", &original[copied..word.end]);
            copied = word.end;
            added.push((text.len(), text.len() - copied));
        }
        text += &original[copied..];
        Some(Self { text, added })
    }

    /// Where an offset in this text lies in the original.
    pub fn original(&self, offset: usize) -> usize {
        let before = self.added.partition_point(|&(end, _)| end <= offset);
        offset - before.checked_sub(1).map_or(0, |last| self.added[last].1)
    }
}
