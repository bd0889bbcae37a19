//! A problem as the report describes it: in words, and by the keys that it was given.

use maud::{Markup, html};

use super::page::text;
use crate::spec::{Numbers, ProblemSpec, Text, Weights};

/// A longer list is cut short.
const MOST_ENTRIES: usize = 12;

trait Written {
    fn written(&self) -> String;
}

impl Written for Text {
    fn written(&self) -> String {
        self.to_string()
    }
}

impl Written for Numbers {
    fn written(&self) -> String {
        match self {
            Self::One(number) => number.written(),
            Self::Many(numbers) => numbers.written(),
        }
    }
}

impl Written for Weights {
    fn written(&self) -> String {
        match self {
            Self::Column(column) => column.written(),
            Self::Rows(rows) => rows.written(),
        }
    }
}

impl<T: Written> Written for Vec<T> {
    fn written(&self) -> String {
        let rest = (self.len() > MOST_ENTRIES).then(|| format!("and {} more", self.len() - MOST_ENTRIES));
        format!("[{}]", self.iter().take(MOST_ENTRIES).map(T::written).chain(rest).collect::<Vec<_>>().join(", "))
    }
}

/// `key: value` for each of these fields that is given.
macro_rules! given {
    ($spec:expr, $($key:ident),*) => {
        [$($spec.$key.as_ref().map(|value| format!("{}: {}", stringify!($key), value.written()))),*]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    };
}

fn in_words(spec: &ProblemSpec) -> &'static str {
    match &*spec.family {
        "separable" => "the mean of sums of a shape of each coordinate, one sum for each row of weights",
        "quadratic" => "the mean of quadratics, one for each matrix",
        "max-affine" => "the largest of some affine functions",
        "piecewise" => "a function of one variable whose slope is linear between knots",
        "interpolated" if spec.operator.is_some() => "one with given images at given points",
        "interpolated" => "a function with given values and gradients at given points",
        "data" => "the mean loss of a linear model on a data set",
        "linear-operator" => "the mean of affine maps, one for each matrix",
        "finite-sum" => "the mean of its components",
        _ => "given by a formula",
    }
}

/// Keys that follow others.
fn after(keys: &str) -> Markup {
    html! { @if !keys.is_empty() { ", " (text(keys)) } }
}

impl Written for ProblemSpec {
    fn written(&self) -> String {
        format!("{{family: {}, {}}}", self.family, keys(self))
    }
}

fn keys(spec: &ProblemSpec) -> String {
    given!(
        spec,
        components,
        shape,
        weights,
        matrices,
        centers,
        slopes,
        offsets,
        xstar,
        knots,
        tails,
        points,
        gradients,
        values,
        curvature,
        fstar,
        operator,
        constant,
        images,
        file,
        loss,
        label,
        drop,
        keep,
        keep_labels,
        keep_totals,
        batch,
        standardize,
        f,
        ridge,
        shift,
        offset,
        x0,
        dim
    )
}

pub(super) fn problem(spec: &ProblemSpec) -> Markup {
    html! { p {
        @if &*spec.family == "linear-operator" || spec.operator.is_some() { "Here the operator is " } @else { "Here f is " }
        (in_words(spec)) ", with " code { (text(&keys(spec))) } "."
        @if let Some(noise) = &spec.noise {
            " Stochastic gradients have " (text(&noise.kind)) " noise, with "
            code { (text(&given!(noise, sigma, scale, direction, q, nu, k, p))) } "."
        }
        @if let Some(own) = &spec.regularizer {
            " The regularizer has " code { (text(&format!("kind: {}", own.kind))) (after(&given!(own, weight, radius, low, high, points, gradients, values))) } "."
        }
        @if let Some(own) = &spec.compressor {
            " The compressor has " code { (text(&format!("kind: {}", own.kind))) (after(&given!(own, k, p))) } "."
        }
        @if let Some(own) = &spec.network {
            " The network has " code { (text(&format!("kind: {}", own.kind))) (after(&given!(own, weights, lazy))) } "."
        }
    } }
}
