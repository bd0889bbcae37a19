//! What is to be judged.

use std::sync::Arc;

use crate::bounds::Origin;
use crate::theorem::{Check, Theorem};

/// One row to be: a check of a theorem, with any values that the user laid over it.
#[derive(Clone)]
pub(crate) struct Job {
    pub theorem: Arc<Theorem>,
    pub check: Check,
    /// Whether the problem is the request's, and not that of one of the theorem's checks.
    pub is_on_users_problem: bool,
    /// The symbols whose values were taken from the theorem's first check.
    pub borrowed: Vec<usize>,
    /// The check's position among the theorem's, and its name before any swept values were added to that.
    pub listed: (usize, String),
    /// Each symbol that is swept, with its `NAME=VALUE` in this job.
    pub swept: Vec<(usize, String)>,
    /// The name and the text of each value that was given as a formula.
    pub formulas: Vec<(String, String)>,
}

impl Job {
    pub fn new(theorem: Arc<Theorem>, check: Check) -> Self {
        let (is_on_users_problem, borrowed, swept, formulas) = Default::default();
        Self { theorem, listed: (0, check.name.clone()), check, is_on_users_problem, borrowed, swept, formulas }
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
