//! What the summary and the figure of an estimate both print.

use crate::data::counted;
use crate::estimate::Source;
use crate::exact::{Real, Side, parse_number};
use crate::report::number::readable;
use crate::theorem::ASSUMPTIONS;

/// What a batch is, in the unit in which the user gave it.
pub(crate) fn batch_size(source: Source, size: usize) -> String {
    match source {
        Source::Dumps => format!("{} a batch", counted(size, "row")),
        _ => format!("batch size {size}"),
    }
}

pub(in crate::report) fn short(value: f64) -> String {
    Real::from_f64(value).rounded(3, Side::Nearest)
}

/// A constant rounded to its safe side, from the decimal that the constants file has.
pub(in crate::report) fn safely(name: &str, value: f64) -> String {
    let constant = ASSUMPTIONS.iter().flat_map(|assumption| assumption.constants).find(|known| known.name == name);
    let value = parse_number(&format!("{value:e}")).map_or(Real::Undefined, Real::from);
    readable(&value, 3, constant.map_or(Side::Nearest, |constant| constant.safe))
}
