//! Visits a block of runs on a monitor's schedule, and keeps the points that look worst.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Monitor, Sampling, Schedule, Subject, Trial};
use crate::engine::{Backend, LANES, Machine, Pack};
use crate::graph::Sides;
use crate::random::mix;

/// Doubles cannot show a failure smaller than this share of the terms' size.
const TOLERANCE: f64 = 1e-11;
/// A line that costs more is visited at fewer of the first and last steps.
const CHEAP: f64 = 5e5;
/// The suspects that fail in doubles.
pub(crate) const FAILING: usize = 3;

/// A point at which a line seems to fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub run: usize,
    pub step: u64,
    pub outcome: u64,
    pub state: Vec<f64>,
    /// How it ranks for each place among the suspects. Greater is worse.
    ranks: [f64; FAILING + 2],
}

impl Suspect {
    /// By how much the line failed in doubles, if it did so by a finite amount.
    pub fn excess(&self) -> Option<f64> {
        Some(self.ranks[2]).filter(|excess| *excess >= 0.0)
    }
}

/// What a monitor has seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub points: u64,
    /// The greatest ratio of the two sides where the line holds, and neither rounding nor sampling swamps it.
    pub ratio: Option<f64>,
    /// How near it came to failing, by more than rounding: above 1 if it did.
    pub closest: Option<f64>,
    /// The greatest value of the smaller side, and the least of the larger one.
    pub greatest: Option<f64>,
    pub least: Option<f64>,
    /// Of the points that fail: the earliest, and the worst by relative and by absolute excess. Then, of the points
    /// that doubles cannot judge: the earliest and the worst.
    pub suspects: [Option<Suspect>; FAILING + 2],
}

fn keep(held: &mut Option<f64>, new: Option<f64>, better: fn(f64, f64) -> f64) {
    *held = held.iter().copied().chain(new).reduce(better);
}

impl Tally {
    pub fn merge(&mut self, later: Self) {
        self.points += later.points;
        keep(&mut self.ratio, later.ratio, f64::max);
        keep(&mut self.closest, later.closest, f64::max);
        keep(&mut self.greatest, later.greatest, f64::max);
        keep(&mut self.least, later.least, f64::min);
        for (rank, suspect) in later.suspects.into_iter().enumerate() {
            suspect.into_iter().for_each(|suspect| self.accuse(rank, suspect.ranks, || suspect));
        }
    }

    fn accuse(&mut self, rank: usize, ranks: [f64; FAILING + 2], suspect: impl FnOnce() -> Suspect) {
        if self.suspects[rank].as_ref().is_none_or(|held| ranks[rank] > held.ranks[rank]) {
            self.suspects[rank] = Some(suspect());
        }
    }
}

/// A monitor at work on one block of runs.
pub(crate) struct Visits<'a, B: Backend> {
    monitor: &'a Monitor<'a>,
    trial: &'a Trial<'a>,
    runs: Range<usize>,
    machine: Option<Machine<'a, B>>,
    /// The steps of all blocks, end to end, are cut into strata of this length, and one step of each is visited.
    stride: f64,
    /// Whether a visit looks at one run, with the lanes sharing out the outcomes of its `E`.
    pools: bool,
    /// The next step to visit.
    pub next: u64,
    /// Whether that step is visited only because it is among the first or the last.
    is_an_end: bool,
    pub tally: Tally,
}

impl<'a, B: Backend<Cell: Pack>> Visits<'a, B> {
    pub fn new(monitor: &'a Monitor<'a>, trial: &'a Trial<'a>, mut runs: Range<usize>, first_look: usize) -> Self {
        let steps = Self::steps(monitor, trial) as f64;
        let (all, is_first) = (first_look.div_ceil(LANES) as f64 * steps, runs.start < first_look);
        let mut pools = false;
        let visits = match monitor.schedule {
            Schedule::All => all,
            Schedule::Budget { floor, share } => {
                let budget = all * trial.plan.step.cost() * share;
                // The first and the last steps are always visited, and a large `E` can make that cost more than all else.
                pools = runs.len() > 1
                    && budget.max(floor) < monitor.cost()
                    && 8.0 * monitor.pooled_cost() < monitor.cost();
                budget.max(if is_first { floor } else { 0.0 })
                    / if pools { monitor.pooled_cost() } else { monitor.cost() }
            }
            Schedule::About(points) if is_first => {
                let visits = points.div_ceil(first_look.min(LANES) as u64);
                runs.end = runs.end.min(runs.start + points.div_ceil(visits) as usize);
                visits as f64
            }
            Schedule::About(_) => 0.0,
        };
        let stride = (all / visits).clamp(1.0, 1e18);
        let mut visits = Self {
            monitor,
            trial,
            runs,
            machine: None,
            stride,
            pools,
            next: 0,
            is_an_end: false,
            tally: Tally::default(),
        };
        visits.aim(0);
        visits
    }

    /// A run that stops early is rarely long, so its budget is spread over its first steps.
    fn steps(monitor: &Monitor<'_>, trial: &Trial<'_>) -> u64 {
        let last = monitor.last.unwrap_or(0);
        if trial.stops_early { last.min(2000) } else { last }.saturating_add(1)
    }

    /// Finds the first step to visit from `from` on. The very first stratum is visited at the start.
    fn aim(&mut self, from: u64) {
        let offset = (self.runs.start / LANES) as u64 * Self::steps(self.monitor, self.trial);
        let chosen = |stratum: u64| {
            let [start, end] = [stratum, stratum + 1].map(|edge| (edge as f64 * self.stride).ceil() as u64);
            start + if stratum == 0 { 0 } else { mix(self.trial.seed, stratum) % end.saturating_sub(start).max(1) }
        };
        let stratum = ((offset + from) as f64 / self.stride) as u64;
        let position = (stratum..stratum + 3).map(chosen).find(|&position| position >= offset + from);
        let sampled = position.map_or(u64::MAX, |position| position - offset);
        let mut next = sampled;
        // Errors by one sit at the ends.
        if let Some(last) = self.monitor.last.filter(|_| offset == 0 && self.monitor.schedule != Schedule::SPOT_CHECK) {
            let few = if self.monitor.cost() <= CHEAP { 4 } else { 2 };
            next = next.min(if from < few { from } else { from.max(last.saturating_sub(few - 1)) });
        }
        self.is_an_end = next < sampled;
        self.next = if self.monitor.last >= Some(next) { next } else { u64::MAX };
    }

    pub fn visit(&mut self, state: &[B::Cell], step: u64) {
        let (mut lanes, mut state) = (0..self.runs.len(), Cow::Borrowed(state));
        if self.is_an_end && matches!(self.monitor.schedule, Schedule::About(_)) {
            lanes = 0..1;
        } else if self.pools {
            let Some(lane) = self.choose_run(&state, step) else { return self.aim(step + 1) };
            (lanes, state) = (lane..lane + 1, state.iter().map(|cell| Pack::splat(cell.lanes()[lane])).collect());
        }
        let mut machine = self.machine.take().unwrap_or_else(|| Machine::new(&self.monitor.tape));
        let (monitor, backend) = (self.monitor, self.monitor.backend(self.trial.seed, step, self.runs.start));
        // An assumption is met where its guard excuses it, but a line of the proof is not tested there.
        let mut is_tested = [matches!(monitor.subject, Subject::Audit(..)); LANES];
        monitor.each_draw(&mut machine, backend, (&state, self.pools), |sides, outcome| {
            lanes.clone().for_each(|lane| is_tested[lane] |= sides.excused.lanes()[lane] != 1.0);
            self.record(sides, (&state, lanes.clone()), step, outcome)
        });
        self.tally.points += lanes.filter(|&lane| is_tested[lane]).count() as u64;
        self.machine = Some(machine);
        self.aim(step + 1);
    }

    /// Chooses the one run at which the line itself is evaluated. If a stronger condition is cheap, that is the run where
    /// it fares worst, and each other run where it clearly holds is a point too. At a step that is visited only as
    /// an end, no run is chosen if it clearly holds in all.
    fn choose_run(&mut self, state: &[B::Cell], step: u64) -> Option<usize> {
        let (monitor, runs) = (self.monitor, self.runs.len());
        let random = (mix(self.trial.seed, step) % runs as u64) as usize;
        let Some(tape) = monitor.stronger(self.trial) else { return Some(random) };
        let mut excesses = vec![f64::NEG_INFINITY; runs];
        let backend = monitor.backend(self.trial.seed, step, self.runs.start);
        monitor.each_draw(&mut Machine::<B>::new(tape), backend, (state, false), |sides, _| {
            for (lane, worst) in excesses.iter_mut().enumerate().filter(|(lane, _)| sides.excused.lanes()[*lane] != 1.0)
            {
                let [holds, small, large, size] =
                    [&sides.holds, &sides.small, &sides.large, &sides.size].map(|side| side.lanes()[lane]);
                let excess = (small - large) / size;
                *worst = worst.max(if excess.is_nan() || (holds != 1.0 && excess < 0.0) { 0.0 } else { excess });
            }
        });
        let worst = (0..runs).fold(random, |worst, lane| if excesses[lane] > excesses[worst] { lane } else { worst });
        let is_clear = |lane: usize| excesses[lane].is_finite() && excesses[lane] < -TOLERANCE;
        let chosen = Some(worst).filter(|&worst| !(self.is_an_end && is_clear(worst)));
        self.tally.points += (0..runs).filter(|&lane| Some(lane) != chosen && is_clear(lane)).count() as u64;
        chosen
    }

    fn record(&mut self, sides: &Sides<B::Cell>, (state, lanes): (&[B::Cell], Range<usize>), step: u64, outcome: u64) {
        for lane in lanes.filter(|&lane| sides.excused.lanes()[lane] != 1.0) {
            let [holds, small, large, size] =
                [&sides.holds, &sides.small, &sides.large, &sides.size].map(|side| side.lanes()[lane]);
            let run = self.runs.start + lane;
            let excess = small - large;
            keep(
                &mut self.tally.closest,
                (size > 1e-200).then(|| closeness(small - 100.0 * TOLERANCE * size, large)),
                f64::max,
            );
            keep(&mut self.tally.greatest, Some(small), f64::max);
            keep(&mut self.tally.least, Some(large), f64::min);
            // Equal sides fail only a strict inequality, and then they are suspect.
            let mut places = 0..FAILING;
            if holds == 1.0 || (excess > 0.0 && excess < TOLERANCE * size) {
                let is_listed = self.monitor.sampling != Sampling::Averaged;
                let is_clear = large > 1e-6 * size && size > 1e-280 && size.is_finite();
                keep(&mut self.tally.ratio, (is_clear && is_listed).then(|| (small / large).min(1.0)), f64::max);
                if self.monitor.schedule == Schedule::SPOT_CHECK || !is_listed || -excess > TOLERANCE * size + 1e-280 {
                    continue;
                }
                places = FAILING..FAILING + 2;
            }
            let known = |rank: f64| if rank.is_finite() { rank } else { -1.0 };
            let ranks = [-(step as f64), known(excess / size), known(excess), -(step as f64), known(excess)];
            let suspect =
                || Suspect { run, step, outcome, state: state.iter().map(|cell| cell.lanes()[lane]).collect(), ranks };
            places.for_each(|rank| self.tally.accuse(rank, ranks, suspect));
        }
    }
}

/// `small/large` where both are positive. Otherwise it is still above 1 just where `small` exceeds `large`.
pub(crate) fn closeness(small: f64, large: f64) -> f64 {
    if small > 0.0 && large > 0.0 { small / large } else { 1.0 + (small - large) / (small.abs() + large.abs()) }
}
