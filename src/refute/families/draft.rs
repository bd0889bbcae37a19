//! A candidate's whole problem, stretched so that the constants which the user has fixed are just met.

use super::body::{Body, Curvatures, Stretch};
use super::genes::Genes;
use super::kind::Function;
use super::sketch::{Pattern, Sketch};
use super::surroundings::Law;
use crate::bounds::Setting;
use crate::instance::Item;
use crate::problem::Standing;
use crate::refute::Search;
use crate::refute::score::build;
use crate::theorem::Hypothesis;

/// A fixed constant is met by this factor, so that rounding does not break it.
const INSIDE: f64 = 1.0 - 1e-10;

const SMOOTHNESSES: [&str; 6] = ["L", "L_max", "L_mean", "L_rms", "L_avg", "L0"];
const MODULI: [&str; 2] = ["mu", "mu_min"];

/// What can be stretched. The noise goes with the spread of the components, unless it has a law of its own.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Value,
    Length,
    Spread,
    Noise,
}

/// The constants that each sort of stretch raises, with the power by which it does.
const CONSTANTS: [(Sort, &[(&str, f64)]); 4] = [
    (
        Sort::Value,
        &[
            ("L", 1.0),
            ("L_max", 1.0),
            ("L_mean", 1.0),
            ("L_rms", 1.0),
            ("L_avg", 1.0),
            ("L0", 1.0),
            ("L_sum", 1.0),
            ("L_nu", 1.0),
            ("rho", 1.0),
            ("gamma", 1.0),
            ("gamma_inf", 1.0),
            ("G", 1.0),
        ],
    ),
    (Sort::Length, &[("R", 1.0), ("D", 1.0), ("Delta", 2.0)]),
    (Sort::Spread, &[("s2", 2.0), ("zeta", 1.0), ("Delta_star", 2.0)]),
    (
        Sort::Noise,
        &[("sigma", 1.0), ("sigma_p", 1.0), ("sigma0", 1.0), ("sigma_sum", 1.0), ("sigma_local", 1.0), ("C", 2.0)],
    ),
];

struct Draft<'a> {
    sketch: &'a Sketch,
    body: Body,
    /// From the minimizer of f.
    start: Vec<f64>,
    shift: Option<Vec<f64>>,
    law: Option<Law>,
    /// The size of the regularizer.
    size: f64,
    communication: Vec<(&'static str, Item)>,
    stretch: Stretch,
    /// The factors on the noise, on the shift and on the weight of a regularizer.
    noise: f64,
    units: [f64; 2],
    /// Whether the curvatures already reach the fixed smoothness, and so must not be stretched further.
    is_capped: bool,
}

impl<'a> Draft<'a> {
    fn new(sketch: &'a Sketch, search: &Search<'_>, genes: &mut Genes<'_>) -> Option<Self> {
        let kind = sketch.kind?;
        let fixed = |names: &'static [&str]| {
            names.iter().filter_map(|name| search.fixed_constant(name)).filter(|own| *own > 0.0)
        };
        let (most, least) = (fixed(&SMOOTHNESSES).reduce(f64::min), fixed(&MODULI).reduce(f64::max));
        let unit = most.or(least.map(|least| 3.0 * least));
        let range = Curvatures {
            least: least.zip(unit).map_or(0.0, |(least, unit)| least / unit / INSIDE),
            most: most.map_or(f64::INFINITY, |_| INSIDE),
        };
        let body = sketch.body(kind.function, range, genes);
        let start = match sketch.pattern {
            Pattern::Diagonal => vec![genes.size(); sketch.dimension],
            _ => sketch.row(genes, |genes| genes.signed()),
        };
        let law = kind.noise.map(|noise| Law::new(noise, search, genes));
        let shift = sketch.surroundings.is_shifted.then(|| sketch.row(genes, |genes| genes.signed()));
        let size = if sketch.surroundings.regularizer.is_some() { genes.size() } else { 0.0 };
        let communication = sketch.surroundings.communication(sketch.components, genes);

        // A shape has a length of its own, so only its start could be moved.
        let has_a_length = matches!(kind.function, Function::Separable(shape) if shape != "quadratic");
        let distance = start.iter().copied().fold(0.0, libm::hypot);
        let value = unit.unwrap_or(if sketch.is_normalized { body.stiffness().recip() } else { 1.0 });
        let length = if sketch.is_normalized && !has_a_length { distance.recip() } else { 1.0 };
        let (units, is_capped) = (
            [1.0, unit.unwrap_or(1.0)],
            most.is_some() && !matches!(kind.function, Function::Wavy { .. } | Function::Unimodal { .. }),
        );
        let stretch = Stretch { value, length, spread: units[1] };
        Some(Self { sketch, body, start, shift, law, size, communication, stretch, noise: units[1], units, is_capped })
    }

    fn item(&self) -> Item {
        let (mut keys, [length, slope]) = (self.body.keys(self.sketch, self.stretch), self.units);
        let shift = self.shift.as_ref().map(|shift| Vec::from_iter(shift.iter().map(|entry| entry * length)));
        let moved = |(axis, entry): (usize, &f64)| {
            entry * self.stretch.length + shift.as_ref().map_or(0.0, |shift| shift[axis])
        };
        let start = Vec::from_iter(self.start.iter().enumerate().map(moved));
        keys.extend(shift.map(|shift| ("shift", Item::list(shift))));
        match self.sketch.surroundings.regularizer {
            Some(regularizer) => {
                keys.extend(["x0", "regularizer"].into_iter().zip(regularizer.around(&start, self.size, slope)))
            }
            None if self.sketch.is_uniform() => {
                keys.extend([("x0", Item::number(start[0])), ("dim", Item::word(start.len()))])
            }
            None => keys.push(("x0", Item::list(start))),
        }
        keys.extend(self.law.as_ref().map(|law| ("noise", law.item(self.noise))));
        Item::Map([keys, self.communication.clone()].concat())
    }

    fn scale(&mut self, sort: Sort, factor: f64) {
        let Stretch { value, length, spread } = &mut self.stretch;
        let [distance, slope] = &mut self.units;
        let scaled = match sort {
            Sort::Value => vec![value, spread, &mut self.noise, slope],
            Sort::Length => vec![length, distance, spread, &mut self.noise, slope],
            Sort::Noise if self.law.is_some() => vec![&mut self.noise],
            Sort::Spread | Sort::Noise => vec![spread],
        };
        scaled.into_iter().for_each(|own| *own *= factor);
    }

    /// The setting with the constants that are proved of it as it stands, for the later ones that the user has fixed.
    fn proved<'s>(&self, search: &Search<'s>) -> Option<(Setting<'s>, Vec<Standing>)> {
        let mut setting = Setting::new(search.theorem, None);
        for (symbol, value) in search.fixed.iter().filter(|(symbol, _)| search.is_a_later_constant(*symbol)) {
            setting.set(*symbol, value.clone(), crate::bounds::Origin::Given);
        }
        let standings = build(&self.item()).ok()?.supply(&mut setting).standings;
        Some((setting, standings))
    }

    fn fit(&mut self, search: &Search<'_>) -> Option<()> {
        for (sort, constants) in CONSTANTS {
            let given =
                |&(name, power): &(&str, f64)| Some((search.constant(name)?, search.fixed_constant(name)?, power));
            let given = Vec::from_iter(constants.iter().filter_map(given));
            if given.is_empty() {
                continue;
            }
            let (setting, _) = self.proved(search)?;
            let factors = given.into_iter().filter_map(|(symbol, given, power)| {
                let proved = setting.get(symbol).filter(|proved| !proved.is_zero())?.to_f64();
                Some(libm::pow(INSIDE * given / proved, power.recip()))
            });
            // A function that may have no curvature, or no distance, is left as it is.
            let is_usable = |factor: &f64| *factor > 0.0 || matches!(sort, Sort::Spread | Sort::Noise);
            match factors.filter(is_usable).reduce(f64::min) {
                Some(factor) if sort == Sort::Value && self.is_capped && factor > INSIDE * INSIDE => {}
                Some(factor) => self.scale(sort, factor),
                None => {}
            }
        }
        Some(())
    }
}

impl Sketch {
    /// For each hypothesis, whether it needs no proof or has one on a typical problem of this sketch.
    pub(super) fn standings(&self, search: &Search<'_>) -> Vec<bool> {
        let genes: Vec<f64> = (0..64).map(|index| f64::from(index * 7 % 11) / 20.0).collect();
        let draft = Draft::new(self, search, &mut Genes::new(&genes, 0, self.reach));
        let standings = draft.and_then(|draft| draft.proved(search)).map(|(_, standings)| standings);
        let proved = |(index, hypothesis): (usize, &Hypothesis)| {
            hypothesis.assumption.is_none()
                || standings.as_ref().is_some_and(|standings| standings[index] == Standing::Proved)
        };
        search.theorem.hypotheses.iter().enumerate().map(proved).collect()
    }

    /// The problem, and for a loose sketch the constants that are proved of it.
    pub(super) fn problem<'s>(
        &self,
        search: &Search<'s>,
        genes: &mut Genes<'_>,
    ) -> Option<(Item, Option<Setting<'s>>)> {
        let mut draft = Draft::new(self, search, genes)?;
        // A draft that cannot be built stays as it is, and gets no score.
        _ = draft.fit(search);
        Some((draft.item(), self.loose.then(|| draft.proved(search)).flatten().map(|(setting, _)| setting)))
    }
}
