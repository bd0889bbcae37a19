//! Claims that no run can break: the bound has `O(..)` in it, or is left out. The runs are only measured.

use super::stepwise;
use crate::bounds::Setting;
use crate::error::Result;
use crate::exact::{Binary, Precision, Real, Side};
use crate::formula::{Kind, Term};
use crate::kernel::{ReplayFacts, Truth};
use crate::simulate::{Population, Simulation, VANISHED};
use crate::stats::position_of_quantile;
use crate::verify::outcome::{Constant, Finding, Reason, Warning};
use crate::verify::replay::{GROUP, Replayer, TO_ACQUIT, slowdown};

const PRECISION: Precision = Precision::BASE;
/// The fewest and the most replays that stand for a sample which doubles have lost.
const STAND_INS: (usize, usize) = (32, 1024);

/// A measure, with the parts of its bound `explicit + C*rate`. With no bound, they are 0 and 1.
#[derive(Clone, Debug)]
pub(in crate::verify) struct Sides {
    pub measure: Real,
    pub explicit: Real,
    pub rate: Real,
}

impl Sides {
    pub fn of(replay: &ReplayFacts) -> Self {
        let [explicit, rate] = replay.parts.as_deref().cloned().unwrap_or([Real::whole(0), Real::whole(1)]);
        Self { measure: replay.value.clone(), explicit, rate }
    }

    /// The least C at which the measure meets the bound, if C could be negative too.
    fn needed(&self) -> Real {
        match Truth::of(&self.measure, &self.explicit, PRECISION) {
            _ if self.rate.surely_positive() => {
                self.measure.minus(&self.explicit, PRECISION).over(&self.rate, PRECISION)
            }
            Truth::Undefined => Real::Undefined,
            _ if self.rate.is_undefined() => Real::Undefined,
            truth if truth.passes() => Real::whole(0),
            Truth::False if self.rate.surely_at_most(&Real::whole(0)) => Real::infinity(),
            _ => Real::anything(),
        }
    }

    /// Orders runs as the C that they need does, also beyond the range of doubles. Undefined is greatest.
    pub fn rank(&self) -> f64 {
        let needed = self.needed();
        let size = |value: &Real| value.log10().map(|log| if log > 0.0 { log + 1.0 } else { 1.0 / (1.0 - log) });
        match needed.upper() {
            Real::Undefined => f64::NAN,
            upper if upper.is_infinite() => upper.to_f64(),
            upper => {
                size(&upper).or_else(|| size(&Real::whole(0).minus(&upper, PRECISION)).map(|size| -size)).unwrap_or(0.0)
            }
        }
    }

    /// Whether they are known well enough to report. A C that is far below 1 need not have digits of its own.
    fn is_sharp(&self, has_bound: bool) -> bool {
        let needed = self.needed();
        let is_negligible = has_bound && needed.surely_at_most(&Real::from_f64(1e-15));
        needed.is_narrow(20) || needed.is_infinite() || needed.is_undefined() || is_negligible
    }

    /// The verdict on a claim that has these sides at these values.
    pub fn reason(&self, setting: &Setting<'_>) -> Result<Reason> {
        let Some(order) = &setting.theorem.claim.order else { return Ok(Reason::NoBound) };
        setting.check_factors()?;
        Ok(match Binary::Max.apply(&self.needed(), &Real::whole(0), PRECISION) {
            _ if is_too_short(setting)? => Reason::NotRefuted(Constant::NotClaimed),
            Real::Undefined => Reason::UndefinedSides,
            least if least.is_infinite() => Reason::NoConstant,
            least if !least.is_bounded() => Reason::Unresolved,
            _ if order.hides_logarithms => Reason::NotRefuted(Constant::WithLogarithms),
            least => Reason::NotRefuted(Constant::Least(least)),
        })
    }
}

/// Whether T is below 2, where `O(..)` claims nothing. With no `T`, the claim's last step stands for it.
pub(crate) fn is_too_short(setting: &Setting<'_>) -> Result<bool> {
    let (theorem, claim) = (setting.theorem, &setting.theorem.claim);
    let count = theorem.symbols.iter().position(|symbol| symbol.name == "T" && symbol.domain.is_whole());
    let named = count.map(|symbol| claim.measure.like(Kind::Symbol(symbol), []));
    let candidates = named.iter().chain(theorem.defined_steps()).chain(claim.over.iter().map(|over| &over.last));
    let Some(steps) = candidates.into_iter().find(|steps| setting.determines(steps)) else { return Ok(false) };
    Ok(setting.evaluate(steps, PRECISION)?.surely_below(&Real::whole(2)))
}

/// The sides that the claim speaks of: those of the run that this share of the runs does not exceed, or with no share
/// their means. `run` gives a run's sides and weight.
fn decisive(count: usize, share: Option<f64>, run: impl Fn(usize) -> (Sides, Real)) -> Sides {
    if let Some(share) = share {
        let ranks = Vec::from_iter((0..count).map(&run).map(|(sides, weight)| (sides.rank(), weight.to_f64())));
        return run(position_of_quantile(&ranks, share)).0;
    }
    let mut sums = [0; 4].map(Real::whole);
    for (Sides { measure, explicit, rate }, weight) in (0..count).map(run) {
        for (sum, term) in sums.iter_mut().zip([measure, explicit, rate, Real::whole(1)]) {
            *sum = sum.plus(&term.times(&weight, PRECISION), PRECISION);
        }
    }
    let [measure, explicit, rate, _] = sums.each_ref().map(|sum| sum.over(&sums[3], PRECISION));
    Sides { measure, explicit, rate }
}

/// One part of the bound, on all runs.
enum Part {
    Fixed(Real),
    OfEachRun(Vec<f64>),
}

impl Part {
    fn of(term: &Term, simulation: &Simulation<'_>) -> Result<Self> {
        let (setting, plan) = (simulation.trial.setting, &simulation.trial.plan);
        Ok(match setting.determines(term) {
            true => Self::Fixed(setting.to_digits(term, 20, Side::Nearest)?),
            false => {
                Self::OfEachRun(simulation.at_the_end(&plan.probe(setting, |lowering| Ok(vec![lowering.term(term)?]))?))
            }
        })
    }

    fn at(&self, run: usize) -> Real {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::OfEachRun(values) => Real::from_f64(values[run]),
        }
    }
}

fn in_doubles(simulation: &Simulation<'_>, share: Option<f64>, summary: &Finding) -> Result<Sides> {
    let order = simulation.trial.setting.theorem.claim.order.as_ref();
    let part = |term: Option<&Term>, otherwise| {
        term.map_or(Ok(Part::Fixed(Real::whole(otherwise))), |term| Part::of(term, simulation))
    };
    let (explicit, rate) =
        (part(order.and_then(|order| order.explicit.as_ref()), 0)?, part(order.map(|order| &order.rate), 1)?);
    let measured = summary.measured.clone().unwrap_or(Real::Undefined);
    if let (Part::Fixed(explicit), Part::Fixed(rate)) = (&explicit, &rate) {
        return Ok(Sides { measure: measured, explicit: explicit.clone(), rate: rate.clone() });
    }
    let sides = decisive(simulation.runs.len(), share, |index| {
        let run = &simulation.runs[index];
        let sides = Sides { measure: Real::from_f64(run.value), explicit: explicit.at(index), rate: rate.at(index) };
        (sides, Real::from_f64(run.weight))
    });
    Ok(if share.is_some() { sides } else { Sides { measure: measured, ..sides } })
}

/// The same from replays of the first runs, if the budget covers them.
fn replayed(replayer: &mut Replayer<'_>, count: usize, share: Option<f64>, budget: f64) -> Result<Option<Sides>> {
    let (trial, mut least_sum) = (replayer.trial, None);
    if !replayer.affords(count, trial.last, budget) {
        return Ok(None);
    }
    if trial.is_stepwise() {
        let Some(sums) = stepwise::sums(replayer, count, budget)? else { return Ok(None) };
        let [measure, _] = sums.sides();
        least_sum = Some(measure);
    } else if replayer.group(&Vec::from_iter(0..count), trial.last, budget)?.is_none() {
        return Ok(None);
    }
    let replays = &replayer.seen[replayer.seen.len() - count..];
    let sides = decisive(count, share, |index| (Sides::of(&replays[index].1), replays[index].1.weight.clone()));
    let total = Real::sum(replays.iter().map(|(_, replay)| &replay.weight), PRECISION);
    Ok(Some(Sides { measure: least_sum.map_or(sides.measure, |sum| sum.over(&total, PRECISION)), ..sides }))
}

/// `summary` has the claim's numbers in doubles.
pub(super) fn judge(simulation: &Simulation<'_>, replayer: &mut Replayer<'_>, summary: Finding) -> Result<Finding> {
    let (trial, runs, share) = (simulation.trial, simulation.runs.len(), simulation.share()?);
    let (has_bound, is_sample) = (trial.setting.theorem.claim.bound.is_some(), trial.population == Population::Sampled);
    // Doubles come to rest at their errors, while a bound goes on falling.
    let measured = summary.measured.as_ref().map_or(f64::NAN, Real::to_f64);
    let may_be_rounding = has_bound && simulation.runs[0].bound < measured && measured < VANISHED * trial.opening();
    let is_trusted = !may_be_rounding && simulation.is_finite() && simulation.is_believable(replayer)?;
    let budget = if is_trusted { simulation.budget_when_clear() } else { TO_ACQUIT };
    // Half of the budget is left for a rise in precision.
    let affordable = (budget / 2.0 / (trial.cost(trial.last) * slowdown(PRECISION))) as usize / GROUP * GROUP;
    let count = if is_sample { affordable.clamp(STAND_INS.0, STAND_INS.1).min(runs) } else { runs };
    let is_wanted = simulation.broken() == 0 && !(is_sample && is_trusted);
    let exact = if is_wanted { replayed(replayer, count, share, budget)? } else { None };

    let (sides, mut finding) = match exact.filter(|sides| sides.is_sharp(has_bound)) {
        Some(sides) => {
            let interval = (!is_sample).then(|| (sides.measure.lower(), sides.measure.upper()));
            let mean = if share.is_none() || runs == 1 {
                Some(sides.measure.clone())
            } else {
                summary.mean.clone().filter(|_| is_trusted)
            };
            (sides, Finding { runs: count, interval, mean, ..summary })
        }
        None if is_trusted => (in_doubles(simulation, share, &summary)?, summary),
        None if has_bound => return Ok(Finding { reason: Reason::Unresolved, ..summary }),
        None => {
            let warnings = Vec::from_iter((simulation.broken() == 0).then_some(Warning::Unconfirmed));
            return Ok(Finding { reason: Reason::NoBound, warnings, ..summary });
        }
    };
    if trial.bound_varies() {
        finding.bound = Some(sides.explicit.plus(&sides.rate, PRECISION));
        // The run that needs the greatest C is not the one that the summary's interval is around.
        finding.interval.take_if(|_| share.is_some() && is_sample);
    }
    let reason = match sides.reason(trial.setting)? {
        // A claim whose probability is not positive is met with any constant.
        Reason::NotRefuted(Constant::Least(_)) if share.is_some_and(|share| share <= 0.0) => {
            Reason::NotRefuted(Constant::Least(Real::whole(0)))
        }
        reason => reason,
    };
    Ok(Finding { reason, measured: Some(sides.measure), ..finding })
}
