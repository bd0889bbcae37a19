//! Tables that could be misread without a word, each beside the plain table that it means.

use super::{load, load_as};
use crate::data::{Dataset, Dialect, Roles};

const PLAIN: &str = "a,b,y\n1.5,2,0\n2.5,4,1\n0.5,1,0\n3,7,1\n2,5,1\n4,3,0\n";

#[track_caller]
fn assert_means(text: &str, plain: &str, note: &str) {
    let (found, expected) = (load(text).unwrap_or_else(|error| panic!("{error}")), load(plain).unwrap());
    assert_eq!((&found.rows, found.labels.targets().unwrap()), (&expected.rows, expected.labels.targets().unwrap()));
    let notes = found.notes.join(" ");
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, cause: &str) {
    let message = load(text).and_then(|data| data.labels.signs()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// The plain table with a first column, whose cells come from their row's number.
fn after(name: &str, cell: impl Fn(usize) -> String) -> String {
    super::each_line(PLAIN, |row, line| format!("{},{line}", if row == 0 { name.to_owned() } else { cell(row) }))
}

#[test]
fn totals_are_skipped_and_rows_that_resemble_them_are_not() {
    let named = after("name", |row| format!("box {row}"));
    let feet = [
        "Total,13.5,22,3\n",
        "Grand Total:,99,99,9\n",
        "Yhteensä,13.5,22,3\n",
        ",13.5,22,3\n",
        "Average,2.25,3.67,0.5\n",
        "Min,0.5,1,0\nSum,13.5,22,3\nMax,4,7,1\n",
    ];
    feet.iter().for_each(|foot| assert_means(&format!("{named}{foot}"), PLAIN, "--keep-totals"));
    assert_means(&format!("{PLAIN}Total,22,3\n"), PLAIN, "line 8");
    assert_means(&named.replace("box 4", "Subtotal,4.5,7,1\nbox 4"), PLAIN, "line 5");
    for name in ["Max", "average", "Total Recall and more"] {
        assert_means(&format!("{named}{name},9,9,1\n"), &format!("{PLAIN}9,9,1\n"), "text column");
    }
    assert_eq!(load("1,0,1\n0,1,1\n1,1,2\n").unwrap().rows.len(), 3);
    let kept = load_as(named + feet[0], None, Dialect { keep_totals: true, ..Dialect::default() });
    assert_eq!(kept.unwrap().rows.len(), 7);
}

#[test]
fn a_label_is_found_by_its_name_only_where_that_is_sure() {
    let moved = |header: &str| format!("{header}\n0,1.5,2\n1,2.5,4\n0,0.5,1\n1,3,7\n1,2,5\n0,4,3\n");
    for header in ["label,a,b", "Target,a,b", "y,x1,x2"] {
        assert_means(&moved(header), PLAIN, "--label");
    }
    assert_means(&moved("class,age,fare"), &moved("a,b,c"), "not `class`");
    assert_means(&moved("y,x,z"), &moved("a,b,c"), "");
    assert_means(&after("label", |row| format!("box {row}")), PLAIN, "text column `label`");
    assert_refused(moved("label,target,b"), "all named like a label");
}

#[test]
fn row_numbers_are_left_out_under_many_names() {
    for name in ["id", "Row", "No.", "PassengerId", "sample_no", "X", "#"] {
        assert_means(&after(name, |row| row.to_string()), PLAIN, "index column");
    }
    for name in ["level_0", "...1", "Unnamed: 0.1"] {
        assert_means(&after(name, |row| (row * 5 % 7).to_string()), PLAIN, "index column");
    }
    assert_eq!(load(after("dose", |row| row.to_string())).unwrap().width, 3);
    let roles = Roles { kept: Some("id"), ..Roles::default() };
    assert_eq!(Dataset::parse("f", &after("id", |row| row.to_string()), roles, Dialect::default()).unwrap().width, 3);
}

#[test]
fn dressed_numbers_are_read() {
    assert_means(&PLAIN.replace("a,b,y", "25%,50%,true"), PLAIN, "");
    assert_means(&after("sure", |row| ["True", "False", "Maybe"][row % 3].to_owned()), PLAIN, "text column `sure`");
    assert_means("a,b,y\nTRUE,1.1%,0\nfalse,-20 %,1\n", "1,0.011,0\n0,-0.2,1\n", "50% is 0.5");
    assert_means("a;b;y\nWAHR;12,5%;0\nFALSCH;1,5 €;1\n", "1,0.125,0\n0,1.5,1\n", "true is read as 1");
    assert_means("a,y\n\"$1,200.50\",0\n($3.5),1\n-$2,1\n", "1200.5,0\n-3.5,1\n-2,1\n", "currency");
}

#[test]
fn a_stray_quote_is_named_and_a_cell_may_span_lines() {
    let noted = |notes: [&str; 7]| super::each_line(PLAIN, |row, line| format!("{},{line}", notes[row]));
    assert_refused(noted(["n", "ok", "\"open", "ok", "ok", "ok", "ok"]), "sample:3: a quote");
    assert_refused(noted(["n", "\"open", "ok", "5\" nail", "ok", "ok", "ok"]), "sample:2: a quote");
    assert_refused(noted(["\"n", "ok", "ok", "ok", "ok", "ok", "ok"]), "sample:1: a quote");
    assert_means(&noted(["n", "\"two\nlines\"", "5\" nail", "\"a, 1,\n2, b\"", "ok", "ok", "ok"]), PLAIN, "text");
}

#[test]
fn labels_differ_where_their_bytes_do() {
    assert_refused(b"a,y\n1,\xe4\xe0\n2,\xed\xe5\n3,\xe4\xe1\n", "3 distinct values: `\\xe4\\xe0` (line 2)");
    assert_eq!(load(b"a,y\n1,\xe4\n2,\xed\n3,\xe4\n").unwrap().labels.signs().unwrap(), [-1.0, 1.0, -1.0]);
}

#[test]
fn a_bad_first_row_is_no_title() {
    assert_refused("1.5,2\n2.5,4,1\n0.5,1,0\n3,7,1\n", "sample:1: this row has 2 cells");
    assert_refused("1.5x,yes\n2.5,no\n0.5,yes\n3,no\n", "sample:1: `1.5x`");
    assert_refused("a,y\nabc,yes\n2.5,no\n0.5,yes\n3,no\n", "sample:2: `abc`");
    assert_refused("1:3 2:1\n1 1:1\n0 2:1\n", "sample:1: this row has no label");
    assert_refused("one 1:3 2:1\n1 1:1\n0 2:1\n", "sample:1: the label `one`");
    assert_refused("1 0.5 0.3\n1 1:1\n0 2:1\n", "sample:1: `0.5` is not index:value");
    assert_means("Saved at 12:30\n1 1:1\n0 2:1\n", "1 1:1\n0 2:1\n", "above the data");
}

#[test]
fn arff_is_read_dense_and_sparse() {
    let top = "% made up\n@RELATION r\n@attribute 'the a' real\n@attribute b integer\n@attribute c {'not sold', sold}\n@data\n";
    let plain = "1.5,0,0\n0,2,1\n";
    assert_means(&format!("{top}1.5, 0, 'not sold' % first\n0,2,sold\n?,1,sold\n%\n"), plain, "line 9");
    assert_means(&format!("{top}{{0 1.5}}\n{{1 2, 2 sold}}\n"), plain, "");
    assert_refused(format!("{top}{{3 1}}\n"), "sample:7: `3 1` is not");
}
