//! The facts about `sample`, with noise or with a random component. docs/problems.md derives them.

use rug::Rational;

use super::{Fact, Given, Level, NO_FUNCTION, PRECISION};
use crate::exact::{Binary, Decimal, Real, Side, Unary};
use crate::formula::Function;
use crate::problem::Problem;
use crate::problem::noise::{Noise, Tail, along};
use crate::theorem::Property;

/// One of the crate's own formulas at these arguments.
fn evaluate(names: &[&str], formula: &str, arguments: &[&[Real]]) -> Real {
    Function::builtin(names, formula).at(arguments, PRECISION).remove(0)
}

/// The outcomes of a sample that has finitely many: their probabilities, and bounds on the norms of their errors.
struct Law {
    chances: Vec<Real>,
    sizes: Vec<Real>,
    /// Whether the sizes are all approached at the same points.
    sharp: bool,
}

impl Law {
    fn of_two(chance: &Rational, sizes: [Real; 2], sharp: bool) -> Self {
        Self { chances: vec![chance.into(), (1u8 - chance.clone()).into()], sizes: sizes.into(), sharp }
    }

    fn fact(&self, formula: &str, order: &Real) -> Fact {
        let value = evaluate(&["w", "s", "p"], formula, &[&self.chances, &self.sizes, std::slice::from_ref(order)]);
        Fact::Proved(vec![Level { value, sharp: self.sharp }])
    }

    fn largest(&self) -> Fact {
        self.fact("max(s)", &Real::whole(1))
    }

    fn moment(&self, order: &Rational) -> Fact {
        if self.sizes.iter().all(|size| *size == self.sizes[0]) {
            self.largest()
        } else {
            self.fact("sum(w*s^p)^(1/p)", &order.into())
        }
    }

    /// The largest size is enough, and bisection finds a smaller level that is too.
    fn sub_gaussian(&self) -> Fact {
        let largest = self.largest();
        let Some(mut high) = largest.level().filter(|_| self.sizes.iter().any(|size| *size != self.sizes[0])).cloned()
        else {
            return largest;
        };
        let (mut low, excess) = (Real::whole(0), Function::builtin(&["w", "s", "K"], "sum(w*exp((s/K)^2)) - exp(1)"));
        for _ in 0..48 {
            let middle = low.plus(&high, PRECISION).over(&Real::whole(2), PRECISION);
            let Some(middle) = Decimal::of(&middle, 12, Side::Up).and_then(|middle| middle.to_rational()) else {
                break;
            };
            let excess = excess.at(&[&self.chances, &self.sizes, &[(&middle).into()]], PRECISION).remove(0);
            *(if excess.surely_at_most(&Real::whole(0)) { &mut high } else { &mut low }) = middle.into();
        }
        Fact::safely(high)
    }
}

/// The first of these proofs whose later constants are within those given.
fn first_fitting(proofs: Vec<Fact>, given: Given<'_>) -> Fact {
    let fits = |proof: &&Fact| {
        let Fact::Proved(levels) = proof else { return false };
        levels.iter().zip(given).skip(1).all(|(level, given)| given.is_none_or(|given| level.implies(given, Side::Up)))
    };
    proofs.iter().find(fits).cloned().unwrap_or(Fact::Unknown)
}

/// A proof with these constants, if the fact that they follow from is proved.
fn from<const N: usize>(fact: &Fact, constants: impl FnOnce(&Real) -> [Real; N]) -> Fact {
    fact.level().map_or(Fact::Unknown, |level| Fact::all_safely(constants(level)))
}

impl Problem {
    pub(super) fn sample_fact(&self, property: Property, given: Given<'_>) -> Fact {
        let gradient_bound = || self.noise_free(Property::BoundedGradient);
        let deviation = || self.sample_fact(Property::BoundedVariance, Given::default());
        let by_law = |derive: fn(&Law) -> Fact| self.law().map_or_else(|failure| failure, |law| derive(&law));
        match (property, &self.noise) {
            (Property::BoundedVariance, Some(noise)) => noise.deviation(gradient_bound),
            (Property::CoordinateVariance, Some(noise)) => noise.summed_deviation(self.dimension(), deviation()),
            (Property::BoundedSamples, Some(noise)) => noise.largest_coordinate(self.noise_free(property)),
            (Property::ComponentsBoundedVariance, None) => Fact::exactly(Real::whole(0)),
            (Property::ComponentsBoundedVariance, Some(noise)) => {
                noise.deviation(|| self.noise_free(Property::ComponentsBoundedGradient))
            }
            (Property::BoundedMoment, _) => self.moment(given[1]),
            (Property::SubGaussian, Some(Noise::Spherical { sigma, freedom: None })) => {
                let arguments: [&[Real]; 2] = [&[sigma.into()], &[Real::whole(self.dimension())]];
                Fact::exactly(evaluate(&["sigma", "n"], "sigma*sqrt(-2/(n*expm1(-2/n)))", &arguments))
            }
            (Property::SubGaussian, _) => by_law(Law::sub_gaussian),
            (Property::BoundedNoise, _) => by_law(Law::largest),
            (Property::BoundedSampleNorm, None) => self.noise_free(Property::ComponentsBoundedGradient),
            (Property::BoundedSampleNorm, Some(Noise::Dropout { probability })) => {
                gradient_bound().exactly_implying(|gamma| gamma.over(&(1u8 - probability.clone()).into(), PRECISION))
            }
            (Property::BoundedSampleNorm, _) => sum_of(gradient_bound(), by_law(Law::largest), Binary::Add),
            (Property::BoundedSecondMoment, _) => {
                let (sum, surely) = (
                    sum_of(gradient_bound(), deviation(), Binary::Hypot),
                    self.sample_fact(Property::BoundedSampleNorm, given),
                );
                sum.implying(|sum| Binary::Min.apply(sum, surely.level().unwrap_or(sum), PRECISION))
            }
            (Property::AffineVariance, _) => self.affine_variance(given),
            (Property::ExpectedSmoothness, _) if self.family.is_operator() => Fact::Impossible(NO_FUNCTION),
            (Property::ExpectedSmoothness, _) => self.expected_smoothness(given),
            _ => self.noise_free(property),
        }
    }

    /// The law of a sample's error, or else the fact that every bound on the error then is.
    fn law(&self) -> Result<Law, Fact> {
        let level = |fact: Fact| fact.level().cloned().ok_or(fact);
        let even = |sizes: Vec<Real>, sharp| Law {
            chances: vec![Rational::from((1, sizes.len())).into(); sizes.len()],
            sizes,
            sharp,
        };
        match &self.noise {
            Some(noise) if noise.strength().is_zero() => Ok(even(vec![Real::whole(0)], true)),
            Some(Noise::Spike { sigma, probability, .. }) => {
                let odds = probability / (1u8 - probability.clone());
                let size = |square: Rational| Real::from(square).sqrt(PRECISION).times(&sigma.into(), PRECISION);
                Ok(Law::of_two(probability, [odds.clone().recip(), odds].map(size), true))
            }
            Some(Noise::Dropout { probability }) => {
                let (gamma, odds) =
                    (level(self.noise_free(Property::BoundedGradient))?, probability / (1u8 - probability.clone()));
                Ok(Law::of_two(probability, [gamma.clone(), gamma.times(&odds.into(), PRECISION)], false))
            }
            Some(_) => Err(Fact::Impossible("the noise is unbounded, with tails that are too heavy")),
            None if self.components() == 1 => Ok(even(vec![Real::whole(0)], true)),
            None if let Some(sizes) = self.family.errors() => Ok(even(sizes, true)),
            None => {
                let bound = |own| {
                    self.family
                        .without_ridge()
                        .map_or_else(|| self.noise_free(own), |inner| inner.fact(own, Given::default()))
                };
                let [whole, part] = [Property::BoundedGradient, Property::ComponentsBoundedGradient].map(bound);
                let size = self
                    .noise_free(Property::BoundedVariance)
                    .and_then(|| sum_of(whole, part, Binary::Add).sufficing(Real::clone));
                Ok(even(vec![level(size)?], false))
            }
        }
    }

    /// By default the order is 2, or half way from 1 to a tail index that is no more than that.
    fn moment(&self, order: Option<&Rational>) -> Fact {
        let deviation = self.sample_fact(Property::BoundedVariance, Given::default());
        let noise = self.noise.as_ref().filter(|noise| !noise.strength().is_zero());
        let heavy = noise.and_then(Noise::tail).filter(|tail| tail.index <= 2);
        let order = order.cloned().unwrap_or(heavy.map_or(2.into(), |tail| (tail.index.clone() + 1u8) / 2u8));
        let own = match noise.and_then(|noise| noise.moment(&order, self.dimension())) {
            _ if order == 2 => return deviation.at(order),
            Some(fact) => fact,
            None => self.law().map_or_else(|failure| failure, |law| law.moment(&order)),
        };
        // By Jensen's inequality a lower moment is at most the second.
        match (own.level(), deviation.level()) {
            (Some(own), Some(deviation)) if deviation.surely_below(own) => Fact::safely(deviation.clone()),
            _ => own.or_else(|| deviation.sufficing(Real::clone)),
        }
        .at(order)
    }

    /// The odds of dropout, which is the one noise that grows with the gradient.
    fn odds(&self) -> Option<Real> {
        let Some(Noise::Dropout { probability }) = &self.noise else { return None };
        Some((probability / (1u8 - probability.clone())).into())
    }

    fn affine_variance(&self, given: Given<'_>) -> Fact {
        let (zero, deviation) = (Real::whole(0), self.sample_fact(Property::BoundedVariance, Given::default()));
        let own = match self.odds() {
            Some(odds) => Fact::all_safely([zero.clone(), odds.sqrt(PRECISION)]),
            None if self.noise.is_some() || self.components() == 1 => {
                return deviation.implying(Real::clone).at(0.into());
            }
            None => self.family.fact(Property::AffineVariance, given),
        };
        if matches!(own, Fact::Impossible(_)) {
            return own;
        }
        let proof = first_fitting(vec![own, from(&deviation, |sigma| [sigma.clone(), zero])], given);
        proof.or_else(|| first_fitting(vec![self.variance_by_strong_convexity()], given))
    }

    /// An error is at most its value at the minimizer plus its change from there, and `norm(grad) >= mu*distance`.
    fn variance_by_strong_convexity(&self) -> Fact {
        let properties = [Property::VarianceAtMinimizer, Property::AverageSmooth, Property::StronglyConvex];
        let facts = properties.map(|property| self.noise_free(property));
        let ([Some(variance), Some(smoothness), Some(modulus)], None) =
            (facts.each_ref().map(Fact::level), &self.regularizer)
        else {
            return Fact::Unknown;
        };
        let doubled = |square: Real| square.plus(&square, PRECISION).sqrt(PRECISION);
        Fact::all_safely(
            [variance.clone(), Unary::Square.apply(&smoothness.over(modulus, PRECISION), PRECISION)].map(doubled),
        )
    }

    /// The constants are C, A and B. A smooth function has `norm(grad)^2 <= 2*L*(f - inf f)`, so A can stand in for B.
    fn expected_smoothness(&self, given: Given<'_>) -> Fact {
        let (zero, one) = (Real::whole(0), Real::whole(1));
        let own =
            if self.noise.is_none() { self.family.fact(Property::ExpectedSmoothness, given) } else { Fact::Unknown };
        if !matches!(own, Fact::Unknown) {
            return own;
        }
        let square = |level: &Real| Unary::Square.apply(level, PRECISION);
        let deviation = self.sample_fact(Property::BoundedVariance, Given::default());
        let mut proofs = vec![match self.odds() {
            Some(odds) => Fact::all_safely([zero.clone(), zero.clone(), odds.plus(&one, PRECISION)]),
            None if self.noise.is_some() && matches!(deviation, Fact::Impossible(_)) => return deviation,
            None => from(&deviation, |sigma| [square(sigma), zero.clone(), one]),
        }];
        if let (Fact::Proved(levels), Some(slope), Some(_)) = (&proofs[0], given[2], self.family.floor(PRECISION)) {
            let (constant, lacking) = (levels[0].value.clone(), levels[2].value.minus(&slope.into(), PRECISION));
            let lacking = Binary::Max.apply(&lacking, &zero, PRECISION);
            proofs.push(from(&self.noise_free(Property::Smooth), |l| {
                [constant, l.times(&lacking, PRECISION), slope.into()]
            }));
        }
        if let Some(gap) = self.noise_free(Property::ComponentsBoundedBelow).level().filter(|_| self.noise.is_none()) {
            let constant = |l: &Real| l.plus(l, PRECISION).times(gap, PRECISION);
            proofs.push(from(&self.noise_free(Property::ComponentsSmooth), |l| [constant(l), l.clone(), zero.clone()]));
        }
        let second_moment = self.sample_fact(Property::BoundedSecondMoment, Given::default());
        proofs.push(from(&second_moment, |bound| [square(bound), zero.clone(), zero.clone()]));
        first_fitting(proofs, given)
    }
}

/// A safe constant that combines those of two facts.
fn sum_of(first: Fact, second: Fact, combine: Binary) -> Fact {
    match second.level() {
        Some(other) => first.implying(|own| combine.apply(own, other, PRECISION)),
        None => second,
    }
}

impl Noise {
    fn tail(&self) -> Option<&Tail> {
        match self {
            Self::Spherical { freedom, .. } => freedom.as_ref(),
            Self::Pareto { tail, .. } => Some(tail),
            _ => None,
        }
    }

    /// `sigma_p` at this order, for noise with a density.
    fn moment(&self, order: &Rational, dimension: usize) -> Option<Fact> {
        if self.tail().is_some_and(|tail| *order >= tail.index) {
            return Some(Fact::Impossible("the noise has no moment of this order"));
        }
        let gamma = |twice: Rational| Real::gamma(&(twice / 2u8), PRECISION);
        let ratio = |above: Rational, below: Rational| gamma(above).over(&gamma(below), PRECISION);
        // The p-th moment is `factor` times the p-th power of `sigma*sqrt(square)`.
        let (factor, square, sharp): (Real, Rational, bool) = match self {
            Self::Spherical { freedom: None, .. } => {
                (ratio(order.clone() + dimension, dimension.into()), (2, dimension).into(), true)
            }
            // With p <= 2, the p-th power of a norm is at most the sum of those of its entries.
            Self::Spherical { freedom: Some(Tail { index, spread }), .. } => {
                let factors = [ratio(order.clone() + 1u8, 1.into()), ratio((index - order).into(), index.clone())];
                let factor = factors[0].times(&factors[1], PRECISION).times(&Real::whole(dimension), PRECISION);
                (factor, spread.clone() * index / dimension, dimension == 1)
            }
            Self::Pareto { tail: Tail { index, spread }, .. } => {
                ((index / Rational::from(index - order)).into(), spread.clone(), true)
            }
            _ => return None,
        };
        let arguments: [&[Real]; 4] = [&[self.strength().into()], &[square.into()], &[factor], &[order.into()]];
        let value = evaluate(&["sigma", "square", "factor", "p"], "sigma*sqrt(square)*factor^(1/p)", &arguments);
        Some(Fact::Proved(vec![Level { value, sharp }]))
    }

    /// The root of the expected squared norm. `gradient_bound` is the fact about `gamma`.
    fn deviation(&self, gradient_bound: impl FnOnce() -> Fact) -> Fact {
        match self {
            Self::Dropout { probability } if !probability.is_zero() => {
                let odds = Real::from(probability / (1u8 - probability.clone()));
                gradient_bound().implying(|gamma| gamma.times(&odds.sqrt(PRECISION), PRECISION))
            }
            _ if self.strength().is_zero() => Fact::exactly(Real::whole(0)),
            Self::Spherical { freedom: Some(Tail { index, spread }), .. }
            | Self::Pareto { tail: Tail { index, spread }, .. } => match *index > 2 {
                true => {
                    let variance = Real::from(spread.clone() * index / (index.clone() - 2u8));
                    Fact::exactly(variance.sqrt(PRECISION).times(&self.strength().into(), PRECISION))
                }
                false => Fact::Impossible("the noise has an infinite variance"),
            },
            _ => Fact::exactly(self.strength()),
        }
    }

    /// The sum of the coordinates' standard deviations, given the fact about `sigma`.
    fn summed_deviation(&self, dimension: usize, deviation: Fact) -> Fact {
        match self {
            Self::Spike { direction, .. } | Self::Pareto { direction, .. } => deviation
                .exactly_implying(|sigma| sigma.times(&size_along(direction, &1.into(), Binary::Add), PRECISION)),
            _ => deviation.implying(|sigma| sigma.times(&Real::whole(dimension).sqrt(PRECISION), PRECISION)),
        }
    }

    /// A sure bound on a sample's coordinates, given one on the gradient's.
    fn largest_coordinate(&self, gradient_bound: Fact) -> Fact {
        match self {
            _ if self.strength().is_zero() => gradient_bound.implying(Real::clone),
            Self::Dropout { probability } => {
                gradient_bound.implying(|bound| bound.over(&(1u8 - probability.clone()).into(), PRECISION))
            }
            Self::Spike { sigma, direction, probability } => {
                let odds = probability / (1u8 - probability.clone());
                let height = Real::from(odds.clone().recip().max(odds)).sqrt(PRECISION);
                let largest = height.times(&size_along(direction, sigma, Binary::Max), PRECISION);
                gradient_bound.implying(|bound| bound.plus(&largest, PRECISION))
            }
            _ => Fact::Impossible("the noise is unbounded"),
        }
    }
}

/// The sum or the largest of the sizes of that vector's coordinates.
fn size_along(direction: &[Rational], sigma: &Rational, combine: Binary) -> Real {
    let sizes = along(direction, sigma, PRECISION).into_iter().map(|entry| Unary::Abs.apply(&entry, PRECISION));
    sizes.fold(Real::whole(0), |total, size| combine.apply(&total, &size, PRECISION))
}
