//! What the tables of all commands share: a line for each of many theorems, and the count that closes a run.

use anstyle::AnsiColor;
use textwrap::core::display_width;

use super::Style;
use super::terminal::{printable, unglued};
use crate::api::quoted;
use crate::theorem::Theorem;

/// From this many theorems on, each gets one line.
const MANY: usize = 4;
/// A column of names gives way to the others down to this width.
const NARROWEST: usize = 12;
const GAP: usize = 2;
const COLOURS: [(&str, AnsiColor); 8] = [
    ("holds", AnsiColor::Green),
    ("proved", AnsiColor::Green),
    ("not-refuted", AnsiColor::Green),
    ("refuted, as expected", AnsiColor::Green),
    ("violated", AnsiColor::Red),
    ("undecided", AnsiColor::Yellow),
    ("not-applicable", AnsiColor::Yellow),
    ("inadmissible", AnsiColor::Yellow),
];

/// The command to try next.
pub(super) struct Next {
    /// What it is for, as in "to search for a counterexample".
    pub purpose: &'static str,
    /// Its words after `boundcheck`, quoted for a shell.
    pub words: String,
}

/// What names a theorem on a command line: its file, or the id of a built-in one.
pub(super) fn address(theorem: &Theorem) -> String {
    quoted(if theorem.files.is_empty() { theorem.id() } else { theorem.spec.id.origin() })
}

/// How often each verdict occurs, as in `3 checks: 2 hold; 1 violated.`
pub(super) fn tally(singular: &str, plural: &str, verdicts: impl IntoIterator<Item = String>) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for words in verdicts {
        match counts.iter_mut().find(|(known, _)| *known == words) {
            Some((_, count)) => *count += 1,
            None => counts.push((words, 1)),
        }
    }
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let counted = |(words, count): &(String, usize)| match words.strip_prefix("holds") {
        Some(rest) if *count > 1 => format!("{count} hold{rest}"),
        _ => format!("{count} {words}"),
    };
    let noun = if total == 1 { singular } else { plural };
    format!("{total} {noun}: {}.", Vec::from_iter(counts.iter().map(counted)).join("; "))
}

impl Style {
    /// Whether a run over so many theorems gives each one line.
    pub(super) fn is_brief(self, theorems: usize) -> bool {
        theorems >= MANY && !self.verbose
    }

    /// Aligned columns with one line to a row. What does not fit is cut from the end of the last column.
    pub(super) fn one_line_each(self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
        self.aligned(header, rows, header.len() - 1, |lines| {
            let cut = if lines.len() > 1 { "…" } else { "" };
            vec![format!("{}{cut}", lines[0])]
        })
    }

    /// Aligned columns, of which only the first wraps, so that no number is broken.
    pub(super) fn table(self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
        self.aligned(header, rows, 0, |lines| lines)
    }

    /// The column `flexible` takes the room that the others leave. `fit` is given the lines of a cell that needs more.
    fn aligned(
        self,
        header: &[impl AsRef<str>],
        rows: &[Vec<String>],
        flexible: usize,
        fit: fn(Vec<String>) -> Vec<String>,
    ) -> String {
        let header = Vec::from_iter(header.iter().map(|name| name.as_ref().to_owned()));
        let clean = |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| unglued(&printable(cell))));
        let rows: Vec<Vec<String>> = [&header].into_iter().chain(rows).map(clean).collect();
        let widest = |column: usize| rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0);
        let mut widths = Vec::from_iter((0..header.len()).map(widest));
        let others = widths.iter().map(|width| width + GAP).sum::<usize>() - widths[flexible];
        widths[flexible] = widths[flexible].min(self.table_width.saturating_sub(others).max(NARROWEST));
        let line = |cells: &[String]| {
            let padded = |((cell, width), name): ((&String, &usize), &String)| {
                let shown = if name == "verdict" { self.coloured(cell) } else { cell.clone() };
                format!("{}{shown}{}", " ".repeat(GAP), " ".repeat(width.saturating_sub(display_width(cell))))
            };
            cells.iter().zip(&widths).zip(&header).map(padded).collect::<String>().trim_end().to_owned() + "\n"
        };
        let mut text = String::new();
        for mut row in rows {
            let mut parts = vec![std::mem::take(&mut row[flexible])];
            if display_width(&parts[0]) > widths[flexible] {
                parts = fit(textwrap::wrap(&parts[0], widths[flexible] - 1).into_iter().map(Into::into).collect());
            }
            for (index, part) in parts.into_iter().enumerate() {
                row[flexible] = if index == 0 { part } else { format!(" {part}") };
                text += &line(&row);
                row.fill(String::new());
            }
        }
        text
    }

    fn coloured(self, verdict: &str) -> String {
        let colour = COLOURS.iter().find(|(word, _)| verdict.starts_with(word));
        colour.map_or(verdict.to_owned(), |(_, colour)| self.painted(verdict, colour.on_default()))
    }

    /// The count of verdicts that ends a run, and the command to try next.
    pub(super) fn closing(
        self,
        singular: &str,
        plural: &str,
        verdicts: impl IntoIterator<Item = String>,
        next: Option<Next>,
    ) -> String {
        self.paragraph("", &tally(singular, plural, verdicts)) + &next.map(Next::lines).unwrap_or_default()
    }
}

impl Next {
    /// The command is never wrapped, so that it can be pasted.
    pub fn lines(self) -> String {
        format!("Next, {}:\n  boundcheck {}\n", self.purpose, self.words)
    }
}

#[cfg(test)]
mod tests {
    use super::{Style, tally};

    #[test]
    fn a_narrow_table_gives_way_in_one_column_only() {
        let style = Style { table_width: 28, ..Style::PLAIN };
        let row = |cells: [&str; 2]| vec![Vec::from(cells.map(str::to_owned))];
        assert_eq!(
            style.table(&["check", "bound"], &row(["a name that is far too long", "1.25e-10"])),
            "  check             bound\n  a name that is    1.25e-10\n   far too long\n"
        );
        assert_eq!(
            style.one_line_each(&["bound", "check"], &row(["1.25e-10", "a name that is far too long"])),
            "  bound     check\n  1.25e-10  a name that is…\n"
        );
    }

    #[test]
    fn verdicts_are_counted_in_the_order_of_their_first_row() {
        let verdicts = ["holds", "violated", "holds", "holds (vacuous)"].map(str::to_owned);
        assert_eq!(tally("check", "checks", verdicts), "4 checks: 2 hold; 1 violated; 1 holds (vacuous).");
    }
}
