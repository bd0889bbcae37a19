//! Runs methods. A theorem's method, its problem and its measure compile to one tape, which has two backends:
//! [`Lanes`] runs 32 seeds at once in doubles, and [`Solo`] runs one.

mod allocate;
mod chain;
mod doubles;
mod fuse;
mod machine;
mod plan;
mod tape;
#[cfg(test)]
mod tests;

pub(crate) use doubles::{LANES, LaneCell, Lanes, Pack, Solo};
pub(crate) use machine::{Backend, Machine, Walker};
pub(crate) use plan::Plan;
pub(crate) use tape::Tape;
