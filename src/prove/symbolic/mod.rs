//! Searches for proofs that hold for all values of the symbols, and for every number of steps.
//!
//! `potential` guesses an invariant, and the checker makes the duties of its induction. `cases` refutes each, by a linear
//! program over the multiples of facts that `chain` finds.

mod cases;
mod chain;
mod linear;
mod pool;
mod potential;
#[cfg(test)]
mod tests;

use std::fmt;

use cases::Searcher;

use crate::formula::ITERATE;
use crate::kernel::proof::{
    Argument, Derivation, Duty, Induction, Plan, Proof, Refusal, Source, Stage, Target, Values, duties,
};
use crate::theorem::Theorem;

/// The columns that may be made for one duty.
const FOR_A_DUTY: usize = 400_000;
/// The constants that are tried for `O(..)` are the powers of two up to this one.
const GREATEST_CONSTANT: u32 = 64;

/// What stands in the way of a proof, from the least to the most that was reached.
#[derive(Clone, Debug)]
pub(crate) enum Obstacle {
    NoInvariant,
    Refused(Refusal),
    /// This formula could not be shown to have a value in every case.
    Undefined(String),
    /// This invariant could not be shown at the start, or after a step.
    NotKept(String, Stage),
    /// The statement was not derived, from these invariants if any.
    NotDerived(Vec<String>),
    Stopped,
}

impl Obstacle {
    fn progress(&self) -> u8 {
        match self {
            Self::NoInvariant => 0,
            Self::Refused(_) => 1,
            Self::Undefined(_) => 2,
            Self::NotKept(..) => 3,
            Self::NotDerived(_) => 4,
            Self::Stopped => 5,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoInvariant => write!(out, "no proof line gives a potential that sums to the claim"),
            Self::Refused(Refusal::Construct(term, why)) => write!(out, "`{}` {why}", term.source()),
            Self::Refused(Refusal::Plan(why)) => out.write_str(why),
            Self::Refused(Refusal::Value(_)) => write!(out, "a value is a vector, or is not of its type"),
            Self::Refused(Refusal::Inadmissible) => write!(out, "no values meet the conditions"),
            Self::Refused(Refusal::TooLarge) => write!(out, "it has too many steps, terms or cases"),
            Self::Undefined(formula) => {
                write!(
                    out,
                    "`{formula}` may have no value, or be out of its range: add a condition that rules that out"
                )
            }
            Self::NotKept(invariant, Stage::Start(_)) => {
                write!(out, "the invariant {invariant} was not shown at the start")
            }
            Self::NotKept(invariant, _) => write!(out, "no step was shown to keep the invariant {invariant}"),
            Self::NotDerived(invariants) if invariants.is_empty() => {
                write!(out, "no sum of the axioms was found that gives it")
            }
            Self::NotDerived(invariants) => write!(out, "it was not derived from {}", invariants.join(" and ")),
            Self::Stopped => write!(out, "the search was stopped"),
        }
    }
}

struct Search<'a> {
    theorem: &'a Theorem,
    values: &'a Values,
    go_on: &'a (dyn Fn() -> bool + Sync),
}

/// Proves a statement for all admissible values of the symbols that have none. It may rest on the `earlier` proofs.
pub(crate) fn prove(
    theorem: &Theorem,
    values: &Values,
    target: Target,
    earlier: &[Proof],
    go_on: &(dyn Fn() -> bool + Sync),
) -> Result<Proof, Obstacle> {
    let search = Search { theorem, values, go_on };
    let lines = Vec::from_iter(earlier.iter().filter_map(|proof| proof.lends(theorem, values)));
    let has_order = target == Target::Claim && theorem.claim.order.is_some();
    let constants = if has_order {
        Vec::from_iter((0..=GREATEST_CONSTANT.ilog2()).map(|power| Some((1u32 << power).into())))
    } else {
        vec![None]
    };
    let mut obstacle = Obstacle::NoInvariant;
    for argument in search.arguments(&target) {
        for constant in &constants {
            let plan = Plan {
                target: target.clone(),
                argument: argument.clone(),
                lines: lines.clone(),
                constant: constant.clone(),
            };
            let derived = search.derive(plan.clone()).or_else(|obstacle| match search.with_state_lines(plan) {
                Some(plan) if matches!(obstacle, Obstacle::NotDerived(_)) => search.derive(plan).or(Err(obstacle)),
                _ => Err(obstacle),
            });
            match derived {
                Ok(derivation) => {
                    let checked = Proof::check(theorem, values, search.without_idle_lines(derivation), earlier);
                    return checked.map_err(|_| Obstacle::NotDerived(Vec::new()));
                }
                Err(own) if own.progress() > obstacle.progress() => obstacle = own,
                Err(_) => {}
            }
        }
    }
    Err(if go_on() { obstacle } else { Obstacle::Stopped })
}

impl Search<'_> {
    fn searcher(&self) -> Searcher<'_> {
        Searcher { go_on: self.go_on, budget: FOR_A_DUTY }
    }

    fn duties(&self, induction: &Induction) -> Result<Vec<Duty>, Refusal> {
        let argument = Argument::Induction(induction.clone());
        duties(self.theorem, self.values, &Plan::new(Target::Below(0.into()), argument))
    }

    /// What is kept from step to step whatever the statement: feasible points, and the signs of numbers.
    fn base(&self) -> Induction {
        let (program, mut base) = (&self.theorem.program, Induction::default());
        let names = &program.variables[ITERATE..program.persistent];
        for name in names.iter().filter(|_| self.theorem.has_a_regularizer()) {
            let more =
                Induction { feasible: [&base.feasible[..], std::slice::from_ref(name)].concat(), ..base.clone() };
            base = if self.duties(&more).is_ok() { more } else { base };
        }
        for name in &names[1..] {
            let part = Some(base.invariants.len());
            let with = |limit| Induction {
                invariants: [&base.invariants[..], &[format!("{name} {limit}")]].concat(),
                ..base.clone()
            };
            let is_kept = |more: &Induction| {
                let is_its = |duty: &&Duty| [Stage::Start(part), Stage::Step(part)].contains(&duty.stage);
                self.duties(more)
                    .is_ok_and(|duties| duties.iter().filter(is_its).all(|duty| self.searcher().refute(duty).is_some()))
            };
            base = [">= 1", "> 0", ">= 0"].map(with).into_iter().find(is_kept).unwrap_or(base);
        }
        base
    }

    fn arguments(&self, target: &Target) -> Vec<Argument> {
        let theorem = self.theorem;
        if theorem.is_lemma() {
            return vec![Argument::WholeRun];
        }
        let base = self.base();
        let and = |base: &Induction, more: &[String]| Induction {
            invariants: [&base.invariants[..], more].concat(),
            ..base.clone()
        };
        let state_lines = theorem.proof.iter().map(|(_, line)| line).filter(|line| theorem.program.is_fixed(line));
        let inductions = match *target {
            Target::Line(line) => {
                let own = state_lines.filter(|own| std::ptr::eq(*own, &theorem.proof[line].1));
                [base.clone()].into_iter().chain(own.map(|own| and(&base, &[own.source().to_owned()]))).collect()
            }
            _ => {
                let induction = |guess| match theorem.claim.is_sure() {
                    true => and(&base, &[guess]),
                    false => Induction { in_the_mean: vec![guess], ..base.clone() },
                };
                Vec::from_iter(potential::invariants(theorem, self.values, &base).into_iter().map(induction))
            }
        };
        inductions.into_iter().map(Argument::Induction).collect()
    }

    /// The end of a claim sees the invariants, and no line. So the proved lines about one state, if there are any, become
    /// invariants too.
    fn with_state_lines(&self, mut plan: Plan) -> Option<Plan> {
        let (Argument::Induction(induction), Target::Claim) = (&mut plan.argument, &plan.target) else { return None };
        let lines = plan.lines.iter().map(|&line| &self.theorem.proof[line].1);
        let lines = Vec::from_iter(lines.filter(|line| self.theorem.program.is_fixed(line)));
        induction.invariants.extend(lines.iter().map(|line| line.source().to_owned()));
        (!lines.is_empty()).then_some(plan)
    }

    /// The start is tried first, as a wrong guess mostly fails there, and at once.
    fn derive(&self, plan: Plan) -> Result<Derivation, Obstacle> {
        let duties = duties(self.theorem, self.values, &plan).map_err(Obstacle::Refused)?;
        let mut ends = duties.iter().filter(|duty| matches!(duty.stage, Stage::End | Stage::Run(_))).peekable();
        if ends.peek().is_some() && ends.all(|duty| self.searcher().has_no_values(duty)) {
            return Err(Obstacle::Refused(Refusal::Inadmissible));
        }
        let invariants = match &plan.argument {
            Argument::Induction(own) => [&own.invariants[..], &own.in_the_mean].concat(),
            Argument::WholeRun => Vec::new(),
        };
        let (mut order, mut refutations) = (Vec::from_iter(0..duties.len()), vec![None; duties.len()]);
        order.sort_by_key(|&own| (duties[own].undefined.is_none(), !matches!(duties[own].stage, Stage::Start(_))));
        for place in order {
            let duty = &duties[place];
            refutations[place] =
                Some(self.searcher().refute(duty).ok_or_else(|| match (&duty.undefined, duty.stage) {
                    (Some(term), _) => Obstacle::Undefined(term.source().to_owned()),
                    (_, Stage::Start(Some(part)) | Stage::Step(Some(part))) => {
                        Obstacle::NotKept(invariants[part].clone(), duty.stage)
                    }
                    _ => Obstacle::NotDerived(invariants.clone()),
                })?);
        }
        Ok(Derivation { plan, refutations: refutations.into_iter().flatten().collect() })
    }

    fn without_idle_lines(&self, derivation: Derivation) -> Derivation {
        let is_idle = !derivation.plan.lines.is_empty()
            && !derivation.refutations.iter().any(|own| own.sources().contains(&Source::Line));
        let shorter = is_idle.then(|| self.derive(Plan { lines: Vec::new(), ..derivation.plan.clone() }).ok());
        shorter.flatten().unwrap_or(derivation)
    }
}
