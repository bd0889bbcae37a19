//! A selection once it is loaded: its theorems, and each combination of its values.

use std::path::PathBuf;

use rug::Rational;

use super::request::MAX_COUNT;
use super::selection::{Item, Selection};
use super::values::{self, Given, MAX_SWEEP, Value};
use crate::bounds::{Origin, Setting};
use crate::error::{Error, Result};
use crate::exact::parse_count;
use crate::formula::Term;
use crate::spec::{Numbers, Text};
use crate::theorem::{Domain, Theorem, find};

pub(super) struct Chosen {
    pub theorems: Vec<Theorem>,
    /// The value of `d=N`, where `d` is no theorem's own symbol.
    pub dimension: Option<usize>,
    assignments: Vec<Assignment>,
}

struct Assignment {
    word: Text,
    /// The id or alias in `ID.NAME=VALUE`.
    theorem: Option<Text>,
    name: Text,
    values: Vec<Numbers>,
}

/// One combination of the values given for a theorem.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub values: Vec<(usize, Vec<Rational>)>,
    /// Each symbol that is swept, with its `NAME=VALUE`.
    pub swept: Vec<(usize, String)>,
    pub dimension: Option<usize>,
    /// The symbols that are given as formulas. They join `values` once the choice is evaluated.
    pub formulas: Vec<(usize, Term)>,
}

impl Choice {
    /// Gives the formulas their values. `complete` adds what a problem, a check or a file of constants supplies.
    pub fn evaluated<'a>(
        &self,
        blank: &Setting<'a>,
        complete: impl Fn(&mut Setting<'a>) -> Result<()>,
    ) -> Result<Self> {
        let found = values::evaluate(&self.formulas, |found| {
            let mut setting = blank.clone();
            setting.given_dimension = self.dimension;
            self.values.iter().chain(found).for_each(|(own, value)| setting.set(*own, value.clone(), Origin::Given));
            complete(&mut setting).map(|()| setting)
        })?;
        Ok(Self { values: [self.values.clone(), found].concat(), ..self.clone() })
    }

    /// The name and the text of each formula.
    pub fn formula_texts(&self, theorem: &Theorem) -> Vec<(String, String)> {
        let text = |(symbol, term): &(usize, Term)| (theorem.symbols[*symbol].name.clone(), term.source().to_owned());
        self.formulas.iter().map(text).collect()
    }
}

/// The comma-separated parts of `text[span]`. A comma within parentheses belongs to its formula.
fn split(text: &Text, span: std::ops::Range<usize>) -> Vec<Text> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth <= 0
    };
    let starts = text[span.clone()].split(is_separator).scan(span.start, |start, part| {
        *start += part.len() + 1;
        Some(*start - part.len() - 1..*start - 1)
    });
    starts.map(|part| text.slice(part)).collect()
}

impl Assignment {
    fn parse(word: &str) -> Result<Self> {
        let equals = word.find('=').expect("an assignment has its sign");
        let word = Text::standalone("argument", word.strip_suffix(',').unwrap_or(word));
        let dot = word[..equals].rfind('.');
        let (theorem, name) = (dot.map(|dot| word.slice(0..dot)), word.slice(dot.map_or(0, |dot| dot + 1)..equals));
        if name.is_empty() || equals + 1 == word.len() {
            return Err(word.error("expected NAME=VALUE").with_help("write it with no spaces, as in eta=0.5"));
        }
        let values = match word[equals + 1..].starts_with('[') && word.ends_with(']') {
            true => vec![Numbers::Many(split(&word, equals + 2..word.len() - 1))],
            false => split(&word, equals + 1..word.len()).into_iter().map(Numbers::One).collect(),
        };
        let is_thousands = |text: &&Text| text.len() == 3 && text.starts_with('0') && text.parse::<u16>().is_ok();
        if let Some(group) = values.iter().flat_map(Numbers::texts).skip(1).find(is_thousands) {
            return Err(group
                .error("a comma separates values")
                .with_help("write ten thousand as 10000, 10_000 or 1e4"));
        }
        Ok(Self { word, theorem, name, values })
    }

    fn addresses(&self, theorem: &Theorem) -> bool {
        let mut names = theorem.spec.aliases.iter().chain([&theorem.spec.id]);
        self.theorem.as_ref().is_none_or(|target| names.any(|name| **name == **target))
    }

    fn symbol_in(&self, theorem: &Theorem) -> Option<usize> {
        theorem.symbol(&self.name).filter(|_| self.addresses(theorem))
    }
}

/// The symbol whose name differs from this one's only in case, as `Delta` does from `delta`.
pub(super) fn twin(theorem: &Theorem, symbol: usize) -> Option<usize> {
    let name = &theorem.symbols[symbol].name;
    theorem
        .symbols
        .iter()
        .position(|other| other.name != *name && other.name.len() > 1 && other.name.eq_ignore_ascii_case(name))
}

pub(super) fn tell_apart(theorem: &Theorem, symbols: [usize; 2]) -> String {
    let [a, b] =
        symbols.map(|symbol| format!("`{}` is the {}", theorem.symbols[symbol].name, theorem.symbols[symbol].about));
    format!("{a}; {b}")
}

impl Chosen {
    /// `otherwise` gives the theorems if the selection names none.
    pub fn load(Selection(items): &Selection, otherwise: impl FnOnce() -> Result<Vec<Theorem>>) -> Result<Self> {
        // In `eta = 1`, the fault is the spaces, and not that `eta` is no theorem.
        if let Some(loose) = items.iter().filter_map(Item::assignment).find(|word| word.starts_with('=')) {
            Assignment::parse(loose)?;
        }
        let (mut theorems, mut assignments, mut dimension) = (Vec::new(), Vec::new(), None);
        for item in items.iter().filter(|item| !item.is_filler()) {
            match item {
                Item::Yaml(text) => theorems.push(Theorem::from_yaml("the theorem's text", text)?),
                Item::Theorem(word) | Item::Word(word) if item.assignment().is_none() => {
                    theorems.extend(find(word)?);
                }
                Item::Theorem(word) | Item::Word(word) | Item::Value(word) => {
                    assignments.push(Assignment::parse(word)?)
                }
            }
        }
        if theorems.is_empty() {
            theorems = otherwise()?;
        }
        let is_own = theorems.iter().any(|theorem| theorem.symbol("d").is_some());
        for Assignment { word, .. } in assignments.extract_if(.., |given| given.word.starts_with("d=") && !is_own) {
            dimension = Some(parse_count(&word[2..], MAX_COUNT).map_err(|cause| word.error(cause))?);
        }
        let chosen = Self { theorems, dimension, assignments };
        chosen.assignments.iter().try_for_each(|assignment| chosen.check_is_used(assignment))?;
        Ok(chosen)
    }

    fn check_is_used(&self, assignment: &Assignment) -> Result<()> {
        let (all, name) = (|| self.theorems.iter(), &assignment.name);
        let addressed: Vec<&Theorem> = all().filter(|theorem| assignment.addresses(theorem)).collect();
        if let (Some(target), true) = (&assignment.theorem, addressed.is_empty()) {
            return Err(target
                .error(format!("`{target}` is not among this command's theorems"))
                .suggesting(target, all().map(Theorem::id)));
        }
        if addressed.iter().any(|theorem| theorem.symbol(name).is_some()) {
            return Ok(());
        }
        let owner = if let [only] = addressed[..] { only.id() } else { "any of these theorems" };
        let error = name.error(format!("`{name}` is not a parameter or a constant of {owner}"));
        if addressed.iter().flat_map(|theorem| &theorem.program.defines).any(|define| *define.name == **name) {
            return Err(error.with_help("the theorem defines it from its other symbols"));
        }
        match (&*name.to_lowercase(), addressed.iter().find_map(|theorem| Some(&theorem.symbols[theorem.tune?]))) {
            ("lr" | "learning_rate" | "step" | "stepsize" | "step_size", Some(tuned)) => {
                return Err(error.with_help(format!("`{}` is the {}", tuned.name, tuned.about)));
            }
            ("eps" | "epsilon" | "ε" | "target", _) => {
                return Err(error.with_help("`compute --target BOUND` finds the steps that an accuracy takes"));
            }
            ("x0", _) => return Err(error.with_help("the start belongs to a problem: give one with --problem FILE")),
            _ => {}
        }
        Err(error.suggesting(name, addressed.iter().flat_map(|theorem| &theorem.symbols).map(|symbol| &*symbol.name)))
    }

    /// The theorems' files, those that they extend, and the data of their checks.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.theorems.iter().flat_map(|theorem| {
            let data = theorem.checks.iter().filter_map(|check| check.problem.as_ref()?.data_path());
            theorem.files.iter().cloned().chain(data)
        })
    }

    pub fn has_values(&self) -> bool {
        !self.assignments.is_empty()
    }

    /// The words that give this theorem a value.
    pub fn words_for<'a>(&'a self, theorem: &'a Theorem) -> impl Iterator<Item = &'a str> {
        self.assignments
            .iter()
            .filter(|assignment| assignment.symbol_in(theorem).is_some())
            .map(|assignment| &*assignment.word)
    }

    /// Every combination of the values given for a theorem, where a formula can use only the other values.
    pub fn choices(&self, theorem: &Theorem) -> Result<Vec<Choice>> {
        let blank = Setting::new(theorem, None);
        self.open_choices(theorem)?.iter().map(|choice| choice.evaluated(&blank, |_| Ok(()))).collect()
    }

    /// The same with the formulas still to be evaluated. `ID.NAME` overrides a bare `NAME`.
    pub fn open_choices(&self, theorem: &Theorem) -> Result<Vec<Choice>> {
        let mut given: Vec<(usize, &Assignment)> = Vec::new();
        for (symbol, assignment) in
            self.assignments.iter().filter_map(|assignment| Some((assignment.symbol_in(theorem)?, assignment)))
        {
            match given.iter_mut().find(|(known, _)| *known == symbol) {
                Some((_, earlier)) if earlier.theorem.is_some() == assignment.theorem.is_some() => {
                    let error = assignment.name.error(format!("`{}` is given twice", theorem.symbols[symbol].name));
                    return Err(error.with_help("for a sweep, separate the values with commas"));
                }
                Some((_, earlier)) if assignment.theorem.is_some() => *earlier = assignment,
                Some(_) => {}
                None => given.push((symbol, assignment)),
            }
        }
        given.into_iter().try_fold(
            vec![Choice { dimension: self.dimension, ..Choice::default() }],
            |choices, (symbol, assignment)| Self::combine(&choices, theorem, symbol, assignment),
        )
    }

    fn combine(choices: &[Choice], theorem: &Theorem, symbol: usize, assignment: &Assignment) -> Result<Vec<Choice>> {
        let own = &theorem.symbols[symbol];
        if own.domain == Domain::Vector && assignment.values.len() > 1 {
            return Err(assignment
                .word
                .error(format!("`{0}` is a vector: write it in brackets, as in '{0}=[1,2]'", own.name)));
        }
        let explained = |error: Error| {
            twin(theorem, symbol)
                .into_iter()
                .fold(error, |error, twin| error.with_help(tell_apart(theorem, [symbol, twin])))
        };
        let mut all: Vec<Given> = Vec::new();
        for part in &assignment.values {
            all.extend(values::read(theorem, symbol, part).map_err(explained)?);
            if choices.len() * all.len() > MAX_SWEEP {
                return Err(assignment.word.error(format!("these sweeps make more than {MAX_SWEEP} rows")));
            }
        }
        let extended = |choice: &Choice, Given { label, value }: &Given| {
            let mut choice = choice.clone();
            match value {
                Value::Numbers(numbers) => choice.values.push((symbol, numbers.clone())),
                Value::Formula(term) => choice.formulas.push((symbol, term.clone())),
            }
            choice.swept.extend((all.len() > 1).then(|| (symbol, format!("{}={label}", own.name))));
            choice
        };
        Ok(choices.iter().flat_map(|choice| all.iter().map(|given| extended(choice, given))).collect())
    }
}

/// The parameters of a theorem's first check that the user did not give, the tuned one aside.
pub(super) fn borrowed(theorem: &Theorem, choice: &Choice) -> Vec<(usize, Vec<Rational>)> {
    let is_wanted = |symbol: usize| {
        let is_given = choice.values.iter().any(|(given, _)| *given == symbol);
        !is_given && theorem.tune != Some(symbol) && !theorem.symbols[symbol].is_constant()
    };
    theorem
        .checks
        .first()
        .iter()
        .flat_map(|check| &check.values)
        .filter(|(symbol, _)| is_wanted(*symbol))
        .cloned()
        .collect()
}
