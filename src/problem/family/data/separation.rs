//! Proofs that a loss on data has no minimizer: a direction along which no row's loss rises, and some row's falls.
//!
//! The function then falls strictly from every point. Newton's method runs off along such a direction, and so proposes it.

use nalgebra::DVector;
use rug::Rational;

use super::Data;
use super::dependence::{Columns, exactly};
use super::newton::{Stop, score};
use crate::problem::family::loss::LabelUse;
use crate::problem::family::spectrum::{SparseRow, transposed};

/// A row whose score has gone this far the way that its loss falls may be running off. Each is tried.
const FAR: [f64; 3] = [12.0, 20.0, 30.0];

impl Data {
    /// The sign of the scores towards which a row's loss falls for ever, or 0 if it has a least value.
    fn downhill(&self, row: usize) -> i32 {
        match self.loss.labels {
            LabelUse::Sign => 1,
            LabelUse::Count if self.labels[row] == 0.0 => -1,
            _ => 0,
        }
    }

    fn falls_along(&self, rows: &[SparseRow], direction: &[Rational]) -> bool {
        let mut falls = false;
        let never_rises = rows.iter().enumerate().all(|(index, row)| {
            let score: Rational = row.iter().map(|&(column, entry)| exactly(entry) * &direction[column as usize]).sum();
            falls |= !score.is_zero();
            score.is_zero() || score.cmp0() as i32 == self.downhill(index)
        });
        never_rises && falls
    }

    /// Whether such a direction is found from where Newton's method stopped. The rows may lack some columns.
    pub(super) fn falls_for_ever(&self, rows: &[SparseRow], stop: &Stop) -> bool {
        FAR.into_iter().any(|far| {
            let stays =
                |(index, row): &(usize, &SparseRow)| f64::from(self.downhill(*index)) * score(row, &stop.point) < far;
            let staying = Vec::from_iter(rows.iter().enumerate().filter(stays).map(|(_, row)| row.clone()));
            let columns = transposed(&staying, stop.point.len());
            let Some(Some(Columns { relations, .. })) =
                (staying.len() < rows.len()).then(|| Columns::of(&columns, staying.len()))
            else {
                return false;
            };
            // A direction that changes none of their scores, and follows a guess on the axes that are then free.
            let following = |guess: &DVector<f64>| {
                let free = columns
                    .iter()
                    .zip(guess)
                    .map(|(column, &entry)| exactly(if column.is_empty() { entry } else { 0.0 }));
                let mut direction = Vec::from_iter(free);
                for relation in &relations {
                    let size = exactly(guess[relation[0].0]);
                    relation.iter().for_each(|(axis, factor)| direction[*axis] += Rational::from(factor * &size));
                }
                direction
            };
            [&stop.point, &stop.step].into_iter().any(|guess| self.falls_along(rows, &following(guess)))
        })
    }
}
