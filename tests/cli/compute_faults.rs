//! Admissible ranges, best values and targets that sampling alone gets wrong, and inputs whose cost can explode.
//! Each file of `tests/faults/compute` and `tests/faults/growth` comes with others of its kind.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::run::{Ran, assert_near, assert_refused, run, run_on};

fn fault(name: &str, flags: &str) -> Ran {
    run(&format!("compute tests/faults/compute/{name}.yaml {flags}"))
}

/// Computes a theorem that tunes `h`, of the given type.
fn tuned(kind: &str, conditions: &str, bound: &str, flags: &str) -> Ran {
    let parameters = format!("{{h: {{type: {kind}}}, T: {{type: count, default: 10}}}}");
    let claim = format!("{{measure: 0, bound: '{bound}'}}");
    let yaml = format!("id: t\nparameters: {parameters}\ntune: h\nrequire: ['{conditions}']\nclaim: {claim}");
    run_on(yaml, &format!("compute t.yaml {flags}"))
}

/// The text that a listing has beside a label.
#[track_caller]
fn entry<'a>(ran: &'a Ran, label: &str) -> &'a str {
    let found = ran.stdout.lines().find_map(|line| line.trim().strip_prefix(label)?.strip_prefix("  "));
    found.unwrap_or_else(|| panic!("no `{label}` in {}{}", ran.stdout, ran.stderr)).trim()
}

#[track_caller]
fn best(ran: &Ran) -> &str {
    entry(ran, "best").trim_start_matches("h = ").trim_end_matches(", at the limit")
}

/// Asserts the limits of every stretch in turn. An infinite one stands for none.
#[track_caller]
fn assert_stretches(row: &Value, expected: &[[f64; 2]]) {
    let stretches = row["tune"]["stretches"].as_array().unwrap();
    assert_eq!(stretches.len(), expected.len(), "{row:#}");
    for (stretch, limits) in stretches.iter().zip(expected) {
        for (found, &limit) in [&stretch["min"], &stretch["max"]].into_iter().zip(limits) {
            if limit.is_finite() { assert_near(found, limit, 1e-14) } else { assert!(found.is_null(), "{row:#}") }
        }
    }
}

const NONE: f64 = f64::INFINITY;

#[test]
fn a_best_value_of_zero_is_zero() {
    let row = fault("best-zero", "--format json").row();
    assert_eq!(json!([row["tune"]["best"], row["bound"]]), json!([0, 1]));
    for (kind, conditions, bound) in [
        ("real", "h <= 5", "abs(h) + 1"),
        ("real", "h <= 5", "cosh(h)"),
        ("real", "h >= -3", "h^4 + 1"),
        ("real", "h <= 5", "exp(h) - h"),
        ("real", "h >= 0", "h + 1"),
        ("real", "h == 0", "h + 1"),
        ("nonnegative", "h <= 1", "sqrt(h) + 1"),
        ("count", "h <= 5", "h + 1"),
    ] {
        let row = tuned(kind, conditions, bound, "--format json").row();
        assert_eq!(json!([row["tune"]["best"], row["bound"]]), json!([0, 1]), "{bound}");
    }
    assert_eq!(best(&tuned("real", "h <= 5", "(h - 1e-30)^2 + 1", "")), "1e-30");
}

#[test]
fn an_excluded_zero_is_no_best_value() {
    for (kind, conditions) in [("positive", "h <= 1"), ("real", "h > 0"), ("real", "abs(h) > 0")] {
        let row = tuned(kind, conditions, "h^2 + 1", "--format json").row();
        assert_eq!(json!([row["tune"]["best"], row["tune"]["feasible"]]), json!([null, true]), "{conditions}");
    }
}

#[test]
fn a_hole_splits_the_range() {
    let ran = fault("hole", "");
    assert_eq!([entry(&ran, "admissible"), best(&ran)], ["h <= 0.112701 or h >= 0.887299", "1"]);
    let (row, half_width) = (fault("hole", "--format json").row(), 0.15f64.sqrt());
    assert_stretches(&row, &[[NONE, 0.5 - half_width], [0.5 + half_width, NONE]]);
    assert_eq!(json!([row["bound"], row["notes"]]), json!([2, []]));

    let bump = (2f64.ln() / 1e6).sqrt();
    let cases: [(&str, &str, &[[f64; 2]]); 8] = [
        ("positive", "h*(1 - h) <= 0.24999999", &[[NONE, 0.4999], [0.5001, NONE]]),
        ("positive", "h*(1 - h) < 0.25", &[[NONE, 0.5], [0.5, NONE]]),
        ("positive", "abs(h - 0.37) >= 1e-9", &[[NONE, 0.37 - 1e-9], [0.37 + 1e-9, NONE]]),
        ("positive", "(h - 2)*(h - 3)*(h - 4)*(h - 5) <= 0", &[[2.0, 3.0], [4.0, 5.0]]),
        ("positive", "exp(-1e6*(h - 3)^2) <= 0.5", &[[NONE, 3.0 - bump], [3.0 + bump, NONE]]),
        ("positive", "(h - 3e-20)*(h - 4e-20) >= 0", &[[NONE, 3e-20], [4e-20, NONE]]),
        ("positive", "sin(h) >= 0.5 and h <= 9", &[[PI / 6.0, 5.0 * PI / 6.0], [13.0 * PI / 6.0, 17.0 * PI / 6.0]]),
        ("count", "(h - 20)*(h - 23) >= 0", &[[NONE, 20.0], [23.0, NONE]]),
    ];
    for (kind, conditions, stretches) in cases {
        assert_stretches(&tuned(kind, conditions, "h + 1/h", "--format json").row(), stretches);
    }
}

#[test]
fn a_stretch_between_two_powers_of_ten_is_found() {
    // Here `q < 1` comes to `mu*N*h*(1 - 4*L_max*h) > 1`, whose roots are (1 +- sqrt(1 - 16*L_max/(mu*N)))/(8*L_max).
    let (row, root) = (run("compute svrg Delta=1 mu=1 L_max=3 N=60 T=3 --format json").row(), 0.2f64.sqrt());
    assert_stretches(&row, &[[(1.0 - root) / 24.0, (1.0 + root) / 24.0]]);
}

#[test]
fn the_best_value_keeps_out_of_a_hole() {
    let ran = fault("hole-at-best", "");
    assert_eq!([entry(&ran, "admissible"), best(&ran)], ["h <= 0.2 or 0.9 <= h <= 2", "0.9"]);
    assert_near(&fault("hole-at-best", "--format json").row()["bound"], 1.0 / 0.9 + 3.6, 1e-15);
    for (kind, conditions, bound, expected) in [
        ("positive", "(h - 370)*(h - 371) >= 0", "(h - 370.4)^2", "370"),
        ("positive", "h <= 0.2 or h >= 0.21", "(h - 0.206)^2", "0.21"),
        ("positive", "1/(h - 2) <= 1", "(h - 2.6)^2", "3"),
        ("real", "h^2 >= 1", "(h + 0.1)^2", "-1"),
        ("count", "mod(h, 2) == 0 and h <= 9", "(h - 5.2)^2", "6"),
    ] {
        assert_eq!(best(&tuned(kind, conditions, bound, "")), expected, "{conditions}");
    }
}

#[test]
fn a_narrow_dip_of_the_bound_is_found() {
    assert_eq!(best(&tuned("positive", "h <= 100", "min(h + 1/h, 1 + 1e9*(h - 7)^2)", "")), "7");
}

#[test]
fn a_range_that_is_only_sampled_says_so() {
    let row = tuned("positive", "sin(h) >= 0.5", "1/h + h", "--format json").row();
    assert!(row["notes"].to_string().contains("only sampled"), "{row:#}");
    for stretch in row["tune"]["stretches"].as_array().unwrap() {
        assert_near(&stretch["max"], stretch["min"].as_f64().unwrap() + 2.0 * PI / 3.0, 1e-14);
    }
}

#[test]
fn a_printed_best_value_is_admissible() {
    let ran = fault("single-point", "");
    assert_eq!([entry(&ran, "admissible"), best(&ran)], ["h = 1/3", "1/3"]);
    assert_eq!(fault("single-point", "--format json").row()["tune"]["best_fraction"], "1/3");
    assert_eq!(fault("single-point", "h=0.333334").code, 3);
    for (conditions, expected) in [
        ("(h - 1/3)^2 <= 0", "1/3"),
        ("1/3 <= h <= 1/3", "1/3"),
        ("h == 2/7 or h >= 2", "2/7"),
        ("(h - 1/7)^2*(h - 1) >= 0", "1/7"),
        ("h == 0.123456789", "0.123456789"),
        ("1/3 <= h <= 1/3 + 1e-9", "0.333333334"),
        ("h >= 1/3", "0.333334"),
        ("h > 1", "1.00001"),
    ] {
        assert_eq!(best(&tuned("positive", conditions, "h", "")), expected, "{conditions}");
        assert_eq!(tuned("positive", conditions, "h", &format!("h={expected}")).code, 0, "{conditions}");
    }
}

#[test]
fn a_lone_irrational_value_is_named_as_such() {
    for conditions in ["h^2 == 2", "h == sqrt(2)"] {
        let row = tuned("positive", conditions, "h", "--format json").row();
        assert_near(&row["bound"], 2f64.sqrt(), 1e-15);
        assert!(row["notes"].to_string().contains("irrational"), "{row:#}");
    }
}

fn reaching(conditions: &str, bound: &str, target: f64) -> Value {
    tuned("positive", conditions, bound, &format!("--target {target} --format json")).row()
}

#[test]
fn a_target_is_met_for_good() {
    assert_eq!(fault("target-log", "--target 0.1 --format json").row()["parameters"]["T"], 36);
    type Bound = fn(f64) -> f64;
    let cases: [(&str, Bound, f64); 9] = [
        ("(1 + cos(T))/sqrt(T)/h", |t| (1.0 + t.cos()) / t.sqrt(), 0.01),
        ("log(T)^2/sqrt(T)/h", |t| t.ln().powi(2) / t.sqrt(), 0.5),
        ("T*0.9^T/h", |t| t * 0.9f64.powf(t), 0.5),
        ("T/(1e6 + T^2)/h", |t| t / (1e6 + t * t), 1e-4),
        ("(2 + sin(T))/T/h", |t| (2.0 + t.sin()) / t, 0.1),
        ("(1 + mod(T, 2))/T/h", |t| (1.0 + t % 2.0) / t, 0.011),
        ("1/T/h + exp(-(T - 5000)^2)", |t| 1.0 / t + (-(t - 5000.0).powi(2)).exp(), 0.1),
        ("log(T)/(h*T) + h", |t| 2.0 * (t.ln() / t).sqrt(), 0.1),
        ("sum(1/i for i in 1..T)/T/h", |t| (t.ln() + 0.577_216 + 0.5 / t) / t, 0.1),
    ];
    for (bound, closed_form, target) in cases {
        let last_miss = (1..1_000_000).rfind(|&count| closed_form(f64::from(count)) > target).unwrap();
        assert_eq!(reaching("h <= 1", bound, target)["parameters"]["T"], last_miss + 1, "{bound}");
    }
}

#[test]
fn a_target_that_is_met_only_for_a_while_says_until_when() {
    // The roots of 1/T + T/1e4 = 0.1 are 10.1 and 989.9.
    for (conditions, bound, least, last) in
        [("h <= 1", "1/T/h + T/1e4", 11, 989), ("h <= 1 and T <= 50", "1/T/h", 10, 50)]
    {
        let row = reaching(conditions, bound, 0.1);
        assert_eq!(row["parameters"]["T"], least);
        assert_eq!(row["notes"], json!([format!("The target is met only up to T = {last}.")]));
    }
    assert_refused(&tuned("positive", "h <= 1", "1/h + 1/T", "--target 0.5"), &["no T up to 1e77"]);
}

#[test]
fn a_bound_that_equals_the_target_meets_it() {
    let row = fault("target-tie", "--target 0.1 --format json").row();
    assert_eq!(json!([row["parameters"]["T"], row["bound"]]), json!([200, 0.1]));
    for (conditions, bound, target, least) in [
        ("h <= 1", "exp(-T*log(2))/h", 0.125, 3),
        ("h <= 1", "log(8)/log(T)/h", 0.5, 64),
        ("h <= 1", "T^(-1/3)/h", 0.1, 1000),
        ("h <= 1", "1/(h*T) + h", 0.1, 400),
        ("h <= 1", "sqrt(2)/(h*T) + h*sqrt(2)", 0.1, 800),
        ("h^2 <= 2", "sqrt(2)/h/T", 0.1, 10),
        ("h <= 1/sqrt(2*T)", "1/T/h", 0.1, 200),
        ("h < 1", "1/T/h", 0.1, 11),
        ("h <= 1", "(1 + 1e-60)*sqrt(2/T)/h", 0.1, 201),
    ] {
        assert_eq!(reaching(conditions, bound, target)["parameters"]["T"], least, "{conditions}: {bound}");
    }
}

/// Entries `a0` to `a{last}` of a YAML map. From `a2` on, each combines the two before it.
fn chain(last: usize, first: &str, combine: &str, wrap: impl Fn(&str) -> String) -> String {
    let formula = |index: usize| match index {
        0 | 1 => first.to_owned(),
        _ => combine.replace('P', &format!("a{}", index - 1)).replace('Q', &format!("a{}", index - 2)),
    };
    (0..=last).map(|index| format!("  a{index}: {}\n", wrap(&formula(index)))).collect()
}

fn as_default(formula: &str) -> String {
    format!("{{type: real, default: '{formula}'}}")
}

#[test]
fn defaults_that_share_defaults_are_evaluated_once() {
    let row = run("verify tests/faults/growth/defaults.yaml --format json").row();
    // The 48th Fibonacci number.
    assert_eq!(json!([row["verdict"], row["parameters"]["a47"]]), json!(["holds", 4_807_526_976u64]));
    let with = |parameters: String| format!("id: t\nclaim: {{measure: 0, bound: a90}}\nparameters:\n{parameters}");
    let open = with(chain(90, "q", "P + Q", as_default) + "  q: {type: real}");
    assert_eq!(run_on(&open, "compute t.yaml q=1 --format json").row()["bound"], 4_660_046_610_375_530_309u64);
    let defined =
        format!("id: t\nclaim: {{measure: 0, bound: 1}}\ndefine:\n{}", chain(4900, "1", "2*P - Q + 1", str::to_owned));
    assert_eq!(run_on(defined, "compute t.yaml --format json").row()["values"]["a4900"], 1 + 4900 * 4899 / 2);
    assert_refused(&run_on(&open, "compute t.yaml"), &["needs q"]);
    assert_refused(&run_on(with(chain(90, "a90", "P + Q", as_default)), "compute t.yaml"), &["depends on itself"]);
    assert_refused(&run_on(with(chain(4000, "1", "P + Q", as_default)), "compute t.yaml"), &["4000 levels deep"]);
}

#[test]
fn a_step_is_tuned_through_long_chains() {
    let head = "id: t\ntune: h\nparameters:\n  h: {type: positive}\n  T: {type: count}\n";
    let tail = |condition| format!("require: [{condition}]\nclaim: {{measure: 0, bound: 1/(T*a60)}}");
    let conditions = chain(59, "h <= 2", "P and Q", str::to_owned) + "  a60: h\n";
    for yaml in [
        format!("{head}{}{}", chain(60, "h", "(P + Q)/2", as_default), tail("a60 <= 2")),
        format!("{head}define:\n{}{}", chain(60, "h", "(P + Q)/2", str::to_owned), tail("a60 <= 2")),
        format!("{head}define:\n{conditions}{}", tail("a59")),
    ] {
        let row = run_on(yaml, "compute t.yaml --target 0.1 --format json").row();
        assert_eq!(json!([row["tune"]["best"], row["parameters"]["T"], row["notes"]]), json!([2, 5, []]));
    }
}

/// The constants of a quadratic in 200 dimensions, whose center is `1..=200` and whose start is 0.
fn dense_constants(theorem: &str, entry: impl Fn(i32, i32) -> i32) -> Value {
    let matrix: Vec<Vec<i32>> = (1..=200).map(|i| (1..=200).map(|j| entry(i, j)).collect()).collect();
    let center: Vec<i32> = (1..=200).collect();
    let problem = json!({"family": "quadratic", "matrices": [matrix], "centers": [center], "x0": 0});
    run_on(problem.to_string(), &format!("compute {theorem} T=10 --problem t.yaml --format json")).row()["constants"]
        .take()
}

#[test]
fn dense_matrices_have_their_constants() {
    let row = run("compute gd-convex T=10 --problem tests/faults/growth/quadratic-80.yaml --format json").row();
    assert_near(&row["constants"]["R"]["value"], 80f64.sqrt(), 1e-15);
    // By power iteration in doubles.
    assert_near(&row["constants"]["L"]["value"], 89.816092350545, 1e-10);

    // The eigenvalues of min(i, j) are 1/(2 sin((2k - 1) pi/(4d + 2)))^2.
    let eigenvalue = |k: f64| (2.0 * ((2.0 * k - 1.0) * PI / 802.0).sin()).powi(-2);
    let constants = dense_constants("gd-strongly-convex", i32::min);
    assert_near(&constants["L"]["value"], eigenvalue(1.0), 1e-10);
    assert_near(&constants["mu"]["value"], eigenvalue(200.0), 1e-8);

    // The Laplacian of the complete graph is singular, and its nearest minimizer is the center less its mean.
    let constants = dense_constants("gd-convex", |i, j| 200 * i32::from(i == j) - 1);
    assert_eq!(constants["L"]["value"], 200);
    assert_near(&constants["R"]["value"], (200.0 * (200.0 * 200.0 - 1.0) / 12.0f64).sqrt(), 1e-15);
}
