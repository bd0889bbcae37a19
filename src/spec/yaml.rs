//! The one YAML loader: a file becomes a tree whose scalars keep their exact text and their place.
//!
//! `serde_yaml` hands over the text of a number only when asked for a string, and one can ask only if the node is
//! known to be a scalar. So the file is read twice: first for its outline, then for its text.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Text;
use super::anchors::Renamed;
use super::pasted::{self, PROSE};
use crate::error::{Error, Place, Result, Source};

const MAX_BYTES: u64 = 16 << 20;
const MAX_NODES: usize = 2_000_000;
/// The YAML scanner takes quadratic time over nested brackets, before it refuses them.
const MAX_OPEN_BRACKETS: usize = 1000;

/// A YAML node. The text in a null, list or map is a key next to it, and serves as its place.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    Null(Text),
    Scalar(Text),
    List(Text, Vec<Node>),
    Map(Text, Vec<(Text, Node)>),
}

/// Opens a file as UTF-8, whichever byte order mark it has.
fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let file =
        crate::host::open(path).map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
    Ok(DecodeReaderBytes::new(file))
}

pub(crate) fn read_file(path: &Path) -> Result<String> {
    read_up_to(path, MAX_BYTES)
}

pub(crate) fn read_up_to(path: &Path, most_bytes: u64) -> Result<String> {
    let mut text = String::new();
    let failure = |cause: &dyn fmt::Display| Error::new(format!("cannot read {}: {cause}", path.display()));
    match open_text(path)?.take(most_bytes + 1).read_to_string(&mut text) {
        Ok(length) if length as u64 > most_bytes => Err(failure(&format!("it exceeds {} MiB", most_bytes >> 20))),
        Ok(_) => Ok(text),
        Err(cause) => Err(failure(&cause)),
    }
}

impl Node {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = pasted::as_typed(text);
        let source = Arc::new(Source { name: name.to_owned(), text });
        reject_deep_brackets(&source)?;
        let renamed = Renamed::new(&source.text).ok_or_else(|| {
            Error::new(format!("{name} defines its anchors again too often")).with_help("give each its own name")
        })?;
        let reader = || serde_yaml::Deserializer::from_str(&renamed.text);
        let invalid = |cause| syntax_error(&source, &renamed, &cause);
        let outline = Scoring(&Cell::new(0)).deserialize(reader()).map_err(invalid)?;
        let mut last = (Text::within(&source, 0, ""), 0);
        let node =
            Fill { outline: &outline, source: &source, renamed: &renamed, last: &mut last }.deserialize(reader());
        let mut node = node.map_err(invalid)?;
        node.settle("")?;
        Ok(node)
    }

    pub fn anchor(&self) -> &Text {
        let (Self::Null(text) | Self::Scalar(text) | Self::List(text, _) | Self::Map(text, _)) = self;
        text
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Self::Map(_, entries) = self else { return None };
        entries.iter().find(|(name, _)| &**name == key).map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) {
        if let Self::Map(_, entries) = self {
            entries.retain(|(name, _)| &**name != key);
        }
    }

    /// Lays `changes` over this node: maps merge by key, a null deletes its key, and all else is replaced.
    pub fn merged(self, changes: Node) -> Node {
        match (self, changes) {
            (Self::Map(_, mut entries), Self::Map(anchor, changes)) => {
                for (key, change) in changes {
                    match (entries.iter().position(|(name, _)| **name == *key), change) {
                        (Some(index), Self::Null(_)) => drop(entries.remove(index)),
                        (None, Self::Null(_)) => {}
                        (Some(index), change) => entries[index] = (key, entries[index].1.clone().merged(change)),
                        (None, change) => entries.push((key, change)),
                    }
                }
                Self::Map(anchor, entries)
            }
            (_, changes) => changes,
        }
    }

    /// The same for serde_yaml to write.
    pub fn to_yaml(&self) -> serde_yaml::Value {
        match self {
            Self::Null(_) => serde_yaml::Value::Null,
            Self::Scalar(text) => text.to_string().into(),
            Self::List(_, items) => items.iter().map(Self::to_yaml).collect(),
            Self::Map(_, entries) => {
                serde_yaml::Value::Mapping(entries.iter().map(|(key, own)| ((**key).into(), own.to_yaml())).collect())
            }
        }
    }

    /// Makes spaces and dashes plain outside prose, rejects a key that is given twice, and takes in YAML's merge key.
    /// `under` is the key whose value this is.
    fn settle(&mut self, under: &str) -> Result<()> {
        let entries = match self {
            Self::Null(_) => return Ok(()),
            Self::Scalar(_) if PROSE.contains(&under) => return Ok(()),
            Self::List(_, items) => {
                let under = if under == "aliases" { under } else { "" };
                return items.iter_mut().try_for_each(|item| item.settle(under));
            }
            Self::Scalar(text) => {
                *text = text.as_typed();
                return Ok(());
            }
            Self::Map(_, entries) => entries,
        };
        let mut seen = HashSet::new();
        for (key, value) in entries.iter_mut() {
            // The names of proof lines are prose too.
            if under != "proof" {
                *key = key.as_typed();
            }
            if !seen.insert(key.to_string()) {
                return Err(key.error(format!("the key `{key}` is given twice")));
            }
            value.settle(key)?;
        }
        let Some(position) = entries.iter().position(|(key, _)| &**key == "<<") else { return Ok(()) };
        let (key, merged) = entries.remove(position);
        let mut inherited = Vec::new();
        // The map's own keys win, and then those of the earlier maps.
        for map in if let Self::List(_, maps) = merged { maps } else { vec![merged] } {
            let Self::Map(_, own) = map else { return Err(key.error("`<<` takes a map, or a list of maps")) };
            inherited.extend(own.into_iter().filter(|(key, _)| seen.insert(key.to_string())));
        }
        entries.splice(position..position, inherited);
        Ok(())
    }
}

fn reject_deep_brackets(source: &Arc<Source>) -> Result<()> {
    let mut open = 0_usize;
    let too_deep = source.text.bytes().position(|byte| {
        open = (open + usize::from(b"[{".contains(&byte))).saturating_sub(usize::from(b"]}".contains(&byte)));
        open > MAX_OPEN_BRACKETS
    });
    too_deep.map_or(Ok(()), |at| {
        let place = Place { source: source.clone(), span: at..at + 1 };
        Err(Error::new(format!("more than {MAX_OPEN_BRACKETS} brackets are open here")).at(place))
    })
}

fn syntax_error(source: &Arc<Source>, renamed: &Renamed, cause: &serde_yaml::Error) -> Error {
    let start =
        source.text.floor_char_boundary(cause.location().map_or(0, |location| renamed.original(location.index())));
    let error = Error::new(format!("invalid YAML: {cause}")).at(Place { source: source.clone(), span: start..start });
    match cause.to_string() {
        text if text.contains("mapping values") => error.with_help("put quotes around text that contains `: `"),
        text if text.contains("cannot start any token") && source.text[start..].starts_with('\t') => {
            error.with_help("indent with spaces, not tabs")
        }
        _ => error,
    }
}

enum Outline {
    Null,
    Scalar,
    List(Vec<Outline>),
    Map(Vec<Outline>),
}

impl Outline {
    fn children(&self) -> &[Outline] {
        match self {
            Self::List(children) | Self::Map(children) => children,
            Self::Null | Self::Scalar => &[],
        }
    }
}

/// The first pass. It counts nodes, because aliases can multiply them.
#[derive(Clone, Copy)]
struct Scoring<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Scoring<'_> {
    type Value = Outline;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> std::result::Result<Outline, D::Error> {
        self.count(1)?;
        reader.deserialize_any(self)
    }
}

impl Scoring<'_> {
    fn count<E: de::Error>(self, nodes: usize) -> std::result::Result<(), E> {
        self.0.set(self.0.get() + nodes);
        if self.0.get() > MAX_NODES { Err(E::custom(format!("more than {MAX_NODES} values"))) } else { Ok(()) }
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, _: $type) -> std::result::Result<Outline, E> {
            Ok(Outline::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for Scoring<'_> {
    type Value = Outline;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("text, a list or a map, without a `!` tag")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);
    scalars!(visit_f64: f64);

    /// An alias can repeat long text too, so that counts as many values.
    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Outline, E> {
        self.count(text.len() / 64).map(|()| Outline::Scalar)
    }

    fn visit_unit<E>(self) -> std::result::Result<Outline, E> {
        Ok(Outline::Null)
    }

    fn visit_none<E>(self) -> std::result::Result<Outline, E> {
        Ok(Outline::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Outline, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        items.collect::<std::result::Result<_, _>>().map(Outline::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Outline, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry_seed(self, self).transpose());
        entries.map(|entry| entry.map(|(_, value)| value)).collect::<std::result::Result<_, _>>().map(Outline::Map)
    }
}

/// The second pass. `last` is the latest scalar whose place is known exactly, and the offset where it ends.
struct Fill<'a> {
    outline: &'a Outline,
    source: &'a Arc<Source>,
    /// The text that is being read.
    renamed: &'a Renamed,
    last: &'a mut (Text, usize),
}

impl Fill<'_> {
    fn child<'b>(&'b mut self, outline: &'b Outline) -> Fill<'b> {
        Fill { outline, source: self.source, renamed: self.renamed, last: self.last }
    }
}

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> std::result::Result<Node, D::Error> {
        match self.outline {
            Outline::Null => reader.deserialize_ignored_any(de::IgnoredAny).map(|_| Node::Null(self.last.0.clone())),
            Outline::Scalar => reader.deserialize_str(self),
            Outline::List(_) => reader.deserialize_seq(self),
            Outline::Map(_) => reader.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Fill<'_> {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a plain key")
    }

    fn visit_str<E>(self, value: &str) -> std::result::Result<Node, E> {
        Ok(Node::Scalar(Text::within(self.source, self.last.1, value)))
    }

    fn visit_borrowed_str<E: de::Error>(self, value: &'de str) -> std::result::Result<Node, E> {
        let offset = (value.as_ptr() as usize).wrapping_sub(self.renamed.text.as_ptr() as usize);
        if offset > self.renamed.text.len() {
            return self.visit_str(value);
        }
        let offset = self.renamed.original(offset);
        *self.last = (Text::within(self.source, offset, value), offset + value.len());
        Ok(Node::Scalar(self.last.0.clone()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> std::result::Result<Node, A::Error> {
        let (anchor, mut items) = (self.last.0.clone(), Vec::new());
        for outline in self.outline.children() {
            items.extend(list.next_element_seed(self.child(outline))?);
        }
        Ok(Node::List(anchor, items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Node, A::Error> {
        let (mut anchor, mut entries) = (self.last.0.clone(), Vec::new());
        for outline in self.outline.children() {
            let Some(key) = map.next_key_seed(self.child(&Outline::Scalar))? else { break };
            if entries.is_empty() {
                anchor = key.anchor().clone();
            }
            entries.push((key.anchor().clone(), map.next_value_seed(self.child(outline))?));
        }
        Ok(Node::Map(anchor, entries))
    }
}
