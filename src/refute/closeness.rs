//! A quick look at a trial in doubles, for a search to steer by. It gives no verdict.

use super::summands::Summands;
use crate::bounds::Setting;
use crate::engine::LANES;
use crate::error::Result;
use crate::exact::Precision;
use crate::graph::Graph;
use crate::instance::Target;
use crate::random::{Chance, mix};
use crate::simulate::{
    Monitor, Options, Population, Profile, Run, Sampling, Schedule, Simulation, Subject, Trial, VANISHED, closeness,
};
use crate::stats::{quantile, t_interval};
use crate::theorem::{Holds, Theorem};

/// The work of one value of a recursive definition, which is computed in exact numbers before any run.
const WORK_PER_TABLE_ROW: f64 = 1e4;
/// A block of runs takes about so many times as long as one run.
const BLOCK: f64 = 2.0;
/// The share of the measure that rounding may account for, where doubles are said to resolve the bound.
const ROUNDING: f64 = 2e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Scoring {
    pub target: Target,
    /// The runs to make, unless there are few enough outcomes to list them all.
    pub runs: usize,
    /// No run is longer than this, and all together take no more work, in cells.
    pub most_steps: u64,
    pub most_work: f64,
    pub may_sample: bool,
    /// Whether the kernel is asked about the worst run.
    pub replays: bool,
    pub seed: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    /// Above 1 where the target seems false. For a sample it is a cautious figure. Against `O(..)` it is the
    /// constant that the runs need, where that is above 1.
    pub closeness: f64,
    /// The same without its part for the step in progress, in a step-count theorem.
    pub ratio: f64,
    /// The closeness with no allowance for the error of a sample.
    pub estimate: f64,
    pub sampled: bool,
    pub steps: u64,
    /// The work that it took and that one run takes, in cells, and the number of runs.
    pub work: f64,
    pub work_per_run: f64,
    pub runs: usize,
    /// Whether a run compares or rounds. `verify` then replays it, however clear of the bound it is.
    pub jumps: bool,
    /// The share of the claim's bound that each of its pieces makes up. Empty unless all are nonnegative.
    pub shares: Vec<f64>,
    /// The claim's bound over the measure at the start.
    pub promise: f64,
    /// Whether a measure that has all but vanished is above its bound.
    pub may_be_rounding: bool,
    /// Whether the kernel agrees with doubles. None if it was not asked, or could not tell.
    pub is_borne_out: Option<bool>,
}

/// Why a trial has no reading.
pub(super) enum Obstacle {
    /// It is too long or too costly, by this factor.
    TooLarge(f64),
    /// An inequality under `assume` fails, and its sides have this ratio.
    Breaks { hypothesis: usize, closeness: f64, work: f64 },
    /// The line cannot be listed, or doubles cannot be believed.
    Unreadable,
}

/// The work that a theorem takes for each step before anything runs.
pub(super) fn work_beforehand(theorem: &Theorem) -> f64 {
    if theorem.program.defines.iter().any(|define| define.recursive) { WORK_PER_TABLE_ROW } else { 0.0 }
}

impl Scoring {
    fn trial<'a>(&self, setting: &'a Setting<'a>, indices: &[usize]) -> Result<Trial<'a>> {
        let mut trial = Trial::new(setting, indices, self.seed)?;
        if trial.stops_early {
            trial.horizon = trial.last.min(self.most_steps);
        }
        trial.reach = trial.reach.min(self.most_steps);
        if matches!(trial.population, Population::Listed(count) if count > 4 * self.runs) {
            (trial.population, trial.chance) = (Population::Sampled, Chance::Seeded(mix(self.seed, 0)));
        }
        Ok(trial)
    }

    /// The audits of the inequalities under `assume`, and then the line that is aimed at. None if one needs sampling.
    fn monitors<'a>(&self, trial: &Trial<'a>) -> Result<Option<Vec<Monitor<'a>>>> {
        let (theorem, mut lines) = (trial.setting.theorem, Vec::new());
        for (index, own) in theorem.hypotheses.iter().enumerate().filter(|(_, own)| own.assumption.is_none()) {
            lines.extend(own.audits.iter().enumerate().map(|(place, audit)| (Subject::Audit(index, place), audit)));
        }
        if let Target::Line(index) = self.target {
            lines.push((Subject::Proof(index), &theorem.proof[index].1));
        }
        let monitors =
            lines.into_iter().map(|(subject, term)| Monitor::new(trial, subject, term, false, Schedule::All));
        let monitors = monitors.collect::<Result<Option<Vec<_>>>>()?;
        Ok(monitors.filter(|all| all.iter().all(|monitor| monitor.sampling != Sampling::Averaged)))
    }

    /// Only a closeness above `notable` is examined for whether doubles can be believed.
    pub fn of(
        &self,
        setting: &Setting<'_>,
        indices: &[usize],
        summands: &Summands,
        notable: f64,
    ) -> Result<Result<Reading, Obstacle>> {
        let (theorem, trial) = (setting.theorem, self.trial(setting, indices)?);
        if trial.population == Population::Sampled && !self.may_sample {
            return Ok(Err(Obstacle::TooLarge(2.0 + trial.horizon as f64)));
        }
        let Some(monitors) = self.monitors(&trial)? else { return Ok(Err(Obstacle::Unreadable)) };
        let options = Options { runs: Some(self.runs), ..Options::default() };
        let mut simulation = Simulation::without_heights(&trial, &monitors, &options);
        let runs = simulation.looks()[0];
        let watching = monitors.iter().map(Monitor::cost).sum::<f64>();
        let work_of = |steps: u64| {
            let block = trial.cost(steps) + watching * (steps + 1) as f64;
            let blocks = if runs == 1 { 1.0 } else { runs.div_ceil(LANES) as f64 * BLOCK };
            blocks * block + work_beforehand(theorem) * steps as f64
        };
        let excess = (trial.horizon as f64 / self.most_steps as f64).max(work_of(trial.horizon) / self.most_work);
        if excess > 1.0 {
            return Ok(Err(Obstacle::TooLarge(excess)));
        }
        simulation.extend(runs);
        let steps = simulation.runs[0].steps;
        for (monitor, tally) in monitors.iter().zip(&simulation.tallies) {
            if let (Subject::Audit(hypothesis, _), Some(_)) = (monitor.subject, &tally.suspects[0]) {
                let closeness = tally.closest.unwrap_or(f64::NAN);
                return Ok(Err(Obstacle::Breaks { hypothesis, closeness, work: work_of(steps) }));
            }
        }
        let is_of_the_claim = self.target == Target::Claim;
        let [closeness, estimate] = match self.target {
            Target::Claim => claim_closeness(&simulation)?,
            Target::Line(_) => [simulation.tallies.last().and_then(|tally| tally.closest).unwrap_or(f64::NAN); 2],
        };
        if closeness.is_nan() || (closeness > notable && is_of_the_claim && !simulation.ending().resolves_the_bound) {
            return Ok(Err(Obstacle::Unreadable));
        }
        let sampled = trial.population == Population::Sampled && is_of_the_claim && !theorem.claim.is_sure();
        let whole_steps =
            simulation.runs[0].hit.filter(|_| is_of_the_claim).map(|hit| (hit - trial.first) as f64 + 0.01);
        let ratio = whole_steps.map_or(closeness, |steps| steps / (trial.count() as f64 - 0.99).max(1.0));
        let (work, work_per_run, jumps) = (work_of(steps), trial.cost(steps), trial.jumps());
        let reading = Reading {
            closeness,
            ratio,
            estimate,
            sampled,
            steps,
            work,
            work_per_run,
            runs,
            jumps,
            ..Reading::default()
        };
        if !is_of_the_claim {
            return Ok(Ok(reading));
        }
        let (shares, opening) = (shares(&simulation, summands)?, trial.opening());
        let promise = simulation.runs[0].bound / opening;
        let may_be_rounding = estimate > 1.0 && estimate * promise < VANISHED;
        let is_borne_out = if self.replays { simulation.is_borne_out()? } else { None };
        Ok(Ok(Reading { shares, promise, may_be_rounding, is_borne_out, ..reading }.in_terms_of_the_constant(summands)))
    }
}

impl Reading {
    /// Beyond a bound A + C*B at C = 1, the ratio gives way to the C that is needed.
    pub fn in_terms_of_the_constant(mut self, summands: &Summands) -> Self {
        let [rate, explicit] =
            [true, false].map(|own| summands.share(&self.shares, |_, piece| piece.is_in_the_order == own));
        if rate > 0.0 {
            for ratio in [&mut self.closeness, &mut self.ratio, &mut self.estimate] {
                *ratio = ratio.max((*ratio * (1.0 - ROUNDING) - explicit) / rate);
            }
        }
        self
    }
}

/// The values of the pieces, as shares of their sum.
pub(super) fn as_shares(values: Vec<f64>) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    let is_usable = total.is_normal() && values.iter().all(|value| *value >= 0.0);
    values.iter().filter(|_| is_usable).map(|value| value / total).collect()
}

fn shares(simulation: &Simulation<'_>, summands: &Summands) -> Result<Vec<f64>> {
    let (trial, mut graph) = (simulation.trial, Graph::new(Precision::FOR_LANES));
    let mut lowering = trial.setting.lowering(&mut graph);
    let values = summands.pieces.iter().map(|piece| match &summands.pieces[..] {
        [_] => Ok(simulation.runs[0].bound),
        _ if trial.setting.determines(&piece.term) => {
            Ok(lowering.number(&piece.term).map_or(f64::NAN, |own| own.to_f64()))
        }
        _ => {
            let tape = trial.plan.probe(trial.setting, |lowering| Ok(vec![lowering.term(&piece.term)?]))?;
            Ok(simulation.at_the_end(&tape).iter().sum::<f64>() / simulation.runs.len() as f64)
        }
    });
    values.collect::<Result<_>>().map(as_shares)
}

/// The cautious closeness, and the plain one.
fn claim_closeness(simulation: &Simulation<'_>) -> Result<[f64; 2]> {
    let (trial, bound) = (simulation.trial, simulation.runs[0].bound);
    if simulation.broken() > 0 {
        return Ok([f64::NAN; 2]);
    }
    // Just before a run needs one more step, its measure at the step that it needs is at the bound.
    let of_run = |run: &Run| match run.hit {
        Some(hit) => ((hit - trial.first) as f64 + closeness(run.value, run.bound).max(0.0)) / trial.count() as f64,
        None if trial.stops_early && run.steps < trial.last => run.steps as f64 / trial.count() as f64,
        None => closeness(run.value, run.bound),
    };
    Ok(match (&trial.setting.theorem.claim.holds, trial.population) {
        (Holds::Always, _) | (_, Population::Single) => {
            [simulation.runs.iter().map(of_run).fold(f64::NAN, f64::max); 2]
        }
        (Holds::InExpectation | Holds::AtEachStep, population) => {
            let (mean, low) = match population {
                _ if trial.is_stepwise() => {
                    let profile = Profile::of(simulation);
                    let (_, mean) = profile.mean();
                    (mean, if population == Population::Sampled { profile.lower_limit(0.01).1 } else { mean })
                }
                Population::Listed(_) => [simulation.mean(|run| run.value - trial.offset(run)); 2].into(),
                _ => {
                    let (mean, margin) = t_interval(&simulation.values_less_offsets(), 0.01);
                    (mean, mean - margin)
                }
            };
            let offset = simulation.mean(|run| trial.offset(run));
            let cautious = if population == Population::Sampled {
                (low + offset).max((mean + offset) / 100.0)
            } else {
                mean + offset
            };
            [cautious, mean + offset].map(|mean| closeness(mean, if trial.bound_varies() { offset } else { bound }))
        }
        (Holds::WithProbability(term), population) => {
            let allowed = 1.0 - trial.setting.evaluate(term, Precision::BASE)?.to_f64();
            // A sample can only show a share that is clearly larger than the one allowed.
            let share = if population == Population::Sampled { allowed * 1.1 + 0.15 } else { allowed * (1.0 + 1e-9) };
            let at_quantile = |of: &dyn Fn(&Run) -> f64| {
                quantile(simulation.runs.iter().map(|run| (of(run), run.weight)).collect(), (1.0 - share).max(0.0))
            };
            let nearness = if trial.bound_varies() {
                at_quantile(&of_run)
            } else {
                closeness(at_quantile(&|run| run.value), bound)
            };
            [nearness * if population == Population::Sampled { (0.85 / allowed).min(1.0).powi(16) } else { 1.0 }; 2]
        }
    })
}
