//! `next`, `E`, and the arguments that stand for their formulas under them.

use std::mem::{replace, take};
use std::rc::Rc;

use crate::error::Result;
use crate::exact::Binary;
use crate::formula::Term;
use crate::graph::node::DrawLog;
use crate::graph::{Lowering, Value};
use crate::kernel::MAX_STEP_OUTCOMES;

/// The most outcomes of an `E` together with those inside it.
const MAX_NESTED_OUTCOMES: f64 = 4_194_304.0;

/// An argument of a definition, or the counter of a `sum(.. for ..)`.
#[derive(Clone)]
pub(super) enum Argument {
    Value(Value),
    Formula(Rc<Formula>),
}

pub(super) struct Formula {
    term: Term,
    bound: Vec<Argument>,
    /// Those that it made at the call.
    draws: Vec<Value>,
}

impl Lowering<'_> {
    fn furthest(&self, term: &Term, bound: &[Argument], now: usize) -> usize {
        self.program.lookahead(term, self.single_draw).furthest(now, |position, now| match bound.get(position) {
            Some(Argument::Formula(formula)) => self.furthest(&formula.term, &formula.bound, now),
            _ => now,
        })
    }

    /// Takes the steps that a term speaks of, so that all of its parts share their draws, and then lowers it.
    pub(super) fn on_a_fresh_path<T>(&mut self, term: &Term, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (present, outer) = (self.state.clone(), take(&mut self.ahead));
        let (steps, bound) = (self.furthest(term, &self.bound, self.now) - self.now, take(&mut self.bound));
        let path: Result<Vec<_>> = (0..steps).map(|_| self.take_step().map(|()| self.state.clone())).collect();
        (self.state, self.bound, self.ahead) = (present, bound, path?);
        let result = lower(self);
        self.ahead = outer;
        result
    }

    pub(super) fn next(&mut self, term: &Term) -> Result<Value> {
        if self.ahead.is_empty() {
            return Err(term.error("only a line of the proof or an assumption can speak of the next step"));
        }
        let present = replace(&mut self.state, self.ahead.remove(0));
        self.now += 1;
        let value = self.term(term);
        self.now -= 1;
        self.ahead.insert(0, replace(&mut self.state, present));
        value
    }

    /// Lowers something that takes these draws first, or with None makes its own.
    fn with_draws<T>(&mut self, draws: Option<&[Value]>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let log = DrawLog { draws: draws.unwrap_or_default().to_vec(), position: 0, is_muted: self.graph.log.is_muted };
        let outer = (replace(&mut self.graph.log, log), replace(&mut self.shares_draws, draws.is_some()));
        let result = lower(self);
        (self.graph.log, self.shares_draws) = outer;
        result
    }

    pub(super) fn expectation(&mut self, term: &Term) -> Result<Value> {
        if self.single_draw {
            return self.term(term);
        }
        if self.graph.listing.is_some() {
            let outcomes = self.on_each_outcome(|this| {
                this.with_draws(None, |this| this.on_a_fresh_path(term, |this| this.term(term))).ok()
            });
            let outcomes = outcomes.ok_or_else(|| term.error("this mean cannot be written out"))?;
            return Ok(self.graph.weighted_sum(outcomes));
        }
        let beside = replace(&mut self.nested_outcomes, 1.0);
        let (counter, _) = self.graph.open_loop(MAX_STEP_OUTCOMES, &[]);
        let value = self.with_draws(None, |this| this.on_a_fresh_path(term, |this| this.term(term)))?;
        let outcomes = self.graph.outcomes(self.graph.innermost());
        self.needs_sampling |= outcomes > MAX_STEP_OUTCOMES || outcomes * self.nested_outcomes > MAX_NESTED_OUTCOMES;
        self.nested_outcomes = beside.max(outcomes * self.nested_outcomes);
        let weight = self.graph.weight();
        let share = self.graph.mul(&weight, &value);
        Ok(self.accumulate(Binary::Add, &Value::whole(0), &share, None, &counter))
    }

    /// Passes a formula to a definition that looks ahead. The draws written in it are made here, once.
    pub(super) fn formula_argument(&mut self, term: &Term) -> Result<Argument> {
        let first = self.graph.log.position;
        if self.program.uses(term).is_random() {
            let shared = replace(&mut self.shares_draws, true);
            let value = self.term(term);
            self.shares_draws = shared;
            value?;
        }
        let draws = self.graph.log.draws[first..self.graph.log.position].to_vec();
        Ok(Argument::Formula(Rc::new(Formula { term: term.clone(), bound: self.bound.clone(), draws })))
    }

    pub(super) fn argument(&mut self, position: usize) -> Result<Value> {
        match self.bound[position].clone() {
            Argument::Value(value) => Ok(value),
            Argument::Formula(formula) => {
                self.with_draws(Some(&formula.draws), |this| this.with_arguments(formula.bound.clone(), &formula.term))
            }
        }
    }
}
