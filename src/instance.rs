//! A candidate counterexample, as a check in a theorem file would state it. Both `refute` and `prove` propose these.

use std::fmt;

use rug::Rational;
use serde::{Deserialize, Serialize};
use serde_yaml::{Mapping, Value};

use crate::exact::{Decimal, Side, parse_number};
use crate::spec::{Node, Text};
use crate::theorem::{Theorem, Verdict};

/// What an instance is meant to break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Target {
    Claim,
    /// A line of the proof.
    Line(usize),
}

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

    /// The tree that its YAML would be read as. Errors in it have no useful place.
    pub fn to_node(&self) -> Node {
        let text = |value: &str| Text::standalone("candidate", value);
        match self {
            Self::Word(value) | Self::Number(value) => Node::Scalar(text(value)),
            Self::List(items) => Node::List(text(""), items.iter().map(Self::to_node).collect()),
            Self::Map(entries) => {
                Node::Map(text(""), entries.iter().map(|(key, item)| (text(key), item.to_node())).collect())
            }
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

    /// The theorem's statement, with only the proof line that is aimed at, and the instance as its one check.
    pub fn file(&self, theorem: &Theorem, command: &str, expect: Verdict) -> String {
        let mut keys = Mapping::new();
        keys.insert("id".into(), format!("{}-witness", theorem.id()).into());
        if let Value::Mapping(own) = theorem.node.to_yaml() {
            keys.extend(own.into_iter().filter(|(key, _)| {
                !["format", "id", "aliases", "proof", "checks"].iter().any(|dropped| key == dropped)
            }));
        }
        if let Target::Line(index) = self.target {
            let (name, line) = &theorem.spec.proof.0[index];
            keys.insert(
                "proof".into(),
                Value::Mapping([(Value::from(&**name), Value::from(&**line))].into_iter().collect()),
            );
        }
        let mut file = format!(
            "format: {}\n{}",
            crate::spec::FORMAT,
            serde_yaml::to_string(&keys).expect("text can be written as YAML")
        );
        file += &format!("checks:\n- name: found by {command}\n");
        if let Some(Item::Map(entries)) = &self.problem {
            file += "  problem:\n";
            file.extend(entries.iter().map(|(key, item)| format!("    {key}: {item}\n")));
        }
        let values: Vec<String> =
            self.values.iter().map(|(symbol, item)| format!("{}: {item}", theorem.symbols[*symbol].name)).collect();
        file += &format!("  parameters: {{{}}}\n", values.join(", "));
        if !self.indices.is_empty() {
            file += &format!("  indices: {:?}\n", self.indices);
        }
        file + &format!("  expect: {}\n", expect.name())
    }
}
