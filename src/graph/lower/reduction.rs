//! Ranges, and `sum(.. for ..)` with its kin.

use super::lookahead::Argument;
use super::{MAX_TERMS, TOO_LARGE};
use crate::error::Result;
use crate::exact::{Binary, Real, Unary};
use crate::formula::{Builtin, Term};
use crate::graph::{Lowering, Value};
use crate::kernel::MAX_COUNT;

/// Short reductions are written out, so that their terms can fold and be shared.
const SHORT: usize = 4;

/// The values of a counter, which are the same in every run.
pub(super) struct Span {
    /// One less than the first.
    pub before: Value,
    pub count: Value,
    /// To be added to each result: zero, or no number if the count is none.
    pub flaw: Value,
}

impl Lowering<'_> {
    pub(super) fn span(&mut self, first: &Term, last: &Term) -> Result<Span> {
        let (ends, zero) = ([self.term(first)?, self.term(last)?], Value::whole(0));
        for (value, term) in ends.iter().zip([first, last]) {
            if !self.graph.is_uniform(value) {
                return Err(term.error("the ends of a range may depend on `k` and on counters, but not on the run"));
            }
            match value.number() {
                Some(number) if number.integer().is_some_and(|whole| whole.significant_bits() <= 40) => {}
                Some(number) if number.may_be_whole() && number.exact().is_none() => {
                    return Ok(Span { before: zero.clone(), count: zero, flaw: Real::anything().into() });
                }
                Some(_) => return Err(term.error("the end of a range must be a whole number below 1e12")),
                None => {}
            }
        }
        let graph = &mut *self.graph;
        let before = graph.sub(&ends[0], &Value::whole(1));
        let (mut count, mut flaw) = (graph.sub(&ends[1], &before), zero.clone());
        if !graph.is_whole(&count) {
            let (size, whole) = (graph.unary(Unary::Abs, &count), graph.unary(Unary::Floor, &count));
            let is_finite = graph.binary(Binary::AtMost, &size, &Value::whole(MAX_COUNT));
            count = graph.select(&is_finite, &whole, &zero);
            flaw = graph.select(&is_finite, &zero, &Real::Undefined.into());
        }
        Ok(Span { before, count: graph.binary(Binary::Max, &count, &zero), flaw })
    }

    pub(super) fn reduction(&mut self, builtin: Builtin, term: &Term) -> Result<Value> {
        let Span { before, count, flaw } = self.span(&term.args[1], &term.args[2])?;
        let (binary, empty) = match builtin {
            Builtin::Extreme(Binary::Min) => (Binary::Min, f64::INFINITY),
            Builtin::Extreme(binary) => (binary, f64::NEG_INFINITY),
            _ => (Binary::Add, 0.0),
        };
        let entry = |this: &mut Self, pass: &Value| {
            let counter = Argument::Value(this.graph.add(&before, pass));
            this.with_arguments(this.bound.iter().cloned().chain([counter]).collect(), &term.args[0])
        };
        let is_known = |argument: &Argument| matches!(argument, Argument::Value(Value::Known(_)));
        let uses = self.program.uses(term);
        let must_unroll = self.unrolls || (self.shares_draws && uses.is_random());
        let unrolls = must_unroll || (uses.is_constant() && self.bound.iter().all(is_known));
        let mut total = Value::from(Real::from_f64(empty));
        match count.number().and_then(|count| count.integer()?.to_usize()).filter(|&count| unrolls || count <= SHORT) {
            Some(0) => {
                self.bound.push(Argument::Value(self.graph.add(&before, &Value::whole(1))));
                let len = self.pass_by(&term.args[0], None);
                self.bound.pop();
                total = self.graph.spread(&total, len);
            }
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
            None if must_unroll => return Err(term.error("the ends of this range must be fixed numbers")),
            None => {
                let most = self.graph.greatest(&count);
                let (counter, _) = self.graph.open_loop(most, &[]);
                let next = entry(self, &counter)?;
                total = self.accumulate(binary, &total, &next, Some(&count), &counter);
            }
        }
        if flaw.number().is_some_and(|flaw| !flaw.is(0)) {
            return Ok(self.graph.spread(&flaw, total.len()));
        }
        let total = self.graph.add(&total, &flaw);
        Ok(if builtin == Builtin::Mean { self.graph.div(&total, &count) } else { total })
    }

    /// Closes the innermost loop as one that combines `entry` over its passes.
    pub(super) fn accumulate(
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
