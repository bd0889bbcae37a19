//! What several rows say together, and the further runs behind plots: all that reports draw. It changes no verdict.

mod comparison;
mod curve;
mod series;
mod trace;
mod trend;

pub(crate) use comparison::{Comparison, Entry, Ranking};
pub(crate) use series::{CheckRow, Series};
pub(crate) use trace::Moment;
pub(crate) use trend::{BestStep, Fit, Law, Rate};
