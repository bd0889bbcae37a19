//! What a person reads in a terminal.

use crate::run::{run, run_on};

/// The text with each run of spaces and line breaks made one space.
pub fn flowing(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
fn line_with<'a>(text: &'a str, word: &str) -> &'a str {
    text.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("no `{word}` in {text}"))
}

#[test]
fn the_catalogue_takes_a_line_for_each_theorem() {
    let (ran, theorems) = (run("verify"), run("list --format json").rows());
    assert!(ran.code == 0 && ran.stdout.lines().count() <= theorems.len() + 15, "{}", ran.stdout);
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 100), "{}", ran.stdout);
    for theorem in &theorems {
        let lines = ran.stdout.lines().filter(|line| line.split_whitespace().next() == theorem["theorem"].as_str());
        assert_eq!(lines.count(), 1, "{theorem}");
    }
    assert!(line_with(&ran.stdout, "adagrad-norm ").contains("holds (vacuous)"));
    assert!(line_with(&ran.stdout, "gd-nonconvex ").contains("needed/T"));
}

#[test]
fn among_many_theorems_only_a_failure_has_its_detail() {
    let words = "verify gd-convex gd-pl subgradient examples/missing-factor.yaml";
    let text = run(words).stdout;
    assert!(flowing(&text).contains("exceeds the bound when replayed") && !text.contains("meets the bound"), "{text}");
    assert!(text.contains("; 1 violated.") && text.ends_with("boundcheck refute examples/missing-factor.yaml\n"));
    assert!(flowing(&run(&format!("{words} -v")).stdout).contains("meets the bound"));
}

#[test]
fn a_row_shows_its_name_and_what_was_swept() {
    let text = run("verify examples/tutorial/repaired.yaml T=7,11").stdout;
    let rows = Vec::from_iter(text.lines().filter(|line| line.ends_with("holds")).map(flowing));
    let starts = ["a long slope 7 ", "a long slope 11 ", "a function of my own 7 ", "a function of my own 11 "];
    assert!(rows.len() == 4 && rows.iter().zip(starts).all(|(row, start)| row.starts_with(start)), "{text}");
    assert_eq!(flowing(&text).matches("audited along the runs, not proved").count(), 1, "{text}");
}

#[test]
fn the_next_command_repeats_the_values_and_the_problem() {
    let text = run("verify gd-convex --problem tests/data/bowl.yaml T=5 h=7,8").stdout;
    let next = text.lines().last().unwrap().trim().strip_prefix("boundcheck ").unwrap();
    let rows = run(&format!("{next} --format json")).rows();
    assert!(rows.len() == 2 && rows.iter().all(|row| row["runs"] == 1 && row["parameters"]["T"] == 5), "{next}");
}

#[test]
fn no_rounding_changes_a_meaning() {
    let yaml = "{id: t, parameters: {beta2: {type: fraction}, a: {type: positive}}, define: {q: 1 - 1e-9},
                 claim: {measure: 1 + a, bound: q + 1e-9*beta2/beta2},
                 checks: [{name: c, parameters: {beta2: 0.99999999, a: 1e-5}}]}";
    let computed = flowing(&run_on(yaml, "compute t.yaml beta2=0.99999999 a=1.2345678").stdout);
    assert!(computed.contains("beta2 = 0.99999999, a = 1.2345678") && computed.contains("q 0.999999999"), "{computed}");
    let verified = flowing(&run_on(yaml, "verify t.yaml").stdout);
    assert!(verified.contains("1.00001 violated") && verified.contains("beta2 = 0.99999999"), "{verified}");
    assert!(run_on(yaml, "verify t.yaml a=1e-10").stdout.contains("1+1e-10  violated"));
}

#[test]
fn an_exact_tie_prints_as_zero() {
    for (measure, bound) in [("sqrt(a)^2 - a", "0"), ("0", "(sqrt(a)^2 - a)^2"), ("log(a)", "2*log(sqrt(a))")] {
        let yaml = format!(
            "{{id: t, parameters: {{a: {{type: positive}}}}, claim: {{measure: '{measure}', bound: '{bound}'}}}}"
        );
        let text = run_on(&yaml, "verify t.yaml a=2 -v").stdout;
        assert!(text.contains("holds") && !text.contains("e-"), "{text}");
        assert_eq!(run_on(&yaml, "verify t.yaml a=2 --format json").row()["slack"], 0);
    }
}

#[test]
fn missing_values_are_explained_and_not_invented() {
    let ran = run("compute 3.1 L1=1 c1=0.9 eta=1");
    let text = flowing(&ran.stdout);
    assert!(ran.code == 0 && text.contains("alpha <= 0.225") && !text.contains("Delta="), "{text}");
    assert!(["--target", "--data FILE", "measures Delta, L0, c2"].iter().all(|way| text.contains(way)), "{text}");
}
