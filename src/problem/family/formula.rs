//! The user's own function, differentiated automatically. Nothing is proved about it.

use rug::Rational;

use super::{Declared, Family, reals};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::graph::{Function, Graph, Value};
use crate::problem::fact::Fact;
use crate::problem::read;
use crate::spec::ProblemSpec;
use crate::theorem::{ASSUMPTIONS, Property};

pub(super) struct Formula {
    function: Function,
    dimension: usize,
    minimum: Option<Rational>,
    minimizer: Option<Vec<Rational>>,
}

impl Formula {
    pub fn new(spec: &ProblemSpec) -> Result<(Self, Declared)> {
        let dimension = read::dimension(spec)?;
        let function = Function::of_point(read::required(&spec.f, "f", spec)?, dimension)?;
        let (mut family, mut declared) = (Self { function, dimension, minimum: None, minimizer: None }, Vec::new());
        let constants = || ASSUMPTIONS.iter().flat_map(|assumption| assumption.constants);
        for (name, numbers) in spec.constants.iter().flat_map(|constants| &constants.0) {
            match (&**name, constants().find(|constant| constant.name == &**name)) {
                ("xstar", _) => family.minimizer = Some(read::vector(numbers, dimension)?),
                ("fstar", _) => family.minimum = read::vector(numbers, 1)?.pop(),
                (_, Some(constant)) => {
                    read::vector(numbers, 1)?;
                    let wanted = constant.domain.description();
                    declared.push((
                        name.clone(),
                        read::such_that(numbers.anchor(), wanted, |value| constant.domain.contains(value))?,
                    ));
                }
                (_, None) => {
                    let known = constants().map(|constant| constant.name).chain(["fstar", "xstar"]);
                    return Err(name.error(format!("no assumption has a constant `{name}`")).suggesting(name, known));
                }
            }
        }
        Ok((family, declared))
    }
}

impl Family for Formula {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn value(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        self.function.apply(graph, &[point])
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        graph.gradient(point, |graph, point| self.value(graph, point, None))
    }

    fn minimum(&self, precision: Precision) -> Option<Real> {
        let at_minimizer = |point: &Vec<Rational>| {
            self.value(&mut Graph::new(precision), &point.iter().collect(), None).number().cloned()
        };
        self.minimum.as_ref().map(Real::from).or_else(|| self.minimizer.as_ref().and_then(at_minimizer))
    }

    fn minimizer(&self, _: &[Rational], _: Precision) -> Option<Vec<Real>> {
        self.minimizer.as_deref().map(reals)
    }

    fn fact(&self, _: Property, _: Option<&Rational>) -> Fact {
        Fact::Unknown
    }

    fn is_declared(&self) -> bool {
        true
    }
}
