//! The results of `compute`.

use rug::Rational;
use serde_json::{Map, Value, json};

use super::number::{decimal_of, decimal_rounding, faithful, readable, tuned, value_of};
use super::sheet::{Cell, Sheet};
use super::statement::{quantity, squeezed};
use super::terminal::{glued, printable};
use super::{Format, Style, json};
use crate::analysis::{ComputeRow, Overview};
use crate::bounds::{Binding, Computation, Descent, Origin, Remark, Tuning};
use crate::exact::{DIGITS, Real, Side};
use crate::formula::{Kind, Term};
use crate::theorem::{Basis, Theorem};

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

impl ComputeRow<'_> {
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
        self.notes.iter().cloned().chain(remarks).collect()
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
        let notes = self.notes.iter().cloned().chain(self.row_remarks(TABLE_DIGITS));
        notes.chain(rests_on).map(|text| printable(&format!("{}: {text}", self.theorem.id())))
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
        entries.push(("bound".to_owned(), self.bound_in_words(digits)));
        entries.extend(self.subject());
        entries.extend(self.rests_on().map(|text| ("rests on".to_owned(), text)));
        style.listing(&entries)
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
        });
        json::row(self.theorem.id(), bindings, tuning.as_ref(), digits, own)
    }
}

/// The rows of one theorem as a table of what varies, under the values that do not.
fn sweep(rows: &[ComputeRow<'_>], digits: u32, style: Style) -> String {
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
    entries.extend(
        first
            .conditions
            .iter()
            .filter(|condition| !condition.skipped)
            .map(|condition| ("condition".to_owned(), condition.text.clone())),
    );
    entries.extend(rows.iter().find_map(ComputeRow::subject));
    entries.extend(rows[0].rests_on().map(|text| ("rests on".to_owned(), text)));
    let mut sheet = Sheet(
        rows.iter()
            .map(|row| row.cells(digits, true, |binding| !is_fixed(binding) && binding.origin != Origin::Best))
            .collect(),
    );
    // The named parts go first if the table is too wide.
    if sheet.header().len() * (digits as usize + 6) > style.width {
        let is_part =
            |name: &str| name != "T" && rows[0].theorem.program.defines.iter().any(|define| &*define.name == name);
        sheet.0.iter_mut().for_each(|row| row.retain(|(name, _)| !is_part(name)));
    }
    format!("{}\n{}", style.listing(&entries), sheet.for_terminal(style))
}

pub(crate) fn compute(
    rows: &[ComputeRow<'_>],
    overview: &Overview<'_>,
    format: Format,
    digits: Option<u32>,
    style: Style,
) -> String {
    let digits = digits.unwrap_or(if matches!(format, Format::Json | Format::Csv) { DIGITS } else { TABLE_DIGITS });
    let of_theorem = |rows: &[ComputeRow<'_>]| {
        let first = &rows[0];
        let body = if rows.len() == 1 { first.alone(digits, style) } else { sweep(rows, digits, style) };
        let notes = match rows {
            [only] => only.all_notes(digits),
            _ => first.notes.iter().cloned().chain(rows.iter().flat_map(|row| row.row_remarks(digits))).collect(),
        };
        let notes: String = notes.iter().chain(&first.advice).map(|note| style.paragraph("  ", note)).collect();
        let command =
            first.example.iter().map(|own| format!("  These are example values. Paste and edit:\n    {own}\n"));
        let command: String = command.collect();
        style.heading(first.theorem.id(), first.theorem.spec.title.as_deref()) + &body + &notes + &command
    };
    let text = match format {
        Format::Table => {
            rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)).map(of_theorem).collect::<Vec<_>>().join("\n")
        }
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
