//! The command line: one file a command. Each turns its flags into a request for `api`, and prints what comes back.

mod common;
mod compute;
pub mod embed;
mod estimate;
mod files;
mod list;
mod manual;
mod merge;
mod new;
mod output;
mod presentation;
mod problem;
mod progress;
mod prove;
mod refute;
mod regression;
mod reply;
mod schema;
mod shard;
mod show;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::api;
use crate::error::{Error, Result};
use crate::report::{Style, printable};
use common::{Common, as_typed};
use reply::{FAILURE, Reply, complain, style_of};

/// Compute, verify, refute and prove convergence theorems for optimizers.
#[derive(Parser)]
#[command(name = "boundcheck", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const AFTER_HELP: &str = "\
Examples:
  boundcheck compute 3.1 L1=1 c1=0.9 eta=1    the step limit of clipped SGD
  boundcheck verify clip-sgd                  run a theorem's checks
  boundcheck refute mine.yaml                 search for a counterexample
  boundcheck prove mine.yaml                  search for a proof, and check it
  boundcheck new my-theorem                   start a theorem file of your own

Exit codes:
  0 holds, not refuted, proved    2 bad input         4 undecided
  1 violated                      3 not applicable, or inadmissible";

#[derive(Subcommand)]
enum Command {
    List(list::List),
    Show(show::Show),
    Compute(compute::Compute),
    Verify(verify::Verify),
    Refute(refute::Refute),
    Prove(prove::Prove),
    Estimate(Box<estimate::Estimate>),
    Merge(merge::Merge),
    New(new::New),
    Schema(schema::Schema),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    /// The first word is the program's name.
    fn read(words: &[OsString]) -> std::result::Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches_from(words).map_err(|usage| {
            // The message quotes words, and a file's name among them may hold escape codes.
            let harmless = words.iter().map(|word| printable(&word.to_string_lossy()));
            Self::command().try_get_matches_from(harmless).err().unwrap_or(usage)
        })?;
        let mut cli = Self::from_arg_matches(&matches)?;
        if let Some((_, own)) = matches.subcommand() {
            let format = own.get_raw("format").filter(|_| own.value_source("format") == Some(ValueSource::CommandLine));
            cli.common.format_name =
                format.into_iter().flatten().last().map(|name| name.to_string_lossy().into_owned());
            cli.common.typed = as_typed(&words[1..]);
        }
        Ok(cli)
    }

    /// Does the command's work, on the present threads.
    fn reply(self, style: Style) -> Result<Reply> {
        let Self { command, common } = self;
        let style = Style { verbose: common.verbose, ..style };
        match command {
            Command::List(list) => list.run(&common, style),
            Command::Show(show) => show.run(&common, style),
            Command::Compute(compute) => compute.run(&common, style),
            Command::Verify(verify) => verify.run(&common, style),
            Command::Estimate(estimate) => estimate.run(&common, style),
            Command::Refute(refute) => refute.run(&common, style),
            Command::Prove(prove) => prove.run(&common, style),
            Command::Merge(merge) => merge.run(&common, style),
            Command::New(new) => new.run(),
            Command::Schema(schema) => Ok(schema.run()),
            Command::Completions(completions) => Ok(completions.run(Cli::command())),
            Command::Man(man) => Ok(man.run(Cli::command())),
        }
    }
}

/// Gives the exit code.
fn run(cli: Cli) -> Result<u8> {
    let style = style_of(&std::io::stdout());
    let reply = api::on_threads(cli.common.threads, || cli.reply(style))?;
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(reply.text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the results: {cause}")))
        }
        _ => Ok(reply.exit_code()),
    }
}

fn exit_code(words: &[OsString]) -> u8 {
    let cli = Cli::read(words).unwrap_or_else(|usage| usage.exit());
    run(cli).unwrap_or_else(|error| {
        complain(&error);
        FAILURE
    })
}

/// Runs the command line.
pub fn main() -> ExitCode {
    exit_code(&std::env::args_os().collect::<Vec<_>>()).into()
}
