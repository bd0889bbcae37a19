//! What a search remembers of the instances that it has scored.

use serde::{Deserialize, Serialize};

use super::evolve::ENOUGH;
use super::{Scored, Search};
use crate::instance::{Item, Target};

/// A run is long from so many steps on.
pub(super) const LONG: u64 = 100;
/// A bound promises something if it is at most this share of the measure at the start.
pub(super) const PROMISING: f64 = 0.1;
/// The instances that are kept for being nearest to a target.
const NEAREST: usize = 3;
/// The work of an instance that can be judged at once, in cells.
const CHEAP: f64 = 2e4;
/// The runs on which a sampled record is measured again.
const FRESH_RUNS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Records {
    /// The instances that came nearest to the target, best first, and the best one that is cheap.
    pub nearest: Vec<Scored>,
    pub cheap: Option<Scored>,
    long: Option<Scored>,
    /// For each summand of the bound, the instance that needs most of it.
    neediest: Vec<Option<Scored>>,
}

/// What an episode brings back.
#[derive(Default)]
pub(super) struct Haul {
    pub trials: f64,
    /// The first instance that breaks the target clearly, or else the one that breaks it by most.
    pub find: Option<Scored>,
    pub records: Records,
}

/// An instance with its ratio in doubles. `verify` has not judged it. Its fields are part of the file format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub ratio: f64,
    pub steps: u64,
    /// The symbols that it sets, each with its value as YAML. The problem supplies the other constants.
    pub values: Vec<(String, String)>,
    pub problem: Option<String>,
}

/// Keeps the one that ranks higher, or else the earlier. An instance with no rank is not kept.
fn keep<R: PartialOrd>(held: &mut Option<Scored>, new: &Scored, rank: impl Fn(&Scored) -> Option<R>) {
    if rank(new).is_some_and(|own| held.as_ref().and_then(&rank).is_none_or(|other| own > other)) {
        *held = Some(new.clone());
    }
}

impl Records {
    pub fn offer(&mut self, scored: &Scored, search: &Search<'_>) {
        let place = self.nearest.partition_point(|held| held.reading.ratio >= scored.reading.ratio);
        if place < NEAREST && self.nearest.iter().all(|held| held.instance != scored.instance) {
            self.nearest.insert(place, scored.clone());
            self.nearest.truncate(NEAREST);
        }
        if scored.instance.target != Target::Claim {
            return;
        }
        keep(&mut self.cheap, scored, |own| (own.reading.work <= CHEAP).then_some(own.reading.ratio));
        keep(&mut self.long, scored, |Scored { reading, components, .. }| {
            let promises = (0.0..=PROMISING).contains(&reading.promise);
            (reading.steps >= LONG).then_some((
                promises,
                *components > 1 && search.constant("m").is_some(),
                reading.ratio,
            ))
        });
        self.neediest.resize(search.summands.texts.len(), None);
        for (summand, held) in self.neediest.iter_mut().enumerate() {
            keep(held, scored, |own| search.needed(own, summand));
        }
    }

    /// Takes in the records of a later episode. Of its nearest instances, which are much alike, only the best counts.
    pub fn merge(&mut self, later: Self, search: &Search<'_>) {
        let others = [later.cheap, later.long].into_iter().chain(later.neediest).flatten();
        later.nearest.into_iter().take(1).chain(others).for_each(|scored| self.offer(&scored, search));
    }

    /// Of a sample it has the cautious ratio, which chance does not put above 1.
    pub fn long_run(&self, search: &Search<'_>) -> Option<Sighting> {
        let scored = search.measured_again(self.long.as_ref()?)?;
        Some(Sighting { ratio: scored.reading.ratio, ..search.sighting(&scored) })
    }

    /// Each summand of the bound, with the share of it that the instances need.
    pub fn terms(&self, search: &Search<'_>) -> Vec<(String, Option<f64>)> {
        let again = Vec::from_iter(self.neediest.iter().flatten().filter_map(|own| search.measured_again(own)));
        let needed = |summand| again.iter().filter_map(|own| search.needed(own, summand)).reduce(f64::max);
        let texts = search.summands.texts.iter().enumerate();
        texts.map(|(summand, text)| (text.clone(), needed(summand).map(|share| share.max(0.0)))).collect()
    }
}

impl Haul {
    /// Counts a candidate. An episode never counts for more than it was allowed.
    pub fn spend(&mut self, trials: f64, allowed: f64) {
        self.trials = (self.trials + trials).min(allowed);
    }

    pub fn offer(&mut self, scored: &Scored, search: &Search<'_>) {
        if scored.breaks() {
            keep(&mut self.find, scored, |own| Some(own.reading.closeness.min(ENOUGH)));
        } else if !scored.reading.may_be_rounding {
            self.records.offer(scored, search);
        }
    }
}

impl Search<'_> {
    /// The least factor on one summand with which an instance meets the bound. None if the summand is so small a part
    /// that rounding or sampling would decide.
    fn needed(&self, Scored { reading, .. }: &Scored, summand: usize) -> Option<f64> {
        let [own, others] = [true, false]
            .map(|is_own| self.summands.share(&reading.shares, |_, piece| (piece.summand == summand) == is_own));
        (own >= if reading.sampled { 0.3 } else { 0.01 }).then(|| (reading.ratio - others) / own)
    }

    /// A search favours the instances that its own sample flatters.
    fn measured_again(&self, scored: &Scored) -> Option<Scored> {
        let scoring = self.afresh(Target::Claim, self.room_for(scored.reading.steps + 1), FRESH_RUNS);
        if scored.reading.sampled { self.scored(scored.instance.clone(), &scoring) } else { Some(scored.clone()) }
    }

    pub(super) fn sighting(&self, Scored { instance, reading, .. }: &Scored) -> Sighting {
        let mut instance = instance.clone();
        super::shrink::tidy(&mut instance);
        let named = |(symbol, item): &(usize, Item)| (self.theorem.symbols[*symbol].name.clone(), item.to_string());
        Sighting {
            ratio: if reading.sampled { reading.estimate } else { reading.ratio },
            steps: reading.steps,
            values: instance.values.iter().map(named).collect(),
            problem: instance.problem.as_ref().map(Item::to_string),
        }
    }
}
