//! A point at which an inequality fails.

use crate::exact::Real;

#[derive(Clone, Debug)]
pub(crate) struct Witness {
    /// Counted from 1.
    pub run: usize,
    pub step: u64,
    /// The component, or else the outcome of the step's randomness, counted from 1.
    pub component: Option<u64>,
    /// The sides as they are written.
    pub left: Real,
    pub right: Real,
    pub point: Vec<f64>,
}
