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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::parse_number;
    use crate::random::Random;
    use crate::refute::{Effort, Search, Stage, Watch};
    use crate::theorem::Theorem;

    struct Untimed;

    impl Watch for Untimed {
        fn seconds_left(&self, _: Stage) -> f64 {
            f64::INFINITY
        }

        fn reached(&self, _: u64, _: Option<f64>) {}

        fn confirming(&self, _: f64) {}
    }

    #[test]
    fn two_free_form_components_break_a_bound_and_stay_within_the_exact_worst_case() {
        let theorem =
            Theorem::from_yaml("t.yaml", include_str!("../../../tests/faults/refute/sgd-one-step.yaml")).unwrap();
        let values = [("L_max", "1"), ("mu_min", "0.1"), ("h", "0.7"), ("R", "2"), ("s2", "1"), ("m", "2")];
        let fixed = values.map(|(name, value)| (theorem.symbol(name).unwrap(), vec![parse_number(value).unwrap()]));
        let effort = Effort { seed: 0, trials: None, error_level: 1e-9 };
        let search = Search::new(&theorem, fixed.into(), None, effort, &Untimed);
        let class = Class::of(&search).unwrap();
        let find = (0..60).find_map(|start| {
            let mut outing = Outing::new(&search, 4000.0, Random::new(0, start));
            outing.free_form(&class, Target::Claim, (usize::MAX, u64::MAX));
            outing.haul.find
        });
        let find = find.expect("some start breaks the bound");
        // The bound is 4.0966, and the file gives the exact worst case.
        assert!(find.components == 2 && find.reading.closeness <= 4.184 / 4.0966, "{find:?}");
    }
}
