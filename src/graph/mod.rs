//! The fast path's form of a formula.
//!
//! A [`Lowering`] evaluates terms as far as it can: known values fold to exact numbers, and whatever depends on a run
//! becomes a [`Graph`] for the engine. No accusation rests on anything here.

mod algebra;
mod choices;
mod derivative;
mod fold;
mod function;
mod listing;
mod lower;
mod matrix;
mod node;
#[cfg(test)]
mod tests;

pub(crate) use fold::fold;
pub(crate) use lower::{Lowering, Objective, Sides, State};
#[cfg(target_arch = "x86_64")]
pub(crate) use matrix::Column;
pub(crate) use matrix::Matrix;
pub(crate) use node::{Draw, Graph, Id, Node, Op, Rarest, Signs, Value};
