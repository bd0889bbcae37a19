//! Turns terms into a graph. What is known folds to exact numbers; the rest becomes nodes of a graph.

mod branch;
mod calls;
mod inequality;
mod lookahead;
mod method;
mod oracle;
mod outcomes;
mod recursion;
mod reduction;
mod state;
mod table;

use std::collections::HashMap;

use rug::Rational;

pub(crate) use inequality::Sides;
pub(crate) use oracle::Objective;
pub(crate) use state::State;

use super::{Graph, Value};
use crate::error::Result;
use crate::exact::{Binary, Real, Unary};
use crate::formula::{Kind, Operator, Program, Term};
use lookahead::Argument;

/// Limits the terms visited, since definitions that call each other twice can double them at every level.
const MAX_TERMS: usize = 4_000_000;
/// The further terms that each value of a recursion may take.
const TERMS_PER_VALUE: usize = 64;
const TOO_LARGE: &str = "written out in full, this formula is too large to evaluate";
/// Limits the length of a vector or a table.
const MAX_ENTRIES: usize = 1 << 22;

pub(crate) struct Lowering<'a> {
    pub graph: &'a mut Graph,
    program: &'a Program,
    symbols: Vec<Option<Value>>,
    objective: Option<&'a dyn Objective>,
    /// The value of `d`.
    pub dimension: Option<usize>,
    /// Whether `ceil` and `floor` leave their argument as it is.
    pub unrounded: bool,
    /// Whether `E(e)` stands for one draw of `e`, to be averaged by the caller.
    pub single_draw: bool,
    /// Set when an `E` has too many outcomes to list. The graph is then of no use.
    pub needs_sampling: bool,
    /// Whether every `for` of known length is written out, as differentiation and the free-form search need.
    pub unrolls: bool,
    pub state: State,
    /// The states after it that the line speaks of, and the number of `next`s around the term at hand.
    ahead: Vec<State>,
    now: usize,
    /// The arguments and counters in scope.
    bound: Vec<Argument>,
    /// Whether the draws will be used again, which rules out making them in a loop.
    shares_draws: bool,
    /// The most outcomes that an `E` so far goes through, with those of the `E`s inside it.
    nested_outcomes: f64,
    /// For each definition that depends on its arguments alone: the last of those, and its value at them.
    last_calls: HashMap<usize, (Vec<Value>, Value)>,
    recursion: recursion::Memory,
    visited: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(
        graph: &'a mut Graph,
        program: &'a Program,
        symbols: Vec<Option<Value>>,
        objective: Option<&'a dyn Objective>,
    ) -> Self {
        Self {
            graph,
            program,
            symbols,
            objective,
            dimension: objective.map(Objective::dimension),
            unrounded: false,
            single_draw: false,
            needs_sampling: false,
            unrolls: false,
            state: State::before_init(program, objective.map(Objective::start)),
            ahead: Vec::new(),
            now: 0,
            shares_draws: false,
            nested_outcomes: 1.0,
            bound: Vec::new(),
            last_calls: HashMap::new(),
            recursion: recursion::Memory::default(),
            visited: 0,
        }
    }

    /// A lowering of the same values, before any step, that leaves out rounding to whole numbers.
    pub fn unrounded(&mut self) -> Lowering<'_> {
        Lowering { unrounded: true, ..Lowering::new(self.graph, self.program, self.symbols.clone(), self.objective) }
    }

    /// Sets the arguments of the formulas to come.
    pub fn bind(&mut self, values: impl IntoIterator<Item = Value>) {
        self.bound = values.into_iter().map(Argument::Value).collect();
    }

    /// Evaluates a term that is one number and does not depend on a run.
    pub fn number(&mut self, term: &Term) -> Result<Real> {
        self.term(term)?
            .number()
            .cloned()
            .ok_or_else(|| term.error("this must be a number that is fixed before the run"))
    }

    /// Evaluates a term that is a whole number from 1 to `most`, fixed before the run.
    fn count(&mut self, term: &Term, most: usize) -> Result<usize> {
        let count = self.number(term)?.integer().and_then(|count| count.to_usize());
        count
            .filter(|count| (1..=most).contains(count))
            .ok_or_else(|| term.error(format!("this must be a whole number from 1 to {most}")))
    }

    fn terms_left(&self) -> usize {
        (MAX_TERMS + TERMS_PER_VALUE * self.recursion.reach).saturating_sub(self.visited)
    }

    pub fn term(&mut self, term: &Term) -> Result<Value> {
        self.visited += 1;
        if self.terms_left() == 0 || self.graph.nodes.len() > MAX_ENTRIES {
            return Err(term.error(TOO_LARGE));
        }
        match &term.kind {
            Kind::Number(value) => Ok(value.into()),
            Kind::Symbol(index) => self.symbol(*index, term),
            Kind::Variable(index) => self.variable(*index, term).map(|held| held.value),
            Kind::Bound(index) => self.argument(*index),
            Kind::Define(index) => self.call(*index, term),
            Kind::Builtin(builtin) => self.builtin(*builtin, term),
            Kind::Negate => self.term(&term.args[0]).map(|operand| self.graph.unary(Unary::Neg, &operand)),
            Kind::Infix(operator) => self.infix(*operator, term),
            Kind::Index => {
                let (table, _) = self.rows(&term.args[0])?;
                let index = self.index(&term.args[1], table.height())?;
                Ok(self.graph.get(&table.value, &index, table.width))
            }
            Kind::Vector => self.terms(term).map(|entries| self.graph.list(&entries)),
            Kind::Reduce(builtin) => self.reduction(*builtin, term),
        }
    }

    fn terms(&mut self, term: &Term) -> Result<Vec<Value>> {
        term.args.iter().map(|arg| self.term(arg)).collect()
    }

    /// Evaluates the arguments of an operation that goes entry by entry.
    fn aligned(&mut self, term: &Term) -> Result<Vec<Value>> {
        let values = self.terms(term)?;
        Self::check_lengths(&values, term)?;
        Ok(values)
    }

    fn check_lengths(values: &[Value], term: &Term) -> Result<()> {
        let longest = values.iter().map(Value::len).max().unwrap_or(1);
        match values.iter().map(Value::len).find(|&len| len != 1 && len != longest) {
            Some(len) => Err(term.error(format!("this combines vectors of lengths {len} and {longest}"))),
            None => Ok(()),
        }
    }

    /// Evaluates an index, and checks it now if it is known. At run time a bad index gives an undefined value.
    fn index(&mut self, term: &Term, most: usize) -> Result<Value> {
        let index = self.term(term)?;
        Self::check_index(&index, term, most).map(|()| index)
    }

    fn check_index(index: &Value, term: &Term, most: usize) -> Result<()> {
        let outside = |index: &Rational| !index.is_integer() || *index < 1 || *index > most;
        match index.number().and_then(Real::exact).filter(|index| outside(index)) {
            Some(bad) => Err(term.error(format!("this index is {bad}, but must be a whole number from 1 to {most}"))),
            None => Ok(()),
        }
    }

    /// The value of a symbol, which is its default unless one was given.
    pub fn symbol(&mut self, index: usize, asker: &Term) -> Result<Value> {
        if self.symbols[index].is_none() {
            let name = &self.program.symbols[index];
            let default = self.program.defaults[index].as_ref();
            let default = default.ok_or_else(|| asker.error(format!("`{name}` has no value")))?;
            let value = self.with_arguments(Vec::new(), default)?;
            let len = self.dimension.filter(|_| value.len() == 1 && self.program.vector_symbols.contains(&index));
            self.symbols[index] = Some(self.graph.spread(&value, len.unwrap_or(value.len())));
        }
        Ok(self.symbols[index].clone().expect("it was just set"))
    }

    fn with_arguments(&mut self, arguments: Vec<Argument>, body: &Term) -> Result<Value> {
        let outer = std::mem::replace(&mut self.bound, arguments);
        let value = self.term(body);
        self.bound = outer;
        value
    }

    fn call(&mut self, index: usize, term: &Term) -> Result<Value> {
        let define = &self.program.defines[index];
        if define.recursive {
            let arguments = self.terms(term)?;
            return self.recursive_call(index, &arguments, term);
        }
        if define.uses.looks_ahead() {
            let arguments = term.args.iter().map(|arg| self.formula_argument(arg)).collect::<Result<_>>()?;
            return self.with_arguments(arguments, &define.body);
        }
        let arguments = self.terms(term)?;
        if let Some((_, value)) = self.last_calls.get(&index).filter(|(earlier, _)| *earlier == arguments) {
            return Ok(value.clone());
        }
        let value = self.with_arguments(arguments.iter().cloned().map(Argument::Value).collect(), &define.body)?;
        // A node is of no use once the loop that it was made in is closed, or is built again.
        let lasts = self.unrolls || arguments.iter().chain([&value]).all(|own| own.known().is_some());
        if define.uses.is_constant() && lasts {
            self.last_calls.insert(index, (arguments, value.clone()));
        }
        Ok(value)
    }

    fn infix(&mut self, operator: Operator, term: &Term) -> Result<Value> {
        let (binary, swapped) = match operator {
            Operator::And => return self.choice(term, Some(&term.args[1]), None),
            Operator::Or => return self.choice(term, None, Some(&term.args[1])),
            Operator::Less => (Binary::Less, false),
            Operator::AtMost => (Binary::AtMost, false),
            Operator::Equal => (Binary::Equal, false),
            Operator::AtLeast => (Binary::AtMost, true),
            Operator::Greater => (Binary::Less, true),
            Operator::Add => (Binary::Add, false),
            Operator::Sub => (Binary::Sub, false),
            Operator::Mul => (Binary::Mul, false),
            Operator::Div => (Binary::Div, false),
            Operator::Pow => (Binary::Pow, false),
        };
        let operands = self.aligned(term)?;
        Ok(self.graph.binary(binary, &operands[usize::from(swapped)], &operands[usize::from(!swapped)]))
    }
}
