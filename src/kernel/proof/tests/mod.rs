//! The checker, with no search: each rule on refutations that are written by hand.

mod axioms;
mod stated;

use rug::Rational;

use super::*;
use crate::exact::Real;
use crate::testing::{number, theorem};

fn free(theorem: &Theorem) -> Vec<Option<Rational>> {
    vec![None; theorem.symbols.len()]
}

/// The one duty of a theorem's claim, at no values.
fn duty(yaml: &str) -> Duty {
    let theorem = theorem(yaml);
    let mut duties = duties(&theorem, &free(&theorem), &Plan::whole_run(Target::Claim)).unwrap();
    assert_eq!(duties.len(), 1);
    duties.remove(0)
}

fn lemma(parameters: &str, require: &str, measure: &str, bound: &str) -> Duty {
    duty(&format!(
        "id: t\nparameters: {{{parameters}}}\nrequire: [{require}]\nclaim: {{measure: '{measure}', bound: '{bound}'}}"
    ))
}

fn times(coefficient: &str, letters: &[(Atom, i32)], facts: &[(Source, usize)]) -> Multiple {
    let facts = facts.iter().map(|&(source, place)| Citation { source, place, points: None }).collect();
    Multiple { coefficient: number(coefficient), monomial: letters.iter().copied().collect(), facts }
}

const CONTRARY: (Source, usize) = (Source::Contrary, 0);
const CONDITION: (Source, usize) = (Source::Condition, 0);
/// The first symbol that is a number.
const FIRST: Atom = Atom::Number(2);

fn sum<const N: usize>(multiples: [Multiple; N]) -> Refutation {
    Refutation::Sum(multiples.into())
}

#[test]
fn a_remainder_must_be_a_sum_of_squares() {
    let check = |factor: &str| {
        let duty =
            lemma("u: {type: vector}, v: {type: vector}", "", &format!("{factor}*dot(u, v)"), "norm(u)^2 + norm(v)^2");
        duty.check(&sum([times("1", &[], &[CONTRARY])]))
    };
    assert_eq!(["2", "-2", "sqrt(3)", "2 - 1e-300"].map(|own| check(&format!("({own})"))), [Ok(()); 4]);
    assert_eq!(["2 + 1e-300", "sqrt(2)^2", "-3"].map(|own| check(&format!("({own})"))), [Err(Flaw::Remainder); 3]);
    let without_a_pivot = lemma("u: {type: vector}, v: {type: vector}", "", "dot(u, v)", "norm(v)^2");
    assert_eq!(without_a_pivot.check(&sum([times("1", &[], &[CONTRARY])])), Err(Flaw::Remainder));
    let scaled = |kind| {
        lemma(&format!("a: {{type: {kind}}}, u: {{type: vector}}"), "", "-a*norm(u)^2 + dot(u, u) - 1", "dot(u, u)")
    };
    assert_eq!(scaled("real").check(&sum([times("1", &[], &[CONTRARY])])), Err(Flaw::Remainder));
}

#[test]
fn a_multiplier_must_be_defined_and_not_negative() {
    let duty = lemma("a: {type: real}", "a <= 1", "a", "2");
    assert_eq!(duty.check(&sum([times("1", &[], &[CONTRARY]), times("1", &[], &[CONDITION])])), Ok(()));
    for multiple in [
        times("-1", &[], &[CONDITION]),
        times("1", &[(FIRST, 1)], &[CONDITION]),
        times("1", &[(FIRST, -2)], &[CONDITION]),
    ] {
        assert_eq!(duty.check(&sum([multiple])), Err(Flaw::Multiplier));
    }
    for multiple in [
        times("1", &[], &[(Source::Condition, 1)]),
        times("1", &[(Atom::Number(9), 2)], &[]),
        times("1", &[(Atom::Product(0, duty.ledger.axes.len()), 2)], &[]),
    ] {
        assert_eq!(duty.check(&sum([multiple])), Err(Flaw::Unknown));
    }
}

#[test]
fn an_equation_takes_a_multiplier_of_either_sign() {
    let duty = lemma("a: {type: real}", "a == 1", "-a", "0");
    assert_eq!(duty.check(&sum([times("1", &[], &[CONTRARY]), times("-1", &[], &[CONDITION])])), Ok(()));
}

#[test]
fn an_axiom_about_pairs_is_cited_by_its_name_and_its_points() {
    let duty =
        duty("id: t\nassume: [convex, weakly-convex]\nclaim: {measure: 'f(0*x) + dot(grad(0*x), x)', bound: f(x)}");
    let by = |name, points| {
        let source = Source::Axiom(Axiom::named(name).unwrap().name);
        let cited =
            Multiple { facts: vec![Citation { source, place: 0, points: Some(points) }], ..times("1", &[], &[]) };
        duty.check(&sum([times("1", &[], &[CONTRARY]), cited]))
    };
    assert_eq!(by("convex", [1, 0]), Ok(()));
    assert_eq!([by("convex", [0, 1]), by("weakly-convex", [1, 0])], [Err(Flaw::Remainder); 2]);
    assert_eq!([by("convex", [2, 0]), by("descent", [1, 0])], [Err(Flaw::Unknown); 2]);
}

#[test]
fn something_must_be_strict() {
    let duty = lemma("a: {type: nonnegative}, b: {type: real}", "a <= 0", "b", "0");
    assert_eq!(duty.check(&sum([])), Err(Flaw::NotStrict));
    let by_zero = [times("1", &[(FIRST, 1)], &[CONTRARY]), times("1", &[], &[CONTRARY, CONDITION])];
    assert_eq!(duty.check(&sum(by_zero)), Err(Flaw::NotStrict));
    assert_eq!(duty.check(&sum([times("0", &[], &[CONTRARY])])), Err(Flaw::NotStrict));
}

#[test]
fn both_cases_must_be_refuted() {
    let duty = lemma("a: {type: real}", "", "max(a, 0)", "a");
    let refuted = sum([times("1", &[], &[CONTRARY])]);
    let quantity = *duty.ledger.disjunctions.keys().next().unwrap();
    assert_eq!(
        duty.check(&Refutation::Cases(quantity, [refuted.clone(), refuted.clone()].into())),
        Err(Flaw::Remainder)
    );
    let with_the_case = sum([times("1", &[], &[CONTRARY]), times("1", &[], &[(Source::Case, 0)])]);
    let duty = lemma("a: {type: real}", "", "-a", "0");
    let split = Refutation::Split(
        vec![(1.into(), [(FIRST, 1)].into_iter().collect())],
        [with_the_case.clone(), with_the_case].into(),
    );
    assert_eq!(duty.check(&split), Err(Flaw::Remainder));
}

#[test]
fn what_holds_in_the_mean_says_nothing_of_one_run() {
    let file = |holds| {
        duty(&format!(
            "id: t\nassume: [bounded-variance]\nmethod: {{init: 'e = sample(x) - grad(x)', step: x = x}}\n\
             claim: {{measure: norm(e)^2, over: at 0, holds: {holds}, bound: sigma^2}}"
        ))
    };
    let multiples = vec![times("1", &[], &[CONTRARY]), times("1", &[], &[(Source::Axiom("bounded-variance"), 0)])];
    let outcome = || sum([times("1", &[], &[(Source::Outcome, 0)])]);
    let averaged = |multiples: &[Multiple], rest| Refutation::Average(multiples.to_vec(), Box::new(rest));
    let (mean, sure) = (file("in expectation"), file("always"));
    assert_eq!(mean.check(&averaged(&multiples, outcome())), Ok(()));
    assert_eq!(mean.check(&averaged(&multiples, averaged(&multiples, outcome()))), Err(Flaw::Mean));
    assert_eq!(sure.check(&Refutation::Sum(multiples.clone())), Err(Flaw::Mean));
    let with_the_contrary = sum([times("1", &[], &[(Source::Outcome, 0)]), times("1", &[], &[CONTRARY])]);
    assert_eq!(sure.check(&averaged(&multiples[1..], with_the_contrary)), Err(Flaw::Mean));
    assert_eq!(mean.check(&averaged(&[times("1", &[], &[])], outcome())), Err(Flaw::Mean));
    let drawn = mean.ledger.axes.iter().position(|axis| axis.level > 0).unwrap();
    let random = [times("1", &[(Atom::Product(drawn, drawn), 1)], &[CONTRARY])];
    assert_eq!(mean.check(&averaged(&random, outcome())), Err(Flaw::Mean));
}

#[test]
fn a_plan_must_suit_the_theorem() {
    let file = theorem(
        "id: t\nparameters: {T: {type: count, default: 1}, h: {type: positive}}\nmethod: {init: s = 0, step: s = s + h}\n\
         claim: {measure: 1, over: at T, holds: always, bound: T}\nproof: {early: k <= 2}",
    );
    let is_refused =
        |values: &Values, plan: Plan| matches!(duties(&file, values, &plan), Err(Refusal::Plan(_) | Refusal::Value(_)));
    let by = |induction| Plan { argument: Argument::Induction(induction), ..Plan::whole_run(Target::Claim) };
    let none = free(&file);
    assert!(!is_refused(&none, by(Induction::default())));
    for constant in [-1, 1] {
        assert!(is_refused(&none, Plan { constant: Some(constant.into()), ..by(Induction::default()) }));
    }
    assert!(is_refused(&none, by(Induction { in_the_mean: vec!["s <= 1".to_owned()], ..Induction::default() })));
    for text in ["next(s) <= 1", "s", "s <= uniform()", "nothing <= 1"] {
        assert!(
            is_refused(&none, by(Induction { invariants: vec![text.to_owned()], ..Induction::default() })),
            "{text}"
        );
    }
    assert!(is_refused(&none, Plan::whole_run(Target::Line(0))), "the default of T would set the steps");
    assert!(is_refused(&none, Plan::whole_run(Target::Line(1))));
    assert!(is_refused(&[Some(number("1/2")), None], Plan::whole_run(Target::Claim)));

    let check = |plan, values: &Values| Proof::check(&file, values, Derivation { plan, refutations: Vec::new() }, &[]);
    assert!(matches!(
        check(Plan { lines: vec![0], ..by(Induction::default()) }, &none),
        Err(Rejection::UnprovedLine(0))
    ));
    assert!(matches!(check(by(Induction::default()), &none), Err(Rejection::WrongCount { .. })));
    let given = [Some(2.into()), Some(1.into())];
    let short = check(Plan::whole_run(Target::Line(0)), &given).unwrap();
    let resting = Derivation { plan: Plan { lines: vec![0], ..by(Induction::default()) }, refutations: Vec::new() };
    assert!(matches!(Proof::check(&file, &given, resting, &[short]), Err(Rejection::UnprovedLine(0))));
}

#[test]
fn a_line_serves_only_its_own_theorem_at_its_own_values() {
    let file = |second: &str| {
        theorem(&format!(
            "id: t\nparameters: {{a: {{type: positive}}}}\nmethod: {{step: x = x}}\n\
             claim: {{measure: 0, over: at 1, holds: always, bound: 0}}\nproof: {{one: 0 <= a, two: {second}, three: 0 <= k}}"
        ))
    };
    let check = |theorem: &Theorem, words: &str, earlier: &[Proof]| {
        let (values, plan) = stated::plan(theorem, words);
        Proof::check(theorem, &values, Derivation { plan, refutations: Vec::new() }, earlier)
    };
    let (own, other) = (file("0 <= 2*a"), file("0 <= 3*a"));
    let third = [check(&own, "induction; line 3; a=1", &[]).unwrap()];
    assert!(check(&own, "induction; from 3; a=1", &third).is_ok());
    for (theorem, words) in [
        (&other, "induction; from 3; a=1"),
        (&own, "induction; from 3; a=2"),
        (&own, "induction; from 3"),
        (&own, "induction; from 1; a=1"),
        (&own, "induction; from 3; from 2; a=1"),
    ] {
        assert!(matches!(check(theorem, words, &third), Err(Rejection::UnprovedLine(_))), "{words}");
    }
}

#[test]
fn an_invariant_is_assumed_as_it_was_proved() {
    let file = theorem(
        "id: t\ndefine: {P: sum(i for i in 1..1) >= 1}\nmethod: {step: x = x}\n\
         claim: {measure: 1, over: at 1, holds: always, bound: 0}",
    );
    let (values, plan) = stated::plan(&file, "invariant P and 0 <= 1");
    let refutations = vec![sum([times("1", &[], &[(Source::Invariant, 0)])])];
    let checked = Proof::check(&file, &values, Derivation { plan, refutations }, &[]);
    assert!(matches!(checked, Err(Rejection::Flawed(Stage::End, _))));
}

#[test]
fn equal_enclosures_are_not_taken_for_equal_numbers() {
    let root = || Polynomial::from(Real::whole(2).sqrt(super::algebra::PRECISION));
    let (first, second) = (Vector::axis(0).times(&root()), Vector::axis(0).times(&root()));
    assert!(first.is_same(&first.clone()) && !first.is_same(&second) && !root().is_same(&root()));
}

#[test]
fn powers_cannot_grow_without_limit() {
    let file = theorem(
        "id: t\nmethod: {init: y = 1, step: 'y = dot(y*x, y*x)'}\nclaim: {measure: 'dot(y*x, x)', over: at 32, holds: always, bound: 1}",
    );
    assert!(matches!(duties(&file, &[], &Plan::whole_run(Target::Claim)), Err(Refusal::TooLarge)));
}

#[test]
fn terms_cannot_multiply_without_limit() {
    let file = theorem(
        "id: t\nmethod: {step: 'x = dot(x, x + grad(x))*(x + grad(x))'}\nclaim: {measure: norm(x)^2, over: at 9, holds: always, bound: 1}",
    );
    assert!(matches!(duties(&file, &[], &Plan::whole_run(Target::Claim)), Err(Refusal::TooLarge)));
}

#[test]
fn what_one_outcome_does_to_an_assumption_says_nothing_of_a_mean() {
    let file = theorem(
        "id: t\nassume: [finite-sum, 1/y <= 1000000]\nmethod: {init: 'y = dot(sample(x) - grad(x), x)', step: x = x}\n\
         claim: {measure: 'max(0, y)', over: at 0, holds: in expectation, bound: 0}",
    );
    let duties = duties(&file, &free(&file), &Plan::whole_run(Target::Claim)).unwrap();
    let at_one_outcome =
        duties.iter().find(|duty| duty.ledger.is_of_one_outcome).expect("y <= 0 at some outcome is a case");
    let rest = sum([times("1", &[], &[(Source::Outcome, 0)])]);
    let averaged = Refutation::Average(vec![times("1", &[], &[CONTRARY])], Box::new(rest));
    assert_eq!(at_one_outcome.check(&averaged), Err(Flaw::Mean));
}
