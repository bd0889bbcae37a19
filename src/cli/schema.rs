//! `boundcheck schema`

use super::reply::Reply;
use crate::api;

/// Print the JSON Schema of theorem files, for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boundcheck schema > theorem.schema.json")]
pub(super) struct Schema {}

impl Schema {
    pub fn run(self) -> Reply {
        api::schema().into()
    }
}
