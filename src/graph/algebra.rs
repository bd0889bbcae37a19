//! Arithmetic on graph values, with the rewrites that make it faster or its enclosures tighter.

use std::iter::repeat;
use std::sync::Arc;

use super::{Graph, Matrix, Op, Value};
use crate::exact::{Binary, Real, Unary};

impl Graph {
    /// The operands of `value`, if `op` made it.
    fn operands(&self, value: &Value, op: Op) -> Option<Vec<Value>> {
        let Value::Node { id, .. } = value else { return None };
        (self.nodes[*id].op == op).then(|| self.nodes[*id].args.iter().map(|&arg| self.value(arg)).collect())
    }

    /// Splits a vector that is a number times another vector.
    fn scaled(&self, value: &Value) -> Option<(Value, Value)> {
        let [a, b] = <[Value; 2]>::try_from(self.operands(value, Op::Binary(Binary::Mul))?).ok()?;
        (a.len() == 1 && b.len() > 1).then_some((a, b))
    }

    pub fn unary(&mut self, unary: Unary, a: &Value) -> Value {
        if unary == Unary::Square
            && let Some(vector) = self.operands(a, Op::Norm)
        {
            return self.apply(Op::SquaredNorm, &[&vector[0]], 1);
        }
        if unary == Unary::Square
            && let Some(signed) = self.operands(a, Op::Unary(Unary::Abs))
        {
            return self.unary(unary, &signed[0]);
        }
        let quotient = matches!(unary, Unary::Floor | Unary::Ceil).then(|| self.as_quotient(a)).flatten();
        self.apply(Op::Unary(unary), &[quotient.as_ref().unwrap_or(a)], a.len())
    }

    /// Divides a vector that was multiplied by a reciprocal. In doubles `49*(1/49)` is below 1, and `49/49` is not.
    fn as_quotient(&mut self, value: &Value) -> Option<Value> {
        let (factor, vector) = self.scaled(value)?;
        let [above, below] = match factor.number() {
            Some(known) => {
                let ratio = known.exact().filter(|ratio| !ratio.is_integer())?;
                let ends = [ratio.numer(), ratio.denom()];
                ends.iter()
                    .all(|end| end.significant_bits() <= 53)
                    .then(|| ends.map(|end| Value::whole(end.clone())))?
            }
            None => self.operands(&factor, Op::Binary(Binary::Div))?.try_into().ok()?,
        };
        let dividend = self.mul(&above, &vector);
        Some(self.apply(Op::Binary(Binary::Div), &[&dividend, &below], value.len()))
    }

    pub fn binary(&mut self, binary: Binary, a: &Value, b: &Value) -> Value {
        let len = a.len().max(b.len());
        if a.known().is_some() && b.known().is_some() {
            return self.apply(Op::Binary(binary), &[a, b], len);
        }
        let all =
            |value: &Value, whole| value.known().is_some_and(|entries| entries.iter().all(|entry| entry.is(whole)));
        let plain = |value: &Value| value.known().is_some_and(|entries| entries.iter().all(Real::is_bounded));
        match binary {
            Binary::Add | Binary::Sub if all(b, 0) => self.spread(a, len),
            Binary::Add if all(a, 0) => self.spread(b, len),
            Binary::Mul | Binary::Div | Binary::Pow if all(b, 1) => self.spread(a, len),
            Binary::Mul if all(a, 1) => self.spread(b, len),
            Binary::Scale if all(a, 0) => self.spread(a, len),
            Binary::Scale if plain(b) || a.number().is_some_and(Real::surely_positive) => self.mul(a, b),
            Binary::Mul if a == b => self.unary(Unary::Square, a),
            Binary::Mul if b.len() < a.len() => self.mul(b, a),
            Binary::Mul if a.len() < b.len() && self.scaled(b).is_some() => self.rescale(binary, b, a),
            Binary::Div if b.len() < a.len() && self.scaled(a).is_some() => self.rescale(binary, a, b),
            Binary::Div if b.len() < a.len() && !all(b, 0) => {
                let reciprocal = self.div(&Value::whole(1), b);
                self.mul(&reciprocal, a)
            }
            Binary::Pow => self.power(a, b),
            _ => self.apply(Op::Binary(binary), &[a, b], len),
        }
    }

    /// Multiplies or divides the factor of a scaled vector, which saves a pass over the vector.
    fn rescale(&mut self, binary: Binary, scaled: &Value, number: &Value) -> Value {
        let (factor, vector) = self.scaled(scaled).expect("the caller checked");
        let factor = self.binary(binary, &factor, number);
        self.mul(&factor, &vector)
    }

    fn power(&mut self, base: &Value, exponent: &Value) -> Value {
        let halves = exponent.number().and_then(Real::exact).map(|exponent| exponent.clone() * 2u8);
        match halves.filter(|halves| halves.is_integer()).and_then(|halves| halves.numer().to_i32()) {
            Some(1) => self.unary(Unary::Sqrt, base),
            Some(halves @ 4..=16) if halves % 4 == 0 => {
                let root = self.binary(Binary::Pow, base, &Value::whole(halves / 4));
                self.unary(Unary::Square, &root)
            }
            Some(halves @ 3..=16) => {
                let rest = self.binary(Binary::Pow, base, &rug::Rational::from((halves - 2, 2)).into());
                // At zero, infinity or a negative base, `rest` already has the right value or none.
                self.mul(&rest, base)
            }
            _ => self.apply(Op::Binary(Binary::Pow), &[base, exponent], base.len().max(exponent.len())),
        }
    }

    pub fn add(&mut self, a: &Value, b: &Value) -> Value {
        self.binary(Binary::Add, a, b)
    }

    pub fn sub(&mut self, a: &Value, b: &Value) -> Value {
        self.binary(Binary::Sub, a, b)
    }

    pub fn mul(&mut self, a: &Value, b: &Value) -> Value {
        self.binary(Binary::Mul, a, b)
    }

    pub fn div(&mut self, a: &Value, b: &Value) -> Value {
        self.binary(Binary::Div, a, b)
    }

    pub fn spread(&mut self, a: &Value, len: usize) -> Value {
        if a.len() == len { a.clone() } else { self.apply(Op::Spread, &[a], len) }
    }

    pub fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        let len = condition.len().max(yes.len()).max(no.len());
        match condition.number().and_then(Real::truth) {
            Some(truth) => self.spread(if truth { yes } else { no }, len),
            None => self.apply(Op::Select, &[condition, yes, no], len),
        }
    }

    pub fn reduce(&mut self, binary: Binary, a: &Value) -> Value {
        if a.len() == 1 { a.clone() } else { self.apply(Op::Reduce(binary), &[a], 1) }
    }

    pub fn sum(&mut self, a: &Value) -> Value {
        self.reduce(Binary::Add, a)
    }

    pub fn norm(&mut self, a: &Value) -> Value {
        if a.len() == 1 { self.unary(Unary::Abs, a) } else { self.apply(Op::Norm, &[a], 1) }
    }

    pub fn dot(&mut self, a: &Value, b: &Value) -> Value {
        if a.len() == 1 || b.len() == 1 {
            let products = self.mul(a, b);
            self.sum(&products)
        } else if a == b {
            self.apply(Op::SquaredNorm, &[a], 1)
        } else {
            self.apply(Op::Dot, &[a, b], 1)
        }
    }

    pub fn clamp(&mut self, a: &Value, least: &Value, most: &Value) -> Value {
        let capped = self.binary(Binary::Min, a, most);
        self.binary(Binary::Max, &capped, least)
    }

    /// `min(1, threshold/norm(a)) * a`, and zero at zero.
    pub fn clip(&mut self, a: &Value, threshold: &Value) -> Value {
        if a.len() == 1 {
            // The same value, but a clipped number comes out exact.
            if threshold.number().is_some_and(Real::surely_positive) {
                let least = self.unary(Unary::Neg, threshold);
                return self.clamp(a, &least, threshold);
            }
            let (size, sign) = (self.unary(Unary::Abs, a), self.unary(Unary::Sign, a));
            let (is_long, clipped) = (self.binary(Binary::Less, threshold, &size), self.mul(threshold, &sign));
            return self.select(&is_long, &clipped, a);
        }
        let norm = self.norm(a);
        let is_plain = |known: &Real| known.exact().is_some() && known.surely_positive() && known.to_f64().is_normal();
        let factor = if threshold.number().is_some_and(is_plain) {
            // The same bits in one instruction less, as the threshold over itself is exactly 1.
            let divisor = self.binary(Binary::Max, &norm, threshold);
            self.div(threshold, &divisor)
        } else {
            let (clipped, shrink) = (self.binary(Binary::Less, threshold, &norm), self.div(threshold, &norm));
            self.select(&clipped, &shrink, &Value::whole(1))
        };
        self.mul(&factor, a)
    }

    /// `a/norm(a)`, and zero at zero.
    pub fn normalize(&mut self, a: &Value) -> Value {
        if a.len() == 1 {
            return self.unary(Unary::Sign, a);
        }
        let norm = self.norm(a);
        let zero = self.binary(Binary::Equal, &norm, &Value::whole(0));
        let divisor = self.select(&zero, &Value::whole(1), &norm);
        self.apply(Op::Binary(Binary::Div), &[a, &divisor], a.len())
    }

    pub fn get(&mut self, table: &Value, index: &Value, width: usize) -> Value {
        self.apply(Op::Get, &[table, index], width)
    }

    pub fn put(&mut self, table: &Value, index: &Value, row: &Value) -> Value {
        self.apply(Op::Put, &[table, index, row], table.len())
    }

    pub fn zeros(&mut self, len: usize) -> Value {
        self.spread(&Value::whole(0), len)
    }

    pub fn undefined(&mut self, len: usize) -> Value {
        self.spread(&Real::Undefined.into(), len)
    }

    /// A table with more rows, which are filled with one number.
    pub fn padded(&mut self, table: &Value, width: usize, height: usize, filler: Real) -> Value {
        let filled =
            |start: &[Real]| start.iter().cloned().chain(repeat(filler.clone())).take(width * height).collect();
        match table.known() {
            Some(entries) => filled(entries),
            None => self.iterate(table.len() / width, filled(&[]), |graph, index, longer| {
                let row = graph.get(table, index, width);
                graph.put(longer, index, &row)
            }),
        }
    }

    /// The vector of these numbers.
    pub fn list(&mut self, entries: &[Value]) -> Value {
        let known = entries.iter().map(|entry| entry.number().cloned().unwrap_or(Real::whole(0))).collect();
        let varying = entries.iter().zip(1..).filter(|(entry, _)| entry.known().is_none());
        varying.fold(known, |vector, (entry, place)| self.put(&vector, &Value::whole(place), entry))
    }

    pub fn row(&mut self, matrix: &Arc<Matrix>, index: &Value) -> Value {
        let op = Op::Row(self.matrix(matrix));
        self.apply(op, &[index], matrix.width())
    }

    pub fn product(&mut self, matrix: &Arc<Matrix>, vector: &Value) -> Value {
        let op = Op::Apply(self.matrix(matrix));
        self.apply(op, &[vector], matrix.height())
    }

    pub fn transposed_product(&mut self, matrix: &Arc<Matrix>, vector: &Value) -> Value {
        let op = Op::ApplyTransposed(self.matrix(matrix));
        self.apply(op, &[vector], matrix.width())
    }

    /// Applies `step` to `start` so many times. `step` also gets the number of the pass, from 1.
    pub fn iterate(
        &mut self,
        count: usize,
        start: Value,
        mut step: impl FnMut(&mut Self, &Value, &Value) -> Value,
    ) -> Value {
        let (counter, variables) = self.open_loop(count as f64, std::slice::from_ref(&start));
        let next = step(self, &counter, &variables[0]);
        self.close_loop(Some(&Value::whole(count)), &counter, &[[&variables[0], &start, &next]]).remove(0)
    }
}
