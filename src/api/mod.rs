//! The commands as functions: a typed request goes in, and typed results come out.
//!
//! | Command | Function | Request | Result |
//! |---|---|---|---|
//! | `list`, `show` | [`list`], [`show`] | | [`Statement`]s |
//! | `new`, `schema` | [`new`], [`schema`] | | text |
//! | `compute` | [`compute()`] | [`Compute`] | [`Computed`] |
//! | `verify` | [`verify()`] | [`Verify`] | [`Verified`] |
//! | `refute` | [`refute()`] | [`Refute`] | [`Searched`] |
//! | `prove`, `prove --check` | [`prove()`], [`check_certificate`] | [`Prove`] | [`Proven`] |
//! | `estimate` | [`estimate()`] | [`Estimate`] | [`Estimated`] |
//! | `--shard`, `merge` | [`shard()`], [`merge`] | [`Work`] | [`Merged`] |
//!
//! A request starts from its `new`, with the command line's defaults, and has a public field for each flag that
//! affects the results. Nothing
//! here prints, exits or writes a file. A false theorem is a result; an [`Error`](crate::Error) means that the input
//! cannot be used, and has the command line's message.

// Each command is worked out in two stages. Its plan loads the theorems and does all that fails quickly, and running
// the plan is the long work. The command line checks its outputs between the two.
mod catalogue;
mod choice;
mod compute;
mod estimate;
mod problem;
mod prove;
mod refute;
mod request;
mod results;
mod selection;
mod shard;
mod values;
mod verify;
mod work;

pub use catalogue::{Category, Statement, Symbol, Template, list, new, schema, show};
pub(crate) use compute::MAX_DIGITS;
pub use compute::{Compute, compute};
pub(crate) use estimate::{EPOCHS, MAX_BATCH, MAX_EPOCHS, candidate_theorems};
pub use estimate::{Estimate, Recording, Source, Training, estimate};
pub use problem::{Data, DecimalMark, Dialect, Problem};
pub(crate) use prove::ProveRun;
pub use prove::{Prove, check_certificate, prove};
pub use refute::{Refute, refute};
pub(crate) use refute::{RefutePlan, SearchProgress};
pub use request::Shard;
pub(crate) use request::{MAX_COUNT, on_threads};
pub use results::{
    Basis, BestStep, CheckResult, Checkpoint, Comparison, Computed, Conclusion, Condition, Constant, Contender,
    Crossing, Entrant, Estimated, Failure, Fit, Growth, HeldOut, Instance, Interval, Law, LineFailure, LineProof,
    LineRatio, LineResult, Moment, Outlook, Parameter, Progress, Promise, ProofResult, Proven, Ranking, Rate, Reason,
    Scope, SearchResult, Searched, Sighting, Status, Summand, TargetRanking, Trend, Tuning, Unranked, Value, Values,
    Verdict, Verified, WorstCase,
};
pub use selection::Selection;
pub(crate) use selection::quoted;
pub use shard::{Merged, Parts, merge, shard};
pub(crate) use verify::{ERROR_LEVEL, VerifyPlan};
pub use verify::{ProofPoints, Verify, verify};
pub use work::Work;
pub(crate) use work::{parse_error_level, parse_proof_points};
