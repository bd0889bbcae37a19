//! Bounds `next(f(x))` by the descent lemma, which takes one gradient for all the outcomes of a step.
//!
//! If the gradient is L-Lipschitz, then f(y) lies within `L/2*norm(y - x)^2` of `f(x) + dot(grad(x), y - x)`.

use rug::Rational;

use crate::exact::Unary;
use crate::formula::Kind;
use crate::formula::{Builtin, ITERATE, Operator, Program, Term};

impl Program {
    /// A condition that implies this one if f is L-smooth. Wherever `next(f(x))` is a term of a sum on either side, with
    /// factors that the step does not change, the end of its range that is worse for the condition takes its place.
    pub fn strengthened(&self, condition: &Term, smoothness: &Rational) -> Term {
        let bend = |sign: i8| condition.like(Kind::Number(smoothness.clone() * sign / 2), []);
        let sides = |signs: [i8; 2]| [0, 1].map(|side| self.bent(&condition.args[side], bend(signs[side])));
        let args = match condition.kind {
            Kind::Infix(Operator::AtMost | Operator::Less) => sides([1, -1]),
            Kind::Infix(Operator::AtLeast | Operator::Greater) => sides([-1, 1]),
            Kind::Infix(Operator::And | Operator::Or) => {
                [0, 1].map(|side| self.strengthened(&condition.args[side], smoothness))
            }
            Kind::Define(index) if condition.args.is_empty() => {
                return self.strengthened(&self.defines[index].body, smoothness);
            }
            _ => return condition.clone(),
        };
        condition.like(condition.kind.clone(), args)
    }

    /// A term that is at least this one if `bend` is L/2, and at most this one if it is -L/2.
    fn bent(&self, term: &Term, bend: Term) -> Term {
        let (args, same) = (&term.args, || bend.clone());
        let opposite = || term.like(Kind::Negate, [same()]);
        let times_sign = |factor: &Term| {
            let sign = term.like(Kind::Builtin(Builtin::Elementwise(Unary::Sign)), [factor.clone()]);
            term.like(Kind::Infix(Operator::Mul), [sign, same()])
        };
        let args = match term.kind {
            _ if self.is_fixed(term) => return term.clone(),
            Kind::Define(index) if args.is_empty() => return self.bent(&self.defines[index].body, bend),
            Kind::Builtin(Builtin::Next) if is_value_at_iterate(&args[0]) => return model(&args[0], bend),
            Kind::Builtin(Builtin::Expectation) => vec![self.bent(&args[0], same())],
            Kind::Negate => vec![self.bent(&args[0], opposite())],
            Kind::Infix(Operator::Add) => vec![self.bent(&args[0], same()), self.bent(&args[1], same())],
            Kind::Infix(Operator::Sub) => vec![self.bent(&args[0], same()), self.bent(&args[1], opposite())],
            Kind::Infix(Operator::Mul) if self.is_fixed(&args[0]) => {
                vec![args[0].clone(), self.bent(&args[1], times_sign(&args[0]))]
            }
            Kind::Infix(Operator::Mul | Operator::Div) if self.is_fixed(&args[1]) => {
                vec![self.bent(&args[0], times_sign(&args[1])), args[1].clone()]
            }
            _ => return term.clone(),
        };
        term.like(term.kind.clone(), args)
    }
}

fn is_value_at_iterate(term: &Term) -> bool {
    term.kind == Kind::Builtin(Builtin::Value) && matches!(&term.args[..], [x] if x.kind == Kind::Variable(ITERATE))
}

/// `f(x) + dot(grad(x), next(x) - x) + bend*norm(next(x) - x)^2`, where `value` is `f(x)`.
fn model(value: &Term, bend: Term) -> Term {
    let infix = |operator, a: Term, b: Term| value.like(Kind::Infix(operator), [a, b]);
    let call = |builtin, args: &[&Term]| value.like(Kind::Builtin(builtin), args.iter().copied().cloned());
    let x = &value.args[0];
    let step = infix(Operator::Sub, call(Builtin::Next, &[x]), x.clone());
    let slope = call(Builtin::Dot, &[&call(Builtin::Gradient, &[x]), &step]);
    let curve = infix(Operator::Mul, bend, call(Builtin::Dot, &[&step, &step]));
    infix(Operator::Add, value.clone(), infix(Operator::Add, slope, curve))
}
