//! Functions to minimize and operators, with the constants that can be proved for them.
//!
//! Each function is written twice: in exact numbers for the kernel, and as expressions for the lanes.

mod compressor;
mod constants;
mod curvature;
mod fact;
mod family;
mod linear;
mod lowered;
mod network;
mod noise;
mod polyhedral;
mod read;
mod regions;
mod regularizer;
mod resolvent;
mod solution;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

use rug::Rational;

pub(crate) use constants::{Contradiction, REGULARIZER_NOT_ASSUMED, Standing, Support};
pub(crate) use family::{Examples, LOSSES, Loss, SHAPES};

use crate::error::Result;
use crate::exact::{Binary, Precision, Real, read_number};
use crate::formula::Builtin;
use crate::kernel::{self, Draws, Gradient, Oracle};
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Assumption;
use compressor::Compressor;
use fact::{Fact, PRECISION};
use family::{Family, Minimizers, Ridge, cached, entrywise, linear_form, reals};
use network::Network;
use noise::Noise;
use regularizer::SecondTerm;
use resolvent::Affine;
use solution::Solution;

pub(crate) struct Problem {
    family: Box<dyn Family>,
    start: Vec<Rational>,
    /// The problem is `family(x - shift) + offset`.
    shift: Vec<Rational>,
    offset: Rational,
    noise: Option<Noise>,
    /// It is not shifted.
    regularizer: Option<SecondTerm>,
    compressor: Compressor,
    /// None if every node takes the mean of all.
    network: Option<Network>,
    /// Constants that the author of a `formula` problem vouches for.
    declared: Vec<(Text, Rational)>,
    /// The family's value at the start.
    height: OnceLock<Real>,
    /// The family's minimizer for this start.
    minimizer: OnceLock<Option<Vec<Real>>>,
    /// That of the whole objective, if there is a regularizer.
    solution: OnceLock<Solution>,
    affine: OnceLock<Affine>,
}

impl Problem {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let (mut family, declared) = family::build(spec)?;
        let dimension = family.dimension();
        let zeros = || vec![Rational::new(); dimension];
        let start = match &spec.x0 {
            Some(start) => read::vector(start, dimension)?,
            None if spec.file.is_some() => zeros(),
            None => return Err(spec.family.error("this problem needs a start, `x0`")),
        };
        if let Some(dim) = spec.dim.as_ref().filter(|_| read::dimension(spec).is_ok_and(|given| given != dimension)) {
            return Err(dim.error(format!("the rest of this problem has dimension {dimension}")));
        }
        let shift = spec.shift.as_ref().map_or_else(|| Ok(zeros()), |shift| read::vector(shift, dimension))?;
        let ridge = spec.ridge.as_ref().map(|weight| read::such_that(weight, "nonnegative", |weight| *weight >= 0));
        let ridge = ridge.transpose()?.filter(Rational::is_positive);
        if let Some(weight) = &ridge {
            family = Box::new(Ridge::new(family, weight.clone(), &shift));
        }
        let offset = spec.offset.as_ref().map(read_number).transpose()?.unwrap_or_default();
        let noise = spec.noise.as_ref().map(|noise| Noise::new(noise, dimension)).transpose()?;
        let regularizer = SecondTerm::new(spec, dimension)?;
        let compressor =
            spec.compressor.as_ref().map_or(Ok(Compressor::Identity), |own| Compressor::new(own, dimension))?;
        let network = spec.network.as_ref().map(|network| Network::new(network, family.components())).transpose()?;
        let (height, minimizer, solution, affine) = Default::default();
        let problem = Self {
            family,
            start,
            shift,
            offset,
            noise,
            regularizer,
            compressor,
            network,
            declared,
            height,
            minimizer,
            solution,
            affine,
        };
        let is_a_sum = problem.regularizer.is_some() || ridge.is_some();
        let names_a_minimizer =
            problem.family.subgradients(&problem.start).is_some() && (spec.xstar.is_some() || !is_a_sum);
        if names_a_minimizer && problem.minimizer(PRECISION).is_none() {
            let place = spec.xstar.as_ref().map_or(&spec.family, |point| point.anchor());
            let (what, help) = match is_a_sum {
                false => ("function", "zero must be a convex combination of the slopes that are active there"),
                true => {
                    ("sum", "with a regularizer or a ridge, `xstar` names a minimizer of the sum, and is not shifted")
                }
            };
            let error = place.error(format!("`xstar` (zero unless given) is not a minimizer of this {what}"));
            return Err(error.with_help(help));
        }
        Ok(problem)
    }

    /// What was left out or assumed in reading the problem's data.
    pub fn notes(&self) -> &[String] {
        self.family.notes()
    }

    /// Why it lacks a function of the language, in as much detail as its family has.
    pub fn why_it_lacks(&self, builtin: Builtin) -> Option<String> {
        let cause = self.lacks(builtin)?;
        let is_of_the_minimum = matches!(builtin, Builtin::Minimum | Builtin::Minimizer | Builtin::Nearest);
        let detail = (is_of_the_minimum && self.regularizer.is_none()).then(|| self.family.why_no_minimizer());
        Some(detail.flatten().unwrap_or_else(|| cause.to_owned()))
    }

    /// What follows from a declared `fstar` or `xstar` is no better than they are.
    fn takes_on_trust(&self, assumption: &Assumption) -> bool {
        self.family.is_declared() && assumption.concerns_the_minimum()
    }

    /// Whether the function is defined only in some places, so that a spot check could stray from them.
    pub fn is_partial(&self) -> bool {
        self.family.is_partial() || matches!(self.regularizer, Some(SecondTerm::Interpolated(_)))
    }

    pub fn dimension(&self) -> usize {
        self.family.dimension()
    }

    /// Whether a sample is the whole gradient with noise, and not the gradient of one component.
    pub fn has_noise(&self) -> bool {
        self.noise.is_some()
    }

    pub fn components(&self) -> usize {
        self.family.components()
    }

    fn local<'a>(&self, point: &'a [Real], precision: Precision) -> Cow<'a, [Real]> {
        match self.shift.iter().all(Rational::is_zero) {
            true => point.into(),
            false => entrywise(Binary::Sub, point, &reals(&self.shift), precision).into(),
        }
    }

    fn local_start(&self) -> Vec<Rational> {
        self.start.iter().zip(&self.shift).map(|(start, shift)| (start - shift).into()).collect()
    }

    /// A single component is the function itself.
    fn part(&self, component: Option<usize>) -> Option<usize> {
        component.filter(|_| self.components() > 1)
    }

    fn height(&self) -> &Real {
        self.height.get_or_init(|| self.family.value(&reals(&self.local_start()), None, PRECISION))
    }

    /// The objective at the start. An operator has none.
    pub fn start_value(&self) -> Real {
        self.height().plus(&(&self.offset).into(), PRECISION).plus(&self.start_penalty(), PRECISION)
    }

    fn start_penalty(&self) -> Real {
        self.regularizer().map_or(Real::whole(0), |regularizer| regularizer.penalty(&reals(&self.start), PRECISION))
    }

    /// A minimizer of f alone.
    fn free_minimizer(&self, precision: Precision) -> Option<Vec<Real>> {
        let local = cached(&self.minimizer, || self.family.minimizer(&self.local_start()));
        Some(self.global(local.as_ref()?, precision))
    }

    fn global(&self, local: &[Real], precision: Precision) -> Vec<Real> {
        entrywise(Binary::Add, local, &reals(&self.shift), precision)
    }

    fn solution(&self) -> Option<&Solution> {
        self.regularizer.as_ref().map(|regularizer| cached(&self.solution, || self.solve(regularizer)))
    }

    fn minimizers(&self) -> Minimizers<'_> {
        if self.regularizer.is_some() { Minimizers::Unknown } else { self.family.minimizers() }
    }

    fn has_a_resolvent(&self) -> bool {
        self.family.has_a_proximal_step() || (self.family.is_affine() && self.dimension() <= resolvent::MAX_DIMENSION)
    }
}

impl Oracle for Problem {
    fn start(&self) -> &[Rational] {
        &self.start
    }

    fn components(&self) -> usize {
        self.family.components()
    }

    fn lacks(&self, builtin: Builtin) -> Option<&'static str> {
        const NO_F: &str = "it is an operator, with `op` and no f";
        let unknown =
            if self.family.is_declared() { "declare it under `constants`" } else { "none could be certified" };
        let (is_lacking, cause) = match builtin {
            _ if builtin.needs_a_function() && self.family.is_operator() => (true, NO_F),
            Builtin::Minimum | Builtin::Infimum | Builtin::ComponentInfimum if self.family.is_operator() => {
                (true, NO_F)
            }
            Builtin::Minimum => (self.minimum(Precision::BASE).is_none(), unknown),
            Builtin::Minimizer => (self.minimizer(Precision::BASE).is_none(), unknown),
            Builtin::Nearest if self.lacks(Builtin::Minimizer).is_some() => (true, "it has no known minimizer"),
            Builtin::Nearest => (matches!(self.minimizers(), Minimizers::Unknown), "not all its minimizers are known"),
            Builtin::Infimum => (self.infimum(None, Precision::BASE).is_none(), "the infimum of f is not known"),
            Builtin::ComponentInfimum => {
                (self.infimum(Some(0), Precision::BASE).is_none(), "the infima of its components are not known")
            }
            Builtin::ProxF | Builtin::Resolvent => (
                !self.has_a_resolvent(),
                "it has no closed form. Quadratics, linear operators, least squares, piecewise functions and the \
                 Huber shape have one",
            ),
            Builtin::Project => {
                (self.regularizer.as_ref().is_some_and(|own| !own.is_a_set()), "its regularizer is no set")
            }
            Builtin::Lmo => (!matches!(self.diameter(), Fact::Proved(_)), "its set is unbounded"),
            _ => return None,
        };
        is_lacking.then_some(cause)
    }

    fn minimum(&self, precision: Precision) -> Option<Real> {
        match self.solution() {
            Some(solution) => solution.minimum.clone(),
            None => Some(self.family.minimum(precision)?.plus(&(&self.offset).into(), precision)),
        }
    }

    fn minimizer(&self, precision: Precision) -> Option<Vec<Real>> {
        self.solution().map_or_else(|| self.free_minimizer(precision), |solution| solution.minimizer.clone())
    }

    fn has_one_minimizer(&self) -> bool {
        matches!(self.minimizers(), Minimizers::One)
    }

    fn nearest(&self, point: &[Real], precision: Precision) -> Option<Vec<Real>> {
        let minimizer = self.minimizer(precision)?;
        let Minimizers::Flat { projector, .. } = self.minimizers() else { return Some(minimizer) };
        let away = entrywise(Binary::Sub, point, &minimizer, precision);
        let along = Vec::from_iter(projector.0.iter().map(|row| linear_form(row, &away, precision)));
        Some(entrywise(Binary::Add, &minimizer, &along, precision))
    }

    fn infimum(&self, component: Option<usize>, precision: Precision) -> Option<Real> {
        let infimum = match self.part(component) {
            Some(component) => self.family.component_infimum(component, precision),
            // A declared minimum is that of the whole objective.
            None if self.family.is_declared() && self.regularizer.is_some() => None,
            None => self.family.minimum(precision),
        };
        Some(infimum?.plus(&(&self.offset).into(), precision))
    }

    fn resolvent(
        &self,
        point: &[Real],
        step: &Real,
        component: Option<usize>,
        precision: Precision,
    ) -> Option<Vec<Real>> {
        let (point, component) = (self.local(point, precision), self.part(component));
        let local = match self.family.has_a_proximal_step() {
            true => self.family.proximal_step(&point, step, component, precision)?,
            false => self.affine(component).resolvent(&point, step, precision),
        };
        Some(self.global(&local, precision))
    }

    fn regularizer(&self) -> Option<&dyn kernel::Regularizer> {
        self.regularizer.as_ref().map(SecondTerm::exact)
    }

    fn compress(&self, vector: &[Real], draws: &mut Draws, precision: Precision) -> Vec<Real> {
        self.compressor.apply(vector, draws, precision)
    }

    fn weight(&self, row: usize, column: usize) -> Rational {
        self.network.as_ref().map_or_else(|| (1, self.components()).into(), |own| own.weights.0[row][column].clone())
    }

    /// A proved floor narrows the enclosure, so that `f(x) - fstar` is surely nonnegative.
    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        let mut value = self.family.value(&self.local(point, precision), self.part(component), precision);
        if self.part(component).is_none()
            && !self.family.is_declared()
            && let Some(floor) = self.family.floor(precision)
        {
            value = Binary::Max.apply(&value, &floor, precision);
        }
        value.plus(&(&self.offset).into(), precision)
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        self.family.gradient(&self.local(point, precision), self.part(component), precision)
    }

    fn hessian(&self, point: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        self.family.hessian(&self.local(point, precision), direction, self.part(component), precision)
    }

    fn has_noise(&self) -> bool {
        self.noise.is_some()
    }

    fn perturb(&self, gradient: Vec<Real>, draws: &mut Draws, precision: Precision) -> Vec<Real> {
        self.noise.iter().fold(gradient, |gradient, noise| noise.perturb(gradient, draws, precision))
    }

    fn proves(&self, assumption: &Assumption, constants: &[&Rational]) -> bool {
        let given = std::array::from_fn(|position| constants.get(position).copied());
        let Fact::Proved(levels) = self.fact(assumption.property, given) else { return false };
        let mut triples = assumption.constants.iter().zip(constants).zip(&levels);
        !self.takes_on_trust(assumption)
            && levels.len() >= constants.len()
            && triples.all(|((constant, given), level)| level.implies(given, constant.safe))
    }

    fn declares_its_minimum(&self) -> bool {
        self.family.is_declared()
    }

    fn cost(&self, component: Option<usize>) -> usize {
        self.family.cost(self.part(component))
    }
}
