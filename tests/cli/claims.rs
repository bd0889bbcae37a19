//! Means at each step, bounds that depend on the run, have `O(..)` in them or are left out, and fixed parameters.

use boundcheck::api;
use serde_json::Value;

use crate::run::{assert_near, assert_refused, assert_verdict, run_in, run_on, verified};

const EACH: &str = "in expectation at each step";
/// All 8 runs of three steps are listed, and the million of twenty are sampled.
const LISTED: &str = "T=3";
const SAMPLED: &str = "T=20";

/// At each step `s` is a fresh fair coin, 0 or 2, `total` adds these up, and `half` halves.
fn coins(measure: &str, over: &str, holds: &str, bound: &str) -> String {
    let bound = if bound.is_empty() { String::new() } else { format!("  bound: '{bound}'\n") };
    format!(
        "id: t\nparameters: {{T: {{type: count}}, c: {{type: real, default: 1}}}}\n\
         method: {{init: s = 0; total = 0; half = 1, step: s = 2*pick(2) - 2; total = total + s; half = half/2}}\n\
         claim:\n  measure: '{measure}'\n  over: {over}\n  holds: {holds}\n{bound}"
    )
}

/// The same with `s` always 2.
fn steady(measure: &str, over: &str, bound: &str) -> String {
    coins(measure, over, "always", bound).replace("2*pick(2) - 2", "2")
}

/// Gradient descent that halves x on x^2/2, from 1, so that f is 4^-k/2.
fn descent(bound: &str) -> String {
    format!(
        "id: t\nassume: [smooth, convex, minimizer]\n\
         parameters: {{T: {{type: count}}, h: {{type: positive, default: 1/(2*L)}}}}\n\
         method: {{step: x = x - h*grad(x)}}\n\
         claim: {{measure: f(x) - fstar, over: at T, holds: always, {bound}}}\n\
         checks: [{{problem: {{family: quadratic, matrices: [[[1]]], x0: [1]}}, parameters: {{T: 3}}}}]\n"
    )
}

#[test]
fn the_least_mean_can_break_a_bound_that_the_mean_of_the_least_meets() {
    // Every step has mean 1. A run's least is 0 unless all its coins are 2.
    for (length, mean_of_least) in [(LISTED, Some(0.25)), (SAMPLED, None)] {
        let row = |holds, bound| verified(&coins("abs(s)", "min 1..T", holds, bound), length);
        assert_verdict(&row("in expectation", "1/2"), "holds", "");
        mean_of_least.iter().for_each(|&mean| assert_near(&row("in expectation", "1/2")["measured"], mean, 0.0));
        assert_verdict(&row(EACH, "1/2"), "violated", "every step");
        assert_verdict(&row(EACH, "1.3"), "holds", "");
        assert_near(&row(EACH, "1.3")["measured"], 1.0, if length == LISTED { 0.0 } else { 0.1 });
    }
}

#[test]
fn the_greatest_mean_can_meet_a_bound_that_the_mean_of_the_greatest_breaks() {
    for length in [LISTED, SAMPLED] {
        let row = |holds, bound| verified(&coins("abs(s)", "max 1..T", holds, bound), length);
        assert_verdict(&row("in expectation", "1.3"), "violated", "");
        assert_verdict(&row(EACH, "1.3"), "holds", "");
        assert_verdict(&row(EACH, "0.7"), "violated", "at step");
    }
}

#[test]
fn one_step_decides_a_least_or_a_greatest_mean() {
    // The mean is 1, but at step 2 it is `at_two`.
    for length in [LISTED, SAMPLED] {
        let row = |at_two: &str, over, bound| {
            verified(&coins(&format!("abs(s)*if(k == 2, {at_two}, 1)"), over, EACH, bound), length)
        };
        assert_verdict(&row("1/4", "min 1..T", "1/2"), "holds", "");
        assert_near(&row("1/4", "min 1..T", "1/2")["measured"], 0.25, 0.1);
        assert_verdict(&row("4", "max 1..T", "2"), "violated", "at step 2");
        assert_near(&row("4", "max 1..T", "2")["measured"], 4.0, 0.1);
        assert_verdict(&row("4", "max 3..T", "2"), "holds", "");
    }
}

#[test]
fn a_tight_claim_at_each_step_is_settled_only_if_it_is_listed() {
    for over in ["min 1..T", "max 1..T"] {
        let row = |bound, flags| verified(&coins("abs(s)", over, EACH, bound), flags);
        assert_verdict(&row("1", LISTED), "holds", "all 8 possible runs");
        assert_verdict(&row("1 - 1e-30", LISTED), "violated", "exact mean");
        assert_verdict(&row("1", "T=20 --runs 4096"), "undecided", "too near");
        assert_verdict(&row("9", "T=20 --runs 100"), "undecided", "at least 1000");
    }
}

#[test]
fn listed_means_are_weighted_by_their_probabilities() {
    // The spike's square is 3 with probability 1/4, and else 1/3. So its fourth power has mean 7/3.
    let yaml = |bound| {
        format!(
            "id: t\nmethod: {{init: g = 0*x, step: g = sample(x) - grad(x)}}\n\
             claim: {{measure: norm(g)^4*k, over: max 1..2, holds: {EACH}, bound: {bound}}}\n\
             checks: [{{problem: {{family: quadratic, matrices: [[[1]]], x0: [1], \
             noise: {{kind: spike, sigma: 1, q: 1/4}}}}}}]"
        )
    };
    assert_near(&verified(&yaml("99"), "")["measured"], 14.0 / 3.0, 1e-14);
    assert_verdict(&verified(&yaml("14/3"), ""), "holds", "possible runs");
    assert_verdict(&verified(&yaml("4.66"), ""), "violated", "at step 2");
}

#[test]
fn other_reductions_commute_with_the_mean() {
    for (over, bound) in [("mean 1..T", "1.2"), ("mean 1..T", "0.8"), ("sum 1..T", "2*T"), ("at T", "1/2")] {
        for length in [LISTED, SAMPLED] {
            let [each, plain] =
                [EACH, "in expectation"].map(|holds| verified(&coins("abs(s)", over, holds, bound), length));
            assert_eq!(each, plain);
        }
    }
}

#[test]
fn means_at_each_step_admit_what_they_cannot_judge() {
    assert_verdict(&verified(&coins("s", "min 1..T", EACH, "1/2"), SAMPLED), "undecided", "sound test");
    for length in [LISTED, SAMPLED] {
        let row = verified(&coins("if(k == 2, exp(400*s), 0)", "min 1..T", EACH, "1"), length);
        assert_verdict(&row, "undecided", "overflowed");
    }
    assert_refused(&run_on(coins("s", "min 1..T", EACH, "1"), "verify t.yaml T=200001"), &["at most 200000 steps"]);
}

#[test]
fn replays_judge_means_below_the_range_of_doubles() {
    for length in [LISTED, SAMPLED] {
        let row = |bound| verified(&coins("abs(s)*1e-400", "min 1..T", EACH, bound), length);
        assert_verdict(&row("0.5e-400"), "violated", "every step");
        assert_verdict(&row("1.5e-400"), "holds", "");
    }
}

#[test]
fn each_run_meets_its_own_bound_with_a_probability() {
    // The total is above the bound just if the last coin is 2. No one number for the bound gives that.
    for length in [LISTED, SAMPLED] {
        let row = |holds| verified(&coins("total", "at T", holds, "total - s + 1"), length);
        let (met, broken) = (row("with probability 0.4"), row("with probability 0.6"));
        assert_verdict(&met, "holds", "");
        assert_verdict(&broken, "violated", "");
        assert_near(&met["slack"], 1.0, 0.0);
        assert_near(&broken["slack"], -1.0, 0.0);
    }
    assert_verdict(&verified(&coins("total", "at T", "with probability 1/2", "total - s + 1"), LISTED), "holds", "");
}

#[test]
fn the_mean_of_a_bound_that_varies_is_exact_over_listed_outcomes() {
    // The total of three coins has mean 3 and variance 3.
    let row = |bound| verified(&coins("total^2", "at T", "in expectation", bound), LISTED);
    assert_verdict(&row("4*total"), "holds", "");
    assert_near(&row("5*total")["bound"], 15.0, 0.0);
    assert_near(&row("5*total")["measured"], 12.0, 0.0);
    assert_verdict(&row("(4 - 1e-30)*total"), "violated", "exact expectation");
    assert_verdict(&verified(&coins("total", "min 1..T", EACH, "total/3"), LISTED), "holds", "");
    assert_verdict(&verified(&coins("total", "min 1..T", EACH, "total/3.1"), LISTED), "violated", "");
}

#[test]
fn a_sampled_mean_breaks_a_bound_that_varies_only_above_a_floor() {
    for (over, holds) in [("at T", "in expectation"), ("min 1..T", EACH), ("max 1..T", EACH)] {
        let row = |bound| verified(&coins("abs(s)", over, holds, bound), SAMPLED);
        assert_verdict(&row("total/10"), "holds", "t interval");
        assert_near(&row("total/10")["bound"], 2.0, 0.03);
        assert_verdict(&row("min(total, 40)/40"), "violated", "distribution-free");
        assert_verdict(&row("total/40"), "undecided", "floor under the measure less the bound");
        assert_verdict(&row("10/k"), "violated", "distribution-free");
        assert_verdict(&row("30/k"), "holds", "");
        // Half of the seeds start with a run whose sides are both 0.
        for seed in (0..4).filter(|_| over == "at T") {
            let row = verified(&coins("abs(s)", over, holds, "2*s"), &format!("{SAMPLED} --seed {seed}"));
            assert_verdict(&row, "holds", "t interval");
        }
    }
}

#[test]
fn the_interval_is_on_the_difference_of_the_sides() {
    let row = |bound| verified(&coins("total", "at T", "in expectation", bound), "T=20 --runs 2048");
    assert_verdict(&row("total + s/100"), "holds", "");
    assert_verdict(&row("total*(1 - 1e-30)"), "undecided", "");
}

#[test]
fn a_bound_that_doubles_lose_is_no_pass() {
    // The first is 1/2, by way of an overflow on half of the runs. The second is undefined on those.
    for bound in ["if(s == 0, 1/2, log(exp(400*s))/1600)", "if(s == 0, 9, (s - 2)/(s - 2))"] {
        for (over, holds) in [("at T", "in expectation"), ("at T", "with probability 0.6"), ("min 1..T", EACH)] {
            for length in [LISTED, "T=13 --runs 1024"] {
                let row = verified(&coins("1 + 0*s", over, holds, bound), length);
                assert_ne!(row["verdict"], "holds", "{bound} {holds} {length}");
            }
        }
    }
}

#[test]
fn a_claim_with_no_bound_is_measured_and_undecided() {
    for (over, holds, measured) in [
        ("at T", "always", 6.0),
        ("at T", "in expectation", 3.0),
        ("at T", "with probability 0.8", 4.0),
        ("min 2..T", EACH, 2.0),
    ] {
        let ran = run_on(coins("total", over, holds, ""), "verify t.yaml T=3 --format json");
        let row = ran.row();
        assert_verdict(&row, "undecided", "no bound");
        assert_near(&row["measured"], measured, 0.0);
        assert!(ran.code == 4 && row["vacuous"] == false, "{row}");
        assert!(["bound", "ratio", "slack", "least_constant"].iter().all(|field| row[field].is_null()), "{row}");
    }
    assert_near(&verified(&coins("s", "at T", "always", ""), SAMPLED)["measured"], 2.0, 0.0);
    assert_near(&verified(&coins("total", "at T", "in expectation", ""), SAMPLED)["measured"], 20.0, 0.03);
    assert_near(&verified(&steady("(1 + half) - 1", "at T", ""), "T=70")["measured"], 0.5f64.powi(70), 1e-12);
    let with_a_line = |line| verified(&(steady("s", "at T", "") + line), LISTED);
    assert_verdict(&with_a_line("proof: {line: total <= 5}"), "violated", "line");
    assert_eq!(with_a_line("proof: {line: total <= 6}")["proof"][0]["verdict"], "holds");
}

#[test]
fn every_command_takes_a_claim_with_no_bound() {
    let yaml = descent("");
    assert!(run_on(&yaml, "show t.yaml").stdout.contains("with no bound"));
    assert!(run_on(&yaml, "show t.yaml --format latex").stdout.contains("No bound is claimed"));
    assert!(run_on(&yaml, "compute t.yaml T=3 L=1").stdout.contains("the claim leaves it out"));
    let row = run_on(&yaml, "compute t.yaml T=3 L=1 --format json").row();
    assert!(row["bound"].is_null() && row["bound_formula"].is_null() && row["admissible"] == true, "{row}");
    assert_refused(&run_on(&yaml, "compute t.yaml L=1 --target 0.1"), &["needs a bound"]);
    let searched = run_on(&yaml, "refute t.yaml --trials 100");
    assert!(searched.code == 4 && searched.stdout.contains("no bound to break"), "{}", searched.stdout);
}

#[test]
fn rounding_does_not_pass_for_a_hidden_constant() {
    // SAGA meets this bound with the constant 1. In doubles its table keeps an error of about 1e-15.
    let yaml = "id: t\nextends: saga\nclaim: {bound: 'O(q^T * (R^2 + 2*m*h*q*Delta))'}\nproof: null\nchecks:\n\
                - problem: {family: quadratic, matrices: [[[0.02]], [[1]], [[1]], [[1]]], x0: [1], \
                centers: [-2550.3, 17.002, 17.002, 17.002]}\n  parameters: {T: 60000}";
    let row = verified(yaml, "--runs 32");
    assert!(row["verdict"] == "undecided" || row["least_constant"].as_f64().unwrap() <= 1.0, "{row:#}");
}

#[test]
fn a_bound_with_o_is_not_refuted_and_has_a_least_constant() {
    // After three steps f is 1/128, and L and R are 1.
    for (bound, least) in [
        ("O(L*R^2/T)", 3.0 / 128.0),
        ("O(1e-9/T)", 3e9 / 128.0),
        ("1/256 + O(1/T)", 3.0 / 256.0),
        ("O(1/T) - 1", 3.0 * 129.0 / 128.0),
        ("1 + O(1/T)", 0.0),
        ("2*(O(1) - 1/2)/T + L*O(1/T)", 1.0 / 128.0 + 1.0 / 3.0),
    ] {
        let ran = run_on(descent(&format!("bound: {bound}")), "verify t.yaml --format json");
        assert_verdict(&ran.row(), "not-refuted", "");
        assert!(ran.code == 0 && ran.row()["expected"] == "not-refuted");
        assert_near(&ran.row()["least_constant"], least, 1e-9);
    }
    for (bound, flags) in [("bound: Olog(1/T)", ""), ("bound: O(1/T) + Olog(1/T)", ""), ("bound: O(1/T)", "T=1")] {
        let row = verified(&descent(bound), flags);
        assert!(row["verdict"] == "not-refuted" && row["least_constant"].is_null(), "{row}");
    }
    assert_eq!(verified(&descent("bound: 1"), "").get("least_constant"), Some(&Value::Null));
}

#[test]
fn the_least_constant_is_that_of_the_kind_of_claim() {
    // The total of three coins is 0, 2, 4 or 6, with probabilities 1/8, 3/8, 3/8 and 1/8.
    for (over, holds, bound, least) in [
        ("at T", "always", "O(T)", 2.0),
        ("at T", "in expectation", "1 + O(4)", 0.5),
        ("at T", "with probability 0.8", "O(8)", 0.5),
        ("min 2..T", EACH, "O(4)", 0.5),
        ("at T", "always", "O(total^2 + 1)", 0.4),
        ("at T", "with probability 0.3", "O(total^2 + 1)", 4.0 / 17.0),
        ("at T", "in expectation", "s + O(total^2)", 1.0 / 6.0),
        ("max 1..2 + 1", EACH, "s + O(total^2)", 1.0 / 6.0),
    ] {
        let row = verified(&coins("total", over, holds, bound), LISTED);
        assert_verdict(&row, "not-refuted", "");
        assert_near(&row["least_constant"], least, 1e-12);
    }
    // That of twenty has mean 20 and variance 20.
    for (over, holds, bound, least) in [
        ("at T", "in expectation", "O(T)", 1.0),
        ("at T", "in expectation", "10*s + O(total^2)", 10.0 / 420.0),
        ("at T", "always", "total - s + O(s + 2)", 0.5),
        ("at T", "with probability 0.9", "total - s + O(s + 2)", 0.5),
        ("min 10..T", EACH, "O(total)", 0.5),
    ] {
        assert_near(&verified(&coins("total", over, holds, bound), SAMPLED)["least_constant"], least, 0.06);
    }
}

#[test]
fn the_least_constant_survives_the_range_of_doubles() {
    assert_near(&verified(&steady("3*half", "at T", "O(2^-T)"), "T=1500")["least_constant"], 3.0, 1e-12);
    assert_near(&verified(&steady("1 + 3*half", "at T", "1 + O(half)"), "T=80")["least_constant"], 3.0, 1e-12);
    let sampled = verified(&coins("s*1e-400", "mean 1..T", "in expectation", "O(1e-400)"), SAMPLED);
    assert_near(&sampled["least_constant"], 1.0, 0.05);
}

#[test]
fn a_bound_with_o_can_still_fail_to_pass() {
    assert_verdict(&verified(&steady("exp(total^2)", "at T", "O(1)"), SAMPLED), "undecided", "overflowed");
    assert_verdict(&verified(&steady("s", "at T", "1 + O(c)"), "T=3 c=0"), "undecided", "no constant would do");
    assert_near(&verified(&steady("s", "at T", "2 + O(c)"), "T=3 c=0")["least_constant"], 0.0, 0.0);
    assert_verdict(&verified(&steady("s", "at T", "O(c/c)"), "T=3 c=0"), "undecided", "undefined");
    let false_line =
        run_on(steady("s", "at T", "O(1)") + "proof: {line: total <= 5}", "verify t.yaml T=3 --format json");
    assert_verdict(&false_line.row(), "violated", "line");
    assert!(false_line.code == 1 && false_line.row()["claim_verdict"] == "not-refuted");
    let expecting =
        |verdict| run_on(steady("s", "at T", "O(1)") + "checks: [{expect: " + verdict + "}]", "verify t.yaml T=3");
    assert_eq!([expecting("not-refuted").code, expecting("violated").code], [0, 1]);
    assert_refused(&expecting("holds"), &["never has the verdict", "not-refuted"]);
}

#[test]
fn o_stands_only_as_a_summand_or_a_positive_factor() {
    for (bound, words) in [
        ("1 - O(1)", "subtracted"),
        ("-O(1)", "negated"),
        ("-2*O(1)", "not positive"),
        ("O(1)/(-T)", "not positive"),
        ("1/O(1)", "divisor"),
        ("O(1)*O(T)", "multiplies another"),
        ("O(1 + Olog(T))", "inside another"),
        ("O(1)^2", "power"),
        ("sqrt(O(1))", "inside a function"),
        ("sum(O(1) for i in 1..T)", "inside a function"),
        ("less(O(1))", "subtracted"),
        ("1/rate", "divisor"),
    ] {
        let yaml = steady("s", "at T", bound) + "define: {rate: O(1/T), less(a): 1 - a}";
        assert_refused(&run_on(yaml, "show t.yaml"), &["summand or a positive factor", words]);
    }
    for yaml in [steady("O(s)", "at T", "1"), steady("s", "at T", "1") + "proof: {line: s <= O(1)}"] {
        assert_refused(&run_on(yaml, "show t.yaml"), &["bound alone"]);
    }
    for command in ["verify", "compute"] {
        assert_refused(
            &run_on(steady("s", "at T", "c*O(1)"), &format!("{command} t.yaml T=3 c=-1")),
            &["must be positive"],
        );
    }
    for (bound, hides, words) in
        [("1", "c", "has no `O(..)`"), ("O(1)", "z", "unknown symbol"), ("O(1)", "T", "no rate")]
    {
        assert_refused(&run_on(steady("s", "at T", bound) + "  hides: [" + hides + "]", "show t.yaml"), &[words]);
    }
}

#[test]
fn o_is_followed_through_definitions_and_yields_to_a_files_own_names() {
    // The inner sum is 3, and the outer 3*(1 + 2 + 3) = 18. So the bound is 1 + 9*C.
    let defines = "define:\n  rate(a): O(sum(a*i for i in 1..T))\n  halved(b): b/2";
    let row = verified(&(steady("total", "at T", "halved(2 + rate(sum(j for j in 1..2)))") + defines), LISTED);
    assert_near(&row["least_constant"], 5.0 / 9.0, 1e-12);
    let own = steady("total", "at T", "O(1)") + "define: {O(a): 2*a}";
    assert_verdict(&verified(&own, LISTED), "violated", "");
    assert!(!run_on(&own, "show t.yaml --format latex").stdout.contains("mathcal"));
}

#[test]
fn a_lemma_may_have_o_or_no_bound() {
    let lemma =
        |bound: &str| format!("id: t\nparameters: {{a: {{type: positive}}}}\nclaim: {{measure: 'min(3*a, 7)'{bound}}}");
    assert_near(&verified(&lemma(", bound: O(a)"), "")["least_constant"], 3.0, 1e-12);
    assert_verdict(&verified(&lemma(""), ""), "undecided", "no bound");
    assert_near(&verified(&lemma(""), "")["measured"], 7.0, 0.0);
}

#[test]
fn compute_and_show_say_what_o_hides() {
    let yaml = descent("bound: O(L*R^2/T) + Olog(1/T), hides: [h]");
    let computed = run_on(&yaml, "compute t.yaml L=2 R=3 T=4 --format json").row();
    assert_near(&computed["bound"], 4.75, 0.0);
    assert!(computed["notes"].to_string().contains("taken as 1"), "{computed}");
    assert!(run_on(&yaml, "show t.yaml").stdout.contains("may depend on h"));
    let latex = run_on(&yaml, "show t.yaml --format latex").stdout;
    assert!(latex.contains("\\le \\mathcal{O}") && latex.contains("\\tilde{\\mathcal{O}}"), "{latex}");
    let shown =
        |format| run_on(coins("s", "min 1..T", EACH, "total"), &format!("show t.yaml --format {format}")).stdout;
    assert!(shown("table").contains("min over k = 1..T of E[s] <= E[total]"), "{}", shown("table"));
    assert!(shown("latex").contains("T} \\mathbb{E}\\left[ s\\right] \\le \\mathbb{E}"), "{}", shown("latex"));
}

#[test]
fn refute_attacks_the_lines_of_a_claim_with_o() {
    let false_line = run_on(
        descent("bound: O(1/T)") + "proof: {line: next(f(x)) <= f(x)}",
        "refute t.yaml --trials 2000 --format json",
    );
    assert_eq!(false_line.row()["witness"]["line"], "line");
}

#[test]
fn refute_keeps_a_fixed_parameter_at_its_default() {
    let loose = descent("bound: L*R^2/2");
    let fixed = loose.replace("default: 1/(2*L)", "default: 1/(2*L), fixed: true");
    let code = |yaml: &str, values| run_on(yaml, &format!("refute t.yaml --trials 2000 {values}")).code;
    assert_eq!([code(&loose, ""), code(&fixed, ""), code(&fixed, "h=3 L=1")], [1, 0, 1]);
    assert!(run_on(&fixed, "show t.yaml").stdout.contains("fixed in refute"));
    assert_refused(&run_on(loose.replace("default: 1/(2*L)", "fixed: true"), "show t.yaml"), &["`h`", "has none"]);
    assert_refused(&run_on(fixed.replace("true", "maybe"), "show t.yaml"), &["`true` or `false`"]);
}

#[test]
fn refute_steers_by_the_means_that_are_claimed() {
    let code = |over, holds, bound| {
        let yaml = coins("abs(s)", over, holds, bound);
        run_on(yaml, "refute t.yaml T=4 --trials 200").code
    };
    assert_eq!([code("min 1..T", "in expectation", "1/2"), code("min 1..T", EACH, "1/2")], [0, 1]);
    assert_eq!([code("max 1..T", "in expectation", "1.3"), code("max 1..T", EACH, "1.3")], [1, 0]);
    assert_eq!([code("at T", "in expectation", "total/3"), code("at T", "in expectation", "total/5")], [0, 1]);
    assert_eq!([code("at T", "with probability 0.9", "total"), code("at T", "with probability 0.9", "2 - s")], [0, 1]);
}

#[test]
fn only_explicit_bounds_on_the_same_means_are_ranked() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("p.yaml", "{family: quadratic, matrices: [[[1]]], x0: [1]}");
    let claims = [("a", EACH, "2"), ("b", EACH, "3"), ("c", EACH, "O(1)"), ("d", "in expectation", "1")];
    for (id, holds, bound) in claims {
        write(&format!("{id}.yaml"), &coins("k", "min 1..T", holds, bound).replace("id: t", &format!("id: {id}")));
    }
    let text = run_in(folder.path(), "compute a.yaml b.yaml c.yaml d.yaml T=3 --problem p.yaml").stdout;
    assert!(text.contains("Of a and b, a promises most") && text.contains("shown as 1: c."), "{text}");
}

#[test]
fn the_library_has_the_verdict_and_the_least_constant() {
    let request = api::Verify::new(api::Selection::default().yaml(descent("bound: O(1/T)")));
    let verified = api::verify(&request).unwrap();
    let row = &verified.results[0];
    assert_eq!((verified.status, row.verdict), (api::Status::Fine, api::Verdict::NotRefuted));
    assert_eq!(row.least_constant.as_ref().and_then(api::Value::to_fraction).as_deref(), Some("3/128"));
}

#[test]
fn shards_baselines_and_reports_take_every_kind_of_claim() {
    for (over, holds, bound, code) in [
        ("min 1..T", EACH, "1/2", 1),
        ("max 1..T", EACH, "total/10", 0),
        ("at T", "with probability 0.9", "total", 0),
        ("at T", "in expectation", "1/2 + Olog(total)", 0),
        ("at T", "in expectation", "s/2 + O(total)", 0),
        ("min 1..T", EACH, "", 4),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("t.yaml"), coins("abs(s)", over, holds, bound)).unwrap();
        let (run, read) = (
            |words: &str| run_in(folder.path(), words),
            |name| std::fs::read_to_string(folder.path().join(name)).unwrap(),
        );
        let verify = "verify t.yaml T=20 --runs 2048 --format json";
        let whole = run(verify);
        assert_eq!(whole.code, code, "{}{}", whole.stdout, whole.stderr);
        assert_eq!(run(&format!("{verify} --threads 1")).stdout, whole.stdout);
        for shard in 1..=2 {
            assert_eq!(run(&format!("verify t.yaml T=20 --runs 2048 --shard {shard}/2 --out {shard}.part")).code, 0);
        }
        assert_eq!(run("merge 1.part 2.part --format json").stdout, whole.stdout);
        std::fs::write(folder.path().join("old.json"), &whole.stdout).unwrap();
        assert_eq!(run(&format!("{verify} --seed 5 --baseline old.json")).code, code, "{bound}");
        assert_eq!(run(&format!("{verify} --report r.html --plot p.svg --junit j.xml")).stdout, whole.stdout);
        assert_eq!(read("j.xml").contains("<failure") || read("j.xml").contains("<error"), code != 0);
        assert_eq!(read("r.html").contains('𝒪'), bound.contains('O'));
        assert!(read("p.svg").contains("<svg") && !read("p.svg").contains("NaN"));
    }
    let sheet = run_on(steady("total", "at T", "O(T)"), "verify t.yaml T=3 --format csv").stdout;
    assert!(sheet.contains(",least_constant") && sheet.trim_end().ends_with(",2"), "{sheet}");
}
