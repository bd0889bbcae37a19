//! `prove`: which proofs are sought and for how long, and the check of a certificate.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use super::choice::{Choice, Chosen};
use super::refute::SearchProgress;
use super::request::on_threads;
use super::results::{ProofResult, Proven, Status};
use super::selection::Selection;
use crate::analysis::{Change, ProveRow};
use crate::error::{Error, Result};
use crate::prove::{self, Certificate, Clock, Outcome, Verdict};

/// The time for each row, unless a request sets it.
const TIME: Duration = Duration::from_secs(60);

/// The request of [`prove()`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prove {
    /// The theorems and the given values. A proof is sought for all admissible values of the other symbols.
    pub selection: Selection,
    /// Give up on each theorem and combination of values after about this long, by default 60 seconds.
    pub time: Option<Duration>,
    /// The threads to use, by default one for each core.
    pub threads: Option<NonZeroU16>,
}

/// Looks for a proof of each theorem's claim and lines, and has the kernel check it in exact arithmetic.
///
/// ```
/// use boundcheck::api::{self, Prove, Selection, Verdict};
///
/// let selection = Selection::of("gd-convex").value("L", 1).value("R", 1).value("h", 1).value("T", 2);
/// let found = &api::prove(&Prove::new(selection))?.results[0];
/// assert_eq!(found.verdict, Verdict::Proved);
///
/// // Anyone can check the certificate, with no search.
/// let checked = api::check_certificate(found.certificate.as_ref().unwrap())?;
/// assert_eq!(checked.results[0].claim_verdict, Verdict::Proved);
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn prove(request: &Prove) -> Result<Proven> {
    on_threads(request.threads, || {
        let plan = request.plan()?;
        Ok(plan.run(&())?.results())
    })
}

/// Checks the text of a certificate, as `prove --check` does. No solver runs.
///
/// The status is [`Status::Fine`] if it proves its claim, and else [`Status::Undecided`]. It is an error if the text is
/// no certificate.
pub fn check_certificate(text: &str) -> Result<Proven> {
    on_threads(None, || Ok(ProveRun::checking(&Certificate::read("the text", text)?).results()))
}

pub(crate) struct ProvePlan {
    time: Duration,
    chosen: Chosen,
    /// For each theorem, the combinations of its values.
    choices: Vec<Vec<Choice>>,
}

pub(crate) struct ProveRun<'a> {
    pub rows: Vec<ProveRow<'a>>,
    pub status: Status,
}

impl Prove {
    /// A request for these theorems and values, with 60 seconds for each combination.
    pub fn new(selection: Selection) -> Self {
        Self { selection, time: None, threads: None }
    }

    pub(crate) fn plan(&self) -> Result<ProvePlan> {
        if self.time.is_some_and(|time| time.is_zero()) {
            return Err(Error::new("`time` must be positive"));
        }
        let chosen = Chosen::load(&self.selection, || Err(Error::new("name the theorem to prove")))?;
        if chosen.dimension.is_some() {
            return Err(Error::new("a proof covers every dimension, so leave `d` out"));
        }
        let choices = chosen.theorems.iter().map(|theorem| chosen.choices(theorem)).collect::<Result<_>>()?;
        Ok(ProvePlan { time: self.time.unwrap_or(TIME), chosen, choices })
    }
}

fn status(outcome: &Outcome<'_>) -> Status {
    match outcome.verdict() {
        Verdict::Proved => Status::Fine,
        Verdict::Undecided => Status::Undecided,
        Verdict::NotApplicable => Status::NotApplicable,
        Verdict::Violated => Status::Violated,
    }
}

impl ProvePlan {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.chosen.files().collect()
    }

    pub fn has_one_row(&self) -> bool {
        self.choices.iter().flatten().count() == 1
    }

    pub fn has_a_sweep(&self) -> bool {
        self.choices.iter().any(|choices| choices.len() > 1)
    }

    /// After an interruption, the rows that are left are undecided.
    pub fn run(&self, progress: &dyn SearchProgress) -> Result<ProveRun<'_>> {
        let (mut rows, is_interrupted) = (Vec::new(), || progress.is_interrupted());
        for (theorem, choices) in self.chosen.theorems.iter().zip(&self.choices) {
            for choice in choices {
                progress.began(theorem.id());
                let outcome = prove::prove(theorem, &choice.values, Clock::start(self.time, &is_interrupted));
                let outcome = outcome.map_err(|error| error.within(theorem.id()))?;
                rows.push(ProveRow { outcome, swept: choice.swept.clone() });
            }
        }
        Ok(ProveRun { status: Status::worst(rows.iter().map(|row| status(&row.outcome))), rows })
    }
}

impl<'a> ProveRun<'a> {
    /// The status is that of the claim alone.
    pub fn checking(certificate: &'a Certificate) -> Self {
        let outcome = certificate.check();
        let status = if outcome.claim().verdict() == Verdict::Proved { Status::Fine } else { Status::Undecided };
        Self { rows: vec![ProveRow { outcome, swept: Vec::new() }], status }
    }

    /// A change from a baseline counts as a violation.
    pub fn status_with(&self, changes: &[Change]) -> Status {
        if changes.is_empty() { self.status } else { Status::Violated }
    }

    fn results(&self) -> Proven {
        Proven { results: self.rows.iter().map(|row| ProofResult::of(&row.outcome)).collect(), status: self.status }
    }
}
