#[allow(dead_code)]
#[path = "../../../tests/cli/pepit.rs"]
mod pepit;

use std::sync::Arc;

use super::replay::Statement;
use super::{Witness, witness};
use crate::instance::Item;
use crate::kernel::proof::{Plan, Target, duties};
use crate::simulate::Options;
use crate::testing::{number, theorem};
use crate::theorem::{Theorem, Verdict};
use crate::verify::{Job, verify};

/// How near `lower` must be to a worst case, in relative terms.
const ACCURACY: f64 = 5e-7;

fn values(theorem: &Theorem, words: &str) -> Vec<Option<rug::Rational>> {
    let mut values = vec![None; theorem.symbols.len()];
    for (name, value) in words.split(' ').filter_map(|word| word.split_once('=')) {
        values[theorem.symbol(name).unwrap()] = Some(number(value));
    }
    values
}

fn find(yaml: &str, words: &str, target: Target) -> Option<Witness> {
    let theorem = theorem(yaml);
    let (values, plan) = (values(&theorem, words), Plan::whole_run(target));
    witness(&theorem, &values, &plan.target, &duties(&theorem, &values, &plan).unwrap_or_default(), &|| false)
}

fn built_in(id: &str) -> String {
    std::fs::read_to_string(format!("{}/theorems/{id}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The theorem with another bound, in which `{}` stands for its own.
fn with_bound(yaml: &str, bound: &str) -> String {
    let old = yaml.lines().find_map(|line| line.strip_prefix("  bound: ")).unwrap();
    yaml.replace(&format!("  bound: {old}"), &format!("  bound: {}", bound.replace("{}", old)))
}

fn verdict_of_verify(witness: &Witness) -> Verdict {
    let theorem = Arc::new(theorem(&witness.file));
    let outcome =
        verify(&[Job::new(theorem.clone(), theorem.checks[0].clone())], &Options::default()).unwrap().remove(0);
    assert!(outcome.as_expected(), "{:?} on\n{}", outcome.reason, witness.file);
    outcome.verdict()
}

fn violation(yaml: &str, words: &str, target: Target) -> Witness {
    let witness = find(yaml, words, target).unwrap_or_else(|| panic!("no witness at {words} of\n{yaml}"));
    assert!(witness.violation.is_some(), "{:?} on\n{}", witness.lower, witness.file);
    assert_eq!(verdict_of_verify(&witness), Verdict::Violated);
    witness
}

/// `holds` is true, and `fails` has a bound just under the worst case.
fn assert_reached(name: &str, [holds, fails]: [&str; 2], words: &str, worst: f64) {
    let witness = find(holds, words, Target::Claim).unwrap_or_else(|| panic!("{name} has no witness"));
    let shortfall = 1.0 - witness.lower.as_ref().unwrap().to_f64() / worst;
    println!("{name}: {shortfall:.1e}");
    assert!(shortfall.abs() < ACCURACY && witness.violation.is_none(), "{name}: {shortfall}");
    assert_eq!(verdict_of_verify(&witness), Verdict::Holds);
    violation(fails, words, Target::Claim);
}

#[test]
fn the_worst_cases_of_pepit_are_reached() {
    let rows = include_str!("../../../tests/data/pepit_worst_cases.csv").lines().skip(1);
    for (case, row) in pepit::worst_cases().into_iter().zip(rows) {
        let cells = Vec::from_iter(row.split(','));
        let worst = cells[12].parse().or(cells[11].parse()).unwrap();
        let lowered = case.yaml.replace("*(1 + 0.00001)}", "*0.999}");
        assert_reached(&case.name, [&case.yaml, &lowered], &case.values, worst);
    }
}

#[test]
fn so_are_its_composite_and_operator_cases() {
    for row in include_str!("../../../tests/data/pepit_composite.csv").lines().skip(1) {
        let [id, words, worst] = Vec::from_iter(row.split(','))[..] else { panic!("{row}") };
        let yaml = built_in(id);
        assert_reached(id, [&yaml, &with_bound(&yaml, &format!("0.999*{worst}"))], words, worst.parse().unwrap());
    }
}

#[test]
fn a_bound_that_depends_on_the_run_can_be_broken() {
    let (yaml, words) = (built_in("douglas-rachford"), "L=1 mu=0.1 R=1 T=3");
    assert!(find(&yaml, words, Target::Claim).is_none_or(|witness| witness.violation.is_none()));
    violation(&with_bound(&yaml, "0.999*{}"), words, Target::Claim);
}

#[test]
fn a_statement_about_f_alone_keeps_the_gradient_at_the_minimizer() {
    let yaml =
        built_in("proximal-gradient-convex").replace("measure: f(x) + reg(x) - fstar", "measure: norm(grad(x))^2");
    violation(&with_bound(&yaml, "100"), "L=1 R=1 h=1 T=1", Target::Claim);
}

#[test]
fn a_false_line_is_violated_at_its_step() {
    let (yaml, words) = (built_in("proximal-gradient-convex"), "L=1 R=1 h=1 T=2");
    assert!(find(&yaml, words, Target::Line(1)).is_none());
    let yaml = yaml.replace("one step: next(", "one step: k < 1 or next(0.01*h*(F - fstar) + ");
    let witness = violation(&yaml, words, Target::Line(1));
    assert!(witness.step >= Some(1) && witness.lower.is_none() && !witness.file.contains("descent:"));
}

#[test]
fn a_regularizer_gets_its_value_at_the_start() {
    let yaml = built_in("proximal-gradient-convex").replace("over: at T", "over: mean 0..T");
    violation(&with_bound(&yaml, "100"), "L=1 R=1 h=1 T=2", Target::Claim);
}

#[test]
fn a_minimum_that_is_only_a_floor_gets_a_minimizer() {
    let yaml =
        "{id: t, assume: [smooth, bounded-below], parameters: {T: {type: count}}, method: {step: x = x - grad(x)/L},
        claim: {measure: (f(x) - fstar)/2 + norm(grad(x))^2, over: at T, holds: always, bound: Delta}}";
    violation(yaml, "L=1 Delta=1 T=2", Target::Claim);
}

#[test]
fn each_class_of_operators_is_interpolated() {
    for (class, step, words, worst) in [
        ("lipschitz", "x - op(x)", "L=1/2 R=1 T=2", 1.5_f64.powi(4)),
        ("strongly-monotone", "resolvent(x, 1)", "mu=1 R=1 T=2", 0.5_f64.powi(4)),
    ] {
        let yaml = |share: f64| {
            format!(
                "{{id: t, assume: [solution, {class}], parameters: {{T: {{type: count}}}}, method: {{step: 'x = {step}'}},
                claim: {{measure: norm(x - xstar)^2, over: at T, holds: always, bound: {}}}}}",
                share * worst
            )
        };
        assert_reached(class, [&yaml(1.0), &yaml(0.999)], words, worst);
    }
}

#[test]
fn rotations_stand_in_for_operators_of_two_classes() {
    let witness = violation(&built_in("false/forward-step-monotone"), "L=1 R=1 h=1/2 T=8", Target::Claim);
    assert!(witness.file.contains("linear-operator"));
    let yaml = built_in("forward-step");
    assert_reached(
        "forward-step",
        [&yaml, &with_bound(&yaml, "0.999*{}")],
        "L=1 mu=1/2 R=1 h=1/2 T=3",
        0.75_f64.powi(3),
    );
}

#[test]
fn a_long_run_falls_to_a_huber_function() {
    let witness = violation(&with_bound(&built_in("gd-convex"), "0.999*{}"), "L=2 R=3 h=1/2 T=40", Target::Claim);
    assert!(witness.file.contains("piecewise") && (witness.lower.unwrap().to_f64() * 9.0 - 1.0).abs() < ACCURACY);
}

#[test]
fn a_mean_is_reached_with_two_point_noise_or_none() {
    let yaml = "{id: t, assume: [minimizer, smooth, strongly-convex, bounded-variance], parameters: {T: {type: count}},
        method: {step: x = x - sample(x)}, claim: {measure: norm(x - xstar)^2, over: at T, holds: in expectation, bound: 1.3}}";
    let witness = violation(yaml, "L=1 mu=1/2 R=1 sigma=1 T=2", Target::Claim);
    assert_eq!(witness.lower, Some(number("21/16").into()));
    let yaml = yaml.replace("strongly-", "").replace("norm(x - xstar)^2", "f(x) - fstar");
    let lower = find(&yaml, "L=1 R=1 sigma=1e-9 T=2", Target::Claim).unwrap().lower.unwrap();
    assert!((lower.to_f64() / 0.1 - 1.0).abs() < ACCURACY);
}

#[test]
fn a_run_counts_only_where_the_theorem_applies() {
    let theorem = theorem(&with_bound(&built_in("gd-convex"), "0"));
    let replay = |words: &str, curvature: &str| {
        let keys =
            [("family", "interpolated"), ("points", "[0, 1]"), ("gradients", "[0, 0.25]"), ("values", "[0, 0.2]")];
        let keys = keys.into_iter().chain([("x0", "1"), ("curvature", curvature)]);
        let statement = Statement { theorem: &theorem, values: &values(&theorem, words), target: &Target::Claim };
        statement.replay(Item::Map(keys.map(|(key, text)| (key, Item::word(text))).collect()))
    };
    let witness = replay("L=1 R=1 h=1 T=1", "[0, 1]").unwrap();
    assert!(witness.violation.is_some() && witness.lower == Some(number("0.1375").into()));
    for (words, curvature) in [
        ("L=0.99 R=1 h=1 T=1", "[0, 1]"),
        ("L=1 R=0.99 h=1 T=1", "[0, 1]"),
        ("L=1 R=1 h=1 T=1", "[0]"),
        ("L=1 R=1 h=1 T=1", "[-1, 1]"),
        // A condition fails, and then the run leaves the regions.
        ("L=4 R=1 h=1 T=1", "[0, 1]"),
        ("L=1 R=1 h=1 T=3", "[0, 1]"),
    ] {
        assert!(replay(words, curvature).is_none(), "{words} {curvature}");
    }
}
