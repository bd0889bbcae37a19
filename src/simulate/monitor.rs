//! An inequality compiled to be checked along the runs: an audit of an assumption, or a line of a proof.

use std::sync::OnceLock;

use rug::Rational;

use super::{ProofPoints, Trial};
use crate::engine::{Backend, LANES, LaneCell, Lanes, Machine, Pack, Tape};
use crate::error::Result;
use crate::exact::Precision;
use crate::formula::{Builtin, Kind, Term};
use crate::graph::{Draw, Sides, Value};
use crate::kernel::{Draws, MAX_STEP_OUTCOMES};
use crate::random::{Chance, mix};

/// The draws at each point, for an `E` that cannot be listed.
const SAMPLES: u64 = 32;

/// How a line's randomness is dealt with at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// It is claimed for each of so many outcomes.
    Each(u64),
    /// It is claimed for every outcome, and tried on one.
    One,
    /// It is claimed on average, and its `E` is sampled.
    Averaged,
}

/// Which iterates are looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    /// Work of `floor` cells or `share` of the runs' own, whichever is more.
    Budget {
        floor: f64,
        share: f64,
    },
    About(u64),
    All,
}

impl Schedule {
    pub const SPOT_CHECK: Self = Self::Budget { floor: 5e4, share: 0.002 };

    pub fn for_proof(points: ProofPoints, lines: usize) -> Self {
        match points {
            ProofPoints::Budget => Self::Budget { floor: 4e6, share: 0.03 / lines as f64 },
            ProofPoints::About(points) => Self::About(points),
            ProofPoints::All => Self::All,
        }
    }
}

/// What a monitor belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// A hypothesis, and the position among its audits.
    Audit(usize, usize),
    Proof(usize),
}

pub(crate) struct Monitor<'a> {
    pub subject: Subject,
    pub term: &'a Term,
    pub sampling: Sampling,
    /// The last step at which it is claimed, if there is any.
    pub last: Option<u64>,
    pub tape: Tape,
    pub schedule: Schedule,
    /// Whether it is a named assumption's audit, which has a component and their number as arguments.
    pub named: bool,
    stronger: OnceLock<Option<Tape>>,
}

impl<'a> Monitor<'a> {
    /// None if the line needs sampling but is not an average of draws.
    pub fn new(
        trial: &Trial<'_>,
        subject: Subject,
        term: &'a Term,
        named: bool,
        schedule: Schedule,
    ) -> Result<Option<Self>> {
        let compile = |single_draw| compile(trial, term, named, single_draw);
        let looks_ahead = || trial.setting.theorem.program.uses(term).looks_ahead();
        let (tape, sampling) = match compile(false)? {
            // An audit that looks at the next iterate needs only some second point.
            Some(tape) if tape.outcomes > MAX_STEP_OUTCOMES || (named && looks_ahead()) => (tape, Sampling::One),
            Some(tape) => {
                let outcomes = tape.outcomes as u64;
                (tape, Sampling::Each(outcomes))
            }
            None if trial.setting.theorem.program.averages(term) => {
                (compile(true)?.expect("single draws need no sampling"), Sampling::Averaged)
            }
            None => return Ok(None),
        };
        let reach = if matches!(subject, Subject::Proof(_)) && !trial.stops_early { trial.reach } else { trial.last };
        let last = trial.case.last_step_of(term).unwrap_or(Some(trial.last)).map(|last| last.min(reach));
        Ok(Some(Self { subject, term, sampling, last, tape, schedule, named, stronger: OnceLock::new() }))
    }

    /// A condition that implies the line by the problem's proved smoothness, if there is one that costs less at 32
    /// points than the line does at one.
    pub fn stronger(&self, trial: &Trial<'_>) -> Option<&Tape> {
        let build = || {
            let program = &trial.setting.theorem.program;
            let objective = trial.setting.objective.filter(|_| program.uses(self.term).has(Builtin::Value))?;
            let term = program.strengthened(self.term, &Rational::from_f64(objective.smoothness()?)?);
            let tape = compile(trial, &term, self.named, false).ok()??;
            (self.cost_of(&tape) < self.pooled_cost()).then_some(tape)
        };
        self.stronger.get_or_init(build).as_ref()
    }

    /// The streams for a step. They are apart from those of the runs, which monitoring must not disturb.
    fn chance(seed: u64, step: u64) -> Chance {
        Chance::Seeded(mix(mix(seed, 1), step))
    }

    pub fn backend<B: Backend>(&self, seed: u64, step: u64, first_run: usize) -> B {
        B::new(&Self::chance(seed, step), first_run)
    }

    /// The draws that the line had at a point, for the kernel. A named audit's component comes first.
    pub fn draws_at(&self, trial: &Trial<'_>, run: usize, step: u64, outcome: u64) -> (Option<usize>, Draws) {
        let mut draws = match self.sampling {
            Sampling::Each(_) => Draws::listed(outcome),
            _ => Draws::new(&Self::chance(trial.seed, step), run),
        };
        let component = self.named.then(|| draws.pick(choices(trial, self.term), Precision::BASE).to_f64() as usize);
        (component, draws)
    }

    /// The two sides for the first run at a state, on the outcome that is worst for the line.
    pub fn worst_sides(&self, trial: &Trial<'_>, state: &[LaneCell], step: u64, run: usize) -> [f64; 2] {
        let (mut machine, mut worst) = (Machine::new(&self.tape), [f64::NAN; 2]);
        self.each_draw(&mut machine, self.backend::<Lanes>(trial.seed, step, run), (state, false), |sides, _| {
            let (small, large) = (sides.small.0[0], sides.large.0[0]);
            if sides.excused.0[0] != 1.0 && (worst[0].is_nan() || small - large > worst[0] - worst[1]) {
                worst = [small, large];
            }
        });
        worst
    }

    /// Hands over the sides at a state, with the number of their outcome. `alike` says that all runs have one state.
    pub fn each_draw<B: Backend<Cell: Pack>>(
        &self,
        machine: &mut Machine<'_, B>,
        mut backend: B,
        (state, alike): (&[B::Cell], bool),
        mut take: impl FnMut(&Sides<B::Cell>, u64),
    ) {
        if alike {
            backend.declare_alike();
        }
        machine.load(state, &mut backend);
        let mut observe = |outcome: Option<u64>| {
            outcome.into_iter().for_each(|outcome| backend.begin_outcome(outcome));
            if alike {
                backend.declare_alike();
            }
            machine.observe(&mut backend);
            Sides::from_array(std::array::from_fn(|output| machine.output(output)[0]))
        };
        match self.sampling {
            Sampling::Each(outcomes) => (0..outcomes).for_each(|outcome| take(&observe(Some(outcome)), outcome)),
            Sampling::One => take(&observe(None), 0),
            Sampling::Averaged => take(&average(SAMPLES, 3.0, || observe(None)), 0),
        }
    }

    pub fn cost(&self) -> f64 {
        self.cost_of(&self.tape)
    }

    fn cost_of(&self, tape: &Tape) -> f64 {
        let repeats = match self.sampling {
            Sampling::Each(outcomes) => outcomes,
            Sampling::One => 1,
            Sampling::Averaged => SAMPLES,
        };
        // Seeding the stream and reading the outputs cost about as much as these many cells.
        400.0 + tape.shared.cost + (tape.observe.cost + 60.0) * repeats as f64
    }

    /// The cost of one point, if the lanes share out the outcomes of each `E`.
    pub fn pooled_cost(&self) -> f64 {
        let Sampling::Each(outcomes) = self.sampling else { return self.cost() };
        self.cost() - self.tape.shared.pooling_saves - self.tape.observe.pooling_saves * outcomes as f64
    }
}

/// The number of components that a named audit is claimed for.
fn choices(trial: &Trial<'_>, audit: &Term) -> usize {
    trial.setting.objective.filter(|_| audit.contains(&Kind::Bound(0))).map_or(1, |objective| objective.components())
}

/// None if an `E` has too many outcomes to list.
fn compile(trial: &Trial<'_>, term: &Term, named: bool, single_draw: bool) -> Result<Option<Tape>> {
    let mut needs_sampling = false;
    let tape = trial.plan.probe(trial.setting, |lowering| {
        if let Some(objective) = trial.setting.objective.filter(|_| named) {
            let component = lowering.graph.draw(Draw::Pick(choices(trial, term)), &[], 1);
            lowering.bind([component, Value::whole(objective.components())]);
        }
        lowering.single_draw = single_draw;
        let sides = lowering.sides(term)?;
        needs_sampling = lowering.needs_sampling;
        Ok(if needs_sampling { Vec::new() } else { sides.into_array().into() })
    })?;
    Ok((!needs_sampling).then_some(tape))
}

/// The mean sides over many draws. The line holds unless its excess is more than so many standard errors.
pub(crate) fn average<C: Pack>(count: u64, errors: f64, mut draw: impl FnMut() -> Sides<C>) -> Sides<C> {
    let (mut mean, mut squares, count) = (Sides::from_array([C::splat(0.0); 5]), [0.0; LANES], count as f64);
    for _ in 0..count as u64 {
        let sides = draw();
        for (lane, square) in squares[..C::RUNS].iter_mut().enumerate() {
            mean.small.lanes_mut()[lane] += sides.small.lanes()[lane] / count;
            mean.large.lanes_mut()[lane] += sides.large.lanes()[lane] / count;
            mean.size.lanes_mut()[lane] += sides.size.lanes()[lane] / count;
            *square += (sides.small.lanes()[lane] - sides.large.lanes()[lane]).powi(2) / count;
        }
        mean.excused = sides.excused;
    }
    for (lane, square) in squares.into_iter().take(C::RUNS).enumerate() {
        let excess = mean.small.lanes()[lane] - mean.large.lanes()[lane];
        mean.holds.lanes_mut()[lane] =
            f64::from(excess <= errors * ((square - excess * excess).max(0.0) / (count - 1.0)).sqrt());
    }
    mean
}
