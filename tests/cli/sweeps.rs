//! What a sweep shows as a whole, and runs of which the theorem says nothing.

use serde_json::Value;

use crate::run::{Ran, assert_near, assert_verdict, run, run_on};
use crate::tables::flowing;

fn rates(ran: &Ran) -> Vec<Value> {
    let document: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
    document["rates"].as_array().cloned().unwrap_or_default()
}

#[test]
fn a_rate_is_not_fitted_through_rounding() {
    let data = "--data tests/faults/data/plain12.csv --loss least-squares";
    let rate = &rates(&run(&format!("verify gd-strongly-convex T=10,20,40,80,160 {data} --format json")))[0];
    let factor = rate["measure"]["factor"].as_f64();
    assert!(
        factor.is_none_or(|factor| (factor - 0.0776).abs() < 1e-3) && !rate["measure"]["exponent"].is_number(),
        "{rate}"
    );
}

/// The measure is 1/(T + 1), and the bound `scale/(T + 1)^2` meets it at `T = scale - 1`.
fn too_fast(scale: &str) -> String {
    format!(
        "{{id: t, parameters: {{T: {{type: count}}}}, method: {{step: x = x*(k + 1)/(k + 2)}},
           claim: {{measure: norm(x), over: at T, holds: always, bound: {scale}/(T + 1)^2}},
           checks: [{{name: c, problem: {{family: separable, shape: quadratic, x0: [1]}}}}]}}"
    )
}

#[test]
fn trends_that_will_cross_are_warned_of() {
    for (scale, is_seen) in [("1e5", true), ("1e10", false)] {
        let ran = run_on(too_fast(scale), "verify t.yaml T=100,300,1000 --format json");
        let crossing = &rates(&ran)[0]["crossing"];
        assert_near(&crossing["near"], scale.parse().unwrap(), 0.1);
        assert!(ran.code == 0 && (crossing["ratio"].as_f64().unwrap() > 1.0) == is_seen, "{crossing}");
    }
    assert!(flowing(&run_on(too_fast("1e5"), "verify t.yaml T=100,300,1000").stdout).contains("will cross near T ="));
}

#[test]
fn the_transient_of_a_true_theorem_is_no_crossing() {
    // On a slope, f hardly moves while the bound falls as 1/T.
    for (theorem, start) in [("gd-convex", "1e4"), ("gd-convex", "1e10"), ("nesterov-convex", "1e8")] {
        let problem = format!("{{family: separable, shape: huber, x0: [{start}]}}");
        let yaml = format!("{{id: t, extends: {theorem}, checks: [{{name: c, problem: {problem}}}]}}");
        let rate = &rates(&run_on(yaml, "verify t.yaml T=10,30,100,300 --format json"))[0];
        let [measure, bound] = ["measure", "bound"].map(|side| &rate[side]);
        assert!(
            rate["crossing"].is_null() && bound["exponent"].as_f64().unwrap() < -0.9 && measure.is_object(),
            "{rate}"
        );
    }
}

#[test]
fn a_method_runs_anyway_where_a_constant_cannot_exist() {
    let yaml =
        "{id: t, extends: sgd-nonconvex, checks: [{name: c, problem: {family: separable, shape: cosh, x0: [2]}}]}";
    let row = run_on(yaml, "verify t.yaml h=0.1 T=5 --run-anyway --format json").row();
    // The claim ends at step T - 1.
    let end = (0..4).fold(2f64, |x, _| x - 0.1 * x.sinh());
    assert_verdict(&row, "not-applicable", "no L exists");
    assert_near(&row["progress"]["f_end"], end.cosh() - 1.0, 1e-12);
    assert!(row["bound"].is_null() && run_on(yaml, "verify t.yaml h=0.1 T=5 --format json").row()["runs"] == 0);
    let without_a_step = run_on(yaml, "verify t.yaml T=5 --run-anyway --format json").row();
    assert_verdict(&without_a_step, "not-applicable", "its measure needs h");
}

#[test]
fn the_theorems_of_the_experiment_hold_where_they_apply() {
    let rows = run("verify examples/robustness --format json").rows();
    assert!(rows.len() == 2 && rows.iter().all(|row| row["verdict"] == "holds"));
}

#[test]
fn two_swept_symbols_give_the_admissible_pairs_and_the_best() {
    let words = "compute 3.1 L0=1 L1=1 c1=1 c2=1 Delta=10 T=999 alpha=0.01..1:3 eta=0.1..10:3";
    // The limit is alpha*eta <= 1/4, and the bound is 0.02/alpha + alpha*eta^2*(5 + eta).
    let text = flowing(&run(words).stdout);
    assert!(text.contains("6 of 9 pairs are admissible"), "{text}");
    assert!(text.contains("pair is alpha = 1, eta = 0.1, with bound 0.071."), "{text}");
}
