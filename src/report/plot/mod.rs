//! Plots, drawn as SVG. A panel is as wide as a paper's column, and its layers differ by dash and shape as well as colour.

mod axis;
mod compute;
mod draw;
mod estimate;
mod figure;
mod heat;
mod lemma;
mod overlay;
mod panel;
mod picture;
mod prove;
mod refute;
mod stroke;
mod verify;

pub(crate) use compute::compute_figure;
pub(crate) use estimate::estimate_figure;
pub(crate) use figure::Figure;
pub(crate) use picture::{MAKER, Picture};
pub(crate) use prove::prove_figure;
pub(crate) use refute::refute_figure;
pub(crate) use verify::verify_figure;
