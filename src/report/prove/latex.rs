//! The results of `prove` in LaTeX: the statement, and its proofs.

use super::paper::{Block, Inequality, Span, paper};
use super::{by_theorem, least_in_words, sweep_sheet};
use crate::analysis::{ProveRow, Sweep};
use crate::error::Result;
use crate::report::latex::{escaped, math};
use crate::report::typeset::Math;
use crate::report::verify::sentence;
use crate::report::{Format, statement};

/// Brackets around more LaTeX than this may have to span lines.
const LONGEST_UNBROKEN: usize = 100;

/// TeX never breaks a line between `\left` and `\right`, so a long formula gets brackets of a fixed size.
fn breakable(formula: &Math) -> String {
    match formula {
        Math::Row(parts) => parts.iter().map(breakable).collect(),
        Math::Power(parts) => format!("{}^{{{}}}", breakable(&parts[0]), math(&parts[1])),
        Math::Fenced([(_, open), (_, close)], inner) if math(inner).len() > LONGEST_UNBROKEN => {
            format!("\\Bigl{open}{}\\Bigr{close}", breakable(inner))
        }
        _ => math(formula),
    }
}

/// A formula that TeX breaks at its own operators and relations.
fn flowing(formula: &Math) -> String {
    format!("$\\displaystyle {}$", breakable(formula))
}

/// A multiplier, in brackets if it is a sum.
fn factor(multiplier: &Math) -> String {
    let is_a_sum = matches!(multiplier, Math::Row(parts) if matches!(parts[..], [_, Math::Sign("+" | "−", _), _]));
    if is_a_sum { format!("({})", flowing(multiplier)) } else { flowing(multiplier) }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("\\item[] {item}\n")).collect();
    format!("\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(title) => format!("\n\\subsection*{{{}}}\n", escaped(title)),
        Block::Paragraph(lead, spans) => {
            let span = |span: &Span| match span {
                Span::Words(words) => escaped(words),
                Span::Formula(formula) => format!("${}$", breakable(formula)),
            };
            let lead = lead.as_ref().map(|lead| format!("\n\\medskip\\noindent\\textbf{{{}}} ", escaped(lead)));
            format!("{}{}\n", lead.unwrap_or_default(), spans.iter().map(span).collect::<String>())
        }
        Block::Formulas(formulas) => list(formulas.iter().map(flowing)),
        Block::Letters(entries) => list([Vec::from_iter(entries.iter().map(flowing)).join(",\\quad ")].into_iter()),
        Block::Sum(pieces) => list([flowing(&Math::Row(pieces.clone()))].into_iter()),
        Block::Inequalities(rows) if rows.is_empty() => String::new(),
        Block::Inequalities(rows) => list(rows.iter().map(|Inequality { multiplier, facts, source }| {
            let facts = Vec::from_iter(facts.iter().map(flowing)).join(" \\ times \\ ");
            format!("{} \\ times \\ {facts} \\quad\\mbox{{({})}}", factor(multiplier), escaped(source))
        })),
    }
}

/// A sweep gets a table, and one row its proofs.
pub(super) fn for_latex(rows: &[ProveRow<'_>]) -> Result<String> {
    let of_theorem = |rows: &[ProveRow<'_>]| {
        let outcome = &rows[0].outcome;
        let mut text = statement::for_latex(outcome.theorem())? + "\n";
        if rows.len() > 1 {
            text += &sweep_sheet(rows).render(Format::Latex);
            text.extend(Sweep::all(rows).iter().filter_map(least_in_words).map(|own| format!("\n{}\n", escaped(&own))));
            return Ok(text);
        }
        let verdict = format!("Verdict: {}, with scope {}.", outcome.verdict().name(), outcome.scope().name());
        let values =
            outcome.values_by_origin().into_iter().map(|(origin, values)| format!(" Values {origin}: {values}."));
        let summary =
            format!("{}{}", sentence(&outcome.to_string()), values.collect::<String>()).replace('\u{a0}', " ");
        // Paragraphs with formulas in them cannot be justified, and the fractions of two lines must not touch.
        text += "\\begingroup\\raggedright\\lineskip=4pt\\lineskiplimit=2pt\n";
        text += &block(&Block::Paragraph(Some(verdict), vec![Span::Words(summary)]));
        text.extend(paper(outcome)?.iter().map(block));
        Ok(text + "\\par\\endgroup\n")
    };
    Ok(by_theorem(rows).map(of_theorem).collect::<Result<Vec<_>>>()?.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::typeset;
    use crate::spec::Text;

    fn set(formula: &str) -> Math {
        typeset::text(&Text::standalone("test", formula)).unwrap()
    }

    #[test]
    fn only_a_long_formula_gets_brackets_that_can_break() {
        let square = |terms| flowing(&set(&format!("norm({})^2", vec!["a/7"; terms].join(" + "))));
        assert!(square(2).contains("\\left") && !square(2).contains("\\Bigl"));
        assert!(square(12).contains("\\Bigl") && !square(12).contains("\\left"));
    }

    #[test]
    fn a_multiplier_that_is_a_sum_is_bracketed() {
        assert_eq!(
            ["k + 1", "k - 1", "-k", "2*k"].map(|own| factor(&set(own)).starts_with('(')),
            [true, true, false, false]
        );
    }
}
