//! What the judges of all kinds of claim ask of the runs.

use crate::engine::{Backend, Solo, Walker};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::kernel::{ReplayFacts, Walk};
use crate::simulate::{Run, Simulation, Trial};
use crate::theorem::Holds;
use crate::verify::outcome::{Finding, Reason, Warning};
use crate::verify::replay::{FOR_FREE, Replayer, TO_ACQUIT, TO_MAKE_SURE, effort, is_lost, slowdown};

/// Doubles that come this close to the bound, in relative terms, are not believed.
pub(super) const NEAR: f64 = 1e-7;

/// The most runs that are replayed only to test doubles.
const MOST_TESTED: usize = 256;
/// The first steps of a long run on which doubles are tested.
const FIRST_STEPS: u64 = 8;

/// Whether doubles have a variable wrong after the first steps, as an overflow or a cancellation in the step makes it.
fn parts_at_once(trial: &Trial<'_>) -> bool {
    let steps = FIRST_STEPS.min(trial.horizon);
    let replayed = (trial.cost(steps) <= FOR_FREE / 10.0)
        .then(|| Walk::start(&trial.case, &trial.run_id(0), effort(Precision::BASE, FOR_FREE))?.advance_by(steps));
    let Some(Ok(walk)) = replayed else { return false };
    let mut walker = Walker::new(&trial.plan, Solo::new(&trial.chance, 0));
    let start = walker.state().to_vec();
    (0..steps).for_each(|_| walker.advance());
    (0..trial.setting.theorem.program.persistent).any(|variable| {
        let Some((exact, cells)) = walk.state().get(variable).zip(trial.plan.cells_of(variable)) else { return false };
        let noise = 1e-9 * start[cells.clone()].iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
        let is_wrong = |(&rough, exact): (&f64, &Real)| is_lost(rough, exact) && (rough - exact.to_f64()).abs() > noise;
        walker.state()[cells].iter().zip(exact.iter()).any(is_wrong)
    })
}

impl Simulation<'_> {
    pub(super) fn probability(&self) -> Result<Option<Real>> {
        let setting = self.trial.setting;
        let Holds::WithProbability(term) = &setting.theorem.claim.holds else { return Ok(None) };
        match setting.settle(term, Precision::BASE, |value| value.is_narrow(64))? {
            value if value.surely_at_most(&Real::whole(1)) => Ok(Some(value)),
            value => Err(term.error(format!("a probability is at most 1, but this is {}", value.brief()))),
        }
    }

    /// The share of the runs that are claimed to meet the bound. None if the claim is about their mean.
    pub(super) fn share(&self) -> Result<Option<f64>> {
        let is_sure = self.trial.setting.theorem.claim.is_sure();
        Ok(if is_sure { Some(1.0) } else { self.probability()?.map(|probability| probability.to_f64()) })
    }

    /// Whether doubles put the mean of listed runs below the bound by more than rounding.
    pub(super) fn is_clearly_met(&self, finding: &Finding) -> bool {
        let [measured, bound] =
            [&finding.measured, &finding.bound].map(|side| side.as_ref().map_or(f64::NAN, Real::to_f64));
        self.is_finite() && (measured <= bound - NEAR * self.mean(|run| run.bound.abs()) || bound == f64::INFINITY)
    }

    pub(super) fn bound_of(&self, run: &Run) -> Option<Real> {
        if self.trial.bound_varies() { Some(Real::from_f64(run.bound)) } else { self.trial.bound.clone() }
    }

    /// A finding with the numbers that every kind of claim has.
    pub(super) fn finding(&self, measured: f64) -> Finding {
        let reaching = self.runs.iter().enumerate().filter(|(_, run)| run.value >= measured);
        Finding {
            exhibit: reaching.min_by(|a, b| a.1.value.total_cmp(&b.1.value)).map_or(0, |(run, _)| run),
            runs: self.runs.len(),
            measured: Some(Real::from_f64(measured)),
            mean: Some(Real::from_f64(self.mean(|run| run.value))),
            bound: self.trial.bound.clone(),
            ..Finding::new(Reason::Pending)
        }
    }

    /// The share of the error level that the claim gets. The rest is for the proof's lines.
    pub(super) fn level(&self) -> f64 {
        self.options.error_level / if self.trial.setting.theorem.proof.is_empty() { 1.0 } else { 2.0 }
    }

    /// Whether doubles may have lost the runs, although they resolve the bound.
    pub(super) fn may_be_lost(&self) -> bool {
        self.ending().has_stalled || (self.trial.cost(self.runs[0].steps) > FOR_FREE && parts_at_once(self.trial))
    }

    /// The budget for replaying runs that doubles find clear of the bound.
    pub(super) fn budget_when_clear(&self) -> f64 {
        if self.trial.jumps() || self.may_be_lost() { TO_MAKE_SURE } else { FOR_FREE }
    }

    /// Whether doubles resolve the bound, and a replay of the first runs, if that is cheap, finds them near enough.
    pub(super) fn is_believable(&self, replayer: &mut Replayer<'_>) -> Result<bool> {
        if !self.ending().resolves_the_bound {
            return Ok(false);
        }
        let affordable = (FOR_FREE / self.trial.cost(self.runs[0].steps)) as usize;
        let runs = Vec::from_iter(
            0..if self.trial.jumps() { affordable.clamp(1, self.runs.len().min(MOST_TESTED)) } else { 1 },
        );
        let replays = replayer.group(&runs, self.runs[0].steps, self.budget_when_clear())?;
        replayer.restart(Precision::BASE);
        let has_bound = self.trial.setting.theorem.claim.bound.is_some();
        Ok(replays.iter().flatten().zip(&self.runs).all(|(replay, run)| {
            let allowed = 0.01 * run.value.abs().max(if has_bound { run.bound.abs() } else { 0.0 });
            let is_near = |rough: f64, (low, high): (f64, f64)| low - allowed <= rough && rough <= high + allowed;
            let has_its_bound = || !self.trial.bound_varies() || is_near(run.bound, replay.bound.f64_ends());
            run.broken || (is_near(run.value, replay.value.f64_ends()) && has_its_bound())
        }))
    }

    /// Whether the kernel finds the worst run at least half as bad as doubles do. None if a cheap replay cannot tell.
    pub(crate) fn is_borne_out(&self) -> Result<Option<bool>> {
        let worst = self.runs.iter().enumerate().max_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let Some((index, run)) = worst else { return Ok(None) };
        let replays = Replayer::new(self.trial, &[]).group(&[index], run.steps, TO_MAKE_SURE)?;
        let half = run.value - run.value.abs() / 2.0;
        let ends = replays.map(|replays| replays[0].value.f64_ends());
        Ok(ends.and_then(|(low, high)| (low >= half || high < half).then_some(low >= half)))
    }

    /// Whether a replay shows that doubles got a run's value wrong.
    pub(super) fn differs(&self, run: usize, replay: &ReplayFacts) -> bool {
        is_lost(self.runs[run].value, &replay.value)
    }

    /// The step at which doubles lost a run, if they did.
    pub(super) fn explain(&self, run: usize, replay: &ReplayFacts) -> Option<Warning> {
        let steps = self.runs[run].steps.min(replay.hit.unwrap_or(u64::MAX));
        let is_cheap = self.trial.cost(steps) * slowdown(replay.precision) <= TO_ACQUIT;
        (self.differs(run, replay) && is_cheap).then(|| self.trial.where_doubles_fail(run, steps, replay.precision))?
    }
}
