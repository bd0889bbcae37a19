//! One campaign: shares its episodes and its trials among the claim and the lines, and sums up what they found.

use rayon::prelude::*;

use super::campaign::Details;
use super::confirm::Attempts;
use super::hunt::{Episode, Hunt};
use super::{Judged, Refutation, Search};
use crate::instance::Target;
use crate::random::Random;

const EPISODES: u64 = 16;
/// The finds of one hunt that are put to `verify` in one round.
const ATTEMPTS: usize = 2;
/// The work of a run that is replayed at once. Of such finds the smallest goes first, and else the quickest.
const QUICK: f64 = 3e5;

struct Campaign<'a> {
    search: &'a Search<'a>,
    /// The lines come first.
    hunts: Vec<Hunt<'a>>,
    attempts: Attempts,
    trials: f64,
    episodes: u64,
}

/// An episode of one hunt, with the most trials that it may take.
struct Planned {
    hunt: usize,
    episode: Episode,
    allowed: f64,
    random: Random,
}

/// Lowers the allowances until they fit into the trials that are left. Short episodes are served first, and the long
/// ones, which mostly end early, share what remains.
fn fit(planned: &mut [Planned], mut left: f64) {
    let mut order = Vec::from_iter(0..planned.len());
    order.sort_by(|&a, &b| planned[a].allowed.total_cmp(&planned[b].allowed));
    for (served, &index) in order.iter().enumerate() {
        let even = (left / (planned.len() - served) as f64).max(20.0);
        planned[index].allowed = planned[index].allowed.min(even).min(left).floor();
        left -= planned[index].allowed;
    }
}

impl<'a> Campaign<'a> {
    fn new(search: &'a Search<'a>, notes: &mut Vec<String>) -> Self {
        let theorem = search.theorem;
        let (kinds, unproved) = if theorem.needs_problem() { search.kinds() } else { Default::default() };
        notes.extend(search.notes(&kinds, &unproved));
        let lines =
            (0..theorem.proof.len()).filter_map(|line| Hunt::new(search.clone(), Target::Line(line), kinds.clone()));
        let mut hunts = Vec::from_iter(lines);
        let (own, trials) = search.with_hidden_values(search.trials.map_or(f64::INFINITY, |most| (most / 2) as f64));
        notes.extend(search.note_on_hidden(&own));
        let kinds = if own.fixed == search.fixed || !theorem.needs_problem() { kinds } else { own.kinds().0 };
        hunts.extend(theorem.claim.bound.as_ref().and_then(|_| Hunt::new(own, Target::Claim, kinds)));
        Self { search, hunts, attempts: Attempts::default(), trials, episodes: 0 }
    }

    fn trials_left(&self) -> f64 {
        self.search.trials.map_or(f64::INFINITY, |most| most as f64 - self.trials)
    }

    /// The open hunt that is furthest behind its share. The claim's is about half beside one line, and a quarter beside 16.
    fn next_hunt(&self) -> Option<usize> {
        let of_the_claim = 1.25 * (self.search.theorem.proof.len().max(1) as f64).sqrt();
        let progress =
            |hunt: &Hunt<'_>| hunt.turns as f64 / if hunt.target == Target::Claim { of_the_claim } else { 1.0 };
        let open = self.hunts.iter().enumerate().filter(|(_, hunt)| hunt.is_open());
        open.min_by(|a, b| progress(a.1).total_cmp(&progress(b.1))).map(|(index, _)| index)
    }

    fn plan(&mut self) -> Vec<Planned> {
        let mut planned = Vec::new();
        while let Some(hunt) = self.next_hunt().filter(|_| planned.len() < EPISODES as usize) {
            let mut random = Random::new(self.search.seed, self.episodes);
            let episode = self.hunts[hunt].plan(&mut random);
            planned.push(Planned { hunt, allowed: episode.allowance(self.hunts[hunt].target), episode, random });
            self.episodes += 1;
        }
        // The long episodes come first, so that the threads finish together.
        planned.sort_by(|a, b| b.allowed.total_cmp(&a.allowed));
        fit(&mut planned, self.trials_left());
        planned
    }

    fn round(&mut self) {
        let run = |(place, Planned { hunt, episode, allowed, random }), hunts: &[Hunt<'a>]| {
            (place, hunt, allowed, hunts[hunt].run(episode, allowed, random))
        };
        let planned = self.plan().into_iter().enumerate().par_bridge();
        let mut results: Vec<(usize, _, _, _)> = planned.map(|own| run(own, &self.hunts)).collect();
        results.sort_by_key(|(place, ..)| *place);
        let mut finds = vec![Vec::new(); self.hunts.len()];
        for (_, hunt, allowed, (haul, legacy)) in results {
            self.trials += haul.trials.ceil().max(allowed.min(1.0));
            finds[hunt].extend(self.hunts[hunt].absorb(haul, legacy));
        }
        for (hunt, mut finds) in self.hunts.iter_mut().zip(finds) {
            finds.sort_by_key(|scored| ((scored.reading.work_per_run / QUICK) as u64, scored.size()));
            finds.into_iter().take(ATTEMPTS).for_each(|scored| hunt.confirm(scored, &mut self.attempts));
            hunt.take_stock();
            if !hunt.is_open() {
                hunt.shrink_the_find(&mut self.attempts);
            }
        }
    }

    fn claim(&self) -> Option<&Hunt<'a>> {
        self.hunts.last().filter(|hunt| hunt.target == Target::Claim)
    }

    fn conclude(mut self, notes: Vec<String>) -> Refutation {
        self.hunts.iter_mut().for_each(|hunt| hunt.shrink_the_find(&mut self.attempts));
        let lines = Vec::from_iter(
            (0..self.search.theorem.proof.len())
                .map(|line| self.hunts.iter().find(|hunt| hunt.target == Target::Line(line))),
        );
        let find = |hunt: &Hunt<'_>| hunt.verdicts.find.as_ref().map(|(_, judged)| judged.clone());
        let reached =
            |hunt: &Hunt<'_>| hunt.verdicts.ratio.or(hunt.records.nearest.first().map(|own| own.reading.closeness));
        let details = Details {
            fallen: lines.iter().map(|hunt| find((*hunt)?)).collect(),
            growth: self.claim().and_then(|hunt| hunt.growth.clone()),
            terms: self.claim().map(Hunt::terms).unwrap_or_default(),
            long_run: self.claim().and_then(|hunt| hunt.records.long_run(&hunt.search)),
            is_complete: self.hunts.iter().all(Hunt::is_settled),
        };
        let lines = lines.iter().map(|hunt| reached((*hunt)?)).collect();
        let doubt =
            self.hunts.iter().rev().filter(|hunt| !hunt.is_settled()).find_map(|hunt| hunt.verdicts.doubt.clone());
        let fallen =
            self.claim().into_iter().chain(&self.hunts).find_map(|hunt| Some((find(hunt)?, hunt.verdicts.ratio)));
        let nearest = || {
            let hunt = self.hunts.last_mut().filter(|hunt| hunt.target == Target::Claim)?;
            Some((hunt.nearest(&mut self.attempts)?, hunt.verdicts.ratio))
        };
        let (best, ratio) = fallen.or_else(nearest).unzip();
        let is_find = best.as_ref().is_some_and(Judged::is_violated);
        Refutation { trials: self.trials as u64, best, is_find, ratio: ratio.flatten(), lines, notes, doubt, details }
    }
}

/// `progress` hears the trials so far, and the claim's best ratio.
pub(super) fn run_campaign(search: &Search<'_>, progress: &dyn Fn(u64, Option<f64>)) -> Refutation {
    let mut notes = Vec::new();
    let mut campaign = Campaign::new(search, &mut notes);
    while campaign.next_hunt().is_some() && campaign.trials_left() >= 1.0 && !search.should_stop() {
        campaign.round();
        progress(
            campaign.trials as u64,
            campaign.claim().and_then(|hunt| Some(hunt.records.nearest.first()?.reading.ratio)),
        );
    }
    campaign.conclude(notes)
}
