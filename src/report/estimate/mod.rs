//! The results of `estimate`.

mod fields;
mod summary;
pub(super) mod words;

pub(crate) use fields::constants_file;
pub(crate) use words::batch_size;

use super::{Format, Style};
use crate::estimate::Estimate;
use crate::theorem::Theorem;

/// `theorems` are those whose outlook is given.
pub(crate) fn estimate(estimate: &Estimate, theorems: &[Theorem], format: Format, style: Style) -> String {
    match format {
        Format::Table => summary::summary(estimate, theorems, style),
        Format::Json => fields::document(estimate, theorems),
        _ => fields::sheet(estimate, format).render(format),
    }
}
