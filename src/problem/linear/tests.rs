use proptest::prelude::*;
use rug::Rational;

use super::{Factor, Quotient, Square, definite};
use crate::testing::{number, seeded};

/// `F F'` for a factor of seven rows and the given number of columns, so of at most that rank.
fn gram(entries: &[i32], rank: usize) -> Square {
    let product = |i: usize, j: usize| (0..rank).map(|k| entries[7 * i + k] * entries[7 * j + k]).sum::<i32>();
    Square::from_fn(7, |i, j| (product(i, j), (i + 1) * (j + 1)).into())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn certificates_and_lifting_agree_with_elimination(
        entries in prop::collection::vec(-3..4i32, 49),
        rank in 0..8usize,
        shift in prop::sample::select(vec!["0", "1/7", "-1/7", "1e-30", "-1e-30", "1e-70", "-1e-70", "1e-900"]),
    ) {
        let mut matrix = gram(&entries, rank);
        (0..7).for_each(|index| matrix.0[index][index] += number(shift));
        let expected = matrix.clone().semidefinite_by_elimination();
        prop_assert_eq!(matrix.semidefinite(), expected);
        prop_assert!(shift == "1e-900" || definite::certify(&matrix) == Some(expected));
        let right = matrix.apply(&entries[..7].iter().map(|&entry| (entry, 11).into()).collect::<Vec<_>>());
        prop_assert_eq!(matrix.solve(&right), matrix.solve_by_elimination(&right));
    }
}

#[test]
fn a_matrix_that_is_singular_only_modulo_the_prime_is_solved() {
    let corner = Rational::from(1u64 << 61);
    let matrix = Square(vec![vec![1.into(), 1.into()], vec![1.into(), corner]]);
    let solution = vec![number("2/3"), number("-5")];
    assert_eq!(matrix.solve(&matrix.apply(&solution)), solution);
    assert_eq!(matrix.semidefinite(), Some(false));
}

#[test]
fn the_hilbert_matrix_is_definite_and_has_its_known_inverse() {
    let hilbert = |size| Square::from_fn(size, |i, j| (1, i + j + 1).into());
    assert_eq!(hilbert(40).inverse().0[0][0], 1600);
    // The least eigenvalue at size 12 is 1.0479e-16.
    let least = hilbert(12).least_eigenvalue().bound;
    assert!(number("0.52e-16") < least && least < number("1.048e-16"));
}

#[test]
fn a_quotient_has_the_gains_of_its_closed_form() {
    // If B is min(i, j), (B + I) B^-1 has the eigenvalues 1 + (2 sin((2k - 1) pi/(4d + 2)))^2.
    for size in [5, 60] {
        let shifted = |shift: usize| Square::from_fn(size, |i, j| (i.min(j) + 1 + shift * usize::from(i == j)).into());
        let matrices = [1, 0].map(shifted);
        let [top, bottom] = matrices.each_ref().map(Factor::new);
        let quotient = Quotient::new(&top, &bottom);
        let angle = std::f64::consts::PI / (4 * size + 2) as f64;
        let [least, greatest] = [1, size].map(|k| 1.0 + (2.0 * ((2 * k - 1) as f64 * angle).sin()).powi(2));
        for excess in [
            least - quotient.least_projection().to_f64(),
            least * least - quotient.least_squared_gain().to_f64(),
            quotient.greatest_squared_gain().to_f64() - greatest * greatest,
        ] {
            assert!((0.0..1e-8).contains(&excess), "{size}: {excess}");
        }
    }
}
