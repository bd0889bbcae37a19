//! What a claim bounds, and when a bound on one quantity gives a bound on another.
//!
//! | From | To | By |
//! |---|---|---|
//! | `norm(x - xstar)^2` | `f - fstar` | smoothness: it is at most L/2 times the first |
//! | `f - fstar` | `norm(grad)^2` | smoothness: it is at most 2L times the first |
//! | a function that rises with `norm(grad)` | that norm, or its square | its inverse, or under a mean Jensen's inequality |
//! | the last point, or the mean over the iterates | the best point | the least is at most either |
//! | every run | the expectation, or any probability | |
//! | the expectation | a probability 1 - delta | Markov's inequality, which divides the bound by delta |

use crate::analysis::comparison::meaning;
use crate::bounds::{Binding, Origin, Setting};
use crate::exact::{Binary, Precision, Real, Unary};
use crate::formula::{Builtin, Kind, Operator, Term};
use crate::theorem::{Holds, Property, Reduction};

const PRECISION: Precision = Precision::bits(256);

/// In the order in which a bound on one gives a bound on the next.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    SquaredDistance,
    Gap,
    SquaredGradient,
    Gradient,
    /// Any other: what it means at these values, and its text.
    Other(String, String),
}

/// Where along a run the measure is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// The point that the method returns: its last iterate, or an average that it keeps.
    Last,
    Mean,
    Greatest,
    Sum,
    Best,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sense {
    Always,
    InExpectation,
    WithProbability(Real),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantity {
    pub measure: Measure,
    pub place: Place,
    pub sense: Sense,
}

/// A step from a theorem's own quantity to the common one that changes the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    Smoothness,
    Monotonicity,
    Markov,
}

/// The part of a quantity in which no implication is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Measure,
    Place,
    Sense,
}

/// How a positive term goes with the gradient's norm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    Constant,
    NeverFalls,
    Rises,
}

/// A theorem's claim at some values.
pub(super) struct Claimed<'a> {
    pub quantity: Quantity,
    setting: Setting<'a>,
}

fn is_call(term: &Term, builtin: Builtin) -> bool {
    term.kind == Kind::Builtin(builtin)
}

/// The argument of a function that is called on one point.
fn argument(term: &Term, builtin: Builtin) -> Option<&Term> {
    if let [only] = &term.args[..] { is_call(term, builtin).then_some(only) } else { None }
}

fn operands(term: &Term, operator: Operator) -> Option<(&Term, &Term)> {
    if let [a, b] = &term.args[..] { (term.kind == Kind::Infix(operator)).then_some((a, b)) } else { None }
}

fn is_a_gradient_norm(term: &Term) -> bool {
    argument(term, Builtin::Norm).and_then(|own| argument(own, Builtin::Gradient)).is_some()
}

fn squared(term: &Term) -> Option<&Term> {
    operands(term, Operator::Pow).filter(|(_, power)| power.kind == Kind::Number(2.into())).map(|(base, _)| base)
}

impl Measure {
    fn of(term: &Term, setting: &Setting<'_>, bindings: &[Binding]) -> Self {
        let is_the_objective = |term: &Term| match operands(term, Operator::Add) {
            Some((f, reg)) => argument(f, Builtin::Value)
                .zip(argument(reg, Builtin::Regularizer))
                .is_some_and(|(a, b)| a.source() == b.source()),
            None => argument(term, Builtin::Value).is_some() && !setting.theorem.has_a_regularizer(),
        };
        let away = squared(term).and_then(|own| operands(argument(own, Builtin::Norm)?, Operator::Sub));
        match (&term.kind, operands(term, Operator::Sub)) {
            (&Kind::Define(index), _) if term.args.is_empty() => {
                Self::of(&setting.theorem.program.defines[index].body, setting, bindings)
            }
            (_, Some((value, least))) if is_call(least, Builtin::Minimum) && is_the_objective(value) => Self::Gap,
            _ if away.is_some_and(|(_, to)| is_call(to, Builtin::Minimizer)) => Self::SquaredDistance,
            _ if squared(term).is_some_and(is_a_gradient_norm) => Self::SquaredGradient,
            _ if is_a_gradient_norm(term) => Self::Gradient,
            _ => Self::Other(meaning(term, setting.theorem, bindings), term.source().to_owned()),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        if let (Self::Other(a, _), Self::Other(b, _)) = (self, other) { a == b } else { self == other }
    }
}

impl<'a> Claimed<'a> {
    /// `setting` lacks what a target would change: T, and a step that is tuned. None for a lemma, and if the measure or
    /// the probability depends on those.
    pub fn new(setting: Setting<'a>, bindings: &[Binding]) -> Option<Self> {
        let claim = &setting.theorem.claim;
        let place = match claim.over.as_ref()?.reduction {
            Reduction::At => Place::Last,
            Reduction::Mean => Place::Mean,
            Reduction::Min => Place::Best,
            // The greatest mean is below the mean of the greatest, and so stands only for each step alone.
            Reduction::Max if claim.is_stepwise() => Place::Last,
            Reduction::Max => Place::Greatest,
            Reduction::Sum => Place::Sum,
        };
        let sense = match &claim.holds {
            Holds::Always => Sense::Always,
            Holds::InExpectation | Holds::AtEachStep => Sense::InExpectation,
            Holds::WithProbability(term) if setting.determines(term) => {
                Sense::WithProbability(setting.evaluate(term, PRECISION).ok()?)
            }
            Holds::WithProbability(_) => return None,
        };
        let kept =
            Vec::from_iter(bindings.iter().filter(|own| !matches!(own.origin, Origin::Best | Origin::Target)).cloned());
        let measure = match Measure::of(&claim.measure, &setting, &kept) {
            // Such a measure is another one for each T.
            Measure::Other(meaning, text) if !setting.lacking(&claim.measure).is_empty() => {
                Measure::Other(format!("{meaning} of {:p}", setting.theorem), text)
            }
            measure => measure,
        };
        Some(Self { quantity: Quantity { measure, place, sense }, setting })
    }

    /// The L of a smooth objective.
    fn smoothness(&self) -> Option<Real> {
        let theorem = self.setting.theorem;
        let is_smooth = |property| matches!(property, Property::Smooth | Property::ComponentsSmooth);
        let assumption = theorem.assumptions().find(|own| is_smooth(own.property) && !theorem.has_a_regularizer())?;
        self.setting.get(theorem.symbol(assumption.constants.first()?.name)?).filter(|own| **own > 0).map(Real::from)
    }

    /// A positive term's value where the gradient has this norm, if it depends on the run through that norm alone.
    fn at_norm(&self, term: &Term, norm: &Real, arguments: &[(Real, Growth)]) -> Option<(Real, Growth)> {
        let (setting, program) = (&self.setting, &self.setting.theorem.program);
        if is_a_gradient_norm(term) {
            return Some((norm.clone(), Growth::Rises));
        }
        if program.is_constant(term) {
            let value = setting.determines(term).then(|| setting.evaluate(term, PRECISION).ok())??;
            return value.surely_positive().then_some((value, Growth::Constant));
        }
        let parts: Vec<_> = term.args.iter().map(|arg| self.at_norm(arg, norm, arguments)).collect::<Option<_>>()?;
        let (operation, growth) = match (&term.kind, &parts[..]) {
            (&Kind::Bound(index), _) => return arguments.get(index).cloned(),
            (&Kind::Define(index), _) if !program.defines[index].recursive => {
                return self.at_norm(&program.defines[index].body, norm, &parts);
            }
            (Kind::Builtin(Builtin::Elementwise(Unary::Sqrt)), [(value, growth)]) => {
                return Some((value.sqrt(PRECISION), *growth));
            }
            (Kind::Infix(Operator::Add), [(_, a), (_, b)]) => (Binary::Add, *a.max(b)),
            (Kind::Infix(Operator::Mul), [(_, a), (_, b)]) => (Binary::Mul, *a.max(b)),
            (Kind::Infix(Operator::Div), [(_, a), (_, Growth::Constant)]) => (Binary::Div, *a),
            (Kind::Infix(Operator::Pow), [(_, a), (_, Growth::Constant)]) => (Binary::Pow, *a),
            (&Kind::Builtin(Builtin::Extreme(pick)), [(_, a), (_, b)]) => {
                (pick, if a == b { *a } else { Growth::NeverFalls })
            }
            _ => return None,
        };
        Some((operation.apply(&parts[0].0, &parts[1].0, PRECISION), growth))
    }

    /// The level of its own measure that brings `wanted` down to `level`. `is_averaged` says whether both are means.
    fn level_for(&self, wanted: &Measure, level: &Real, is_averaged: bool) -> Option<(Real, Option<Conversion>)> {
        let own = &self.quantity.measure;
        if own.is_like(wanted) {
            return Some((level.clone(), None));
        }
        let square = match wanted {
            Measure::Gradient => Some(level.times(level, PRECISION)),
            Measure::SquaredGradient => Some(level.clone()),
            Measure::Gap => None,
            _ => return None,
        };
        let two = Real::whole(2);
        let gap = || match &square {
            Some(square) => Some(square.over(&self.smoothness()?.times(&two, PRECISION), PRECISION)),
            None => Some(level.clone()),
        };
        let (level, conversion) = match own {
            Measure::SquaredDistance => {
                (gap()?.times(&two, PRECISION).over(&self.smoothness()?, PRECISION), Conversion::Smoothness)
            }
            Measure::Gap => (gap()?, Conversion::Smoothness),
            Measure::SquaredGradient => (square?, Conversion::Monotonicity),
            _ if is_averaged => return None,
            _ => {
                let (level, growth) =
                    self.at_norm(&self.setting.theorem.claim.measure, &square?.sqrt(PRECISION), &[])?;
                (Some(level).filter(|_| growth == Growth::Rises)?, Conversion::Monotonicity)
            }
        };
        Some((level, Some(conversion)))
    }

    /// The bound of its own that shows `wanted` to be at most `level`, with the steps that this takes.
    pub fn bound_for(&self, wanted: &Quantity, level: &Real) -> Result<(Real, Vec<Conversion>), Obstacle> {
        let Quantity { measure, place, sense } = &self.quantity;
        let is_averaged = matches!(wanted.place, Place::Mean | Place::Sum) || wanted.sense == Sense::InExpectation;
        let is_alike = measure.is_like(&wanted.measure);
        let converts = is_alike || (level.surely_positive() && wanted.place != Place::Sum);
        let found = self.level_for(&wanted.measure, level, is_averaged).filter(|_| converts);
        let (level, conversion) = found.ok_or(Obstacle::Measure)?;
        if *place != wanted.place && (wanted.place != Place::Best || *place == Place::Sum) {
            return Err(Obstacle::Place);
        }
        // A measure that was converted is a positive function of a norm.
        let is_nonnegative = !is_alike || !matches!(measure, Measure::Other(..));
        match (sense, &wanted.sense) {
            (Sense::Always, _) | (Sense::InExpectation, Sense::InExpectation) => {}
            (Sense::WithProbability(own), Sense::WithProbability(other))
                if own == other || other.surely_at_most(own) => {}
            (Sense::InExpectation, Sense::WithProbability(chance)) if is_nonnegative => {
                let level = level.times(&Real::whole(1).minus(chance, PRECISION), PRECISION);
                return Ok((level, conversion.into_iter().chain([Conversion::Markov]).collect()));
            }
            _ => return Err(Obstacle::Sense),
        }
        Ok((level, conversion.into_iter().collect()))
    }
}
