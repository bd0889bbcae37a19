use rug::ops::Pow;
use rug::{Integer, Rational};

use super::*;
use crate::random::{Chance, Stream};

/// The exact probability of these counts among so many runs.
fn binomial(runs: u32, share: &Rational, counts: std::ops::Range<usize>) -> f64 {
    let term = |count: u32| {
        share.clone().pow(count)
            * (1u8 - share.clone()).pow(runs - count)
            * Integer::from(Integer::binomial_u(runs, count))
    };
    counts.filter(|&count| count <= runs as usize).map(|count| term(count as u32)).sum::<Rational>().to_f64()
}

#[test]
fn critical_counts_match_exact_binomial_tails() {
    for (runs, share, level) in [(32, (3, 4), 1e-6), (256, (1, 10), 1e-7), (1000, (1, 100), 1e-3), (2048, (1, 2), 1e-9)]
    {
        let (share, end) = (Rational::from(share), runs as usize + 1);
        let (many, few) =
            (too_many(runs as usize, share.to_f64(), level), not_few(runs as usize, share.to_f64(), level));
        assert!(binomial(runs, &share, many..end) < level && binomial(runs, &share, many - 1..end) >= level);
        assert!(binomial(runs, &share, 0..few) <= level && binomial(runs, &share, 0..few + 1) > level);
    }
}

#[test]
fn t_quantiles_match_closed_forms() {
    let cauchy = 1.0 / (std::f64::consts::PI * 1e-9).tan();
    let two_degrees = (1.0 - 2e-6) / (2e-6f64 * (1.0 - 1e-6)).sqrt();
    for (found, exact) in [(t_quantile(1.0, 1e-9), cauchy), (t_quantile(2.0, 1e-6), two_degrees)] {
        assert!((1.0 - 1e-9..1.0 + 1e-5).contains(&(found / exact)), "{found} against {exact}");
    }
    let (mean, margin) = t_interval(&[1e200, 2e200, 3e200], 1e-6);
    assert!((mean / 2e200 - 1.0).abs() < 1e-15 && (margin / (1e200 * two_degrees / 3f64.sqrt()) - 1.0).abs() < 1e-5);
}

#[test]
fn a_bet_rarely_wins_against_a_true_mean_and_does_against_a_false_one() {
    let wins = |mean: f64| {
        let plays = (0..400).filter(|&play| {
            let (mut bet, mut stream) = (Bet::default(), Stream::<1>::new(&Chance::Seeded(5), play));
            (0..2000).any(|_| {
                bet.add(-mean * stream.uniform()[0].ln());
                bet.is_won(0.1)
            })
        });
        plays.count()
    };
    assert!(wins(1.0) <= 40);
    assert_eq!(wins(1.2), 400);
}

#[test]
fn a_quantile_follows_the_weights_and_puts_nan_last() {
    let weighted = vec![(-f64::NAN, 0.1), (3.0, 0.2), (1.0, 0.7)];
    assert_eq!([0.7, 0.71, 0.9].map(|probability| quantile(weighted.clone(), probability)), [1.0, 3.0, 3.0]);
    assert!(quantile(weighted, 0.95).is_nan());
}

#[test]
fn an_interval_follows_the_textbook_at_any_scale() {
    for scale in [1e-300, 1.0, 1e300] {
        // The mean is 4 and the variance 50/4. Student's law with 4 degrees exceeds 2.131847 with probability 0.05.
        let (mean, margin) = t_interval(&[1.0, 2.0, 3.0, 4.0, 10.0].map(|value| value * scale), 0.05);
        assert!((mean / scale - 4.0).abs() < 1e-14 && (margin / scale - 2.131_847 * 2.5f64.sqrt()).abs() < 1e-5);
    }
    assert_eq!(t_interval(&[0.1; 1000], 1e-6), (0.1, 0.0));
    assert!(!t_interval(&[1.0], 0.1).1.is_finite());
}

#[test]
fn critical_counts_turn_where_the_tail_passes_the_level() {
    // Both of two runs are above the bound with probability 1/4, and so is neither.
    assert_eq!([0.249, 0.251].map(|level| too_many(2, 0.5, level)), [3, 2]);
    assert_eq!([0.251, 0.249].map(|level| not_few(2, 0.5, level)), [1, 0]);
    assert_eq!((too_many(9, f64::NAN, 0.1), not_few(9, f64::NAN, 0.1)), (10, 0));
}

#[test]
fn a_bet_is_won_just_where_its_wealth_reaches_the_reciprocal_of_the_level() {
    let mut bet = Bet::default();
    // What is negative or NaN counts as the least value, 0.
    [9.0, 0.5, -3.0, f64::NAN, 20.0].into_iter().for_each(|value| bet.add(value));
    let wealth = |share: f64| (1.0 + 8.0 * share) * (1.0 - share / 2.0) * (1.0 - share).powi(2) * (1.0 + 19.0 * share);
    let mean = Bet::SHARES.map(wealth).iter().sum::<f64>() / 12.0;
    assert!(bet.is_won(1.002 / mean) && !bet.is_won(1.0 / mean));
}

#[test]
fn a_quantile_allows_for_the_rounding_of_its_weights() {
    let tenths = || (1..=10).map(|value| (f64::from(value), 0.1)).collect();
    assert_eq!([0.8, 0.8 + 1e-9, 1.0].map(|probability| quantile(tenths(), probability)), [8.0, 9.0, 10.0]);
    assert_eq!(quantile(vec![(1.0, 3.0), (2.0, 3.0), (3.0, 3.0)], 0.5), 2.0);
}

#[test]
fn limits_on_a_share_stay_right_for_many_runs() {
    // At a share of 1/2 the normal law is off by less than one count, and its 1e-6 quantile is 4.753424.
    for runs in [1_000_000, 40_000_000, 100_000_000] {
        let (middle, margin) = (runs as f64 / 2.0, 4.753424 * (runs as f64).sqrt() / 2.0);
        assert!((too_many(runs, 0.5, 1e-6) as f64 - (middle + margin + 1.0)).abs() <= 1.0, "{runs}");
        assert!((not_few(runs, 0.5, 1e-6) as f64 - (middle - margin)).abs() <= 1.0, "{runs}");
    }
    // With one failure expected, 9 or more have probability 1.1e-6, and 10 or more 1.1e-7.
    assert_eq!([too_many(100_000_000, 1e-8, 1e-6), not_few(100_000_000, 1e-8, 1e-6)], [10, 0]);
}
