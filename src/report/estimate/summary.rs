//! An estimate for a person: a table for each batch size, the fit, and what they mean for the theorems.

use super::words::{batch_size, safely, short};
use crate::analysis::pooled;
use crate::data::counted;
use crate::estimate::{Checkpoint, Estimate, Findings, Fit, Outlook, Sample, Source};
use crate::report::Style;
use crate::report::terminal::glued;
use crate::theorem::{Basis, Theorem};

const LEGEND: &str = "grad is the full gradient's norm. min and mean are of the batches' cosines with it, and neg \
    counts the negative ones. loo is the mean cosine with the other batches alone, which pure noise puts at 0. c2 is \
    the least norm over the largest.";
const DESCENT_LEGEND: &str = "descent is the expected clipped step along the gradient, as a share of a clipped step \
    of the full gradient.";
const FIT_LEGEND: &str = "Each line lies over all its points. corr is their rank correlation. As a check, a line \
    fitted to the earlier half was held against the later half: above counts the points over it, and worst is the \
    largest ratio to it.";
const CAVEAT: &str = "Nothing here is proved. A run can refute an assumption, but shows it only where it looked, and \
    sees curvature only along its own steps.";

pub(super) fn summary(estimate: &Estimate, theorems: &[Theorem], style: Style) -> String {
    let mut parts: Vec<String> = Vec::new();
    if let Source::Training(loss, schedule) = estimate.source {
        let values = [("alpha", schedule.step_size), ("eta", schedule.threshold)];
        let [alpha, eta] = values.map(|(name, value)| glued(&format!("{name} = {}", short(value))));
        let epochs = counted(schedule.epochs, "epoch");
        parts.push(
            style.paragraph("", &format!("Clipped SGD from 0 on the {} loss: {epochs}, {alpha}, {eta}.", loss.name)),
        );
    }
    if !estimate.notes.is_empty() {
        parts.push(estimate.notes.iter().map(|note| style.paragraph("note: ", note)).collect());
    }
    parts.extend(estimate.series().map(|series| checkpoints(estimate, series, style)));
    if !estimate.checkpoints.is_empty() {
        let descent = estimate.threshold.map_or("", |_| DESCENT_LEGEND);
        parts.push(style.paragraph("  ", &format!("{LEGEND} {descent}")));
    }
    if !estimate.fits.is_empty() {
        parts.push(fits(estimate, style));
    }
    parts.extend(estimate.findings().iter().map(|findings| conclusion(estimate, findings, theorems, style)));
    parts.push(style.paragraph("", CAVEAT));
    parts.join("\n")
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".to_owned())
}

fn cosine(value: f64) -> String {
    format!("{value: >6.3}")
}

fn checkpoints(estimate: &Estimate, series: &[Checkpoint], style: Style) -> String {
    let first = &series[0];
    let same_count = series.iter().all(|checkpoint| checkpoint.count() == first.count());
    let cells = |checkpoint: &Checkpoint| {
        let of_cosines = |of: fn(&Sample) -> f64| or_dash(checkpoint.cosines.as_ref().map(of).map(cosine));
        let cells = [
            ("at", Some(glued(&checkpoint.label))),
            ("m", (!same_count).then(|| checkpoint.count().to_string())),
            ("loss", checkpoint.loss.map(short)),
            ("grad", Some(short(checkpoint.grad_norm))),
            ("min", Some(of_cosines(Sample::min))),
            ("mean", Some(of_cosines(Sample::mean))),
            ("neg", Some(checkpoint.negative().to_string())),
            ("loo", Some(or_dash(checkpoint.leave_one_out.as_ref().map(Sample::mean).map(cosine)))),
            ("c2", Some(or_dash(checkpoint.balance().map(short)))),
            ("descent", estimate.threshold.map(|threshold| or_dash(checkpoint.descent(threshold).map(cosine)))),
        ];
        cells.into_iter().filter_map(|(name, cell)| Some((name.to_owned(), cell?))).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let rows: Vec<Vec<String>> = series.iter().map(|checkpoint| cells(checkpoint).1).collect();
    let noise =
        format!("m = {}, and pure noise would give a mean cosine of {}", first.count(), short(first.noise_level()));

    let spread = |sample: Sample| {
        let points = [("min", 0.0), ("5%", 0.05), ("median", 0.5), ("95%", 0.95), ("max", 1.0)];
        points.map(|(name, share)| glued(&format!("{name} {}", short(sample.quantile(share))))).join(", ")
    };
    let samples = [
        ("cosines", pooled(series, |checkpoint| checkpoint.cosines.clone())),
        ("norm/grad", pooled(series, Checkpoint::relative_norms)),
    ];
    let spreads: Vec<_> =
        samples.into_iter().filter_map(|(name, sample)| Some((name.to_owned(), spread(sample?)))).collect();
    style.heading(&batch_size(estimate.source, first.batch), same_count.then_some(&noise))
        + &style.columns(&cells(first).0, &rows)
        + &style.listing(&spreads)
}

fn fits(estimate: &Estimate, style: Style) -> String {
    let row = |fit: &Fit| {
        vec![
            glued(&fit.label),
            fit.points.len().to_string(),
            safely("L0", fit.envelope.base),
            safely("L1", fit.envelope.growth),
            or_dash(fit.correlation.map(|correlation| format!("{correlation:.2}"))),
            or_dash(fit.held_out.map(|check| glued(&format!("{} of {}", check.above, check.points)))),
            or_dash(fit.held_out.map(|check| short(check.worst))),
        ]
    };
    let header = ["steps", "points", "L0", "L1", "corr", "above", "worst"].map(str::to_owned);
    let phases =
        if estimate.fits.len() > 1 { "The constants below are the largest L0 and L1 of any one part." } else { "" };
    style.heading("smoothness", Some("L0 + L1*grad, fitted as an upper envelope"))
        + &style.columns(&header, &estimate.fits.iter().map(row).collect::<Vec<_>>())
        + "\n"
        + &style.paragraph("  ", &format!("{FIT_LEGEND} {phases}"))
}

fn conclusion(estimate: &Estimate, findings: &Findings, theorems: &[Theorem], style: Style) -> String {
    let mut entries: Vec<(String, String)> = Vec::new();
    let mut add = |label: &str, text: String| entries.push((label.to_owned(), text));
    for basis in [Basis::Measured, Basis::Fitted] {
        let figures = findings.constants.iter().filter(|figure| figure.basis == basis);
        let figures = figures.map(|figure| glued(&format!("{} = {}", figure.name, safely(figure.name, figure.value))));
        figures.reduce(|list, figure| format!("{list}, {figure}")).into_iter().for_each(|list| add(basis.name(), list));
    }
    for (assumption, evidence) in &findings.failures {
        add("fails", format!("{}: {evidence}", assumption.title()));
    }
    let series = estimate.series().find(|series| Some(series[0].batch) == findings.batch).unwrap_or_default();
    descent(series, estimate.threshold).into_iter().for_each(|text| add("descent", text));
    warnings(estimate, series).into_iter().for_each(|text| add("beware", text));

    let mut groups: Vec<(Outlook, Vec<String>)> = Vec::new();
    for (theorem, outlook) in theorems.iter().filter_map(|theorem| Some((theorem, findings.outlook(theorem)?))) {
        let alias = theorem.spec.aliases.first().map(|alias| format!(" ({alias})")).unwrap_or_default();
        let name = glued(&format!("{}{alias}", theorem.id()));
        match groups.iter_mut().find(|(known, _)| *known == outlook) {
            Some((_, names)) => names.push(name),
            None => groups.push((outlook, vec![name])),
        }
    }
    groups.sort_by_key(|(outlook, _)| matches!(outlook, Outlook::RuledOut(_)));
    for (outlook, names) in groups {
        let names = names.join(", ");
        match outlook {
            Outlook::Possible(needs) if needs.is_empty() => add("can apply", names),
            Outlook::Possible(needs) => add("can apply", format!("{names}, given {}", needs.join(", "))),
            Outlook::RuledOut(failed) => add("ruled out", format!("{names}, by {}", failed.join(" and "))),
        }
    }
    let size = findings.batch.map(|size| batch_size(estimate.source, size));
    style.heading("conclusion", size.as_deref()) + &style.listing(&entries)
}

fn descent(series: &[Checkpoint], threshold: Option<f64>) -> Option<String> {
    let descents = series.iter().filter_map(|checkpoint| Some((checkpoint, checkpoint.descent(threshold?)?)));
    descents.clone().next()?;
    let climbing: Vec<&Checkpoint> = descents.filter(|(_, descent)| *descent <= 0.0).map(|(at, _)| at).collect();
    let verdict = match climbing.first() {
        None => "descends at every checkpoint".to_owned(),
        Some(first) => {
            format!("fails to descend at {} of {} checkpoints, first at {}", climbing.len(), series.len(), first.label)
        }
    };
    let losses = series[0].loss.zip(series[series.len() - 1].loss);
    let progress = losses.map(|(start, end)| format!("; the loss went from {} to {}", short(start), short(end)));
    Some(format!("the expected clipped step {verdict}{}", progress.unwrap_or_default()))
}

/// Reasons to distrust a result that looks good.
fn warnings(estimate: &Estimate, series: &[Checkpoint]) -> Vec<String> {
    let mut warnings = Vec::new();
    let losses = series.first().and_then(|first| first.loss).zip(series.last().and_then(|last| last.loss));
    if losses.is_some_and(|(start, end)| start - end < 0.05 * start.abs()) {
        warnings.push(
            "the loss fell by under 5%, so this run shows little; try --standardize, --alpha or --epochs".to_owned(),
        );
    }
    let is_noise =
        |checkpoint: &&Checkpoint| checkpoint.leave_one_out.as_ref().is_some_and(|others| others.mean() <= 0.0);
    let noisy = series.iter().filter(is_noise).count();
    if noisy > 0 {
        warnings.push(format!("at {} the batches agree no more than pure noise would", counted(noisy, "checkpoint")));
    }
    let checks = || estimate.fits.iter().filter_map(|fit| fit.held_out);
    if checks().any(|check| 20 * check.above > check.points) {
        let worst = short(checks().map(|check| check.worst).fold(0.0, f64::max));
        warnings.push(format!(
            "later points exceeded a fit to earlier ones by a factor of up to {worst}, so leave a margin"
        ));
    }
    if estimate.envelope().is_some_and(|envelope| envelope.growth == 0.0) {
        warnings
            .push("smoothness did not grow with the gradient, and with L1 = 0 clip-sgd sets no step limit".to_owned());
    }
    warnings
}
