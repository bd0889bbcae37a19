use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::testing::theorem;
use crate::theorem::{Shelf, catalogue};

/// What becomes of each line and then of the claim, for all values, within so many rounds of the search for each.
fn attempts(theorem: &Theorem, rounds: usize) -> Vec<Result<Proof, Obstacle>> {
    let (values, mut results) = (vec![None; theorem.symbols.len()], Vec::new());
    for target in (0..theorem.proof.len()).map(Target::Line).chain([Target::Claim]) {
        let (earlier, done) = (Vec::from_iter(results.iter().flatten().cloned()), AtomicUsize::new(0));
        results.push(prove(theorem, &values, target, &earlier, &|| done.fetch_add(1, Ordering::Relaxed) < rounds));
    }
    results
}

fn claim(yaml: &str) -> Result<Proof, Obstacle> {
    attempts(&theorem(yaml), 300).pop().unwrap()
}

fn builtin(id: &str) -> Theorem {
    catalogue().unwrap().into_iter().find(|own| own.id() == id).unwrap()
}

#[test]
fn theorem_3_1_is_proved_for_all_values_and_every_step() {
    assert!(attempts(&builtin("clip-sgd"), usize::MAX).iter().all(Result::is_ok));
}

#[test]
fn a_line_about_one_state_serves_at_the_end() {
    let file = |bound| {
        format!(
            "id: t\nparameters: {{T: {{type: count}}}}\nmethod: {{init: s = 1; w = 1, step: s = s*w/(w + 2); w = w + 2}}\n\
             claim: {{measure: s, over: at T, holds: always, bound: {bound}}}\n\
             proof: {{grows: 2*k + 1 <= w, falls: next(s*w) <= s*w}}"
        )
    };
    assert!(claim(&file("1/(2*T + 1)")).is_ok() && claim(&file("1/(2.001*T + 1)")).is_err());
}

#[test]
fn a_claim_is_lost_with_any_part_that_it_needs() {
    for (id, part, instead) in [
        ("subgradient", "gamma^2*h/2\n", "gamma^2*h/2 - 1e-9*h\n"),
        ("subgradient", "R^2/(2*(T + 1)*h)", "R^2/(2*(T + 2)*h)"),
        ("subgradient", "min 0..T", "at T"),
        ("subgradient", "min 0..T", "min 1..T"),
        ("subgradient", "min 0..T", "sum 0..T"),
        ("subgradient", " convex,", ""),
        ("sgd-nonconvex", "holds: in expectation", "holds: always"),
        ("sgd-nonconvex", "holds: in expectation", "holds: with probability 1/2"),
        ("sgd-nonconvex", "  - T >= 1\n", ""),
        ("sgd-nonconvex", "x - h * sample(x)", "x - h * normalize(sample(x))"),
        ("gd-pl", "  - h <= 1/L\n", "  - h <= 2/L\n"),
        ("gd-pl", "(1 - h*mu)^T", "(1 - h*mu)^(T + 1)"),
        ("forward-step", "strongly-monotone, lipschitz", "strongly-monotone, lipschitz, regularizer"),
        ("normalized-gd", "L*h/2\n", "L*h/2.001\n"),
        ("gd-nonconvex", "ceil(2*b*Delta/eps)", "ceil(b*Delta/eps/2)"),
        ("descent-lemma", "L/2 *", "0.4999*L *"),
    ] {
        let yaml = builtin(id).yaml;
        assert!(claim(&yaml).is_ok() && yaml.contains(part), "{id}: {part}");
        assert!(claim(&yaml.replace(part, instead)).is_err(), "{id}: {instead}");
    }
}

#[test]
fn nothing_that_is_known_to_be_false_is_proved() {
    for theorem in catalogue().unwrap().iter().filter(|own| Shelf::of(own) == Shelf::KnownFalse) {
        assert!(attempts(theorem, 60).iter().any(Result::is_err), "{}", theorem.id());
    }
}

#[test]
fn the_end_of_a_range_counts() {
    let file = |require| {
        format!(
            "id: t\nassume: [smooth]\nrequire: [{require}]\nmethod: {{step: x = x - grad(x)/L}}\n\
             claim: {{measure: f(x), over: at 7, holds: always, bound: f(x0)}}"
        )
    };
    assert!(claim(&file("L > 0")).is_ok());
    assert!(matches!(claim(&file("")), Err(Obstacle::Undefined(formula)) if formula.contains("grad(x)/L")));
}

#[test]
fn conditions_that_no_values_meet_prove_nothing() {
    let yaml = "id: t\nparameters: {a: {type: real}, b: {type: real}}\nrequire: [a < b, b < a]\nclaim: {measure: a, bound: b - 1}";
    assert!(matches!(claim(yaml), Err(Obstacle::Refused(Refusal::Inadmissible))));
}

#[test]
fn a_probability_follows_from_a_mean_by_markov() {
    let yaml = builtin("sgd-nonconvex").yaml.replace("holds: in expectation", "holds: with probability 3/4");
    let scaled = |factor| claim(&yaml.replace("  bound: (", &format!("  bound: {factor}*(")));
    assert!(scaled(4.0).is_ok() && scaled(3.9).is_err());
}

#[test]
fn the_constant_of_an_order_is_found() {
    let yaml = builtin("subgradient").yaml;
    let with = |bound| claim(&yaml.replace("bound: R^2/(2*(T + 1)*h) + gamma^2*h/2", bound));
    let proof = with("bound: O(R^2/(8*(T + 1)*h) + gamma^2*h/8)").unwrap();
    assert_eq!(proof.derivation().plan.constant, Some(4.into()));
    assert!(with("bound: O(R^2/((T + 1)*h))").is_err());
}

#[test]
fn a_variable_may_be_infinite() {
    let file = |value| {
        format!(
            "id: t\nassume: [smooth]\nparameters: {{T: {{type: count}}}}\nmethod: {{init: a = 0, step: 'a = {value}'}}\n\
             claim: {{measure: 0, over: at T, holds: always, bound: 0}}\nproof: {{line: a < a + 1}}"
        )
    };
    let line = |value| attempts(&theorem(&file(value)), 300).remove(0);
    assert!(line("norm(grad(x))").is_ok());
    assert!(matches!(line("1/norm(grad(x))"), Err(Obstacle::Undefined(_))));
}

#[test]
fn a_fixed_parameter_is_free_too() {
    let file = |mark| {
        format!(
            "id: t\nparameters: {{a: {{type: positive}}, c: {{type: positive, default: 1, {mark}: true}}}}\nclaim: {{measure: c*a, bound: a}}"
        )
    };
    assert!(claim(&file("fixed")).is_err() && claim(&file("unnamed")).is_ok());
}
