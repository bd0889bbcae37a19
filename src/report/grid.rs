//! Two swept symbols as one table, with a row for each value of the first and a column for each of the second.

use super::overview::Passage;
use super::sheet::{Cell, Sheet};
use super::terminal::glued;
use crate::analysis::{Grid, GridHeight};
use crate::exact::Side;

/// No more columns than this fit a terminal.
const MOST_COLUMNS: usize = 9;

impl Grid<'_> {
    pub(super) fn height_in_words(&self) -> &'static str {
        match self.height {
            GridHeight::Bound => "bound",
            GridHeight::Steps => "T",
            GridHeight::Measure => "measure",
            GridHeight::LastF => "last f",
            GridHeight::StepsNeeded => "steps needed",
        }
    }

    pub(super) fn title(&self) -> String {
        format!("{}{}", self.theorem.id(), self.check.iter().map(|check| format!(", {check}")).collect::<String>())
    }

    pub(super) fn place_in_words(&self, place: [usize; 2]) -> String {
        let value =
            |axis: usize| glued(&format!("{} = {}", self.axes[axis].name, self.axes[axis].values[place[axis]].1));
        format!("{}, {}", value(0), value(1))
    }

    fn side(&self) -> Side {
        if matches!(self.height, GridHeight::Measure | GridHeight::LastF) { Side::Nearest } else { Side::Up }
    }

    fn sheet(&self) -> Option<Sheet> {
        let across = [1, 0].into_iter().find(|&axis| self.axes[axis].values.len() <= MOST_COLUMNS)?;
        let (down, columns) = (&self.axes[1 - across], &self.axes[across]);
        let row = |(position, (_, label)): (usize, &(_, String))| {
            let cell = |(other, (_, name)): (usize, &(_, String))| {
                let own = if across == 1 { &self.cells[position][other] } else { &self.cells[other][position] };
                let text = own.height.as_ref().map(|height| height.rounded(3, self.side()));
                let text = match own.admissible {
                    Some(false) => text.map(|text| format!("({text})")),
                    Some(true) => text.or(Some("yes".to_owned())),
                    None => text.or(Some("?".to_owned())),
                };
                (name.clone(), Cell::number(text))
            };
            let first = (glued(&format!("{} by {}", down.name, columns.name)), Cell::Number(label.clone()));
            [first].into_iter().chain(columns.values.iter().enumerate().map(cell)).collect()
        };
        Some(Sheet(down.values.iter().enumerate().map(row).collect()))
    }

    /// How many pairs are admissible, and which does best.
    fn findings(&self) -> Vec<String> {
        let count = |admissible| self.all_cells().filter(|(_, cell)| cell.admissible == admissible).count();
        let total = self.all_cells().count();
        let mut sentences = vec![match (count(Some(true)), count(Some(false))) {
            (0, 0) => "The conditions lack values, so no pair is known to be admissible.".to_owned(),
            (0, all) if all == total => format!("The theorem applies at none of the {total} pairs."),
            (all, _) if all == total => format!("All {total} pairs meet the conditions."),
            (some, _) => {
                let is_shown =
                    self.all_cells().any(|(_, cell)| cell.admissible == Some(false) && cell.height.is_some());
                let others = if is_shown { "are in parentheses" } else { "show a dash" };
                format!("{some} of {total} pairs are admissible. The others {others}.")
            }
        }];
        let (admissible, any) = (self.least(true), self.least(false));
        let beyond = any.filter(|(_, least)| admissible.is_none_or(|(_, own)| least.surely_below(own)));
        for (found, which) in [(admissible, "admissible pair"), (beyond, "pair of all")] {
            sentences.extend(found.map(|(place, least)| {
                let is_outermost = |axis: usize| [0, self.axes[axis].values.len() - 1].contains(&place[axis]);
                let edge = if is_outermost(0) || is_outermost(1) { " That is at the edge of the sweep." } else { "" };
                let ties = self.all_cells().filter(|(_, cell)| cell.height.as_ref() == Some(least)).count() - 1;
                let edge = if ties > 0 { format!(" It ties with {ties} more.") } else { edge.to_owned() };
                let (place, least) = (self.place_in_words(place), least.rounded(4, self.side()));
                format!("The best {which} is {place}, with {} {least}.{edge}", self.height_in_words())
            }));
        }
        sentences.extend(self.caveat());
        sentences
    }

    /// That the heights are of different things, where a swept symbol is part of the measure.
    pub(super) fn caveat(&self) -> Option<String> {
        let is_in_the_measure =
            |name: &&String| self.theorem.symbol(name).is_some_and(|own| self.theorem.measure_uses(own));
        let name = self.axes.iter().map(|axis| &axis.name).find(is_in_the_measure).filter(|_| self.check.is_none())?;
        Some(format!(
            "The measure itself depends on {name}, so compare with care across {name}. `verify` compares by f."
        ))
    }

    pub(super) fn passage(&self) -> Passage {
        let [first, second] = self.axes.each_ref().map(|axis| &axis.name);
        let title = format!("{}: the {} over {first} and {second}", self.title(), self.height_in_words());
        Passage { title, table: self.sheet(), paragraphs: self.findings() }
    }
}
