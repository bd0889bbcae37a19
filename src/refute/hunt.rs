//! The search for one target, the claim or a line: what it does next, and what it makes of the result.

use std::collections::BTreeSet;

use super::confirm::Verdicts;
use super::evolve::{Focus, Lead, Outing};
use super::families::Kind;
use super::freeform::Class;
use super::lifted::{Draw, Solved};
use super::rates::{Aim, Climbed, Footholds, Prospects};
use super::records::{Haul, Records};
use super::{Growth, Scored, Search};
use crate::instance::{Instance, Target};
use crate::random::Random;
use Turn::{Explore, ExploreAPiece, FreeForm, Grow, Ladder, Lift, Refine, RefineAPiece};

/// After a find, the episodes that look for a smaller one. After a wrong rate, those that look for a steeper one.
const AFTER_A_FIND: usize = 30;
const AFTER_A_PATH: usize = 14;
/// After so many draws that `prove` refused, with none that it lifted, it is not asked again.
const REFUSALS: usize = 2;
/// A path must end at this share of the largest ratio found anywhere. Below that, it may only be nearing the constant.
const OF_THE_RECORD: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Explore,
    /// The same with the focus on one piece of the bound.
    ExploreAPiece,
    Refine,
    RefineAPiece,
    Grow,
    FreeForm,
    Lift,
    Ladder,
}

/// The turns of each sort of hunt, over and over. One that has nothing to work on explores.
#[rustfmt::skip]
const OF_A_CLAIM: &[Turn] = &[
    Explore, FreeForm, Lift, ExploreAPiece, Explore, ExploreAPiece, Explore, FreeForm, Ladder, Explore, Lift, Ladder,
    ExploreAPiece, Refine, FreeForm, Explore, Ladder, Grow, RefineAPiece, Ladder, Explore, Refine, Ladder,
];
const OF_A_LINE: &[Turn] =
    &[Explore, FreeForm, Lift, Explore, FreeForm, Explore, Refine, Grow, Explore, Lift, FreeForm, Explore, Grow];
const OF_A_RATE: &[Turn] = &[Ladder, Ladder, Ladder, Ladder, Explore, Ladder, Ladder, Ladder, Ladder, FreeForm];

pub(super) enum Episode {
    Explore(Focus),
    Refine(Box<Lead>),
    FreeForm,
    Lift(Draw, Instance),
    Ladder(Aim, Box<Footholds>),
}

/// What an episode leaves for later ones.
pub(super) enum Legacy {
    Nothing,
    Lead(Lead),
    Solved(Draw, Solved),
    Climbed(Aim, Climbed),
}

/// What the draws for `prove` have come to.
#[derive(Default)]
struct Lifting {
    tried: BTreeSet<String>,
    best: Option<(Draw, f64)>,
    refusals: usize,
    has_lifted: bool,
}

pub(super) struct Hunt<'a> {
    pub search: Search<'a>,
    pub target: Target,
    kinds: Vec<Kind>,
    class: Option<Class>,
    leads: Vec<Lead>,
    prospects: Prospects,
    lifting: Lifting,
    /// The episodes so far, and the one from which on the target was known to fail.
    pub turns: usize,
    settled_at: Option<usize>,
    pub records: Records,
    pub verdicts: Verdicts,
    pub growth: Option<Growth>,
}

impl Episode {
    /// The most trials that it may take. Those that may take thousands mostly end long before.
    pub fn allowance(&self, target: Target) -> f64 {
        match self {
            Self::Explore(_) => 70.0,
            Self::Refine(_) if target == Target::Claim => 350.0,
            Self::Refine(_) => 200.0,
            Self::Lift(..) => 1000.0,
            Self::FreeForm | Self::Ladder(..) => 4000.0,
        }
    }
}

impl<'a> Hunt<'a> {
    /// None if no candidate can be made.
    pub fn new(search: Search<'a>, target: Target, kinds: Vec<Kind>) -> Option<Self> {
        let (class, prospects) = (Class::of(&search), Prospects::of(&search));
        let (leads, lifting, turns, settled_at, records, verdicts, growth) = Default::default();
        let hunt = Self {
            search,
            target,
            kinds,
            class,
            leads,
            prospects,
            lifting,
            turns,
            settled_at,
            records,
            verdicts,
            growth,
        };
        (hunt.has_families() || hunt.class.is_some()).then_some(hunt)
    }

    fn has_families(&self) -> bool {
        !self.kinds.is_empty() || !self.search.theorem.needs_problem()
    }

    fn is_of_a_rate(&self) -> bool {
        self.target == Target::Claim && self.search.is_of_a_rate()
    }

    /// Whether its target has fallen, or is known to have a wrong rate that no run could confirm.
    pub fn is_settled(&self) -> bool {
        self.verdicts.find.is_some() || (self.is_of_a_rate() && self.growth.is_some())
    }

    pub fn is_open(&self) -> bool {
        let is_least = self.verdicts.find.as_ref().is_some_and(|(scored, _)| scored.size() <= (false, 1, 1));
        let further = if self.is_of_a_rate() { AFTER_A_PATH } else { AFTER_A_FIND };
        self.settled_at.is_none_or(|turn| self.turns < turn + further && !is_least)
    }

    /// The width and the steps that a smaller find may have.
    fn limits(&self) -> (usize, u64) {
        self.verdicts.find.as_ref().map_or((usize::MAX, u64::MAX), |(scored, _)| (scored.width(), scored.reading.steps))
    }

    /// Takes out the lead to refine next. Each refinement counts against it, and much more if it gained nothing.
    fn take_lead(&mut self, focus: Focus, random: &mut Random) -> Option<Lead> {
        let (width, _) = self.limits();
        // A ratio of just 1 is mostly an identity at some edge of the domain, which leads nowhere.
        let is_stuck = |lead: &Lead| !lead.improving || (0.0..1e-3).contains(&lead.cost);
        let patience = random.choose(&[0.1, 0.5, 2.0]);
        let rank = |lead: &Lead| {
            lead.cost.max(0.0) + patience * (f64::from(lead.refinements) / 4.0 + if is_stuck(lead) { 3.0 } else { 0.0 })
        };
        let leads =
            self.leads.iter().enumerate().filter(|(_, lead)| lead.focus == focus && lead.sketch.width() <= width);
        let (best, _) = leads.min_by(|a, b| rank(a.1).total_cmp(&rank(b.1)))?;
        Some(self.leads.swap_remove(best))
    }

    /// One of the best leads, on a larger sketch. The lead itself stays.
    fn grown_lead(&self, random: &mut Random) -> Option<Lead> {
        let mut leads: Vec<&Lead> = self.leads.iter().collect();
        leads.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let reach = random.choose(&[2, 6, 20]);
        let Lead { mut sketch, focus, mut genes, .. } = (*leads.get(random.below(reach))?).clone();
        sketch.grow(&self.search, &self.kinds, &mut genes, random);
        Some(Lead::new(sketch, focus, genes))
    }

    /// Values that `prove` has not been asked about.
    fn draw(&mut self, random: &mut Random) -> Option<Episode> {
        let ((_, steps), Lifting { tried, best, refusals, has_lifted }) = (self.limits(), &mut self.lifting);
        if !self.search.may_lift(self.target) || (*refusals >= REFUSALS && !*has_lifted) {
            return None;
        }
        // A short run shows cheaply whether the statement lifts at all.
        let most_steps = if *has_lifted { steps.max(1) } else { 2 };
        (0..4).find_map(|_| {
            let draw = Draw::new(best.as_ref().map(|(draw, _)| draw), most_steps, random);
            let instance = self.search.values_of(&draw, self.target)?;
            tried.insert(format!("{:?}", instance.values)).then_some(Episode::Lift(draw, instance))
        })
    }

    pub fn plan(&mut self, random: &mut Random) -> Episode {
        let turns = match self.target {
            Target::Line(_) => OF_A_LINE,
            Target::Claim if self.is_of_a_rate() => OF_A_RATE,
            Target::Claim => OF_A_CLAIM,
        };
        let (turn, pieces) = (turns[self.turns % turns.len()], self.search.summands.pieces.len());
        let piece = if pieces > 1 { Focus::Piece(random.below(pieces)) } else { Focus::Whole };
        self.turns += 1;
        let episode = match turn {
            Turn::FreeForm if self.class.is_some() => Some(Episode::FreeForm),
            Turn::Lift => self.draw(random),
            _ if !self.has_families() => None,
            Turn::ExploreAPiece => Some(Episode::Explore(piece)),
            Turn::Refine => self.take_lead(Focus::Whole, random).map(Box::new).map(Episode::Refine),
            Turn::RefineAPiece => self.take_lead(piece, random).map(Box::new).map(Episode::Refine),
            Turn::Grow if !self.is_settled() => self.grown_lead(random).map(Box::new).map(Episode::Refine),
            Turn::Ladder => self
                .prospects
                .next(&self.search, &self.leads, random)
                .map(|(aim, own)| Episode::Ladder(aim, Box::new(own))),
            _ => None,
        };
        episode.unwrap_or(if self.has_families() { Episode::Explore(Focus::Whole) } else { Episode::FreeForm })
    }

    pub fn run(&self, episode: Episode, allowed: f64, random: Random) -> (Haul, Legacy) {
        let (search, (width, steps)) = (&self.search, self.limits());
        let mut outing = Outing::new(search, allowed, random);
        let legacy = match episode {
            Episode::Refine(lead) if outing.is_over() => Legacy::Lead(*lead),
            _ if outing.is_over() => Legacy::Nothing,
            Episode::Explore(focus) => {
                outing.explore(&self.kinds, self.target, focus, (width, steps)).map_or(Legacy::Nothing, Legacy::Lead)
            }
            Episode::Refine(mut lead) => {
                if self.verdicts.find.is_some() {
                    let fewer = lead.sketch.most_steps.min(steps) / outing.random.choose(&[2, 5]);
                    (lead.sketch.most_steps, lead.cost) = (search.room_for(fewer.max(1)), f64::INFINITY);
                }
                Legacy::Lead(outing.refine(*lead))
            }
            Episode::FreeForm => {
                self.class.iter().for_each(|class| outing.free_form(class, self.target, (width, steps)));
                Legacy::Nothing
            }
            Episode::Lift(draw, instance) => Legacy::Solved(draw, outing.solve(&instance)),
            Episode::Ladder(aim, footholds) => {
                let known =
                    self.growth.as_ref().map(|own| if own.is_beyond_powers { f64::INFINITY } else { own.exponent });
                Legacy::Climbed(aim, outing.ladder(&self.kinds, aim, *footholds, known))
            }
        };
        (outing.haul, legacy)
    }

    /// Takes in an episode's results, and hands back its find.
    pub fn absorb(&mut self, haul: Haul, legacy: Legacy) -> Option<Scored> {
        self.records.merge(haul.records, &self.search);
        match legacy {
            Legacy::Nothing => {}
            Legacy::Lead(lead) => self.leads.push(lead),
            Legacy::Solved(_, Solved::Refused) => self.lifting.refusals += 1,
            Legacy::Solved(draw, Solved::Lifted(closeness)) => {
                let Lifting { best, has_lifted, refusals, .. } = &mut self.lifting;
                (*has_lifted, *refusals) =
                    (*has_lifted || closeness.is_some() || self.target != Target::Claim, *refusals + 1);
                if let Some(closeness) = closeness.filter(|own| best.as_ref().is_none_or(|(_, held)| own > held)) {
                    *best = Some((draw, closeness));
                }
            }
            Legacy::Climbed(aim, climbed) => {
                let record = self.records.nearest.first().map_or(0.0, |own| own.reading.ratio);
                let is_high = |own: &Growth| own.points.last().is_some_and(|end| end.ratio >= OF_THE_RECORD * record);
                let growth = self.prospects.record(aim, climbed).filter(is_high);
                let is_steeper =
                    |own: &Growth| self.growth.as_ref().is_none_or(|held| own.exponent > held.exponent + 0.05);
                self.growth = growth.filter(is_steeper).or(self.growth.take());
            }
        }
        haul.find
    }

    /// Each summand of the bound, with the share of it that is needed. A find needs more than all of some.
    pub fn terms(&self) -> Vec<(String, Option<f64>)> {
        let mut records = self.records.clone();
        self.verdicts.find.iter().for_each(|(scored, _)| records.offer(scored, &self.search));
        records.terms(&self.search)
    }

    /// From now on only runs whose outcomes can be listed count. The leads have to show their worth again.
    pub fn avoid_samples(&mut self) {
        if !std::mem::replace(&mut self.search.avoids_samples, true) {
            self.leads.retain(|lead| lead.reading.as_ref().is_some_and(|(reading, _)| !reading.sampled));
            self.prospects = Prospects::of(&self.search);
        }
    }

    /// Notes the moment from which on it only looks for something better.
    pub fn take_stock(&mut self) {
        if self.is_settled() {
            self.settled_at.get_or_insert(self.turns);
        }
    }
}
