//! The batch gradients at one point, and what they say about (A3), (A4) and the noise.
//!
//! Two numbers for each batch determine every statistic: its gradient's norm, and its length along the full gradient.
//! Neither is a square or a product of two gradients, so gradients near 1e-200 keep their cosines.

use super::Sample;
use crate::data::vector::norm;

/// A cosine counts as negative only beyond rounding, so that orthogonal gradients do not refute (A3).
const ROUNDING: f64 = 1e-14;

/// The gradient of one `f_i`, weighted so that the batches average to the full gradient.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Batch {
    pub norm: f64,
    pub along: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    pub label: String,
    /// The rows or examples in one batch.
    pub batch: usize,
    /// The value of f, where it is known.
    pub loss: Option<f64>,
    /// What f is never below. A logged loss is taken to be nonnegative.
    pub floor: f64,
    /// The norm of the full gradient.
    pub grad_norm: f64,
    /// With the full gradient. A zero gradient has no cosine.
    pub cosines: Option<Sample>,
    /// With the sum of the other batches. Pure noise gives these a mean of 0.
    pub leave_one_out: Option<Sample>,
    pub norms: Sample,
    /// The root of the batches' mean squared distance from the full gradient.
    pub sigma: f64,
    batches: Vec<Batch>,
}

impl Checkpoint {
    /// There must be at least one batch.
    pub(super) fn new(label: String, batch: usize, grad_norm: f64, batches: Vec<Batch>) -> Self {
        let count = batches.len() as f64;
        let angled = || batches.iter().filter(|batch| batch.norm > 0.0 && grad_norm > 0.0);
        let others = angled().filter_map(|batch| batch.cosine_with_the_rest(count * grad_norm));
        let errors: Vec<f64> =
            batches.iter().map(|batch| libm::hypot(batch.along - grad_norm, batch.across())).collect();
        Self {
            label,
            batch,
            loss: None,
            floor: 0.0,
            grad_norm,
            cosines: Sample::new(angled().map(Batch::cosine)),
            leave_one_out: Sample::new(others),
            norms: Sample::new(batches.iter().map(|batch| batch.norm)).expect("a checkpoint has a batch"),
            sigma: if batches.len() == 1 { 0.0 } else { norm(&errors) / count.sqrt() },
            batches,
        }
    }

    /// The number of batches, m.
    pub fn count(&self) -> usize {
        self.batches.len()
    }

    pub fn negative(&self) -> usize {
        negative(self.cosines.as_ref())
    }

    pub fn leave_one_out_negative(&self) -> usize {
        negative(self.leave_one_out.as_ref())
    }

    /// The batches whose gradient is zero.
    pub fn vanishing(&self) -> usize {
        self.norms.values().partition_point(|&norm| norm == 0.0)
    }

    /// The mean cosine that pure noise would give, since each gradient is part of the mean.
    pub fn noise_level(&self) -> f64 {
        1.0 / (self.count() as f64).sqrt()
    }

    /// The least norm over the largest.
    pub fn balance(&self) -> Option<f64> {
        (self.norms.max() > 0.0).then(|| self.norms.min() / self.norms.max())
    }

    /// Each norm over the full gradient's.
    pub fn relative_norms(&self) -> Option<Sample> {
        Sample::new(self.norms.values().iter().map(|norm| norm / self.grad_norm).filter(|ratio| ratio.is_finite()))
    }

    /// The expected clipped gradient's length along the full gradient, over the clipped full gradient's. The expected
    /// step descends if this is positive, which is all that the proofs draw from (A3) and (A4).
    pub fn descent(&self, threshold: f64) -> Option<f64> {
        let clipped = self.batches.iter().map(|batch| batch.along * (threshold / batch.norm).min(1.0));
        (self.grad_norm > 0.0).then(|| clipped.sum::<f64>() / self.count() as f64 / threshold.min(self.grad_norm))
    }
}

fn negative(cosines: Option<&Sample>) -> usize {
    cosines.map_or(0, |cosines| cosines.below(-ROUNDING))
}

impl Batch {
    fn cosine(&self) -> f64 {
        (self.along / self.norm).clamp(-1.0, 1.0)
    }

    /// The length of the part at a right angle to the full gradient.
    fn across(&self) -> f64 {
        if self.norm > 0.0 { self.norm * (1.0 - self.cosine().powi(2)).sqrt() } else { 0.0 }
    }

    /// The cosine with the sum of all batches, of length `total`, less this one. None if that is lost in rounding.
    fn cosine_with_the_rest(&self, total: f64) -> Option<f64> {
        let (along, across) = (total - self.along, self.across());
        let length = libm::hypot(along, across);
        let cosine = self.cosine() * (along / length) - (across / self.norm) * (across / length);
        (length > 1e-6 * self.norm).then(|| cosine.clamp(-1.0, 1.0))
    }
}
