//! The results of `estimate`.

use std::collections::BTreeMap;

use super::setting::Constant;
use super::value::{Basis, Reason, Value};
use crate::estimate::{self, Estimate, Findings, Sample};
use crate::exact::{Real, Side};
use crate::theorem::{ASSUMPTIONS, Theorem};

/// The result of [`estimate`](crate::api::estimate()).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimated {
    /// The step size of a run that was made here.
    pub step_size: Option<f64>,
    /// The clipping threshold at which descent was judged.
    pub threshold: Option<f64>,
    /// Those of one batch size are consecutive.
    pub checkpoints: Vec<Checkpoint>,
    /// The fit to all steps, and then one for each phase of training if there are several.
    pub fits: Vec<Fit>,
    /// One for each batch size, and never none.
    pub conclusions: Vec<Conclusion>,
    /// How the input was read, and what was odd about it.
    pub notes: Vec<Reason>,
}

/// The batch gradients at one point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// Its epoch, or its file.
    pub label: String,
    /// The rows in one batch.
    pub batch: usize,
    /// The number of batches.
    pub m: usize,
    /// The value of f, where it is known.
    pub loss: Option<f64>,
    /// The norm of the full gradient.
    pub grad_norm: f64,
    /// The batches' cosines with the full gradient, from the least. A zero gradient has none.
    pub cosines: Vec<f64>,
    /// Their cosines with the sum of the other batches, from the least. Pure noise gives these a mean of 0.
    pub loo_cosines: Vec<f64>,
    /// The norms of the batches' gradients, from the least.
    pub norms: Vec<f64>,
    /// The batches whose cosine is negative beyond rounding.
    pub negative: usize,
    /// The mean cosine that pure noise would give.
    pub noise_cos: f64,
    /// The least norm over the largest.
    pub c2: Option<f64>,
    /// The root of the batches' mean squared distance from the full gradient.
    pub sigma: f64,
    /// The expected clipped step along the gradient, as a share of a clipped step of the full gradient.
    pub descent: Option<f64>,
}

/// The lowest line `L0 + L1*grad_norm` over the local smoothness of some steps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// `all`, or the phase of training.
    pub label: String,
    /// The number of steps.
    pub points: usize,
    /// `L0`
    pub l0: f64,
    /// `L1`
    pub l1: f64,
    /// The rank correlation of smoothness with the gradient's norm.
    pub spearman: Option<f64>,
    /// None if there are too few steps to check the fit.
    pub held_out: Option<HeldOut>,
}

/// How the later half of the steps fares under a line that was fitted to the earlier half.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeldOut {
    /// The steps of the later half.
    pub points: usize,
    /// Those above the line.
    pub above: usize,
    /// The largest ratio of one to the line.
    pub worst: f64,
}

/// What a run shows at one batch size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conclusion {
    /// None if only smoothness was measured.
    pub batch: Option<usize>,
    /// Each constant at its least favourable over the whole run.
    pub constants: BTreeMap<String, Constant>,
    /// The assumptions that are false, whatever their constants.
    pub failed: Vec<Failure>,
    /// The built-in theorems whose assumptions are all of kinds that were measured.
    pub theorems: Vec<Outlook>,
}

/// An assumption that a run refutes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its name, as under `assume`.
    pub assumption: String,
    /// Where and how it fails.
    pub evidence: Reason,
}

/// Whether a theorem can apply to a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outlook {
    /// The theorem's id.
    pub theorem: String,
    /// Its assumptions that fail. With none, it can apply.
    pub ruled_out_by: Vec<String>,
    /// If it can apply, the constants that it also needs, which were not measured.
    pub needs: Vec<String>,
}

impl Estimated {
    pub(in crate::api) fn of(found: &Estimate, theorems: &[Theorem]) -> Self {
        Self {
            step_size: match found.source {
                estimate::Source::Training(_, schedule) => Some(schedule.step_size),
                estimate::Source::Dumps | estimate::Source::Logs => None,
            },
            threshold: found.threshold,
            checkpoints: found.checkpoints.iter().map(|one| Checkpoint::of(one, found.threshold)).collect(),
            fits: found.fits.iter().map(Fit::of).collect(),
            conclusions: found.findings().iter().map(|findings| Conclusion::of(findings, theorems)).collect(),
            notes: found.notes.iter().map(Reason::of).collect(),
        }
    }
}

impl Checkpoint {
    fn of(checkpoint: &estimate::Checkpoint, threshold: Option<f64>) -> Self {
        let values = |sample: &Option<Sample>| sample.iter().flat_map(Sample::values).copied().collect();
        Self {
            label: checkpoint.label.clone(),
            batch: checkpoint.batch,
            m: checkpoint.count(),
            loss: checkpoint.loss,
            grad_norm: checkpoint.grad_norm,
            cosines: values(&checkpoint.cosines),
            loo_cosines: values(&checkpoint.leave_one_out),
            norms: checkpoint.norms.values().to_vec(),
            negative: checkpoint.negative(),
            noise_cos: checkpoint.noise_level(),
            c2: checkpoint.balance(),
            sigma: checkpoint.sigma,
            descent: threshold.and_then(|threshold| checkpoint.descent(threshold)),
        }
    }
}

impl Fit {
    fn of(fit: &estimate::Fit) -> Self {
        Self {
            label: fit.label.clone(),
            points: fit.points.len(),
            l0: fit.envelope.base,
            l1: fit.envelope.growth,
            spearman: fit.correlation,
            held_out: fit.held_out.map(|check| HeldOut {
                points: check.points,
                above: check.above,
                worst: check.worst,
            }),
        }
    }
}

impl Conclusion {
    fn of(findings: &Findings, theorems: &[Theorem]) -> Self {
        let constants = findings.constants.iter().map(|figure| {
            let known = ASSUMPTIONS.iter().flat_map(|own| own.constants).find(|known| known.name == figure.name);
            let value = Value::new(Real::from_f64(figure.value), known.map_or(Side::Nearest, |known| known.safe));
            (figure.name.to_owned(), Constant { value, basis: Basis::of(figure.basis) })
        });
        let failed = findings.failures.iter().map(|(assumption, evidence)| Failure {
            assumption: assumption.name.to_owned(),
            evidence: Reason::of(evidence),
        });
        let outlook = |theorem: &Theorem| {
            let (ruled_out_by, needs) = match findings.outlook(theorem)? {
                estimate::Outlook::Possible(needs) => (Vec::new(), needs.into_iter().map(str::to_owned).collect()),
                estimate::Outlook::RuledOut(failed) => (failed, Vec::new()),
            };
            Some(Outlook { theorem: theorem.id().to_owned(), ruled_out_by, needs })
        };
        Self {
            batch: findings.batch,
            constants: constants.collect(),
            failed: failed.collect(),
            theorems: theorems.iter().filter_map(outlook).collect(),
        }
    }
}
