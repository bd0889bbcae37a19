//! Splits a fixed number of trials into searches that know nothing of each other, so that shards can share them out.

use serde::{Deserialize, Serialize};

use super::search::run_campaign;
use super::witness::Witness;
use super::{Judged, Search};
use crate::error::Result;
use crate::random::mix;
use crate::spec::Shard;

/// The most trials of one campaign, which is some seconds of work.
const TRIALS: u64 = 50_000;

/// What a search found. With a [`Witness`] in it, its fields are part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refutation<Best = Judged> {
    pub trials: u64,
    /// The counterexample, or else the instance that came nearest to the claim's bound.
    pub best: Option<Best>,
    pub(super) is_find: bool,
    /// The largest ratio that was confirmed. It can be above that of a shrunk counterexample.
    pub ratio: Option<f64>,
    /// For each proof line, the largest ratio of its sides that doubles saw.
    pub lines: Vec<Option<f64>>,
    /// What the search could not do.
    pub notes: Vec<String>,
    /// Why the last find that `verify` did not confirm was not.
    pub doubt: Option<String>,
}

/// The campaigns of one shard, up to its first find.
pub(crate) type Campaigns = Vec<Refutation<Witness>>;

/// Hears the trials so far, and the claim's best closeness.
pub(super) type Progress<'a> = &'a dyn Fn(u64, Option<f64>);

impl<Best> Refutation<Best> {
    /// This and a later campaign as one.
    fn join(mut self, later: Self) -> Self {
        if later.is_find || (later.best.is_some() && (self.best.is_none() || later.ratio > self.ratio)) {
            (self.best, self.is_find, self.ratio) = (later.best, later.is_find, later.ratio);
        }
        for (own, other) in self.lines.iter_mut().zip(later.lines) {
            *own = own.iter().copied().chain(other).reduce(f64::max);
        }
        Self { trials: self.trials.saturating_add(later.trials), doubt: later.doubt.or(self.doubt), ..self }
    }

    fn with_best<Other>(self, best: Option<Other>) -> Refutation<Other> {
        let Self { trials, is_find, ratio, lines, notes, doubt, .. } = self;
        Refutation { trials, best, is_find, ratio, lines, notes, doubt }
    }
}

impl Search<'_> {
    fn campaigns(&self) -> u64 {
        self.trials.map_or(1, |trials| trials.div_ceil(TRIALS))
    }

    /// Runs every `count`-th campaign from the `index`-th on, until one has a find or the search says to stop.
    fn run(&self, Shard { index, count }: Shard, progress: Progress<'_>) -> Result<Vec<Refutation>> {
        let (campaigns, mut done) = (self.campaigns(), Vec::<Refutation>::new());
        for number in (index as u64 - 1..campaigns).step_by(count) {
            let own = Search {
                seed: if number == 0 { self.seed } else { mix(self.seed, number) },
                trials: self.trials.map(|trials| trials.div_ceil(campaigns)),
                error_level: self.error_level / campaigns as f64,
                fixed: self.fixed.clone(),
                ..*self
            };
            let before: u64 = done.iter().map(|earlier| earlier.trials).sum();
            let record = done.iter().filter_map(|earlier| earlier.ratio).reduce(f64::max);
            let found = run_campaign(&own, &|trials, ratio| {
                progress(before + trials, if ratio > record { ratio } else { record })
            })?;
            // A campaign with no trials could not search at all, and neither could the next.
            let is_last = found.is_find || found.trials == 0 || self.should_stop();
            done.push(found);
            if is_last {
                break;
            }
        }
        Ok(done)
    }

    /// Searches until a counterexample is confirmed and shrunk, the trials are spent, or the search says to stop.
    pub fn refute(&self, progress: Progress<'_>) -> Result<Refutation> {
        let campaigns = self.run(Shard { index: 1, count: 1 }, progress)?;
        Ok(campaigns.into_iter().reduce(Refutation::join).expect("there is a campaign"))
    }

    pub fn run_shard(&self, shard: Shard, progress: Progress<'_>) -> Result<Campaigns> {
        let stored = |mut own: Refutation| {
            let witness = own.best.take().map(|judged| judged.witness);
            own.with_best(witness)
        };
        Ok(self.run(shard, progress)?.into_iter().map(stored).collect())
    }

    /// What `refute` gives, from each shard's campaigns. The instance that stands for them all is judged afresh. None
    /// if they are not this search's.
    pub fn merge(&self, shards: &[&Campaigns]) -> Result<Option<Refutation>> {
        let mut joined = None::<Refutation<Witness>>;
        for number in 0..self.campaigns() as usize {
            let Some(next) = shards[number % shards.len()].get(number / shards.len()) else { return Ok(None) };
            joined = joined.into_iter().chain([next.clone()]).reduce(Refutation::join);
            if next.is_find || next.trials == 0 {
                break;
            }
        }
        let Some(mut joined) = joined else { return Ok(None) };
        match joined.best.take() {
            Some(witness) if !witness.is_about(self.theorem) => Ok(None),
            witness => Ok(Some(joined.with_best(witness.map(Witness::judge).transpose()?))),
        }
    }
}
