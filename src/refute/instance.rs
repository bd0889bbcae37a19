//! A candidate counterexample, as a check in a theorem file would state it.

use std::fmt;

use rug::Rational;

use super::Target;
use crate::exact::{Decimal, Side, parse_number};

/// A piece of YAML whose numbers can be rounded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    /// A name, or a number that gives a shape.
    Word(String),
    Number(String),
    List(Vec<Item>),
    Map(Vec<(&'static str, Item)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Instance {
    pub target: Target,
    pub problem: Option<Item>,
    /// Values by the index of their symbol. Constants that are left out come from the problem.
    pub values: Vec<(usize, Item)>,
    pub indices: Vec<usize>,
}

impl Item {
    pub fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    /// A double, to more digits than any search needs.
    pub fn number(value: f64) -> Self {
        Self::Number(format!("{value:.12e}"))
    }

    pub fn list(values: impl IntoIterator<Item = f64>) -> Self {
        Self::List(values.into_iter().map(Self::number).collect())
    }

    pub fn exactly(value: &Rational) -> Self {
        let decimal = Decimal::of_rational(value, 40, Side::Nearest);
        Self::Number(if decimal.to_rational().as_ref() == Some(value) {
            decimal.to_string()
        } else {
            value.to_string()
        })
    }

    /// The value of a symbol. One that is not a vector has one entry.
    pub fn of_value(value: &[Rational], is_vector: bool) -> Self {
        if is_vector { Self::List(value.iter().map(Self::exactly).collect()) } else { Self::exactly(&value[0]) }
    }

    pub fn numbers(&mut self) -> Vec<&mut String> {
        match self {
            Self::Word(_) => Vec::new(),
            Self::Number(text) => vec![text],
            Self::List(items) => items.iter_mut().flat_map(Self::numbers).collect(),
            Self::Map(entries) => entries.iter_mut().flat_map(|(_, item)| item.numbers()).collect(),
        }
    }

    /// The numbers in it, in order. None if one overflowed.
    pub fn rationals(&self) -> Option<Vec<Rational>> {
        self.clone().numbers().into_iter().map(|text| parse_number(text).ok()).collect()
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Word(text) | Self::Number(text) => out.write_str(text),
            Self::List(items) => write!(out, "[{}]", joined(items.iter().map(Self::to_string).collect())),
            Self::Map(entries) => {
                write!(out, "{{{}}}", joined(entries.iter().map(|(key, item)| format!("{key}: {item}")).collect()))
            }
        }
    }
}

impl Instance {
    pub fn value(&self, symbol: usize) -> Option<&Item> {
        self.values.iter().find(|(known, _)| *known == symbol).map(|(_, item)| item)
    }

    pub fn set(&mut self, symbol: usize, item: Item) {
        self.values.retain(|(known, _)| *known != symbol);
        self.values.push((symbol, item));
        self.values.sort_by_key(|(symbol, _)| *symbol);
    }

    /// Every number that may be changed: all but the values of the symbols that are `kept`.
    pub fn numbers(&mut self, kept: impl Fn(usize) -> bool) -> Vec<&mut String> {
        let values = self.values.iter_mut().filter(|(symbol, _)| !kept(*symbol)).map(|(_, item)| item);
        self.problem.iter_mut().chain(values).flat_map(Item::numbers).collect()
    }
}
