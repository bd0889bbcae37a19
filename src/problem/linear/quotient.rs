//! Bounds on the map `A B^-1`, for definite `A` and `B`. It takes `B v` to `A v`, so each bound is an eigenvalue of a
//! pencil, whose proof needs no inverse.

use nalgebra::DMatrix;
use rug::Rational;

use super::Square;
use super::eigenvalue::{Pencil, Rough};

/// Up to this size an exact inverse is cheap, and its proposals are good however ill-conditioned the matrix is.
const MAX_INVERTED: usize = 24;

/// A definite matrix, with what its quotients share.
pub(in crate::problem) struct Factor<'a> {
    matrix: &'a Square,
    square: Square,
    inverse: Inverse,
}

enum Inverse {
    Exact(Square),
    Rough(Rough),
}

impl<'a> Factor<'a> {
    pub fn new(matrix: &'a Square) -> Self {
        let in_doubles = || {
            let Rough { doubles, scale } = Rough::of(matrix);
            let doubles = doubles.try_inverse().filter(|inverse| inverse.iter().all(|entry| entry.abs() < 1e100))?;
            Some(Inverse::Rough(Rough { doubles, scale: scale.recip() }))
        };
        let inverse = (matrix.size() > MAX_INVERTED).then(in_doubles).flatten();
        Self {
            matrix,
            square: matrix.times(matrix),
            inverse: inverse.unwrap_or_else(|| Inverse::Exact(matrix.inverse())),
        }
    }
}

pub(in crate::problem) struct Quotient<'a> {
    top: &'a Factor<'a>,
    bottom: &'a Factor<'a>,
    map: Rough,
}

impl<'a> Quotient<'a> {
    pub fn new(top: &'a Factor<'a>, bottom: &'a Factor<'a>) -> Self {
        let map = match &bottom.inverse {
            Inverse::Exact(inverse) => Rough::of(&top.matrix.times(inverse)),
            Inverse::Rough(inverse) => {
                let Rough { doubles, scale } = Rough::of(top.matrix);
                Rough { doubles: doubles * &inverse.doubles, scale: scale * &inverse.scale }
            }
        };
        Self { top, bottom, map }
    }

    fn least(&self, matrix: &Square, doubles: DMatrix<f64>, scale: Rational) -> Rational {
        Pencil { matrix, weight: &self.bottom.square }.least(&Rough { doubles, scale }).bound
    }

    /// At most the least of `|A v|^2 / |B v|^2`.
    pub fn least_squared_gain(&self) -> Rational {
        let Rough { doubles, scale } = &self.map;
        self.least(&self.top.square, doubles.tr_mul(doubles), scale.clone().square())
    }

    /// At least the greatest of `|A v|^2 / |B v|^2`.
    pub fn greatest_squared_gain(&self) -> Rational {
        let Rough { doubles, scale } = &self.map;
        -self.least(&self.top.square.negated(), -doubles.tr_mul(doubles), scale.clone().square())
    }

    /// At most the least of `<A v, B v> / |B v|^2`.
    pub fn least_projection(&self) -> Rational {
        let (Rough { doubles, scale }, product) = (&self.map, self.top.matrix.times(self.bottom.matrix));
        let symmetric =
            Square::from_fn(product.size(), |i, j| Rational::from(&product.0[i][j] + &product.0[j][i]) / 2u8);
        self.least(&symmetric, (doubles + doubles.transpose()) / 2.0, scale.clone())
    }
}
