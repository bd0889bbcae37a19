//! Tests on theorem files that are generated from the grammar. `BOUNDCHECK_FUZZ` multiplies their number.

mod agreement;
mod grammar;
mod rewrites;

use rayon::prelude::*;

/// Runs a test on each seed. It returns what it could compare and what it tried, and the share must reach `least`,
/// so that a test cannot pass by comparing nothing.
fn on_generated_files(files: u64, least: f64, test: impl Fn(u64) -> Coverage + Sync) {
    let files = files * std::env::var("BOUNDCHECK_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    let all: Vec<Coverage> = (0..files).into_par_iter().map(&test).collect();
    let (compared, tried) =
        all.iter().fold((0, 0), |(compared, tried), own| (compared + own.compared, tried + own.tried));
    println!("{files} files: {compared} of {tried} compared");
    assert!(compared as f64 >= least * tried as f64, "only {compared} of {tried} could be compared");
}

#[derive(Default)]
struct Coverage {
    compared: usize,
    tried: usize,
}

impl Coverage {
    fn add(&mut self, is_compared: bool) {
        self.tried += 1;
        self.compared += usize::from(is_compared);
    }
}
