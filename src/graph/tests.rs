use proptest::prelude::*;

use super::{Graph, Value};
use crate::exact::{Precision, Real};
use crate::formula::Function;
use crate::spec::Text;
use crate::testing::{number, seeded, setting, theorem};
use crate::theorem::Theorem;

fn value(defines: &str, formula: &str) -> Real {
    let theorem = theorem(&format!("id: t\ndefine: {{{defines}}}\nclaim: {{measure: 0, bound: '{formula}'}}"));
    setting(&theorem, None, "").to_digits(theorem.claim.bound.as_ref().unwrap(), 17, crate::exact::Side::Up).unwrap()
}

#[test]
fn formulas_have_their_textbook_values() {
    let cases = [
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2^-1*4", "2"),
        ("1 - 2 - 3", "-4"),
        ("8/2/2", "2"),
        ("if(1 < 2 <= 2 and 0 > 1 or 3 == 3, 7, 0/0)", "7"),
        ("if(3 > 2 > 2, 1, 0)", "0"),
        ("min(1/0, 5, 6)", "5"),
        ("mod(-1, 3)", "2"),
        ("norm([3, 4]) + dot([1, 2], [3, 4])", "16"),
        ("cumsum([1, 2, 3])[3] + max([1, 9, 2]) + mean([1, 2])", "16.5"),
        ("clip([3, 4], 1)[2] + sum(clip([0, 0], 1)) + sum(normalize([0, 0]))", "0.8"),
        ("sum(i^2 for i in 1..10) + sum(i for i in 3..2)", "385"),
        ("ceil(sqrt(2)^2)", "2"),
        ("ceil(2*0.07/0.01)", "14"),
    ];
    for (formula, expected) in cases {
        assert_eq!(value("", formula), number(expected).into(), "{formula}");
    }
}

#[test]
fn recursion_is_remembered_and_needs_no_stack() {
    assert_eq!(
        value("fib(n): 'if(n < 2, n, fib(n - 1) + fib(n - 2))'", "fib(90)"),
        number("2880067194370816120").into()
    );
    assert_eq!(value("s(n): 'if(n == 0, 0, n + s(n - 1))'", "s(100000)"), number("5000050000").into());
    assert_eq!(value("s(n): 'if(n < 1, 0, 1 + s(floor(n/2)))'", "s(2^200)"), number("201").into());
    assert!(value("s(n): 's(n - 1)'", "s(3)").is_undefined() && value("s(n): 's(n)'", "s(3)").is_undefined());
}

#[test]
fn faults_are_found_at_load() {
    let cases = [
        ("measure: x", "expected a number, found a vector"),
        ("measure: nrom(x)", "did you mean `norm`"),
        ("measure: 'dot(x, 1)'", "expected a vector, found a number"),
        ("measure: norm(x) < 1", "expected a number, found a condition"),
        ("measure: 2 norm(x)", "a product needs `*`"),
        ("measure: sqrt(4k)", "a product needs `*`"),
        ("measure: '<x, x>'", "`dot(a, b)`"),
        ("measure: 'norm(x, 1)'", "`sum(abs(v))`"),
        ("measure: norm(g)", "`g` lasts only one step"),
        ("measure: norm(sample(x))", "a claim cannot use"),
        ("measure: 'norm(x, 2)'", "takes 1 argument"),
        (&format!("measure: {}1", "(".repeat(50_000)), "operations deep"),
    ];
    for (claim, message) in cases {
        let yaml = format!(
            "id: t\nmethod: {{step: 'g = grad(x); x = x - g'}}\nclaim:\n  {claim}\n  over: at 1\n  holds: always\n  bound: 1"
        );
        let error = Theorem::from_yaml("t.yaml", &yaml).unwrap_err().to_string();
        assert!(error.starts_with("t.yaml:4: ") && error.contains(message), "{error}");
    }
}

/// Formulas for a vector, in `x`, that are smooth at almost every point.
fn vector_formula() -> impl Strategy<Value = String> {
    const UNARY: [&str; 19] = [
        "sin(A)",
        "cos(A)",
        "tanh(A)",
        "exp(tanh(A))",
        "expm1(sin(A))",
        "sinh(cos(A))",
        "cosh(sin(A))",
        "-(A)",
        "(A)^3",
        "log(1 + (A)^2)",
        "log1p((A)^4)",
        "sqrt(2 + sin(A))",
        "abs(A + 0.013)",
        "cumsum(A)",
        "clip(A, 1.01)",
        "normalize(A + [0.1, 5.2, 0.3])",
        "norm(A + 0.017)*x",
        "max(A + [0.011, 0.023, 0.037])*x",
        "[(A)[2], x[1]*x[3], 1]",
    ];
    const BINARY: [&str; 10] = [
        "(A + B)",
        "(A - B)",
        "(A)*(B)",
        "(A)/(1 + (B)^2)",
        "hypot(A, 3 + sin(B))",
        "min(A, B + 0.0171)",
        "max(A, B + 0.0171)",
        "(2 + sin(A))^tanh(B)",
        "dot(A, B)*x",
        "if(A > 0.0313, log(A), B)",
    ];
    let leaves = prop_oneof![Just("x".to_owned()), Just("(x*[0.7, -1.3, 0.4])".to_owned())];
    leaves.prop_recursive(4, 12, 2, |inner| {
        let forms = proptest::sample::select([&UNARY[..], &BINARY[..]].concat());
        (forms, inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn derivatives_agree_with_differences(formula in vector_formula(), point in [-2.0..2.0, -2.0..2.0, -2.0..2.0f64], direction in [-1.0..1.0, -1.0..1.0, -1.0..1.0f64]) {
        let function = Function::of_point(&Text::standalone("f", &format!("sum({formula})"))).unwrap();
        let graph = &mut Graph::new(Precision::bits(512));
        let [point, direction]: [Value; 2] = [point, direction].map(|entries| entries.into_iter().map(Real::from_f64).collect());
        let slope_at = |graph: &mut Graph, point: &Value| {
            let gradient = graph.gradient(point, |graph, point| function.apply(graph, &[point]));
            graph.dot(&gradient, &direction)
        };
        let hessian = graph.gradient(&point, slope_at);
        let (slope, curvature) = (slope_at(graph, &point), graph.dot(&hessian, &direction));

        let [before, here, after] = ["-1e-25", "0", "1e-25"].map(|distance| {
            let step = graph.mul(&number(distance).into(), &direction);
            let moved = graph.add(&point, &step);
            function.apply(graph, &[&moved])
        });
        let names = ["a", "b", "c"];
        let differences = ["(c - a)/2e-25", "(a - 2*b + c)/1e-50"].map(|text| Function::builtin(&names, text).apply(graph, &[&before, &here, &after]));
        for (automatic, difference) in [slope, curvature].iter().zip(&differences) {
            let error = Function::builtin(&names[..2], "abs(a - b)/(1 + abs(b))").apply(graph, &[automatic, difference]);
            prop_assert!(error.number().unwrap().surely_below(&number("1e-30").into()), "{automatic:?} against {difference:?}");
        }
    }
}

#[test]
fn outcomes_that_are_written_out_have_the_exact_law() {
    for (step, count, mean) in [
        ("s = pick(3)^2", 3, "14/3"),
        ("s = bernoulli(1/5)*pick(2)", 4, "3/10"),
        ("for i in shuffle(3) { s = 10*s + i }", 6, "222"),
        ("s = dot(randk([1, 2, 4], 2), [1, 1, 1])^2", 6, "70/3"),
    ] {
        let own = theorem(&format!(
            "id: t\nmethod: {{init: s = 0, step: '{step}'}}\nclaim: {{measure: s, over: at 1, holds: always}}\nproof: {{line: E(next(s)) <= 0}}"
        ));
        let (setting, mut graph) = (setting(&own, None, ""), Graph::new(Precision::BASE));
        let mut lowering = setting.lowering(&mut graph);
        lowering.unrolls = true;
        lowering.init().unwrap();
        let of_the_line =
            lowering.on_one_outcome(Vec::new(), |lowering| lowering.sides(&own.proof[0].1).unwrap().small);
        let outcomes = lowering
            .on_each_outcome(|lowering| lowering.advance().and_then(|()| lowering.term(&own.claim.measure)).ok())
            .unwrap();
        assert_eq!(outcomes.len(), count, "{step}");
        assert_eq!([graph.weighted_sum(outcomes), of_the_line], [(); 2].map(|()| Value::from(number(mean))), "{step}");
    }
}
