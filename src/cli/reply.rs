//! What a command prints, and how it exits.

use std::io::{IsTerminal, Write};

use crate::api::Status;
use crate::error::Error;
use crate::report::{Style, diagnostic, printable};

/// The exit code for bad input, and for a file that could not be written.
pub(super) const FAILURE: u8 = 2;

/// What a command has to say.
pub(super) struct Reply {
    pub text: String,
    pub status: Status,
    /// Whether every file that was asked for could be written.
    pub is_written: bool,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, status: Status::Fine, is_written: true }
    }
}

impl Reply {
    /// A file that is missing does not hide a verdict.
    pub fn exit_code(&self) -> u8 {
        if self.status == Status::Fine && !self.is_written { FAILURE } else { self.status.exit_code() }
    }
}

/// Colour and the true width on a terminal. A pipe always gets the same plain text.
pub(super) fn style_of(stream: &impl IsTerminal) -> Style {
    let columns = terminal_size::terminal_size().filter(|_| stream.is_terminal());
    let width = columns.map(|(width, _)| usize::from(width.0).clamp(60, 120));
    let style = width.map_or(Style::PLAIN, |width| Style { width, table_width: width, ..Style::PLAIN });
    Style { colour: stream.is_terminal() && std::env::var_os("NO_COLOR").is_none(), ..style }
}

/// Writes a line to stderr. Names of files and other text of the user's cannot steer the terminal from there.
pub(super) fn say(line: &str) {
    write_message(&printable(line));
}

/// Draws an error on stderr.
pub(super) fn complain(error: &Error) {
    write_message(&diagnostic(error, style_of(&std::io::stderr())));
}

/// Writes a line to stderr, or hands it to the host. If stderr is closed, there is nobody to tell.
fn write_message(line: &str) {
    match super::embed::captured() {
        Some(capture) => capture.say(line),
        None => _ = writeln!(std::io::stderr(), "{line}"),
    }
}
