//! The commands for a host in another language, which is how the Python package calls them.
//!
//! Keywords become the words of a command line, which are then parsed and run as any others. So a host has every flag,
//! message and JSON field, and no list of its own. This is not part of the library's promise to stay as it is.

mod capture;
mod keywords;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use capture::{Answer, Evidence, Views};
pub(super) use capture::{captured, printed};
pub use keywords::{Call, Given, commands};

use super::{Cli, Command};
use crate::api;
use crate::error::Error;
pub use crate::host::{Arrays, Targets};
use crate::host::{Host, Interrupted};
pub use crate::report::KEYED_BY_NAME;
use crate::report::{Picture, Style, diagnostic};
use capture::Capture;

/// Why a call has no answer.
#[derive(Debug)]
pub enum Failure {
    /// The input cannot be used. This is the command line's message, less its first word.
    BadInput(String),
    /// [`Run::interrupt`] was called.
    Interrupted,
}

impl Failure {
    fn saying(message: &str) -> Self {
        Self::BadInput(message.strip_prefix("error: ").unwrap_or(message).trim_end().to_owned())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::saying(&diagnostic(&error, Style::PLAIN))
    }
}

impl From<clap::Error> for Failure {
    /// What follows the cause is about typing in a shell.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let is_cause = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more information");
        Self::saying(&text.split("\n\n").take_while(is_cause).collect::<Vec<_>>().join("\n\n"))
    }
}

/// One run of a call. While one thread waits in [`Run::answer`], another can watch it and stop it.
pub struct Run {
    words: Vec<OsString>,
    host: Arc<Host>,
    capture: Arc<Capture>,
}

impl Call {
    /// A run that does what the command line would.
    pub fn run(&self) -> Run {
        self.start(false)
    }

    /// A run that draws the figure which an earlier one left out. It writes no file.
    pub fn redraw(&self) -> Run {
        self.start(true)
    }

    fn start(&self, is_redrawing: bool) -> Run {
        let host = Arc::new(Host { inputs: self.inputs.clone(), is_interrupted: false.into() });
        Run { words: self.words.clone(), host, capture: Arc::new(Capture::new(is_redrawing)) }
    }
}

impl Run {
    /// Does the work.
    pub fn answer(&self) -> Result<Answer, Failure> {
        let cli = Cli::read(&self.words)?;
        // A search that is limited by time cannot be made again, and the figure of an estimate costs next to nothing.
        if matches!(cli.command, Command::Refute(_) | Command::Prove(_) | Command::Estimate(_)) {
            self.capture.ask_for_figure();
        }
        // `merge` enters the folder where its shards ran.
        let home = std::env::current_dir().ok().filter(|_| matches!(cli.command, Command::Merge(_)));
        let reply = catch_unwind(AssertUnwindSafe(|| {
            api::on_threads(cli.common.threads, || {
                self.host.enter();
                self.capture.enter();
                cli.reply(Style::PLAIN)
            })
        }));
        if let Some(home) = home {
            // If it is gone, there is nowhere to return to.
            _ = std::env::set_current_dir(home);
        }
        match reply {
            Err(cause) if !cause.is::<Interrupted>() => resume_unwind(cause),
            Ok(reply) if !self.host.is_interrupted.load(Ordering::Relaxed) => Ok(self.capture.answer(reply?)),
            _ => Err(Failure::Interrupted),
        }
    }

    /// Asks the work to stop. From now on it writes no file.
    pub fn interrupt(&self) {
        self.host.is_interrupted.store(true, Ordering::Relaxed);
    }

    /// The notes and warnings since this was last called, which the command line prints on stderr.
    pub fn messages(&self) -> Vec<String> {
        self.capture.take_messages()
    }

    /// How far the work has come, in a few words.
    pub fn progress(&self) -> Option<String> {
        self.capture.progress()
    }
}

/// A figure as the file that this name asks for: PNG, PDF, or else SVG.
pub fn picture(svg: String, name: &Path) -> Result<Vec<u8>, Failure> {
    Ok(Picture::named(name).of(svg)?)
}

/// Runs a command line, whose first word is the program's name, as the `boundcheck` binary does. Gives the exit code.
pub fn main(words: &[OsString]) -> u8 {
    super::exit_code(words)
}
