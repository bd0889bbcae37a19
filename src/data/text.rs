//! A data file as text, and the wording that its readers share.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bzip2::bufread::MultiBzDecoder;
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;

use crate::error::{Error, Result};

/// A byte that is no UTF-8 becomes the private character this far above it, so that texts differ where their bytes do.
const RAW_BYTES: u32 = 0x10_fe00;
/// The most text, once it is unzipped.
const MAX_BYTES: u64 = 1000 << 20;

/// The text of a file, compressed or not, with `\n` ending every line.
pub(super) fn read_text(path: &Path) -> Result<String> {
    let read = || -> io::Result<Vec<u8>> {
        let mut file = BufReader::new(crate::host::open(path)?);
        let plain: Box<dyn Read> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file)),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(MultiBzDecoder::new(file)),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(XzReader::new(file, true)),
            _ => Box::new(file),
        };
        let mut bytes = Vec::new();
        DecodeReaderBytes::new(plain).take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|cause| unreadable(path.display(), cause))?;
    if bytes.iter().take(1024).filter(|&&byte| byte == 0).count() > 4 {
        let error = unreadable(path.display(), "it is not text");
        return Err(error.with_help("save it as CSV or LIBSVM, in UTF-8; it may be compressed with gzip, bzip2 or xz"));
    }
    if bytes.len() as u64 == MAX_BYTES {
        return Err(
            unreadable(path.display(), "it holds 1000 MiB of text or more").with_help("take a sample of its rows")
        );
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() { Err(unreadable(path.display(), "it is empty")) } else { Ok(text) }
}

pub(super) fn unreadable(file: impl Display, cause: impl Display) -> Error {
    Error::new(format!("cannot read {file}: {cause}"))
}

pub(super) fn error_at(file: &str, line: usize, cause: impl Display) -> Error {
    Error::new(format!("{file}:{line}: {cause}"))
}

/// A user's text in backticks, cut short and with its control characters spelled out.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = |c: char| match u32::from(c).checked_sub(RAW_BYTES) {
        Some(byte @ 0x80..=0xff) => format!("\\x{byte:02x}"),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    let start: String = text.chars().take(LONGEST).map(shown).collect();
    format!("`{start}{}`", if text.chars().nth(LONGEST).is_some() { ".." } else { "" })
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and the number of the others.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> = items.by_ref().take(5).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        others => format!("{} and {others} more", first.join(", ")),
    }
}

/// "line 3", "lines 3, 7".
pub(super) fn lines(numbers: &[usize]) -> String {
    format!("line{} {}", if numbers.len() == 1 { "" } else { "s" }, listed(numbers))
}
