//! Whether a bound promises anything that the start does not already have, and from which T it does.

use rug::Rational;

use super::rows::ComputeRow;
use crate::bounds::{Origin, Setting};
use crate::exact::{DIGITS, Precision, Real, Side};
use crate::formula::{ITERATE, Statement};
use crate::kernel::{Effort, RunId, Walk};
use crate::problem::Problem;
use crate::random::Chance;
use crate::theorem::Reduction;

/// The operations that the measure at the start may take.
const WORK: f64 = 1e8;
/// The searches for the T from which a bound bites that one command makes.
const MOST_SEARCHES: usize = 16;

/// A bound that is no better than the start.
#[derive(Clone, Debug)]
pub(crate) struct Vacuity {
    /// Whether the claim holds whatever the method does: its bound is infinite, or the start is among the iterates of
    /// which it takes the least. Any other claim still says that the measure does not rise.
    pub is_total: bool,
    pub bites: Bites,
}

/// The T from which on the bound is below the measure at the start.
#[derive(Clone, Debug)]
pub(crate) enum Bites {
    From(Real),
    Never,
    Unknown,
}

/// The measure at the start, unless `init` draws something that it may depend on.
fn measure_at_start(setting: &Setting<'_>) -> Option<Real> {
    let (program, measure) = (&setting.theorem.program, &setting.theorem.claim.measure);
    let uses = program.uses(measure);
    let draws = program.init.iter().flat_map(|own| own.terms()).any(|term| program.uses(term).is_random())
        || Statement::shuffle(&program.init);
    let sets_x = Statement::targets(&program.init).contains(&ITERATE);
    if uses.is_random() || (draws && (sets_x || uses.variables.iter().any(|&variable| variable > ITERATE))) {
        return None;
    }
    let needed = program.init.iter().flat_map(|own| own.terms()).chain([measure]);
    needed.flat_map(|term| setting.lacking(term)).next().is_none().then_some(())?;
    let (case, run) = (setting.case(), RunId { chance: Chance::Seeded(0), index: 0 });
    let effort = Effort { precision: Precision::BASE, operations: WORK };
    Walk::start(&case, &run, effort).ok()?.measure().ok().filter(|start| start.is_sharp(10))
}

impl<'a> ComputeRow<'a> {
    pub fn is_vacuous(&self) -> bool {
        self.vacuity.as_ref().is_some_and(|vacuity| vacuity.is_total)
    }

    pub fn bites_from(&self) -> Option<&Real> {
        if let Bites::From(steps) = &self.vacuity.as_ref()?.bites { Some(steps) } else { None }
    }

    /// The row's setting without the values that were found for it: T for a target, and the best step.
    pub(super) fn unaimed<'b>(&self, problem: Option<&'b Problem>) -> Setting<'b>
    where
        'a: 'b,
    {
        let mut setting = self.setting(problem);
        for symbol in 0..self.theorem.symbols.len() {
            if matches!(setting.origin(symbol), Some(Origin::Best | Origin::Target)) {
                setting.unset(symbol);
            }
        }
        setting
    }

    fn bites(&self, problem: &Problem, start: &Real) -> Bites {
        let (mut setting, steps) = (self.unaimed(Some(problem)), self.theorem.symbol("T"));
        let used = self.setting(None).reach(&self.theorem.claim.measure);
        let moves = used.iter().any(|&symbol| Some(symbol) == steps || !setting.has(symbol));
        // A bound that equals the start does not bite yet.
        let below = |start: Rational| &start - start.clone().abs() / 10u64.pow(DIGITS);
        let Some(target) = start.to_rational(DIGITS, Side::Down).map(below).filter(|_| !moves) else {
            return Bites::Unknown;
        };
        match (setting.seek_target(&target), steps.and_then(|steps| setting.get(steps))) {
            (Ok(true), Some(steps)) => Bites::From(steps.into()),
            (Ok(false), _) => Bites::Never,
            _ => Bites::Unknown,
        }
    }

    /// Sets each row's `start`, if a problem gives it, and its `vacuity`.
    pub fn compare_with_start(rows: &mut [Self], problem: Option<&Problem>) {
        let mut searched: Vec<(_, Bites)> = Vec::new();
        let mut starts: Vec<(_, Option<Real>)> = Vec::new();
        for row in rows {
            let (theorem, claim) = (row.theorem, &row.theorem.claim);
            let Some(bound) = row.computation.bound.clone().filter(|_| claim.order.is_none()) else { continue };
            let Some(over) = &claim.over else { continue };
            let setting = row.setting(problem);
            // Rows share a start, or a search, if they differ only in swept symbols that play no part in it.
            let key = |plays: &dyn Fn(usize) -> bool| {
                let words = row.swept.iter().filter(|(symbol, _)| plays(*symbol)).map(|(_, word)| word.clone());
                (std::ptr::from_ref(theorem), Vec::from_iter(words))
            };
            let uses = theorem.program.uses(&claim.measure);
            let is_of_x = uses.symbols.is_empty() && uses.variables.iter().all(|&variable| variable <= ITERATE);
            let of_start = key(&|_| !is_of_x || !theorem.program.init.is_empty());
            let of_search = key(&|symbol| theorem.symbols[symbol].name != "T");
            if starts.last().is_none_or(|(known, _)| *known != of_start) {
                let is_comparable = !matches!(over.reduction, Reduction::Sum | Reduction::Max);
                starts = vec![(of_start, problem.filter(|_| is_comparable).and_then(|_| measure_at_start(&setting)))];
            }
            row.start.clone_from(&starts[0].1);
            let is_infinite = bound.is_infinite() && bound.surely_positive();
            if !is_infinite && !row.start.as_ref().is_some_and(|start| start.surely_at_most(&bound)) {
                continue;
            }
            let is_first = setting.determines(&over.first)
                && setting.evaluate(&over.first, Precision::BASE).is_ok_and(|first| first.is(0));
            let known = searched.iter().find(|(key, _)| *key == of_search).map(|(_, bites)| bites.clone());
            let bites = match (known, problem.zip(row.start.as_ref())) {
                (Some(bites), _) => bites,
                (None, Some((problem, start))) if searched.len() < MOST_SEARCHES => {
                    searched.push((of_search, row.bites(problem, start)));
                    searched[searched.len() - 1].1.clone()
                }
                _ => Bites::Unknown,
            };
            row.vacuity =
                Some(Vacuity { is_total: is_infinite || (over.reduction == Reduction::Min && is_first), bites });
        }
    }
}
