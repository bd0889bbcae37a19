//! The table of axioms, against problems and against the docs.

use super::super::axioms::{AXIOMS, Axiom, Range};
use crate::api::{self, Selection, Verify};
use crate::theorem::{ASSUMPTIONS, Property};

/// Each axiom about points is a lemma, which `verify` samples on problems whose constants are sharp.
#[test]
fn the_axioms_about_points_hold_on_problems() {
    let quadratic = "{family: quadratic, matrices: [[[3, 1], [1, 1]]], x0: [1, 2]}";
    let shape = |name: &str| format!("{{family: separable, shape: {name}, x0: [1]}}");
    let rotation =
        |diagonal| format!("{{family: linear-operator, matrices: [[[{diagonal}, 1], [-1, {diagonal}]]], x0: [1, 0]}}");
    let is_of_points = |own: &&Axiom| {
        matches!(
            own.range,
            Range::Pairs | Range::Steps | Range::Growth | Range::Points | Range::Objective | Range::Nearest
        )
    };
    let mut checked = 0;
    for axiom in
        AXIOMS.iter().filter(is_of_points).filter(|own| !own.needs.is_empty() && own.needs != [Property::BoundedDomain])
    {
        let problems = match axiom.needs {
            [Property::RelaxedSmooth] => vec![shape("cosh"), shape("exp")],
            [Property::BoundedGradient] => vec![shape("huber")],
            [Property::Smooth] | [Property::WeaklyConvex] => vec![quadratic.to_owned(), shape("cauchy")],
            [Property::Comonotone | Property::WeakMinty] => vec![rotation(-0.5)],
            [need] if need.is_of_an_operator() => vec![rotation(0.5)],
            _ => vec![quadratic.to_owned()],
        };
        let name = |need: &Property| ASSUMPTIONS.iter().find(|own| own.property == *need).unwrap().name;
        let oracle = if axiom.needs[0].is_of_an_operator() { "op" } else { "grad" };
        let b = match axiom.range {
            Range::Objective => "xstar",
            Range::Nearest => "nearest(a)",
            _ => "y",
        };
        let (small, large) = axiom.formula.split_once(" <= ").unwrap();
        let written = |side: &str| {
            side.replace("fa", "f(a)")
                .replace("fb", "f(b)")
                .replace("ga", &format!("{oracle}(a)"))
                .replace("gb", &format!("{oracle}(b)"))
        };
        let yaml = format!(
            "id: t\nassume: [{}]\nparameters: {{a: {{type: vector}}, y: {{type: vector}}}}\ndefine: {{b: '{b}'}}\n\
             require: ['norm(a) + norm(y) <= 20']\nclaim: {{measure: '{}', bound: '{}'}}\nchecks: [{}]",
            Vec::from_iter(axiom.needs.iter().map(name)).join(", "),
            written(small),
            written(large).replace(&format!("{oracle}(a)mma"), "gamma"),
            Vec::from_iter(problems.iter().map(|own| format!("{{runs: 48, problem: {own}}}"))).join(", "),
        );
        for row in api::verify(&Verify::new(Selection::default().yaml(yaml))).unwrap().results {
            assert_eq!(row.verdict, api::Verdict::Holds, "{}: {}", axiom.name, row.reason);
            checked += 1;
        }
    }
    assert!(checked >= 22, "{checked}");
}

#[test]
fn an_axiom_about_pairs_knows_only_the_difference_of_its_points() {
    for axiom in AXIOMS.iter().filter(|axiom| axiom.range == Range::Pairs) {
        let rest = axiom.formula.replace("a - b", "");
        assert!(
            !rest.split(|own: char| !own.is_alphanumeric()).any(|word| word == "a" || word == "b"),
            "{}",
            axiom.name
        );
    }
}

#[test]
fn the_docs_state_every_axiom() {
    let page = include_str!("../../../../docs/axioms.md");
    for axiom in &AXIOMS {
        assert!(page.contains(&format!("| `{}` | `{}` |", axiom.name, axiom.formula)), "{}", axiom.name);
    }
}
