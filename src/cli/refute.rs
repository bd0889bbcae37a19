//! `boundcheck refute`

use std::path::PathBuf;
use std::time::Duration;

use super::common::{Common, seconds};
use super::files::FileFlags;
use super::presentation::RefuteOutputs;
use super::progress::Spinner;
use super::reply::Reply;
use super::shard::{parse_shard, save_part};
use crate::api::{self, MAX_COUNT, Selection, Shard, Work};
use crate::error::Result;
use crate::exact::parse_count;
use crate::report::Style;

/// Search for a counterexample, from the statement alone
#[derive(clap::Args)]
#[command(after_help = "\
Values that are given stay fixed, constants included. The claim and each line of
the proof get a search of their own. Ctrl-C reports the best instance so far.

Examples:
  boundcheck refute mine.yaml --out witness.yaml --trace
  boundcheck refute gd-convex L=1 R=1 T=5         how tight is it here?
  boundcheck refute clip-sgd --trials 20000       the same result every time")]
pub(super) struct Refute {
    /// A built-in id or alias, a file or a folder; and values to keep fixed
    #[arg(value_name = "THEOREM | NAME=VALUE", required = true)]
    words: Vec<String>,
    /// Stop after at most this many candidates, with no time limit unless --time is given
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_count(text, MAX_COUNT))]
    trials: Option<usize>,
    /// Stop after this long for each theorem [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Make only the I-th of K shares of the trials, and leave the result to `merge`
    #[arg(long, value_name = "I/K", value_parser = parse_shard, requires_all = ["trials", "out"])]
    #[arg(conflicts_with_all = ["time", "trace", "plot", "report"])]
    shard: Option<Shard>,
    /// Write the counterexample as a theorem file, which `verify` replays; or with --shard, the part
    #[arg(long, value_name = "WITNESS.yaml")]
    out: Option<PathBuf>,
    /// Print the iterates, the gradients and both sides, step by step
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    files: FileFlags,
}

impl Refute {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let Self { words, trials, time, shard, out, trace, files } = self;
        let Common { seed, threads, .. } = *common;
        let request = api::Refute { selection: Selection::from_words(words), trials, time, trace, seed, threads };
        let plan = request.plan()?;
        let Some((shard, path)) = shard.zip(out.as_ref()) else {
            return RefuteOutputs { witness: out, files }.present(&plan, None, common, style);
        };
        let inputs = plan.inputs();
        save_part(path, &inputs, common, || {
            Work::Refute(request.clone()).part(shard, &inputs, || plan.run_shard(shard, &Spinner::new()))
        })
    }
}
