//! Draws an error with the line that caused it.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::Style;
use super::terminal::printable;
use crate::error::{Error, Place};

/// Users' text in a message is cut to this many characters.
const MAX_MESSAGE: usize = 600;
/// A longer line is named but not quoted, since laying it out takes seconds.
const MAX_QUOTED: usize = 200_000;

fn shortened(text: &str) -> String {
    let text = printable(text);
    if text.len() > MAX_MESSAGE { format!("{}...", &text[..text.floor_char_boundary(MAX_MESSAGE)]) } else { text }
}

fn quotation(place: &Place) -> Element<'_> {
    let Place { source, span } = place;
    let start = source.text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let end = source.text[span.start..].find(['\r', '\n']).map_or(source.text.len(), |length| span.start + length);
    if end - start > MAX_QUOTED {
        return Origin::path(printable(&source.name)).line(place.line()).into();
    }
    let mark = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
    Snippet::source(&source.text[start..end])
        .line_start(place.line())
        .path(printable(&source.name))
        .annotation(mark)
        .into()
}

pub(crate) fn diagnostic(error: &Error, style: Style) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(shortened(error.message())));
    group = group.elements(error.place().map(quotation));
    if let Some(help) = error.help() {
        group = group.element(Level::HELP.message(shortened(help)));
    }
    let renderer = if style.colour { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(style.width.max(100)).render(&[group])
}
