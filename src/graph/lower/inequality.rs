//! A condition taken apart into two sides, so that one can say by how much it holds or fails.

use crate::error::Result;
use crate::exact::{Binary, Unary};
use crate::formula::{Kind, Operator, Term};
use crate::graph::{Lowering, Value};

/// A condition in the form `small <= large`, unless it is `excused`.
#[derive(Clone, Debug)]
pub(crate) struct Sides<T> {
    pub holds: T,
    pub small: T,
    pub large: T,
    /// The sum of the sizes of the terms on both sides: the scale of their rounding errors.
    pub size: T,
    /// Whether `a` is true, in a condition `a or b`. The sides are those of `b`.
    pub excused: T,
}

impl<T> Sides<T> {
    pub fn into_array(self) -> [T; 5] {
        [self.holds, self.small, self.large, self.size, self.excused]
    }

    pub fn from_array([holds, small, large, size, excused]: [T; 5]) -> Self {
        Self { holds, small, large, size, excused }
    }
}

impl Lowering<'_> {
    /// The sides of a whole line, at the present state.
    pub fn sides(&mut self, line: &Term) -> Result<Sides<Value>> {
        self.on_a_fresh_path(line, |this| this.split(line))
    }

    fn split(&mut self, term: &Term) -> Result<Sides<Value>> {
        let (yes, no) = (Value::whole(1), Value::whole(0));
        match term.kind {
            Kind::Infix(Operator::Or) => {
                let (guard, sides) = (self.term(&term.args[0])?, self.split(&term.args[1])?);
                let [holds, excused] = [&sides.holds, &sides.excused].map(|rest| self.graph.select(&guard, &yes, rest));
                Ok(Sides { holds, excused, ..sides })
            }
            Kind::Infix(Operator::And) => {
                let (a, b) = (self.split(&term.args[0])?, self.split(&term.args[1])?);
                let holds = self.graph.select(&a.holds, &b.holds, &no);
                let gaps = [&a, &b].map(|sides| self.graph.sub(&sides.small, &sides.large));
                let nearer = self.graph.binary(Binary::Less, &gaps[0], &gaps[1]);
                let nearer = self.graph.select(&b.excused, &no, &nearer);
                let second = self.graph.select(&a.excused, &yes, &nearer);
                let (a, b) = (a.into_array(), b.into_array());
                Ok(Sides {
                    holds,
                    ..Sides::from_array(std::array::from_fn(|i| self.graph.select(&second, &b[i], &a[i])))
                })
            }
            Kind::Infix(operator) => {
                let ((left, left_size), (right, right_size)) = (self.sized(&term.args[0])?, self.sized(&term.args[1])?);
                let size = self.graph.add(&left_size, &right_size);
                let (small, large) = match operator {
                    Operator::AtLeast | Operator::Greater => (right, left),
                    Operator::Equal => {
                        let difference = self.graph.sub(&left, &right);
                        (self.graph.unary(Unary::Abs, &difference), no.clone())
                    }
                    _ => (left, right),
                };
                let strict = matches!(operator, Operator::Less | Operator::Greater);
                let holds = self.graph.binary(if strict { Binary::Less } else { Binary::AtMost }, &small, &large);
                Ok(Sides { holds, small, large, size, excused: no })
            }
            Kind::Define(index) if term.args.is_empty() => self.split(&self.program.defines[index].body),
            _ => {
                let holds = self.term(term)?;
                Ok(Sides { small: self.graph.sub(&yes, &holds), holds, large: no.clone(), size: yes, excused: no })
            }
        }
    }

    /// The value of a sum, and the sum of the sizes of its terms.
    fn sized(&mut self, term: &Term) -> Result<(Value, Value)> {
        let Kind::Infix(operator @ (Operator::Add | Operator::Sub)) = term.kind else {
            let value = self.term(term)?;
            let size = self.graph.unary(Unary::Abs, &value);
            return Ok((value, size));
        };
        let ((a, a_size), (b, b_size)) = (self.sized(&term.args[0])?, self.sized(&term.args[1])?);
        let binary = if operator == Operator::Add { Binary::Add } else { Binary::Sub };
        Ok((self.graph.binary(binary, &a, &b), self.graph.add(&a_size, &b_size)))
    }
}
