//! The results of `compute`.

mod table;

use rug::Rational;
use serde_json::{Map, Value, json};

use super::number::{decimal_of, decimal_rounding, faithful, readable, tuned, value_of};
use super::ranking::count;
use super::sheet::{Cell, Sheet};
use super::terminal::{glued, printable};
use super::{Format, Style, json};
use crate::analysis::{Bites, ComputeRow, Overview, Vacuity};
use crate::bounds::{Binding, Computation, Origin, Remark, Tuning};
use crate::exact::{DIGITS, Real, Side};
use crate::formula::Term;
use crate::theorem::Basis;

/// The digits of a table, unless more or fewer are asked for.
pub(super) const TABLE_DIGITS: u32 = 6;

/// The symbols that have values, grouped by where those came from.
pub(super) fn values_by_origin(bindings: &[Binding], tuning: Option<&Tuning>, digits: u32) -> Vec<(String, String)> {
    let label = |binding: &Binding| match binding.origin {
        Origin::Given => "given",
        Origin::FirstCheck => "from the first check",
        Origin::Default => "by default",
        Origin::Best => "at its best",
        Origin::Target => "for the target",
        Origin::Constant(basis) => basis.name(),
    };
    let mut groups: Vec<(String, String)> = Vec::new();
    for binding in bindings {
        let entry = glued(&format!("{} = {}", binding.symbol.name, value_of(binding, tuning, digits)));
        match groups.iter_mut().find(|(known, _)| known == label(binding)) {
            Some((_, entries)) => *entries += &format!(", {entry}"),
            None => groups.push((label(binding).to_owned(), entry)),
        }
    }
    groups
}

/// A row's JSON with how its values were given.
pub(super) fn with_inputs(mut row: Value, swept: Vec<String>, formulas: &[(String, String)]) -> Value {
    row["swept"] = swept.into();
    row["formulas"] = formulas.iter().cloned().collect();
    row
}

impl ComputeRow<'_> {
    /// That the bound is no better than the start, and from which T it is.
    fn vacuity_in_words(&self) -> Option<String> {
        let Vacuity { is_total, bites } = self.vacuity.as_ref()?;
        let start = self.start.as_ref().map(|start| start.rounded(4, Side::Nearest));
        let lead = match (start, is_total) {
            (Some(start), true) if self.computation.bound.as_ref().is_some_and(Real::is_bounded) => {
                format!("The bound is vacuous: the start, where the measure is {start}, already meets it.")
            }
            (Some(start), false) => format!("The bound is no better than the start, where the measure is {start}."),
            _ => "The bound is vacuous: it is infinite.".to_owned(),
        };
        Some(match bites {
            Bites::From(steps) => format!("{lead} It bites from {}.", glued(&format!("T = {}", count(steps)))),
            Bites::Never => format!("{lead} With the other values as they are, no T up to 1e77 makes it bite."),
            Bites::Unknown => lead,
        })
    }

    /// Why it misses the target, and what it is worth.
    fn findings(&self) -> impl Iterator<Item = String> {
        let missed = self.missed.iter().map(|why| format!("It does not reach the target: {why}."));
        missed.chain(self.vacuity_in_words())
    }

    /// The constants of an estimate that proved ones take the place of.
    fn overridden_in_words(&self, digits: u32) -> Option<String> {
        let groups = values_by_origin(&self.overridden, None, digits);
        let groups = Vec::from_iter(groups.iter().map(|(basis, values)| format!("{basis} {values}")));
        (!groups.is_empty()).then(|| format!("{}: the proved values take their place", groups.join("; ")))
    }

    fn remark(&self, remark: &Remark, digits: u32) -> String {
        let tuning = self.computation.tuning.as_ref();
        let name = tuning.map_or("the step", |tuning| &tuning.name);
        let count = |count| readable(&Real::whole(count), digits, Side::Down);
        match remark {
            Remark::RangeSampled => {
                format!(
                    "The admissible values of {name} were only sampled: a stretch of them, or a gap, may be missing."
                )
            }
            Remark::BestSampled => format!("The bound was only sampled: another {name} may be better."),
            Remark::OnlyFraction(value) => format!("{name} = {value} is admissible, but no decimal next to it is."),
            Remark::OnlyIrrational(value) => format!(
                "The admissible {name} near {} is irrational, so its printed digits are not admissible themselves.",
                Real::from(value).rounded(digits, Side::Nearest)
            ),
            Remark::TargetNeedsExactBest => {
                format!(
                    "The bound is that of the exact best {name}. With {name} as printed, it just misses the target."
                )
            }
            Remark::TargetEnds(last) => format!("The target is met only up to T = {}.", count(last)),
            Remark::TargetSampled { shown, sampled } if shown == sampled => {
                format!("The target is met up to T = {}. Larger T were not checked.", count(shown))
            }
            Remark::TargetSampled { shown, sampled } => format!(
                "Beyond T = {}, the bound was only sampled, up to T = {}: it may rise above the target again.",
                count(shown),
                count(sampled)
            ),
        }
    }

    /// The notes, and what the searches have to add.
    pub(super) fn all_notes(&self, digits: u32) -> Vec<String> {
        let remarks = self.computation.remarks.iter().map(|remark| self.remark(remark, digits));
        self.notes.iter().cloned().chain(remarks).chain(self.findings()).collect()
    }

    /// What the searches have to add to a row of a table, whose columns hold one stretch only.
    fn row_remarks(&self, digits: u32) -> impl Iterator<Item = String> {
        let split = self.computation.tuning.iter().filter(|tuning| tuning.split);
        let stretches = split.map(move |tuning| format!("Admissible: {}.", tuning.range(digits)));
        let swept: Vec<&str> = self.swept.iter().map(|(_, word)| word.as_str()).collect();
        let lead = if swept.is_empty() { String::new() } else { format!("At {}: ", swept.join(", ")) };
        let remarks = self.computation.remarks.iter().map(move |remark| self.remark(remark, digits));
        stretches.chain(remarks).map(move |text| format!("{lead}{text}"))
    }

    pub(super) fn bound_in_words(&self, digits: u32) -> String {
        let Computation { bound, admissible, conditions, tuning, lacking, .. } = &self.computation;
        let failed = conditions.iter().find(|condition| condition.holds == Some(false));
        let names: Vec<&str> = lacking.iter().map(|&symbol| &*self.theorem.symbols[symbol].name).collect();
        match (bound, failed, tuning) {
            (Some(bound), ..) => faithful(bound, digits, Side::Up),
            (_, Some(failed), Some(tuning)) if failed.limits_tuned && tuning.feasible => {
                format!(
                    "none: inadmissible, as {} fails; {} would do",
                    glued(&failed.text),
                    glued(&tuning.range(digits))
                )
            }
            (_, Some(failed), _) => format!("none: inadmissible, as {} fails", glued(&failed.text)),
            _ if self.missed.is_some() => "none: the target is not reached".to_owned(),
            _ if *admissible == Some(false) => "none: the theorem does not apply".to_owned(),
            _ => match &self.theorem.claim.bound {
                None => "none: the claim leaves it out".to_owned(),
                Some(bound) if names.is_empty() => {
                    format!("{}, which depends on the run or the problem", bound.source())
                }
                Some(_) => format!("needs {}", names.join(", ")),
            },
        }
    }

    fn rests_on(&self) -> Option<String> {
        let soft = self
            .computation
            .bindings
            .iter()
            .filter_map(|binding| Some((binding, binding.basis().filter(|basis| *basis > Basis::Declared)?)));
        let names: Vec<String> =
            soft.map(|(binding, basis)| format!("the {} {}", basis.name(), binding.symbol.name)).collect();
        (!names.is_empty()).then(|| format!("{}: not proved", names.join(", ")))
    }

    /// What a bare table of numbers leaves unsaid.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let rests_on = self.rests_on().map(|text| format!("It rests on {text}."));
        let unused = self.overridden_in_words(TABLE_DIGITS).map(|text| format!("Not used: {text}."));
        let notes =
            self.notes.iter().cloned().chain(self.row_remarks(TABLE_DIGITS)).chain(self.findings()).chain(unused);
        notes.chain(rests_on).map(|text| printable(&format!("{}: {text}", self.theorem.id())))
    }

    /// A program that reads CSV expects decimals, so `fractions` can be turned off.
    fn cells(&self, digits: u32, fractions: bool, shown: impl Fn(&Binding) -> bool) -> Vec<(String, Cell)> {
        let Computation { bindings, tuning, values, bound, admissible, .. } = &self.computation;
        let write = if fractions { value_of } else { decimal_of };
        let value =
            |binding: &Binding| (binding.symbol.name.clone(), Cell::Number(write(binding, tuning.as_ref(), digits)));
        let mut cells: Vec<_> = bindings.iter().filter(|binding| shown(binding)).map(value).collect();
        cells.push(("admissible".to_owned(), Cell::truth(*admissible)));
        if let Some(tuning) = tuning {
            let write = |value: &Rational| match decimal_rounding(value, tuning, digits) {
                _ if fractions => tuned(value, tuning, digits),
                (digits, side) => readable(&value.into(), digits, side),
            };
            let found = [("min", &tuning.min), ("max", &tuning.max), ("best", &tuning.best)];
            cells.extend(found.into_iter().filter_map(|(word, value)| {
                Some((format!("{word} {}", tuning.name), Cell::Number(write(value.as_ref()?))))
            }));
        }
        let round = if fractions { faithful } else { readable };
        cells.extend(values.iter().map(|(name, value)| (name.clone(), Cell::Number(round(value, digits, Side::Up)))));
        cells.push(("bound".to_owned(), Cell::number(bound.as_ref().map(|bound| round(bound, digits, Side::Up)))));
        cells
    }

    fn json(&self, digits: u32) -> Value {
        let Computation { bindings, conditions, admissible, tuning, values, bound, lacking, .. } = &self.computation;
        let number = |value: &Real| json::exact(Some(value), digits, Side::Up);
        let values: Map<_, _> = values.iter().map(|(name, value)| (name.clone(), number(value))).collect();
        let own = json!({
            "admissible": admissible,
            "conditions": json::conditions(conditions),
            "tune": json::tuning(tuning.as_ref(), digits),
            "values": values,
            "bound": bound.as_ref().map(number),
            "bound_formula": self.theorem.claim.bound.as_ref().map(Term::source),
            "missing": lacking.iter().map(|&symbol| &self.theorem.symbols[symbol].name).collect::<Vec<_>>(),
            "example": self.example.is_some(),
            "notes": self.all_notes(digits),
            "start": json::exact(self.start.as_ref(), digits, Side::Nearest),
            "vacuous": self.is_vacuous(),
            "bites_from": json::exact(self.bites_from(), digits, Side::Up),
            "missed": self.missed,
            "overridden": json::row("", &self.overridden, None, digits, Value::Null)["constants"],
        });
        let row = json::row(self.theorem.id(), bindings, tuning.as_ref(), digits, own);
        with_inputs(row, self.theorem.names_of(&self.swept), &self.formulas)
    }
}

pub(crate) fn compute(
    rows: &[ComputeRow<'_>],
    overview: &Overview<'_>,
    format: Format,
    digits: Option<u32>,
    style: Style,
) -> String {
    let digits = digits.unwrap_or(if matches!(format, Format::Json | Format::Csv) { DIGITS } else { TABLE_DIGITS });
    let text = match format {
        Format::Table => return table::for_terminal(rows, overview, digits, style),
        Format::Json => json::document_with(rows.iter().map(|row| row.json(digits)), overview.json()),
        _ => {
            let id = |row: &ComputeRow<'_>| ("theorem".to_owned(), Cell::Code(row.theorem.id().to_owned()));
            Sheet(
                rows.iter()
                    .map(|row| [vec![id(row)], row.cells(digits, !matches!(format, Format::Csv), |_| true)].concat())
                    .collect(),
            )
            .render(format)
        }
    };
    text + &overview.text(format, style)
}
