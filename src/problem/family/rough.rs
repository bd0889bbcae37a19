//! Gradients and their Jacobians in doubles, for Newton's method. No verdict rests on this file.

use nalgebra::{DMatrix, DVector};

use super::affine::AffineMaps;
use super::data::Data;
use super::ridge::Ridge;
use super::separable::Separable;
use super::spectrum::gram;
use super::{Family, reals};
use crate::exact::{Precision, Real};

pub(in crate::problem) type Vector = DVector<f64>;

pub(in crate::problem) fn doubles(vector: &[Real]) -> Vector {
    Vector::from_iterator(vector.len(), vector.iter().map(Real::to_f64))
}

pub(in crate::problem) fn exactly(point: &Vector) -> Vec<Real> {
    point.iter().map(|&entry| Real::from_f64(entry)).collect()
}

pub(in crate::problem) trait Rough {
    fn rough_gradient(&self, point: &Vector) -> Vector;
    fn jacobian(&self, point: &Vector) -> Jacobian;
}

/// It takes no products of two matrices, whose rounding would depend on the processor.
pub(in crate::problem) enum Jacobian {
    Diagonal(Vector),
    Dense(DMatrix<f64>),
}

impl Jacobian {
    pub fn apply(&self, vector: &Vector) -> Vector {
        match self {
            Self::Diagonal(diagonal) => diagonal.component_mul(vector),
            Self::Dense(matrix) => {
                let moving = matrix.column_iter().zip(vector).filter(|(_, entry)| **entry != 0.0);
                moving.fold(Vector::zeros(vector.len()), |total, (column, &entry)| total + column * entry)
            }
        }
    }

    pub fn plus(self, diagonal: &Vector) -> Self {
        match self {
            Self::Diagonal(own) => Self::Diagonal(own + diagonal),
            Self::Dense(mut matrix) => {
                matrix.set_diagonal(&(matrix.diagonal() + diagonal));
                Self::Dense(matrix)
            }
        }
    }

    pub fn block(&self, axes: &[usize]) -> Self {
        match self {
            Self::Diagonal(diagonal) => Self::Diagonal(diagonal.select_rows(axes)),
            Self::Dense(matrix) => Self::Dense(matrix.select_columns(axes).select_rows(axes)),
        }
    }

    /// For each axis, the size of its diagonal entry or of the matrix's skew part.
    pub fn scales(&self) -> Vector {
        match self {
            Self::Diagonal(diagonal) => diagonal.abs(),
            Self::Dense(matrix) => Vector::from_fn(matrix.nrows(), |axis, _| {
                (matrix.column(axis) - matrix.row(axis).transpose()).amax().max(matrix[(axis, axis)].abs())
            }),
        }
    }

    /// The vector orthogonal to `normal` whose image is `right`, up to a multiple of `normal`.
    pub fn solve(self, right: &Vector, normal: Option<&Vector>) -> Option<Vector> {
        let size = right.len();
        match (self, normal) {
            (Self::Diagonal(diagonal), None) => Some(right.component_div(&diagonal)),
            (Self::Diagonal(diagonal), Some(normal)) => {
                let across = normal.component_div(&diagonal);
                let less_normal = |vector: Vector| &vector - normal * (across.dot(&vector) / across.dot(normal));
                Some(less_normal(less_normal(right.clone())).component_div(&diagonal))
            }
            (Self::Dense(matrix), None) => matrix.lu().solve(right),
            (Self::Dense(matrix), Some(normal)) => {
                let (mut bordered, border) = (matrix.resize(size + 1, size + 1, 0.0), normal.push(0.0));
                bordered.set_column(size, &border);
                bordered.set_row(size, &border.transpose());
                Some(bordered.lu().solve(&right.push(0.0))?.remove_row(size))
            }
        }
    }
}

impl Rough for AffineMaps {
    fn rough_gradient(&self, point: &Vector) -> Vector {
        self.jacobian(point).apply(point) - doubles(&reals(&self.pull))
    }

    fn jacobian(&self, point: &Vector) -> Jacobian {
        Jacobian::Dense(DMatrix::from_fn(point.len(), point.len(), |row, column| self.mean.0[row][column].to_f64()))
    }
}

impl Rough for Separable {
    fn rough_gradient(&self, point: &Vector) -> Vector {
        doubles(&self.gradient(&exactly(point), None, Precision::BASE).entries)
    }

    fn jacobian(&self, point: &Vector) -> Jacobian {
        let diagonal = self.hessian(&exactly(point), &vec![Real::whole(1); point.len()], None, Precision::BASE);
        Jacobian::Diagonal(doubles(&diagonal).map(|entry| if entry.is_nan() { 0.0 } else { entry }))
    }
}

impl Ridge {
    fn rough_inner(&self) -> &dyn Rough {
        self.inner.rough().expect("a ridge is rough only if its family is")
    }
}

impl Rough for Ridge {
    fn rough_gradient(&self, point: &Vector) -> Vector {
        self.rough_inner().rough_gradient(point) + (point - doubles(&reals(&self.center))) * self.weight.to_f64()
    }

    fn jacobian(&self, point: &Vector) -> Jacobian {
        self.rough_inner().jacobian(point).plus(&Vector::repeat(point.len(), self.weight.to_f64()))
    }
}

impl Data {
    /// The first and second derivative of each row's loss.
    fn derivatives(&self, point: &Vector) -> Vec<(f64, f64)> {
        let scores = self.rows.iter().map(|row| row.iter().map(|&(j, entry)| entry * point[j as usize]).sum());
        scores.enumerate().map(|(row, score)| self.derivatives_of(self.loss, row, score)).collect()
    }
}

impl Rough for Data {
    fn rough_gradient(&self, point: &Vector) -> Vector {
        let mut total = Vector::zeros(point.len());
        for (row, (slope, _)) in self.rows.iter().zip(self.derivatives(point)) {
            row.iter().for_each(|&(j, entry)| total[j as usize] += slope * entry);
        }
        total / self.rows.len() as f64
    }

    fn jacobian(&self, point: &Vector) -> Jacobian {
        let derivatives = self.derivatives(point);
        Jacobian::Dense(gram(&self.rows, point.len(), |row| derivatives[row].1) / self.rows.len() as f64)
    }
}
