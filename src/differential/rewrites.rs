//! Properties of verdicts that need no oracle.

use std::sync::Arc;

use super::grammar::{Dialect, Grammar, Rewrite};
use super::{Coverage, on_generated_files};
use crate::simulate::{Options, ProofPoints};
use crate::testing::theorem;
use crate::theorem::Verdict;
use crate::verify::{Job, Outcome, Reason, verify};

/// More possible runs than this are sampled, and a rewrite may change the sample.
const RUNS: usize = 33;

fn judged(file: &str) -> Outcome {
    let theorem = Arc::new(theorem(file));
    let options = Options { runs: Some(RUNS), proof_points: ProofPoints::All, ..Options::default() };
    let outcomes = verify(&[Job::new(theorem.clone(), theorem.checks[0].clone())], &options);
    let outcome = outcomes.unwrap_or_else(|error| panic!("{error} in\n{file}")).remove(0);
    assert!(!matches!(outcome.reason, Reason::Disagreement(..)), "{} in\n{file}", outcome.reason);
    outcome
}

fn verdicts(outcome: &Outcome) -> Vec<Verdict> {
    [outcome.claim.verdict()].into_iter().chain(outcome.proof.iter().map(|line| line.verdict())).collect()
}

#[test]
fn a_rewrite_changes_no_verdict() {
    on_generated_files(24, 0.5, |seed| {
        let file = |rewrite| Grammar::new(seed, Dialect::Rewritable, rewrite).file(false);
        let (original, mut coverage) = (file(Rewrite::None), Coverage::default());
        let before = judged(&original);
        for rewrite in [Rewrite::InlineDefinitions, Rewrite::WriteSumsOut, Rewrite::Rename, Rewrite::PadTheDimension] {
            let (rewritten, is_renamed) = (file(rewrite), rewrite == Rewrite::Rename);
            let after = judged(&rewritten);
            let is_sampled = before.claim.runs == RUNS || after.claim.runs == RUNS;
            for (old, new) in verdicts(&before).into_iter().zip(verdicts(&after)) {
                // One form of a formula may show a tie that another leaves open.
                let is_compared = is_renamed || !(is_sampled || [old, new].contains(&Verdict::Undecided));
                assert!(!is_compared || old == new, "{rewrite:?}: {old:?} and {new:?} in\n{original}\n{rewritten}");
                coverage.add(is_compared);
            }
        }
        coverage
    });
}

#[test]
fn what_is_assumed_is_never_violated() {
    on_generated_files(150, 0.7, |seed| {
        let file = Grammar::new(seed, Dialect::Whole, Rewrite::None).file(true);
        let outcome = judged(&file);
        assert!(!verdicts(&outcome).contains(&Verdict::Violated), "{} in\n{file}", outcome.reason);
        Coverage { compared: usize::from(outcome.verdict() != Verdict::Undecided), tried: 1 }
    });
}
