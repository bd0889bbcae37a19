//! Functions to minimize, with the constants that can be proved for them.
//!
//! A problem is a set of expressions, so the lanes and the precise replay run the very same function.

mod constants;
mod fact;
mod family;
mod linear;
mod noise;
mod read;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use rug::Rational;

pub(crate) use constants::{Standing, Support};
pub(crate) use family::{Examples, LOSSES, Loss, SHAPES};

use crate::error::Result;
use crate::exact::{Binary, Real, read_number};
use crate::graph::{Draw, Graph, Objective, Value};
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Property;
use fact::{Fact, PRECISION};
use family::Family;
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
        Ok(Self { family, start, shift, offset, noise, declared, height: OnceLock::new() })
    }

    /// What was left out or assumed in reading the problem's data.
    pub fn notes(&self) -> &[String] {
        self.family.notes()
    }

    /// Whether `fstar` and `xstar` are the author's word and not the family's.
    pub fn declares_its_minimum(&self) -> bool {
        self.family.is_declared()
    }

    /// Whether the function is defined only in some places, so that a spot check could stray from them.
    pub fn is_partial(&self) -> bool {
        self.family.is_partial()
    }

    fn local(&self, graph: &mut Graph, point: &Value) -> Value {
        graph.sub(point, &self.shift.iter().collect())
    }

    fn local_start(&self) -> Vec<Rational> {
        self.start.iter().zip(&self.shift).map(|(start, shift)| (start - shift).into()).collect()
    }

    /// A single component is the function itself.
    fn part<'a>(&self, component: Option<&'a Value>) -> Option<&'a Value> {
        component.filter(|index| self.components() > 1 || index.known().is_none())
    }

    fn height(&self) -> &Real {
        self.height.get_or_init(|| {
            let value = self.family.value(&mut Graph::new(PRECISION), &self.local_start().iter().collect(), None);
            value.number().cloned().unwrap_or(Real::Undefined)
        })
    }

    pub fn start_value(&self) -> Real {
        self.height().plus(&(&self.offset).into(), PRECISION)
    }
}

impl Objective for Problem {
    fn dimension(&self) -> usize {
        self.family.dimension()
    }

    fn components(&self) -> usize {
        self.family.components()
    }

    fn start(&self) -> Value {
        self.start.iter().collect()
    }

    fn minimum(&self, graph: &mut Graph) -> Option<Value> {
        let minimum = self.family.minimum(graph.precision)?;
        Some(graph.add(&minimum.into(), &(&self.offset).into()))
    }

    fn minimizer(&self, graph: &mut Graph) -> Option<Value> {
        let minimizer: Value = self.family.minimizer(&self.local_start(), graph.precision)?.into_iter().collect();
        Some(graph.add(&minimizer, &self.shift.iter().collect()))
    }

    fn value(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (point, component) = (self.local(graph, point), self.part(component));
        let mut value = self.family.value(graph, &point, component);
        if let Some(floor) =
            self.family.floor(graph.precision).filter(|_| component.is_none() && !self.family.is_declared())
        {
            value = graph.binary(Binary::AtLeast, &value, &floor.into());
        }
        graph.add(&value, &(&self.offset).into())
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let point = self.local(graph, point);
        self.family.gradient(graph, &point, self.part(component))
    }

    fn smoothness(&self) -> Option<f64> {
        match self.family.fact(Property::Smooth, None) {
            Fact::Proved(levels) if !self.is_partial() => Some(levels[0].value.f64_ends().1),
            _ => None,
        }
    }

    fn is_convex(&self) -> bool {
        matches!(self.family.fact(Property::Convex, None), Fact::Proved(_))
    }

    fn sample(&self, graph: &mut Graph, point: &Value) -> Value {
        match &self.noise {
            Some(noise) => {
                let gradient = self.gradient(graph, point, None);
                noise.perturb(graph, &gradient)
            }
            None => {
                let component = graph.draw(Draw::Pick(self.components()), &[], 1);
                self.gradient(graph, point, Some(&component))
            }
        }
    }
}
