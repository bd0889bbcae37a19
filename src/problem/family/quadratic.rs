//! `f_i(x) = (x - c_i)' H_i (x - c_i) / 2`.

use std::sync::Arc;

use rug::Rational;

use super::separable::{alignment, balance};
use super::{Family, matrix_of, reals};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::graph::{Graph, Matrix, Value};
use crate::problem::fact::{Fact, Level, PRECISION};
use crate::problem::linear::{Square, difference, dot, mean_row};
use crate::problem::read;
use crate::spec::{ProblemSpec, Text};
use crate::theorem::Property;

/// Exact elimination takes minutes beyond this.
const MAX_DIMENSION: usize = 200;
/// Certifying `c2` for matrices that are not diagonal takes an eigenvalue for each pair of them.
const MAX_CERTIFIED_COMPONENTS: usize = 16;

pub(super) struct Quadratic {
    matrices: Vec<Square>,
    centers: Vec<Vec<Rational>>,
    mean: Square,
    minimizer: Vec<Rational>,
    minimum: Rational,
    tables: Tables,
}

/// The same numbers as the graph reads them.
struct Tables {
    centers: Arc<Matrix>,
    mean: Arc<Matrix>,
    /// For each column, that column of every matrix. If all are diagonal, one table of their diagonals.
    columns: Vec<Arc<Matrix>>,
    diagonal: bool,
}

fn read_matrix(rows: &[Vec<Text>], size: usize, spec: &ProblemSpec) -> Result<Square> {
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
    matrix
        .semidefinite(&Rational::new())
        .map(|_| matrix)
        .ok_or_else(|| near.error("this matrix is not positive semidefinite"))
}

impl Quadratic {
    pub fn new(spec: &ProblemSpec) -> Result<Self> {
        let given = read::filled(&spec.matrices, "matrices", spec)?;
        let size = given[0].len();
        let matrices = given.iter().map(|rows| read_matrix(rows, size, spec)).collect::<Result<Vec<_>>>()?;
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
        Ok(Self { matrices, centers, mean, minimizer, minimum, tables })
    }

    /// The way from the center to `point`, and the matrix times that.
    fn displacement(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> (Value, Value) {
        let Tables { centers, mean, columns, diagonal } = &self.tables;
        let center =
            component.map_or_else(|| self.minimizer.iter().collect(), |component| graph.row(centers, component));
        let away = graph.sub(point, &center);
        let image = match component {
            None if *diagonal => graph.mul(&self.mean.diagonal().iter().collect(), &away),
            None => graph.product(mean, &away),
            Some(component) => columns.iter().zip(1..).fold(Value::whole(0), |total, (table, axis)| {
                let column = graph.row(table, component);
                let factor = if *diagonal { away.clone() } else { graph.get(&away, &Value::whole(axis), 1) };
                let term = graph.mul(&column, &factor);
                graph.add(&total, &term)
            }),
        };
        (away, image)
    }

    /// `c1` or `c2`, which exist everywhere only if the components are definite and share their center.
    fn agreement(&self, property: Property) -> Fact {
        let definite = |matrix: &Square| matrix.semidefinite(&Rational::new()) == Some(false);
        if self.centers.iter().any(|center| *center != self.centers[0]) || !self.matrices.iter().all(definite) {
            return Fact::Unknown;
        }
        if self.tables.diagonal {
            let weights: Vec<_> = self.matrices.iter().map(Square::diagonal).collect();
            return if property == Property::Aligned { alignment(&weights) } else { balance(&weights) };
        }
        if self.matrices.len() > MAX_CERTIFIED_COMPONENTS {
            return Fact::Unknown;
        }
        let gram = |map: &Square| map.transposed().times(map);
        if property == Property::Balanced {
            let inverses: Vec<Square> = self.matrices.iter().map(Square::inverse).collect();
            let pairs = self.matrices.iter().flat_map(|matrix| inverses.iter().map(|inverse| matrix.times(inverse)));
            let least = pairs.map(|map| gram(&map).least_eigenvalue().0).min().unwrap_or_default();
            return Fact::safely(Real::from(least).sqrt(PRECISION));
        }
        let inverse = self.mean.inverse();
        let cosine = |matrix: &Square| {
            let map = matrix.times(&inverse);
            let (least, _) = Square::from_fn(map.size(), |i, j| Rational::from(&map.0[i][j] + &map.0[j][i]) / 2u8)
                .least_eigenvalue();
            let norm = Real::from(gram(&map).greatest_eigenvalue().0).sqrt(PRECISION);
            least.is_positive().then(|| Real::from(least).over(&norm, PRECISION))
        };
        let mean = |cosines: Vec<Real>| {
            Fact::safely(Real::sum(&cosines, PRECISION).over(&Real::whole(cosines.len()), PRECISION))
        };
        self.matrices.iter().map(cosine).collect::<Option<_>>().map_or(Fact::Unknown, mean)
    }
}

fn strongly_convex(least: Option<(Rational, bool)>) -> Fact {
    let positive = least.filter(|(value, _)| value.is_positive());
    positive.map_or(Fact::Impossible("a matrix is singular"), |least| Fact::Proved(vec![least.into()]))
}

impl Family for Quadratic {
    fn dimension(&self) -> usize {
        self.mean.size()
    }

    fn components(&self) -> usize {
        self.matrices.len()
    }

    fn value(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        let (away, image) = self.displacement(graph, point, component);
        let twice = graph.dot(&away, &image);
        let rise = graph.div(&twice, &Value::whole(2));
        if component.is_some() { rise } else { graph.add(&rise, &(&self.minimum).into()) }
    }

    fn gradient(&self, graph: &mut Graph, point: &Value, component: Option<&Value>) -> Value {
        self.displacement(graph, point, component).1
    }

    fn minimum(&self, _: Precision) -> Option<Real> {
        Some((&self.minimum).into())
    }

    fn minimizer(&self, start: &[Rational], _: Precision) -> Option<Vec<Real>> {
        if self.mean.semidefinite(&Rational::new()) == Some(false) {
            return Some(reals(&self.minimizer));
        }
        // The way from the nearest minimizer to the start lies in the matrix's range.
        let gradient = self.mean.apply(&difference(start, &self.minimizer));
        let away = self.mean.apply(&self.mean.times(&self.mean).solve(&gradient));
        Some(reals(&difference(start, &away)))
    }

    fn fact(&self, property: Property, _: Option<&Rational>) -> Fact {
        let proved = |level: Option<(Rational, bool)>| Fact::Proved(level.into_iter().map(Level::from).collect());
        let flat = self.mean.0.iter().flatten().all(Rational::is_zero);
        match property {
            Property::Smooth => proved(Some(self.mean.greatest_eigenvalue())),
            Property::ComponentsSmooth => proved(self.matrices.iter().map(Square::greatest_eigenvalue).max()),
            Property::CoordinateSmooth if self.mean.is_diagonal() => {
                Fact::exactly(self.mean.diagonal().iter().sum::<Rational>())
            }
            Property::Convex | Property::ComponentsConvex => Fact::Proved(Vec::new()),
            Property::StronglyConvex => strongly_convex(Some(self.mean.least_eigenvalue())),
            Property::ComponentsStronglyConvex => {
                strongly_convex(self.matrices.iter().map(Square::least_eigenvalue).min())
            }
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
