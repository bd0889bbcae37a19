//! What the commands give back. Fields have the names that `--format json` has, where it has them.

mod computed;
mod estimated;
mod overview;
mod proven;
mod ranking;
mod searched;
mod setting;
mod value;
mod verified;

pub use computed::{Computed, Promise};
pub use estimated::{Checkpoint, Conclusion, Estimated, Failure, Fit, HeldOut, Outlook};
pub use overview::{BestStep, Comparison, Crossing, Entrant, Law, Ranking, Rate, Trend};
pub use proven::{LineProof, ProofResult, Proven, Scope, WorstCase};
pub use ranking::{Contender, TargetRanking, Unranked};
pub use searched::{Growth, Instance, LineRatio, Moment, SearchResult, Searched, Sighting, Summand};
pub use setting::{Condition, Constant, Parameter, Tuning, Values};
pub use value::{Basis, Reason, Status, Value, Verdict};
pub use verified::{CheckResult, Interval, LineFailure, LineResult, Progress, Verified};
