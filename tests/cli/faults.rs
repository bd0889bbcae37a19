//! Odd but legal files, each of a kind that could get a false verdict. The first line of each says what is true.

use serde_json::Value;

use crate::run::{assert_refused, assert_verdict, root, run, run_on, verified};

fn row(name: &str) -> Value {
    run(&format!("verify tests/faults/{name}.yaml --format json")).row()
}

const VERDICTS: [(&str, &str, &str); 26] = [
    ("false-bound-overflows", "violated", "exceeds the bound"),
    ("false-lemma-outcomes", "violated", "the left side is 10 and the right side 1"),
    ("false-line-one-step", "violated", "step 1"),
    ("false-listed-tie", "violated", "run 8"),
    ("false-long-run", "violated", "doubles run out of precision"),
    ("false-next-of-argument", "violated", "the left side is 1.5"),
    ("false-rare-spike", "holds", "too rare to be drawn"),
    ("false-sum-of-one-draw", "violated", "the left side is 1.25"),
    ("true-balanced-at-stationary", "not-applicable", "balanced"),
    ("true-data-underflow", "holds", ""),
    ("true-hessian-at-zero", "holds", ""),
    ("true-inner-point", "not-applicable", "the left side is 10"),
    ("true-last-step", "holds", ""),
    ("true-lemma-balanced", "not-applicable", "balanced"),
    ("true-lemma-expectation", "holds", ""),
    ("true-loop-count", "undecided", "is a tie"),
    ("true-max-tie", "undecided", "at a kink"),
    ("true-mean-of-components", "holds", ""),
    ("true-near-tie", "undecided", ""),
    ("true-next-of-argument", "holds", ""),
    ("true-sum-of-one-draw", "holds", ""),
    ("true-sum-to-k", "holds", ""),
    ("true-table-rows", "holds", ""),
    ("true-vector-default", "holds", ""),
    ("weak-all-excused", "holds", "never tested"),
    ("../growth/vector-literal", "holds", ""),
];

const REFUSALS: [(&str, &str); 3] =
    [("bad-lemma-k", "4:18"), ("bad-loop-count-infinite", "4:21"), ("bad-loop-count-nan", "4:21")];

#[test]
fn each_file_gets_its_right_answer() {
    for (name, verdict, words) in VERDICTS {
        let row = row(&format!("verdicts/{name}"));
        assert_verdict(&row, verdict, words);
        let lines = row["proof"].as_array().unwrap();
        assert!(verdict != "holds" || lines.iter().all(|line| line["verdict"] == "holds"), "{row:#}");
    }
    for (name, place) in REFUSALS {
        assert_refused(&run(&format!("verify tests/faults/verdicts/{name}.yaml")), &[place]);
    }
    assert_eq!(row("verdicts/weak-all-excused")["proof"][0]["points"], 0);
    assert_verdict(&row("growth/nested-E"), "holds", "too many outcomes to list");
    for file in std::fs::read_dir(root().join("tests/faults/verdicts")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let mut listed = VERDICTS.iter().map(|case| case.0).chain(REFUSALS.map(|case| case.0));
        assert!(name.strip_suffix(".yaml").is_none_or(|name| listed.any(|own| own == name)), "{name} is not tested");
    }
}

/// A theorem on `x^2/2` from 1.
fn theorem(step: &str, claim: &str, rest: &str) -> String {
    format!(
        "id: t\nmethod: {{step: '{step}'}}\nclaim: {{{claim}}}\n{rest}\n\
         checks: [{{problem: {{family: separable, shape: quadratic, x0: [1]}}}}]"
    )
}

#[test]
fn the_first_and_the_last_steps_of_a_long_run_are_among_a_lines_points() {
    for step in [0, 1, 2, 3, 999_997, 999_998, 999_999, 1_000_000] {
        let line = format!("proof: {{line: abs(k - {step}) > 0.5}}");
        let yaml = theorem("x = x", "measure: 0, over: at 1000000, holds: always, bound: 1", &line);
        assert_verdict(&verified(&yaml, ""), "violated", &format!("step {step}"));
    }
}

#[test]
fn a_line_is_tested_at_the_steps_that_the_method_takes_after_the_claims_last() {
    let rest = "parameters: {T: {type: count, default: 6}}\nproof: {line: next(k) <= 5}";
    let yaml = theorem("x = x/T", "measure: 0, over: at 2, holds: always, bound: 1", rest);
    assert_verdict(&verified(&yaml, ""), "violated", "step 5");
    assert_verdict(&verified(&yaml, "T=5"), "holds", "");
}

#[test]
fn steps_that_doubles_absorb_do_not_pass() {
    let claim = "measure: 'x[1] - 1', over: at 300000, holds: always, bound: 2e-12";
    assert_verdict(&verified(&theorem("x = x + 1e-17", claim, ""), ""), "violated", "doubles run out of precision");
}

#[test]
fn an_underflow_in_a_run_too_long_to_replay_is_named() {
    let claim = "measure: norm(x), over: at 2e7, holds: always, bound: 0.001";
    assert_verdict(
        &verified(&theorem("x = if(k < 1e7, x/2, 2*x)", claim, ""), ""),
        "holds",
        "no replay within the budget",
    );
}

#[test]
fn a_rare_pick_is_named() {
    let claim = "measure: norm(x), over: at 3, holds: always, bound: 2";
    assert_verdict(&verified(&theorem("x = if(pick(1e9) == 1, 9*x, x)", claim, ""), ""), "holds", "too rare");
}

#[test]
fn a_bad_count_in_a_sum_is_bad_input() {
    let claim = "measure: 'sum(1 for j in 1..1/(2 - k))', over: max 0..3, holds: always, bound: 9";
    assert_refused(&run_on(theorem("x = x", claim, ""), "verify t.yaml"), &["is inf"]);
}

#[test]
fn a_second_derivative_at_a_kink_neither_passes_nor_accuses() {
    for claim in ["measure: curvature(x), bound: 1", "measure: 1, bound: curvature(x)"] {
        for run in ["claim: {", "method: {step: x = x}\nclaim: {over: at 1, holds: always, "] {
            let yaml =
                format!("id: t\n{run}{claim}}}\nchecks: [{{problem: {{family: formula, f: norm(x), x0: [0]}}}}]");
            assert_verdict(&verified(&yaml, ""), "undecided", "");
        }
    }
}

#[test]
fn a_lemmas_witness_has_its_sides_as_they_are_written() {
    let row = verified("id: t\nclaim: {measure: 0, bound: 1}\nproof: {line: 2 >= 3}", "");
    let witness = &row["proof"][0]["witness"];
    assert_eq!([&witness["left"], &witness["right"]].map(Value::as_f64), [Some(2.0), Some(3.0)]);
}

#[test]
fn a_lemmas_line_with_continuous_noise_is_sampled() {
    let yaml = |line: &str| {
        format!(
            "id: t\nclaim: {{measure: 0, bound: 1}}\nproof: {{line: '{line}'}}\n\
             checks: [{{problem: {{family: separable, shape: quadratic, x0: [0], noise: {{kind: gaussian, sigma: 1}}}}}}]"
        )
    };
    for (line, verdict) in [
        ("E(norm(sample(x))^2) <= 0.7", "violated"),
        ("norm(sample(x)) <= 2", "violated"),
        ("E(norm(sample(x))) <= 1", "holds"),
    ] {
        assert_verdict(&verified(&yaml(line), ""), verdict, "");
    }
}

#[test]
fn a_line_is_not_claimed_for_a_step_that_the_conditions_do_not_cover() {
    let rest = "parameters: {eps: {type: positive, default: 0.2}, h: {type: positive, default: 0.4}}\n\
                define: {T: ceil(1/eps)}\nrequire: [h*T <= 2]\nproof: {line: next(f(x)) <= f(x)}";
    let yaml = theorem("x = x - (k + 1)*h*grad(x)", "measure: 0, over: at T, holds: always, bound: 1", rest);
    assert_verdict(&verified(&yaml, ""), "holds", "");
}

#[test]
fn a_constant_at_a_tie_is_one_number_in_the_lanes() {
    let claim = "measure: 'x[1]', over: at 1, holds: always, bound: 1";
    assert_verdict(&verified(&theorem("x = x + if(sqrt(2) > sqrt(2), k + 1, 0)", claim, ""), ""), "holds", "");
}

#[test]
fn a_line_that_fails_after_doubles_have_stalled_is_found() {
    // The left side is 0.25^k, which passes the right one at k = 207.
    let line = "proof: {line: 'norm(x - 2)^2 <= 1e20*0.2^k'}";
    let yaml = theorem("x = (x + 2)/2", "measure: 0, over: at 300, holds: always, bound: 1", line);
    assert_verdict(&verified(&yaml, ""), "violated", "step 207");
}

#[test]
fn a_tie_in_a_guard_is_found_on_any_listed_run() {
    let line = "proof: {line: 'x[1] < 1.3 or x[1] > 1.3 or 1 <= 0'}";
    let yaml = theorem("x = x + 0.1*(pick(2) - 1)", "measure: 0, over: at 3, holds: always, bound: 1", line);
    assert_verdict(&verified(&yaml, ""), "violated", "run 8");
}

#[test]
fn a_cancellation_inside_a_long_runs_step_does_not_pass_in_silence() {
    let claim = "measure: 'x[1]', over: at 2e7, holds: always, bound: 9";
    assert_verdict(
        &verified(&theorem("x = ((x + 1e20) + 1) - 1e20", claim, ""), ""),
        "holds",
        "no replay within the budget",
    );
}

#[test]
fn sides_that_agree_to_forty_digits_are_told_apart() {
    assert_verdict(&verified("id: t\nclaim: {measure: cos(1e-10), bound: 1 - 1e-20/2}", ""), "violated", "");
    let claim = "measure: 'sqrt(2*x[1]) + 1e-40', over: at 1, holds: always, bound: sqrt(2)";
    let yaml = theorem("x = x", claim, "");
    assert_verdict(&verified(&yaml, ""), "violated", "");
}
