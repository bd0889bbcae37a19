//! A check with its problem built, and the row that is made of what was found on it.

use crate::bounds::{Origin, Setting};
use crate::error::Result;
use crate::exact::{DIGITS, Real};
use crate::formula::{Builtin, Uses};
use crate::kernel::{Breach, Doubt, Oracle};
use crate::problem::{Problem, Standing};
use crate::simulate::Options;
use crate::theorem::{Basis, Hypothesis, Verdict};
use crate::verify::job::Job;
use crate::verify::outcome::{AuditPoint, Finding, LineReport, Outcome, Premise, Reason, Warning, Witness};
use crate::verify::shards::Role;

pub(super) struct Setup<'a> {
    pub job: &'a Job,
    pub problem: Option<&'a Problem>,
    pub standings: Vec<Standing>,
    pub options: Options<'a>,
    pub role: Role<'a>,
}

/// What was found on the assumptions and on the lines of the proof.
pub(super) struct Reports {
    pub assumptions: Vec<LineReport>,
    pub proof: Vec<LineReport>,
}

/// The reason of the first report that has this verdict.
fn first_with(reports: &[LineReport], verdict: Verdict) -> Option<Reason> {
    reports.iter().find(|report| report.verdict() == verdict)?.reason.clone()
}

impl Setup<'_> {
    fn hypotheses(&self) -> impl Iterator<Item = (&Hypothesis, &Standing)> {
        self.job.theorem.hypotheses.iter().zip(&self.standings)
    }

    fn open_hypotheses(&self) -> impl Iterator<Item = &Hypothesis> {
        self.hypotheses().filter(|(_, standing)| **standing == Standing::Open).map(|(hypothesis, _)| hypothesis)
    }

    /// What the problem says of each assumption before any run.
    fn unaudited(&self) -> Vec<LineReport> {
        let report = |(hypothesis, standing): (&Hypothesis, &Standing)| {
            let reason = match (standing, hypothesis.assumption) {
                (Standing::Proved, _) => None,
                (Standing::Refuted(cause), Some(assumption)) => Some(Reason::Contradicted(assumption, cause.clone())),
                _ => Some(Reason::Pending),
            };
            LineReport::new(&hypothesis.name, reason)
        };
        self.hypotheses().map(report).collect()
    }

    /// What rules a verdict out before any value is looked at.
    pub fn obstacle(&self) -> Option<Reason> {
        if let Some(reason) = first_with(&self.unaudited(), Verdict::Violated) {
            return Some(reason);
        }
        let (problem, theorem) = (self.problem?, &self.job.theorem);
        if problem.has_a_regularizer_beyond(theorem) {
            return Some(Reason::RegularizerNotAssumed);
        }
        let mut of_audits = Uses::default();
        let audits = self.open_hypotheses().flat_map(|own| &own.audits);
        audits.for_each(|audit| of_audits.add(audit, &theorem.program.defines));
        let landmarks =
            [Builtin::Minimizer, Builtin::Minimum, Builtin::Nearest].into_iter().filter(|own| of_audits.has(*own));
        let mut needed = landmarks.chain(theorem.uses().builtins().to_vec());
        needed.find_map(|builtin| Some(Reason::Lacks { builtin, cause: problem.why_it_lacks(builtin)? }))
    }

    /// An outcome with the values and conditions of a setting, and this finding on the claim.
    pub fn outcome(&self, setting: &Setting<'_>, claim: Finding) -> Result<Outcome> {
        let (theorem, conditions) = (&*self.job.theorem, setting.conditions()?);
        let failed = conditions.iter().any(|condition| condition.holds == Some(false));
        let notes = self.problem.iter().flat_map(|problem| problem.notes()).cloned().map(Warning::Data);
        Ok(Outcome {
            theorem: theorem.id().to_owned(),
            title: theorem.spec.title.as_deref().map(str::to_owned),
            check: self.job.check.name.clone(),
            seed: self.options.seed,
            expected: self.job.check.expect,
            reason: claim.reason.clone(),
            bindings: setting.bindings(DIGITS)?,
            tuning: None,
            admissible: (failed || conditions.iter().all(|condition| condition.holds.is_some())).then_some(!failed),
            conditions,
            vacuous: false,
            bound_depends_on_the_run: theorem.bound_depends_on_the_run() && !theorem.is_lemma(),
            assumptions: self.unaudited(),
            proof: Vec::new(),
            unproved: Vec::new(),
            progress: None,
            warnings: notes.chain(claim.warnings.iter().cloned()).collect(),
            claim,
        })
    }

    pub fn unrun(&self, setting: &Setting<'_>, reason: Reason) -> Result<Outcome> {
        self.outcome(setting, Finding::new(reason))
    }

    /// Sets the row's reason from those of the claim, the assumptions and the proof.
    pub fn weigh(&self, outcome: &mut Outcome, setting: &Setting<'_>, Reports { mut assumptions, proof }: Reports) {
        for reason in proof.iter().flat_map(|line| &line.reason).chain([&outcome.claim.reason]) {
            if let Reason::Withheld { doubt: Doubt::Breached(breach), .. } = reason {
                self.record(breach, &mut assumptions[breach.hypothesis]);
            }
        }
        if let Some(reason) = first_with(&assumptions, Verdict::Violated) {
            outcome.claim.reason = reason;
        } else if let Some(reason) = first_with(&assumptions, Verdict::Undecided) {
            let mut reasons = assumptions.iter().flat_map(|report| &report.reason);
            match reasons.find(|reason| matches!(reason, Reason::AuditUnsettled(_))) {
                Some(doubt) if outcome.claim.verdict().passes() => {
                    outcome.claim.reason = Reason::Doubted(Box::new(doubt.clone()));
                }
                _ => outcome.warnings.push(Warning::Assumption(reason)),
            }
        }
        let of_lines = assumptions.iter().chain(&proof).flat_map(|line| &line.reason);
        let bug =
            [&outcome.claim.reason].into_iter().chain(of_lines).find(|own| matches!(own, Reason::Disagreement(..)));
        let is_settled = matches!(outcome.claim.verdict(), Verdict::Violated | Verdict::NotApplicable);
        let false_line = first_with(&proof, Verdict::Violated).filter(|_| !is_settled);
        outcome.reason = bug.cloned().or(false_line).unwrap_or_else(|| outcome.claim.reason.clone());
        let is_said = outcome.warnings.iter().any(|warning| matches!(warning, Warning::Unconfirmed));
        if !is_said && outcome.verdict().passes() && proof.iter().any(|line| line.is_unconfirmed) {
            outcome.warnings.push(Warning::Unconfirmed);
        }
        let untested = proof.iter().filter(|line| line.reason.is_none() && line.points == 0);
        outcome.warnings.extend(untested.map(|line| Warning::Untested { line: line.name.clone() }));
        (outcome.assumptions, outcome.proof, outcome.unproved) = (assumptions, proof, self.premises(setting));
    }

    /// Reports a failure of an assumption that the kernel met while it checked an accusation.
    fn record(&self, breach: &Breach, report: &mut LineReport) {
        let Breach { hypothesis, audit, run, step, component, point, reading } = breach.clone();
        let (component, point) = (component.map(|own| own as u64), point.iter().map(Real::to_f64).collect());
        let witness = Witness { run: run + 1, step, component, left: reading.left, right: reading.right, point };
        let hypothesis = self.job.theorem.hypotheses[hypothesis].clone();
        let point = AuditPoint { hypothesis, audit, witness: witness.clone(), was_proved: false, vectors: Vec::new() };
        (report.reason, report.witness) = (Some(Reason::AuditFails(Box::new(point))), Some(witness));
    }

    /// What is taken on trust.
    pub fn premises(&self, setting: &Setting<'_>) -> Vec<Premise> {
        let (theorem, mut premises) = (setting.theorem, Vec::new());
        for hypothesis in self.open_hypotheses() {
            let is_pointwise = hypothesis.is_pointwise();
            let constants = hypothesis.assumption.map_or(&[][..], |assumption| assumption.constants);
            if constants.is_empty() {
                premises.push(Premise::Assumption { name: hypothesis.name.to_string(), is_pointwise });
            }
            for name in constants.iter().map(|constant| constant.name) {
                match theorem.symbol(name).and_then(|symbol| setting.origin(symbol)) {
                    Some(Origin::Constant(Basis::Proved)) => {}
                    Some(Origin::Constant(basis)) => premises.push(Premise::Constant { name, basis, is_pointwise }),
                    _ => premises.push(Premise::Constant { name, basis: Basis::Declared, is_pointwise }),
                }
            }
        }
        let (uses, on_trust) = (theorem.uses(), self.problem.is_some_and(Problem::declares_its_minimum));
        let declared =
            [Builtin::Minimum, Builtin::Minimizer, Builtin::Nearest, Builtin::Infimum, Builtin::ComponentInfimum]
                .into_iter()
                .filter(|own| on_trust && uses.has(*own));
        premises.into_iter().chain(declared.map(Premise::Declared)).collect()
    }
}
