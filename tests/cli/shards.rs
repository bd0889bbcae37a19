//! `--shard` and `merge` give what the single command gives, or say which part is at fault.

use std::path::Path;

use crate::run::{Ran, assert_refused, command, root, run_in};

/// Runs the shards of a command in a folder, and names their parts from the last to the first.
fn parts(folder: &Path, words: &str, count: usize) -> String {
    let part = |index: usize| {
        let ran =
            run_in(folder, &format!("{words} --shard {index}/{count} --out {index}.part --threads {}", index % 2 + 1));
        assert!(ran.code == 0 && ran.stdout.is_empty(), "{}", ran.stderr);
        format!("{index}.part")
    };
    (1..=count).rev().map(part).collect::<Vec<_>>().join(" ")
}

/// Gives what the last merge said on stderr.
#[track_caller]
fn assert_same(folder: &Path, words: &str, counts: &[usize], outputs: &[&str]) -> String {
    let whole: Vec<Ran> = outputs.iter().map(|output| run_in(folder, &format!("{words} {output}"))).collect();
    let mut said = String::new();
    for &count in counts {
        let parts = parts(folder, words, count);
        for (output, whole) in outputs.iter().zip(&whole) {
            let merged = run_in(folder, &format!("merge {parts} {output}"));
            assert!(!whole.stdout.is_empty(), "{}", whole.stderr);
            assert_eq!((merged.code, &merged.stdout), (whole.code, &whole.stdout), "{count} shards: {}", merged.stderr);
            said = merged.stderr;
        }
    }
    said
}

#[test]
fn one_three_and_seven_shards_give_the_same_bytes_in_every_format() {
    let formats = ["", "--format json", "--format csv", "--format markdown", "--format latex"];
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(assert_same(folder.path(), "verify 3.1 2.1 T=20,40 --runs 1025 --seed 5", &[1, 3, 7], &formats), "");
}

#[test]
fn the_whole_catalogue_can_be_sharded() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(assert_same(folder.path(), "verify --runs 1100", &[3], &["--format json"]), "");
}

#[test]
fn data_inadmissible_steps_and_more_shards_than_blocks() {
    let (folder, data) = (tempfile::tempdir().unwrap(), root().join("examples/wdbc.csv"));
    std::fs::copy(data, folder.path().join("a.csv")).unwrap();
    for words in [
        "verify 2.1 3.1 --data a.csv --loss logistic --standardize T=30 --runs 70",
        "verify 3.1 alpha=0.001,9 T=30 --run-anyway --runs 100 --proof-points all",
    ] {
        assert_eq!(assert_same(folder.path(), words, &[7], &["--format json"]), "");
    }
}

#[test]
fn a_measured_constant_is_the_same_whether_or_not_the_pilot_was_enough() {
    let said = |shape: &str, noise: &str| {
        let folder = tempfile::tempdir().unwrap();
        let yaml = format!(
            "id: t\nassume: [bounded-gradient]\nmethod: {{step: x = x - sample(x)}}\n\
             claim: {{measure: norm(grad(x)), over: at 1, holds: in expectation, bound: gamma}}\n\
             checks: [{{problem: {{family: formula, f: 'sum({shape})', x0: [0], noise: {{kind: {noise}, sigma: 1}}}}}}]"
        );
        std::fs::write(folder.path().join("t.yaml"), yaml).unwrap();
        assert_same(folder.path(), "verify t.yaml --runs 60000", &[3], &["--format json"])
    };
    assert_eq!(said("log(cosh(x))", "gaussian"), "");
    assert!(said("x^2/2", "pareto").contains("made again here"));
}

#[test]
fn a_search_is_the_same_in_shards() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = ["--trace", "--format json"];
    assert_same(folder.path(), "refute gd-any-step --trials 200000", &[1, 3, 7], &outputs);
    assert_eq!(run_in(folder.path(), "merge 1.part 2.part 3.part 4.part 5.part 6.part 7.part --out w.yaml").code, 1);
    assert_eq!(run_in(folder.path(), "verify w.yaml --format json").row()["verdict"], "violated");
    // Nothing falls here, so all three campaigns run.
    let lemma = "id: t\nparameters: {a: {type: positive}}\nclaim: {measure: 2*a, bound: 1.5 + a^2}";
    std::fs::write(folder.path().join("t.yaml"), lemma).unwrap();
    assert_same(folder.path(), "refute t.yaml --trials 100001", &[2], &["--format json"]);
    // Two lines fall and the rate is wrong, all of which the part has to carry.
    let faulty = lemma.replace("1.5 + a^2", "O(a^2)") + "\nproof: {one: a <= 1, two: a >= 1}";
    std::fs::write(folder.path().join("t.yaml"), faulty).unwrap();
    assert_same(folder.path(), "refute t.yaml --trials 5000", &[2], &["--format json"]);
    let row = run_in(folder.path(), "merge 1.part 2.part --format json").row();
    assert!(row["growth"]["along"]["a"] == -1.0 && row["proof"][1]["verdict"] == "violated", "{row:#}");
}

#[test]
fn a_part_at_fault_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) = (|name: &str| folder.path().join(name), |words: &str| run_in(folder.path(), words));
    let yaml = std::fs::read_to_string(root().join("theorems/clip-sgd.yaml")).unwrap();
    std::fs::write(path("t.yaml"), &yaml).unwrap();
    let words = "verify t.yaml T=20 --runs 200";
    parts(folder.path(), words, 3);
    assert_refused(&run("merge 1.part 3.part"), &["2/3 is missing"]);
    assert_refused(&run("merge 1.part 2.part 3.part ./2.part"), &["2/3 is given twice", "./2.part"]);
    let with_odd =
        |words: &[&str]| assert_refused(&run("merge odd.part 1.part 3.part"), &[&["error: odd.part"], words].concat());
    for (flags, cause) in
        [("--seed 1 --shard 2/3", "--seed=1"), ("--shard 2/4", "4 shards"), ("eta=2 --shard 2/3", "eta=2")]
    {
        run(&format!("{words} {flags} --out odd.part"));
        with_odd(&[cause]);
    }
    let text = std::fs::read_to_string(path("2.part")).unwrap();
    let damages = [
        (String::new(), "cut short"),
        (text[..text.len() / 2].to_owned(), "cut short"),
        (text.trim_end().to_owned(), "cut short"),
        (text.replace("\"results\": \"", "\"results\": \"AAAA"), "damaged"),
        (text.replace("\"index\": 2", "\"index\": 1"), "damaged"),
        (text.replace("\"format\": 1", "\"format\": 2"), "newer"),
        (yaml.clone(), "not a part"),
    ];
    for (damaged, cause) in damages {
        std::fs::write(path("odd.part"), damaged).unwrap();
        with_odd(&[cause]);
    }
    assert_refused(&run("merge 1.part 2.part 3.part --junit 2.part"), &["also an input"]);
    std::fs::write(path("t.yaml"), yaml.replace("2*Delta", "3*Delta")).unwrap();
    assert_refused(&run("merge 1.part 2.part 3.part"), &["t.yaml is not as the shards read it"]);
    std::fs::remove_file(path("odd.part")).unwrap();
    run(&format!("{words} --shard 2/3 --out odd.part"));
    with_odd(&["another version of t.yaml"]);
}

#[test]
fn merge_works_from_another_folder_and_keeps_the_shards_format() {
    let folder = tempfile::tempdir().unwrap();
    let below = folder.path().join("in");
    std::fs::create_dir(&below).unwrap();
    std::fs::copy(root().join("examples/missing-factor.yaml"), below.join("t.yaml")).unwrap();
    let words = "verify t.yaml --runs 64 --format csv";
    parts(&below, words, 2);
    let merged = run_in(folder.path(), "merge in/1.part in/2.part --junit out.xml");
    assert_eq!((merged.code, merged.stdout), (1, run_in(&below, words).stdout));
    assert!(folder.path().join("out.xml").exists());
}

#[test]
fn a_shard_that_is_killed_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut shard = command(folder.path(), "verify 3.1 T=1e9 --runs 1e6 --shard 1/2 --out 1.part");
    let mut shard = shard.stderr(std::process::Stdio::piped()).spawn().unwrap();
    // It warns of the long work once that has begun.
    std::io::Read::read_exact(shard.stderr.as_mut().unwrap(), &mut [0; 7]).unwrap();
    shard.kill().unwrap();
    assert!(shard.wait().unwrap().code().is_none());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_shard_needs_a_fixed_amount_of_work_and_a_file() {
    for (words, cause) in [
        ("verify 3.1 --shard 1/2 --out p", "--runs"),
        ("verify 3.1 --shard 1/2 --runs 64", "--out"),
        ("verify 3.1 --shard 0/2 --runs 64 --out p", "count from 1"),
        ("verify 3.1 --shard 3/2 --runs 64 --out p", "from 1 to 2"),
        ("verify 3.1 --shard 1/2 --runs 64 --out nowhere/p", "nowhere"),
        ("refute 3.1 --shard 1/2 --out p", "--trials"),
    ] {
        assert_refused(&run_in(tempfile::tempdir().unwrap().path(), words), &[cause]);
    }
}
