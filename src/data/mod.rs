//! Readers for users' files: data sets in LIBSVM, ARFF or delimited text, gradient dumps, and training logs.

mod arff;
mod arrays;
mod cell;
mod columns;
mod container;
mod dataset;
mod dump;
mod element;
mod header;
mod labels;
mod layers;
mod libsvm;
mod log;
mod roles;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod totals;
pub(crate) mod vector;

pub(crate) use cell::Decimal;
pub(crate) use dataset::Dataset;
pub(crate) use dump::Dump;
pub(crate) use labels::Labels;
pub(crate) use log::{Entries, Log, LogColumns, LoggedCheckpoint, LoggedStep};
pub(crate) use roles::Roles;
pub(crate) use table::Dialect;
pub(crate) use text::{counted, listed, quoted};
