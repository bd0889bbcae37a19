//! The named assumptions: what each means, the constants that it brings, and how it is audited along a run.

use super::Domain;
use crate::exact::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    BoundedBelow,
    Minimizer,
    Smooth,
    RelaxedSmooth,
    Convex,
    StronglyConvex,
    Pl,
    BoundedGradient,
    BoundedVariance,
    FiniteSum,
    Aligned,
    Balanced,
    ComponentsRelaxedSmooth,
    ComponentsSmooth,
    ComponentsConvex,
    ComponentsStronglyConvex,
    ComponentsBoundedBelow,
    VarianceAtMinimizer,
    BoundedSamples,
    CoordinateSmooth,
    CoordinateVariance,
}

#[derive(Debug)]
pub(crate) struct Assumption {
    pub property: Property,
    pub name: &'static str,
    /// Its label in Qian et al., if it has one.
    pub label: Option<&'static str>,
    pub meaning: &'static str,
    pub constants: &'static [Constant],
    pub audits: &'static [Audit],
    /// Whether it speaks only of the iterates, so that checking it at all of them establishes it.
    pub at_iterates: bool,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: &'static str,
    pub about: &'static str,
    pub domain: Domain,
    pub safe: Side,
}

/// A consequence of an assumption that can be checked at a point `x`.
#[derive(Debug)]
pub(crate) struct Audit {
    /// It may use a component `i`, for each of which it is claimed, and the number `m` of components.
    pub formula: &'static str,
    /// What its varying side is, in words.
    pub quantity: &'static str,
    /// If one side is a power of the assumption's first constant, that power. The other side then measures it.
    pub gauge: Option<u32>,
}

const fn upper(name: &'static str, about: &'static str) -> Constant {
    Constant { name, about, domain: Domain::Nonnegative, safe: Side::Up }
}

const fn lower(name: &'static str, about: &'static str, domain: Domain) -> Constant {
    Constant { name, about, domain, safe: Side::Down }
}

const fn gauge(quantity: &'static str, formula: &'static str) -> Audit {
    Audit { formula, quantity, gauge: Some(1) }
}

const fn test(quantity: &'static str, formula: &'static str) -> Audit {
    Audit { formula, quantity, gauge: None }
}

const fn assumption(
    property: Property,
    name: &'static str,
    meaning: &'static str,
    constants: &'static [Constant],
    audits: &'static [Audit],
) -> Assumption {
    Assumption { property, name, label: None, meaning, constants, audits, at_iterates: false }
}

impl Assumption {
    const fn labelled(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    const fn pointwise(self) -> Self {
        Self { at_iterates: true, ..self }
    }

    /// Whether its constants come from the problem's minimum or minimizer.
    pub fn concerns_the_minimum(&self) -> bool {
        use Property::{BoundedBelow, ComponentsBoundedBelow, Minimizer, VarianceAtMinimizer};
        matches!(self.property, BoundedBelow | Minimizer | VarianceAtMinimizer | ComponentsBoundedBelow)
    }

    pub fn title(&self) -> String {
        self.label.map_or(self.name.to_owned(), |label| format!("{} ({label})", self.name))
    }
}

pub(crate) const ASSUMPTIONS: &[Assumption] = &[
    assumption(
        Property::BoundedBelow,
        "bounded-below",
        "f(x0) - inf f <= Delta",
        &[upper("Delta", "bound on f(x0) - inf f")],
        &[gauge("the fall in f", "f(x0) - f(x) <= Delta")],
    )
    .labelled("A1"),
    assumption(
        Property::Minimizer,
        "minimizer",
        "a minimizer xstar exists, and norm(x0 - xstar) <= R",
        &[upper("R", "bound on the distance from x0 to a minimizer")],
        &[gauge("the distance to xstar", "norm(x0 - xstar) <= R"), test("f(xstar), against f(x),", "f(xstar) <= f(x)")],
    ),
    assumption(
        Property::Smooth,
        "smooth",
        "grad f is L-Lipschitz",
        &[upper("L", "Lipschitz constant of the gradient")],
        &[
            gauge("the curvature", "curvature(x) <= L"),
            gauge(
                "the gradient's change per unit of step",
                "norm(next(x) - x) <= 1e-6*norm(x) or norm(grad(next(x)) - grad(x)) / norm(next(x) - x) <= L",
            ),
        ],
    ),
    assumption(
        Property::RelaxedSmooth,
        "relaxed-smooth",
        "norm(hess f) <= L0 + L1*norm(grad f)",
        &[upper("L0", "curvature where the gradient vanishes"), upper("L1", "growth of curvature with the gradient")],
        &[gauge("the curvature less L1*norm(grad f)", "curvature(x) - L1*norm(grad(x)) <= L0")],
    )
    .labelled("A2"),
    assumption(
        Property::Convex,
        "convex",
        "f lies above its tangents",
        &[],
        &[
            test("the least curvature", "least_curvature(x) >= 0"),
            test("the tangent at x0", "f(x) + dot(grad(x), x0 - x) <= f(x0)"),
            test("the tangent at the next iterate", "f(x) + dot(grad(x), next(x) - x) <= f(next(x))"),
        ],
    ),
    assumption(
        Property::StronglyConvex,
        "strongly-convex",
        "f - mu*norm(x)^2/2 is convex",
        &[lower("mu", "modulus of strong convexity", Domain::Positive)],
        &[
            gauge("the least curvature", "least_curvature(x) >= mu"),
            test("the lower model at x0", "f(x) + dot(grad(x), x0 - x) + mu/2*norm(x0 - x)^2 <= f(x0)"),
        ],
    ),
    assumption(
        Property::Pl,
        "pl",
        "norm(grad f)^2 >= 2*mu*(f - fstar)",
        &[lower("mu", "Polyak-Lojasiewicz constant", Domain::Positive)],
        &[gauge(
            "norm(grad f)^2 / (2*(f - fstar))",
            "f(x) - fstar <= 1e-9*abs(fstar) + 1e-200 or norm(grad(x))^2 / (2*(f(x) - fstar)) >= mu",
        )],
    ),
    assumption(
        Property::BoundedGradient,
        "bounded-gradient",
        "norm(grad f) <= gamma everywhere, for every subgradient",
        &[upper("gamma", "bound on the gradient's norm")],
        &[gauge("the gradient's norm", "norm(grad(x)) <= gamma")],
    ),
    assumption(
        Property::BoundedVariance,
        "bounded-variance",
        "sample(x) is unbiased, and E norm(sample - grad f)^2 <= sigma^2",
        &[upper("sigma", "noise level: root of the expected squared error")],
        &[Audit { formula: "E(norm(sample(x) - grad(x))^2) <= sigma^2", quantity: "the variance", gauge: Some(2) }],
    ),
    assumption(
        Property::FiniteSum,
        "finite-sum",
        "f is the mean of f_1..f_m, and sample(x) is the gradient of a uniform one",
        &[Constant { name: "m", about: "number of components", domain: Domain::CountFromOne, safe: Side::Nearest }],
        &[],
    ),
    assumption(
        Property::Aligned,
        "aligned",
        "at each iterate, the cosines of the grad f_i with grad f are nonnegative, with mean at least c1",
        &[lower("c1", "least mean cosine of the components' gradients with the full one", Domain::Share)],
        &[
            test("the cosine", "norm(grad(x)) == 0 or dot(normalize(grad(x, i)), normalize(grad(x))) >= 0"),
            gauge(
                "the mean cosine",
                "norm(grad(x)) == 0 or mean(dot(normalize(grad(x, j)), normalize(grad(x))) for j in 1..m) >= c1",
            ),
        ],
    )
    .labelled("A3")
    .pointwise(),
    assumption(
        Property::Balanced,
        "balanced",
        "at each iterate, the least norm(grad f_i) is at least c2 times the largest",
        &[lower("c2", "least ratio of the components' gradient norms", Domain::Share)],
        &[gauge(
            "the gradient's norm over the largest",
            "max(norm(grad(x, j)) for j in 1..m) == 0 or norm(grad(x, i)) / max(norm(grad(x, j)) for j in 1..m) >= c2",
        )],
    )
    .labelled("A4")
    .pointwise(),
    assumption(
        Property::ComponentsRelaxedSmooth,
        "components-relaxed-smooth",
        "norm(hess f_i) <= L0_max + L1_max*norm(grad f_i) for each i",
        &[upper("L0_max", "the largest L0 of a component"), upper("L1_max", "the largest L1 of a component")],
        &[gauge("the curvature less L1_max*norm(grad f_i)", "curvature(x, i) - L1_max*norm(grad(x, i)) <= L0_max")],
    )
    .labelled("A5"),
    assumption(
        Property::ComponentsSmooth,
        "components-smooth",
        "each grad f_i is L_max-Lipschitz",
        &[upper("L_max", "Lipschitz constant of each component's gradient")],
        &[gauge("the curvature", "curvature(x, i) <= L_max")],
    ),
    assumption(
        Property::ComponentsConvex,
        "components-convex",
        "each f_i is convex",
        &[],
        &[test("the least curvature", "least_curvature(x, i) >= 0")],
    ),
    assumption(
        Property::ComponentsStronglyConvex,
        "components-strongly-convex",
        "each f_i - mu_min*norm(x)^2/2 is convex",
        &[lower("mu_min", "modulus of strong convexity of each component", Domain::Positive)],
        &[gauge("the least curvature", "least_curvature(x, i) >= mu_min")],
    ),
    assumption(
        Property::ComponentsBoundedBelow,
        "components-bounded-below",
        "inf f - mean_i inf f_i <= Delta_star",
        &[upper("Delta_star", "bound on inf f less the mean of the components' infima")],
        &[],
    ),
    assumption(
        Property::VarianceAtMinimizer,
        "variance-at-minimizer",
        "mean_i norm(grad f_i(xstar))^2 <= s2",
        &[upper("s2", "bound on the components' mean squared gradient at the minimizer")],
        &[gauge("the variance at xstar", "mean(norm(grad(xstar, j))^2 for j in 1..m) <= s2")],
    ),
    assumption(
        Property::BoundedSamples,
        "bounded-samples",
        "sample(x) is unbiased, and each of its coordinates is surely at most gamma_inf in size",
        &[upper("gamma_inf", "bound on each coordinate of a sample")],
        &[gauge("the sample's largest coordinate", "max(abs(sample(x))) <= gamma_inf")],
    ),
    assumption(
        Property::CoordinateSmooth,
        "coordinate-smooth",
        "f is within sum_j L_j*(y_j - x_j)^2/2 of its tangent at x, and sum_j L_j <= L_sum",
        &[upper("L_sum", "sum of the coordinates' smoothness constants")],
        &[gauge("the curvature along the signs", "abs(dot(sign(grad(x)), hess(x, sign(grad(x))))) <= L_sum")],
    ),
    assumption(
        Property::CoordinateVariance,
        "coordinate-variance",
        "sample(x) is unbiased, coordinate j has variance at most sigma_j^2, and sum_j sigma_j <= sigma_sum",
        &[upper("sigma_sum", "sum of the coordinates' noise levels")],
        &[gauge("the mean 1-norm of the noise", "E(sum(abs(sample(x) - grad(x)))) <= sigma_sum")],
    ),
];
