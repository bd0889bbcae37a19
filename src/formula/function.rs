//! A formula on its own, as a function of named arguments: a shape, a loss, or a user's objective.

use super::{Checker, Kind, Program, Resolver, Term, Type};
use crate::error::Result;
use crate::spec::Text;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub program: Program,
    pub body: Term,
}

impl Function {
    /// One of the crate's own formulas, which acts entry by entry.
    pub fn builtin(arguments: &[&str], formula: &str) -> Self {
        let mut resolver = Resolver::new(Vec::new());
        let body = resolver.with_arguments(&Text::standalone("formula", formula), arguments.iter().copied());
        Self { body: body.expect("the crate's own formulas are valid"), program: resolver.program }
    }

    /// A user's formula for a number, in a vector `x`.
    pub fn of_point(formula: &Text) -> Result<Self> {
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
        Ok(function)
    }
}
