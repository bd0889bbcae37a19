//! Functions to minimize, with the constants that can be proved for them.
//!
//! Each function is written twice: in exact numbers for the kernel, and as expressions for the lanes.

mod constants;
mod fact;
mod family;
mod linear;
mod lowered;
mod noise;
mod read;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

use rug::Rational;

pub(crate) use constants::{Contradiction, Standing, Support};
pub(crate) use family::{Examples, LOSSES, Loss, SHAPES};

use crate::error::Result;
use crate::exact::{Binary, Precision, Real, read_number};
use crate::kernel::{Draws, Gradient, Oracle};
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Assumption;
use fact::{Fact, PRECISION};
use family::{Family, entrywise, reals};
use noise::Noise;

pub(crate) struct Problem {
    family: Box<dyn Family>,
    start: Vec<Rational>,
    /// The problem is `family(x - shift) + offset`.
    shift: Vec<Rational>,
    offset: Rational,
    noise: Option<Noise>,
    /// Constants that the author of a `formula` problem vouches for.
    declared: Vec<(Text, Rational)>,
    /// The family's value at the start.
    height: OnceLock<Real>,
    /// The family's minimizer for this start.
    minimizer: OnceLock<Option<Vec<Real>>>,
}

impl Problem {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let (family, declared) = family::build(spec)?;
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
        let offset = spec.offset.as_ref().map(read_number).transpose()?.unwrap_or_default();
        let noise = spec.noise.as_ref().map(|noise| Noise::new(noise, dimension)).transpose()?;
        Ok(Self { family, start, shift, offset, noise, declared, height: OnceLock::new(), minimizer: OnceLock::new() })
    }

    /// What was left out or assumed in reading the problem's data.
    pub fn notes(&self) -> &[String] {
        self.family.notes()
    }

    /// What follows from a declared `fstar` or `xstar` is no better than they are.
    fn takes_on_trust(&self, assumption: &Assumption) -> bool {
        self.family.is_declared() && assumption.concerns_the_minimum()
    }

    /// Whether the function is defined only in some places, so that a spot check could stray from them.
    pub fn is_partial(&self) -> bool {
        self.family.is_partial()
    }

    pub fn dimension(&self) -> usize {
        self.family.dimension()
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

    pub fn start_value(&self) -> Real {
        self.height().plus(&(&self.offset).into(), PRECISION)
    }
}

impl Oracle for Problem {
    fn start(&self) -> &[Rational] {
        &self.start
    }

    fn components(&self) -> usize {
        self.family.components()
    }

    fn minimum(&self, precision: Precision) -> Option<Real> {
        Some(self.family.minimum(precision)?.plus(&(&self.offset).into(), precision))
    }

    fn minimizer(&self, precision: Precision) -> Option<Vec<Real>> {
        let local = self.minimizer.get_or_init(|| self.family.minimizer(&self.local_start()));
        Some(entrywise(Binary::Add, local.as_ref()?, &reals(&self.shift), precision))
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
        let Fact::Proved(levels) = self.fact(assumption.property, constants.get(1).copied()) else { return false };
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
