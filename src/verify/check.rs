//! Sets a check up, and turns what was found into its row.

use super::outcome::{Finding, LineReport, Outcome};
use super::shards::Role;
use super::{Job, lemma};
use crate::bounds::{Origin, Setting};
use crate::error::{Error, Result};
use crate::exact::{DIGITS, Precision, Real};
use crate::formula::Builtin;
use crate::graph::{Graph, Objective};
use crate::problem::{Problem, Standing, Support};
use crate::simulate::Options;
use crate::theorem::{Basis, Hypothesis, Verdict};

/// A check with its problem built.
pub(super) struct Case<'a> {
    pub job: &'a Job,
    pub problem: Option<&'a Problem>,
    pub standings: Vec<Standing>,
    pub options: Options<'a>,
    pub role: Role<'a>,
}

pub(super) fn run(job: &Job, options: &Options<'_>, role: Role<'_>) -> Result<Outcome> {
    let (theorem, check) = (&*job.theorem, &job.check);
    let problem = check.problem.as_ref().map(Problem::new).transpose()?;
    if problem.is_none() && theorem.needs_problem() {
        return Err(theorem
            .spec
            .id
            .error("this check needs a `problem`")
            .with_help("or give one with --problem or --data"));
    }
    if let Some(problem) =
        problem.as_ref().filter(|problem| check.indices.iter().any(|&index| index > problem.components()))
    {
        return Err(Error::new(format!(
            "`indices` must lie between 1 and {}, the number of components",
            problem.components()
        )));
    }
    let mut setting = Setting::new(theorem, problem.as_ref().map(|problem| problem as _));
    check.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), job.origin(*symbol)));
    let open = || Support { standings: vec![Standing::Open; theorem.hypotheses.len()], unknown: Vec::new() };
    let Support { standings, unknown } = problem.as_ref().map_or_else(open, |problem| problem.supply(&mut setting));
    if theorem.program.uses(&theorem.claim.bound).symbols.is_empty() && setting.determines(&theorem.claim.bound) {
        setting.within_range(setting.settle(&theorem.claim.bound, Precision::BASE, Real::is_bounded)?)?;
    }
    let options = Options { runs: options.runs.or(check.runs), ..*options };
    let case = Case { job, problem: problem.as_ref(), standings, options, role };
    match case.obstacle() {
        Some((verdict, reason)) => case.unrun(&setting, verdict, reason),
        None if theorem.is_lemma() && matches!(role, Role::Shard(..)) => case.left_to_merge(&setting),
        None if theorem.is_lemma() => lemma::judge(&case, setting, &unknown),
        None => case.in_rounds(setting, &unknown),
    }
}

impl Case<'_> {
    /// What rules a verdict out before any value is looked at.
    fn obstacle(&self) -> Option<(Verdict, String)> {
        let theorem = &*self.job.theorem;
        for (hypothesis, standing) in theorem.hypotheses.iter().zip(&self.standings) {
            if let (Standing::Refuted(reason), Some(assumption)) = (standing, hypothesis.assumption) {
                return Some((
                    Verdict::NotApplicable,
                    format!("the assumption {} fails: {reason}", assumption.title()),
                ));
            }
        }
        let (problem, mut uses, graph) = (self.problem?, theorem.uses(), &mut Graph::new(Precision::BASE));
        let open = theorem.hypotheses.iter().zip(&self.standings).filter(|(_, standing)| **standing == Standing::Open);
        open.flat_map(|(hypothesis, _)| &hypothesis.audits).for_each(|audit| uses.add(audit, &theorem.program.defines));
        let lacking = match (uses.has(Builtin::Minimizer), uses.has(Builtin::Minimum)) {
            (true, _) if problem.minimizer(graph).is_none() => "xstar",
            (_, true) if problem.minimum(graph).is_none() => "fstar",
            _ => return None,
        };
        let remedy =
            if problem.declares_its_minimum() { "declare it under `constants`" } else { "none could be certified" };
        Some((Verdict::Undecided, format!("the theorem needs {lacking}, which this problem does not give: {remedy}")))
    }

    /// An outcome with the values and conditions of a setting, and this finding on the claim.
    pub fn outcome(&self, setting: &Setting<'_>, claim: Finding) -> Result<Outcome> {
        let (theorem, conditions) = (&*self.job.theorem, setting.conditions()?);
        let standing = |(hypothesis, standing): (&Hypothesis, &Standing)| match standing {
            Standing::Proved => LineReport::new(&hypothesis.name, Verdict::Holds, None),
            Standing::Open => LineReport::new(&hypothesis.name, Verdict::Undecided, Some("not audited".to_owned())),
            Standing::Refuted(reason) => LineReport::new(&hypothesis.name, Verdict::Violated, Some(reason.clone())),
        };
        let failed = conditions.iter().any(|condition| condition.holds == Some(false));
        Ok(Outcome {
            theorem: theorem.id().to_owned(),
            title: theorem.spec.title.as_deref().map(str::to_owned),
            check: self.job.check.name.clone(),
            seed: self.options.seed,
            expected: self.job.check.expect,
            verdict: claim.verdict,
            reason: claim.reason.clone(),
            bindings: setting.bindings(DIGITS)?,
            tuning: None,
            admissible: (failed || conditions.iter().all(|condition| condition.holds.is_some())).then_some(!failed),
            conditions,
            vacuous: false,
            assumptions: theorem.hypotheses.iter().zip(&self.standings).map(standing).collect(),
            proof: Vec::new(),
            unproved: Vec::new(),
            progress: None,
            warnings: self.problem.iter().flat_map(|problem| problem.notes()).chain(&claim.warnings).cloned().collect(),
            claim,
        })
    }

    pub fn unrun(&self, setting: &Setting<'_>, verdict: Verdict, reason: String) -> Result<Outcome> {
        self.outcome(setting, Finding::new(verdict, reason))
    }

    /// The outcome in a shard, which nobody sees.
    pub fn left_to_merge(&self, setting: &Setting<'_>) -> Result<Outcome> {
        self.unrun(setting, Verdict::Undecided, "the verdict is left to the merge".to_owned())
    }

    /// Sets the row's verdict from those on the claim, the assumptions and the proof.
    pub fn weigh(
        &self,
        outcome: &mut Outcome,
        setting: &Setting<'_>,
        (assumptions, proof): (Vec<LineReport>, Vec<LineReport>),
    ) {
        let failure = |reports: &[LineReport], verdict| {
            reports.iter().find(|report| report.verdict == verdict).and_then(|report| report.reason.clone())
        };
        if let Some(reason) = failure(&assumptions, Verdict::Violated) {
            outcome.claim.rule(Verdict::NotApplicable, reason);
        } else if let Some(reason) = failure(&assumptions, Verdict::Undecided) {
            let seems_false = |report: &LineReport| report.verdict == Verdict::Undecided && report.witness.is_some();
            match outcome.claim.verdict == Verdict::Holds && assumptions.iter().any(seems_false) {
                true => outcome.claim.rule(Verdict::Undecided, format!("the runs meet the claim, but {reason}")),
                false => outcome.warnings.push(reason),
            }
        }
        (outcome.verdict, outcome.reason) = match failure(&proof, Verdict::Violated) {
            Some(reason) if !matches!(outcome.claim.verdict, Verdict::Violated | Verdict::NotApplicable) => {
                (Verdict::Violated, reason)
            }
            _ => (outcome.claim.verdict, outcome.claim.reason.clone()),
        };
        (outcome.assumptions, outcome.proof, outcome.unproved) = (assumptions, proof, self.unproved(setting, true));
    }

    /// What is taken on trust. Assumptions that can be established at the iterates are left out unless `all`.
    pub fn unproved(&self, setting: &Setting<'_>, all: bool) -> Vec<String> {
        let theorem = setting.theorem;
        let mut names = Vec::new();
        for (hypothesis, _) in
            theorem.hypotheses.iter().zip(&self.standings).filter(|(_, standing)| **standing == Standing::Open)
        {
            let constants = hypothesis.assumption.map_or(&[][..], |assumption| assumption.constants);
            let basis = |name: &str| match theorem.symbol(name).and_then(|symbol| setting.origin(symbol)) {
                Some(Origin::Constant(basis)) => basis,
                _ => Basis::Declared,
            };
            let trusted = constants.iter().filter(|constant| basis(constant.name) != Basis::Proved);
            match theorem.rests_on_iterates(hypothesis) {
                true if !all => {}
                _ if constants.is_empty() => names.push(format!("the assumption {}", hypothesis.name)),
                _ => names
                    .extend(trusted.map(|constant| format!("the {} {}", basis(constant.name).name(), constant.name))),
            }
        }
        let uses = theorem.uses();
        let declared = [(Builtin::Minimum, "the declared fstar"), (Builtin::Minimizer, "the declared xstar")];
        let on_trust = self.problem.is_some_and(Problem::declares_its_minimum);
        names.extend(
            declared.into_iter().filter(|(builtin, _)| on_trust && uses.has(*builtin)).map(|(_, name)| name.to_owned()),
        );
        names
    }
}
