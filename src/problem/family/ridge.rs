//! Another family with `weight*norm(x)^2/2` added to every component, or `weight*x` to an operator.

use std::sync::OnceLock;

use rug::Rational;

use super::{Errors, Family, Minimizers, Rough, cached, entrywise, reals};
use crate::exact::{Binary, Precision, Real, Unary};
use crate::kernel::Gradient;
use crate::problem::fact::{Fact, Given, Level, PRECISION};
use crate::problem::regularizer::Regularizer;
use crate::problem::solution::{Composite, Solution};
use crate::theorem::Property;

const EXACT: Precision = Precision::bits(Precision::MAX_BITS);

pub(in crate::problem) struct Ridge {
    pub(super) inner: Box<dyn Family>,
    pub(super) weight: Rational,
    /// A family's points are shifted and the ridge is not, so it is least at minus the shift.
    pub(super) center: Vec<Rational>,
    /// The sum as a member of the inner family, but for a constant in each component. No fact depends on those.
    twin: Option<Box<dyn Family>>,
    solution: OnceLock<Solution>,
}

impl Ridge {
    /// The weight is positive.
    pub fn new(inner: Box<dyn Family>, weight: Rational, shift: &[Rational]) -> Self {
        let center = Vec::from_iter(shift.iter().map(|entry| -entry.clone()));
        Self { twin: inner.with_ridge(&weight, &center), inner, weight, center, solution: OnceLock::new() }
    }

    fn away(&self, point: &[Real], precision: Precision) -> Vec<Real> {
        entrywise(Binary::Sub, point, &reals(&self.center), precision)
    }

    /// `base + weight*vector`.
    fn plus_weighted(&self, base: &[Real], vector: &[Real], precision: Precision) -> Vec<Real> {
        let weight = Real::from(&self.weight);
        base.iter().zip(vector).map(|(base, entry)| base.plus(&entry.times(&weight, precision), precision)).collect()
    }

    /// An infimum of the twin, plus the constant that the twin lacks.
    fn lifted(&self, twin: &dyn Family, infimum: Real, component: Option<usize>) -> Real {
        let [own, other] = [&*self.inner, twin].map(|family| family.value(&reals(&self.center), component, EXACT));
        infimum.plus(&own, EXACT).minus(&other, EXACT)
    }

    /// The minimizer is a proximal step on the inner function from the center.
    fn closed_form(&self, component: Option<usize>, precision: Precision) -> Option<Vec<Real>> {
        self.inner.proximal_step(&reals(&self.center), &self.weight.clone().recip().into(), component, precision)
    }

    /// Its minimizer is not shifted. This is for a family that has no twin.
    fn solution(&self) -> &Solution {
        cached(&self.solution, || {
            let size = self.dimension();
            let [low, high] = [f64::NEG_INFINITY, f64::INFINITY].map(|end| vec![Real::from_f64(end); size]);
            let shift = Vec::from_iter(self.center.iter().map(|entry| -entry.clone()));
            let shared = || self.inner.minimizer(&self.center).filter(|point| *point == reals(&self.center));
            let known = |_: &[Rational]| Some(self.away(&self.closed_form(None, EXACT).or_else(shared)?, EXACT));
            let (regularizer, start) = (&Regularizer::Box { low, high }, &vec![Rational::new(); size]);
            Composite { family: self, shift: &shift, regularizer, start }.solve(&known)
        })
    }

    fn inner_fact(&self, property: Property) -> Fact {
        self.inner.fact(property, Given::default())
    }

    fn inner_has(&self, property: Property) -> bool {
        matches!(self.inner_fact(property), Fact::Proved(_))
    }

    /// A lower bound of either sign on the curvature of the sum, or of all its components.
    fn modulus(&self, of_components: bool) -> Option<Level> {
        let [strong, convex, smooth] = match of_components {
            true => [Property::ComponentsStronglyConvex, Property::ComponentsConvex, Property::ComponentsSmooth],
            false => [Property::StronglyConvex, Property::Convex, Property::Smooth],
        };
        let negated = |value: &Real, sharp| Level { value: Unary::Neg.apply(value, PRECISION), sharp };
        let Level { value, sharp } = match self.inner_fact(strong) {
            Fact::Proved(levels) => levels[0].clone(),
            other if self.inner_has(convex) => Level::from((Rational::new(), matches!(other, Fact::Impossible(_)))),
            _ if of_components && let Some(concavity) = self.inner.component_concavity() => negated(&concavity, false),
            _ if !of_components && let Fact::Proved(levels) = self.inner_fact(Property::WeaklyConvex) => {
                negated(&levels[0].value, levels[0].sharp)
            }
            _ => negated(self.inner_fact(smooth).level()?, false),
        };
        Some(Level { value: value.plus(&(&self.weight).into(), PRECISION), sharp })
    }

    fn convexity(&self, property: Property) -> Fact {
        let of_components = matches!(property, Property::ComponentsConvex | Property::ComponentsStronglyConvex);
        let Some(level @ Level { sharp, .. }) = self.modulus(of_components) else { return Fact::Unknown };
        let (zero, is_strong) =
            (Real::whole(0), matches!(property, Property::StronglyConvex | Property::ComponentsStronglyConvex));
        match property {
            Property::WeaklyConvex => {
                let value = Binary::Max.apply(&zero.minus(&level.value, PRECISION), &zero, PRECISION);
                Fact::Proved(vec![Level { value, sharp }])
            }
            _ if is_strong && level.value.surely_positive() => Fact::Proved(vec![level]),
            _ if !is_strong && zero.surely_at_most(&level.value) => Fact::Proved(Vec::new()),
            _ if sharp && level.value.surely_at_most(&zero) => {
                Fact::Impossible("the ridge does not outweigh f's concavity")
            }
            _ => Fact::Unknown,
        }
    }

    /// A bound on the size of the curvature, raised by some ridges. It stays sharp if the curvature has one sign.
    fn raised(&self, property: Property, count: usize, convex: Option<Property>) -> Fact {
        let rise = |level: &Real| level.plus(&(self.weight.clone() * count).into(), PRECISION);
        match convex.is_some_and(|convex| self.inner_has(convex)) {
            true => self.inner_fact(property).exactly_implying(rise),
            false => self.inner_fact(property).implying(rise),
        }
    }

    /// For a convex f with gradient g at the center, the ridge cannot bring a gradient nearer to g. So it shortens none
    /// by more than `2*norm(g)`.
    fn relaxed(&self, property: Property, given: Given<'_>) -> Fact {
        let (convex, parts) = match property {
            Property::RelaxedSmooth => (Property::Convex, vec![None]),
            _ => (Property::ComponentsConvex, (0..self.components()).map(Some).collect()),
        };
        let (Fact::Proved(levels), true) = (self.inner.fact(property, given), self.inner_has(convex)) else {
            return Fact::Unknown;
        };
        let center = reals(&self.center);
        let slope = |part| Real::norm(&self.inner.gradient(&center, part, PRECISION).entries, PRECISION);
        let most = parts.into_iter().map(slope).fold(Real::whole(0), |a, b| Binary::Max.apply(&a, &b, PRECISION));
        let loss = levels[1].value.times(&most, PRECISION);
        let constant = Real::sum([&levels[0].value, &(&self.weight).into(), &loss, &loss], PRECISION);
        Fact::all_safely([constant, levels[1].value.clone()])
    }

    /// The minimum less the mean of the components' infima. A ridge lowers none of those.
    fn spread_of_infima(&self) -> Option<Fact> {
        let minimum = self.minimum(PRECISION)?;
        Some(match self.component_floor() {
            Some(mean) => {
                Fact::exactly(Binary::Max.apply(&minimum.minus(&mean, PRECISION), &Real::whole(0), PRECISION))
            }
            None => Fact::safely(minimum.minus(&self.inner.component_floor()?, PRECISION)),
        })
    }
}

impl Family for Ridge {
    fn dimension(&self) -> usize {
        self.inner.dimension()
    }

    fn components(&self) -> usize {
        self.inner.components()
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        let square = Real::squared_norm(&self.away(point, precision), precision);
        let ridge = square.times(&(self.weight.clone() / 2u8).into(), precision);
        self.inner.value(point, component, precision).plus(&ridge, precision)
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        let inner = self.inner.gradient(point, component, precision);
        Gradient { entries: self.plus_weighted(&inner.entries, &self.away(point, precision), precision), ..inner }
    }

    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        self.plus_weighted(&self.inner.hessian(point, direction, component, precision), direction, precision)
    }

    fn cost(&self, component: Option<usize>) -> usize {
        self.inner.cost(component)
    }

    fn minimum(&self, precision: Precision) -> Option<Real> {
        let Some(twin) = &self.twin else { return self.solution().minimum.clone() };
        Some(self.lifted(&**twin, twin.minimum(precision)?, None))
    }

    fn minimizer(&self, start: &[Rational]) -> Option<Vec<Real>> {
        match &self.twin {
            Some(twin) => twin.minimizer(start),
            None => Some(entrywise(Binary::Add, self.solution().minimizer.as_ref()?, &reals(&self.center), EXACT)),
        }
    }

    fn minimizers(&self) -> Minimizers<'_> {
        match &self.twin {
            Some(twin) => twin.minimizers(),
            None if self.is_declared() || self.convexity(Property::StronglyConvex).level().is_some() => Minimizers::One,
            None => Minimizers::Unknown,
        }
    }

    fn component_infimum(&self, component: usize, precision: Precision) -> Option<Real> {
        Some(match &self.twin {
            Some(twin) => self.lifted(&**twin, twin.component_infimum(component, precision)?, Some(component)),
            None => self.value(&self.closed_form(Some(component), precision)?, Some(component), precision),
        })
    }

    fn without_ridge(&self) -> Option<&dyn Family> {
        Some(&*self.inner)
    }

    fn errors(&self) -> Option<Errors> {
        self.inner.errors()
    }

    fn smoothnesses(&self) -> Option<Vec<Real>> {
        Some(self.inner.smoothnesses()?.iter().map(|own| own.plus(&(&self.weight).into(), PRECISION)).collect())
    }

    fn is_operator(&self) -> bool {
        self.inner.is_operator()
    }

    fn is_affine(&self) -> bool {
        self.inner.is_affine()
    }

    fn is_piecewise_affine(&self) -> bool {
        self.inner.is_piecewise_affine()
    }

    fn knots(&self) -> Option<Vec<Rational>> {
        self.inner.knots()
    }

    fn subgradients(&self, point: &[Rational]) -> Option<Vec<Vec<Rational>>> {
        let pull = || point.iter().zip(&self.center).map(|(own, center)| Rational::from(own - center) * &self.weight);
        let pulled = |slope: Vec<Rational>| slope.into_iter().zip(pull()).map(|(slope, pull)| slope + pull).collect();
        Some(self.inner.subgradients(point)?.into_iter().map(pulled).collect())
    }

    fn least_curvature(&self, region: &[Real], axes: &[usize]) -> Option<Real> {
        Some(self.inner.least_curvature(region, axes)?.plus(&(&self.weight).into(), PRECISION))
    }

    fn rough(&self) -> Option<&dyn Rough> {
        self.inner.rough().map(|_| self as _)
    }

    fn stated(&self) -> (Option<&[Rational]>, Option<&Rational>) {
        self.inner.stated()
    }

    fn has_a_proximal_step(&self) -> bool {
        self.inner.has_a_proximal_step()
    }

    /// The ridge and the step's own square add up to one square, around a point between their centers.
    fn proximal_step(
        &self,
        point: &[Real],
        step: &Real,
        component: Option<usize>,
        precision: Precision,
    ) -> Option<Vec<Real>> {
        let divisor = step.times(&(&self.weight).into(), precision).plus(&Real::whole(1), precision);
        let away = Vec::from_iter(self.away(point, precision).iter().map(|entry| entry.over(&divisor, precision)));
        let between = entrywise(Binary::Add, &reals(&self.center), &away, precision);
        self.inner.proximal_step(&between, &step.over(&divisor, precision), component, precision)
    }

    fn floor(&self, precision: Precision) -> Option<Real> {
        self.minimum(precision).or_else(|| self.inner.floor(precision))
    }

    fn attains_its_floor(&self) -> bool {
        self.minimum(PRECISION).is_some()
    }

    fn fact(&self, property: Property, given: Given<'_>) -> Fact {
        use Property::{BoundedGradient, BoundedSamples, ComponentsBoundedGradient, ComponentsConvex, Convex};
        if let Some(twin) = &self.twin {
            return twin.fact(property, given);
        }
        match property {
            Property::BoundedVariance => self.inner.fact(property, given),
            _ if self.is_declared() || self.is_operator() => Fact::Unknown,
            Property::Smooth => self.raised(property, 1, Some(Convex)),
            Property::CoordinateSmooth => self.raised(property, self.dimension(), Some(Convex)),
            Property::ComponentsSmooth => self.raised(property, 1, Some(ComponentsConvex)),
            Property::AverageSmooth => self.raised(property, 1, None),
            Property::RelaxedSmooth | Property::ComponentsRelaxedSmooth => self.relaxed(property, given),
            Property::LocallySmooth if self.inner_has(Property::RelaxedSmooth) => Fact::Proved(Vec::new()),
            Property::LocallySmooth => self.inner_fact(property),
            Convex | ComponentsConvex if self.inner_has(property) => Fact::Proved(Vec::new()),
            Convex | ComponentsConvex | Property::WeaklyConvex => self.convexity(property),
            Property::StronglyConvex | Property::ComponentsStronglyConvex => self.convexity(property),
            BoundedGradient | BoundedSamples | ComponentsBoundedGradient
                if self.inner_has(Convex) || self.inner.floor(PRECISION).is_some() =>
            {
                Fact::Impossible("the ridge makes the gradient unbounded")
            }
            Property::ComponentsBoundedBelow => self.spread_of_infima().unwrap_or(Fact::Unknown),
            _ => Fact::Unknown,
        }
    }

    fn is_declared(&self) -> bool {
        self.inner.is_declared()
    }

    fn is_partial(&self) -> bool {
        self.inner.is_partial()
    }

    fn notes(&self) -> &[String] {
        self.inner.notes()
    }
}
