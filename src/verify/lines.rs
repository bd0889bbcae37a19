//! The assumptions and proof lines of one trial: their monitors, their reports, and what they allow a verdict to say.

use super::check::Case;
use super::measured::Measured;
use super::outcome::{Finding, LineReport, Witness};
use super::replay::FOR_FREE;
use crate::engine::Solo;
use crate::error::Result;
use crate::exact::{Precision, Real, Side};
use crate::formula::Builtin;
use crate::graph::{Graph, Objective};
use crate::problem::{Problem, Standing};
use crate::simulate::{Monitor, Schedule, Simulation, Subject, Trial, Visits};
use crate::spec::Text;
use crate::theorem::{Hypothesis, Verdict};

const UNSAMPLED: &str =
    "its `E` has too many outcomes to list, and sampling needs an inequality that is linear in each `E`";

/// The runs that an accusation rests on, their last step, how many steps it looks past that, and their precision.
type Evidence<'a> = (&'a [usize], u64, usize, Precision);

pub(super) struct Lines<'a> {
    case: &'a Case<'a>,
    pub monitors: Vec<Monitor<'a>>,
}

impl Witness {
    fn place(&self, word: &str) -> String {
        let component = self.component.map(|component| format!(", {word} {component}")).unwrap_or_default();
        format!("run {}, step {}{component}", self.run, self.step)
    }

    pub(super) fn sides(&self) -> String {
        let [left, right] = self.told_apart();
        format!("the left side is {left} and the right side {right}")
    }

    /// The two sides, in enough digits to differ.
    fn told_apart(&self) -> [String; 2] {
        let to_digits = |digits| [&self.left, &self.right].map(|side| side.rounded(digits, Side::Nearest));
        (6..=36).step_by(3).map(to_digits).find(|[left, right]| left != right).unwrap_or_else(|| to_digits(6))
    }
}

/// Says where an audit of a hypothesis fails, or may.
fn describe(hypothesis: &Hypothesis, audit: usize, verdict: Verdict, witness: &Witness) -> String {
    let verb = if verdict == Verdict::Violated { "fails" } else { "could not be settled" };
    match hypothesis.assumption {
        Some(assumption) => format!(
            "the assumption {} {verb} at {}: {} is {} against {}",
            assumption.title(),
            witness.place("component"),
            assumption.audits[audit].quantity,
            witness.told_apart()[0],
            witness.told_apart()[1],
        ),
        None => {
            format!("the assumption {} {verb} at {}: {}", hypothesis.name, witness.place("outcome"), witness.sides())
        }
    }
}

impl<'a> Lines<'a> {
    /// Unproved assumptions are audited at every iterate, and proved ones at a few.
    pub fn new(case: &'a Case<'a>, trial: &Trial<'_>, only_open: bool) -> Result<Self> {
        let (theorem, mut monitors) = (&*case.job.theorem, Vec::new());
        let spot_checks = !only_open && !case.problem.is_some_and(Problem::is_partial);
        let lacks_minimum = |problem: &Problem| problem.minimum(&mut Graph::new(Precision::BASE)).is_none();
        for (index, (hypothesis, standing)) in theorem.hypotheses.iter().zip(&case.standings).enumerate() {
            let schedule = if *standing == Standing::Open { Schedule::All } else { Schedule::SPOT_CHECK };
            for (position, audit) in
                hypothesis.audits.iter().enumerate().filter(|_| spot_checks || schedule == Schedule::All)
            {
                if !(theorem.program.uses(audit).has(Builtin::Minimum) && case.problem.is_some_and(lacks_minimum)) {
                    monitors.extend(Monitor::new(
                        trial,
                        Subject::Audit(index, position),
                        audit,
                        hypothesis.assumption.is_some(),
                        schedule,
                    )?);
                }
            }
        }
        let schedule = Schedule::for_proof(case.options.proof_points, theorem.proof.len());
        for (index, (_, line)) in theorem.proof.iter().enumerate().filter(|_| !only_open) {
            monitors.extend(Monitor::new(trial, Subject::Proof(index), line, false, schedule)?);
        }
        Ok(Self { case, monitors })
    }

    /// The reports on the assumptions, if one of them fails at the start.
    pub fn failure_at_start(&self, trial: &Trial<'_>, measured: &Measured) -> Result<Option<Vec<LineReport>>> {
        let start = Trial::at_start(trial.setting, trial.seed)?;
        let lines = Lines::new(self.case, &start, true)?;
        let mut simulation = Simulation::new(&start, &lines.monitors, &self.case.options)?;
        simulation.extend(1);
        let reports = lines.assumptions(&simulation, measured)?;
        Ok(reports.iter().any(|report| report.verdict == Verdict::Violated).then_some(reports))
    }

    pub fn assumptions(&self, simulation: &Simulation<'_>, measured: &Measured) -> Result<Vec<LineReport>> {
        let hypotheses = &self.case.job.theorem.hypotheses;
        let mut reports: Vec<_> =
            hypotheses.iter().map(|hypothesis| LineReport::new(&hypothesis.name, Verdict::Holds, None)).collect();
        for (monitor, tally) in self.monitors.iter().zip(&simulation.tallies) {
            let Subject::Audit(index, audit) = monitor.subject else { continue };
            let mut tally = tally.clone();
            if measured.can_mend(simulation, monitor.subject) {
                tally.suspects = Default::default();
            }
            let (report, found) =
                (&mut reports[index], monitor.report("", simulation.trial, &tally, simulation.options.error_level)?);
            report.points = report.points.max(found.points);
            report.ratio = report.ratio.into_iter().chain(found.ratio).reduce(f64::max);
            if let Some(witness) = found.witness.filter(|_| report.verdict != Verdict::Violated) {
                let bug = if self.case.standings[index] == Standing::Proved {
                    " (it was taken as proved: please report this)"
                } else {
                    ""
                };
                let reason = describe(&hypotheses[index], audit, found.verdict, &witness)
                    + if found.verdict == Verdict::Violated { bug } else { "" };
                (report.verdict, report.reason, report.witness) = (found.verdict, Some(reason), Some(witness));
            }
        }
        for (report, _) in reports
            .iter_mut()
            .zip(&self.case.standings)
            .filter(|(report, standing)| report.points == 0 && **standing == Standing::Open)
        {
            (report.verdict, report.reason) =
                (Verdict::Undecided, Some(format!("the assumption {} could not be audited", report.name)));
        }
        Ok(reports)
    }

    /// Audits at points that no run visits, and records the first failure of each assumption.
    pub fn audit_points(&self, trial: &Trial<'_>, points: &[Vec<Real>], reports: &mut [LineReport]) -> Result<()> {
        let hypotheses = &self.case.job.theorem.hypotheses;
        for monitor in &self.monitors {
            let Subject::Audit(index, audit) = monitor.subject else { continue };
            let mut visits = Visits::<Solo>::new(monitor, trial, 0..1, 1);
            for point in points.iter().filter(|point| point.len() + 1 == monitor.tape.input_cells) {
                let state = [0.0].into_iter().chain(point.iter().map(Real::to_f64));
                visits.visit(&state.collect::<Vec<_>>(), 0);
            }
            let mut found =
                monitor.report(&hypotheses[index].name, trial, &visits.tally, self.case.options.error_level)?;
            found.reason =
                found.witness.as_ref().map(|witness| describe(&hypotheses[index], audit, found.verdict, witness));
            if reports[index].verdict != Verdict::Violated && hypotheses[index].assumption.is_some() {
                reports[index] = found;
            }
        }
        Ok(())
    }

    pub fn proof(&self, simulation: &Simulation<'_>) -> Result<Vec<LineReport>> {
        let proof = &self.case.job.theorem.proof;
        let level = simulation.options.error_level / 2.0 / proof.len() as f64;
        let report = |(index, (name, _)): (usize, &(Text, _))| {
            let Some(position) = self.monitors.iter().position(|monitor| monitor.subject == Subject::Proof(index))
            else {
                return Ok(LineReport::new(
                    name,
                    Verdict::Undecided,
                    Some(format!("the proof line \"{name}\" is not checked: {UNSAMPLED}")),
                ));
            };
            let mut report =
                self.monitors[position].report(name, simulation.trial, &simulation.tallies[position], level)?;
            // Doubles can miss a tie altogether, so a short run is also checked in intervals from end to end.
            let (monitor, steps) = (&self.monitors[position], simulation.runs[0].steps.min(simulation.trial.last));
            if report.verdict == Verdict::Holds
                && simulation.trial.cost(steps) + monitor.cost() * (steps + 1) as f64 <= FOR_FREE / 4.0
                && let (Verdict::Violated, witness) = monitor.along(simulation.trial, 0, (steps, 0), Precision::BASE)?
            {
                (report.verdict, report.witness, report.ratio) = (Verdict::Violated, witness, None);
            }
            let verb = if report.verdict == Verdict::Violated { "is false" } else { "could not be settled" };
            let reason = |witness: &Witness| {
                format!("the proof line \"{name}\" {verb} at {}: {}", witness.place("outcome"), witness.sides())
            };
            report.reason = report.witness.as_ref().map(reason);
            Ok(report)
        };
        proof.iter().enumerate().map(report).collect()
    }

    /// Withdraws each accusation for which an assumption is neither proved nor checked wherever it is needed.
    pub fn substantiate(
        &self,
        trial: &Trial<'_>,
        claim: &mut Finding,
        assumptions: &mut [LineReport],
        proof: &mut [LineReport],
    ) -> Result<()> {
        let alternatives = |all: bool| self.case.unproved(trial.setting, all).join(" or ");
        let doubt = |assumptions: &mut [LineReport], evidence: Option<Evidence<'_>>| -> Result<Option<String>> {
            Ok(match evidence {
                _ if !alternatives(false).is_empty() => Some(alternatives(false)),
                _ if self.hold_along(trial, evidence, assumptions)? => None,
                _ => Some(alternatives(true)),
            })
        };
        if claim.verdict == Verdict::Violated {
            let evidence = claim.accusers.as_ref().map(|(runs, precision)| (&runs[..], trial.last, 0, *precision));
            if let Some(others) = doubt(assumptions, evidence)? {
                claim.rule(Verdict::Undecided, format!("the claim or {others} is false: {}", claim.reason));
            }
        }
        let theorem = &*self.case.job.theorem;
        for (line, (_, term)) in
            proof.iter_mut().zip(&theorem.proof).filter(|(line, _)| line.verdict == Verdict::Violated)
        {
            let Some((run, step)) = line.witness.as_ref().map(|witness| (witness.run - 1, witness.step)) else {
                continue;
            };
            if let Some(others) =
                doubt(assumptions, Some((&[run], step, theorem.program.lookahead(term), Precision::BASE)))?
            {
                let reason = line.reason.take().unwrap_or_default().replacen(
                    "\" is false",
                    &format!("\" or {others} is false"),
                    1,
                );
                (line.verdict, line.reason) = (Verdict::Undecided, Some(reason));
            }
        }
        Ok(())
    }

    /// Whether every unproved assumption holds at each iterate of these replayed runs. A failure is recorded.
    fn hold_along(
        &self,
        trial: &Trial<'_>,
        evidence: Option<Evidence<'_>>,
        reports: &mut [LineReport],
    ) -> Result<bool> {
        let theorem = &*self.case.job.theorem;
        for (index, hypothesis) in
            theorem.hypotheses.iter().enumerate().filter(|(index, _)| self.case.standings[*index] == Standing::Open)
        {
            for (audit, term) in hypothesis.audits.iter().enumerate() {
                let monitor = self.monitors.iter().find(|monitor| monitor.subject == Subject::Audit(index, audit));
                let at_start = theorem.program.uses(term).is_constant().then_some((&[0][..], 0, 0, Precision::BASE));
                let (Some(monitor), Some((runs, steps, reach, start))) = (monitor, at_start.or(evidence)) else {
                    return Ok(false);
                };
                for (&run, ahead) in runs.iter().flat_map(|run| (0..=reach).map(move |ahead| (run, ahead))) {
                    let mut ruling = monitor.along(trial, run, (steps, ahead), start)?;
                    if ruling.0 == Verdict::Undecided {
                        ruling = monitor.along(
                            trial,
                            run,
                            (steps, ahead),
                            Precision::bits((8 * start.bits).min(Precision::MAX_BITS)),
                        )?;
                    }
                    if let (Verdict::Violated, Some(witness), 0) = (ruling.0, ruling.1, ahead) {
                        let reason = describe(hypothesis, audit, Verdict::Violated, &witness);
                        (reports[index].verdict, reports[index].reason, reports[index].witness) =
                            (Verdict::Violated, Some(reason), Some(witness));
                    }
                    if ruling.0 != Verdict::Holds {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}
