//! The values at which a theorem was taken, and what its conditions say of them.

use std::collections::BTreeMap;

use rug::Rational;

use super::value::{Basis, Value};
use crate::bounds::{self, Binding};
use crate::exact::{DIGITS, Real, Side};
use crate::theorem::Domain;

/// The symbols that have values, by name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Values {
    /// The theorem's own parameters.
    pub parameters: BTreeMap<String, Parameter>,
    /// The constants of its assumptions.
    pub constants: BTreeMap<String, Constant>,
}

/// The value of a parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Parameter {
    /// One number.
    Number(Value),
    /// The entries of a vector.
    Vector(Vec<Value>),
}

/// The value of an assumption's constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// It rounds to the side on which the assumption stays true.
    pub value: Value,
    /// Why it is believed.
    pub basis: Basis,
}

/// One formula under `require`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Condition {
    /// The formula.
    pub text: String,
    /// None if it lacks values.
    pub holds: Option<bool>,
    /// Whether it uses an optional symbol that is absent.
    pub skipped: bool,
}

/// The admissible values of the tuned parameter, which is most often the step size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The parameter's name.
    pub name: String,
    /// Whether any value is admissible.
    pub feasible: bool,
    /// The lower limit, if there is one. It is admissible itself.
    pub min: Option<Value>,
    /// The upper limit, likewise.
    pub max: Option<Value>,
    /// Whether there are admissible values outside these limits too.
    pub split: bool,
    /// The admissible value at which the theorem promises most.
    pub best: Option<Value>,
}

/// A value of the tuned parameter, which rounds so that it stays admissible, or stays inadmissible.
fn tuned(value: &Rational, tuning: &bounds::Tuning) -> Value {
    Value::new(value, tuning.rounding(value, DIGITS).map_or(Side::Nearest, |(_, side)| side))
}

impl Values {
    pub(super) fn of(bindings: &[Binding], tuning: Option<&bounds::Tuning>) -> Self {
        let mut values = Self::default();
        for binding in bindings {
            let (symbol, name) = (&binding.symbol, binding.symbol.name.clone());
            let entry = |entry: &Real| match entry.exact().zip(tuning.filter(|tuning| tuning.name == symbol.name)) {
                Some((value, tuning)) => tuned(value, tuning),
                None => Value::new(entry.clone(), symbol.safe.unwrap_or(Side::Nearest)),
            };
            if let Some(basis) = binding.basis() {
                values.constants.insert(name, Constant { value: entry(&binding.value[0]), basis: Basis::of(basis) });
            } else if symbol.domain == Domain::Vector {
                values.parameters.insert(name, Parameter::Vector(binding.value.iter().map(entry).collect()));
            } else {
                values.parameters.insert(name, Parameter::Number(entry(&binding.value[0])));
            }
        }
        values
    }

    /// The value of a constant, or of a parameter that is not a vector.
    pub fn number(&self, name: &str) -> Option<&Value> {
        match self.parameters.get(name) {
            Some(Parameter::Number(value)) => Some(value),
            _ => self.constants.get(name).map(|constant| &constant.value),
        }
    }
}

impl Condition {
    pub(super) fn of(condition: &bounds::Condition) -> Self {
        Self { text: condition.text.clone(), holds: condition.holds, skipped: condition.skipped }
    }
}

impl Tuning {
    pub(super) fn of(tuning: &bounds::Tuning) -> Self {
        Self {
            name: tuning.name.clone(),
            feasible: tuning.feasible,
            min: tuning.min.as_ref().map(|min| Value::new(min, Side::Up)),
            max: tuning.max.as_ref().map(|max| Value::new(max, Side::Down)),
            split: tuning.split,
            best: tuning.best.as_ref().map(|best| tuned(best, tuning)),
        }
    }
}
