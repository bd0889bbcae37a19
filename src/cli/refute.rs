//! `boundcheck refute`

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::files::{FileFlags, deliver};
use super::request::Request;
use super::shard::{check_inputs, make_part, parse_shard};
use super::{Common, Reply, Status, say};
use crate::error::{Error, Result};
use crate::exact::{Real, parse_count, parse_number};
use crate::refute::{Campaigns, Judged, Refutation, Search};
use crate::report::{self, RefuteRow, Style};
use crate::simulate::Options;
use crate::spec::{Parts, Shard};
use crate::theorem::Theorem;

/// The share of the time that goes to searching. The rest is for shrinking and confirming.
const SEARCHING: f64 = 0.9;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Search for a counterexample, from the statement alone
#[derive(clap::Args)]
#[command(after_help = "\
Values that are given stay fixed, constants included. Ctrl-C reports the best
instance so far.

Examples:
  boundcheck refute mine.yaml --out witness.yaml --trace
  boundcheck refute gd-convex L=1 R=1 T=5         how tight is it here?
  boundcheck refute clip-sgd --trials 20000       the same result every time")]
pub(super) struct Refute {
    /// A built-in id or alias, a file or a folder; and values to keep fixed
    #[arg(value_name = "THEOREM | NAME=VALUE", required = true)]
    words: Vec<String>,
    /// Stop after about this many candidates, with no time limit unless --time is given
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_count(text, usize::MAX >> 1))]
    trials: Option<usize>,
    /// Stop after about this long for each theorem [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Make only the I-th of K shares of the trials, and leave the result to `merge`
    #[arg(long, value_name = "I/K", value_parser = parse_shard, requires_all = ["trials", "out"])]
    #[arg(conflicts_with_all = ["time", "trace", "plot", "report"])]
    shard: Option<Shard>,
    /// Write the counterexample as a theorem file, which `verify` replays; or with --shard, the part
    #[arg(long, value_name = "WITNESS.yaml")]
    out: Option<PathBuf>,
    /// Print the iterates, the gradients and both sides, step by step
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    files: FileFlags,
}

fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let time = Duration::try_from_secs_f64(Real::from(parse_number(text)?).to_f64()).ok();
    time.filter(|time| !time.is_zero()).ok_or_else(|| "expected a positive number of seconds".to_owned())
}

/// Runs a search under a spinner that shows how far it has come.
fn with_spinner<T>(search: impl FnOnce(&dyn Fn(u64, Option<f64>)) -> T) -> T {
    let (began, bar) = (Instant::now(), ProgressBar::new_spinner().with_style(ProgressStyle::default_spinner()));
    let found = search(&|trials, ratio| {
        let best = ratio.map(|ratio| format!(", best ratio about {}", Real::from_f64(ratio).brief()));
        bar.set_message(format!("{:.0} s, {trials} trials{}", began.elapsed().as_secs_f64(), best.unwrap_or_default()));
    });
    bar.finish_and_clear();
    found
}

impl Refute {
    fn request(&self) -> Result<Request> {
        Request::parse(&self.words, || Err(Error::new("name the theorem to refute")))
    }

    /// One for each theorem and combination of values. None of them has a time limit.
    fn searches<'a>(&self, request: &'a Request, common: &Common) -> Result<Vec<Search<'a>>> {
        let mut searches = Vec::new();
        for (_, theorem) in &request.theorems {
            searches.extend(request.choices(theorem)?.into_iter().map(|choice| Search {
                theorem,
                fixed: choice.values,
                dimension: request.dimension,
                seed: common.seed,
                trials: self.trials.map(|trials| trials as u64),
                error_level: Options::default().error_level,
                stop: &|| false,
            }));
        }
        if request.dimension.is_some_and(|dimension| dimension > 100) {
            return Err(Error::new("the search goes up to d=100"));
        }
        if self.out.is_some() && self.shard.is_none() && searches.len() > 1 {
            return Err(Error::new("--out holds one counterexample, so name one theorem and no sweep"));
        }
        Ok(searches)
    }

    pub fn run(self, common: &Common, style: Style) -> Result<Reply> {
        let request = self.request()?;
        let searches = self.searches(&request, common)?;
        if let Some((shard, path)) = self.shard.zip(self.out.as_ref()) {
            let campaigns = |search: &Search<'_>| with_spinner(|progress| search.run_shard(shard, progress));
            let work = || searches.iter().map(campaigns).collect::<Result<Vec<Campaigns>>>();
            return make_part((shard, path), request.files().collect(), common, work);
        }
        self.files.check(self.out.as_ref(), request.files())?;
        // A second Ctrl-C gives up on the report.
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        let limit = self.time.or(self.trials.is_none().then_some(Duration::from_secs(10)));
        let mut rows = Vec::new();
        for search in searches {
            let (began, theorem) = (Instant::now(), search.theorem);
            let stop = || {
                INTERRUPTED.load(Ordering::Relaxed)
                    || limit.is_some_and(|limit| began.elapsed() > limit.mul_f64(SEARCHING))
            };
            let refutation = with_spinner(|progress| Search { stop: &stop, ..search }.refute(progress))?;
            rows.push(self.row(theorem, refutation)?);
            if INTERRUPTED.load(Ordering::Relaxed) {
                say("interrupted: this is the best so far");
                break;
            }
        }
        self.reply(&rows, common, style)
    }

    /// Joins this command's parts, which come with their paths.
    pub fn merge(
        self,
        (parts, paths): (&Parts, Vec<PathBuf>),
        (out, trace, files): (Option<PathBuf>, bool, FileFlags),
        common: &Common,
        style: Style,
    ) -> Result<Reply> {
        let command = Self { out, trace, files, ..self };
        let request = command.request()?;
        check_inputs(parts, &request.files().collect::<Vec<_>>())?;
        command.files.check(command.out.as_ref(), request.files().chain(paths))?;
        let shards: Vec<Vec<Campaigns>> = parts.unpack()?;
        let row = |(index, search): (usize, &Search<'_>)| {
            let campaigns: Option<Vec<_>> = shards.iter().map(|shard| shard.get(index)).collect();
            let merged = campaigns.map(|campaigns| search.merge(&campaigns)).transpose()?.flatten();
            merged.ok_or_else(|| Error::new(format!("the parts do not hold the search of {}", search.theorem.id())))
        };
        let searches = command.searches(&request, common)?;
        let rows = searches.iter().enumerate().map(|own| command.row(own.1.theorem, row(own)?));
        command.reply(&rows.collect::<Result<Vec<_>>>()?, common, style)
    }

    fn row<'a>(&self, theorem: &'a Theorem, refutation: Refutation) -> Result<RefuteRow<'a>> {
        let trace = refutation.best.as_ref().filter(|_| self.trace).map(Judged::trace).transpose()?;
        Ok(RefuteRow { theorem, refutation, trace: trace.unwrap_or_default() })
    }

    fn reply(&self, rows: &[RefuteRow<'_>], common: &Common, style: Style) -> Result<Reply> {
        let mut written = Status::Fine;
        if let Some(path) = &self.out {
            match rows[0].refutation.best.as_ref().filter(|judged| judged.is_violated()) {
                Some(judged) => written = deliver(path, Ok(judged.witness.file.clone())),
                None => say(&format!("no counterexample was found, so {} was not written", path.display())),
            }
        }
        let report = |figure: &_, provenance: &_| report::refute_report(rows, figure, provenance);
        written = written.max(self.files.write(common, || report::refute_figure(rows), report));
        let status = |row: &RefuteRow<'_>| match &row.refutation.best {
            _ if row.is_violated() => Status::Violated,
            Some(_) => Status::Fine,
            None => Status::Undecided,
        };
        Ok(Reply {
            status: rows.iter().map(status).fold(written, Status::max),
            text: report::refute(rows, common.format, style),
        })
    }
}
