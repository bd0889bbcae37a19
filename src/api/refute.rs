//! `refute`: which searches run, and for how long.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::choice::{Choice, Chosen};
use super::request::{MAX_COUNT, Shard, check_range, on_threads};
use super::results::{Searched, Status};
use super::selection::Selection;
use super::verify::ERROR_LEVEL;
use crate::analysis::{Course, Curves, InstanceCurves, RefuteRow};
use crate::error::{Error, Result};
use crate::refute::{Effort, Judged, Refutation, Search, ShardResults, Stage, Watch};
use crate::spec::Parts;
use crate::theorem::{Theorem, Verdict};

/// The time for each search, unless a request limits the time or the trials itself.
const TIME: Duration = Duration::from_secs(10);
/// The shares of the time by which searching ends, and by which all that is reported has been shrunk and judged.
const SEARCHING: f64 = 0.9;
const REPORTING: f64 = 1.04;
/// The seconds that each piece of the report may take after Ctrl-C.
const AFTER_AN_INTERRUPTION: f64 = 1.0;
const MAX_DIMENSION: usize = 100;

/// The request of [`refute`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refute {
    /// The theorems, and the values to keep fixed. There is one search for each theorem and combination of values.
    pub selection: Selection,
    /// Stop after at most this many candidates. With no `time`, the result is then the same every time.
    pub trials: Option<usize>,
    /// Stop each search after this long, unless a counterexample is then being confirmed. By default 10 seconds, or no limit if `trials` is set.
    pub time: Option<Duration>,
    /// Whether to give the run of the instance that was found, step by step.
    pub trace: bool,
    /// The seed of all randomness, by default 0.
    pub seed: u64,
    /// The threads to use, by default one for each core.
    pub threads: Option<NonZeroU16>,
}

/// Searches for a counterexample to each theorem, from its statement alone.
///
/// ```
/// use boundcheck::api::{self, Refute, Selection, Verdict, Verify};
///
/// let mut request = Refute::new(Selection::of("gd-any-step"));
/// request.trials = Some(2000);
/// let found = &api::refute(&request)?.results[0];
/// assert_eq!(found.verdict, Verdict::Violated);
///
/// // The counterexample is a theorem file, which `verify` replays.
/// let witness = Selection::default().yaml(&found.witness.as_ref().unwrap().file);
/// assert_eq!(api::verify(&Verify::new(witness))?.results[0].verdict, Verdict::Violated);
/// # Ok::<(), boundcheck::Error>(())
/// ```
pub fn refute(request: &Refute) -> Result<Searched> {
    on_threads(request.threads, || Ok(request.plan()?.run(None, &())?.results()))
}

/// Hears how far a search has come, and can end it early.
pub(crate) trait SearchProgress: Sync {
    /// `ratio` is the largest so far of the claim's measure to its bound.
    fn reached(&self, _elapsed: Duration, _trials: u64, _ratio: Option<f64>) {}

    /// A counterexample to this theorem is being confirmed, which takes about so many seconds whatever the time limit.
    fn confirming(&self, _theorem: &str, _seconds: f64) {}

    /// A search for a proof of this theorem begins.
    fn began(&self, _theorem: &str) {}

    fn is_interrupted(&self) -> bool {
        false
    }
}

impl SearchProgress for () {}

/// Keeps the time of one search.
struct Timer<'a> {
    theorem: &'a Theorem,
    began: Instant,
    limit: Option<Duration>,
    progress: &'a dyn SearchProgress,
}

impl Watch for Timer<'_> {
    fn seconds_left(&self, stage: Stage) -> f64 {
        let share = match (stage, self.progress.is_interrupted()) {
            (Stage::Searching, true) => return 0.0,
            (Stage::Reporting, true) => return AFTER_AN_INTERRUPTION,
            (Stage::Searching, false) => SEARCHING,
            (Stage::Reporting, false) => REPORTING,
        };
        self.limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64() * share - self.began.elapsed().as_secs_f64())
    }

    fn reached(&self, trials: u64, ratio: Option<f64>) {
        self.progress.reached(self.began.elapsed(), trials, ratio);
    }

    fn confirming(&self, seconds: f64) {
        self.progress.confirming(self.theorem.id(), seconds);
    }
}

pub(crate) struct RefutePlan<'a> {
    request: &'a Refute,
    chosen: Chosen,
    /// For each theorem, the combinations of its values.
    choices: Vec<Vec<Choice>>,
}

pub(crate) struct RefuteRun<'a> {
    pub rows: Vec<RefuteRow<'a>>,
}

impl Refute {
    /// A request for these theorems and values, with 10 seconds for each search.
    pub fn new(selection: Selection) -> Self {
        Self { selection, trials: None, time: None, trace: false, seed: 0, threads: None }
    }

    pub(crate) fn plan(&self) -> Result<RefutePlan<'_>> {
        check_range("trials", self.trials, 1..=MAX_COUNT)?;
        if self.time.is_some_and(|time| time.is_zero()) {
            return Err(Error::new("`time` must be positive"));
        }
        let chosen = Chosen::load(&self.selection, || Err(Error::new("name the theorem to refute")))?;
        let choices = chosen.theorems.iter().map(|theorem| chosen.choices(theorem)).collect::<Result<_>>()?;
        if chosen.dimension.is_some_and(|dimension| dimension > MAX_DIMENSION) {
            return Err(Error::new(format!("the search goes up to d={MAX_DIMENSION}")));
        }
        Ok(RefutePlan { request: self, chosen, choices })
    }
}

impl RefutePlan<'_> {
    /// The files that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.chosen.files().collect()
    }

    pub fn has_one_search(&self) -> bool {
        self.searches().count() == 1
    }

    /// One for each theorem and combination of values.
    fn searches(&self) -> impl Iterator<Item = (&Theorem, &Choice)> {
        let theorems = self.chosen.theorems.iter().zip(&self.choices);
        theorems.flat_map(|(theorem, choices)| choices.iter().map(move |choice| (theorem, choice)))
    }

    /// Does something with one search, whose time starts now.
    fn with_search<T>(
        &self,
        (theorem, choice): (&Theorem, &Choice),
        progress: &dyn SearchProgress,
        work: impl FnOnce(Search<'_>) -> T,
    ) -> T {
        let Refute { trials, time, seed, .. } = *self.request;
        let timer =
            Timer { theorem, began: Instant::now(), limit: time.or(trials.is_none().then_some(TIME)), progress };
        let effort = Effort { seed, trials: trials.map(|trials| trials as u64), error_level: ERROR_LEVEL };
        work(Search::new(theorem, choice.values.clone(), choice.dimension, effort, &timer))
    }

    fn row<'a>(&self, theorem: &'a Theorem, refutation: Refutation, course: Course) -> Result<RefuteRow<'a>> {
        let trace = refutation.best.as_ref().filter(|_| self.request.trace).map(Judged::trace).transpose()?;
        Ok(RefuteRow { theorem, refutation, course, trace: trace.unwrap_or_default() })
    }

    /// Joins the searches that these parts hold, or else makes its own.
    pub fn run(&self, parts: Option<&Parts>, progress: &dyn SearchProgress) -> Result<RefuteRun<'_>> {
        parts.map_or_else(|| self.search(progress), |parts| self.merge(parts)).map(|rows| RefuteRun { rows })
    }

    fn search(&self, progress: &dyn SearchProgress) -> Result<Vec<RefuteRow<'_>>> {
        let row = |own @ (theorem, _)| match progress.is_interrupted() {
            true => self.row(theorem, Refutation::of_no_search(theorem), Course::Skipped),
            false => {
                let refutation = self.with_search(own, progress, |search| search.refute());
                self.row(
                    theorem,
                    refutation,
                    if progress.is_interrupted() { Course::Interrupted } else { Course::Whole },
                )
            }
        };
        self.searches().map(row).collect()
    }

    fn merge(&self, parts: &Parts) -> Result<Vec<RefuteRow<'_>>> {
        let (shards, mut rows) = (ShardResults::unpack(parts)?, Vec::new());
        for (index, own @ (theorem, _)) in self.searches().enumerate() {
            let campaigns: Option<Vec<_>> = shards.iter().map(|shard| shard.get(index)).collect();
            let merged = campaigns.map(|campaigns| self.with_search(own, &(), |search| search.merge(&campaigns)));
            let missing = || Error::new(format!("the parts do not hold the search of {}", theorem.id()));
            rows.push(self.row(theorem, merged.transpose()?.flatten().ok_or_else(missing)?, Course::Whole)?);
        }
        Ok(rows)
    }

    pub fn run_shard(&self, Shard(shard): Shard, progress: &dyn SearchProgress) -> Result<ShardResults> {
        let campaigns = self.searches().map(|own| self.with_search(own, progress, |search| search.run_shard(shard)));
        campaigns.collect::<Result<_>>().map(ShardResults::new)
    }
}

impl RefuteRun<'_> {
    pub(super) fn results(&self) -> Searched {
        Searched::of(&self.rows, self.status())
    }

    pub fn curves(&self) -> Curves<InstanceCurves<'_>> {
        InstanceCurves::all(&self.rows)
    }

    pub fn status(&self) -> Status {
        Status::worst(self.rows.iter().map(|row| match &row.refutation.best {
            _ if row.is_violated() => Status::Violated,
            _ if row.verdict() == Verdict::Undecided => Status::Undecided,
            // Ctrl-C is the way to end one search. Of several it leaves some untried.
            _ if row.course == Course::Interrupted && self.rows.len() > 1 => Status::Undecided,
            _ if row.refutation.doubt.is_some() && row.theorem.symbols.iter().any(|own| own.unnamed) => {
                Status::Undecided
            }
            Some(_) => Status::Fine,
            None => Status::Undecided,
        }))
    }

    /// The theorem file of the first counterexample.
    pub fn witness(&self) -> Option<&str> {
        let mut instances = self.rows.iter().filter_map(|row| row.refutation.best.as_ref());
        instances.find(|judged| judged.is_violated()).map(|judged| &*judged.witness.file)
    }
}
