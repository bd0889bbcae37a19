use std::sync::Arc;

use fearless_simd::{Level, Simd};
use proptest::prelude::*;

use super::*;
use crate::exact::{Binary, Precision, Unary};
use crate::graph::{Graph, Matrix, Op};
use crate::kernel::{Effort, Held, RunId, Walk};
use crate::random::{Chance, Stream, mix};
use crate::testing::{problem, seeded, setting, theorem};
use crate::theorem::{Theorem, builtin};

/// Every vector width that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower =
        [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_sse2().map(Simd::level)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [best.as_neon().map(Simd::level)];
    [best].into_iter().chain(narrower.into_iter().flatten()).collect()
}

fn plan(theorem: &Theorem, yaml: &str, values: &str, steps: u64) -> Plan {
    Plan::new(&setting(theorem, Some(&problem(yaml)), values), steps).unwrap()
}

/// The state after so many steps, and then the measure.
fn walk<B: Backend>(plan: &Plan, backend: B, steps: u64) -> Vec<B::Cell> {
    let mut walker = Walker::new(plan, backend);
    (0..steps).for_each(|_| walker.advance());
    let measure = walker.measure().clone();
    [walker.state(), &[measure]].concat()
}

/// The same after six steps, by the loops that long runs use.
fn walk_in_chains<B: Backend>(plan: &Plan, backend: B) -> Vec<B::Cell> {
    let (mut walker, mut measures) = (Walker::new(plan, backend), Vec::new());
    walker.advance_to(3);
    walker.measure_to(6, |measure, _| {
        measures.push(measure.clone());
        false
    });
    [walker.state(), &measures[2..]].concat()
}

fn method(init: &str, step: &str) -> Theorem {
    let yaml = format!(
        "id: t\nassume: [finite-sum]\ndefine: {{t(n): 'if(n == 0, 1, (1 + sqrt(1 + 4*t(n - 1)^2))/2)'}}\n\
         method: {{init: '{init}', step: '{step}'}}\nclaim: {{measure: f(x), over: at 9, holds: always, bound: 1}}"
    );
    theorem(&yaml)
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * (1e-3 + a.abs())
}

/// Methods that between them use every operation.
const METHODS: [(&str, &str); 8] = [
    ("b = 0.1", "g = sample(x); b = hypot(b, norm(g)); x = x - g/b"),
    ("v = 0", "g = sample(x); v = 0.9*v + g^2; x = x - 0.1*g/sqrt(0.01 + v) - 0.01*sign(g)"),
    ("y = x", "z = y - 0.1*grad(y); y = z + (t(k) - 1)/t(k + 1)*(z - x); x = z"),
    ("p = x; q = 2*x", "r = p; p = q; q = r; x = x - 0.01*cumsum(clip(p + sample(x), 1))"),
    ("s = 0", "for i in shuffle(m) { x = x - 0.1*normalize(grad(x, i)); s = s + i*x[1] }"),
    ("for j in 1..m { u[j] = grad(x, j) }", "i = pick(m); g = grad(x, i); x = x - 0.05*(g - u[i] + mean(u)); u[i] = g"),
    (
        "c = 0",
        "g = 0; for i in 1..k { for j in 1..2 { g = g + sample(x)/k } }; c = c + max(g) + mean(f(x, j) for j in 1..m); x[1] = x[1] - 0.01*dot(g, x)",
    ),
    ("s = 0", "s = s + norm(grad(x)) + norm(x*sample(x))^2; x = x - 0.01*sample(x)/(1 + x^2)"),
];

const PROBLEMS: [&str; 10] = [
    "{family: separable, shape: duffing, weights: [[1, 2, 3, 1, 2, 3, 1, 2], [3, 1, 1, 2, 2, 2, 1, 4]], x0: 0.4}",
    "{family: separable, shape: cauchy, x0: 1.5, dim: 37, noise: {kind: gaussian, sigma: 1}}",
    "{family: separable, shape: ripple, weights: [[1, 2, 3, 1, 2, 3, 1, 2, 3], [3, 1, 1, 2, 2, 2, 1, 1, 4]], x0: 0.4}",
    "{family: separable, shape: cauchy, x0: [2, -1, 0.5], noise: {kind: gaussian, sigma: 1}}",
    "{family: separable, shape: welsch, x0: [2, -1], noise: {kind: student, sigma: 1}}",
    "{family: formula, f: 'log(sum(exp(x))) + norm(x)^2.5', x0: [0.2, -0.7], noise: {kind: pareto, sigma: 0.1}}",
    "{family: quadratic, matrices: [[[2, 1], [1, 2]], [[1, 0], [0, 3]], [[1, 1], [1, 1]]], centers: [1, 0, -1], x0: [2, 1]}",
    "{family: max-affine, slopes: [[1, 0.3], [-1, 0.7], [0.1, -1]], x0: [2, 1.1], noise: {kind: spike, sigma: 1, q: 0.3}}",
    "{family: piecewise, knots: [-1, 0.3, 2], slopes: [-1, 0.5, 0.7], x0: [3], noise: {kind: dropout, p: 0.3}}",
    concat!(
        "{family: data, file: '",
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/sparse.libsvm', loss: logistic, batch: 2}"
    ),
];

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn lanes_agree_with_the_kernel_and_across_widths(seed: u64, lane in 0..LANES) {
        for ((init, step), yaml) in METHODS.iter().flat_map(|method| PROBLEMS.map(|yaml| (method, yaml))) {
            let (theorem, problem, chance) = (method(init, step), problem(yaml), Chance::Seeded(seed));
            let setting = setting(&theorem, Some(&problem), &format!("m={}", problem.components()));
            let (plan, case) = (Plan::new(&setting, 6).unwrap(), setting.case());
            let at_level = |level| {
                let mut lanes = Lanes::new(&chance, 64);
                lanes.level = level;
                walk(&plan, lanes, 6)
            };
            let rows = at_level(Level::new());
            let (run, effort) = (RunId { chance: chance.clone(), index: 64 + lane }, Effort { precision: Precision::bits(256), operations: 1e9 });
            let mut replay = Walk::start(&case, &run, effort).unwrap().advance_by(6).unwrap();
            let mut reals = Vec::new();
            for held in replay.state().0.iter().flatten() {
                match held {
                    Held::Vector(entries) => reals.extend_from_slice(entries),
                    Held::Table(rows) => rows.values().for_each(|row| reals.extend_from_slice(row)),
                }
            }
            reals.push(replay.measure().unwrap());
            prop_assert_eq!(rows.len(), reals.len());
            for (row, real) in rows.iter().zip(reals) {
                prop_assert!(real.is_sharp(60) && close(real.to_f64(), row.0[lane]), "{step} on {yaml}: {real:?} against {}", row.0[lane]);
            }
            prop_assert!(levels().into_iter().all(|level| at_level(level) == rows), "{step} on {yaml}");
            for level in levels() {
                let mut solo = Solo::new(&chance, 64 + lane);
                solo.level = level;
                prop_assert!(walk(&plan, solo, 6).into_iter().eq(rows.iter().map(|row| row.0[lane])), "{step} on {yaml}");
            }
        }
    }

    #[test]
    fn clipped_sgd_agrees_with_a_plain_loop(seed: u64, weights in [[1..9u8, 1..9], [1..9, 1..9], [1..9, 1..9]]) {
        let yaml = format!("{{family: separable, shape: duffing, weights: {weights:?}, x0: [3, -2]}}");
        let chance = Chance::Seeded(seed);
        let rows = walk(&plan(&builtin("clip-sgd").unwrap(), &yaml, "alpha=0.02 eta=2 T=200", 200), Lanes::new(&chance, 0), 200);
        for run in 0..LANES {
            let (mut x, mut stream) = ([3.0f64, -2.0], Stream::<1>::new(&chance, run));
            for _ in 0..200 {
                let row = weights[(stream.uniform()[0] * 3.0) as usize];
                let gradient = [0, 1].map(|j| f64::from(row[j]) * (x[j].powi(3) + x[j]));
                let shrink = (2.0 / gradient[0].hypot(gradient[1])).min(1.0);
                x = [0, 1].map(|j| x[j] - 0.02 * shrink * gradient[j]);
            }
            prop_assert!(close(x[0], rows[1].0[run]) && close(x[1], rows[2].0[run]));
        }
    }

    #[test]
    fn saga_agrees_with_a_plain_loop(seed: u64) {
        let yaml = "{family: quadratic, matrices: [[[1]], [[2]], [[4]]], centers: [3, 0, -1], x0: [5]}";
        let (init, step) = METHODS[5];
        let rows = walk(&plan(&method(init, step), yaml, "", 50), Lanes::new(&Chance::Seeded(seed), 0), 50);
        let gradient = |x: f64, i: usize| [1.0, 2.0, 4.0][i] * (x - [3.0, 0.0, -1.0][i]);
        for run in 0..LANES {
            let (mut x, mut table, mut stream) = (5.0, [0, 1, 2].map(|i| gradient(5.0, i)), Stream::<1>::new(&Chance::Seeded(seed), run));
            for _ in 0..50 {
                let i = (stream.uniform()[0] * 3.0) as usize;
                let (fresh, mean) = (gradient(x, i), table.iter().sum::<f64>() / 3.0);
                x -= 0.05 * (fresh - std::mem::replace(&mut table[i], fresh) + mean);
            }
            prop_assert!(close(x, rows[1].0[run]));
        }
    }
}

fn in_lanes(op: Op, inputs: &[LaneCell]) -> LaneCell {
    let mut graph = Graph::new(Precision::BASE);
    let values: Vec<_> = inputs.iter().map(|_| graph.input(1)).collect();
    let output = graph.apply(op, &values.iter().collect::<Vec<_>>(), 1);
    Machine::new(&Tape::new(graph, &values, &[output], &[])).evaluate(inputs, &mut Lanes::new(&Chance::Listed, 0))[0]
}

#[test]
fn elementary_functions_are_within_two_ulp() {
    let mut stream = Stream::<LANES>::new(&Chance::Seeded(0), 0);
    let edges = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        5e-324,
        1e-310,
        709.7,
        710.0,
        -744.0,
        -746.0,
        1e300,
        f64::MAX,
        f64::INFINITY,
        -f64::INFINITY,
        f64::NAN,
    ];
    let mut rows = vec![LaneCell(std::array::from_fn(|lane| edges[lane % edges.len()]))];
    rows.extend((0..600).map(|index| {
        LaneCell(stream.uniform().map(|u| [u * 1400.0 - 700.0, u * 3.0 - 1.0, (u * 1400.0 - 700.0).exp()][index % 3]))
    }));
    type Oracle = fn(f64) -> f64;
    let cases: [(Op, Oracle); 4] = [
        (Op::Unary(Unary::Exp), libm::exp),
        (Op::Unary(Unary::Log), libm::log),
        (Op::Unary(Unary::Log1p), libm::log1p),
        (Op::Binary(Binary::Hypot), |x| libm::hypot(x, x)),
    ];
    for ((op, oracle), row) in cases.iter().flat_map(|case| rows.iter().map(move |row| (case, row))) {
        let operands = if matches!(op, Op::Binary(_)) { 2 } else { 1 };
        for (x, found) in row.0.into_iter().zip(in_lanes(*op, &[*row; 2][..operands]).0) {
            let apart = found.to_bits().abs_diff(oracle(x).to_bits());
            assert!(
                apart <= 2 || found == oracle(x) || (found.is_nan() && oracle(x).is_nan()),
                "{op:?} of {x} gave {found}"
            );
        }
    }
}

#[test]
fn nan_survives_comparisons_and_extremes() {
    let (nan, one) = (LaneCell::splat(f64::NAN), LaneCell::splat(1.0));
    for binary in [Binary::Min, Binary::Max, Binary::Less, Binary::AtMost, Binary::Equal, Binary::Pow, Binary::Hypot] {
        assert!(
            [[nan, one], [one, nan]].iter().all(|inputs| in_lanes(Op::Binary(binary), inputs).0[0].is_nan()),
            "{binary:?}"
        );
    }
    assert!(
        in_lanes(Op::Select, &[nan, one, one]).0[0].is_nan() && in_lanes(Op::Unary(Unary::Sign), &[nan]).0[0].is_nan()
    );
}

#[test]
fn huge_and_tiny_gradients_keep_their_direction() {
    for (scale, step) in [("e200", "x = -clip(grad(x), 1)"), ("e-200", "x = -normalize(grad(x))")] {
        let plan = plan(
            &method("", step),
            &format!("{{family: separable, shape: quadratic, x0: [3{scale}, 4{scale}]}}"),
            "",
            1,
        );
        let rows = walk(&plan, Lanes::new(&Chance::Listed, 0), 1);
        assert!(close(rows[1].0[0], -0.6) && close(rows[2].0[0], -0.8), "{rows:?}");
    }
}

#[test]
fn a_whole_quotient_of_a_vector_is_not_rounded_to_its_neighbour() {
    let yaml = "{family: separable, shape: quadratic, x0: [49, 98, 147]}";
    for step in ["x = floor(x/49)", "x = -ceil(-x/x[1])", "q = 3*x/147; x = floor(q)", "x = floor(x/(k + 49))"] {
        let rows = walk(&plan(&method("", step), yaml, "", 1), Lanes::new(&Chance::Listed, 0), 1);
        assert_eq!([1, 2, 3].map(|cell| rows[cell].0[0]), [1.0, 2.0, 3.0], "{step}");
    }
}

#[test]
fn each_lane_gets_its_row_of_a_matrix_of_any_shape() {
    let entry = |row: usize, column: usize| f64::from_bits(mix(row as u64, column as u64) >> 12 | 1f64.to_bits());
    for (height, width) in (2..=34).flat_map(|height| [1, 3, 4, 7, 8, 13, 16].map(|width| (height, width))) {
        let row = |row| (0..width).map(|column| (column as u32, entry(row, column))).collect();
        let matrix = Arc::new(Matrix::of_rows(width, &(0..height).map(row).collect::<Vec<_>>()));
        let picks: [usize; LANES] = std::array::from_fn(|lane| (height - 1 + 5 * lane + lane / 7) % height);
        let factor = |column: usize| LaneCell(std::array::from_fn(|lane| entry(99 + lane, column)));
        let inputs: Vec<LaneCell> =
            [LaneCell(picks.map(|pick| pick as f64 + 1.0))].into_iter().chain((0..width).map(factor)).collect();
        for (is_scaled, level) in
            [false, true].into_iter().flat_map(|scaled| levels().into_iter().map(move |level| (scaled, level)))
        {
            let mut graph = Graph::new(Precision::BASE);
            let [index, vector] = [1, width].map(|len| graph.input(len));
            let (row, negated) = (graph.row(&matrix, &index), graph.unary(Unary::Neg, &vector));
            let output = if is_scaled { graph.mul(&row, &negated) } else { row };
            let (tape, mut lanes) =
                (Tape::new(graph, &[index, vector], &[output], &[]), Lanes::new(&Chance::Listed, 0));
            lanes.level = level;
            let scale = |lane: usize, column| if is_scaled { -factor(column).0[lane] } else { 1.0 };
            let wanted =
                |column| LaneCell(std::array::from_fn(|lane| entry(picks[lane], column) * scale(lane, column)));
            let wanted: Vec<LaneCell> = (0..width).map(wanted).collect();
            assert_eq!(Machine::new(&tape).evaluate(&inputs, &mut lanes), wanted, "{height} by {width} on {level:?}");
        }
    }
}

#[test]
fn listed_outcomes_are_all_different_and_their_weights_sum_to_one() {
    let yaml = "{family: separable, shape: quadratic, weights: [[1], [2], [3]], x0: [1], noise: {kind: spike, sigma: 1, q: 0.2}}";
    let plan = plan(&method("s = 0", "for i in shuffle(3) { s = 4*s + i }; x = x + sample(x)"), yaml, "m=3", 2);
    assert_eq!(plan.outcomes(2), 144.0);
    let (mut total, mut states) = (0.0, Vec::new());
    for run in 0..144 {
        let mut walker = Walker::new(&plan, Solo::new(&Chance::Listed, run));
        (0..2).for_each(|_| walker.advance());
        total += walker.backend.weight();
        assert!(!states.contains(&walker.state().to_vec()));
        states.push(walker.state().to_vec());
    }
    assert!(close(total, 1.0));
}

#[test]
fn chains_change_no_bit() {
    let built_in = [("clip-sgd", "alpha=0.02 eta=2 T=9"), ("adagrad-norm", "eta=1 b0=0.1 T=9")];
    let mut theorems = Vec::from(built_in.map(|(id, values)| (builtin(id).unwrap(), values)));
    theorems.extend(METHODS.map(|(init, step)| (method(init, step), "m=1")));
    let same = |(a, b): (&f64, &f64)| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
    // Sums go in no strands, in strands only, or in both ways. The last two starts take the squares out of range.
    for (dimension, start) in [(3, 0.4), (8, 0.4), (14, 0.4), (9, 1e-170), (9, 1e60)] {
        let weights = [1, 2, 5].map(|step| (0..dimension).map(|column| 1 + column * step % 7).collect::<Vec<_>>());
        let problems = [format!("weights: {weights:?}"), "noise: {kind: gaussian, sigma: 1}".to_owned()]
            .map(|keys| format!("{{family: separable, shape: duffing, dim: {dimension}, x0: {start:e}, {keys}}}"));
        for ((theorem, values), yaml) in theorems.iter().flat_map(|one| problems.iter().map(move |yaml| (one, yaml))) {
            let (plan, chance) = (plan(theorem, yaml, values, 9), Chance::Seeded(0));
            let one_by_one = walk(&plan, Lanes::new(&chance, 0), 6);
            let alone = walk_in_chains(&plan, Solo::new(&chance, 0));
            assert!(one_by_one.iter().map(|row| &row.0[0]).zip(&alone).all(same), "{} on {yaml}", theorem.id());
            for level in levels() {
                let mut lanes = Lanes::new(&chance, 0);
                lanes.level = level;
                let chained = walk_in_chains(&plan, lanes);
                let [one_by_one, chained] = [&one_by_one, &chained].map(|rows| rows.iter().flat_map(|row| &row.0));
                assert!(one_by_one.zip(chained).all(same), "{} on {yaml}", theorem.id());
            }
        }
    }
}
