//! Reverse-mode differentiation of graphs. The result is a graph, so it can be differentiated again.

use std::collections::{BTreeMap, HashMap};

use super::{Graph, Id, Node, Op, Value};
use crate::exact::{Binary, Real, Unary};

#[derive(Clone, Copy, PartialEq, Eq)]
enum AtKinks {
    Subgradient,
    Undefined,
}

impl Graph {
    /// The gradient at `point` of the number that `function` builds without loops or draws.
    pub fn gradient(&mut self, point: &Value, function: impl FnOnce(&mut Self, &Value) -> Value) -> Value {
        self.differentiate(point, AtKinks::Subgradient, function)
    }

    /// The same for a function that is made of derivatives already. At a kink it has none.
    pub fn second_derivative(&mut self, point: &Value, function: impl FnOnce(&mut Self, &Value) -> Value) -> Value {
        self.differentiate(point, AtKinks::Undefined, function)
    }

    fn differentiate(
        &mut self,
        point: &Value,
        at_kinks: AtKinks,
        function: impl FnOnce(&mut Self, &Value) -> Value,
    ) -> Value {
        // A fresh input keeps the dependence on the point visible, even where the point is known.
        let stand_in = self.input(point.len());
        let origin = self.id(&stand_in);
        let output = function(self, &stand_in);
        let output = self.id(&output);
        let depends = self.dependents(origin);
        let mut adjoints = BTreeMap::from([(output, Value::whole(1))]);
        while let Some((id, adjoint)) = adjoints.pop_last() {
            if id == origin {
                return self.substitute(&adjoint, origin, point);
            }
            for (position, arg) in self.nodes[id].args.clone().into_iter().enumerate().filter(|(_, arg)| depends(*arg))
            {
                let mut share = self.pull_back(id, position, &adjoint);
                if let Some(is_kink) = (at_kinks == AtKinks::Undefined).then(|| self.is_kink(id)).flatten() {
                    let flaw = self.select(&is_kink, &Real::Undefined.into(), &Value::whole(0));
                    let flaw = self.binary(Binary::Scale, &adjoint, &flaw);
                    share = Some(self.add(&share.unwrap_or(Value::whole(0)), &flaw));
                }
                let Some(share) = share else { continue };
                let len = self.nodes[arg].len;
                let share = if len == 1 { self.sum(&share) } else { self.spread(&share, len) };
                let total = adjoints.get(&arg).map_or(share.clone(), |earlier| self.add(earlier, &share));
                adjoints.insert(arg, total);
            }
        }
        self.zeros(point.len())
    }

    /// The condition that a node is at a kink or a jump, if its operation has any.
    fn is_kink(&mut self, id: Id) -> Option<Value> {
        let Node { op, args, .. } = self.nodes[id].clone();
        let other = match op {
            Op::Unary(Unary::Abs | Unary::Sign) => Value::whole(0),
            Op::Unary(Unary::Floor | Unary::Ceil) => self.value(id),
            Op::Binary(Binary::Min | Binary::Max) => self.value(args[1]),
            _ => return None,
        };
        Some(self.binary(Binary::Equal, &self.value(args[0]), &other))
    }

    fn dependents(&self, origin: Id) -> impl Fn(Id) -> bool + use<> {
        let mut marks = vec![true];
        for node in &self.nodes[origin + 1..] {
            marks.push(node.args.iter().any(|&arg| arg >= origin && marks[arg - origin]));
        }
        move |id| id >= origin && marks[id - origin]
    }

    /// Builds `value` again with `replacement` in the place of the node `origin`.
    fn substitute(&mut self, value: &Value, origin: Id, replacement: &Value) -> Value {
        let (target, depends) = (self.id(value), self.dependents(origin));
        let mut needed: Vec<Id> = (origin + 1..=target).filter(|&id| depends(id)).collect();
        self.keep_needed(&mut needed, &mut [target].into(), false);
        let mut rebuilt = HashMap::from([(origin, replacement.clone())]);
        for id in needed {
            let Node { op, args, len, .. } = self.nodes[id].clone();
            let args: Vec<Value> =
                args.iter().map(|arg| rebuilt.get(arg).cloned().unwrap_or(self.value(*arg))).collect();
            rebuilt.insert(id, self.apply(op, &args.iter().collect::<Vec<_>>(), len));
        }
        rebuilt.remove(&target).unwrap_or(value.clone())
    }

    /// What the adjoint of a node contributes to that of one operand. None stands for zero.
    fn pull_back(&mut self, id: Id, position: usize, adjoint: &Value) -> Option<Value> {
        let Node { op, args, .. } = self.nodes[id].clone();
        let args: Vec<Value> = args.iter().map(|&arg| self.value(arg)).collect();
        let (output, zero, own) = (self.value(id), Value::whole(0), &args[position]);
        let slope = match op {
            Op::Unary(unary) => self.unary_slope(unary, own, &output)?,
            Op::Binary(binary) => self.binary_slope(binary, position, [&args[0], &args[1]], &output)?,
            Op::Spread | Op::Reduce(Binary::Add) => Value::whole(1),
            Op::Norm => self.normalize(own),
            Op::SquaredNorm => self.mul(&Value::whole(2), own),
            Op::Dot => args[1 - position].clone(),
            Op::Select if position == 1 => return Some(self.select(&args[0], adjoint, &zero)),
            Op::Select if position == 2 => return Some(self.select(&args[0], &zero, adjoint)),
            Op::Reduce(extreme) => {
                let rising = if extreme == Binary::Max { own.clone() } else { self.unary(Unary::Neg, own) };
                let (index, zeros) = (self.apply(Op::ArgMax, &[&rising], 1), self.zeros(own.len()));
                return Some(self.put(&zeros, &index, adjoint));
            }
            Op::Cumsum => {
                let (total, running) = (self.sum(adjoint), self.apply(Op::Cumsum, &[adjoint], adjoint.len()));
                let later = self.sub(&total, &running);
                return Some(self.add(&later, adjoint));
            }
            Op::Get if position == 0 => {
                let zeros = self.zeros(own.len());
                return Some(self.put(&zeros, &args[1], adjoint));
            }
            Op::Put if position == 0 => {
                let zeros = self.zeros(args[2].len());
                return Some(self.put(adjoint, &args[1], &zeros));
            }
            Op::Put if position == 2 => return Some(self.get(adjoint, &args[1], own.len())),
            Op::Apply(matrix) => return Some(self.apply(Op::ApplyTransposed(matrix), &[adjoint], own.len())),
            Op::ApplyTransposed(matrix) => return Some(self.apply(Op::Apply(matrix), &[adjoint], own.len())),
            _ => return None,
        };
        // A branch that was not taken has adjoint zero, and its slope may be undefined.
        Some(self.binary(Binary::Scale, adjoint, &slope))
    }

    fn unary_slope(&mut self, unary: Unary, a: &Value, output: &Value) -> Option<Value> {
        let one = Value::whole(1);
        Some(match unary {
            Unary::Sign | Unary::Floor | Unary::Ceil => return None,
            Unary::Neg => Value::whole(-1),
            Unary::Abs => self.unary(Unary::Sign, a),
            Unary::Square => self.mul(&Value::whole(2), a),
            Unary::Sqrt => self.div(&rug::Rational::from((1, 2)).into(), output),
            Unary::Exp | Unary::Expm1 => self.unary(Unary::Exp, a),
            Unary::Log => self.div(&one, a),
            Unary::Log1p => {
                let shifted = self.add(a, &one);
                self.div(&one, &shifted)
            }
            Unary::Sin => self.unary(Unary::Cos, a),
            Unary::Cos => {
                let sine = self.unary(Unary::Sin, a);
                self.unary(Unary::Neg, &sine)
            }
            Unary::Sinh => self.unary(Unary::Cosh, a),
            Unary::Cosh => self.unary(Unary::Sinh, a),
            Unary::Tanh => {
                let square = self.unary(Unary::Square, output);
                self.sub(&one, &square)
            }
        })
    }

    /// At a tie `min` and `max` take half of each operand's slope, as `abs` does. A smooth function that is written as
    /// a sum of kinked ones then has its true gradient there.
    fn binary_slope(&mut self, binary: Binary, position: usize, [a, b]: [&Value; 2], output: &Value) -> Option<Value> {
        let (one, first) = (Value::whole(1), position == 0);
        Some(match binary {
            Binary::Less | Binary::AtMost | Binary::Equal => return None,
            Binary::Sub if !first => Value::whole(-1),
            Binary::Mod if !first => {
                let excess = self.sub(output, a);
                self.div(&excess, b)
            }
            Binary::Add | Binary::Sub | Binary::Mod => one,
            Binary::Mul | Binary::Scale => if first { b } else { a }.clone(),
            Binary::Div if first => self.div(&one, b),
            Binary::Div => {
                let quotient = self.div(output, b);
                self.unary(Unary::Neg, &quotient)
            }
            Binary::Pow if first => {
                let lowered = self.sub(b, &one);
                let power = self.binary(Binary::Pow, a, &lowered);
                self.binary(Binary::Scale, b, &power)
            }
            Binary::Pow => {
                let logarithm = self.unary(Unary::Log, a);
                self.binary(Binary::Scale, output, &logarithm)
            }
            Binary::Min | Binary::Max => {
                let lead = if first == (binary == Binary::Max) { self.sub(a, b) } else { self.sub(b, a) };
                let sign = self.unary(Unary::Sign, &lead);
                let doubled = self.add(&sign, &one);
                self.div(&doubled, &Value::whole(2))
            }
            Binary::Hypot => {
                let flat = self.binary(Binary::Equal, output, &Value::whole(0));
                let divisor = self.select(&flat, &one, output);
                self.div(if first { a } else { b }, &divisor)
            }
        })
    }
}
