//! LaTeX for users' text, and for formulas as they were parsed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::symbols::{Setting, accent, setting};
use super::typeset::{Math, name};
use crate::theorem::GREEK;

/// One character, where pdfLaTeX can set it.
fn spelled(character: char) -> Option<String> {
    Some(match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // Braces keep these from being read as options of the `\\` before them.
        '[' | ']' | '*' => format!("{{{character}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '\u{a0}' => "~".to_owned(),
        _ if character.is_control() || character.is_whitespace() => " ".to_owned(),
        _ if character.is_ascii() => character.to_string(),
        _ => match setting(character)? {
            Setting::Math(command) => format!("${command}$"),
            Setting::Text(command) => command,
        },
    })
}

/// A character with the accents that follow it.
fn accented(cluster: &[char]) -> Option<String> {
    if let Some(whole) = cluster.iter().copied().nfc().next().filter(|_| cluster.iter().copied().nfc().count() == 1)
        && let Some(spelled) = spelled(whole)
    {
        return Some(spelled);
    }
    let mark = |base: String, &mark: &char| {
        let (in_text, in_a_formula) = accent(mark)?;
        Some(match base.strip_prefix('$') {
            Some(formula) => format!("$\\{}{{{}}}$", in_a_formula?, formula.trim_end_matches('$')),
            None => format!("\\{in_text}{{{base}}}"),
        })
    };
    cluster[1..].iter().try_fold(spelled(cluster[0])?, mark)
}

/// Text that compiles under every engine. One that reads Unicode gets the characters that pdfLaTeX has no glyphs for,
/// and pdfLaTeX gets their code points.
pub(super) fn escaped(text: &str) -> String {
    let characters = Vec::from_iter(text.nfd());
    let clusters = characters.chunk_by(|before, &mark| !before.is_ascii_control() && is_combining_mark(mark));
    let pieces = Vec::from_iter(clusters.map(|cluster| accented(cluster).ok_or(cluster)));
    let run = |run: &[Result<String, &[char]>]| {
        let unset = Vec::from_iter(
            run.iter().filter_map(|piece| piece.as_ref().err()).flat_map(|own| own.iter().copied().nfc()),
        );
        if unset.is_empty() {
            return run.iter().flatten().cloned().collect();
        }
        let own = |&character: &char| if character.is_ascii() { spelled(character) } else { Some(character.into()) };
        let points = Vec::from_iter(unset.iter().map(|&character| format!("U+{:04X}", u32::from(character))));
        format!(
            "{{\\ifdefined\\Umathcode {}\\else[{}]\\fi}}",
            String::from_iter(unset.iter().filter_map(own)),
            points.join(" ")
        )
    };
    pieces.chunk_by(|a, b| a.is_ok() == b.is_ok()).map(run).collect()
}

/// A name of several letters, or one outside ASCII, within a formula.
fn upright(word: &str) -> String {
    let characters = Vec::from_iter(word.chars());
    let run = |run: &[char]| {
        let text = String::from_iter(run);
        let formula = |&character: &char| match setting(character)? {
            Setting::Math(command) => Some(format!("{{{command}}}")),
            Setting::Text(_) => None,
        };
        match run.iter().map(formula).collect::<Option<String>>() {
            _ if text.is_ascii() => format!("\\mathrm{{{}}}", text.replace('_', "\\_")),
            Some(formula) => formula,
            None => format!("\\mbox{{{}}}", escaped(&text)),
        }
    };
    characters.chunk_by(|a, b| a.is_ascii() == b.is_ascii()).map(run).collect()
}

/// A column's heading, with words such as `alpha` and `L0` set as symbols.
pub(super) fn heading(text: &str) -> String {
    let word = |word: &str| {
        let stem = word.trim_end_matches(|character: char| character.is_ascii_digit());
        let is_letter = stem.len() == 1 && stem.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_letter || GREEK.iter().any(|(_, greek)| *greek == stem) {
            format!("${}$", math(&name(word)))
        } else {
            escaped(word)
        }
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

pub(super) fn math(formula: &Math) -> String {
    match formula {
        Math::Digits(text) | Math::Letter(_, text) => text.clone(),
        Math::Word(word) => upright(word),
        Math::Prose(words) => format!(" \\text{{{words}}} "),
        Math::Sign(_, latex) => (*latex).to_owned(),
        Math::Row(parts) => parts.iter().map(math).collect(),
        Math::Fraction(parts) => format!("\\frac{{{}}}{{{}}}", math(&parts[0]), math(&parts[1])),
        Math::Power(parts) => format!("{}^{{{}}}", math(&parts[0]), math(&parts[1])),
        Math::Subscript(parts) => format!("{}_{{{}}}", math(&parts[0]), math(&parts[1])),
        Math::Root(inner) => format!("\\sqrt{{{}}}", math(inner)),
        Math::Tilde(inner) => format!("\\tilde{{{}}}", math(inner)),
        Math::Fenced([(_, open), (_, close)], inner) => format!("\\left{open}{}\\right{close}", math(inner)),
        Math::Cases(parts) => {
            let [yes, condition, no] = parts.each_ref().map(math);
            format!("\\begin{{cases}} {yes} & \\text{{if }} {condition} \\\\ {no} & \\text{{otherwise}} \\end{{cases}}")
        }
        Math::Sum(limits) => format!("\\sum_{{{}}}^{{{}}} ", math(&limits[0]), math(&limits[1])),
        Math::Reduction(function, range) => format!("\\operatorname*{{{function}}}_{{{}}} ", math(range)),
    }
}
