//! A problem and its noise as expressions for the fast path. No verdict rests on this file.

use rug::Rational;

use super::Problem;
use super::fact::Fact;
use super::noise::{Noise, PARETO, SPIKE, STUDENT, along};
use crate::exact::Unary;
use crate::graph::{Draw, Graph, Objective, Value};
use crate::kernel::Oracle;
use crate::theorem::Property;

impl Problem {
    fn local_node(&self, graph: &mut Graph, point: &Value) -> Value {
        graph.sub(point, &self.shift.iter().collect())
    }

    /// A single component is the function itself.
    fn part_node<'a>(&self, component: Option<&'a Value>) -> Option<&'a Value> {
        component.filter(|index| self.components() > 1 || index.known().is_none())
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
        Oracle::minimum(self, graph.precision).map(Value::from)
    }

    fn minimizer(&self, graph: &mut Graph) -> Option<Value> {
        Oracle::minimizer(self, graph.precision).map(Value::from_iter)
    }

    fn oracle(&self) -> Option<&dyn Oracle> {
        Some(self)
    }

    fn value(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (point, component) = (self.local_node(graph, point), self.part_node(component));
        let value = self.family.value_node(graph, &point, component);
        graph.add(&value, &(&self.offset).into())
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let point = self.local_node(graph, point);
        self.family.gradient_node(graph, &point, self.part_node(component))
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
                let gradient = Objective::gradient(self, graph, point, None);
                noise.perturb_node(graph, &gradient)
            }
            None => {
                let component = graph.draw(Draw::Pick(self.components()), &[], 1);
                Objective::gradient(self, graph, point, Some(&component))
            }
        }
    }
}

impl Noise {
    fn perturb_node(&self, graph: &mut Graph, gradient: &Value) -> Value {
        if self.strength().is_zero() {
            return gradient.clone();
        }
        let dimension = gradient.len();
        let (scale, variate) = match self {
            Self::Dropout { probability } => {
                let dropped = graph.draw(Draw::Coin, &[&probability.into()], 1);
                let factor = graph.select(&dropped, &Value::whole(0), &(1u8 - probability.clone()).recip().into());
                return graph.mul(&factor, gradient);
            }
            Self::Spherical { sigma, freedom } => {
                let root = graph.unary(Unary::Sqrt, &Value::whole(dimension));
                let variate = match freedom {
                    None => graph.draw(Draw::Normal, &[], dimension),
                    Some(freedom) => {
                        let [u, v] = [(); 2].map(|()| graph.draw(Draw::Uniform, &[], dimension));
                        STUDENT.apply(graph, &[&u, &v, &freedom.into()])
                    }
                };
                (graph.div(&sigma.into(), &root), variate)
            }
            Self::Spike { sigma, direction, probability } => {
                let heads = graph.draw(Draw::Coin, &[&probability.into()], 1);
                (
                    Value::from_iter(along(direction, sigma, graph.precision)),
                    SPIKE.apply(graph, &[&heads, &probability.into()]),
                )
            }
            Self::Pareto { sigma, direction, index } => {
                let heads = graph.draw(Draw::Coin, &[&Rational::from((1, 2)).into()], 1);
                let u = graph.draw(Draw::Uniform, &[], 1);
                let variate = PARETO.apply(graph, &[&heads, &u, &index.into()]);
                (Value::from_iter(along(direction, sigma, graph.precision)), variate)
            }
        };
        let noise = graph.mul(&scale, &variate);
        graph.add(gradient, &noise)
    }
}
