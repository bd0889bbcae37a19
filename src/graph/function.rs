//! A formula on its own, as a function of named arguments: a shape, a loss, or a user's objective.

use super::{Graph, Lowering, Value};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::formula::Kind;
use crate::formula::{Checker, Program, Resolver, Term, Type};
use crate::spec::Text;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    program: Program,
    body: Term,
}

impl Function {
    /// One of the crate's own formulas, which acts entry by entry.
    pub fn builtin(arguments: &[&str], formula: &str) -> Self {
        let mut resolver = Resolver::new(Vec::new());
        let body = resolver.with_arguments(&Text::standalone("formula", formula), arguments.iter().copied());
        Self { body: body.expect("the crate's own formulas are valid"), program: resolver.program }
    }

    /// The value of one of the crate's own formulas that has no arguments.
    pub fn constant(formula: &str, precision: Precision) -> Real {
        let value = Self::builtin(&[], formula).apply(&mut Graph::new(precision), &[]);
        value.number().cloned().unwrap_or(Real::Undefined)
    }

    /// A user's formula for a number, in a vector `x` of `dimension` entries.
    pub fn of_point(formula: &Text, dimension: usize) -> Result<Self> {
        let mut resolver = Resolver::new(Vec::new());
        let body = resolver.with_arguments(formula, ["x"].into_iter())?;
        let function = Self { body, program: resolver.program };
        let uses = function.program.uses(&function.body);
        if !uses.is_constant() || uses.needs_problem() {
            return Err(formula.error("a problem's formula may use only `x`, `d` and the mathematical functions"));
        }
        if !function.body.contains(&Kind::Bound(0)) {
            return Err(formula.error("this formula does not depend on `x`"));
        }
        Checker::new(&function.program, Vec::new(), vec![Type::Vector]).expect(&function.body, &[Type::Number])?;
        let mut graph = Graph::new(Precision::BASE);
        let point = graph.input(dimension);
        function.try_apply(&mut graph, &[&point])?;
        Ok(function)
    }

    /// The arguments of a user's formula must have the lengths that it was checked for.
    pub fn apply(&self, graph: &mut Graph, arguments: &[&Value]) -> Value {
        self.try_apply(graph, arguments).unwrap_or_else(|_| Real::Undefined.into())
    }

    fn try_apply(&self, graph: &mut Graph, arguments: &[&Value]) -> Result<Value> {
        let mut lowering = Lowering::new(graph, &self.program, Vec::new(), None);
        lowering.dimension = arguments.first().map(|first| first.len());
        (lowering.bound, lowering.unrolls) = (arguments.iter().copied().cloned().collect(), true);
        lowering.term(&self.body)
    }
}
