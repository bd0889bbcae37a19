//! Constants that earlier estimates saved, joined and handed to a theorem.

use std::path::PathBuf;

use rug::Rational;

use crate::bounds::{Binding, Origin, Setting};
use crate::error::Result;
use crate::exact::{Side, read_number};
use crate::spec::{ConstantsSpec, Text};
use crate::theorem::{ASSUMPTIONS, Assumption, Basis, Property};

/// A file cannot make a constant `proved`.
const BASES: [Basis; 3] = [Basis::Measured, Basis::Fitted, Basis::Declared];

#[derive(Debug, Default)]
pub(crate) struct Saved {
    constants: Vec<(Text, Rational, Basis)>,
    failures: Vec<(&'static Assumption, Text)>,
}

impl Saved {
    /// Where files disagree on a constant, the value that is safe for all of them wins.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let known: Vec<_> = ASSUMPTIONS.iter().flat_map(|assumption| assumption.constants).collect();
        let mut saved = Self::default();
        for path in paths {
            let spec = ConstantsSpec::load(path)?;
            for (name, given) in spec.constants.0 {
                let constant = name.choose("constant", &known, |constant| constant.name)?;
                let (value, basis) = (read_number(&given.value)?, *given.basis.choose("basis", &BASES, |b| b.name())?);
                if !constant.domain.contains(&value) {
                    return Err(given.value.error(format!("`{name}` must be {}", constant.domain.description())));
                }
                saved.join(name, value, basis, constant.safe)?;
            }
            for (name, evidence) in spec.failed.0 {
                saved.failures.push((name.choose("assumption", ASSUMPTIONS, |known| known.name)?, evidence));
            }
        }
        Ok(saved)
    }

    fn join(&mut self, name: Text, value: Rational, basis: Basis, safe: Side) -> Result<()> {
        let Some(earlier) = self.constants.iter_mut().find(|(other, ..)| **other == *name) else {
            self.constants.push((name, value, basis));
            return Ok(());
        };
        if safe == Side::Nearest && value != earlier.1 {
            let cause = format!("`{name}` is {value} here, but {} in {}", earlier.1, earlier.0.origin());
            return Err(name.error(cause).with_help("join only estimates of the same batches"));
        }
        if (safe == Side::Up && value > earlier.1) || (safe == Side::Down && value < earlier.1) {
            *earlier = (name, value, basis);
        }
        Ok(())
    }

    /// Those of its constants for which the setting has a proved value that differs.
    pub fn overridden(&self, setting: &Setting<'_>) -> Vec<Binding> {
        let binding = |(name, value, basis): &(Text, Rational, Basis)| {
            let symbol = setting.theorem.symbol(name)?;
            let is_proved = setting.origin(symbol) == Some(Origin::Constant(Basis::Proved));
            (is_proved && setting.get(symbol) != Some(value)).then(|| Binding {
                symbol: setting.theorem.symbols[symbol].clone(),
                value: vec![value.into()],
                origin: Origin::Constant(*basis),
            })
        };
        self.constants.iter().filter_map(binding).collect()
    }

    /// Sets the constants that have no value yet, and says which of the theorem's assumptions were seen to fail.
    pub fn supply(&self, setting: &mut Setting<'_>) -> Result<Vec<String>> {
        let theorem = setting.theorem;
        for (name, value, basis) in &self.constants {
            let symbol = theorem.symbol(name).filter(|&symbol| theorem.symbols[symbol].is_constant());
            // An estimate bounds the variance, which says nothing of the tails, and it knows of no regularizer.
            let means_more = |one: &Assumption| match &**name {
                "sigma" => matches!(one.property, Property::SubGaussian | Property::BoundedNoise),
                other => other == "Delta" && one.property.has_a_regularizer(),
            };
            let Some(symbol) = symbol.filter(|_| !theorem.assumptions().any(means_more)) else { continue };
            let is_counted =
                theorem.symbols[symbol].safe == Some(Side::Nearest) && setting.origin(symbol) != Some(Origin::Given);
            match setting.get(symbol) {
                None => setting.set(symbol, vec![value.clone()], Origin::Constant(*basis)),
                Some(own) if is_counted && own != value => {
                    let cause = format!("`{name}` is {value} here, but {own} on this problem");
                    return Err(name.error(cause).with_help("give the --batch that the estimate had"));
                }
                Some(_) => {}
            }
        }
        let assumed = || theorem.hypotheses.iter().filter_map(|hypothesis| hypothesis.assumption);
        let failures = self.failures.iter().filter(|(failed, _)| assumed().any(|one| one.property == failed.property));
        let sentence = |(failed, evidence): &(&Assumption, Text)| {
            format!("{} fails in {}: {evidence}", failed.title(), evidence.origin())
        };
        Ok(failures.map(sentence).collect())
    }
}
