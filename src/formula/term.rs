//! Formulas whose names have become indices, and the program that they belong to.

use std::collections::BTreeSet;
use std::ops::Range;

use rug::Rational;

use super::{Builtin, Domain, Operator};
use crate::error::{Error, Place};
use crate::spec::Text;

/// The index of `k` among the variables.
pub(crate) const STEP_COUNT: usize = 0;
/// The index of `x` among the variables.
pub(crate) const ITERATE: usize = 1;

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: Kind,
    pub args: Vec<Term>,
    pub(crate) text: Text,
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Number(Rational),
    /// A parameter, or a constant of an assumption.
    Symbol(usize),
    /// `k`, `x`, or a name that the method sets.
    Variable(usize),
    /// An argument of the enclosing definition, or the counter of an enclosing reduction.
    Bound(usize),
    Define(usize),
    Builtin(Builtin),
    Negate,
    Infix(Operator),
    Index,
    Vector,
    /// The arguments are the body, and the first and last value of the counter.
    Reduce(Builtin),
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Assign { variable: usize, index: Option<Term>, value: Term },
    For { counter: usize, domain: Domain<Term>, body: Vec<Statement> },
}

#[derive(Clone, Debug)]
pub(crate) struct Define {
    pub name: Text,
    pub arguments: Vec<Text>,
    pub body: Term,
    pub recursive: bool,
    pub uses: Uses,
}

/// Everything that terms can refer to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub symbols: Vec<String>,
    /// The symbols that are vectors.
    pub vector_symbols: BTreeSet<usize>,
    /// For each symbol, the formula that gives its value when nothing else does.
    pub defaults: Vec<Option<Term>>,
    pub defines: Vec<Define>,
    pub variables: Vec<String>,
    /// The first so many variables last from one step to the next.
    pub persistent: usize,
    pub init: Vec<Statement>,
    pub step: Vec<Statement>,
}

/// What a term depends on, through definitions too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub symbols: BTreeSet<usize>,
    pub variables: BTreeSet<usize>,
    builtins: Vec<Builtin>,
    /// Whether a vector is written out in it.
    has_list: bool,
    /// Whether it compares or rounds, so that the least error can change its value by much.
    pub jumps: bool,
}

impl Uses {
    pub fn has(&self, builtin: Builtin) -> bool {
        self.builtins.contains(&builtin)
    }

    pub fn builtins(&self) -> &[Builtin] {
        &self.builtins
    }

    pub fn is_random(&self) -> bool {
        self.builtins.iter().any(|builtin| builtin.may_draw())
    }

    pub fn looks_ahead(&self) -> bool {
        self.has(Builtin::Next) || self.has(Builtin::Expectation)
    }

    pub fn has_order(&self) -> bool {
        self.has(Builtin::Order) || self.has(Builtin::OrderUpToLogs)
    }

    pub fn needs_problem(&self) -> bool {
        self.variables.contains(&ITERATE) || self.builtins.iter().any(|builtin| builtin.needs_a_problem())
    }

    /// Whether the value is fixed before any run starts.
    pub fn is_constant(&self) -> bool {
        self.variables.is_empty() && !self.is_random() && !self.looks_ahead()
    }

    fn add_builtin(&mut self, builtin: Builtin) {
        if !self.has(builtin) {
            self.builtins.push(builtin);
        }
    }

    pub fn add(&mut self, term: &Term, defines: &[Define]) {
        match term.kind {
            Kind::Symbol(index) => _ = self.symbols.insert(index),
            Kind::Variable(index) => _ = self.variables.insert(index),
            Kind::Builtin(builtin) => {
                self.jumps |= builtin.jumps();
                self.add_builtin(builtin);
            }
            Kind::Vector => self.has_list = true,
            Kind::Infix(operator) => self.jumps |= operator.compares(),
            // A definition that refers to itself is not in the list yet.
            Kind::Define(index) if index < defines.len() => {
                let uses = &defines[index].uses;
                self.symbols.extend(&uses.symbols);
                self.variables.extend(&uses.variables);
                self.has_list |= uses.has_list;
                self.jumps |= uses.jumps;
                uses.builtins.iter().for_each(|&builtin| self.add_builtin(builtin));
            }
            _ => {}
        }
        term.args.iter().for_each(|arg| self.add(arg, defines));
    }
}

impl Program {
    pub fn uses(&self, term: &Term) -> Uses {
        let mut uses = Uses::default();
        uses.add(term, &self.defines);
        uses
    }

    /// Whether the state alone gives a term its value, whatever the step to come draws.
    pub fn is_fixed(&self, term: &Term) -> bool {
        let uses = self.uses(term);
        !uses.is_random() && !uses.looks_ahead() && uses.variables.iter().all(|&variable| variable < self.persistent)
    }

    /// Whether a term has one value wherever it stands. The arguments of a definition may differ from call to call.
    pub fn is_constant(&self, term: &Term) -> bool {
        !term.has_bound_names() && self.uses(term).is_constant()
    }

    /// Whether a term draws nothing and is no vector, given that the arguments in scope are none.
    pub fn is_plain_number(&self, term: &Term) -> bool {
        let uses = self.uses(term);
        let has_vectors = uses.has_list || uses.needs_problem() || !uses.symbols.is_disjoint(&self.vector_symbols);
        !has_vectors && !uses.is_random() && uses.variables.iter().all(|&variable| variable == STEP_COUNT)
    }

    /// Every formula in `init` and `step`.
    pub fn method_terms(&self) -> Vec<&Term> {
        self.init.iter().chain(&self.step).flat_map(Statement::terms).collect()
    }
}

impl Statement {
    pub(crate) fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Assign { index, value, .. } => index.iter().chain([value]).collect(),
            Self::For { domain, body, .. } => {
                domain.ends().into_iter().chain(body.iter().flat_map(Self::terms)).collect()
            }
        }
    }

    /// Whether `statements` draw an order, which none of their terms shows.
    pub(crate) fn shuffle(statements: &[Self]) -> bool {
        statements.iter().any(|statement| match statement {
            Self::Assign { .. } => false,
            Self::For { domain, body, .. } => matches!(domain, Domain::Shuffle(_)) || Self::shuffle(body),
        })
    }

    /// The variables that `statements` set.
    pub(crate) fn targets(statements: &[Self]) -> BTreeSet<usize> {
        let of_one = |statement: &Self| match statement {
            Self::Assign { variable, .. } => [*variable].into(),
            Self::For { body, .. } => Self::targets(body),
        };
        statements.iter().flat_map(of_one).collect()
    }
}

impl Term {
    /// The term as its author wrote it.
    pub fn source(&self) -> &str {
        &self.text[self.span.clone()]
    }

    /// The same, keeping its place.
    pub fn written(&self) -> Text {
        self.text.slice(self.span.clone())
    }

    pub fn place(&self) -> Place {
        self.text.place(self.span.clone())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.place())
    }

    /// Another term at this one's place.
    pub(crate) fn like(&self, kind: Kind, args: impl IntoIterator<Item = Self>) -> Self {
        Self { kind, args: args.into_iter().collect(), text: self.text.clone(), span: self.span.clone() }
    }

    /// Whether it names an argument or a counter.
    pub fn has_bound_names(&self) -> bool {
        matches!(self.kind, Kind::Bound(_)) || self.args.iter().any(Self::has_bound_names)
    }

    pub fn contains(&self, kind: &Kind) -> bool {
        self.kind == *kind || self.args.iter().any(|arg| arg.contains(kind))
    }
}
