use super::*;
use crate::formula::ITERATE;

const HEAD: &str = "
parameters:
  p: {type: positive}
  q: {type: real, default: sqrt(2)/p}
  z: {type: real, default: sqrt(3)}
  absent: {type: real}
  ones: {type: vector, default: 1}
  given: {type: vector}
define:
  root: sqrt(2)
  other: sqrt(2)
  size: norm(x)
  total: sum(sqrt(j) for j in 1..2)
  half(a): a/2
  length(a): norm(a)
  three: abs(sum(j for j in 1..2))
  twice(a): a - a
  drawn: pick(2)
  change(a): next(a) - a
  through(a): change(2*a)
  mean_of(a): E(a)
  t(n): if(n == 0, 1, n*t(n - 1))
  pascal(n, r): if(r == 0 or r == n, 1, pascal(n - 1, r - 1) + pascal(n - 1, r))
  circle(n): circle(n)
  upward(n): if(n >= 3, n, upward(n + 1))
  down(n): if(n < 0, n, down(n - 1))
  deeper(n): if(n < -1, n, deeper(n - 1))
  kept(n, c): if(n == 0, c, kept(n - 1, c))
";

fn keys(method: [&str; 2], rest: &str) -> String {
    let [init, step] = method;
    let init = if init.is_empty() { String::new() } else { format!("init: '{init}', ") };
    format!(
        "{HEAD}method: {{{init}step: '{step}'}}\nclaim: {{measure: 0, over: at 9, holds: always, bound: 1}}\n{rest}"
    )
}

/// A formula after so many steps of a listed run. It stands in a line, so it can look ahead.
fn after(method: [&str; 2], steps: u64, formula: &str, problem: &Mean, run: usize) -> String {
    let keys = keys(method, &format!("proof: {{line: 'sum(0*x + ({formula})) <= 0'}}"));
    with_case(&keys, "p=2 z=5 given=3", problem, |case| {
        let line = &case.theorem.proof[0].1;
        let term = &line.args[0].args[0].args[1];
        let value = Walk::start(case, &listed(run), EFFORT).and_then(|walk| {
            walk.advance_by(steps)?.interpreter.on_a_fresh_path(term, &[], |this| this.term(term, &[]))
        });
        value.map_or_else(|halt| variant(&halt), |value| shown(&value))
    })
}

#[track_caller]
fn assert_values(method: [&str; 2], steps: u64, cases: &[(&str, &str)]) {
    for (formula, value) in cases {
        assert_eq!(after(method, steps, formula, &Mean::usual(), 0), *value, "{formula}");
    }
}

const STILL: [&str; 2] = ["", "x = x"];

#[test]
fn operators_and_functions() {
    assert_values(
        STILL,
        0,
        &[
            ("1 + 2*3 - 4/8", "13/2"),
            ("-x + 0.5", "-1/2, -3/2"),
            ("x^2*[3, 5]", "3, 20"),
            ("2^x", "2, 4"),
            ("x + [1, 2, 3]", "BadInput"),
            ("[1, 2, 3] + x", "BadInput"),
            ("pi", "3.1416"),
            ("d", "2"),
            ("[fstar, 0] + x0 + xstar", "3, 11"),
            ("exp(x)", "2.7183, 7.3891"),
            ("hypot(3, 4) + mod(7, 4)", "8"),
            ("[min(x), max(x)]", "1, 2"),
            ("min(x, 1.5, 7)", "1, 3/2"),
            ("[sum(x), mean(x)]", "3, 3/2"),
            ("dot(x, [3, 4])", "11"),
            ("cumsum([1, 2, 4])", "1, 3, 7"),
            ("norm([3, -4])", "5"),
            ("norm(x)^2", "5"),
            ("size^4", "25"),
            ("norm(x)^3", "11.1803"),
            ("norm(x)^p", "5.0000"),
            ("abs(-x)^4", "1, 16"),
            ("normalize([3, -4])", "3/5, -4/5"),
            ("normalize(0*x)", "0, 0"),
            ("normalize(-root)", "-1"),
            ("clip([3, -4], 1)", "3/5, -4/5"),
            ("clip([3, -4], 6)", "3, -4"),
            ("clip(0*x, 0)", "0, 0"),
            ("[x[2], x[3]]", "2, undefined"),
            ("[x[0], x[1.5]]", "undefined, undefined"),
            ("x[0/0]", "undefined"),
            ("x[root^2]", "(-inf, inf)"),
        ],
    );
}

#[test]
fn names() {
    assert_values(
        STILL,
        3,
        &[
            ("k", "3"),
            ("[q, z]", "0.7071, 5"),
            ("ones + given", "4, 4"),
            ("sum(ones) + sum(given)", "8"),
            ("absent", "Absent"),
            ("[length([3, 4])^2, sum(three^2 for i in 7..7)]", "25, 9"),
            ("half(half(x))", "1/4, 1/2"),
            ("[half(2), half(4)]", "1, 2"),
            ("[t(5), t(k), pascal(30, 15)]", "120, 6, 155117520"),
            ("[circle(1), t(-1), t(1/2)]", "undefined, undefined, undefined"),
            ("[upward(-1), down(2), deeper(2), kept(2, -5)]", "3, -1, undefined, -5"),
            ("t(root)", "Unsettled"),
        ],
    );
}

#[test]
fn conditions() {
    let truths = |conditions: &str| {
        let each = conditions.split("; ").map(|condition| format!("if({condition}, 1, 0)"));
        after(STILL, 0, &format!("[{}]", Vec::from_iter(each).join(", ")), &Mean::usual(), 0)
    };
    assert_eq!(truths("1 < 2; 2 < 2; 2 <= 2; 3 <= 2; 2 == 2; 1 == 2"), "1, 0, 1, 0, 1, 0");
    assert_eq!(truths("1 > 2; 2 > 2; 3 > 2; 1 >= 2; 2 >= 2"), "0, 0, 1, 0, 1");
    assert_eq!(truths("1 < 2 and 2 < 1; 1 < 2 and 2 < 3; 2 < 1 and 0/0 < 1"), "0, 1, 0");
    assert_eq!(truths("2 < 1 or 2 < 1; 2 < 1 or 2 < 3; 1 < 2 or 0/0 < 1"), "0, 1, 1");
    // One formula on both sides is a tie, and two that only have one value are left open.
    assert_eq!(truths("root <= root; root < root; root == other; root >= sqrt(2); q == sqrt(2)/p"), "1, 0, 1, 1, 1");
    assert_eq!(truths("root^2 <= 2; 0/0 <= 0/0; z == sqrt(3); root <= sqrt(3)"), "(0.0, 1.0), undefined, 0, 1");
    assert_eq!(truths("min(2, 1) == min(2, 1, 0); exp(2) == sqrt(2); q == sqrt(3)/p"), "0, 0, 0");
    assert_values(
        STILL,
        0,
        &[
            ("sum(if(total == sum(sqrt(i) for j in 1..2), 1, 0) for i in 3..3)", "0"),
            ("if(x < 1.5, 7, x)", "7, 2"),
            ("if(x <= x, 1, 0)", "1, 1"),
            ("if(p > 1, 7, x)", "7, 7"),
            ("if(p < 1, x, 7)", "7, 7"),
            ("if(p > 1, x, [1, 2, 3])", "1, 2"),
            ("if(p < 1, [1, 2, 3], x)", "1, 2"),
            ("if(p > 1, 7, x + [1, 2, 3])", "7"),
            ("half(if(p > 1, 7, ones))", "7/2, 7/2"),
            ("if(root^2 < 2, 1, 3)", "(1.0, 3.0)"),
            ("if(root^2 < 2, x, [1, 2, 3])", "BadInput"),
            ("if(root^2 < 2, pick(2), 3)", "Unsettled"),
            ("if(k > 0, if(root^2 < 2, pick(2), 3), 1)", "Unsettled"),
            ("if(k > 0, t(root)*x[1], 1)", "1"),
            ("if(root^2 < 2 + k, pick(1), 3)", "(1.0, 3.0)"),
            ("if(0/0 < 2, pick(2), 3)", "undefined"),
            ("floor((root^2 - 2)*(root^2 - 2))", "0"),
        ],
    );
}

#[test]
fn generators() {
    assert_values(
        STILL,
        3,
        &[
            ("sum(j^2 for j in 2..6)", "90"),
            ("mean(j*x for j in 0..k)", "3/2, 3"),
            ("[min(5 - j for j in 1..3), max(5 - j for j in 1..3)]", "2, 4"),
            ("sum(sum(i*j for j in 1..i) for i in 1..3)", "25"),
            ("sum(j for j in 1..k/2)", "1"),
            ("[sum(j for j in 1..0), min(j for j in 1..0), max(j for j in 3..0)]", "0, inf, -inf"),
            ("sum(j*x for j in 1..0)", "0, 0"),
            ("mean(j for j in 1..0)", "undefined"),
            ("sum(j for j in 1..1/0)", "BadInput"),
            ("sum(j for j in 0/0..1)", "BadInput"),
            ("sum(j for j in 1..1e13)", "BadInput"),
            ("sum(j for j in 1..1e9)", "OutOfWork"),
            ("sum(j for j in 1..root^2)", "Unsettled"),
        ],
    );
}

#[test]
fn the_problem() {
    assert_values(
        STILL,
        0,
        &[
            ("[f(x), f(x, 1), f(2*x, 2), f(x, 3)]", "5, 5/2, 30, undefined"),
            ("grad(x) + 10*grad(x, 2)", "32, 64"),
            ("grad(x, 0)", "undefined, undefined"),
            ("grad(x, root^2)", "(-inf, inf), (-inf, inf)"),
            ("hess(x, [1, 5]) + 10*hess(x, ones, 2)", "32, 40"),
            ("f([1, 2, 3])", "BadInput"),
            ("f([1])", "2"),
        ],
    );
    let curvatures = |formula, start| {
        let both = "[curvature(x), least_curvature(x)]";
        after(STILL, 0, both, &Mean::of(&[formula], start), 0)
    };
    assert_eq!(curvatures("-3*x[1]^2", "1"), "6, -6");
    assert_eq!(curvatures("5*x[1]^2 + x[2]^2", "1, 1"), "10.0000, 2.0000");
    assert_eq!(curvatures("(x[1] - x[2])^2 - (x[1] + x[2])^2/8", "1, 1"), "4.0000, -0.5000");
    assert_eq!(curvatures("sum(x)", "1, 1"), "0, 0");
}

#[test]
fn statements() {
    let method = ["s = 0; v = 1", "for i in 0..k { s = 10*s + i + 1 }; v = v + x; x[2] = 7; x = 2*x"];
    assert_values(method, 0, &[("v", "1, 1"), ("s", "0")]);
    assert_values(method, 3, &[("s", "112123"), ("x", "8, 14"), ("v", "8, 31")]);
    assert_values(["a = 0; b = 0; c = x", "a = b; b = x; c = 5"], 0, &[("a", "0, 0")]);
    assert_values(["c = x", "c = 5"], 1, &[("c", "5, 5")]);
    assert_values(["a = 1; n = 0; for i in 1..1 { n = sum(a + 0*[1]); a = i*x }", "x = x"], 0, &[("n", "2")]);
    assert_values(["for i in 1..0 { a = 1 }", "x = x"], 0, &[("a", "undefined")]);
    assert_values(["", "x = [3]"], 1, &[("x", "3, 3")]);
    assert_values(["", "x[3] = 1"], 1, &[("x", "undefined, undefined")]);
    assert_values(["", "x[root^2] = 1"], 1, &[("x", "Unsettled")]);
    assert_values(["", "for i in 1..1e9 { x = x }"], 1, &[("x", "OutOfWork")]);
}

#[test]
fn a_table_has_the_rows_that_are_set() {
    let method = ["u[2] = x; u[5] = 1; w[3] = -3; w[1] = 4", "u[k + 6] = 4*x"];
    assert_values(method, 0, &[("sum(u)", "2, 3"), ("mean(u)", "1, 3/2"), ("u[5]", "1, 1")]);
    assert_values(
        method,
        1,
        &[("mean(u)", "2, 11/3"), ("u[1]", "undefined, undefined"), ("u[0]", "undefined, undefined")],
    );
    assert_values(method, 0, &[("w", "4, undefined, -3"), ("[mean(w), norm(w), min(w), w[3]]", "1/2, 5, -3, -3")]);
    assert_values(["u[1] = x; u[0] = x", "x = x"], 0, &[("sum(u)", "undefined, undefined")]);
    assert_values(["u[1] = x; u[2] = [1, 2, 3]", "x = x"], 0, &[("x", "BadInput")]);
    assert_values(["u[4000000] = 1; u[5000000] = 2", "x = x"], 0, &[("sum(u)", "undefined")]);
    assert_values(["u[4000000] = 1", "x = x"], 0, &[("sum(u)", "1")]);
}

#[test]
fn a_line_speaks_of_one_draw_of_the_step() {
    let method = ["s = 0", "i = pick(3); s = 10*s + i"];
    assert_values(
        method,
        0,
        &[
            ("[E(i), E(i^2), E(next(s)*i), E(i)*E(i)]", "2, 14/3, 14/3, 4"),
            ("E(sum(i for j in 1..6)^2)", "168"),
            ("[E(next(next(s))), E(next(next(s)) - 10*next(s)), E(next(i) - i)]", "22, 2, 0"),
            ("[E(next(E(next(s)))), E(next(E(next(s)))*i)]", "22, 152/3"),
            ("E(i*pick(3))", "4"),
            ("[next(k), next(next(k)), k]", "1, 2, 0"),
            ("[E(change(s)), E(through(s)), E(change(next(s)))]", "2, 4, 20"),
            ("[E(twice(pick(2))^2), E((drawn - drawn)^2), E(drawn*drawn)]", "0, 1/2, 9/4"),
            ("[E(change(pick(2))^2), E(mean_of(pick(2))^2), E(mean_of(i)^2)]", "0, 5/2, 4"),
            ("E((change(pick(2)) + mean_of(pick(2)))*pick(2))", "9/4"),
            ("E(sample(x))", "2, 4"),
            ("E(sample(x)^2)", "5, 20"),
            ("E(pick(131073))", "Unlistable"),
            ("E(pick(1.5))", "Unsettled"),
            ("E(pick(0))", "BadInput"),
        ],
    );
    assert_eq!(after(STILL, 0, "E((sample(x) - grad(x))^3)", &Mean::usual().with(Noise::Coin), 0), "6, 6");
    for noise in [Noise::Normal, Noise::Uniform] {
        assert_eq!(after(STILL, 0, "E(sample(x))", &Mean::usual().with(noise), 0), "Unlistable");
    }
    let shuffled = ["s = 0", "for i in shuffle(3) { s = 10*s + i }"];
    assert_values(shuffled, 0, &[("[E(next(s)), E(if(next(s) == 312, 1, 0))]", "222, 1/6")]);
    assert_values(["s = 0", "for i in shuffle(1) { s = i }"], 1, &[("s", "1")]);
}

#[test]
fn every_run_makes_the_same_draws() {
    // Run 2 has the digits 0 and 1, so its first draw is 1 and its second is 2.
    let last_draw = |before: &str| after(["s = 0", &format!("a = {before}; s = pick(2)")], 1, "s", &Mean::usual(), 2);
    for drawing in ["pick(2)", "if(k > 0, pick(2), 0)", "if(k == 0, 0, drawn)", "if(k == 0 or pick(2) == 1, 0, 0)"] {
        assert_eq!(last_draw(drawing), "2", "{drawing}");
    }
    for silent in ["if(p > 9, pick(2), 0)", "sum(pick(2) for j in 1..k)", "pick(1)"] {
        assert_eq!(last_draw(silent), "1", "{silent}");
    }
}

#[test]
fn a_draw_with_one_outcome_takes_nothing_from_the_stream() {
    let step = "a = pick(1); for i in shuffle(1) { a = i }; s = pick(9)";
    with_case(&keys(["s = 0", step], ""), "", &Mean::usual(), |case| {
        let run = RunId { chance: Chance::Scripted([7, 1, 1].into(), 0), index: 0 };
        let state = Walk::start(case, &run, EFFORT).unwrap().advance_by(1).unwrap().state().clone();
        assert_eq!(shown(Walk::at(case, state, EFFORT).state().get(2).unwrap()), "7");
    });
}

#[test]
fn seeded_draws_have_their_laws() {
    let moments = |noise, step: &str| {
        with_case(&keys(["", step], ""), "", &Mean::of(&["x[1]"], "0").with(noise), |case| {
            let end = |run| Walk::start(case, &seeded(run), EFFORT).unwrap().advance_by(1).unwrap();
            let values = Vec::from_iter((0..1000).map(|run| end(run).state().get(ITERATE).unwrap()[0].to_f64()));
            [1, 2].map(|power| values.iter().map(|value| value.powi(power)).sum::<f64>() / 1000.0)
        })
    };
    let noise = "x = sample(x) - 1";
    for (found, wanted) in [
        (moments(Noise::Normal, noise), [0.0, 1.0]),
        (moments(Noise::Uniform, noise), [0.5, 1.0 / 3.0]),
        (moments(Noise::Coin, "x = (sample(x) - 1)/2"), [0.0, 0.75]),
        (moments(Noise::None, "x = [pick(4)/4]"), [0.625, 0.47]),
    ] {
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.15), "{found:?} {wanted:?}");
    }
}

/// The truth and the sides of a line at the start, on its worst outcome.
fn read(line: &str) -> String {
    with_case(&keys(STILL, &format!("proof: {{line: '{line}'}}")), "p=2", &Mean::usual(), |case| {
        let (reading, outcome) =
            Walk::start(case, &listed(0), EFFORT).unwrap().read_worst(&case.theorem.proof[0].1, None).unwrap();
        let numbers = [reading.left.clone(), reading.right.clone(), reading.excess(Precision::BASE)];
        format!("{:?} {} at {outcome}", reading.truth, shown(&numbers))
    })
}

#[test]
fn a_line_is_read_with_its_sides() {
    for (line, reading) in [
        ("1 <= 3", "True 1, 3, -2 at 0"),
        ("1 >= 3", "False 1, 3, 2 at 0"),
        ("3 > 3", "False 3, 3, 0 at 0"),
        ("1 == 3", "False 1, 3, 2 at 0"),
        ("0/0 <= 3", "Undefined undefined, 3, undefined at 0"),
        ("1 < 2 or 5 <= 3", "Excused 5, 3, 2 at 0"),
        ("2 < 1 or 5 <= 3", "False 5, 3, 2 at 0"),
        ("root^2 < 2 or 5 <= 3", "Unsettled 5, 3, 2 at 0"),
        ("root^2 < 2 or 1 <= 3", "True 1, 3, -2 at 0"),
        ("0/0 < 2 or 1 <= 3", "Undefined 1, 3, -2 at 0"),
        ("1 <= 3 and 2 <= 3", "True 2, 3, -1 at 0"),
        ("2 <= 3 and 1 <= 3", "True 2, 3, -1 at 0"),
        ("3 < 3 and 3 <= 3", "False 3, 3, 0 at 0"),
        ("1 <= 3 and 4 <= 3", "False 4, 3, 1 at 0"),
        ("(1 < 2 or 9 <= 3) and 1 <= 3", "True 1, 3, -2 at 0"),
        ("1 <= 3 and (1 < 2 or 9 <= 3)", "True 1, 3, -2 at 0"),
        ("0/0 <= 3 and 4 <= 3", "Undefined undefined, 3, undefined at 0"),
        ("next(k < 1)", "False 1, 0, 1 at 0"),
        ("next(k == 1)", "True 0, 0, 0 at 0"),
        ("abs(pick(5) - 3) >= 1", "False 0, 1, 1 at 2"),
        ("mod(pick(4), 2) <= 7", "True 1, 7, -6 at 0"),
    ] {
        assert_eq!(read(line), reading, "{line}");
    }
    for (line, truth) in [("root^2 <= 2", "Tie"), ("root^2 == 2", "Tie"), ("root^2 < 2", "Unsettled")] {
        assert!(read(line).starts_with(truth), "{line}");
    }
}

/// `center`, give or take `2^-bits`.
fn around(center: u8, bits: u32) -> Real {
    let radius = Rational::from(1) >> bits;
    Real::from(center - radius.clone()).hull(&Real::from(center + radius), Precision::bits(4096))
}

#[test]
fn sides_that_overlap_tie_only_if_both_are_narrow() {
    let (low, high) = (Precision::BASE, Precision::bits(2048));
    let cases = [
        (around(1, 110), around(1, 110), low, Truth::Tie),
        (around(1, 90), around(1, 110), high, Truth::Unsettled),
        (around(1, 110), around(1, 90), high, Truth::Unsettled),
        (around(1, 2), around(2, 2), low, Truth::True),
        (around(2, 2), around(1, 2), low, Truth::False),
        (around(0, 1200), around(0, 1200), high, Truth::Tie),
        (around(0, 1200), around(0, 1200), low, Truth::Unsettled),
        (around(0, 1000), around(0, 1000), high, Truth::Unsettled),
    ];
    for (index, (small, large, precision, truth)) in cases.into_iter().enumerate() {
        assert_eq!(Truth::of(&small, &large, precision), truth, "case {index}");
    }
    assert!(Truth::Tie.passes() && !Truth::Unsettled.passes() && Truth::True.is_sure() && !Truth::Tie.is_sure());
}
