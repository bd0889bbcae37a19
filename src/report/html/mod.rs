//! Reports for a referee: one HTML file that runs no script and loads nothing.

mod mathml;
mod notebook;
mod page;
mod problem;
mod proof;
mod results;
mod statement;

pub(crate) use notebook::statements_in_html;
pub(crate) use page::Provenance;
pub(crate) use proof::prove_report;
pub(crate) use results::{compute_report, refute_report, verify_report};
