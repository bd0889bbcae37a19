//! The batches of several checkpoints of an estimate, taken together.

use crate::estimate::{Checkpoint, Sample};

/// One sample from those of all these checkpoints.
pub(crate) fn pooled(series: &[Checkpoint], sample: fn(&Checkpoint) -> Option<Sample>) -> Option<Sample> {
    Sample::new(series.iter().filter_map(sample).flat_map(|sample| sample.values().to_vec()))
}
