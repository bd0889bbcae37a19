//! `if`, `and` and `or`.

use std::mem::replace;

use super::lookahead::Argument;
use crate::error::Result;
use crate::exact::Real;
use crate::formula::Term;
use crate::graph::{Lowering, Value};

impl Lowering<'_> {
    /// Branches on the first argument of `term`. A missing branch is the truth value that leads to it.
    pub(super) fn choice(&mut self, term: &Term, yes: Option<&Term>, no: Option<&Term>) -> Result<Value> {
        let condition = self.term(&term.args[0])?;
        let known = condition.number().and_then(Real::truth);
        let mut value_if = |truth: bool, branch: Option<&Term>| match branch {
            None => Ok(Value::whole(u8::from(truth))),
            Some(branch) if known == Some(!truth) => {
                let len = self.pass_by(branch, Some(&term.args[0]));
                Ok(self.graph.undefined(len))
            }
            Some(branch) => self.term(branch),
        };
        let parts = [condition, value_if(true, yes)?, value_if(false, no)?];
        if let Some(taken) = known.map(|truth| &parts[if truth { 1 } else { 2 }]).filter(|taken| taken.len() > 1) {
            return Ok(taken.clone());
        }
        Self::check_lengths(&parts, term)?;
        Ok(self.graph.select(&parts[0], &parts[1], &parts[2]))
    }

    /// The length of a term whose value is not used, and whose faults do not count. It makes its draws if it is the
    /// branch of a condition that is not a constant.
    pub(super) fn pass_by(&mut self, term: &Term, condition: Option<&Term>) -> usize {
        let is_number = |argument: &Argument| matches!(argument, Argument::Value(value) if value.len() == 1);
        if self.recursion.is_open() || (self.program.is_plain_number(term) && self.bound.iter().all(is_number)) {
            return 1;
        }
        let is_muted = self.graph.log.is_muted || condition.is_none_or(|condition| self.program.is_constant(condition));
        let was_muted = replace(&mut self.graph.log.is_muted, is_muted);
        let (loops, needed_sampling) = (self.graph.blocks.len(), self.needs_sampling);
        let place = (self.state.clone(), self.ahead.clone(), self.bound.clone());
        let len = self.term(term).map_or(1, |value| value.len());
        (self.state, self.ahead, self.bound) = place;
        self.graph.blocks.truncate(loops);
        self.recursion.close();
        (self.graph.log.is_muted, self.needs_sampling) = (was_muted, needed_sampling);
        len
    }
}
