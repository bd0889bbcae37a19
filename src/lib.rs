//! Computes, verifies and refutes convergence theorems for optimizers.
//!
//! [`api`] has a function for each command of the command line:
//!
//! ```
//! use boundcheck::api::{self, Selection, Verdict, Verify};
//!
//! let verified = api::verify(&Verify::new(Selection::of("gd-convex").value("T", 50)))?;
//! assert!(verified.results.iter().all(|check| check.verdict == Verdict::Holds));
//! # Ok::<(), boundcheck::Error>(())
//! ```
//!
//! [`bounds`] has the founding theorems as functions of their own:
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

mod host;

mod spec;

mod exact;

mod formula;

mod theorem;

mod random;

mod stats;

mod kernel;

mod graph;

pub mod bounds;

mod data;

mod problem;

#[cfg(test)]
mod differential;
mod engine;

mod simulate;

mod verify;

mod instance;

mod prove;

mod refute;

mod estimate;

mod analysis;

pub mod api;

mod report;

mod cli;

#[cfg(fuzzing)]
pub mod fuzz;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[doc(hidden)]
pub use cli::{embed, main};
pub use error::Error;
