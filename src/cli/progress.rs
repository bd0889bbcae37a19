//! The progress bar of long runs, on stderr and only on a terminal.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::say;
use crate::simulate::Progress;

/// Work that would take longer than this many seconds is announced at its start.
const LONG: f64 = 600.0;
/// A rough figure: it is from 1 to 15 ns, by the processor and the formulas.
const SECONDS_PER_CELL: f64 = 4e-9;
/// The bar counts work in these units, so that it fits its integers.
const UNIT: f64 = 1e3;

pub(super) struct Bar {
    bar: ProgressBar,
    shown: Once,
    warned: Once,
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}, about {eta} to go")
            .expect("the template is valid");
        Self {
            bar: ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style),
            shown: Once::new(),
            warned: Once::new(),
        }
    }
}

impl Progress for Bar {
    fn planned(&self, work: f64) {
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
        self.bar.inc((work / UNIT) as u64);
        if self.bar.elapsed() > Duration::from_millis(500) {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
