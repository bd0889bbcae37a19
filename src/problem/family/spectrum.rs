//! Certified eigenvalues of `A'A` for a data matrix, from doubles and bounds on their rounding errors.
//!
//! An eigensolver proposes a value. A Cholesky factorization of the shifted matrix that runs to its end then proves
//! it, up to a margin of `(n + 1)*u*trace` for an n by n matrix and unit roundoff u. Summing r rows into `A'A` adds
//! at most `r*u*trace`. The margins here are at least twice those.

use nalgebra::DMatrix;

pub(super) type SparseRow = Vec<(u32, f64)>;

/// The largest matrix whose eigenvalues are worked out.
pub(super) const MAX_SIZE: usize = 3000;

pub(super) fn squared_norm(row: &SparseRow) -> f64 {
    row.iter().map(|(_, value)| value * value).sum()
}

pub(super) fn transposed(rows: &[SparseRow], width: usize) -> Vec<SparseRow> {
    let mut columns = vec![SparseRow::new(); width];
    for (row, index) in rows.iter().zip(0..) {
        row.iter().for_each(|&(column, value)| columns[column as usize].push((index, value)));
    }
    columns
}

/// The rows with only these columns, which are in order, numbered anew.
pub(super) fn restricted(rows: &[SparseRow], columns: &[usize]) -> Vec<SparseRow> {
    let place = |&(column, entry): &(u32, f64)| Some((columns.binary_search(&(column as usize)).ok()? as u32, entry));
    rows.iter().map(|row| row.iter().filter_map(place).collect()).collect()
}

/// `sum_r weights[r] * row_r row_r'`, summed in a fixed order so that it is the same on every machine.
pub(super) fn gram(rows: &[SparseRow], width: usize, weight: impl Fn(usize) -> f64) -> DMatrix<f64> {
    let mut gram = DMatrix::zeros(width, width);
    for (index, row) in rows.iter().enumerate() {
        let weight = weight(index);
        for (position, &(j, a)) in row.iter().enumerate() {
            row[position..].iter().for_each(|&(i, b)| gram[(i as usize, j as usize)] += weight * a * b);
        }
    }
    gram.fill_upper_triangle_with_lower_triangle();
    gram
}

/// A number below the least eigenvalue of `sign * gram`, where `gram` is a sum of `terms` semidefinite matrices.
fn certified_least(gram: &DMatrix<f64>, sign: f64, terms: usize) -> Option<f64> {
    let (size, trace) = (gram.nrows(), gram.trace());
    let estimate = trace.is_finite().then(|| (gram * sign).symmetric_eigenvalues().min())?;
    let rounding =
        f64::EPSILON * ((terms + 4) as f64 * trace + (size + 2) as f64 * (trace + size as f64 * estimate.abs()));
    let shifts = [1.0, 1e2, 1e4].map(|factor| estimate - factor * rounding);
    let proved = |shift: &f64| (gram * sign - DMatrix::identity(size, size) * *shift).cholesky().is_some();
    if trace == 0.0 { Some(0.0) } else { shifts.into_iter().find(proved).map(|shift| shift - rounding) }
}

pub(super) fn least_eigenvalue(gram: &DMatrix<f64>, terms: usize) -> Option<f64> {
    certified_least(gram, 1.0, terms)
}

/// A positive number below the least eigenvalue of `sum_r weights[r] * row_r row_r'` on some columns, in their order.
///
/// The columns are first scaled by powers of two, which is exact, so that their units do not matter.
pub(super) fn least_eigenvalue_on(rows: &[SparseRow], columns: &[usize], weights: &[f64]) -> Option<f64> {
    let is_moderate = |number: f64| number == 0.0 || (1e-70..1e70).contains(&number.abs());
    let rows = restricted(rows, columns);
    // Then no product of three underflows or overflows.
    if !(1..=MAX_SIZE).contains(&columns.len()) || !rows.iter().flatten().all(|&(_, entry)| is_moderate(entry)) {
        return None;
    }
    let gram = gram(&rows, columns.len(), |row| if weights[row] > 1e-70 { weights[row].min(1e70) } else { 0.0 });
    let units = gram.diagonal().map(|entry| libm::scalbn(1.0, libm::ilogb(entry.max(1e-210)) / 2));
    let scaled = gram.map_with_location(|row, column, entry| entry / (units[row] * units[column]));
    let least = least_eigenvalue(&scaled, rows.len())? * units.min() * units.min();
    (least > 1e-280).then_some(least)
}

/// A number above the greatest eigenvalue of `A'A`, for the matrix with these rows.
pub(super) fn greatest_eigenvalue(rows: &[SparseRow], width: usize) -> Option<f64> {
    if rows.len().min(width) > MAX_SIZE || rows.len() == 1 {
        let trace: f64 = rows.iter().map(squared_norm).sum();
        return Some(trace * (1.0 + (rows.len() + width + 2) as f64 * f64::EPSILON));
    }
    if rows.len() >= width {
        return certified_least(&gram(rows, width, |_| 1.0), -1.0, rows.len()).map(|least| -least);
    }
    // AA' has the same greatest eigenvalue, and is smaller.
    greatest_eigenvalue(&transposed(rows, width), rows.len())
}
