//! Shares the runs of a command out among processes.
//!
//! A shard sets each check up as the whole command would, makes its share of the blocks, and stops. The merge sets the
//! check up again, takes those blocks in place of making them, and goes on to the replays and the verdict.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::engine::LANES;
use crate::simulate::{Block, Simulation};
use crate::spec::{Shard, checksum};

/// The runs that one shard made of one check. Its fields are part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Share {
    /// The checksum of the theorem and of its symbols' values.
    setting: u32,
    first_run: usize,
    block: Block,
}

/// Who makes the bulk of a check's runs.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Alone,
    /// This process makes one share, and leaves it here.
    Shard(Shard, &'a OnceLock<Share>),
    /// The shards have made them: these, in order.
    Merge(&'a [Share]),
}

impl Simulation<'_> {
    fn setting_checksum(&self) -> u32 {
        let setting = self.trial.setting;
        let values = (0..setting.theorem.symbols.len()).filter_map(|symbol| setting.get(symbol));
        let text = values.fold(setting.theorem.yaml.clone(), |text, value| format!("{text} {value}"));
        checksum(text.as_bytes()).expect("memory can be read")
    }

    /// Whether these shares are the rest of this simulation's runs.
    fn is_completed_by(&self, shares: &[Share]) -> bool {
        let (setting, count) = (self.setting_checksum(), self.looks()[0]);
        let end = shares.iter().try_fold(self.runs.len(), |start, share| {
            let fits = share.setting == setting && share.first_run == start && self.could_make(&share.block, start);
            fits.then_some(start + share.block.runs.len())
        });
        end == Some(count)
    }
}

impl Role<'_> {
    /// Brings a simulation to its first look. False in a shard, whose work on this check is then done.
    pub(crate) fn make_runs(self, job: &Job, simulation: &mut Simulation<'_>) -> bool {
        let (made, count) = (simulation.runs.len(), simulation.looks()[0]);
        match self {
            Role::Shard(Shard { index, count: shards }, place) => {
                let blocks = (count - made).div_ceil(LANES);
                let [start, end] = [index - 1, index].map(|edge| count.min(made + blocks * edge / shards * LANES));
                _ = place.set(Share {
                    setting: simulation.setting_checksum(),
                    first_run: start,
                    block: simulation.make(start..end),
                });
                return false;
            }
            Role::Merge(shares) if simulation.is_completed_by(shares) => {
                shares.iter().for_each(|share| simulation.take(share.block.clone()));
            }
            Role::Merge(_) if made < count => simulation.options.progress.repeating(&job.name()),
            Role::Merge(_) | Role::Alone => {}
        }
        simulation.extend_to_judge(count);
        true
    }
}
