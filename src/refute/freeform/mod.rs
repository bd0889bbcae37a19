//! Searches over all functions of a class at once. The gradients and values at the points that a run visits are
//! unknowns, bound only by the class's interpolation inequalities and by the theorem's own. That makes the worst case a
//! smooth program in those unknowns, the start and the parameters, which a local solver attacks from many starts.
//! A random run is written out once for each outcome.

mod class;
mod oracle;
mod problem;
mod program;
mod run;
mod solver;
mod unknowns;

pub(super) use class::Class;

use super::evolve::Outing;
use super::score::Score;
use crate::instance::Target;
use program::Program;
use solver::Solver;

/// The most steps that are written out.
const MAX_STEPS: u64 = 40;
/// Every inequality is kept by these margins in turn. A wide one allows short decimals, and a narrow one loses little.
const MARGINS: [f64; 4] = [3e-3, 1e-4, 2e-6, 5e-8];
/// A start that ends below this share of the bound is not worth a narrower margin.
const HOPELESS: f64 = 0.3;

/// The discrete choices of one start.
struct Layout {
    target: Target,
    steps: u64,
    dimension: usize,
    components: usize,
    /// Whether samples have two-point noise.
    is_noisy: bool,
    defaults: bool,
    seed: u64,
}

impl Outing<'_> {
    fn layout(&mut self, class: &Class, target: Target) -> Layout {
        let (search, random) = (self.search, &mut self.random);
        let components = match search.fixed_constant("m") {
            Some(fixed) => fixed as usize,
            None if class.may_split => random.choose(&[1, 2, 2, 2, 3]),
            None => 1,
        };
        let is_noisy = !class.deviation.is_empty() && !random.one_in(3);
        let is_wide = is_noisy || components > 1;
        let steps = search.fixed_steps().unwrap_or_else(|| {
            random.choose(if is_wide { &[1, 1, 1, 2, 2, 3][..] } else { &[0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12] })
        });
        let roomy = (steps as usize + 2).min(10);
        let dimension =
            search.fixed_dimension().unwrap_or_else(|| random.choose(&[1, 1, 2, 2, 3, 4, roomy, roomy]).min(roomy));
        Layout {
            target,
            steps,
            dimension,
            components,
            is_noisy,
            defaults: random.one_in(2),
            seed: random.below(usize::MAX) as u64,
        }
    }

    /// One start of the free-form search, on an instance no larger than this.
    pub(super) fn free_form(&mut self, class: &Class, target: Target, (most_width, most_steps): (usize, u64)) {
        let (search, layout) = (self.search, self.layout(class, target));
        let class = class.bent(self.random.choose(&[None, Some(8.0), Some(64.0)]));
        self.haul.spend(2.0, self.allowed);
        let fits = layout.steps <= most_steps.min(MAX_STEPS) && layout.dimension * layout.components <= most_width;
        let Some(program) = fits.then(|| Program::new(search, &class, &layout)).flatten() else { return };
        let mut solver = Solver::new(&program, &mut self.random);
        for margin in MARGINS {
            // One trial is kept for scoring the result.
            let left = self.left() - 1.0;
            let reached = solver.solve(margin, &|trials| trials >= left || search.should_stop());
            self.haul.spend(std::mem::take(&mut solver.trials).min(left), self.allowed);
            let scoring = search.scoring(target, layout.steps + 2);
            let is_settled = match self.try_out(program.instance(search, solver.point()), &scoring, f64::INFINITY, 0.0)
            {
                Score::Inside(scored) => scored.breaks() || (margin < 1e-3 && scored.reading.closeness < HOPELESS),
                Score::Outside(_) => false,
            };
            if is_settled || !reached || self.is_over() {
                break;
            }
        }
    }
}
