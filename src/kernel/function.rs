//! The value and the derivatives of a formula on its own: a shape, a loss, or a user's objective.

use super::interpreter::{Argument, Interpreter};
use super::number::{Number, Value, single, spread};
use super::traced::{Kinks, Traced};
use super::{Effort, Gradient};
use crate::exact::{Binary, Precision, Real};
use crate::formula::Function;

/// The gradient of a number in so many variables. That of an undefined number is undefined.
fn gradient_of<N: Number>(number: &Traced<N>, dimension: usize, precision: Precision) -> Vec<N> {
    if number.real().is_undefined() {
        return vec![Real::Undefined.into(); dimension];
    }
    let mut slopes = number.slopes(precision);
    (0..dimension).map(|place| slopes.remove(&place).unwrap_or_else(|| N::whole(0))).collect()
}

impl Function {
    fn on<N: Number>(&self, arguments: impl IntoIterator<Item = Value<N>>, precision: Precision) -> Value<N> {
        let arguments: Vec<Value<N>> = arguments.into_iter().collect();
        let mut interpreter = Interpreter::new(&self.program, Effort { precision, operations: f64::INFINITY });
        interpreter.dimension = arguments.first().map(|first| first.len());
        let bound: Vec<_> = arguments.into_iter().map(Argument::Value).collect();
        interpreter.term(&self.body, &bound).unwrap_or_else(|_| single(Real::Undefined))
    }

    /// The value of one of the crate's own formulas that has no arguments.
    pub fn constant(formula: &str, precision: Precision) -> Real {
        Self::builtin(&[], formula).at(&[], precision).remove(0)
    }

    pub fn at(&self, arguments: &[&[Real]], precision: Precision) -> Vec<Real> {
        self.on(arguments.iter().map(|&argument| argument.into()), precision).to_vec()
    }

    /// How fast each entry changes as the first argument moves along `direction`. At a kink that is undefined.
    pub fn rates(&self, arguments: &[&[Real]], direction: &[Real], precision: Precision) -> Vec<Real> {
        let fixed = arguments[1..].iter().map(|argument| argument.iter().cloned().map(Traced::from).collect());
        let values = self.on([Traced::variables(arguments[0]).into()].into_iter().chain(fixed), precision);
        let rate = |entry: &Traced<Real>| {
            let shares =
                entry.slopes(precision).into_iter().map(|(place, slope)| slope.times(&direction[place], precision));
            if entry.kinks == Kinks::NONE { Real::sum(&Vec::from_iter(shares), precision) } else { Real::Undefined }
        };
        spread(values, direction.len()).iter().map(rate).collect()
    }

    /// The gradient of a number that depends on one vector.
    pub fn gradient(&self, point: &[Real], precision: Precision) -> Gradient {
        let value = &self.on([Traced::variables(point).into()], precision)[0];
        Gradient { entries: gradient_of(value, point.len(), precision), is_certain: value.kinks.allow_a_subgradient() }
    }

    /// Its Hessian times `direction`, which is undefined if the function or its gradient has a kink at the point.
    pub fn hessian(&self, point: &[Real], direction: &[Real], precision: Precision) -> Vec<Real> {
        let value = &self.on([Traced::variables(&Traced::variables(point)).into()], precision)[0];
        let add = |total: Traced<Real>, (slope, step): (&Traced<Real>, &Real)| {
            total.binary(Binary::Add, &slope.binary(Binary::Mul, &step.clone().into(), precision), precision)
        };
        let rate = gradient_of(value, point.len(), precision).iter().zip(direction).fold(Traced::whole(0), add);
        match value.kinks == Kinks::NONE && rate.kinks == Kinks::NONE {
            true => gradient_of(&rate, point.len(), precision),
            false => vec![Real::Undefined; point.len()],
        }
    }
}
