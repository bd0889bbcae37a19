//! The plot of a lemma, for `verify` and for `refute`.

use super::panel::{Panel, Shape, heights};
use crate::bounds::Section;
use crate::exact::Real;
use crate::report::statement::{claim, squeezed};
use crate::theorem::{Domain, Theorem};
use crate::verify::Outcome;

impl Panel {
    /// Both sides of a lemma, or of a line of its proof, around the outcome's values.
    pub(super) fn lemma(
        &mut self,
        theorem: &Theorem,
        outcome: &Outcome,
        line: Option<usize>,
        section: Option<&Section>,
    ) {
        let Some(section) = section else {
            return self.notes.push("It has no parameter to draw along.".to_owned());
        };
        let symbol = &theorem.symbols[section.symbol];
        let name = if symbol.domain == Domain::Vector { format!("{}[1]", symbol.name) } else { symbol.name.clone() };
        self.add("claimed to be larger", Shape::Promise(heights(section, 1)));
        self.add("claimed to be smaller", Shape::Curve(heights(section, 0)));
        self.shade("conditions fail", section);
        let here = if outcome.claim.runs > 1 { "worst sample" } else { "this instance" };
        if let Some(binding) = outcome.bindings.iter().find(|binding| binding.symbol.name == symbol.name) {
            self.add(here, Shape::Rule((&binding.value[0]).into()));
        }
        let mut sides = section.points.iter().flat_map(|point| &point.heights).filter(|own| own.is_bounded());
        self.logs = [section.geometric, section.geometric && sides.all(Real::surely_positive)];
        self.labels = [name, "the two sides".to_owned()];
        let inequality = line.map_or_else(|| claim(theorem), |line| squeezed(theorem.proof[line].1.source()));
        self.notes.push(format!("{inequality}, with all other values as in {}.", here.replace("worst", "the worst")));
    }
}
