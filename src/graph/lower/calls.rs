//! The built-in functions.

use crate::error::Result;
use crate::exact::{Binary, Real, Unary};
use crate::formula::{Builtin, Term};
use crate::graph::{Draw, Lowering, Op, Value};

/// The most outcomes that `E` lists one by one.
pub(crate) const MAX_STEP_OUTCOMES: f64 = 131_072.0;

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, term: &Term) -> Result<Value> {
        match builtin {
            Builtin::If => return self.choice(term, Some(&term.args[1]), Some(&term.args[2])),
            Builtin::Next => return self.next(&term.args[0]),
            Builtin::Expectation => return self.expectation(&term.args[0]),
            Builtin::Sum | Builtin::Mean => return self.total(builtin, &term.args[0]),
            Builtin::Pick => {
                let count = self.count(&term.args[0], u32::MAX as usize)?;
                return Ok(self.graph.draw(Draw::Pick(count), &[], 1));
            }
            Builtin::Pi => return Ok(Real::pi(self.graph.precision).into()),
            Builtin::Dimension => {
                let missing = || term.error("`d` is the dimension, which needs a problem or a vector parameter");
                return self.dimension.map(Value::whole).ok_or_else(missing);
            }
            Builtin::Start | Builtin::Minimum | Builtin::Minimizer => return self.oracle(builtin, term),
            _ if builtin.is_oracle() => return self.oracle(builtin, term),
            _ => {}
        }
        let args = self.aligned(term)?;
        let (graph, first) = (&mut *self.graph, &args[0]);
        Ok(match builtin {
            Builtin::Elementwise(Unary::Ceil | Unary::Floor) if self.unrounded => first.clone(),
            Builtin::Elementwise(unary) => graph.unary(unary, first),
            Builtin::Extreme(binary) if args.len() == 1 => graph.reduce(binary, first),
            Builtin::Pairwise(binary) | Builtin::Extreme(binary) => {
                args[1..].iter().fold(first.clone(), |total, next| graph.binary(binary, &total, next))
            }
            Builtin::Norm => graph.norm(first),
            Builtin::Dot => graph.dot(first, &args[1]),
            Builtin::Cumsum => graph.apply(Op::Cumsum, &[first], first.len()),
            Builtin::Clip => graph.clip(first, &args[1]),
            Builtin::Normalize => graph.normalize(first),
            _ => unreachable!("{builtin:?} was handled above"),
        })
    }

    /// The sum or mean of a vector's entries, or of a table's rows.
    fn total(&mut self, builtin: Builtin, term: &Term) -> Result<Value> {
        let table = self.rows(term)?;
        let total = if table.width == 1 {
            self.graph.sum(&table.value)
        } else {
            let zeros = self.graph.zeros(table.width);
            self.graph.iterate(table.height(), zeros, |graph, index, total| {
                let row = graph.get(&table.value, index, table.width);
                graph.add(total, &row)
            })
        };
        Ok(if builtin == Builtin::Mean { self.graph.div(&total, &Value::whole(table.height())) } else { total })
    }

    fn next(&mut self, term: &Term) -> Result<Value> {
        let following = self.following()?;
        let now = std::mem::replace(&mut self.state, following);
        let shared = self.following.take();
        let value = self.term(term);
        (self.state, self.following) = (now, shared);
        value
    }

    fn expectation(&mut self, term: &Term) -> Result<Value> {
        if self.single_draw {
            return self.term(term);
        }
        let outer = self.following.take();
        let (counter, _) = self.graph.open_loop(MAX_STEP_OUTCOMES, &[]);
        let value = self.term(term)?;
        self.following = outer;
        self.needs_sampling |= self.graph.outcomes(self.graph.innermost()) > MAX_STEP_OUTCOMES;
        let weight = self.graph.weight();
        let share = self.graph.mul(&weight, &value);
        Ok(self.accumulate(Binary::Add, &Value::whole(0), &share, None, &counter))
    }
}
