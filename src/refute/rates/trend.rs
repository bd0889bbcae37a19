//! Tells a power of the size from a transient, from a logarithm and from the noise of a sample.

/// No slope below this counts as growth.
pub(super) const LEAST_EXPONENT: f64 = 0.1;
/// The most doublings over which one slope is taken.
const SPAN: usize = 4;
/// A slope is steady if it keeps this share of the one before.
const KEPT: f64 = 0.88;
/// A slope that keeps rising past this is that of no power.
const STEEP: f64 = 8.0;
/// A smaller fall of the slope may come from rounding a count.
const BEND: f64 = 0.01;
/// The powers of the logarithm that `Olog` is taken to hide.
const LOGARITHMS: f64 = 3.0;

pub(super) struct Point {
    size: f64,
    ratio: f64,
    /// A figure that the true ratio is hardly below.
    cautious: f64,
    /// The standard error of the ratio's logarithm.
    error: f64,
}

#[derive(Debug, PartialEq)]
pub(super) struct Trend {
    pub slope: f64,
    /// The doublings at the end of the path over which the slope was taken.
    pub span: usize,
    pub is_beyond_powers: bool,
    /// The first point that would be spoilt if the growth came from rounding.
    pub onset: usize,
}

/// The slope between two points, on logarithmic axes.
pub(super) fn slope([low, high]: [f64; 2], [from, to]: [f64; 2]) -> f64 {
    libm::log(to / from) / libm::log(high / low)
}

impl Point {
    /// The cautious figure of a mean is 2.4 standard errors below it. A quantile has none of its own.
    pub fn new(size: f64, ratio: f64, cautious: f64, is_sampled: bool) -> Self {
        let error = if cautious < ratio { (1.0 - cautious / ratio) / 2.4 } else { 0.05 * f64::from(is_sampled) };
        Self { size, ratio, cautious, error }
    }
}

impl Trend {
    /// None unless the ratios end above 1 and still rise steadily there. Each point has twice the size of the last.
    pub fn of(points: &[Point], hides_logarithms: bool) -> Option<Self> {
        let last = points.len().checked_sub(1).filter(|&last| last >= 3 && points[last].cautious > 1.0)?;
        // The slope over so many doublings that end at a point, and its standard error.
        let over = |end: usize, span: usize| {
            let (low, high) = (&points[end - span], &points[end]);
            let sizes = [low.size, high.size];
            (slope(sizes, [low.ratio, high.ratio]), libm::hypot(low.error, high.error) / libm::log(sizes[1] / sizes[0]))
        };
        let slopes = [last - 2, last - 1, last].map(|end| over(end, 1).0);
        if slopes[0] > 0.0 && slopes.windows(2).all(|pair| pair[1] > 1.5 * pair[0]) && slopes[2] > STEEP {
            let onset = (1..last).find(|&end| over(end, 1).0 > STEEP && points[end].cautious > 1.0).unwrap_or(last);
            return Some(Self { slope: slopes[2], span: 1, is_beyond_powers: true, onset });
        }
        let span = Some(SPAN.min(last / 2)).filter(|span| *span >= 2)?;
        let [(early, doubt), (late, error), (latest, blur)] =
            [over(last - span, span), over(last, span), over(last, span / 2)];
        let least = if hides_logarithms { LOGARITHMS / libm::log(16.0 * points[last].size) } else { 0.0 };
        let is_steady = late >= KEPT * early - 2.0 * libm::hypot(doubt, error) && latest >= KEPT * late - 2.0 * blur;
        let is_clear = late - 3.0 * error >= LEAST_EXPONENT.max(least) && early > 0.0;
        // A slope that falls ever faster is about to level off, however high it still is.
        let third = (last / 3).min(2);
        let [(first, _), (second, _), (final_one, blur)] = [2, 1, 0].map(|back| over(last - back * third, third));
        let is_bending = second - final_one > (1.5 * (first - second)).max(BEND) + 4.0 * blur;
        // Ratios that jump about can hide a bend.
        let is_even =
            (last + 1 - span..=last).map(|end| over(end, 1)).all(|(own, error)| own >= late / 2.0 - 3.0 * error);
        (is_steady && is_clear && is_even && !is_bending).then_some(Self {
            slope: late,
            span,
            is_beyond_powers: false,
            onset: last - span,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Point, Trend};

    /// The trend of a ratio over T = 16, 32, .., about a million.
    fn trend(ratio: impl Fn(f64) -> f64, hides_logarithms: bool) -> Option<Trend> {
        let ratios = (0..17).map(|doublings| (2.0f64.powi(doublings), ratio(16.0 * 2.0f64.powi(doublings))));
        let points =
            ratios.take_while(|(_, ratio)| *ratio < 1e200).map(|(size, ratio)| Point::new(size, ratio, ratio, false));
        Trend::of(&Vec::from_iter(points), hides_logarithms)
    }

    #[test]
    fn powers_are_found_behind_a_transient() {
        for power in [0.25, 0.5, 1.0, 2.0] {
            let found = trend(|steps| steps.powf(power) * steps / (steps + 100.0), false).unwrap();
            assert!((found.slope - power).abs() < 0.01 && !found.is_beyond_powers, "{found:?}");
        }
        assert!(trend(|steps| steps.sqrt() * steps.ln(), true).is_some());
        assert!(trend(|steps| 1.01f64.powf(steps), false).unwrap().is_beyond_powers);
    }

    #[test]
    fn transients_logarithms_and_ratios_below_one_are_not_powers() {
        for end in [10.0, 1e3, 1e5, 1e6, 1e7] {
            assert_eq!(trend(|steps| 1e9 * steps / (steps + end), false), None, "{end}");
        }
        assert_eq!(trend(|steps| steps.min(3e5), false), None);
        let jumping = |steps: f64| if [65_536.0, 262_144.0].contains(&steps) { 0.3 } else { 1.0 };
        assert_eq!(trend(|steps| 1e9 * jumping(steps) * steps / (steps + 1e6), false), None);
        assert_eq!(trend(f64::ln, false), None);
        assert_eq!(trend(|steps| steps.ln().powi(3), true), None);
        assert_eq!(trend(|steps| steps * 1e-9, false), None);
    }

    #[test]
    fn a_slope_within_the_noise_is_not_a_power() {
        let points =
            |error: f64| {
                Vec::from_iter((0..9).map(|own| 2.0f64.powi(own)).map(|size| {
                    Point::new(size, 9.0 * size.powf(0.2), 9.0 * size.powf(0.2) * (1.0 - 2.4 * error), true)
                }))
            };
        assert!(Trend::of(&points(0.01), false).is_some() && Trend::of(&points(0.2), false).is_none());
    }
}
