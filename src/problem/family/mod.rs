//! The families of functions. docs/problems.md derives their constants.

mod affine;
mod data;
mod examples;
mod finite_sum;
mod formula;
mod highest;
mod interpolated;
mod interpolated_operator;
mod linear_operator;
mod loss;
mod lowered;
mod max_affine;
mod piecewise;
mod quadratic;
mod ridge;
mod rough;
mod separable;
mod shape;
mod spectrum;

use std::sync::{Arc, OnceLock};

use rug::Rational;

pub(crate) use examples::Examples;
pub(super) use highest::Highest;
pub(crate) use loss::{LOSSES, Loss};
pub(super) use ridge::Ridge;
pub(super) use rough::{Jacobian, Rough, Vector, doubles, exactly};
pub(crate) use shape::SHAPES;

use lowered::Lowered;

use super::fact::{Fact, Given, PRECISION};
use super::linear::Square;
use crate::error::Result;
use crate::exact::{Binary, Precision, Real};
use crate::graph::Matrix;
use crate::kernel::Gradient;
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Property;

/// What is known of the set of minimizers, if there are any.
pub(super) enum Minimizers<'a> {
    One,
    /// An affine subspace, with the orthogonal projector on its directions.
    Flat {
        projector: &'a Square,
        table: &'a Arc<Matrix>,
    },
    Unknown,
}

/// For each component, the least upper bound on the distance of its gradient from the full one. All components come
/// near to theirs at the same points.
pub(super) type Errors = Vec<Real>;

/// A function in exact numbers, with what is proved about it. A `component` counts from 0.
pub(super) trait Family: Lowered + Send + Sync {
    fn dimension(&self) -> usize;

    fn components(&self) -> usize {
        1
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real;

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient;

    /// The Hessian times `direction`. It is undefined where the second derivative is not certain.
    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real>;

    /// Roughly the operations that a gradient takes.
    fn cost(&self, _component: Option<usize>) -> usize {
        8 * self.dimension()
    }

    /// An enclosure of the infimum.
    fn minimum(&self, precision: Precision) -> Option<Real>;

    /// An enclosure of a minimizer, the nearest to `start` where the family can tell.
    fn minimizer(&self, start: &[Rational]) -> Option<Vec<Real>>;

    /// Why `minimizer` has none to give, where the family can tell.
    fn why_no_minimizer(&self) -> Option<String> {
        None
    }

    fn minimizers(&self) -> Minimizers<'_> {
        match self.fact(Property::StronglyConvex, Given::default()) {
            Fact::Proved(_) => Minimizers::One,
            _ => Minimizers::Unknown,
        }
    }

    /// An enclosure of one component's infimum. A family has it for all of them or for none.
    fn component_infimum(&self, _component: usize, _precision: Precision) -> Option<Real> {
        None
    }

    /// A lower bound on the mean of the components' infima. By default it is that mean.
    fn component_floor(&self) -> Option<Real> {
        let infima = (0..self.components()).map(|component| self.component_infimum(component, PRECISION));
        Some(
            Real::sum(&infima.collect::<Option<Vec<_>>>()?, PRECISION).over(&Real::whole(self.components()), PRECISION),
        )
    }

    /// A constant of weak convexity for all components.
    fn component_concavity(&self) -> Option<Real> {
        None
    }

    /// The function plus `weight*norm(x - center)^2/2`, up to a constant in each component, if the family has that.
    fn with_ridge(&self, _weight: &Rational, _center: &[Rational]) -> Option<Box<dyn Family>> {
        None
    }

    /// The family under a ridge. Its components differ from their mean just as these do.
    fn without_ridge(&self) -> Option<&dyn Family> {
        None
    }

    fn errors(&self) -> Option<Errors> {
        None
    }

    /// For each component, a Lipschitz constant of its gradient.
    fn smoothnesses(&self) -> Option<Vec<Real>> {
        None
    }

    /// Whether it has no function. Its `gradient` is then the operator, and its `minimizer` a zero of that.
    fn is_operator(&self) -> bool {
        false
    }

    /// Whether the gradient of every component is affine, with the matrix that `hessian` multiplies by.
    fn is_affine(&self) -> bool {
        false
    }

    /// Whether the gradient is piecewise affine in fractions that are cheap to keep exact.
    fn is_piecewise_affine(&self) -> bool {
        self.is_affine() || self.has_a_proximal_step()
    }

    /// In one dimension: points between and beyond which the function is quadratic.
    fn knots(&self) -> Option<Vec<Rational>> {
        None
    }

    /// For a convex function with kinks: the vertices of its subdifferential. A family has them everywhere or nowhere.
    fn subgradients(&self, _point: &[Rational]) -> Option<Vec<Vec<Rational>>> {
        None
    }

    /// For a continuous gradient g: an m with `dot(g(y) - g(z), y - z) >= m*norm(y - z)^2`, for all y and z in `region`
    /// that differ on these axes alone. The axes are in order.
    fn least_curvature(&self, _region: &[Real], _axes: &[usize]) -> Option<Real> {
        None
    }

    /// Whether the function surely keeps its value along every line in this direction.
    fn is_constant_along(&self, _direction: &[Rational]) -> bool {
        false
    }

    fn rough(&self) -> Option<&dyn Rough> {
        None
    }

    /// The `xstar` and the `fstar` of the problem's file.
    fn stated(&self) -> (Option<&[Rational]>, Option<&Rational>) {
        (None, None)
    }

    /// Whether `proximal_step` is offered to theorems. Otherwise it may still answer for some arguments.
    fn has_a_proximal_step(&self) -> bool {
        false
    }

    /// The u that minimises `f(u) + norm(u - point)^2/(2*step)`.
    fn proximal_step(
        &self,
        _point: &[Real],
        _step: &Real,
        _component: Option<usize>,
        _: Precision,
    ) -> Option<Vec<Real>> {
        None
    }

    /// A lower bound on the function.
    fn floor(&self, precision: Precision) -> Option<Real> {
        self.minimum(precision)
    }

    /// Whether the floor is the infimum.
    fn attains_its_floor(&self) -> bool {
        true
    }

    /// What the family knows of an assumption when `sample` draws a component. What follows from other facts, or
    /// from the minimizer, can be left unknown.
    fn fact(&self, property: Property, given: Given<'_>) -> Fact;

    /// Whether the minimum and the minimizer are the author's word.
    fn is_declared(&self) -> bool {
        false
    }

    /// Whether the function is defined only in some places.
    fn is_partial(&self) -> bool {
        false
    }

    fn notes(&self) -> &[String] {
        &[]
    }
}

/// Each family, with its own keys.
const FAMILIES: [(&str, &[&str]); 9] = [
    ("separable", &["shape", "weights"]),
    ("quadratic", &["matrices", "centers"]),
    ("max-affine", &["slopes", "offsets", "xstar"]),
    ("piecewise", &["knots", "slopes", "tails"]),
    ("interpolated", &["points", "gradients", "values", "curvature", "fstar"]),
    (
        "data",
        &[
            "file",
            "loss",
            "label",
            "drop",
            "batch",
            "keep",
            "weights",
            "keep_labels",
            "keep_totals",
            "standardize",
            "header",
            "decimal",
        ],
    ),
    ("formula", &["f", "constants"]),
    ("linear-operator", &["matrices", "centers"]),
    ("finite-sum", &["components"]),
];

/// The keys of an `interpolated` problem that has the first of them.
const OPERATOR_KEYS: &[&str] = &["operator", "constant", "points", "images"];

type Declared = Vec<(Text, Rational)>;

pub(super) fn build(spec: &ProblemSpec) -> Result<(Box<dyn Family>, Declared)> {
    let (name, keys) = spec.family.choose("family", &FAMILIES, |(name, _)| name)?;
    let class = spec.operator.as_ref().filter(|_| *name == "interpolated");
    let keys = if class.is_some() { OPERATOR_KEYS } else { keys };
    if let Some(key) = spec.family_keys().find(|key| !keys.contains(key)) {
        let error = spec.family.error(format!("a `{name}` problem has no key `{key}`"));
        return Err(error.with_help(format!("its own keys are: {}", keys.join(", "))));
    }
    let family: Box<dyn Family> = match *name {
        "separable" => Box::new(separable::Separable::new(spec)?),
        "quadratic" => Box::new(quadratic::Quadratic::new(spec)?),
        "max-affine" => Box::new(max_affine::MaxAffine::new(spec)?),
        "piecewise" => Box::new(piecewise::Piecewise::new(spec)?),
        _ if let Some(class) = class => Box::new(interpolated_operator::InterpolatedOperator::new(spec, class)?),
        "interpolated" => Box::new(interpolated::Interpolated::new(spec)?),
        "linear-operator" => Box::new(linear_operator::LinearOperator::new(spec)?),
        "finite-sum" => Box::new(finite_sum::FiniteSum::new(spec)?),
        "data" => Box::new(data::Data::new(spec)?),
        _ => return formula::Formula::new(spec).map(|(family, declared)| (Box::new(family) as _, declared)),
    };
    Ok((family, Vec::new()))
}

/// Fills a cell without locking it. A thread that waits for its parallel work takes up other work, which may need the
/// same cell.
pub(super) fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}

pub(super) fn matrix_of<'a>(width: usize, entries: impl IntoIterator<Item = &'a Rational>) -> Arc<Matrix> {
    Arc::new(Matrix::of_reals(width, entries.into_iter().map(Real::from).collect()))
}

fn largest<'a>(values: impl IntoIterator<Item = &'a Rational>) -> Rational {
    values.into_iter().map(|value| value.clone().abs()).max().unwrap_or_default()
}

pub(super) fn reals(values: &[Rational]) -> Vec<Real> {
    values.iter().map(Real::from).collect()
}

pub(super) fn rationals(vector: &[Real]) -> Option<Vec<Rational>> {
    vector.iter().map(|entry| entry.exact().cloned()).collect()
}

pub(super) fn entrywise(operation: Binary, a: &[Real], b: &[Real], precision: Precision) -> Vec<Real> {
    a.iter().zip(b).map(|(a, b)| operation.apply(a, b, precision)).collect()
}

pub(super) fn linear_form(factors: &[Rational], vector: &[Real], precision: Precision) -> Real {
    let terms = factors.iter().zip(vector).filter(|(factor, entry)| !factor.is_zero() || entry.is_undefined());
    terms.fold(Real::whole(0), |total, (factor, entry)| total.plus(&entry.times(&factor.into(), precision), precision))
}
