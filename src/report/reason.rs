//! The words for reasons and warnings.

use std::fmt::{Display, Formatter, Result};

use crate::bounds::{Binding, UNDEFINED_BOUND};
use crate::exact::{Real, Side};
use crate::formula::Builtin;
use crate::kernel::{Doubt, Grounds};
use crate::problem::{Contradiction, REGULARIZER_NOT_ASSUMED};
use crate::simulate::{Mismatch, Population};
use crate::verify::{Accused, AuditPoint, Constant, Fault, Premise, Quantity, Reason, Statement, Warning, Witness};

/// A longer vector is cut short.
const MOST_ENTRIES: usize = 6;

/// A number of runs, with its noun.
struct Runs(usize);

impl Display for Runs {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "{} run{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

/// A function's name, with no marks around it.
fn plain(builtin: Builtin) -> String {
    builtin.to_string().replace('`', "")
}

impl Display for Reason {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        const UNSETTLED: &str = "the replay does not settle it within its budget";
        match self {
            Self::RunsMeet { population: Population::Single, .. } => write!(out, "the one run meets the bound"),
            Self::RunsMeet { population: Population::Listed(count), .. } => {
                write!(out, "all {count} possible runs meet the bound")
            }
            Self::RunsMeet { runs, .. } => write!(out, "all of {} meet the bound", Runs(*runs)),
            Self::MeanBelow { runs, level } => {
                write!(out, "a t interval on {} at level {level:.1e} lies below the bound", Runs(*runs))
            }
            Self::FewExceed { above, runs, level } => {
                write!(out, "{above} of {} exceed the bound, few enough at level {level:.1e}", Runs(*runs))
            }
            Self::OutcomesMeet { count, quantity } => {
                write!(out, "the {quantity} over all {count} possible runs meets the claim")
            }
            Self::SaysNothing => write!(out, "the claimed probability is not positive, so the claim says nothing"),
            Self::SamplesMeet(None) => write!(out, "it holds at these values, in exact arithmetic"),
            Self::SamplesMeet(Some(samples)) => write!(out, "it holds at all {samples} samples, in exact arithmetic"),
            Self::NotRefuted(constant) => {
                out.write_str("no finite run can break a bound with O(..)")?;
                match constant {
                    Constant::Least(least) => {
                        write!(out, ", and here its constant must be at least {}", least.rounded(4, Side::Nearest))
                    }
                    Constant::WithLogarithms => write!(out, ", and Olog(..) has no least constant"),
                    Constant::NotClaimed => write!(out, ", which claims nothing for T below 2"),
                }
            }
            Self::Violated(accused, violation) => accusation(accused, violation.grounds(), None, out),
            Self::ConditionFails { condition, tuning: None } => write!(out, "the condition {condition} fails"),
            Self::ConditionFails { condition, tuning: Some(tuning) } => {
                write!(out, "the condition {condition} fails; {} would do", tuning.range(6))
            }
            Self::Infeasible { parameter } => write!(out, "no value of {parameter} meets the conditions"),
            Self::Contradicted(assumption, cause) => {
                write!(out, "the assumption {} fails: {cause}", assumption.title())
            }
            Self::AuditFails(point) => {
                audit(point, "fails", out)?;
                out.write_str(if point.was_proved { " (it was taken as proved: please report this)" } else { "" })
            }
            Self::Withheld { accused, grounds, doubt, premises } => {
                let (others, caveat) = match doubt {
                    Doubt::Condition => ("a condition".to_owned(), "; no precision shows that the conditions hold"),
                    Doubt::Steps => ("the number of steps".to_owned(), "; no precision settles that number"),
                    Doubt::Unnamed => ("the guess at an unnamed constant".to_owned(), "; try other values"),
                    Doubt::Kink => ("a derivative".to_owned(), "; at a kink, `grad` may not be a subgradient"),
                    _ if premises.is_empty() => ("an assumption".to_owned(), ""),
                    _ => (Vec::from_iter(premises.iter().map(Premise::to_string)).join(" or "), ""),
                };
                accusation(accused, grounds, Some(&others), out)?;
                out.write_str(caveat)
            }
            Self::Disagreement(statement, Mismatch { lanes, kernel }) => write!(
                out,
                "on {statement}, the fast path gives {} and the kernel {}, which rounding does not explain. This is \
                 a bug in boundcheck: please report it",
                Real::from_f64(*lanes).brief(),
                kernel.brief()
            ),
            Self::Unsettled(accused) if accused.sample.is_some() => {
                write!(out, "{} is undefined or cannot be settled{}", accused.statement, place(accused))
            }
            Self::Unsettled(accused) => write!(out, "{} could not be settled{}", accused.statement, place(accused)),
            Self::Unchecked { line } => write!(
                out,
                "the proof line \"{line}\" is not checked: its `E` has too many outcomes to list, and sampling needs \
                 an inequality that is linear in each `E`"
            ),
            Self::NotAudited { assumption } => write!(out, "the assumption {assumption} could not be audited"),
            Self::AuditUnsettled(point) => audit(point, "could not be settled", out),
            Self::Doubted(reason) => write!(out, "the runs meet the claim, but {reason}"),
            Self::Lacks { builtin, cause } => {
                write!(out, "the theorem needs {}, which this problem does not give: {cause}", plain(*builtin))
            }
            Self::RegularizerNotAssumed => out.write_str(REGULARIZER_NOT_ASSUMED),
            Self::Pending => write!(out, "not audited"),
            Self::ConstantsMoving { rounds } => {
                write!(out, "the measured constants were still moving after {rounds} rounds of runs")
            }
            Self::NoSample => write!(
                out,
                "no sample met the conditions and your own assumptions, and could be evaluated within the budget: give \
                 some of the parameters"
            ),
            Self::UndefinedBound => out.write_str(UNDEFINED_BOUND),
            Self::NoBound => write!(out, "the claim has no bound, so the runs are measured and nothing could fail"),
            Self::NoConstant => write!(
                out,
                "no constant would do here: what O(..) multiplies is not positive, and the measure exceeds the rest of \
                 the bound"
            ),
            Self::UndefinedSides => write!(out, "the measure or the bound is undefined, as 0/0 or log(-1) would be"),
            Self::Broken(fault) => write!(out, "{fault}, and such a run never passes"),
            Self::NoExactValue { run, is_a_tie: true } => {
                write!(out, "a count or an index in run {run} is a tie that no precision settles")
            }
            Self::NoExactValue { run, .. } => {
                write!(out, "run {run} has no value in exact numbers, as with 0/0 or a second derivative at a kink")
            }
            Self::CapReached { steps } => {
                write!(out, "no iterate met the bound in {steps} steps, which is the cap, and T is larger")
            }
            Self::RunUnsettled { jumps } => {
                let tie = "; a tie in a comparison, `topk` or `lmo` may be the cause, so try an uneven x0";
                write!(out, "doubles put a run above the bound, and {UNSETTLED}{}", if *jumps { tie } else { "" })
            }
            Self::Unresolved => write!(out, "doubles run out of precision near this bound, and {UNSETTLED}"),
            Self::NoFloor => write!(
                out,
                "the mean is not seen to meet the bound, but a sound test needs a measure that is provably nonnegative \
                 and a positive bound"
            ),
            Self::NoFloorUnderTheExcess => write!(
                out,
                "the mean is not seen to meet the bound, but a sound test needs a floor under the measure less the \
                 bound, and none is known: try noise whose outcomes can be listed"
            ),
            Self::MeanTooNear { runs } => {
                write!(out, "the mean of {} is too near the bound to tell, for its spread", Runs(*runs))
            }
            Self::BetNotWon { runs } => write!(
                out,
                "the mean of {} is above the bound, but by too little for a distribution-free test, given how large \
                 either side can be",
                Runs(*runs)
            ),
            Self::TooFewRuns { least } => {
                write!(out, "the mean is below the bound, but a t interval needs at least {least} runs")
            }
            Self::MeanUnsettled => write!(out, "the replay does not settle the mean within its budget"),
            Self::TooFewReplays { runs } => write!(
                out,
                "doubles cannot judge this bound, and only {} were replayed, whose mean is below it",
                Runs(*runs)
            ),
            Self::OutcomesUnsettled { count, quantity } => {
                write!(out, "the replay of all {count} possible runs does not settle the {quantity} within its budget")
            }
            Self::ShareUnclear { above, runs } => write!(
                out,
                "{above} of {} exceed the bound, which neither shows nor refutes the claimed probability",
                Runs(*runs)
            ),
        }
    }
}

/// Says that a statement is false, or else one of some `others` is.
fn accusation(accused: &Accused, grounds: &Grounds, others: Option<&str>, out: &mut Formatter<'_>) -> Result {
    let (statement, or_else) = (&accused.statement, others.map(|others| format!(" or {others}")).unwrap_or_default());
    if accused.witness.is_some() || accused.sample.is_some() {
        return write!(out, "{statement}{or_else} is false{}", place(accused));
    }
    if others.is_some() {
        write!(out, "{statement}{or_else} is false: ")?;
    }
    match grounds {
        Grounds::Run { run, bits } => {
            let which = if accused.runs == 1 { "the run".to_owned() } else { format!("run {}", run + 1) };
            let arithmetic = bits.map_or("exactly".to_owned(), |bits| format!("in {bits}-bit intervals"));
            write!(out, "{which} exceeds the bound when replayed {arithmetic}")
        }
        Grounds::Expectation { count } => {
            write!(out, "the exact expectation over all {count} possible runs breaks the claim")
        }
        Grounds::Probability { count } => {
            write!(out, "the exact probability over all {count} possible runs breaks the claim")
        }
        Grounds::Floor { floor } => {
            write!(out, "the measure is never below {}, which exceeds the bound", floor.brief())
        }
        Grounds::Mean { runs, level } => {
            write!(out, "a distribution-free test on {} replayed rejects the bound at level {level:.1e}", Runs(*runs))
        }
        Grounds::StepMeans { count, step } => {
            write!(out, "the exact mean over all {count} possible runs exceeds the bound at {}", steps(*step))
        }
        Grounds::StepBets { runs, level, step } => write!(
            out,
            "a distribution-free test on {} replayed rejects the bound at {}, at level {level:.1e}",
            Runs(*runs),
            steps(*step)
        ),
        Grounds::Share { above, among, level } => write!(
            out,
            "{above} of the first {} exceed the bound when replayed, too many for the claimed probability at level \
             {level:.1e}",
            Runs(*among)
        ),
        Grounds::Line | Grounds::SampledLine => write!(out, "{statement} is false"),
    }
}

fn steps(step: Option<u64>) -> String {
    step.map_or("every step".to_owned(), |step| format!("step {step}"))
}

/// Where a statement is false, and its sides there.
fn place(accused: &Accused) -> String {
    let at = match (&accused.sample, &accused.witness) {
        (Some(sample), _) => {
            let parameters = sample.iter().filter(|binding| !binding.symbol.is_constant());
            let value = |binding: &Binding| format!("{} = {}", binding.symbol.name, binding.brief());
            Vec::from_iter(parameters.map(value)).join(", ")
        }
        (None, witness) => witness.as_ref().map(|witness| point(witness, "outcome")).unwrap_or_default(),
    };
    let sides = accused.witness.as_ref().map(|witness| format!(": {}", sides(witness))).unwrap_or_default();
    if at.is_empty() { sides } else { format!(" at {at}{sides}") }
}

fn point(witness: &Witness, word: &str) -> String {
    let component = witness.component.map(|component| format!(", {word} {component}")).unwrap_or_default();
    format!("run {}, step {}{component}", witness.run, witness.step)
}

/// The two sides, in enough digits to differ.
fn told_apart(witness: &Witness) -> [String; 2] {
    let to_digits = |digits| [&witness.left, &witness.right].map(|side| side.rounded(digits, Side::Nearest));
    (6..=36).step_by(3).map(to_digits).find(|[left, right]| left != right).unwrap_or_else(|| to_digits(6))
}

fn sides(witness: &Witness) -> String {
    let [left, right] = told_apart(witness);
    format!("the left side is {left} and the right side {right}")
}

fn audit(found: &AuditPoint, verb: &str, out: &mut Formatter<'_>) -> Result {
    let AuditPoint { hypothesis, audit, witness, vectors, .. } = found;
    if let Some(everywhere) = &hypothesis.everywhere {
        let value = |position: usize| match vectors.get(position) {
            Some(vector) => {
                let rest = (vector.len() > MOST_ENTRIES).then(|| "..".to_owned());
                format!(
                    "[{}]",
                    Vec::from_iter(vector.iter().take(MOST_ENTRIES).map(Real::brief).chain(rest)).join(", ")
                )
            }
            None if position == *audit => format!("x in {}", point(witness, "outcome")),
            None => "x0".to_owned(),
        };
        let at = everywhere.vectors.iter().enumerate().map(|(position, name)| format!("{name} = {}", value(position)));
        return write!(
            out,
            "the assumption {} {verb} at {}: {}",
            hypothesis.name,
            Vec::from_iter(at).join(", "),
            sides(witness)
        );
    }
    let Some(assumption) = hypothesis.assumption else {
        return write!(
            out,
            "the assumption {} {verb} at {}: {}",
            hypothesis.name,
            point(witness, "outcome"),
            sides(witness)
        );
    };
    let ([left, right], at) = (told_apart(witness), point(witness, "component"));
    let (title, quantity) = (assumption.title(), assumption.audits[*audit].quantity);
    write!(out, "the assumption {title} {verb} at {at}: {quantity} is {left} against {right}")
}

impl Display for Warning {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Data(note) => out.write_str(note),
            Self::Assumption(reason) => reason.fmt(out),
            Self::Broken(fault) => fault.fmt(out),
            Self::RunsAgree => write!(out, "all runs agree, so the interval cannot show a rare run that differs"),
            Self::FewRunsCarryTheMean => {
                write!(out, "five runs carry most of the mean, so its interval may be far too narrow")
            }
            Self::Lost { run, step, in_doubles, exactly } => write!(
                out,
                "doubles {} at step {step} of run {run}: they give {} for the measure, and the replay gives {}",
                if in_doubles.is_finite() { "run out of precision" } else { "overflow" },
                Real::from_f64(*in_doubles).brief(),
                exactly.brief(),
            ),
            Self::Unconfirmed => write!(
                out,
                "doubles underflow, absorb steps or lose digits in these runs, and no replay within the budget \
                 confirms them, so a later rise could be hidden"
            ),
            Self::RareOutcome { probability } => write!(
                out,
                "an outcome with probability {} is too rare to be drawn in these runs, so its effect is not tested",
                Real::from_f64(*probability).rounded(2, Side::Nearest)
            ),
            Self::Unmeasured { constant } => {
                write!(out, "no usable {constant} could be measured, so the runs take {constant} = 1")
            }
            Self::NotRun { lacking } => {
                write!(out, "it cannot be run anyway, as the method or its measure needs {}", lacking.join(", "))
            }
            Self::Untested { line } => write!(
                out,
                "the proof line \"{line}\" was never tested: its guard excused every point, or it speaks of no step"
            ),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "{} of {} overflowed or turned NaN in doubles", self.broken, Runs(self.runs))?;
        let Some((run, step, reached)) = self.first else { return Ok(()) };
        let cause = if reached.is_nan() {
            ", as 0/0, a bad index, a point outside the domain or curvature at a kink would"
        } else {
            ""
        };
        write!(out, " (run {run} reaches {reached} at step {step}{cause})")
    }
}

impl Display for Statement {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Claim => write!(out, "the claim"),
            Self::Line(name) => write!(out, "the proof line \"{name}\""),
            Self::Assumption(name) => write!(out, "the assumption {name}"),
        }
    }
}

impl Display for Quantity {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_str(match self {
            Self::Expectation => "expectation",
            Self::Probability => "probability",
        })
    }
}

impl Display for Premise {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Assumption { name, .. } => write!(out, "the assumption {name}"),
            Self::Constant { name, basis, .. } => write!(out, "the {} {name}", basis.name()),
            Self::Declared(builtin) => write!(out, "the declared {}", plain(*builtin)),
        }
    }
}

impl Display for Contradiction {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Impossible { constant: None, cause } => out.write_str(cause),
            Self::Impossible { constant: Some(constant), cause } => write!(out, "no {constant} exists, as {cause}"),
            Self::Curvature { constant, given, seen, safe } => {
                let (limit, side) = if *safe == Side::Up { ("least", Side::Down) } else { ("most", Side::Up) };
                let mut digits = (6..=18)
                    .step_by(3)
                    .map(|digits| [given.rounded(digits, Side::Nearest), seen.rounded(digits, side)]);
                let [given, seen] = digits.find(|[given, seen]| given != seen).unwrap_or([given.brief(), seen.brief()]);
                write!(out, "{constant} is given as {given}, but on this problem it is at {limit} {seen}")
            }
            Self::WrongValue { constant, given, value, beside } => {
                write!(out, "{constant} is given as {}, but on this problem it is {}", given.brief(), value.brief())?;
                let beside = Vec::from_iter(beside.iter().map(|(name, value)| format!("{name} = {}", value.brief())));
                match beside.is_empty() {
                    true => Ok(()),
                    false => write!(out, " with {}; give other values if you mean them", beside.join(" and ")),
                }
            }
        }
    }
}
