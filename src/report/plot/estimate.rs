//! The figure of `estimate`: histograms of angles and norms, and smoothness under its envelope.

use super::draw::sheet;
use super::panel::{Marker, Panel, Point, Shape};
use crate::analysis::pooled;
use crate::estimate::{Checkpoint, Envelope, Estimate, Sample, Source};
use crate::report::estimate::words::{batch_size, safely, short};

const BINS: usize = 40;
/// A phase with more points is thinned evenly in the picture. Its envelope still covers them all.
const MOST_POINTS: usize = 2000;
/// The segments of an envelope, which is a curve on logarithmic axes.
const SEGMENTS: u32 = 100;

/// A column of three histograms for each batch size, over all its checkpoints, and then the envelope. With one batch
/// size, the four panels go two to a row.
pub(crate) fn estimate_figure(estimate: &Estimate) -> String {
    let columns: Vec<[Panel; 3]> = estimate.series().map(|series| column(series, estimate.source)).collect();
    let histograms = (0..3).flat_map(|row| columns.iter().map(move |column| &column[row]));
    let envelope = smoothness(estimate);
    sheet(&histograms.chain(&envelope).collect::<Vec<_>>(), columns.len().max(2)).into_string() + "\n"
}

fn column(series: &[Checkpoint], source: Source) -> [Panel; 3] {
    let first = &series[0];
    let title = |subject: &str| format!("{}, m = {}: {subject}", batch_size(source, first.batch), first.count());
    let [mut angles, mut balances, mut norms] = ["angles", "balance", "norms"].map(title).map(Panel::titled);

    let cosines = pooled(series, |checkpoint| checkpoint.cosines.clone());
    angles.histogram(cosines, ["cosine with the full gradient", "batches"], [-1.0, 1.0]);
    if !angles.layers.is_empty() {
        angles.add(format!("pure noise: {}", short(first.noise_level())), Shape::Rule(first.noise_level().into()));
    }

    let least_over_largest = Sample::new(series.iter().filter_map(Checkpoint::balance));
    balances.histogram(least_over_largest, ["least norm / largest norm", "checkpoints"], [0.0, 1.0]);

    let relative = pooled(series, Checkpoint::relative_norms);
    // A few large norms would squeeze all the others into one bar.
    let widest =
        relative.as_ref().map_or(1.0, |ratios| (1.05 * ratios.max()).min(2.0 * ratios.quantile(0.9)).max(1.05));
    norms.histogram(relative, ["norm / full gradient's norm", "batches"], [0.0, widest]);
    [angles, balances, norms]
}

impl Panel {
    fn histogram(&mut self, sample: Option<Sample>, labels: [&str; 2], [low, high]: [f64; 2]) {
        let Some(sample) = sample else {
            return self.notes.push(format!("The {} is undefined at every checkpoint.", labels[0]));
        };
        let mut counts = [0.0; BINS];
        for value in sample.values() {
            counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1.0;
        }
        let edge = |index: usize| low + (high - low) * index as f64 / BINS as f64;
        let bar = |bin: usize| {
            let corners =
                [[edge(bin), 0.0], [edge(bin), counts[bin]], [edge(bin + 1), counts[bin]], [edge(bin + 1), 0.0]];
            corners.map(|[x, y]| Point::new(x, y))
        };
        self.add("", Shape::Histogram((0..BINS).flat_map(bar).collect()));
        (self.labels, self.span) = (labels.map(str::to_owned), vec![low.into(), high.into()]);
        let mean = sample.mean();
        if mean <= high {
            self.add(format!("mean: {}", short(mean)), Shape::Mean(mean.into()));
        } else {
            self.notes.push(format!("The mean is {}.", short(mean)));
        }
        self.notes.extend((sample.max() > high).then(|| format!("The last bar runs to {}.", short(sample.max()))));
    }
}

fn smoothness(estimate: &Estimate) -> Option<Panel> {
    let (envelope, phases) = (estimate.envelope()?, &estimate.fits[usize::from(estimate.fits.len() > 1)..]);
    let mut panel = Panel {
        labels: ["gradient norm", "local smoothness"].map(str::to_owned),
        logs: [true; 2],
        ..Panel::titled(format!(
            "fitted envelope: L0 = {}, L1 = {}",
            safely("L0", envelope.base),
            safely("L1", envelope.growth)
        ))
    };
    let all = &estimate.fits[0].points;
    if let flat @ 1.. = all.iter().filter(|point| point.grad_norm <= 0.0).count() {
        panel.notes.push(format!("Not drawn: {flat} of {} points, where the gradient is zero.", all.len()));
    }
    let Some(norms) = Sample::new(all.iter().map(|point| point.grad_norm).filter(|norm| *norm > 0.0)) else {
        return Some(panel);
    };
    let [low, high] = [norms.min(), norms.max()].map(libm::log10);
    let curve = |line: Envelope| -> Vec<Point> {
        let segments = if low < high { SEGMENTS } else { 0 };
        let norms = (0..=segments).map(|step| libm::exp10(low + (high - low) * f64::from(step) / f64::from(SEGMENTS)));
        norms.map(|norm| Point::new(norm, line.at(norm))).collect()
    };
    for (group, fit) in phases.iter().enumerate() {
        let shown = fit.points.iter().step_by(fit.points.len().div_ceil(MOST_POINTS));
        let cloud = shown.filter(|point| point.grad_norm > 0.0).map(|own| Point::new(own.grad_norm, own.smoothness));
        let label = if phases.len() > 1 { &fit.label } else { "steps" };
        panel.add(label, Shape::Marks(Marker::Cloud(group), cloud.collect()));
    }
    if phases.len() > 1 {
        phases.iter().enumerate().for_each(|(group, fit)| panel.add("", Shape::Guide(group, curve(fit.envelope))));
        panel.notes.push("Each thin line is the envelope of the points of its colour.".to_owned());
    }
    panel.add("L0 + L1*grad", Shape::Promise(curve(envelope)));
    Some(panel)
}
