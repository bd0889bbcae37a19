//! A check that is ready to run: every symbol has its value, and the method is compiled.

use super::Run;
use crate::bounds::Setting;
use crate::engine::{Backend, Plan, Solo, Tape, Walker};
use crate::error::Result;
use crate::exact::{DIGITS, Precision, Real, Side};
use crate::formula::Term;
use crate::kernel::{Case, MAX_STEPWISE, RunId};
use crate::random::{Chance, mix};
use crate::theorem::{Reduction, Theorem};

/// The most outcomes of a whole run that are listed and not sampled.
const MAX_LISTED: f64 = 4096.0;
/// The most steps that a claim may speak of.
const MAX_STEPS: u64 = 1_000_000_000_000;
/// A step-count theorem is followed for 100 times its T, within these numbers of steps.
const STEP_COUNT_CAP: (u64, u64) = (100_000, 10_000_000);
/// A measure in doubles that has fallen below this share of its start may be nothing but rounding.
pub(crate) const VANISHED: f64 = 1e-12;

/// Which runs there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Population {
    /// Nothing is random, or all draws are scripted.
    Single,
    Listed(usize),
    Sampled,
}

pub(crate) struct Trial<'a> {
    pub setting: &'a Setting<'a>,
    pub reduction: Reduction,
    pub first: u64,
    pub last: u64,
    /// Whether a run stops at the first iterate that meets the bound.
    pub stops_early: bool,
    /// No run is measured past this step.
    pub horizon: u64,
    /// No line of the proof is claimed past this one.
    pub reach: u64,
    /// The bound, unless it depends on the run or is left out.
    pub bound: Option<Real>,
    pub population: Population,
    pub chance: Chance,
    pub seed: u64,
    pub plan: Plan,
    /// The bound, at a run's last state. One that is left out is infinite.
    pub bound_tape: Tape,
    /// The same check, for the kernel.
    pub case: Case<'a>,
}

fn step_number(setting: &Setting<'_>, term: &Term, most: u64) -> Result<Option<u64>> {
    let value = setting.settle(term, Precision::BASE, |value| value.exact().is_some())?;
    match value.integer() {
        Some(whole) if *whole < 0 => Ok(None),
        Some(whole) if *whole <= most || most == u64::MAX => Ok(Some(whole.to_u64().unwrap_or(most))),
        _ => Err(term.error(format!("a step must be a whole number up to 1e12, but this is {}", value.brief()))),
    }
}

impl<'a> Trial<'a> {
    pub fn new(setting: &'a Setting<'a>, indices: &[usize], seed: u64) -> Result<Self> {
        let Some(over) = &setting.theorem.claim.over else { return Self::at_start(setting, seed) };
        let stops_early = setting.theorem.counts_steps();
        let last = step_number(setting, &over.last, if stops_early { u64::MAX } else { MAX_STEPS })?;
        let (Some(first), Some(last)) = (step_number(setting, &over.first, MAX_STEPS)?, last) else {
            return Err(over.last.error("at these values the claim speaks of a step before the start"));
        };
        if first > last {
            return Err(over.last.error(format!("at these values the claim's range, {first}..{last}, is empty")));
        }
        let (least, most) = STEP_COUNT_CAP;
        let recursive = setting.theorem.program.defines.iter().any(|define| define.recursive);
        let horizon = match stops_early {
            // The tables of recursive definitions are as long as the horizon.
            true if recursive => last.saturating_mul(4).min(least),
            true => last.saturating_mul(100).clamp(least, most),
            false => last,
        };
        let length =
            (!stops_early && !setting.theorem.proof.is_empty()).then(|| setting.case().length().ok()).flatten();
        let reach = length.map_or(horizon, |length| length.clamp(horizon, MAX_STEPS));
        let mut trial =
            Self { reduction: over.reduction, first, last, stops_early, ..Self::up_to(setting, horizon, reach, seed)? };
        if !indices.is_empty() {
            let is_all_scripted = trial.plan.start.rarest.only_indices && trial.plan.step.rarest.only_indices;
            let population = if is_all_scripted { Population::Single } else { Population::Sampled };
            (trial.population, trial.chance) = (population, Chance::Scripted(indices.into(), mix(seed, 0)));
        }
        if trial.is_stepwise() && trial.count() > MAX_STEPWISE {
            let error = over.last.error(format!("means at each step are kept for at most {MAX_STEPWISE} steps"));
            return Err(error.with_help("narrow the range, or claim the mean of the steps"));
        }
        Ok(trial)
    }

    /// A trial that looks only at the start.
    pub fn at_start(setting: &'a Setting<'a>, seed: u64) -> Result<Self> {
        Self::up_to(setting, 0, 0, seed)
    }

    fn up_to(setting: &'a Setting<'a>, horizon: u64, reach: u64, seed: u64) -> Result<Self> {
        let plan = Plan::new(setting, reach)?;
        let term = setting.theorem.claim.bound.as_ref();
        let bound_tape = plan.probe(setting, |lowering| {
            Ok(vec![term.map_or(Ok(Real::infinity().into()), |term| lowering.term(term))?])
        })?;
        let (population, chance) = match plan.outcomes(horizon) {
            1.0 => (Population::Single, Chance::Listed),
            count if count <= MAX_LISTED => (Population::Listed(count as usize), Chance::Listed),
            _ => (Population::Sampled, Chance::Seeded(mix(seed, 0))),
        };
        let known = term.filter(|term| setting.determines(term));
        let bound = known.map(|term| setting.to_digits(term, DIGITS, Side::Up)).transpose()?;
        Ok(Self {
            setting,
            reduction: Reduction::At,
            first: 0,
            last: 0,
            stops_early: false,
            horizon,
            bound,
            population,
            chance,
            seed,
            reach,
            plan,
            bound_tape,
            case: setting.case(),
        })
    }

    pub fn run_id(&self, index: usize) -> RunId {
        RunId { chance: self.chance.clone(), index }
    }

    /// Whether the means of several runs have to be taken step by step.
    pub fn is_stepwise(&self) -> bool {
        self.setting.theorem.claim.is_stepwise() && self.population != Population::Single
    }

    pub fn bound_varies(&self) -> bool {
        self.bound.is_none() && self.setting.theorem.claim.bound.is_some()
    }

    /// What is taken from a run's measure before runs are compared: its bound, if that varies.
    pub fn offset(&self, run: &Run) -> f64 {
        if self.bound_varies() { run.bound } else { 0.0 }
    }

    /// Whether a run compares or rounds, so that the least error can send doubles another way.
    pub fn jumps(&self) -> bool {
        let Theorem { program, claim, .. } = self.setting.theorem;
        let mut terms = program.method_terms().into_iter().chain(claim.sides());
        terms.any(|term| program.uses(term).jumps && !program.is_constant(term))
    }

    /// The first run's measure at the start, in doubles.
    pub fn opening(&self) -> f64 {
        *Walker::new(&self.plan, Solo::new(&self.chance, 0)).measure()
    }

    /// The number of iterates that the reduction takes in.
    pub fn count(&self) -> u64 {
        (self.last - self.first).saturating_add(1)
    }

    /// The work of one run of so many steps.
    pub fn cost(&self, steps: u64) -> f64 {
        self.plan.start.cost() + self.plan.step.cost() * (steps as f64 + 1.0)
    }
}
