//! The results of `refute`.

mod fields;
mod words;

use super::sheet::{Cell, Sheet};
use super::summary::{Next, address};
use super::{Format, Style, json};
use crate::analysis::{Moment, RefuteRow};
use crate::theorem::Verdict;
use words::{ratio, short};

fn vector(entries: &[f64]) -> String {
    let entries: Vec<String> = entries.iter().map(|&entry| short(entry, 4)).collect();
    if entries.len() == 1 { entries.concat() } else { format!("[{}]", entries.join(", ")) }
}

impl RefuteRow<'_> {
    fn for_terminal(&self, style: Style) -> String {
        let mut text = style.heading(self.theorem.id(), self.theorem.spec.title.as_deref())
            + &style.paragraph("  ", &self.summary())
            + &style.listing(&self.entries());
        if !self.trace.is_empty() {
            let names =
                if self.line_name().is_some() { ["smaller side", "larger side"] } else { ["measure so far", "bound"] };
            let header = [["step", "x", "gradient"].as_slice(), &names]
                .concat()
                .into_iter()
                .map(str::to_owned)
                .collect::<Vec<_>>();
            let row = |moment: &Moment| {
                vec![
                    moment.step.to_string(),
                    vector(&moment.point),
                    vector(&moment.gradient),
                    short(moment.sides[0], 6),
                    short(moment.sides[1], 6),
                ]
            };
            text += &format!("\n{}", style.columns(&header, &self.trace.iter().map(row).collect::<Vec<_>>()));
        }
        text
    }

    fn line(&self) -> Vec<String> {
        let Self { theorem, refutation, .. } = self;
        let largest = refutation.ratio.map(|own| ratio(own, 4)).unwrap_or_default();
        vec![
            theorem.id().to_owned(),
            self.verdict().name().to_owned(),
            largest,
            refutation.trials.to_string(),
            self.gist(),
        ]
    }

    fn cells(&self) -> Vec<(String, Cell)> {
        let with_its_excess =
            |own: f64| short(own, if short(own, 6) == "1" && (own - 1.0).abs() >= 1e-13 { 15 } else { 6 });
        let cells = [
            ("theorem", Cell::Code(self.theorem.id().to_owned())),
            ("verdict", Cell::Text(self.verdict().name().to_owned())),
            ("ratio", Cell::number(self.refutation.ratio.map(with_its_excess))),
            ("trials", Cell::Number(self.refutation.trials.to_string())),
            ("proof line", Cell::Text(self.line_name().unwrap_or_default().to_owned())),
        ];
        cells.map(|(name, cell)| (name.to_owned(), cell)).into()
    }
}

fn for_terminal(rows: &[RefuteRow<'_>], style: Style) -> String {
    let theorems = rows.chunk_by(|a, b| std::ptr::eq(a.theorem, b.theorem)).count();
    let is_brief = style.is_brief(theorems) && rows.iter().all(|row| row.trace.is_empty());
    let mut parts = match is_brief {
        true => vec![style.one_line_each(
            &["theorem", "verdict", "ratio", "trials", ""],
            &Vec::from_iter(rows.iter().map(RefuteRow::line)),
        )],
        false => rows.iter().map(|row| row.for_terminal(style)).collect(),
    };
    if rows.len() > 1 {
        let worst = [Verdict::Violated, Verdict::Undecided]
            .into_iter()
            .find_map(|own| rows.iter().find(|row| row.verdict() == own));
        let next = worst.map(|row| match row.is_violated() {
            true => Next {
                purpose: "to see a counterexample and save it",
                words: format!("refute {} --out witness.yaml", address(row.theorem)),
            },
            false => {
                Next { purpose: "to look at an open one alone", words: format!("refute {}", address(row.theorem)) }
            }
        });
        parts.push(style.closing("search", "searches", rows.iter().map(|row| row.verdict().name().to_owned()), next));
    }
    parts.join("\n")
}

pub(crate) fn refute(rows: &[RefuteRow<'_>], format: Format, style: Style) -> String {
    match format {
        Format::Table => for_terminal(rows, style),
        Format::Json => json::document(rows.iter().map(RefuteRow::json)),
        _ => Sheet(rows.iter().map(RefuteRow::cells).collect()).render(format),
    }
}
