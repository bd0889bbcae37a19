//! The worst case of a duty, as vectors and numbers from which a function can be interpolated.

use super::numeric::{MEASURE, Relaxation, Settled, Solved, Stop, settle};
use super::sdp::{Finding, Primal, Program, Summit, bound_of_zero, refute, without_constants};
use crate::kernel::proof::Duty;

/// An inequality is met strictly if by this share of the sizes of its terms.
const STRICT: f64 = 1e-13;
/// A large program may lose this many times the margin, rather than be solved again in longer numbers.
const LENIENCE: f64 = 8.0;

#[derive(Clone, Debug)]
pub(crate) struct WorstCase {
    /// The coordinates of each axis, all of one length. They are zeros where it is free.
    pub axes: Vec<Vec<f64>>,
    /// The value of each `Atom::Number`, or 0 where it is free.
    pub numbers: Vec<f64>,
}

/// A point near the greatest value of the measure, which meets every inequality strictly where that is possible.
/// `margin` is the relative loss in value that this may cost. If there is no greatest value, it is any such point at
/// which the statement is false.
pub(crate) fn worst_case(duty: &Duty, margin: f64, stop: Stop) -> Option<WorstCase> {
    let mut relaxation = Relaxation::new(duty, &duty.ledger, stop).ok()?;
    if let Some(primal) = relaxation.open_the_bound().and_then(|_| near_the_top(&mut relaxation, None, margin, stop)) {
        return Some(WorstCase::at(&relaxation, &primal));
    }
    let mut relaxation = Relaxation::new(duty, &duty.ledger, stop).ok()?;
    let Settled::Met(primal) = settle(&mut relaxation, STRICT, stop).ok()? else { return None };
    Some(WorstCase::at(&relaxation, &primal))
}

impl WorstCase {
    /// A point near the greatest value, of a program that has been solved already.
    pub(super) fn of(Solved { mut relaxation, summit }: Solved<'_>, margin: f64, stop: Stop) -> Option<Self> {
        let primal = near_the_top(&mut relaxation, Some(summit), margin, stop)?;
        Some(Self::at(&relaxation, &primal))
    }

    fn at(relaxation: &Relaxation, primal: &Primal) -> Self {
        let placement = relaxation.placement(primal);
        Self { axes: placement.axes, numbers: placement.numbers }
    }
}

/// Whether the measure has no greatest value, or none above 0.
fn has_no_top(program: &Program, stop: Stop) -> bool {
    matches!(refute(&without_constants(program, MEASURE), stop), Finding::Met(_))
        || bound_of_zero(program, MEASURE, stop).is_some()
}

/// `resumed` is the summit of the program as it stands, if that is known.
fn near_the_top(relaxation: &mut Relaxation, mut resumed: Option<Summit>, margin: f64, stop: Stop) -> Option<Primal> {
    if relaxation.program.rows.iter().all(|row| row.constant.is_zero()) {
        return None;
    }
    loop {
        let mut summit = resumed.take().or_else(|| Summit::new(&relaxation.program, MEASURE, margin / 10.0, stop))?;
        if relaxation.tighten(&summit.top(), -summit.error().clamp(1e-6, 0.1), stop).ok()? {
            resumed = summit.resumed(&relaxation.program, 0.3, stop);
            continue;
        }
        let mut points = summit.points(margin);
        if points.is_empty() && !relaxation.is_small() {
            points = summit.points(LENIENCE * margin);
        }
        if points.is_empty() {
            if summit.error() > 0.1 && has_no_top(&relaxation.program, stop) {
                return None;
            }
            summit = Some(Summit::thorough(&relaxation.program, MEASURE, margin / 4.0, stop).unwrap_or(summit))
                .filter(|own| own.error() < 1e-3)?;
            points = summit.points(margin);
        }
        if points.is_empty() {
            // The facts leave no interior, so some of them can only be met up to rounding.
            let top = summit.top();
            if !relaxation.tighten(&top, -margin, stop).ok()? {
                return Some(top);
            }
        } else if let Some(admitted) = points.iter().position(|point| relaxation.admits(point, STRICT)) {
            return Some(points.swap_remove(admitted));
        } else {
            relaxation.tighten(&points[0], STRICT, stop).ok()?;
            resumed = summit.resumed(&relaxation.program, 1e-3, stop);
        }
    }
}
