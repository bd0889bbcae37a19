//! `boundcheck merge`

use std::path::PathBuf;

use clap::ValueEnum;

use super::common::Common;
use super::presentation::{RefuteOutputs, VerifyOutputs};
use super::reply::Reply;
use crate::api::{Parts, Refute, Work};
use crate::error::{Error, Result};
use crate::report::{Format, Style};

/// Join the parts of a sharded verify or refute, and give what the single command would have
#[derive(clap::Args)]
#[command(after_help = "\
The parts may come in any order. The command's input files must be unchanged.

Example:
  for i in 1 2 3; do boundcheck verify 3.1 --runs 1e6 --shard $i/3 --out $i.part; done
  boundcheck merge *.part --format json")]
pub(super) struct Merge {
    /// The files that `--shard I/K --out PART` wrote, one for each I
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Of refute: write the counterexample as a theorem file
    #[arg(long, value_name = "WITNESS.yaml")]
    out: Option<PathBuf>,
    /// Of refute: print the iterates, the gradients and both sides
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    output: VerifyOutputs,
}

impl Merge {
    pub fn run(mut self, common: &Common, style: Style) -> Result<Reply> {
        let parts = Parts::load(&self.parts)?;
        let (first, seed) = (parts.stored.first(), parts.work().seed());
        if common.seed != 0 && common.seed != seed {
            return Err(Error::new(format!("the shards ran with --seed {seed}, which merge cannot change")));
        }
        let format = common.format_name.as_ref().or(first.output.as_ref());
        let format = format.and_then(|name| Format::from_str(name, false).ok()).unwrap_or_default();
        let common = Common { format, seed, format_name: None, typed: first.order.command.clone(), ..*common };

        // The user's paths are from here, and those of the command from where it ran.
        for path in self.out.iter_mut().chain(self.output.paths()) {
            *path = std::path::absolute(&*path).unwrap_or_else(|_| path.clone());
        }
        if let Some(folder) = parts.folder()? {
            std::env::set_current_dir(folder)
                .map_err(|cause| Error::new(format!("cannot enter {}: {cause}", folder.display())))?;
        }
        match parts.work() {
            Work::Verify(_) if self.out.is_some() || self.trace => {
                Err(Error::new("--out and --trace are for the parts of refute, and these are of verify"))
            }
            Work::Verify(request) => {
                let plan = request.plan()?;
                parts.check_no_input_is_new(&plan.inputs)?;
                self.output.present(plan, Some(&parts), &common, style)
            }
            Work::Refute(request) => {
                let misplaced = || {
                    Error::new(
                        "--baseline, --save-baseline and --junit are for the parts of verify, and these are of refute",
                    )
                };
                let outputs =
                    RefuteOutputs { witness: self.out, files: self.output.into_files().ok_or_else(misplaced)? };
                let request = Refute { trace: self.trace, ..request.clone() };
                let plan = request.plan()?;
                parts.check_no_input_is_new(&plan.inputs())?;
                outputs.present(&plan, Some(&parts), &common, style)
            }
        }
    }
}
