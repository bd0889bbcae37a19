//! Turns a worst case into a run that the kernel replays.
//!
//! Nothing here is trusted. A problem is proposed as a theorem file, and the kernel judges what that file says: whether
//! the problem is in the assumed class, what the measure comes to, and whether the statement is false.

mod class;
mod listing;
mod plain;
mod proposal;
mod replay;
#[cfg(test)]
mod tests;
mod tilt;

pub(crate) use proposal::Lifted;

use super::numeric::{Solved, Stop};
use super::worst::{WorstCase, worst_case};
use crate::exact::Real;
use crate::formula::Builtin;
use crate::kernel::Violation;
use crate::kernel::proof::{Duty, Plan, Target, Values, duties};
use crate::theorem::Theorem;
use class::Class;
use listing::Listing;
use replay::Statement;

/// The shares of the worst case that are given up to meet the inequalities strictly, in the order in which they are tried.
const MARGINS: [f64; 4] = [1e-7, 4e-7, 1e-5, 1e-3];
/// The same for the digits that are kept. A run can magnify the rounding at each step.
const DIGITS: [u32; 3] = [12, 20, 38];

/// With more axes than this a worst case can take long, so the plain problems come first.
const FEW_AXES: usize = 32;

/// A problem on which the kernel has replayed the method.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    /// The claim's worst case is surely no less. A line has none.
    pub lower: Option<Real>,
    pub violation: Option<Violation>,
    /// The step at which a line is false.
    pub step: Option<u64>,
    /// A whole theorem file, whose one check is this run.
    pub file: String,
}

/// Keeps the best of the witnesses that it is offered.
struct Search<'a> {
    statement: Statement<'a>,
    class: Class,
    solved: Option<Solved<'a>>,
    stop: Stop<'a>,
    best: Option<Witness>,
}

/// The worst run that could be built for these duties of a whole run, or one that violates the statement.
/// Where no member of the class is known to go through a duty's points, simpler problems stand in.
pub(crate) fn witness(
    theorem: &Theorem,
    values: &Values,
    target: &Target,
    duties: &[Duty],
    stop: Stop,
) -> Option<Witness> {
    witness_from(theorem, values, target, duties, None, stop)
}

/// The same, where the program of one of the duties has been solved already.
pub(super) fn witness_from<'a>(
    theorem: &'a Theorem,
    values: &'a Values,
    target: &'a Target,
    duties: &[Duty],
    solved: Option<Solved<'a>>,
    stop: Stop<'a>,
) -> Option<Witness> {
    if !theorem.needs_problem() || theorem.is_lemma() {
        return None;
    }
    let (statement, class) = (Statement { theorem, values, target }, Class::of(theorem, values));
    let mut search = Search { statement, class, solved, stop, best: None };
    let is_random = theorem.uses().has(Builtin::Sample);
    let is_large = duties.iter().any(|duty| duty.ledger.axes.len() > FEW_AXES);
    if is_large {
        search.try_plain_problems();
    }
    let is_attained = !is_random && search.interpolate(duties);
    if is_random && let Some(duties) = duties_without_noise(&search.statement) {
        search.interpolate(&duties);
    }
    if !is_attained && !is_large && !search.is_over() {
        search.try_plain_problems();
    }
    search.best
}

/// The duties of the same theorem with the gradient in the place of each sample.
fn duties_without_noise(&Statement { theorem, values, target }: &Statement<'_>) -> Option<Vec<Duty>> {
    let is_of_an_operator = theorem.assumptions().any(|assumption| assumption.property.is_of_an_operator());
    let text = theorem.yaml.replace("sample(", if is_of_an_operator { "op(" } else { "grad(" });
    let twin = Theorem::from_yaml("witness.yaml", &text).ok().filter(|twin| twin.symbols.len() == values.len())?;
    let plan = Plan::whole_run(target.clone());
    duties(&twin, values, &plan).ok()
}

impl Witness {
    fn beats(&self, other: &Self) -> bool {
        let is_higher =
            self.lower.as_ref().zip(other.lower.as_ref()).is_some_and(|(own, other)| other.surely_below(own));
        let [falls, other_falls] = [self, other].map(|witness| witness.violation.is_some());
        if falls == other_falls { is_higher } else { falls }
    }
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.violation.is_some()) || (self.stop)()
    }

    fn offer(&mut self, witness: Witness) {
        if self.best.as_ref().is_none_or(|best| witness.beats(best)) {
            self.best = Some(witness);
        }
    }

    /// Replays the worst case of each duty, and says whether there were some and all of them ran.
    fn interpolate(&mut self, duties: &[Duty]) -> bool {
        let mut is_attained = self.class.has_interpolation() && !duties.is_empty();
        for duty in duties.iter().filter(|duty| duty.undefined.is_none()) {
            if self.is_over() || !self.class.has_interpolation() {
                break;
            }
            let found = self.replay_the_worst(duty);
            is_attained &= found.is_some();
            found.into_iter().for_each(|witness| self.offer(witness));
        }
        is_attained
    }

    fn replay_the_worst(&mut self, duty: &Duty) -> Option<Witness> {
        let levelled = tilt::levelled(duty);
        let duty = levelled.as_ref().unwrap_or(duty);
        let solved = self.solved.take_if(|solved| std::ptr::eq(solved.relaxation.duty, duty));
        let known = solved.and_then(|solved| WorstCase::of(solved, MARGINS[0], self.stop));
        let cases =
            known.into_iter().chain(MARGINS.into_iter().map_while(|margin| worst_case(duty, margin, self.stop)));
        cases.filter_map(|worst| Listing::new(self.statement.theorem, &self.class, duty, &worst)).find_map(|listing| {
            let mut digits = DIGITS.into_iter().take_while(|_| !self.is_over());
            digits.find_map(|digits| self.statement.replay(listing.problem(digits)?))
        })
    }
}
