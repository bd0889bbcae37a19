//! The kinds of problem that a theorem's assumptions admit.

use super::Sketch;
use crate::formula::Builtin;
use crate::problem::SHAPES;
use crate::refute::Search;
use crate::theorem::{Holds, Property};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Separable(&'static str),
    /// Diagonal quadratics, with centers that differ or not.
    Quadratic {
        centers: bool,
    },
    /// A slope that rises through zero along so many pieces on each side.
    Convex {
        pieces: usize,
        linear_tails: bool,
    },
    /// A slope that has the sign of x, and goes up and down at so many knots on each side.
    Unimodal {
        knots: usize,
    },
    /// A slope that goes up and down at so many knots.
    Wavy {
        knots: usize,
    },
    MaxAffine {
        pieces: usize,
    },
    /// A linear map of the plane: a quarter turn, plus a diagonal.
    Operator(Diagonal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Diagonal {
    Zero,
    Equal,
    Unequal,
    Negative,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Noise {
    TwoPoint,
    Spike,
    Dropout,
    Gaussian,
    Student,
    Pareto,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kind {
    pub(super) function: Function,
    /// Whether it has several components.
    pub(super) is_split: bool,
    pub(super) noise: Option<Noise>,
}

impl Kind {
    /// How often it is drawn. The many shapes would crowd out the few other functions, which have more freedom.
    pub(super) fn weight(self) -> usize {
        let of_the_noise = if matches!(self.noise, Some(Noise::Student | Noise::Pareto)) { 1 } else { 3 };
        of_the_noise
            * match self.function {
                Function::Operator(_) => 24,
                Function::Unimodal { .. } => 8,
                Function::Quadratic { centers: true } if self.is_split => 16,
                Function::Separable("quadratic" | "huber" | "exp" | "cosh") => 4,
                Function::Separable(_) => 1,
                _ => 4,
            }
    }

    /// Whether the outcomes of a step can be listed, as a line with `E` needs.
    pub(super) fn is_listable(self) -> bool {
        !matches!(self.noise, Some(Noise::Gaussian | Noise::Student | Noise::Pareto))
    }
}

impl Search<'_> {
    fn functions(&self) -> Vec<Function> {
        let properties = || self.theorem.assumptions().map(|assumption| assumption.property);
        let mut functions = Vec::from_iter(SHAPES.iter().map(|shape| Function::Separable(shape.name)));
        let convex = [(1, false), (2, false), (2, true), (3, true)];
        functions.extend(convex.map(|(pieces, linear_tails)| Function::Convex { pieces, linear_tails }));
        functions.extend([false, true].map(|centers| Function::Quadratic { centers }));
        functions.push(Function::Wavy { knots: 5 });
        functions.extend([3, 4, 6].map(|pieces| Function::MaxAffine { pieces }));
        if properties()
            .any(|own| own.is_of_the_nearest_minimizer() || matches!(own, Property::Pl | Property::QuasarConvex))
        {
            functions.extend([2, 3].map(|knots| Function::Unimodal { knots }));
        }
        if properties().any(Property::is_of_an_operator) {
            functions.extend(
                [Diagonal::Zero, Diagonal::Equal, Diagonal::Unequal, Diagonal::Negative].map(Function::Operator),
            );
        }
        functions
    }

    fn noises(&self) -> Vec<Option<Noise>> {
        let (uses, mut noises) = (self.theorem.uses(), vec![None]);
        if uses.has(Builtin::Sample) || uses.has(Builtin::WorkerSample) {
            noises.extend([Noise::TwoPoint, Noise::Spike, Noise::Dropout, Noise::Gaussian].map(Some));
            if self.assumes(Property::BoundedMoment) || matches!(self.theorem.claim.holds, Holds::WithProbability(_)) {
                noises.extend([Noise::Student, Noise::Pareto].map(Some));
            }
        }
        noises
    }

    /// Quadratics whose matrices differ have gradients that drift apart without limit.
    pub(super) fn needs_equal_matrices(&self, kind: Option<Kind>) -> bool {
        use Property::{
            BoundedHeterogeneity, BoundedMoment, BoundedNoise, BoundedVariance, CoordinateVariance, SubGaussian,
        };
        let limits =
            [BoundedHeterogeneity, BoundedVariance, BoundedMoment, BoundedNoise, SubGaussian, CoordinateVariance];
        kind.is_some_and(|kind| kind.is_split) && limits.into_iter().any(|property| self.assumes(property))
    }

    /// The kinds of problem for which every named assumption is proved, and the assumptions that none proves.
    pub(in crate::refute) fn kinds(&self) -> (Vec<Kind>, Vec<String>) {
        let (theorem, noises) = (self.theorem, self.noises());
        let (has_components, has_workers) = (self.constant("m").is_some(), theorem.uses().has(Builtin::WorkerSample));
        let mut unproved: Vec<bool> = theorem.hypotheses.iter().map(|own| own.assumption.is_some()).collect();
        let mut kinds = Vec::new();
        for function in self.functions() {
            let may_split = match function {
                Function::Separable(_) | Function::Quadratic { .. } => has_components || theorem.uses().is_random(),
                Function::Convex { pieces: 1 | 2, .. } | Function::Operator(_) => has_components,
                _ => false,
            };
            let all = noises.iter().flat_map(|&noise| [false, true].map(|is_split| Kind { function, is_split, noise }));
            for kind in all.filter(|kind| !kind.is_split || (may_split && (kind.noise.is_none() || has_workers))) {
                let standings = Sketch::typical(self, kind).standings(self);
                unproved.iter_mut().zip(&standings).for_each(|(unproved, proved)| *unproved &= !proved);
                kinds.extend(standings.iter().all(|proved| *proved).then_some(kind));
            }
        }
        if let Some(count) = self.fixed_constant("m") {
            kinds.retain(|kind| kind.is_split == (count > 1.0));
        }
        let never = theorem.hypotheses.iter().zip(unproved).filter(|(_, unproved)| *unproved);
        (kinds, never.map(|(hypothesis, _)| hypothesis.name.to_string()).collect())
    }
}
