//! Several theorems on one problem: which promises most, and which method does best.
//!
//! A bound is ranked only against bounds on the very same quantity. Methods are ranked by f at their last iterate,
//! which all of them have, and only at equal numbers of steps.

use std::collections::BTreeSet;

use super::rows::ComputeRow;
use super::series::CheckRow;
use crate::bounds::{Binding, Setting};
use crate::exact::{Precision, Real};
use crate::formula::{Kind, Program, Term};
use crate::theorem::{Holds, Reduction, Theorem, Verdict};

pub(crate) struct Entry<'a> {
    pub theorem: &'a Theorem,
    /// Its id, with any values that are swept for it alone.
    pub name: String,
    /// The last step that the claim speaks of. In a step-count theorem, the number of steps that it promises.
    pub steps: Option<Real>,
    /// None unless the theorem applies and stands.
    pub bound: Option<Real>,
    pub measured: Option<Real>,
    /// The mean of f at the last step.
    pub f_end: Option<f64>,
    /// Equal for two claims exactly if they are about the same quantity, but for their range of steps.
    quantity: String,
}

/// An entry, with each symbol that is swept and its `NAME=VALUE`.
struct SweptEntry<'a, 'b> {
    entry: Entry<'a>,
    swept: &'b [(usize, String)],
}

/// Those of a group of comparable entries that none of the group beats.
pub(crate) struct Ranking {
    pub among: Vec<usize>,
    pub leaders: Vec<usize>,
}

pub(crate) struct Comparison<'a> {
    /// The problem, with any values that are swept.
    pub name: String,
    pub entries: Vec<Entry<'a>>,
}

/// A term with its definitions spelled out and its symbols replaced by their values, so that names do not matter.
pub(super) fn meaning(term: &Term, theorem: &Theorem, bindings: &[Binding]) -> String {
    let Program { defines, variables, .. } = &theorem.program;
    let head = match term.kind {
        Kind::Symbol(symbol) => {
            let name = &theorem.symbols[symbol].name;
            let binding = bindings.iter().find(|binding| binding.symbol.name == *name);
            binding.map_or(name.clone(), |binding| format!("{:?}", binding.value))
        }
        Kind::Variable(variable) if ["x", "k"].contains(&&*variables[variable]) => variables[variable].clone(),
        Kind::Define(index) if !defines[index].recursive => meaning(&defines[index].body, theorem, bindings),
        // Nothing is known of how another theorem's variables and recursions relate to this one's.
        Kind::Variable(_) | Kind::Define(_) => format!("{:?} of {:p}", term.kind, theorem),
        ref kind => format!("{kind:?}"),
    };
    let args: Vec<String> = term.args.iter().map(|arg| meaning(arg, theorem, bindings)).collect();
    if args.is_empty() { head } else { format!("{head}({})", args.join(",")) }
}

impl<'a> Entry<'a> {
    /// None for a lemma.
    fn new(theorem: &'a Theorem, bindings: &[Binding], bound: Option<Real>) -> Option<Self> {
        let (claim, over) = (&theorem.claim, theorem.claim.over.as_ref()?);
        let setting = Setting::restored(theorem, None, bindings);
        let value = |term: &Term| setting.determines(term).then(|| setting.evaluate(term, Precision::BASE).ok())?;
        let sense = match &claim.holds {
            Holds::Always => "always".to_owned(),
            Holds::AtEachStep if claim.is_stepwise() => "at each step".to_owned(),
            Holds::InExpectation | Holds::AtEachStep => "in expectation".to_owned(),
            Holds::WithProbability(term) => format!("{:?}", value(term)),
        };
        let start = Some(&over.first).filter(|_| over.reduction != Reduction::At).and_then(value);
        let target = claim.bound.as_ref().filter(|_| theorem.counts_steps()).map(value);
        let measure = meaning(&claim.measure, theorem, bindings);
        let quantity = format!("{measure} {} {start:?} {sense} {target:?}", over.reduction.name());
        let steps = value(theorem.defined_steps().filter(|_| theorem.counts_steps()).unwrap_or(&over.last));
        Some(Self { theorem, name: theorem.id().to_owned(), steps, bound, measured: None, f_end: None, quantity })
    }

    /// The number that is ranked: the bound, or the steps that a step-count theorem asks for. A bound with an unknown
    /// constant promises no number.
    pub fn promise(&self) -> Option<&Real> {
        let bound = self.bound.as_ref().filter(|_| self.theorem.claim.order.is_none())?;
        if self.theorem.counts_steps() { self.steps.as_ref() } else { Some(bound) }
    }

    fn runs_as_long_as(&self, other: &Self) -> bool {
        self.steps.is_some() && self.steps == other.steps
    }
}

impl<'a> Comparison<'a> {
    /// Entries on one problem, each with its swept values. Values that all theorems sweep make a comparison each, and
    /// the others make several entries of one theorem.
    fn all(problem: &str, entries: Vec<SweptEntry<'a, '_>>) -> Vec<Self> {
        let by_theorem = entries.chunk_by(|a, b| std::ptr::eq(a.entry.theorem, b.entry.theorem));
        let sweeps: Vec<BTreeSet<&String>> =
            by_theorem.map(|own| own.iter().flat_map(|one| one.swept).map(|(_, word)| word).collect()).collect();
        let mut comparisons: Vec<Self> = Vec::new();
        for SweptEntry { mut entry, swept } in entries.into_iter().filter(|_| sweeps.len() > 1) {
            let mut name = problem.to_owned();
            for (_, word) in swept {
                let is_shared = sweeps.iter().all(|words| words.contains(word));
                *if is_shared { &mut name } else { &mut entry.name } += &format!(", {word}");
            }
            match comparisons.iter_mut().find(|comparison| comparison.name == name) {
                Some(comparison) => comparison.entries.push(entry),
                None => comparisons.push(Self { name, entries: vec![entry] }),
            }
        }
        comparisons
    }

    /// The rows must all be on one problem.
    pub fn of_rows(rows: &[CheckRow<'a>]) -> Vec<Self> {
        let entry = |&CheckRow { job, outcome }: &CheckRow<'a>| {
            let stands = !matches!(outcome.verdict(), Verdict::NotApplicable | Verdict::Violated);
            let entry = Entry::new(&job.theorem, &outcome.bindings, outcome.claim.bound.clone().filter(|_| stands))?;
            let f_end = outcome.progress.map(|(_, end)| end).filter(|_| !job.theorem.counts_steps());
            let entry = Entry { measured: outcome.claim.measured.clone(), f_end, ..entry };
            Some(SweptEntry { entry, swept: &job.swept })
        };
        Self::all(rows.first().map_or("", |row| &row.job.listed.1), rows.iter().filter_map(entry).collect())
    }

    pub fn of_computations(rows: &[ComputeRow<'a>], problem: &str) -> Vec<Self> {
        let entries = rows.iter().filter_map(|ComputeRow { theorem, computation, swept, .. }| {
            Some(SweptEntry { entry: Entry::new(theorem, &computation.bindings, computation.bound.clone())?, swept })
        });
        Self::all(problem, entries.collect())
    }

    /// Groups the entries that have a score, and finds the least in each group of two or more.
    fn rankings(
        &self,
        score: impl Fn(&Entry<'_>) -> Option<Real>,
        is_comparable: impl Fn(&Entry<'_>, &Entry<'_>) -> bool,
    ) -> Vec<Ranking> {
        let mut groups: Vec<Vec<(usize, Real)>> = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let Some(score) = score(entry).filter(|score| !score.is_undefined()) else { continue };
            match groups.iter_mut().find(|group| is_comparable(&self.entries[group[0].0], entry)) {
                Some(group) => group.push((index, score)),
                None => groups.push(vec![(index, score)]),
            }
        }
        let rank = |group: &Vec<(usize, Real)>| {
            let leads = |(_, own): &&(usize, Real)| !group.iter().any(|(_, other)| other.surely_below(own));
            let leaders = group.iter().filter(leads).map(|(index, _)| *index).collect();
            Ranking { among: group.iter().map(|(index, _)| *index).collect(), leaders }
        };
        groups.iter().filter(|group| group.len() > 1).map(rank).collect()
    }

    pub fn promises(&self) -> Vec<Ranking> {
        self.rankings(
            |entry| entry.promise().cloned(),
            |a, b| a.quantity == b.quantity && (a.theorem.counts_steps() || a.runs_as_long_as(b)),
        )
    }

    /// Values of f that agree to twelve digits are a tie: the rest is rounding.
    pub fn methods(&self) -> Vec<Ranking> {
        let blurred = |f: f64| match f.is_finite() {
            true => Real::between(f - 1e-12 * f.abs(), f + 1e-12 * f.abs()),
            false => Real::infinity(),
        };
        self.rankings(|entry| entry.f_end.map(blurred), |a, b| a.runs_as_long_as(b))
    }
}
