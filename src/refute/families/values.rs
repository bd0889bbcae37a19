//! The values that genes give to a theorem's parameters, and to constants that are looser than the problem's own.

use super::Sketch;
use super::genes::Genes;
use super::sketch::Script;
use crate::bounds::Setting;
use crate::exact::Side;
use crate::instance::{Instance, Item};
use crate::refute::Search;
use crate::theorem::Domain;

impl Sketch {
    fn count(&self, search: &Search<'_>, symbol: usize, genes: &mut Genes<'_>) -> f64 {
        let is_the_length = search.theorem.symbols[symbol].name == "T";
        let usual = if is_the_length { self.most_steps } else { self.most_steps.clamp(2, 100) } as f64;
        let most = if is_the_length { self.most_steps as f64 * self.headroom } else { self.longest() as f64 };
        let least = if is_the_length { self.least_steps as f64 } else { 0.0 };
        (usual.sqrt() * genes.size()).round().max(least).min(most)
    }

    /// None leaves the constant to the problem.
    fn constant(
        &self,
        search: &Search<'_>,
        symbol: usize,
        proved: Option<&Setting<'_>>,
        genes: &mut Genes<'_>,
    ) -> Option<f64> {
        let own = &search.theorem.symbols[symbol];
        match own.domain {
            Domain::CountFromOne => None,
            // The problem proves its first constant for any order or exponent.
            Domain::Moment => Some(1.0 + genes.share()),
            Domain::UnitInterval => Some((genes.share() * 1.05 - 0.05).clamp(0.0, 1.0)),
            _ if !self.loose => None,
            _ => {
                let (size, proved) =
                    (genes.size(), proved.and_then(|setting| setting.get(symbol)).map(|own| own.to_f64()));
                match proved.filter(|_| size > 1.0)? {
                    0.0 => Some(size - 1.0),
                    proved => Some(if own.safe == Some(Side::Up) { proved * size } else { proved / size }),
                }
            }
        }
    }

    fn parameter(&self, search: &Search<'_>, symbol: usize, genes: &mut Genes<'_>) -> Item {
        Item::number(match search.theorem.symbols[symbol].domain {
            Domain::Vector => return Item::list(self.row(genes, |genes| genes.signed())),
            Domain::Count | Domain::CountFromOne => self.count(search, symbol, genes),
            Domain::Fraction | Domain::Share | Domain::UnitInterval => genes.fraction(),
            Domain::Moment => 1.0 + genes.fraction(),
            Domain::Real => genes.signed(),
            Domain::Nonnegative => (genes.size() - 1e-3).max(0.0),
            Domain::Positive => genes.size(),
        })
    }

    fn indices(&self) -> Vec<usize> {
        match &self.script {
            Script::None => Vec::new(),
            Script::Cycle(indices) => indices.clone(),
            Script::InOrder => (1..=self.components).collect(),
        }
    }

    /// The instance that these genes give, and how many of them it reads.
    pub fn instance(&self, search: &Search<'_>, genes: &[f64]) -> (Instance, usize) {
        let (theorem, mut genes) = (search.theorem, Genes::new(genes, self.signs, self.reach));
        let (problem, proved) = self.problem(search, &mut genes).unzip();
        let (mut instance, proved) =
            (Instance { problem, indices: self.indices(), ..search.blank(self.target) }, proved.flatten());
        for (index, symbol) in theorem.symbols.iter().enumerate().filter(|(index, _)| !search.is_fixed(*index)) {
            let value = match self.pinned {
                // Its gene is passed over, so that the others keep their places.
                Some((pinned, count)) if pinned == index => {
                    Some(Item::number(count as f64)).inspect(|_| _ = genes.plain())
                }
                _ if theorem.program.defaults[index].is_some() && (self.defaults || symbol.fixed) => None,
                _ if symbol.is_constant() => {
                    self.constant(search, index, proved.as_ref(), &mut genes).map(Item::number)
                }
                _ => Some(self.parameter(search, index, &mut genes)),
            };
            value.into_iter().for_each(|value| instance.set(index, value));
        }
        (instance, genes.used)
    }
}
