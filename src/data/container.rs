//! Finds the arrays of gradients in a `.npy`, `.npz` or `.safetensors` file.

use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde::Deserialize;
use zip::{CompressionMethod, ZipArchive};

use super::element::Element;
use super::layers::choose;
use super::text::quoted;
use crate::error::{Error, Result};
use crate::host::Opened;

/// The safetensors format's own limit.
const MAX_HEADER: u64 = 100_000_000;
/// NumPy's own limit.
const MAX_NPY_HEADER: u64 = 10_000;
const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// Where an array's numbers lie, and how they are written.
pub(super) struct Array {
    /// None in a file that holds a single array.
    pub name: Option<String>,
    pub file: Rc<Opened>,
    /// The offsets of its first byte, and of the end of the space that it has.
    pub start: u64,
    pub end: u64,
    pub shape: Vec<u64>,
    pub element: Element,
    pub big_endian: bool,
    pub column_major: bool,
}

/// The arrays that make up the gradients, and a note on how they were chosen.
type Located = (Vec<Array>, Option<String>);

#[derive(Deserialize)]
struct NpyHeader {
    /// A list for an array of records.
    descr: serde_yaml::Value,
    fortran_order: bool,
    shape: Vec<u64>,
}

fn failure(cause: impl ToString) -> Error {
    Error::new(cause.to_string())
}

fn damaged_header(cause: impl std::fmt::Display) -> Error {
    failure(format!("its header is damaged: {cause}"))
}

/// The format is told by the first bytes, whatever the file is called.
pub(super) fn locate(file: Opened, tensor: Option<&str>) -> Result<Located> {
    let mut magic = Vec::new();
    (&file).take(9).read_to_end(&mut magic).map_err(failure)?;
    let (length, file) = ((&file).seek(io::SeekFrom::End(0)).map_err(failure)?, Rc::new(file));
    match magic[..] {
        _ if magic.starts_with(NPY_MAGIC) => Ok((vec![npy(file, 0, length)?], None)),
        [b'P', b'K', 3, 4, ..] => npz(&file, length, tensor),
        [a, b, c, d, e, f, g, h, b'{'] => {
            safetensors(&file, u64::from_le_bytes([a, b, c, d, e, f, g, h]), length, tensor)
        }
        _ => Err(failure("it is not a .npy, .npz or .safetensors file").with_help("give a CSV file with --log")),
    }
}

fn not_floats(found: impl std::fmt::Display) -> Error {
    failure(format!("it holds {found}, and gradients must be f16, bf16, f32 or f64"))
}

impl NpyHeader {
    /// After the version and a length comes a Python dictionary, which is YAML once its tuples are lists.
    fn read(mut bytes: impl Read) -> Result<Self> {
        let (mut start, mut length, mut text) = ([0; 8], [0; 4], String::new());
        bytes.read_exact(&mut start).map_err(damaged_header)?;
        bytes.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }]).map_err(damaged_header)?;
        let length = u64::from(u32::from_le_bytes(length));
        if !start.starts_with(NPY_MAGIC) || length > MAX_NPY_HEADER {
            return Err(damaged_header("it does not start as NumPy's do"));
        }
        bytes.take(length).read_to_string(&mut text).map_err(damaged_header)?;
        serde_yaml::from_str(&text.replace('(', "[").replace(')', "]")).map_err(damaged_header)
    }
}

fn npy(file: Rc<Opened>, offset: u64, end: u64) -> Result<Array> {
    (&*file).seek(io::SeekFrom::Start(offset)).map_err(failure)?;
    let NpyHeader { descr, fortran_order: column_major, shape } = NpyHeader::read(&*file)?;
    let kind = descr.as_str().ok_or_else(|| not_floats("records"))?;
    let element = match kind.trim_start_matches(['<', '>', '|']) {
        "f2" => Element::F16,
        "f4" => Element::F32,
        "f8" => Element::F64,
        // NumPy has no code for bfloat16, and saves it as two raw bytes.
        "V2" => Element::Bf16,
        _ => return Err(not_floats(format_args!("the type {kind}"))),
    };
    let start = (&*file).stream_position().map_err(failure)?;
    Ok(Array { name: None, file, start, end, shape, element, big_endian: kind.starts_with('>'), column_major })
}

/// A temporary file: to write to, and then to read.
fn spare_file() -> io::Result<(std::fs::File, Rc<Opened>)> {
    let file = tempfile::tempfile()?;
    Ok((file.try_clone()?, Rc::new(Opened::File(file))))
}

fn npz(file: &Rc<Opened>, length: u64, tensor: Option<&str>) -> Result<Located> {
    let mut archive = ZipArchive::new(BufReader::new(&**file)).map_err(failure)?;
    let mut outlines = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(failure)?;
        if let Some(name) = entry.name().map_err(failure)?.strip_suffix(".npy").map(str::to_owned) {
            let header = NpyHeader::read(entry).map_err(|error| error.within(quoted(&name)))?;
            outlines.push((name, header.shape));
        }
    }
    if outlines.is_empty() {
        let error = failure("this archive holds no NumPy array");
        return Err(error.with_help("in place of torch.save, use numpy.save or safetensors"));
    }
    let (chosen, note) = choose(&outlines, tensor)?;
    // The numbers are read out of order, which a compressed stream does not allow.
    let (mut unpacked, mut places) = (None, Vec::new());
    for name in chosen.into_iter().map(|index| &outlines[index].0) {
        let mut entry = archive.by_name(&format!("{name}.npy")).map_err(failure)?;
        // Reading an entry to its end compares its checksum.
        let mut read = || -> io::Result<(Rc<Opened>, u64, u64)> {
            if let (CompressionMethod::Stored, Some(offset)) = (entry.compression(), entry.data_start()) {
                let size = io::copy(&mut entry, &mut io::sink())?;
                return Ok((file.clone(), offset, offset.saturating_add(size).min(length)));
            }
            let (spare, reader) = match &mut unpacked {
                Some(made) => made,
                none => none.insert(spare_file()?),
            };
            let offset = spare.stream_position()?;
            let size = io::copy(&mut entry, spare)?;
            Ok((reader.clone(), offset, offset + size))
        };
        places.push((
            name,
            read().map_err(|cause| match cause.kind() {
                io::ErrorKind::InvalidData => {
                    failure(format!("the checksum of {} is wrong, so the file is damaged", quoted(name)))
                }
                _ => failure(format!("unpacking {}: {cause}", quoted(name))),
            })?,
        ));
    }
    let array =
        |(name, (file, start, end)): (&String, _)| Ok(Array { name: Some(name.clone()), ..npy(file, start, end)? });
    Ok((places.into_iter().map(array).collect::<Result<_>>()?, note))
}

fn safetensors(file: &Rc<Opened>, header_size: u64, end: u64, tensor: Option<&str>) -> Result<Located> {
    (&**file).seek(io::SeekFrom::Start(8)).map_err(failure)?;
    let header = BufReader::new(&**file).take(header_size.min(MAX_HEADER));
    let metadata: Metadata = serde_json::from_reader(header).map_err(damaged_header)?;
    let tensors = metadata.tensors();
    let outline = |name: String| (name.clone(), tensors[&name].shape.iter().map(|&size| size as u64).collect());
    let outlines = Vec::from_iter(metadata.offset_keys().into_iter().map(outline));
    let (chosen, note) = choose(&outlines, tensor)?;
    let array = |index: usize| {
        let (name, shape) = outlines[index].clone();
        let element = match tensors[&name].dtype {
            Dtype::F16 => Element::F16,
            Dtype::BF16 => Element::Bf16,
            Dtype::F32 => Element::F32,
            Dtype::F64 => Element::F64,
            other => return Err(not_floats(format_args!("the type {other}"))),
        };
        let start = header_size.saturating_add(8).saturating_add(tensors[&name].data_offsets.0 as u64);
        Ok(Array {
            name: Some(name),
            file: file.clone(),
            start,
            end,
            shape,
            element,
            big_endian: false,
            column_major: false,
        })
    };
    Ok((chosen.into_iter().map(array).collect::<Result<_>>()?, note))
}
