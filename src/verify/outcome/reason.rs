//! Why a row has its verdict, and what a reader should know beside it. `report` puts these into words.

use super::witness::Witness;
use crate::bounds::{Binding, Tuning};
use crate::exact::Real;
use crate::formula::Builtin;
use crate::kernel::{Doubt, Grounds, Ruling, Violation};
use crate::problem::Contradiction;
use crate::simulate::{Mismatch, Population};
use crate::theorem::{Assumption, Basis, Hypothesis, Verdict};

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    RunsMeet {
        population: Population,
        runs: usize,
    },
    MeanBelow {
        runs: usize,
        level: f64,
    },
    FewExceed {
        above: usize,
        runs: usize,
        level: f64,
    },
    OutcomesMeet {
        count: usize,
        quantity: Quantity,
    },
    /// The claimed probability is not positive.
    SaysNothing,
    /// A lemma holds at so many samples, or with None at the values given.
    SamplesMeet(Option<usize>),

    /// The bound has `O(..)` in it.
    NotRefuted(Constant),

    Violated(Box<Accused>, Violation),

    /// `tuning` has the values that would do, if the condition limits the tuned parameter.
    ConditionFails {
        condition: String,
        tuning: Option<Box<Tuning>>,
    },
    Infeasible {
        parameter: String,
    },
    Contradicted(&'static Assumption, Contradiction),
    AuditFails(Box<AuditPoint>),
    RegularizerNotAssumed,

    /// The statement is false, or else one of these premises is.
    Withheld {
        accused: Box<Accused>,
        grounds: Grounds,
        doubt: Doubt,
        premises: Vec<Premise>,
    },
    /// The lanes and the kernel disagree about a statement, which is a bug in one of them.
    Disagreement(Statement, Mismatch),
    Unsettled(Box<Accused>),
    /// An `E` of this line can be neither listed nor sampled.
    Unchecked {
        line: String,
    },
    NotAudited {
        assumption: String,
    },
    AuditUnsettled(Box<AuditPoint>),
    /// The runs meet the claim, but an assumption seems to fail.
    Doubted(Box<Reason>),
    /// The problem cannot offer a function that the theorem needs.
    Lacks {
        builtin: Builtin,
        cause: String,
    },
    /// The runs are still to be judged, as those of a shard are.
    Pending,
    ConstantsMoving {
        rounds: i32,
    },
    NoSample,
    UndefinedBound,
    /// The claim leaves its bound out.
    NoBound,
    /// What `O(..)` multiplies is not positive, and the measure exceeds the rest of the bound.
    NoConstant,
    /// The measure, or a part of a bound with `O(..)`, has no value.
    UndefinedSides,
    Broken(Fault),
    /// In exact numbers this run has no value, or a count or an index of it is a tie. It counts from 1.
    NoExactValue {
        run: usize,
        is_a_tie: bool,
    },
    CapReached {
        steps: u64,
    },
    /// `jumps` says whether the run compares or rounds, where a tie is never settled.
    RunUnsettled {
        jumps: bool,
    },
    Unresolved,
    NoFloor,
    /// The same for the measure less a bound that depends on the run.
    NoFloorUnderTheExcess,
    MeanTooNear {
        runs: usize,
    },
    /// The t interval lies above the bound, but the bet against it is not won.
    BetNotWon {
        runs: usize,
    },
    TooFewRuns {
        least: usize,
    },
    MeanUnsettled,
    TooFewReplays {
        runs: usize,
    },
    OutcomesUnsettled {
        count: usize,
        quantity: Quantity,
    },
    ShareUnclear {
        above: usize,
        runs: usize,
    },
}

/// What runs say of the constant in `O(..)`.
#[derive(Clone, Debug)]
pub(crate) enum Constant {
    /// The least one, from 0 on, with which they meet the claim.
    Least(Real),
    /// Nothing, as `Olog(..)` hides logarithms too.
    WithLogarithms,
    /// Nothing, as T is below 2.
    NotClaimed,
}

#[derive(Clone, Debug)]
pub(crate) enum Warning {
    /// What was left out or assumed in reading the data.
    Data(String),
    Assumption(Reason),
    Broken(Fault),
    RunsAgree,
    FewRunsCarryTheMean,
    /// The step from which doubles have a run's measure wrong. The run counts from 1.
    Lost {
        run: usize,
        step: u64,
        in_doubles: f64,
        exactly: Real,
    },
    /// Doubles stall, underflow or go wrong at once, and no replay confirms the runs.
    Unconfirmed,
    RareOutcome {
        probability: f64,
    },
    Unmeasured {
        constant: String,
    },
    /// A method that was to be run anyway lacks these symbols or functions.
    NotRun {
        lacking: Vec<String>,
    },
    Untested {
        line: String,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Quantity {
    Expectation,
    Probability,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Claim,
    Line(String),
    Assumption(String),
}

/// A statement, and where it seems false.
#[derive(Clone, Debug)]
pub(crate) struct Accused {
    pub statement: Statement,
    pub witness: Option<Witness>,
    /// In a lemma, the values of the sample.
    pub sample: Option<Vec<Binding>>,
    /// The number of runs that were made.
    pub runs: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct AuditPoint {
    pub hypothesis: Hypothesis,
    pub audit: usize,
    pub witness: Witness,
    pub was_proved: bool,
    /// The vectors of an `all` at which it fails, unless they are the iterate and the start.
    pub vectors: Vec<Vec<Real>>,
}

/// Runs that overflowed or turned NaN in doubles.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub broken: usize,
    pub runs: usize,
    /// The first such run, from 1, the step at which it broke, and what it reached.
    pub first: Option<(usize, u64, f64)>,
}

/// Something that a verdict takes on trust.
#[derive(Clone, Debug)]
pub(crate) enum Premise {
    /// One that is pointwise can be established along a run.
    Assumption {
        name: String,
        is_pointwise: bool,
    },
    Constant {
        name: &'static str,
        basis: Basis,
        is_pointwise: bool,
    },
    /// `fstar`, `xstar`, or what follows from them.
    Declared(Builtin),
}

impl Premise {
    fn is_pointwise(&self) -> bool {
        matches!(self, Self::Assumption { is_pointwise: true, .. } | Self::Constant { is_pointwise: true, .. })
    }
}

impl Accused {
    pub fn claim(runs: usize) -> Self {
        Self { statement: Statement::Claim, witness: None, sample: None, runs }
    }

    pub fn line(name: &str, witness: Witness) -> Self {
        Self { statement: Statement::Line(name.to_owned()), witness: Some(witness), sample: None, runs: 1 }
    }

    /// What the kernel's ruling means for the statement. None if it was not shown to fail.
    pub fn ruled(self, ruling: Ruling, premises: &[Premise]) -> Option<Reason> {
        match ruling {
            Ruling::Violated(violation) => Some(Reason::Violated(Box::new(self), violation)),
            Ruling::Withheld(grounds, doubt) => {
                let is_in_doubt = |premise: &&Premise| !(matches!(doubt, Doubt::Unproved) && premise.is_pointwise());
                let premises = premises.iter().filter(is_in_doubt).cloned().collect();
                Some(Reason::Withheld { accused: Box::new(self), grounds, doubt, premises })
            }
            Ruling::NotShown => None,
        }
    }
}

impl Reason {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::RunsMeet { .. }
            | Self::MeanBelow { .. }
            | Self::FewExceed { .. }
            | Self::OutcomesMeet { .. }
            | Self::SaysNothing
            | Self::SamplesMeet(_) => Verdict::Holds,
            Self::NotRefuted(_) => Verdict::NotRefuted,
            Self::Violated(..) => Verdict::Violated,
            Self::ConditionFails { .. }
            | Self::Infeasible { .. }
            | Self::Contradicted(..)
            | Self::AuditFails(_)
            | Self::RegularizerNotAssumed => Verdict::NotApplicable,
            _ => Verdict::Undecided,
        }
    }

    /// Whether the kernel found the statement false, whatever the premises.
    pub fn accuses(&self) -> bool {
        matches!(self, Self::Violated(..) | Self::Withheld { .. })
    }
}
