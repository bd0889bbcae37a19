//! A certified minimizer for a convex loss on data, or the reason why there is none.
//!
//! Newton's method in doubles gives a point p. Let g be the norm of the gradient there, in intervals, and mu a lower
//! bound on the Hessian. Each convex loss has a third derivative no larger than its second, so within `1/(2*r)` of
//! p, r being the largest row norm, the Hessian stays above `mu/2`. If `4*g/mu` is below that radius, the minimizer
//! lies within `2*g/mu` of p, and the minimum is at most `g^2/mu` below f(p).
//!
//! Where columns depend on others, the same is done on a basis of them, with the other entries at zero. A positive mu
//! proves the basis independent, so it reaches all the scores that the whole matrix does.

use super::flat::Flat;
use super::newton::{Fit, Stop};
use super::{Data, TINY};
use crate::data::listed;
use crate::exact::{Precision, Real};
use crate::formula::Function;
use crate::problem::fact::PRECISION;
use crate::problem::family::loss::{Convexity, LOSSES, LabelUse};
use crate::problem::family::spectrum::{
    MAX_SIZE, SparseRow, gram, least_eigenvalue, least_eigenvalue_on, restricted, squared_norm,
};
use crate::problem::family::{Family, doubles};

const MAX_REFINEMENTS: usize = 12;

pub(super) struct Solution {
    /// Within `radius` of it lies a minimizer.
    center: Vec<Real>,
    radius: f64,
    pub minimum: Real,
    /// None if the minimizer is the only one.
    pub flat: Option<Flat>,
}

/// Why no minimizer is certified.
pub(super) enum Obstacle {
    /// It is proved that there is none.
    NoMinimizer,
    NotConvex,
    TooLarge,
    /// These are combinations of the columns of `basis` up to rounding, but not exactly.
    NearlyDependent {
        columns: Vec<usize>,
        basis: Vec<usize>,
    },
    /// The same of some rows, in a matrix with more columns than rows.
    NearlyDependentRows {
        basis: Vec<usize>,
    },
    Precision,
}

impl Solution {
    /// An enclosure of the minimizer that is nearest to `start`. A projection moves no two points further apart.
    pub fn minimizer(&self, start: &[Real]) -> Option<Vec<Real>> {
        let center =
            self.flat.as_ref().map_or_else(|| Some(self.center.clone()), |flat| flat.nearest(&self.center, start))?;
        let (spread, precision) = (Real::between(-self.radius, self.radius), Precision::BASE);
        Some(center.iter().map(|entry| entry.plus(&spread, precision)).collect())
    }
}

impl Data {
    /// The sigmoid loss falls along the same directions as the logistic one, on which Newton's method works.
    fn newton(&self, rows: &[SparseRow], width: usize) -> Stop {
        let loss = if self.loss.labels == LabelUse::Sign { &LOSSES[0] } else { self.loss };
        Fit { rows, width, derivatives: &|row, score| self.derivatives_of(loss, row, score) }.run()
    }

    /// For each row, a lower bound on its weight times its loss's second derivative at the points of a region.
    pub(super) fn curvatures(&self, second: &str, region: &[Real], precision: Precision) -> Vec<f64> {
        let all = 0..self.rows.len();
        let seconds = Function::builtin(&["z"], second).at(&[&self.scores(all.clone(), region, precision)], precision);
        let seconds = Vec::from_iter(seconds.iter().cycle().take(all.len()).cloned());
        self.weighted(all, seconds, precision).iter().map(|second| second.f64_ends().0).collect()
    }

    /// `least` is below the Hessian of the sum over the rows, and `slopes` is the gradient, both on the rows' columns.
    fn enclose(
        &self,
        rows: &[SparseRow],
        center: Vec<Real>,
        slopes: &[Real],
        least: f64,
        precision: Precision,
    ) -> Option<Solution> {
        let modulus = Real::from_f64(least).over(&Real::whole(rows.len()), precision);
        let slope = Real::norm(slopes, precision);
        let radius = slope.times(&Real::whole(2), precision).over(&modulus, precision).f64_ends().1;
        let widest = rows.iter().map(squared_norm).fold(0.0, f64::max).sqrt();
        let fall = slope.times(&slope, precision).over(&modulus, precision).f64_ends().1;
        (radius * widest <= 0.2).then(|| {
            let minimum = self.value(&center, None, precision).minus(&Real::between(0.0, fall), precision);
            Solution { center, radius, minimum, flat: None }
        })
    }

    /// For independent columns of like size, the point that doubles find is near enough.
    fn certify(&self, second: &str, stop: &Stop) -> Option<Solution> {
        let (precision, width) = (Precision::BASE, self.dimension());
        let point = Vec::from_iter(stop.point.iter().map(|&entry| Real::from_f64(entry)));
        let curvatures = self.curvatures(second, &point, precision);
        let least = least_eigenvalue(&gram(&self.rows, width, |row| curvatures[row]), self.rows.len());
        let (least, slopes) = (least.filter(|least| *least > TINY * TINY)?, self.gradient(&point, None, precision));
        self.enclose(&self.rows, point, &slopes.entries, least, precision)
    }

    /// On the columns of `basis`, which `rows` are cut down to, and in any units. The point is refined beyond doubles.
    fn refine(&self, second: &str, rows: &[SparseRow], basis: &[usize], stop: &Stop) -> Option<Solution> {
        let (factors, mut point) = (stop.factors.as_ref()?, vec![Real::whole(0); self.dimension()]);
        let (mut step, mut slopes, mut last) = (-&stop.point, Vec::new(), f64::INFINITY);
        for _ in 0..MAX_REFINEMENTS {
            for (&axis, &entry) in basis.iter().zip(&step) {
                point[axis] = point[axis].minus(&Real::from_f64(entry), PRECISION);
            }
            let gradient = self.gradient(&point, None, PRECISION).entries;
            slopes = basis.iter().map(|&axis| gradient[axis].clone()).collect();
            step = factors.solve(&(doubles(&slopes) * rows.len() as f64));
            let size = step.amax();
            if !(size < std::mem::replace(&mut last, size) / 2.0 && size > libm::scalbn(stop.point.amax(), -150)) {
                break;
            }
        }
        let least = least_eigenvalue_on(&self.rows, basis, &self.curvatures(second, &point, Precision::BASE))?;
        self.enclose(rows, point, &slopes, least, PRECISION)
    }

    pub(super) fn solve(&self) -> Result<Solution, Obstacle> {
        let width = self.dimension();
        let second = match self.loss.convexity {
            Convexity::Convex(second) => Some(second),
            Convexity::Weak(_) if self.loss.labels == LabelUse::Sign => None,
            Convexity::Weak(_) => return Err(Obstacle::NotConvex),
        };
        let whole = (width <= MAX_SIZE.min(self.rows.len())).then(|| self.newton(&self.rows, width));
        if let Some((second, stop)) = second.zip(whole.as_ref()).filter(|(_, stop)| stop.factors.is_some())
            && let Some(solution) = self.certify(second, stop)
        {
            return Ok(solution);
        }
        let flat = Flat::of(&self.rows, width);
        let basis = match &flat {
            Ok(Flat { basis, .. })
            | Err(Obstacle::NearlyDependent { basis, .. } | Obstacle::NearlyDependentRows { basis }) => basis.clone(),
            Err(_) => return flat.and(Err(Obstacle::Precision)),
        };
        if basis.is_empty() {
            let center = vec![Real::whole(0); width];
            return Ok(Solution {
                minimum: self.value(&center, None, PRECISION),
                center,
                radius: 0.0,
                flat: flat.ok(),
            });
        }
        let rows = restricted(&self.rows, &basis);
        let stop = whole.filter(|_| basis.len() == width).unwrap_or_else(|| self.newton(&rows, basis.len()));
        if self.falls_for_ever(&rows, &stop) {
            return Err(Obstacle::NoMinimizer);
        }
        let (second, flat) = (second.ok_or(Obstacle::NotConvex)?, flat?);
        let solution = self.refine(second, &rows, &basis, &stop).ok_or(Obstacle::Precision)?;
        Ok(Solution { flat: (basis.len() < width).then_some(flat), ..solution })
    }

    /// The cause of [`Obstacle::NoMinimizer`].
    pub(super) fn separation(&self) -> &'static str {
        match self.loss.labels {
            LabelUse::Sign => {
                "the classes are separable, wholly or in part, so there is no minimizer (--ridge gives one)"
            }
            _ => "rows with the count 0 are separable from the rest, so there is no minimizer (--ridge gives one)",
        }
    }

    pub(super) fn in_words(&self, obstacle: &Obstacle) -> String {
        match obstacle {
            Obstacle::NoMinimizer => self.separation().to_owned(),
            Obstacle::NotConvex => format!("the {} loss is not convex, so none can be certified", self.loss.name),
            Obstacle::TooLarge => format!("the data is too large to certify one (the limit is about {MAX_SIZE} columns or rows)"),
            Obstacle::NearlyDependent { columns, .. } => {
                let titles = listed(columns.iter().map(|&column| (self.title)(column)));
                let (subject, object) = match columns.len() {
                    1 => (format!("column {titles} is a combination"), "it"),
                    _ => (format!("columns {titles} are combinations"), "them"),
                };
                format!(
                    "{subject} of the others up to rounding, but not provably so, and the minimizer would rest on the \
                     last digits. Leave {object} out with --drop, or add --ridge"
                )
            }
            Obstacle::NearlyDependentRows { .. } => "some rows are combinations of the others up to rounding, as after \
                 --standardize with more columns than rows, and the minimizer would rest on the last digits. Add --ridge"
                .to_owned(),
            Obstacle::Precision => "the loss is too flat in some direction to certify one. Try --standardize or --ridge".to_owned(),
        }
    }
}
