use proptest::prelude::*;

use crate::exact::{Real, Side};
use crate::testing::{number, seeded, setting, theorem};
use crate::theorem::{Theorem, builtin};

fn with_conditions(kind: &str, conditions: &str, bound: &str) -> Theorem {
    theorem(&format!(
        "id: t\nparameters: {{h: {{type: {kind}}}, a: {{type: positive}}}}\ntune: h\nrequire: {conditions}\nclaim: {{measure: 0, bound: '{bound}'}}"
    ))
}

fn positive() -> impl Strategy<Value = String> {
    (1..99_999u32, -40..40i32).prop_map(|(digits, exponent)| format!("{digits}e{exponent}"))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_printed_step_is_admissible_and_nearly_the_limit(a in positive(), b in positive(), digits in 1..25u32) {
        let cases = [
            (builtin("clip-sgd").unwrap(), format!("L0={a} L1={b} c1=0.7 c2=0.3 Delta={b} eta={a} T=77")),
            (builtin("clip-igc").unwrap(), format!("L0={a} L1={b} c1=0.7 c2=0.3 Delta=3 eta=7 T=77 m=3 G={a}")),
            (builtin("gd-nonconvex").unwrap(), format!("L={a}/7 Delta={b} eps=0.1")),
            (with_conditions("positive", "[h*a < 2]", "1/h"), format!("a={a}")),
            (with_conditions("positive", "['1 < h^2*a < 3']", "h"), format!("a={a}")),
        ];
        for (theorem, values) in &cases {
            let tuning = setting(theorem, None, values).tuning(digits.max(17)).unwrap().unwrap();
            let admits = |step: &str| {
                let conditions = setting(theorem, None, &format!("{values} {}={step}", tuning.name)).conditions().unwrap();
                conditions.iter().all(|condition| condition.holds != Some(false))
            };
            let (best, digits) = (tuning.best.clone().unwrap(), digits.max(2));
            prop_assert!(admits(&tuning.written(&best, digits)));
            for (limit, side, beyond) in [(&tuning.min, Side::Up, "0.999999999999"), (&tuning.max, Side::Down, "1.000000000001")] {
                if let Some(limit) = limit {
                    prop_assert!(admits(&Real::from(limit).rounded(digits, side)));
                    prop_assert!(!admits(&(number(beyond) * limit).to_string()));
                }
            }
        }
    }
}

#[test]
fn limits_and_best_values_match_closed_forms() {
    let cases = [
        ("positive", "[a <= 1/h]", "1/h", None, Some("1/36"), "1/36"),
        ("positive", "['(h - 37)^2 <= 1/4']", "h", Some("36.5"), Some("37.5"), "36.5"),
        ("positive", "[]", "max(abs(1 - h), abs(1 - h*a))", None, None, "2/37"),
        ("positive", "[h == 1/a]", "h", Some("1/36"), Some("1/36"), "1/36"),
        ("real", "[h <= -a]", "(h + 50)^2", None, Some("-36"), "-50"),
        ("count", "[h^2 <= 20*a]", "h + 200/h", None, Some("26"), "14"),
        ("fraction", "[]", "1/h + 4/(1 - h)", None, None, "1/3"),
    ];
    for (kind, conditions, bound, min, max, best) in cases {
        let tuning = setting(&with_conditions(kind, conditions, bound), None, "a=36").tuning(17).unwrap().unwrap();
        assert_eq!(
            (tuning.min, tuning.max, tuning.best),
            (min.map(number), max.map(number), Some(number(best))),
            "{conditions} {bound}"
        );
    }
}

#[test]
fn contradictory_conditions_admit_nothing() {
    let theorem = with_conditions("positive", "[h >= 2*a, h <= a]", "h");
    assert_eq!(setting(&theorem, None, "a=1").compute(17).unwrap().admissible, Some(false));
}

#[test]
fn the_best_scale_may_lie_at_a_jump() {
    let theorem = builtin("2.2").unwrap();
    let tuning = setting(&theorem, None, "L=3 Delta=1 b0=7 eps=0.01").tuning(17).unwrap().unwrap();
    assert_eq!(tuning.best, Some(number("7/3")));
}

#[test]
fn a_target_gives_the_least_steps() {
    // With the best step the bound is 2*sqrt(120/(T + 1)), which is 1/10 at T + 1 = 48000.
    let theorem = builtin("3.1").unwrap();
    let mut setting = setting(&theorem, None, "L0=1 L1=1 c1=0.5 c2=0.5 eta=1 Delta=10");
    setting.reach_target(&number("0.1")).unwrap();
    assert_eq!(setting.get(theorem.symbol("T").unwrap()), Some(&number("47999")));
}
