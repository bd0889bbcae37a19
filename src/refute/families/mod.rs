//! Candidates from the named families. A sketch makes the discrete choices, and a vector of genes fills in the numbers.

mod body;
mod draft;
mod genes;
mod kind;
mod sketch;
mod surroundings;
mod values;

pub(super) use kind::Kind;
pub(super) use sketch::{Axis, Sketch};
