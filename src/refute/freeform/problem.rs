//! A point of a free-form program, as an instance that `verify` can replay.

use rug::Rational;

use super::program::Program;
use crate::instance::{Instance, Item};
use crate::refute::Search;
use crate::theorem::Domain;

impl Program {
    /// The components' gradients at the minimizer. The last makes their sum zero, as they are written.
    fn pulls(&self, outputs: &[Vec<f64>]) -> Vec<Item> {
        let mut pulls =
            Vec::from_iter(outputs[self.pulls.start..self.pulls.end - 1].iter().map(|pull| Item::list(pull.clone())));
        let mut last = vec![Rational::new(); self.dimension];
        for pull in pulls.iter().filter_map(Item::rationals) {
            last.iter_mut().zip(pull).for_each(|(total, entry)| *total -= entry);
        }
        pulls.push(Item::of_value(&last, true));
        pulls
    }

    /// The keys of one component. `curvature` is the range of its curvature.
    fn component(
        &self,
        outputs: &[Vec<f64>],
        component: usize,
        curvature: &Item,
        pull: Item,
    ) -> Vec<(&'static str, Item)> {
        let class = &self.class;
        let column = |offset: usize, entry: fn(Vec<f64>) -> Item, at_minimizer: Item| {
            let own = self.queries.iter().filter(|query| query.component == component);
            let rows = own.map(|query| entry(outputs[query.output + offset].clone()));
            Item::List(rows.chain(class.has_minimizer.then_some(at_minimizer)).collect())
        };
        let mut keys = vec![
            ("family", Item::word("interpolated")),
            ("curvature", curvature.clone()),
            ("points", column(0, Item::list, Item::list(vec![0.0; self.dimension]))),
            ("gradients", column(1, Item::list, pull)),
            ("values", column(2, |value| Item::number(value[0]), Item::number(0.0))),
        ];
        keys.extend((!class.convex && (class.gap.is_some() || class.has_minimizer)).then(|| ("fstar", Item::word(0))));
        keys
    }

    pub fn instance(&self, search: &Search<'_>, unknowns: &[f64]) -> Instance {
        let (outputs, class, mut instance) = (self.evaluate(unknowns), &self.class, search.blank(self.target));
        for &(symbol, output) in &self.symbols {
            let is_vector = search.theorem.symbols[symbol].domain == Domain::Vector;
            instance.set(
                symbol,
                if is_vector { Item::list(outputs[output].clone()) } else { Item::number(outputs[output][0]) },
            );
        }
        self.counts.iter().for_each(|&(symbol, count)| instance.set(symbol, Item::number(count as f64)));
        if !search.theorem.needs_problem() {
            return instance;
        }
        // The problem must have the very numbers that the method uses.
        let stated = |group: &[usize]| group.first().and_then(|&symbol| instance.value(symbol).cloned());
        let most = stated(&class.smoothness).or(class.bend.map(|_| Item::number(outputs[self.curvature.end - 1][0])));
        let negated = most.as_ref().filter(|_| !class.convex).map(|most| Item::Number(format!("-{most}")));
        let curvature =
            Item::List([stated(&class.modulus).or(negated).unwrap_or(Item::word(0))].into_iter().chain(most).collect());
        let components = self.pulls(&outputs).into_iter().enumerate();
        let mut components =
            Vec::from_iter(components.map(|(own, pull)| self.component(&outputs, own, &curvature, pull)));
        let mut keys = match components.len() {
            1 => components.remove(0),
            _ => vec![
                ("family", Item::word("finite-sum")),
                ("components", Item::List(components.into_iter().map(Item::Map).collect())),
            ],
        };
        keys.push(("x0", Item::list(outputs[self.start].clone())));
        let sigma = stated(&class.deviation).filter(|_| self.is_noisy);
        keys.extend(sigma.map(|sigma| ("noise", Item::Map(vec![("kind", Item::word("two-point")), ("sigma", sigma)]))));
        Instance { problem: Some(Item::Map(keys)), ..instance }
    }
}
