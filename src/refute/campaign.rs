//! Splits a fixed number of trials into searches that know nothing of each other, so that shards can share them out.

use serde::{Deserialize, Serialize};

use super::rounds::run_campaign;
use super::witness::Witness;
use super::{Growth, Judged, Search, Sighting};
use crate::error::Result;
use crate::instance::Target;
use crate::random::mix;
use crate::spec::Shard;
use crate::theorem::Theorem;

/// The most trials of one campaign, which is some seconds of work.
const TRIALS: u64 = 50_000;

/// What a search found. With a [`Witness`] in it, its fields are part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refutation<Best = Judged> {
    pub trials: u64,
    /// The counterexample to the claim or else to the first line that fell, or else the instance nearest to the bound.
    pub best: Option<Best>,
    pub(super) is_find: bool,
    /// The largest ratio of that target that was confirmed. It can be above that of a shrunk counterexample.
    pub ratio: Option<f64>,
    /// For each proof line, the largest ratio of its sides that doubles saw.
    pub lines: Vec<Option<f64>>,
    /// What the search could not do, and the liberties that it took.
    pub notes: Vec<String>,
    /// Why the last find that `verify` did not confirm was not.
    pub doubt: Option<String>,
    /// A part keeps these after all else.
    #[serde(skip, default = "Details::default")]
    pub details: Details<Best>,
}

/// Its fields are part of the file format too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details<Best> {
    /// For each proof line, its counterexample.
    pub fallen: Vec<Option<Best>>,
    pub growth: Option<Growth>,
    /// Each summand of the bound, with the share of it that the instances need.
    pub terms: Vec<(String, Option<f64>)>,
    /// The long run that came nearest to the bound.
    pub long_run: Option<Sighting>,
    /// Whether nothing is left to look for.
    pub(super) is_complete: bool,
}

/// The campaigns of one shard, up to the first that is complete.
pub(crate) type Campaigns = Vec<Refutation<Witness>>;

impl<Best> Default for Details<Best> {
    fn default() -> Self {
        Self { fallen: Vec::new(), growth: None, terms: Vec::new(), long_run: None, is_complete: false }
    }
}

fn larger(own: Option<f64>, other: Option<f64>) -> Option<f64> {
    own.into_iter().chain(other).reduce(f64::max)
}

impl<Best> Details<Best> {
    fn join(mut self, later: Self) -> Self {
        self.fallen.resize_with(self.fallen.len().max(later.fallen.len()), || None);
        self.fallen.iter_mut().zip(later.fallen).for_each(|(own, other)| *own = own.take().or(other));
        self.terms.iter_mut().zip(later.terms).for_each(|((_, own), (_, other))| *own = larger(*own, other));
        let long_run = self
            .long_run
            .into_iter()
            .chain(later.long_run)
            .reduce(|own, other| if other.ratio > own.ratio { other } else { own });
        Self { growth: self.growth.or(later.growth), long_run, is_complete: later.is_complete, ..self }
    }
}

impl<Best> Refutation<Best> {
    /// This and a later campaign as one. A counterexample to the claim comes before one to a line.
    fn join(mut self, later: Self, target: fn(&Best) -> Target) -> Self {
        let rank = |own: &Self| match (&own.best, own.is_find) {
            (Some(best), true) => (2 + u8::from(target(best) == Target::Claim), None),
            (best, _) => (u8::from(best.is_some()), own.ratio),
        };
        if rank(&later) > rank(&self) {
            (self.best, self.is_find, self.ratio) = (later.best, later.is_find, later.ratio);
        }
        self.lines.iter_mut().zip(later.lines).for_each(|(own, other)| *own = larger(*own, other));
        let (trials, details) = (self.trials.saturating_add(later.trials), self.details.join(later.details));
        Self { trials, doubt: later.doubt.or(self.doubt), details, ..self }
    }

    fn try_map<Other>(self, map: impl Fn(Best) -> Result<Other>) -> Result<Refutation<Other>> {
        let Self { trials, best, is_find, ratio, lines, notes, doubt, details } = self;
        let Details { fallen, growth, terms, long_run, is_complete } = details;
        let fallen = fallen.into_iter().map(|own| own.map(&map).transpose()).collect::<Result<_>>()?;
        let details = Details { fallen, growth, terms, long_run, is_complete };
        Ok(Refutation { trials, best: best.map(&map).transpose()?, is_find, ratio, lines, notes, doubt, details })
    }

    /// A campaign with no trials could not search at all, and neither could the next.
    fn is_the_last(&self) -> bool {
        self.details.is_complete || self.trials == 0
    }
}

impl Refutation {
    /// The result of a search that never began.
    pub fn of_no_search(theorem: &Theorem) -> Self {
        let (lines, (best, ratio, notes, doubt, details)) = (vec![None; theorem.proof.len()], Default::default());
        Self { trials: 0, best, is_find: false, ratio, lines, notes, doubt, details }
    }
}

impl Search<'_> {
    fn campaigns(&self) -> u64 {
        self.trials.map_or(1, |trials| trials.div_ceil(TRIALS))
    }

    /// Runs every `count`-th campaign from the `index`-th on, until one is complete or the search says to stop.
    fn run(&self, Shard { index, count }: Shard) -> Vec<Refutation> {
        let (campaigns, mut done) = (self.campaigns(), Vec::<Refutation>::new());
        for number in (index as u64 - 1..campaigns).step_by(count) {
            let own = Search {
                seed: if number == 0 { self.seed } else { mix(self.seed, number) },
                trials: self.trials.map(|trials| (trials + number) / campaigns),
                error_level: self.error_level / campaigns as f64,
                ..self.clone()
            };
            let before: u64 = done.iter().map(|earlier| earlier.trials).sum();
            let record = done.iter().filter_map(|earlier| earlier.ratio).reduce(f64::max);
            done.push(run_campaign(&own, &|trials, ratio| self.watch.reached(before + trials, larger(ratio, record))));
            if done.last().is_some_and(Refutation::is_the_last) || self.should_stop() {
                break;
            }
        }
        done
    }

    /// Searches until the claim and all lines have fallen, the trials are spent, or the time is.
    pub fn refute(&self) -> Refutation {
        let campaigns = self.run(Shard { index: 1, count: 1 }).into_iter();
        campaigns.reduce(|own, later| own.join(later, |judged| judged.witness.target)).expect("there is a campaign")
    }

    pub fn run_shard(&self, shard: Shard) -> Result<Campaigns> {
        self.run(shard).into_iter().map(|own| own.try_map(|judged| Ok(judged.witness))).collect()
    }

    /// What `refute` gives, from each shard's campaigns. The instances that stand for them all are judged afresh. None
    /// if they are not this search's.
    pub fn merge(&self, shards: &[&Campaigns]) -> Result<Option<Refutation>> {
        let mut joined = None::<Refutation<Witness>>;
        for number in 0..self.campaigns() as usize {
            let Some(next) = shards[number % shards.len()].get(number / shards.len()) else { return Ok(None) };
            joined =
                joined.into_iter().chain([next.clone()]).reduce(|own, later| own.join(later, |witness| witness.target));
            if next.is_the_last() {
                break;
            }
        }
        let is_its_own = |own: &Refutation<Witness>| {
            own.best.iter().chain(own.details.fallen.iter().flatten()).all(|witness| witness.is_about(self.theorem))
        };
        joined.filter(is_its_own).map(|own| own.try_map(Witness::judge)).transpose()
    }
}
