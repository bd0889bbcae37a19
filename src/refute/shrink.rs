//! Makes an instance easy to check by hand: fewer steps, no needless constants, and short decimals.

use rug::Rational;

use super::score::{Score, Scored};
use super::{Scoring, Search, Stage};
use crate::exact::{Decimal, Side, parse_number};
use crate::instance::{Instance, Item};

/// The trials after which shrinking stops.
const BUDGET: f64 = 2000.0;
/// A sampled find whose runs take more work than this keeps more room, so that fewer of them have to be replayed.
const LONG_RUN: f64 = 1e4;

struct Shrinker<'a> {
    search: &'a Search<'a>,
    scoring: Scoring,
    /// The closeness that must be kept.
    least: f64,
    best: Scored,
    spent: f64,
    /// It stops when only so many seconds are left.
    reserve: f64,
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.spent > BUDGET || self.search.watch.seconds_left(Stage::Reporting) < self.reserve
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Instance)) -> bool {
        let mut instance = self.best.instance.clone();
        change(&mut instance);
        if self.is_spent() || instance == self.best.instance {
            return false;
        }
        let (score, trials) = self.search.score(instance, &self.scoring, 0.0);
        self.spent += trials;
        match score {
            Score::Inside(scored) if scored.reading.closeness >= self.least && scored.size() <= self.best.size() => {
                self.best = *scored;
                true
            }
            _ => false,
        }
    }

    fn numbers(&self) -> Vec<String> {
        self.best
            .instance
            .clone()
            .numbers(|symbol| self.search.is_fixed(symbol))
            .into_iter()
            .map(|text| text.clone())
            .collect()
    }

    fn replace(&mut self, new: impl Fn(&str) -> Option<String>) -> bool {
        let search = self.search;
        self.attempt(|instance| {
            for text in instance.numbers(|symbol| search.is_fixed(symbol)) {
                *text = new(text).unwrap_or_else(|| text.clone());
            }
        })
    }

    fn fewer_steps(&mut self) {
        let theorem = self.search.theorem;
        let is_open = |&symbol: &usize| theorem.symbols[symbol].domain.is_whole() && !self.search.is_fixed(symbol);
        let mut counts = Vec::from_iter((0..theorem.symbols.len()).filter(is_open));
        // A shorter run makes all that follows cheaper.
        counts.sort_by_key(|&symbol| theorem.length() != Some(symbol));
        for symbol in counts {
            let count =
                self.best.instance.value(symbol).and_then(Item::rationals).map_or(0, |value| value[0].to_f64() as u64);
            let round = (0..8).flat_map(|power| [1, 2, 3, 4, 5, 6, 8].map(|digit| digit * 10u64.pow(power)));
            _ = [0]
                .into_iter()
                .chain(round)
                .take_while(|&fewer| fewer < count)
                .any(|fewer| self.attempt(|own| own.set(symbol, Item::exactly(&fewer.into()))));
        }
    }

    /// Leaves to the problem the constants that it can supply.
    fn fewer_constants(&mut self) {
        let theorem = self.search.theorem;
        for symbol in (0..theorem.symbols.len())
            .filter(|&symbol| theorem.symbols[symbol].is_constant() && !self.search.is_fixed(symbol))
        {
            self.attempt(|instance| instance.values.retain(|(own, _)| *own != symbol));
        }
    }

    /// Rounds all numbers together, and then each value wherever it stands, so that equal numbers stay equal.
    fn shorter_decimals(&mut self) {
        _ = (1..=12).any(|digits| self.replace(|text| rounded(text, digits, Side::Nearest)));
        let mut done = Vec::new();
        while let Some(old) = self.numbers().into_iter().find(|text| !done.contains(text)) {
            let sides = |digits| [Side::Nearest, Side::Down, Side::Up].map(|side| rounded(&old, digits, side));
            let mut options: Vec<String> =
                ["0", "1"].map(str::to_owned).into_iter().chain((1..=6).flat_map(sides).flatten()).collect();
            options.dedup();
            let shorter = options
                .into_iter()
                .take_while(|new| *new != old)
                .find(|new| self.replace(|text| (text == old).then(|| new.clone())));
            done.extend([old].into_iter().chain(shorter));
            if self.is_spent() {
                break;
            }
        }
    }
}

pub(super) fn rounded(text: &str, digits: u32, side: Side) -> Option<String> {
    Some(Decimal::of_rational(&parse_number(text).ok()?, digits, side).to_string())
}

/// Writes each number in its shortest form, without changing its value.
pub(super) fn tidy(instance: &mut Instance) {
    for text in instance.numbers(|_| false) {
        *text = parse_number(text).map_or_else(|_| text.clone(), |value: Rational| Item::exactly(&value).to_string());
    }
}

impl Search<'_> {
    /// A simpler instance that still breaks its target with some room, or that comes as near to it.
    pub(super) fn shrink(&self, mut scored: Scored) -> Scored {
        tidy(&mut scored.instance);
        let mut scoring = self.scoring(scored.instance.target, self.room_for(2 * scored.reading.steps + 2));
        scoring.runs *= if scored.reading.sampled { 2 } else { 1 };
        let start = self.scored(scored.instance.clone(), &scoring).unwrap_or(scored);
        let closeness = start.reading.closeness;
        let least = match start.reading.sampled {
            _ if !start.breaks() => closeness - 1e-6 * closeness.abs(),
            true => closeness.min(if start.reading.work_per_run > LONG_RUN { 2.0 } else { 1.25 }),
            false => (1.0 + (closeness - 1.0) / 2.0).min(1.02),
        };
        let left = self.watch.seconds_left(Stage::Reporting);
        let reserve = if left.is_finite() { left / 2.0 } else { 0.0 };
        let mut shrinker = Shrinker { search: self, scoring, least, best: start, spent: 0.0, reserve };
        shrinker.fewer_constants();
        shrinker.fewer_steps();
        shrinker.shorter_decimals();
        shrinker.fewer_steps();
        tidy(&mut shrinker.best.instance);
        shrinker.best
    }
}
