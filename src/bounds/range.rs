//! The values of the tuned parameter that meet a theorem's conditions.
//!
//! Conditions are arbitrary formulas, so the limits are found by search: each comparison is scanned over all orders
//! of magnitude, and each change of its truth is narrowed by exact bisection. Enclosures then show that the truth does
//! not change between the points that were tried, and where they cannot, more points are tried. A limit is reported
//! as the outermost value that was itself found admissible, so rounding it inward can never leave the range.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::Excluded;

use rug::Rational;

use super::axis::{Axis, Irrational, borders_zero, root_between};
use super::enclosure::{Enclosure, all_hold};
use super::minimum::Curve;
use super::spans::{Spans, magnitude};
use super::{Origin, Setting};
use crate::error::Result;
use crate::exact::{Decimal, Side, simplest_between};
use crate::formula::Term;

/// Of one comparison, the scan narrows this many limits, those nearest to 1 first. The rest come out of the budget.
const SCANNED_EDGES: usize = 12;
/// What narrowing one limit costs, in spans.
const EDGE_COST: usize = 20;
/// Conditions that cannot be enclosed are sampled on the budget of a formula of this many operations.
const SAMPLED_SIZE: usize = 400;

/// An interval of admissible values, as the points of it that were tried, in order.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub points: Vec<Rational>,
    /// Whether a condition ends it below, and above. If none does, it runs to the end of the parameter's type.
    pub limited: [bool; 2],
    /// The points at which the two sides of a comparison are exactly equal.
    roots: BTreeSet<Rational>,
    /// The only value in it, if that is irrational.
    pub irrational: Option<Irrational>,
    /// Whether it was shown to have no gap, and to end where it does.
    pub settled: bool,
}

impl Piece {
    pub fn spans(&self, value: &Rational) -> bool {
        self.points.first() <= Some(value) && Some(value) <= self.points.last()
    }

    /// An end as a value to use: itself if the limit is attained there, and otherwise a decimal just inside.
    pub fn usable(&self, end: &Rational, upper: bool, digits: u32) -> Rational {
        let inside = Decimal::of_rational(end, digits, if upper { Side::Down } else { Side::Up }).to_rational();
        inside
            .filter(|inside| !self.roots.contains(end) && !end.is_integer() && self.spans(inside))
            .unwrap_or(end.clone())
    }

    pub fn limit(&self, upper: bool) -> Option<&Rational> {
        if upper { self.points.last() } else { self.points.first() }.filter(|_| self.limited[usize::from(upper)])
    }
}

pub(super) struct Range {
    pub pieces: Vec<Piece>,
    /// Whether it was shown that no piece and no gap is missing.
    pub complete: bool,
}

struct Search<'a> {
    axis: &'a Axis<'a>,
    conditions: &'a [&'a Term],
    comparisons: Vec<Term>,
    /// Whether each point that was tried is admissible.
    tried: BTreeMap<Rational, bool>,
    roots: BTreeSet<Rational>,
    irrationals: Vec<Irrational>,
    /// The spans for which the budget did not suffice.
    unsettled: Vec<(Rational, Rational)>,
    complete: bool,
}

impl Setting<'_> {
    pub(super) fn all_hold(&self, conditions: &[&Term]) -> Result<bool> {
        conditions.iter().try_fold(true, |all, condition| Ok(all && self.holds(condition)?))
    }
}

impl Axis<'_> {
    /// `hints` are further points to try.
    pub fn range(&self, conditions: &[&Term], hints: &[Rational]) -> Result<Range> {
        let comparisons = self.comparisons(conditions);
        let (tried, roots, irrationals, unsettled) = Default::default();
        let mut search =
            Search { axis: self, conditions, comparisons, tried, roots, irrationals, unsettled, complete: true };
        search.scan(hints)?;
        search.subdivide()?;
        Ok(Range { pieces: search.pieces(), complete: search.complete })
    }
}

impl Search<'_> {
    fn try_points(&mut self, points: impl IntoIterator<Item = Rational>) -> Result<()> {
        for point in points {
            if self.axis.domain.contains(&point) && !self.tried.contains_key(&point) {
                let admissible = self.axis.at(&point).all_hold(self.conditions)?;
                self.tried.insert(point, admissible);
            }
        }
        Ok(())
    }

    fn scan(&mut self, hints: &[Rational]) -> Result<()> {
        let (axis, mut points) = (self.axis, self.axis.grid());
        points.extend(hints.iter().cloned());
        for comparison in &self.comparisons {
            let mut scan: Vec<Rational> = points.iter().cloned().collect();
            let truths = |scan: &[Rational]| {
                scan.iter().map(|value| axis.at(value).holds(comparison)).collect::<Result<Vec<_>>>()
            };
            let mut found = truths(&scan)?;
            if !found.contains(&true) {
                // It may still hold on a stretch between two points of the scan.
                let gap = |value: &Rational, precision| axis.gap(comparison, value, precision);
                points.extend(Curve::new(axis, &gap).least(&scan)?);
                scan = points.iter().cloned().collect();
                found = truths(&scan)?;
            }
            let mut changes: Vec<usize> = (1..scan.len()).filter(|&index| found[index - 1] != found[index]).collect();
            changes.sort_by_key(|&index| magnitude(&scan[index]).unsigned_abs());
            for index in changes.into_iter().take(SCANNED_EDGES) {
                let edge = axis.edge(comparison, scan[index - 1].clone(), scan[index].clone())?;
                self.roots.extend(edge.get(2).cloned());
                points.extend(edge.into_iter().filter(|value| axis.domain.contains(value)));
            }
        }
        self.try_points(points)
    }

    /// The points that were tried, in runs of equal truth.
    fn runs(&self) -> Vec<(bool, Vec<&Rational>)> {
        let tried: Vec<(&Rational, &bool)> = self.tried.iter().collect();
        tried
            .chunk_by(|a, b| a.1 == b.1)
            .map(|run| (*run[0].1, run.iter().map(|(point, _)| *point).collect()))
            .collect()
    }

    /// Splits every span on which the conditions are not shown to keep their truth.
    fn subdivide(&mut self) -> Result<()> {
        let axis = self.axis;
        let enclosure = Enclosure::new(axis.setting, axis.symbol, self.conditions, axis.precision(), false);
        let ends: Vec<&Rational> = self.runs().iter().flat_map(|(_, run)| [run[0], run[run.len() - 1]]).collect();
        let mut limits: Vec<&Rational> = ends[1..ends.len() - 1].to_vec();
        limits.retain(|limit| !borders_zero(limit));
        limits.sort_by_key(|limit| magnitude(limit).unsigned_abs());
        let limits = limits.into_iter().take(2 * SCANNED_EDGES);
        let mut spans = Spans::new(axis.effort.spans, enclosure.as_ref().map_or(SAMPLED_SIZE, Enclosure::size), limits);
        ends.windows(2).for_each(|pair| spans.push(pair[0], pair[1]));
        while let Some((from, to)) = spans.pop() {
            let is_open = self.tried[&from] != self.tried[&to]
                || enclosure.as_ref().is_none_or(|enclosure| all_hold(&enclosure.over(&from, &to)).is_none());
            if !is_open {
                continue;
            }
            if self.inside(&from, &to).is_empty() {
                let Some(middle) = axis.between(&from, &to, 0.5) else {
                    self.look_for_a_point(&from, &to)?;
                    continue;
                };
                if let Some(comparison) = self.changing(&from, &to)?.first() {
                    let edge = axis.edge(comparison, from.clone(), to.clone())?;
                    self.roots.extend(edge.get(2).cloned());
                    self.try_points(edge)?;
                    spans.spend(EDGE_COST);
                }
                self.try_points(self.inside(&from, &to).is_empty().then_some(middle))?;
            }
            let inside = self.inside(&from, &to);
            spans.push(&from, inside[inside.len() / 2]);
            spans.push(inside[inside.len() / 2], &to);
        }
        self.complete &= spans.is_complete();
        self.unsettled = spans.unsettled().cloned().collect();
        Ok(())
    }

    fn inside(&self, from: &Rational, to: &Rational) -> Vec<&Rational> {
        self.tried.range::<Rational, _>((Excluded(from), Excluded(to))).map(|(point, _)| point).collect()
    }

    /// The comparisons that hold at one of two points only.
    fn changing(&self, from: &Rational, to: &Rational) -> Result<Vec<Term>> {
        let mut changing = Vec::new();
        for comparison in &self.comparisons {
            if self.axis.at(from).holds(comparison)? != self.axis.at(to).holds(comparison)? {
                changing.push(comparison.clone());
            }
        }
        Ok(changing)
    }

    /// In a span that is too narrow to split, one value may still differ from both ends, as in `h^2 == 2`.
    fn look_for_a_point(&mut self, from: &Rational, to: &Rational) -> Result<()> {
        let (axis, admissible) = (self.axis, self.tried[from]);
        let is_explained = [from, to].iter().any(|end| end.is_zero() || self.roots.contains(end));
        if axis.domain.is_whole() || admissible != self.tried[to] || is_explained {
            return Ok(());
        }
        let simple = simplest_between(from, to);
        if axis.at(&simple).all_hold(self.conditions)? != admissible {
            self.roots.insert(simple.clone());
            return self.try_points([simple]);
        }
        if admissible || !axis.effort.irrational {
            return Ok(());
        }
        for comparison in self.changing(from, to)? {
            if let Some(root) = root_between(|value, precision| axis.gap(&comparison, value, precision), from, to)? {
                let mut setting = axis.setting.clone();
                setting.enclose(axis.symbol, &root, Origin::Given);
                if setting.all_hold(self.conditions)? {
                    self.tried.insert(root.near.clone(), true);
                    self.irrationals.push(root);
                }
                return Ok(());
            }
        }
        self.complete = false;
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece> {
        let runs = self.runs();
        let piece = |(index, (_, run)): (usize, &(bool, Vec<&Rational>))| Piece {
            points: run.iter().copied().cloned().collect(),
            limited: [index > 0, index + 1 < runs.len()],
            roots: self.roots.range::<Rational, _>(run[0]..=run[run.len() - 1]).cloned().collect(),
            irrational: self.irrationals.iter().find(|root| *run == [&root.near]).cloned(),
            settled: self.unsettled.iter().all(|(from, to)| to < run[0] || from > run[run.len() - 1]),
        };
        runs.iter().enumerate().filter(|(_, (admissible, _))| *admissible).map(piece).collect()
    }
}
