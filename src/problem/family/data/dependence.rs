//! Which columns of a matrix are combinations of the others. Doubles propose each relation, and fractions check it.

use nalgebra::DMatrix;
use rug::Rational;

use crate::exact::simplest_between;
use crate::problem::family::spectrum::{MAX_SIZE, SparseRow, gram, transposed};
use crate::problem::linear::Square;

/// The most numbers in a dense copy of a matrix.
const MAX_DENSE: usize = 20_000_000;
/// The most that the cubes of the sizes of the systems that are solved in fractions may add up to.
const MAX_EXACT_WORK: usize = 20_000_000;
/// In a relation between columns of like size, a smaller factor is taken for rounding error.
const NEGLIGIBLE: f64 = 1e-8;

/// The entries that are not zero.
pub(super) type Exact = Vec<(usize, Rational)>;

/// The columns of a matrix, sorted by what doubles show.
pub(super) struct Columns {
    /// They seem independent, and to span the rest. In order.
    pub basis: Vec<usize>,
    /// For each column that is not zero and surely a combination of the basis: a vector that the matrix takes to zero.
    /// Its first entry is 1, at that column, and its others are on the basis.
    pub relations: Vec<Exact>,
    /// The columns that are combinations of the basis in doubles, and for which no exact relation was found.
    pub doubtful: Vec<usize>,
}

pub(super) fn exactly(number: f64) -> Rational {
    Rational::from_f64(number).unwrap_or_default()
}

/// The power of two at the size of the largest entry.
fn unit(line: &SparseRow) -> f64 {
    libm::scalbn(1.0, libm::ilogb(line.iter().fold(f64::MIN_POSITIVE, |most, (_, entry)| entry.abs().max(most))))
}

/// Each line in its own unit. That is exact, unless entries are below `1e-300` of the largest.
pub(super) fn equilibrated(lines: &[SparseRow]) -> Vec<SparseRow> {
    let scaled = |line: &SparseRow| {
        let unit = unit(line);
        line.iter().map(|&(at, entry)| (at, entry / unit)).collect()
    };
    lines.iter().map(scaled).collect()
}

/// For independent lines of some length: as many places, in order, on which they seem independent still.
pub(super) fn pivots(lines: &[SparseRow], length: usize) -> Option<Vec<usize>> {
    let mut dense = (lines.len() * length <= MAX_DENSE).then(|| DMatrix::zeros(length, lines.len()))?;
    for (index, line) in lines.iter().enumerate() {
        line.iter().for_each(|&(place, entry)| dense[(place as usize, index)] = entry);
    }
    let mut places = Vec::new();
    for index in 0..lines.len() {
        let own = dense.column(index).into_owned();
        let place = Some(own.iamax()).filter(|&place| own[place] != 0.0 && !places.contains(&place))?;
        for mut later in dense.column_iter_mut().skip(index + 1).filter(|later| later[place] != 0.0) {
            later.axpy(-later[place] / own[place], &own, 1.0);
            later[place] = 0.0;
        }
        places.push(place);
    }
    places.sort_unstable();
    Some(places)
}

/// Whether this combination of the columns is exactly zero.
fn vanishes(columns: &[SparseRow], height: usize, relation: &Exact) -> bool {
    let mut sums = vec![Rational::new(); height];
    for (column, factor) in relation {
        columns[*column].iter().for_each(|&(row, entry)| sums[row as usize] += exactly(entry) * factor);
    }
    sums.iter().all(Rational::is_zero)
}

/// The factors that give `target` from the columns of `support`, on as many rows as that has columns.
fn solved(columns: &[SparseRow], height: usize, support: &[usize], target: usize) -> Option<Vec<Rational>> {
    let rows = pivots(&equilibrated(&Vec::from_iter(support.iter().map(|&own| columns[own].clone()))), height)?;
    let entry = |row: usize, column: usize| {
        let found = columns[column].binary_search_by_key(&(rows[row] as u32), |entry| entry.0);
        found.map_or_else(|_| Rational::new(), |at| exactly(columns[column][at].1))
    };
    let right = Vec::from_iter((0..rows.len()).map(|row| entry(row, target)));
    Some(Square::from_fn(rows.len(), |row, column| entry(row, support[column])).solve(&right))
}

/// Cholesky's factorization, taking next the column of which the earlier ones explain the least, while that is more
/// than rounding. Gives the columns in that order, and a vector for each with its part in every column.
fn factored(gram: &DMatrix<f64>, tolerance: f64) -> Vec<(usize, nalgebra::DVector<f64>)> {
    let (mut rest, mut factors) = (gram.diagonal(), Vec::<(usize, nalgebra::DVector<f64>)>::new());
    loop {
        let share = |column: usize| rest[column] / gram[(column, column)];
        // Of columns that tie, the first is taken.
        let best = (0..gram.nrows()).rev().max_by(|&a, &b| share(a).total_cmp(&share(b)));
        let Some(best) = best.filter(|&best| share(best) > tolerance) else { return factors };
        let mut own = gram.column(best).into_owned();
        factors.iter().for_each(|(_, earlier)| own.axpy(-earlier[best], earlier, 1.0));
        own /= rest[best].sqrt();
        rest -= own.component_mul(&own);
        rest[best] = 0.0;
        factors.push((best, own));
    }
}

impl Columns {
    /// Of a matrix with these columns, each `height` long. None if too many of them are not zero.
    pub fn of(columns: &[SparseRow], height: usize) -> Option<Self> {
        let used = Vec::from_iter((0..columns.len()).filter(|&column| !columns[column].is_empty()));
        if used.len() > MAX_SIZE {
            return None;
        }
        let scaled = equilibrated(&Vec::from_iter(used.iter().map(|&column| columns[column].clone())));
        let gram = gram(&transposed(&scaled, height), used.len(), |_| 1.0);
        let factors = factored(&gram, 16.0 * f64::EPSILON * (height + used.len()) as f64);
        let mut basis = Vec::from_iter(factors.iter().map(|&(pivot, _)| used[pivot]));
        basis.sort_unstable();
        let (mut relations, mut doubtful, mut work) = (Vec::new(), Vec::new(), 0);
        for (other, &column) in used.iter().enumerate().filter(|(_, column)| basis.binary_search(column).is_err()) {
            // Back substitution gives the factors between the scaled columns.
            let mut terms: Vec<(usize, f64)> = Vec::new();
            for (pivot, parts) in factors.iter().rev() {
                let explained: f64 = terms.iter().map(|&(later, factor)| parts[later] * factor).sum();
                terms.push((*pivot, (parts[other] - explained) / parts[*pivot]));
            }
            terms.retain(|(_, factor)| factor.abs() > NEGLIGIBLE);
            let support = Vec::from_iter(terms.iter().map(|&(pivot, _)| used[pivot]));
            let checked = |factors: Vec<Rational>| {
                let others = support.iter().copied().zip(factors.into_iter().map(|factor| -factor));
                Some(Exact::from_iter([(column, 1.into())].into_iter().chain(others)))
                    .filter(|relation| vanishes(columns, height, relation))
            };
            let short = terms.iter().map(|&(pivot, factor)| {
                let simple = simplest_between(&exactly(factor - NEGLIGIBLE / 2.0), &exactly(factor + NEGLIGIBLE / 2.0));
                simple * exactly(unit(&columns[column])) / exactly(unit(&columns[used[pivot]]))
            });
            let relation = checked(short.collect()).or_else(|| {
                work += support.len().pow(3);
                checked((work <= MAX_EXACT_WORK).then(|| solved(columns, height, &support, column))??)
            });
            match relation {
                Some(relation) => relations.push(relation),
                None => doubtful.push(column),
            }
        }
        Some(Self { basis, relations, doubtful })
    }
}
