//! Bad input exits with 2, and names its cause and its place.

use crate::run::{assert_refused, run, run_on};

const THEOREM: &str = "id: t
assume: [smooth]
parameters:
  alpha: {type: positive}
method:
  step: |
    g = grad(x)
    x = x - alpha*g
claim: {measure: f(x), over: at 2, holds: always, bound: 9}
checks:
  - problem: {family: separable, shape: huber, weights: [[1, 2], [3, 4]], x0: [1, 1]}
    parameters: {alpha: 0.1}
";

#[test]
fn an_error_shows_the_line_with_a_caret() {
    let expected = "error: unknown name `alpah`
 --> t.yaml:8:13
  |
8 |     x = x - alpah*g
  |             ^^^^^
  |
  = help: did you mean `alpha`?
";
    assert_eq!(run_on(THEOREM.replace("alpha*g", "alpah*g"), "verify t.yaml").stderr, expected);
}

#[test]
fn faults_in_a_file() {
    assert_eq!(run_on(THEOREM, "verify t.yaml").code, 0);
    let faults = [
        ("assume:", "asume:", ["t.yaml:2:1", "did you mean `assume`"]),
        ("[smooth]", "[smoth]", ["t.yaml:2:10", "did you mean `smooth`"]),
        ("positive", "postive", ["t.yaml:4:", "did you mean `positive`"]),
        ("id: t", "id: t\nid: u", ["t.yaml:2:1", "given twice"]),
        ("id: t", "id: t\nformat: 2\nfuture: 1", ["t.yaml:2:9", "newer"]),
        ("id: t", "id: t\nextends: t.yaml", ["t.yaml:2:10", "circle"]),
        ("id: t", "id:", ["t.yaml:1:1", "found nothing"]),
        ("  alpha: {", "\talpha: {", ["t.yaml:4:1", "tabs"]),
        ("g = grad(x)", "g = g + grad(x)", ["t.yaml:7:9", "no value yet"]),
        ("g = grad(x)", "g = grad(x, 3)", ["t.yaml:7:17", "from 1 to 2"]),
        ("g = grad(x)", "g = [1, 2, 3]", ["t.yaml:8:9", "lengths 2 and 3"]),
        ("g = grad(x)", "alpha = 1", ["t.yaml:7:5", "cannot set it"]),
        ("at 2", "at 1/2", ["t.yaml:9:", "whole number"]),
        ("at 2", "min 3..2", ["t.yaml:9:", "is empty"]),
        ("bound: 9", "bound: 1e999999999999", ["t.yaml:9:", "exponent"]),
        ("huber", "hubert", ["t.yaml:11:", "did you mean `huber`"]),
        ("[3, 4]", "[3]", ["t.yaml:11:", "expected 2 numbers"]),
        ("[3, 4]", "[3, -4]", ["t.yaml:11:", "positive"]),
        ("x0: [1, 1]", "x0: [1, 1], knots: [1]", ["t.yaml:11:", "no key `knots`"]),
        ("x0: [1, 1]", "x0: [1, 1], noise: {kind: dropout, sigma: 1}", ["t.yaml:11:", "no `sigma`"]),
        ("alpha: 0.1", "alpha: -0.1", ["t.yaml:12:", "must be positive"]),
        ("alpha: 0.1", "alhpa: 0.1", ["t.yaml:12:", "did you mean `alpha`"]),
        ("{alpha: 0.1}", "{}", ["check 1", "`alpha` has no value"]),
    ];
    for (good, bad, words) in faults {
        assert_refused(&run_on(THEOREM.replacen(good, bad, 1), "verify t.yaml"), &words);
    }
}

#[test]
fn faults_on_the_command_line() {
    let faults: [(&str, &[&str]); 10] = [
        ("verify clip-sdg", &["did you mean `clip-sgd`"]),
        ("verify nowhere.yaml", &["cannot read nowhere.yaml"]),
        ("verify 2.1 --data nowhere.csv --loss logistic", &["nowhere.csv"]),
        ("compute 3.1 L2=1", &["`L2` is not a parameter", "did you mean"]),
        ("compute 3.1 delta=10", &["did you mean `Delta`"]),
        ("compute 2.1 delta=10", &["strictly between 0 and 1", "`Delta` is the"]),
        ("compute 3.1 c1=1.5", &["at most 1"]),
        ("compute 3.1 T=1.5", &["whole number"]),
        ("compute 3.1 L0=1", &["determine nothing", "NAME=VALUE"]),
        ("compute 2.2 T=5", &["defines it"]),
    ];
    faults.iter().for_each(|(words, expected)| assert_refused(&run(words), expected));
    assert_refused(
        &run_on("a,b,y\n1,2,0\n3,4,1\n5,1\n7,8,0\n", "verify 2.1 --data t.yaml --loss logistic"),
        &["t.yaml", "4"],
    );
}
