//! What the interpreter needs of a number. A [`Real`] is one, and so is a number that can be differentiated.

use std::borrow::Cow;
use std::rc::Rc;

use crate::exact::{Binary, Precision, Real, Unary};

/// A vector. A number is a vector with one entry, which stands for itself in every place of a longer one.
pub(super) type Value<N> = Rc<[N]>;

pub(super) trait Number: Clone + From<Real> {
    fn real(&self) -> &Real;
    fn unary(&self, operation: Unary, precision: Precision) -> Self;
    fn binary(&self, operation: Binary, other: &Self, precision: Precision) -> Self;
    /// `yes` if this condition is true, and `no` if it is false.
    fn select(&self, yes: &Self, no: &Self, precision: Precision) -> Self;
    fn norm(vector: &[Self], precision: Precision) -> Self;
    /// The least or the greatest entry.
    fn extreme(operation: Binary, vector: &[Self], precision: Precision) -> Self;

    /// The same number, picked out by a condition or an index. Where that jumps, so may this.
    fn chosen_by(&self, _choice: &Self) -> Self {
        self.clone()
    }

    fn reals(vector: &[Self]) -> Cow<'_, [Real]> {
        vector.iter().map(|entry| entry.real().clone()).collect()
    }

    fn whole(value: i64) -> Self {
        Real::whole(value).into()
    }
}

impl Number for Real {
    fn real(&self) -> &Real {
        self
    }

    fn unary(&self, operation: Unary, precision: Precision) -> Self {
        operation.apply(self, precision)
    }

    fn binary(&self, operation: Binary, other: &Self, precision: Precision) -> Self {
        operation.apply(self, other, precision)
    }

    fn select(&self, yes: &Self, no: &Self, precision: Precision) -> Self {
        Real::select(self, yes, no, precision)
    }

    fn norm(vector: &[Self], precision: Precision) -> Self {
        Real::norm(vector, precision)
    }

    fn extreme(operation: Binary, vector: &[Self], precision: Precision) -> Self {
        combine(operation, vector, precision)
    }

    fn reals(vector: &[Self]) -> Cow<'_, [Real]> {
        Cow::Borrowed(vector)
    }
}

pub(super) fn single<N: Number>(number: impl Into<Real>) -> Value<N> {
    Rc::new([number.into().into()])
}

pub(super) fn entry<N>(vector: &[N], place: usize) -> &N {
    &vector[if vector.len() == 1 { 0 } else { place }]
}

/// Repeats a number to fill a vector. A vector stays as it is.
pub(super) fn spread<N: Clone>(value: Value<N>, len: usize) -> Value<N> {
    if value.len() == 1 && len > 1 { vec![value[0].clone(); len].into() } else { value }
}

pub(super) fn combine<N: Number>(operation: Binary, vector: &[N], precision: Precision) -> N {
    vector[1..].iter().fold(vector[0].clone(), |total, next| total.binary(operation, next, precision))
}

/// The vector over its norm, and zero at zero.
pub(super) fn normalize<N: Number>(vector: &[N], precision: Precision) -> Value<N> {
    if let [only] = vector {
        return Rc::new([only.unary(Unary::Sign, precision)]);
    }
    let norm = N::norm(vector, precision);
    let divisor = norm.binary(Binary::Equal, &N::whole(0), precision).select(&N::whole(1), &norm, precision);
    vector.iter().map(|entry| entry.binary(Binary::Div, &divisor, precision)).collect()
}
