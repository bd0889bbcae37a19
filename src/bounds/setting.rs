//! A theorem with values for some of its symbols, and exact evaluation of its formulas there.

use std::collections::BTreeSet;

use rug::Rational;

use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side, Unary};
use crate::formula::{Builtin, Term};
use crate::graph::{Graph, Lowering, Objective, Value};
use crate::theorem::{Basis, Domain, Symbol, Theorem};

/// Where a symbol's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Given,
    /// Taken from the theorem's first check, for want of a given one.
    FirstCheck,
    Default,
    /// The best admissible value of the tuned parameter.
    Best,
    /// The least number of steps that reaches a target.
    Target,
    Constant(Basis),
}

/// A symbol with its value, for reports.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub symbol: Symbol,
    pub value: Vec<Real>,
    pub origin: Origin,
}

impl Binding {
    /// The value as a message quotes it.
    pub fn brief(&self) -> String {
        let entries: Vec<String> = self.value.iter().map(Real::brief).collect();
        if self.symbol.domain == Domain::Vector { format!("[{}]", entries.join(", ")) } else { entries.concat() }
    }

    /// None for a parameter.
    pub fn basis(&self) -> Option<Basis> {
        match self.origin {
            Origin::Constant(basis) => Some(basis),
            _ => self.symbol.is_constant().then_some(Basis::Declared),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Setting<'a> {
    pub theorem: &'a Theorem,
    pub objective: Option<&'a dyn Objective>,
    /// The value of `d` where there is no problem.
    pub given_dimension: Option<usize>,
    values: Vec<Option<(Vec<Rational>, Origin)>>,
}

impl<'a> Setting<'a> {
    pub fn new(theorem: &'a Theorem, objective: Option<&'a dyn Objective>) -> Self {
        Self { theorem, objective, given_dimension: None, values: vec![None; theorem.symbols.len()] }
    }

    /// The setting that gave these bindings. Defaults stay formulas, so that they follow a value that is changed.
    pub fn restored(theorem: &'a Theorem, objective: Option<&'a dyn Objective>, bindings: &[Binding]) -> Self {
        let mut setting = Self::new(theorem, objective);
        for Binding { symbol, value, origin } in bindings.iter().filter(|binding| binding.origin != Origin::Default) {
            let value: Option<Vec<Rational>> = value.iter().map(|entry| entry.exact().cloned()).collect();
            if let Some((symbol, value)) = theorem.symbol(&symbol.name).zip(value) {
                setting.set(symbol, value, *origin);
            }
        }
        setting
    }

    pub fn set(&mut self, symbol: usize, value: Vec<Rational>, origin: Origin) {
        self.values[symbol] = Some((value, origin));
    }

    pub fn unset(&mut self, symbol: usize) {
        self.values[symbol] = None;
    }

    pub fn with(&self, symbol: usize, value: &Rational, origin: Origin) -> Self {
        let mut setting = self.clone();
        setting.set(symbol, vec![value.clone()], origin);
        setting
    }

    /// The same for the first entry alone, if the symbol is a vector.
    pub(super) fn with_first(&self, symbol: usize, value: &Rational) -> Self {
        let mut setting = self.with(symbol, value, Origin::Given);
        if let Some(((entries, _), (old, _))) = setting.values[symbol].as_mut().zip(self.values[symbol].as_ref()) {
            entries.extend_from_slice(&old[1..]);
        }
        setting
    }

    /// The value that a symbol was given, if it is one number.
    pub fn get(&self, symbol: usize) -> Option<&Rational> {
        self.values[symbol].as_ref().map(|(value, _)| &value[0])
    }

    pub fn origin(&self, symbol: usize) -> Option<Origin> {
        self.values[symbol].as_ref().map(|(_, origin)| *origin)
    }

    /// The dimension: the problem's, or else that of the longest vector parameter.
    pub fn dimension(&self) -> Option<usize> {
        let given = self.theorem.symbols.iter().zip(&self.values).filter(|(symbol, _)| symbol.domain == Domain::Vector);
        let longest = given.filter_map(|(_, value)| Some(value.as_ref()?.0.len())).max();
        self.objective.map(Objective::dimension).or(self.given_dimension).or(longest)
    }

    pub fn lowering<'b>(&'b self, graph: &'b mut Graph) -> Lowering<'b> {
        let dimension = self.dimension();
        let value = |(symbol, given): (&Symbol, &Option<(Vec<Rational>, Origin)>)| {
            let value: Value = given.as_ref()?.0.iter().collect();
            let one_for_all = symbol.domain == Domain::Vector && value.len() == 1;
            Some(if one_for_all { graph.spread(&value, dimension.unwrap_or(1)) } else { value })
        };
        let symbols = self.theorem.symbols.iter().zip(&self.values).map(value).collect();
        let mut lowering = Lowering::new(graph, &self.theorem.program, symbols, self.objective);
        lowering.dimension = dimension;
        lowering
    }

    /// The symbols that `term` depends on, through the defaults of those without a value too.
    pub fn reach(&self, term: &Term) -> BTreeSet<usize> {
        let direct = self.theorem.program.uses(term).symbols;
        let defaults = direct.iter().filter_map(|&symbol| self.default(symbol));
        defaults.flat_map(|default| self.reach(default)).chain(direct.iter().copied()).collect()
    }

    fn default(&self, symbol: usize) -> Option<&'a Term> {
        self.theorem.program.defaults[symbol].as_ref().filter(|_| self.values[symbol].is_none())
    }

    /// Whether a symbol has a value, or a default that can be evaluated.
    pub fn has(&self, symbol: usize) -> bool {
        self.values[symbol].is_some() || self.default(symbol).is_some_and(|default| self.determines(default))
    }

    /// The symbols that must be given before `term` can be evaluated. A default that needs an absent optional
    /// symbol is no help, so its own symbol is asked for.
    pub fn lacking(&self, term: &Term) -> BTreeSet<usize> {
        let lacks = |symbol: usize| match self.default(symbol).map(|default| self.lacking(default)) {
            _ if self.values[symbol].is_some() => BTreeSet::new(),
            Some(needs) if needs.iter().all(|&need| !self.theorem.symbols[need].optional) => needs,
            _ => [symbol].into(),
        };
        self.theorem.program.uses(term).symbols.into_iter().flat_map(lacks).collect()
    }

    /// Whether `term` has a value here without running anything.
    pub fn determines(&self, term: &Term) -> bool {
        let uses = self.theorem.program.uses(term);
        let grounded = (self.objective.is_some() || !uses.needs_problem())
            && (self.dimension().is_some() || !uses.has(Builtin::Dimension));
        uses.is_constant() && grounded && uses.symbols.into_iter().all(|symbol| self.has(symbol))
    }

    pub fn evaluate(&self, term: &Term, precision: Precision) -> Result<Real> {
        self.lowering(&mut Graph::new(precision)).number(term)
    }

    /// Evaluates with rising precision until `settled` accepts the value, or the precision is at its cap.
    pub fn settle(&self, term: &Term, start: Precision, settled: impl Fn(&Real) -> bool) -> Result<Real> {
        let mut value = Real::Undefined;
        for precision in start.ladder() {
            value = self.evaluate(term, precision)?;
            if settled(&value) {
                break;
            }
        }
        Ok(value)
    }

    /// The value of a term, precisely enough that rounding it to `digits` digits on `side` has one result.
    pub fn to_digits(&self, term: &Term, digits: u32, side: Side) -> Result<Real> {
        let is_rounded = |value: &Real| value.f64_ends().1 < 1e15 || !term_is_whole(self.theorem, term);
        let settled =
            |value: &Real| value.exact().is_some() || (Decimal::is_settled(value, digits, side) && is_rounded(value));
        self.settle(term, Precision::for_digits(digits), settled)
    }

    /// Whether a condition holds. One that is undefined, or that no precision settles, does not.
    pub fn holds(&self, condition: &Term) -> Result<bool> {
        let value = self.settle(condition, Precision::BASE, |value| value.truth().is_some() || value.is_undefined())?;
        Ok(value.truth() == Some(true))
    }

    /// Every symbol that has a value. A default outside its symbol's type is an error.
    pub fn bindings(&self, digits: u32) -> Result<Vec<Binding>> {
        let mut bindings = Vec::new();
        for (index, symbol) in self.theorem.symbols.iter().enumerate().filter(|(index, _)| self.has(*index)) {
            let (value, origin) = match (&self.values[index], self.default(index)) {
                (Some((value, origin)), _) => (value.iter().map(Real::from).collect(), *origin),
                (None, Some(default)) => (self.default_value(symbol, default, digits)?, Origin::Default),
                (None, None) => continue,
            };
            bindings.push(Binding { symbol: symbol.clone(), value, origin });
        }
        Ok(bindings)
    }

    fn default_value(&self, symbol: &Symbol, default: &Term, digits: u32) -> Result<Vec<Real>> {
        if symbol.domain == Domain::Vector {
            let value = self.lowering(&mut Graph::new(Precision::for_digits(digits))).term(default)?;
            return Ok(value.known().unwrap_or_default().to_vec());
        }
        let value = self.to_digits(default, digits, Side::Nearest)?;
        if symbol.domain.admits(&value) {
            return Ok(vec![value]);
        }
        let (name, domain) = (&symbol.name, symbol.domain.description());
        Err(default
            .error(format!("`{name}` must be {domain}, but here its default is {}", value.brief()))
            .with_help(format!("give {name}=VALUE")))
    }
}

/// Whether a term rounds something to a whole number. Such a value is printed in full, so it must be exact.
fn term_is_whole(theorem: &Theorem, term: &Term) -> bool {
    let uses = theorem.program.uses(term);
    [Unary::Ceil, Unary::Floor].into_iter().any(|unary| uses.has(Builtin::Elementwise(unary)))
}
