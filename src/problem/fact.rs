//! What is known about an assumption on a problem. A family states its own facts, and the rest follow here.

use rug::Rational;

use super::Problem;
use super::family::{entrywise, reals};
use crate::exact::{Binary, Precision, Real, Side};
use crate::kernel::Oracle;
use crate::theorem::Property;

pub(super) const PRECISION: Precision = Precision::bits(256);

#[derive(Clone, Debug)]
pub(super) enum Fact {
    /// The assumption holds, with these values of its constants.
    Proved(Vec<Level>),
    /// It fails whatever its constants are, for this reason.
    Impossible(&'static str),
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub value: Real,
    /// Whether no better value is true.
    pub sharp: bool,
}

impl Level {
    /// Whether the assumption then holds with the constant `given`, which is safe on this side.
    pub fn implies(&self, given: &Rational, safe: Side) -> bool {
        match safe {
            Side::Up => self.value.surely_at_most(&given.into()),
            Side::Down => Real::from(given).surely_at_most(&self.value),
            Side::Nearest => self.value.exact() == Some(given),
        }
    }
}

impl Fact {
    pub fn holds_if(truth: bool, otherwise: &'static str) -> Self {
        if truth { Self::Proved(Vec::new()) } else { Self::Impossible(otherwise) }
    }

    pub fn exactly(value: impl Into<Real>) -> Self {
        Self::Proved(vec![Level { value: value.into(), sharp: true }])
    }

    /// A true constant that may not be the best one.
    pub fn safely(value: impl Into<Real>) -> Self {
        Self::Proved(vec![Level { value: value.into(), sharp: false }])
    }

    /// A safe constant that follows from this fact's first.
    pub fn implying(self, derive: impl FnOnce(&Real) -> Real) -> Self {
        match self {
            Self::Proved(levels) => Self::safely(derive(&levels[0].value)),
            other => other,
        }
    }

    /// The same, where the failure of this fact says nothing about the other.
    fn sufficing(self, derive: impl FnOnce(&Real) -> Real) -> Self {
        if matches!(self, Self::Impossible(_)) { Self::Unknown } else { self.implying(derive) }
    }

    /// Smoothness, as relaxed smoothness with L1 = 0.
    fn relaxed(self) -> Self {
        match self {
            Self::Proved(levels) => Self::Proved(
                [levels[0].value.clone(), Real::whole(0)].map(|value| Level { value, sharp: false }).into(),
            ),
            _ => Self::Unknown,
        }
    }
}

impl Problem {
    /// `growth` is the value given for `L1` or `L1_max`, since a family may trade it against `L0`.
    pub(super) fn fact(&self, property: Property, growth: Option<&Rational>) -> Fact {
        let own = self.noise_free_fact(property, growth);
        let Some(noise) = &self.noise else { return own };
        match property {
            Property::FiniteSum => Fact::Impossible("with `noise`, a sample is not the gradient of a component"),
            Property::BoundedVariance => noise.deviation(|| self.fact(Property::BoundedGradient, None)),
            Property::CoordinateVariance => {
                noise.summed_deviation(self.dimension(), self.fact(Property::BoundedVariance, None))
            }
            Property::BoundedSamples => noise.largest_coordinate(own),
            _ => own,
        }
    }

    fn noise_free_fact(&self, property: Property, growth: Option<&Rational>) -> Fact {
        let fact = |property| self.noise_free_fact(property, growth);
        let (single, dimension) = (self.components() == 1, Real::whole(self.dimension()));
        match property {
            Property::FiniteSum => return Fact::exactly(Real::whole(self.components())),
            Property::Aligned | Property::Balanced if single => return Fact::exactly(Real::whole(1)),
            Property::BoundedVariance if single => return Fact::exactly(Real::whole(0)),
            Property::ComponentsBoundedBelow if single => {
                return fact(Property::BoundedBelow).implying(|_| Real::whole(0));
            }
            Property::ComponentsSmooth if single => return fact(Property::Smooth),
            Property::ComponentsConvex if single => return fact(Property::Convex),
            Property::ComponentsStronglyConvex if single => return fact(Property::StronglyConvex),
            Property::ComponentsRelaxedSmooth if single => return fact(Property::RelaxedSmooth),
            _ => {}
        }
        match (self.family.fact(property, growth), property) {
            (Fact::Unknown, Property::BoundedBelow) => self.gap(),
            (Fact::Unknown, Property::Minimizer) => self.at_minimizer(|minimizer| {
                Real::norm(&entrywise(Binary::Sub, &reals(&self.start), minimizer, PRECISION), PRECISION)
            }),
            (Fact::Unknown, Property::VarianceAtMinimizer) => match fact(Property::Minimizer) {
                Fact::Proved(_) => self.at_minimizer(|minimizer| self.mean_square(minimizer)),
                other => other,
            },
            (Fact::Unknown, Property::RelaxedSmooth) => fact(Property::Smooth).relaxed(),
            (Fact::Unknown, Property::ComponentsRelaxedSmooth) => fact(Property::ComponentsSmooth).relaxed(),
            (Fact::Unknown, Property::Pl) => fact(Property::StronglyConvex).sufficing(Real::clone),
            (Fact::Unknown, Property::BoundedSamples) if single => {
                fact(Property::BoundedGradient).implying(Real::clone)
            }
            (Fact::Unknown, Property::CoordinateSmooth) => {
                fact(Property::Smooth).implying(|l| l.times(&dimension, PRECISION))
            }
            (Fact::Unknown, Property::CoordinateVariance) => {
                fact(Property::BoundedVariance).implying(|sigma| sigma.times(&dimension.sqrt(PRECISION), PRECISION))
            }
            (known, _) => known,
        }
    }

    fn gap(&self) -> Fact {
        let Some(floor) = self.family.floor(PRECISION) else { return Fact::Unknown };
        let value = self.height().minus(&floor, PRECISION);
        Fact::Proved(vec![Level { value, sharp: self.family.attains_its_floor() }])
    }

    fn at_minimizer(&self, quantity: impl FnOnce(&[Real]) -> Real) -> Fact {
        self.minimizer(PRECISION).map_or(Fact::Unknown, |minimizer| Fact::exactly(quantity(&minimizer)))
    }

    /// The mean over the components of the gradient's squared norm.
    fn mean_square(&self, point: &[Real]) -> Real {
        let square =
            |component| Real::squared_norm(&self.gradient(point, Some(component), PRECISION).entries, PRECISION);
        let squares: Vec<Real> = (0..self.components()).map(square).collect();
        Real::sum(&squares, PRECISION).over(&Real::whole(squares.len()), PRECISION)
    }
}
