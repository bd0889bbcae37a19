use super::*;

const PRECISION: Precision = Precision::bits(256);

/// The central difference of `of` along one axis, which is off by about 1e-40.
fn difference(of: impl Fn(&[Real]) -> Real, point: &[Real], axis: usize) -> f64 {
    let at = |shift: &str| {
        let mut moved = point.to_vec();
        moved[axis] = moved[axis].plus(&reals(shift)[0], PRECISION);
        of(&moved)
    };
    at("1e-20").minus(&at("-1e-20"), PRECISION).to_f64() / 2e-20
}

#[test]
fn derivatives_agree_with_differences() {
    let unary = ["sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "sinh", "cosh", "tanh", "floor", "ceil", "sign"];
    let others = [
        "-a*b + a - b",
        "abs(-a*b) + a*a",
        "a/b",
        "a^b + a^3 + 2^b",
        "mod(7*a*a, b)",
        "hypot(a, b)",
        "min(a, b)^2 + 3*max(a, b)^2 + min(b, a) + 5*max(b, a)",
        "max(x)^2 + 3*min(x)",
        "norm(x) + norm(x)^2 + normalize(x)[1] + clip(x, 1)[2]",
        "if(a < b, a*b, 0) + if(a > b, 0/0, a^3) + if(a == b, a, 1) + if(1 < 2, 1, b) + if(2 < 1, 1, b)",
        "sum(cumsum(x)^2) + dot(x, x^2) + mean(j*a for j in 1..3)",
    ];
    let (point, direction) = (reals("0.7, 1.9"), reals("2, -3"));
    for formula in unary.map(|name| format!("{name}(a*b)")).into_iter().chain(others.map(str::to_owned)) {
        let words = formula.split_inclusive(|letter: char| !letter.is_alphanumeric());
        let spelled = words.map(|word| match word.trim_end_matches(|letter: char| !letter.is_alphanumeric()) {
            "a" => word.replacen('a', "x[1]", 1),
            "b" => word.replacen('b', "x[2]", 1),
            _ => word.to_owned(),
        });
        let f = function(&spelled.collect::<String>());
        let (gradient, hessian) = (f.gradient(&point, PRECISION), f.hessian(&point, &direction, PRECISION));
        let slope = |point: &[Real]| Real::dot(&f.gradient(point, PRECISION).entries, &direction, PRECISION);
        assert!(gradient.is_certain, "{formula}");
        for (axis, second) in hessian.iter().enumerate() {
            let first = difference(|point| f.at(&[point], PRECISION).remove(0), &point, axis);
            assert!((gradient.entries[axis].to_f64() - first).abs() < 1e-9, "{formula}");
            assert!((second.to_f64() - difference(slope, &point, axis)).abs() < 1e-9, "{formula}");
        }
    }
}

#[test]
fn at_a_kink_a_gradient_is_certain_only_if_it_is_a_subgradient() {
    // Each formula at zero, with its gradient if that is certain.
    for (formula, expected) in [
        ("abs(x[1]) + x[2]", Some("0, 1")),
        ("norm(x)", Some("0, 0")),
        ("hypot(x[1], x[2])", Some("0, 0")),
        ("max(x[1], x[2])", Some("1/2, 1/2")),
        ("max(x[1], x[2]) + min(x[1], x[2])", Some("1, 1")),
        ("abs(x[1]) - abs(x[2])", Some("0, 0")),
        ("max(x)", Some("1, 0")),
        ("min(x)", Some("1, 0")),
        ("max(x) + abs(x[2])", Some("1, 0")),
        ("min(x) - abs(x[2])", Some("1, 0")),
        ("min(x) - max(x)", Some("0, 0")),
        ("max(x) - min(x[1], x[2])", Some("1/2, -1/2")),
        ("max(x) + 0*min(x)", Some("1, 0")),
        ("max(max(x[1], 0), x[2])", Some("1/4, 1/2")),
        ("min(min(x[1], 0), x[2])", Some("1/4, 1/2")),
        ("max(x + [0, -1]) - abs(x[2])", Some("1, 0")),
        ("max([1, 1]) + abs(x[1]) - abs(x[2])", Some("0, 0")),
        ("floor(x[1] + 0.5) + sign(x[1] + 1) + mod(x[2] + 1, 2) + floor(1)", Some("0, 1")),
        ("if(x[1] < 1, x[2], sign(x[1]))", Some("0, 1")),
        ("max(x) + min(x)", None),
        ("max(x) - abs(x[2])", None),
        ("-abs(x[2]) + max(x)", None),
        ("max(x) - norm(x)", None),
        ("max(x) - hypot(x[1], x[2])", None),
        ("-max(x) + abs(x[2])", None),
        ("-min(x) - abs(x[2])", None),
        ("max(min(x[1], 0), x[2])", None),
        ("min(max(x[1], 0), x[2])", None),
        ("abs(abs(x[1]) + x[2])", None),
        ("max(x + [sqrt(2)^2, 2])", None),
        ("x[if(x[1] >= x[2], 1, 2)]", None),
        ("sign(x[1])", None),
        ("x[2] + floor(x[1])", None),
        ("ceil(x[1]) + x[2]", None),
        ("mod(x[1], 2)", None),
        ("sqrt(abs(x[1]))", None),
        ("if(x[1] < 0, x[1], x[2])", None),
        ("if(x[1] < 1, sign(x[1]), 0)", None),
        ("if(x[1] > 1, 0, sign(x[1]))", None),
        ("if(sqrt(2)^2 < 2, x[1], x[2])", None),
    ] {
        let gradient = function(formula).gradient(&reals("0, 0"), PRECISION);
        assert_eq!(gradient.is_certain.then(|| shown(&gradient.entries)).as_deref(), expected, "{formula}");
    }
}

#[test]
fn a_second_derivative_that_is_not_certain_is_undefined() {
    let at_zero = |formula| shown(&function(formula).hessian(&reals("0"), &reals("1"), PRECISION));
    for formula in
        ["abs(x[1])", "x[1]*abs(x[1])", "max(x[1], 0)^2", "abs(x[1])^1.5", "x[1]^1.5", "log(x[1] - 1)", "x[1] + 0/0"]
    {
        assert_eq!(at_zero(formula), "undefined", "{formula}");
    }
    assert_eq!([at_zero("norm(x)^2/2"), at_zero("abs(x[1])^2"), at_zero("x[1]")], ["1", "2", "0"]);
    assert_eq!(shown(&function("x[1] + 0/0").gradient(&reals("0"), PRECISION).entries), "undefined");
}

#[test]
fn rates_go_entry_by_entry() {
    let rates = |formula| {
        let function = Function::builtin(&["t", "y"], formula);
        shown(&function.rates(&[&reals("0, 3"), &reals("5, 7")], &reals("1, 2"), PRECISION))
    };
    assert_eq!([rates("y*t^2 + t"), rates("abs(t)"), rates("1")], ["1, 86", "undefined, 2", "0, 0"]);
    assert_eq!(shown(&[Function::constant("1/4 + 1", PRECISION)]), "5/4");
}
