//! `--shard`: doing one share of a command's work, and saving it as a part.

use std::path::{Path, PathBuf};

use super::common::Common;
use super::output::{Kind, Output, check_outputs};
use super::reply::{Reply, say};
use crate::api::Shard;
use crate::error::Result;
use crate::exact::parse_count;
use crate::spec::{MAX_SHARDS, Part};

pub(super) fn parse_shard(text: &str) -> std::result::Result<Shard, String> {
    let (index, count) = text.split_once('/').ok_or("expected I/K, such as 3/8 for the third of eight")?;
    let count = parse_count(count, MAX_SHARDS)?;
    let index = parse_count(index, count).map_err(|cause| format!("shards count from 1: {cause}"))?;
    Shard::new(index, count).map_err(|error| error.to_string())
}

/// Does a shard's work, and writes its part at the very end, so that a shard that is killed leaves none.
pub(super) fn save_part(
    path: &Path,
    inputs: &[PathBuf],
    common: &Common,
    work: impl FnOnce() -> Result<Part>,
) -> Result<Reply> {
    let output = Output { path, kind: Kind::Part };
    check_outputs([Some(output)], inputs.iter().cloned())?;
    let part = Part { output: common.format_name.clone(), ..work()? };
    let shard = part.shard;
    output.write(part.into_text())?;
    say(&format!("wrote part {shard} to {}", path.display()));
    Ok(String::new().into())
}
