//! A theorem's statement, from the very formulas that are checked.

use serde_json::json;

use super::latex::{self, escaped};
use super::sheet::{Cell, Sheet};
use super::{Format, Style, json, typeset};
use crate::error::Result;
use crate::formula::{Term, parse_statements};
use crate::spec::Text;
use crate::theorem::{Holds, Hypothesis, Reduction, Symbol, Theorem};

/// A titled part of a statement, with its labelled entries.
type Part = (&'static str, Vec<(String, String)>);

pub(super) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn method_texts(theorem: &Theorem) -> impl Iterator<Item = (&'static str, &Text)> {
    let texts = theorem.spec.method.iter().flat_map(|method| [("Start", &method.init), ("Each step", &method.step)]);
    texts.filter_map(|(title, text)| Some((title, text.as_ref()?)))
}

/// The measure, as it is reduced along one run.
pub(super) fn reduced(theorem: &Theorem) -> String {
    reduction_of(theorem.claim.measure.source(), theorem)
}

fn reduction_of(measure: &str, theorem: &Theorem) -> String {
    squeezed(&match &theorem.claim.over {
        None => measure.to_owned(),
        Some(over) if over.reduction == Reduction::At => format!("{measure} at k = {}", over.last.source()),
        Some(over) => {
            format!("{} over k = {}..{} of {measure}", over.reduction.name(), over.first.source(), over.last.source())
        }
    })
}

/// The left side of the claim.
pub(super) fn quantity(theorem: &Theorem) -> String {
    let reduced = reduced(theorem);
    match &theorem.claim.holds {
        Holds::Always => reduced,
        Holds::InExpectation => format!("E[{reduced}]"),
        Holds::AtEachStep => reduction_of(&format!("E[{}]", theorem.claim.measure.source()), theorem),
        Holds::WithProbability(term) => format!("{reduced}, with probability {}", term.source()),
    }
}

/// The claim in one sentence.
pub(super) fn claim(theorem: &Theorem) -> String {
    let Some(bound) = &theorem.claim.bound else { return format!("{}, with no bound", squeezed(&quantity(theorem))) };
    let (reduced, bound) = (reduced(theorem), bound.source());
    squeezed(&match &theorem.claim.holds {
        _ if theorem.is_lemma() => format!("{reduced} <= {bound}"),
        Holds::Always => format!("on every run, {reduced} <= {bound}"),
        _ if theorem.takes_the_mean_of_the_bound() => format!("{} <= E[{bound}]", quantity(theorem)),
        Holds::InExpectation | Holds::AtEachStep => format!("{} <= {bound}", quantity(theorem)),
        Holds::WithProbability(term) => format!("with probability at least {}, {reduced} <= {bound}", term.source()),
    })
}

/// What the reader must know to read the bound, a sentence each.
pub(super) fn about_the_bound(theorem: &Theorem) -> Vec<String> {
    let is_read_late = theorem.bound_depends_on_the_run() && !theorem.is_lemma() && !theorem.claim.is_sure();
    let hides = Vec::from_iter(theorem.spec.claim.iter().flat_map(|claim| &claim.hides).map(|name| &**name));
    let constant = theorem.claim.order.as_ref().map(|order| {
        let logarithms = if order.hides_logarithms { ", and Olog a fixed power of logarithms too" } else { "" };
        match hides.is_empty() {
            true => format!("O hides one absolute constant{logarithms}."),
            false => format!("O hides one constant that may depend on {}{logarithms}.", hides.join(", ")),
        }
    });
    is_read_late
        .then(|| "The bound is read at the last step of each run.".to_owned())
        .into_iter()
        .chain(constant)
        .collect()
}

fn parts(theorem: &Theorem) -> Vec<Part> {
    let hypothesis = |own: &Hypothesis| match own.assumption {
        Some(assumption) => (assumption.title(), assumption.meaning.to_owned()),
        None if own.everywhere.is_some() => ("everywhere".to_owned(), squeezed(&own.name)),
        None => ("at each iterate".to_owned(), squeezed(&own.name)),
    };
    let symbol = |(index, symbol): (usize, &Symbol)| {
        let default =
            theorem.program.defaults[index].as_ref().map(|default| format!("by default {}", default.source()));
        let marks = [
            (theorem.tune == Some(index), "tuned"),
            (symbol.optional, "optional"),
            (symbol.unnamed, "claimed only for some value"),
            (symbol.fixed, "fixed in refute"),
        ];
        let marks = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
        let facts: Vec<String> =
            [symbol.domain.description().to_owned()].into_iter().chain(default).chain(marks).collect();
        (symbol.name.clone(), format!("{} ({})", symbol.about, facts.join("; ")).trim().to_owned())
    };
    let pairs =
        |entries: &[(Text, Text)]| entries.iter().map(|(key, text)| (key.to_string(), squeezed(text))).collect();
    let unlabelled =
        |texts: &mut dyn Iterator<Item = &str>| texts.map(|text| (String::new(), text.trim_end().to_owned())).collect();
    let mut parts: Vec<Part> = vec![
        ("Source", unlabelled(&mut theorem.spec.source.as_deref().into_iter())),
        ("Assume", theorem.hypotheses.iter().map(hypothesis).collect()),
        ("Symbols", theorem.symbols.iter().enumerate().map(symbol).collect()),
        ("Define", pairs(&theorem.spec.define.0)),
        ("Require", unlabelled(&mut theorem.conditions.iter().map(Term::source))),
    ];
    parts.extend(method_texts(theorem).map(|(title, text)| (title, unlabelled(&mut text.lines()))));
    let claim = [claim(theorem)].into_iter().chain(about_the_bound(theorem));
    parts.push(("Claim", claim.map(|sentence| (String::new(), sentence)).collect()));
    parts.push(("Proof", pairs(&theorem.spec.proof.0)));
    parts.push(("Notes", unlabelled(&mut theorem.spec.notes.iter().flat_map(|notes| notes.lines()))));
    parts.retain(|(_, entries)| !entries.is_empty());
    parts
}

fn for_terminal(theorem: &Theorem, style: Style) -> String {
    let aliases: String = theorem.spec.aliases.iter().map(|alias| format!(" ({alias})")).collect();
    let mut text = style.heading(&format!("{}{aliases}", theorem.id()), theorem.spec.title.as_deref());
    for (title, entries) in parts(theorem) {
        text += &format!("\n{title}\n");
        text += &match title {
            "Proof" => entries
                .iter()
                .map(|(name, line)| style.paragraph("  ", &format!("{name}:")) + &style.paragraph("    ", line))
                .collect(),
            _ if entries[0].0.is_empty() => entries.iter().map(|(_, line)| style.paragraph("  ", line)).collect(),
            _ => style.listing(&entries),
        };
    }
    text
}

pub(super) fn for_latex(theorem: &Theorem) -> Result<String> {
    let math = |term: &Term| typeset::term(term).map(|formula| latex::math(&formula));
    let display = |rows: Vec<String>| format!("\\[\\begin{{aligned}}\n{}\n\\end{{aligned}}\\]\n", rows.join(" \\\\\n"));
    let section = |title: &str, rows: Vec<String>| {
        if rows.is_empty() { String::new() } else { format!("{title}\n{}", display(rows)) }
    };
    let (spec, claim) = (&theorem.spec, &theorem.claim);
    let source = spec.source.as_ref().map(|source| format!(" ({})", escaped(source))).unwrap_or_default();
    let title = escaped(spec.title.as_ref().unwrap_or(&spec.id));
    let mut text = format!("% Needs the amsmath and amssymb packages.\n\\noindent\\textbf{{{title}}}{source}.\n");

    let hypothesis = |own: &Hypothesis| {
        let Some(assumption) = own.assumption else {
            return Ok(format!("${}$", latex::math(&typeset::assumed(own)?)));
        };
        let constants: Vec<String> = assumption
            .constants
            .iter()
            .map(|constant| format!("${}$", latex::math(&typeset::name(constant.name))))
            .collect();
        Ok(if constants.is_empty() {
            escaped(&assumption.title())
        } else {
            format!("{} with {}", escaped(&assumption.title()), constants.join(", "))
        })
    };
    if !theorem.hypotheses.is_empty() {
        text += &format!(
            "Assume: {}.\n",
            theorem.hypotheses.iter().map(hypothesis).collect::<Result<Vec<_>>>()?.join("; ")
        );
    }
    let definition = |(key, body): &(Text, Text)| {
        Ok(format!("{} &= {}", latex::math(&typeset::text(key)?), latex::math(&typeset::in_theorem(body, theorem)?)))
    };
    text += &section("Define", spec.define.0.iter().map(definition).collect::<Result<_>>()?);
    text += &section(
        "Require",
        theorem.conditions.iter().map(|term| Ok(format!("& {}", math(term)?))).collect::<Result<_>>()?,
    );
    for (title, method) in method_texts(theorem) {
        let row = |(depth, line)| format!("& {}{}", "\\quad ".repeat(depth), latex::math(&line));
        let lines = typeset::lines(&parse_statements(method)?, 0);
        text += &section(&format!("{title}:"), lines.into_iter().map(row).collect());
    }
    let lead = match &claim.holds {
        Holds::WithProbability(term) if claim.bound.is_none() => {
            format!("No bound is claimed, with probability ${}$, on", math(term)?)
        }
        _ if claim.bound.is_none() => "No bound is claimed on".to_owned(),
        Holds::WithProbability(term) => format!("Then, with probability at least ${}$,", math(term)?),
        _ => "Then".to_owned(),
    };
    text += &section(&lead, vec![format!("{}.", latex::math(&typeset::claim(theorem)?))]);
    text.extend(about_the_bound(theorem).iter().map(|sentence| escaped(sentence) + "\n"));
    for (name, line) in &theorem.proof {
        text += &section(&format!("Proof line ``{}'':", escaped(name)), vec![math(line)?]);
    }
    Ok(text)
}

/// Each entry of a statement as its part, its name and its text.
fn entries(theorem: &Theorem) -> impl Iterator<Item = [(&'static str, String); 3]> {
    let of_part = |(part, entries): Part| {
        entries.into_iter().map(move |(name, text)| [("part", part.to_owned()), ("name", name), ("text", text)])
    };
    parts(theorem).into_iter().flat_map(of_part)
}

/// A check's problem, as its theorem's file has it.
pub(crate) fn problem_in_yaml(crate::analysis::CheckRow { job, .. }: &crate::analysis::CheckRow<'_>) -> Option<String> {
    serde_yaml::to_string(job.theorem.node.to_yaml().get("checks")?.get(job.listed.0)?.get("problem")?).ok()
}

pub(crate) fn show(theorems: &[Theorem], format: Format, style: Style) -> Result<String> {
    Ok(match format {
        Format::Table => theorems.iter().map(|theorem| for_terminal(theorem, style)).collect::<Vec<_>>().join("\n"),
        Format::Latex => theorems.iter().map(for_latex).collect::<Result<Vec<_>>>()?.join("\n"),
        Format::Json => json::document(theorems.iter().map(|theorem| {
            let statement: Vec<serde_json::Value> = entries(theorem).map(|entry| entry.into_iter().collect()).collect();
            json!({"theorem": theorem.id(), "title": theorem.spec.title.as_deref(), "statement": statement})
        })),
        Format::Csv | Format::Markdown => {
            let rows = theorems.iter().flat_map(|theorem| {
                entries(theorem).map(|entry| [("theorem", theorem.id().to_owned())].into_iter().chain(entry))
            });
            Sheet(rows.map(|row| row.map(|(column, text)| (column.to_owned(), Cell::Text(text))).collect()).collect())
                .render(format)
        }
    })
}
