//! Plots, reports, JUnit, and what sweeps and comparisons add to the rows.

use roxmltree::Document;
use serde_json::Value;

use crate::run::{assert_near, assert_refused, root, run, run_in, run_on};

const NAME: &str = "=1+1 <b>&_%\"]]>";

/// Runs on `t.yaml` in a new folder, and gives the file `out.*` that the words ask for.
fn written(yaml: &str, words: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.yaml"), yaml).unwrap();
    let ran = run_in(folder.path(), words);
    let name = words.split(' ').find(|word| word.starts_with("out.")).unwrap();
    std::fs::read_to_string(folder.path().join(name)).unwrap_or_else(|_| panic!("{}", ran.stderr))
}

/// All text of an SVG file, a piece to a line.
fn words_of(svg: &str) -> String {
    let document = Document::parse(svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("b")));
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect::<Vec<_>>().join("\n")
}

fn named() -> String {
    format!(
        "id: t\ntitle: '{NAME}'\nextends: gd-long-step\nnotes: '{NAME}'\nproof: {{'{NAME}': 0 <= 1}}\n\
         checks: [{{name: '{NAME}', problem: {{family: separable, shape: quadratic, x0: [1]}}, parameters: {{T: 3, h: 1}}}}]"
    )
}

/// Gradient descent on x^2/2 from 1, whose measure is (1 - h)^(2T).
const DESCENT: &str = "id: t
parameters: {h: {type: positive}, T: {type: count}}
tune: h
require: [h <= 1/2]
method: {step: x = x - h*grad(x)}
claim: {measure: norm(x)^2, over: at T, holds: always, bound: 1/(h*T)}
checks: [{problem: {family: separable, shape: quadratic, x0: [1]}, parameters: {T: 50}}]";

fn document(yaml: &str, words: &str) -> Value {
    serde_json::from_str(&run_on(yaml, &format!("{words} --format json")).stdout).unwrap()
}

#[test]
fn a_name_stays_text_in_svg_xml_and_html() {
    for command in ["verify t.yaml", "compute t.yaml L=1 R=1 T=3 h=1"] {
        assert!(words_of(&written(&named(), &format!("{command} --plot out.svg"))).contains(NAME), "{command}");
    }
    let xml = written(&named(), "verify t.yaml --junit out.xml");
    assert!(Document::parse(&xml).unwrap().descendants().any(|node| node.attribute("name") == Some(NAME)));
    for command in ["verify t.yaml", "compute t.yaml L=1 R=1 T=3 h=1", "refute t.yaml --trials 500"] {
        let html = written(&named(), &format!("{command} --report out.html"));
        assert!(!html.contains("<b>&") && html.contains("=1+1 &lt;b&gt;&amp;_%"), "{command}");
    }
}

#[test]
fn plots_say_what_they_show() {
    let plot = |words: &str| words_of(&written(DESCENT, &format!("{words} --plot out.svg")));
    let cases: [(&str, &[&str]); 4] = [
        ("verify t.yaml", &["bound", "the run", "−30"]),
        ("verify 3.1 T=50", &["mean of runs", "middle 90% of runs"]),
        ("compute t.yaml T=50", &["inadmissible", "best h = 0.5"]),
        ("refute gd-any-step --trials 2000", &["iterates", "start"]),
    ];
    for (words, wanted) in cases {
        let text = plot(words);
        assert!(wanted.iter().all(|word| text.contains(word)), "{words}: {text}");
    }
}

#[test]
fn files_change_no_result_and_do_not_depend_on_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let with_files = |threads: u8| {
        let words =
            format!("verify 3.1 T=60 --format json --plot a.svg --report a.html --junit a.xml --threads {threads}");
        let ran = run_in(folder.path(), &words);
        (ran.stdout, ["a.svg", "a.html", "a.xml"].map(|name| std::fs::read(folder.path().join(name)).unwrap()))
    };
    let one = with_files(1);
    assert!(one == with_files(3) && one.0 == run("verify 3.1 T=60 --format json").stdout);
}

#[test]
fn junit_fails_just_the_rows_that_fail_the_command() {
    let lemma = "id: t\nparameters: {a: {type: real}}\nrequire: [a <= 9]\nclaim: {measure: a, bound: 2}\nchecks: [\
        {parameters: {a: 1}}, {parameters: {a: 5}}, {parameters: {a: 5}, expect: violated}, {parameters: {a: 10}}]";
    let xml = written(lemma, "verify t.yaml --junit out.xml");
    let document = Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let kinds: Vec<&str> = cases.map(|case| case.first_element_child().unwrap().tag_name().name()).collect();
    assert_eq!(kinds, ["system-out", "failure", "system-out", "error"]);
}

#[test]
fn a_sweep_of_t_has_the_rates_of_the_closed_forms() {
    let rate = &document(DESCENT, "verify t.yaml h=0.25 T=10,100,1000,3000")["rates"][0];
    assert_near(&rate["measure"]["factor"], 0.75 * 0.75, 1e-6);
    assert_near(&rate["bound"]["exponent"], -1.0, 1e-9);
}

#[test]
fn a_sweep_of_steps_finds_the_best_in_practice() {
    let swept = document(DESCENT, "verify t.yaml T=3 h=0.25,0.5,0.9,1.5 --run-anyway");
    let best = &swept["best_steps"][0];
    for (field, expected) in [("practice", 0.9), ("theory", 0.5), ("factor", 1.8), ("result", 1e-6)] {
        assert_near(&best[field], expected, 1e-9);
    }
    assert_eq!((&best["admissible"], &swept["results"][2]["verdict"]), (&false.into(), &"not-applicable".into()));
}

#[test]
fn theorems_on_one_problem_are_ranked_only_where_they_can_be_compared() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("t.yaml", DESCENT),
        ("slow.yaml", "id: slow\nextends: t.yaml\nrequire: [h <= 1/4]"),
        ("other.yaml", "id: other\nextends: t.yaml\nrequire: [h <= 3/4]\nclaim: {measure: f(x), bound: 1/(2*h*T)}"),
        ("bowl.yaml", "{family: separable, shape: quadratic, x0: [1]}"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let ran = run_in(folder.path(), "verify t.yaml slow.yaml other.yaml --problem bowl.yaml T=5 --format json");
    let comparison = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["comparisons"][0];
    assert_eq!(comparison["promises_most"], serde_json::json!([{"among": ["t", "slow"], "best": ["t"]}]));
    assert_eq!(comparison["does_best"][0]["best"], serde_json::json!(["other"]));
}

#[test]
fn a_bad_output_is_refused_before_the_work_and_no_input_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("t.yaml"), DESCENT).unwrap();
    std::fs::write(path("u.yaml"), "id: u\nextends: t.yaml").unwrap();
    std::fs::copy(root().join("examples/wdbc.csv"), path("a.csv")).unwrap();
    std::fs::create_dir(path("folder.svg")).unwrap();
    // Each of these would run for days.
    for (words, cause) in [
        ("verify 3.1 T=1e12 --plot nowhere/a.svg", "nowhere"),
        ("verify 3.1 T=1e12 --plot folder.svg", "folder"),
        ("verify 3.1 T=1e12 --plot a.jpg", "must end in .svg"),
        ("verify 3.1 T=1e12 --junit a.html --report ./a.html", "another output"),
        ("verify t.yaml T=1e12 --junit ./t.yaml", "also an input"),
        ("verify 2.1 T=1e12 --data a.csv --loss logistic --junit a.csv", "also an input"),
        ("refute u.yaml --time 1e6 --out t.yaml", "also an input"),
    ] {
        assert_refused(&run_in(folder.path(), words), &[cause]);
    }
    assert_eq!(std::fs::read_to_string(path("t.yaml")).unwrap(), DESCENT);
}

#[test]
fn completions_and_the_man_page_have_every_command() {
    for words in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = run(words).stdout.replace("\\-", "-");
        let wanted = ["compute", "refute", "estimate", "merge", "run-anyway", "gradients"];
        assert!(wanted.iter().all(|word| text.contains(word)), "{words}");
    }
}
