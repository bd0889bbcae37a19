//! Noise on the gradient. Each kind has mean zero and, but for dropout, expected squared norm `sigma^2`.

use rug::Rational;

use super::fact::{Fact, PRECISION};
use super::read;
use crate::error::Result;
use crate::exact::{Binary, Real, Unary};
use crate::graph::{Draw, Function, Graph, Value};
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
const STUDENT: &str = "sqrt((nu - 2) * expm1(-2/nu * log(u))) * cos(2*pi*v)";
const PARETO: &str = "sqrt((index - 2)/index) * (2*heads - 1) * exp(-log(u)/index)";
const SPIKE: &str = "if(heads > 0, sqrt((1 - q)/q), -sqrt(q/(1 - q)))";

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
    fn strength(&self) -> &Rational {
        match self {
            Self::Spherical { sigma, .. } | Self::Spike { sigma, .. } | Self::Pareto { sigma, .. } => sigma,
            Self::Dropout { probability } => probability,
        }
    }

    pub fn perturb(&self, graph: &mut Graph, gradient: &Value) -> Value {
        if self.strength().is_zero() {
            return gradient.clone();
        }
        let dimension = gradient.len();
        let (scale, variate) = match self {
            Self::Dropout { probability } => {
                let dropped = graph.draw(Draw::Coin, &[&probability.into()], 1);
                let factor = graph.select(&dropped, &Value::whole(0), &(1u8 - probability.clone()).recip().into());
                return graph.mul(&factor, gradient);
            }
            Self::Spherical { sigma, freedom } => {
                let root = graph.unary(Unary::Sqrt, &Value::whole(dimension));
                let variate = match freedom {
                    None => graph.draw(Draw::Normal, &[], dimension),
                    Some(freedom) => {
                        let [u, v] = [(); 2].map(|()| graph.draw(Draw::Uniform, &[], dimension));
                        Function::builtin(&["u", "v", "nu"], STUDENT).apply(graph, &[&u, &v, &freedom.into()])
                    }
                };
                (graph.div(&sigma.into(), &root), variate)
            }
            Self::Spike { sigma, direction, probability } => {
                let heads = graph.draw(Draw::Coin, &[&probability.into()], 1);
                (
                    along(graph, direction, sigma),
                    Function::builtin(&["heads", "q"], SPIKE).apply(graph, &[&heads, &probability.into()]),
                )
            }
            Self::Pareto { sigma, direction, index } => {
                let heads = graph.draw(Draw::Coin, &[&Rational::from((1, 2)).into()], 1);
                let u = graph.draw(Draw::Uniform, &[], 1);
                let variate =
                    Function::builtin(&["heads", "u", "index"], PARETO).apply(graph, &[&heads, &u, &index.into()]);
                (along(graph, direction, sigma), variate)
            }
        };
        let noise = graph.mul(&scale, &variate);
        graph.add(gradient, &noise)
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
fn along(graph: &mut Graph, direction: &[Rational], sigma: &Rational) -> Value {
    let unit = graph.normalize(&direction.iter().collect());
    graph.mul(&sigma.into(), &unit)
}

/// The sum or the largest of the sizes of that vector's coordinates.
fn size_along(direction: &[Rational], sigma: &Rational, combine: Binary) -> Real {
    let mut graph = Graph::new(PRECISION);
    let vector = along(&mut graph, direction, sigma);
    let sizes = graph.unary(Unary::Abs, &vector);
    graph.reduce(combine, &sizes).number().cloned().unwrap_or(Real::Undefined)
}
