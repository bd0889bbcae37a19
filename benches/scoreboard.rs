//! How well `refute` does on false claims, true theorems and exact worst cases. `make scoreboard` runs it.
//!
//! Arguments name the parts or rows to run, by default all. `--time=SECONDS` and `--seed=N` go to `refute`.

#[path = "../tests/cli/pepit.rs"]
mod pepit;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/run.rs"]
mod run;

use std::time::Instant;

use run::{root, run, run_on};
use serde_json::Value;

/// Each of the ten known-false claims. The sixth has two forms.
const REFUTED: [&str; 11] = [
    "adam-regret",
    "heavy-ball-quadratic-rate",
    "sign-sgd-batch-one",
    "sign-subgradient",
    "clip-sgd-unbiased",
    "gd-any-step",
    "gd-long-step",
    "normalized-sgd-no-momentum",
    "gd-relaxed-fixed-step",
    "subgradient-last-iterate",
    "gd-short-step",
];

/// The files of `tests/faults/refute`, with the values that their first lines give.
const FAULTS: [(&str, &str); 5] = [
    ("local-steps", ""),
    ("own-assumptions", "a=0.1 b=1 h=0.1 T=4"),
    ("rate-descent", "L=1 R=1"),
    ("rate-sgd", "L=1 Delta=1 sigma=1"),
    ("sgd-one-step", "L_max=1 mu_min=0.1 h=0.7 R=2 s2=1"),
];

/// A name, and how to run `refute` on it with given flags.
type Row = (String, Box<dyn Fn(&str) -> Value>);

fn named(name: &str, theorem: String) -> Row {
    (name.to_owned(), Box::new(move |flags| run(&format!("refute {theorem} {flags}")).row()))
}

fn files(folder: &str) -> Vec<Row> {
    let mut paths: Vec<_> =
        std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yaml"));
    paths.sort();
    paths.iter().map(|path| named(&path.file_stem().unwrap().to_string_lossy(), path.display().to_string())).collect()
}

/// The catalogue's theorems with their bounds inside `O(..)`, and with no lines.
fn wrapped() -> Vec<Row> {
    let row = |(id, _): Row| -> Option<Row> {
        let file =
            serde_yaml::from_str::<Value>(&std::fs::read_to_string(root().join(format!("theorems/{id}.yaml"))).ok()?)
                .ok()?;
        let bound = file["claim"]["bound"].as_str()?;
        let yaml = format!("id: t\nextends: {id}\nclaim: {{bound: 'O({bound})'}}\nproof: null");
        Some((id, Box::new(move |flags| run_on(&yaml, &format!("refute t.yaml {flags}")).row())))
    };
    files("theorems").into_iter().filter_map(row).collect()
}

fn replays(row: &Value) -> bool {
    let replay = |file| run_on(file, "verify t.yaml --seed 4242 --format json").row()["verdict"] == "violated";
    row["verdict"] == "violated" && row["witness"]["file"].as_str().is_some_and(replay)
}

fn main() {
    let (flags, chosen): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).filter(|word| word != "--bench").partition(|word| word.starts_with("--"));
    let flags = format!("--format json {}", flags.join(" "));
    let part = |title: &str, goal: &str, rows: Vec<Row>, passes: &dyn Fn(&str, &Value) -> bool| {
        let is_chosen = |name: &str| {
            chosen.is_empty() || chosen.iter().any(|word| word == title || name.split(' ').next() == Some(word))
        };
        let (mut passed, mut total) = (0, 0);
        for (name, refute) in rows.iter().filter(|(name, _)| is_chosen(name)) {
            let (began, row) = (Instant::now(), refute(&flags));
            let (seconds, verdict, ratio) = (
                began.elapsed().as_secs_f64(),
                row["verdict"].as_str().unwrap(),
                row["ratio"].as_f64().unwrap_or(f64::NAN),
            );
            let is_good = passes(name, &row);
            println!(
                "{name:32} {verdict:12} ratio {ratio:<10.6} {seconds:4.1} s  {}",
                if is_good { "" } else { "MISS" }
            );
            (passed, total) = (passed + usize::from(is_good), total + 1);
        }
        if total > 0 {
            println!("{title}: {passed} of {total} {goal}\n");
        }
    };
    part("mutants", "fall and replay", files("tests/mutants"), &|_, row| replays(row));
    part("refuted", "fall and replay", REFUTED.map(|id| named(id, id.to_owned())).into(), &|_, row| replays(row));

    part("slips", "fall and replay", files("tests/mutants/slips"), &|_, row| replays(row));
    let faults = FAULTS.map(|(name, values)| named(name, format!("tests/faults/refute/{name}.yaml {values}")));
    part("faults", "fall, or have a path", faults.into(), &|_, row| replays(row) || !row["growth"].is_null());
    let is_right = |name: &str, row: &Value| row["growth"].is_null() == name.starts_with("true");
    part("rates", "have a path just where they are wrong", files("tests/mutants/rates"), &is_right);

    let cases = pepit::worst_cases();
    let row = |case: &pepit::WorstCase| -> Row {
        let (yaml, values) = (case.yaml.clone(), case.values.clone());
        (case.name.clone(), Box::new(move |flags| run_on(&yaml, &format!("refute t.yaml {values} {flags}")).row()))
    };
    let reaches = |name: &str, row: &Value| {
        row["verdict"] == "not-refuted"
            && cases.iter().any(|case| case.name == name && row["ratio"].as_f64() >= Some(case.share))
    };
    part("pepit", "reach their share of the worst case, and stay below it", cases.iter().map(row).collect(), &reaches);

    let stands = |name: &str, row: &Value| {
        row["verdict"] == "not-refuted" && row["ratio"].as_f64() >= (name == "clip-sgd").then_some(0.55)
    };
    part("true", "stand", files("theorems").into_iter().chain(files("theorems/lemmas")).collect(), &stands);
    part("wrapped", "have no path", wrapped(), &|_, row| row["growth"].is_null());
    part("open", "stand", files("tests/mutants/open"), &stands);
}
