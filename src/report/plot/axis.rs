//! Axes. A number is kept with its logarithm, so a log axis reaches far beyond the range of doubles.

use crate::exact::{Real, Side};

#[derive(Clone, Copy, Debug)]
pub(super) struct Coordinate {
    pub value: f64,
    /// None unless the number is positive and finite.
    pub log: Option<f64>,
}

impl From<&Real> for Coordinate {
    fn from(number: &Real) -> Self {
        Self { value: number.to_f64(), log: number.log10() }
    }
}

impl From<f64> for Coordinate {
    fn from(value: f64) -> Self {
        Self { value, log: Some(libm::log10(value)).filter(|log| log.is_finite()) }
    }
}

pub(super) struct Tick {
    /// From 0 to 1 along the axis.
    pub share: f64,
    pub label: String,
    /// What to raise after the label.
    pub exponent: Option<String>,
}

pub(super) struct Axis {
    is_log: bool,
    /// Whether only whole numbers get a tick.
    is_count: bool,
    low: f64,
    high: f64,
}

fn with_minus(text: String) -> String {
    text.replace('-', "−")
}

/// The multiples from `low` to `high` of the round step that cuts this range most nearly into so many parts.
fn round_numbers(low: f64, high: f64, parts: u32) -> Vec<f64> {
    let even = (high - low) / f64::from(parts);
    let decade = libm::exp10(libm::log10(even).floor());
    let steps = [1.0, 2.0, 2.5, 5.0, 10.0].map(|digits| digits * decade).into_iter().filter(|step| step.is_normal());
    let misfit = |step: f64| f64::max(step / even, even / step);
    let Some(step) = steps.min_by(|a, b| misfit(*a).total_cmp(&misfit(*b))) else { return vec![low] };
    // An end that is a multiple must not be lost to rounding.
    let [first, last] = [(low / step - 1e-9).ceil(), (high / step + 1e-9).floor()].map(|index| index as i64);
    (first..=last).take(3 * parts as usize).map(|index| index as f64 * step).collect()
}

impl Axis {
    /// An axis that takes in these numbers, with this share of its length to spare at each end.
    pub fn around(numbers: &[Coordinate], is_log: bool, margin: f64) -> Self {
        let unit = Self { is_log, is_count: false, low: 0.0, high: 1.0 };
        let places = || numbers.iter().filter_map(|&number| unit.share(number));
        let (low, high) = places().reduce(f64::min).zip(places().reduce(f64::max)).unwrap_or((0.0, 1.0));
        let room = match high - low {
            width if width > 1e-9 * high.abs().max(low.abs()) => margin * width,
            _ if is_log || low == 0.0 => 0.5,
            _ => 0.1 * low.abs(),
        };
        Self { low: low - room, high: high + room, ..unit }
    }

    /// A linear axis from 0 to a little above the greatest of these counts.
    pub fn of_counts(counts: &[Coordinate]) -> Self {
        let greatest = counts.iter().map(|count| count.value).fold(4.0, f64::max);
        Self { is_log: false, is_count: true, low: 0.0, high: 1.08 * greatest }
    }

    /// Where a number lies, from 0 to 1. None if this kind of axis has no place for it.
    pub fn share(&self, number: Coordinate) -> Option<f64> {
        let place = if self.is_log { number.log? } else { Some(number.value).filter(|value| value.abs() < 1e300)? };
        Some((place - self.low) / (self.high - self.low))
    }

    pub fn ticks(&self) -> Vec<Tick> {
        let plain = |value: f64, digits| {
            let label = with_minus(Real::from_f64(value).rounded(digits, Side::Nearest));
            Some(Tick { share: self.share(value.into())?, label, exponent: None })
        };
        let evenly = |low, high| {
            let values = round_numbers(low, high, 4).into_iter();
            values.filter(|value| !self.is_count || value.fract() == 0.0).filter_map(|value| plain(value, 10)).collect()
        };
        let (width, is_in_doubles) = (self.high - self.low, self.low > -300.0 && self.high < 300.0);
        let mut ticks: Vec<Tick> = match width {
            _ if !self.is_log => evenly(self.low, self.high),
            ..0.7 if is_in_doubles => evenly(libm::exp10(self.low), libm::exp10(self.high)),
            ..2.2 if is_in_doubles => {
                let decades = self.low.floor() as i32..=self.high.ceil() as i32;
                let values = decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|digit| digit * libm::exp10(decade.into())));
                values.filter_map(|value| plain(value, 1)).collect()
            }
            _ => {
                let decades = round_numbers(self.low, self.high, 5);
                let decades = match decades.iter().all(|decade| decade.fract() == 0.0) {
                    true => decades,
                    false => {
                        let whole = self.low.ceil() as i64..=self.high.floor() as i64;
                        whole.step_by((width / 7.0).ceil() as usize).map(|decade| decade as f64).collect()
                    }
                };
                let tick = |decade: f64| Tick {
                    share: (decade - self.low) / width,
                    label: "10".to_owned(),
                    exponent: Some(with_minus(format!("{}", decade + 0.0))),
                };
                decades.into_iter().map(tick).collect()
            }
        };
        ticks.retain(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.share));
        ticks
    }
}

#[cfg(test)]
mod tests {
    use super::{Axis, round_numbers};

    #[test]
    fn ticks_are_round_and_take_in_the_ends() {
        assert_eq!(round_numbers(-1.0, 1.0, 4), [-1.0, -0.5, 0.0, 0.5, 1.0]);
        assert_eq!(round_numbers(3.0, 108.0, 4), [25.0, 50.0, 75.0, 100.0]);
        assert_eq!(round_numbers(0.0, 0.3, 3).len(), 4);
    }

    #[test]
    fn an_axis_of_any_size_has_a_few_distinct_ticks() {
        for [low, high] in [[0.0, 1e-290], [-1e299, 1e299], [1.0, 1.0 + 1e-7], [7.0, 7.0], [1e-200, 1e200], [0.0, 0.0]]
        {
            for is_log in [false, low > 0.0] {
                let ticks = Axis::around(&[low.into(), high.into()], is_log, 0.04).ticks();
                assert!((2..=8).contains(&ticks.len()), "{low} to {high}: {} ticks", ticks.len());
                assert!(ticks.windows(2).all(|pair| pair[0].share < pair[1].share));
            }
        }
    }
}
