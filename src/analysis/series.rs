//! Rows that belong together: one check of one theorem, along one swept symbol.

use std::collections::BTreeMap;

use crate::bounds::Setting;
use crate::exact::{Precision, Real};
use crate::theorem::Verdict;
use crate::verify::{Job, Outcome};

/// The share of its start at which f is cut off.
const FLOOR: f64 = 1e-16;

/// A job with what came of it.
#[derive(Clone, Copy)]
pub(crate) struct CheckRow<'a> {
    pub job: &'a Job,
    pub outcome: &'a Outcome,
}

pub(crate) struct Series<'a> {
    /// The check's name, with the other values that are swept.
    pub name: String,
    /// The symbol in which the rows differ. Without one there is a single row.
    pub along: Option<usize>,
    pub rows: Vec<CheckRow<'a>>,
}

impl<'a> CheckRow<'a> {
    pub fn zip(jobs: &'a [Job], outcomes: &'a [Outcome]) -> Vec<Self> {
        jobs.iter().zip(outcomes).map(|(job, outcome)| Self { job, outcome }).collect()
    }

    pub fn value(&self, symbol: usize) -> Option<&'a Real> {
        let name = &self.job.theorem.symbols[symbol].name;
        self.outcome.bindings.iter().find(|binding| binding.symbol.name == *name).map(|binding| &binding.value[0])
    }

    /// The row's place along a symbol. Where `T` is defined from that symbol, as in `2^n - 1`, it is `T`.
    pub fn place(&self, symbol: usize) -> Option<Real> {
        let theorem = &*self.job.theorem;
        match theorem.defined_steps().filter(|_| theorem.length() == Some(symbol)) {
            Some(steps) => {
                Setting::restored(theorem, None, &self.outcome.bindings).evaluate(steps, Precision::BASE).ok()
            }
            None => self.value(symbol).cloned(),
        }
    }

    /// What the runs gave: the measure, or in a step-count theorem the steps needed.
    pub fn result(&self) -> Option<&'a Real> {
        let claim = &self.outcome.claim;
        match self.job.theorem.counts_steps() {
            true => claim.needed.as_ref(),
            false => claim.detail.as_ref().map(|detail| &detail.measure).or(claim.measured.as_ref()),
        }
    }

    /// The same, unless rounding has swallowed it.
    pub fn resolved_result(&self) -> Option<&'a Real> {
        self.result().filter(|_| !self.outcome.claim.detail.as_ref().is_some_and(|detail| detail.is_swallowed))
    }

    /// The mean of f at the last step. Far below a positive start, where the rest may be rounding, it is cut off.
    pub fn last_f(&self) -> Option<f64> {
        let (start, end) = self.outcome.progress?;
        Some(if start > 0.0 && end >= 0.0 { end.max(FLOOR * start) } else { end })
    }

    /// What the theorem promises of that. It promises nothing where it does not apply.
    pub fn promise(&self) -> Option<&'a Real> {
        let claim = &self.outcome.claim;
        let promised = if self.job.theorem.counts_steps() { &claim.steps } else { &claim.bound };
        promised.as_ref().filter(|_| claim.verdict() != Verdict::NotApplicable)
    }
}

impl<'a> Series<'a> {
    /// Groups rows, each along the symbol that `along` picks for it, if that one is swept.
    pub fn of(rows: &[CheckRow<'a>], along: impl Fn(&Job) -> Option<usize>) -> Vec<Self> {
        let (mut all, mut positions) = (Vec::<Self>::new(), BTreeMap::new());
        for &row in rows {
            let job = row.job;
            let along = along(job).filter(|&symbol| job.sweeps(symbol));
            let others = job.swept.iter().filter(|(symbol, _)| Some(*symbol) != along).map(|(_, word)| &**word);
            let name = [&*job.listed.1].into_iter().chain(others).collect::<Vec<_>>().join(", ");
            let key = (std::ptr::from_ref(&*job.theorem), job.listed.0, name.clone());
            let position = *positions.entry(key).or_insert_with(|| {
                all.push(Self { name, along, rows: Vec::new() });
                all.len() - 1
            });
            all[position].rows.push(row);
        }
        for Self { along, rows, .. } in &mut all {
            let given = |row: &CheckRow<'_>| {
                row.job.check.values.iter().rev().find(|(symbol, _)| Some(*symbol) == *along).cloned()
            };
            rows.sort_by_cached_key(given);
            rows.dedup_by_key(|row| given(row));
        }
        all
    }
}
