//! Shows that a given `L` or `mu` is false on a problem, by two points near the start whose gradients contradict it.
//!
//! Doubles propose the direction, by the method of Rayleigh and Ritz on a Krylov space. The two gradients are enclosed.

use nalgebra::{DMatrix, DVector};

use super::Problem;
use super::fact::PRECISION;
use super::family::{entrywise, reals};
use crate::exact::{Binary, Real};
use crate::theorem::Property;

/// The distance between the two points.
const DISTANCE: f64 = 1e-25;
/// The directions that are tried: as many as this much work allows, within these limits.
const WORK: usize = 10_000_000;
const DIRECTIONS: (usize, usize) = (6, 80);

impl Problem {
    /// For an assumption about curvature, a value that its constant is at least, or for `mu` at most.
    pub(super) fn curvature_seen(&self, property: Property) -> Option<Real> {
        if self.family.is_declared() || self.family.is_operator() || self.is_partial() {
            return None;
        }
        let extreme = |component, greatest| self.extreme_curvature(self.part(component), greatest);
        let of_components = |greatest, pick: Binary| {
            let each = (0..self.components()).filter_map(|component| extreme(Some(component), greatest));
            each.reduce(|a, b| pick.apply(&a, &b, PRECISION))
        };
        match property {
            Property::Smooth => extreme(None, true),
            Property::StronglyConvex => extreme(None, false),
            Property::ComponentsSmooth => of_components(true, Binary::Max),
            Property::ComponentsStronglyConvex => of_components(false, Binary::Min),
            _ => None,
        }
    }

    /// The curvature along the direction in which it seems greatest in size, or else least.
    fn extreme_curvature(&self, component: Option<usize>, greatest: bool) -> Option<Real> {
        let start = reals(&self.local_start());
        let at_start = self.family.gradient(&start, component, PRECISION).entries;
        let secant = |direction: &DVector<f64>| {
            let step = Vec::from_iter(direction.iter().map(|entry| Real::from_f64(entry * DISTANCE)));
            let there = self.family.gradient(&entrywise(Binary::Add, &start, &step, PRECISION), component, PRECISION);
            (step, entrywise(Binary::Sub, &there.entries, &at_start, PRECISION))
        };
        let size = start.len();
        let most = (WORK / self.family.cost(component).max(1)).clamp(DIRECTIONS.0, DIRECTIONS.1).min(size);
        let (mut basis, mut images) = (Vec::<DVector<f64>>::new(), Vec::new());
        let mut next = DVector::from_fn(size, |index, _| 1.5 + libm::sin(index as f64 + 1.0));
        while basis.len() < most {
            let length = next.norm();
            // The second pass takes out what rounding left of the first.
            basis.iter().chain(&basis).for_each(|known| next -= known * known.dot(&next));
            if !(length.is_finite() && next.norm() > 1e-10 * length) {
                break;
            }
            basis.push(next.normalize());
            next = DVector::from_iterator(size, secant(basis.last()?).1.iter().map(|own| own.to_f64() / DISTANCE));
            images.push(next.clone());
        }
        let (basis, images) = (DMatrix::from_columns(&basis), DMatrix::from_columns(&images));
        let reduced = Some(basis.tr_mul(&images)).filter(|own| own.iter().all(|entry| entry.is_finite()))?;
        let eigen = reduced.try_symmetric_eigen(f64::EPSILON, 10_000)?;
        let index = if greatest { eigen.eigenvalues.iamax() } else { eigen.eigenvalues.imin() };
        let (step, change) = secant(&(basis * eigen.eigenvectors.column(index)));
        let seen = match greatest {
            true => Real::norm(&change, PRECISION).over(&Real::norm(&step, PRECISION), PRECISION),
            false => Real::dot(&change, &step, PRECISION).over(&Real::squared_norm(&step, PRECISION), PRECISION),
        };
        seen.is_bounded().then_some(seen)
    }
}
