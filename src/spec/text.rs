//! A piece of users' text that remembers where it was written.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::pasted::typed;
use crate::error::{Error, Place, Result, Source};

/// A YAML scalar or a command-line value. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Text(Arc<Inner>);

struct Inner {
    value: String,
    source: Arc<Source>,
    /// The value's characters occur in order in the source from this offset on.
    from: usize,
}

impl Text {
    pub fn within(source: &Arc<Source>, from: usize, value: &str) -> Self {
        Self(Arc::new(Inner { value: value.to_owned(), source: source.clone(), from }))
    }

    /// Text that is its own source, such as an argument.
    pub fn standalone(origin: &str, value: &str) -> Self {
        Self::within(&Arc::new(Source { name: origin.to_owned(), text: value.to_owned() }), 0, value)
    }

    /// A part of this text that keeps its place.
    pub fn slice(&self, span: Range<usize>) -> Self {
        Self::within(&self.0.source, self.place(span.clone()).span.start, &self[span])
    }

    /// The same with the spaces and dashes of a keyboard.
    pub(super) fn as_typed(&self) -> Self {
        match self.is_ascii() {
            true => self.clone(),
            false => Self::within(
                &self.0.source,
                self.0.from,
                String::from_iter(self.chars().filter_map(typed)).trim_matches(' '),
            ),
        }
    }

    /// The name of the file that holds this text.
    pub fn origin(&self) -> &str {
        &self.0.source.name
    }

    /// Where `span` of the value lies in the source. Quoting, folding and indentation only add characters or
    /// change white space, so matching the other characters in order finds the place in every YAML style.
    pub fn place(&self, span: Range<usize>) -> Place {
        let Inner { value, source, from } = &*self.0;
        let (mut cursor, mut start) = (*from, None);
        for (offset, character) in value.char_indices().filter(|(_, character)| !character.is_whitespace()) {
            let mut written = source.text[cursor..].char_indices().take_while(|_| offset < span.end);
            let Some((skip, found)) = written.find(|&(_, own)| own == character || typed(own) == Some(character))
            else {
                break;
            };
            if offset >= span.start {
                start.get_or_insert(cursor + skip);
            }
            cursor += skip + found.len_utf8();
        }
        Place { source: source.clone(), span: start.unwrap_or(cursor)..cursor }
    }

    pub fn whole(&self) -> Place {
        self.place(0..self.len())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.whole())
    }

    /// Looks this text up among named choices.
    pub fn choose<'a, T>(&self, what: &str, choices: &'a [T], name: impl Fn(&'a T) -> &'a str) -> Result<&'a T> {
        choices
            .iter()
            .find(|choice| name(choice) == &**self)
            .ok_or_else(|| self.error(format!("unknown {what} `{self}`")).suggesting(self, choices.iter().map(name)))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.value
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0.value, out)
    }
}

impl JsonSchema for Text {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean"]})
    }
}
