//! Several theorems and one target: which promises to reach it in the fewest steps, and with the fewest gradients.
//!
//! The target is on a common quantity that each theorem's claim implies a bound on. A theorem about a stronger quantity
//! has to bring its own bound lower, or less low, than the target.

mod cost;
mod quantity;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rug::Rational;

pub(crate) use quantity::{Conversion, Measure, Obstacle, Place, Quantity, Sense};

use super::rows::ComputeRow;
use crate::bounds::{Binding, Origin};
use crate::exact::{DIGITS, Precision, Real, Side};
use crate::problem::Problem;
use crate::theorem::Theorem;
use cost::Cost;
use quantity::Claimed;

/// The theorems that one quantity makes comparable.
pub(crate) struct TargetRanking<'a> {
    /// The swept values that all of them share.
    pub at: Vec<String>,
    pub target: Real,
    /// None if no theorem can be ranked.
    pub quantity: Option<Quantity>,
    /// From the fewest steps to the most.
    pub contenders: Vec<Contender<'a>>,
    pub unranked: Vec<(Name<'a>, Unranked)>,
    /// The gradients of components that a full gradient counts for, where that matters and is known.
    pub components: Option<Real>,
}

pub(crate) struct Name<'a> {
    pub theorem: &'a Theorem,
    /// Its id, with any values that are swept for it alone.
    pub text: String,
}

pub(crate) struct Contender<'a> {
    pub name: Name<'a>,
    /// The theorem's own T.
    pub steps: Real,
    pub gradients: Result<Real, Uncounted>,
    /// One more than the number of contenders that need fewer.
    pub rank_by_steps: usize,
    pub rank_by_gradients: Option<usize>,
    /// The level that its own bound has to reach, and why that is not the target.
    pub own_target: Real,
    pub conversions: Vec<Conversion>,
    /// The tuned parameter, as it reaches the target.
    pub step: Option<(Binding, Option<crate::bounds::Tuning>)>,
    cost: Option<Cost>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Uncounted {
    /// The method takes implicit steps, or its work depends on the run.
    Method,
    /// It takes full gradients while another takes samples, and the number of components is not known.
    Components,
}

#[derive(Clone, Debug)]
pub(crate) enum Unranked {
    /// An assumption or a condition fails.
    NotApplicable,
    HiddenConstant,
    /// It is a lemma, or the probability of its claim is not known.
    NoQuantity,
    /// Its claim implies no bound on the common quantity.
    Incomparable(Obstacle),
    /// The search failed, with this message.
    Missed(String),
}

impl<'a> TargetRanking<'a> {
    /// One for each combination of the values that all theorems sweep. There are none for a single theorem.
    pub fn all(rows: &[ComputeRow<'a>], target: &Rational, problem: Option<&Problem>) -> Vec<Self> {
        let by_theorem = rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem));
        let words =
            |own: &[ComputeRow<'a>]| own.iter().flat_map(|row| &row.swept).map(|(_, word)| word.clone()).collect();
        let sweeps: Vec<BTreeSet<String>> = by_theorem.map(words).collect();
        let mut groups: Vec<(Vec<String>, Vec<_>)> = Vec::new();
        for row in rows.iter().filter(|_| sweeps.len() > 1) {
            let swept = row.swept.iter().map(|(_, word)| word.clone());
            let (at, own): (Vec<_>, Vec<_>) = swept.partition(|word| sweeps.iter().all(|words| words.contains(word)));
            let text = [vec![row.theorem.id().to_owned()], own].concat().join(", ");
            let position = groups.iter().position(|(known, _)| *known == at).unwrap_or(groups.len());
            groups.extend((position == groups.len()).then_some((at, Vec::new())));
            groups[position].1.push((row, Name { theorem: row.theorem, text }));
        }
        groups.into_iter().flat_map(|(at, rows)| Self::of_group(&at, rows, &target.into(), problem)).collect()
    }

    /// Takes the quantity that most claims imply, and then does the same with those that are left.
    fn of_group(
        at: &[String],
        rows: Vec<(&ComputeRow<'a>, Name<'a>)>,
        target: &Real,
        problem: Option<&Problem>,
    ) -> Vec<Self> {
        let (mut waiting, mut unranked) = (Vec::new(), Vec::new());
        for (row, name) in rows {
            match Claimed::new(row.unaimed(problem), &row.computation.bindings) {
                _ if row.refuted => unranked.push((name, Unranked::NotApplicable)),
                _ if row.theorem.claim.order.is_some() => unranked.push((name, Unranked::HiddenConstant)),
                None => unranked.push((name, Unranked::NoQuantity)),
                Some(claimed) => waiting.push((row, name, claimed)),
            }
        }
        let empty = |quantity| {
            let (at, target) = (at.to_vec(), target.clone());
            Self { at, target, quantity, contenders: Vec::new(), unranked: Vec::new(), components: None }
        };
        let mut rankings: Vec<Self> = Vec::new();
        while let Some((quantity, count)) = common(&Vec::from_iter(waiting.iter().map(|own| &own.2)), target) {
            if let Some(first) = rankings.first().and_then(|first| first.quantity.as_ref()).filter(|_| count < 2) {
                let apart = waiting.into_iter().map(|(_, name, claimed)| {
                    (name, Unranked::Incomparable(claimed.bound_for(first, target).err().unwrap_or(Obstacle::Measure)))
                });
                unranked.extend(apart);
                break;
            }
            let taken = Vec::from_iter(waiting.extract_if(.., |own| own.2.bound_for(&quantity, target).is_ok()));
            let given =
                taken.iter().find_map(|(row, ..)| Some(row.binding(row.theorem.symbol("m")?)?.value[0].clone()));
            let components = problem.map(|problem| Real::whole(problem.components())).or(given);
            let contend = |(row, name, claimed): (&ComputeRow<'a>, Name<'a>, Claimed<'_>)| {
                let (own_target, conversions) = claimed.bound_for(&quantity, target).expect("it was taken for that");
                Contender::new(row, name, own_target, conversions, problem)
            };
            let mut ranking = empty(Some(quantity.clone()));
            for found in taken.into_par_iter().map(contend).collect::<Vec<_>>() {
                match found {
                    Ok(contender) => ranking.contenders.push(contender),
                    Err(failure) => ranking.unranked.push(failure),
                }
            }
            ranking.rank(components);
            rankings.push(ranking);
        }
        if rankings.is_empty() {
            rankings.push(empty(None));
        }
        rankings[0].unranked.extend(unranked);
        rankings
    }

    fn rank(&mut self, components: Option<Real>) {
        let costs = || self.contenders.iter().filter_map(|own| own.cost.as_ref());
        let is_mixed = costs().any(|cost| !cost.full.is(0)) && costs().any(|cost| !cost.single.is(0));
        self.components = components.filter(|count| !count.is(1) || is_mixed);
        let (weight, wide) = (self.components.clone().or((!is_mixed).then(|| Real::whole(1))), Precision::bits(512));
        for own in &mut self.contenders {
            own.gradients = match (&own.cost, &weight) {
                (None, _) => Err(Uncounted::Method),
                (Some(Cost { full, single }), Some(weight)) => Ok(full.times(weight, wide).plus(single, wide)),
                (Some(Cost { full, single }), None) if full.is(0) => Ok(single.clone()),
                (Some(_), None) => Err(Uncounted::Components),
            };
        }
        let steps = Vec::from_iter(self.contenders.iter().map(|own| own.steps.clone()));
        let gradients = Vec::from_iter(self.contenders.iter().filter_map(|own| own.gradients.clone().ok()));
        let rank = |all: &[Real], own: &Real| 1 + all.iter().filter(|other| other.surely_below(own)).count();
        for own in &mut self.contenders {
            own.rank_by_steps = rank(&steps, &own.steps);
            own.rank_by_gradients = own.gradients.as_ref().ok().map(|count| rank(&gradients, count));
        }
        self.contenders.sort_by_key(|own| own.rank_by_steps);
    }
}

/// The quantity that the most claims imply a bound on, with their number. Of several, it is the strongest.
fn common(claims: &[&Claimed<'_>], target: &Real) -> Option<(Quantity, usize)> {
    let quantities = || claims.iter().map(|claimed| &claimed.quantity);
    let measures = BTreeSet::from_iter(quantities().map(|own| own.measure.clone()));
    let places = BTreeSet::from_iter(quantities().map(|own| own.place).chain([Place::Best]));
    let mut senses = Vec::from_iter(quantities().map(|own| own.sense.clone()));
    let weakness = |sense: &Sense| match sense {
        Sense::Always => -3.0,
        Sense::InExpectation => -2.0,
        Sense::WithProbability(chance) => -chance.to_f64(),
    };
    senses.sort_by(|a, b| weakness(a).total_cmp(&weakness(b)));
    senses.dedup();
    let mut best: Option<(Quantity, usize)> = None;
    for sense in &senses {
        for (measure, &place) in measures.iter().flat_map(|own| places.iter().map(move |place| (own, place))) {
            let quantity = Quantity { measure: measure.clone(), place, sense: sense.clone() };
            let count = claims.iter().filter(|claimed| claimed.bound_for(&quantity, target).is_ok()).count();
            if count > best.as_ref().map_or(0, |(_, most)| *most) {
                best = Some((quantity, count));
            }
        }
    }
    best
}

impl<'a> Contender<'a> {
    fn new(
        row: &ComputeRow<'a>,
        name: Name<'a>,
        own_target: Real,
        conversions: Vec<Conversion>,
        problem: Option<&Problem>,
    ) -> Result<Self, (Name<'a>, Unranked)> {
        let mut setting = row.unaimed(problem);
        let found = match (own_target.to_rational(DIGITS, Side::Down), &row.missed) {
            (_, Some(error)) if conversions.is_empty() => Err(error.clone()),
            (Some(level), _) if !conversions.is_empty() => setting
                .aim_at(&level)
                .and_then(|()| setting.compute(DIGITS))
                .map_err(|error| error.message().to_owned()),
            _ => {
                setting = row.setting(problem);
                Ok(row.computation.clone())
            }
        };
        let computation = match found {
            Ok(computation) if computation.admissible == Some(false) => return Err((name, Unranked::NotApplicable)),
            Ok(computation) => computation,
            Err(message) => return Err((name, Unranked::Missed(message))),
        };
        let Some(steps) = computation.steps().filter(|_| computation.bound.is_some()).cloned() else {
            let lacking = Vec::from_iter(computation.lacking.iter().map(|&own| &*row.theorem.symbols[own].name));
            return Err((name, Unranked::Missed(format!("it needs {}", lacking.join(", ")))));
        };
        let is_the_step =
            |own: &&Binding| row.theorem.symbol(&own.symbol.name) == row.theorem.tune && own.origin != Origin::Target;
        Ok(Self {
            step: computation.bindings.iter().find(is_the_step).map(|own| (own.clone(), computation.tuning.clone())),
            cost: Cost::of_run(&setting, &steps, problem.is_some_and(Problem::has_noise)),
            gradients: Err(Uncounted::Method),
            rank_by_steps: 0,
            rank_by_gradients: None,
            name,
            steps,
            own_target,
            conversions,
        })
    }
}
