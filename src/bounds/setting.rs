//! A theorem with values for some of its symbols, and exact evaluation of its formulas there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rug::Rational;

use super::axis::Irrational;
use super::target::Target;
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side, Unary};
use crate::formula::{Builtin, Term};
use crate::graph::{Graph, Lowering, Objective, Value};
use crate::kernel::{Case, Halt};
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

/// What stands between a formula and its value, through the defaults that it uses too.
#[derive(Clone, Copy, Default)]
struct Needs {
    /// A run, or a symbol that has neither a value nor a default.
    input: bool,
    problem: bool,
    dimension: bool,
}

#[derive(Clone)]
pub(crate) struct Setting<'a> {
    pub theorem: &'a Theorem,
    pub objective: Option<&'a dyn Objective>,
    /// The value of `d` where there is no problem.
    pub given_dimension: Option<usize>,
    values: Vec<Option<(Vec<Rational>, Origin)>>,
    /// For each symbol, what its default needs, once that has been asked. Defaults may share other defaults, so
    /// without it the work would double with each one.
    needs: Vec<OnceLock<Needs>>,
    /// A symbol whose value is irrational, with its enclosure. `values` has a fraction near it.
    enclosed: Option<(usize, Real)>,
    /// What `T` was chosen for.
    pub(super) target: Option<Target>,
}

impl<'a> Setting<'a> {
    pub fn new(theorem: &'a Theorem, objective: Option<&'a dyn Objective>) -> Self {
        let (values, needs) = (vec![None; theorem.symbols.len()], vec![OnceLock::new(); theorem.symbols.len()]);
        Self { theorem, objective, given_dimension: None, values, needs, enclosed: None, target: None }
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
        self.enclosed.take_if(|(enclosed, _)| *enclosed == symbol);
        if self.values[symbol].replace((value, origin)).is_none() {
            self.needs.fill(OnceLock::new());
        }
    }

    pub(super) fn enclose(&mut self, symbol: usize, value: &Irrational, origin: Origin) {
        self.set(symbol, vec![value.near.clone()], origin);
        self.enclosed = Some((symbol, value.enclosure.clone()));
    }

    pub fn unset(&mut self, symbol: usize) {
        self.enclosed.take_if(|(enclosed, _)| *enclosed == symbol);
        self.values[symbol] = None;
        self.needs.fill(OnceLock::new());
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

    /// The same for the kernel.
    pub fn case(&self) -> Case<'a> {
        let values = self.values.iter().map(|given| given.as_ref().map(|(value, _)| value.clone())).collect();
        Case::new(self.theorem, values, self.objective.and_then(Objective::oracle), self.dimension())
    }

    pub fn lowering<'b>(&'b self, graph: &'b mut Graph) -> Lowering<'b> {
        self.lowering_with(graph, None)
    }

    /// The same, with another value for one symbol.
    pub(super) fn lowering_with<'b>(&'b self, graph: &'b mut Graph, other: Option<(usize, Value)>) -> Lowering<'b> {
        let dimension = self.dimension();
        let value = |(symbol, given): (&Symbol, &Option<(Vec<Rational>, Origin)>)| {
            let value: Value = given.as_ref()?.0.iter().collect();
            let one_for_all = symbol.domain == Domain::Vector && value.len() == 1;
            Some(if one_for_all { graph.spread(&value, dimension.unwrap_or(1)) } else { value })
        };
        let mut symbols: Vec<_> = self.theorem.symbols.iter().zip(&self.values).map(value).collect();
        let enclosed = self.enclosed.clone().map(|(symbol, enclosure)| (symbol, enclosure.into()));
        enclosed.into_iter().chain(other).for_each(|(symbol, value)| symbols[symbol] = Some(value));
        let mut lowering = Lowering::new(graph, &self.theorem.program, symbols, self.objective);
        lowering.dimension = dimension;
        lowering
    }

    /// The symbols that `term` depends on, through the defaults of those without a value too.
    pub fn reach(&self, term: &Term) -> BTreeSet<usize> {
        let mut reached = self.theorem.program.uses(term).symbols;
        let mut pending: Vec<usize> = reached.iter().copied().collect();
        while let Some(symbol) = pending.pop() {
            let used = self.default(symbol).into_iter().flat_map(|default| self.theorem.program.uses(default).symbols);
            pending.extend(used.filter(|&other| reached.insert(other)));
        }
        reached
    }

    fn default(&self, symbol: usize) -> Option<&'a Term> {
        self.theorem.program.defaults[symbol].as_ref().filter(|_| self.values[symbol].is_none())
    }

    /// Whether a symbol has a value, or a default that can be evaluated.
    pub fn has(&self, symbol: usize) -> bool {
        self.meets(self.symbol_needs(symbol))
    }

    /// The symbols that must be given before `term` can be evaluated. A default that needs an absent optional
    /// symbol is no help, so its own symbol is asked for.
    pub fn lacking(&self, term: &Term) -> BTreeSet<usize> {
        self.lacking_with(term, &mut BTreeMap::new())
    }

    /// `known` has what each symbol lacks, for those that were visited.
    fn lacking_with(&self, term: &Term, known: &mut BTreeMap<usize, BTreeSet<usize>>) -> BTreeSet<usize> {
        let mut lacking = BTreeSet::new();
        for symbol in self.theorem.program.uses(term).symbols {
            if self.symbol_needs(symbol).input && !known.contains_key(&symbol) {
                let through_default = self.default(symbol).map(|default| self.lacking_with(default, known));
                let helps = |needs: &BTreeSet<usize>| needs.iter().all(|&need| !self.theorem.symbols[need].optional);
                known.insert(symbol, through_default.filter(helps).unwrap_or([symbol].into()));
            }
            lacking.extend(known.get(&symbol).into_iter().flatten());
        }
        lacking
    }

    /// Whether `term` has a value here without running anything.
    pub fn determines(&self, term: &Term) -> bool {
        self.meets(self.term_needs(term))
    }

    fn meets(&self, Needs { input, problem, dimension }: Needs) -> bool {
        !input && (!problem || self.objective.is_some()) && (!dimension || self.dimension().is_some())
    }

    fn symbol_needs(&self, symbol: usize) -> Needs {
        match self.default(symbol) {
            Some(default) => *self.needs[symbol].get_or_init(|| self.term_needs(default)),
            None => Needs { input: self.values[symbol].is_none(), ..Needs::default() },
        }
    }

    fn term_needs(&self, term: &Term) -> Needs {
        let uses = self.theorem.program.uses(term);
        let own = Needs {
            input: !uses.is_constant(),
            problem: uses.needs_problem(),
            dimension: uses.has(Builtin::Dimension),
        };
        uses.symbols.into_iter().map(|symbol| self.symbol_needs(symbol)).fold(own, |a, b| Needs {
            input: a.input || b.input,
            problem: a.problem || b.problem,
            dimension: a.dimension || b.dimension,
        })
    }

    pub fn evaluate(&self, term: &Term, precision: Precision) -> Result<Real> {
        if let Some(number) = self.lowering(&mut Graph::new(precision)).term(term)?.number() {
            return Ok(number.clone());
        }
        // A loop of the graph does not fold, as that of `curvature` shows.
        match self.case().constant(term, precision) {
            Err(Halt::BadInput(error)) => Err(error),
            value => Ok(value.unwrap_or_else(|_| Real::anything())),
        }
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
        self.settle(term, Precision::for_digits(digits), |value| self.has_digits(term, value, digits, side))
    }

    /// The entries of several terms, each number as `to_digits` gives it. One lowering serves them all, so that a
    /// default or a definition is not evaluated again for each term that uses it.
    pub(super) fn all_to_digits(&self, terms: &[&Term], digits: u32, side: Side) -> Result<Vec<Vec<Real>>> {
        let (mut values, mut unsettled) = (vec![Vec::new(); terms.len()], Vec::from_iter(0..terms.len()));
        let entries = |lowering: &mut Lowering<'_>, term: &Term| match lowering.term(term)? {
            value if value.len() == 1 && value.known().is_none() => Ok(vec![lowering.number(term)?]),
            value => Result::Ok(value.known().unwrap_or_default().to_vec()),
        };
        for precision in Precision::for_digits(digits).ladder() {
            if unsettled.is_empty() {
                break;
            }
            let mut graph = Graph::new(precision);
            let mut shared = self.lowering(&mut graph);
            for &index in &unsettled {
                // The limit on a formula's size is for each term alone.
                let alone = |_| entries(&mut self.lowering(&mut Graph::new(precision)), terms[index]);
                values[index] = entries(&mut shared, terms[index]).or_else(alone)?;
            }
            unsettled.retain(
                |&index| matches!(&values[index][..], [only] if !self.has_digits(terms[index], only, digits, side)),
            );
        }
        Ok(values)
    }

    fn has_digits(&self, term: &Term, value: &Real, digits: u32, side: Side) -> bool {
        let is_rounded = || value.f64_ends().1 < 1e15 || !term_is_whole(self.theorem, term);
        value.exact().is_some() || (Decimal::is_settled(value, digits, side) && is_rounded())
    }

    /// Whether a condition holds. One that is undefined, or that no precision settles, does not.
    pub fn holds(&self, condition: &Term) -> Result<bool> {
        let value = self.settle(condition, Precision::BASE, |value| value.truth().is_some() || value.is_undefined())?;
        Ok(value.truth() == Some(true))
    }

    /// Every symbol that has a value. A default outside its symbol's type is an error.
    pub fn bindings(&self, digits: u32) -> Result<Vec<Binding>> {
        let symbols = &self.theorem.symbols;
        let given = |(value, origin): &(Vec<Rational>, Origin)| (value.iter().map(Real::from).collect(), *origin);
        let mut values: Vec<Option<(Vec<Real>, Origin)>> =
            self.values.iter().map(|own| own.as_ref().map(given)).collect();
        let usable = |symbol: usize| Some((symbol, self.default(symbol).filter(|_| self.has(symbol))?));
        let (defaulted, defaults): (Vec<usize>, Vec<&Term>) = (0..symbols.len()).filter_map(usable).unzip();
        for (index, value) in self.all_to_digits(&defaults, digits, Side::Nearest)?.into_iter().enumerate() {
            check_type(&symbols[defaulted[index]], defaults[index], &value)?;
            values[defaulted[index]] = Some((value, Origin::Default));
        }
        let binding = |(symbol, value): (&Symbol, Option<_>)| {
            value.map(|(value, origin)| Binding { symbol: symbol.clone(), value, origin })
        };
        Ok(symbols.iter().zip(values).filter_map(binding).collect())
    }
}

fn check_type(symbol: &Symbol, default: &Term, value: &[Real]) -> Result<()> {
    if symbol.domain == Domain::Vector || symbol.domain.admits(&value[0]) {
        return Ok(());
    }
    let (name, domain) = (&symbol.name, symbol.domain.description());
    if value[0].is_narrow(1) && value[0].to_rational(1, Side::Nearest).is_none() {
        return Err(default.error(format!("the default of `{name}` is {}, which is out of range", value[0].brief())));
    }
    Err(default
        .error(format!("`{name}` must be {domain}, but here its default is {}", value[0].brief()))
        .with_help(format!("give {name}=VALUE")))
}

/// Whether a term rounds something to a whole number. Such a value is printed in full, so it must be exact.
fn term_is_whole(theorem: &Theorem, term: &Term) -> bool {
    let uses = theorem.program.uses(term);
    [Unary::Ceil, Unary::Floor].into_iter().any(|unary| uses.has(Builtin::Elementwise(unary)))
}
