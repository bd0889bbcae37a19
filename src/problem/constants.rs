//! Gives a theorem's constants their values on a problem, and says what each assumption rests on.

use rug::Rational;

use super::Problem;
use super::fact::{Fact, Level};
use crate::bounds::{Origin, Setting};
use crate::exact::{DIGITS, Real, Side};
use crate::theorem::{Assumption, Basis, Hypothesis, Theorem};

pub(crate) const REGULARIZER_NOT_ASSUMED: &str =
    "the problem has a regularizer, and the theorem assumes none (see `regularizer` and `constrained`)";

/// What a problem says about one entry of `assume`, before anything runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    Proved,
    /// It has to be audited along the runs.
    Open,
    Refuted(Contradiction),
}

/// Why an assumption is false on a problem.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Contradiction {
    /// No value of its first constant, if it has one, would do. The family states the cause.
    Impossible { constant: Option<&'static str>, cause: &'static str },
    /// Two points show a curvature that the given constant, which is safe on this side, rules out.
    Curvature { constant: &'static str, given: Real, seen: Real, safe: Side },
    WrongValue {
        constant: &'static str,
        given: Real,
        value: Real,
        /// The assumption's other constants that nobody gave, with the values that go with this one.
        beside: Vec<(&'static str, Real)>,
    },
}

/// The standing of each hypothesis, and the constants that only the runs can supply.
#[derive(Clone, Debug, Default)]
pub(crate) struct Support {
    pub standings: Vec<Standing>,
    pub unknown: Vec<usize>,
    /// Those of them that a proved assumption brings too, with the value that it needs.
    pub needed: Vec<(usize, Rational)>,
}

impl Problem {
    /// Whether it has a regularizer that the theorem does not speak of.
    pub fn has_a_regularizer_beyond(&self, theorem: &Theorem) -> bool {
        self.regularizer.is_some() && theorem.needs_problem() && !theorem.has_a_regularizer()
    }

    /// Sets every constant that is proved or declared. Values that `setting` already has stay, and get a basis.
    pub fn supply(&self, setting: &mut Setting<'_>) -> Support {
        let theorem = setting.theorem;
        for (name, value) in &self.declared {
            let symbol = theorem.symbol(name).filter(|&symbol| theorem.symbols[symbol].is_constant());
            if let Some(symbol) = symbol.filter(|&symbol| setting.get(symbol).is_none()) {
                setting.set(symbol, vec![value.clone()], Origin::Given);
            }
        }
        let chosen = self.share_constants(setting);
        let standing = |hypothesis: &Hypothesis| {
            let Some(named) = hypothesis.assumption else { return Standing::Open };
            match self.establish(named, setting) {
                Standing::Open => self.contradiction(named, setting).map_or(Standing::Open, Standing::Refuted),
                standing => standing,
            }
        };
        let standings: Vec<Standing> = theorem.hypotheses.iter().map(standing).collect();
        // A constant is no better than the least certain assumption that brings it.
        let mut needed = Vec::new();
        for (hypothesis, _) in theorem.hypotheses.iter().zip(&standings).filter(|(_, own)| **own == Standing::Open) {
            let Some(named) = hypothesis.assumption else { continue };
            let shared = symbols_of(named, setting).first().copied().filter(|&own| sharers(own, setting).count() > 1);
            let Some((symbol, value)) = shared.and_then(|own| Some((own, setting.get(own)?.clone()))) else { continue };
            if chosen.contains(&symbol) && matches!(self.fact_at(named, setting), Fact::Unknown) {
                setting.unset(symbol);
                needed.push((symbol, value));
            } else {
                setting.set(symbol, vec![value], Origin::Constant(Basis::Declared));
            }
        }
        let unknown =
            (0..theorem.symbols.len()).filter(|&symbol| theorem.symbols[symbol].is_constant() && !setting.has(symbol));
        Support { standings, unknown: unknown.collect(), needed }
    }

    /// What the curvature at the start says against a given constant that is not proved.
    fn contradiction(&self, assumption: &Assumption, setting: &Setting<'_>) -> Option<Contradiction> {
        let (constant, symbol) = (assumption.constants.first()?, *symbols_of(assumption, setting).first()?);
        let given = Real::from(setting.get(symbol).filter(|_| setting.origin(symbol) == Some(Origin::Given))?);
        let (seen, safe) = (self.curvature_seen(assumption.property)?, constant.safe);
        let is_beyond = if safe == Side::Up { given.surely_below(&seen) } else { seen.surely_below(&given) };
        is_beyond.then_some(Contradiction::Curvature { constant: constant.name, given, seen, safe })
    }

    fn fact_at(&self, assumption: &Assumption, setting: &Setting<'_>) -> Fact {
        let symbols = symbols_of(assumption, setting);
        self.fact(assumption.property, std::array::from_fn(|position| setting.get(*symbols.get(position)?)))
    }

    /// Gives a constant that several assumptions bring the value that suits them all. Returns these constants.
    fn share_constants(&self, setting: &mut Setting<'_>) -> Vec<usize> {
        let mut chosen = Vec::new();
        for (symbol, own) in setting.theorem.symbols.iter().enumerate() {
            let Some(safe) = own.safe.filter(|_| setting.get(symbol).is_none() && sharers(symbol, setting).count() > 1)
            else {
                continue;
            };
            let levels = sharers(symbol, setting)
                .filter_map(|named| self.fact_at(named, setting).level()?.to_rational(DIGITS, safe));
            let value = if safe == Side::Up { levels.max() } else { levels.min() };
            if let Some(value) = value.filter(|value| own.domain.contains(value)) {
                setting.set(symbol, vec![value], Origin::Constant(Basis::Declared));
                chosen.push(symbol);
            }
        }
        chosen
    }

    fn establish(&self, assumption: &Assumption, setting: &mut Setting<'_>) -> Standing {
        let symbols = symbols_of(assumption, setting);
        let levels = match self.fact_at(assumption, setting) {
            Fact::Proved(levels) => levels,
            Fact::Impossible(cause) => {
                let constant = assumption.constants.first().map(|constant| constant.name);
                return Standing::Refuted(Contradiction::Impossible { constant, cause });
            }
            Fact::Unknown => return Standing::Open,
        };
        let on_trust = self.takes_on_trust(assumption);
        let mut standing = if on_trust { Standing::Open } else { Standing::Proved };
        let mut values = Vec::new();
        for ((constant, &symbol), level @ Level { value, sharp }) in
            assumption.constants.iter().zip(&symbols).zip(&levels)
        {
            let safe = value.to_rational(DIGITS, constant.safe).filter(|safe| constant.domain.contains(safe));
            let Some(chosen) = setting.get(symbol).cloned().or(safe) else { return Standing::Open };
            let given = Real::from(&chosen);
            let implied = level.implies(&chosen, constant.safe);
            let contradicted = match constant.safe {
                Side::Up => given.surely_below(value),
                Side::Down => value.surely_below(&given),
                Side::Nearest => !implied,
            };
            if contradicted && *sharp {
                let others = assumption.constants.iter().zip(&symbols).zip(&levels);
                let others = others.filter(|((_, other), _)| setting.get(**other).is_none());
                return Standing::Refuted(Contradiction::WrongValue {
                    constant: constant.name,
                    given,
                    value: value.clone(),
                    beside: others.map(|((other, _), level)| (other.name, level.value.clone())).collect(),
                });
            }
            if !implied {
                standing = Standing::Open;
            }
            values.push((symbol, chosen, implied && !on_trust));
        }
        for (symbol, value, proved) in values {
            record(setting, symbol, value, proved);
        }
        standing
    }
}

fn symbols_of(assumption: &Assumption, setting: &Setting<'_>) -> Vec<usize> {
    let symbol = |name| setting.theorem.symbol(name).expect("an assumption brings its constants");
    assumption.constants.iter().map(|constant| symbol(constant.name)).collect()
}

/// The assumptions whose first constant is this symbol.
fn sharers<'a>(symbol: usize, setting: &Setting<'a>) -> impl Iterator<Item = &'static Assumption> + use<'a> {
    let name = &setting.theorem.symbols[symbol].name;
    setting.theorem.assumptions().filter(move |named| named.constants.first().is_some_and(|first| first.name == name))
}

fn record(setting: &mut Setting<'_>, symbol: usize, value: Rational, proved: bool) {
    let origin = match setting.origin(symbol) {
        _ if proved => Origin::Constant(Basis::Proved),
        Some(origin) => origin,
        None => Origin::Constant(Basis::Declared),
    };
    setting.set(symbol, vec![value], origin);
}
