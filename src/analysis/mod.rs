//! What several rows say together, and the further runs behind plots: all that reports draw. It changes no verdict.

mod argument;
mod baseline;
mod bound_curve;
mod check_curve;
mod comparison;
mod convergence;
mod crossing;
mod curve;
mod grid;
mod instance_curve;
mod overview;
mod pooled;
mod ranking;
mod rows;
mod series;
mod start;
mod sweep;
mod trace;
mod trend;

pub(crate) use argument::{Part, Remainder, Step, StepKind};
pub(crate) use baseline::{Baseline, Change, Difference, Field, METHOD_LABEL, PROOF_LABEL};
pub(crate) use bound_curve::{BoundCurve, BoundSection};
pub(crate) use check_curve::{Along, CheckCurve};
pub(crate) use comparison::{Comparison, Entry, Ranking};
pub(crate) use convergence::{Convergence, Fate};
pub(crate) use crossing::Crossing;
pub(crate) use curve::{Curves, MOST_PANELS, Stage};
pub(crate) use grid::{Grid, GridAxis, GridHeight};
pub(crate) use instance_curve::{Exhibit, Height, InstanceCurves, MOST_ITERATES, Profile};
pub(crate) use overview::Overview;
pub(crate) use pooled::pooled;
pub(crate) use ranking::{
    Contender, Conversion, Measure, Obstacle, Place, Quantity, Sense, TargetRanking, Uncounted, Unranked,
};
pub(crate) use rows::{ComputeRow, Course, ProveRow, RefuteRow};
pub(crate) use series::CheckRow;
pub(crate) use start::{Bites, Vacuity};
pub(crate) use sweep::Sweep;
pub(crate) use trace::Moment;
pub(crate) use trend::{BestStep, Fit, Law, Rate};
