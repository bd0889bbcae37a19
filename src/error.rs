//! The error that every stage returns when input cannot be used: a cause, a place and a way out.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The result of a stage that reads users' input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file or an argument, kept whole so that an error can quote it.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// A half-open range of bytes in a source.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    /// The number of its first line, from 1.
    pub fn line(&self) -> usize {
        self.source.text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// Input that cannot be used. A false theorem is never an error: it is a verdict.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    place: Option<Place>,
    help: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), place: None, help: None }))
    }

    /// Sets the place, unless a more precise one is already known.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Names what was being done, in front of the cause.
    pub(crate) fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Offers the known name nearest to `name`, or lists the known names when none is near.
    pub(crate) fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match nearest(name, &known) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None if (1..=20).contains(&known.len()) => self.with_help(format!("expected one of: {}", known.join(", "))),
            None => self,
        }
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(out, "{}:{}: ", place.source.name, place.line())?;
        }
        write!(out, "{}", self.message())?;
        self.help().map_or(Ok(()), |help| write!(out, " ({help})"))
    }
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.chars().take(80).collect();
    let distance = |other: &str| {
        let ignoring_case = strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        (ignoring_case, strsim::damerau_levenshtein(&name, other))
    };
    let near = known.iter().copied().min_by_key(|other| distance(other))?;
    (distance(near).0 <= name.chars().count().div_ceil(3)).then_some(near)
}
