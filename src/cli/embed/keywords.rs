//! Keyword arguments as the words of a command line, by the definitions that give `--help`.

use std::any::TypeId;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use clap::{Arg, ArgAction, CommandFactory};
use serde_json::{Value, json};

use super::Failure;
use crate::cli::Cli;
use crate::error::{Error, Result};
use crate::host::{Arrays, Input};

/// With the common flags copied into each command.
static ROOT: LazyLock<clap::Command> = LazyLock::new(|| {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    root
});

/// The commands that are of use only to a shell.
const FOR_SHELLS: [&str; 2] = ["completions", "man"];

/// The value of an argument.
#[derive(Debug)]
pub enum Given {
    /// True or false.
    Switch(bool),
    /// A number, a name or a path, as it would be typed.
    Word(OsString),
    /// What a file would hold.
    Contents(Vec<u8>),
    /// The same for CSV whose first row is known to be a header.
    Table(Vec<u8>),
    /// A data set.
    Arrays(Arrays),
    /// The values of a sweep, or of a flag that takes several. A list within it is a vector.
    List(Vec<Given>),
}

/// A command with its arguments, which can be run any number of times.
#[derive(Debug)]
pub struct Call {
    pub(super) words: Vec<OsString>,
    pub(super) inputs: Arc<HashMap<PathBuf, Input>>,
}

#[derive(Default)]
struct Line {
    flags: Vec<OsString>,
    positional: Vec<OsString>,
    inputs: HashMap<PathBuf, Input>,
    has_a_table: bool,
}

fn keyword(flag: &Arg) -> Option<String> {
    flag.get_long().filter(|&long| long != "help").map(|long| long.replace('-', "_"))
}

fn takes_files(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

/// Whether it takes `NAME=VALUE`.
fn takes_symbols(command: &clap::Command) -> bool {
    command.get_positionals().any(|own| own.get_id() == "words")
}

fn joined(words: Vec<OsString>) -> OsString {
    words.join(",".as_ref())
}

fn assignment(name: &str, value: OsString) -> OsString {
    [format!("{name}=").into(), value].into_iter().collect()
}

impl Given {
    /// The items of a list, or else itself.
    fn items(self, name: &str) -> Result<Vec<Self>> {
        match self {
            Self::List(items) if items.is_empty() => Err(Error::new(format!("`{name}` is an empty list"))),
            Self::List(items) => Ok(items),
            one => Ok(vec![one]),
        }
    }

    /// As it stands after `NAME=`.
    fn value_of(self, symbol: &str, depth: usize) -> Result<OsString> {
        match self {
            Self::Word(word) => Ok(word),
            Self::List(_) if depth < 2 => {
                let items = self.items(symbol)?.into_iter().map(|item| item.value_of(symbol, depth + 1));
                let items = joined(items.collect::<Result<_>>()?);
                Ok(if depth == 0 { items } else { ["[".into(), items, "]".into()].into_iter().collect() })
            }
            _ => Err(Error::new(format!("`{symbol}` is no flag of this command, so it must be a symbol's value"))
                .with_help("give a number or text; a list is a sweep, and [[1, 2]] is a vector")),
        }
    }
}

impl Line {
    /// The word for one item. What is held in memory gets a name such as `<data>`, and then `<data 2>`.
    fn word(&mut self, name: &str, given: Given) -> Result<OsString> {
        self.has_a_table |= matches!(given, Given::Table(_));
        let input = match given {
            Given::Word(word) => return Ok(word),
            Given::Switch(_) => return Err(Error::new(format!("`{name}` takes a value, and not True or False"))),
            Given::List(_) => return Err(Error::new(format!("`{name}` cannot take a list of lists"))),
            Given::Contents(bytes) | Given::Table(bytes) => Input::Bytes(bytes.into()),
            Given::Arrays(arrays) => Input::Arrays(arrays.into()),
        };
        let numbered = (2..).map(|number| format!("<{name} {number}>"));
        let mut names = [format!("<{name}>")].into_iter().chain(numbered).map(PathBuf::from);
        let free = names.find(|name| !self.inputs.contains_key(name)).expect("the names never end");
        self.inputs.insert(free.clone(), input);
        Ok(free.into())
    }

    fn flag(&mut self, flag: &Arg, name: &str, given: Given) -> Result<()> {
        let long = format!("--{}", flag.get_long().unwrap_or(name));
        if !flag.get_action().takes_values() {
            let Given::Switch(is_on) = given else { return Err(Error::new(format!("`{name}` is True or False"))) };
            self.flags.extend(is_on.then(|| long.into()));
            return Ok(());
        }
        let is_a_question = flag.get_possible_values().iter().any(|value| value.get_name() == "yes");
        let word = |item| match item {
            Given::Switch(answer) if is_a_question => Ok(if answer { "yes" } else { "no" }.into()),
            Given::Contents(_) | Given::Table(_) | Given::Arrays(_) if !takes_files(flag) => {
                Err(Error::new(format!("`{name}` takes a number or text")))
            }
            item => self.word(name, item),
        };
        let words = given.items(name)?.into_iter().map(word).collect::<Result<Vec<_>>>()?;
        let is_repeated = takes_files(flag) || matches!(flag.get_action(), ArgAction::Append);
        let words = if is_repeated { words } else { vec![joined(words)] };
        self.flags.extend(words.into_iter().map(|word| assignment(&long, word)));
        Ok(())
    }
}

impl Call {
    /// A keyword is the flag of that name, with `_` for `-`, or else a symbol. `values` are symbols in any case.
    pub fn new(
        command: &str,
        positional: Vec<Given>,
        keywords: Vec<(String, Given)>,
        values: Vec<(String, Given)>,
    ) -> Result<Self, Failure> {
        let own = ROOT.find_subcommand(command).ok_or_else(|| Error::new(format!("there is no command {command}")))?;
        let known = || own.get_arguments().filter_map(|flag| Some((flag, keyword(flag)?)));
        let (mut line, mut symbols) = (Line::default(), Vec::new());
        for given in positional {
            for item in given.items("theorem")? {
                let word = line.word("theorem", item)?;
                line.positional.push(word);
            }
        }
        let says = |name: &str| keywords.iter().any(|(own, _)| own == name);
        let (says_header, is_a_shard) = (says("header"), says("shard"));
        for (name, given) in keywords {
            match known().find(|(_, keyword)| *keyword == name) {
                Some((flag, _)) => line.flag(flag, &name, given)?,
                None => symbols.push((name, given)),
            }
        }
        for (name, given) in symbols.into_iter().chain(values) {
            if !takes_symbols(own) {
                let (error, known) = (format!("{command} has no keyword `{name}`"), known().map(|(_, name)| name));
                let known: Vec<String> = known.collect();
                return Err(Error::new(error).suggesting(&name, known.iter().map(String::as_str)).into());
            }
            line.positional.push(assignment(&name, given.value_of(&name, 0)?));
        }
        if is_a_shard && !line.inputs.is_empty() {
            let error = Error::new("a shard cannot take an input from memory, since merge reads it again");
            return Err(error.with_help("save it in a file").into());
        }
        let header =
            (line.has_a_table && !says_header && known().any(|(_, name)| name == "header")).then_some("--header=yes");
        let start = ["boundcheck", command].into_iter().chain(header).map(OsString::from);
        let parting = line.positional.iter().any(|word| word.as_encoded_bytes().starts_with(b"-")).then(|| "--".into());
        let words = start.chain(line.flags).chain(parting).chain(line.positional).collect();
        Ok(Self { words, inputs: line.inputs.into() })
    }
}

/// The commands and their keywords as JSON, from which a host makes its help and its type stubs.
pub fn commands() -> String {
    let flag = |flag: &Arg| {
        let is_switch = !flag.get_action().takes_values();
        let choices = flag.get_possible_values().into_iter().filter(|value| !is_switch && !value.is_hide_set());
        Some(json!({
            "name": keyword(flag)?,
            "help": flag.get_help().map(ToString::to_string),
            "kind": if is_switch { "switch" } else if takes_files(flag) { "file" } else { "value" },
            "choices": choices.map(|value| value.get_name().to_owned()).collect::<Vec<_>>(),
            "default": flag.get_default_values().first().filter(|_| !is_switch).map(|value| value.to_string_lossy()),
        }))
    };
    let command = |command: &clap::Command| {
        let own = json!({
            "about": command.get_about().map(ToString::to_string),
            "takes_symbols": takes_symbols(command),
            "keywords": command.get_arguments().filter_map(flag).collect::<Vec<_>>(),
        });
        (command.get_name().to_owned(), own)
    };
    ROOT.get_subcommands()
        .filter(|own| !FOR_SHELLS.contains(&own.get_name()))
        .map(command)
        .collect::<Value>()
        .to_string()
}
