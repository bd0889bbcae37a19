//! The sample data saved in many ways, faulty files, and six public files against NumPy's reading of them.

mod logs;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use proptest::prelude::*;

use super::{Dataset, Decimal, Dialect};
use crate::error::Result;

const WDBC: &str = include_str!("../../examples/wdbc.csv");

fn load_as(bytes: impl AsRef<[u8]>, label: Option<&str>, dialect: Dialect) -> Result<Dataset> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    std::fs::write(&path, bytes).unwrap();
    Dataset::load(&path, super::Roles { label, ..Default::default() }, dialect)
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    load_as(bytes, None, Dialect::default())
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

/// The sample as a plain loop reads it.
fn wdbc() -> (Vec<Vec<(u32, f64)>>, Vec<f64>) {
    let row = |line: &str| {
        let (features, label) = line.rsplit_once(',').unwrap();
        let entries = (0..).zip(features.split(',').map(|cell| cell.parse::<f64>().unwrap()));
        (entries.filter(|entry| entry.1 != 0.0).collect(), if label == "benign" { -1.0 } else { 1.0 })
    };
    WDBC.lines().skip(1).map(row).unzip()
}

fn assert_is_wdbc(way: &str, bytes: impl AsRef<[u8]>, note: &str) {
    let data = load(bytes).unwrap_or_else(|error| panic!("{way}: {error}"));
    let (rows, signs) = wdbc();
    assert!(data.rows == rows && data.width == 30, "{way}: other features");
    assert_eq!(data.labels.signs().unwrap(), signs, "{way}");
    assert_eq!(data.notes.join(" "), note, "{way}");
}

#[test]
fn a_table_reads_alike_however_it_is_written() {
    let body = WDBC.split_once('\n').unwrap().1;
    let numbered = |header: &str| {
        each_line(WDBC, |index, line| if index == 0 { format!("{header}{line}") } else { format!("{index},{line}") })
    };
    let counting: Vec<String> = (0..31).map(|column| column.to_string()).collect();
    let title = "Skipped line 1, above the data.";
    let ways = [
        ("clean", WDBC.to_owned(), ""),
        ("semicolons", WDBC.replace(',', ";"), ""),
        ("tabs", WDBC.replace(',', "\t"), ""),
        ("spaces", WDBC.replace(',', " "), ""),
        ("aligned", each_line(WDBC, |_, line| line.split(',').map(|cell| format!("{cell:>25}")).collect()), ""),
        ("comma and space", WDBC.replace(',', ", "), ""),
        ("decimal commas", WDBC.replace(',', ";").replace('.', ","), ""),
        ("decimal commas, tabs", body.replace(',', "\t").replace('.', ","), ""),
        ("decimal commas, spaces", body.replace(',', " ").replace('.', ","), ""),
        (
            "decimal commas, quoted",
            each_line(WDBC, |_, l| format!("\"{}\"", l.replace(',', "\";\""))).replace(['.', ';'], ","),
            "",
        ),
        ("quoted", each_line(WDBC, |_, line| format!("\"{}\"", line.replace(',', "\",\""))), ""),
        ("byte order mark", format!("\u{feff}{body}"), ""),
        ("CRLF", WDBC.replace('\n', "\r\n"), ""),
        ("CR", WDBC.replace('\n', "\r"), ""),
        ("no header", body.to_owned(), ""),
        ("numbered header", format!("{}\n{body}", counting.join(",")), ""),
        ("NumPy header", format!("# {WDBC}"), ""),
        ("title", format!("Breast cancer, Wisconsin 1995\n\n{WDBC}"), title),
        ("padded title", format!("Breast cancer{}\n{WDBC}", ",".repeat(30)), title),
        ("scikit-learn's first line", format!("569,30,malignant,benign\n{body}"), title),
        ("empty rows", WDBC.replace('\n', "\n\n  \n,,,\n"), ""),
        ("trailing delimiter", WDBC.replace('\n', ",\n"), ""),
        ("pandas index", numbered(","), "Left out the index column 1. --keep COLUMN makes it a feature."),
        (
            "pandas index, read back",
            numbered("Unnamed: 0,"),
            "Left out the index column `Unnamed: 0`. --keep COLUMN makes it a feature.",
        ),
        ("R row names", numbered(""), "Left out the index column 1. --keep COLUMN makes it a feature."),
        ("comment", format!("{WDBC}# the end\n"), "Skipped line 571, holding a comment or the header again."),
    ];
    for (way, text, note) in ways {
        assert_is_wdbc(way, text, note);
    }
}

#[test]
fn utf16_and_gzip_read_alike() {
    let units = || "\u{feff}".encode_utf16().chain(WDBC.encode_utf16());
    assert_is_wdbc("UTF-16LE", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "");
    assert_is_wdbc("UTF-16BE", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "");
    assert_is_wdbc("Latin-1", [b"\xb5m ", WDBC.as_bytes()].concat(), "");
    let mut zipped = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(WDBC.as_bytes()).unwrap();
    assert_is_wdbc("gzip", zipped.finish().unwrap(), "");
}

#[test]
fn libsvm_reads_alike_however_it_is_written() {
    let (rows, signs) = wdbc();
    let written = |first: u32, after_label: &str, end: &str| -> String {
        let pairs = |row: &[(u32, f64)]| row.iter().map(|(at, x)| format!(" {}:{x}", at + first)).collect::<String>();
        rows.iter().zip(&signs).map(|(row, sign)| format!("{sign:+}{after_label}{}{end}", pairs(row))).collect()
    };
    assert_is_wdbc("from 1", written(1, "", "\n"), "");
    assert_is_wdbc("from 0", written(0, "", " \r\n"), "");
    assert_is_wdbc("qid", written(1, " qid:7", "\n\n"), "");
    assert_is_wdbc("comments", format!("# made by hand\n{}", written(1, "", " # 31:1\n")), "");
    assert_is_wdbc("sizes", format!("569 30\n{}", written(1, "", "\n")), "Skipped line 1, above the data.");
}

#[test]
fn an_explicit_zero_sets_the_width_and_a_bare_label_is_a_row() {
    let data = load("1\n0 2:5 1:3 7:0\n").unwrap();
    assert_eq!((data.rows, data.width), (vec![vec![], vec![(0, 3.0), (1, 5.0)]], 7));
}

#[test]
fn faults_are_named_with_their_line() {
    let faults = [
        ("a,b,y\n1,2,0\n\n3,4\n5,6,1\n", "sample:4: this row has 2 cells, and the others have 3"),
        ("a,b,y\n3,4\n1,2,0\n5,6,1\n", "sample:2: this row has 2 cells"),
        ("a,b,y\r\n1,2,0\r\n3,NaN,1\r\n", "sample:3: `NaN` in column `b` is not finite"),
        ("5,2,0\n3,1e999,1\n", "sample:2: `1e999` in column 2 is not finite"),
        ("a,b,y\n1,about 2,0\n3,4,1\n5,6,1\n", "sample:2: `about 2` in column `b` is not a number"),
        ("a,y\nNA,1\n2,\n", "every row has a missing value"),
        ("a,y\nred,1\nblue,0\n", "no column of numbers besides the label"),
        ("a,b,y\n", "has no rows of numbers"),
        ("", "is empty"),
        ("1 1:1\n0 99999999999:1\n", "sample:2: the index in `99999999999:1` is not from 0 to"),
        ("1 1:inf\n0 1:1\n", "sample:1: the value in `1:inf` is not a finite number"),
        ("1 1:1\n0 2:1 2:3\n", "sample:2: the index 2 is given twice"),
        ("1 1:1 2\n0 2:1\n", "sample:1: `2` is not index:value"),
        ("1,2 1:1\n0 2:1\n", "sample:1: the label `1,2` is not a finite number"),
    ];
    for (text, expected) in faults {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
    let missing = Dataset::load(Path::new("no/such.csv"), super::Roles::default(), Dialect::default()).unwrap_err();
    assert!(missing.message().starts_with("cannot read no/such.csv"));
}

#[test]
fn a_file_with_two_readings_names_the_flag_that_settles_it() {
    let marks = "x;y\n1,234;0\n5,678;1\n";
    assert!(load(marks).unwrap_err().help().unwrap().contains("--decimal"));
    for (decimal, value) in [(Decimal::Point, 1234.0), (Decimal::Comma, 1.234)] {
        let data = load_as(marks, None, Dialect { decimal: Some(decimal), ..Dialect::default() }).unwrap();
        assert_eq!(data.rows[0], [(0, value)]);
    }
    let counting = "0,1,2\n4,0,1\n2,2,0\n";
    assert!(load(counting).unwrap_err().help().unwrap().contains("--header"));
    for (header, rows) in [(true, 2), (false, 3)] {
        let data = load_as(counting, None, Dialect { header: Some(header), ..Dialect::default() }).unwrap();
        assert_eq!(data.rows.len(), rows);
    }
}

#[test]
fn other_cells_settle_a_mark_that_may_group_thousands() {
    for text in ["a;b;y\n1.234;0,5;0\n", "a,b,y\n\"1,234\",0.5,0\n", "a;b;y\n1\u{a0}234;0,5;0\n"] {
        assert_eq!(load(text).unwrap().rows, [[(0, 1234.0), (1, 0.5)]], "{text}");
    }
}

#[test]
fn what_is_left_out_or_suspect_is_reported() {
    let text = "Patient ID,Sick,town,dose\n7,yes,Ulm,1.5\n9,No,Bonn,NA\n4,,Ulm,2\n5,No,,3\n";
    let data = load_as(text, Some("sick"), Dialect::default()).unwrap();
    assert_eq!(data.rows, [[(0, 7.0), (1, 1.5)], [(0, 5.0), (1, 3.0)]]);
    assert_eq!(data.labels.signs().unwrap(), [1.0, -1.0]);
    let notes = [
        "Left out the text column `town`.",
        "Column `Patient ID` looks like an ID, but is used as a feature. --drop leaves it out.",
        "Dropped 2 rows with a missing value: lines 3, 4.",
    ];
    assert_eq!(data.notes, notes);
    assert_eq!(load_as(text, Some("sik"), Dialect::default()).unwrap_err().help(), Some("did you mean `Sick`?"));
}

#[test]
fn each_loss_reads_the_labels_its_own_way() {
    let two = load("5,0\n2,3\n").unwrap().labels;
    assert_eq!((two.targets().unwrap(), two.counts().unwrap()), (vec![-1.0, 1.0], vec![0.0, 3.0]));
    let three = load("5,0\n2,3\n4,-1\n").unwrap().labels;
    assert_eq!(three.targets().unwrap(), [0.0, 3.0, -1.0]);
    assert!(three.signs().unwrap_err().message().contains("has 3 distinct values: -1 (line 3), 0 (line 1)"));
    assert!(three.counts().unwrap_err().message().contains("sample:3"));
    assert!(load("5,a\n2,b\n4,c\n").unwrap().labels.targets().is_err());
}

#[test]
fn standardizing_uses_the_population_deviation_at_any_scale() {
    let mut data = load("0,0.1,1e300,1\n0,0.1,1e300,0\n6,0.1,3e300,1\n6,0.1,3e300,0\n").unwrap();
    data.standardize();
    for (row, sign) in data.rows.iter().zip([-1.0, -1.0, 1.0, 1.0]) {
        assert_eq!(row.iter().map(|entry| entry.0).collect::<Vec<_>>(), [0, 2]);
        assert!(row.iter().all(|entry| (entry.1 - sign).abs() < 1e-15), "{row:?}");
    }
}

proptest! {
    #[test]
    fn any_text_is_refused_or_gives_a_sound_data_set(text in "([0-2]{1,2}|[,;: \t\n\n\"#.a-]|NA|qid|é){0,40}") {
        if let Ok(data) = load(text) {
            prop_assert!(data.width > 0 && !data.rows.is_empty());
            prop_assert!(data.rows.iter().flatten().all(|&(at, x)| (at as usize) < data.width && x.is_finite()));
            prop_assert!(data.labels.targets().map_or(true, |targets| targets.len() == data.rows.len()));
        }
    }
}

#[test]
#[ignore = "needs BOUNDCHECK_SHARED"]
fn public_files_load_as_numpy_read_them() {
    let shared = PathBuf::from(std::env::var_os("BOUNDCHECK_SHARED").expect("BOUNDCHECK_SHARED is not set"));
    let reference = std::fs::read_to_string(shared.join("reference/datasets.json")).unwrap();
    let reference: serde_json::Value = serde_json::from_str(&reference).unwrap();
    let files = reference["datasets"].as_object().unwrap();
    assert_eq!(files.len(), 6);
    for (name, expected) in files {
        let label = (name == "penguins.csv").then_some("sex");
        let data = Dataset::load(
            &shared.join("data").join(name),
            super::Roles { label, ..Default::default() },
            Dialect::default(),
        )
        .unwrap();
        let sizes = [data.rows.len(), data.width, data.rows.iter().map(Vec::len).sum()];
        assert_eq!(
            sizes,
            ["rows", "columns", "nonzeros"].map(|key| expected[key].as_u64().unwrap() as usize),
            "{name}"
        );
        assert_eq!(data.notes.len(), if name == "penguins.csv" { 2 } else { 0 }, "{name}: {:?}", data.notes);
        // At zero, the least-squares gradient is minus the mean of target times row.
        let mut gradient = vec![0.0; data.width];
        for (row, target) in data.rows.iter().zip(data.labels.targets().unwrap()) {
            row.iter().for_each(|&(at, value)| gradient[at as usize] -= target * value / sizes[0] as f64);
        }
        let norm = gradient.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        let expected = &expected["least_squares"];
        assert!((norm / expected["grad_norm_x0"].as_f64().unwrap() - 1.0).abs() < 1e-12, "{name}");
        assert!((gradient[0] / expected["grad_x0_first3"][0].as_f64().unwrap() - 1.0).abs() < 1e-12, "{name}");
    }
}
