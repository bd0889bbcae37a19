//! `compute`: what theorems promise at given values.

use std::num::NonZeroU16;
use std::path::PathBuf;

use rayon::prelude::*;
use rug::Rational;

use super::choice::{Choice, Chosen, borrowed, tell_apart, twin};
use super::problem::{self, NamedProblem};
use super::request::{check_range, on_threads};
use super::results::{Computed, Status};
use super::selection::Selection;
use crate::analysis::{BoundCurve, ComputeRow, Curves, Overview};
use crate::bounds::{Computation, Origin, Setting};
use crate::error::{Error, Result};
use crate::estimate::{MEASURED, Saved};
use crate::exact::{DIGITS, Decimal, Side, parse_number};
use crate::formula::Builtin;
use crate::problem::{Problem, REGULARIZER_NOT_ASSUMED, Standing};
use crate::theorem::{Symbol, Theorem, builtin};

pub(crate) const MAX_DIGITS: u32 = 1000;
/// The theorems of a request that names none.
const USUAL: [&str; 4] = ["3.1", "3.2", "2.1", "2.2"];

/// The request of [`compute`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compute {
    /// The theorems, by default 3.1, 3.2, 2.1 and 2.2, and their values. With nothing at all, values are examples.
    pub selection: Selection,
    /// A problem that supplies the constants. Parameters that are not given then come from a theorem's first check.
    pub problem: Option<problem::Problem>,
    /// Files of constants that `estimate --out` saved.
    pub constants: Vec<PathBuf>,
    /// Find the least `T` whose bound is at most this number, which is read exactly: `"0.01"` or `"1/3"`. Several
    /// theorems are then ranked.
    pub target: Option<String>,
    /// The significant digits to work results out to, from 1 to 1000. They always have at least 17.
    pub digits: Option<u32>,
    /// The threads to use, by default one for each core. The results do not depend on it.
    pub threads: Option<NonZeroU16>,
}

/// Works out each theorem's conditions, admissible step sizes, best step and bound, exactly. Nothing is run.
///
/// Given only some values, it finds what they determine. It is an error if that is nothing.
///
/// ```
/// use boundcheck::api::{self, Compute, Selection};
///
/// let selection = Selection::of("3.1").value("L1", 1).value("c1", 0.9).value("eta", 1);
/// let promise = &api::compute(&Compute::new(selection))?.results[0];
/// let limit = promise.tune.as_ref().and_then(|tuning| tuning.max.as_ref()).unwrap();
/// assert_eq!(limit.to_string(), "0.225");
/// assert_eq!(promise.missing, ["Delta", "L0", "c2", "T"]);
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn compute(request: &Compute) -> Result<Computed> {
    on_threads(request.threads, || {
        let plan = request.plan()?;
        let run = plan.run()?;
        Ok(Computed::of(&run.rows, &run.overview, run.status))
    })
}

pub(crate) struct ComputePlan<'a> {
    request: &'a Compute,
    chosen: Chosen,
    pub problem: Option<NamedProblem>,
    target: Option<Rational>,
}

pub(crate) struct ComputeRun<'a> {
    pub rows: Vec<ComputeRow<'a>>,
    pub overview: Overview<'a>,
    problem: Option<Problem>,
    pub status: Status,
}

impl ComputeRun<'_> {
    pub fn curves(&self) -> Curves<BoundCurve<'_>> {
        BoundCurve::all(&self.rows, self.problem.as_ref())
    }
}

impl Compute {
    /// A request for these theorems and values, with no problem and no target.
    pub fn new(selection: Selection) -> Self {
        Self { selection, problem: None, constants: Vec::new(), target: None, digits: None, threads: None }
    }

    pub(crate) fn plan(&self) -> Result<ComputePlan<'_>> {
        check_range("digits", self.digits, 1..=MAX_DIGITS)?;
        let target = self.target.as_deref().map(parse_number).transpose().map_err(Error::new)?;
        let problem = self.problem.as_ref().map(problem::Problem::read).transpose()?;
        let chosen = Chosen::load(&self.selection, || USUAL.into_iter().map(builtin).collect())?;
        Ok(ComputePlan { request: self, chosen, problem, target })
    }
}

/// Short values for a theorem's symbols, from its first check.
fn examples(theorem: &Theorem) -> Vec<(usize, Rational)> {
    let Some(check) = theorem.checks.first() else { return Vec::new() };
    let mut setting = Setting::new(theorem, None);
    check.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), Origin::Given));
    check.problem.iter().flat_map(Problem::new).for_each(|problem| _ = problem.supply(&mut setting));
    let shortened = |(index, symbol): (usize, &Symbol)| {
        let value = setting.get(index)?;
        let side = symbol.safe.filter(|_| !value.is_integer());
        Some((index, side.map_or(Some(value.clone()), |side| Decimal::of_rational(value, 3, side).to_rational())?))
    };
    theorem.symbols.iter().enumerate().filter_map(shortened).collect()
}

/// How to come by the values that a theorem lacks, a sentence each. No value is suggested, as none suits every problem.
fn ways_to_get(theorem: &Theorem, lacking: &[usize], has_a_problem: bool) -> Vec<String> {
    let (constants, parameters): (Vec<&Symbol>, Vec<&Symbol>) =
        lacking.iter().map(|&symbol| &theorem.symbols[symbol]).partition(|symbol| symbol.is_constant());
    let named = |symbols: &[&Symbol]| {
        let name = |own: &&Symbol| match own.about.is_empty() {
            true => own.name.clone(),
            false => format!("{} ({})", own.name, own.about),
        };
        Vec::from_iter(symbols.iter().map(name)).join(", ")
    };
    let mut ways = Vec::new();
    if !parameters.is_empty() {
        let has_steps = parameters.iter().any(|symbol| symbol.name == "T");
        let or_else = if has_steps { " In place of T, --target BOUND finds the T that a bound takes." } else { "" };
        ways.push(format!("Yours to choose, as NAME=VALUE: {}.{or_else}", named(&parameters)));
    }
    if !constants.is_empty() {
        ways.push(format!("Constants of your problem: {}.", named(&constants)));
        ways.push(match has_a_problem {
            true => "This problem does not settle them, so give them as NAME=VALUE.".to_owned(),
            false => "Give them as NAME=VALUE, or get them from --data FILE --loss NAME or --problem FILE.".to_owned(),
        });
        let measurable = Vec::from_iter(constants.iter().map(|own| &*own.name).filter(|name| MEASURED.contains(name)));
        let how = format!("`boundcheck estimate --out FILE` measures {} for --constants FILE.", measurable.join(", "));
        ways.extend((!measurable.is_empty()).then_some(how));
    }
    ways
}

fn determines_something(computation: &Computation) -> bool {
    let Computation { tuning, values, conditions, lacking, .. } = computation;
    tuning.is_some()
        || !values.is_empty()
        || lacking.is_empty()
        || conditions.iter().any(|condition| condition.holds.is_some())
}

impl ComputePlan<'_> {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let of_problem = self.problem.iter().flat_map(|problem| &problem.files);
        self.chosen.files().chain(of_problem.chain(&self.request.constants).cloned()).collect()
    }

    pub fn run(&self) -> Result<ComputeRun<'_>> {
        let Compute { selection, constants, .. } = self.request;
        let problem = self.problem.as_ref().map(|named| Problem::new(&named.spec)).transpose()?;
        let saved = Saved::load(constants)?;
        let (mut rows, mut misses) = (Vec::new(), Vec::new());
        for theorem in &self.chosen.theorems {
            let found = match selection.is_empty() && problem.is_none() && constants.is_empty() {
                true => vec![self.example_row(theorem)],
                false => {
                    let choices = self.chosen.open_choices(theorem)?;
                    choices.par_iter().map(|choice| self.row(theorem, choice, problem.as_ref(), &saved)).collect()
                }
            };
            for row in found {
                let (row, miss) = row.map_err(|error| error.within(theorem.id()))?;
                misses.extend(miss.map(|error| error.within(theorem.id())));
                rows.push(row);
            }
        }
        if misses.len() == rows.len() {
            return Err(misses.swap_remove(0));
        }
        if !rows.iter().any(|row| determines_something(&row.computation)) {
            return Err(self.nothing_determined(&rows[0]));
        }
        let inadmissible = rows.iter().any(|row| row.computation.admissible == Some(false));
        let status = if inadmissible { Status::NotApplicable } else { Status::Fine };
        ComputeRow::compare_with_start(&mut rows, problem.as_ref());
        let named = problem.as_ref().zip(self.problem.as_ref().map(|named| &*named.name));
        let overview = Overview::of_computations(&rows, named, self.target.as_ref());
        Ok(ComputeRun { overview, rows, problem, status })
    }

    fn nothing_determined(&self, ComputeRow { theorem, computation, advice, notes, .. }: &ComputeRow<'_>) -> Error {
        let names: Vec<&str> = computation.lacking.iter().map(|&symbol| &*theorem.symbols[symbol].name).collect();
        let lead = match self.chosen.has_values() || !self.request.constants.is_empty() {
            true => "these values determine nothing",
            false => "no values are given",
        };
        let message = format!("{lead}: {} needs {}. {}", theorem.id(), names.join(", "), notes.join(" "));
        Error::new(message.trim_end()).with_help(advice.join("\n"))
    }

    /// Gives the formulas of a choice their values, with all that the row will have before a target or tuning.
    fn evaluated(
        &self,
        theorem: &Theorem,
        choice: &Choice,
        problem: Option<&Problem>,
        saved: &Saved,
    ) -> Result<Choice> {
        let mut blank = Setting::new(theorem, problem.map(|problem| problem as _));
        let lent = problem.map(|_| borrowed(theorem, choice)).unwrap_or_default().into_iter();
        let lent = lent.filter(|(symbol, _)| self.target.is_none() || theorem.symbols[*symbol].name != "T");
        lent.for_each(|(symbol, value)| blank.set(symbol, value, Origin::FirstCheck));
        choice.evaluated(&blank, |setting| {
            problem.iter().for_each(|problem| _ = problem.supply(setting));
            saved.supply(setting).map(drop)
        })
    }

    /// Sets T for the target. The error, if it cannot be reached, is to leave the other rows standing.
    fn aim(&self, setting: &mut Setting<'_>, target: &Rational) -> Option<Error> {
        setting.theorem.symbol("T").into_iter().for_each(|steps| setting.unset(steps));
        if self.chosen.theorems.len() > 1 { setting.aim_at(target) } else { setting.reach_target(target) }.err()
    }

    /// A row, with the error that says why it misses the target.
    fn row<'a>(
        &self,
        theorem: &'a Theorem,
        choice: &Choice,
        problem: Option<&Problem>,
        saved: &Saved,
    ) -> Result<(ComputeRow<'a>, Option<Error>)> {
        crate::host::stop_if_interrupted();
        let choice = &self.evaluated(theorem, choice, problem, saved)?;
        let mut setting = Setting::new(theorem, problem.map(|problem| problem as _));
        choice.values.iter().for_each(|(symbol, value)| setting.set(*symbol, value.clone(), Origin::Given));
        setting.given_dimension = choice.dimension;
        let (mut notes, mut refuted) = (Vec::new(), false);
        let has_dimension = |bound| theorem.program.uses(bound).has(Builtin::Dimension);
        if setting.dimension().is_none() && theorem.claim.bound.as_ref().is_some_and(has_dimension) {
            notes.push("The bound depends on the dimension: give d=N.".to_owned());
        }
        if let Some(problem) = problem {
            borrowed(theorem, choice)
                .into_iter()
                .for_each(|(symbol, value)| setting.set(symbol, value, Origin::FirstCheck));
            notes.extend_from_slice(problem.notes());
            refuted = problem.has_a_regularizer_beyond(theorem);
            notes.extend(refuted.then(|| format!("It does not apply: {REGULARIZER_NOT_ASSUMED}.")));
            for (hypothesis, standing) in theorem.hypotheses.iter().zip(problem.supply(&mut setting).standings) {
                match standing {
                    Standing::Proved => {}
                    Standing::Open => notes
                        .push(format!("The assumption {} is not proved here; `verify` audits it.", hypothesis.name)),
                    Standing::Refuted(reason) => {
                        notes.push(format!("The assumption {} fails: {reason}.", hypothesis.name));
                        refuted = true;
                    }
                }
            }
        }
        let (overridden, mut miss) = (saved.overridden(&setting), None);
        let failures = saved.supply(&mut setting)?;
        refuted |= !failures.is_empty();
        notes.extend(failures.iter().map(|failure| format!("The assumption {failure}.")));
        if let Some(target) = self.target.as_ref().filter(|_| !refuted) {
            if choice.values.iter().any(|(symbol, _)| theorem.symbols[*symbol].name == "T") {
                return Err(Error::new("--target finds T, so leave T out"));
            }
            miss = self.aim(&mut setting, target);
        }
        let mut computation = setting.compute(self.request.digits.unwrap_or(0).max(DIGITS))?;
        if refuted {
            (computation.admissible, computation.bound, computation.lacking) = (Some(false), None, Vec::new());
        }
        notes.extend(theorem.claim.order.as_ref().filter(|_| determines_something(&computation)).map(|order| {
            match order.hides_logarithms {
                true => "The constant C and the logarithms that Olog(..) hides are taken as 1.".to_owned(),
                false => "The constant C that O(..) hides is taken as 1.".to_owned(),
            }
        }));
        let confusable = computation.lacking.iter().filter_map(|&symbol| Some([symbol, twin(theorem, symbol)?]));
        notes.extend(confusable.take(1).map(|symbols| format!("Mind the case: {}.", tell_apart(theorem, symbols))));
        let is_wanted = |symbol: &usize| self.target.is_none() || theorem.symbols[*symbol].name != "T";
        let wanted = Vec::from_iter(computation.lacking.iter().copied().filter(is_wanted));
        let row = ComputeRow {
            theorem,
            computation,
            dimension: choice.dimension,
            swept: choice.swept.clone(),
            refuted,
            example: None,
            advice: ways_to_get(theorem, &wanted, problem.is_some()),
            notes,
            formulas: choice.formula_texts(theorem),
            overridden,
            missed: miss.as_ref().map(|error| error.message().to_owned()),
            start: None,
            vacuity: None,
        };
        Ok((row, miss))
    }

    fn example_row<'a>(&self, theorem: &'a Theorem) -> Result<(ComputeRow<'a>, Option<Error>)> {
        let mut values = examples(theorem);
        values.retain(|(symbol, _)| self.target.is_none() || theorem.symbols[*symbol].name != "T");
        let word = |(symbol, value): &(usize, Rational)| {
            format!(" {}={}", theorem.symbols[*symbol].name, Decimal::of_rational(value, DIGITS, Side::Nearest))
        };
        let name = theorem.spec.aliases.first().unwrap_or(&theorem.spec.id);
        let command = format!("boundcheck compute {name}{}", values.iter().map(word).collect::<String>());
        let choice = Choice {
            values: values.into_iter().map(|(symbol, value)| (symbol, vec![value])).collect(),
            ..Choice::default()
        };
        let (row, miss) = self.row(theorem, &choice, None, &Saved::default())?;
        Ok((ComputeRow { example: Some(command), ..row }, miss))
    }
}
