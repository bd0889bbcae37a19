//! Whole runs of the catalogue, against the closed forms of their worst cases.

use rug::Rational;

use super::{Failure, Stop, duties_below, propose, prove, upper};
use crate::exact::parse_number;
use crate::kernel::proof::{Atom, Duty, Fact, Plan, Refutation, Target, Values, duties};
use crate::prove::worst::worst_case;
use crate::theorem::{Theorem, builtin};

/// Claims that some function attains, each with values and its bound at these.
const TIGHT: [(&str, &str, &str); 10] = [
    ("gd-convex", "L=1 R=1 h=1 T=3", "1/14"),
    ("gd-convex", "L=1000000 R=1/1000 h=1/2000000 T=2", "1/6"),
    ("gd-strongly-convex", "L=1 mu=99/100 R=1 h=1 T=3", "1e-12"),
    ("gd-nonconvex-tight", "L=1 Delta=1 h=1 T=3", "4/11"),
    ("forward-step", "L=1 mu=1/2 R=1 h=1/2 T=2", "9/16"),
    ("halpern", "L=1 R=1 T=3", "1/2"),
    ("proximal-point", "R=1 h=1 T=3", "1/12"),
    ("accelerated-proximal-point", "R=1 h=1 T=3", "1/9"),
    ("subgradient", "gamma=1 R=1 h=1/2 T=3", "1/2"),
    ("triple-momentum", "L=1 mu=1/4 R=1 T=2", "1/8"),
];

/// By how much the measure exceeds the bound at the worst case that is found, or at the step where that is least.
fn excess(duty: &Duty) -> f64 {
    let worst = worst_case(duty, 1e-6, &never).unwrap();
    let power = |&(atom, power): &(Atom, i32)| match atom {
        Atom::Number(quantity) => worst.numbers[quantity].powi(power),
        Atom::Product(a, b) => worst.axes[a].iter().zip(&worst.axes[b]).map(|(x, y)| x * y).sum::<f64>().powi(power),
    };
    let value = |fact: &Fact| {
        fact.polynomial
            .terms()
            .map(|(monomial, own)| own.to_f64() * monomial.powers().iter().map(power).product::<f64>())
            .sum()
    };
    duty.contrary().iter().map(value).fold(f64::INFINITY, f64::min)
}

fn never() -> bool {
    false
}

fn values(theorem: &Theorem, text: &str) -> Vec<Option<Rational>> {
    let mut values = vec![None; theorem.symbols.len()];
    for (name, value) in text.split(' ').filter_map(|pair| pair.split_once('=')) {
        values[theorem.symbol(name).unwrap()] = Some(parse_number(value).unwrap());
    }
    values
}

fn setting(id: &str, text: &str) -> (Theorem, Vec<Option<Rational>>) {
    let theorem = builtin(id).unwrap();
    let values = values(&theorem, text);
    (theorem, values)
}

/// Two steps of gradient descent on a smooth function with a minimizer.
fn descent(claim: &str) -> (Theorem, Vec<Option<Rational>>) {
    let yaml = format!(
        "id: own\nassume: [minimizer, smooth]\nmethod: {{step: x = x - grad(x)/L}}\nclaim: {{{claim}, holds: always}}"
    );
    let theorem = Theorem::from_yaml("own", &yaml).unwrap();
    let values = values(&theorem, "L=1 R=1");
    (theorem, values)
}

/// The number that `upper` proves the measure to be below.
fn ceiling(theorem: &Theorem, values: &Values, stop: Stop) -> Result<Rational, Failure> {
    let (proof, _) = upper(theorem, values, &duties_below(theorem, values, 0)?, stop)?;
    let Target::Below(number) = &proof.derivation().plan.target else { panic!("it is no proof of a number") };
    Ok(number.clone())
}

#[test]
fn tight_claims_are_proved() {
    for (id, text, _) in TIGHT {
        let (theorem, values) = setting(id, text);
        assert!(prove(&theorem, &values, Target::Claim, &never).is_ok(), "{id} {text}");
    }
}

#[test]
fn tight_claims_that_are_cut_a_little_stay_open() {
    for (id, text, bound) in TIGHT {
        let (theorem, values) = setting(id, text);
        let cut = parse_number(bound).unwrap() * Rational::from((999_999_999, 1_000_000_000));
        assert!(matches!(prove(&theorem, &values, Target::Below(cut), &never), Err(Failure::Open)), "{id} {text}");
    }
}

#[test]
fn worst_cases_are_bracketed() {
    for (id, text, bound) in TIGHT {
        let ((theorem, values), bound) = (setting(id, text), parse_number(bound).unwrap());
        let above = (ceiling(&theorem, &values, &never).unwrap() / &bound).to_f64() - 1.0;
        let duty = duties(&theorem, &values, &Plan::whole_run(Target::Claim)).unwrap().remove(0);
        let bound = bound.to_f64().powi(if duty.is_squared { 2 } else { 1 });
        let below = -excess(&duty) / bound / if duty.is_squared { 2.0 } else { 1.0 };
        // The excess is summed in doubles, from terms whose size is 1.
        let rounding = 4.0 * f64::EPSILON / bound;
        assert!(
            (0.0..1e-7).contains(&above) && (-rounding..1.1e-6 + rounding).contains(&below),
            "{id} {text}: {above} {below}"
        );
    }
}

#[test]
fn pairs_that_are_not_neighbours_are_found() {
    // The value is PEPit's, for the last iterate.
    let yaml = "id: own\nassume: [minimizer, convex, bounded-gradient]\nmethod: {step: x = x - grad(x)/2}\n\
                claim: {measure: f(x) - fstar, over: at 3, holds: always, bound: 1}";
    let theorem = Theorem::from_yaml("own", yaml).unwrap();
    let bound = ceiling(&theorem, &values(&theorem, "gamma=1 R=1"), &never).unwrap();
    assert!((bound.to_f64() - 0.721_406_06).abs() < 5e-8);
}

#[test]
fn irrational_coefficients_need_some_slack() {
    let (theorem, values) = setting("ogm", "L=1 R=1 T=3");
    assert!(matches!(prove(&theorem, &values, Target::Claim, &never), Err(Failure::Inexact)));
    assert!((ceiling(&theorem, &values, &never).unwrap().to_f64() / 0.037_692_397_207_9 - 1.0).abs() < 1e-7);
}

#[test]
fn facts_in_the_mean_are_averaged_first() {
    let (theorem, values) = setting("sgd-nonconvex", "L=1 Delta=1 sigma=1 h=1/2 T=2");
    let duty = duties(&theorem, &values, &Plan::whole_run(Target::Claim)).unwrap().remove(0);
    let refutation = propose(&duty, &never).unwrap();
    assert!(matches!(refutation, Refutation::Average(..)) && duty.check(&refutation).is_ok());
}

#[test]
fn lines_are_proved_at_each_step() {
    let (theorem, values) = setting("gd-convex", "L=1 R=1 h=1/2 T=2");
    assert!((0..2).all(|line| prove(&theorem, &values, Target::Line(line), &never).is_ok()));
}

#[test]
fn a_worst_case_of_zero_is_exact() {
    let (theorem, values) = setting("gd-strongly-convex", "L=1 mu=1 R=1 h=1 T=2");
    assert_eq!(ceiling(&theorem, &values, &never).unwrap(), 0);
}

#[test]
fn a_measure_without_a_worst_case_still_gives_a_point() {
    let (theorem, values) = descent("measure: f(x), over: at 2, bound: 1");
    assert!(matches!(ceiling(&theorem, &values, &never), Err(Failure::Unbounded)));
    let duty = duties(&theorem, &values, &Plan::whole_run(Target::Claim)).unwrap().remove(0);
    assert!(excess(&duty) > 0.0);
}

#[test]
fn it_declines_what_is_too_large_and_stops_when_told_to() {
    let (theorem, values) = setting("gd-strongly-convex", "L=1 mu=1/2 R=1 h=1 T=200");
    assert!(matches!(prove(&theorem, &values, Target::Claim, &never), Err(Failure::TooLarge)));
    let (theorem, values) = descent("measure: f(x) - fstar, over: at 2, bound: 1");
    assert!(matches!(ceiling(&theorem, &values, &|| true), Err(Failure::Stopped)));
}
