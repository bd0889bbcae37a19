//! The progress of long runs and of searches, on stderr and only on a terminal. A host shows it itself.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::embed::captured;
use super::reply::say;
use crate::api::SearchProgress;
use crate::exact::Real;
use crate::host;
use crate::simulate::Progress;

/// Work that would take longer than this many seconds is announced at its start.
const LONG: f64 = 600.0;
/// A rough figure: it is from 1 to 15 ns, by the processor and the formulas.
const SECONDS_PER_CELL: f64 = 4e-9;
/// The bar counts work in these units, so that it fits its integers.
const UNIT: f64 = 1e3;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) struct Bar {
    bar: ProgressBar,
    shown: Once,
    warned: Once,
}

fn target() -> ProgressDrawTarget {
    if captured().is_some() { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() }
}

fn watched(bar: ProgressBar) -> ProgressBar {
    captured().inspect(|capture| capture.watch(&bar));
    bar
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}, about {eta} to go")
            .expect("the template is valid");
        Self {
            bar: watched(ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style)),
            shown: Once::new(),
            warned: Once::new(),
        }
    }
}

impl Progress for Bar {
    fn planned(&self, work: f64) {
        host::stop_if_interrupted();
        self.bar.inc_length((work / UNIT) as u64);
        let minutes = work * SECONDS_PER_CELL / 60.0 / rayon::current_num_threads() as f64;
        if minutes * 60.0 > LONG {
            let time =
                if minutes < 120.0 { format!("{minutes:.0} minutes") } else { format!("{:.0} hours", minutes / 60.0) };
            self.warned.call_once(|| say(&format!("warning: at their full length these runs take up to {time} or so")));
        }
    }

    fn repeating(&self, job: &str) {
        let cause = "a measured constant had to widen, or this release sets the check up in another way";
        self.bar.suspend(|| say(&format!("note: the runs of {job} are made again here: {cause}")));
    }

    fn done(&self, work: f64) {
        host::stop_if_interrupted();
        self.bar.inc((work / UNIT) as u64);
        if self.bar.elapsed() > Duration::from_millis(500) {
            self.shown.call_once(|| self.bar.set_draw_target(target()));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub(super) struct Spinner(ProgressBar);

impl Spinner {
    pub fn new() -> Self {
        Self(watched(ProgressBar::with_draw_target(None, target()).with_style(ProgressStyle::default_spinner())))
    }

    /// One whose search Ctrl-C ends early. A second Ctrl-C gives up on the report. A host keeps its own handler.
    pub fn interruptible() -> Self {
        if captured().is_some() {
            return Self::new();
        }
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        Self::new()
    }
}

impl SearchProgress for Spinner {
    fn reached(&self, elapsed: Duration, trials: u64, ratio: Option<f64>) {
        host::stop_if_interrupted();
        let best = ratio.map(|ratio| format!(", best ratio about {}", Real::from_f64(ratio).brief()));
        self.0.set_message(format!("{:.0} s, {trials} trials{}", elapsed.as_secs_f64(), best.unwrap_or_default()));
    }

    fn confirming(&self, theorem: &str, seconds: f64) {
        let (theorem, seconds) = (theorem.escape_debug(), seconds.ceil());
        self.0.suspend(|| {
            say(&format!("note: confirming a counterexample to {theorem} may take up to {seconds} s more"))
        });
    }

    fn began(&self, theorem: &str) {
        host::stop_if_interrupted();
        self.0.set_message(format!("proving {}", theorem.escape_debug()));
        self.0.enable_steady_tick(Duration::from_millis(250));
    }

    fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed) || host::is_interrupted()
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        if INTERRUPTED.load(Ordering::Relaxed) {
            say("interrupted: this is the best so far");
        }
    }
}
