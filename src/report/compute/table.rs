//! The results of `compute` in a terminal: a block for each theorem, or one line for each of many.

use super::values_by_origin;
use crate::analysis::{ComputeRow, Overview};
use crate::bounds::{Binding, Computation, Descent, Origin, Tuning};
use crate::exact::Side;
use crate::formula::Kind;
use crate::report::number::{faithful, tuned, value_of};
use crate::report::ranking::count;
use crate::report::sheet::{Cell, Sheet};
use crate::report::statement::{quantity, squeezed};
use crate::report::summary::tally;
use crate::report::terminal::glued;
use crate::report::{Format, Style};
use crate::theorem::Theorem;

/// The notes on the rows of one sweep, unless all detail was asked for.
const MOST_NOTES: usize = 6;

impl ComputeRow<'_> {
    /// The formulas that were given and are not swept, and the constants that were not used.
    fn inputs(&self, digits: u32) -> Vec<(String, String)> {
        let swept = self.theorem.names_of(&self.swept);
        let formulas = self.formulas.iter().filter(|(name, _)| !swept.contains(name));
        let formulas = formulas.map(|(name, text)| ("formula".to_owned(), format!("{name} = {text}")));
        formulas.chain(self.overridden_in_words(digits).map(|text| ("not used".to_owned(), text))).collect()
    }

    /// What became of it, in a word or two.
    fn standing(&self) -> &'static str {
        match (&self.vacuity, &self.computation) {
            _ if self.refuted => "not-applicable",
            (_, Computation { admissible: Some(false), .. }) => "inadmissible",
            _ if self.missed.is_some() => "with no T for the target",
            (Some(vacuity), _) if vacuity.is_total => "vacuous",
            (Some(_), _) => "no better than the start",
            (None, Computation { bound: Some(_), .. }) => "bounded",
            (None, _) => "without a bound",
        }
    }

    fn name(&self) -> String {
        Vec::from_iter([self.theorem.id()].into_iter().chain(self.swept.iter().map(|(_, word)| &**word))).join(", ")
    }

    fn line(&self, digits: u32) -> Vec<String> {
        let Computation { bound, tuning, lacking, .. } = &self.computation;
        let step = self.theorem.tune.and_then(|symbol| self.binding(symbol));
        let step = step.map(|own| format!("{} = {}", own.symbol.name, value_of(own, tuning.as_ref(), digits.min(4))));
        let needs = Vec::from_iter(lacking.iter().map(|&symbol| &*self.theorem.symbols[symbol].name)).join(", ");
        let numbers =
            [step, self.computation.steps().map(count), bound.as_ref().map(|own| faithful(own, digits, Side::Up))];
        let standing = if needs.is_empty() || self.missed.is_some() {
            self.standing().to_owned()
        } else {
            format!("needs {needs}")
        };
        [self.name()].into_iter().chain(numbers.map(|own| own.unwrap_or("-".to_owned()))).chain([standing]).collect()
    }

    /// What a line leaves unsaid: the values that nobody gave, and the notes.
    fn fine_print(&self) -> Vec<String> {
        let lent =
            Vec::from_iter(self.computation.bindings.iter().filter(|own| own.origin == Origin::FirstCheck).cloned());
        let lent =
            values_by_origin(&lent, None, 4).into_iter().map(|(_, values)| format!("From its first check: {values}."));
        let unused = self.overridden_in_words(4).map(|text| format!("Not used: {text}."));
        let rests_on = self.rests_on().map(|text| format!("It rests on {text}."));
        lent.chain(self.notes.iter().cloned())
            .chain(self.row_remarks(4))
            .chain(self.vacuity_in_words())
            .chain(unused)
            .chain(rests_on)
            .collect()
    }

    fn tuning_entries(&self, tuning: &Tuning, digits: u32) -> Vec<(String, String)> {
        let name = &tuning.name;
        let mut entries = vec![("admissible".to_owned(), tuning.range(digits))];
        if let Some(best) = &tuning.best {
            let value = tuned(best, tuning, digits);
            let mut limits = tuning.stretches.iter().flat_map(|stretch| [&stretch.min, &stretch.max]);
            let at_limit = limits.any(|limit| *limit == tuning.best);
            entries
                .push(("best".to_owned(), format!("{name} = {value}{}", if at_limit { ", at the limit" } else { "" })));
        } else if let Some(descent) = tuning.descent {
            let way = match descent {
                Descent::Upward => "grows",
                Descent::Downward => "shrinks",
                Descent::ToZero => "nears 0",
            };
            entries.push(("best".to_owned(), format!("none: the bound gets no worse as {name} {way}")));
        }
        entries
    }

    /// What the bound is on, with the definitions that this takes.
    fn subject(&self) -> Option<(String, String)> {
        let Theorem { spec, claim, .. } = self.theorem;
        let definitions = spec.define.0.iter().enumerate();
        let used = definitions.filter(|(index, _)| claim.measure.contains(&Kind::Define(*index)));
        let meanings: String = used.map(|(_, (name, body))| format!(", where {name} = {}", squeezed(body))).collect();
        self.computation.bound.as_ref().map(|_| ("bound on".to_owned(), quantity(self.theorem) + &meanings))
    }

    fn alone(&self, digits: u32, style: Style) -> String {
        let Computation { bindings, conditions, tuning, values, .. } = &self.computation;
        let mut entries = values_by_origin(bindings, tuning.as_ref(), digits);
        entries.retain(|(label, _)| label != "at its best");
        entries
            .iter_mut()
            .filter(|(label, _)| self.example.is_some() && label == "given")
            .for_each(|(label, _)| *label = "example".to_owned());
        entries.extend(self.inputs(digits));
        for condition in conditions {
            let truth = match condition.holds {
                Some(holds) => {
                    if holds {
                        ": holds"
                    } else {
                        ": FAILS"
                    }
                }
                None if condition.skipped => ": skipped",
                None => "",
            };
            entries.push(("condition".to_owned(), format!("{}{truth}", condition.text)));
        }
        entries.extend(tuning.iter().flat_map(|tuning| self.tuning_entries(tuning, digits)));
        entries.extend(values.iter().map(|(name, value)| (name.clone(), faithful(value, digits, Side::Up))));
        entries.push((
            "bound".to_owned(),
            self.bound_in_words(digits) + if self.is_vacuous() { " (vacuous)" } else { "" },
        ));
        entries.extend(self.subject());
        entries.extend(self.rests_on().map(|text| ("rests on".to_owned(), text)));
        style.listing(&entries)
    }
}

/// The rows of one theorem as a table of what varies, under the values that do not.
fn sweep(rows: &[ComputeRow<'_>], is_a_grid: bool, digits: u32, style: Style) -> String {
    let same = |binding: &Binding, row: &ComputeRow<'_>| {
        row.computation
            .bindings
            .iter()
            .any(|other| other.symbol.name == binding.symbol.name && other.value == binding.value)
    };
    let is_fixed = |binding: &Binding| rows.iter().all(|row| same(binding, row));
    let first = &rows[0].computation;
    let fixed: Vec<Binding> =
        first.bindings.iter().filter(|binding| is_fixed(binding) && binding.origin != Origin::Best).cloned().collect();
    let mut entries = values_by_origin(&fixed, first.tuning.as_ref(), digits);
    entries.extend(rows[0].inputs(digits));
    entries.extend(
        first
            .conditions
            .iter()
            .filter(|condition| !condition.skipped)
            .map(|condition| ("condition".to_owned(), condition.text.clone())),
    );
    entries.extend(rows.iter().find_map(ComputeRow::subject));
    entries.extend(rows[0].rests_on().map(|text| ("rests on".to_owned(), text)));
    if is_a_grid && !style.verbose {
        return style.listing(&entries);
    }
    let cells = |row: &ComputeRow<'_>| {
        let mut cells = row.cells(digits, true, |binding| !is_fixed(binding) && binding.origin != Origin::Best);
        cells.extend(row.vacuity.as_ref().map(|_| ("worth".to_owned(), Cell::Text(row.standing().to_owned()))));
        cells
    };
    let mut sheet = Sheet(rows.iter().map(cells).collect());
    // The named parts go first if the table is too wide.
    if sheet.header().len() * (digits as usize + 6) > style.width {
        let is_part =
            |name: &str| name != "T" && rows[0].theorem.program.defines.iter().any(|define| &*define.name == name);
        sheet.0.iter_mut().for_each(|row| row.retain(|(name, _)| !is_part(name)));
    }
    format!("{}\n{}", style.listing(&entries), sheet.for_terminal(Style { width: style.table_width, ..style }))
}

/// The notes of a sweep. One that all rows would have alike, or that their column shows, names no row.
fn notes_of_a_sweep(rows: &[ComputeRow<'_>], digits: u32, style: Style) -> Vec<String> {
    let mut notes: Vec<(String, Option<String>, usize)> = Vec::new();
    for row in rows {
        let at = glued(&Vec::from_iter(row.swept.iter().map(|(_, word)| &**word)).join(", "));
        let own = row.notes.iter().cloned().chain(row.findings());
        let own = own.map(|text| (text, Some(at.clone()))).chain(row.row_remarks(digits).map(|text| (text, None)));
        for (text, at) in own {
            match notes.iter_mut().find(|(known, ..)| *known == text) {
                Some((_, _, count)) => *count += 1,
                None => notes.push((text, at, 1)),
            }
        }
    }
    let worded = |(text, at, count): (String, Option<String>, usize)| match (at, count) {
        (Some(at), 1) => format!("At {at}: {text}"),
        (Some(at), count) if count < rows.len() => format!("At {at} and {} more: {text}", count - 1),
        _ => text,
    };
    let left_out = if style.verbose { 0 } else { notes.len().saturating_sub(MOST_NOTES) };
    notes.truncate(notes.len() - left_out);
    notes.into_iter().map(worded).chain((left_out > 0).then(|| format!("-v shows {left_out} more notes."))).collect()
}

fn of_theorem(rows: &[ComputeRow<'_>], overview: &Overview<'_>, digits: u32, style: Style) -> String {
    let first = &rows[0];
    let is_a_grid = overview.grids.iter().any(|grid| std::ptr::eq(grid.theorem, first.theorem));
    let (body, notes) = match rows {
        [only] => (only.alone(digits, style), only.all_notes(digits)),
        _ => (sweep(rows, is_a_grid, digits, style), notes_of_a_sweep(rows, digits, style)),
    };
    let notes: String = notes.iter().chain(&first.advice).map(|note| style.paragraph("  ", note)).collect();
    let command = first.example.iter().map(|own| format!("  These are example values. Paste and edit:\n    {own}\n"));
    style.heading(first.theorem.id(), first.theorem.spec.title.as_deref())
        + &body
        + &notes
        + &command.collect::<String>()
}

pub(super) fn for_terminal(rows: &[ComputeRow<'_>], overview: &Overview<'_>, digits: u32, style: Style) -> String {
    let theorems = Vec::from_iter(rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)));
    let (together, is_ranked) = (overview.text(Format::Table, style), !overview.rankings.is_empty() && !style.verbose);
    if rows[0].example.is_some() || !(is_ranked || style.is_brief(theorems.len())) {
        return Vec::from_iter(theorems.iter().map(|rows| of_theorem(rows, overview, digits, style))).join("\n")
            + &together;
    }
    let fine_print = |rows: &&[ComputeRow<'_>]| {
        let mut notes: Vec<String> = Vec::new();
        for note in rows.iter().flat_map(ComputeRow::fine_print) {
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        (!notes.is_empty()).then(|| style.paragraph("  - ", &format!("{}: {}", rows[0].theorem.id(), notes.join(" "))))
    };
    let fine_print: String = theorems.iter().filter_map(fine_print).collect();
    let text = match is_ranked {
        true => together.trim_start().to_owned() + &fine_print,
        false => {
            let lines = Vec::from_iter(rows.iter().map(|row| row.line(digits)));
            style.one_line_each(&["theorem", "step", "T", "bound", "verdict"], &lines) + &fine_print + &together
        }
    };
    let count = tally("result", "results", rows.iter().map(|row| row.standing().to_owned()));
    text + "\n" + &style.paragraph("", &format!("{count} Add -v for each theorem's values, conditions and bound."))
}
