//! Computes, verifies and refutes convergence theorems for optimizers.
//!
//! Most of boundcheck is its command line. The library offers the founding theorems as typed functions, in
//! [`bounds`]:
//!
//! ```
//! use boundcheck::bounds::{GdNonconvex, gd_nonconvex};
//!
//! let inputs = GdNonconvex { l: 4.into(), gap: 1.into(), b: None, eps: "1e-3".parse()? };
//! let promise = gd_nonconvex(&inputs)?;
//! assert_eq!(promise.steps, Some(8000.into()));
//! # Ok::<(), boundcheck::Error>(())
//! ```

// The modules are the stages of a pipeline. Each uses only those above it.
mod error;

mod spec;

mod exact;

mod formula;

mod theorem;

mod random;

mod stats;

mod graph;

pub mod bounds;

mod data;

mod problem;

mod engine;

mod simulate;

mod verify;

mod refute;

mod estimate;

mod analysis;

mod report;

mod cli;

#[cfg(fuzzing)]
pub mod fuzz;

#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::main;
pub use error::Error;
