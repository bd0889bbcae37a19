//! The class of functions that a theorem's assumptions describe, where interpolation inequalities are known for it.

use crate::formula::Builtin;
use crate::refute::Search;
use crate::theorem::Property;

/// The most components that are written out.
const MOST_COMPONENTS: f64 = 3.0;

/// The symbols that play each part. Those of one part share a value, and all components are in one class. The other
/// constants are 0 or 1, as they are with no regularizer, compressor or network.
#[derive(Clone, Debug, Default)]
pub(crate) struct Class {
    /// Upper bounds on the curvature, and lower bounds.
    pub(super) smoothness: Vec<usize>,
    pub(super) modulus: Vec<usize>,
    /// Bounds on the gradient, and on the noise.
    pub(super) steepness: Vec<usize>,
    pub(super) deviation: Vec<usize>,
    pub(super) radius: Option<usize>,
    pub(super) gap: Option<usize>,
    /// The bound on the components' gradients at the minimizer.
    pub(super) spread: Option<usize>,
    pub(super) convex: bool,
    /// Whether it is convex only for want of a smoothness. It may then take this one instead, in units of the typical.
    may_bend: bool,
    pub(super) bend: Option<f64>,
    /// Whether the origin is a minimizer, at which each component is 0.
    pub(super) has_minimizer: bool,
    /// Whether each component is least there too.
    pub(super) shares_its_minimizer: bool,
    pub(super) may_split: bool,
}

impl Class {
    pub(in crate::refute) fn of(search: &Search<'_>) -> Option<Self> {
        use Property::*;
        let (theorem, mut class) =
            (search.theorem, Self { may_split: search.constant("m").is_some(), ..Self::default() });
        for assumption in theorem.assumptions() {
            let symbol = assumption.constants.first().and_then(|constant| theorem.symbol(constant.name));
            match assumption.property {
                Smooth
                | RelaxedSmooth
                | ComponentsSmooth
                | ComponentsRelaxedSmooth
                | AverageSmooth
                | MeanSmoothness
                | RootMeanSquareSmoothness
                | ErrorBound
                | QuadraticCap => class.smoothness.extend(symbol),
                StronglyConvex | ComponentsStronglyConvex | Pl | RestrictedSecant | QuadraticGrowth => {
                    class.modulus.extend(symbol)
                }
                Convex | ComponentsConvex | QuasarConvex => class.convex = true,
                Minimizer => class.radius = symbol,
                BoundedBelow => class.gap = symbol,
                BoundedGradient | ComponentsBoundedGradient => class.steepness.extend(symbol),
                VarianceAtMinimizer => (class.spread, class.has_minimizer) = (symbol, true),
                ComponentsBoundedVariance => class.deviation.extend(symbol),
                BoundedVariance | CoordinateVariance | BoundedNoise | SubGaussian | BoundedMoment | AffineVariance => {
                    class.deviation.extend(symbol);
                    class.may_split = false;
                }
                ComponentsBoundedBelow => (class.has_minimizer, class.shares_its_minimizer) = (true, true),
                Aligned | Balanced | BoundedHeterogeneity => class.may_split = false,
                FiniteSum
                | Workers
                | Regularizer
                | Constrained
                | ContractiveCompressor
                | UnbiasedCompressor
                | Gossip => {}
                _ => return None,
            }
        }
        let uses = theorem.uses();
        if search.assumes(FiniteSum) || !(uses.has(Builtin::Sample) || uses.has(Builtin::WorkerSample)) {
            class.deviation.clear();
        }
        // Of the values that the user has fixed for one part, the strictest stands for all.
        let strictness =
            |sign: f64| move |&symbol: &usize| search.fixed_value(symbol).map_or(f64::INFINITY, |own| sign * own);
        for (part, sign) in [
            (&mut class.smoothness, 1.0),
            (&mut class.modulus, -1.0),
            (&mut class.steepness, 1.0),
            (&mut class.deviation, 1.0),
        ] {
            part.sort_by(|a, b| strictness(sign)(a).total_cmp(&strictness(sign)(b)));
        }
        // Convex functions are the part of a class for which a bounded gradient, or no smoothness, can be interpolated.
        class.convex |= !class.modulus.is_empty() || !class.steepness.is_empty();
        class.may_bend = !class.convex && class.smoothness.is_empty();
        class.convex |= class.may_bend;
        class.has_minimizer |= class.radius.is_some()
            || [Builtin::Minimizer, Builtin::Minimum, Builtin::Nearest].into_iter().any(|builtin| uses.has(builtin))
            || (class.convex && class.gap.is_some());
        let is_beyond = [Builtin::Hessian, Builtin::Curvature, Builtin::LeastCurvature, Builtin::ProxF]
            .into_iter()
            .any(|builtin| uses.has(builtin));
        let is_empty = !class.steepness.is_empty() && !class.modulus.is_empty();
        let most = if class.may_split { MOST_COMPONENTS } else { 1.0 };
        (!is_beyond && !is_empty && search.fixed_constant("m").is_none_or(|count| count <= most)).then_some(class)
    }

    /// The smooth functions with so much curvature either way, if the theorem allows them.
    pub(super) fn bent(&self, bend: Option<f64>) -> Self {
        let bend = bend.filter(|_| self.may_bend);
        Self { bend, convex: self.convex && bend.is_none(), ..self.clone() }
    }
}
