//! Searches over all functions of a class at once. The gradients and values at the points that a run visits are
//! unknowns, bound only by the class's interpolation inequalities. That makes the worst case a smooth program in those
//! unknowns, the start and the parameters, which a local solver attacks from many starts.

mod class;
mod oracle;
mod program;
mod solver;
mod unknowns;

pub(super) use class::Class;

use super::{EpisodeResult, Search, Target};
use crate::random::Random;
use program::{Layout, Program};
use solver::Solver;

/// The most steps that are written out.
const MAX_STEPS: u64 = 40;
/// Every inequality is kept by these margins in turn. A wide one allows short decimals, and a narrow one loses little.
const MARGINS: [f64; 4] = [3e-3, 1e-4, 2e-6, 5e-8];

impl Search<'_> {
    /// One start of the free-form search, on an instance no larger than this.
    pub(super) fn free_form(
        &self,
        class: &Class,
        target: Target,
        (most_width, most_steps): (usize, u64),
        random: &mut Random,
    ) -> EpisodeResult {
        let steps = self.fixed_steps().unwrap_or_else(|| random.choose(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12]));
        let roomy = (steps as usize + 2).min(10);
        let dimension =
            self.fixed_dimension().unwrap_or_else(|| random.choose(&[1, 1, 2, 2, 3, 4, roomy, roomy]).min(roomy));
        let mut result = EpisodeResult { trials: 1.0, ..EpisodeResult::default() };
        let layout =
            Layout { target, steps, dimension, defaults: random.one_in(2), seed: random.below(usize::MAX) as u64 };
        let fits = steps <= most_steps.min(MAX_STEPS) && dimension <= most_width;
        let Some(program) = fits.then(|| Program::new(self, class, &layout)).flatten() else { return result };
        let mut solver = Solver::new(&program, random);
        for margin in MARGINS {
            let reached = solver.solve(margin, &|| self.should_stop());
            let scored = self.scored(program.instance(self, solver.point()), &self.scoring(target, steps + 1));
            let breaks = scored.as_ref().is_some_and(super::Scored::breaks);
            scored.into_iter().for_each(|scored| result.offer(scored));
            if breaks || !reached || self.should_stop() {
                break;
            }
        }
        result.trials += solver.trials;
        result
    }
}
