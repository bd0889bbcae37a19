//! The panels of a command, as one image or as images within a report.

use maud::{Markup, html};

use super::draw::sheet;
use super::panel::Panel;
use crate::theorem::Theorem;

pub(crate) struct Figure<'a> {
    pub(super) panels: Vec<TheoremPanel<'a>>,
    /// The panels that there was no room for.
    pub left_out: usize,
    pub(super) joint: Vec<Joint>,
}

/// A panel that shows several theorems or swept values at once.
pub(super) struct Joint {
    pub panel: Panel,
    /// The positions of the panels that it makes needless in a plot. A report keeps them, each under its theorem.
    pub replaces: Vec<usize>,
}

pub(super) struct TheoremPanel<'a> {
    pub theorem: &'a Theorem,
    pub panel: Panel,
}

impl<'a> Figure<'a> {
    pub(super) fn new(panels: impl IntoIterator<Item = TheoremPanel<'a>>, left_out: usize) -> Self {
        Self { panels: panels.into_iter().collect(), left_out, joint: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.panels.is_empty()
    }

    /// The whole figure as a file: one column for one panel, and else two, as wide as a page.
    pub fn svg(&self) -> String {
        let is_kept = |index: &usize| !self.joint.iter().any(|joint| joint.replaces.contains(index));
        let kept = (0..self.panels.len()).filter(is_kept).map(|index| &self.panels[index].panel);
        sheet(&Vec::from_iter(self.joint.iter().map(|own| &own.panel).chain(kept)), 2).into_string() + "\n"
    }

    /// The panels that belong to no one theorem, each as an image of its own within a page.
    pub(in crate::report) fn overall(&self) -> Markup {
        html! { @if !self.joint.is_empty() { div.plots { @for own in &self.joint { (sheet(&[&own.panel], 1)) } } } }
    }

    /// A theorem's panels, each as an image of its own within a page.
    pub(in crate::report) fn of(&self, theorem: &Theorem) -> Markup {
        let panels = self.panels.iter().filter(|own| std::ptr::eq(own.theorem, theorem));
        html! { div.plots { @for own in panels { (sheet(&[&own.panel], 1)) } } }
    }
}
