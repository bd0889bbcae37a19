//! What the fuzzer in `fuzz/` feeds to each parser. Any input must give a result or an error, and never a panic.

use crate::bounds::Setting;
use crate::data::{Dataset, Dialect, Roles};
use crate::exact::{Decimal, Precision, Side, parse_number};
use crate::simulate::Options;
use crate::spec::Part;
use crate::theorem::Theorem;
use crate::verify::{Job, Share, merge};

/// A formula as a bound, as a line of a proof and as a method.
pub fn formula(text: &str) {
    let (text, claim) = (serde_json::Value::from(text), "claim: {measure: 0, over: at 1, holds: always, bound: 1}");
    for keys in [
        format!("claim: {{measure: 0, bound: {text}}}"),
        format!("method: {{step: x = x}}\n{claim}\nproof: {{line: {text}}}"),
        format!("method: {{step: {text}}}\n{claim}"),
    ] {
        match Theorem::from_yaml("t.yaml", &format!("id: t\n{keys}")) {
            Ok(theorem) => drop(
                theorem.claim.bound.as_ref().map(|bound| Setting::new(&theorem, None).evaluate(bound, Precision::BASE)),
            ),
            Err(error) => drop(crate::report::diagnostic(&error, crate::report::Style::PLAIN)),
        }
    }
}

/// A number that is read must print on the right side of itself.
pub fn number(text: &str) {
    let Ok(value) = parse_number(text) else { return };
    let [down, up] =
        [Side::Down, Side::Up].map(|side| parse_number(&Decimal::of_rational(&value, 5, side).to_string()));
    assert!(down.is_ok_and(|down| down > value) == up.is_ok_and(|up| up < value));
}

/// LIBSVM, ARFF or delimited text.
pub fn data(text: &str) {
    let Ok(mut data) = Dataset::parse("data", text, Roles::default(), Dialect::default()) else { return };
    let is_sound = |data: &Dataset| {
        let rises = data.rows.iter().all(|row| row.is_sorted_by(|a, b| a.0 < b.0));
        rises && data.rows.iter().flatten().all(|&(column, value)| (column as usize) < data.width && value.is_finite())
    };
    assert!(is_sound(&data));
    if data.width < 1000 {
        data.standardize();
        assert!(is_sound(&data));
    }
}

/// The file of a part; and its unpacked results, merged as those of `verify tests/fixtures/theorem.yaml --runs 40`.
pub fn part(bytes: &[u8]) {
    let _ = Part::parse("part", bytes).map(|part| part.unpack::<Vec<Option<Share>>>());
    let Ok(shares) = postcard::from_bytes(bytes) else { return };
    let theorem = Theorem::from_yaml("t.yaml", include_str!("../tests/fixtures/theorem.yaml")).expect("it loads");
    let jobs = [Job::new(theorem.clone().into(), theorem.checks[0].clone())];
    let _ = merge(&jobs, &Options { runs: Some(40), ..Options::default() }, vec![shares]);
}
