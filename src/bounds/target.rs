//! The least number of steps from which on the bound stays at or below a target.
//!
//! A bound need not fall all the way: `log(T)/T` starts at zero. So the search climbs a ladder of counts until an
//! enclosure covers all greater ones, bisects after the last count that missed, and then encloses what lies between.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use rug::{Integer, Rational};

use super::axis::{Axis, Effort, Irrational};
use super::enclosure::{Enclosure, all_hold};
use super::{Origin, Remark, Setting};
use crate::error::{Error, Result};
use crate::exact::{Binary, Precision, Real, Unary};
use crate::formula::{Kind, Term};

/// The search ends at `2^MAX_BITS` steps, which is about 1e77.
const MAX_BITS: u32 = 256;
/// How the tuned parameter is found at each trial.
const TRIAL: Effort = Effort { digits: 30, spans: 400, irrational: true };
/// A trial that misses the target by less than this share may owe that to the digits of its step.
const NEAR_MISS: f64 = 1e-24;
/// The further trials that may go into showing that the target stays met: with tuning, and without.
const MAX_SPLITS: [usize; 2] = [300, 5000];
/// A bound that cannot be enclosed costs time in proportion to `T`. It is sampled up to 4 times the count that met
/// the target, within these limits.
const SAMPLED_COUNTS: [u32; 2] = [1023, 65_535];
/// How many dips between the rungs of the ladder are followed to their bottom.
const DIPS: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Target {
    value: Real,
    pub remarks: Vec<Remark>,
}

impl Target {
    /// The target itself, if the bound counted as equal to it.
    pub fn tied(&self, bound: Real) -> Real {
        let is_apart = bound.surely_at_most(&self.value) || self.value.surely_below(&bound);
        if is_apart || !bound.is_sharp(Precision::MAX_BITS / 2) { bound } else { self.value.clone() }
    }
}

/// What one count gives.
#[derive(Clone)]
struct Trial {
    /// None if the bound overflows, or no step is best.
    meets: Option<bool>,
    /// Infinite where the theorem promises nothing.
    bound: Real,
    step: Option<Rational>,
    /// The best step, if `step` is too rough to meet the target.
    exact_step: Option<Irrational>,
}

struct Search<'a> {
    setting: &'a Setting<'a>,
    bound: &'a Term,
    steps: usize,
    /// The parameter that is tuned afresh for each count.
    tuned: Option<usize>,
    target: Real,
    trials: BTreeMap<Integer, Trial>,
}

/// Every count from `least` to `shown` meets the target, and the one before them does not.
struct Proof {
    least: Integer,
    shown: Integer,
}

/// Why the climb ended.
#[derive(PartialEq)]
enum Summit {
    /// All counts above the last one that was tried meet the target, or it is the greatest.
    Covered,
    /// Greater counts cannot be evaluated, or cost too much.
    Unchecked,
}

impl Setting<'_> {
    /// Sets `T` to the least count from which on the bound is at most `target`, tuning the step afresh for each
    /// count. If the bound does not stay there, it is the start of the last stretch of counts that meet the target.
    pub fn reach_target(&mut self, target: &Rational) -> Result<()> {
        if self.seek_target(target)? {
            return Ok(());
        }
        let (id, target) = (self.theorem.id(), Real::from(target).brief());
        let error = Error::new(format!("no T up to 1e77 brings the bound of {id} down to {target}"));
        Err(error.with_help("with a fixed step the bound may have a floor: leave the step out to have it tuned"))
    }

    /// The same, also for a theorem that defines `T` from its bound, where that bound is a parameter: it gets the target.
    pub fn aim_at(&mut self, target: &Rational) -> Result<()> {
        match self.theorem.claim.bound.as_ref().map(|bound| &bound.kind) {
            Some(&Kind::Symbol(symbol))
                if self.theorem.defined_steps().is_some()
                    && self.origin(symbol) != Some(Origin::Given)
                    && self.theorem.symbols[symbol].domain.contains(target) =>
            {
                self.set(symbol, vec![target.clone()], Origin::Target);
                Ok(())
            }
            _ => self.reach_target(target),
        }
    }

    /// The same as `reach_target`, but says whether any count meets the target.
    pub fn seek_target(&mut self, target: &Rational) -> Result<bool> {
        let id = self.theorem.id();
        let Some(bound) = &self.theorem.claim.bound else {
            return Err(Error::new(format!("--target needs a bound, and the claim of {id} has none")));
        };
        if self.theorem.bound_depends_on_the_run() {
            return Err(bound.error("--target needs a bound that is known before the run"));
        }
        let steps = self.theorem.symbol("T").filter(|&symbol| self.theorem.symbols[symbol].domain.is_whole());
        let Some(steps) = steps else {
            let error = Error::new(format!("--target looks for T, which is not a parameter of {id}"));
            return Err(match self.theorem.defined_steps() {
                Some(_) => error.with_help(format!("it defines T from its bound: give {}", bound.source())),
                None => error,
            });
        };
        let tuned = self.theorem.tune.filter(|&symbol| !self.with(steps, &1.into(), Origin::Target).has(symbol));
        let mut search = Search { setting: self, bound, steps, tuned, target: target.into(), trials: BTreeMap::new() };
        let Some((count, mut remarks)) = search.run()? else { return Ok(false) };
        if let Some((symbol, Trial { exact_step: Some(exact), step: Some(step), .. })) =
            tuned.zip(search.trials.remove(&count))
        {
            // Unlike the fraction next to the exact step, this one is admissible.
            self.enclose(symbol, &Irrational { near: step, ..exact }, Origin::Best);
            remarks.push(Remark::TargetNeedsExactBest);
        }
        self.set(steps, vec![count.into()], Origin::Target);
        self.target = Some(Target { value: target.into(), remarks });
        Ok(true)
    }

    /// The bound, precisely enough to compare it with a target, and whether it is at most that.
    fn against(&self, term: &Term, target: &Real) -> Result<(Real, Option<bool>)> {
        let mut bound = Real::infinity();
        if self.conditions()?.iter().any(|condition| condition.holds == Some(false)) {
            return Ok((bound, Some(false)));
        }
        for precision in Precision::BASE.ladder() {
            bound = self.evaluate(term, precision)?;
            // Minus infinity, as of `log(0)`, is no promise either.
            if bound.is_undefined() || bound.is_infinite() {
                return Ok((Real::infinity(), Some(false)));
            }
            if let Some(meets) = Binary::AtMost.apply(&bound, target, precision).truth() {
                return Ok((bound, Some(meets)));
            }
        }
        Ok((bound, None))
    }
}

impl<'a> Search<'a> {
    fn run(&mut self) -> Result<Option<(Integer, Vec<Remark>)>> {
        let summit = self.climb()?;
        self.follow_dips()?;
        let Some(mut last) =
            self.trials.iter().rfind(|(_, trial)| trial.meets == Some(true)).map(|(count, _)| count.clone())
        else {
            return Ok(None);
        };
        let mut remarks = Vec::new();
        let miss = self.after(&last);
        if let Some(miss) = &miss {
            last = self.bisect(miss.clone(), last)?;
            remarks.push(Remark::TargetEnds(last.clone()));
        }
        let missed = self.trials.range(..&last).rfind(|(_, trial)| trial.meets != Some(true));
        let short = missed.map_or(Integer::from(-1), |(count, _)| count.clone());
        let enough = self.after(&short).unwrap_or(last.clone());
        let least = self.bisect(short, enough)?;
        let Proof { least, shown } = self.prove(least, &last)?;
        if shown < last || (summit == Summit::Unchecked && miss.is_none()) {
            remarks.push(Remark::TargetSampled { shown, sampled: last });
        }
        Ok(Some((least, remarks)))
    }

    /// Encloses the bound between counts that all met the target, and tries a further count where that fails. It works
    /// from both ends in turn: an oscillating bound has its last miss near the top, where a loose enclosure may stall.
    fn prove(&mut self, mut least: Integer, last: &Integer) -> Result<Proof> {
        let (mut low, mut high) = (least.clone(), last.clone());
        let mut splits = if self.enclosure(last).is_some() { MAX_SPLITS[usize::from(self.tuned.is_none())] } else { 0 };
        while low < high {
            let from_below = splits % 2 == 0;
            let gap = if from_below {
                Some(low.clone()).zip(self.after(&low))
            } else {
                self.before(&high).zip(Some(high.clone()))
            };
            let (from, to) = gap.expect("both ends were tried");
            if self.covers(&from, &to) {
                (low, high) = if from_below { (to, high) } else { (low, from) };
                continue;
            }
            let Some(left) = splits.checked_sub(1) else { return Ok(Proof { least, shown: low }) };
            splits = left;
            let middle = Integer::from(&from * &to).sqrt().max(from + 1u8);
            if !self.meets(&middle)? {
                least = self.bisect(middle, to)?;
                low.clone_from(&least);
            }
        }
        Ok(Proof { least, shown: last.clone() })
    }

    /// Counts that double, and later grow faster, with the limits that conditions put on `T` alone.
    fn ladder(&self) -> Result<BTreeSet<Integer>> {
        let next = |count: &Integer| {
            let growth = if count.significant_bits() > 32 { 8u32 } else { 1 };
            (count.significant_bits() <= MAX_BITS).then(|| ((count.clone() + 1u8) << growth) - 1u8)
        };
        let mut ladder: BTreeSet<Integer> = std::iter::successors(Some(Integer::new()), next).collect();
        let setting = self.setting.with(self.steps, &1.into(), Origin::Target);
        let mut conditions = setting.conditions_on(self.steps);
        conditions.retain(|condition| setting.determines(condition));
        if !conditions.is_empty() && Enclosure::new(&setting, self.steps, &conditions, Precision::BASE, false).is_some()
        {
            let pieces = Axis::new(&setting, self.steps, TRIAL).range(&conditions, &[])?.pieces;
            let limits = pieces.iter().flat_map(|piece| [piece.limit(false), piece.limit(true)]).flatten();
            ladder.extend(limits.map(Rational::numer).filter(|limit| limit.significant_bits() <= MAX_BITS).cloned());
        }
        Ok(ladder)
    }

    fn climb(&mut self) -> Result<Summit> {
        // Since when the target has been met.
        let mut since: Option<Integer> = None;
        let top = Integer::from(1) << MAX_BITS;
        for count in self.ladder()? {
            let trial = match self.trial(&count) {
                Ok(Trial { meets: None, .. }) | Err(_) if since.is_some() => return Ok(Summit::Unchecked),
                Err(_) if self.trials.values().any(|trial| trial.meets == Some(true)) => return Ok(Summit::Unchecked),
                trial => trial?,
            };
            let meets = trial.meets == Some(true);
            self.trials.insert(count.clone(), trial);
            since = since.or(Some(count.clone())).filter(|_| meets);
            let Some(since) = &since else { continue };
            if self.covers(&count, &top) {
                break;
            }
            let far_enough = Integer::from(since * 4u8).clamp(&SAMPLED_COUNTS[0], &SAMPLED_COUNTS[1]);
            if count >= far_enough && self.enclosure(&count).is_none() {
                return Ok(Summit::Unchecked);
            }
        }
        Ok(Summit::Covered)
    }

    /// Above the last count that met the target, the bound may still dip below it between two rungs.
    fn follow_dips(&mut self) -> Result<()> {
        let tried: Vec<(&Integer, &Trial)> =
            self.trials.iter().rev().take_while(|(_, trial)| trial.meets != Some(true)).collect();
        let is_dip = |three: &&[(&Integer, &Trial)]| {
            [0, 2].iter().all(|&side| three[1].1.bound.surely_below(&three[side].1.bound))
        };
        let dips: Vec<_> =
            tried.windows(3).filter(is_dip).map(|three| [2, 1, 0].map(|index| three[index].0.clone())).collect();
        for [mut from, mut lowest, mut to] in dips.into_iter().take(DIPS) {
            while Integer::from(&to - &from) > 2 {
                let upward = Integer::from(&to - &lowest) > Integer::from(&lowest - &from);
                let probe = Integer::from(&lowest + if upward { &to } else { &from }) / 2u8;
                if self.meets(&probe)? {
                    return Ok(());
                }
                if self.trials[&probe].bound.surely_below(&self.trials[&lowest].bound) {
                    *(if upward { &mut from } else { &mut to }) = std::mem::replace(&mut lowest, probe);
                } else {
                    *(if upward { &mut to } else { &mut from }) = probe;
                }
            }
        }
        Ok(())
    }

    /// A count that meets the target, beside one that does not. The two that are given may be in either order.
    fn bisect(&mut self, mut misses: Integer, mut meets: Integer) -> Result<Integer> {
        while Integer::from(&meets - &misses).abs() > 1 {
            let middle = Integer::from(&meets + &misses) / 2u8;
            let end = if self.meets(&middle)? { &mut meets } else { &mut misses };
            *end = middle;
        }
        Ok(meets)
    }

    /// The next count that was tried.
    fn after(&self, count: &Integer) -> Option<Integer> {
        self.trials.range::<Integer, _>((Excluded(count), Unbounded)).next().map(|(next, _)| next.clone())
    }

    fn before(&self, count: &Integer) -> Option<Integer> {
        self.trials.range::<Integer, _>(..count).next_back().map(|(previous, _)| previous.clone())
    }

    /// The bound and the conditions as functions of `T`, at the step of one trial.
    fn enclosure(&self, count: &Integer) -> Option<Enclosure> {
        let mut setting = self.setting.with(self.steps, &count.into(), Origin::Target);
        if let Some(symbol) = self.tuned {
            setting.set(symbol, vec![self.trials.get(count)?.step.clone()?], Origin::Best);
        }
        let theorem = setting.theorem;
        let conditions = theorem.conditions.iter().filter(|condition| setting.determines(condition));
        let terms: Vec<&Term> = [self.bound].into_iter().chain(conditions).collect();
        Enclosure::new(&setting, self.steps, &terms, Precision::bits(2 * MAX_BITS), false)
    }

    /// Whether all counts between two are shown to meet the target. The step of either one will do for that, as a
    /// count's own best step is no worse.
    fn covers(&self, from: &Integer, to: &Integer) -> bool {
        let (first, last) = (Rational::from(from) + 1u8, Rational::from(to) - 1u8);
        let shows = |enclosure: Enclosure| {
            let images = enclosure.over(&first, &last);
            !images[0].partial && images[0].value.surely_at_most(&self.target) && all_hold(&images[1..]) == Some(true)
        };
        let ends = [from].into_iter().chain(self.tuned.map(|_| to));
        first > last || ends.filter_map(|count| self.enclosure(count)).any(shows)
    }

    fn meets(&mut self, count: &Integer) -> Result<bool> {
        if !self.trials.contains_key(count) {
            self.trials.insert(count.clone(), self.trial(count)?);
        }
        Ok(self.trials[count].meets == Some(true))
    }

    fn trial(&self, count: &Integer) -> Result<Trial> {
        let mut setting = self.setting.with(self.steps, &count.into(), Origin::Target);
        let (theorem, precision) = (setting.theorem, Precision::BASE);
        let tuning = self.tuned.map(|_| setting.tune_with(TRIAL)).transpose()?.flatten();
        if let Some(symbol) = setting.lacking(self.bound).into_iter().find(|&symbol| Some(symbol) != self.tuned) {
            return Err(Error::new(format!("--target needs a value for `{}`", theorem.symbols[symbol].name)));
        }
        let step = tuning.as_ref().and_then(|tuning| tuning.best.clone());
        if !setting.determines(self.bound) || tuning.as_ref().is_some_and(|tuning| !tuning.feasible) {
            let meets = tuning.is_none_or(|tuning| !tuning.feasible).then_some(false);
            return Ok(Trial { meets, bound: Real::infinity(), step, exact_step: None });
        }
        let (bound, meets) = setting.against(self.bound, &self.target)?;
        let margin = Unary::Abs.apply(&self.target, precision).times(&Real::from_f64(NEAR_MISS), precision);
        let is_near = meets == Some(false) && bound.surely_at_most(&self.target.plus(&margin, precision));
        let continuous = self.tuned.filter(|&symbol| is_near && !theorem.symbols[symbol].domain.is_whole());
        if let Some((symbol, best)) = continuous.zip(step.as_ref()) {
            for exact in setting.exact_bests(self.bound, symbol, best, TRIAL)? {
                setting.enclose(symbol, &exact, Origin::Best);
                if let (bound, meets @ Some(true)) = setting.against(self.bound, &self.target)? {
                    return Ok(Trial { meets, bound, step, exact_step: Some(exact) });
                }
            }
        }
        Ok(Trial { meets, bound, step, exact_step: None })
    }
}
