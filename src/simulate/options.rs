//! How much to run, and who hears of the progress.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ProofPoints {
    /// Every step of a small check, and a few percent of the time of a long one.
    Budget,
    About(u64),
    All,
}

/// Hears how much work is planned and how much is done, in cells.
pub(crate) trait Progress: Sync {
    fn planned(&self, _work: f64) {}
    fn done(&self, _work: f64) {}
    /// Hears that a merge has to make a job's runs itself.
    fn repeating(&self, _job: &str) {}
}

impl Progress for () {}

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub seed: u64,
    pub runs: Option<usize>,
    /// The chance of a false `violated` that is allowed.
    pub error_level: f64,
    pub proof_points: ProofPoints,
    /// Whether to run a check whose conditions fail, only to show what happens.
    pub run_anyway: bool,
    /// Whether to add a detail to each finding, for a plot or a fitted rate. It changes nothing else.
    pub detail: bool,
    pub progress: &'a dyn Progress,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            seed: 0,
            runs: None,
            error_level: 1e-6,
            proof_points: ProofPoints::Budget,
            run_anyway: false,
            detail: false,
            progress: &(),
        }
    }
}
