//! A seeded part of the scoreboard, and what `refute` promises about its output.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::pepit::worst_cases;
use crate::run::{Ran, assert_near, assert_refused, assert_verdict, command, root, run, run_in, run_on, verified};

const SEEDED: &str = "--trials 20000 --format json";

#[test]
fn false_claims_fall_and_their_witnesses_replay_on_another_seed() {
    let mutants = ["C1", "C7", "I2", "I5", "A3", "D1", "G5", "S1", "S2", "P3", "P5", "P7", "P11"]
        .map(|id| root().join(format!("tests/mutants/{id}.yaml")).display().to_string());
    for theorem in mutants.iter().map(String::as_str).chain([
        "heavy-ball-quadratic-rate",
        "subgradient-last-iterate",
        "gd-short-step",
    ]) {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(run_in(folder.path(), &format!("refute {theorem} {SEEDED} --out w.yaml")).code, 1, "{theorem}");
        let replay = run_in(folder.path(), "verify w.yaml --seed 99 --format json");
        assert_eq!((replay.code, &replay.row()["verdict"]), (0, &"violated".into()), "{theorem}");
    }
}

#[test]
fn true_theorems_stand() {
    for row in
        run("refute theorems/lemmas reshuffling svrg gd-convex sgd-nonconvex saga ogm 2.2 --trials 2000 --format json")
            .rows()
    {
        assert_verdict(&row, "not-refuted", "");
    }
    let ratio = run(&format!("refute clip-sgd {SEEDED}")).row()["ratio"].as_f64().unwrap();
    assert!((0.55..0.579).contains(&ratio), "{ratio}");
}

#[test]
fn the_search_reaches_exact_worst_cases_and_stays_below_them() {
    let cases = worst_cases();
    let chosen = cases.iter().filter(|case| {
        ["2 gd", "17 gd", "20 gd", "26 fgm_const", "30 heavy_ball", "37 subgradient"].contains(&&*case.name)
    });
    assert_eq!(chosen.clone().count(), 6);
    for case in chosen {
        let row = run_on(&case.yaml, &format!("refute t.yaml {} --trials 8000 --format json", case.values)).row();
        assert!(
            row["verdict"] == "not-refuted" && row["ratio"].as_f64().unwrap() >= case.share,
            "{}: {row:#}",
            case.name
        );
    }
}

#[test]
fn trials_give_the_same_result_on_any_threads_and_without_the_checks_or_the_id() {
    let yaml = std::fs::read_to_string(root().join("tests/mutants/C2.yaml")).unwrap();
    let bare = yaml[..yaml.find("checks:").unwrap()].replace("id: C2", "id: other");
    let [one, three] = [(&yaml, 1), (&bare, 3)]
        .map(|(yaml, threads)| run_on(yaml, &format!("refute t.yaml {SEEDED} --threads {threads}")).stdout);
    assert_eq!(one.replace("C2", "other"), three);
}

#[test]
fn given_values_stay_fixed_and_the_trace_ends_past_the_bound() {
    let row = run(&format!("refute gd-long-step L=4 R=3 T=2 --trace {SEEDED}")).row();
    assert_verdict(&row, "violated", "");
    assert_eq!([&row["constants"]["L"]["value"], &row["constants"]["R"]["value"], &row["parameters"]["T"]], [4, 3, 2]);
    let [measure, bound] = [0, 1].map(|side| row["trace"][2]["sides"][side].as_f64().unwrap());
    assert!(measure > bound && row["trace"][3].is_null());
}

#[test]
fn the_trace_of_a_random_witness_is_of_a_run_that_fails() {
    for holds in ["in expectation", "with probability 0.9"] {
        let claim = format!("claim: {{measure: sum(x), over: at 1, holds: {holds}, bound: 1}}");
        let theorem = format!("id: t\nmethod: {{step: 'x = 0*x + if(pick(5) == 3, 9, 0)'}}\n{claim}");
        let row = run_on(theorem, "refute t.yaml --trace --trials 1000 --format json").row();
        assert!(row["verdict"] == "violated" && row["trace"][1]["sides"][0].as_f64() >= Some(9.0), "{row:#}");
    }
}

#[test]
fn a_witness_is_small_and_short() {
    let witness = &run(&format!("refute gd-any-step {SEEDED}")).row();
    assert!(witness["parameters"]["T"] == 1 && witness["witness"]["problem"]["x0"].as_array().unwrap().len() == 1);
    assert!(witness["witness"]["problem"].to_string().len() < 150, "{witness:#}");
}

#[test]
fn the_theorems_own_assumptions_are_respected() {
    let claim = "method: {step: x = 2*x}\nclaim: {measure: norm(x), over: at 1, holds: always, bound: 1}";
    let refute = |assumption| {
        run_on(format!("id: t\nassume: [{assumption}]\n{claim}"), "refute t.yaml --trials 1000 --format json")
    };
    assert_verdict(&refute("norm(x) <= 1").row(), "not-refuted", "");
    assert_verdict(&refute("norm(x) <= 2").row(), "violated", "");
    assert_eq!(refute("strongly-convex, bounded-gradient").code, 4);
}

#[test]
fn a_witness_never_replaces_its_theorem() {
    let ran = run_on("id: t\nclaim: {measure: 1, bound: 0}", "refute t.yaml --out t.yaml");
    assert!(ran.code == 2 && ran.stderr.contains("also an input"));
}

#[test]
fn an_interpolated_function_gives_no_verdict_between_its_points() {
    let verify = |start: &str, gradient: &str| {
        let problem = format!(
            "family: interpolated, curvature: [0, 1], points: [2, 0], gradients: [{gradient}, 0], values: [1.5, 0], x0: [{start}]"
        );
        let claim = "claim: {measure: f(x), over: at 0, holds: always, bound: 1}";
        run_on(
            format!("id: t\nassume: [smooth]\nmethod: {{step: x = x}}\n{claim}\nchecks: [{{problem: {{{problem}}}}}]"),
            "verify t.yaml",
        )
        .code
    };
    // The first is Huber's function. The last breaks the interpolation inequality 1.5 >= g^2/2.
    assert_eq!([verify("2", "1"), verify("0.9", "1"), verify("2", "1.8")], [1, 4, 4]);
}

/// Asserts that a search finds a witness, which replays on another seed. Gives the row.
fn falls(words: &str) -> serde_json::Value {
    let row = run(&format!("refute {words} --format json")).row();
    assert_verdict(&row, "violated", "");
    assert_verdict(&verified(row["witness"]["file"].as_str().unwrap(), "--seed 4242"), "violated", "");
    row
}

#[test]
fn slips_fall_in_every_part_of_the_language() {
    for id in [
        "diana",
        "extragradient-comonotone",
        "fista",
        "frank-wolfe",
        "local-sgd",
        "sgd-pl",
        "projected-subgradient",
        "page",
    ] {
        falls(&format!("tests/mutants/slips/{id}.yaml --trials 20000"));
    }
}

#[test]
fn each_slip_has_a_witness_that_was_found_apart_from_the_search() {
    let rows = run("verify tests/mutants/slips --format json").rows();
    assert!(rows.len() == 30 && rows.iter().all(|row| row["claim_verdict"] == "violated"));
}

#[test]
fn finds_with_components_or_own_assumptions_stay_within_the_exact_worst_case() {
    // The exact worst cases are those in the files' first lines.
    let row = falls("tests/faults/refute/own-assumptions.yaml a=0.1 b=1 h=0.1 T=4 --trials 12000");
    assert!(row["ratio"].as_f64().unwrap() <= (0.99f64 / 0.988).powi(4));
    let row = falls("tests/faults/refute/sgd-one-step.yaml L_max=1 mu_min=0.1 h=0.7 R=2 s2=1 m=2 --trials 12000");
    assert!(row["witness"]["left"].as_f64().unwrap() <= 4.184);
}

#[test]
fn every_line_that_falls_is_reported_with_its_own_witness() {
    let yaml = "id: t\nextends: gd-convex\nproof:\n  too much descent: h*norm(grad(x))^2 <= f(x) - next(f(x))\n  \
                only early: k*(f(x) - fstar) <= 20*L*R^2\n";
    let row = run_on(yaml, "refute t.yaml --trials 6000 --format json").row();
    let verdicts =
        Vec::from_iter(row["proof"].as_array().unwrap().iter().map(|line| line["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["not-refuted", "not-refuted", "violated", "violated"], "{row:#}");
    assert_eq!(row["witness"]["line"], "too much descent");
    let late = verified(row["proof"][3]["witness"]["file"].as_str().unwrap(), "");
    assert!(late["verdict"] == "violated" && late["proof"][0]["witness"]["step"].as_u64() > Some(40), "{late:#}");
}

#[test]
fn a_term_that_is_too_large_says_by_how_much() {
    // With h = 1/L, the mean of the squared gradients can reach 2*L*Delta/T + sigma^2, and no more.
    let yaml = "id: t\nextends: sgd-nonconvex\nclaim: {bound: 2*L*Delta/T + 8*sigma^2}\nproof: null";
    let row = run_on(yaml, "refute t.yaml L=1 h=1 --trials 6000 --format json").row();
    assert_eq!([&row["terms"][0]["text"], &row["terms"][1]["text"]], ["2*L*Delta/T", "8*sigma^2"]);
    assert_near(&row["terms"][0]["needed"], 1.0, 0.01);
    assert_near(&row["terms"][1]["needed"], 0.125, 0.03);
    let long_run = &row["long_run"];
    assert!(
        long_run["steps"].as_u64() >= Some(100) && (0.1..=1.0).contains(&long_run["ratio"].as_f64().unwrap()),
        "{row:#}"
    );
}

#[test]
fn a_tiny_excess_is_printed_as_such() {
    let ran = run_on(
        "id: t\nparameters: {a: {type: positive}}\nclaim: {measure: 1.000003*a, bound: a}",
        "refute t.yaml --trials 100",
    );
    assert!(ran.code == 1 && ran.stdout.contains("3e-6 of the bound"), "{}", ran.stdout);
}

#[test]
fn the_trials_are_not_overrun_and_varied_defaults_are_named() {
    for trials in [1, 7, 100, 1001] {
        let row = run(&format!("refute page --trials {trials} --format json")).row();
        assert!(row["trials"] == trials && row["notes"].to_string().contains("N, p have defaults"), "{row:#}");
    }
    assert_eq!(run("refute page N=1 p=0.5 --trials 50 --format json").row()["notes"], serde_json::json!([]));
}

#[test]
#[cfg(unix)]
fn ctrl_c_over_several_theorems_is_no_pass() {
    let words = "refute gd-convex gd-pl --time 1000 --format json";
    let child = command(root(), words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(2));
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_verdict(&ran.rows()[1], "undecided", "before this search began");
    assert_eq!(ran.code, 4);
}

#[test]
fn the_papers_pass_their_checks() {
    assert_eq!(run("verify examples/papers").code, 0);
}

#[test]
fn a_component_of_a_finite_sum_is_one_plain_function() {
    for (components, words) in [
        ("{family: separable, shape: huber, x0: 1}", "`x0` belongs to the whole"),
        ("{family: separable, shape: huber, weights: [[1], [2]]}", "one function"),
        ("{family: formula, f: sum(x)}", "family of a component"),
        ("{family: separable, shape: huber}, {family: separable, shape: huber, dim: 2}", "dimension 2"),
        ("", "empty"),
    ] {
        let check = format!("checks: [{{problem: {{family: finite-sum, components: [{components}], x0: 1}}}}]");
        assert_refused(&run_on(format!("id: t\nextends: gd-convex\n{check}"), "verify t.yaml h=1 T=1"), &[words]);
    }
}
