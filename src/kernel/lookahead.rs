//! The meaning of `next` and `E`.
//!
//! A line, and each `E` in it, first takes the steps that it speaks of. Every `next` and every name of the step within
//! it then reads from that one path.

use std::mem::replace;

use super::interpreter::{Argument, Evaluated, Halt, Interpreter};
use super::number::{Number, Value, single};
use super::{Draws, MAX_STEP_OUTCOMES};
use crate::exact::{Binary, Real};
use crate::formula::Term;

impl<'a, N: Number> Interpreter<'a, N> {
    /// The last place on the path that a term reads, if it is evaluated at place `now`.
    fn furthest(&self, term: &Term, bound: &[Argument<'a, N>], now: usize) -> usize {
        self.program.lookahead(term, self.single_draw).furthest(now, |position, now| match bound.get(position) {
            Some(Argument::Formula(term, bound, _)) => self.furthest(term, bound, now),
            _ => now,
        })
    }

    /// Evaluates something about a term on a path of its own, which starts from the present state.
    pub fn on_a_fresh_path<T>(
        &mut self,
        term: &Term,
        bound: &[Argument<'a, N>],
        evaluate: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let (now, outer) = (self.now, self.path.split_off(self.now + 1));
        let stepped = (now..self.furthest(term, bound, now)).try_for_each(|from| {
            self.path.push(self.path[from].clone());
            self.now = from + 1;
            self.step()
        });
        self.now = now;
        let result = stepped.and_then(|()| evaluate(self));
        self.path.splice(now + 1.., outer);
        result
    }

    pub fn next(&mut self, term: &'a Term, bound: &[Argument<'a, N>]) -> Evaluated<Value<N>> {
        self.now += 1;
        let value = self.term(term, bound);
        self.now -= 1;
        value
    }

    /// Evaluates something on other draws, and gives these back too, as it left them.
    pub fn with_draws<T>(
        &mut self,
        draws: Draws,
        evaluate: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<(T, Draws)> {
        let outer = replace(&mut self.draws, draws);
        let result = evaluate(self);
        let used = replace(&mut self.draws, outer);
        Ok((result?, used))
    }

    /// Evaluates something once for every outcome of its draws, and hands over each result with its probability.
    ///
    /// Outcome n takes its draws from the digits of n. If every outcome finds that there are `count` in all, the
    /// outcomes below `count` are different and exhaust the possibilities.
    pub fn each_outcome<T>(
        &mut self,
        mut evaluate: impl FnMut(&mut Self) -> Evaluated<T>,
        mut take: impl FnMut(&mut Self, T, &Real) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let (mut outcome, mut count) = (0, None);
        while count.is_none_or(|count| (outcome as f64) < count) {
            let (result, draws) = self.with_draws(Draws::listed(outcome), &mut evaluate)?;
            if draws.outcomes() != *count.get_or_insert(draws.outcomes()) || draws.outcomes() > MAX_STEP_OUTCOMES {
                return Err(Halt::Unlistable);
            }
            take(self, result, draws.weight())?;
            outcome += 1;
        }
        Ok(())
    }

    pub fn expectation(&mut self, term: &'a Term, bound: &[Argument<'a, N>]) -> Evaluated<Value<N>> {
        if self.single_draw {
            return self.term(term, bound);
        }
        let mut total = single(Real::whole(0));
        self.each_outcome(
            |this| this.on_a_fresh_path(term, bound, |this| this.term(term, bound)),
            |this, value, weight| {
                let share = this.entrywise(Binary::Mul, &value, &single(weight.clone()), term)?;
                this.entrywise(Binary::Add, &total, &share, term).map(|sum| total = sum)
            },
        )?;
        Ok(total)
    }

    /// Passes a formula to a definition that looks ahead. The draws written in it are made here, once.
    pub fn formula_argument(&mut self, term: &'a Term, bound: &[Argument<'a, N>]) -> Evaluated<Argument<'a, N>> {
        let draws = Box::new(self.draws.clone());
        if self.program.uses(term).is_random() {
            self.draw_for(term, bound)?;
        }
        Ok(Argument::Formula(term, bound.into(), draws))
    }

    pub fn argument(&mut self, argument: &Argument<'a, N>) -> Evaluated<Value<N>> {
        match argument {
            Argument::Value(value) => Ok(value.clone()),
            Argument::Formula(term, bound, draws) => {
                self.with_draws((**draws).clone(), |this| this.term(term, bound)).map(|(value, _)| value)
            }
        }
    }
}
