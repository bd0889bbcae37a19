//! Results as text: for a terminal, for programs, and for papers. Nothing here runs a check or decides one.

mod baseline;
mod catalogue;
mod compute;
mod diagnostic;
mod estimate;
mod format;
mod grid;
mod html;
mod json;
mod junit;
mod latex;
mod number;
mod overview;
mod plot;
mod prove;
mod ranking;
mod reason;
mod refute;
mod sheet;
mod statement;
mod summary;
mod symbols;
mod terminal;
mod typeset;
mod verify;
mod wording;

pub(crate) use baseline::{baseline, change_in_words, proof_baseline};
pub(crate) use catalogue::list;
pub(crate) use compute::compute;
pub(crate) use diagnostic::diagnostic;
pub(crate) use estimate::{batch_size, constants_file, estimate};
pub(crate) use format::Format;
pub(crate) use html::{Provenance, compute_report, prove_report, refute_report, statements_in_html, verify_report};
pub use json::KEYED_BY_NAME;
pub(crate) use json::with_fractions;
pub(crate) use junit::{junit, proof_junit};
pub(crate) use plot::{
    Figure, MAKER, Picture, compute_figure, estimate_figure, prove_figure, refute_figure, verify_figure,
};
pub(crate) use prove::{checked, prove};
pub(crate) use refute::refute;
pub(crate) use statement::{problem_in_yaml, show};
pub(crate) use terminal::{Style, printable};
pub(crate) use verify::verify;
