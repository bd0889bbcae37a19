//! One run, step by step, for a person to read.

use crate::bounds::{Origin, Setting};
use crate::engine::{Backend, LaneCell, Lanes, Machine, Walker};
use crate::error::Result;
use crate::formula::ITERATE;
use crate::problem::Problem;
use crate::random::Chance;
use crate::refute::{Judged, Target};
use crate::simulate::{Monitor, Schedule, Subject, Trial};
use crate::theorem::Reduction;

/// One iterate of a traced run.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub step: u64,
    pub point: Vec<f64>,
    pub gradient: Vec<f64>,
    /// The two sides of the target. For the claim, the first is the measure as reduced so far.
    pub sides: [f64; 2],
}

/// The iterates of one run up to `last`, leaving out the middle of a long one.
fn trace(
    setting: &Setting<'_>,
    indices: &[usize],
    target: Target,
    run: usize,
    last: Option<u64>,
    seed: u64,
) -> Result<Vec<Moment>> {
    const ENDS: u64 = 250;
    let (theorem, trial) = (setting.theorem, Trial::new(setting, indices, seed)?);
    let (plan, last) = (&trial.plan, last.unwrap_or(trial.last).min(trial.horizon));
    let gradient = plan.probe(setting, |lowering| {
        let point = lowering.state.get(ITERATE).cloned().zip(setting.objective);
        Ok(point.iter().map(|(point, objective)| objective.gradient(lowering.graph, point, None)).collect())
    })?;
    let line = match target {
        Target::Line(index) => {
            Monitor::new(&trial, Subject::Proof(index), &theorem.proof[index].1, false, Schedule::All)?
        }
        Target::Claim => None,
    };
    let (mut walker, mut total, mut moments) =
        (Walker::new(plan, Lanes::new(&trial.chance, run)), f64::NAN, Vec::new());
    for step in 0..=last {
        let measure = walker.measure().0[0];
        total = match trial.reduction {
            Reduction::At => measure,
            _ if step <= trial.first => measure,
            Reduction::Min => total.min(measure),
            Reduction::Max => total.max(measure),
            Reduction::Sum => total + measure,
            Reduction::Mean => total + (measure - total) / (step - trial.first + 1) as f64,
        };
        if step < ENDS || last - step < ENDS {
            let first_lanes = |cells: &[LaneCell]| cells.iter().map(|cell| cell.0[0]).collect::<Vec<f64>>();
            let at_state =
                |tape| first_lanes(Machine::new(tape).evaluate(walker.state(), &mut Lanes::new(&Chance::Listed, 0)));
            let sides = match &line {
                Some(line) => line.worst_sides(&trial, walker.state(), step, run),
                None => [total, at_state(&trial.bound_tape)[0]],
            };
            let point = first_lanes(&walker.state()[plan.cells_of(ITERATE).unwrap_or(1..walker.state().len())]);
            moments.push(Moment {
                step,
                point,
                gradient: if gradient.outputs.is_empty() { Vec::new() } else { at_state(&gradient) },
                sides,
            });
        }
        walker.advance();
    }
    Ok(moments)
}

impl Judged {
    /// The run that the verdict rests on, or else one that reaches the measured value, step by step.
    pub fn trace(&self) -> Result<Vec<Moment>> {
        let (check, claim) = (&self.theorem.checks[0], &self.outcome.claim);
        let problem = check.problem.as_ref().map(Problem::new).transpose()?;
        let mut setting = Setting::new(&self.theorem, problem.as_ref().map(|problem| problem as _));
        check.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), Origin::Given));
        problem.iter().for_each(|problem| _ = problem.supply(&mut setting));
        let (target, run, last) = match self.outcome.proof.first().and_then(|line| line.witness.as_ref()) {
            _ if self.theorem.is_lemma() => return Ok(Vec::new()),
            Some(witness) => (Target::Line(0), witness.run - 1, Some(witness.step)),
            None => {
                let needed = claim.needed.as_ref().filter(|_| !self.is_violated()).map(|needed| needed.to_f64() as u64);
                (Target::Claim, claim.exhibit, needed)
            }
        };
        trace(&setting, &check.indices, target, run, last, self.outcome.seed)
    }
}
