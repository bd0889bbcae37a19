//! The search for certificates at given values, by semidefinite programming.
//!
//! Where every fact is linear in the inner products and the function values, this is the performance estimation of
//! Drori and Teboulle. The solver only proposes: whatever is returned from here has passed the checker.

mod pairs;
mod relaxation;
#[cfg(test)]
mod tests;
mod upper;

pub(super) use relaxation::{MEASURE, Relaxation};
pub(super) use upper::{Solved, duties_below, upper};

use super::sdp::{self, Finding, Primal};
use crate::kernel::proof::{
    Derivation, Duty, Ledger, Plan, Proof, Refusal, Refutation, Rejection, Target, Values, duties,
};
use crate::theorem::Theorem;

/// The most quantities of a duty whose cases are all tried.
const MOST_DISJUNCTIONS: usize = 4;

/// Says when to give up. It is asked at each step of the solver.
pub(crate) type Stop<'a> = &'a dyn Fn() -> bool;

/// Why no certificate was found.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// The checker cannot lift the statement.
    Refused(Refusal),
    /// The program would have too many rows or axes.
    TooLarge,
    Stopped,
    /// The facts seem to leave room for the statement to be false, so no sum of them proves it.
    Open,
    /// The facts seem to give no finite worst case.
    Unbounded,
    /// The solver could not tell, or its certificate could not be made exact. A bound that is irrational and attained
    /// ends here.
    Inexact,
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        if let Rejection::Refused(refusal) = rejection { Self::Refused(refusal) } else { Self::Inexact }
    }
}

/// Why the solver came back with nothing.
fn lost(stop: Stop) -> Failure {
    if stop() { Failure::Stopped } else { Failure::Inexact }
}

/// Proves the claim or a line on the whole run, at values for all symbols.
pub(crate) fn prove(theorem: &Theorem, values: &Values, target: Target, stop: Stop) -> Result<Proof, Failure> {
    let plan = Plan::whole_run(target);
    let duties = duties(theorem, values, &plan).map_err(Failure::Refused)?;
    let refutations = duties.iter().map(|duty| propose(duty, stop)).collect::<Result<_, _>>()?;
    Ok(Proof::check(theorem, values, Derivation { plan, refutations }, &[])?)
}

fn propose(duty: &Duty, stop: Stop) -> Result<Refutation, Failure> {
    let quantities = Vec::from_iter(duty.ledger.disjunctions.keys().copied());
    by_cases(duty, &duty.ledger, if quantities.len() <= MOST_DISJUNCTIONS { &quantities } else { &[] }, stop)
}

/// One sum if that will do, and otherwise the cases of each of `quantities` in turn.
fn by_cases(duty: &Duty, ledger: &Ledger, quantities: &[usize], stop: Stop) -> Result<Refutation, Failure> {
    let failure = match settle(&mut Relaxation::new(duty, ledger, stop)?, 0.0, stop) {
        Ok(Settled::Refuted(refutation)) => return Ok(refutation),
        Ok(Settled::Met(_)) => Failure::Open,
        Err(Failure::Inexact) => Failure::Inexact,
        Err(failure) => return Err(failure),
    };
    let (&quantity, rest) = quantities.split_first().ok_or(failure)?;
    let branch = |side: usize| {
        let mut inner = ledger.clone();
        inner.enter(&ledger.disjunctions[&quantity][side], ledger.quantities[quantity].level);
        by_cases(duty, &inner, rest, stop)
    };
    Ok(Refutation::Cases(quantity, Box::new([branch(0)?, branch(1)?])))
}

pub(super) enum Settled {
    Refuted(Refutation),
    Met(Primal),
}

/// Adds rows until they are refuted, or a point meets all facts by the share `least` of the sizes of their terms.
pub(super) fn settle(relaxation: &mut Relaxation, least: f64, stop: Stop) -> Result<Settled, Failure> {
    loop {
        match sdp::refute(&relaxation.program, stop) {
            Finding::Refuted(multipliers) => {
                return Ok(Settled::Refuted(relaxation.refutation(sdp::pruned(
                    &relaxation.program,
                    multipliers,
                    stop,
                ))));
            }
            Finding::Met(primal) if !relaxation.tighten(&primal, least, stop)? => return Ok(Settled::Met(primal)),
            Finding::Met(_) => {}
            Finding::Unsettled => return Err(lost(stop)),
        }
    }
}
