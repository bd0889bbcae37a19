//! Reads a condition: whether it is true, and the two sides that show it.

use super::interpreter::{Argument, Evaluated, Interpreter};
use super::number::{Value, single};
use super::terms::scope_of;
use crate::exact::{Binary, Precision, Real, Unary};
use crate::formula::{Kind, Operator, Term};

/// From the best for a condition to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Truth {
    /// It is `guard or ..`, and the guard is true.
    Excused,
    True,
    /// Equal sides would make it true, and they agree far beyond any double. That may pass, but never accuses.
    Tie,
    /// More precision may help.
    Unsettled,
    Undefined,
    False,
}

impl Truth {
    /// The truth of `small <= large`.
    pub fn of(small: &Real, large: &Real, precision: Precision) -> Self {
        Self::from_condition(&Binary::AtMost.apply(small, large, precision)).or_tie(small, large, precision)
    }

    fn from_condition(condition: &Real) -> Self {
        match condition.truth() {
            Some(true) => Self::True,
            Some(false) => Self::False,
            None if condition.is_undefined() => Self::Undefined,
            None => Self::Unsettled,
        }
    }

    fn or_tie(self, a: &Real, b: &Real, precision: Precision) -> Self {
        let is_narrow = |side: &Real| side.is_narrow(100) || (precision.bits >= 2048 && side.is_sharp(1100));
        if self == Self::Unsettled && is_narrow(a) && is_narrow(b) { Self::Tie } else { self }
    }

    pub fn passes(self) -> bool {
        self <= Self::Tie
    }

    pub fn is_sure(self) -> bool {
        self <= Self::True
    }
}

/// A condition at one point. Of `a or b` the sides are those of `b`, and of `a and b` those of the worse part.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub truth: Truth,
    pub left: Real,
    pub right: Real,
    pub operator: Operator,
}

impl Reading {
    /// The sides of the same condition in the form `small <= large`.
    pub fn ordered(&self, precision: Precision) -> [Real; 2] {
        match self.operator {
            Operator::AtLeast | Operator::Greater => [self.right.clone(), self.left.clone()],
            Operator::Equal => [Unary::Abs.apply(&self.left.minus(&self.right, precision), precision), Real::whole(0)],
            _ => [self.left.clone(), self.right.clone()],
        }
    }

    pub fn excess(&self, precision: Precision) -> Real {
        let [small, large] = self.ordered(precision);
        small.minus(&large, precision)
    }

    pub fn without_sides(truth: Truth) -> Self {
        Self { truth, left: Real::Undefined, right: Real::Undefined, operator: Operator::AtMost }
    }
}

impl<'a> Interpreter<'a> {
    /// Reads a whole line at the present state.
    pub fn line(&mut self, term: &'a Term, bound: &[Argument<'a, Real>]) -> Evaluated<Reading> {
        self.on_a_fresh_path(term, bound, |this| this.read(term, bound))
    }

    /// The worst reading of a line over every outcome of its draws, with the number of that outcome.
    pub fn worst_outcome(&mut self, term: &'a Term, bound: &[Argument<'a, Real>]) -> Evaluated<(Reading, u64)> {
        let (mut worst, mut outcomes) = (None::<(Reading, u64)>, 0..);
        self.each_outcome(
            |this| this.line(term, bound),
            |this, reading, _| {
                let outcome = outcomes.next().unwrap_or_default();
                if worst.as_ref().is_none_or(|(held, _)| this.is_worse(&reading, held)) {
                    worst = Some((reading, outcome));
                }
                Ok(())
            },
        )?;
        Ok(worst.expect("there is always an outcome"))
    }

    fn is_worse(&self, reading: &Reading, other: &Reading) -> bool {
        let is_nearer = || other.excess(self.precision).surely_below(&reading.excess(self.precision));
        reading.truth > other.truth || (reading.truth == other.truth && is_nearer())
    }

    fn read(&mut self, term: &'a Term, bound: &[Argument<'a, Real>]) -> Evaluated<Reading> {
        let (term, bound) = (self.unfolded(term), scope_of(term, bound));
        match term.kind {
            Kind::Infix(Operator::Or) => match Truth::from_condition(&self.number(&term.args[0], bound)?) {
                Truth::False => self.read(&term.args[1], bound),
                Truth::True => {
                    let reading = self.aside(|this| this.read(&term.args[1], bound))?;
                    Ok(Reading { truth: Truth::Excused, ..reading.unwrap_or(Reading::without_sides(Truth::True)) })
                }
                guard => {
                    let reading = self.read(&term.args[1], bound)?;
                    let truth = if guard == Truth::Undefined { guard } else { reading.truth.min(guard) };
                    Ok(Reading { truth, ..reading })
                }
            },
            Kind::Infix(Operator::And) => {
                let (a, b) = (self.read(&term.args[0], bound)?, self.read(&term.args[1], bound)?);
                Ok(if a.truth != Truth::Undefined && self.is_worse(&b, &a) { b } else { a })
            }
            Kind::Infix(operator) => {
                let (left, right) = (self.number(&term.args[0], bound)?, self.number(&term.args[1], bound)?);
                let sides: [Value<Real>; 2] = [single(left.clone()), single(right.clone())];
                let truth = Truth::from_condition(&self.infix(operator, &sides[0], &sides[1], term)?[0]);
                let is_strict = matches!(operator, Operator::Less | Operator::Greater);
                let truth = if is_strict { truth } else { truth.or_tie(&left, &right, self.precision) };
                Ok(Reading { truth, left, right, operator })
            }
            // Such a condition, as `next(a < b)` is, reads as `1 - truth <= 0`.
            _ => {
                let condition = self.number(term, bound)?;
                let (left, right) = (Real::whole(1).minus(&condition, self.precision), Real::whole(0));
                Ok(Reading { left, right, ..Reading::without_sides(Truth::from_condition(&condition)) })
            }
        }
    }
}
