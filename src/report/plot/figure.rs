//! The panels of a command, as one image or as images within a report.

use maud::{Markup, html};

use super::draw::sheet;
use super::panel::Panel;
use crate::theorem::Theorem;

pub(crate) struct Figure<'a> {
    pub(super) panels: Vec<TheoremPanel<'a>>,
    /// The panels that there was no room for.
    pub left_out: usize,
}

pub(super) struct TheoremPanel<'a> {
    pub theorem: &'a Theorem,
    pub panel: Panel,
}

impl Figure<'_> {
    pub fn is_empty(&self) -> bool {
        self.panels.is_empty()
    }

    /// The whole figure as a file: one column for one panel, and else two, as wide as a page.
    pub fn svg(&self) -> String {
        sheet(&self.panels.iter().map(|own| &own.panel).collect::<Vec<_>>(), 2).into_string() + "\n"
    }

    /// A theorem's panels, each as an image of its own within a page.
    pub(in crate::report) fn of(&self, theorem: &Theorem) -> Markup {
        let panels = self.panels.iter().filter(|own| std::ptr::eq(own.theorem, theorem));
        html! { div.plots { @for own in panels { (sheet(&[&own.panel], 1)) } } }
    }
}
