mod interpolated;

use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use super::fact::{Fact, Given};
use super::family::SHAPES;
use super::linear::hull_contains_zero;
use super::{LOSSES, Problem};
use crate::engine::{Backend, LANES, Lanes, Machine, Tape};
use crate::exact::{Precision, Real};
use crate::graph::{Graph, Objective, Value};
use crate::random::Chance;
use crate::testing::{number, problem, seeded};
use crate::theorem::{ASSUMPTIONS, Property};

/// A function near a point, by differences of its values alone.
struct Local {
    value: f64,
    gradient: DVector<f64>,
    hessian: DMatrix<f64>,
}

fn doubles(value: &Value) -> DVector<f64> {
    DVector::from_iterator(value.len(), value.known().unwrap().iter().map(Real::to_f64))
}

fn local(problem: &Problem, point: &[f64], component: Option<usize>) -> Local {
    let (graph, dimension, component) =
        (&mut Graph::new(Precision::bits(400)), point.len(), component.map(Value::whole));
    let step = number("1e-25");
    // The sum over the listed moves of sign times f there, over `step` to this power.
    let mut difference = |moves: &[(i32, [(usize, i32); 2])], power: u32| {
        let total = moves.iter().fold(Value::whole(0), |total, (sign, offsets)| {
            let mut moved: Vec<_> = point.iter().map(|&entry| rug::Rational::from_f64(entry).unwrap()).collect();
            offsets.iter().for_each(|&(axis, count)| moved[axis] += step.clone() * count);
            let value = problem.value(graph, &moved.iter().collect(), component.as_ref());
            let signed = graph.mul(&Value::whole(*sign), &value);
            graph.add(&total, &signed)
        });
        doubles(&graph.div(&total, &rug::ops::Pow::pow(step.clone() * 2u8, power).into()))[0]
    };
    let value = difference(&[(1, [(0, 0); 2])], 0);
    let gradient = DVector::from_fn(dimension, |i, _| difference(&[1, -1].map(|a| (a, [(i, a), (0, 0)])), 1));
    let corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    let hessian =
        DMatrix::from_fn(dimension, dimension, |i, j| difference(&corners.map(|(a, b)| (a * b, [(i, a), (j, b)])), 2));
    let stated = doubles(&problem.gradient(
        graph,
        &point.iter().map(|&entry| Real::from_f64(entry)).collect(),
        component.as_ref(),
    ));
    assert!((&stated - &gradient).norm() <= 1e-13 * (1.0 + gradient.norm()), "{stated} against {gradient}");
    Local { value, gradient, hessian }
}

/// Asserts, from the definitions, everything that the problem claims to have proved. Returns how many claims that is.
fn check_facts(problem: &Problem, point: &[f64]) -> usize {
    let whole = local(problem, point, None);
    let parts: Vec<Local> =
        (1..=problem.components()).map(|component| local(problem, point, Some(component))).collect();
    let over_parts = |quantity: &dyn Fn(&Local) -> f64| parts.iter().map(quantity).collect::<Vec<f64>>();
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let (least, most) = (
        |values: Vec<f64>| values.into_iter().fold(f64::MAX, f64::min),
        |values: Vec<f64>| values.into_iter().fold(f64::MIN, f64::max),
    );
    let (top, bottom) =
        (|f: &Local| f.hessian.symmetric_eigenvalues().amax(), |f: &Local| f.hessian.symmetric_eigenvalues().min());
    assert!((mean(over_parts(&|part| part.value)) - whole.value).abs() <= 1e-12 * (1.0 + whole.value.abs()));
    let graph = &mut Graph::new(Precision::BASE);
    let (minimum, minimizer) =
        (problem.minimum(graph).map(|value| doubles(&value)[0]), problem.minimizer(graph).map(|value| doubles(&value)));
    if let (Some(minimum), Some(minimizer)) = (minimum, &minimizer) {
        let there =
            doubles(&problem.value(graph, &minimizer.iter().map(|&entry| Real::from_f64(entry)).collect(), None))[0];
        assert!((there - minimum).abs() <= 1e-12 && minimum <= whole.value + 1e-12);
    }
    let mut proved = 0;
    for assumption in ASSUMPTIONS {
        let Fact::Proved(levels) = problem.fact(assumption.property, Given::default()) else { continue };
        let c: Vec<f64> = levels.iter().map(|level| level.value.to_f64()).collect();
        let (small, large) = match assumption.property {
            Property::BoundedBelow => (problem.start_value().to_f64() - whole.value, c[0]),
            Property::Minimizer => ((doubles(&problem.start()) - minimizer.as_ref().unwrap()).norm(), c[0]),
            Property::Smooth => (top(&whole), c[0]),
            Property::RelaxedSmooth => (top(&whole), c[0] + c[1] * whole.gradient.norm()),
            Property::Convex => (0.0, bottom(&whole)),
            Property::StronglyConvex => (c[0], bottom(&whole)),
            Property::Pl => (2.0 * c[0] * (whole.value - minimum.unwrap()), whole.gradient.norm_squared()),
            Property::BoundedGradient => (whole.gradient.norm(), c[0]),
            Property::BoundedVariance => {
                (mean(over_parts(&|part| (&part.gradient - &whole.gradient).norm_squared())), c[0] * c[0])
            }
            Property::FiniteSum => (parts.len() as f64, c[0]),
            Property::Aligned | Property::Balanced if whole.gradient.norm() < 1e-30 => continue,
            Property::Aligned => {
                (c[0], mean(over_parts(&|part| part.gradient.normalize().dot(&whole.gradient.normalize()))))
            }
            Property::Balanced => {
                (c[0] * most(over_parts(&|part| part.gradient.norm())), least(over_parts(&|part| part.gradient.norm())))
            }
            Property::ComponentsRelaxedSmooth => {
                (most(over_parts(&|part| top(part) - c[1] * part.gradient.norm())), c[0])
            }
            Property::ComponentsSmooth => (most(over_parts(&top)), c[0]),
            Property::ComponentsConvex => (0.0, least(over_parts(&bottom))),
            Property::ComponentsStronglyConvex => (c[0], least(over_parts(&bottom))),
            Property::ComponentsBoundedBelow => {
                (minimum.map_or(0.0, |minimum| minimum - mean(over_parts(&|part| part.value))), c[0])
            }
            Property::VarianceAtMinimizer if parts.len() == 1 => continue,
            Property::VarianceAtMinimizer => {
                let at = |component| {
                    local(problem, minimizer.as_ref().unwrap().as_slice(), Some(component)).gradient.norm_squared()
                };
                (mean((1..=parts.len()).map(at).collect()), c[0])
            }
            Property::BoundedSamples => (most(over_parts(&|part| part.gradient.amax())), c[0]),
            Property::CoordinateSmooth => (whole.hessian.diagonal().abs().sum(), c[0]),
            Property::CoordinateVariance => {
                let deviation =
                    |axis: usize| mean(over_parts(&|part| (part.gradient[axis] - whole.gradient[axis]).powi(2))).sqrt();
                ((0..point.len()).map(deviation).sum(), c[0])
            }
            // The tests beside the facts have the others.
            _ => continue,
        };
        assert!(small <= large + 1e-11 * (1.0 + large.abs() + top(&whole)), "{}: {small} > {large}", assumption.name);
        proved += 1;
    }
    proved
}

fn rows(count: usize, range: std::ops::Range<i32>) -> impl Strategy<Value = Vec<[f64; 2]>> {
    proptest::collection::vec([range.clone(), range].prop_map(|row| row.map(|tenths| f64::from(tenths) / 10.0)), count)
}

fn point() -> impl Strategy<Value = [f64; 2]> {
    [-4.0..4.0, -4.0..4.0f64]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn separable_constants_hold(weights in rows(3, 1..40), point in point()) {
        for shape in &SHAPES {
            let yaml = format!("{{family: separable, shape: {}, weights: {weights:?}, x0: [2, -1], shift: [1, 0.5], offset: -3}}", shape.name);
            prop_assert!(check_facts(&problem(&yaml), &point) >= 7);
        }
    }

    #[test]
    fn quadratic_constants_hold(factors in rows(6, -20..20), centers in rows(3, -30..30), point in point(), kind in 0..3) {
        let gram = |pair: &[[f64; 2]]| [0, 1].map(|i| [0, 1].map(|j| (100.0 * (pair[0][i] * pair[0][j] + pair[1][i] * pair[1][j])).round() + f64::from(i == j && kind == 1) * 400.0));
        let matrices: Vec<_> = factors.chunks(2).map(|pair| gram(if kind == 2 { &factors[..2] } else { pair })).collect();
        let centers = if kind == 1 { vec![centers[0]; 3] } else { centers };
        let yaml = format!("{{family: quadratic, matrices: {matrices:?}, centers: {centers:?}, x0: [2, -1]}}");
        prop_assert!(check_facts(&problem(&yaml), &point) >= 10);
    }

    #[test]
    fn piecewise_and_max_affine_constants_hold(slopes in rows(3, -20..20), point in point(), linear: bool) {
        let tails = if linear { "linear" } else { "constant" };
        let yaml = format!("{{family: piecewise, knots: [-3, -2, -0.5, 1, 1.5, 3], slopes: {:?}, tails: {tails}, x0: [2]}}", slopes.concat());
        prop_assert!(check_facts(&problem(&yaml), &point[..1]) >= 5);
        let slopes = [slopes, vec![[0.0, 0.0]]].concat();
        let yaml = format!("{{family: max-affine, slopes: {slopes:?}, offsets: [-1, 0, -0.5, 0], x0: [2, 1]}}");
        prop_assert!(check_facts(&problem(&yaml), &point) >= 5);
    }

    #[test]
    fn finite_sum_constants_hold(rises in rows(3, 1..20), pull in -9..9i32, point in point(), kind in 0..3) {
        let [pull, rest] = [1.0, -1.0].map(|sign| sign * f64::from(pull) / 4.0);
        let piece = |[left, right]: [f64; 2], pull: f64, tails| {
            format!("{{family: piecewise, knots: [-1, 0, 2], slopes: [{}, {pull}, {}], tails: {tails}}}", pull - left, pull + right)
        };
        // The first two kinds are least at zero, and the third is not known to be.
        let components = match kind {
            0 => [piece(rises[0], pull, "linear"), piece(rises[1], rest, "linear"), "{family: quadratic, matrices: [[[3]]]}".to_owned()],
            1 => [piece(rises[0], 0.0, "constant"), "{family: separable, shape: cauchy}".to_owned(), piece(rises[2], 0.0, "constant")],
            _ => [piece(rises[0], pull, "linear"), piece(rises[1], 1.0, "linear"), "{family: separable, shape: welsch}".to_owned()],
        };
        let sum = problem(&format!("{{family: finite-sum, components: [{}], x0: [2]}}", components.join(", ")));
        prop_assert_eq!(sum.minimizer(&mut Graph::new(Precision::BASE)).is_some(), kind < 2);
        // With no minimizer, it has only its count, a floor and four kinds of smoothness.
        let known = if kind < 2 { 8 } else { 6 };
        prop_assert!(check_facts(&sum, &point[..1]) >= known);
    }

    #[test]
    fn data_constants_hold(features in rows(7, -30..30), point in point(), batch in 1..4usize, ones: bool, weighted: bool) {
        let line = |(index, [a, b]): (usize, &[f64; 2])| {
            format!("{},{a},{},{}\n", 0.1 + (index * index) as f64, if ones { 1.0 } else { *b }, index % 2 * 3)
        };
        let key = if weighted { "weights" } else { "drop" };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "w,a,b,y\n".to_owned() + &features.iter().enumerate().map(line).collect::<String>()).unwrap();
        for loss in &LOSSES {
            let yaml = format!("{{family: data, file: {:?}, loss: {}, batch: {batch}, {key}: w}}", file.path(), loss.name);
            prop_assert!(check_facts(&problem(&yaml), &point) >= 4);
        }
    }
}

#[test]
fn rational_constants_are_exact() {
    let level = |yaml, property| match problem(yaml).fact(property, Given::default()) {
        Fact::Proved(levels) => levels[0].value.clone(),
        other => panic!("{other:?}"),
    };
    let tilted = "{family: quadratic, matrices: [[[0.2, 0.1], [0.1, 0.2]]], x0: [1, 0]}";
    assert_eq!(
        (level(tilted, Property::Smooth), level(tilted, Property::StronglyConvex)),
        (number("0.3").into(), number("0.1").into())
    );
    assert_eq!(
        level("{family: quadratic, matrices: [[[1, 1], [1, 1]]], x0: [5, -5]}", Property::Minimizer),
        Real::whole(0)
    );
    let stairs = "{family: piecewise, knots: [0, 0.5, 1, 2], slopes: [-1, -0.5, -1, 0], x0: [0]}";
    assert_eq!(level(stairs, Property::BoundedBelow), number("5/4").into());
    assert_eq!(
        level("{family: separable, shape: cosh, weights: [[1, 3], [3, 1]], x0: 1}", Property::Balanced),
        number("1/3").into()
    );
}

#[test]
fn zero_is_found_in_a_hull_and_only_there() {
    let contains = |points: &[[i32; 2]]| {
        let points: Vec<Vec<_>> = points.iter().map(|point| point.map(rug::Rational::from).into()).collect();
        hull_contains_zero(&points.iter().collect::<Vec<_>>())
    };
    assert!(contains(&[[1, 0], [-1, 1], [-1, -3]]) && contains(&[[2, 2], [5, 1], [-1, -1]]));
    assert!(!contains(&[[1, 0], [-1, 1], [-3, 1]]) && !contains(&[[1, 1]]));
}

#[test]
fn noise_is_unbiased_and_has_its_variance() {
    const BLOCKS: usize = 20_000;
    let kinds = [
        "gaussian, sigma: 2",
        "two-point, sigma: 2, direction: [1, 2, 2]",
        "spike, sigma: 2, q: 0.1",
        "student, sigma: 2, nu: 9",
        "pareto, sigma: 2, k: 9",
        "dropout, p: 4/7",
    ];
    for kind in kinds {
        let problem = problem(&format!("{{family: separable, shape: huber, x0: 5, dim: 3, noise: {{kind: {kind}}}}}"));
        let mut graph = Graph::new(Precision::BASE);
        let sample = problem.sample(&mut graph, &problem.start());
        let tape = Tape::new(graph, &[], &[sample], &[]);
        let (mut machine, mut lanes) = (Machine::new(&tape), Lanes::new(&Chance::Seeded(1), 0));
        let (mut bias, mut variance, count) = ([0.0; 3], 0.0, (BLOCKS * LANES) as f64);
        for _ in 0..BLOCKS {
            for (bias, row) in bias.iter_mut().zip(machine.evaluate(&[], &mut lanes)) {
                *bias += row.0.iter().map(|entry| (entry - 1.0) / count).sum::<f64>();
                variance += row.0.iter().map(|entry| (entry - 1.0).powi(2) / count).sum::<f64>();
            }
        }
        // These limits are five standard errors for the spike, which varies most.
        assert!(
            bias.iter().all(|bias| bias.abs() < 0.0125) && (variance - 4.0).abs() < 0.067,
            "{kind}: {bias:?} {variance}"
        );
        let Fact::Proved(levels) = problem.fact(Property::BoundedVariance, Given::default()) else { panic!("{kind}") };
        assert!((levels[0].value.to_f64() - 2.0).abs() < 1e-15);
    }
}
