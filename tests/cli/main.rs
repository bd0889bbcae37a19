//! Tests of the `boundcheck` command, as users and scripts see it.

mod assumptions;
mod bad_input;
mod baseline;
mod budgets;
mod calibration;
mod certificates;
mod claims;
mod commands;
mod composite;
mod compute_faults;
mod datasets;
mod docs;
mod estimate;
mod faults;
mod files;
mod fixtures;
mod generated_proofs;
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod mutants;
mod numbers;
mod outputs;
mod pepit;
mod precision;
mod prove;
mod rates;
mod reference;
mod refute;
mod reports;
mod run;
mod shards;
mod tables;
mod verdicts;
