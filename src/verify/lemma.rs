//! Checks a lemma, in exact arithmetic, on seeded samples of the parameters that a check leaves free.

use rayon::prelude::*;

use super::check::Case;
use super::lines::Lines;
use super::outcome::{Finding, LineReport, Outcome, Witness};
use super::replay::compare;
use super::sampler::Sampler;
use crate::bounds::Setting;
use crate::engine::{Backend, Machine, Precise, Tape};
use crate::error::{Error, Result};
use crate::exact::{DIGITS, Precision, Real};
use crate::formula::Term;
use crate::graph::{Graph, Lowering, Value};
use crate::random::{Chance, Random};
use crate::simulate::Trial;
use crate::theorem::{Domain, Verdict};

const SAMPLES: usize = 512;
/// Each sample is exact and is kept, so `--runs` asks for no more than these.
const MOST_SAMPLES: usize = 200_000;
/// The samples that share a dimension and a random stream.
const CHAIN: usize = 16;

/// An inequality at one sample.
#[derive(Clone, Debug)]
struct Reading {
    verdict: Verdict,
    small: Real,
    large: Real,
}

impl Reading {
    fn ratio(&self) -> Option<f64> {
        self.large
            .surely_positive()
            .then(|| self.small.over(&self.large, Precision::BASE).to_f64())
            // A line that holds with its sides the wrong way round was excused by its guard.
            .filter(|ratio| *ratio <= 1.0 || (self.verdict != Verdict::Holds && !ratio.is_nan()))
    }

    fn severity(&self) -> (u8, f64) {
        let rank =
            [Verdict::Holds, Verdict::Undecided, Verdict::Violated].iter().position(|verdict| *verdict == self.verdict);
        (rank.unwrap_or(0) as u8, self.ratio().unwrap_or(f64::NEG_INFINITY))
    }
}

/// Evaluates `[small, large]`, or `[small, large, holds]`, with rising precision.
fn read(setting: &Setting<'_>, build: impl Fn(&mut Lowering<'_>) -> Result<Vec<Value>>) -> Result<Reading> {
    let mut reading = Reading { verdict: Verdict::Undecided, small: Real::Undefined, large: Real::Undefined };
    for precision in [128, 512, 2048].map(Precision::bits) {
        let mut graph = Graph::new(precision);
        let values = build(&mut setting.lowering(&mut graph))?;
        let numbers =
            values.iter().map(|value| value.number().cloned()).collect::<Option<Vec<Real>>>().unwrap_or_else(|| {
                let tape = Tape::new(graph, &[], &values, &[]);
                let mut machine = Machine::new(&tape);
                machine.evaluate(&[], &mut Precise::new(&Chance::Listed, 0));
                (0..values.len()).map(|output| machine.output(output)[0].clone()).collect()
            });
        let verdict = match (numbers.get(2).map(Real::truth), compare(&numbers[0], &numbers[1], precision)) {
            (Some(Some(true)), _) => Verdict::Holds,
            (Some(Some(false)), _) => Verdict::Violated,
            (Some(None), Verdict::Violated) => Verdict::Undecided,
            (_, verdict) => verdict,
        };
        reading = Reading { verdict, small: numbers[0].clone(), large: numbers[1].clone() };
        if verdict != Verdict::Undecided || numbers.iter().any(Real::is_undefined) {
            break;
        }
    }
    Ok(reading)
}

/// The claim, and then each line of the proof.
fn readings(setting: &Setting<'_>) -> Result<Vec<Reading>> {
    let claim = &setting.theorem.claim;
    let of_line = |line: &Term| {
        read(setting, |lowering| lowering.sides(line).map(|sides| vec![sides.small, sides.large, sides.holds]))
    };
    let of_claim = read(setting, |lowering| Ok(vec![lowering.term(&claim.measure)?, lowering.term(&claim.bound)?]));
    [of_claim].into_iter().chain(setting.theorem.proof.iter().map(|(_, line)| of_line(line))).collect()
}

/// The smaller and the larger side of the claim, or of a line of the proof.
pub(crate) fn sides(setting: &Setting<'_>, line: Option<usize>) -> Result<[Real; 2]> {
    let Reading { small, large, .. } = readings(setting)?.swap_remove(line.map_or(0, |line| line + 1));
    Ok([small, large])
}

fn values_of(setting: &Setting<'_>) -> Result<String> {
    let parameters = setting.bindings(DIGITS)?.into_iter().filter(|binding| !binding.symbol.is_constant());
    Ok(parameters
        .map(|binding| format!("{} = {}", binding.symbol.name, binding.brief()))
        .collect::<Vec<_>>()
        .join(", "))
}

pub(super) fn judge(case: &Case<'_>, setting: Setting<'_>, unknown: &[usize]) -> Result<Outcome> {
    let theorem = setting.theorem;
    if let Some(&symbol) = unknown.iter().find(|symbol| theorem.uses().symbols.contains(symbol)) {
        let name = &theorem.symbols[symbol].name;
        return Err(Error::new(format!(
            "`{name}` is not known for this problem, and a lemma has no runs to measure it on"
        )));
    }
    let is_free = |&symbol: &usize| setting.get(symbol).is_none() && theorem.program.defaults[symbol].is_none();
    let free: Vec<usize> = (0..theorem.symbols.len()).filter(is_free).collect();
    let own =
        theorem.hypotheses.iter().filter(|hypothesis| hypothesis.assumption.is_none()).flat_map(|own| &own.audits);
    let conditions: Vec<&Term> = theorem.conditions.iter().chain(own).collect();
    for condition in conditions
        .iter()
        .filter(|condition| setting.lacking(condition).is_empty() && (free.is_empty() || setting.determines(condition)))
    {
        if !setting.holds(condition)? {
            let outcome =
                case.unrun(&setting, Verdict::NotApplicable, format!("the condition {} fails", condition.source()))?;
            return Ok(Outcome { admissible: Some(false), ..outcome });
        }
    }
    let wanted = if free.is_empty() { 1 } else { case.options.runs.unwrap_or(SAMPLES).min(MOST_SAMPLES) };
    let chain = |index: usize| {
        let mut sampler = Sampler::new(&setting, &free, &conditions, Random::new(case.options.seed, index as u64));
        let samples = (index * CHAIN..wanted.min((index + 1) * CHAIN)).filter_map(|_| sampler.next().transpose());
        samples.map(|sample| sample.and_then(|sample| Ok((readings(&sample)?, sample)))).collect::<Result<Vec<_>>>()
    };
    let chains: Vec<_> = (0..wanted.div_ceil(CHAIN)).into_par_iter().map(chain).collect();
    // A chain's dimension may not suit the formulas, as 1 does not suit `v[2]`. That is a fault only if none does.
    let suits_some = setting.dimension().is_none() && chains.iter().any(Result::is_ok);
    let chains = chains.into_iter().filter(|chain| chain.is_ok() || !suits_some);
    let samples: Vec<(Vec<Reading>, Setting<'_>)> = chains.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let worst = |line: usize| {
        let order = |a: &usize, b: &usize| {
            let (a, b) = (samples[*a].0[line].severity(), samples[*b].0[line].severity());
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        };
        (0..samples.len()).rev().max_by(order).map(|index| (index, &samples[index].0[line], &samples[index].1))
    };
    let Some((_, reading, at)) = worst(0) else {
        return case.unrun(
            &setting,
            Verdict::Undecided,
            "no sample met the conditions: give some of the parameters".to_owned(),
        );
    };

    let others = case.unproved(at, false).join(" or ");
    let ruling = |subject: &str, reading: &Reading, at: &Setting<'_>| -> Result<(Verdict, String)> {
        Ok(match reading.verdict {
            Verdict::Holds if free.is_empty() => {
                (Verdict::Holds, "it holds at these values, in exact arithmetic".to_owned())
            }
            Verdict::Holds => {
                (Verdict::Holds, format!("it holds at all {} samples, in exact arithmetic", samples.len()))
            }
            Verdict::Violated if others.is_empty() => {
                (Verdict::Violated, format!("{subject} is false at {}", values_of(at)?))
            }
            Verdict::Violated => (Verdict::Undecided, format!("{subject} or {others} is false at {}", values_of(at)?)),
            _ => (Verdict::Undecided, format!("{subject} is undefined or cannot be settled at {}", values_of(at)?)),
        })
    };
    let (verdict, reason) = ruling("the claim", reading, at)?;
    let claim = Finding {
        runs: samples.len(),
        measured: Some(reading.small.clone()),
        interval: Some((reading.small.lower(), reading.small.upper())),
        bound: Some(reading.large.clone()),
        ..Finding::new(verdict, reason)
    };
    let mut proof = Vec::new();
    for ((name, _), (index, reading, at)) in
        theorem.proof.iter().zip((1..).map_while(|line| (line <= theorem.proof.len()).then(|| worst(line))?))
    {
        let (verdict, reason) = ruling(&format!("the proof line \"{name}\""), reading, at)?;
        let (left, right) = (reading.small.clone(), reading.large.clone());
        let witness = (verdict != Verdict::Holds).then(|| Witness {
            run: index + 1,
            step: 0,
            component: None,
            left,
            right,
            point: Vec::new(),
        });
        let reason = witness.as_ref().map(|witness| format!("{reason}: {}", witness.sides()));
        proof.push(LineReport {
            ratio: reading.ratio(),
            points: samples.len() as u64,
            witness,
            ..LineReport::new(name, verdict, reason)
        });
    }
    let mut outcome = Outcome { admissible: Some(true), ..case.outcome(at, claim)? };
    case.weigh(&mut outcome, at, (audit(case, at, unknown)?, proof));
    Ok(outcome)
}

/// Audits the unproved assumptions at the start, and at each vector of the worst sample.
fn audit(case: &Case<'_>, sample: &Setting<'_>, unknown: &[usize]) -> Result<Vec<LineReport>> {
    let theorem = sample.theorem;
    let mut reports: Vec<_> =
        theorem.hypotheses.iter().map(|hypothesis| LineReport::new(&hypothesis.name, Verdict::Holds, None)).collect();
    if case.unproved(sample, false).is_empty() || !unknown.is_empty() {
        return Ok(reports);
    }
    let trial = Trial::at_start(sample, case.options.seed)?;
    let vectors = sample.bindings(DIGITS)?.into_iter().filter(|binding| binding.symbol.domain == Domain::Vector);
    let start = sample.objective.and_then(|objective| Some(objective.start().known()?.to_vec()));
    let points: Vec<Vec<Real>> = start.into_iter().chain(vectors.map(|binding| binding.value)).collect();
    Lines::new(case, &trial, true)?.audit_points(&trial, &points, &mut reports)?;
    Ok(reports)
}
