//! Moves a candidate's parameters to the boundary of the conditions that they break, which is where errors live.

use rug::Rational;

use super::Search;
use super::score::FAR;
use crate::bounds::{Origin, Setting};
use crate::error::Result;
use crate::exact::{Decimal, Precision, Real, Side};
use crate::formula::{Kind, Operator, Term};
use crate::graph::Graph;
use crate::instance::{Instance, Item};
use crate::simulate::closeness;
use crate::theorem::Domain;

/// The single comparisons that a condition joins with `and`.
fn conjuncts(condition: &Term) -> Vec<&Term> {
    if condition.kind == Kind::Infix(Operator::And) {
        condition.args.iter().flat_map(conjuncts).collect()
    } else {
        vec![condition]
    }
}

pub(super) fn sides(setting: &Setting<'_>, condition: &Term) -> Result<[Real; 2]> {
    let sides = setting.lowering(&mut Graph::new(Precision::BASE)).sides(condition)?;
    Ok([sides.small, sides.large].map(|side| side.number().cloned().unwrap_or(Real::Undefined)))
}

impl Search<'_> {
    fn is_movable(&self, symbol: usize, instance: &Instance) -> bool {
        let own = &self.theorem.symbols[symbol];
        !self.is_fixed(symbol) && !own.is_constant() && own.domain != Domain::Vector && instance.value(symbol).is_some()
    }

    /// Loosens an inequality under `assume` whose sides have this ratio along the runs, by scaling a parameter that
    /// stands on one side alone. Says whether it has one.
    pub(super) fn loosen(&self, instance: &mut Instance, hypothesis: usize, closeness: f64) -> bool {
        let factor = closeness * (1.0 + 1e-7);
        let scaling = |comparison: &Term| {
            let [small, large] = match (&comparison.kind, &comparison.args[..]) {
                (Kind::Infix(Operator::AtMost | Operator::Less), [left, right]) => [left, right],
                (Kind::Infix(Operator::AtLeast | Operator::Greater), [left, right]) => [right, left],
                _ => return None,
            }
            .map(|side| self.theorem.program.uses(side).symbols);
            let raised = large.difference(&small).map(|&symbol| (symbol, factor));
            let lowered = small.difference(&large).map(|&symbol| (symbol, 1.0 / factor));
            raised.chain(lowered).find(|&(symbol, _)| {
                self.is_movable(symbol, instance) && !self.theorem.symbols[symbol].domain.is_whole()
            })
        };
        let found = conjuncts(&self.theorem.hypotheses[hypothesis].audits[0]).into_iter().find_map(scaling);
        let scaled = found.filter(|_| factor.is_finite()).and_then(|(symbol, factor)| {
            Some((symbol, Item::number(instance.value(symbol)?.rationals()?[0].to_f64() * factor)))
        });
        scaled.map(|(symbol, value)| instance.set(symbol, value)).is_some()
    }

    /// The conditions, which for a lemma include its own inequalities under `assume`.
    pub(super) fn conditions(&self) -> Vec<&Term> {
        let own = self.theorem.hypotheses.iter().filter(|own| own.assumption.is_none() && self.theorem.is_lemma());
        self.theorem.conditions.iter().chain(own.flat_map(|own| &own.audits)).flat_map(conjuncts).collect()
    }

    /// Returns by how much the conditions still fail.
    pub(super) fn meet_conditions(&self, instance: &mut Instance, setting: &mut Setting<'_>) -> Result<f64> {
        let (conditions, mut moved) = (self.conditions(), false);
        for condition in &conditions {
            if !setting.holds(condition)? {
                moved = true;
                let is_movable = |&symbol: &usize| self.is_movable(symbol, instance);
                let mut movable: Vec<usize> = setting.reach(condition).into_iter().filter(is_movable).collect();
                // The symbol that stands alone on one side goes first, and then the tuned one.
                movable.sort_by_key(|&symbol| {
                    (
                        condition.args.iter().all(|side| side.kind != Kind::Symbol(symbol)),
                        self.theorem.tune != Some(symbol),
                    )
                });
                if let Some((symbol, value)) =
                    movable.into_iter().find_map(|symbol| Some((symbol, boundary(setting, condition, symbol)?)))
                {
                    instance.set(symbol, Item::exactly(&value));
                    setting.set(symbol, vec![value], Origin::Given);
                }
            }
        }
        let mut distance = 0.0;
        for condition in conditions.iter().filter(|_| moved) {
            if !setting.holds(condition)? {
                let [small, large] = sides(setting, condition)?.map(|side| side.to_f64());
                distance += 1e-9 + closeness(small, large).ln().abs().min(FAR);
            }
        }
        Ok(distance)
    }
}

/// The value of a symbol that just meets a condition, if the condition is linear in it or in its reciprocal.
fn boundary(setting: &Setting<'_>, condition: &Term, symbol: usize) -> Option<Rational> {
    let (precision, domain, start) =
        (Precision::BASE, setting.theorem.symbols[symbol].domain, setting.get(symbol)?.clone());
    let at = |value: &Rational| setting.with(symbol, value, Origin::Given);
    let gap = |value: &Rational| {
        // An equation's two sides come as their distance and zero.
        let [small, large] = sides(&at(value), condition).ok()?;
        Some(small.minus(&large, precision))
    };
    let other: Rational = if start.is_zero() {
        Rational::from((1, 1_000_000))
    } else {
        start.clone() * Rational::from((1_000_001, 1_000_000))
    };
    let (here, there) = (gap(&start)?, gap(&other)?);
    let secant = |a: Real, b: Real| {
        a.times(&there, precision)
            .minus(&b.times(&here, precision), precision)
            .over(&there.minus(&here, precision), precision)
    };
    let reciprocal = |value: Real| Real::whole(1).over(&value, precision);
    let roots = [
        secant((&start).into(), (&other).into()),
        reciprocal(secant(reciprocal((&start).into()), reciprocal((&other).into()))),
    ];
    let near = |root: &Real| {
        let Some(middle) = root.to_rational(20, Side::Nearest) else { return Vec::new() };
        if domain.is_whole() {
            return vec![
                middle.clone().ceil(),
                middle.clone().floor(),
                middle.clone().floor() + 1u8,
                middle.ceil() - 1u8,
            ];
        }
        let is_short = middle.numer().significant_bits() + middle.denom().significant_bits() < 40
            || condition.kind == Kind::Infix(Operator::Equal);
        let nudged = |side, by: i32| {
            Decimal::of_rational(&(middle.clone() + middle.clone().abs() * by / 10i64.pow(13)), 12, side).to_rational()
        };
        is_short.then(|| middle.clone()).into_iter().chain(nudged(Side::Down, -1)).chain(nudged(Side::Up, 1)).collect()
    };
    roots.iter().flat_map(near).find(|value| domain.contains(value) && at(value).holds(condition).unwrap_or(false))
}
