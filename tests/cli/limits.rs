//! Past a stated limit there is a short refusal, within bounded memory. A failed write loses nothing.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::run::{Ran, assert_refused, run_on};

/// Runs under these `ulimit`s of the shell, with writes past the limit on a file's size failing.
fn limited(folder: &Path, limits: &str, words: &str) -> Ran {
    let script = format!("trap '' XFSZ; ulimit {limits}; exec \"$0\" {words} --threads 1");
    Command::new("sh")
        .current_dir(folder)
        .args(["-c", &script, env!("CARGO_BIN_EXE_boundcheck")])
        .output()
        .unwrap()
        .into()
}

#[track_caller]
fn assert_stopped(file: impl AsRef<[u8]>, words: &str, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.yaml"), file).unwrap();
    assert_refused(&limited(folder.path(), "-d 2097152", words), &[cause]);
}

fn bound(formula: &str) -> String {
    format!("id: t\nclaim: {{measure: 0, bound: '{formula}'}}")
}

fn on(problem: &str, step: &str) -> String {
    format!(
        "id: t\nmethod: {{step: '{step}'}}\nclaim: {{measure: f(x), over: at 9, holds: always, bound: 1e9}}\n\
         checks: [{{problem: {{family: separable, shape: quadratic, {problem}}}}}]"
    )
}

#[test]
fn formulas_that_explode() {
    let doubling: String =
        (1..40).map(|level| format!("  g{level}(a): g{0}(2*a + 1) + g{0}(2*a)\n", level - 1)).collect();
    let files = [
        (bound(&format!("{}1{}", "(".repeat(50_000), ")".repeat(49_999))), "operations deep"),
        (bound(&format!("{}1", "-".repeat(50_000))), "operations deep"),
        (bound(&format!("{}1", "1+".repeat(60_000))), "characters"),
        (bound("9^9^9^9"), "too large"),
        (bound("1e999999999999"), "exponent"),
        (bound("sum(i for i in 1..1e11)"), "too large"),
        (bound("sum(sum(sin(i*j) for j in 1..1e4) for i in 1..1e4)"), "too large"),
        (bound("s(1)") + "\ndefine: {s(n): 1 + s(n + 1)}", "counts upward"),
        (format!("id: t\ndefine:\n  g0(a): a\n{doubling}claim: {{measure: 0, bound: g39(1)}}"), "too large"),
    ];
    files.iter().for_each(|(yaml, cause)| assert_stopped(yaml, "compute t.yaml", cause));
}

#[test]
fn files_that_explode() {
    let aliases: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(", ")))
        .collect();
    let long_aliases = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), ["*a"; 9000].join(", "));
    let files = [
        (format!("a0: &a0 [1]\n{aliases}"), "invalid YAML"),
        (long_aliases, "invalid YAML"),
        (format!("id: {}", "[".repeat(50_000)), "brackets"),
        (format!("id: {}{}", "[".repeat(500), "]".repeat(500)), "invalid YAML"),
        (format!("id: t\nchecks: [{}]", ["{}"; 5001].join(",")), "5000 entries"),
        (bound("s(1e9)") + "\ndefine: {s(n): 'if(n == 0, 0, 1 + s(n - 1))'}", "1100000 values"),
        (format!("id: t\nchecks: [{{runs: {}}}]\nclaim: {{measure: 0, bound: 1}}", "9".repeat(15 << 20)), "t.yaml:2"),
        ("id: t\nextends: t.yaml".to_owned(), "circle"),
        (format!("id: t\nnotes: {}", "x".repeat(17 << 20)), "16 MiB"),
    ];
    files.iter().for_each(|(yaml, cause)| assert_stopped(yaml, "compute t.yaml", cause));
    assert_stopped("", "compute /dev/zero", "16 MiB");
    assert_stopped("", "merge /dev/zero", "not a part");
}

#[test]
fn problems_that_are_too_large() {
    let files = [
        (on("x0: 1, dim: 1e9", "x = x/2"), "100000"),
        (on("x0: 1, dim: 1e5", "for i in 1..1e5 { u[i] = x }; x = u[1]"), "4194304"),
        (on("x0: [1]", "for i in shuffle(1e10) { x = x/i }"), "4194304"),
        (on("x0: 1e99999, dim: 1e5", "x = x/2"), "2400 digits"),
        (bound("9^9^9^9"), "too large"),
        (on("x0: [1]", "x = x/2").replace("at 9", "at 1e13"), "1e12"),
    ];
    files.iter().for_each(|(yaml, cause)| assert_stopped(yaml, "verify t.yaml", cause));
    assert_stopped("", "compute 3.1 --digits 1001", "1000");
    assert_stopped("", "verify 3.1 --runs 1e9", "100000000");
}

#[test]
fn data_that_is_too_large() {
    let words = "verify 2.1 --data t.yaml --loss logistic --standardize";
    assert_stopped("1 1:1\n-1 99999999999:1\n", words, "t.yaml:2");
    assert_stopped("1 1:1\n-1 100001:1\n", words, "100000");
    let sparse: String = (1..=20_000).map(|row| format!("{} {row}:1\n", row % 2)).collect();
    assert_stopped(sparse, words, "dense");
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipper.write_all("1,2\n".repeat(1 << 20).as_bytes()).unwrap();
    assert_stopped(zipper.finish().unwrap().repeat(600), words, "MiB");
}

#[test]
fn a_write_that_fails_keeps_the_old_file_and_the_results() {
    for (words, sample, has_results) in [
        ("verify 2.2 --report old.html", "report.html", true),
        ("verify 3.1 --runs 4096 --shard 1/1 --out old.html", "verify-1.part", false),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let old = std::fs::read(crate::run::root().join("tests/fixtures").join(sample)).unwrap();
        std::fs::write(folder.path().join("old.html"), &old).unwrap();
        let ran = limited(folder.path(), "-f 1", words);
        assert!(ran.code == 2 && ran.stderr.contains("cannot write old.html: file too large"), "{}", ran.stderr);
        assert_eq!(ran.stdout.contains("holds"), has_results);
        assert_eq!(std::fs::read(folder.path().join("old.html")).unwrap(), old);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn real_use_is_well_within_the_limits() {
    assert_eq!(run_on(bound("sum(sum(j for j in i..600) for i in 1..600)"), "compute t.yaml").code, 0);
    assert_eq!(run_on(on("x0: 1, dim: 1e5", "x = x/2"), "verify t.yaml").code, 0);
    assert_eq!(run_on(bound(&format!("{}1e99999{}", "(".repeat(150), ")".repeat(150))), "compute t.yaml").code, 0);
}
