//! Definitions that refer to themselves. They are evaluated from a work list, so their depth needs no stack, and
//! become a table where their argument varies with the step.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rug::Rational;

use super::lookahead::Argument;
use crate::error::Result;
use crate::exact::Real;
use crate::formula::Term;
use crate::graph::{Lowering, Matrix, Value};

/// The most values that one evaluation of recursive definitions may go through.
const MAX_VALUES: usize = 1_100_000;
/// The most values that may wait for one with a larger argument, since such a chain need never end.
const DEEP: usize = 100_000;

type Call = (usize, Vec<Rational>);

#[derive(Default)]
pub(super) struct Memory {
    values: HashMap<Call, Real>,
    /// The definition being evaluated, and the first value of it that it lacked.
    open: Option<(usize, Option<Call>)>,
    /// The values that are known or begun.
    pub reach: usize,
}

impl Memory {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Forgets an evaluation that ended in an error.
    pub fn close(&mut self) {
        self.open = None;
    }
}

impl Lowering<'_> {
    pub(super) fn recursive_call(&mut self, index: usize, arguments: &[Value], term: &Term) -> Result<Value> {
        let varying: Vec<usize> = (0..arguments.len()).filter(|&i| arguments[i].known().is_none()).collect();
        let fixed = |argument: &Value| argument.number().map_or(Some(Rational::new()), |known| known.exact().cloned());
        let Some(mut values) = arguments.iter().map(fixed).collect::<Option<Vec<_>>>() else {
            return Ok(Real::Undefined.into());
        };
        let [position] = varying[..] else {
            return match varying.is_empty() {
                true => self.recall((index, values), term).map(Value::from),
                false => Err(term.error("only one argument of a recursive definition may vary along a run")),
            };
        };
        let most = self.graph.greatest(&arguments[position]);
        if !(0.0..MAX_VALUES as f64).contains(&most) {
            return Err(term.error(format!(
                "the argument of a recursive definition must come from `k` or a counter, and stay below {MAX_VALUES}"
            )));
        }
        let entries = (0..=most as usize).map(|count| {
            values[position] = count.into();
            self.recall((index, values.clone()), term)
        });
        let table = Arc::new(Matrix::of_reals(1, entries.collect::<Result<_>>()?));
        let row = self.graph.add(&arguments[position], &Value::whole(1));
        Ok(self.graph.row(&table, &row))
    }

    /// The value of one call. It is undefined if the recursion leaves the counts or comes back to itself.
    fn recall(&mut self, call: Call, term: &Term) -> Result<Real> {
        if let Some(known) = self.recursion.values.get(&call) {
            return Ok(known.clone());
        }
        if let Some((_, lacking)) = self.recursion.open.as_mut().filter(|(open, _)| *open == call.0) {
            lacking.get_or_insert(call);
            return Ok(Real::Undefined);
        }
        let (outer, body) = (self.recursion.open.take(), &self.program.defines[call.0].body);
        let (mut pending, mut waiting) = (vec![call.clone()], HashSet::from([call.clone()]));
        while let Some(current) = pending.last().cloned() {
            self.recursion.reach = pending.len() + self.recursion.values.len();
            let deep = || current.1.iter().zip(&call.1).filter(|_| pending.len() > DEEP);
            if deep().any(|(now, first)| now > first) && !deep().any(|(now, first)| now < first) {
                return Err(term.error(format!("this recursion counts upward for more than {DEEP} values")));
            }
            // One that is deep already and is still counting down from afar would only hit the limit later.
            if self.recursion.reach > MAX_VALUES || deep().any(|(now, first)| now < first && *now > MAX_VALUES) {
                return Err(term.error(format!("this recursion needs more than {MAX_VALUES} values")));
            }
            self.recursion.open = Some((current.0, None));
            let value =
                self.with_arguments(current.1.iter().map(|count| Argument::Value(count.into())).collect(), body)?;
            let left_counts = |next: &Call| next.1.iter().zip(&current.1).any(|(new, old)| new != old && *new < -1);
            match self.recursion.open.take().and_then(|(_, lacking)| lacking) {
                Some(next) if !left_counts(&next) && waiting.insert(next.clone()) => pending.push(next),
                lacking => {
                    let value = value.number().filter(|_| lacking.is_none()).cloned().unwrap_or(Real::Undefined);
                    self.recursion.values.insert(current, value);
                    pending.pop();
                }
            }
        }
        self.recursion.open = outer;
        Ok(self.recursion.values[&call].clone())
    }
}
