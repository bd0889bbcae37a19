//! Searches the named families: random sketches and genes first, and then CMA-ES from the most promising.

use std::cell::RefCell;

use basin::{CmaEs, CostFunction, DenseMatrix, Executor, PopulationProgress};

use super::families::{Kind, Sketch};
use super::records::{Haul, PROMISING};
use super::score::{Score, WORK_PER_TRIAL};
use super::{Reading, Scoring, Search};
use crate::instance::{Instance, Target};
use crate::random::Random;

/// A search goes no further once it is this far past the bound.
pub(super) const ENOUGH: f64 = 1.6;
/// With the focus on one piece of the bound, the others count so many times over.
const EMPHASIS: f64 = 300.0;
/// The most trials that one candidate may count as, unless the user has set its size.
const COSTLIEST: f64 = 60.0;

/// What a search makes large.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Focus {
    /// The ratio of the target's sides.
    Whole,
    /// The same where one piece makes up nearly all of the bound. An error in it is then hidden by no other.
    Piece(usize),
    /// The same where the bound is well below the measure at the start, so that the method has to do something.
    Promise,
}

/// A point from which a search can go on.
#[derive(Clone, Debug)]
pub(super) struct Lead {
    pub sketch: Sketch,
    pub focus: Focus,
    pub genes: Vec<f64>,
    /// Lower is better.
    pub cost: f64,
    /// What its instance came to, with the trials that it counts as. None if it is outside the theorem's scope.
    pub reading: Option<(Reading, f64)>,
    /// How often it has been refined, and whether the last time gained anything.
    pub refinements: u32,
    pub improving: bool,
}

/// The trials of one episode, as it spends them.
pub(super) struct Outing<'a> {
    pub search: &'a Search<'a>,
    pub allowed: f64,
    pub haul: Haul,
    pub random: Random,
    /// Whether it goes on past a clear find.
    pub goes_on: bool,
}

/// One run of CMA-ES, which ends when the outing has spent `until` trials.
struct Climb<'a, 'b> {
    until: f64,
    state: RefCell<(Lead, &'b mut Outing<'a>)>,
}

/// The trials are spent, or the target is broken.
struct Finished;

impl Focus {
    /// The ratio of the sides, with the weights that this focus gives to the pieces of the bound.
    pub fn ratio(self, reading: &Reading) -> f64 {
        let Self::Piece(piece) = self else { return reading.closeness };
        let weighted =
            reading.shares.iter().enumerate().map(|(own, share)| share * if own == piece { 1.0 } else { EMPHASIS });
        reading.closeness / weighted.reduce(|sum, share| sum + share).unwrap_or(EMPHASIS)
    }

    fn cost(self, reading: &Reading) -> f64 {
        let is_idle = self == Self::Promise && reading.promise > PROMISING;
        let penalty = if is_idle { 1.0 + 2.0 * libm::log(reading.promise / PROMISING).min(50.0) } else { 0.0 };
        match self.ratio(reading) {
            ratio if ratio > 1e-200 => penalty - libm::log(ratio.min(1e100)),
            ratio => 600.0 - ratio.max(-100.0),
        }
    }
}

impl Lead {
    /// One that has not been scored.
    pub fn new(sketch: Sketch, focus: Focus, genes: Vec<f64>) -> Self {
        Self { sketch, focus, genes, cost: f64::INFINITY, reading: None, refinements: 0, improving: true }
    }

    /// Whether the piece in focus is nothing on its sketch, as a noise term is where there is no noise.
    pub fn is_barren(&self) -> bool {
        let (Focus::Piece(piece), Some((reading, _))) = (self.focus, &self.reading) else { return false };
        reading.shares.get(piece) == Some(&0.0) && reading.steps > 0
    }
}

impl<'a> Outing<'a> {
    pub fn new(search: &'a Search<'a>, allowed: f64, random: Random) -> Self {
        Self { search, allowed, haul: Haul::default(), random, goes_on: false }
    }

    pub fn left(&self) -> f64 {
        self.allowed - self.haul.trials
    }

    pub fn is_over(&self) -> bool {
        self.left() <= 0.0 || self.search.should_stop()
    }

    /// Scores a candidate that may count as so many trials, and remembers it.
    pub fn try_out(&mut self, instance: Instance, scoring: &Scoring, most: f64, notable: f64) -> Score {
        let most_work =
            if self.search.has_a_fixed_size() { f64::INFINITY } else { most.min(self.left() + 1.0) * WORK_PER_TRIAL };
        let (score, trials) = self.search.score(instance, &Scoring { most_work, ..*scoring }, notable);
        self.haul.spend(trials, self.allowed);
        if let Score::Inside(scored) = &score {
            self.haul.offer(scored, self.search);
        }
        score
    }

    /// The cost of these genes. The lead moves to them if they are better.
    pub fn visit(&mut self, lead: &mut Lead, genes: &[f64]) -> f64 {
        let (instance, _) = lead.sketch.instance(self.search, genes);
        let scoring = self.search.scoring(lead.sketch.target, lead.sketch.longest());
        let notable = libm::exp(-lead.cost).max(0.3);
        let (cost, reading) = match self.try_out(instance, &scoring, COSTLIEST, notable) {
            Score::Outside(distance) => (1000.0 + distance, None),
            Score::Inside(scored) => {
                (lead.focus.cost(&scored.reading), Some((scored.reading.clone(), scored.trials())))
            }
        };
        // A slight pull toward zero keeps the genes from drifting where scale does not matter.
        let cost = cost + 1e-6 * genes.iter().map(|gene| gene * gene).sum::<f64>();
        if cost < lead.cost {
            (lead.genes, lead.cost, lead.reading) = (lead.sketch.within_reach(genes), cost, reading);
        }
        cost
    }

    /// The best of some random genes on a sketch.
    pub fn sample(&mut self, sketch: Sketch, focus: Focus, count: usize) -> Lead {
        let (_, genes) = sketch.instance(self.search, &[]);
        let mut lead = Lead::new(sketch, focus, vec![0.0; genes]);
        for _ in 0..if genes == 0 { 1 } else { count } {
            if self.is_over() || self.is_far_enough() || lead.is_barren() {
                break;
            }
            let spread = self.random.choose(&[0.4, 0.8, 1.6]);
            let genes = Vec::from_iter((0..genes).map(|_| spread * self.random.bell()));
            self.visit(&mut lead, &genes);
        }
        lead
    }

    pub fn is_far_enough(&self) -> bool {
        !self.goes_on && self.haul.find.as_ref().is_some_and(|find| find.reading.closeness > ENOUGH)
    }

    /// Runs CMA-ES from a lead with this step, for at most so many trials.
    pub fn climb(&mut self, lead: Lead, step: f64, trials: f64) -> Lead {
        if lead.genes.is_empty() || self.is_over() || self.is_far_enough() {
            return lead;
        }
        let solver = CmaEs::<_, DenseMatrix>::new(self.random.below(usize::MAX) as u64, step)
            .with_absolute_distribution_size_tolerance(1e-6);
        let start = PopulationProgress::from_point(lead.genes.clone());
        let climb = Climb { until: self.haul.trials + trials, state: RefCell::new((lead, self)) };
        // The cost function keeps the best point, and ends the run with its error.
        _ = Executor::new(&climb, solver, start).max_iter(100_000).run();
        climb.state.into_inner().0
    }

    /// Tries random genes on a random sketch within these limits on its width and its steps, and climbs from the best.
    pub fn explore(
        &mut self,
        kinds: &[Kind],
        target: Target,
        focus: Focus,
        (width, steps): (usize, u64),
    ) -> Option<Lead> {
        let lead = (0..20).find_map(|_| {
            let mut sketch = Some(Sketch::random(self.search, kinds, target, &mut self.random))
                .filter(|own| own.width() <= width)?;
            sketch.most_steps = sketch.most_steps.min(self.search.room_for(steps));
            Some(self.sample(sketch, focus, 12)).filter(|lead| !lead.is_barren())
        })?;
        Some(self.climb(lead, 0.5, self.left()))
    }

    pub fn refine(&mut self, lead: Lead) -> Lead {
        let (cost, step) = (lead.cost, self.random.choose(&[0.1, 0.3, 0.6]));
        let refined = self.climb(lead, step, self.left());
        Lead { refinements: refined.refinements + 1, improving: refined.cost < cost - 1e-3, ..refined }
    }
}

impl CostFunction for &Climb<'_, '_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Finished;

    fn cost(&self, genes: &Vec<f64>) -> Result<f64, Finished> {
        let (lead, outing) = &mut *self.state.borrow_mut();
        let cost = outing.visit(lead, genes);
        if outing.haul.trials >= self.until || outing.is_over() || outing.is_far_enough() {
            Err(Finished)
        } else {
            Ok(cost)
        }
    }
}
