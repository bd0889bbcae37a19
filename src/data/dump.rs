//! A dump of batch gradients, one a row, read a piece at a time so that it may be larger than memory.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::container::{Array, locate};
use super::text::{quoted, unreadable};
use super::vector::{add, dot};
use crate::error::{Error, Result};

/// The numbers read at once. By rows, a few buffers of this size stay in the second-level cache.
const BY_ROWS: usize = 1 << 14;
/// By columns a tile is transposed, and has to be long both ways. A power of two would crowd one set of the cache.
const BY_COLUMNS: usize = 500_000;
const NARROWEST: usize = 248;
/// The rows that are transposed together: one cache line of each column.
const TRANSPOSED: usize = 8;

pub(crate) struct Dump {
    pub name: String,
    pub rows: usize,
    /// Side by side, they make the rows.
    pub layers: Vec<Layer>,
    pub note: Option<String>,
}

/// One array of a dump. Axes after the first count as one.
pub(crate) struct Layer {
    /// That of the file, and of the array if there are several.
    name: String,
    rows: usize,
    columns: usize,
    array: Array,
    bytes: Vec<u8>,
    /// The numbers last read, in the file's order, with their rows and columns.
    tile: Vec<f64>,
    held: [Range<usize>; 2],
}

impl Dump {
    /// `tensor` names the arrays to read, in a file that has several.
    pub fn open(path: &Path, tensor: Option<&str>) -> Result<Self> {
        let name = path.display().to_string();
        let file = crate::host::open(path).map_err(|cause| unreadable(&name, cause))?;
        let (arrays, note) = locate(file, tensor).map_err(|error| error.within(format_args!("cannot read {name}")))?;
        let is_alone = arrays.len() == 1;
        let layer = |array: Array| {
            let own = array.name.as_ref().filter(|_| !is_alone).map(|own| format!("{} in {name}", quoted(own)));
            Layer::new(own.unwrap_or_else(|| name.clone()), array, if is_alone { 2 } else { 1 })
        };
        let layers: Vec<Layer> = arrays.into_iter().map(layer).collect::<Result<_>>()?;
        Ok(Self { rows: layers[0].rows, name, layers, note })
    }
}

impl Layer {
    fn new(name: String, array: Array, fewest_axes: usize) -> Result<Self> {
        let shape = &array.shape;
        if shape.len() < fewest_axes || shape.contains(&0) {
            let error = unreadable(&name, format_args!("its shape is {shape:?}"));
            return Err(error.with_help("a dump has a row for each batch and a column for each parameter"));
        }
        let bytes = shape.iter().try_fold(array.element.size() as u64, |bytes, &size| bytes.checked_mul(size));
        if bytes.is_none_or(|bytes| bytes > array.end.saturating_sub(array.start)) {
            return Err(unreadable(&name, format_args!("it is too short for its shape, {shape:?}")));
        }
        let (rows, columns) = (shape[0] as usize, shape[1..].iter().product::<u64>() as usize);
        Ok(Self { name, rows, columns, array, bytes: Vec::new(), tile: Vec::new(), held: [0..0, 0..0] })
    }

    /// The columns, in ranges that [`Self::scan`] reads well.
    pub fn panels(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = if self.array.column_major { (BY_ROWS / self.rows).max(NARROWEST) } else { BY_ROWS };
        ranges(self.columns, width)
    }

    /// Visits each row in turn, with its index and its numbers in these columns.
    pub fn scan(&mut self, columns: &Range<usize>, mut visit: impl FnMut(usize, &[f64])) -> Result<()> {
        let width = columns.len();
        let mut transposed = vec![0.0; if self.array.column_major { TRANSPOSED * width } else { 0 }];
        for rows in self.tiles(columns) {
            self.load(&rows, columns)?;
            if !self.array.column_major {
                rows.zip(self.tile.chunks(width)).for_each(|(index, row)| visit(index, row));
                continue;
            }
            for first in (0..rows.len()).step_by(TRANSPOSED) {
                let band = first..rows.len().min(first + TRANSPOSED);
                for (column, stored) in self.tile.chunks_exact(rows.len()).enumerate() {
                    for (row, &value) in stored[band.clone()].iter().enumerate() {
                        transposed[row * width + column] = value;
                    }
                }
                band.zip(transposed.chunks(width)).for_each(|(offset, row)| visit(rows.start + offset, row));
            }
        }
        Ok(())
    }

    /// The sum of each of these columns.
    pub fn sums(&mut self, columns: &Range<usize>) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; columns.len()];
        for rows in self.tiles(columns) {
            self.load(&rows, columns)?;
            if self.array.column_major {
                let ones = vec![1.0; rows.len()];
                sums.iter_mut().zip(self.tile.chunks(rows.len())).for_each(|(sum, column)| *sum += dot(column, &ones));
            } else {
                self.tile.chunks(columns.len()).for_each(|row| add(&mut sums, row));
            }
        }
        Ok(sums)
    }

    /// The rows, in ranges that are read at once.
    fn tiles(&self, columns: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        ranges(self.rows, (if self.array.column_major { BY_COLUMNS } else { BY_ROWS } / columns.len()).max(1))
    }

    /// The error for a panel whose sums are not finite: it names the first number that is not.
    pub fn fault_in(&mut self, columns: &Range<usize>) -> Error {
        let mut found = None;
        let scanned = self.scan(columns, |row, values| {
            let fault = columns.clone().zip(values).find(|(_, value)| !value.is_finite());
            found = found.or(fault.map(|(column, &value)| (row, column, value)));
        });
        let cause = match found {
            Some((row, column, value)) => format!("row {row} holds {value}, in column {column} (both count from 0)"),
            None => "its numbers are too large to add up".to_owned(),
        };
        scanned.err().unwrap_or_else(|| Error::new(format!("{}: {cause}", self.name)))
    }

    /// Fills the tile, unless it holds these numbers already.
    fn load(&mut self, rows: &Range<usize>, columns: &Range<usize>) -> Result<()> {
        crate::host::stop_if_interrupted();
        let wanted = [rows.clone(), columns.clone()];
        if std::mem::replace(&mut self.held, wanted.clone()) == wanted {
            return Ok(());
        }
        // The same `part` of some `lines`, which are rows or columns as stored, each `length` numbers long.
        let (lines, part, length) =
            if self.array.column_major { (columns, rows, self.rows) } else { (rows, columns, self.columns) };
        self.tile.resize(rows.len() * columns.len(), 0.0);
        let run = if part.len() == length { self.tile.len() } else { part.len() };
        let Array { file, start, element, big_endian, .. } = &self.array;
        let mut file = &**file;
        self.bytes.resize(run * element.size(), 0);
        for (line, out) in lines.clone().zip(self.tile.chunks_mut(run)) {
            let offset = *start + ((line * length + part.start) * element.size()) as u64;
            let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut self.bytes));
            read.map_err(|cause| unreadable(&self.name, cause))?;
            if *big_endian {
                self.bytes.chunks_mut(element.size()).for_each(<[u8]>::reverse);
            }
            element.decode(&self.bytes, out);
        }
        Ok(())
    }
}

fn ranges(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
