//! `boundcheck show`

use super::common::Common;
use super::embed::{captured, printed};
use super::reply::Reply;
use crate::error::Result;
use crate::report::{self, Style};
use crate::theorem::find;

/// Print a theorem's statement, its symbols and its source
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boundcheck show 3.1
  boundcheck show clip-sgd --yaml > mine.yaml    a file to edit
  boundcheck show mine.yaml --format latex       to lay beside the paper")]
pub(super) struct Show {
    /// A built-in id or alias, a file, or a folder of files
    theorem: String,
    /// Print the theorem's file
    #[arg(long)]
    yaml: bool,
}

impl Show {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let theorems = find(&self.theorem)?;
        if self.yaml {
            return Ok(theorems.iter().map(|theorem| &*theorem.yaml).collect::<Vec<_>>().join("---\n").into());
        }
        if let Some(capture) = captured() {
            capture.keep_statements(&theorems)?;
        }
        printed(common, |format| report::show(&theorems, format, style)).map(Reply::from)
    }
}
