//! Each rule behind a verdict, with a case on either side of it.

use crate::calibration::CLAIMS;
use crate::run::{assert_near, assert_verdict, run_on, verified};

/// One step from zero lands on the noise, so the measure `x^2` has mean `sigma^2 = 1` for every kind of noise.
fn noisy(noise: &str, measure: &str, holds: &str, bound: &str) -> String {
    format!(
        "id: t\nmethod: {{step: x = x - sample(x)}}\nclaim: {{measure: '{measure}', over: at 1, holds: {holds}, bound: {bound}}}\n\
         checks: [{{problem: {{family: separable, shape: quadratic, x0: [0], noise: {{kind: {noise}, sigma: 1}}}}}}]"
    )
}

fn checking(base: &str, problem: &str, parameters: &str) -> String {
    format!("id: t\nextends: {base}\nchecks: [{{problem: {{{problem}}}, parameters: {{{parameters}}}}}]\n")
}

#[test]
fn a_sampled_expectation_has_three_verdicts() {
    let judge = |bound, flags| verified(&noisy("gaussian", "norm(x)^2", "in expectation", bound), flags);
    assert_verdict(&judge("1.1", ""), "holds", "t interval");
    assert_verdict(&judge("0.9", ""), "violated", "distribution-free");
    assert_verdict(&judge("1", ""), "undecided", "65536 runs");
    assert_verdict(&judge("5", "--runs 999"), "undecided", "at least 1000 runs");
}

#[test]
fn a_measure_of_either_sign_is_never_violated_by_a_sample() {
    assert_verdict(
        &verified(&noisy("gaussian", "x[1] + 2", "in expectation", "1"), ""),
        "undecided",
        "provably nonnegative",
    );
    assert_verdict(&verified(&noisy("gaussian", "x[1] + 2", "in expectation", "3"), ""), "holds", "");
    assert_verdict(&verified(&noisy("gaussian", "x[1] + 2", "in expectation", "2.05"), ""), "holds", "");
}

#[test]
fn listed_outcomes_settle_a_tie_and_the_smallest_excess() {
    let judge = |holds, bound| verified(&noisy("spike, q: 0.2", "norm(x)^2", holds, bound), "");
    assert_verdict(&judge("in expectation", "1"), "holds", "all 2 possible runs");
    assert_verdict(&judge("in expectation", "1 - 1e-25"), "violated", "exact expectation");
    assert_verdict(&judge("with probability 0.8", "1/4"), "holds", "");
    assert_verdict(&judge("with probability 0.8 + 1e-25", "1/4"), "violated", "exact probability");
    assert_verdict(&judge("always", "4"), "holds", "");
    assert_verdict(&judge("always", "4 - 1e-25"), "violated", "run 2");
}

#[test]
fn a_sampled_probability_has_three_verdicts() {
    // A normal number exceeds 1.2815515655 with probability 0.1.
    let judge = |probability: &str| {
        verified(&noisy("gaussian", "x[1]", &format!("with probability {probability}"), "1.2815515655"), "")
    };
    assert_verdict(&judge("0.88"), "holds", "");
    assert_verdict(&judge("0.92"), "violated", "replayed");
    assert_verdict(&judge("0.9"), "undecided", "65536 runs");
    assert_near(&judge("0.9")["measured"], 1.2816, 0.03);
}

#[test]
fn a_fragile_mean_is_flagged() {
    assert_verdict(
        &verified(&noisy("gaussian", "min(0*x[1], 1)", "in expectation", "1"), ""),
        "holds",
        "all runs agree",
    );
    assert_verdict(
        &verified(&noisy("pareto", "norm(x)^6", "in expectation", "1e12"), ""),
        "holds",
        "carry most of the mean",
    );
}

#[test]
fn given_constants_are_proved_audited_or_refuted() {
    let judge = |values| {
        verified(
            &checking("clip-igc", "family: separable, shape: cosh, weights: [[1, 3], [3, 1]], x0: [5, -3]", values),
            "eta=1 T=50",
        )
    };
    assert_eq!(judge("L0: 3, c1: 0.5")["constants"]["L0"]["basis"], "proved");
    assert_verdict(&judge("L0: 1.9"), "not-applicable", "on this problem it is 2");
    assert_verdict(&judge("Delta: 1"), "not-applicable", "Delta is given as 1");
    assert_verdict(&judge("c1: 0.867"), "holds", "the declared c1");
    assert_verdict(&judge("c1: 0.99"), "not-applicable", "the mean cosine");
    assert_verdict(&judge("c2: 0.9"), "not-applicable", "(A4) fails at run 1, step 0, component 1");
    assert_verdict(&judge("alpha: 0.01"), "not-applicable", "alpha <= 0.00656079 would do");
    let unbounded = checking("adagrad-norm", "family: separable, shape: quadratic, x0: [1]", "b0: 1, delta: 0.1, T: 9");
    assert_verdict(&verified(&unbounded, ""), "not-applicable", "no gamma exists");
}

#[test]
fn an_assumption_that_fails_late_is_found_with_its_step() {
    // The components agree until x falls below 1, which the run does after four epochs.
    let problem = "family: quadratic, matrices: [[[1]], [[1]]], centers: [1, -1], x0: [1.7]";
    let judge = |steps| verified(&checking("clip-igc", problem, &format!("eta: 2, alpha: 0.05, T: {steps}")), "");
    assert_verdict(&judge(4), "holds", "the measured c2");
    assert_eq!(judge(4)["constants"]["c2"]["basis"], "measured");
    assert_verdict(&judge(40), "not-applicable", "(A3) fails at run 1, step 6, component 1");
}

#[test]
fn a_declared_constant_is_blamed_before_the_theorem() {
    let judge = |constants: &str, change: &str| {
        let problem = format!("family: formula, f: 'dot([1, 4], x^2)/2', x0: [1, 1], constants: {{{constants}}}");
        verified(&(checking("gd-nonconvex", &problem, "eps: 0.01") + change), "")
    };
    assert_verdict(&judge("L: 4, fstar: 0", ""), "holds", "the declared L");
    assert_verdict(&judge("L: 3.9, fstar: 0", ""), "not-applicable", "the assumption smooth fails at run 1, step 0");
    assert_verdict(&judge("L: 1, fstar: 0", ""), "not-applicable", "the assumption smooth fails");
    assert_verdict(&judge("L: 4, fstar: 1", ""), "not-applicable", "bounded-below (A1) fails");
    assert_verdict(
        &judge("L: 4, fstar: 0", "define: {T: 2}"),
        "undecided",
        "the claim or the declared Delta or the declared L is false",
    );
    assert_near(&judge("", "")["constants"]["L"]["value"], 4.0, 1e-5);
}

#[test]
fn inequalities_under_assume_are_audited() {
    let judge = |radius: &str, bound: &str| {
        let claim = format!("claim: {{measure: norm(x), over: at 3, holds: always, bound: {bound}}}");
        let checks = "checks: [{problem: {family: separable, shape: quadratic, x0: [1]}}]";
        verified(&format!("id: t\nassume: [norm(x) <= {radius}]\nmethod: {{step: x = 2*x}}\n{claim}\n{checks}"), "")
    };
    assert_verdict(&judge("8", "8"), "holds", "");
    assert_verdict(&judge("8", "7"), "violated", "");
    assert_verdict(&judge("3", "7"), "not-applicable", "step 2");
    assert_verdict(&judge("8 - 1e-20", "7"), "not-applicable", "step 3");
}

#[test]
fn a_sampled_proof_line_is_tested() {
    let judge = |line: &str| {
        verified(&format!("{}\nproof: {{line: '{line}'}}", noisy("gaussian", "norm(x)^2", "in expectation", "2")), "")
    };
    assert_eq!(judge("E(next(norm(x)^2)) <= 1")["proof"][0]["verdict"], "holds");
    assert_verdict(&judge("E(next(norm(x)^2)) <= 0.7"), "violated", "the proof line");
    for open in ["E(next(x[1])) <= -1", "sqrt(E(next(norm(x)^2))) <= 2"] {
        let row = judge(open);
        assert_eq!((&row["verdict"], &row["proof"][0]["verdict"]), (&"holds".into(), &"undecided".into()), "{open}");
    }
}

#[test]
fn proof_points_follow_their_budget() {
    let points = |steps: u32, flags| {
        let problem = "family: separable, shape: duffing, weights: [[1, 3], [3, 1]], x0: [5, -3]";
        verified(&checking("clip-sgd", problem, &format!("eta: 1, T: {steps}")), flags)["proof"][1]["points"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(points(20, ""), 2048 * 21);
    assert_eq!(points(2000, "--runs 64 --proof-points all"), 64 * 2001);
    // The first run adds its first and last four steps, of which the sample has step 0 already.
    assert_eq!(points(2000, "--proof-points 640"), 640 + 7);
    assert!((10_000..2048 * 2001 / 10).contains(&points(2000, "")));
}

#[test]
fn a_lemma_keeps_given_values_and_samples_the_edges() {
    let lemma = |bound: &str, given: &str| {
        let parameters = "parameters: {a: {type: nonnegative}, b: {type: positive}}\nrequire: [a^2 + b^2 <= 1]";
        verified(
            &format!(
                "id: t\n{parameters}\nclaim: {{measure: a + b, bound: '{bound}'}}\nchecks: [{{parameters: {{{given}}}}}]"
            ),
            "",
        )
    };
    assert_verdict(&lemma("sqrt(2)", ""), "holds", "512 samples");
    assert_verdict(&lemma("1.39", ""), "violated", "");
    assert_verdict(&lemma("1.39", "a: 0.1"), "holds", "");
    assert_verdict(&lemma("if(a == 0, 0, 2)", ""), "violated", "a = 0,");
    assert_verdict(&lemma("2", "a: 1, b: 1"), "not-applicable", "");
}

#[test]
fn exit_codes_follow_expectations_and_their_order() {
    let code = |checks: &[(&str, &str)]| {
        let checks: Vec<String> =
            checks.iter().map(|(a, expect)| format!("{{parameters: {{a: {a}}}, expect: {expect}}}")).collect();
        let lemma = "id: t\nparameters: {a: {type: real}}\nrequire: [a <= 9]\nclaim: {measure: sqrt(a), bound: 2}";
        run_on(format!("{lemma}\nchecks: [{}]", checks.join(", ")), "verify t.yaml").code
    };
    let (holds, violated, inapplicable, undecided) = (("1", "holds"), ("5", "holds"), ("10", "holds"), ("-1", "holds"));
    assert_eq!([holds, violated, inapplicable, undecided].map(|check| code(&[check])), [0, 1, 3, 4]);
    assert_eq!([code(&[("5", "violated")]), code(&[("1", "violated")]), code(&[("10", "not-applicable")])], [0, 1, 0]);
    assert_eq!([code(&[undecided, inapplicable, holds]), code(&[inapplicable, violated, undecided])], [3, 1]);
}

#[test]
fn an_assumption_must_hold_wherever_an_accusation_looks() {
    let judge = |steps: u8, line: &str| {
        let claim =
            format!("claim: {{measure: 0, over: at {steps}, holds: always, bound: 1}}\nproof: {{line: '{line}'}}");
        let checks = "checks: [{problem: {family: separable, shape: quadratic, x0: [1]}}]";
        verified(&format!("id: t\nassume: ['x[1] >= 0']\nmethod: {{step: x = x - 1}}\n{claim}\n{checks}"), "")["proof"]
            [0]["verdict"]
            .clone()
    };
    assert_eq!(
        [judge(0, "next(x[1]) >= 1"), judge(1, "next(x[1]) >= 0"), judge(0, "next(next(x[1])) >= 0")],
        ["violated", "undecided", "undecided"]
    );
    let aligned_at = |point: &str| {
        let claim =
            format!("claim: {{measure: 'dot(grad({point}, 1), grad({point}))', over: at 0, holds: always, bound: -9}}");
        let checks = "checks: [{problem: {family: quadratic, matrices: [[[1]], [[1]]], centers: [1, -1], x0: [3]}}]";
        verified(&format!("id: t\nassume: [aligned]\nmethod: {{step: x = x}}\n{claim}\n{checks}"), "c1=1")["verdict"]
            .clone()
    };
    assert_eq!([aligned_at("x"), aligned_at("x - 2.5")], ["violated", "undecided"]);
}

#[test]
fn ties_that_doubles_miss_are_settled_exactly() {
    let judge = |key: &str| {
        let rest = "claim: {measure: 0, over: at 5, holds: always, bound: 1}\nchecks: [{problem: {family: separable, shape: quadratic, x0: [0.3]}}]";
        verified(&format!("id: t\n{key}\nmethod: {{step: x = x - 0.1*sign(x)}}\n{rest}"), "")
    };
    assert_verdict(&judge("assume: ['x[1] >= 0']"), "holds", "");
    assert_verdict(&judge("proof: {line: 'abs(x[1]) > 0'}"), "violated", "step 3");
}

#[test]
fn a_smooth_function_written_with_kinks_has_its_gradient() {
    for formula in ["2*max(x, 0) + 2*log1p(exp(-abs(x)))", "max(x, 0) - max(-x, 0)"] {
        let problem = format!("{{family: formula, f: 'sum({formula})', x0: [0]}}");
        assert_eq!(
            verified(
                &format!("id: t\nclaim: {{measure: sum(grad(x0)), bound: 1}}\nchecks: [{{problem: {problem}}}]"),
                ""
            )["measured"],
            1
        );
    }
}

#[test]
fn tight_claims_are_rarely_accused_and_false_ones_are_caught() {
    let alarms: usize = CLAIMS.iter().map(|claim| claim.verdicts("1", "0.1", 10).violated).sum();
    assert!(alarms <= 6, "{alarms} false alarms in 60");
    for claim in CLAIMS.iter().filter(|claim| claim.noise == "gaussian") {
        let found = claim.verdicts("1.1", "0.1", 10);
        assert_eq!((found.violated, found.undecided, found.holds), (10, 0, 0), "{}", claim.kind);
    }
}

#[test]
fn an_inequality_must_hold_where_the_method_looks_between_the_iterates() {
    // The gradient is at least 1 at both iterates, 4 and 4, but is 0 at the point between.
    let judge = |assume: &str| {
        let claim = "claim: {measure: 'x[1]', over: at 1, holds: always, bound: 3}";
        let checks = "checks: [{problem: {family: separable, shape: quadratic, x0: [4]}}]";
        let method = "method: {step: y = x - grad(x); x = x - grad(y)}";
        verified(&format!("id: t\nassume: [{assume}]\n{method}\n{claim}\n{checks}"), "")
    };
    for failing in ["sum(grad(x)) >= 1", "sum(grad(x)) >= 1, next(sum(grad(y))) >= 0", "sum(x) >= 1"] {
        assert_verdict(&judge(failing), "not-applicable", "step 0: the left side is 0");
    }
    assert_verdict(
        &judge("sum(grad(x)) >= 1 - k/9"),
        "undecided",
        "or the assumption sum(grad(x)) >= 1 - k/9 is false",
    );
    assert_verdict(&judge("sum(grad(x)) >= 0"), "violated", "");
}

#[test]
fn an_assumption_that_seems_false_leaves_no_pass() {
    let judge = |limit: &str| {
        let theorem = noisy("gaussian", "norm(x)^2", "in expectation", "2");
        verified(&format!("{theorem}\nassume: ['E(next(x[1])) <= {limit}']"), "")
    };
    assert_verdict(&judge("0"), "holds", "");
    assert_verdict(&judge("sqrt(E(next(x[1]^2)))"), "holds", "could not be audited");
    assert_verdict(&judge("-0.5"), "undecided", "the runs meet the claim, but");
}

#[test]
fn an_undefined_bound_is_named() {
    for holds in ["always", "in expectation", "with probability at least 0.9"] {
        assert_verdict(&verified(&noisy("gaussian", "norm(x)", holds, "sqrt(log(0.1))"), ""), "undecided", "undefined");
    }
}
