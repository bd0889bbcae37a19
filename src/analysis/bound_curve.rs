//! What the plot of `compute` shows: the bound along the step, or along another symbol.

use std::collections::BTreeMap;

use rug::Rational;

use super::curve::{Curves, MOST_PANELS};
use super::rows::ComputeRow;
use crate::bounds::{Binding, Origin, Section, Setting};
use crate::exact::{DIGITS, Side};
use crate::problem::Problem;
use crate::theorem::Domain;

/// A curve reaches this many times beyond the limits, the best step and the given ones.
const MARGIN: f64 = 10.0;

/// One curve, for rows that differ only along it.
pub(crate) struct BoundCurve<'a> {
    /// The first of those rows.
    pub row: &'a ComputeRow<'a>,
    /// None if an assumption fails, or the bound depends on no parameter.
    pub along: Option<BoundSection<'a>>,
}

pub(crate) struct BoundSection<'a> {
    pub section: Section,
    /// Whether its height is the `T` that the theorem defines, and not the bound.
    pub is_of_steps: bool,
    /// Where the rows set the symbol.
    pub chosen: Vec<Rational>,
    /// The other values, apart from defaults.
    pub held: Vec<&'a Binding>,
}

impl<'a> ComputeRow<'a> {
    pub(super) fn setting<'b>(&self, problem: Option<&'b Problem>) -> Setting<'b>
    where
        'a: 'b,
    {
        let mut setting = Setting::restored(self.theorem, problem.map(|own| own as _), &self.computation.bindings);
        setting.given_dimension = self.dimension;
        setting
    }

    /// The tuned parameter. Without one, the length, or else a parameter that the bound depends on.
    fn abscissa(&self) -> Option<usize> {
        let (theorem, setting) = (self.theorem, self.setting(None));
        let is_number = |symbol: &usize| theorem.symbols[*symbol].domain != Domain::Vector;
        let used = setting.reach(setting.goal()?).into_iter().filter(is_number);
        let other =
            used.min_by_key(|&symbol| (Some(symbol) != theorem.length(), theorem.symbols[symbol].is_constant()));
        theorem.tune.or(other)
    }

    fn held(&self) -> Vec<&Binding> {
        let along = self.abscissa().map(|symbol| &self.theorem.symbols[symbol].name);
        let others = self.computation.bindings.iter().filter(|binding| Some(&binding.symbol.name) != along);
        others.filter(|binding| binding.origin != Origin::Default).collect()
    }
}

impl<'a> BoundCurve<'a> {
    /// `problem` is the one that the rows are on.
    pub fn all(rows: &'a [ComputeRow<'a>], problem: Option<&'a Problem>) -> Curves<Self> {
        let (mut groups, mut positions) = (Vec::<Vec<&ComputeRow<'a>>>::new(), BTreeMap::new());
        let digits = |binding: &'a Binding| {
            let entries = binding.value.iter().map(|entry| entry.rounded(DIGITS, Side::Nearest));
            (&binding.symbol.name, entries.collect::<Vec<_>>())
        };
        for row in rows {
            let key = (std::ptr::from_ref(row.theorem), row.held().into_iter().map(digits).collect::<Vec<_>>());
            let position = *positions.entry(key).or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), Vec::new());
            groups[position].push(row);
        }
        let curve = |rows: &Vec<&'a ComputeRow<'a>>| Self { row: rows[0], along: BoundSection::of(rows, problem) };
        Curves {
            shown: groups.iter().take(MOST_PANELS).map(curve).collect(),
            left_out: groups.len().saturating_sub(MOST_PANELS),
        }
    }
}

impl<'a> BoundSection<'a> {
    fn of(rows: &[&'a ComputeRow<'a>], problem: Option<&'a Problem>) -> Option<Self> {
        let first = rows[0];
        let (symbol, setting) = (first.abscissa().filter(|_| !first.refuted)?, first.setting(problem));
        let chosen = rows.iter().filter_map(|row| row.binding(symbol)).filter(|binding| binding.origin != Origin::Best);
        let chosen: Vec<Rational> = chosen.filter_map(|own| own.value[0].to_rational(DIGITS, Side::Nearest)).collect();
        let landmarks = first.computation.tuning.iter().flat_map(|tuning| [&tuning.min, &tuning.max, &tuning.best]);
        let anchors: Vec<Rational> = landmarks.flatten().chain(&chosen).cloned().collect();
        Some(Self {
            section: setting.section(symbol, &anchors, MARGIN, |at| at.goal_value().into_iter().collect()),
            is_of_steps: first
                .theorem
                .defined_steps()
                .zip(setting.goal())
                .is_some_and(|(steps, goal)| std::ptr::eq(steps, goal)),
            chosen,
            held: first.held(),
        })
    }
}
