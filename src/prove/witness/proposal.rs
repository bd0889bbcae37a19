//! The worst cases of a statement as problems, for a search that judges them itself.

use super::class::Class;
use super::listing::Listing;
use super::tilt;
use crate::instance::{self, Item};
use crate::kernel::proof::{Duty, Plan, Target, Values, duties};
use crate::prove::numeric::Stop;
use crate::prove::worst::worst_case;
use crate::theorem::Theorem;

/// The share of the worst case that is given up, so that doubles stay inside the regions of the problem.
const MARGIN: f64 = 2e-6;
const DIGITS: u32 = 13;

/// A statement at given values, as cases whose worst function or operator a semidefinite program gives.
pub(crate) struct Lifted<'a> {
    theorem: &'a Theorem,
    class: Class,
    duties: Vec<Duty>,
}

impl<'a> Lifted<'a> {
    /// None if the statement cannot be lifted, or if no member of its class is known to go through given points.
    pub fn new(theorem: &'a Theorem, values: &Values, target: instance::Target) -> Option<Self> {
        let class = Some(Class::of(theorem, values)).filter(Class::has_interpolation)?;
        let target = if let instance::Target::Line(line) = target { Target::Line(line) } else { Target::Claim };
        let mut duties = match theorem.uses().has(crate::formula::Builtin::Sample) {
            true => super::duties_without_noise(&super::Statement { theorem, values, target: &target })?,
            false => duties(theorem, values, &Plan::whole_run(target)).ok()?,
        };
        duties.retain(|duty| duty.undefined.is_none());
        Some(Self { theorem, class, duties })
    }

    /// For each case, the number of vectors that its program has as unknowns.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.duties.iter().map(|duty| duty.ledger.axes.len())
    }

    /// The worst problem of one case. A case that has no worst one gives a problem on which it fails, if there is any.
    pub fn problem(&self, case: usize, stop: Stop) -> Option<Item> {
        let levelled = tilt::levelled(&self.duties[case]);
        let duty = levelled.as_ref().unwrap_or(&self.duties[case]);
        Listing::new(self.theorem, &self.class, duty, &worst_case(duty, MARGIN, stop)?)?.problem(DIGITS)
    }
}
