//! The scalars of a training log, and the names that frameworks give them.

use crate::data::table::Table;
use crate::data::text::quoted;
use crate::error::Error;

/// The columns of a training log, by name or number, where they do not have their usual names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LogColumns<'a> {
    pub grad_norm: Option<&'a str>,
    pub smoothness: Option<&'a str>,
    pub rate: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    GradNorm,
    Smoothness,
    Rate,
    Loss,
}

/// Letters and digits alone, in lower case.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Lightning names a rate after its optimizer, as in `lr-Adam`.
fn is_an_optimizers_rate(name: &str) -> bool {
    let is_known = |rest: &str| ["sgd", "ada", "rmsprop"].iter().any(|start| rest.starts_with(start));
    name.to_lowercase().starts_with("lr-") || plain(name).strip_prefix("lr").is_some_and(is_known)
}

impl Scalar {
    pub const ALL: [Self; 4] = [Self::GradNorm, Self::Smoothness, Self::Rate, Self::Loss];

    /// The first is the one that the docs use.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::GradNorm => &["grad_norm", "gradient_norm", "gnorm", "grad_2.0_norm_total", "grad_2_norm_total"],
            Self::Smoothness => &["smoothness", "local_smoothness"],
            Self::Rate => &["lr", "learning_rate"],
            Self::Loss => &["loss"],
        }
    }

    pub fn given<'a>(self, columns: LogColumns<'a>) -> Option<&'a str> {
        [columns.grad_norm, columns.smoothness, columns.rate, None][self as usize]
    }

    /// Whether this is one of its names, as it stands or as Lightning, Hugging Face or Weights & Biases dress it.
    pub fn is_called(self, name: &str) -> bool {
        let name = name.rsplit(" - ").next().unwrap_or(name);
        let own = plain(name);
        let own = ["training", "train"].iter().find_map(|start| own.strip_prefix(start)).unwrap_or(&own);
        let own = ["step", "train"].iter().find_map(|end| own.strip_suffix(end)).unwrap_or(own);
        self.names().iter().any(|usual| plain(usual) == own) || (self == Self::Rate && is_an_optimizers_rate(name))
    }

    pub fn column(self, table: &Table, columns: LogColumns<'_>) -> Option<usize> {
        if let Some(given) = self.given(columns) {
            return table.column(given).ok();
        }
        let dressed = || (0..table.width).find(|&column| self.is_called(table.name(column)));
        let found = self.names().iter().find_map(|name| table.find(name)).or_else(dressed);
        found.filter(|&column| self.is_needed() || table.is_numeric(column))
    }

    /// What is left of a file's name without this scalar's, if it has that among its words.
    pub fn taken_from(self, stem: &str, columns: LogColumns<'_>) -> Option<String> {
        let words = |text: &str| format!("_{}_", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_"));
        let (stem, given) = (words(stem), self.given(columns));
        let is_held_out =
            ["_val_", "_eval_", "_test_", "_validation_", "_valid_"].iter().any(|word| stem.contains(word));
        let names = if given.is_some() { given.as_slice() } else { self.names() };
        let (before, after) = names.iter().rev().find_map(|name| stem.rsplit_once(&words(name)))?;
        let after = if self == Self::Rate { "" } else { after };
        (self != Self::Loss || !is_held_out).then(|| plain(&format!("{before}{after}")).replace("train", ""))
    }

    pub fn is_needed(self) -> bool {
        matches!(self, Self::GradNorm | Self::Smoothness)
    }

    /// The error for a table that does not have it.
    pub fn lacking_in(self, table: &Table, columns: LogColumns<'_>) -> Error {
        let flag = if self == Self::GradNorm { "--grad-norm-column" } else { "--smoothness-column" };
        self.given(columns).and_then(|given| table.column(given).err()).unwrap_or_else(|| {
            Error::new(format!("{} has no column {}", table.file, quoted(self.names()[0]))).with_help(format!(
                "name it with {flag}, or add the file that has it; docs/estimate.md says what a log must record"
            ))
        })
    }
}
