//! The order in which the searches are tried, and the values at which they are.

use std::collections::BTreeSet;
use std::sync::mpsc;

use rug::Rational;

use super::clock::{Clock, Stop};
use super::numeric::{self, Failure};
use super::outcome::{Counterexample, Gap, Note, Outcome, Verdict};
use super::symbolic::{self, Obstacle};
use super::valuation::Valuation;
use super::witness::{Witness, witness, witness_from};
use crate::error::Result;
use crate::kernel::proof::{Plan, Refusal, Target, Values, duties};
use crate::theorem::{Domain, Theorem};

/// Up to this many steps, a line is first tried on the whole run.
const SHORT_RUN: u64 = 8;

/// The sides of the worst case that a search has dealt with.
enum Sides {
    Upper,
    Both,
}

/// Tries to prove a theorem's claim and its lines, at the given values and at all admissible values of the rest.
pub(crate) fn prove<'a>(
    theorem: &'a Theorem,
    given: &[(usize, Vec<Rational>)],
    clock: Clock<'_>,
) -> Result<Outcome<'a>> {
    let is_a_vector = |symbol: &usize| theorem.symbols[*symbol].domain == Domain::Vector;
    let mut values = vec![None; theorem.symbols.len()];
    for (symbol, value) in given.iter().filter(|(symbol, _)| !is_a_vector(symbol)) {
        values[*symbol] = Some(value[0].clone());
    }
    let vector = given.iter().map(|(symbol, _)| *symbol).find(is_a_vector);
    let gap = vector.map_or(Gap::Untried, Gap::Vector);
    let mut outcome = Outcome::new(theorem, &values, Valuation::new(theorem, &values)?, gap);
    if vector.is_some() || outcome.verdict() == Verdict::NotApplicable {
        return Ok(outcome);
    }
    if theorem.claim.order.is_some() {
        outcome.for_all_values(clock);
    } else if outcome.valuation().missing.is_empty() {
        outcome.at_given_values(clock);
    } else {
        outcome.for_all_values(if theorem.checks.is_empty() { clock } else { clock.most() });
        if outcome.verdict() == Verdict::Undecided && !clock.is_up() {
            outcome = outcome.at_the_checks(clock);
        }
    }
    Ok(outcome)
}

/// Why a search that was given this time has ended, if that is the time's doing.
fn stopped(clock: Clock<'_>) -> Option<Gap> {
    clock.is_up().then(|| if clock.is_interrupted() { Gap::Interrupted } else { Gap::OutOfTime })
}

impl Outcome<'_> {
    /// Runs a search on this theorem at these values.
    fn search<T: Send + 'static>(
        &self,
        clock: Clock<'_>,
        search: impl FnOnce(&Theorem, &Values, Stop<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        let (theorem, values) = (self.theorem().clone(), self.valuation().values.clone());
        clock.time(move |stop| search(&theorem, &values, stop))
    }

    fn is_open(&self, target: &Target) -> bool {
        self.finding(target).gap().is_some()
    }

    fn open_lines(&self) -> Vec<Target> {
        (0..self.lines().len()).map(Target::Line).filter(|line| self.is_open(line)).collect()
    }

    /// The lines come first, since the claim may rest on them.
    fn for_all_values(&mut self, clock: Clock<'_>) {
        let (lines, for_the_lines) = (self.open_lines(), clock.most());
        for (done, line) in lines.iter().enumerate() {
            self.by_induction(line, None, for_the_lines.share(lines.len() - done));
        }
        match self.theorem().claim.bound {
            Some(_) => self.by_induction(&Target::Claim, None, clock),
            None => self.leave(&Target::Claim, Gap::NeedsValues(self.valuation().missing.clone())),
        }
    }

    /// The outcome at the values of the check that fares worst.
    fn at_the_checks(mut self, clock: Clock<'_>) -> Self {
        let (theorem, mut seen) = (self.theorem(), BTreeSet::new());
        let completed = theorem.checks.iter().filter_map(|check| self.valuation().completed(theorem, check));
        let valuations = Vec::from_iter(completed.filter(|own| seen.insert(own.values.clone())));
        let (mut worst, mut verdicts) = (None::<Self>, Vec::new());
        for (done, valuation) in valuations.iter().enumerate() {
            let mut outcome = self.narrowed(valuation.clone());
            outcome.at_given_values(clock.share(valuations.len() - done));
            verdicts.push((valuation.check.clone().unwrap_or_default(), outcome.verdict()));
            let rank = |own: &Self| (own.verdict(), own.claim().verdict(), own.lower().is_some());
            let is_violated = outcome.verdict() == Verdict::Violated;
            if worst.as_ref().is_none_or(|worst| rank(&outcome) > rank(worst)) {
                worst = Some(outcome);
            }
            if is_violated {
                break;
            }
        }
        let line = self.lines().iter().position(|line| line.gap().is_some()).filter(|_| self.claim().gap().is_none());
        let gap = self.finding(&line.map_or(Target::Claim, Target::Line)).gap().cloned().unwrap_or(Gap::Untried);
        // A claim that is proved for all values is not narrowed down for the sake of a line that stays open.
        let adds_something = |worst: &Self| line.is_none() || worst.verdict() != Verdict::Undecided;
        self = worst.filter(adds_something).unwrap_or(self);
        self.notes.push(Note::TriedTheChecks { line, gap, verdicts });
        self
    }

    /// The claim's whole run comes first, so that no line can use up its time.
    fn at_given_values(&mut self, clock: Clock<'_>) {
        let whole_run = self.worst_case(clock.most());
        let is_needed = self.is_open(&Target::Claim) && self.theorem().claim.bound.is_some();
        let (lines, for_the_lines) = (self.open_lines(), clock.share(if is_needed { 2 } else { 1 }));
        // One step from any state is less work than each step of a long run, and an induction can rest on it.
        let prefers_induction = is_needed || self.valuation().steps.is_none_or(|steps| steps > SHORT_RUN);
        for (done, line) in lines.iter().enumerate() {
            self.line_at_given_values(line, prefers_induction, for_the_lines.share(lines.len() - done));
        }
        if is_needed {
            self.prove_the_general_lines_here(for_the_lines);
            self.by_induction(&Target::Claim, whole_run, clock);
        } else {
            self.leave(&Target::Claim, stopped(clock).unwrap_or(Gap::no_proof(whole_run, None)));
        }
    }

    fn line_at_given_values(&mut self, line: &Target, prefers_induction: bool, clock: Clock<'_>) {
        let obstacle = prefers_induction.then(|| self.induction(line, clock.share(2))).flatten();
        if !self.is_open(line) {
            return;
        }
        let Some(whole_run) = self.by_a_whole_run(line, clock.most()) else { return };
        self.by_a_witness(line, Some(&whole_run), clock.most());
        match obstacle {
            Some(_) => self.leave(line, stopped(clock).unwrap_or(Gap::no_proof(Some(whole_run), obstacle))),
            None => self.by_induction(line, Some(whole_run), clock),
        }
    }

    /// A proof can rest only on lines that are proved at its own values.
    fn prove_the_general_lines_here(&mut self, clock: Clock<'_>) {
        for line in (0..self.lines().len()).map(Target::Line) {
            if self.finding(&line).proof().is_some_and(|proof| proof.values() != self.valuation().values) {
                self.induction(&line, clock);
            }
        }
    }

    /// Settles the claim on a whole run, and brackets its worst case. Gives what stood in the way of a proof.
    fn worst_case(&mut self, clock: Clock<'_>) -> Option<Failure> {
        let (theorem, is_open) = (self.theorem(), self.is_open(&Target::Claim));
        let mut failure = None;
        if is_open && theorem.claim.bound.is_some() {
            failure = self.by_a_whole_run(&Target::Claim, clock);
        }
        if !matches!(failure, Some(Failure::TooLarge | Failure::Stopped | Failure::Refused(Refusal::TooLarge))) {
            match self.bracket(clock) {
                Ok(Sides::Both) => return failure,
                Err(cause) if theorem.claim.bound.is_none() => failure = Some(cause),
                Ok(Sides::Upper) | Err(_) => {}
            }
        }
        self.by_a_witness(&Target::Claim, failure.as_ref(), clock);
        failure
    }

    /// Bounds the worst case from above. Where the claim's bound is one number, the same optimum is the run that comes
    /// nearest to it, and so one solve gives both sides.
    fn bracket(&mut self, clock: Clock<'_>) -> std::result::Result<Sides, Failure> {
        let Theorem { program, claim, .. } = self.theorem();
        let is_a_number = claim.bound.iter().all(|bound| program.is_constant(bound) && program.is_plain_number(bound));
        // The proof is sent ahead, so that it stands if the witness runs out of time.
        let (sender, ceiling) = mpsc::channel();
        let found = self.search(clock, move |theorem, values, stop| {
            let cases = numeric::duties_below(theorem, values, 0)?;
            let (proof, solved) = numeric::upper(theorem, values, &cases, stop)?;
            _ = sender.send(proof);
            Ok(solved
                .filter(|_| is_a_number)
                .map(|own| witness_from(theorem, values, &Target::Claim, &cases, Some(own), stop)))
        });
        ceiling.try_iter().for_each(|proof| self.accept(proof));
        let Some(witness) = found.unwrap_or(Err(Failure::Stopped))? else { return Ok(Sides::Upper) };
        witness.into_iter().for_each(|witness| self.admit(&Target::Claim, witness));
        Ok(Sides::Both)
    }

    fn by_a_whole_run(&mut self, target: &Target, clock: Clock<'_>) -> Option<Failure> {
        let target = target.clone();
        let found = self.search(clock, |theorem, values, stop| numeric::prove(theorem, values, target, stop));
        found.unwrap_or(Err(Failure::Stopped)).map(|proof| self.accept(proof)).err()
    }

    /// Has the kernel replay the worst run that can be found.
    fn by_a_witness(&mut self, target: &Target, failure: Option<&Failure>, clock: Clock<'_>) {
        let aim = match target {
            Target::Claim if self.theorem().claim.bound.is_none() => Target::Below(Rational::new()),
            _ => target.clone(),
        };
        let plan = Plan::whole_run(aim);
        let (is_in_reach, own) = (!matches!(failure, Some(Failure::TooLarge | Failure::Refused(_))), target.clone());
        let found = self.search(clock, move |theorem, values, stop| {
            let duties = is_in_reach.then(|| duties(theorem, values, &plan).ok()).flatten().unwrap_or_default();
            witness(theorem, values, &own, &duties, stop)
        });
        found.flatten().into_iter().for_each(|witness| self.admit(target, witness));
    }

    fn admit(&mut self, target: &Target, Witness { lower, violation, step, file }: Witness) {
        lower.into_iter().for_each(|lower| self.reach(lower));
        if let Some(violation) = violation {
            self.accuse(target, Counterexample { violation, step, file });
        }
    }

    /// The last resort for a statement that is still open. `whole_run` is what became of the search before it.
    fn by_induction(&mut self, target: &Target, whole_run: Option<Failure>, clock: Clock<'_>) {
        if !self.is_open(target) {
            return;
        }
        let obstacle = self.induction(target, clock);
        self.leave(target, stopped(clock).unwrap_or(Gap::no_proof(whole_run, obstacle)));
    }

    /// Gives what stood in the way of a proof.
    fn induction(&mut self, target: &Target, clock: Clock<'_>) -> Option<Obstacle> {
        let (target, earlier) = (target.clone(), Vec::from_iter(self.proofs().cloned()));
        let found = self.search(clock, move |theorem, values, stop| {
            symbolic::prove(theorem, values, target, &earlier, &|| !stop())
        });
        found.unwrap_or(Err(Obstacle::Stopped)).map(|proof| self.accept(proof)).err()
    }
}
