//! From a problem to a decision: ranges, formulas, rankings, and what a bound is worth.

use serde_json::{Value, json};

use crate::run::{assert_near, assert_refused, root, run, run_in, run_on};
use crate::tables::flowing;

const WDBC: &str = "--data examples/wdbc.csv --loss logistic --standardize";
const PLAIN: &str = "--data tests/faults/data/plain12.csv --loss least-squares";

fn values_of(name: &str, words: &str) -> Vec<f64> {
    run(&format!("{words} --format json")).rows().iter().map(|row| row["parameters"][name].as_f64().unwrap()).collect()
}

fn ranking(words: &str) -> Value {
    let ran = run(&format!("compute {words} --format json"));
    serde_json::from_str::<Value>(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr))["rankings"][0].clone()
}

fn column(ranking: &Value, field: &str) -> Value {
    ranking["ranked"].as_array().unwrap().iter().map(|own| own[field].clone()).collect()
}

#[test]
fn a_range_is_evenly_spaced_in_the_logarithm() {
    let steps = values_of("T", "compute gd-convex L=1 R=1 T=1e2..1e6:9");
    assert_eq!(steps, Vec::from_iter((4..=12).map(|half| 10f64.powf(f64::from(half) / 2.0).round())));
    let sizes = values_of("h", "compute gd-convex L=1 R=1 T=5 h=1/8..1:7");
    assert!(sizes.len() == 7 && sizes.windows(2).all(|pair| (pair[1] / pair[0] - 2f64.sqrt()).abs() < 1e-10));
    assert_eq!([sizes[0], sizes[2], sizes[6]], [0.125, 0.25, 1.0]);
    assert_eq!(values_of("T", "compute gd-convex L=1 R=1 T=1..3:20,7..9"), [1.0, 2.0, 3.0, 7.0, 8.0, 9.0]);
    for (range, hint) in [
        ("h=0.1..1", "1e-3..1:7"),
        ("T=0..10:3", "must be positive"),
        ("T=1..10:1", "at least 2"),
        ("T=1.5..10:3", "whole number"),
        ("T=1..1e9", "range"),
        ("T=1..1e9:200 h=0.1..1:200", "10000 rows"),
    ] {
        assert_refused(&run(&format!("compute gd-convex L=1 R=1 {range}")), &[hint]);
    }
}

#[test]
fn a_formula_uses_given_values_other_formulas_and_the_problem() {
    assert_eq!(values_of("h", "compute gd-convex h=1/(2*L),min(1,1/L) L=4*R R=1/2 T=5"), [0.25, 0.5]);
    assert_eq!(values_of("h", "prove gd-convex L=4 R=1 T=1 h=1/(2*L)"), [0.125]);
    let row = run(&format!("compute gd-convex T=10 h=1/(2*L) {PLAIN} --format json")).row();
    assert_near(&row["parameters"]["h"], 0.5 / 1.23127, 1e-5);
    assert_eq!(row["formulas"], json!({"h": "1/(2*L)"}));
    for row in run("verify gd-convex h=1/(3*L) --format json").rows() {
        assert_near(&row["parameters"]["h"], 1.0 / (3.0 * row["constants"]["L"]["value"].as_f64().unwrap()), 1e-15);
    }
    for (words, hint) in [
        ("h=1/(2*M)", "`M`"),
        ("h=1/(2*L)", "needs a value of L"),
        ("h=1/L L=1/h", "use each other"),
        ("L=1 T=L/2", "ceil"),
        ("L=1 h=norm(x)", "before the run"),
        ("L=1 h=L-1", "must be positive"),
    ] {
        assert_refused(&run(&format!("compute gd-convex R=1 {words}")), &[hint]);
    }
}

#[test]
fn an_irrational_formula_at_a_limit_stays_admissible() {
    for condition in ["h <= sqrt(2)", "h >= sqrt(2)"] {
        let yaml = format!(
            "{{id: t, parameters: {{h: {{type: positive}}}}, require: [{condition}], claim: {{measure: h, bound: 2}}}}"
        );
        assert_eq!(run_on(&yaml, "compute t.yaml h=sqrt(2) --format json").row()["admissible"], true);
    }
}

#[test]
fn bounds_are_ranked_on_a_quantity_that_they_all_imply() {
    // f - fstar <= 0.01/(2L) takes L*R^2/(4T + 2) down to 1/400, and the other theorem needs 2*L*Delta/0.01 steps.
    let smooth = ranking("gd-nonconvex gd-convex L=2 R=1 Delta=1 --target 0.01");
    assert_eq!(column(&smooth, "theorem"), json!(["gd-convex", "gd-nonconvex"]));
    assert_eq!([column(&smooth, "steps"), column(&smooth, "gradients")], [json!([200, 400]), json!([200, 400])]);
    assert_eq!(smooth["quantity"], "norm(grad(x))^2 at the best point of the run, on every run");

    let values = "L=1 sigma=1 Delta=1";
    let random = ranking(&format!("sgd-tuned sgd-nonconvex {values} delta=0.1 --target 0.1"));
    let alone = run(&format!("compute sgd-nonconvex {values} --target 0.01 --format json")).row();
    let by_markov = random["ranked"].as_array().unwrap().iter().find(|own| own["theorem"] == "sgd-nonconvex").unwrap();
    assert_eq!(by_markov["steps"], alone["parameters"]["T"]);
    assert!(random["quantity"].as_str().unwrap().ends_with("with probability 0.9"));
}

#[test]
fn a_measure_that_rises_with_the_gradient_is_inverted() {
    let clipped = ranking("3.1 sgd-tuned L=1 L0=1 L1=0 sigma=1 Delta=1 c1=1 c2=1/2 eta=1 delta=0.1 --target 0.04");
    let own = clipped["ranked"].as_array().unwrap().iter().find(|own| own["theorem"] == "clip-sgd").unwrap();
    // Phi(0.2) is 0.02, and Markov's inequality takes a tenth of that.
    assert_near(&own["own_target"], 0.002, 1e-12);
}

#[test]
fn what_cannot_be_ranked_has_its_reason_and_leaves_the_others_standing() {
    let words =
        "gd-convex nesterov-convex halpern sgd-nonconvex L=1 R=1 Delta=1 sigma=1 sgd-nonconvex.h=1 --target 1e-3";
    let found = ranking(words);
    assert_eq!(column(&found, "theorem"), json!(["nesterov-convex", "gd-convex"]));
    let reasons = found["unranked"].to_string();
    assert!(reasons.contains("no T up to 1e77") && reasons.contains("common measure"), "{reasons}");
    assert_eq!(run(&format!("compute {words}")).code, 0);
    assert_refused(&run("compute sgd-nonconvex L=1 Delta=1 sigma=1 h=1 --target 1e-3"), &["no T up to 1e77"]);
}

#[test]
fn gradients_are_counted_from_the_method() {
    let found = ranking(&format!("gd-nonconvex sgd-nonconvex page N=4 p=1/8 {WDBC} --target 0.01"));
    assert_eq!(found["ranked"].as_array().unwrap().len(), 3, "{found}");
    for own in found["ranked"].as_array().unwrap() {
        let steps = own["steps"].as_f64().unwrap();
        let expected = match own["theorem"].as_str().unwrap() {
            "gd-nonconvex" => 569.0 * steps,
            "sgd-nonconvex" => steps,
            _ => 569.0 + steps * (2.0 * 4.0 + 569.0 / 8.0),
        };
        assert_near(&own["gradients"], expected, 1e-12);
    }
}

#[test]
fn a_vacuous_bound_is_flagged_with_the_first_length_that_bites() {
    let at = |steps: u64| run(&format!("compute 2.1 T={steps} {WDBC} --format json")).row();
    let short = at(1000);
    let (start, bites) = (short["start"].as_f64().unwrap(), short["bites_from"].as_u64().unwrap());
    let [before, from] = [at(bites - 1), at(bites)];
    assert!(short["vacuous"] == true && before["vacuous"] == true && from["vacuous"] == false);
    assert!(from["bound"].as_f64().unwrap() < start && start <= before["bound"].as_f64().unwrap());
    // A run of one step measures only the start.
    assert_near(&run(&format!("verify 2.1 T=1 --runs 32 {WDBC} --format json")).row()["measured"], start, 1e-12);
    let infinite = "{id: t, extends: gd-convex, claim: {bound: R/0}}";
    assert!(run_on(infinite, "compute t.yaml L=1 R=1 T=1 h=1").stdout.contains("vacuous: it is infinite"));
}

#[test]
fn a_start_that_depends_on_a_shuffle_is_not_known() {
    let start = |order: &str| {
        let yaml = format!(
            "id: t\nassume: [finite-sum]\nmethod: {{init: 'for i in {order} {{ x = 0*x + i }}', step: x = x/2}}\n\
             claim: {{measure: 'x[1]', over: at 1, holds: always, bound: 100}}"
        );
        let problem = crate::run::root().join("examples/cosh.yaml");
        run_on(yaml, &format!("compute t.yaml --problem {} --format json", problem.display())).row()["start"].as_f64()
    };
    assert_eq!([start("1..m"), start("shuffle(m)")], [Some(4.0), None]);
}

#[test]
fn the_file_of_an_estimate_is_enough_for_compute() {
    let folder = tempfile::tempdir().unwrap();
    let data = format!("--data {} --loss logistic --standardize", root().join("examples/wdbc.csv").display());
    run_in(folder.path(), &format!("estimate {data} --batch 32 --epochs 1 --out c.json"));
    let row = run_in(folder.path(), "compute sgd-nonconvex T=100 --constants c.json --format json").row();
    assert_near(&row["constants"]["Delta"]["value"], 2f64.ln(), 1e-5);
    assert!(row["bound"].is_number());
    let both = format!("compute sgd-nonconvex T=100 --constants c.json {data} --batch 32");
    let overridden = run_in(folder.path(), &format!("{both} --format json")).row();
    assert_eq!(
        (&overridden["overridden"]["L"], &overridden["constants"]["L"]["basis"]),
        (&row["constants"]["L"], &json!("proved"))
    );
    assert!(flowing(&run_in(folder.path(), &both).stdout).contains("the proved values take their place"));
}

#[test]
fn a_log_gives_delta_unless_its_loss_goes_negative() {
    let folder = tempfile::tempdir().unwrap();
    for (last, delta) in [("0.5", json!(2.5)), ("-0.5", Value::Null)] {
        let log = format!("loss,grad_norm,smoothness\n2.5,1,2\n1,2,3\n{last},3,4\n");
        std::fs::write(folder.path().join("log.csv"), log).unwrap();
        assert_eq!(run_in(folder.path(), "estimate --log log.csv --out c.json").code, 0);
        let saved: Value = serde_json::from_slice(&std::fs::read(folder.path().join("c.json")).unwrap()).unwrap();
        assert_eq!(saved["constants"]["Delta"]["value"], delta);
    }
}

#[test]
fn a_curvature_that_the_data_contradicts_is_refused() {
    for (words, limit) in
        [("gd-convex T=10 L=0.1", "at least 1.2312"), ("gd-strongly-convex T=10 mu=1.2", "at most 0.69468")]
    {
        for command in ["compute", "verify"] {
            let ran = run(&format!("{command} {words} {PLAIN}"));
            assert!(ran.code == 3 && flowing(&ran.stdout).contains(limit), "{}", ran.stdout);
        }
    }
    assert_eq!(run(&format!("compute gd-strongly-convex T=10 L=1.2313 mu=0.6946 {PLAIN}")).code, 0);
    assert_eq!(run(&format!("compute gd-nonconvex eps=1 L=3.3 {WDBC}")).code, 3);
    assert_eq!(run(&format!("compute sgd-convex T=10 L_max=1 {PLAIN}")).code, 3);
}
