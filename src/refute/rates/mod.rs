//! Looks for a path of instances along which the measure outgrows the bound.
//!
//! A ladder optimises an instance at a few sizes, each four times the last. If the ratio rises, the genes' movement
//! gives a direction. The path in that direction is then followed with no more optimising, as far as it can be run.

mod ladder;
mod path;
mod trend;

use serde::{Deserialize, Serialize};

pub(super) use ladder::{Aim, Climbed, Footholds, Prospects};

use super::Sighting;

/// A path on which the ratio of the measure to the bound goes past 1, and grows as a power of a size s. Its fields are
/// part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Growth {
    /// The names that change, each with the power of s that it goes as. The largest is 1 in size.
    pub along: Vec<(String, f64)>,
    /// The slope of log ratio against log s, at the end of the path.
    pub exponent: f64,
    /// Whether that slope keeps rising, as it does where a linear rate is wrong.
    pub is_beyond_powers: bool,
    pub points: Vec<Sighting>,
}
