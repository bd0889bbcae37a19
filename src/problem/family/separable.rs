//! `f_i(x) = sum_j weights[i][j] * shape(x_j)`.

use std::sync::Arc;

use rug::Rational;

use super::shape::{Bottom, Convexity, SHAPES, Shape};
use super::{Errors, Family, Minimizers, Rough, entrywise, largest, matrix_of, reals};
use crate::error::Result;
use crate::exact::{Binary, Precision, Real};
use crate::formula::Function;
use crate::graph::Matrix;
use crate::kernel::Gradient;
use crate::problem::fact::{Fact, Given, Level, PRECISION};
use crate::problem::linear::{difference, dot, mean_row};
use crate::problem::read;
use crate::spec::{ProblemSpec, Weights};
use crate::theorem::Property;

pub(super) struct Separable {
    shape: &'static Shape,
    pub(super) value: Function,
    pub(super) slope: Function,
    pub(super) proximal: Option<Function>,
    weights: Vec<Vec<Rational>>,
    pub(super) mean: Vec<Rational>,
    pub(super) table: Arc<Matrix>,
}

impl Separable {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let shape = read::required(&spec.shape, "shape", spec)?.choose("shape", &SHAPES, |shape| shape.name)?;
        let weights = match &spec.weights {
            None => vec![vec![Rational::from(1); read::dimension(spec)?]],
            Some(Weights::Column(text)) => return Err(text.error("expected a row of weights for each component")),
            Some(Weights::Rows(rows)) if rows.is_empty() => return Err(spec.family.error("`weights` is empty")),
            Some(Weights::Rows(rows)) => {
                rows.iter().flatten().try_for_each(|text| read::such_that(text, "positive", |w| *w > 0).map(drop))?;
                rows.iter().map(|row| read::row(row, rows[0].len().max(1), &spec.family)).collect::<Result<Vec<_>>>()?
            }
        };
        let [value, slope] = [shape.value, shape.slope].map(|formula| Function::builtin(&["t"], formula));
        let (mean, table) = (mean_row(&weights), matrix_of(weights[0].len(), weights.iter().flatten()));
        let proximal = shape.proximal.map(|formula| Function::builtin(&["t", "h"], formula));
        Ok(Self { shape, value, slope, proximal, weights, mean, table })
    }

    fn weights_of(&self, component: Option<usize>) -> Vec<Real> {
        reals(component.map_or(&self.mean, |component| &self.weights[component]))
    }

    /// `L0` and `L1` where the largest weight is `weight`.
    fn relaxed(&self, weight: Rational, growth: Option<&Rational>) -> Fact {
        let Shape { curvature: (curvature, sharp), growth: (own_growth, sharp_growth), .. } = *self.shape;
        let levels = match growth.filter(|growth| self.shape.name == "quartic" && growth.is_positive()) {
            // 3t^2 - b*t^3 peaks at 4/b^2.
            Some(growth) => [(weight * 4u8 / growth.clone().square(), true), (growth.clone(), false)],
            None => [(weight * curvature, sharp), (own_growth.into(), sharp_growth)],
        };
        Fact::Proved(levels.map(Level::from).into())
    }

    fn smooth(&self, weight: Rational) -> Fact {
        match self.shape.growth.0 {
            (0, _) => Fact::exactly(weight * self.shape.curvature.0),
            _ => Fact::Impossible("the curvature is unbounded"),
        }
    }

    fn strongly_convex<'a>(&self, weights: impl Iterator<Item = &'a Rational>) -> Fact {
        match weights.min().filter(|_| self.shape.convexity == Convexity::Strong) {
            Some(least) => Fact::exactly(least),
            None => Fact::Impossible("the curvature has no positive lower bound"),
        }
    }

    /// For each coordinate, the mean over the components of its squared weight.
    fn mean_squares(&self) -> Vec<Rational> {
        mean_row(&Vec::from_iter(self.weights.iter().map(|row| row.iter().map(|w| w.clone().square()).collect())))
    }

    /// All components vanish together, so the noise is at most a multiple of the gradient.
    fn affine_variance(&self, growth: Option<&Rational>) -> Fact {
        let ratios = self.mean_squares().into_iter().zip(&self.mean).map(|(square, mean)| square / mean / mean - 1u8);
        let least = Real::from(ratios.max().unwrap_or_default()).sqrt(PRECISION);
        match growth.is_none_or(|growth| least.surely_at_most(&growth.into())) {
            true => Fact::all_safely([Real::whole(0), least]),
            false => Fact::Unknown,
        }
    }

    /// The steepest slope times `size`.
    fn steepest(&self, size: &Real, otherwise: &'static str) -> Fact {
        match self.shape.steepest {
            _ if size.is(0) => Fact::exactly(Real::whole(0)),
            Some(slope) => Fact::exactly(Function::constant(slope, PRECISION).times(size, PRECISION)),
            None => Fact::Impossible(otherwise),
        }
    }
}

/// `c1`, where component i's gradient is the full one times `weights[i]/mean`, by Kantorovich's inequality.
pub(super) fn alignment(weights: &[Vec<Rational>]) -> Fact {
    let mean = mean_row(weights);
    let cosine = |row: &Vec<Rational>| {
        let ratios = || row.iter().zip(&mean).map(|(own, mean)| Rational::from(own / mean));
        let (least, most) = (ratios().min().unwrap_or_default(), ratios().max().unwrap_or_default());
        let geometric = Real::from(least.clone() * &most).sqrt(PRECISION);
        geometric.over(&((least + most) / 2u8).into(), PRECISION)
    };
    let cosines: Vec<Real> = weights.iter().map(cosine).collect();
    Fact::safely(Real::sum(&cosines, PRECISION).over(&Real::whole(weights.len()), PRECISION))
}

/// `c2` for the same. No larger value holds everywhere, but one may hold along the runs.
pub(super) fn balance(weights: &[Vec<Rational>]) -> Fact {
    let ratio = |axis: usize| {
        let column = || weights.iter().map(|row| &row[axis]);
        column().min().cloned().unwrap_or_default() / largest(column())
    };
    Fact::safely((0..weights[0].len()).map(ratio).min().unwrap_or_default())
}

impl Family for Separable {
    fn dimension(&self) -> usize {
        self.mean.len()
    }

    fn components(&self) -> usize {
        self.weights.len()
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        Real::dot(&self.weights_of(component), &self.value.at(&[point], precision), precision)
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        entrywise(Binary::Mul, &self.weights_of(component), &self.slope.at(&[point], precision), precision).into()
    }

    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        let rates = self.slope.rates(&[point], direction, precision);
        entrywise(Binary::Mul, &self.weights_of(component), &rates, precision)
    }

    fn minimum(&self, _: Precision) -> Option<Real> {
        Some(Real::whole(0))
    }

    fn minimizer(&self, start: &[Rational]) -> Option<Vec<Real>> {
        let nearest = |start: &Rational| match self.shape.bottom {
            Bottom::Zero | Bottom::Periodic => Some(Real::whole(0)),
            Bottom::PlusOrMinusOne => Some(Real::whole(if start.is_negative() { -1 } else { 1 })),
            Bottom::Nowhere => None,
        };
        start.iter().map(nearest).collect()
    }

    fn minimizers(&self) -> Minimizers<'_> {
        if self.shape.bottom == Bottom::Zero { Minimizers::One } else { Minimizers::Unknown }
    }

    fn component_infimum(&self, _: usize, _: Precision) -> Option<Real> {
        Some(Real::whole(0))
    }

    fn component_concavity(&self) -> Option<Real> {
        let heaviest = largest(self.weights.iter().flatten());
        Some(Function::constant(self.shape.concavity.0, PRECISION).times(&heaviest.into(), PRECISION))
    }

    fn errors(&self) -> Option<Errors> {
        let steepest = Function::constant(self.shape.steepest?, PRECISION);
        let error = |row: &Vec<Rational>| Real::norm(&reals(&difference(row, &self.mean)), PRECISION);
        Some(self.weights.iter().map(|row| error(row).times(&steepest, PRECISION)).collect())
    }

    fn smoothnesses(&self) -> Option<Vec<Real>> {
        self.weights.iter().map(|row| self.smooth(largest(row)).level().cloned()).collect()
    }

    fn is_affine(&self) -> bool {
        self.shape.name == "quadratic"
    }

    fn has_a_proximal_step(&self) -> bool {
        self.proximal.is_some()
    }

    fn proximal_step(
        &self,
        point: &[Real],
        step: &Real,
        component: Option<usize>,
        precision: Precision,
    ) -> Option<Vec<Real>> {
        let steps = Vec::from_iter(self.weights_of(component).iter().map(|weight| weight.times(step, precision)));
        Some(self.proximal.as_ref()?.at(&[point, &steps], precision))
    }

    fn least_curvature(&self, region: &[Real], axes: &[usize]) -> Option<Real> {
        let seconds = self.hessian(region, &vec![Real::whole(1); region.len()], None, PRECISION);
        let concavity = Function::constant(self.shape.concavity.0, PRECISION);
        let least = |&axis: &usize| match &seconds[axis] {
            Real::Undefined => concavity.times(&(-self.mean[axis].clone()).into(), PRECISION),
            second => second.clone(),
        };
        axes.iter().map(least).reduce(|a, b| Binary::Min.apply(&a, &b, PRECISION))
    }

    fn rough(&self) -> Option<&dyn Rough> {
        Some(self)
    }

    fn fact(&self, property: Property, given: Given<'_>) -> Fact {
        let least = || self.mean.iter().min().cloned().unwrap_or_default();
        let all = || self.weights.iter().flatten();
        match property {
            Property::Minimizer if self.shape.bottom == Bottom::Nowhere => {
                Fact::Impossible("the infimum is not attained")
            }
            // A shape with bounded curvature has the most of it at its minimum.
            Property::Smooth | Property::ErrorBound | Property::QuadraticCap => self.smooth(largest(&self.mean)),
            Property::ComponentsSmooth => self.smooth(largest(all())),
            Property::CoordinateSmooth => self.smooth(self.mean.iter().sum()),
            Property::RelaxedSmooth => self.relaxed(largest(&self.mean), given[1]),
            Property::ComponentsRelaxedSmooth => self.relaxed(largest(all()), given[1]),
            Property::Convex | Property::ComponentsConvex => {
                Fact::holds_if(self.shape.convexity >= Convexity::Convex, "this shape is not convex")
            }
            Property::StronglyConvex => self.strongly_convex(self.mean.iter()),
            Property::ComponentsStronglyConvex => self.strongly_convex(all()),
            Property::Pl if self.shape.convexity != Convexity::Strong => {
                Fact::Impossible("the gradient gets arbitrarily small against the gap")
            }
            Property::BoundedGradient => {
                self.steepest(&Real::norm(&reals(&self.mean), PRECISION), "the gradient is unbounded")
            }
            Property::BoundedSamples => self.steepest(&largest(all()).into(), "the gradient is unbounded"),
            Property::BoundedVariance => {
                let errors = self.weights.iter().map(|row| difference(row, &self.mean));
                let variance = errors.map(|error| dot(&error, &error)).sum::<Rational>() / self.weights.len();
                self.steepest(&Real::from(variance).sqrt(PRECISION), "the components' gradients differ without bound")
            }
            Property::WeaklyConvex => {
                let (concavity, sharp) = self.shape.concavity;
                let value = Function::constant(concavity, PRECISION).times(&largest(&self.mean).into(), PRECISION);
                Fact::Proved(vec![Level { value, sharp }])
            }
            Property::QuasarConvex if self.shape.convexity == Convexity::Nonconvex => {
                Fact::Impossible("the slope toward the minimizer gets arbitrarily small against the gap")
            }
            Property::QuadraticGrowth if self.shape.name == "ripple" => Fact::safely(least()),
            Property::QuadraticGrowth if self.shape.bottom == Bottom::PlusOrMinusOne => Fact::exactly(least() / 2u8),
            Property::QuadraticGrowth if self.shape.bottom == Bottom::Periodic => Fact::Unknown,
            Property::RestrictedSecant | Property::QuadraticGrowth => self.strongly_convex(self.mean.iter()),
            Property::AverageSmooth => self.smooth(1.into()).exactly_implying(|curvature| {
                Real::from(largest(&self.mean_squares())).sqrt(PRECISION).times(curvature, PRECISION)
            }),
            Property::ComponentsBoundedGradient => {
                let longest = self.weights.iter().map(|row| dot(row, row)).max().unwrap_or_default();
                self.steepest(&Real::from(longest).sqrt(PRECISION), "the gradient is unbounded")
            }
            Property::AffineVariance => self.affine_variance(given[1]),
            Property::Aligned => alignment(&self.weights),
            Property::Balanced => balance(&self.weights),
            Property::ComponentsBoundedBelow => Fact::exactly(Real::whole(0)),
            _ => Fact::Unknown,
        }
    }
}
