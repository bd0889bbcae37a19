//! The mean of several functions, each from a family of its own.

use rug::Rational;

use super::{Family, entrywise, reals};
use crate::error::Result;
use crate::exact::{Binary, Precision, Real};
use crate::kernel::Gradient;
use crate::problem::fact::{Fact, Given, PRECISION};
use crate::problem::read;
use crate::spec::ProblemSpec;
use crate::theorem::Property;

/// The families whose facts rest on nothing but their own keys.
const PARTS: [&str; 4] = ["interpolated", "piecewise", "quadratic", "separable"];

pub(super) struct FiniteSum {
    pub(super) parts: Vec<Box<dyn Family>>,
    /// Whether zero is known to be a minimizer. No other is looked for.
    is_least_at_zero: bool,
}

fn part(spec: &ProblemSpec) -> Result<Box<dyn Family>> {
    spec.family.choose("family of a component", &PARTS, |name| name)?;
    let of_the_whole = [
        ("x0", spec.x0.is_some()),
        ("noise", spec.noise.is_some()),
        ("regularizer", spec.regularizer.is_some()),
        ("ridge", spec.ridge.is_some()),
        ("compressor", spec.compressor.is_some()),
        ("network", spec.network.is_some()),
        ("shift", spec.shift.is_some()),
        ("offset", spec.offset.is_some()),
    ];
    if let Some((key, _)) = of_the_whole.into_iter().find(|(_, is_given)| *is_given) {
        return Err(spec.family.error(format!("`{key}` belongs to the whole problem, and not to a component")));
    }
    match super::build(spec)? {
        (part, _) if part.components() == 1 && !part.is_operator() => Ok(part),
        _ => Err(spec.family.error("a component is one function")),
    }
}

fn mean(numbers: &[Real], precision: Precision) -> Real {
    Real::sum(numbers, precision).over(&Real::whole(numbers.len()), precision)
}

impl FiniteSum {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let specs = read::filled(&spec.components, "components", spec)?;
        let parts = specs.iter().map(part).collect::<Result<Vec<_>>>()?;
        let dimension = parts[0].dimension();
        if let Some(odd) = parts.iter().position(|part| part.dimension() != dimension) {
            let cause =
                format!("this component has dimension {}, and the first has {dimension}", parts[odd].dimension());
            return Err(specs[odd].family.error(cause));
        }
        let (sum, zero) = (Self { parts, is_least_at_zero: false }, vec![Real::whole(0); dimension]);
        let exact = Precision::bits(Precision::MAX_BITS);
        let is_flat = sum.are_convex() && sum.gradient(&zero, None, exact).entries.iter().all(|entry| entry.is(0));
        let is_on_its_floor = |part: &dyn Family| {
            part.floor(exact).is_some_and(|floor| part.value(&zero, None, exact).surely_at_most(&floor))
        };
        Ok(Self { is_least_at_zero: is_flat || sum.parts.iter().all(|part| is_on_its_floor(&**part)), ..sum })
    }

    fn are_convex(&self) -> bool {
        self.parts.iter().all(|part| matches!(part.fact(Property::Convex, Given::default()), Fact::Proved(_)))
    }

    /// A number for each component, if all have it.
    fn each(&self, number: impl Fn(&dyn Family) -> Option<Real>) -> Option<Vec<Real>> {
        self.parts.iter().map(|part| number(&**part)).collect()
    }

    fn levels(&self, property: Property) -> Option<Vec<Real>> {
        self.each(|part| part.fact(property, Given::default()).level().cloned())
    }

    /// A vector of one component, or its mean over all of them.
    fn vector(
        &self,
        component: Option<usize>,
        precision: Precision,
        of: impl Fn(&dyn Family) -> Vec<Real>,
    ) -> Vec<Real> {
        let parts = component.map_or(&self.parts[..], |index| &self.parts[index..=index]);
        let sum = parts.iter().map(|part| of(&**part)).reduce(|a, b| entrywise(Binary::Add, &a, &b, precision));
        sum.iter().flatten().map(|entry| entry.over(&Real::whole(parts.len()), precision)).collect()
    }
}

impl Family for FiniteSum {
    fn dimension(&self) -> usize {
        self.parts[0].dimension()
    }

    fn components(&self) -> usize {
        self.parts.len()
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        self.vector(component, precision, |part| vec![part.value(point, None, precision)]).remove(0)
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        self.vector(component, precision, |part| part.gradient(point, None, precision).entries).into()
    }

    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        self.vector(component, precision, |part| part.hessian(point, direction, None, precision))
    }

    fn cost(&self, component: Option<usize>) -> usize {
        component
            .map_or_else(|| self.parts.iter().map(|part| part.cost(None)).sum(), |index| self.parts[index].cost(None))
    }

    fn minimum(&self, precision: Precision) -> Option<Real> {
        Some(self.value(&self.minimizer(&[])?, None, precision))
    }

    fn minimizer(&self, _: &[Rational]) -> Option<Vec<Real>> {
        self.is_least_at_zero.then(|| reals(&vec![Rational::new(); self.dimension()]))
    }

    fn component_infimum(&self, component: usize, precision: Precision) -> Option<Real> {
        Some(self.each(|part| part.minimum(precision))?.swap_remove(component))
    }

    fn smoothnesses(&self) -> Option<Vec<Real>> {
        self.levels(Property::Smooth)
    }

    fn floor(&self, precision: Precision) -> Option<Real> {
        self.minimum(precision).or_else(|| Some(mean(&self.each(|part| part.floor(precision))?, precision)))
    }

    fn attains_its_floor(&self) -> bool {
        self.is_least_at_zero
    }

    fn fact(&self, property: Property, _: Given<'_>) -> Fact {
        let extreme = |property, which: Binary| {
            self.levels(property)?.into_iter().reduce(|held, level| which.apply(&held, &level, PRECISION))
        };
        let on_average = |property| Some(mean(&self.levels(property)?, PRECISION));
        let level = match property {
            Property::Convex | Property::ComponentsConvex if self.are_convex() => return Fact::Proved(Vec::new()),
            Property::Smooth | Property::BoundedGradient => on_average(property),
            Property::ComponentsSmooth => extreme(Property::Smooth, Binary::Max),
            Property::ComponentsBoundedGradient => extreme(Property::BoundedGradient, Binary::Max),
            Property::ComponentsStronglyConvex => extreme(Property::StronglyConvex, Binary::Min),
            Property::StronglyConvex if self.are_convex() => {
                let modulus = |part: &dyn Family| {
                    Some(part.fact(property, Given::default()).level().cloned().unwrap_or(Real::whole(0)))
                };
                self.each(modulus).map(|moduli| mean(&moduli, PRECISION)).filter(Real::surely_positive)
            }
            Property::ComponentsBoundedBelow => {
                let floors = self.each(|part| part.floor(PRECISION));
                self.minimum(PRECISION)
                    .zip(floors)
                    .map(|(least, floors)| least.minus(&mean(&floors, PRECISION), PRECISION))
            }
            _ => None,
        };
        level.map_or(Fact::Unknown, Fact::safely)
    }

    fn is_partial(&self) -> bool {
        self.parts.iter().any(|part| part.is_partial())
    }
}
