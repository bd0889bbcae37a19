//! Searches the named families: random sketches and genes first, and then CMA-ES from the most promising.

use std::cell::RefCell;

use basin::{CmaEs, CostFunction, DenseMatrix, Executor, PopulationProgress};

use super::score::{Score, Scored};
use super::sketch::Sketch;
use super::{EpisodeResult, Search};
use crate::random::Random;

/// The work, in cells, that counts as one more trial.
const WORK_PER_TRIAL: f64 = 3e5;
/// A search goes no further once it is this far past the bound.
const ENOUGH: f64 = 1.6;

/// A point from which a search can go on.
#[derive(Clone, Debug)]
pub(super) struct Lead {
    pub sketch: Sketch,
    pub genes: Vec<f64>,
    /// Lower is better.
    pub cost: f64,
    /// How often it has been refined, and whether the last time gained anything.
    pub refinements: u32,
    pub improving: bool,
}

struct Climb<'a> {
    search: &'a Search<'a>,
    budget: f64,
    state: RefCell<(Lead, EpisodeResult)>,
}

/// The budget is spent, or the target is broken.
struct Finished;

impl CostFunction for &Climb<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Finished;

    fn cost(&self, genes: &Vec<f64>) -> Result<f64, Finished> {
        let (lead, result) = &mut *self.state.borrow_mut();
        let (mut instance, _) = lead.sketch.instance(self.search, genes);
        let (scoring, notable) =
            (self.search.scoring(lead.sketch.target, lead.sketch.most_steps), libm::exp(-lead.cost).max(0.3));
        result.trials += 1.0;
        // A slight pull toward zero keeps the genes from drifting where scale does not matter.
        let pull = 1e-6 * genes.iter().map(|gene| gene * gene).sum::<f64>();
        let cost = pull
            + match self.search.score(&mut instance, &scoring, notable) {
                (Score::Outside(distance), _) => 1000.0 + distance,
                (Score::Inside(reading), width) => {
                    result.trials += reading.work / WORK_PER_TRIAL + width as f64 / 60.0;
                    result.offer(Scored { instance, reading, width });
                    if reading.closeness > 1e-200 {
                        -libm::log(reading.closeness.min(1e9))
                    } else {
                        500.0 - reading.closeness
                    }
                }
            };
        if cost < lead.cost {
            (lead.genes, lead.cost) = (genes.clone(), cost);
        }
        let is_over = result.trials >= self.budget || lead.cost < -libm::log(ENOUGH) || self.search.should_stop();
        if is_over { Err(Finished) } else { Ok(cost) }
    }
}

impl Search<'_> {
    /// Tries random genes on a sketch, and then climbs from the best of them for the rest of the budget.
    pub(super) fn explore(&self, sketch: Sketch, budget: f64, random: &mut Random) -> EpisodeResult {
        let (_, count) = sketch.instance(self, &[]);
        let lead = Lead { sketch, genes: vec![0.0; count], cost: f64::INFINITY, refinements: 0, improving: true };
        let climb = Climb { search: self, budget, state: RefCell::new((lead, EpisodeResult::default())) };
        let mut draw = || {
            let spread = random.choose(&[0.4, 0.8, 1.6]);
            (0..count).map(|_| spread * random.bell()).collect()
        };
        let is_over = (0..if count == 0 { 1 } else { 12 }).any(|_| (&climb).cost(&draw()).is_err());
        climb.finish((!is_over).then_some(0.5), random)
    }

    pub(super) fn refine(&self, lead: &Lead, budget: f64, random: &mut Random) -> EpisodeResult {
        let climb = Climb { search: self, budget, state: RefCell::new((lead.clone(), EpisodeResult::default())) };
        let mut result = climb.finish(Some(random.choose(&[0.1, 0.3, 0.6])), random);
        for refined in &mut result.leads {
            (refined.refinements, refined.improving) = (lead.refinements + 1, refined.cost < lead.cost - 1e-3);
        }
        result
    }
}

impl Climb<'_> {
    /// Runs CMA-ES from the lead with this step, if any.
    fn finish(self, step: Option<f64>, random: &mut Random) -> EpisodeResult {
        let start = self.state.borrow().0.genes.clone();
        if let Some(step) = step.filter(|_| !start.is_empty()) {
            let solver = CmaEs::<_, DenseMatrix>::new(random.below(usize::MAX) as u64, step)
                .with_absolute_distribution_size_tolerance(1e-6);
            // The cost function keeps the best point, and ends the run with its error.
            _ = Executor::new(&self, solver, PopulationProgress::from_point(start)).max_iter(100_000).run();
        }
        let (lead, mut result) = self.state.into_inner();
        result.leads.push(lead);
        result
    }
}
