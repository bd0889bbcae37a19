//! What all requests share: their threads, the share of their work to do, and the ranges of their fields.

use std::fmt::Display;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::spec::{self, MAX_SHARDS};

/// Deep formulas are walked recursively, within limits that this is ample for.
const STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 1024;
/// The limit of a count that has no other.
pub(crate) const MAX_COUNT: usize = usize::MAX >> 1;

/// One of several equal shares of some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard(pub(super) spec::Shard);

impl Shard {
    /// The `index`-th of `count` shares, counted from 1. There can be up to 100,000.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        check_range("count", Some(count), 1..=MAX_SHARDS)?;
        check_range("index", Some(index), 1..=count)?;
        Ok(Self(spec::Shard { index, count }))
    }
}

/// Does a command's work on threads of its own, by default one for each core. The caller's may have too little stack.
pub(crate) fn on_threads<T: Send>(threads: Option<NonZeroU16>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = threads.map_or(0, |threads| usize::from(threads.get()).min(MAX_THREADS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?.install(work)
}

/// Refuses a field of a request that is set and out of its range.
pub(super) fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    Err(Error::new(format!("`{name}` must be from {} to {}, not {value}", range.start(), range.end())))
}
