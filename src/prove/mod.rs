//! Looks for a proof, from nothing but a theorem's statement. docs/prove.md describes the method.
//!
//! The search only proposes. A statement counts as proved once the kernel has checked a derivation of it, and as
//! violated once the kernel has replayed a run that breaks it.

mod certificate;
mod clock;
mod driver;
mod numeric;
mod outcome;
mod sdp;
mod symbolic;
mod valuation;
mod witness;
mod worst;

pub(crate) use certificate::Certificate;
pub(crate) use clock::Clock;
pub(crate) use driver::prove;
pub(crate) use numeric::Failure;
pub(crate) use outcome::{Counterexample, Finding, Gap, Note, Outcome, Scope, Verdict};
pub(crate) use witness::Lifted;
