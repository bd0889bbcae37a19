//! Each module uses only those before it. The kernel comes before all of the fast path.

use crate::run::root;

const CRATE: [&str; 24] = [
    "error", "host", "spec", "exact", "formula", "theorem", "random", "stats", "kernel", "graph", "bounds", "data",
    "problem", "engine", "simulate", "verify", "instance", "prove", "refute", "estimate", "analysis", "api", "report",
    "cli",
];
const VERIFY: [&str; 7] = ["job", "outcome", "shards", "replay", "claim", "lines", "check"];

/// Asserts that no file of a layer names a later one after any of these prefixes. Tests may use anything.
fn assert_layers(folder: &str, layers: &[&str], prefixes: &[&str]) {
    for (position, layer) in layers.iter().enumerate() {
        let path = root().join(folder).join(layer);
        let entries = walkdir::WalkDir::new(if path.is_dir() { path } else { path.with_extension("rs") });
        for file in entries.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(root()).unwrap().to_string_lossy();
            if name.ends_with(".rs") && !name.contains("tests") {
                let text = std::fs::read_to_string(file.path()).unwrap();
                for path in prefixes
                    .iter()
                    .flat_map(|prefix| layers[position + 1..].iter().map(move |later| format!("{prefix}::{later}::")))
                {
                    assert!(!text.contains(&path), "{name} uses {path}");
                }
            }
        }
    }
}

#[test]
fn no_module_uses_a_later_one() {
    assert_layers("src", &CRATE, &["crate"]);
    assert_layers("src/verify", &VERIFY, &["verify", "super"]);
}
