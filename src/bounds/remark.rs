//! What a reader must know to take the result of a search for what it is.

use rug::{Integer, Rational};

#[derive(Clone, Debug)]
pub(crate) enum Remark {
    /// It could not be shown that no stretch of admissible values and no gap is missing.
    RangeSampled,
    /// It could not be shown that no admissible value is better.
    BestSampled,
    /// An admissible value that stands alone and is no decimal.
    OnlyFraction(Rational),
    /// A fraction near an admissible value that stands alone and is irrational.
    OnlyIrrational(Rational),
    /// The target is met at the best value itself, but not at the decimal that stands for it.
    TargetNeedsExactBest,
    /// The last count that meets the target.
    TargetEnds(Integer),
    /// The target is met by every count up to `shown`, and by those that were tried up to `sampled`.
    TargetSampled { shown: Integer, sampled: Integer },
}
