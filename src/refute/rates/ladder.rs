//! Optimises an instance at rising sizes, to see whether the worst case grows.

use super::Growth;
use super::path::Path;
use super::trend::LEAST_EXPONENT;
use crate::formula::Builtin;
use crate::random::Random;
use crate::refute::Search;
use crate::refute::evolve::{Focus, Lead, Outing};
use crate::refute::families::{Axis, Kind, Sketch};

/// Each rung is so many times as large as the one before.
const STRIDE: f64 = 4.0;
const MOST_RUNGS: usize = 6;
/// The candidates that go into a first rung and into each further one.
const AT_THE_FOOT: f64 = 50.0;
const PER_RUNG: f64 = 32.0;
/// No rung is added after one whose candidates count as more trials than this.
const HEAVY: f64 = 3.0;
/// A ratio so large needs no further rung to be worth following.
const HUGE: f64 = 1e6;

/// What a ladder makes large, and along what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    focus: Focus,
    axis: Axis,
}

/// The first rungs that a ladder may take in the place of a random one.
pub(crate) struct Footholds {
    /// That of the last ladders with this aim, if they rose, and a lead from the rest of the search.
    held: Option<Lead>,
    lead: Option<Lead>,
}

#[derive(Default)]
pub(crate) struct Climbed {
    foot: Option<Lead>,
    /// The slope over its last rungs.
    rise: f64,
    growth: Option<Growth>,
}

/// An aim, and what its ladders have shown.
struct Prospect {
    aim: Aim,
    weight: f64,
    ladders: u32,
    rise: f64,
    foot: Option<Lead>,
}

/// Chooses the aim of each ladder: all in turn, and those more often whose ratio has risen.
#[derive(Default)]
pub(crate) struct Prospects(Vec<Prospect>);

impl Prospects {
    /// Every axis with every piece of the bound.
    pub fn of(search: &Search<'_>) -> Self {
        let (theorem, count) = (search.theorem, search.summands.pieces.len());
        let uses = theorem.uses();
        let is_by_coordinate = [Builtin::Dimension, Builtin::Compress, Builtin::TopK, Builtin::RandK, Builtin::Sum]
            .into_iter()
            .any(|own| uses.has(own));
        let mut prospects = Vec::new();
        for axis in search.axes() {
            let is_the_length = theorem.length().map(Axis::Count) == Some(axis);
            let weight = match axis {
                _ if is_the_length => 1.5,
                Axis::Dimension if !is_by_coordinate => 0.2,
                _ => 1.0,
            };
            let pieces = (0..count).map(Focus::Piece).filter(|_| count > 1);
            let promise = (is_the_length && !search.is_of_a_rate()).then_some(Focus::Promise);
            for focus in pieces.chain(promise).chain([Focus::Whole]) {
                let weight = if focus == Focus::Whole && count > 1 && !is_the_length { weight / 2.0 } else { weight };
                prospects.push(Prospect { aim: Aim { focus, axis }, weight, ladders: 0, rise: 0.0, foot: None });
            }
        }
        Self(prospects)
    }

    /// `leads` are those of the rest of the search.
    pub(in crate::refute) fn next(
        &mut self,
        search: &Search<'_>,
        leads: &[Lead],
        random: &mut Random,
    ) -> Option<(Aim, Footholds)> {
        let delay = |own: &Prospect| (0.5 + f64::from(own.ladders)) / own.weight / (1.0 + 4.0 * own.rise);
        let prospect = self.0.iter_mut().min_by(|a, b| delay(a).total_cmp(&delay(b)))?;
        let Aim { focus, axis } = prospect.aim;
        prospect.ladders += 1;
        // With a scale that drifts, the path of a rate would name constants that play no part.
        let mut leads = Vec::from_iter(leads.iter().filter(|lead| lead.focus == focus && !search.is_of_a_rate()));
        leads.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let feet = leads.into_iter().filter_map(|lead| {
            Some(Lead::new(lead.sketch.clone().at_the_foot_of(axis, search)?, focus, lead.genes.clone()))
        });
        let lead = feet.take(random.below(4)).last();
        Some((prospect.aim, Footholds { held: prospect.foot.clone().filter(|_| prospect.rise > LEAST_EXPONENT), lead }))
    }

    /// Hands back the path that the ladder found.
    pub fn record(&mut self, aim: Aim, Climbed { foot, rise, growth }: Climbed) -> Option<Growth> {
        let prospect = self.0.iter_mut().find(|own| own.aim == aim)?;
        prospect.rise = (prospect.rise + rise.clamp(0.0, 1.0)) / 2.0;
        prospect.foot = prospect.foot.take().into_iter().chain(foot).min_by(|a, b| a.cost.total_cmp(&b.cost));
        growth
    }
}

/// A rung's ratio, and the trials that one of its candidates counts as.
fn height(rung: &Lead) -> Option<(f64, f64)> {
    let (reading, trials) = rung.reading.as_ref()?;
    Some((rung.focus.ratio(reading), *trials)).filter(|(ratio, _)| *ratio > 0.0)
}

/// The slope over the last rungs, up to so many.
fn slope(rungs: &[Lead], span: usize) -> Option<f64> {
    let span = span.min(rungs.len() - 1);
    let [(low, _), (high, _)] = [height(&rungs[rungs.len() - 1 - span])?, height(rungs.last()?)?];
    (span > 0).then(|| libm::log(high / low) / libm::log(STRIDE) / span as f64)
}

impl Outing<'_> {
    /// The best of some new first rungs, or else the one that is held, if that is far better.
    fn foot(&mut self, kinds: &[Kind], Aim { focus, axis }: Aim, Footholds { held, lead }: Footholds) -> Option<Lead> {
        let (is_halved, mut fresh) = (lead.is_none() && self.random.one_in(2), Vec::from_iter(lead));
        for lead in &mut fresh {
            self.visit(lead, &lead.genes.clone());
        }
        for _ in 0..40 {
            let sketch = Sketch::random_foot(self.search, kinds, axis, is_halved, &mut self.random);
            fresh.extend(sketch.map(|sketch| self.sample(sketch, focus, 8)).filter(|lead| !lead.is_barren()));
            if fresh.len() == 4 || self.haul.trials > AT_THE_FOOT {
                break;
            }
        }
        let fresh = fresh.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))?;
        let fresh = self.climb(fresh, 0.5, AT_THE_FOOT);
        Some(match held.filter(|held| held.cost < fresh.cost - 1.0) {
            Some(held) => self.climb(held, 0.3, AT_THE_FOOT),
            None => fresh,
        })
    }

    /// Starts from the genes of the last rung, or from where they were heading.
    fn next_rung(&mut self, rungs: &[Lead], axis: Axis) -> Option<Lead> {
        let (last, before) = (rungs.last()?, &rungs[rungs.len().saturating_sub(2)]);
        let sketch = rungs[0].sketch.grown(axis, STRIDE.powi(rungs.len() as i32))?;
        let mut rung = Lead::new(sketch, last.focus, last.genes.clone());
        self.visit(&mut rung, &last.genes);
        if rungs.len() > 1 {
            self.visit(
                &mut rung,
                &Vec::from_iter(last.genes.iter().zip(&before.genes).map(|(now, then)| 2.0 * now - then)),
            );
        }
        let trials = PER_RUNG * height(&rung).map_or(1.0, |(_, trials)| trials.min(2.0 * HEAVY));
        Some(self.climb(rung, 0.35, trials)).filter(|rung| height(rung).is_some())
    }

    /// `known` is the exponent of a path that has been found already. Only a steeper one is followed.
    pub(in crate::refute) fn ladder(
        &mut self,
        kinds: &[Kind],
        aim: Aim,
        footholds: Footholds,
        known: Option<f64>,
    ) -> Climbed {
        self.goes_on = true;
        let Some(foot) = self.foot(kinds, aim, footholds).filter(|foot| height(foot).is_some()) else {
            return Climbed::default();
        };
        let mut rungs = vec![foot];
        while let Some((ratio, trials)) = rungs.last().and_then(height) {
            // A long run is wanted for the report, whether it rises or not.
            let is_wanted = aim.focus == Focus::Promise && rungs.len() < 3;
            let is_rising = slope(&rungs, 1).is_none_or(|slope| slope > LEAST_EXPONENT);
            let is_enough =
                rungs.len() == MOST_RUNGS || trials > HEAVY || ratio > HUGE || (ratio > 1.0 && rungs.len() > 3);
            let next =
                ((is_wanted || is_rising) && !is_enough && !self.is_over()).then(|| self.next_rung(&rungs, aim.axis));
            match next.flatten() {
                Some(rung) => rungs.push(rung),
                None => break,
            }
        }
        let (top, least) =
            (rungs.last().and_then(height), known.map_or(LEAST_EXPONENT, |known| known + LEAST_EXPONENT));
        let rise =
            slope(&rungs, 1).zip(slope(&rungs, 2)).filter(|(last, _)| *last > LEAST_EXPONENT).map(|(_, rise)| rise);
        let is_huge = known.is_none() && top.is_some_and(|(ratio, _)| ratio > HUGE);
        let is_promising = rise.zip(top).is_some_and(|(rise, (ratio, trials))| {
            rise > least && ratio * libm::pow(Path::room(aim.axis, rungs.len(), trials), 1.3 * rise) > 1.0
        });
        let growth = (is_huge || is_promising).then(|| self.follow(&Path::through(&rungs, aim.axis, STRIDE))).flatten();
        Climbed { foot: rungs.into_iter().next(), rise: rise.unwrap_or(0.0), growth }
    }
}
