//! One run, step by step, for a person to read.

use std::sync::Arc;

use super::CheckRow;
use crate::bounds::{Origin, Setting};
use crate::engine::{Backend, LaneCell, Lanes, Machine, Walker};
use crate::error::Result;
use crate::exact::{DIGITS, Side};
use crate::formula::ITERATE;
use crate::instance::Target;
use crate::problem::Problem;
use crate::prove::Counterexample;
use crate::random::Chance;
use crate::refute::Judged;
use crate::simulate::{Monitor, Options, Schedule, Subject, Trial};
use crate::theorem::{Check, Reduction, Theorem, Verdict};
use crate::verify::{Job, Outcome, verify};

/// One iterate of a traced run.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub step: u64,
    pub point: Vec<f64>,
    pub gradient: Vec<f64>,
    /// The two sides of the target. For the claim, the first is the measure as reduced so far.
    pub sides: [f64; 2],
}

/// How much of a long run is kept.
#[derive(Clone, Copy)]
enum Length {
    ToRead,
    ToCompute,
}

impl Length {
    /// The steps at each end, for a state of so many numbers.
    fn ends(self, numbers: usize) -> u64 {
        match self {
            Self::ToRead => 250,
            Self::ToCompute => (1_000_000 / numbers.max(1) as u64).clamp(1, 10_000),
        }
    }
}

/// The iterates of one run up to `last`, leaving out the middle of a long one.
fn trace(
    setting: &Setting<'_>,
    indices: &[usize],
    target: Target,
    run: usize,
    last: Option<u64>,
    seed: u64,
    length: Length,
) -> Result<Vec<Moment>> {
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
    let ends = length.ends(walker.state().len());
    for step in 0..=last {
        crate::host::stop_if_interrupted();
        let measure = walker.measure().0[0];
        total = match trial.reduction {
            Reduction::At => measure,
            _ if step <= trial.first => measure,
            Reduction::Min => total.min(measure),
            Reduction::Max => total.max(measure),
            Reduction::Sum => total + measure,
            Reduction::Mean => total + (measure - total) / (step - trial.first + 1) as f64,
        };
        if step < ends || last - step < ends {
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

/// The run of a check that its verdict rests on, or else one that reaches the measured value.
fn trace_of(theorem: &Theorem, check: &Check, outcome: &Outcome, length: Length) -> Result<Vec<Moment>> {
    if theorem.is_lemma() {
        return Ok(Vec::new());
    }
    let problem = check.problem.as_ref().map(Problem::new).transpose()?;
    let mut setting = Setting::new(theorem, problem.as_ref().map(|problem| problem as _));
    check.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), Origin::Given));
    problem.iter().for_each(|problem| _ = problem.supply(&mut setting));
    // The check itself found the best value of the tuned parameter, and the constants that are measured.
    for binding in outcome.bindings.iter().filter(|own| own.origin == Origin::Best || own.symbol.is_constant()) {
        let symbol = theorem.symbol(&binding.symbol.name).filter(|&symbol| setting.get(symbol).is_none());
        if let Some((symbol, value)) = symbol.zip(binding.value[0].to_rational(DIGITS, Side::Nearest)) {
            setting.set(symbol, vec![value], binding.origin);
        }
    }
    let (claim, lines) = (&outcome.claim, outcome.proof.iter().enumerate());
    let mut broken = lines.filter_map(|(index, line)| Some((index, line.witness.as_ref()?)));
    // A witness's file has only the line that it is aimed at, and that comes first even if the claim fails too.
    let is_about_a_line = claim.verdict() != Verdict::Violated || theorem.proof.len() == 1;
    let (target, run, last) = match broken.next().filter(|_| is_about_a_line) {
        Some((index, witness)) => (Target::Line(index), witness.run - 1, Some(witness.step)),
        None => {
            let needed = claim.needed.as_ref().filter(|_| outcome.verdict() != Verdict::Violated);
            (Target::Claim, claim.exhibit, needed.map(|needed| needed.to_f64() as u64))
        }
    };
    trace(&setting, &check.indices, target, run, last, outcome.seed, length)
}

impl Judged {
    /// The run that the verdict rests on, or else one that reaches the measured value, step by step.
    pub fn trace(&self) -> Result<Vec<Moment>> {
        trace_of(&self.theorem, &self.theorem.checks[0], &self.outcome, Length::ToRead)
    }

    /// The same run, for a program.
    pub fn iterates(&self) -> Result<Vec<Moment>> {
        trace_of(&self.theorem, &self.theorem.checks[0], &self.outcome, Length::ToCompute)
    }
}

impl CheckRow<'_> {
    /// The run that the verdict rests on, for a program.
    pub fn iterates(&self) -> Result<Vec<Moment>> {
        trace_of(&self.job.theorem, &self.job.check, self.outcome, Length::ToCompute)
    }
}

impl Counterexample {
    /// The run that `verify` finds in its file, for a program.
    pub fn iterates(&self) -> Result<Vec<Moment>> {
        let theorem = Arc::new(Theorem::from_yaml("witness.yaml", &self.file)?);
        let jobs = [Job::new(theorem.clone(), theorem.checks[0].clone())];
        CheckRow { job: &jobs[0], outcome: &verify(&jobs, &Options::default())?[0] }.iterates()
    }
}
