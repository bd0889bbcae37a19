//! The theorems and the values that a request names.

use std::fmt::Display;
use std::path::Path;

/// Theorems, and values for their symbols: what the command line takes as `THEOREM | NAME=VALUE`.
///
/// A value is read exactly from its text, so `0.1` is 1/10 and `"1/3"` is a third. It may be a formula in the theorem's
/// symbols, such as `"1/(2*L)"`. It goes to every theorem that has the symbol,
/// or as `ID.NAME` to one. `d` is the dimension, unless a theorem has a symbol of that name.
///
/// ```
/// use boundcheck::api::{self, Compute, Selection};
///
/// let selection = Selection::of("gd-convex").value("L", "1/3").value("R", 1).sweep("T", [10, 100]);
/// assert_eq!(api::compute(&Compute::new(selection))?.results.len(), 2);
/// # Ok::<(), boundcheck::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(pub(super) Vec<Item>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Item {
    /// A built-in id or alias, a file or a folder.
    Theorem(String),
    /// The text of a theorem file.
    Yaml(String),
    /// `NAME=VALUE`
    Value(String),
    /// A word of a command line. What it is depends on the files in the folder where the request runs.
    Word(String),
}

fn joined(values: impl IntoIterator<Item = impl Display>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}

/// A word as a shell would need it typed.
pub(crate) fn quoted(word: &str) -> String {
    let word = word.replace(char::is_control, " ");
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-=,+:".contains(c));
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

impl Selection {
    /// The theorem with this built-in id or alias, the one in this file, or all those in this folder.
    pub fn of(theorem: impl Into<String>) -> Self {
        Self::default().theorem(theorem)
    }

    /// Theorems and values as the command line takes them, such as `["3.1", "T=10,100"]`.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(words.into_iter().map(|word| Item::Word(word.into())).collect())
    }

    /// Adds a built-in id or alias, a file or a folder.
    #[must_use]
    pub fn theorem(self, theorem: impl Into<String>) -> Self {
        self.with(Item::Theorem(theorem.into()))
    }

    /// Adds a theorem as the text of its file. It can extend only a built-in one.
    #[must_use]
    pub fn yaml(self, text: impl Into<String>) -> Self {
        self.with(Item::Yaml(text.into()))
    }

    /// Gives a symbol one value.
    #[must_use]
    pub fn value(self, name: &str, value: impl Display) -> Self {
        self.with(Item::Value(format!("{name}={value}")))
    }

    /// Gives a symbol several values. There is a result for each combination of all that is swept.
    #[must_use]
    pub fn sweep(self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        self.value(name, joined(values))
    }

    /// Sweeps a symbol over `count` values from `first` to `last`, evenly spaced in the logarithm.
    ///
    /// ```
    /// use boundcheck::api::{self, Compute, Selection};
    ///
    /// let selection = Selection::of("gd-convex").value("L", 4).value("R", 1).value("h", "1/(2*L)");
    /// let results = api::compute(&Compute::new(selection.range("T", 10, 1000, 3)))?.results;
    /// let value = |name| results[1].symbols.number(name).unwrap().to_string();
    /// assert_eq!([value("h"), value("T")], ["0.125", "100"]);
    /// # Ok::<(), boundcheck::Error>(())
    /// ```
    #[must_use]
    pub fn range(self, name: &str, first: impl Display, last: impl Display, count: usize) -> Self {
        self.value(name, format!("{first}..{last}:{count}"))
    }

    /// Gives a vector parameter its entries.
    #[must_use]
    pub fn vector(self, name: &str, entries: impl IntoIterator<Item = impl Display>) -> Self {
        self.value(name, format!("[{}]", joined(entries)))
    }

    fn with(mut self, item: Item) -> Self {
        self.0.push(item);
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// None if a theorem is given as text.
    pub(super) fn words(&self) -> Option<Vec<String>> {
        let word = |item: &Item| match item {
            Item::Theorem(word) | Item::Value(word) | Item::Word(word) => Some(word.clone()),
            Item::Yaml(_) => None,
        };
        self.0.iter().map(word).collect()
    }
}

impl Item {
    /// Its text, if it gives a symbol a value.
    pub fn assignment(&self) -> Option<&str> {
        match self {
            Self::Value(word) => Some(word),
            Self::Word(word) if word.contains('=') && !Path::new(word).exists() => Some(word),
            _ => None,
        }
    }

    /// Whether it is the idle word in `compute Theorem 3.1`.
    pub fn is_filler(&self) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case("theorem") && !Path::new(word).exists())
    }
}
