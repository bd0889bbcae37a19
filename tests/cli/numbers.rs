//! The numbers and the words beside a verdict, against closed forms.

use serde_json::{Value, json};

use crate::run::{assert_near, assert_refused, assert_verdict, run_on, verified};

/// `s` is uniform on 1..=count, and `x` is noise with variance 1 if the step draws any.
pub fn theorem(count: u32, step: &str, claim: &str) -> String {
    let problem = "{family: separable, shape: quadratic, x0: [1], noise: {kind: gaussian, sigma: 1}}";
    format!(
        "id: t\nmethod: {{init: s = pick({count}), step: '{step}'}}\nclaim: {{{claim}}}\nchecks: [{{problem: {problem}}}]"
    )
}

fn on_noise(claim: &str, flags: &str) -> Value {
    verified(&theorem(1, "x = sample(0*x)", claim), flags)
}

fn ends(row: &Value) -> [f64; 2] {
    [0, 1].map(|end| row["interval"][end].as_f64().unwrap())
}

#[test]
fn the_worst_run_is_the_worst_for_its_own_bound() {
    let judge = |measure, bound| {
        verified(&theorem(40, "x = x", &format!("measure: '{measure}', over: at 1, holds: always, bound: {bound}")), "")
    };
    let row = judge("s", "2*s + 1");
    assert_eq!(json!([row["verdict"], row["measured"], row["bound"]]), json!(["holds", 40, 81]));
    assert_near(&row["mean"], 20.5, 1e-12);
    assert_eq!(judge("41 - s", "83 - 2*s")["measured"], 40);
    assert_verdict(&judge("if(s == 17, 2, 1/2)", "1"), "violated", "run 17");
}

#[test]
fn runs_near_the_bound_are_replayed_too() {
    let hidden = "1 - 1e-9 + ((if(s == 3, 2e-9, 0) + 1e8*x[1]^2) - 1e8*x[1]^2)";
    let judge = |measure: &str, bound| {
        verified(&theorem(4, "x = x", &format!("measure: '{measure}', over: at 1, holds: always, bound: {bound}")), "")
    };
    assert_verdict(&judge("1 + if(s == 3, 1e-25, 0)", "1"), "violated", "run 3");
    assert_verdict(&judge(hidden, "1"), "violated", "run 3");
    let row = judge(hidden, "1 + 2e-9");
    assert!(row["verdict"] == "holds" && row["warnings"] == json!([]), "{row:#}");
    assert_near(&row["measured"], 1.0 + 1e-9, 1e-15);
}

#[test]
fn each_reduction_is_replayed_as_itself() {
    // The measure is 0, 1, 2, 1, 0.
    for (over, value) in [("max 0..4", 2.0), ("min 1..3", 1.0), ("sum 0..4", 4.0), ("mean 1..4", 1.0), ("at 2", 2.0)] {
        for (less, verdict) in [("0", "holds"), ("1e-25", "violated")] {
            let claim = format!("measure: 2 - abs(k - 2), over: {over}, holds: always, bound: {value} - {less}");
            let row = verified(&theorem(1, "x = x", &claim), "");
            assert_eq!((row["verdict"].as_str(), row["measured"].as_f64()), (Some(verdict), Some(value)), "{over}");
        }
    }
}

#[test]
fn a_step_count_says_how_many_steps_were_needed() {
    let judge = |step, steps, bound| {
        let claim = format!("measure: norm(x), over: min 0..T, holds: always, bound: {bound}");
        verified(&format!("{}\ndefine: {{T: {steps}}}", theorem(1, step, &claim)), "")
    };
    for (steps, bound, verdict, needed) in [
        (10, "1/8", "holds", 3),
        (3, "1/8", "holds", 3),
        (2, "1/8", "violated", 3),
        (10, "1/8 - 1e-30", "holds", 4),
        (3, "1/8 - 1e-30", "violated", 4),
        (2, "2^-500", "violated", 500),
    ] {
        let row = judge("x = x/2", steps, bound);
        assert_eq!(json!([row["verdict"], row["needed"], row["steps"]]), json!([verdict, needed, steps]), "{bound}");
    }
    assert_verdict(&judge("x = -x", 1_000_000_000, "1/8"), "undecided", "which is the cap");
    assert_verdict(&judge("x = -x", 5, "1/8"), "violated", "");
}

#[test]
fn a_mean_has_its_t_interval() {
    let claim = "measure: norm(x)^2, over: at 1, holds: in expectation, bound: 2";
    let row = on_noise(claim, "--runs 16384");
    let ([low, high], mean) = (ends(&row), row["mean"].as_f64().unwrap());
    // The deviation is sqrt(2), and a normal variate exceeds 4.753 with probability 1e-6.
    assert_near(&(high - mean).into(), 4.753 * 2f64.sqrt() / 128.0, 0.06);
    assert_near(&(mean - low).into(), high - mean, 1e-9);
    assert_verdict(&on_noise(claim, "--runs 1000"), "holds", "level 1.0e-6");
    let with_proof = theorem(1, "x = sample(0*x)", claim) + "\nproof: {line: k >= 0}";
    assert_verdict(&verified(&with_proof, ""), "holds", "level 5.0e-7");
}

#[test]
fn a_bet_starts_from_the_floor_of_the_measure() {
    let judge = |over, bound| {
        on_noise(&format!("measure: norm(x)^2 + 1, over: {over} 1..4, holds: in expectation, bound: {bound}"), "")
    };
    assert_verdict(&judge("sum", 3.0), "violated", "never below 4");
    assert_verdict(&judge("mean", 2.0), "undecided", "65536 runs is too near");
    let row = judge("mean", 1.5);
    assert_verdict(&row, "violated", "distribution-free");
    assert_eq!(json!([row["runs"], row["warnings"]]), json!([2048, []]));
}

#[test]
fn replays_give_the_numbers_where_doubles_are_lost() {
    // Doubles see only 0.8 of this measure, whose mean is 1.5.
    for scale in ["1", "1e-9", "1e9"] {
        let judge = |holds, bound| {
            let measure = format!("{scale}*(0.8 + 0.35*(1 + norm(x)^2)*abs(s - 1))");
            let claim = format!("measure: {measure}, over: at 1, holds: {holds}, bound: {bound}*{scale}");
            verified(&theorem(1, "s = s + ((s + 1e17) - 1e17); x = sample(0*x)", &claim), "")
        };
        for (bound, verdict) in [(1.0, "violated"), (2.0, "holds")] {
            let row = judge("in expectation", bound);
            let ([low, high], mean) = (ends(&row), row["measured"].as_f64().unwrap());
            assert_verdict(&row, verdict, "run out of precision at step 1");
            assert!((low..high).contains(&(1.5 * scale.parse::<f64>().unwrap())), "{row:#}");
            assert_near(&(mean - low).into(), high - mean, 1e-9);
        }
        for (bound, verdict) in [(0.85, "violated"), (9.0, "holds")] {
            let row = judge("with probability 0.5", bound);
            assert_verdict(&row, verdict, "run out of precision at step 1");
            assert!(row["runs"].as_u64() < Some(200), "{row:#}");
        }
    }
}

#[test]
fn a_first_run_that_doubles_get_right_does_not_vouch_for_the_rest() {
    for face in [1, 2] {
        let step = format!("x = if(s == {face}, sample(0*x), 0*x)");
        let theorem = theorem(2, &step, "measure: f(x) - fstar, over: at 1, holds: in expectation, bound: 0.1");
        assert_verdict(&verified(&theorem.replace("x0:", "offset: 1e20, x0:"), ""), "violated", "");
    }
}

#[test]
fn a_probability_has_its_quantile_and_its_counts() {
    let judge = |probability, bound| {
        on_noise(&format!("measure: sum(x), over: at 1, holds: with probability {probability}, bound: {bound}"), "")
    };
    let row = judge(0.9, 1.281_551_565_5);
    let [low, high] = ends(&row);
    assert!(1.2 < low && low < 1.2816 && 1.2816 < high && high < 1.36, "{row:#}");
    let above: f64 = row["reason"].as_str().unwrap().split(' ').next().unwrap().parse().unwrap();
    assert_near(&above.into(), 6553.6, 0.06);
    // 0.63^32 is below the error level, but not below one look's share of it.
    assert_verdict(&judge(0.37, -99.0), "violated", "64 of the first 64 runs exceed the bound");
    let listed = verified(&theorem(10, "x = x", "measure: s, over: at 1, holds: with probability 0.7, bound: 7"), "");
    assert_eq!(json!([listed["verdict"], listed["measured"], listed["mean"]]), json!(["holds", 7, 5.5]));
    let impossible = theorem(1, "x = x", "measure: s, over: at 1, holds: with probability 1.1, bound: 7");
    assert_refused(&run_on(impossible, "verify t.yaml"), &["at most 1"]);
}

#[test]
fn the_interval_of_a_median_is_between_two_order_statistics() {
    let judge = |share: f64| {
        on_noise(&format!("measure: sum(x), over: at 1, holds: with probability {share}, bound: 9"), "--runs 64")
    };
    // Of 64 fair coins, 51 or more fall alike with probability 9.4e-7 for each face, and 50 or more with 3.5e-6.
    for (end, rank) in ends(&judge(0.5)).into_iter().zip([14.0, 51.0]) {
        assert_near(&judge((rank - 0.5) / 64.0)["measured"], end, 1e-15);
    }
}

#[test]
fn an_inadmissible_run_shows_the_measure_of_its_kind() {
    for (holds, measured) in [("always", 10.0), ("in expectation", 5.5), ("with probability 0.75", 8.0)] {
        let claim = format!("measure: s, over: at 1, holds: {holds}, bound: 99");
        let row = verified(&(theorem(10, "x = x", &claim) + "\nrequire: [1 > 2]"), "--run-anyway");
        assert_eq!(json!([row["verdict"], row["admissible"]]), json!(["not-applicable", false]));
        assert_near(&row["measured"], measured, 1e-12);
    }
}

#[test]
fn a_row_says_what_stood_in_the_way() {
    let judge = |keys: &str, measure: &str, constants: &str| {
        let problem = format!("{{family: formula, f: norm(x)^2, x0: [1], constants: {{{constants}}}}}");
        let claim = format!("claim: {{measure: {measure}, over: at 1, holds: always, bound: 9}}");
        verified(&format!("id: t\n{keys}\nmethod: {{step: x = x}}\n{claim}\nchecks: [{{problem: {problem}}}]"), "")
    };
    assert_verdict(&judge("", "norm(x - xstar)", ""), "undecided", "needs xstar");
    assert_verdict(&judge("", "f(x) - fstar", ""), "undecided", "needs fstar");
    assert_verdict(&judge("assume: [pl]", "f(x)", "mu: 1"), "undecided", "needs fstar");
    let unknown = "parameters: {h: {type: real}}\nrequire: [h > 0, 1 LIMIT]";
    let admissible = |limit| judge(&unknown.replace("LIMIT", limit), "f(x) - fstar", "")["admissible"].clone();
    assert_eq!([admissible("> 2"), admissible("< 2")], [false.into(), Value::Null]);
    let row = judge("assume: [convex]", "f(x)", "");
    assert_eq!(json!([row["rests_on"], row["admissible"]]), json!([["the assumption convex"], true]));
    assert_eq!(row["assumptions"][0]["verdict"], "holds");
    let both = judge("proof: {line: k < 0}", "f(x) + 9", "");
    assert!(both["reason"].as_str().unwrap().contains("exceeds the bound"), "{both:#}");
    assert_verdict(&judge("", "1/(k - 1)", ""), "violated", "reaches inf at step 1");
}
