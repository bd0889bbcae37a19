//! Has `verify` judge what a hunt has found, and keeps that work within the time or else announces it.

use super::hunt::Hunt;
use super::score::SECONDS_PER_CELL;
use super::witness::CONFIRMING_RUNS;
use super::{Judged, Reading, Scored, Search, Stage};
use crate::instance::Target;
use crate::theorem::Verdict;
use crate::verify::Reason;

/// About the time that the kernel takes to replay one cell, where the threads share out many runs.
const SECONDS_PER_REPLAYED_CELL: f64 = 1e-7;
/// Accusing one run counts as so many replays: it takes one thread, and is repeated to sharpen it and to rule on it.
const REPLAYS_OF_ONE_RUN: f64 = 5.0;
/// The most seconds that go into confirming a find, and into judging an instance that is only near.
const LONGEST: f64 = 60.0;
const LONGEST_IF_NEAR: f64 = 3.0;
/// A confirmation of more seconds than this is announced, however much time is left.
const NOTICEABLE: f64 = 1.0;

/// What `verify` has said of a hunt's instances.
#[derive(Default)]
pub(super) struct Verdicts {
    pub find: Option<(Scored, Judged)>,
    is_shrunk: bool,
    /// The largest ratio that it confirmed.
    pub ratio: Option<f64>,
    /// Why the last find that it did not confirm was not.
    pub doubt: Option<String>,
}

/// Counts the judgements of a campaign, which share its error level.
#[derive(Default)]
pub(super) struct Attempts(u64);

impl Attempts {
    fn judge(&mut self, search: &Search<'_>, scored: &Scored) -> Option<Judged> {
        self.0 += 1;
        search.judge(scored, self.0).ok()
    }
}

impl Scored {
    /// About how long `verify` takes to judge it. A bet needs more runs the nearer the mean is to the bound.
    fn seconds_to_judge(&self, is_sure: bool) -> f64 {
        let Reading { closeness, sampled, work, work_per_run, runs, jumps, .. } = self.reading;
        let replays = match sampled {
            true if self.breaks() => (25.0 * (closeness / (closeness - 1.0)).powi(2)).min(CONFIRMING_RUNS as f64),
            false if self.breaks() && (is_sure || self.instance.target != Target::Claim) => REPLAYS_OF_ONE_RUN,
            false if self.breaks() => REPLAYS_OF_ONE_RUN.max(runs as f64),
            // Sides that nearly tie are replayed at rising precision.
            false if closeness > 1.0 - 1e-6 => 10.0 * REPLAYS_OF_ONE_RUN.max(runs as f64),
            _ if jumps => REPLAYS_OF_ONE_RUN,
            _ => 0.0,
        };
        let in_doubles = work * if runs > 1 { (CONFIRMING_RUNS / runs) as f64 } else { 1.0 };
        0.02 + in_doubles * SECONDS_PER_CELL + replays * work_per_run * SECONDS_PER_REPLAYED_CELL
    }
}

impl Hunt<'_> {
    fn seconds_to_judge(&self, scored: &Scored) -> f64 {
        scored.seconds_to_judge(self.search.theorem.claim.is_sure())
    }

    /// The judgement of a find, if it is violated.
    fn accuse(&mut self, scored: &Scored, attempts: &mut Attempts) -> Option<Judged> {
        let seconds = self.seconds_to_judge(scored);
        if seconds > LONGEST {
            self.verdicts.doubt = Some(format!("its runs of {} steps are too long to replay", scored.reading.steps));
            return None;
        }
        if seconds > NOTICEABLE || 5.0 * seconds > self.search.watch.seconds_left(Stage::Reporting) {
            self.search.watch.confirming(seconds);
        }
        let judged = attempts.judge(&self.search, scored)?;
        // The file of a line's witness has that line alone.
        let reason = judged.outcome.proof.first().map_or(Some(&judged.outcome.reason), |line| line.reason.as_ref());
        if let Some(reason) = reason.filter(|reason| reason.verdict() == Verdict::Undecided) {
            self.verdicts.doubt = Some(reason.to_string());
            if matches!(reason, Reason::NoFloor | Reason::NoFloorUnderTheExcess) {
                self.avoid_samples();
            }
        }
        let judged = Some(judged).filter(Judged::is_violated)?;
        self.verdicts.ratio = self.verdicts.ratio.into_iter().chain(judged.ratio()).reduce(f64::max);
        Some(judged)
    }

    /// Keeps a find if it is smaller than the one held and `verify` agrees with it.
    pub fn confirm(&mut self, mut scored: Scored, attempts: &mut Attempts) {
        if scored.reading.sampled && self.search.avoids_samples {
            return;
        }
        // A costly find must be much smaller to be worth confirming again.
        let is_costly = scored.reading.sampled || self.seconds_to_judge(&scored) > 0.2;
        let is_no_gain = |held: &Scored| {
            held.size() <= scored.size() || (is_costly && held.reading.steps < 4 * scored.reading.steps)
        };
        if self.verdicts.find.as_ref().is_some_and(|(held, _)| is_no_gain(held) || self.search.should_stop()) {
            return;
        }
        // A sample that the search has tuned itself to is first tried on more runs, which is far cheaper than a replay.
        let scoring =
            self.search.afresh(self.target, self.search.room_for(scored.reading.steps + 1), 8 * scored.reading.runs);
        if scored.reading.sampled
            && !self.search.scored(scored.instance.clone(), &scoring).is_some_and(|again| again.breaks())
        {
            return;
        }
        // Whether a sample can tell against a bound that depends on the run is not known until one has been tried.
        let is_a_probe = scored.reading.sampled && self.search.theorem.takes_the_mean_of_the_bound();
        let is_shrunk = is_costly && !is_a_probe;
        if is_shrunk {
            scored = self.search.shrink(scored);
        }
        if let Some(judged) = self.accuse(&scored, attempts) {
            (self.verdicts.find, self.verdicts.is_shrunk) = (Some((scored, judged)), is_shrunk);
        }
    }

    /// Puts a simpler instance in the place of the find, if that is still violated.
    pub fn shrink_the_find(&mut self, attempts: &mut Attempts) {
        let Verdicts { find: Some((scored, _)), is_shrunk: false, .. } = &self.verdicts else { return };
        let (shrunk, doubt) = (self.search.shrink(scored.clone()), self.verdicts.doubt.take());
        if let Some(judged) = self.accuse(&shrunk, attempts) {
            self.verdicts.find = Some((shrunk, judged));
        }
        (self.verdicts.is_shrunk, self.verdicts.doubt) = (true, doubt);
    }

    /// The instance with the largest ratio that `verify` confirms in the time that is left.
    pub fn nearest(&mut self, attempts: &mut Attempts) -> Option<Judged> {
        let mut candidates = Vec::from_iter(self.records.nearest.iter().chain(&self.records.cheap).cloned());
        let cheapest = candidates.iter().map(|own| self.seconds_to_judge(own)).fold(f64::INFINITY, f64::min);
        while !candidates.is_empty() {
            let scored = self.search.shrink(candidates.remove(0));
            let left = self.search.watch.seconds_left(Stage::Reporting).min(LONGEST_IF_NEAR);
            if self.seconds_to_judge(&scored) > left.max(cheapest) && !candidates.is_empty() {
                continue;
            }
            let judged = attempts.judge(&self.search, &scored);
            let Some(judged) = judged.filter(|judged| judged.outcome.verdict() != Verdict::NotApplicable) else {
                continue;
            };
            // Within its interval a mean may be above the bound, but a sure claim's ratio must have been cleared.
            let (ratio, is_decided) = (judged.ratio(), judged.outcome.verdict() != Verdict::Undecided);
            if is_decided || ratio.is_none_or(|ratio| ratio <= 1.0) || judged.outcome.claim.runs > 1 {
                self.verdicts.ratio = ratio;
                return Some(judged);
            }
        }
        None
    }
}
