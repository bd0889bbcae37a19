//! `verify --baseline`, and `--run-anyway`.

use crate::run::{assert_near, assert_verdict, root, run, run_in};

#[test]
fn a_baseline_names_what_changed_and_allows_sampling_error() {
    let original = std::fs::read_to_string(root().join("theorems/clip-sgd.yaml")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let verify = |yaml: &str, flags: &str| {
        std::fs::write(folder.path().join("t.yaml"), yaml).unwrap();
        run_in(folder.path(), &format!("verify t.yaml T=40 {flags}"))
    };
    std::fs::write(folder.path().join("old.json"), verify(&original, "--format json").stdout).unwrap();
    assert_eq!(verify(&original, "--save-baseline saved.json").code, 0);
    let [whole, saved] =
        ["old.json", "saved.json"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(whole.contains("\"reason\"") && !saved.contains("\"reason\"") && !saved.contains("\"constants\""));
    // The saved file must show just what the whole output shows.
    let compare = |yaml: &str, flags: &str| {
        let [whole, saved] = ["old", "saved"].map(|name| verify(yaml, &format!("--baseline {name}.json {flags}")));
        assert_eq!((whole.code, &whole.stderr), (saved.code, &saved.stderr));
        saved
    };
    for flags in ["", "--seed 7", "--runs 4096"] {
        let ran = compare(&original, flags);
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{flags}");
    }
    let changes = [
        ("2*Delta", "2.001*Delta", "the bound went from"),
        ("2*Delta", "1.999*Delta", "the bound went from"),
        ("2*Delta", "Delta/9", "the verdict went from holds to violated"),
        ("4*eta*L1", "3*eta*L1", "the step limit went from"),
        ("x - alpha *", "x - 1.01*alpha *", "the measure went from"),
        ("name: near the", "name: by the", "near the worst case: the check has vanished"),
    ];
    for (before, after, words) in changes {
        let ran = compare(&original.replace(before, after), "");
        assert!(ran.code == 1 && ran.stderr.contains("clip-sgd, ") && ran.stderr.contains(words), "{}", ran.stderr);
    }
    assert_eq!(
        verify(&original.replace("x - alpha *", "x - 1.01*alpha *"), "--baseline old.json --tolerance 0.05").code,
        0
    );
    assert_eq!(verify(&original, "--baseline t.yaml").code, 2);
    assert_eq!(verify(&original, "--save-baseline old.json").code, 0);
    std::fs::write(folder.path().join("mine.json"), "{}").unwrap();
    assert_eq!(verify(&original, "--save-baseline mine.json").code, 2);
}

#[test]
fn a_saved_baseline_of_proofs_shows_a_changed_bound() {
    let folder = tempfile::tempdir().unwrap();
    let prove = |bound: &str, flags: &str| {
        let yaml = format!("{{id: mine, extends: gd-convex, claim: {{bound: {bound}}}}}");
        std::fs::write(folder.path().join("t.yaml"), yaml).unwrap();
        run_in(folder.path(), &format!("prove t.yaml L=1 R=1 h=1 T=1 {flags}"))
    };
    assert_eq!((prove("1", "--save-baseline saved.json").code, prove("1", "--baseline saved.json").code), (0, 0));
    let ran = prove("2", "--baseline saved.json");
    assert!(ran.code == 1 && ran.stderr.contains("the bound went from 1 to 2"), "{}", ran.stderr);
}

#[test]
fn an_inadmissible_step_can_be_run_but_stays_not_applicable() {
    let rows = |flags: &str| {
        run(&format!("verify gd-strongly-convex --problem tests/data/bowl.yaml h=3 T=4 --format json {flags}"))
    };
    assert!(rows("").row()["measured"].is_null());
    let ran = rows("--run-anyway");
    assert_verdict(&ran.row(), "not-applicable", "the condition");
    assert_near(&ran.row()["measured"], 256.0, 0.0);
    assert!(ran.code == 3 && ran.row()["bound"].is_null() && ran.row()["admissible"] == false);
}
