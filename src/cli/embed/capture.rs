//! What a command would print or draw, kept for its host.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indicatif::{HumanDuration, ProgressBar, WeakProgressBar};

use crate::analysis::{self, CheckRow, ProveRow, RefuteRow};
use crate::api::Moment;
use crate::cli::common::Common;
use crate::cli::reply::Reply;
use crate::error::Result;
use crate::report::{self, Format};
use crate::theorem::{Theorem, Verdict};

thread_local! {
    static CAPTURE: OnceCell<Arc<Capture>> = const { OnceCell::new() };
}

/// All that a command gave.
#[derive(Debug, Default)]
pub struct Answer {
    /// What the command line prints.
    pub text: String,
    /// The command line's.
    pub exit_code: u8,
    /// None if the command has no rows, as `new` has none.
    pub views: Option<Views>,
    /// The theorems of `show`, as HTML with MathML.
    pub statements: Option<String>,
    /// The plot as SVG, which is empty if there is nothing to draw. None if it takes a [redraw](super::Call::redraw).
    pub figure: Option<String>,
    /// One for each row of `verify`, `refute` and `prove`.
    pub evidence: Vec<Evidence>,
}

/// The rows in each form that a host shows.
#[derive(Debug)]
pub struct Views {
    /// As `--format json` prints them.
    pub json: String,
    /// The same, with each number that may have been rounded as `{"$decimal": TEXT, "$fraction": TEXT}`. The fraction
    /// is `n` or `n/d` in hexadecimal, and is null unless the number is known exactly.
    pub exact_json: String,
    /// As `--format markdown` prints them.
    pub markdown: String,
}

/// What a row rests on, beyond its JSON.
#[derive(Debug, Default)]
pub struct Evidence {
    /// The certificate of a proved claim.
    pub certificate: Option<String>,
    /// A theorem file whose one check is the counterexample.
    pub file: Option<String>,
    /// The problem of a violated check, as YAML, if it is the theorem's own.
    pub problem: Option<String>,
    /// The run that shows a violation, or that came nearest to one in a search.
    pub run: Option<Vec<Moment>>,
}

pub(in crate::cli) struct Capture {
    pub is_redrawing: bool,
    wants_figure: AtomicBool,
    answer: Mutex<Answer>,
    messages: Mutex<Vec<String>>,
    bar: Mutex<WeakProgressBar>,
}

/// That of the call which this thread works for. The command line has none.
pub(in crate::cli) fn captured() -> Option<Arc<Capture>> {
    CAPTURE.with(|capture| capture.get().cloned())
}

/// The results in the format that was asked for. A host gets its other views of them too.
pub(in crate::cli) fn printed(common: &Common, render: impl Fn(Format) -> Result<String>) -> Result<String> {
    if let Some(capture) = captured() {
        let exact_json = report::with_fractions(|| render(Format::Json))?;
        let views = Views { json: render(Format::Json)?, exact_json, markdown: render(Format::Markdown)? };
        locked(&capture.answer).views = Some(views);
    }
    render(common.format)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A run that cannot be made again in doubles is left out, and does not cost the host its verdict.
fn moments(run: Result<Vec<analysis::Moment>>) -> Option<Vec<Moment>> {
    run.ok().map(|run| run.into_iter().map(Moment::of).collect())
}

impl Capture {
    pub(super) fn new(is_redrawing: bool) -> Self {
        let (answer, messages, bar) = Default::default();
        Self { is_redrawing, wants_figure: is_redrawing.into(), answer, messages, bar }
    }

    /// Makes this the capture of every thread of the present pool.
    pub(super) fn enter(self: &Arc<Self>) {
        rayon::broadcast(|_| CAPTURE.with(|capture| _ = capture.set(self.clone())));
    }

    pub(super) fn answer(&self, reply: Reply) -> Answer {
        Answer { exit_code: reply.exit_code(), text: reply.text, ..std::mem::take(&mut locked(&self.answer)) }
    }

    pub fn say(&self, line: &str) {
        locked(&self.messages).push(line.to_owned());
    }

    pub(super) fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.messages))
    }

    pub fn watch(&self, bar: &ProgressBar) {
        *locked(&self.bar) = bar.downgrade();
    }

    pub(super) fn progress(&self) -> Option<String> {
        let bar = locked(&self.bar).upgrade()?;
        match bar.length().filter(|&length| length > 0 && bar.position() > 0) {
            Some(length) => {
                let percent = (100.0 * bar.position() as f64 / length as f64).min(100.0);
                Some(format!("{percent:.0}%, about {:#} to go", HumanDuration(bar.eta())))
            }
            None => Some(bar.message()).filter(|message| !message.is_empty()),
        }
    }

    pub(super) fn ask_for_figure(&self) {
        self.wants_figure.store(true, Ordering::Relaxed);
    }

    pub fn wants_figure(&self) -> bool {
        self.wants_figure.load(Ordering::Relaxed)
    }

    pub fn keep_figure(&self, svg: String) {
        locked(&self.answer).figure = Some(svg);
    }

    pub fn keep_statements(&self, theorems: &[Theorem]) -> Result<()> {
        locked(&self.answer).statements = Some(report::statements_in_html(theorems)?);
        Ok(())
    }

    /// `on_own_problems` says whether the checks have the problems that their theorems give them.
    pub fn keep_checks(&self, rows: &[CheckRow<'_>], on_own_problems: bool) {
        let evidence = |row: &CheckRow<'_>| match row.outcome.verdict() {
            Verdict::Violated => Evidence {
                problem: on_own_problems.then(|| report::problem_in_yaml(row)).flatten(),
                run: moments(row.iterates()),
                ..Evidence::default()
            },
            _ => Evidence::default(),
        };
        self.keep_evidence(rows.iter().map(evidence).collect());
    }

    pub fn keep_searches(&self, rows: &[RefuteRow<'_>]) {
        let run = |row: &RefuteRow<'_>| row.refutation.best.as_ref().and_then(|judged| moments(judged.iterates()));
        self.keep_evidence(rows.iter().map(|row| Evidence { run: run(row), ..Evidence::default() }).collect());
    }

    pub fn keep_proofs(&self, rows: &[ProveRow<'_>]) {
        let evidence = |ProveRow { outcome, .. }: &ProveRow<'_>| Evidence {
            certificate: outcome.certificate(),
            file: outcome.counterexample().map(|found| found.file.clone()),
            problem: None,
            run: outcome.counterexample().and_then(|found| moments(found.iterates())),
        };
        self.keep_evidence(rows.iter().map(evidence).collect());
    }

    fn keep_evidence(&self, evidence: Vec<Evidence>) {
        locked(&self.answer).evidence = evidence;
    }
}
