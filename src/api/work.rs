//! A request as the words of a command line, and back. This is how a shard's part says what it is a part of.
//!
//! The words are part of that file's format: the command, its flags as `--name=value` or `--name`, and its selection.

use std::num::NonZeroU16;

use super::problem::{Data, Dialect, Problem};
use super::refute::Refute;
use super::request::MAX_COUNT;
use super::selection::Selection;
use super::verify::{ProofPoints, Verify, safe_error_level};
use crate::error::{Error, Result};
use crate::exact::{Real, parse_count, parse_number};

/// A request whose work can be shared out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "the variants are public, and a command has one")]
pub enum Work {
    /// It must have a fixed number of `runs`.
    Verify(Verify),
    /// It must have a fixed number of `trials`, and no `time`.
    Refute(Refute),
}

pub(crate) fn parse_error_level(text: &str) -> std::result::Result<f64, String> {
    let level = Real::from(parse_number(text)?).to_f64();
    safe_error_level(level).map(|_| level)
}

pub(crate) fn parse_proof_points(text: &str) -> std::result::Result<ProofPoints, String> {
    if text == "all" { Ok(ProofPoints::All) } else { parse_count(text, MAX_COUNT).map(ProofPoints::About) }
}

pub(super) fn problem_flags(problem: &Problem) -> Vec<String> {
    match problem {
        Problem::File(path) => vec![format!("--problem={}", path.display())],
        Problem::Data { data, batch } => {
            let flag = |(key, value)| {
                if ["standardize", "keep-labels", "keep-totals"].contains(&key) {
                    format!("--{key}")
                } else {
                    format!("--{key}={value}")
                }
            };
            [format!("--data={}", data.file.display())].into_iter().chain(data.keys(*batch).map(flag)).collect()
        }
    }
}

impl Work {
    pub(super) fn threads(&self) -> Option<NonZeroU16> {
        let (Self::Verify(Verify { threads, .. }) | Self::Refute(Refute { threads, .. })) = self;
        *threads
    }

    pub(crate) fn seed(&self) -> u64 {
        let (Self::Verify(Verify { seed, .. }) | Self::Refute(Refute { seed, .. })) = self;
        *seed
    }

    /// The words that the results depend on, with defaults spelled out. Fails for work that cannot be shared out.
    pub(super) fn words(&self) -> Result<Vec<String>> {
        let (mut words, selection, seed) = match self {
            Self::Verify(request) => {
                let Verify { selection, problem, runs, error_level, proof_points, run_anyway, seed, threads: _ } =
                    request;
                let runs = runs.ok_or_else(|| Error::new("a shard needs a fixed number of `runs`"))?;
                let mut words =
                    vec!["verify".to_owned(), format!("--runs={runs}"), format!("--error-level={error_level:e}")];
                words.extend(match proof_points {
                    ProofPoints::Auto => None,
                    ProofPoints::About(points) => Some(format!("--proof-points={points}")),
                    ProofPoints::All => Some("--proof-points=all".to_owned()),
                });
                words.extend(run_anyway.then(|| "--run-anyway".to_owned()));
                words.extend(problem.iter().flat_map(problem_flags));
                (words, selection, seed)
            }
            Self::Refute(Refute { selection, trials, time, seed, trace: _, threads: _ }) => {
                let trials = trials.filter(|_| time.is_none());
                let trials =
                    trials.ok_or_else(|| Error::new("a shard needs a fixed number of `trials`, and no `time`"))?;
                (vec!["refute".to_owned(), format!("--trials={trials}")], selection, seed)
            }
        };
        let selected = selection.words().ok_or_else(|| {
            Error::new("a shard cannot take a theorem as text, since merge reads it again")
                .with_help("save it in a file")
        })?;
        words.push(format!("--seed={seed}"));
        words.extend(selected.iter().any(|word| word.starts_with('-')).then(|| "--".to_owned()));
        words.extend(selected);
        Ok(words)
    }

    /// None for a command, a flag or a value that this release does not know.
    pub(super) fn from_words(words: &[String]) -> Option<Self> {
        let (command, rest) = words.split_first()?;
        let (flags, rest) =
            rest.split_at(rest.iter().take_while(|word| word.starts_with("--") && *word != "--").count());
        let selection =
            Selection::from_words(rest.iter().skip(usize::from(rest.first().is_some_and(|own| own == "--"))));
        let mut flags = Flags(flags.iter().map(|flag| &flag[2..]).collect());
        let seed = flags.take("seed")?.parse().ok()?;
        let work = match &**command {
            "verify" => Self::Verify(Verify {
                runs: Some(count(flags.take("runs")?)?),
                error_level: parse_error_level(flags.take("error-level")?).ok()?,
                proof_points: flags.take("proof-points").map_or(Ok(ProofPoints::Auto), parse_proof_points).ok()?,
                run_anyway: flags.take("run-anyway").is_some(),
                problem: flags.problem(),
                seed,
                ..Verify::new(selection)
            }),
            "refute" => {
                Self::Refute(Refute { trials: Some(count(flags.take("trials")?)?), seed, ..Refute::new(selection) })
            }
            _ => return None,
        };
        flags.0.is_empty().then_some(work)
    }
}

fn count(text: &str) -> Option<usize> {
    parse_count(text, MAX_COUNT).ok()
}

/// The flags that have not been understood yet, without their dashes.
struct Flags<'a>(Vec<&'a str>);

impl<'a> Flags<'a> {
    /// The value of a flag, which is empty for a switch.
    fn get(&self, name: &str) -> Option<&'a str> {
        let mut pairs = self.0.iter().map(|flag| flag.split_once('=').unwrap_or((flag, "")));
        pairs.find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    fn take(&mut self, name: &str) -> Option<&'a str> {
        let value = self.get(name)?;
        self.0.retain(|flag| flag.split('=').next() != Some(name));
        Some(value)
    }

    /// Flags that do not make a whole problem are left where they are.
    fn problem(&mut self) -> Option<Problem> {
        let dialect = Dialect::named(self.take("header"), self.take("decimal"), self.take("keep-totals").is_some());
        if let Some(path) = self.take("problem") {
            return Some(Problem::File(path.into()));
        }
        let batch = self.get("batch").map(count);
        if self.get("data").is_none() || self.get("loss").is_none() || batch == Some(None) {
            return None;
        }
        self.take("batch");
        let columns = |list: Option<&str>| list.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();
        let data = Data {
            file: self.take("data")?.into(),
            loss: self.take("loss")?.to_owned(),
            label: self.take("label").map(str::to_owned),
            drop: columns(self.take("drop")),
            keep: columns(self.take("keep")),
            weights: self.take("weights").map(str::to_owned),
            keep_labels: self.take("keep-labels").is_some(),
            standardize: self.take("standardize").is_some(),
            l1: self.take("l1").map(str::to_owned),
            ridge: self.take("ridge").map(str::to_owned),
            dialect,
        };
        Some(Problem::Data { data, batch: batch.flatten() })
    }
}

#[cfg(test)]
mod tests {
    use super::Work;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn words_are_read_and_written_back_unchanged() {
        for line in [
            "verify --runs=1024 --error-level=1e-6 --seed=0",
            "verify --runs=8 --error-level=2.5e-3 --proof-points=all --run-anyway --problem=a=b.yaml \
             --seed=7 3.1 T=1,2",
            "verify --runs=8 --error-level=1e-100 --proof-points=5 --data=a.csv --loss=logistic --label=y \
             --drop=id,2 --keep=row --weights=w --keep-labels --keep-totals \
             --batch=4 --standardize --l1=1/3 --ridge=1e-2 --header=no --decimal=comma --seed=1 2.1",
            "refute --trials=100 --seed=3 -- -odd.yaml --odder.yaml",
        ] {
            assert_eq!(Work::from_words(&words(line)).unwrap().words().unwrap(), words(line));
        }
    }

    #[test]
    fn numbers_are_read_as_they_were_typed() {
        let typed =
            Work::from_words(&words("verify --runs=1e3 --error-level=1/1000 --header=no --seed=0 3.1")).unwrap();
        assert_eq!(typed.words().unwrap(), words("verify --runs=1000 --error-level=1e-3 --seed=0 3.1"));
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        for line in [
            "prove --seed=0 3.1",
            "refute --trials=100 --novel=1 --seed=0 3.1",
            "refute --trials=many --seed=0 3.1",
            "verify --runs=8 --error-level=1e-6 --data=a.csv --seed=0 3.1",
            "verify --runs=8 --error-level=1e-6 --data=a.csv --loss=logistic --batch=0 --seed=0 3.1",
        ] {
            assert_eq!(Work::from_words(&words(line)), None, "{line}");
        }
    }
}
