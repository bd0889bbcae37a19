//! What a theorem's assumptions say of the function or the operator, at given values.

use rug::Rational;

use crate::instance::Item;
use crate::kernel::proof::Values;
use crate::theorem::{Property, Theorem};

/// It only guides the search. The kernel checks every assumption on the problem that comes of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Class {
    pub is_operator: bool,
    /// Whether the function is convex, or the operator monotone.
    pub is_convex: bool,
    pub is_cocoercive: bool,
    /// The greatest mu, and the least L.
    pub modulus: Option<Rational>,
    pub smoothness: Option<Rational>,
    /// Bounds on the start's distance and gap, and on the noise.
    pub radius: Option<Rational>,
    pub gap: Option<Rational>,
    pub noise: Option<Rational>,
    pub components: Option<Rational>,
    pub is_a_set: bool,
    /// Whether it has an assumption whose inequalities no known construction turns into a member of the class.
    is_loose: bool,
}

impl Class {
    pub fn of(theorem: &Theorem, values: &Values) -> Self {
        use Property::*;
        let mut class = Self::default();
        for assumption in theorem.assumptions() {
            let property = assumption.property;
            let value = assumption.constants.first().and_then(|own| values[theorem.symbol(own.name)?].clone());
            let lower = |held: &mut Option<Rational>| *held = held.take().into_iter().chain(value.clone()).min();
            class.is_operator |= property.is_of_an_operator();
            class.is_cocoercive |= property == Cocoercive;
            class.is_convex |= matches!(property, Convex | ComponentsConvex | Monotone | Cocoercive);
            class.is_a_set |= matches!(property, Constrained | BoundedDomain);
            class.is_loose |= matches!(property, Pl | QuasarConvex | Comonotone | WeakMinty)
                || property.is_of_the_nearest_minimizer();
            match property {
                StronglyConvex
                | ComponentsStronglyConvex
                | StronglyMonotone
                | Pl
                | RestrictedSecant
                | QuadraticGrowth => (class.modulus, class.is_convex) = (class.modulus.take().max(value), true),
                Smooth
                | RelaxedSmooth
                | ComponentsSmooth
                | ComponentsRelaxedSmooth
                | AverageSmooth
                | Lipschitz
                | Cocoercive
                | ErrorBound
                | QuadraticCap => lower(&mut class.smoothness),
                Minimizer | Solution => lower(&mut class.radius),
                BoundedBelow => class.gap = value,
                BoundedVariance | BoundedNoise | SubGaussian | AffineVariance | BoundedMoment => {
                    lower(&mut class.noise)
                }
                FiniteSum | Workers => class.components = value,
                // Of the functions with a bounded gradient, the convex ones can be interpolated.
                BoundedGradient | QuasarConvex => class.is_convex = true,
                _ => {}
            }
        }
        class.is_convex |= class.smoothness.is_none();
        class
    }

    pub fn has_interpolation(&self) -> bool {
        !self.is_loose && self.keys().is_some() && self.components.as_ref().is_none_or(|count| *count == 1)
    }

    /// The keys that name the class in an `interpolated` problem. None where the inequalities for pairs do not suffice.
    pub fn keys(&self) -> Option<Vec<(&'static str, Item)>> {
        if !self.is_operator {
            let least = match &self.smoothness {
                Some(most) if !self.is_convex => -most.clone(),
                _ => self.modulus.clone().unwrap_or_default(),
            };
            let ends = [&least].into_iter().chain(&self.smoothness).map(Item::exactly).collect();
            return self
                .smoothness
                .as_ref()
                .is_none_or(|most| least < *most)
                .then(|| vec![("curvature", Item::List(ends))]);
        }
        let (name, constant) = match (&self.modulus, &self.smoothness) {
            (None, None) => ("monotone", None),
            (Some(modulus), None) => ("strongly-monotone", Some(modulus)),
            (None, Some(most)) if self.is_cocoercive => ("cocoercive", Some(most)),
            (None, Some(most)) if !self.is_convex => ("lipschitz", Some(most)),
            _ => return None,
        };
        let constant = constant.map(|constant| ("constant", Item::exactly(constant)));
        Some([("operator", Item::word(name))].into_iter().chain(constant).collect())
    }
}
