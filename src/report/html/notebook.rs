//! Theorems as a piece of HTML, for a notebook to show in its own style.

use maud::html;

use super::page::text;
use super::statement::statement;
use crate::error::Result;
use crate::theorem::Theorem;

const STYLE: &str = ".boundcheck { max-width: 56rem; } .boundcheck math { font-size: 1.15em; } \
    .boundcheck mtd { text-align: left; } .boundcheck .aside { opacity: .7; } \
    .boundcheck .formula { padding: .35rem 0 .35rem 1.5rem; overflow-x: auto; overflow-y: hidden; } \
    .boundcheck .statement { padding: .2rem 1rem; border-left: 3px solid #999; }";

pub(crate) fn statements_in_html(theorems: &[Theorem]) -> Result<String> {
    let piece = html! {
        style { (STYLE) }
        // The further classes keep MathJax from reading a `$` in users' text as the start of a formula.
        div.boundcheck.tex2jax_ignore.mathjax_ignore {
            @for theorem in theorems {
                h2 { (text(theorem.id())) @if let Some(title) = &theorem.spec.title { ": " (text(title)) } }
                (statement(theorem)?)
            }
        }
    };
    Ok(piece.into_string())
}
