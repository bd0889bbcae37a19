//! A function that answers every new query with fresh unknowns.

use std::sync::Mutex;

use rug::Rational;

use crate::exact::Real;
use crate::formula::Builtin;
use crate::graph::{Draw, Graph, Objective, Value};

/// What one component, counted from 0, answers at a point.
#[derive(Clone, Debug)]
pub(super) struct Query {
    pub component: usize,
    pub point: Value,
    pub gradient: Value,
    pub value: Value,
}

/// The unknowns of a program, which are the inputs of its graph, and the queries so far.
#[derive(Default)]
pub(super) struct Ledger {
    pub inputs: Vec<Value>,
    pub queries: Vec<Query>,
    /// For each query, where its gradient starts among the unknowns. Its value follows.
    pub places: Vec<usize>,
    /// Each point asked about, with the query that answers for it.
    asked: Vec<(Value, usize)>,
}

impl Ledger {
    pub fn unknowns(&self) -> usize {
        self.inputs.iter().map(Value::len).sum()
    }

    /// A new unknown, of about this size.
    pub fn unknown(&mut self, graph: &mut Graph, len: usize, scale: f64) -> Value {
        self.inputs.push(graph.input(len));
        graph.mul(&Real::from_f64(scale).into(), &self.inputs[self.inputs.len() - 1])
    }
}

pub(super) struct Oracle {
    pub start: Value,
    pub has_minimizer: bool,
    /// Each component's gradient at the origin, if that is the minimizer. They sum to zero.
    pub pulls: Vec<Value>,
    /// The size of the two-point noise along the first axis, if there is any.
    pub noise: Option<Value>,
    /// The typical sizes of distances and of values.
    pub length: f64,
    pub height: f64,
    /// Pairs `(later, earlier)` of queries that are at one point, though their formulas differ. `later` counts all
    /// the points asked about.
    pub repeats: Vec<(usize, usize)>,
    pub ledger: Mutex<Ledger>,
}

impl Oracle {
    pub fn ledger(&self) -> std::sync::MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub fn at_the_minimizer(&self, graph: &mut Graph, component: usize) -> Query {
        Query {
            component,
            point: graph.zeros(self.dimension()),
            gradient: self.pulls[component].clone(),
            value: Value::whole(0),
        }
    }

    fn ask(&self, graph: &mut Graph, point: &Value, component: usize) -> Query {
        if self.has_minimizer && *point == graph.zeros(point.len()) {
            return self.at_the_minimizer(graph, component);
        }
        let mut ledger = self.ledger();
        let is_known =
            |(asked, index): &&(Value, usize)| asked == point && ledger.queries[*index].component == component;
        if let Some((_, index)) = ledger.asked.iter().find(is_known) {
            return ledger.queries[*index].clone();
        }
        let repeated = self.repeats.iter().find(|(later, _)| *later == ledger.asked.len()).map(|(_, earlier)| *earlier);
        let index = repeated.unwrap_or_else(|| {
            let place = ledger.unknowns();
            let gradient = ledger.unknown(graph, point.len(), self.height / self.length);
            let value = ledger.unknown(graph, 1, self.height);
            ledger.places.push(place);
            ledger.queries.push(Query { component, point: point.clone(), gradient, value });
            ledger.queries.len() - 1
        });
        ledger.asked.push((point.clone(), index));
        ledger.queries[index].clone()
    }

    /// A part of one component's answer, or its mean over all. It is undefined for a component that is not known.
    fn answer(&self, graph: &mut Graph, point: &Value, component: Option<&Value>, part: fn(Query) -> Value) -> Value {
        let count = self.components();
        let Some(component) = component else {
            let weight = Value::from(Rational::from((1, count)));
            let parts = Vec::from_iter((0..count).map(|own| (weight.clone(), part(self.ask(graph, point, own)))));
            return graph.weighted_sum(parts);
        };
        let index = component
            .number()
            .and_then(|index| index.integer()?.to_usize())
            .filter(|index| (1..=count).contains(index));
        index.map_or(Real::Undefined.into(), |index| part(self.ask(graph, point, index - 1)))
    }

    fn perturbed(&self, graph: &mut Graph, gradient: Value) -> Value {
        let Some(size) = &self.noise else { return gradient };
        let heads = graph.draw(Draw::Coin, &[&Rational::from((1, 2)).into()], 1);
        let along = |sign: i8| {
            Value::from_iter((0..gradient.len()).map(|axis| Rational::from(if axis == 0 { sign } else { 0 })))
        };
        let direction = graph.select(&heads, &along(1), &along(-1));
        let noise = graph.mul(size, &direction);
        graph.add(&gradient, &noise)
    }

    /// The number of the point asked about that made a query.
    pub fn asker(&self, query: usize) -> usize {
        self.ledger().asked.iter().position(|(_, index)| *index == query).unwrap_or(0)
    }
}

impl Objective for Oracle {
    fn dimension(&self) -> usize {
        self.start.len()
    }

    fn components(&self) -> usize {
        self.pulls.len()
    }

    fn start(&self) -> Value {
        self.start.clone()
    }

    fn minimum(&self, _: &mut Graph) -> Option<Value> {
        Some(Value::whole(0))
    }

    fn minimizer(&self, graph: &mut Graph) -> Option<Value> {
        Some(graph.zeros(self.dimension()))
    }

    fn value(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.answer(graph, point, component, |query| query.value)
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.answer(graph, point, component, |query| query.gradient)
    }

    fn sample(&self, graph: &mut Graph, point: &Value) -> Value {
        let component = self.noise.is_none().then(|| graph.draw(Draw::Pick(self.components()), &[], 1));
        let gradient = self.gradient(graph, point, component.as_ref());
        self.perturbed(graph, gradient)
    }

    fn further(&self, graph: &mut Graph, builtin: Builtin, args: &[Value]) -> Option<Value> {
        Some(match builtin {
            Builtin::WorkerSample => {
                let gradient = self.gradient(graph, &args[0], Some(&args[1]));
                self.perturbed(graph, gradient)
            }
            Builtin::Prox | Builtin::Project | Builtin::Compress => args[0].clone(),
            Builtin::Regularizer | Builtin::Infimum => Value::whole(0),
            Builtin::Nearest => graph.zeros(self.dimension()),
            Builtin::Weight => Rational::from((1, self.components())).into(),
            _ => return None,
        })
    }
}
