//! Has the kernel read a line at the points where doubles suspect it.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::engine::{Backend, LaneCell, Lanes, Machine};
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::formula::{Builtin, ITERATE, Kind, Operator};
use crate::graph::Sides;
use crate::kernel::{Effort, Halt, Held, Reading, Truth, Walk};
use crate::random::{Chance, mix};
use crate::simulate::{FAILING, Mismatch, Monitor, Sampling, Simulation, Suspect, Tally, Trial, average};
use crate::verify::outcome::Witness;
use crate::verify::replay::{FOR_FREE, TO_ACQUIT, TO_MAKE_SURE, affordable, effort, is_final, slowdown, usable};

/// The draws of each lane that clear or confirm a suspicion about a sampled `E`.
const CONFIRMING_SAMPLES: u64 = 1024;
/// The first steps that the kernel reads for itself, in a run that is too long to read whole.
const FIRST_STEPS: u64 = 3;

#[derive(Clone, Copy, PartialEq)]
struct Point {
    run: usize,
    step: u64,
    outcome: u64,
}

/// A point at which a line is false, or was not shown to hold.
pub(super) struct Failure {
    pub reading: Reading,
    pub precision: Precision,
    pub outcome: u64,
    pub witness: Witness,
}

pub(super) enum Examined {
    Holds,
    /// It holds in doubles that have stalled.
    Unconfirmed,
    Fails(Box<Failure>),
    Mismatch(Mismatch),
}

/// The seed of a bet against a sampled `E`.
pub(super) fn betting_seed(trial: &Trial<'_>) -> u64 {
    mix(trial.seed, 3)
}

impl Failure {
    pub fn is_false(&self) -> bool {
        self.reading.truth == Truth::False
    }
}

fn is_sharp(walk: &Walk<'_>) -> bool {
    walk.state().0.iter().flatten().all(|held| match held {
        Held::Vector(entries) => entries.iter().all(|entry| entry.is_sharp(60)),
        Held::Table(rows) => rows.values().flat_map(|row| row.iter()).all(|entry| entry.is_sharp(60)),
    })
}

impl<'a> Monitor<'a> {
    /// Examines the suspects, earliest first. `level` is the chance allowed of finding a true line false.
    pub(super) fn examine(&self, trial: &'a Trial<'a>, tally: &Tally, level: f64) -> Result<Examined> {
        let (mut seen, mut examined) = (Vec::new(), Examined::Holds);
        for (place, suspect) in
            tally.suspects.iter().enumerate().filter_map(|(place, held)| Some((place, held.as_ref()?)))
        {
            let (fails_in_doubles, point) =
                (place < FAILING, Point { run: suspect.run, step: suspect.step, outcome: suspect.outcome });
            if seen.contains(&point) {
                continue;
            }
            seen.push(point);
            let budget = if fails_in_doubles { TO_ACQUIT } else { FOR_FREE };
            let (reading, precision) = self.settle(trial, suspect, level / FAILING as f64, budget)?;
            if reading.truth.passes() {
                match fails_in_doubles.then(|| self.mismatch(trial, suspect)).flatten() {
                    Some(mismatch) => return Ok(Examined::Mismatch(mismatch)),
                    None => continue,
                }
            }
            let is_first_doubt = fails_in_doubles && matches!(examined, Examined::Holds);
            if reading.truth == Truth::False || (is_first_doubt && !self.is_at_a_kink(trial, suspect, &reading)) {
                let iterate = suspect.state[trial.plan.cells_of(ITERATE).unwrap_or_default()].to_vec();
                let failure = self.failure(reading, precision, point, iterate);
                if failure.is_false() {
                    return Ok(Examined::Fails(failure));
                }
                examined = Examined::Fails(failure);
            }
        }
        Ok(examined)
    }

    /// An audit of the curvature says nothing at a point where there is no second derivative.
    fn is_at_a_kink(&self, trial: &Trial<'_>, suspect: &Suspect, reading: &Reading) -> bool {
        let uses = trial.setting.theorem.program.uses(self.term);
        self.named
            && reading.truth == Truth::Undefined
            && suspect.state.iter().all(|value| !value.is_infinite())
            && [Builtin::Curvature, Builtin::LeastCurvature, Builtin::Hessian].into_iter().any(|own| uses.has(own))
    }

    fn failure(&self, reading: Reading, precision: Precision, point: Point, iterate: Vec<f64>) -> Box<Failure> {
        let Point { run, step, outcome } = point;
        let component = matches!(self.sampling, Sampling::Each(2..)).then_some(outcome + 1);
        let (left, right) = (reading.left.clone(), reading.right.clone());
        let witness = Witness { run: run + 1, step, component, left, right, point: iterate };
        Box::new(Failure { reading, precision, outcome, witness })
    }

    fn at_the_suspect(trial: &'a Trial<'a>, suspect: &Suspect, effort: Effort) -> Walk<'a> {
        let state = trial.plan.state_for_the_kernel(suspect.state.iter().map(|&value| Real::from_f64(value)));
        Walk::at(&trial.case, state, effort)
    }

    fn read(&self, trial: &Trial<'_>, walk: &mut Walk<'a>, suspect: &Suspect) -> Result<Reading, Halt> {
        let (component, draws) = self.draws_at(trial, suspect.run, suspect.step, suspect.outcome);
        walk.read(self.term, component, draws)
    }

    /// An author's inequality is read on the replayed run. A named assumption is read at the very point that doubles
    /// reached, which needs no replay and is as good a place for it to fail.
    fn settle(&self, trial: &'a Trial<'a>, suspect: &Suspect, level: f64, budget: f64) -> Result<(Reading, Precision)> {
        let replays = !self.named || suspect.state.iter().any(|value| value.is_infinite());
        let cost = self.tape.cost() + if replays { trial.cost(suspect.step) } else { 0.0 };
        let is_averaged = self.sampling == Sampling::Averaged;
        let mut reading =
            if is_averaged { self.resample(trial, suspect) } else { Reading::without_sides(Truth::Unsettled) };
        if reading.truth != Truth::Unsettled {
            return Ok((reading, Precision::BASE));
        }
        for precision in affordable(Precision::BASE, cost, budget) {
            let effort = effort(precision, budget);
            let walk = match replays {
                true => Walk::start(&trial.case, &trial.run_id(suspect.run), effort)
                    .and_then(|walk| walk.advance_by(suspect.step)),
                false => Ok(Self::at_the_suspect(trial, suspect, effort)),
            };
            let found = walk.and_then(|mut walk| match is_averaged {
                true if !is_sharp(&walk) => Err(Halt::Unsettled),
                true if walk.bets_against(self.term, betting_seed(trial), level)? => {
                    Ok(Reading { truth: Truth::False, ..reading.clone() })
                }
                true => Err(Halt::OutOfWork),
                false => self.read(trial, &mut walk, suspect),
            });
            match usable(found)? {
                Ok(found) if is_final(found.truth, cost, precision) => return Ok((found, precision)),
                Ok(found) => reading = found,
                Err(Halt::Unsettled) => {}
                Err(_) => break,
            }
        }
        Ok((reading, Precision::BASE))
    }

    /// Doubles found the line false at a state where no rounding could have made it so.
    fn mismatch(&self, trial: &'a Trial<'a>, suspect: &Suspect) -> Option<Mismatch> {
        let excess = suspect.excess().filter(|_| self.sampling != Sampling::Averaged)?;
        let mut walk = Self::at_the_suspect(trial, suspect, effort(Precision::LIKE_DOUBLES, TO_ACQUIT));
        let reading = self.read(trial, &mut walk, suspect).ok().filter(|reading| reading.truth.is_sure())?;
        Mismatch::between(excess, reading.excess(Precision::LIKE_DOUBLES))
    }

    /// Samples a suspect's `E` afresh, in doubles. It holds unless the excess is six standard errors.
    fn resample(&self, trial: &Trial<'_>, suspect: &Suspect) -> Reading {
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
        let truth = if holds == 1.0 || small - large < 1e-9 * size { Truth::True } else { Truth::Unsettled };
        let operator = match trial.setting.theorem.program.guarded(self.term).1.kind {
            Kind::Infix(operator) => operator,
            _ => Operator::AtMost,
        };
        let is_reversed = matches!(operator, Operator::AtLeast | Operator::Greater);
        let [left, right] = if is_reversed { [large, small] } else { [small, large] }.map(Real::from_f64);
        Reading { truth, left, right, operator }
    }

    /// Doubles can miss a tie altogether, or stall, so the kernel reads the line along runs for itself. It reads the
    /// first run, or its first steps if it is long, and more runs if they compare or round.
    pub(super) fn along_the_first_runs(&self, simulation: &Simulation<'a>) -> Result<Examined> {
        let (trial, has_stalled) = (simulation.trial, simulation.ending().has_stalled);
        let (Sampling::Each(outcomes), Some(last)) = (self.sampling, self.last) else { return Ok(Examined::Holds) };
        let cost = |steps: u64| trial.cost(steps) + (self.tape.cost() + 20.0) * (outcomes * (steps + 1)) as f64;
        let (mut budget, program) =
            (if has_stalled { TO_MAKE_SURE / 2.0 } else { FOR_FREE / 4.0 }, &trial.setting.theorem.program);
        let (guards, rest) = program.guarded(self.term);
        let jumps = trial.jumps() || !guards.is_empty() || rest.args.iter().any(|side| program.uses(side).jumps);
        let mut is_confirmed = !has_stalled;
        for (index, run) in simulation.runs.iter().enumerate().take(if jumps { usize::MAX } else { 1 }) {
            let whole = if trial.stops_early { last.min(run.steps) } else { last };
            let steps = if cost(whole) <= budget || index > 0 { whole } else { whole.min(FIRST_STEPS) };
            if cost(steps) > budget {
                break;
            }
            for precision in affordable(Precision::BASE, cost(steps), budget) {
                budget -= cost(steps) * slowdown(precision);
                match usable(self.along(trial, index, steps, precision))? {
                    Ok(Break(failure)) => return Ok(Examined::Fails(failure)),
                    Ok(Continue(Truth::Unsettled)) if has_stalled => continue,
                    Ok(Continue(_)) => is_confirmed |= steps == whole,
                    Err(_) => {}
                }
                break;
            }
        }
        Ok(if is_confirmed { Examined::Holds } else { Examined::Unconfirmed })
    }

    /// The first point of a run at which the line is false, or else the worst truth that it has.
    fn along(
        &self,
        trial: &'a Trial<'a>,
        run: usize,
        last: u64,
        precision: Precision,
    ) -> Result<ControlFlow<Box<Failure>, Truth>, Halt> {
        let mut walk = Walk::start(&trial.case, &trial.run_id(run), effort(precision, TO_MAKE_SURE))?;
        let mut worst = Truth::Excused;
        for step in 0..=last {
            let (reading, outcome) = walk.read_worst(self.term, None)?;
            if reading.truth == Truth::False {
                let iterate = walk.state().get(ITERATE).map(|point| point.iter().map(Real::to_f64).collect());
                return Ok(Break(self.failure(
                    reading,
                    precision,
                    Point { run, step, outcome },
                    iterate.unwrap_or_default(),
                )));
            }
            worst = worst.max(reading.truth);
            walk = walk.advance_by(u64::from(step < last))?;
        }
        Ok(Continue(worst))
    }
}
