//! Doing one share of a command's work in each of several processes, and joining the parts.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::request::{Shard, on_threads};
use super::results::{Searched, Verified};
use super::work::Work;
use crate::error::{Error, Result};
use crate::spec::{self, Order, Part, checksum};

/// One part from each shard of a request, read and found to belong together.
pub struct Parts {
    pub(crate) stored: spec::Parts,
    /// Their files, by names that stay right in another folder.
    pub(crate) paths: Vec<PathBuf>,
    work: Work,
}

/// The result of [`merge`]: what the request would have given in one process.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Merged {
    /// Of a [`Work::Verify`].
    Verify(Verified),
    /// Of a [`Work::Refute`].
    Refute(Searched),
}

/// Does one share of the work, and gives the text of its part. Saved in a file, that is for [`merge`] or for
/// `boundcheck merge`.
///
/// ```
/// use boundcheck::api::{self, Refute, Selection, Shard, Work};
///
/// let mut request = Refute::new(Selection::of("gd-any-step"));
/// request.trials = Some(2000);
/// let part = api::shard(&Work::Refute(request), Shard::new(1, 4)?)?;
/// assert!(part.contains("--trials=2000"));
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn shard(work: &Work, shard: Shard) -> Result<String> {
    let part = on_threads(work.threads(), || match work {
        Work::Verify(request) => {
            let plan = request.plan()?;
            work.part(shard, &plan.inputs, || plan.run_shard(shard, &()))
        }
        Work::Refute(request) => {
            let plan = request.plan()?;
            work.part(shard, &plan.inputs(), || plan.run_shard(shard, &()))
        }
    });
    part.map(Part::into_text)
}

/// Joins the parts of a request. Its input files are read again, from the current folder, and must be unchanged.
///
/// `threads` are by default one for each core.
///
/// ```
/// use boundcheck::api::{self, Merged, Parts, Selection, Shard, Verify, Work};
///
/// let mut request = Verify::new(Selection::of("clip-sgd").value("T", 20));
/// request.runs = Some(256);
/// let folder = tempfile::tempdir()?;
/// let paths = [1, 2].map(|index| folder.path().join(format!("{index}.part")));
/// for (path, index) in paths.iter().zip(1..) {
///     std::fs::write(path, api::shard(&Work::Verify(request.clone()), Shard::new(index, 2)?)?)?;
/// }
///
/// let Merged::Verify(merged) = api::merge(&Parts::load(&paths)?, None)? else { panic!("these are of verify") };
/// let measured = |all: &api::Verified| all.results[0].measured.as_ref().unwrap().to_f64();
/// assert_eq!(measured(&merged), measured(&api::verify(&request)?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merge(parts: &Parts, threads: Option<NonZeroU16>) -> Result<Merged> {
    if let Some(input) = parts.changed_input(Path::new("")) {
        return Err(changed(&input).with_help(format!("the shards ran in {}", parts.stored.first().folder)));
    }
    on_threads(threads, || match &parts.work {
        Work::Verify(request) => {
            let plan = request.plan()?;
            parts.check_no_input_is_new(&plan.inputs)?;
            Ok(Merged::Verify(plan.run(Some(&parts.stored), &())?.results()))
        }
        Work::Refute(request) => {
            let plan = request.plan()?;
            parts.check_no_input_is_new(&plan.inputs())?;
            Ok(Merged::Refute(plan.run(Some(&parts.stored), &())?.results()))
        }
    })
}

/// The checksum of each file that can be read.
fn checksums<'a>(folder: &Path, inputs: impl Iterator<Item = &'a Path>) -> BTreeMap<String, u32> {
    let sum = |path: &Path| {
        let sum = std::fs::File::open(folder.join(path)).and_then(checksum).ok()?;
        Some((path.to_string_lossy().into_owned(), sum))
    };
    inputs.collect::<BTreeSet<_>>().into_iter().filter_map(sum).collect()
}

fn changed(input: &str) -> Error {
    Error::new(format!("{input} is not as the shards read it: it was changed, added or removed"))
}

impl Work {
    /// Notes the state of the inputs, and then packs what `run` gives.
    pub(crate) fn part<T: Serialize>(
        &self,
        shard: Shard,
        inputs: &[PathBuf],
        run: impl FnOnce() -> Result<T>,
    ) -> Result<Part> {
        if let Some(input) = inputs.iter().find(|input| input.exists() && !input.is_file()) {
            return Err(Error::new(format!(
                "{} must be an ordinary file, since merge reads it again",
                input.display()
            )));
        }
        let order = Order {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            command: self.words()?,
            inputs: checksums(Path::new(""), inputs.iter().map(PathBuf::as_path)),
        };
        let folder = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Part { shard: shard.0, order, folder, output: None, results: Part::pack(&run()?)? })
    }
}

impl Parts {
    /// Reads these files, which may come in any order. An error names the part that is missing, damaged or foreign.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let first = paths.first().ok_or_else(|| Error::new("there are no parts to merge"))?;
        let stored = spec::Parts::load(paths)?;
        let foreign = || Error::new(format!("{} is of a command that this boundcheck cannot merge", first.display()));
        let work = Work::from_words(&stored.first().order.command).ok_or_else(foreign)?;
        let paths = paths.iter().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())).collect();
        Ok(Self { stored, paths, work })
    }

    /// The request that they are parts of.
    pub fn work(&self) -> &Work {
        &self.work
    }

    /// The folder to merge in, since it has the inputs as the shards read them. None if the current one will do.
    pub fn folder(&self) -> Result<Option<&Path>> {
        let theirs = Path::new(&self.stored.first().folder);
        let Some(here) = self.changed_input(Path::new("")) else { return Ok(None) };
        match self.changed_input(theirs) {
            Some(there) => Err(self.refusal(if theirs.is_dir() { &there } else { &here })),
            None => Ok(Some(theirs)),
        }
    }

    /// The first input that is not, in this folder, as the shards read it.
    fn changed_input(&self, folder: &Path) -> Option<String> {
        let then = &self.stored.first().order.inputs;
        let now = checksums(folder, then.keys().map(Path::new));
        then.keys().find(|input| then.get(*input) != now.get(*input)).cloned()
    }

    fn refusal(&self, input: &str) -> Error {
        let folder = &self.stored.first().folder;
        changed(input).with_help(format!("merge reads the inputs again, in this folder or else in {folder}"))
    }

    /// Makes sure that a folder of theorems has gained no file since the shards read it.
    pub(crate) fn check_no_input_is_new(&self, inputs: &[PathBuf]) -> Result<()> {
        let known = &self.stored.first().order.inputs;
        let new = inputs.iter().find(|input| input.exists() && !known.contains_key(&*input.to_string_lossy()));
        new.map_or(Ok(()), |input| Err(self.refusal(&input.to_string_lossy())))
    }
}

impl std::fmt::Debug for Parts {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Parts").field("work", &self.work).finish_non_exhaustive()
    }
}
