//! Laying text out for a terminal or a pipe.

use comfy_table::{ContentArrangement, Table, presets};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// The columns that prose is wrapped to.
    pub width: usize,
    /// The columns that a table of results may take.
    pub table_width: usize,
    pub colour: bool,
    /// Whether every row is to have its detail.
    pub verbose: bool,
}

/// Stands for a space at which a line must not break, until the line is laid out.
const GLUE: char = '\u{a0}';

/// Users' text with its control characters made harmless, and without the two others that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&character), " ")
}

pub(super) fn glued(text: &str) -> String {
    text.replace(' ', &GLUE.to_string())
}

pub(super) fn unglued(text: &str) -> String {
    text.replace(GLUE, " ")
}

impl Style {
    /// That of a pipe or a file.
    pub const PLAIN: Self = Self { width: 80, table_width: 100, colour: false, verbose: false };

    /// Wraps a paragraph whose first line starts with `label`, and whose other lines are indented as far.
    pub(super) fn paragraph(self, label: &str, text: &str) -> String {
        let indent = " ".repeat(label.chars().count());
        let options = textwrap::Options::new(self.width)
            .initial_indent(label)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        textwrap::fill(&printable(text), options).replace(GLUE, " ").trim_end().to_owned() + "\n"
    }

    /// Labelled paragraphs, with their texts aligned.
    pub(super) fn listing(self, entries: &[(String, String)]) -> String {
        let width = entries.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(28);
        entries.iter().map(|(label, text)| self.paragraph(&format!("  {:width$}  ", printable(label)), text)).collect()
    }

    pub(super) fn heading(self, id: &str, title: Option<&str>) -> String {
        let line = self.paragraph("", &title.map_or(id.to_owned(), |title| format!("{id}: {title}")));
        self.painted(line.trim_end(), anstyle::Style::new().bold()) + "\n"
    }

    pub(super) fn painted(self, text: &str, paint: anstyle::Style) -> String {
        if self.colour { format!("{paint}{text}{paint:#}") } else { text.to_owned() }
    }

    /// Aligned columns with no rules. Cells wrap only if the table is too wide.
    pub(super) fn columns(self, header: &[String], rows: &[Vec<String>]) -> String {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        table.set_width(self.width as u16).set_header(header.iter().map(|cell| printable(cell)));
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        let roomy =
            table.column_max_content_widths().iter().map(|&width| usize::from(width) + 2).sum::<usize>() <= self.width;
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if roomy || index == 0 { 2 } else { 1 }, 0));
        }
        table.trim_fmt().replace(GLUE, " ") + "\n"
    }
}
