//! `f_i(x) = (x - c_i)' H_i (x - c_i) / 2`.

use std::sync::Arc;

use rayon::prelude::*;
use rug::Rational;

use super::separable::{alignment, balance};
use super::{Family, entrywise, linear_form, matrix_of, reals};
use crate::error::Result;
use crate::exact::{Binary, Precision, Real};
use crate::graph::Matrix;
use crate::kernel::Gradient;
use crate::problem::fact::{Fact, Level, PRECISION};
use crate::problem::linear::{Eigenvalue, Factor, Quotient, Square, difference, dot, mean_row};
use crate::problem::read;
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Property;

/// Proving the constants of a dense matrix takes seconds at this size, and grows with its third power or faster.
const MAX_DIMENSION: usize = 200;
/// Certifying `c2` for matrices that are not diagonal takes an eigenvalue for each pair of them.
const MAX_CERTIFIED_COMPONENTS: usize = 16;
/// Limits those pairs times the cube of the dimension.
const MAX_CERTIFIED_WORK: usize = 6 * MAX_DIMENSION.pow(3);

pub(super) struct Quadratic {
    matrices: Vec<Square>,
    /// Whether every matrix is definite, and whether their mean is.
    all_definite: bool,
    mean_definite: bool,
    centers: Vec<Vec<Rational>>,
    pub(super) mean: Square,
    pub(super) minimizer: Vec<Rational>,
    pub(super) minimum: Rational,
    pub(super) tables: Tables,
}

/// The same numbers as the graph reads them.
pub(super) struct Tables {
    pub(super) centers: Arc<Matrix>,
    pub(super) mean: Arc<Matrix>,
    /// For each column, that column of every matrix. If all are diagonal, one table of their diagonals.
    pub(super) columns: Vec<Arc<Matrix>>,
    pub(super) diagonal: bool,
}

/// A semidefinite matrix. It is counted in `definite` if it is that too.
fn read_matrix(rows: &[Vec<Text>], size: usize, spec: &ProblemSpec, definite: &mut usize) -> Result<Square> {
    let near = rows.iter().flatten().next().unwrap_or(&spec.family);
    if rows.len() != size || !(1..=MAX_DIMENSION).contains(&size) {
        return Err(
            near.error(format!("the matrices must all have the same number of rows, from 1 to {MAX_DIMENSION}"))
        );
    }
    let matrix = Square(rows.iter().map(|row| read::row(row, size, near)).collect::<Result<_>>()?);
    if matrix != matrix.transposed() {
        return Err(near.error("this matrix is not symmetric"));
    }
    let singular = matrix.semidefinite().ok_or_else(|| near.error("this matrix is not positive semidefinite"))?;
    *definite += usize::from(!singular);
    Ok(matrix)
}

impl Quadratic {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let given = read::filled(&spec.matrices, "matrices", spec)?;
        let (size, mut definite) = (given[0].len(), 0);
        let matrices =
            given.iter().map(|rows| read_matrix(rows, size, spec, &mut definite)).collect::<Result<Vec<_>>>()?;
        let centers = match &spec.centers {
            None => vec![vec![Rational::new(); size]; matrices.len()],
            Some(centers) if centers.len() != matrices.len() => {
                let place = centers.first().map_or(&spec.family, |center| center.anchor());
                return Err(place.error(format!(
                    "expected a center for each of the {} matrices, found {}",
                    matrices.len(),
                    centers.len()
                )));
            }
            Some(centers) => centers.iter().map(|center| read::vector(center, size)).collect::<Result<_>>()?,
        };
        let mean = Square::from_fn(size, |i, j| {
            matrices.iter().map(|matrix| &matrix.0[i][j]).sum::<Rational>() / matrices.len()
        });
        let all_definite = definite == matrices.len();
        let mean_definite = definite > 0 || (matrices.len() > 1 && mean.semidefinite() == Some(false));
        let pulls: Vec<_> = matrices.iter().zip(&centers).map(|(matrix, center)| matrix.apply(center)).collect();
        let minimizer = mean.solve(&mean_row(&pulls));
        let at_minimizer = |(matrix, center): (&Square, &Vec<Rational>)| {
            let away = difference(&minimizer, center);
            dot(&away, &matrix.apply(&away))
        };
        let minimum = matrices.iter().zip(&centers).map(at_minimizer).sum::<Rational>() / (2 * matrices.len());
        let diagonal = matrices.iter().all(Square::is_diagonal);
        let columns = match diagonal {
            true => vec![matrix_of(size, &matrices.iter().flat_map(Square::diagonal).collect::<Vec<_>>())],
            false => {
                (0..size).map(|column| matrix_of(size, matrices.iter().flat_map(|matrix| &matrix.0[column]))).collect()
            }
        };
        let (center_table, mean_table) =
            (matrix_of(size, centers.iter().flatten()), matrix_of(size, mean.0.iter().flatten()));
        let tables = Tables { centers: center_table, mean: mean_table, columns, diagonal };
        Ok(Self { matrices, all_definite, mean_definite, centers, mean, minimizer, minimum, tables })
    }

    /// The matrix of a component, or the mean one, times a vector.
    fn image(&self, vector: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        let matrix = component.map_or(&self.mean, |component| &self.matrices[component]);
        matrix.0.iter().map(|row| linear_form(row, vector, precision)).collect()
    }

    /// The way from the center to `point`.
    fn away(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        let center = component.map_or(&self.minimizer, |component| &self.centers[component]);
        entrywise(Binary::Sub, point, &reals(center), precision)
    }

    /// `c1` or `c2`, which exist everywhere only if the components are definite and share their center.
    fn agreement(&self, property: Property) -> Fact {
        if self.centers.iter().any(|center| *center != self.centers[0]) || !self.all_definite {
            return Fact::Unknown;
        }
        if self.tables.diagonal {
            let weights: Vec<_> = self.matrices.iter().map(Square::diagonal).collect();
            return if property == Property::Aligned { alignment(&weights) } else { balance(&weights) };
        }
        let count = self.matrices.len();
        if count > MAX_CERTIFIED_COMPONENTS || count * (count - 1) * self.dimension().pow(3) > MAX_CERTIFIED_WORK {
            return Fact::Unknown;
        }
        if count == 1 {
            return Fact::safely(Real::whole(1));
        }
        let factors: Vec<Factor<'_>> = self.matrices.par_iter().map(Factor::new).collect();
        if property == Property::Balanced {
            let pairs = (0..count).flat_map(|i| (0..count).map(move |j| (i, j))).filter(|(i, j)| i != j);
            let gain = |(i, j): (usize, usize)| Quotient::new(&factors[i], &factors[j]).least_squared_gain();
            return Fact::safely(Real::from(pairs.par_bridge().map(gain).min().unwrap_or_default()).sqrt(PRECISION));
        }
        let whole = Factor::new(&self.mean);
        let cosine = |factor: &Factor<'_>| {
            let map = Quotient::new(factor, &whole);
            let least = Some(map.least_projection()).filter(Rational::is_positive)?;
            Some(Real::from(least).over(&Real::from(map.greatest_squared_gain()).sqrt(PRECISION), PRECISION))
        };
        let mean = |cosines: Vec<Real>| {
            Fact::safely(Real::sum(&cosines, PRECISION).over(&Real::whole(cosines.len()), PRECISION))
        };
        factors.par_iter().map(cosine).collect::<Option<_>>().map_or(Fact::Unknown, mean)
    }
}

fn proved(eigenvalue: Option<Eigenvalue>) -> Fact {
    let level = |Eigenvalue { bound, exact }| Level { value: bound.into(), sharp: exact };
    Fact::Proved(eigenvalue.into_iter().map(level).collect())
}

impl Family for Quadratic {
    fn dimension(&self) -> usize {
        self.mean.size()
    }

    fn components(&self) -> usize {
        self.matrices.len()
    }

    fn value(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Real {
        let away = self.away(point, component, precision);
        let twice = Real::dot(&away, &self.image(&away, component, precision), precision);
        let rise = twice.over(&Real::whole(2), precision);
        if component.is_some() { rise } else { rise.plus(&(&self.minimum).into(), precision) }
    }

    fn gradient(&self, point: &[Real], component: Option<usize>, precision: Precision) -> Gradient {
        self.image(&self.away(point, component, precision), component, precision).into()
    }

    fn hessian(&self, _: &[Real], direction: &[Real], component: Option<usize>, precision: Precision) -> Vec<Real> {
        self.image(direction, component, precision)
    }

    fn cost(&self, _: Option<usize>) -> usize {
        self.dimension() * if self.tables.diagonal { 4 } else { 2 * self.dimension() }
    }

    fn minimum(&self, _: Precision) -> Option<Real> {
        Some((&self.minimum).into())
    }

    fn minimizer(&self, start: &[Rational]) -> Option<Vec<Real>> {
        if self.mean_definite {
            return Some(reals(&self.minimizer));
        }
        // The way from the nearest minimizer to the start lies in the matrix's range.
        let gradient = self.mean.apply(&difference(start, &self.minimizer));
        let away = self.mean.apply(&self.mean.times(&self.mean).solve(&gradient));
        Some(reals(&difference(start, &away)))
    }

    fn fact(&self, property: Property, _: Option<&Rational>) -> Fact {
        let flat = self.mean.0.iter().flatten().all(Rational::is_zero);
        match property {
            Property::Smooth => proved(Some(self.mean.greatest_eigenvalue())),
            Property::ComponentsSmooth => proved(self.matrices.iter().map(Square::greatest_eigenvalue).max()),
            Property::CoordinateSmooth if self.mean.is_diagonal() => {
                Fact::exactly(self.mean.diagonal().iter().sum::<Rational>())
            }
            Property::Convex | Property::ComponentsConvex => Fact::Proved(Vec::new()),
            Property::StronglyConvex if self.mean_definite => proved(Some(self.mean.least_eigenvalue())),
            Property::ComponentsStronglyConvex if self.all_definite => {
                proved(self.matrices.iter().map(Square::least_eigenvalue).min())
            }
            Property::StronglyConvex | Property::ComponentsStronglyConvex => Fact::Impossible("a matrix is singular"),
            Property::Pl if self.mean.is_diagonal() && !flat => {
                Fact::exactly(self.mean.diagonal().into_iter().filter(Rational::is_positive).min().unwrap_or_default())
            }
            Property::BoundedGradient | Property::BoundedSamples if flat => Fact::exactly(Real::whole(0)),
            Property::BoundedGradient | Property::BoundedSamples => Fact::Impossible("the gradient is unbounded"),
            Property::BoundedVariance if self.matrices.iter().all(|matrix| *matrix == self.mean) => {
                let errors = self.centers.iter().map(|center| self.mean.apply(&difference(&self.minimizer, center)));
                let variance = errors.map(|error| dot(&error, &error)).sum::<Rational>() / self.centers.len();
                Fact::exactly(Real::from(variance).sqrt(PRECISION))
            }
            Property::BoundedVariance => Fact::Impossible("the components' gradients differ without bound"),
            Property::Aligned | Property::Balanced => self.agreement(property),
            Property::ComponentsBoundedBelow => Fact::exactly(&self.minimum),
            _ => Fact::Unknown,
        }
    }
}
