//! A line through the genes, on which every number of an instance goes as a power of one size.

use super::Growth;
use super::trend::{Point, Trend, slope};
use crate::engine::LANES;
use crate::instance::Target;
use crate::refute::evolve::{Lead, Outing};
use crate::refute::families::{Axis, Sketch};
use crate::refute::score::{Score, WORK_PER_TRIAL};
use crate::refute::{Scored, Scoring};

/// The most trials that one point of a path may count as. That is about what the kernel can replay.
const COSTLIEST: f64 = 800.0;
/// The same where nothing is to be replayed, and for a probe of the direction.
const COSTLIEST_OF_A_RATE: f64 = 250.0;
const COSTLIEST_PROBE: f64 = 12.0;
/// A path has a point at each doubling of its size, up to so many.
const MOST_DOUBLINGS: i32 = 40;
/// The runs at each point, if they are sampled.
const RUNS: usize = 4 * LANES;
/// A simpler power is preferred unless it loses more than this factor at the probe.
const TOLERATED: f64 = 1.2;
/// Past a find with this much room, a path against an explicit bound goes on only to show its trend.
const CLEARLY: f64 = 1.5;
const POINTS_FOR_A_TREND: usize = 9;

#[derive(Clone)]
pub(super) struct Path {
    foot: Sketch,
    axis: Axis,
    /// The genes at one size, as a multiple of the foot's, and the trials that they count as there.
    anchor: Vec<f64>,
    size: f64,
    trials: f64,
    /// The power of the size that each gene's number goes as.
    powers: Vec<f64>,
}

/// The powers that papers have.
fn simple_powers() -> impl Iterator<Item = f64> {
    (-24..=24).filter(|twelfths| twelfths % 3 == 0 || twelfths % 4 == 0).map(|twelfths| f64::from(twelfths) / 12.0)
}

impl Path {
    /// From the rungs of a ladder, each `stride` times as large as the one before. The last is the least optimised.
    pub fn through(rungs: &[Lead], axis: Axis, stride: f64) -> Self {
        let (last, anchor) = (rungs.len() - 1, rungs.len().saturating_sub(2).max(rungs.len().min(2) - 1));
        let first = last.saturating_sub(2);
        let rise = libm::log10(stride) * (last - first).max(1) as f64;
        let nearest = |power: f64| simple_powers().min_by(|a, b| (a - power).abs().total_cmp(&(b - power).abs()));
        let powers =
            rungs[last].genes.iter().zip(&rungs[first].genes).filter_map(|(high, low)| nearest((high - low) / rise));
        Self {
            foot: rungs[0].sketch.clone().unbounded(),
            axis,
            anchor: rungs[anchor].genes.clone(),
            size: stride.powi(anchor as i32),
            trials: rungs[anchor].reading.as_ref().map_or(1.0, |(_, trials)| *trials),
            powers: powers.collect(),
        }
    }

    /// By about what factor the size can still grow, from the last of so many rungs, whose candidates count as `trials`.
    pub fn room(axis: Axis, rungs: usize, trials: f64) -> f64 {
        match axis {
            Axis::Components => 4.0f64.powi(5 - rungs as i32).max(1.0),
            Axis::Dimension => 4.0f64.powi(7 - rungs as i32),
            Axis::Count(_) => COSTLIEST / (trials - 1.0).max(1e-3),
            Axis::Range => 1e9,
        }
    }

    fn at(&self, size: f64) -> Option<(Sketch, Vec<f64>)> {
        let moved =
            self.anchor.iter().zip(&self.powers).map(|(gene, power)| gene + power * libm::log10(size / self.size));
        Some((self.foot.grown(self.axis, size)?, moved.collect()))
    }
}

impl Outing<'_> {
    /// The instance at a size, on runs that the ladder has not tuned itself to.
    fn look(&mut self, path: &Path, size: f64, runs: usize, most: f64) -> Option<Scored> {
        let (search, (sketch, genes)) = (self.search, path.at(size).filter(|_| !self.is_over())?);
        let most_work = most.min(self.left()) * WORK_PER_TRIAL;
        let scoring = Scoring { most_work, ..search.afresh(Target::Claim, sketch.longest(), runs) };
        let (score, trials) = search.score(sketch.instance(search, &genes).0, &scoring, 0.0);
        self.haul.spend(trials, self.allowed);
        if let Score::Inside(scored) = score { Some(*scored) } else { None }
    }

    /// Whether the kernel agrees with doubles on a point. None if it cannot tell.
    fn is_borne_out(&self, point: &Scored) -> Option<bool> {
        let scoring = self.search.afresh(Target::Claim, self.search.room_for(point.reading.steps + 1), RUNS);
        self.search.scored(point.instance.clone(), &Scoring { replays: true, ..scoring })?.reading.is_borne_out
    }

    /// Whether a trend is more than rounding. Doubles come to rest at their errors, while a bound goes on falling.
    fn is_real(&self, trend: &Trend, points: &[(f64, Scored)]) -> bool {
        let (first, onset) = (&points[0].1, &points[trend.onset].1);
        self.is_borne_out(onset).unwrap_or_else(|| {
            let may_be_rounding = points[trend.onset..].iter().any(|(_, own)| own.reading.may_be_rounding);
            !trend.is_beyond_powers && !may_be_rounding && self.is_borne_out(first) != Some(false)
        })
    }

    /// Tries simpler directions and neighbouring powers, at a size beyond the ladder's.
    fn polished(&mut self, mut path: Path) -> Path {
        let is_affordable = |factor: &f64| {
            path.at(path.size * factor).is_some()
                && (path.axis == Axis::Range || (path.trials - 1.0) * factor < COSTLIEST_PROBE)
        };
        let probe = path.size * [64.0, 16.0].into_iter().find(is_affordable).unwrap_or(4.0);
        let mut ratio =
            |path: &Path| self.look(path, probe, LANES, 4.0 * COSTLIEST_PROBE).map_or(0.0, |own| own.reading.estimate);
        let mut best = ratio(&path);
        // A path that does not need its components or its dimension can be followed much further without them.
        let without =
            matches!(path.axis, Axis::Components | Axis::Dimension).then(|| Path { axis: Axis::Range, ..path.clone() });
        path = without.filter(|other| ratio(other) * TOLERATED > best).unwrap_or(path);
        // The genes of the problem come first, and often drift together to no purpose.
        for resting in
            (1..=path.powers.len()).rev().filter(|&resting| path.powers[resting - 1] != 0.0).collect::<Vec<_>>()
        {
            let mut other = path.clone();
            other.powers[..resting].fill(0.0);
            if let Some(own) = Some(ratio(&other)).filter(|own| own * TOLERATED > best) {
                (path, best) = (other, own);
                break;
            }
        }
        for gene in (0..2).flat_map(|_| 0..path.anchor.len()).collect::<Vec<_>>() {
            let own = path.powers[gene];
            let below = simple_powers().filter(|power| *power < own).last();
            for power in [Some(0.0).filter(|_| own != 0.0), below, simple_powers().find(|power| *power > own)]
                .into_iter()
                .flatten()
            {
                let mut other = path.clone();
                other.powers[gene] = power;
                let (reached, is_simpler) = (ratio(&other), power == 0.0);
                if reached
                    > if is_simpler { best / TOLERATED } else { best * if own == 0.0 { TOLERATED } else { 1.02 } }
                {
                    (path, best) = (other, reached);
                    break;
                }
            }
        }
        path
    }

    /// The names that change over these points, with their powers of the size.
    fn names_along(&self, points: &[(f64, Scored)]) -> Vec<(String, f64)> {
        let values = |Scored { bindings, dimension, components, .. }: &Scored| {
            let norm = |value: &[crate::exact::Real]| value.iter().map(|entry| entry.to_f64()).fold(0.0, libm::hypot);
            let named = bindings.iter().map(|binding| (binding.symbol.name.clone(), norm(&binding.value)));
            let sizes = [("m", components), ("d", dimension)].map(|(name, size)| (name.to_owned(), *size as f64));
            let unnamed = sizes.into_iter().filter(|(name, _)| self.search.theorem.symbol(name).is_none());
            Vec::from_iter(named.chain(unnamed))
        };
        let [(low, first), (high, last)] =
            [&points[0], &points[points.len() - 1]].map(|(size, own)| (*size, values(own)));
        let powers = first.into_iter().zip(last).map(|((name, from), (_, to))| (name, slope([low, high], [from, to])));
        powers.filter(|(_, power)| power.is_finite() && power.abs() >= 0.05).collect()
    }

    /// Runs a path to its end. Against an explicit bound, its first clear find is the episode's.
    pub(super) fn follow(&mut self, path: &Path) -> Option<Growth> {
        let (search, path) = (self.search, self.polished(path.clone()));
        let most = if search.is_of_a_rate() { COSTLIEST_OF_A_RATE } else { COSTLIEST };
        let (mut points, mut is_at_the_limit) = (Vec::<(f64, Scored)>::new(), false);
        for size in (0..=MOST_DOUBLINGS).map(|doublings| 2.0f64.powi(doublings)) {
            let has_crossed = points.last().is_some_and(|(_, own)| own.breaks() && own.reading.closeness > CLEARLY);
            is_at_the_limit = path.at(size).is_none();
            match self.look(&path, size, RUNS, if has_crossed { COSTLIEST_PROBE } else { most }) {
                Some(scored) => {
                    if scored.breaks() && !has_crossed {
                        self.haul.offer(&scored, search);
                    }
                    points.push((size, scored));
                }
                None if points.is_empty() && size < path.size => {}
                None => break,
            }
            let ratios = Vec::from_iter(points.iter().rev().take(4).map(|(_, own)| own.reading.estimate));
            let has_settled = size > 16.0 * path.size && ratios.len() == 4 && ratios[0] < 1.05 * ratios[3];
            if has_settled || (has_crossed && points.len() >= POINTS_FOR_A_TREND + 4) {
                break;
            }
        }
        // A path that the clock or the trials have cut short has not shown where it ends.
        let is_long_enough = !self.is_over() && (is_at_the_limit || points.len() >= POINTS_FOR_A_TREND);
        let hides_logarithms = search.theorem.claim.order.as_ref().is_some_and(|order| order.hides_logarithms);
        let point = |(size, own): &(f64, Scored)| {
            Point::new(*size, own.reading.estimate, own.reading.closeness, own.reading.sampled)
        };
        let trend = Trend::of(&Vec::from_iter(points.iter().map(point)), hides_logarithms)?;
        ((is_long_enough || trend.is_beyond_powers) && self.is_real(&trend, &points)).then(|| {
            let mut along = self.names_along(&points[points.len() - 1 - trend.span..]);
            let largest = along.iter().map(|(_, power)| power.abs()).reduce(f64::max).unwrap_or(1.0);
            along.iter_mut().for_each(|(_, power)| *power = (*power / largest * 100.0).round() / 100.0);
            along.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            let points = points.iter().map(|(_, scored)| search.sighting(scored)).collect();
            Growth { along, exponent: trend.slope / largest, is_beyond_powers: trend.is_beyond_powers, points }
        })
    }
}
