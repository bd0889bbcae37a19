//! Noise on the gradient. Each kind has mean zero and, but for dropout, expected squared norm `sigma^2`.

use std::sync::LazyLock;

use rug::Rational;

use super::fact::{Fact, PRECISION};
use super::family::{entrywise, reals};
use super::read;
use crate::error::Result;
use crate::exact::{Binary, Precision, Real, Unary};
use crate::formula::Function;
use crate::kernel::Draws;
use crate::spec::{NoiseSpec, Text};

#[derive(Clone, Debug)]
pub(super) enum Noise {
    /// The same law in every coordinate: Student's with these degrees of freedom, or else the normal one.
    Spherical {
        sigma: Rational,
        freedom: Option<Rational>,
    },
    /// A large value with this probability, and else a small one of the other sign. At 1/2 they are equally large.
    Spike {
        sigma: Rational,
        direction: Vec<Rational>,
        probability: Rational,
    },
    Pareto {
        sigma: Rational,
        direction: Vec<Rational>,
        index: Rational,
    },
    Dropout {
        probability: Rational,
    },
}

/// Each kind, with the keys that it takes.
const KINDS: [(&str, &[&str]); 6] = [
    ("gaussian", &["sigma"]),
    ("two-point", &["sigma", "direction"]),
    ("spike", &["sigma", "direction", "q"]),
    ("student", &["sigma", "nu"]),
    ("pareto", &["sigma", "direction", "k"]),
    ("dropout", &["p"]),
];

/// Bailey's polar form of Student's law, from two uniform numbers, scaled to variance 1.
pub(super) static STUDENT: LazyLock<Function> =
    LazyLock::new(|| Function::builtin(&["u", "v", "nu"], "sqrt((nu - 2) * expm1(-2/nu * log(u))) * cos(2*pi*v)"));
pub(super) static PARETO: LazyLock<Function> = LazyLock::new(|| {
    Function::builtin(&["heads", "u", "index"], "sqrt((index - 2)/index) * (2*heads - 1) * exp(-log(u)/index)")
});
pub(super) static SPIKE: LazyLock<Function> =
    LazyLock::new(|| Function::builtin(&["heads", "q"], "if(heads > 0, sqrt((1 - q)/q), -sqrt(q/(1 - q)))"));

impl Noise {
    pub fn new(spec: &NoiseSpec, dimension: usize) -> Result<Self> {
        let (kind, keys) = spec.kind.choose("kind of noise", &KINDS, |(name, _)| name)?;
        let direction = spec.direction.as_ref().map(|numbers| numbers.anchor().clone());
        let given = [
            ("sigma", &spec.sigma),
            ("direction", &direction),
            ("q", &spec.q),
            ("nu", &spec.nu),
            ("k", &spec.k),
            ("p", &spec.p),
        ];
        if let Some((key, Some(text))) = given.iter().find(|(key, text)| text.is_some() && !keys.contains(key)) {
            return Err(text
                .error(format!("`{kind}` noise has no `{key}`"))
                .with_help(format!("it takes: {}", keys.join(", "))));
        }
        let needed = |text: &Option<Text>, key: &str| {
            text.clone().ok_or_else(|| spec.kind.error(format!("`{kind}` noise needs the key `{key}`")))
        };
        if *kind == "dropout" {
            let probability = read::such_that(&needed(&spec.p, "p")?, "at least 0 and below 1", |p| *p >= 0 && *p < 1)?;
            return Ok(Self::Dropout { probability });
        }
        let sigma = read::such_that(&needed(&spec.sigma, "sigma")?, "nonnegative", |sigma| *sigma >= 0)?;
        let direction = match &spec.direction {
            Some(numbers) => read::vector(numbers, dimension)?,
            None => (0..dimension).map(|axis| u8::from(axis == 0).into()).collect(),
        };
        if let Some(numbers) = spec.direction.as_ref().filter(|_| direction.iter().all(Rational::is_zero)) {
            return Err(numbers.anchor().error("a direction cannot be zero"));
        }
        let above_two = |text: &Option<Text>, default: (u8, u8)| {
            text.as_ref().map_or(Ok(default.into()), |text| read::such_that(text, "above 2", |value| *value > 2))
        };
        let fraction = |text| read::such_that(text, "strictly between 0 and 1", |q| *q > 0 && *q < 1);
        Ok(match *kind {
            "gaussian" => Self::Spherical { sigma, freedom: None },
            "student" => Self::Spherical { sigma, freedom: Some(above_two(&spec.nu, (3, 1))?) },
            "pareto" => Self::Pareto { sigma, direction, index: above_two(&spec.k, (5, 2))? },
            "spike" => {
                Self::Spike { sigma, direction, probability: spec.q.as_ref().map_or(Ok((1, 100).into()), fraction)? }
            }
            _ => Self::Spike { sigma, direction, probability: (1, 2).into() },
        })
    }

    /// `sigma`, or for dropout its probability. At zero nothing is drawn, so runs count as deterministic.
    pub fn strength(&self) -> &Rational {
        match self {
            Self::Spherical { sigma, .. } | Self::Spike { sigma, .. } | Self::Pareto { sigma, .. } => sigma,
            Self::Dropout { probability } => probability,
        }
    }

    pub fn perturb(&self, gradient: Vec<Real>, draws: &mut Draws, precision: Precision) -> Vec<Real> {
        if self.strength().is_zero() {
            return gradient;
        }
        let dimension = gradient.len();
        let times = |factor: &Real, vector: &[Real]| Vec::from_iter(vector.iter().map(|a| factor.times(a, precision)));
        let noise = match self {
            Self::Dropout { probability } => {
                let kept = (1u8 - probability.clone()).recip().into();
                return times(&draws.coin(probability, precision).select(&Real::whole(0), &kept, precision), &gradient);
            }
            Self::Spherical { sigma, freedom } => {
                let variates = match freedom {
                    None => draws.normals(dimension),
                    Some(freedom) => {
                        let [u, v] = [(); 2].map(|()| draws.uniforms(dimension));
                        STUDENT.at(&[&u, &v, &[freedom.into()]], precision)
                    }
                };
                times(&Real::from(sigma).over(&Real::whole(dimension).sqrt(precision), precision), &variates)
            }
            Self::Spike { sigma, direction, probability } => {
                let heads = [draws.coin(probability, precision)];
                let height = match *probability.denom() == 2 {
                    true => heads[0].select(&Real::whole(1), &Real::whole(-1), precision),
                    false => SPIKE.at(&[&heads, &[probability.into()]], precision).remove(0),
                };
                times(&height, &along(direction, sigma, precision))
            }
            Self::Pareto { sigma, direction, index } => {
                let (heads, u) = ([draws.coin(&(1, 2).into(), precision)], draws.uniforms(1));
                times(&PARETO.at(&[&heads, &u, &[index.into()]], precision)[0], &along(direction, sigma, precision))
            }
        };
        entrywise(Binary::Add, &gradient, &noise, precision)
    }

    /// The root of the expected squared norm. `gradient_bound` is the fact about `gamma`.
    pub fn deviation(&self, gradient_bound: impl FnOnce() -> Fact) -> Fact {
        match self {
            Self::Dropout { probability } if !probability.is_zero() => {
                let odds = Real::from(probability / (1u8 - probability.clone()));
                gradient_bound().implying(|gamma| gamma.times(&odds.sqrt(PRECISION), PRECISION))
            }
            _ => Fact::exactly(self.strength()),
        }
    }

    /// The sum of the coordinates' standard deviations, given the fact about `sigma`.
    pub fn summed_deviation(&self, dimension: usize, deviation: Fact) -> Fact {
        match self {
            Self::Spike { sigma, direction, .. } | Self::Pareto { sigma, direction, .. } => {
                Fact::exactly(size_along(direction, sigma, Binary::Add))
            }
            _ => deviation.implying(|sigma| sigma.times(&Real::whole(dimension).sqrt(PRECISION), PRECISION)),
        }
    }

    /// A sure bound on a sample's coordinates, given one on the gradient's.
    pub fn largest_coordinate(&self, gradient_bound: Fact) -> Fact {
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

/// The vector of norm `sigma` along `direction`.
pub(super) fn along(direction: &[Rational], sigma: &Rational, precision: Precision) -> Vec<Real> {
    let direction = reals(direction);
    let norm = Real::norm(&direction, precision);
    direction.iter().map(|entry| entry.over(&norm, precision).times(&sigma.into(), precision)).collect()
}

/// The sum or the largest of the sizes of that vector's coordinates.
fn size_along(direction: &[Rational], sigma: &Rational, combine: Binary) -> Real {
    let sizes = along(direction, sigma, PRECISION).into_iter().map(|entry| Unary::Abs.apply(&entry, PRECISION));
    sizes.fold(Real::whole(0), |total, size| combine.apply(&total, &size, PRECISION))
}
