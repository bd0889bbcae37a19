//! What is to be judged.

use std::sync::Arc;

use crate::bounds::Origin;
use crate::theorem::{Check, Theorem};

/// One row to be: a check of a theorem, with any values that the user laid over it.
#[derive(Clone)]
pub(crate) struct Job {
    pub theorem: Arc<Theorem>,
    pub check: Check,
    /// The symbols whose values were taken from the theorem's first check.
    pub borrowed: Vec<usize>,
    /// The check's position among the theorem's, and its name before any swept values were added to that.
    pub listed: (usize, String),
    /// Each symbol that is swept, with its `NAME=VALUE` in this job.
    pub swept: Vec<(usize, String)>,
}

impl Job {
    pub fn new(theorem: Arc<Theorem>, check: Check) -> Self {
        Self { theorem, listed: (0, check.name.clone()), check, borrowed: Vec::new(), swept: Vec::new() }
    }

    pub fn name(&self) -> String {
        format!("{}, {}", self.theorem.id(), self.check.name)
    }

    pub fn sweeps(&self, symbol: usize) -> bool {
        self.swept.iter().any(|(swept, _)| *swept == symbol)
    }

    pub(super) fn origin(&self, symbol: usize) -> Origin {
        if self.borrowed.contains(&symbol) { Origin::FirstCheck } else { Origin::Given }
    }
}
