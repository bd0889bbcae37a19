//! A certified bound just above the worst case of a claim's measure.

use rug::ops::Pow;
use rug::{Float, Rational};

use super::relaxation::{MEASURE, Relaxation};
use super::{Failure, Stop, lost, propose};
use crate::kernel::proof::{Derivation, Duty, Plan, Proof, Target, Values, duties};
use crate::prove::sdp::{self, Finding, Summit};
use crate::theorem::{Holds, Theorem};

/// The significant digits of a bound.
const DIGITS: i32 = 9;

/// A program that has been solved for the greatest value of the measure. Its optimum is a worst case.
pub(crate) struct Solved<'a> {
    pub relaxation: Relaxation<'a>,
    pub summit: Summit,
}

/// The duties of the claim with this number for its bound.
pub(crate) fn duties_below(theorem: &Theorem, values: &Values, bound: u8) -> Result<Vec<Duty>, Failure> {
    duties(theorem, values, &Plan::whole_run(Target::Below(bound.into()))).map_err(Failure::Refused)
}

/// A proof of `Target::Below` a number, which is within a relative 1e-7 of the least that the axioms allow where the
/// solver is that accurate. With it comes the program that set that number. `cases` are the duties below 0.
pub(crate) fn upper<'a>(
    theorem: &Theorem,
    values: &Values,
    cases: &'a [Duty],
    stop: Stop,
) -> Result<(Proof, Option<Solved<'a>>), Failure> {
    // Under Markov's inequality the mean is compared with a share of the bound.
    let mut share = Rational::from(1);
    if matches!(theorem.claim.holds, Holds::WithProbability(_)) {
        let contrary = |cases: &[Duty]| Some(cases.iter().find_map(|duty| duty.contrary().first())?.polynomial.clone());
        let at_one = contrary(&duties_below(theorem, values, 1)?);
        let fall = contrary(cases).zip(at_one).and_then(|(at_zero, at_one)| (&at_zero - &at_one).constant());
        share =
            fall.and_then(|fall| fall.lower().exact().cloned()).filter(|fall| *fall > 0).ok_or(Failure::Unbounded)?;
    }
    let (mut most, mut highest, mut refutations) = (None, None, Vec::new());
    for duty in cases {
        if duty.undefined.is_some() {
            refutations.push(propose(duty, stop)?);
            continue;
        }
        let mut relaxation = Relaxation::new(duty, &duty.ledger, stop)?;
        let shift = relaxation.open_the_bound().ok_or(Failure::Unbounded)?;
        let (bound, summit) = climb(&mut relaxation, stop)?;
        refutations.push(relaxation.refutation(bound.multipliers));
        let value = Some(rounded_up((bound.value - shift) / &share, duty.is_squared));
        if value > most {
            (most, highest) = (value, summit.map(|summit| Solved { relaxation, summit }));
        }
    }
    let derivation = Derivation { plan: Plan::whole_run(Target::Below(most.unwrap_or_default())), refutations };
    Ok((Proof::check(theorem, values, derivation, &[])?, highest))
}

/// A short decimal just above a number, or above its square root.
fn rounded_up(value: Rational, takes_the_root: bool) -> Rational {
    let mut near = Float::with_val(256, &value);
    if takes_the_root {
        near = near.max(&Float::new(256)).sqrt();
    }
    let Some(place) = near.clone().abs().log10().floor().to_i32_saturating().filter(|_| !near.is_zero()) else {
        return Rational::new();
    };
    let unit = Rational::from(10).pow(place + 1 - DIGITS);
    ((near.to_rational().unwrap_or_default() / &unit) + Rational::from((1, 1000))).ceil() * unit
}

/// Maximises, and adds the facts that the optimum breaks, until it breaks none that matter. A bound of 0 has no summit.
fn climb(relaxation: &mut Relaxation, stop: Stop) -> Result<(sdp::Bound, Option<Summit>), Failure> {
    let (mut is_bounded, mut is_degenerate, mut resumed) = (false, false, None);
    let (mut value, mut idle_rounds) = (f64::INFINITY, 0);
    loop {
        let fresh = || Summit::new(&relaxation.program, MEASURE, 1.0, stop);
        let mut summit = resumed.take().or_else(fresh).ok_or(Failure::Stopped)?;
        if !is_bounded && !summit.has_an_interior() {
            match sdp::refute(&sdp::without_constants(&relaxation.program, MEASURE), stop) {
                Finding::Met(ray) if relaxation.tighten_along(&ray, stop)? => continue,
                Finding::Met(_) => return Err(Failure::Unbounded),
                Finding::Unsettled => return Err(lost(stop)),
                Finding::Refuted(_) => {}
            }
            if let Some(bound) = sdp::bound_of_zero(&relaxation.program, MEASURE, stop) {
                return Ok((bound, None));
            }
        }
        is_bounded = true;
        is_degenerate |= !summit.has_an_interior();
        if summit.error() > 1e-6 {
            if relaxation.tighten(&summit.top(), -summit.error().min(0.1), stop)? {
                resumed = summit.resumed(&relaxation.program, 0.3, stop);
                continue;
            }
            summit = Summit::thorough(&relaxation.program, MEASURE, 1.0, stop).unwrap_or(summit);
        }
        let top = summit.top();
        let earlier = std::mem::replace(&mut value, top.numbers[MEASURE]);
        idle_rounds = if earlier - value > summit.error() * value.abs() { 0 } else { idle_rounds + 1 };
        // At many worst cases every pair is tight, and rounding alone would add half of them. But where the optimum
        // can drift for free, the terms of a fact are large, and a small share of them may matter.
        let least = if idle_rounds < 2 && (is_degenerate || relaxation.is_small()) { -1e-13 } else { -3e-7 };
        if !relaxation.tighten(&top, least, stop)? {
            return Ok((summit.bound(&relaxation.program, stop).ok_or_else(|| lost(stop))?, Some(summit)));
        }
        resumed = summit.resumed(&relaxation.program, 0.3, stop);
    }
}
