//! The one evaluator of terms. What is known folds to exact numbers; the rest becomes nodes of a graph.

mod calls;
mod inequality;
mod method;
mod oracle;
mod recursion;

use std::collections::HashMap;

use rug::Rational;

pub(crate) use calls::MAX_STEP_OUTCOMES;
pub(crate) use inequality::Sides;
pub(crate) use method::State;
pub(crate) use oracle::Objective;

use super::{Graph, Value};
use crate::error::Result;
use crate::exact::{Binary, Real, Unary};
use crate::formula::Kind;
use crate::formula::{Builtin, Operator, Program, Term};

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
    /// The state one step on, once `next` has asked for it.
    following: Option<State>,
    /// The values of the arguments and counters in scope.
    pub bound: Vec<Value>,
    constants: HashMap<usize, Value>,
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
            following: None,
            bound: Vec::new(),
            constants: HashMap::new(),
            recursion: recursion::Memory::default(),
            visited: 0,
        }
    }

    /// A lowering of the same values, before any step, that leaves out rounding to whole numbers.
    pub fn unrounded(&mut self) -> Lowering<'_> {
        Lowering { unrounded: true, ..Lowering::new(self.graph, self.program, self.symbols.clone(), self.objective) }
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
            Kind::Bound(index) => Ok(self.bound[*index].clone()),
            Kind::Define(index) => self.call(*index, term),
            Kind::Builtin(builtin) => self.builtin(*builtin, term),
            Kind::Negate => self.term(&term.args[0]).map(|operand| self.graph.unary(Unary::Neg, &operand)),
            Kind::Infix(operator) => self.infix(*operator, term),
            Kind::Index => {
                let table = self.rows(&term.args[0])?;
                let index = self.index(&term.args[1], table.height())?;
                Ok(self.graph.get(&table.value, &index, table.width))
            }
            Kind::Vector => {
                let zeros = self.graph.zeros(term.args.len());
                self.terms(term)?
                    .iter()
                    .zip(1..)
                    .try_fold(zeros, |vector, (entry, place)| Ok(self.graph.put(&vector, &Value::whole(place), entry)))
            }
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
        let outside = |index: &Rational| !index.is_integer() || *index < 1 || *index > most;
        match index.number().and_then(Real::exact).filter(|index| outside(index)) {
            Some(bad) => Err(term.error(format!("this index is {bad}, but must be a whole number from 1 to {most}"))),
            None => Ok(index),
        }
    }

    /// The value of a symbol, which is its default unless one was given.
    pub fn symbol(&mut self, index: usize, asker: &Term) -> Result<Value> {
        if self.symbols[index].is_none() {
            let name = &self.program.symbols[index];
            let default = self.program.defaults[index].as_ref();
            let default = default.ok_or_else(|| asker.error(format!("`{name}` has no value")))?;
            self.symbols[index] = Some(self.with_arguments(Vec::new(), default)?);
        }
        Ok(self.symbols[index].clone().expect("it was just set"))
    }

    fn with_arguments(&mut self, arguments: Vec<Value>, body: &Term) -> Result<Value> {
        let outer = std::mem::replace(&mut self.bound, arguments);
        let value = self.term(body);
        self.bound = outer;
        value
    }

    fn call(&mut self, index: usize, term: &Term) -> Result<Value> {
        let define = &self.program.defines[index];
        if let Some(known) = self.constants.get(&index) {
            return Ok(known.clone());
        }
        let arguments = self.terms(term)?;
        if define.recursive {
            return self.recursive_call(index, &arguments, term);
        }
        let value = self.with_arguments(arguments, &define.body)?;
        if define.arguments.is_empty() && define.uses.is_constant() && value.known().is_some() {
            self.constants.insert(index, value.clone());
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

    /// Branches on the first argument of `term`. A missing branch is the truth value that leads to it, and a branch
    /// that is surely not taken is not evaluated.
    fn choice(&mut self, term: &Term, yes: Option<&Term>, no: Option<&Term>) -> Result<Value> {
        let condition = self.term(&term.args[0])?;
        let mut branch = |truth: bool| {
            if truth { yes } else { no }.map_or(Ok(Value::whole(u8::from(truth))), |branch| self.term(branch))
        };
        if let Some(truth) = condition.number().and_then(Real::truth) {
            return branch(truth);
        }
        let parts = [condition, branch(true)?, branch(false)?];
        Self::check_lengths(&parts, term)?;
        Ok(self.graph.select(&parts[0], &parts[1], &parts[2]))
    }

    /// The first value of a counter and the number of its values, which must be the same in every run.
    fn span(&mut self, first: &Term, last: &Term) -> Result<(Value, Value)> {
        let ends = [self.term(first)?, self.term(last)?];
        for (value, term) in ends.iter().zip([first, last]) {
            if !self.graph.is_uniform(value) {
                return Err(term.error("the ends of a range may depend on `k` and on counters, but not on the run"));
            }
            if value.number().is_some_and(|number| number.integer().is_none_or(|whole| whole.significant_bits() > 40)) {
                return Err(term.error("the end of a range must be a whole number below 1e12"));
            }
        }
        let before = self.graph.sub(&ends[0], &Value::whole(1));
        let count = self.graph.sub(&ends[1], &before);
        Ok((before, self.graph.binary(Binary::Max, &count, &Value::whole(0))))
    }

    fn reduction(&mut self, builtin: Builtin, term: &Term) -> Result<Value> {
        /// Short reductions are written out, so that their terms can fold and be shared.
        const SHORT: usize = 4;
        let (before, count) = self.span(&term.args[1], &term.args[2])?;
        let (binary, empty) = match builtin {
            Builtin::Extreme(Binary::Min) => (Binary::Min, f64::INFINITY),
            Builtin::Extreme(binary) => (binary, f64::NEG_INFINITY),
            _ => (Binary::Add, 0.0),
        };
        let entry = |this: &mut Self, pass: &Value| {
            let counter = this.graph.add(&before, pass);
            let arguments = this.bound.iter().cloned().chain([counter]).collect();
            this.with_arguments(arguments, &term.args[0])
        };
        let foldable =
            self.unrolls || (self.program.uses(term).is_constant() && self.bound.iter().all(|v| v.known().is_some()));
        let mut total = Value::from(Real::from_f64(empty));
        match count.number().and_then(|count| count.integer()?.to_usize()).filter(|&count| foldable || count <= SHORT) {
            Some(count) if count > MAX_TERMS => return Err(term.error(TOO_LARGE)),
            Some(count) => {
                let at_first = self.terms_left();
                for pass in 1..=count {
                    let next = entry(self, &Value::whole(pass))?;
                    // A fair sample of the passes tells if the rest would hit the limit.
                    let spent = at_first.saturating_sub(self.terms_left());
                    if spent > MAX_TERMS / 16 && pass > 2 && spent / pass * (count - pass) > self.terms_left() {
                        return Err(term.error(TOO_LARGE));
                    }
                    total = if pass == 1 { next } else { self.graph.binary(binary, &total, &next) };
                }
            }
            None if self.unrolls => return Err(term.error("the ends of this range must be fixed numbers")),
            None => {
                let most = self.graph.greatest(&count);
                let (counter, _) = self.graph.open_loop(most, &[]);
                // A step taken inside the loop cannot be shared with what follows it.
                let following = self.following.clone();
                let next = entry(self, &counter)?;
                self.following = following;
                total = self.accumulate(binary, &total, &next, Some(&count), &counter);
            }
        }
        Ok(if builtin == Builtin::Mean { self.graph.div(&total, &count) } else { total })
    }

    /// Closes the innermost loop as one that combines `entry` over its passes.
    fn accumulate(
        &mut self,
        binary: Binary,
        empty: &Value,
        entry: &Value,
        count: Option<&Value>,
        counter: &Value,
    ) -> Value {
        let (start, total) = (self.graph.spread(empty, entry.len()), self.graph.input(entry.len()));
        let next = self.graph.binary(binary, &total, entry);
        self.graph.close_loop(count, counter, &[[&total, &start, &next]]).remove(0)
    }
}
