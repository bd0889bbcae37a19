//! Formulas, from text to something that can be evaluated.
//!
//! Text is parsed to [`Syntax`], whose names are resolved to give a [`Term`], which is type-checked once. A
//! [`Lowering`] then evaluates terms as far as it can: known values fold to exact numbers, and whatever depends on
//! a run becomes a [`Graph`] for the engine.

mod algebra;
mod builtin;
mod derivative;
mod descent;
mod fold;
mod function;
mod graph;
mod lexer;
mod lower;
mod matrix;
mod parser;
mod resolve;
mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use builtin::Builtin;
pub(crate) use fold::fold;
pub(crate) use function::Function;
pub(crate) use graph::{Draw, Graph, Id, Node, Op, Signs, Value};
pub(crate) use lower::{Lowering, MAX_STEP_OUTCOMES, Objective, Sides, State};
#[cfg(target_arch = "x86_64")]
pub(crate) use matrix::Column;
pub(crate) use matrix::Matrix;
pub(crate) use parser::{is_name, parse_formula, parse_range, parse_signature, parse_statements};
pub(crate) use resolve::Resolver;
pub(crate) use syntax::{Domain, Line, Operator, Syntax, SyntaxKind};
pub(crate) use term::{Define, ITERATE, Kind, Program, STEP_COUNT, Term, Uses};
pub(crate) use types::{Checker, Type};
