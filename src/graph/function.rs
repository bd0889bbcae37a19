//! A formula on its own, as nodes of a graph.

use super::{Graph, Lowering, Value};
use crate::error::Result;
use crate::exact::Real;
use crate::formula::Function;

impl Function {
    /// The arguments of a user's formula must have lengths that `try_apply` has accepted.
    pub fn apply(&self, graph: &mut Graph, arguments: &[&Value]) -> Value {
        self.try_apply(graph, arguments).unwrap_or_else(|_| Real::Undefined.into())
    }

    pub fn try_apply(&self, graph: &mut Graph, arguments: &[&Value]) -> Result<Value> {
        let mut lowering = Lowering::new(graph, &self.program, Vec::new(), None);
        lowering.dimension = arguments.first().map(|first| first.len());
        lowering.unrolls = true;
        lowering.bind(arguments.iter().copied().cloned());
        lowering.term(&self.body)
    }
}
