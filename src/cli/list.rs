//! `boundcheck list`

use super::common::Common;
use super::embed::printed;
use super::reply::Reply;
use crate::error::Result;
use crate::report::{self, Style};
use crate::theorem::catalogue;

/// List the built-in theorems, lemmas and known-false claims
#[derive(clap::Args)]
pub(super) struct List {}

impl List {
    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let theorems = catalogue()?;
        printed(common, |format| Ok(report::list(&theorems, format, style))).map(Reply::from)
    }
}
