//! The results of `verify` and of `prove` as JUnit XML: a suite for each theorem, and a case for each row.

use std::collections::HashMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::baseline::change_in_words;
use super::prove::by_theorem;
use super::terminal::printable;
use super::verify::{remarks, verdict_in_words};
use crate::analysis::{Change, CheckRow, ProveRow};
use crate::exact::Real;
use crate::prove;
use crate::theorem::Verdict;
use crate::verify::Outcome;

fn trouble(kind: NonSuccessKind, name: &str, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(printable(message));
    status
}

/// A case passes exactly if its row leaves the exit code at 0. A row that could not be judged is an error.
fn case(outcome: &Outcome) -> TestCase {
    let message = format!("{}: {}", verdict_in_words(outcome), outcome.reason);
    let status = match outcome.verdict() {
        _ if outcome.as_expected() => TestCaseStatus::success(),
        Verdict::Holds | Verdict::NotRefuted | Verdict::Violated => {
            trouble(NonSuccessKind::Failure, outcome.verdict().name(), &message)
        }
        verdict => trouble(NonSuccessKind::Error, verdict.name(), &message),
    };
    let numbers = [("measured", &outcome.claim.measured), ("bound", &outcome.claim.bound)];
    let numbers =
        numbers.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", Real::brief(value.as_ref()?))));
    let lines: Vec<String> =
        [message].into_iter().chain(numbers).chain(remarks(outcome)).map(|line| printable(&line)).collect();
    let mut case = TestCase::new(printable(&outcome.check), status);
    case.set_classname(printable(&outcome.theorem)).set_system_out(lines.join("\n"));
    case
}

fn suite(name: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(printable(name));
    suite.add_test_cases(cases);
    suite
}

fn proof_case(row: &ProveRow<'_>) -> TestCase {
    let (outcome, verdict) = (&row.outcome, row.outcome.verdict());
    let message = format!("{}, scope {}: {outcome}", verdict.name(), outcome.scope().name());
    let status = match verdict {
        prove::Verdict::Proved => TestCaseStatus::success(),
        prove::Verdict::Violated => trouble(NonSuccessKind::Failure, verdict.name(), &message),
        _ => trouble(NonSuccessKind::Error, verdict.name(), &message),
    };
    let mut case = TestCase::new(printable(&row.name()), status);
    case.set_classname(printable(outcome.theorem().id())).set_system_out(printable(&message));
    case
}

pub(crate) fn junit(rows: &[CheckRow<'_>], changes: Option<&[Change]>) -> String {
    let by_theorem = rows.chunk_by(|a, b| a.outcome.theorem == b.outcome.theorem);
    document(by_theorem.map(|own| suite(&own[0].outcome.theorem, own.iter().map(|row| case(row.outcome)))), changes)
}

pub(crate) fn proof_junit(rows: &[ProveRow<'_>], changes: Option<&[Change]>) -> String {
    document(by_theorem(rows).map(|own| suite(own[0].outcome.theorem().id(), own.iter().map(proof_case))), changes)
}

/// Makes names differ, as `name`, `name (2)` and so on. Readers of JUnit keep only one case of each name in a class.
#[derive(Default)]
struct Names(HashMap<(String, String), usize>);

impl Names {
    fn unused(&mut self, class: &str, name: &str) -> String {
        let uses = self.0.entry((class.to_owned(), name.to_owned())).or_default();
        *uses += 1;
        match *uses {
            1 => name.to_owned(),
            count => self.unused(class, &format!("{name} ({count})")),
        }
    }
}

/// `changes` are those from a baseline, if there was one. It has no times, so one seed gives one file.
fn document(suites: impl Iterator<Item = TestSuite>, changes: Option<&[Change]>) -> String {
    let mut report = Report::new("boundcheck");
    report.add_test_suites(suites);
    report.add_test_suites(changes.map(|changes| {
        let failed = changes
            .iter()
            .map(change_in_words)
            .map(|change| TestCase::new(&change, trouble(NonSuccessKind::Failure, "changed", &change)));
        let passed = changes.is_empty().then(|| TestCase::new("nothing changed", TestCaseStatus::success()));
        let in_class = |mut case: TestCase| {
            case.set_classname("baseline");
            case
        };
        suite("baseline", failed.chain(passed).map(in_class))
    }));
    let (mut suites, mut cases) = (Names::default(), Names::default());
    for suite in &mut report.test_suites {
        suite.name = suites.unused("", &suite.name).into();
        for case in &mut suite.test_cases {
            case.name = cases.unused(case.classname.as_deref().unwrap_or_default(), &case.name).into();
        }
    }
    report.to_string().expect("memory can be written to")
}
