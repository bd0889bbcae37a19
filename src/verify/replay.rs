//! Replays runs in rationals and intervals, raising the precision until they settle or the budget is spent.

use rayon::prelude::*;

use crate::engine::{Backend, Lanes, Machine, Precise, Walker};
use crate::error::Result;
use crate::exact::{Binary, Precision, Real};
use crate::simulate::Trial;
use crate::theorem::{Reduction, Verdict};

/// Budgets of work, in cells computed at the base precision. A million take about a tenth of a second.
pub(super) const TO_ACCUSE: f64 = 3e8;
pub(super) const TO_ACQUIT: f64 = 4e7;
pub(super) const FOR_FREE: f64 = 5e5;
/// Runs are replayed so many at a time, whatever the threads.
pub(super) const GROUP: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Replayed {
    pub value: Real,
    pub bound: Real,
    pub weight: Real,
    /// In a step-count theorem: the first step that met the bound, and whether each earlier one surely did not.
    pub hit: Option<u64>,
    pub clear: bool,
    /// Whether it covered the claim's range, or stopped because the bound was met.
    pub complete: bool,
    pub precision: Precision,
}

/// How much more an operation costs than at the base precision.
pub(super) fn slowdown(precision: Precision) -> f64 {
    let words = f64::from(precision.bits) / 512.0;
    0.75 + words + words * words / 4.0
}

/// The precisions from `start` on at which work of this cost stays within the budget.
pub(super) fn affordable(start: Precision, cost: f64, budget: f64) -> impl Iterator<Item = Precision> {
    let rising = std::iter::successors(Some(start.bits), |bits| Some(if *bits < 1024 { bits * 4 } else { bits * 2 }));
    let capped = rising.take_while(|&bits| bits <= Precision::MAX_BITS).map(Precision::bits);
    capped.take_while(move |&precision| cost * slowdown(precision) <= budget)
}

/// Judges `small <= large`. Overlapping enclosures are equal if both are much narrower than any double could be.
pub(super) fn compare(small: &Real, large: &Real, precision: Precision) -> Verdict {
    let narrow = |side: &Real| side.is_narrow(100) || (precision.bits >= 2048 && side.is_sharp(1100));
    if large.surely_below(small) {
        Verdict::Violated
    } else if small.surely_at_most(large) || (narrow(small) && narrow(large)) {
        Verdict::Holds
    } else {
        Verdict::Undecided
    }
}

/// Whether a double is surely off by more than a percent.
pub(super) fn is_lost(rough: f64, true_value: &Real) -> bool {
    let (rough, near) = (Real::from_f64(rough), true_value.times(&Real::between(0.99, 1.01), Precision::BASE));
    rough.surely_below(&near) || near.surely_below(&rough) || (rough.is_undefined() && near.is_bounded())
}

impl Replayed {
    pub fn verdict(&self) -> Verdict {
        match compare(&self.value, &self.bound, self.precision) {
            Verdict::Violated if !self.complete => Verdict::Undecided,
            verdict => verdict,
        }
    }

    /// Whether the value is known well enough to print, or to be negligible beside the bound.
    pub fn is_sharp(&self) -> bool {
        let width = self.value.upper().minus(&self.value.lower(), self.precision);
        let negligible = || {
            Real::norm(std::slice::from_ref(&self.bound), self.precision).times(&Real::from_f64(1e-18), self.precision)
        };
        self.clear && (self.value.is_narrow(56) || width.surely_at_most(&negligible()))
    }
}

impl Trial<'_> {
    /// Replays one run for at most `steps` steps.
    pub fn replay(&self, run: usize, steps: u64, precision: Precision) -> Result<Replayed> {
        let compiled = self.compiled(precision)?;
        let mut walker = Walker::new(&compiled.plan, Precise::new(&self.chance, run));
        let bound_at =
            |state: &[Real]| Machine::new(&compiled.bound).evaluate(state, &mut Precise::any_draw())[0].clone();
        let target = self.stops_early.then(|| bound_at(walker.state()));
        let combine = match self.reduction {
            Reduction::Min => Binary::Min,
            Reduction::Max => Binary::Max,
            _ => Binary::Add,
        };
        let (mut total, mut hit, mut clear) = (None::<Real>, None, true);
        loop {
            let step = walker.step;
            if step >= self.first {
                let measure = walker.measure();
                if step <= self.last {
                    total =
                        Some(total.map_or_else(|| measure.clone(), |total| combine.apply(&total, measure, precision)));
                }
                match target.as_ref().map(|target| compare(measure, target, precision)) {
                    Some(Verdict::Holds) => hit = Some(step),
                    Some(Verdict::Undecided) => clear = false,
                    _ => {}
                }
            }
            if walker.step >= steps || hit.is_some() {
                break;
            }
            walker.advance();
        }
        let divisor = Real::whole(if self.reduction == Reduction::Mean { self.count() } else { 1 });
        let value = total.unwrap_or(Real::Undefined).over(&divisor, precision);
        let (bound, weight) = (bound_at(walker.state()), walker.backend.weight().clone());
        Ok(Replayed {
            value,
            bound,
            weight,
            hit,
            clear,
            complete: hit.is_some() || walker.step >= self.last,
            precision,
        })
    }

    /// The state of a run at one step.
    pub fn replay_state(&self, run: usize, step: u64, precision: Precision) -> Result<Vec<Real>> {
        let compiled = self.compiled(precision)?;
        let mut walker = Walker::new(&compiled.plan, Precise::new(&self.chance, run));
        (0..step).for_each(|_| walker.advance());
        Ok(walker.state().to_vec())
    }

    /// The best replay of a run within the budget. A settled verdict earns one more precision to sharpen the value.
    pub fn settle(&self, run: usize, steps: u64, start: Precision, budget: f64) -> Result<Option<Replayed>> {
        let (mut best, mut decided) = (None, 0);
        for precision in affordable(start, self.cost(steps), budget) {
            let replayed = self.replay(run, steps, precision)?;
            decided += u8::from(replayed.verdict() != Verdict::Undecided);
            let done = decided > u8::from(!replayed.is_sharp()) || replayed.value.is_undefined();
            best = Some(replayed);
            if done {
                break;
            }
        }
        Ok(best)
    }

    /// Says where doubles first lose a run's measure, if they do.
    pub fn where_doubles_fail(&self, run: usize, steps: u64, precision: Precision) -> Result<Option<String>> {
        let compiled = self.compiled(precision)?;
        let mut precise = Walker::new(&compiled.plan, Precise::new(&self.chance, run));
        let mut lanes = Walker::new(&self.base.plan, Lanes::new(&self.chance, run));
        let mut loss = None;
        for step in 0..=steps {
            let (rough, true_value) = (lanes.measure().0[0], precise.measure());
            // A passing loss, where the measure happens to be near zero, does not count.
            match is_lost(rough, true_value) {
                true => _ = loss.get_or_insert_with(|| (step, Real::from_f64(rough), true_value.clone())),
                false if true_value.is_narrow(8) => loss = None,
                false => {}
            }
            if step < steps {
                precise.advance();
                lanes.advance();
            }
        }
        Ok(loss.map(|(step, rough, true_value)| {
            format!(
                "doubles {} at step {step} of run {}: they give {} for the measure, and the replay gives {}",
                if rough.is_bounded() { "run out of precision" } else { "overflow" },
                run + 1,
                rough.brief(),
                true_value.brief(),
            )
        }))
    }
}

/// Replays many runs within one budget, starting each at the precision that the last ones needed.
pub(super) struct Replayer<'a> {
    trial: &'a Trial<'a>,
    pub precision: Precision,
    pub spent: f64,
}

impl<'a> Replayer<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Self {
        Self { trial, precision: Precision::BASE, spent: 0.0 }
    }

    /// Whether so many more runs of so many steps fit in the budget.
    pub fn affords(&self, runs: usize, steps: u64, budget: f64) -> bool {
        self.spent + runs as f64 * self.trial.cost(steps) * slowdown(self.precision) <= budget
    }

    /// None if the budget does not cover these runs.
    pub fn group(&mut self, runs: &[usize], steps: u64, budget: f64) -> Result<Option<Vec<Replayed>>> {
        let each = (budget - self.spent) / runs.len() as f64;
        let replayed: Vec<_> = runs
            .par_iter()
            .with_max_len(1)
            .map(|&run| self.trial.settle(run, steps, self.precision, each))
            .collect::<Result<_>>()?;
        let Some(replayed) = replayed.into_iter().collect::<Option<Vec<Replayed>>>() else { return Ok(None) };
        self.spent += replayed.iter().map(|run| self.trial.cost(steps) * slowdown(run.precision)).sum::<f64>();
        self.precision =
            replayed.iter().map(|run| run.precision).min_by_key(|precision| precision.bits).unwrap_or(self.precision);
        Ok(Some(replayed))
    }
}
