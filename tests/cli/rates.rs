//! `refute` finds a wrong power of a size, and does not take a transient for one.

use serde_json::{Value, json};

use crate::run::{assert_near, assert_verdict, run, run_on, verified};

const SEEDED: &str = "--trials 15000 --format json";

fn growth(words: &str) -> Value {
    let ran = run(&format!("refute {words} {SEEDED}"));
    assert_verdict(&ran.row(), "undecided", "the rate looks wrong");
    assert_eq!(ran.code, 4);
    ran.row()["growth"].take()
}

#[test]
fn a_wrong_power_of_the_steps_is_measured() {
    for (words, power) in [("rate-descent.yaml L=1 R=1", 1.0), ("rate-sgd.yaml L=1 Delta=1 sigma=1", 0.5)] {
        let growth = growth(&format!("tests/faults/refute/{words}"));
        assert_eq!(growth["along"], json!({"T": 1.0}));
        assert_near(&growth["exponent"], power, 0.05);
    }
}

#[test]
fn a_point_of_a_path_is_a_check_that_needs_that_constant() {
    let (file, growth) = ("tests/faults/refute/rate-descent.yaml", growth("tests/faults/refute/rate-descent.yaml"));
    let point = &growth["points"][6];
    let check = json!([{"problem": point["problem"], "parameters": point["parameters"]}]);
    let row =
        verified(&format!("{}checks: {check}", std::fs::read_to_string(crate::run::root().join(file)).unwrap()), "");
    assert_near(&row["least_constant"], point["ratio"].as_f64().unwrap(), 1e-6);
}

#[test]
fn a_path_may_go_along_other_sizes_and_several_at_once() {
    for (id, name) in [("local-gd", "H"), ("triple-momentum", "mu")] {
        let growth = growth(&format!("tests/mutants/rates/wrong-{id}.yaml"));
        assert!(growth["along"][name].is_number(), "{growth:#}");
    }
}

#[test]
fn the_order_of_an_epoch_is_chosen_against_a_claim_about_every_run() {
    // The constant 1 serves for random orders. Components in two halves, taken in turn, need m/16.
    let row = run(&format!("refute tests/mutants/rates/wrong-incremental-gradient.yaml {SEEDED}")).row();
    assert!(row["ratio"].as_f64() > Some(3.0), "{row:#}");
}

#[test]
fn an_explicit_bound_is_followed_until_it_crosses() {
    // The worst case is L*R^2/(4*T + 2), so nothing breaks this bound before step 160,000.
    let yaml = "id: t\nextends: gd-convex\nclaim: {bound: 100*L*R^2/T^1.5}\nrequire: [h == 1/L, T >= 1]\nproof: null";
    let row = run_on(yaml, &format!("refute t.yaml {SEEDED}")).row();
    assert!(row["verdict"] == "violated" && row["parameters"]["T"].as_u64() > Some(160_000), "{row:#}");
    assert_near(&row["growth"]["exponent"], 0.5, 0.1);
}

#[test]
fn true_rates_are_not_called_wrong() {
    let files = ["long-transient", "geometric-transient", "tiny-factor", "last-iterate-logarithm", "rounding-floor"]
        .map(|id| format!("tests/mutants/rates/true-{id}.yaml"));
    let ran = run(&format!("refute {} --trials 12000 --format json", files.join(" ")));
    assert!(ran.code == 0 && ran.rows().iter().all(|row| row["growth"].is_null()), "{}", ran.stdout);
}

#[test]
fn the_constant_may_depend_on_what_it_hides() {
    let verdict = |hides: &str| {
        let yaml = format!("id: t\nextends: gd-convex\nclaim: {{bound: O(R^2/T), hides: [{hides}]}}\nproof: null");
        run_on(yaml, "refute t.yaml --trials 6000 --format json").row()["verdict"].take()
    };
    assert_eq!([verdict("L, h"), verdict("R")], ["not-refuted", "undecided"]);
}
