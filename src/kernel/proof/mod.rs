//! The checker of certificates, and the only maker of a [`Proof`].
//!
//! It runs a theorem's own formulas on symbols, and supposes that the claim is false. A certificate must then refute
//! that from the assumptions. Read it in this order:
//!
//! - `algebra` has polynomials and vectors, and `ledger` what is known about their letters;
//! - `lift`, `arithmetic`, `method`, `points` and `draws` give each construct its meaning in these, or refuse it;
//! - `axioms` lists all that the assumptions are taken to imply, and `consequences` applies that to the points;
//! - `statement` and `induction` suppose that a claim fails, and `duties` lists the cases in which it could;
//! - `refutation` checks that such a case is impossible.

mod algebra;
mod arithmetic;
mod axioms;
mod consequences;
mod draws;
mod duties;
mod induction;
mod ledger;
mod lift;
mod method;
mod points;
mod refutation;
mod statement;
#[cfg(test)]
mod tests;

use rug::Rational;

pub(crate) use algebra::{Atom, Monomial, Polynomial, Vector};
pub(crate) use axioms::{Axiom, Range};
pub(crate) use duties::{Argument, Duty, Induction, Plan, RUNNING_SUM, Stage, Target, duties, free_symbols, read};
pub(crate) use ledger::{Case, Citation, Fact, Ledger, Meaning, Quantity, Relation, Sign, Source};
pub(crate) use lift::Refusal;
pub(crate) use points::{Function, Point, Schema, Subject};
pub(crate) use refutation::{Flaw, Form, Multiple, Refutation, forms};

use crate::theorem::Theorem;

/// For each symbol of a theorem, the value that it is given, if any.
pub(crate) type Values = [Option<Rational>];

/// A plan, with a refutation of each of its duties.
#[derive(Clone, Debug)]
pub(crate) struct Derivation {
    pub plan: Plan,
    pub refutations: Vec<Refutation>,
}

/// A statement of a theorem is true at these values, and at all admissible values of the other symbols.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    yaml: String,
    values: Vec<Option<Rational>>,
    derivation: Derivation,
}

/// Why a derivation is no proof.
#[derive(Clone, Debug)]
pub(crate) enum Rejection {
    Refused(Refusal),
    /// It rests on this line, which has not been proved for every step.
    UnprovedLine(usize),
    WrongCount {
        duties: usize,
        refutations: usize,
    },
    Flawed(Stage, Flaw),
}

impl Proof {
    /// Checks a derivation. `earlier` are the proofs of any lines that it rests on.
    pub fn check(
        theorem: &Theorem,
        values: &Values,
        derivation: Derivation,
        earlier: &[Self],
    ) -> Result<Self, Rejection> {
        let serves = |proof: &Self, line: usize| proof.lends(theorem, values) == Some(line);
        if let Some(&line) = derivation.plan.lines.iter().find(|&&line| !earlier.iter().any(|own| serves(own, line))) {
            return Err(Rejection::UnprovedLine(line));
        }
        let duties = duties(theorem, values, &derivation.plan).map_err(Rejection::Refused)?;
        if duties.len() != derivation.refutations.len() {
            return Err(Rejection::WrongCount { duties: duties.len(), refutations: derivation.refutations.len() });
        }
        for (duty, refutation) in duties.iter().zip(&derivation.refutations) {
            duty.check(refutation).map_err(|flaw| Rejection::Flawed(duty.stage, flaw))?;
        }
        Ok(Self { yaml: theorem.standalone_yaml(), values: values.to_vec(), derivation })
    }

    /// The line that it lets a later proof rest on. That needs the same theorem and values, and every step.
    pub fn lends(&self, theorem: &Theorem, values: &Values) -> Option<usize> {
        let Plan { target: Target::Line(line), argument, .. } = &self.derivation.plan else { return None };
        let is_of_every_step = theorem.is_lemma() || matches!(argument, Argument::Induction(_));
        (self.is_of(theorem) && self.values == values && is_of_every_step).then_some(*line)
    }

    pub fn is_of(&self, theorem: &Theorem) -> bool {
        self.yaml == theorem.standalone_yaml()
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn derivation(&self) -> &Derivation {
        &self.derivation
    }
}
