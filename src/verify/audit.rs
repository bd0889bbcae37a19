//! Examines a monitor's suspects in intervals, and reports on the line.

use super::outcome::{LineReport, Witness};
use super::replay::{FOR_FREE, TO_ACCUSE, TO_ACQUIT, affordable, compare};
use crate::engine::{Backend, LaneCell, Lanes, Machine, Precise, Tape, Walker};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::formula::{ITERATE, Kind, Operator, Term};
use crate::graph::Sides;
use crate::random::{Chance, mix};
use crate::simulate::{Draws, FAILING, Monitor, Suspect, Tally, Trial, average};
use crate::stats::Bet;
use crate::theorem::Verdict;

/// The draws of each lane that clear or confirm a suspicion about a sampled `E`.
const CONFIRMING_SAMPLES: u64 = 1024;
/// The most draws that are replayed to bet against a sampled `E`.
const MAX_BETS: usize = 20_000;

/// The verdict on a line at one point, with its smaller and its larger side.
type Ruling = (Verdict, Real, Real);

fn observe(machine: &mut Machine<'_, Precise>, backend: &mut Precise) -> Sides<Real> {
    machine.observe(backend);
    Sides::from_array(std::array::from_fn(|output| machine.output(output)[0].clone()))
}

fn rule(sides: Sides<Real>, precision: Precision) -> Ruling {
    let verdict = match sides.holds.truth() {
        Some(true) => Verdict::Holds,
        Some(false) => Verdict::Violated,
        None if compare(&sides.small, &sides.large, precision) == Verdict::Holds => Verdict::Holds,
        None => Verdict::Undecided,
    };
    (verdict, sides.small, sides.large)
}

/// Whether the smaller side is written on the right.
fn is_reversed(term: &Term) -> bool {
    match term.kind {
        Kind::Infix(Operator::Or) => is_reversed(&term.args[1]),
        _ => matches!(term.kind, Kind::Infix(Operator::AtLeast | Operator::Greater)),
    }
}

impl Monitor<'_> {
    /// Examines the suspects, earliest first. `level` is the chance allowed of a false `violated`.
    pub fn report(&self, name: &str, trial: &Trial<'_>, tally: &Tally, level: f64) -> Result<LineReport> {
        let mut report =
            LineReport { ratio: tally.ratio, points: tally.points, ..LineReport::new(name, Verdict::Holds, None) };
        let mut seen = Vec::new();
        for (fails, suspect) in
            tally.suspects.iter().enumerate().filter_map(|(place, held)| Some((place < FAILING, held.as_ref()?)))
        {
            if seen.contains(&(suspect.run, suspect.step, suspect.outcome)) {
                continue;
            }
            seen.push((suspect.run, suspect.step, suspect.outcome));
            let (verdict, small, large) =
                self.examine(trial, suspect, level / FAILING as f64, if fails { TO_ACQUIT } else { FOR_FREE })?;
            if verdict == Verdict::Holds || (verdict == Verdict::Undecided && (report.witness.is_some() || !fails)) {
                continue;
            }
            if verdict == Verdict::Violated {
                report.ratio = large.surely_positive().then(|| small.over(&large, Precision::BASE).to_f64());
            }
            let point = suspect.state[trial.base.plan.cells_of(ITERATE).unwrap_or_default()].to_vec();
            report.witness = Some(self.witness(suspect.run, suspect.step, suspect.outcome, (small, large), point));
            report.verdict = verdict;
            if verdict == Verdict::Violated {
                break;
            }
        }
        Ok(report)
    }

    fn witness(&self, run: usize, step: u64, outcome: u64, (small, large): (Real, Real), point: Vec<f64>) -> Witness {
        let component = matches!(self.draws, Draws::Each(2..)).then_some(outcome + 1);
        let (left, right) = if is_reversed(self.term) { (large, small) } else { (small, large) };
        Witness { run: run + 1, step, component, left, right, point }
    }

    /// An author's inequality is examined on the replayed run. A named assumption is examined at the very point that doubles
    /// reached, which needs no replay and is as good a place for it to fail.
    fn examine(&self, trial: &Trial<'_>, suspect: &Suspect, level: f64, budget: f64) -> Result<Ruling> {
        let replays = !self.named || suspect.state.iter().any(|value| !value.is_finite());
        let cost = self.tape.cost() + if replays { trial.cost(suspect.step) } else { 0.0 };
        let mut ruling = (Verdict::Undecided, Real::Undefined, Real::Undefined);
        if self.draws == Draws::Averaged {
            ruling = self.resample(trial, suspect);
            if ruling.0 == Verdict::Holds {
                return Ok(ruling);
            }
        }
        for precision in affordable(Precision::BASE, cost, budget) {
            let tape = self.recompile(trial, &trial.compiled(precision)?.plan, 0)?;
            let state = match replays {
                true => trial.replay_state(suspect.run, suspect.step, precision)?,
                false => suspect.state.iter().map(|&value| Real::from_f64(value)).collect(),
            };
            if self.draws == Draws::Averaged && state.iter().all(|cell| cell.is_sharp(60)) {
                let verdict =
                    if bet_against(&tape, &state, trial.seed, level) { Verdict::Violated } else { Verdict::Undecided };
                return Ok((verdict, ruling.1, ruling.2));
            } else if self.draws != Draws::Averaged {
                let (mut machine, mut backend) =
                    (Machine::new(&tape), self.backend::<Precise>(trial.seed, suspect.step, suspect.run));
                machine.load(&state, &mut backend);
                if matches!(self.draws, Draws::Each(_)) {
                    backend.begin_outcome(suspect.outcome);
                }
                ruling = rule(observe(&mut machine, &mut backend), precision);
                if ruling.0 != Verdict::Undecided || ruling.1.is_undefined() || ruling.2.is_undefined() {
                    break;
                }
            }
        }
        Ok(ruling)
    }

    /// Samples a suspect's `E` afresh, in doubles. It holds unless the excess is five standard errors.
    fn resample(&self, trial: &Trial<'_>, suspect: &Suspect) -> Ruling {
        let (mut machine, mut backend) = (Machine::new(&self.tape), Lanes::new(&Chance::Seeded(mix(trial.seed, 2)), 0));
        machine.load(&suspect.state.iter().map(|&value| LaneCell::splat(value)).collect::<Vec<_>>(), &mut backend);
        let by_lane = average(CONFIRMING_SAMPLES, 0.0, || {
            machine.observe(&mut backend);
            Sides::from_array(std::array::from_fn(|output| machine.output(output)[0]))
        });
        let (mut lanes, rows) = (0.., by_lane.into_array());
        let count = rows[0].0.len() as u64;
        let sides = average(count, 6.0, || {
            let lane = lanes.next().unwrap_or(0);
            Sides::from_array(rows.map(|row| LaneCell::splat(row.0[lane])))
        });
        let [holds, small, large, size, _] = sides.into_array().map(|row| row.0[0]);
        let verdict = if holds == 1.0 || small - large < 1e-9 * size { Verdict::Holds } else { Verdict::Undecided };
        (verdict, Real::from_f64(small), Real::from_f64(large))
    }

    /// Checks the line in intervals at every state of a run up to `steps`, or so many steps `ahead` of
    /// each, for every outcome.
    pub fn along(
        &self,
        trial: &Trial<'_>,
        run: usize,
        (steps, ahead): (u64, usize),
        precision: Precision,
    ) -> Result<(Verdict, Option<Witness>)> {
        let compiled = trial.compiled(precision)?;
        let tape = self.recompile(trial, &compiled.plan, ahead)?;
        let outcomes = tape.outcomes as u64;
        if !matches!(self.draws, Draws::Each(_)) || tape.cost() * tape.outcomes * (steps + 1) as f64 > TO_ACCUSE {
            return Ok((Verdict::Undecided, None));
        }
        let mut walker = Walker::new(&compiled.plan, Precise::new(&trial.chance, run));
        let (mut machine, mut backend) = (Machine::new(&tape), Precise::new(&Chance::Listed, 0));
        for step in 0..=steps {
            machine.load(walker.state(), &mut backend);
            for outcome in 0..outcomes {
                backend.begin_outcome(outcome);
                let (verdict, small, large) = rule(observe(&mut machine, &mut backend), precision);
                if verdict != Verdict::Holds {
                    let point = walker.state()[compiled.plan.cells_of(ITERATE).unwrap_or_default()]
                        .iter()
                        .map(Real::to_f64)
                        .collect();
                    return Ok((verdict, Some(self.witness(run, step, outcome, (small, large), point))));
                }
            }
            if step < steps {
                walker.advance();
            }
        }
        Ok((Verdict::Holds, None))
    }
}

/// Tests that a line's excess has a positive mean, by betting. That needs a floor under the excess, which comes from
/// evaluating it on all draws at once.
fn bet_against(tape: &Tape, state: &[Real], seed: u64, level: f64) -> bool {
    let precision = tape.precision;
    let (mut machine, mut backend) = (Machine::new(tape), Precise::new(&Chance::Seeded(mix(seed, 3)), 0));
    machine.load(state, &mut backend);
    let mut excess = |backend: &mut Precise| {
        let sides = observe(&mut machine, backend);
        if sides.excused.is(0) { sides.small.minus(&sides.large, precision).lower() } else { Real::Undefined }
    };
    let floor = excess(&mut Precise::any_draw());
    if floor.surely_positive() || !floor.is_bounded() {
        return floor.surely_positive();
    }
    let (depth, mut bet) = (Real::whole(0).minus(&floor, precision), Bet::default());
    (0..MAX_BETS.min((TO_ACQUIT / tape.cost()) as usize)).any(|_| {
        bet.add(excess(&mut backend).minus(&floor, precision).over(&depth, precision).f64_ends().0);
        bet.is_won(level)
    })
}
