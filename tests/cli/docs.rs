//! The documentation's commands give the output that it shows.

use crate::run::{root, run};

#[test]
fn commands_in_the_docs_print_what_is_shown() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn the_catalogue_page_is_generated_from_the_files() {
    let page = std::fs::read_to_string(root().join("docs/catalogue.md")).unwrap();
    assert!(page.ends_with(&run("list --format markdown").stdout), "run `make docs`");
}

#[test]
fn the_plots_are_what_their_commands_draw() {
    for (words, shown) in [
        ("verify examples/missing-factor.yaml", "docs/missing-factor.svg"),
        ("estimate --data examples/wdbc.csv --loss logistic --standardize --batch 8,32", "docs/estimate.svg"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let plot = folder.path().join("plot.svg");
        run(&format!("{words} --plot {}", plot.display()));
        let [drawn, shown] = [plot, root().join(shown)].map(|file| std::fs::read(file).unwrap());
        assert!(drawn == shown, "run `make docs`");
    }
}

#[test]
fn the_errata_name_claims_that_are_known_to_be_false() {
    let page = std::fs::read_to_string(root().join("docs/errata.md")).unwrap();
    let named: Vec<&str> =
        page.split("`boundcheck verify ").skip(1).filter_map(|rest| rest.split('`').next()).collect();
    assert!(named.len() >= 8);
    assert_eq!(run(&format!("verify {}", named.join(" "))).code, 0);
}
