//! The file that one shard of a command writes: JSON that says which shard of what it is, around packed results.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, CrcWriter, read::DeflateDecoder, write::DeflateEncoder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FORMAT, newer_format};
use crate::error::{Error, Result};

pub(crate) const MAX_SHARDS: usize = 100_000;
/// The size of a part, and of its results once they are unpacked.
const MAX_BYTES: u64 = 1000 << 20;

/// The `index`-th of `count` shares of the work, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

/// What all parts of one command agree on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    /// The release that made the part.
    pub version: String,
    /// The command's words, less those that only say where and how to give the results.
    pub command: Vec<String>,
    /// The checksum of each file that the command read.
    pub inputs: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub shard: Shard,
    pub order: Order,
    /// Where the command ran.
    pub folder: String,
    /// Its `--format`, if it had one.
    pub output: Option<String>,
    /// Postcard, deflated, in Base64.
    pub results: String,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    /// Of `part` as compact JSON.
    checksum: u32,
    part: Part,
}

/// One part of each shard of a command, in their order, each with its path.
pub(crate) struct Parts(Vec<(PathBuf, Part)>);

/// The CRC-32 of all that can be read. It guards against accidents only.
pub(crate) fn checksum(mut bytes: impl Read) -> std::io::Result<u32> {
    let mut sink = CrcWriter::new(std::io::sink());
    std::io::copy(&mut bytes, &mut sink).map(|_| sink.crc().sum())
}

impl Shard {
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl Part {
    pub fn pack(results: &impl Serialize) -> Result<String> {
        let bytes = postcard::to_stdvec(results).expect("results can be packed");
        if bytes.len() as u64 > MAX_BYTES / 2 {
            return Err(Error::new("the results are too large for one part").with_help("use more shards"));
        }
        let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
        let deflated = deflater.write_all(&bytes).and_then(|()| deflater.finish());
        Ok(BASE64_STANDARD.encode(deflated.expect("memory can be written to")))
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        let (deflated, mut bytes) = (BASE64_STANDARD.decode(&self.results).ok()?, Vec::new());
        DeflateDecoder::new(&deflated[..]).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    fn checksum(&self) -> u32 {
        checksum(&serde_json::to_vec(self).expect("a part is JSON")[..]).expect("memory can be read")
    }

    pub fn into_text(self) -> String {
        let envelope = Envelope { format: FORMAT, checksum: self.checksum(), part: self };
        serde_json::to_string_pretty(&envelope).expect("a part is JSON") + "\n"
    }

    /// `name` is that of its file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Heading {
            format: u64,
        }
        let refusal = |cause: serde_json::Error| match cause.is_eof() {
            true => Error::new(format!("{name} is cut short")).with_help("run its shard again"),
            false => Error::new(format!("{name} is not a part, or is damaged: {cause}"))
                .with_help("parts are made with --shard I/K --out PART"),
        };
        newer_format(name, serde_json::from_slice::<Heading>(bytes).map_err(refusal)?.format)?;
        let Envelope { format, checksum, part } = serde_json::from_slice(bytes).map_err(refusal)?;
        if format != FORMAT || checksum != part.checksum() || !part.shard.is_valid() {
            return Err(damaged(name));
        }
        // The text ends in a line break, so a file that lacks only that was cut short too.
        if bytes.ends_with(b"\n") {
            Ok(part)
        } else {
            Err(Error::new(format!("{name} is cut short")).with_help("run its shard again"))
        }
    }

    fn load(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        match std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => Self::parse(&name, &bytes),
            Err(cause) => Err(Error::new(format!("cannot read {name}: {cause}"))),
        }
    }

    /// How it differs from another part, unless both are of one command.
    fn difference(&self, other: &Self) -> Option<String> {
        let (own, theirs) = (&self.order, &other.order);
        let lacking = |a: &Order, b: &Order| {
            let words: Vec<&str> =
                a.command.iter().filter(|word| !b.command.contains(word)).map(|own| &**own).collect();
            if words.is_empty() { format!("`{}`", a.command.join(" ")) } else { format!("`{}`", words.join(" ")) }
        };
        let mut inputs = own.inputs.keys().chain(theirs.inputs.keys());
        if own.command != theirs.command {
            Some(format!("its command has {}, and not {}", lacking(own, theirs), lacking(theirs, own)))
        } else if self.shard.count != other.shard.count {
            Some(format!("it is one of {} shards, and not of {}", self.shard.count, other.shard.count))
        } else if own.version != theirs.version {
            Some(format!("it was made by boundcheck {}, and not {}", own.version, theirs.version))
        } else {
            let input = inputs.find(|input| own.inputs.get(*input) != theirs.inputs.get(*input))?;
            Some(format!("it was made from another version of {input}"))
        }
    }
}

fn damaged(name: impl fmt::Display) -> Error {
    Error::new(format!("{name} is damaged: it is not as its shard wrote it")).with_help("run its shard again")
}

impl Parts {
    /// `paths` must not be empty.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut parts = paths.iter().map(|path| Ok((path.clone(), Part::load(path)?))).collect::<Result<Vec<_>>>()?;
        // A majority vote, so that the odd one out gets the blame.
        let (usual, _) = parts.iter().fold((&parts[0], 0), |(leader, lead), own| match own.1.difference(&leader.1) {
            _ if lead == 0 => (own, 1),
            None => (leader, lead + 1),
            Some(_) => (leader, lead - 1),
        });
        if let Some((odd, how)) = parts.iter().find_map(|(path, part)| Some((path, part.difference(&usual.1)?))) {
            return Err(Error::new(format!("{} does not belong with {}: {how}", odd.display(), usual.0.display())));
        }
        parts.sort_by_key(|(_, part)| part.shard.index);
        if let Some([(first, part), (second, _)]) = parts.windows(2).find(|pair| pair[0].1.shard == pair[1].1.shard) {
            let (first, second) = (first.display(), second.display());
            return Err(Error::new(format!("part {} is given twice: as {first} and as {second}", part.shard)));
        }
        let count = parts[0].1.shard.count;
        let is_missing = |index: &usize| parts.binary_search_by_key(index, |(_, part)| part.shard.index).is_err();
        let missing: Vec<String> = (1..=count).filter(is_missing).map(|index| format!("{index}/{count}")).collect();
        match &missing[..] {
            [] => Ok(Self(parts)),
            [only] => Err(Error::new(format!("part {only} is missing")).with_help("run only that shard again")),
            _ => Err(Error::new(format!("{} parts are missing: {}", missing.len(), missing.join(", ")))
                .with_help("run only those shards again")),
        }
    }

    pub fn first(&self) -> &Part {
        &self.0[0].1
    }

    pub fn each(&self) -> impl Iterator<Item = &Part> {
        self.0.iter().map(|(_, part)| part)
    }

    /// Each part's results.
    pub fn unpack<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.0.iter().map(|(path, part)| part.unpack().ok_or_else(|| damaged(path.display()))).collect()
    }
}
