//! Runs the command, and measures it from outside.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use statrs::statistics::{Data, OrderStatistics};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boundcheck"));
    command.current_dir(root()).args(words.split(' '));
    command
}

/// A program held to the first core. The cores of a shared machine differ in speed, so rivals must have the same one.
pub fn pinned(program: &str) -> Command {
    let mut command = Command::new("taskset");
    command.current_dir(root()).args(["--cpu-list", "0", program]);
    command
}

pub fn seconds_pinned(words: &str) -> f64 {
    let mut command = pinned(env!("CARGO_BIN_EXE_boundcheck"));
    command.args(words.split(' ')).args(["--threads", "1"]).stdout(Stdio::null());
    timed(|| assert!(command.status().unwrap().success(), "{words}"))
}

pub fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The wall time of some copies of a command that start together, each on so many threads.
pub fn seconds_of_copies(words: &str, threads: u8, copies: usize) -> f64 {
    let mut command = command(&format!("{words} --threads {threads}"));
    timed(|| {
        let children: Vec<_> = (0..copies).map(|_| command.stdout(Stdio::null()).spawn().unwrap()).collect();
        children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success(), "{words}"));
    })
}

pub fn seconds(words: &str, threads: u8) -> f64 {
    seconds_of_copies(words, threads, 1)
}

/// Timings that were taken in turns, since a shared machine's speed drifts.
pub struct Turns<const N: usize>(Vec<[f64; N]>);

impl<const N: usize> Turns<N> {
    /// Five rounds, or as many more as fit in so many seconds.
    pub fn take(seconds: u64, timings: [&dyn Fn() -> f64; N]) -> Self {
        let (began, mut rounds) = (Instant::now(), Vec::new());
        while rounds.len() < 5 || began.elapsed() < Duration::from_secs(seconds) {
            rounds.push(timings.map(|timing| timing()));
        }
        Self(rounds)
    }

    fn quartiles(&self, figure: impl Fn(&[f64; N]) -> f64) -> [f64; 3] {
        let mut figures = Data::new(self.0.iter().map(figure).collect::<Vec<_>>());
        [figures.lower_quartile(), figures.median(), figures.upper_quartile()]
    }

    pub fn medians(&self) -> [f64; N] {
        std::array::from_fn(|timing| self.quartiles(|round| round[timing])[1])
    }

    /// The median over the rounds of one timing over another.
    pub fn median_ratio(&self, upper: usize, lower: usize) -> f64 {
        self.quartiles(|round| round[upper] / round[lower])[1]
    }

    /// The same in words, with the quartiles.
    pub fn ratio(&self, upper: usize, lower: usize) -> String {
        let [low, median, high] = self.quartiles(|round| round[upper] / round[lower]);
        format!("{median:.2} ({low:.2} to {high:.2})")
    }
}

pub fn measured(words: &str) -> f64 {
    let output = command(&format!("{words} --format json")).output().unwrap();
    serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["results"][0]["measured"].as_f64().unwrap()
}

/// The peak of resident memory, as Linux last reported it before the process ended.
pub fn megabytes(words: &str) -> Option<f64> {
    let (mut child, mut peak) = (command(words).stdout(Stdio::null()).spawn().unwrap(), None);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        peak = kilobytes.or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    peak.map(|kilobytes: f64| kilobytes * 1.024e-3)
}
