//! The flags that every command takes.

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::time::Duration;

use crate::exact::{Real, parse_number};
use crate::report::Format;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// How to print the results
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// Give every row of a table its detail, and not only those that failed
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// The seed of all randomness
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The threads to use, by default one for each core. The results do not depend on it
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    /// The name of the format, if one was typed.
    #[arg(skip)]
    pub format_name: Option<String>,
    /// The arguments, for a report to show.
    #[arg(skip)]
    pub typed: Vec<String>,
}

/// The arguments as they were typed, less the threads, on which nothing depends.
pub(super) fn as_typed(arguments: &[OsString]) -> Vec<String> {
    let (mut typed, mut words) = (arguments.iter().map(|word| word.to_string_lossy().into_owned()), Vec::new());
    while let Some(word) = typed.next() {
        if word == "--threads" {
            typed.next();
        } else if !word.starts_with("--threads=") {
            words.push(word);
        }
    }
    words
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let time = Duration::try_from_secs_f64(Real::from(parse_number(text)?).to_f64()).ok();
    time.filter(|time| !time.is_zero()).ok_or_else(|| "expected a positive number of seconds".to_owned())
}
