//! What the commands print, and how they read their arguments.

use std::process::Stdio;

use crate::run::{assert_near, assert_refused, command, root, run, run_in, run_on};

const VALUES: &str = "L0=1 L1=1 c1=0.5 c2=0.5 eta=1 Delta=10";

#[test]
fn the_catalogue_meets_its_expectations_with_the_same_bytes_on_any_threads() {
    let [one, two, three] = [1, 2, 3]
        .map(|threads| run(&format!("verify --baseline tests/baseline.json --format json --threads {threads}")));
    assert!(one.code == 0, "{}", one.stderr);
    assert!(one.stdout == two.stdout && one.stdout == three.stdout);
    let (rows, list) = (one.rows(), run("list --format json").rows());
    let of_kind = |kind: &str| {
        list.iter().filter(|entry| entry["kind"] == kind).map(|entry| &entry["theorem"]).collect::<Vec<_>>()
    };
    let is_near =
        |id: &&&serde_json::Value| rows.iter().any(|row| row["theorem"] == ***id && row["ratio"].as_f64() >= Some(0.5));
    assert!(of_kind("theorem").len() >= 30 && of_kind("known false").len() >= 12);
    assert!(of_kind("theorem").iter().filter(is_near).count() >= 15);
    assert!(rows.iter().flat_map(|row| row["proof"].as_array().unwrap()).all(|line| line["verdict"] != "undecided"));
}

#[test]
fn threads_that_share_the_blocks_of_a_check_on_data_change_no_byte() {
    let words =
        "verify 2.1 --data examples/wdbc.csv --loss logistic --standardize eta=1 T=1100 --runs 33 --format json";
    let [one, five] = [1, 5].map(|threads| run(&format!("{words} --threads {threads}")));
    assert_eq!(one.row()["runs"], 33);
    assert_eq!(one.stdout, five.stdout);
}

#[test]
fn the_seed_changes_the_runs() {
    let measured =
        |seed| run(&format!("verify clip-sgd T=50 --format json --seed {seed}")).rows()[0]["measured"].clone();
    assert_ne!(measured(0), measured(1));
}

#[test]
fn tables_fit_80_columns() {
    for words in ["list", "show 3.2", "show 2.1", &format!("compute 3.1 {VALUES} T=9,99")] {
        let ran = run(words);
        assert!(
            ran.code == 0 && ran.stdout.lines().all(|line| line.chars().count() <= 80) && !ran.stdout.contains('\x1b'),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn example_values_come_with_a_command_that_works() {
    let examples = run("compute").stdout;
    let offered: Vec<_> = examples.lines().filter_map(|line| line.trim().strip_prefix("boundcheck ")).collect();
    assert_eq!(offered.len(), 4);
    assert!(offered.iter().all(|words| run(&format!("{words} --format json")).row()["bound"].is_number()));
}

#[test]
fn slips_of_the_hand_are_read_or_explained() {
    let plain = run("compute 3.1 L0=1 L1=1 c1=0.5 c2=0.5 eta=1 Delta=10 T=10000").stdout;
    assert_eq!(run("compute Theorem 3.1 L_{0}=1, L1=1, c1=0.5 c2=0.5 \\eta=1 Delta=10 T=10^4").stdout, plain);
    assert!(plain.contains("E[mean over k = 0..T of Phi(norm(grad(x)))], where Phi(g)"), "{plain}");
    for (words, hint) in [("T=10,000", "10_000"), ("L0 = 1", "no spaces"), ("lr=1", "`alpha`"), ("eps=1", "--target")] {
        assert_refused(&run(&format!("compute 3.1 {words}")), &[hint]);
    }
}

#[test]
fn names_may_be_typed_as_printed_and_addressed() {
    let plain = run(&format!("compute 3.1 {VALUES} T=99 alpha=0.1 --format json"));
    assert_eq!(
        run("compute clip-sgd L₀=1 L_1=1 c₁=1/2 c2=5e-1 η=1 Δ=1_0 T=99 α=.1 --format json").stdout,
        plain.stdout
    );
    let rows = run("compute 2.2 gd-nonconvex L=1 Δ=1 ε=0.01 b0=1 eta=1 gd-nonconvex.L=2 --format json").rows();
    assert_eq!((&rows[0]["values"]["T"], &rows[1]["values"]["T"]), (&601.into(), &400.into()));
}

#[test]
fn a_sweep_has_a_row_for_each_value() {
    let ran = run(&format!("compute 3.1 {VALUES} T=99 alpha=0.1,0.2 --format json"));
    assert_near(&ran.rows()[0]["bound"], 2.6, 0.0);
    assert!(ran.code == 3 && ran.rows()[1]["bound"].is_null() && ran.rows()[1]["conditions"][0]["holds"] == false);
    assert!(run(&format!("compute 3.1 {VALUES} T=99 alpha=0.2")).stdout.contains("alpha <= 0.125 would do"));
}

#[test]
fn a_new_file_verifies_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(["new 3.7", "verify 3.7.yaml", "new 3.7"].map(|words| run_in(folder.path(), words).code), [0, 0, 2]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = std::fs::read_to_string(root().join("theorems/gd-nonconvex.yaml")).unwrap();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = run("verify gd-nonconvex").stdout.replace("refute gd-nonconvex", "refute t.yaml");
    assert!([windows.into_bytes(), utf16].iter().all(|bytes| run_on(bytes, "verify t.yaml").stdout == expected));
}

#[test]
fn a_file_extends_another_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("in")).unwrap();
    std::fs::write(folder.path().join("in/a.yaml"), "id: a\nextends: gd-nonconvex\ndefine: {U: 2*T}").unwrap();
    std::fs::write(
        folder.path().join("in/b.yaml"),
        "id: b\nextends: a.yaml\ndefine: {T: 7}\nrequire: null\nproof: null",
    )
    .unwrap();
    let row = run_in(folder.path(), "compute in/b.yaml b=1 eps=1 --format json").row();
    assert_eq!((&row["values"]["U"], row["conditions"].as_array().unwrap().len()), (&14.into(), 0));
}

#[test]
fn every_built_in_file_meets_the_schema() {
    let validator = jsonschema::validator_for(&serde_json::from_str(&run("schema").stdout).unwrap()).unwrap();
    for entry in run("list --format json").rows() {
        let yaml = run(&format!("show {} --yaml", entry["theorem"].as_str().unwrap())).stdout;
        let file: serde_json::Value = serde_yaml::from_str(&yaml).unwrap();
        assert_eq!(validator.validate(&file).map_err(|error| error.to_string()), Ok(()), "{yaml}");
    }
    assert!(
        !validator.is_valid(&serde_json::json!({"id": "t", "claims": {}}))
            && !validator.is_valid(&serde_json::json!({}))
    );
}

#[test]
fn latex_keeps_the_brackets_that_matter() {
    let yaml = "id: t\nparameters: {a: {type: real}, L0_max: {type: real}, alpha: {type: real}}\n\
        claim: {measure: a - (a - 1) + (-a)^2*3, bound: (a + alpha)*(L0_max/2)^a^2}";
    let expected = r"a - \left(a - 1\right) + \left(-a\right)^{2} \cdot 3 \le \left(a + \alpha\right)\,\left(\frac{L_{0,\mathrm{max}}}{2}\right)^{a^{2}}";
    assert!(run_on(yaml, "show t.yaml --format latex").stdout.contains(expected));
}

#[test]
fn a_name_stays_text_in_every_format() {
    let yaml = "id: t\nclaim: {measure: 0, bound: 1}\nchecks: [{name: \"=1+1 <b>&_%|\\e[2J\"}]";
    let printed = |format| run_on(yaml, &format!("verify t.yaml --format {format}"));
    assert!(printed("csv").stdout.contains(",'=1+1 <b>&_%| [2J,"));
    assert!(printed("markdown").stdout.contains(r"=1+1 \<b\>\&\_%\| \[2J"));
    assert!(printed("latex").stdout.contains(r"=1+1 \textless{}b\textgreater{}\&\_\%\textbar{} {[}2J"));
    assert!(!printed("table").stdout.contains('\x1b') && printed("json").row()["check"] == "=1+1 <b>&_%|\x1b[2J");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(root(), "list").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
