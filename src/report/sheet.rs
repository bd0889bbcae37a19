//! One table of results, written as CSV, Markdown or LaTeX. Users' text stays text in each.

use super::latex::{escaped, heading};
use super::terminal::printable;
use super::{Format, Style};

#[derive(Clone, Debug)]
pub(super) enum Cell {
    Empty,
    Number(String),
    Text(String),
    /// An id or a formula.
    Code(String),
}

/// Rows of named cells. The columns are all the names, in the order in which they first appear.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet(pub Vec<Vec<(String, Cell)>>);

impl Cell {
    pub fn number(text: Option<String>) -> Self {
        text.map_or(Self::Empty, Self::Number)
    }

    pub fn truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Empty, |truth| Self::Text(if truth { "yes" } else { "no" }.to_owned()))
    }

    pub fn plain(&self) -> &str {
        match self {
            Self::Empty => "",
            Self::Number(text) | Self::Text(text) | Self::Code(text) => text,
        }
    }

    /// A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe.
    fn csv(&self) -> String {
        let (is_text, text) = (!matches!(self, Self::Number(_)), printable(self.plain()));
        let is_unseen = |character: char| !character.is_alphanumeric() && !character.is_ascii_graphic();
        let starts_a_formula = text.trim_start_matches(is_unseen).starts_with(['=', '+', '-', '@']);
        format!("{}{text}", if is_text && starts_a_formula { "'" } else { "" })
    }

    pub fn markdown(&self) -> String {
        let text = printable(self.plain());
        match self {
            Self::Number(_) => text,
            Self::Code(_) if !text.contains(['`', '|']) && !text.is_empty() => format!("`{text}`"),
            _ => {
                text.chars().flat_map(|c| "\\`*_[]<>|&~$".contains(c).then_some('\\').into_iter().chain([c])).collect()
            }
        }
    }

    fn latex(&self) -> String {
        match self {
            Self::Number(text) if text.contains(" ±") => {
                text.split(" ±").map(|part| Self::Number(part.to_owned()).latex()).collect::<Vec<_>>().join(" $\\pm$ ")
            }
            Self::Number(text) => match (text.split_once('e'), text.strip_suffix("inf")) {
                (Some((digits, exponent)), _) if exponent.parse::<i64>().is_ok() => {
                    format!("${digits} \\times 10^{{{exponent}}}$")
                }
                (_, Some(sign)) => format!("${sign}\\infty$"),
                _ if text.parse::<f64>().is_ok_and(f64::is_finite) => format!("${text}$"),
                _ => escaped(text),
            },
            Self::Code(text) => format!("\\texttt{{{}}}", escaped(text)),
            _ => escaped(self.plain()),
        }
    }
}

impl Sheet {
    pub fn header(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for row in &self.0 {
            // A new name goes after the one that precedes it in its row.
            let mut position = 0;
            for (name, _) in row {
                position = 1 + names.iter().position(|known| known == name).unwrap_or_else(|| {
                    names.insert(position, name.clone());
                    position
                });
            }
        }
        names
    }

    pub fn cells<T>(&self, write: impl Fn(&Cell) -> T) -> Vec<Vec<T>> {
        let header = self.header();
        let cell = |row: &[(String, Cell)], name: &String| {
            write(row.iter().find(|(own, _)| own == name).map_or(&Cell::Empty, |(_, cell)| cell))
        };
        self.0.iter().map(|row| header.iter().map(|name| cell(row, name)).collect()).collect()
    }

    pub fn for_terminal(&self, style: Style) -> String {
        let cells = self.cells(|cell| if cell.plain().is_empty() { "-" } else { cell.plain() }.to_owned());
        style.columns(&self.header(), &cells)
    }

    /// Any format but these three gives CSV.
    pub fn render(&self, format: Format) -> String {
        let write = match format {
            Format::Markdown => Cell::markdown,
            Format::Latex => Cell::latex,
            _ => Cell::csv,
        };
        let names = self.header();
        let (header, rows): (Vec<String>, _) =
            (names.iter().map(|name| write(&Cell::Text(name.clone()))).collect(), self.cells(write));
        let is_numeric =
            |name: &String| self.0.iter().flatten().any(|(own, cell)| own == name && matches!(cell, Cell::Number(_)));
        let aligned = |numeric, other| {
            names.iter().map(|name| if is_numeric(name) { numeric } else { other }).collect::<Vec<&str>>()
        };
        match format {
            Format::Markdown => {
                let lines = [header.join(" | "), aligned("--:", "---").join(" | ")]
                    .into_iter()
                    .chain(rows.iter().map(|row| row.join(" | ")));
                lines.map(|line| format!("| {line} |\n")).collect()
            }
            Format::Latex => {
                let body: String = rows.iter().map(|row| format!("{} \\\\\n", row.join(" & "))).collect();
                let header: Vec<String> = names.iter().map(|name| heading(name)).collect();
                let (columns, header) = (aligned("r", "l").concat(), header.join(" & "));
                format!(
                    "% Needs the booktabs package.\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{header} \\\\\n\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
                )
            }
            _ => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                [header].iter().chain(&rows).for_each(|row| writer.write_record(row).expect("rows are equally long"));
                String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
            }
        }
    }
}
