//! The files that users keep, as they were written. Every number of a theorem or a problem is still text here.

mod anchors;
mod constants;
mod fields;
mod part;
mod pasted;
mod problem;
#[cfg(test)]
mod tests;
mod text;
mod theorem;
mod yaml;

pub(crate) use constants::ConstantsSpec;
pub(crate) use fields::{check_format, newer_format};
pub(crate) use part::{MAX_SHARDS, Order, Part, Parts, Shard, checksum};
pub(crate) use pasted::typed;
pub(crate) use problem::{CompressorSpec, NetworkSpec, NoiseSpec, Numbers, ProblemSpec, RegularizerSpec, Weights};
pub(crate) use text::Text;
pub(crate) use theorem::{CheckSpec, ClaimSpec, TheoremSpec};
pub(crate) use yaml::{Node, read_file, read_up_to};

/// The newest version of the file formats, and the version of the JSON output.
pub(crate) const FORMAT: u32 = 1;
