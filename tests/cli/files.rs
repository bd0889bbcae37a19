//! Files as people have them, from `tests/faults`, and what becomes of users' text in outputs.

use serde_json::Value;

use crate::run::{Ran, assert_near, assert_refused, assert_verdict, command, root, run_in, run_on};

fn among(folder: &str, words: &str) -> Ran {
    run_in(&root().join("tests/faults").join(folder), words)
}

#[test]
fn data_files_give_their_smoothness() {
    let alike = [
        "plain.csv",
        "no-total.csv",
        "excel-percent.csv",
        "bare-qid.svm",
        "dense-tail.arff",
        "label-first.csv",
        "total-row.csv",
    ];
    let others = [("pandas-dummies.csv", 5.08470), ("rows.svm.bz2", 1.14431), ("rows.svm.xz", 1.14431)];
    for (file, smoothness) in alike.map(|file| (file, 4.65819)).into_iter().chain(others) {
        let ran =
            among("files", &format!("compute gd-nonconvex eps=0.1 --data {file} --loss least-squares --format json"));
        assert_near(&ran.row()["constants"]["L"]["value"], smoothness, 1e-5);
    }
}

#[test]
fn files_that_cannot_be_read_name_the_cause() {
    let compute = |flags: &str| among("files", &format!("compute gd-nonconvex eps=0.1 {flags}"));
    assert_refused(&compute("--data stray-quote.csv --label y --loss logistic"), &["stray-quote.csv:6", "quote"]);
    assert_refused(&compute("--data cp1251.csv --loss logistic"), &["4 distinct values"]);
    assert_refused(&compute("--data ../data/first-row-no-label.svm --loss logistic"), &[".svm:1", "no label"]);
    assert_refused(&among("files", "estimate --gradients damaged.npz"), &["checksum"]);
    for flag in ["--loss logistic", "--label y", "--batch 2", "--standardize", "--weights w", "--header no"] {
        assert_refused(&compute(&format!("--problem p.yaml {flag}")), &["--problem", "cannot be used with"]);
    }
}

#[test]
fn logs_and_dumps_give_their_constants() {
    let estimate = |flags: &str| -> Value {
        let ran = among("files", &format!("estimate {flags} --format json"));
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr))
    };
    assert_near(&estimate("--log two-rates-lightning.csv")["conclusions"][0]["constants"]["L1"]["value"], 30.0, 1e-9);
    for files in ["amp-inf.csv", "trainer_state.json", "tb-grad_norm.csv tb-smoothness.csv"] {
        let found = estimate(&format!("--log {files}"));
        for (name, value) in [("L0", 1.395), ("L1", 1.533), ("L", 7.684)] {
            assert_near(&found["conclusions"][0]["constants"][name]["value"], value, 1e-3);
        }
    }
    assert_near(&estimate("--gradients per-layer.npz")["results"][0]["mean_cos"], 0.580615, 1e-6);
}

#[test]
fn theorem_files_mean_what_they_say() {
    assert_eq!(among("files", "verify anchors.yaml --format json").rows()[2]["parameters"]["alpha"], 0.2);
    assert_eq!(among("files", "verify merge-key.yaml nbsp.yaml en-dash.yaml").code, 0);
}

#[test]
fn real_tables_have_a_nearest_minimizer_or_none() {
    let row = |words: &str| among("data", &format!("{words} --format json")).row();
    for (file, distance) in [("zero-column.csv", 0.391323), ("mixed-units.csv", 1.01957)] {
        let row = row(&format!("verify gd-convex T=10 --data {file} --loss least-squares"));
        assert_eq!(row["verdict"], "holds", "{row:#}");
        assert_near(&row["constants"]["R"]["value"], distance, 1e-5);
    }
    assert_verdict(&row("verify gd-convex T=10 --data separable.csv --loss logistic"), "not-applicable", "separable");
}

#[test]
fn a_change_to_the_data_is_said_with_the_flag_that_undoes_it() {
    let compute = |flags: &str| among("data", &format!("compute gd-convex T=10 --loss least-squares --data {flags}"));
    let said = |flags: &str| compute(flags).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let constant =
        |flags: &str, name: &str| compute(&format!("{flags} --format json")).row()["constants"][name]["value"].clone();
    assert!(said("two-prices.csv").contains("100 and 250 became -1 and +1. --keep-labels"));
    assert_near(&constant("two-prices.csv --keep-labels", "R"), 57.8597, 1e-5);
    assert!(said("near-constant.csv --standardize").contains("`x4` varies only by rounding"));
    assert_near(&constant("near-constant.csv --standardize", "L"), 1.33495, 1e-5);
    assert!(constant("near-constant.csv --standardize --keep x4", "L").as_f64() > Some(1.34));
}

#[test]
fn weighted_rows_run_and_train_as_repeated_rows_do() {
    let texts = ["a,b,y,w\n1,2,0.5,2\n-1,0.5,2,1\n3,1,-1,3\n", "1,2,0.5\n1,2,0.5\n-1,0.5,2\n3,1,-1\n3,1,-1\n3,1,-1\n"];
    let commands = [("verify gd-convex T=5", "measured"), ("estimate --batch 6 --epochs 1", "loss")];
    for (words, field) in commands {
        let last = |text: &str, flags: &str| {
            let ran = run_on(text, &format!("{words} --data t.yaml --loss least-squares --format json {flags}"));
            ran.rows().pop().unwrap()[field].clone()
        };
        assert_near(&last(texts[0], "--weights w"), last(texts[1], "").as_f64().unwrap(), 1e-9);
    }
}

#[test]
fn latex_has_commands_for_what_is_not_ascii() {
    let shown = among("files", "show latex.yaml --format latex").stdout;
    assert!(
        shown.is_ascii() && shown.contains(r"$\|$$\nabla$f$\|$${}^{2}$") && shown.contains(r"{\psi}\,L_{0}"),
        "{shown}"
    );
    let lemma = "{id: a, title: Łojasiewicz–Šverák 定理, claim: {measure: 1, bound: 2}}";
    let shown = run_on(lemma, "show t.yaml --format latex").stdout;
    assert!(
        shown.contains(r"{\L}ojasiewicz{--}\v{S}ver\'{a}k {\ifdefined\Umathcode 定理\else[U+5B9A U+7406]\fi}"),
        "{shown}"
    );
}

#[test]
fn names_stay_text_and_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    let lemma = r#"{id: a, claim: {measure: 1, bound: 2}, checks: [{name: "\x01=1+1"}, {name: "\x02=1+1"}]}"#;
    std::fs::write(folder.path().join("t.yaml"), lemma).unwrap();
    let ran = run_in(folder.path(), "verify t.yaml --format csv --junit t.xml");
    assert_eq!(ran.stdout.matches(",' =1+1,").count(), 2, "{}{}", ran.stdout, ran.stderr);
    assert!(std::fs::read_to_string(folder.path().join("t.xml")).unwrap().contains("=1+1 (2)"));

    std::fs::write(folder.path().join("\x1b[2J.yaml"), "id: [").unwrap();
    for words in ["verify \x1b[2J.yaml", "verify t.yaml --runs 2 --shard 1/1 --out \x1b[2J.part"] {
        let ran = Ran::from(command(folder.path(), words).output().unwrap());
        assert!(ran.stderr.contains("[2J.") && !ran.stderr.contains('\x1b'), "{:?}", ran.stderr);
    }
}
