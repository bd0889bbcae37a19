//! Has the kernel judge a proposed problem, as read back from the file that states it.

use super::Witness;
use crate::bounds::{Origin, Setting};
use crate::exact::Precision;
use crate::instance::{self, Instance, Item};
use crate::kernel::proof::{Target, Values};
use crate::kernel::{Case, Draws, Effort, Evidence, Ruling, RunId, Truth, Violation, Walk};
use crate::problem::Problem;
use crate::random::Chance;
use crate::theorem::{Theorem, Verdict};

/// An enclosure may widen by some bits at each step, which this allows for the longest whole run.
const EFFORT: Effort = Effort { precision: Precision::bits(768), operations: 1e9 };
/// The most runs that are listed for a mean.
const MOST_OUTCOMES: f64 = 1024.0;

pub(super) struct Statement<'a> {
    pub theorem: &'a Theorem,
    pub values: &'a Values,
    pub target: &'a Target,
}

fn run(index: usize) -> RunId {
    RunId { chance: Chance::Listed, index }
}

fn violation(ruling: Ruling) -> Option<Violation> {
    if let Ruling::Violated(violation) = ruling { Some(violation) } else { None }
}

impl Statement<'_> {
    /// None if the theorem is not known to apply, the run has no value, or a line is not shown false.
    pub fn replay(&self, problem: Item) -> Option<Witness> {
        let target =
            if let Target::Line(line) = *self.target { instance::Target::Line(line) } else { instance::Target::Claim };
        let given =
            self.values.iter().enumerate().filter_map(|(symbol, own)| Some((symbol, Item::exactly(own.as_ref()?))));
        let instance = Instance { target, problem: Some(problem), values: given.collect(), indices: Vec::new() };
        let file = |expect| instance.file(self.theorem, "prove", expect);

        let theorem = Theorem::from_yaml("witness.yaml", &file(Verdict::Violated)).ok()?;
        let problem = Problem::new(theorem.checks[0].problem.as_ref()?).ok()?;
        let mut setting = Setting::new(&theorem, Some(&problem));
        theorem.checks[0].values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), Origin::Given));
        problem.supply(&mut setting);
        let case = setting.case();
        let witness = if target == instance::Target::Claim { claim(&theorem, &case) } else { line(&theorem, &case) }?;
        let expect = if witness.violation.is_some() { Verdict::Violated } else { theorem.claim.pass() };
        Some(Witness { file: file(expect), ..witness })
    }
}

fn claim<'a>(theorem: &Theorem, case: &'a Case<'a>) -> Option<Witness> {
    let steps = case.length().ok()?;
    let mut replays = vec![case.replay(&run(0), steps, EFFORT).ok()?];
    let count = Some(replays[0].outcomes()).filter(|count| *count <= MOST_OUTCOMES || theorem.claim.is_sure())?;
    for index in 1..if theorem.claim.is_sure() { 1 } else { count as usize } {
        replays.push(case.replay(&run(index), steps, EFFORT).ok()?);
    }
    let evidence = if let [only] = &replays[..] { Evidence::Run(only) } else { Evidence::Outcomes(&replays) };
    let (lower, violation) = (case.reached(&replays, EFFORT), violation(case.rule(&evidence, EFFORT)));
    (lower.is_some() || violation.is_some()).then(|| Witness { lower, violation, step: None, file: String::new() })
}

/// The file has only the line that is aimed at. It is read along the first run.
fn line<'a>(theorem: &'a Theorem, case: &'a Case<'a>) -> Option<Witness> {
    let (term, mut walk) = (&theorem.proof[0].1, Walk::start(case, &run(0), EFFORT).ok()?);
    for step in 0..=case.last_step_of(term).ok()?? {
        if step > 0 {
            walk.advance().ok()?;
        }
        let (reading, outcome) = walk.read_worst(term, None).ok()?;
        if reading.truth == Truth::False {
            let evidence = Evidence::Line { line: 0, run: run(0), step, draws: Draws::listed(outcome).into() };
            let violation = Some(violation(case.rule(&evidence, EFFORT))?);
            return Some(Witness { lower: None, violation, step: Some(step), file: String::new() });
        }
    }
    None
}
