//! The directions in which no score changes. The minimizers of a loss on dependent columns fill a plane along them.

use nalgebra::{DMatrix, DVector};
use rug::Rational;

use super::dependence::{Columns, Exact, equilibrated, exactly, pivots};
use super::solution::Obstacle;
use crate::exact::{Binary, Real};
use crate::problem::fact::PRECISION;
use crate::problem::family::spectrum::{MAX_SIZE, SparseRow, least_eigenvalue_on, transposed};
use crate::problem::family::{doubles, entrywise};
use crate::problem::linear::{Square, dot, products};

/// The most numbers in the dense matrix with which a projection is proposed.
const MAX_DENSE: usize = 20_000_000;
const MAX_REFINEMENTS: usize = 12;
/// A projector in fractions is worked out up to this dimension, and up to this many spanning vectors.
const MAX_PROJECTOR: (usize, usize) = (200, 40);

/// A subspace, by independent vectors that span it.
struct Span {
    vectors: Vec<Exact>,
    /// Positive, and at most the least singular value of the matrix of those vectors.
    least: Real,
}

enum Directions {
    /// They are this span, and the axes of the columns that are zero.
    Along(Span, Vec<usize>),
    /// They are orthogonal to this span.
    Across(Span),
}

/// The null space of a matrix, if the columns of `basis` are independent. Whoever relies on it must prove that they are.
pub(super) struct Flat {
    /// In order. The rank is surely no more than their number.
    pub basis: Vec<usize>,
    directions: Directions,
}

impl Span {
    /// The inner product of each spanning vector with this one.
    fn products(&self, vector: &[Real]) -> Vec<Real> {
        let product = |own: &Exact| {
            let terms = own.iter().map(|(axis, entry)| Real::from(entry).times(&vector[*axis], PRECISION));
            Real::sum(&Vec::from_iter(terms), PRECISION)
        };
        self.vectors.iter().map(product).collect()
    }

    /// The part of a vector that is orthogonal to the span.
    ///
    /// Taking any combination off the vector leaves that part as it is. The rest of what remains is no longer than its
    /// products with the spanning vectors, over their least singular value.
    fn rejection(&self, vector: &[Real]) -> Option<Vec<Real>> {
        let mut rest = vector.to_vec();
        if self.products(&rest).iter().all(|product| product.is(0)) {
            return Some(rest);
        }
        let size = (vector.len(), self.vectors.len());
        let mut dense = (size.0 * size.1 <= MAX_DENSE).then(|| DMatrix::zeros(size.0, size.1))?;
        for (index, own) in self.vectors.iter().enumerate() {
            own.iter().for_each(|(axis, entry)| dense[(*axis, index)] = entry.to_f64());
        }
        let (triangle, goal) = (dense.qr().unpack_r(), libm::scalbn(doubles(vector).amax(), -80));
        let error = |products: &[Real]| Real::norm(products, PRECISION).over(&self.least, PRECISION).f64_ends().1;
        let mut products = self.products(&rest);
        for _ in 0..MAX_REFINEMENTS {
            if error(&products) <= goal {
                break;
            }
            let factors: DVector<f64> =
                triangle.solve_upper_triangular(&triangle.tr_solve_upper_triangular(&doubles(&products))?)?;
            for (own, factor) in self.vectors.iter().zip(factors.iter().map(|&factor| exactly(factor))) {
                for (axis, entry) in own {
                    rest[*axis] = rest[*axis].minus(&Rational::from(entry * &factor).into(), PRECISION);
                }
            }
            products = self.products(&rest);
        }
        let error = Some(error(&products)).filter(|&error| error <= libm::scalbn(goal, 40))?;
        Some(rest.iter().map(|entry| entry.plus(&Real::between(-error, error), PRECISION)).collect())
    }

    /// The orthogonal projector on it.
    fn projector(&self, dimension: usize) -> Square {
        let mut dense = vec![vec![Rational::new(); dimension]; self.vectors.len()];
        for (row, own) in dense.iter_mut().zip(&self.vectors) {
            own.iter().for_each(|(axis, entry)| row[*axis] = entry.clone());
        }
        let gram = Square(products(&dense, &dense));
        let axes = Vec::from_iter((0..dimension).map(|axis| Vec::from_iter(dense.iter().map(|own| own[axis].clone()))));
        let is_used = |own: &[Rational]| !own.iter().all(Rational::is_zero);
        let factors = Vec::from_iter(axes.iter().map(|own| if is_used(own) { gram.solve(own) } else { own.clone() }));
        Square::from_fn(dimension, |row, column| dot(&axes[row], &factors[column]))
    }
}

impl Flat {
    pub fn of(rows: &[SparseRow], width: usize) -> Result<Self, Obstacle> {
        let columns = transposed(rows, width);
        let (used, unused): (Vec<usize>, Vec<usize>) = (0..width).partition(|&column| !columns[column].is_empty());
        if used.len() > rows.len() {
            return Self::of_a_wide_matrix(rows, &columns);
        }
        let Columns { basis, relations, doubtful } = Columns::of(&columns, rows.len()).ok_or(Obstacle::TooLarge)?;
        if !doubtful.is_empty() {
            return Err(Obstacle::NearlyDependent { columns: doubtful, basis });
        }
        // Each relation has a 1 where all the others have 0.
        Ok(Self { basis, directions: Directions::Along(Span { vectors: relations, least: Real::whole(1) }, unused) })
    }

    /// With more columns than rows, the relations between the rows bound the rank, and are far fewer.
    fn of_a_wide_matrix(rows: &[SparseRow], columns: &[SparseRow]) -> Result<Self, Obstacle> {
        let scaled = transposed(&equilibrated(columns), rows.len());
        let count = |rows: &[SparseRow]| rows.iter().flatten().filter(|(_, entry)| entry.is_normal()).count();
        if rows.len() > MAX_SIZE {
            return Err(Obstacle::TooLarge);
        }
        // The scaling is exact if no entry has underflowed.
        if count(&scaled) != rows.iter().map(Vec::len).sum::<usize>() {
            return Err(Obstacle::Precision);
        }
        let Columns { basis: spanning, doubtful, .. } =
            Columns::of(&scaled, columns.len()).ok_or(Obstacle::TooLarge)?;
        let of = |all: &[SparseRow]| Vec::from_iter(spanning.iter().map(|&row| all[row].clone()));
        let basis = pivots(&of(&scaled), columns.len()).ok_or(Obstacle::TooLarge)?;
        if !doubtful.is_empty() {
            return Err(Obstacle::NearlyDependentRows { basis });
        }
        // Leaving columns out raises no singular value.
        let rows = of(rows);
        let least = least_eigenvalue_on(&rows, &basis, &vec![1.0; rows.len()]);
        let exact = |row: &SparseRow| row.iter().map(|&(axis, entry)| (axis as usize, exactly(entry))).collect();
        let least = Real::from_f64(least.ok_or(Obstacle::Precision)?).sqrt(PRECISION);
        Ok(Self { basis, directions: Directions::Across(Span { vectors: rows.iter().map(exact).collect(), least }) })
    }

    /// The point nearest to `start` of the plane through `point`.
    pub fn nearest(&self, point: &[Real], start: &[Real]) -> Option<Vec<Real>> {
        match &self.directions {
            Directions::Across(span) => {
                let along = span.rejection(&entrywise(Binary::Sub, start, point, PRECISION))?;
                Some(entrywise(Binary::Add, point, &along, PRECISION))
            }
            Directions::Along(span, free) => {
                let across = span.rejection(&entrywise(Binary::Sub, point, start, PRECISION))?;
                let mut nearest = entrywise(Binary::Add, start, &across, PRECISION);
                free.iter().for_each(|&axis| nearest[axis] = start[axis].clone());
                Some(nearest)
            }
        }
    }

    /// The orthogonal projector on the directions, where it is quick to find.
    pub fn projector(&self, dimension: usize) -> Option<Square> {
        let (Directions::Along(span, _) | Directions::Across(span)) = &self.directions;
        let is_small = dimension <= MAX_PROJECTOR.0 && span.vectors.len() <= MAX_PROJECTOR.1;
        let mut projector = is_small.then(|| span.projector(dimension))?;
        match &self.directions {
            Directions::Along(_, free) => free.iter().for_each(|&axis| projector.0[axis][axis] = 1.into()),
            Directions::Across(_) => projector = Square::identity(dimension).plus(&(-1).into(), &projector),
        }
        Some(projector)
    }
}
