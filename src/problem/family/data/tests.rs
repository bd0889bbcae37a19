//! Minimizers on dependent columns against the pseudoinverse, and sample weights against repeated rows.

use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use crate::exact::{Precision, Real};
use crate::formula::Builtin;
use crate::kernel::Oracle;
use crate::problem::fact::{Fact, Given};
use crate::problem::family::{doubles, exactly};
use crate::problem::{LOSSES, Problem};
use crate::testing::{problem, seeded};
use crate::theorem::Property;

fn on_text(text: &str, keys: &str) -> Problem {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    problem(&format!("{{family: data, file: {:?}, {keys}}}", file.path()))
}

fn on(matrix: &DMatrix<f64>, labels: &DVector<f64>, keys: &str) -> Problem {
    let entries = |row: usize| (0..matrix.ncols()).map(move |at| format!(" {}:{:e}", at + 1, matrix[(row, at)]));
    on_text(
        &String::from_iter(
            (0..labels.len()).map(|row| format!("{}{}\n", labels[row], String::from_iter(entries(row)))),
        ),
        keys,
    )
}

fn minimizer(problem: &Problem) -> DVector<f64> {
    let found =
        problem.minimizer(Precision::BASE).unwrap_or_else(|| panic!("{:?}", problem.why_it_lacks(Builtin::Minimizer)));
    let size = doubles(&found).amax().max(1.0);
    assert!(found.iter().map(Real::f64_ends).all(|(low, high)| high - low < 1e-6 * size));
    doubles(&found)
}

fn has_no_minimizer(problem: &Problem) -> bool {
    matches!(problem.fact(Property::Minimizer, Given::default()), Fact::Impossible(_))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn least_squares_has_the_minimizer_that_the_pseudoinverse_gives(
        (height, rank, width) in (3_usize..9, 1_usize..5, 2_usize..9),
        numbers in prop::collection::vec(-4_i8..5, 100),
    ) {
        let mut numbers = numbers.into_iter().map(f64::from);
        let [left, right] = [(height, rank), (rank, width)].map(|(a, b)| DMatrix::from_iterator(a, b, numbers.by_ref().take(a * b)));
        let [labels, start, point] = [height, width, width].map(|size| DVector::from_iterator(size, numbers.by_ref().take(size)));
        let matrix = left * right;
        let own = on(&matrix, &labels, &format!("loss: least-squares, keep_labels: True, x0: {:?}", start.as_slice()));
        let inverse = matrix.clone().pseudo_inverse(1e-9).unwrap();
        let nearest = |from: &DVector<f64>| from + &inverse * (&labels - &matrix * from);
        prop_assert!((minimizer(&own) - nearest(&start)).amax() < 1e-7);
        let found = doubles(&own.nearest(&exactly(&point), Precision::BASE).unwrap());
        prop_assert!((found - nearest(&point)).amax() < 1e-7);
        prop_assert_eq!(own.has_one_minimizer(), matrix.rank(1e-9) == width);
    }
}

#[test]
fn a_relation_need_not_have_short_factors_nor_columns_like_units() {
    // The last two columns meet only in the first row, and the scores can match the labels of the first two.
    let own = on_text("3e9,0.37,1.21,5\n2e9,0,0,4\n4e9,0,0,8\n0,0,0,1\n", "loss: least-squares");
    let share = -1.0 / (0.37 * 0.37 + 1.21 * 1.21);
    let expected = DVector::from_vec(vec![2e-9, 0.37 * share, 1.21 * share]);
    assert!((minimizer(&own).component_div(&expected).add_scalar(-1.0)).amax() < 1e-12);
    let wide = on_text("1e8,0.5,0,1\n0,0,1e-3,2\n", "loss: least-squares, keep_labels: yes");
    assert!((minimizer(&wide) - DVector::from_vec(vec![1e-8, 5e-17, 2000.0])).amax() < 1e-12);
}

#[test]
fn a_full_set_of_dummies_has_the_log_odds_of_each_group() {
    let rows = "1,1,0,1\n1,1,0,1\n1,1,0,0\n1,0,1,1\n1,0,1,0\n1,0,1,0\n1,0,1,0\n";
    let (first, second) = (2.0_f64.ln(), -(3.0_f64.ln()));
    let shared = (first + second) / 3.0;
    let expected = DVector::from_vec(vec![shared, first - shared, second - shared]);
    assert!((minimizer(&on_text(rows, "loss: logistic")) - expected).amax() < 1e-12);
}

#[test]
fn separation_is_proved_where_there_is_some_and_only_there() {
    let overlapping = "1,0.3,0,1\n1,0.3,0,0\n1,-0.7,0,1\n1,-0.7,0,0\n1,0.9,0,0\n";
    for loss in ["loss: logistic", "loss: sigmoid"] {
        assert!(has_no_minimizer(&on_text("1,2,1\n3,-1,1\n-2,1,0\n", loss)));
        assert!(has_no_minimizer(&on_text(&format!("{overlapping}1,0.2,1,1\n"), loss)));
        assert!(!has_no_minimizer(&on_text(&format!("{overlapping}1,0.2,1,1\n1,0.2,1e-9,0\n"), loss)));
    }
    // The group without a dummy of its own has one class, so the direction mixes two columns.
    assert!(has_no_minimizer(&on_text("1,1,1\n1,1,0\n1,1,1\n1,0,0\n", "loss: logistic")));
    assert!(has_no_minimizer(&on_text("1,0,3\n1,0,1\n1,1,0\n", "loss: poisson")));
    assert!(!has_no_minimizer(&on_text("1,0,3\n1,0,0\n1,1,2\n", "loss: poisson")));
    assert!(!has_no_minimizer(&on_text("1,2,1\n3,-1,1\n-2,1,0\n", "loss: logistic, ridge: 0.1")));
}

#[test]
fn columns_that_are_dependent_only_up_to_rounding_are_named() {
    let rows = "a,b,both,y\n0.1,0.2,0.3,1\n0.7,0.1,0.8,2\n0.3,0.6,0.9,4\n1.1,0.3,1.4,3\n0.2,0.5,0.7,0\n";
    let cause = on_text(rows, "loss: least-squares").why_it_lacks(Builtin::Minimizer).unwrap();
    assert!(cause.starts_with("column `") && cause.contains("up to rounding") && cause.contains("--drop"), "{cause}");
}

#[test]
fn whole_weights_are_repeated_rows() {
    let rows = [
        ("1,0.5,-1,1", 3),
        ("1,-1,0.25,0", 1),
        ("1,2,1,0", 2),
        ("1,0.1,0.3,1", 1),
        ("1,0.4,-0.6,0", 4),
        ("1,7,7,1", 0),
        ("1,-2,1,1", 2),
    ];
    let weighted = String::from_iter(rows.map(|(row, weight)| format!("{row},{weight}\n")));
    let repeated = String::from_iter(rows.map(|(row, weight)| format!("{row}\n").repeat(weight)));
    let (point, precision) = (exactly(&DVector::from_vec(vec![0.3, -0.2, 0.5])), Precision::BASE);
    for (loss, standardize) in LOSSES.iter().flat_map(|loss| [(loss.name, false), (loss.name, true)]) {
        let keys = format!("loss: {loss}, standardize: {standardize}");
        let numbers = |problem: Problem| {
            let levels = [
                Property::Smooth,
                Property::BoundedBelow,
                Property::BoundedGradient,
                Property::StronglyConvex,
                Property::RelaxedSmooth,
            ];
            let levels = levels.into_iter().filter_map(|own| problem.fact(own, Given::default()).level().cloned());
            let mut all = Vec::from_iter(levels.chain([problem.value(&point, None, precision)]));
            all.extend(problem.gradient(&point, None, precision).entries);
            all.extend(problem.hessian(&point, &point, None, precision));
            all.extend(problem.minimizer(precision).into_iter().flatten());
            doubles(&all)
        };
        let [own, other] = [on_text(&weighted, &format!("{keys}, weights: 5")), on_text(&repeated, &keys)].map(numbers);
        assert!(own.len() == other.len() && (&own - &other).amax() < 1e-9, "{keys}: {own} {other}");
    }
}

#[test]
fn a_ridge_leaves_the_bounds_on_the_noise_as_they_are() {
    let level = |keys| on_text("1,2,1\n3,-1,0\n", keys).fact(Property::SubGaussian, Given::default()).level().cloned();
    assert_eq!(level("loss: logistic, ridge: 0.5").unwrap(), level("loss: logistic").unwrap());
}
