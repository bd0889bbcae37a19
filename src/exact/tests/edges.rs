//! Cases worked by hand. That an enclosure contains its value is not enough: it must also be no wider than it need be.

use crate::exact::{
    Binary, Decimal, Precision, Real, Side, Unary, parse_count, parse_number, read_number, simplest_between,
};
use crate::spec::Text;
use crate::testing::number;

const BASE: Precision = Precision::BASE;
const TIES: Precision = Precision { ties: true, ..Precision::bits(128) };
const INFINITY: f64 = f64::INFINITY;

/// A number, `lo..hi` in doubles, `inf`, or `nan`.
fn real(text: &str) -> Real {
    match text.split_once("..") {
        Some((lo, hi)) => Real::between(lo.parse().unwrap(), hi.parse().unwrap()),
        None => parse_number(text).map_or_else(|_| Real::from_f64(text.parse().unwrap()), Real::from),
    }
}

/// A narrow interval around a number.
fn near(text: &str, radius: &str) -> Real {
    Real::from(number(text) - number(radius)).hull(&(number(text) + number(radius)).into(), Precision::bits(512))
}

/// Each operation with each of its cases, which have semicolons between them.
fn each_case<'a, T>(table: &'a [(T, &'a str)]) -> impl Iterator<Item = (&'a T, &'a str)> {
    table.iter().flat_map(|(operation, cases)| cases.split("; ").map(move |case| (operation, case)))
}

#[test]
fn operations_give_the_tightest_enclosure() {
    let binary = [
        (Binary::Mul, "1..2 3..4 3..8; 1..2 -4..-3 -8..-3; 1..2 -3..4 -6..8; -2..-1 3..4 -8..-3; -2..-1 -4..-3 3..8"),
        (
            Binary::Mul,
            "-2..-1 -3..4 -8..6; -1..2 3..4 -4..8; -1..2 -4..-3 -8..4; -1..2 -3..4 -6..8; -5..2 -3..4 -20..15",
        ),
        (
            Binary::Mul,
            "0..1 1..inf 0..inf; 1..inf 0..1 0..inf; 0 -inf..inf 0; 0 inf nan; inf 0 nan; 2 inf inf; inf 2 inf",
        ),
        (
            Binary::Div,
            "1..2 4..8 0.125..0.5; -2..-1 4..8 -0.5..-0.125; -1..2 4..8 -0.25..0.5; 1..2 -8..-4 -0.5..-0.125",
        ),
        (Binary::Div, "1..2 0..4 0.25..inf; 1..2 -4..0 -inf..inf; 1..2 -1..1 -inf..inf; 0..2 0..4 0..inf; 1 3 1/3"),
        (
            Binary::Add,
            "1..2 3..5 4..7; 0 1..2 1..2; 1..2 0 1..2; inf -inf nan; inf -inf..0 nan; 1e400 0 1e400; 0 1e400 1e400; nan 0 nan; 1/3 1/3 2/3",
        ),
        (Binary::Sub, "1..2 3..5 -4..-1; 0 1..2 -2..-1; 1..2 0 1..2; 1/2 1/3 1/6"),
        (Binary::Min, "1..4 2..3 1..3; 1/3 1..2 1/3; 1..2 1/3 1/3; 1 nan nan; nan 1 nan"),
        (Binary::Max, "1..4 2..3 2..4; 7/3 1..2 7/3; 1..2 7/3 7/3"),
        (Binary::Max, "-1..4 0 0..4"),
        (Binary::Scale, "0 nan 0; 2 nan nan; 2 3 6; inf 0 nan"),
        (Binary::Hypot, "3/7 4/7 5/7"),
        (Binary::Less, "1 2 1; 2 2 0; 1..2 2..3 0..1; 2..3 1..2 0; nan 1 nan"),
        (Binary::AtMost, "2 2 1; 3 2 0; 1..2 2..3 1; 2..3 1..2 0..1"),
        (Binary::Equal, "2 2 1; 1 2 0; 2 1 0; 1..2 2 0..1; 2 1..2 0..1"),
        (Binary::Pow, "-2..1 2 0..4; -2..1 3 -8..1; -2..1 0 1; 2..4 -1 0.25..0.5; 4..9 1/2 2..3; -1..4 1/2 0..2"),
        (Binary::Pow, "-2..-1 1/2 nan; -1..0 1/2 0; -2..-1 1..3 -inf..inf; 0..2 1..3 0..8; 0.5..4 -1..2 0.25..16"),
        (Binary::Pow, "8/27 2/3 4/9; -2/3 3 -8/27; -4 1/2 nan"),
    ];
    for (operation, case) in each_case(&binary) {
        let [a, b, expected] = case.split(' ').map(real).collect::<Vec<_>>().try_into().unwrap();
        assert_eq!(operation.apply(&a, &b, BASE), expected, "{operation:?} of {case}");
    }
    let unary = [
        (Unary::Abs, "-3..2 0..3; -3..-2 2..3; 2..3 2..3; -1/3 1/3"),
        (Unary::Neg, "1/3 -1/3; 1..2 -2..-1"),
        (Unary::Square, "-1/3 1/9; -3..2 0..9"),
        (Unary::Sqrt, "-1..4 0..2; -1..0 0; -2..-1 nan; 1/9 1/3; 4..9 2..3; -1 nan"),
        (Unary::Log, "-1..1 -inf..0; 0 -inf"),
        (Unary::Log1p, "-2..0 -inf..0; -1 -inf"),
        (Unary::Exp, "-inf..0 0..1"),
        (Unary::Sign, "-2..3 -1..1; 0..3 0..1; 1..2 1; -1/3 -1; 0 0"),
        (Unary::Floor, "0.5..2.5 0..2; -1/3 -1"),
        (Unary::Ceil, "0.5..2.5 1..3; 1/3 1"),
        (Unary::Sin, "inf nan; 0..2 -1..1; -inf..inf -1..1; 0..0.5 -0.5..0.5; 1e400 -1..1; 0 0"),
        (Unary::Cos, "0..0.5 0.5..1"),
    ];
    for (operation, case) in each_case(&unary) {
        let (operand, expected) = case.split_once(' ').unwrap();
        assert_eq!(operation.apply(&real(operand), BASE), real(expected), "{operation:?} of {case}");
    }
    let sine = |power: u32| Unary::Sin.apply(&Real::whole(rug::Integer::from(1) << power), BASE);
    assert!(sine(1023).is_narrow(100) && sine(1024) == real("-1..1"));
}

#[test]
fn rounding_a_long_rational_is_exact() {
    let (even, half) = (number("1e400"), number("1/2"));
    let of = |unary: Unary| unary.apply(&(even.clone() + &half).into(), Precision::bits(256));
    assert_eq!([of(Unary::Floor), of(Unary::Ceil)], [even.clone().into(), (even.clone() + 1u8).into()]);
}

#[test]
fn only_the_last_precision_takes_near_equality_for_a_tie() {
    let (two, wide) = (near("2", "1e-25"), near("2", "1e-15"));
    for (binary, truth) in [(Binary::Less, 0), (Binary::AtMost, 1), (Binary::Equal, 1)] {
        assert!(binary.apply(&two, &two, TIES).is(truth));
        for (a, b, precision) in [(&two, &two, BASE), (&two, &wide, TIES), (&wide, &two, TIES)] {
            assert_eq!(binary.apply(a, b, precision).truth(), None);
        }
    }
    for unary in [Unary::Floor, Unary::Ceil] {
        assert!(unary.apply(&two, TIES).is(2));
        assert!([unary.apply(&two, BASE), unary.apply(&wide, TIES)].iter().all(|result| result.exact().is_none()));
        assert!(unary.apply(&near("1e30", "5"), TIES).exact().is_none());
    }
    assert!(Unary::Ceil.apply(&near("2.5", "1e-25"), TIES).is(3) && Unary::Sign.apply(&near("0", "1e-25"), TIES).is(0));
    let rungs = |start: Precision| start.ladder().map(|rung| (rung.bits, rung.ties)).collect::<Vec<_>>();
    assert_eq!(rungs(Precision::bits(1024)), [(1024, false), (4096, false), (16384, true)]);
    assert_eq!(rungs(Precision::bits(10_000)), [(10_000, false), (20_000, true)]);
    assert_eq!([17, 1000].map(|digits| Precision::for_digits(digits).bits), [128, 3456]);
}

#[test]
fn a_rational_becomes_an_interval_once_it_is_long() {
    let power = |base: &str, times: u32| Binary::Pow.apply(&real(base), &Real::whole(times), BASE).exact().is_some();
    assert!(power("3", 500) && !power("3", 700) && power("5/3", 250) && !power("5/3", 300) && power("1/3", 300));
    let product = |a: &str| real(a).times(&real("1/3"), BASE).exact().is_some();
    assert!(product("1e300") && !product("1e310") && !product("1e-310"));
    assert!(power("2", 1022) && !power("2", 1023));
    let root = |degree: u32| {
        let base = Real::from(number("1/3")).exact().map(|third| rug::ops::Pow::pow(third.clone(), degree)).unwrap();
        Binary::Pow.apply(&base.into(), &real(&format!("1/{degree}")), BASE)
    };
    assert!(root(64) == real("1/3") && root(65).exact().is_none());
}

#[test]
fn what_is_known_of_a_number() {
    type Test = fn(&Real) -> bool;
    let numbers = ["2", "1/2", "0", "-1", "1..2", "-1e-9..1e-9", "1..1.000001", "1..inf", "-inf..0", "inf", "nan"];
    let tests: [(Test, &str); 9] = [
        (|x| x.is(2), "10000000000"),
        (|x| x.integer().is_some(), "10110000000"),
        (Real::is_undefined, "00000000001"),
        (Real::is_infinite, "00000000010"),
        (Real::is_bounded, "11111110000"),
        (|x| x.is_narrow(19), "11110010010"),
        (|x| x.is_narrow(20), "11110000010"),
        (|x| x.is_sharp(29), "11110100010"),
        (Real::surely_positive, "11001011010"),
    ];
    for (test, expected) in tests {
        assert_eq!(numbers.map(|text| if test(&real(text)) { "1" } else { "0" }).concat(), expected);
    }
    assert!(["-1e-9..1e-9", "1e-12..2e-12", "-2e-12..-1e-12"].iter().all(|text| !real(text).is_sharp(30)));
    assert!(Real::between(f64::NAN, 1.0).is_undefined() && Real::between(1.0, f64::NAN).is_undefined());
    assert_eq!(
        [Real::anything(), Real::infinity()].map(|x| x.f64_ends()),
        [(-INFINITY, INFINITY), (INFINITY, INFINITY)]
    );
    assert_eq!(Real::pi(BASE).f64_ends(), (std::f64::consts::PI, std::f64::consts::PI.next_up()));
    assert_eq!((real("1..2").to_f64(), real("1..2").lower(), real("1..2").upper()), (1.5, real("1"), real("2")));
    assert_eq!(["1e-500", "0", "inf"].map(|text| real(text).log10().map(f64::round)), [Some(-500.0), None, None]);
}

#[test]
fn choices_and_norms() {
    let choose = |condition| real(condition).select(&real("1/3"), &real("1/3"), BASE);
    assert_eq!([choose("0..1"), choose("nan")], [real("1/3"), real("nan")]);
    let choose = |condition, no| real(condition).select(&real("4"), &real(no), BASE);
    assert_eq!([choose("1", "nan"), choose("0", "7"), choose("0..1", "7")], ["4", "7", "4..7"].map(real));
    assert!(choose("0..1", "nan").is_undefined());
    assert_eq!(Real::norm(&[real("-1..3")], BASE), real("0..3"));
    assert_eq!(Real::norm(&[real("-1e200")], BASE), real("1e200"));
    assert_eq!(Real::sum(&["1/2", "1/3"].map(real), BASE), real("5/6"));
}

#[test]
fn numbers_print_as_people_write_them() {
    let cases = "0.0001 0.0001; 0.00001 1e-5; 0.000012 1.2e-5; 100000 100000; 1000000 1e6; 1234567 1234567; 12345670 1.234567e7; \
                 -12.5 -12.5; 0.5 0.5; 0.05 0.05; 0 0; 1/3 0.33333333; inf inf; -inf -inf; nan nan; -inf..inf nan";
    for (written, printed) in cases.split("; ").filter_map(|case| case.split_once(' ')) {
        assert_eq!(real(written).rounded(8, Side::Nearest), printed);
    }
    let sides = |value: &Real| [Side::Down, Side::Nearest, Side::Up].map(|side| value.rounded(2, side));
    assert_eq!(sides(&real("-1.27..-1.01")), ["-1.3", "-1.1", "-1"]);
    assert_eq!(sides(&real("1..inf")), ["1", "inf", "inf"]);
    assert_eq!(sides(&real("-inf..1")), ["-inf", "-inf", "1"]);
    assert_eq!(sides(&real("1.00000000000000000000000000000001e100")), ["1e100", "1e100", "1.1e100"]);
    assert_eq!(Real::between(1.0, 1f64.next_up()).rounded(17, Side::Nearest), "1.0000000000000001");
    assert_eq!(real("2/3").brief(), "0.666667");
    let settled = |text| Decimal::is_settled(&real(text), 2, Side::Up);
    assert_eq!(["1.01..1.09", "1.01..1.11", "inf", "-inf..inf"].map(settled), [true, false, true, false]);
    assert_eq!(
        ["1/3", "1.01..1.11"].map(|text| real(text).to_rational(2, Side::Up)),
        ["1/3", "1.2"].map(|text| Some(number(text)))
    );
    let power =
        |exponent: u32| Binary::Pow.apply(&real("10"), &Real::whole(exponent), BASE).to_rational(1, Side::Nearest);
    assert!(power(200_000).is_some() && power(200_001).is_none());
}

#[test]
fn counts_and_long_numbers() {
    assert_eq!(
        ["1", "1e2", "0", "101", "3/2"].map(|text| parse_count(text, 100).ok()),
        [Some(1), Some(100), None, None, None]
    );
    assert_eq!(read_number(&Text::standalone("argument", "1/3")).ok(), Some(number("1/3")));
    assert!(parse_number(&"1".repeat(100_000)).is_ok() && parse_number(&"1".repeat(100_001)).is_err());
    assert!(["1__0", "1_", "1._5", "1.+5", "1e1.5", "1e100001"].iter().all(|text| parse_number(text).is_err()));
}

#[test]
fn the_simplest_number_between_two() {
    for case in "-0.34 -0.33 -1/3; -1 1 0; 0 1 0; 2 2 2; 1/3 1/2 1/2; 3.14 3.1429 22/7; 2.9e-9 3.1e-9 3e-9; 0.00333 0.00334 1/300".split("; ") {
        let [lo, hi, simplest] = case.split(' ').map(number).collect::<Vec<_>>().try_into().unwrap();
        assert_eq!(simplest_between(&lo, &hi), simplest, "{case}");
    }
}
