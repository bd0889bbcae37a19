//! YAML in its rarer forms, each beside the plain text that it means.

use super::Node;

#[track_caller]
fn assert_means(text: &str, plain: &str) {
    let found = Node::parse("t.yaml", text).unwrap_or_else(|error| panic!("{error}")).to_yaml();
    assert_eq!(found, serde_yaml::from_str::<serde_yaml::Value>(plain).unwrap());
}

#[test]
fn an_alias_means_the_latest_definition_of_its_anchor() {
    let text = "a: &x p\nb: *x\nc: &x [q] # &x r\nd: &y s\ne: t &x u *x\nf: |\n  &x v\ng: [*x, *y, &x {h: w}, *x]\n";
    assert_means(text, "{a: p, b: p, c: [q], d: s, e: t &x u *x, f: \"&x v\\n\", g: [[q], s, {h: w}, {h: w}]}");
    let error = Node::parse("t.yaml", "a: &x p\nb: &x q\nc: &x r\nb: s\n").unwrap_err();
    assert_eq!(error.place().unwrap().line(), 4);
}

#[test]
fn a_merge_key_yields_to_the_maps_own_keys_and_to_earlier_maps() {
    assert_means("a: &a {x: p, y: q}\nb: {y: r, <<: [*a, {x: s, z: t}]}", "{a: {x: p, y: q}, b: {y: r, x: p, z: t}}");
    assert!(Node::parse("t.yaml", "<<: p").unwrap_err().message().contains("takes a map"));
}

#[test]
fn pasted_text_is_mended_outside_prose() {
    let text =
        "```yaml\ntitle:\u{a0}A\u{a0}– B\nlist:\n\u{a0}\u{a0}– a\u{a0}− b\u{a0}# c\n  - [x,\u{202f}y‑z\u{200b}]\n```\n";
    assert_means(text, "{title: \"A\u{a0}– B\", list: [a - b, [x, y-z]]}");
    assert_means("proof: {Cauchy–Schwarz: a – b}", "proof: {Cauchy–Schwarz: a - b}");
    assert_means("notes: |\n  ```\n  a\n  ```\n", "notes: \"```\\na\\n```\\n\"");
}
