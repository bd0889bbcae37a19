//! A function that answers every new query with fresh unknowns.

use std::sync::Mutex;

use crate::exact::Real;
use crate::graph::{Graph, Objective, Value};

#[derive(Clone, Debug)]
pub(super) struct Query {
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

    fn ask(&self, graph: &mut Graph, point: &Value) -> Query {
        let mut ledger = self.ledger();
        if self.has_minimizer && *point == graph.zeros(point.len()) {
            return Query { point: point.clone(), gradient: point.clone(), value: Value::whole(0) };
        }
        if let Some((_, index)) = ledger.asked.iter().find(|(asked, _)| asked == point) {
            return ledger.queries[*index].clone();
        }
        let repeated = self.repeats.iter().find(|(later, _)| *later == ledger.asked.len()).map(|(_, earlier)| *earlier);
        let index = repeated.unwrap_or_else(|| {
            let place = ledger.unknowns();
            let gradient = ledger.unknown(graph, point.len(), self.height / self.length);
            let value = ledger.unknown(graph, 1, self.height);
            ledger.places.push(place);
            ledger.queries.push(Query { point: point.clone(), gradient, value });
            ledger.queries.len() - 1
        });
        ledger.asked.push((point.clone(), index));
        ledger.queries[index].clone()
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
        1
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

    fn value(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        self.ask(graph, point).value
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, _: Option<&Value>) -> Value {
        self.ask(graph, point).gradient
    }

    fn sample(&self, graph: &mut Graph, point: &Value) -> Value {
        self.gradient(graph, point, None)
    }
}
