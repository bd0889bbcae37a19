//! Candidates from `prove`. Where a statement lifts, a semidefinite program gives its worst problem at given values,
//! with any regularizer, set or operator. The values are drawn here.

use super::Search;
use super::evolve::Outing;
use super::families::Sketch;
use super::score::Score;
use crate::bounds::Setting;
use crate::instance::{Instance, Item, Target};
use crate::prove::Lifted;
use crate::random::Random;
use crate::theorem::{Domain, Property};

/// The most steps that are lifted, and the most cases of one statement that are solved.
const MOST_STEPS: u64 = 25;
const MOST_CASES: usize = 4;
/// The genes of a draw. The first are those of the constants.
const GENES: usize = 24;

/// The values for one program, as genes.
#[derive(Clone, Debug)]
pub(super) struct Draw {
    steps: u64,
    genes: Vec<f64>,
}

/// What became of a draw.
pub(super) enum Solved {
    Refused,
    /// The closeness of its worst problem, if it has one that can be run.
    Lifted(Option<f64>),
}

/// The trials that a program with so many unknown vectors counts as.
fn trials(size: usize) -> f64 {
    12.0 + (size as f64).powi(3) / 25.0
}

impl Draw {
    /// A new draw, or one near the best so far.
    pub fn new(best: Option<&Self>, most_steps: u64, random: &mut Random) -> Self {
        let steps = random.choose(&[1, 1, 2, 2, 3, 4, 5, 8]).min(most_steps);
        match best.filter(|_| random.one_in(2)) {
            Some(best) => Self { steps, genes: best.genes.iter().map(|gene| gene + 0.2 * random.bell()).collect() },
            None => Self { steps, genes: (0..GENES).map(|_| 0.6 * random.bell()).collect() },
        }
    }
}

impl Search<'_> {
    /// Whether there may be a program at all.
    pub(super) fn may_lift(&self, target: Target) -> bool {
        let has_a_side = target != Target::Claim || self.theorem.claim.explicit_bound().is_some();
        has_a_side && self.theorem.needs_problem() && !self.theorem.is_lemma() && self.fixed_steps() <= Some(MOST_STEPS)
    }

    /// A constant of a problem with one component and no noise. Those that set the scale are 1.
    fn plain_constant(&self, symbol: usize, size: f64) -> f64 {
        let (own, has) = (&self.theorem.symbols[symbol], |name| self.constant(name).is_some());
        let smoothness = ["L", "L_max"].into_iter().find_map(|name| self.fixed_constant(name)).unwrap_or(1.0);
        match (&*own.name, own.domain) {
            ("L" | "L_max" | "L_mean" | "L_rms" | "L_avg" | "L0" | "L0_max", _) => smoothness,
            ("mu" | "mu_min", _) => smoothness / (1.0 + 3.0 * size),
            ("gamma" | "G", _) if has("L") || has("L_max") => size,
            ("Delta" | "D", _) if has("R") => size,
            ("rho", _) if self.assumes(Property::WeaklyConvex) => size,
            ("gamma" | "G" | "Delta" | "D" | "R", _)
            | (_, Domain::CountFromOne | Domain::Share | Domain::UnitInterval) => 1.0,
            (_, Domain::Moment) => 2.0,
            _ => 0.0,
        }
    }

    /// The admissible values of a draw, with no problem. They have few digits, which keeps the exact arithmetic short.
    pub(super) fn values_of(&self, draw: &Draw, target: Target) -> Option<Instance> {
        let (constants, parameters) = draw.genes.split_at(GENES / 2);
        let (mut instance, _) = Sketch::of_steps(self, target, draw.steps).instance(self, parameters);
        let open = (0..self.theorem.symbols.len())
            .filter(|&symbol| self.theorem.symbols[symbol].is_constant() && !self.is_fixed(symbol));
        for (symbol, gene) in open.zip(constants.iter().cycle()) {
            instance.set(symbol, Item::number(self.plain_constant(symbol, libm::exp10(*gene))));
        }
        for text in instance.numbers(|symbol| self.is_fixed(symbol)) {
            *text = super::shrink::rounded(text, 3, crate::exact::Side::Nearest)?;
        }
        let mut setting = Setting::new(self.theorem, None);
        let distance =
            self.set_values(&instance, None, &mut setting) + self.meet_conditions(&mut instance, &mut setting).ok()?;
        (distance == 0.0 && setting.case().length().ok()? <= MOST_STEPS).then_some(instance)
    }
}

impl Outing<'_> {
    /// Scores the worst problems at the values of an instance.
    pub fn solve(&mut self, instance: &Instance) -> Solved {
        let (search, symbols) = (self.search, &self.search.theorem.symbols);
        let value = |symbol: usize| {
            instance.value(symbol).filter(|_| symbols[symbol].domain != Domain::Vector)?.rationals()?.pop()
        };
        self.haul.spend(5.0, self.allowed);
        let Some(lifted) = Lifted::new(search.theorem, &Vec::from_iter((0..symbols.len()).map(value)), instance.target)
        else {
            return Solved::Refused;
        };
        let (sizes, mut best) = (Vec::from_iter(lifted.sizes()), None::<f64>);
        let first = self.random.below(sizes.len().max(1));
        for case in (first..sizes.len()).chain(0..first).take(MOST_CASES) {
            if self.left() < trials(sizes[case]) || search.should_stop() {
                break;
            }
            self.haul.spend(trials(sizes[case]), self.allowed);
            let Some(problem) = lifted.problem(case, &|| search.should_stop()) else { continue };
            let candidate = Instance { problem: Some(problem), ..instance.clone() };
            if let Score::Inside(scored) =
                self.try_out(candidate, &search.scoring(instance.target, 2 * MOST_STEPS), f64::INFINITY, 0.0)
            {
                best = best.into_iter().chain([scored.reading.closeness]).reduce(f64::max);
            }
        }
        Solved::Lifted(best)
    }
}
