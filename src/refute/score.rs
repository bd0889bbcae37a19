//! How near an instance comes to breaking its target. Only one whose assumptions are proved and whose conditions hold
//! exactly gets a score.

use super::closeness::{Obstacle, as_shares, work_beforehand};
use super::conditions::sides;
use super::{Reading, Scoring, Search, Stage};
use crate::bounds::{Binding, Origin, Setting};
use crate::engine::LANES;
use crate::error::Result;
use crate::exact::{Precision, Side};
use crate::formula::{Kind, Operator};
use crate::instance::{Instance, Item, Target};
use crate::problem::{Problem, Standing};
use crate::simulate::closeness;
use crate::spec::ProblemSpec;

/// The work, in cells, that counts as one more trial, and about the time that a cell takes.
pub(super) const WORK_PER_TRIAL: f64 = 3e5;
pub(super) const SECONDS_PER_CELL: f64 = 3e-9;
/// The distance of an instance that cannot be evaluated at all.
pub(super) const FAR: f64 = 100.0;
/// How often parameters are scaled to meet the inequalities under `assume`.
const LOOSENINGS: usize = 3;

pub(super) enum Score {
    /// It is outside the theorem's scope, by about this much.
    Outside(f64),
    Inside(Box<Scored>),
}

/// An instance with its score.
#[derive(Clone, Debug)]
pub(super) struct Scored {
    pub instance: Instance,
    pub reading: Reading,
    pub bindings: Vec<Binding>,
    pub dimension: usize,
    pub components: usize,
    /// Whether any run could break its target. None breaks a bound with `O(..)`.
    can_break: bool,
}

impl Scored {
    pub fn breaks(&self) -> bool {
        self.can_break && self.reading.closeness > if self.reading.sampled { 1.1 } else { 1.0 + 1e-6 }
    }

    pub fn width(&self) -> usize {
        self.dimension * self.components
    }

    /// Smaller is easier to check by hand.
    pub fn size(&self) -> (bool, usize, u64) {
        (self.reading.sampled, self.width(), self.reading.steps)
    }

    /// The trials that it counts as. A costly one counts as several.
    pub fn trials(&self) -> f64 {
        1.0 + self.reading.work / WORK_PER_TRIAL + self.width() as f64 / 60.0
    }
}

pub(super) fn build(problem: &Item) -> Result<Problem> {
    Problem::new(&ProblemSpec::read(&problem.to_node())?)
}

impl Search<'_> {
    /// How the search looks at an instance, unless it asks for more.
    pub(super) fn scoring(&self, target: Target, most_steps: u64) -> Scoring {
        Scoring {
            target,
            runs: LANES,
            most_steps,
            most_work: f64::INFINITY,
            may_sample: !self.avoids_samples,
            replays: false,
            seed: self.seed,
        }
    }

    /// The same on runs that no search has tuned itself to.
    pub(super) fn afresh(&self, target: Target, most_steps: u64, runs: usize) -> Scoring {
        Scoring { runs, seed: self.seed.wrapping_add(1), ..self.scoring(target, most_steps) }
    }

    /// Scores an instance, after moving its parameters to the boundary of any condition that they break. Rounding is
    /// ruled out as the cause only for a closeness above `notable`. Also gives the trials that this counts as.
    pub(super) fn score(&self, mut instance: Instance, scoring: &Scoring, notable: f64) -> (Score, f64) {
        let in_time = self.watch.seconds_left(Stage::Reporting).max(0.01) / SECONDS_PER_CELL;
        let (scoring, mut trials) = (Scoring { most_work: scoring.most_work.min(in_time), ..*scoring }, 0.0);
        for loosenings_left in (0..=LOOSENINGS).rev() {
            let distance = match self.try_score(&mut instance, &scoring, notable) {
                Ok(Ok(Score::Inside(scored))) => {
                    trials += scored.trials();
                    return (Score::Inside(scored), trials);
                }
                Ok(Ok(Score::Outside(distance))) => distance,
                Ok(Err(Obstacle::TooLarge(factor))) => libm::log(factor).min(FAR),
                Ok(Err(Obstacle::Breaks { hypothesis, closeness, work })) => {
                    trials += work / WORK_PER_TRIAL;
                    if loosenings_left > 0 && self.loosen(&mut instance, hypothesis, closeness) {
                        trials += 1.0;
                        continue;
                    }
                    libm::log(closeness).abs().min(FAR)
                }
                Ok(Err(Obstacle::Unreadable)) | Err(_) => FAR,
            };
            return (Score::Outside(distance), trials + 1.0);
        }
        unreachable!("the last pass loosens nothing")
    }

    pub(super) fn scored(&self, instance: Instance, scoring: &Scoring) -> Option<Scored> {
        if let (Score::Inside(scored), _) = self.score(instance, scoring, 0.0) { Some(*scored) } else { None }
    }

    /// Whether a constant comes after the first of its assumption. The problem proves the first for its value.
    pub(super) fn is_a_later_constant(&self, symbol: usize) -> bool {
        let mut later = self.theorem.assumptions().flat_map(|assumption| assumption.constants.iter().skip(1));
        later.any(|constant| constant.name == self.theorem.symbols[symbol].name)
    }

    /// Gives the setting an instance's values and the problem's constants. Returns by how much the two disagree.
    pub(super) fn set_values(&self, instance: &Instance, problem: Option<&Problem>, setting: &mut Setting<'_>) -> f64 {
        let mut values = Vec::new();
        for (symbol, item) in &instance.values {
            let domain = self.theorem.symbols[*symbol].domain;
            match item.rationals().filter(|value| value.iter().all(|entry| domain.contains(entry))) {
                Some(value) if self.is_a_later_constant(*symbol) => setting.set(*symbol, value, Origin::Given),
                Some(value) => values.push((*symbol, value)),
                None => return FAR,
            }
        }
        let standings = problem.into_iter().flat_map(|problem| problem.supply(setting).standings);
        let standings = self.theorem.hypotheses.iter().zip(standings);
        let unproved = standings.filter(|(own, standing)| own.assumption.is_some() && *standing != Standing::Proved);
        let mut distance = FAR * unproved.count() as f64;
        for (symbol, value) in values {
            if let Some(proved) = setting.get(symbol).filter(|proved| **proved != value[0]) {
                let is_safe =
                    self.theorem.symbols[symbol].safe == Some(if value[0] > *proved { Side::Up } else { Side::Down });
                distance +=
                    if is_safe { 0.0 } else { 1e-9 + libm::log(proved.to_f64() / value[0].to_f64()).abs().min(FAR) };
            }
            setting.set(symbol, value, Origin::Given);
        }
        distance
    }

    fn try_score(&self, instance: &mut Instance, scoring: &Scoring, notable: f64) -> Result<Result<Score, Obstacle>> {
        let (theorem, problem) = (self.theorem, instance.problem.as_ref().map(build).transpose()?);
        let mut setting = Setting::new(theorem, problem.as_ref().map(|problem| problem as _));
        let mut distance = self.set_values(instance, problem.as_ref(), &mut setting);
        let length = theorem.length().and_then(|symbol| setting.get(symbol)).map_or(0.0, |steps| steps.to_f64());
        if work_beforehand(theorem) * length > scoring.most_work {
            return Ok(Err(Obstacle::TooLarge(work_beforehand(theorem) * length / scoring.most_work)));
        }
        if distance == 0.0 {
            distance = self.meet_conditions(instance, &mut setting)?;
        }
        let is_of_a_rate = scoring.target == Target::Claim && self.is_of_a_rate();
        if distance > 0.0 || (is_of_a_rate && crate::verify::is_too_short(&setting)?) {
            return Ok(Ok(Score::Outside(distance)));
        }
        let (dimension, components) =
            (setting.dimension().unwrap_or(1), problem.as_ref().map_or(1, Problem::components));
        let bindings = setting.bindings(6)?;
        let reading = match theorem.is_lemma() {
            true => self.lemma_reading(&setting, scoring.target)?.ok_or(Obstacle::Unreadable),
            false => scoring.of(&setting, &instance.indices, &self.summands, notable)?,
        };
        Ok(reading.map(|reading| {
            let (instance, can_break) = (instance.clone(), !is_of_a_rate);
            Score::Inside(Box::new(Scored { instance, reading, bindings, dimension, components, can_break }))
        }))
    }

    /// A lemma is cheap enough to evaluate in intervals.
    fn lemma_reading(&self, setting: &Setting<'_>, target: Target) -> Result<Option<Reading>> {
        let (theorem, value, mut shares) = (self.theorem, |term| setting.evaluate(term, Precision::BASE), Vec::new());
        let [small, large] = match target {
            Target::Claim => {
                let Some(bound) = &theorem.claim.bound else { return Ok(None) };
                let pieces = self.summands.pieces.iter().map(|piece| Ok(value(&piece.term)?.to_f64()));
                shares = as_shares(pieces.collect::<Result<_>>()?);
                [value(&theorem.claim.measure)?, value(bound)?]
            }
            Target::Line(index) => match &theorem.proof[index].1 {
                line if line.kind == Kind::Infix(Operator::Or) && setting.holds(&line.args[0])? => return Ok(None),
                line => sides(setting, line)?,
            },
        };
        let closeness = closeness(small.f64_ends().0, large.f64_ends().1);
        let (ratio, estimate, is_borne_out) = (closeness, closeness, Some(true));
        let reading = Reading { closeness, ratio, estimate, shares, is_borne_out, ..Reading::default() };
        Ok((!closeness.is_nan()).then(|| reading.in_terms_of_the_constant(&self.summands)))
    }
}
