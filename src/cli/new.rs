//! `boundcheck new`

use super::output::{Kind, Output, check_outputs};
use super::reply::Reply;
use crate::api::{self, Template};
use crate::error::Result;

/// Write ID.yaml, a commented theorem file that verifies as it stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boundcheck new my-theorem && boundcheck verify my-theorem.yaml")]
pub(super) struct New {
    /// The theorem's id: letters, digits, `-`, `_` and `.`
    id: String,
}

impl New {
    pub fn run(self) -> Result<Reply> {
        let Template { file_name, yaml } = api::new(&self.id)?;
        let output = Output { path: file_name.as_ref(), kind: Kind::Template };
        check_outputs([Some(output)], [])?;
        output.write(&yaml)?;
        Ok(format!("Wrote {file_name}. Edit it, then run:\n  boundcheck verify {file_name}\n").into())
    }
}
