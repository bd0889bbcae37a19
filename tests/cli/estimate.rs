//! `estimate` and `compute --constants` as a user runs them.

use serde_json::Value;
use tempfile::TempDir;

use crate::run::{Ran, assert_near, root, run_in};

/// The batch gradients (3, 4) and (3, -4) at checkpoint `a`, then (4, 3) and (4, -3) at `b`.
const SCALARS: &str = "checkpoint,batch,n_examples,grad_norm,dot_full,full_grad_norm\n\
    a,0,8,5,9,3\na,1,8,5,9,3\nb,0,8,5,16,4\nb,1,8,5,16,4\n";
/// The batch gradients 3 and -1.
const OPPOSED: &str = "checkpoint,batch,n_examples,grad_norm,dot_full,full_grad_norm\n=a,0,8,3,3,1\n=a,1,8,1,-1,1\n";
/// Two points on 1 + 2*norm, and one under it.
const STEPS: &str = "step;Norm;Curvature\n0;0,5;2\n1;1;2,5\n2;2;5\n";
const FIT_STEPS: &str = "estimate --log steps.csv --grad-norm-column norm --smoothness-column 3 --out fit.json";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let wdbc = std::fs::read_to_string(root().join("examples/wdbc.csv")).unwrap();
        for (name, text) in
            [("scalars.csv", SCALARS), ("opposed.csv", OPPOSED), ("steps.csv", STEPS), ("wdbc.csv", &wdbc)]
        {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Checks the exit code, and returns stderr if that is 2 and otherwise stdout.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        let Ran { code: found, stdout, stderr } = run_in(self.0.path(), arguments);
        assert_eq!(found, code, "{arguments}\n{stdout}{stderr}");
        if code == 2 { stderr } else { stdout }
    }

    #[track_caller]
    fn json(&self, arguments: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --format json"), code)).unwrap()
    }
}

#[track_caller]
fn assert_number(found: &Value, expected: f64) {
    assert_near(found, expected, 1e-14);
}

#[test]
fn a_training_log_gives_a_step_limit_that_rests_on_a_fit() {
    let folder = Folder::new();
    folder.run(FIT_STEPS, 0);
    let command = "compute 3.1 --constants fit.json c1=0.6 eta=0.25";
    let row = &folder.json(command, 0)["results"][0];
    assert_number(&row["tune"]["max"], 0.6 / (4.0 * 0.25 * 2.0));
    assert_eq!([&row["constants"]["L1"]["basis"], &row["constants"]["c1"]["basis"]], ["fitted", "declared"]);
    let table = folder.run(command, 0);
    assert!(table.contains("the fitted L1: not proved") && table.contains("measures Delta, c2"), "{table}");
}

#[test]
fn constants_files_join_on_the_safe_side_and_yield_to_given_values() {
    let folder = Folder::new();
    folder.run(FIT_STEPS, 0);
    folder.run("estimate --log scalars.csv --out angles.json", 0);
    folder.write("own.yaml", "constants: {L1: {value: 3, basis: declared}, c1: {value: 0.9, basis: measured}}");
    let files = "--constants fit.json --constants own.yaml --constants angles.json";
    let row = &folder.json(&format!("compute 3.1 {files} eta=1 L0=7 Delta=1 T=9"), 0)["results"][0];
    for (name, value, basis) in
        [("L0", 7.0, "declared"), ("L1", 3.0, "declared"), ("c1", 0.6, "measured"), ("c2", 1.0, "measured")]
    {
        assert_number(&row["constants"][name]["value"], value);
        assert_eq!(row["constants"][name]["basis"], basis);
    }
    assert_number(&row["tune"]["max"], 0.05);
}

#[test]
fn dropped_columns_are_as_if_deleted() {
    let run = |text: &str, words: &str| crate::run::run_on(text, &format!("{words} --data t.yaml --loss logistic"));
    let (clean, wide) = ("a,y\n1,0\n-2,1\n3,0\n", "id,a,y,note\n7,1,0,\n8,-2,1,5\n9,3,0,\n");
    for command in ["compute 2.1", "estimate --batch 1"] {
        let dropped = run(wide, &format!("{command} --drop id,4"));
        assert_eq!((dropped.code, dropped.stdout), (0, run(clean, command).stdout));
    }
    crate::run::assert_refused(&run(wide, "compute 2.1 --drop idd"), &["idd"]);
    crate::run::assert_refused(&run(wide, "compute 2.1 --drop y --label y"), &["is dropped"]);
}

#[test]
fn constants_belong_to_their_batches() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| crate::run::run_in(folder.path(), &words.replace("DATA", "--data d.csv --loss logistic"));
    let rows: String = (1..=9).map(|row| format!("{},{}\n", if row % 2 == 0 { row } else { -row }, row % 2)).collect();
    std::fs::write(folder.path().join("d.csv"), format!("a,label\n{rows}")).unwrap();
    assert!(run("estimate DATA --batch 4 --out c.json").stdout.contains("the last has only 1."));
    let compute = "compute 3.1 DATA --constants c.json eta=1 T=9";
    crate::run::assert_refused(&run(compute), &["`m` is 3 here, but 9"]);
    let table = run(&format!("{compute} --batch 4 --format latex"));
    assert!(table.code == 0 && table.stdout.contains(r"best $\alpha"), "{}", table.stdout);
    assert!(table.stderr.contains("the measured c1"), "{}", table.stderr);
}

#[test]
fn a_failed_assumption_reaches_compute() {
    let folder = Folder::new();
    let report = folder.json("estimate --log opposed.csv --eta 0.5 --out c.json", 0);
    assert_number(&report["results"][0]["descent"], 0.0);
    assert_eq!(report["conclusions"][0]["theorems"][0]["ruled_out_by"][0], "aligned (A3)");
    assert!(folder.run("compute 3.1 --constants c.json L1=1 c1=0.5 eta=1", 3).contains("aligned (A3) fails in c.json"));
    folder.run("compute 2.1 --constants c.json L=1 Delta=1 b0=1 eta=1 delta=0.1 T=9", 0);
}

#[test]
fn rows_have_the_documented_fields_in_json_and_csv() {
    let folder = Folder::new();
    let row = &folder.json("estimate --log scalars.csv", 0)["results"][1];
    assert_eq!(row["label"], "b");
    let fields = [("batch", 8.0), ("m", 2.0), ("min_cos", 0.8), ("mean_cos", 0.8), ("negative", 0.0), ("c2", 1.0)];
    for (field, expected) in fields.into_iter().chain([("grad_norm", 4.0), ("sigma", 3.0), ("loo_mean_cos", 0.28)]) {
        assert_number(&row[field], expected);
    }
    assert!(folder.run("estimate --log opposed.csv --format csv", 0).contains("\n'=a,8,2,,1,-1,0,1,1,"));
}

#[test]
fn training_is_reproducible_fits_a_terminal_and_is_drawn() {
    let folder = Folder::new();
    let command = "estimate --data wdbc.csv --loss logistic --standardize --batch 1,32 --epochs 2 --plot p.svg";
    let table = folder.run(&format!("{command} --threads 1"), 0);
    let plot = folder.read("p.svg");
    assert_eq!((&folder.run(&format!("{command} --threads 3"), 0), &folder.read("p.svg")), (&table, &plot));
    assert_ne!(folder.run(&format!("{command} --seed 1"), 0), table);
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    assert!(table.contains("with the label in column `diagnosis`") && table.contains("by aligned (A3)"), "{table}");
    assert_eq!(plot.matches(">cosine with the full gradient<").count(), 2);
    assert!(plot.contains("fitted envelope") && !plot.contains("NaN"));
}

#[test]
fn a_doubtful_table_is_settled_by_its_flag_in_every_command() {
    let folder = Folder::new();
    folder.write("marks.csv", "grad_norm;smoothness\n1,500;2\n2,500;3\n");
    let data = "--data marks.csv --loss logistic";
    for command in
        [format!("compute gd-nonconvex {data}"), format!("estimate {data}"), "estimate --log marks.csv".into()]
    {
        assert!(folder.run(&command, 2).contains("--decimal comma"));
        folder.run(&format!("{command} --decimal comma"), 0);
    }
}

#[test]
fn bad_input_is_refused_and_no_input_is_overwritten() {
    let folder = Folder::new();
    folder.write("proved.json", r#"{"constants": {"L1": {"value": 1, "basis": "proved"}}}"#);
    folder.write("range.json", r#"{"constants": {"c1": {"value": 2, "basis": "measured"}}}"#);
    let faults = [
        ("estimate --log scalars.csv --out ./scalars.csv", "also an input"),
        ("estimate --log scalars.csv --plot figure.jpg", "must end in .svg"),
        ("estimate --log scalars.csv --batch 2", "leave out --batch"),
        ("estimate --log steps.csv", "--grad-norm-column"),
        ("estimate --gradients scalars.csv", "give a CSV file with --log"),
        ("estimate --data wdbc.csv --loss logistic --batch 0", "whole number from 1"),
        ("compute 3.1 --constants proved.json", "`proved`"),
        ("compute 3.1 --constants range.json", "`c1` must be"),
    ];
    for (command, expected) in faults {
        let message = folder.run(command, 2);
        assert!(message.contains(expected), "{command} gave: {message}");
    }
    assert_eq!(folder.read("scalars.csv"), SCALARS);
}
