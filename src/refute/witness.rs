//! A counterexample as a theorem file, and its confirmation by `verify`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Search;
use super::score::Scored;
use crate::error::Result;
use crate::instance::{Item, Target};
use crate::random::mix;
use crate::simulate::Options;
use crate::theorem::{Theorem, Verdict};
use crate::verify::{Job, Outcome, verify};

/// A find must be violated within this many runs, far fewer than `verify` may use, so that it replays on any seed.
pub(super) const CONFIRMING_RUNS: usize = 2048;

/// An instance, with all that `verify` needs to judge it. Its fields are part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub target: Target,
    /// Its problem, as YAML.
    pub problem: Option<String>,
    /// A whole theorem file with this one check.
    pub file: String,
    seed: u64,
    runs: usize,
    error_level: f64,
}

/// An instance that `verify` has judged.
#[derive(Clone, Debug)]
pub(crate) struct Judged {
    pub witness: Witness,
    pub theorem: Arc<Theorem>,
    pub outcome: Outcome,
}

impl Search<'_> {
    /// Judges an instance as `verify` would, on seeds that the search never saw. The n-th attempt gets a share
    /// `1/(n*(n + 1))` of the error level, so that all of them together stay within it.
    pub(super) fn judge(&self, scored: &Scored, attempt: u64) -> Result<Judged> {
        let expect = if scored.breaks() { Verdict::Violated } else { self.theorem.claim.pass() };
        let witness = Witness {
            target: scored.instance.target,
            problem: scored.instance.problem.as_ref().map(Item::to_string),
            file: scored.instance.file(self.theorem, "refute", expect),
            seed: mix(self.seed, attempt + 1000),
            runs: if scored.breaks() { CONFIRMING_RUNS } else { CONFIRMING_RUNS / 2 },
            error_level: self.error_level / (attempt * (attempt + 1)) as f64,
        };
        witness.judge()
    }
}

impl Witness {
    /// Whether a witness that was read from a file could have come from a search of this theorem.
    pub(super) fn is_about(&self, theorem: &Theorem) -> bool {
        let has_target = if let Target::Line(index) = self.target { index < theorem.proof.len() } else { true };
        has_target && (1..=CONFIRMING_RUNS).contains(&self.runs)
    }

    pub(super) fn judge(self) -> Result<Judged> {
        let theorem = Arc::new(Theorem::from_yaml("witness.yaml", &self.file)?);
        let check = theorem.checks.first().ok_or_else(|| theorem.spec.id.error("a witness needs a check"))?;
        let options =
            Options { seed: self.seed, runs: Some(self.runs), error_level: self.error_level, ..Options::default() };
        let outcome = verify(&[Job::new(theorem.clone(), check.clone())], &options)?.remove(0);
        Ok(Judged { witness: self, theorem, outcome })
    }
}

impl Judged {
    pub fn is_violated(&self) -> bool {
        self.outcome.verdict() == Verdict::Violated
    }

    /// The ratio of the target's two sides.
    pub fn ratio(&self) -> Option<f64> {
        match self.witness.target {
            Target::Claim => self.outcome.claim.ratio().map(|ratio| ratio.to_f64()),
            Target::Line(_) => self.outcome.proof.first()?.ratio,
        }
    }
}
