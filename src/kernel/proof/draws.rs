//! Draws on symbols: a letter for each, and what the assumptions say of it.
//!
//! The same draw in another mean of a line gives the same letter.

use super::algebra::{Atom, Polynomial, Vector};
use super::axioms::{Axiom, Range};
use super::consequences::{Letters, letters};
use super::ledger::{Case, Fact, Meaning, Relation, Sign, Source};
use super::lift::{Argument, Lifted, Lifter, Value};
use super::points::{Point, Subject};
use crate::formula::{Builtin, Kind, Operator, Term};
use crate::theorem::Property;

pub(super) enum Origin {
    /// `sample(y)`, at this point.
    Oracle(Point),
    Worker,
    Compressor,
}

/// A vector that is drawn, with the vector that it stands for.
pub(super) struct Sample {
    draw: u32,
    vector: Vector,
    aim: Vector,
    origin: Origin,
}

impl Sample {
    /// All that its law depends on.
    fn inputs(&self) -> [&Vector; 2] {
        [if let Origin::Oracle(point) = &self.origin { &point.position } else { &self.aim }, &self.aim]
    }

    fn letters(&self) -> Letters {
        let [vector, aim] = [&self.vector, &self.aim].map(|own| Some(Value::Vector(own.clone())));
        let value =
            if let Origin::Oracle(point) = &self.origin { Some(Value::Number(point.value.clone())) } else { None };
        [None, vector, value, None, aim, None]
    }
}

impl<'a> Lifter<'a> {
    pub fn level_of_draw(&self, draw: u32) -> u32 {
        if draw > self.given_draws { draw } else { 0 }
    }

    /// The level of a draw, if all of these were fixed before it.
    pub fn follows(&self, draw: u32, fixed: &[&Vector]) -> Option<u32> {
        Some(self.level_of_draw(draw))
            .filter(|&level| level > 0 && fixed.iter().all(|own| self.ledger.level_of_vector(own) < level))
    }

    pub fn sample(&mut self, aim: Vector, origin: Origin) -> Lifted<Vector> {
        self.draws += 1;
        let mut sample = Sample { draw: self.draws, vector: Vector::default(), aim, origin };
        let is_same = |own: &&Sample| {
            let is_alike = own.draw == sample.draw
                && std::mem::discriminant(&own.origin) == std::mem::discriminant(&sample.origin);
            is_alike && own.inputs().into_iter().zip(sample.inputs()).all(|(a, b)| a.is_same(b))
        };
        if let Some(known) = self.world.samples.iter().find(is_same) {
            return Ok(known.vector.clone());
        }
        sample.vector = match &sample.origin {
            Origin::Oracle(point) if self.assumes(Property::FiniteSum) => {
                self.oracle(Subject::Drawn(sample.draw), &point.position)?.gradient.unwrap_or_default()
            }
            _ => {
                let levels = sample.inputs().map(|own| self.ledger.level_of_vector(own));
                let level = levels.into_iter().fold(self.level_of_draw(sample.draw), u32::max);
                self.axis(format!("u_{}", self.world.samples.len()), level)?
            }
        };
        let vector = sample.vector.clone();
        self.world.samples.push(sample);
        Ok(vector)
    }

    /// `bernoulli(p)` is 0 or 1, and p in the mean.
    pub fn coin(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Polynomial> {
        let chance = self.number(&term.args[0], bound)?;
        self.require(chance.clone(), Relation::AtLeast, term)?;
        self.require(&Polynomial::whole(1) - &chance, Relation::AtLeast, term)?;
        self.draws += 1;
        if let Some((.., known)) = self.world.coins.iter().find(|own| own.0 == self.draws && own.1.is_same(&chance)) {
            return Ok(known.clone());
        }
        let (level, earlier) = (self.level_of_draw(self.draws), self.ledger.level(&chance));
        let name = format!("coin_{}", self.world.coins.len());
        let quantity = self.ledger.quantity(name, Meaning::Unknown, level.max(earlier), Sign::Nonnegative);
        let (letter, case) = (Polynomial::from(Atom::Number(quantity)), |side| Case {
            values: vec![(quantity, Polynomial::whole(side))],
            ..Case::default()
        });
        self.ledger.disjunctions.insert(quantity, [0, 1].map(case));
        if earlier < level {
            let fact = Fact { polynomial: &letter - &chance, relation: Relation::Equal, mean: Some(level) };
            self.ledger.know(Source::Definition, fact);
        }
        self.world.coins.push((self.draws, chance, letter.clone()));
        Ok(letter)
    }

    /// `if(bernoulli(p) == 1, a, b)` is a weighted sum of its branches, so that a mean can be taken of it.
    pub fn tossed(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Option<Value>> {
        let (args, sides) = (&term.args, &term.args[0].args);
        if args[0].kind != Kind::Infix(Operator::Equal)
            || sides[0].kind != Kind::Builtin(Builtin::Bernoulli)
            || sides[1].kind != Kind::Number(1.into())
        {
            return Ok(None);
        }
        let heads = self.coin(&sides[0], bound)?;
        let (tails, yes, no) =
            (&Polynomial::whole(1) - &heads, self.term(&args[1], bound)?, self.term(&args[2], bound)?);
        let yes = self.infix(Operator::Mul, Value::Number(heads), yes, term)?;
        let no = self.infix(Operator::Mul, Value::Number(tails), no, term)?;
        self.infix(Operator::Add, yes, no, term).map(Some)
    }

    pub fn apply_to_samples(&mut self, axiom: &'static Axiom) -> Lifted<()> {
        for place in 0..self.world.samples.len() {
            let sample = &self.world.samples[place];
            let level = self.follows(sample.draw, &sample.inputs());
            let mean = match (axiom.range, &sample.origin) {
                (Range::Samples { in_the_mean: false }, Origin::Oracle(_)) => None,
                (Range::Samples { in_the_mean: true }, Origin::Oracle(_))
                | (Range::WorkerSamples, Origin::Worker)
                | (Range::Compressions, Origin::Compressor)
                    if level.is_some() =>
                {
                    level
                }
                _ => continue,
            };
            self.apply(axiom, Subject::Whole, &sample.letters(), mean)?;
        }
        Ok(())
    }

    /// A drawn component is unbiased at any point that was fixed before. That covers the samples of a finite sum.
    pub fn apply_to_draws(&mut self, axiom: &'static Axiom) -> Lifted<()> {
        let mut draws: Vec<(u32, Letters)> = Vec::new();
        for function in &self.world.functions {
            let Subject::Drawn(draw) = function.subject else { continue };
            for part in &function.points {
                let (level, whole) =
                    (self.follows(draw, &[&part.position]), self.asked(Subject::Whole, &[&part.position]));
                draws.extend(level.zip(whole).map(|(level, whole)| (level, letters(Some(part), whole.first()))));
            }
        }
        let is_unbiased = |sample: &&Sample| match sample.origin {
            Origin::Oracle(_) if self.assumes(Property::FiniteSum) => false,
            Origin::Oracle(_) => self.theorem.assumptions().any(|own| own.property.is_of_the_sample()),
            Origin::Worker => self.assumes(Property::ComponentsBoundedVariance),
            Origin::Compressor => self.assumes(Property::UnbiasedCompressor),
        };
        for sample in self.world.samples.iter().filter(is_unbiased) {
            draws.extend(self.follows(sample.draw, &sample.inputs()).map(|level| (level, sample.letters())));
        }
        for (level, mut letters) in draws {
            if !axiom.term().contains(&Kind::Bound(0)) {
                self.apply(axiom, Subject::Whole, &letters, Some(level))?;
                continue;
            }
            for axis in Vec::from_iter((3..self.ledger.axes.len()).filter(|&axis| self.ledger.axes[axis].level < level))
            {
                letters[0] = Some(Value::Vector(Vector::axis(axis)));
                self.apply(axiom, Subject::Whole, &letters, Some(level))?;
            }
        }
        Ok(())
    }
}
