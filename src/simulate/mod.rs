//! Runs a theorem's method in doubles, many runs at a time, and notes what looks wrong. It gives no verdict.

mod block;
mod descent;
mod ending;
mod gradient_bound;
mod least_gradient;
mod monitor;
mod options;
mod profile;
mod reducer;
mod simulation;
#[cfg(test)]
mod tests;
mod trial;
mod visits;

pub(crate) use block::{Block, Run};
pub(crate) use ending::{Ending, Mismatch};
pub(crate) use gradient_bound::GradientBound;
pub(crate) use monitor::{Monitor, Sampling, Schedule, Subject, average};
pub(crate) use options::{Options, Progress, ProofPoints};
pub(crate) use profile::Profile;
pub(crate) use simulation::{FIRST_LOOK, Simulation};
pub(crate) use trial::{Population, Trial, VANISHED};
pub(crate) use visits::{FAILING, Suspect, Tally, Visits, closeness};
