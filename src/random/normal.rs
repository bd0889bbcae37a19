//! Turns random words into normal variates, by the Box-Muller transform in single precision.
//!
//! Each step is one exactly rounded operation, so every vector width gives the same bits. The law is exactly symmetric
//! and is never 0. The radius and the direction are multiplied as doubles, so that two variates all but never agree.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16, u64x8};

/// Chebyshev fits in `t^2`, of `-4 atanh(t)/t` up to `t = 0.172`, and of `sin(pi t/2)/t` up to `t = 1`.
const LOGARITHM: [f32; 3] = [-4.000_000_5, -1.333_045_4, -0.825_898_2];
const SINE: [f32; 5] = [1.570_796_4, -0.645_963_8, 0.079_689_92, -0.004_674_144, 0.000_151_671_7];

const MANTISSA: u32 = (1 << 23) - 1;
const SIGN: u32 = 1 << 31;

#[inline(always)]
fn odd_polynomial<S: Simd, const N: usize>(t: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let (square, mut total) = (t * t, f32x16::splat(t.simd, coefficients[N - 1]));
    for index in (0..N - 1).rev() {
        total = total * square + coefficients[index];
    }
    total * t
}

/// `sqrt(-2 log(u))`, where the top 31 bits give a `u` strictly between 0 and 1.
#[inline(always)]
fn radii<S: Simd>(words: u32x16<S>) -> f32x16<S> {
    let scaled = (f32x16::float_from((words >> 1).bitcast::<i32x16<S>>()) + 0.5).min((SIGN as f32).next_down());
    // Split it into a power of two and a mantissa between sqrt(1/2) and sqrt(2).
    let bits = scaled.bitcast::<u32x16<S>>() + (1f32.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f32x16::float_from((bits >> 23).bitcast::<i32x16<S>>() - (127 + 31));
    let mantissa = ((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits()).bitcast::<f32x16<S>>();
    (odd_polynomial((mantissa - 1.0) / (mantissa + 1.0), LOGARITHM) - exponent * (2.0 * LN_2)).sqrt()
}

/// Points on the unit circle. The low 23 bits give a share of a right angle, and the top two give the signs.
#[inline(always)]
fn directions<S: Simd>(words: u32x16<S>) -> [f32x16<S>; 2] {
    let share = ((words & MANTISSA) | 1f32.to_bits()).bitcast::<f32x16<S>>() - (1.0 - f32::EPSILON / 2.0);
    let [cosine, sine] = [odd_polynomial(-share + 1.0, SINE), odd_polynomial(share, SINE)];
    [
        (cosine.bitcast::<u32x16<S>>() | (words & SIGN)).bitcast(),
        (sine.bitcast::<u32x16<S>>() | ((words << 1) & SIGN)).bitcast(),
    ]
}

/// Two variates from each word. The second ones are dropped if they have no place.
#[inline(always)]
pub(super) fn pairs<S: Simd, const N: usize>(simd: S, words: &[u64; N], mut variates: [Option<&mut [f64]>; 2]) {
    let width = N.min(16);
    for start in (0..N).step_by(width) {
        let mut padded = [0; 16];
        padded[..width].copy_from_slice(&words[start..][..width]);
        let (first, last) = (u64x8::from_slice(simd, &padded[..8]), u64x8::from_slice(simd, &padded[8..]));
        let (low, high) = first.bitcast::<u32x16<S>>().deinterleave(last.bitcast::<u32x16<S>>());
        let radii = radii(high).widen();
        for (variates, coordinates) in variates.iter_mut().zip(directions(low)) {
            let Some(variates) = variates else { continue };
            let (mut products, coordinates) = ([0.0; 16], coordinates.widen());
            (radii.0 * coordinates.0).store_slice(&mut products[..8]);
            (radii.1 * coordinates.1).store_slice(&mut products[8..]);
            variates[start..][..width].copy_from_slice(&products[..width]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use fearless_simd::{Level, dispatch};
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::pairs;
    use crate::random::mix;

    fn pair(word: u64) -> [f64; 2] {
        let (mut first, mut second) = ([0.0], [0.0]);
        dispatch!(Level::new(), simd => pairs(simd, &[word], [Some(&mut first), Some(&mut second)]));
        [first[0], second[0]]
    }

    #[test]
    fn variates_follow_the_exact_transform_and_are_never_zero() {
        let ends = [0, 1, 2, 1 << 22, (1 << 23) - 1, 1 << 31, u64::from(u32::MAX) - 200, u32::MAX.into()];
        let edges = ends.iter().flat_map(|high| ends.map(|low| high << 32 | low));
        // Shifts reach the tails, which random words all but never do.
        for word in edges.chain((0..100_000).map(|index| mix(0, index) >> (index % 32))) {
            let square = -2.0 * (((word >> 33) as f64 + 0.5) / 2f64.powi(31)).ln();
            let angle = ((word % (1 << 23)) as f64 + 0.5) / 2f64.powi(23) * FRAC_PI_2;
            let [x, y] = pair(word);
            assert!((x * x + y * y - square).abs() < 1e-6 * (0.2 + square), "{word:x}");
            assert!((y.abs().atan2(x.abs()) - angle).abs() < 2e-7 && x != 0.0 && y != 0.0, "{word:x}");
            assert_eq!([pair(word ^ 1 << 31), pair(word ^ 1 << 30)], [[-x, y], [x, -y]]);
        }
    }

    #[test]
    fn variates_and_their_sums_are_normal() {
        const COUNT: u64 = 400_000;
        let drawn: Vec<[f64; 2]> = (0..COUNT).map(|index| pair(mix(1, index))).collect();
        // By the Dvoretzky-Kiefer-Wolfowitz inequality, a true normal law strays further with probability 1e-6.
        let allowed = (2e6f64.ln() / 2.0 / COUNT as f64).sqrt();
        for [a, b] in [[1.0, 0.0], [0.0, 1.0], [0.6, 0.8], [0.8, -0.6]] {
            let mut levels: Vec<f64> = drawn.iter().map(|[x, y]| Normal::standard().cdf(a * x + b * y)).collect();
            levels.sort_by(f64::total_cmp);
            assert!(
                levels.iter().zip(0..).all(|(level, rank)| (level - f64::from(rank) / COUNT as f64).abs() < allowed)
            );
        }
    }
}
