//! The statistics against plain loops and closed forms, on dumps of every kind and on logs.

mod files;
mod reference;

use proptest::prelude::*;

use super::envelope::Secant;
use super::{Checkpoint, Envelope, Estimate, Fit, Model, Outlook, Schedule};
use crate::data::{Dataset, Dialect};
use crate::problem::{Examples, LOSSES};
use crate::random::{Chance, Stream};
use crate::theorem::builtin;
use files::{from_log, from_rows};

type Rows = Vec<Vec<f64>>;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs().max(1e-3), "found {found}, expected {expected}");
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

fn sum(rows: &[Vec<f64>], weight: f64) -> Vec<f64> {
    (0..rows[0].len()).map(|column| weight * rows.iter().map(|row| row[column]).sum::<f64>()).collect()
}

/// Eighths from -2 to 4, which every floating-point type holds exactly.
fn random_rows(rows: usize, columns: usize) -> Rows {
    let mut stream = Stream::<1>::new(&Chance::Seeded(7), 0);
    (0..rows).map(|_| (0..columns).map(|_| (stream.uniform()[0] * 48.0).floor() / 8.0 - 2.0).collect()).collect()
}

/// Compares with the definitions, worked out on whole vectors.
#[track_caller]
fn assert_describes(checkpoint: &Checkpoint, rows: &[Vec<f64>], size: usize) {
    let count = rows.len().div_ceil(size) as f64;
    let batches: Rows = rows.chunks(size).map(|batch| sum(batch, count / rows.len() as f64)).collect();
    let full = sum(rows, 1.0 / rows.len() as f64);
    let mean = |of: &dyn Fn(&[f64]) -> f64| batches.iter().map(|batch| of(batch)).sum::<f64>() / count;
    let less = |scale: f64, batch: &[f64]| full.iter().zip(batch).map(|(f, b)| scale * f - b).collect::<Vec<_>>();
    let cosine = |a: &[f64], b: &[f64]| dot(a, b) / norm(a) / norm(b);
    let norms = || batches.iter().map(|batch| norm(batch));
    let cosines = checkpoint.cosines.as_ref().unwrap();
    let pairs = [
        (checkpoint.grad_norm, norm(&full)),
        (cosines.mean(), mean(&|batch| cosine(batch, &full))),
        (cosines.min(), batches.iter().map(|batch| cosine(batch, &full)).fold(1.0, f64::min)),
        (checkpoint.leave_one_out.as_ref().unwrap().mean(), mean(&|batch| cosine(batch, &less(count, batch)))),
        (checkpoint.balance().unwrap(), norms().fold(f64::MAX, f64::min) / norms().fold(0.0, f64::max)),
        (checkpoint.sigma.powi(2), mean(&|batch| norm(&less(1.0, batch)).powi(2))),
        (
            checkpoint.descent(1.5).unwrap() * norm(&full).min(1.5),
            mean(&|batch| (1.5 / norm(batch)).min(1.0) * dot(batch, &full) / norm(&full)),
        ),
    ];
    for (found, expected) in pairs {
        assert_close(found, expected, 1e-10);
    }
}

#[test]
fn tiny_and_huge_gradients_keep_their_cosines() {
    for scale in [1e-200, 1.0, 1e200] {
        let estimate = from_rows(&[vec![3.0 * scale, 4.0 * scale], vec![3.0 * scale, -4.0 * scale]]).unwrap();
        let checkpoint = &estimate.checkpoints[0];
        assert_close(checkpoint.cosines.as_ref().unwrap().mean(), 0.6, 1e-14);
        assert_close(checkpoint.leave_one_out.as_ref().unwrap().mean(), -7.0 / 25.0, 1e-14);
        assert_close(checkpoint.grad_norm / scale, 3.0, 1e-14);
        assert_close(checkpoint.sigma / scale, 4.0, 1e-14);
    }
    let mixed = from_rows(&[vec![1.0, 0.0], vec![-3e-200, 4e-200]]).unwrap();
    assert_close(mixed.checkpoints[0].cosines.as_ref().unwrap().min(), -0.6, 1e-14);
}

#[test]
fn a_zero_gradient_has_no_cosine_and_breaks_only_balance() {
    let estimate = from_rows(&[vec![1.0, 0.0], vec![0.0, 0.0], vec![0.0, 1.0]]).unwrap();
    assert_eq!(estimate.checkpoints[0].cosines.as_ref().unwrap().values().len(), 2);
    let outlook = estimate.findings()[0].outlook(&builtin("clip-sgd").unwrap());
    assert_eq!(outlook, Some(Outlook::RuledOut(vec!["balanced (A4)".to_owned()])));

    let stationary = from_rows(&[vec![1.0, 2.0], vec![-1.0, -2.0], vec![0.0, 0.0]]).unwrap();
    assert!(stationary.checkpoints[0].cosines.is_none());
    assert!(stationary.findings()[0].failures.is_empty());
}

#[test]
fn one_negative_cosine_rules_out_the_clipping_theorems_alone() {
    let findings = from_rows(&[vec![4.0, 1.0], vec![-1.0, 0.0], vec![3.0, -1.0]]).unwrap().findings().remove(0);
    assert_eq!(
        findings.outlook(&builtin("clip-igc").unwrap()),
        Some(Outlook::RuledOut(vec!["aligned (A3)".to_owned()]))
    );
    assert!(matches!(findings.outlook(&builtin("adagrad-norm").unwrap()), Some(Outlook::Possible(_))));
    assert!(findings.constants.iter().all(|figure| figure.name != "c1"));
}

#[test]
fn scalars_with_a_short_last_batch_describe_the_same_gradients() {
    let rows = random_rows(11, 6);
    let full = sum(&rows, 1.0 / 11.0);
    let line = |(index, batch): (usize, &[Vec<f64>])| {
        let mean = sum(batch, 1.0 / batch.len() as f64);
        format!("last,{index},{},{},{},{}\n", batch.len(), norm(&mean), dot(&mean, &full), norm(&full))
    };
    let header = "checkpoint,batch,n_examples,grad_norm,dot_full,full_grad_norm\n".to_owned();
    let lines: Vec<String> = rows.chunks(4).enumerate().map(line).collect();
    assert_describes(&from_log(&(header.clone() + &lines.concat())).unwrap().checkpoints[0], &rows, 4);

    let partial = from_log(&(header + &lines[1..].concat())).unwrap();
    assert!(partial.notes[0].contains("do not average to the full gradient"));
}

#[test]
fn faults_in_logs_are_named_with_their_line() {
    let faults = [
        ("step,loss\n1,2\n", "has no column `grad_norm` (name it with --grad-norm-column,"),
        ("grad_norm,smoothness\n1,2\n-1,2\n", "log.csv:3: `grad_norm` is negative"),
        ("grad_norm,dot_full,full_grad_norm\n1,1,2\nnan,1,2\n", "log.csv:3: `nan` in column `grad_norm` is not finite"),
        ("grad_norm,dot_full,full_grad_norm\n1,5,2\n", "log.csv:2: `dot_full` exceeds the product"),
        ("grad_norm,dot_full,full_grad_norm\n1,1,2\n1,,2\n", "log.csv:3: `dot_full` has no value"),
        ("grad_norm,dot_full,full_grad_norm\n1,1,2\n1,1,3\n", "log.csv:3: checkpoint `0` has a second"),
    ];
    for (text, expected) in faults {
        let message = from_log(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn phases_keep_the_growth_that_pooling_hides() {
    let phase = |rate: u32, base: f64, from: u32| -> String {
        (from..from + 10).map(|norm| format!("{rate},{norm},{}\n", base + f64::from(norm) / 2.0)).collect()
    };
    let estimate = from_log(&format!("lr,grad_norm,smoothness\n{}{}", phase(30, 1.0, 20), phase(1, 40.0, 0))).unwrap();
    assert_eq!(estimate.fits[0].envelope.growth, 0.0);
    assert_eq!(estimate.envelope(), Some(Envelope { base: 40.0, growth: 0.5 }));
    let held_out = estimate.fits[0].held_out.unwrap();
    assert_eq!((held_out.above, held_out.points, held_out.worst), (10, 10, 40.0));
}

proptest! {
    /// The optimum of a linear program is at a vertex: a line through two points, or through one and along a limit.
    #[test]
    fn the_envelope_is_the_best_vertex(pairs in prop::collection::vec((0..12_u8, 0..12_u8), 1..12)) {
        let points: Vec<Secant> = pairs.iter().map(|&(x, y)| Secant { grad_norm: x.into(), smoothness: y.into() }).collect();
        let covers = |line: &Envelope| {
            line.base >= 0.0 && line.growth >= 0.0 && points.iter().all(|p| p.smoothness <= line.at(p.grad_norm) + 1e-12)
        };
        let height = |line: Envelope| points.iter().map(|point| line.at(point.grad_norm)).sum::<f64>();
        let vertices = points.iter().flat_map(|p| {
            let slopes = points.iter().map(|q| (q.smoothness - p.smoothness) / (q.grad_norm - p.grad_norm));
            let lines = slopes.chain([0.0]).map(|growth| Envelope { base: p.smoothness - growth * p.grad_norm, growth });
            lines.chain([Envelope { base: 0.0, growth: p.smoothness / p.grad_norm }])
        });
        let best = vertices.filter(covers).map(height).fold(f64::INFINITY, f64::min);
        let fitted = Fit::new(String::new(), points.clone()).envelope;
        prop_assert!(covers(&fitted));
        prop_assert!((height(fitted) - best).abs() < 1e-9);
    }
}

fn model(text: &str, loss: &str) -> Model {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let loss = LOSSES.iter().find(|known| known.name == loss).unwrap();
    Model::new(
        Examples::new(Dataset::load(file.path(), Default::default(), Dialect::default()).unwrap(), loss, false)
            .unwrap(),
    )
}

#[test]
fn training_follows_a_plain_loop() {
    let rows = random_rows(45, 4);
    let signs: Vec<f64> = rows.iter().map(|row| if row[0] > row[1] { 1.0 } else { -1.0 }).collect();
    let line = |(row, sign): (&Vec<f64>, &f64)| format!("{},{},{},{},{sign}\n", row[0], row[1], row[2], row[3]);
    let model = model(&rows.iter().zip(&signs).map(line).collect::<String>(), "logistic");
    let schedule = Schedule { step_size: 0.3, threshold: 0.8, epochs: 3, seed: 5 };
    let estimate = Estimate::of_training(&model, &[8], schedule).unwrap();

    let gradients = |x: &[f64]| -> Rows {
        let gradient =
            |(row, y): (&Vec<f64>, &f64)| row.iter().map(|a| -y * a / (1.0 + (y * dot(row, x)).exp())).collect();
        rows.iter().zip(&signs).map(gradient).collect()
    };
    let (mut x, mut stream) = (vec![0.0; 4], Stream::<1>::new(&Chance::Seeded(5), 0));
    for (step, secant) in estimate.fits[0].points.iter().enumerate() {
        let before = gradients(&x);
        if step % 6 == 0 {
            assert_describes(&estimate.checkpoints[step / 6], &before, 8);
        }
        let batch = sum(before.chunks(8).nth((stream.uniform()[0] * 6.0) as usize).unwrap(), 6.0 / 45.0);
        let scale = 0.3 * (0.8 / norm(&batch)).min(1.0);
        x.iter_mut().zip(&batch).for_each(|(x, entry)| *x -= scale * entry);
        let change = sum(&[sum(&gradients(&x), 1.0), sum(&before, -1.0)], 1.0 / 45.0);
        assert_close(secant.smoothness, norm(&change) / (scale * norm(&batch)), 1e-10);
    }
    assert_eq!((estimate.fits[0].points.len(), estimate.checkpoints.len()), (18, 4));
    let loss = rows.iter().zip(&signs).map(|(row, y)| (-y * dot(row, &x)).exp().ln_1p()).sum::<f64>() / 45.0;
    assert_close(estimate.checkpoints[3].loss.unwrap(), loss, 1e-12);
}

#[test]
fn least_squares_has_its_curvature_and_no_gradient_bound() {
    let model = model("x,y\n1,1\n2,3\n3,2\n", "least-squares");
    let estimate =
        Estimate::of_training(&model, &[1], Schedule { step_size: 0.05, threshold: 1.0, epochs: 4, seed: 0 });
    let estimate = estimate.unwrap();
    assert_close(estimate.envelope().unwrap().at(1.0), 14.0 / 3.0, 1e-10);
    let Some(Outlook::RuledOut(reasons)) = estimate.findings()[0].outlook(&builtin("adagrad-norm").unwrap()) else {
        panic!()
    };
    assert!(reasons.contains(&"bounded-gradient".to_owned()));
}

#[test]
fn an_overflow_is_an_error() {
    let schedule = Schedule { step_size: 1e3, threshold: 1e3, epochs: 2, seed: 0 };
    let error = Estimate::of_training(&model("x,y\n5,9\n7,4\n6,5\n", "poisson"), &[1], schedule).unwrap_err();
    assert!(error.message().contains("overflowed"));
}
