//! Overlays, heat maps, and plots as PNG and PDF.

use crate::run::{assert_refused, root, run_in};

const VALUES: &str = "compute 3.1 L0=1 L1=1 c1=1 c2=1 Delta=10";

fn drawn(words: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &format!("{words} --plot p.svg"));
    std::fs::read_to_string(folder.path().join("p.svg")).unwrap_or_else(|_| panic!("{}", ran.stderr))
}

/// The legend's labels in each panel.
fn legends(svg: &str) -> Vec<Vec<String>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let legends = document.descendants().filter(|node| node.attribute("class") == Some("legend"));
    legends.map(|own| own.children().filter_map(|node| Some(node.text()?.to_owned())).collect()).collect()
}

#[test]
fn theorems_and_swept_values_share_one_pair_of_axes() {
    assert_eq!(legends(&drawn(&format!("{VALUES} T=100 eta=1,2"))), [["eta=1", "eta=2", "best"]]);
    let along_t = drawn("compute gd-convex nesterov-convex L=1 R=1 T=1..100:5");
    assert_eq!(legends(&along_t), [["gd-convex", "nesterov-convex"]]);
    let problem = root().join("examples/cosh.yaml");
    let words = format!(
        "verify 3.1 sgd-nonconvex alpha=0.01,1 h=0.01,1 T=20 --runs 32 --run-anyway --problem {}",
        problem.display()
    );
    let methods = drawn(&words);
    assert!(
        legends(&methods) == [["clip-sgd", "sgd-nonconvex"]] && methods.contains("sgd-nonconvex does not apply"),
        "{methods}"
    );
}

#[test]
fn a_heat_map_outlines_the_admissible_cells() {
    let svg = drawn(&format!("{VALUES} T=999 alpha=0.01..1:3 eta=0.1..10:3"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let layer = |label| document.descendants().find(|node| node.attribute("aria-label") == Some(label)).unwrap();
    let grey = layer("").children().filter(|tile| tile.attribute("fill") == Some("#e3e3e3"));
    assert_eq!((layer("").children().count(), grey.count()), (9, 3));
    // A staircase of three steps has the perimeter of its square.
    assert_eq!(layer("admissible").first_child().unwrap().attribute("d").unwrap().matches('M').count(), 12);
}

#[test]
fn a_plot_can_be_a_png_or_a_pdf_and_replaces_only_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |name: &str| run_in(folder.path(), &format!("{VALUES} T=100 eta=1 --plot {name}"));
    for (name, start) in [("p.png", &b"\x89PNG"[..]), ("p.PDF", b"%PDF-")] {
        assert_eq!([draw(name).code, draw(name).code], [0, 0]);
        assert!(std::fs::read(folder.path().join(name)).unwrap().starts_with(start));
    }
    let picture = resvg::tiny_skia::Pixmap::load_png(folder.path().join("p.png")).unwrap();
    let title = &picture.pixels()[..50 * picture.width() as usize];
    assert!(
        picture.width() == 978 && title.iter().filter(|dot| dot.red() < 100).count() > 2000,
        "the title has no ink"
    );
    std::fs::write(folder.path().join("paper.pdf"), "%PDF-1.7\ntrailer\n<<>>\n%%EOF").unwrap();
    assert_refused(&draw("paper.pdf"), &["already exists"]);
    assert_refused(&draw("p.jpg"), &[".png"]);
}
