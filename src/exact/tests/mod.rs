mod edges;

use proptest::prelude::*;
use rug::float::Round;
use rug::{Float, Rational};

use super::*;
use crate::testing::{number, seeded};

/// So few bits that a wrong rounding direction shows.
const COARSE: Precision = Precision::bits(12);

fn rational() -> impl Strategy<Value = Rational> {
    prop_oneof![(-3000..3000, 1..700).prop_map(Rational::from), (-3..4).prop_map(Rational::from)]
}

/// An interval with one of its points.
fn enclosed() -> impl Strategy<Value = (Real, Rational)> {
    (rational(), rational(), any::<bool>()).prop_map(|(point, other, wide)| {
        let other = if wide { other } else { other / 1000u32 + &point };
        (Real::from(&point).hull(&other.into(), COARSE), point)
    })
}

fn contains(enclosure: &Real, value: &Real) -> bool {
    !enclosure.is_undefined() && !enclosure.surely_below(value) && !value.surely_below(enclosure)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn arithmetic_contains_the_exact_value((a, x) in enclosed(), (b, y) in enclosed()) {
        let truth = |holds: bool| Rational::from(u8::from(holds));
        let mut cases = vec![
            (Binary::Add, x.clone() + &y),
            (Binary::Sub, x.clone() - &y),
            (Binary::Mul, x.clone() * &y),
            (Binary::Min, x.clone().min(y.clone())),
            (Binary::Max, x.clone().max(y.clone())),
            (Binary::Less, truth(x < y)),
            (Binary::AtMost, truth(x <= y)),
            (Binary::Equal, truth(x == y)),
        ];
        if !y.is_zero() {
            cases.push((Binary::Div, x.clone() / &y));
            cases.push((Binary::Mod, x.clone() - (x.clone() / &y).floor() * &y));
        }
        for (binary, exact) in cases {
            let result = binary.apply(&a, &b, COARSE);
            prop_assert!(contains(&result, &exact.into()), "{binary:?} gave {result:?}");
        }
    }

    #[test]
    fn a_combination_contains_the_exact_sum(terms in prop::collection::vec((-9.0..9.0f64, enclosed()), 0..6)) {
        let exact: Rational = terms.iter().map(|(factor, (_, point))| Rational::from_f64(*factor).unwrap() * point).sum();
        let result = Real::combination(terms.iter().map(|(factor, (term, _))| (*factor, term)), COARSE);
        prop_assert!(result.is_bounded() && contains(&result, &exact.into()), "{result:?}");
    }

    #[test]
    fn functions_contain_the_value_at_400_bits((a, x) in enclosed(), (b, y) in enclosed(), power in -5..6i32) {
        use rug::ops::Pow;
        let (x, y) = (Float::with_val(400, &x), Float::with_val(400, &y));
        type Oracle = fn(Float) -> Float;
        let unary: [(Unary, Oracle); 15] = [
            (Unary::Neg, |x| -x), (Unary::Abs, Float::abs), (Unary::Square, Float::square), (Unary::Sqrt, Float::sqrt),
            (Unary::Exp, Float::exp), (Unary::Expm1, Float::exp_m1), (Unary::Log, Float::ln),
            (Unary::Log1p, Float::ln_1p), (Unary::Sin, Float::sin), (Unary::Cos, Float::cos),
            (Unary::Sinh, Float::sinh), (Unary::Cosh, Float::cosh), (Unary::Tanh, Float::tanh),
            (Unary::Floor, Float::floor), (Unary::Ceil, Float::ceil),
        ];
        let mut cases: Vec<_> = unary.iter().map(|(op, oracle)| (op.apply(&a, COARSE), oracle(x.clone()))).collect();
        cases.push((Binary::Hypot.apply(&a, &b, COARSE), x.clone().hypot(&y)));
        cases.push((Binary::Pow.apply(&a, &b, COARSE), x.clone().pow(&y)));
        cases.push((Binary::Pow.apply(&a, &Real::whole(power), COARSE), x.clone().pow(power)));
        for (index, (result, oracle)) in cases.into_iter().enumerate().filter(|(_, (_, oracle))| oracle.is_finite()) {
            let oracle = oracle.to_rational().unwrap();
            let blur = Rational::from(&oracle >> 380u32);
            let near = Real::from(oracle.clone() - &blur).hull(&(oracle + blur).into(), Precision::bits(500));
            prop_assert!(contains(&result, &near), "case {index} gave {result:?}");
        }
    }

    #[test]
    fn printing_rounds_to_its_side(value in rational(), exponent in -30..30i32, digits in 1..20u32) {
        let value = value * number(&format!("1e{exponent}"));
        let [down, up] = [Side::Down, Side::Up].map(|side| number(&Decimal::of_rational(&value, digits, side).to_string()));
        prop_assert!(down <= value && value <= up);
        let unit = number(&format!("1e{}", 1 - digits as i32));
        prop_assert!(up - down <= value.abs() * unit);
    }
}

#[test]
fn numbers_are_read_exactly() {
    for (text, value) in
        [("0.1", (1, 10)), ("-1e-3", (-1, 1000)), ("1/3", (1, 3)), ("10_000", (10_000, 1)), (".5/2.", (1, 4))]
    {
        assert_eq!(parse_number(text), Ok(value.into()));
    }
    for text in
        ["", "nan", "inf", "1 0", "1,5", "_1", "1e", "--1", "1/0", ".", "1e999999999999", "1e-9223372036854775808"]
    {
        assert!(parse_number(text).is_err(), "{text}");
    }
}

#[test]
fn division_by_zero_follows_the_numerator() {
    let quotient = |top| Real::whole(top).over(&Real::whole(0), Precision::BASE);
    assert_eq!((quotient(2).to_f64(), quotient(-2).to_f64()), (f64::INFINITY, f64::NEG_INFINITY));
    assert!(quotient(0).is_undefined() && quotient(1).times(&Real::whole(0), Precision::BASE).is_undefined());
    assert!(Real::whole(3).over(&quotient(1), Precision::BASE).is(0));
}

#[test]
fn rational_roots_stay_exact() {
    let power = |base, exponent| Binary::Pow.apply(&number(base).into(), &number(exponent).into(), Precision::BASE);
    assert_eq!(power("10000", "-3/4"), number("0.001").into());
    assert_eq!(power("2", "1/2").f64_ends().0, Float::with_val(200, 2).sqrt().to_f64_round(Round::Down));
}

#[test]
fn the_simplest_number_may_have_a_large_exponent() {
    assert_eq!(simplest_between(&number("0.027777"), &number("0.027778")), number("1/36"));
    assert_eq!(simplest_between(&number("1.2499999e599"), &number("1.2500001e599")), number("1.25e599"));
}
