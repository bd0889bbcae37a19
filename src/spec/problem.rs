//! The keys of a problem. Their comments are the descriptions in the JSON Schema.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;

use super::fields::{Entries, FromNode, check_format, keys};
use super::{Node, Text, read_file};
use crate::error::Result;

keys! {
    /// A function to minimize or an operator, a start, and how its gradient is sampled.
    struct ProblemSpec {
        /// The version of the file format: 1.
        format: Option<Text>,
        /// `separable`, `quadratic`, `max-affine`, `piecewise`, `interpolated`, `data`, `formula`, `linear-operator` or
        /// `finite-sum`.
        family: Text,
        /// The start: a list, or one number for every coordinate.
        x0: Option<Numbers>,
        /// The dimension, where no list shows it.
        dim: Option<Text>,
        /// What `sample` adds to the gradient. Without it, `sample` draws a component.
        noise: Option<NoiseSpec>,
        /// A term that is added to the objective, or a set that holds it.
        regularizer: Option<RegularizerSpec>,
        /// Adds this times norm(x)^2/2 to every component of f.
        ridge: Option<Text>,
        /// What `compress` does. Without it, nothing is lost.
        compressor: Option<CompressorSpec>,
        /// How `mix` links the components. Without it, `mix` takes their mean.
        network: Option<NetworkSpec>,
        /// Moves the function: f(x - shift).
        shift: Option<Numbers>,
        /// A number added to the function.
        offset: Option<Text>,
        /// separable: the function of each coordinate.
        shape: Option<Text>,
        /// separable: a row of positive weights for each component. data: the column of sample weights.
        weights: Option<Weights>,
        /// quadratic: a positive semidefinite matrix for each component. linear-operator: any square ones.
        matrices: Option<Vec<Vec<Vec<Text>>>>,
        /// quadratic, linear-operator: the center of each component.
        centers: Option<Vec<Numbers>>,
        /// max-affine: a row for each piece. piecewise: the derivative at each knot.
        slopes: Option<Vec<Numbers>>,
        /// max-affine: each piece's value at zero.
        offsets: Option<Vec<Text>>,
        /// max-affine: a minimizer, which is checked.
        xstar: Option<Numbers>,
        /// piecewise: increasing points, between which the derivative is linear.
        knots: Option<Vec<Text>>,
        /// piecewise: the derivative beyond the knots, `constant` (the default) or `linear`.
        tails: Option<Text>,
        /// interpolated: the points at which the function or the operator is given.
        points: Option<Vec<Numbers>>,
        /// interpolated: the gradient at each point.
        gradients: Option<Vec<Numbers>>,
        /// interpolated: the value at each point.
        values: Option<Vec<Text>>,
        /// interpolated: the range of the curvature, as `[mu]`, `[mu, L]` or `[-L, L]`.
        curvature: Option<Vec<Text>>,
        /// interpolated: a lower bound on a function that is not convex.
        fstar: Option<Text>,
        /// interpolated: for an operator, its class: `monotone`, `strongly-monotone`, `cocoercive` or `lipschitz`.
        operator: Option<Text>,
        /// interpolated: the `mu` or the `L` of the operator's class.
        constant: Option<Text>,
        /// interpolated: the operator at each point.
        images: Option<Vec<Numbers>>,
        /// finite-sum: the functions whose mean it is, each with a `family` and that family's keys.
        components: Option<Vec<ProblemSpec>>,
        /// data: a LIBSVM, ARFF or delimited file, relative to this one.
        file: Option<Text>,
        /// data: `logistic`, `least-squares`, `sigmoid`, `cauchy` or `poisson`.
        loss: Option<Text>,
        /// data: the name or number of the label's column, by default one named `label` or `target`, or the last.
        label: Option<Text>,
        /// data: columns to leave out, by name or number, with commas between.
        drop: Option<Text>,
        /// data: columns that are features, though they look like row numbers or vary only by rounding.
        keep: Option<Text>,
        /// data: whether two numeric labels stay as they are under a regression loss, and do not become -1 and +1.
        keep_labels: Option<Text>,
        /// data: whether rows that look like totals are data.
        keep_totals: Option<Text>,
        /// data: the rows in one component, by default 1.
        batch: Option<Text>,
        /// data: whether to give each column mean 0 and standard deviation 1.
        standardize: Option<Text>,
        /// data: whether the first row is a header, where the file leaves that in doubt.
        header: Option<Text>,
        /// data: the decimal mark, `point` or `comma`, where the file leaves it in doubt.
        decimal: Option<Text>,
        /// formula: the function, in `x`.
        f: Option<Text>,
        /// formula: declared constants such as `L`, and `fstar` and `xstar`.
        constants: Option<Entries<Numbers>>,
    }
}

keys! {
    struct NoiseSpec {
        /// `gaussian`, `two-point`, `spike`, `student`, `pareto` or `dropout`.
        kind: Text,
        /// The root of the expected squared norm.
        sigma: Option<Text>,
        /// student, pareto: a factor in place of `sigma`, which allows an infinite variance.
        scale: Option<Text>,
        /// two-point, spike, pareto: the line that the noise lies on, by default the first axis.
        direction: Option<Numbers>,
        /// spike: the probability of the large value, by default 0.01.
        q: Option<Text>,
        /// student: the degrees of freedom, by default 3.
        nu: Option<Text>,
        /// pareto: the tail index, by default 2.5.
        k: Option<Text>,
        /// dropout: the probability of returning zero.
        p: Option<Text>,
    }
}

keys! {
    struct RegularizerSpec {
        /// `l1`, `ball`, `l1-ball`, `box`, `simplex` or `interpolated`.
        kind: Text,
        /// l1: the factor of sum(abs(x)).
        weight: Option<Text>,
        /// ball, l1-ball: the radius, around zero.
        radius: Option<Text>,
        /// box: the lower ends, if it has any.
        low: Option<Numbers>,
        /// box: the upper ends, if it has any.
        high: Option<Numbers>,
        /// interpolated: the points at which it is given. Without gradients and values, the set is their convex hull.
        points: Option<Vec<Numbers>>,
        /// interpolated: a subgradient at each point.
        gradients: Option<Vec<Numbers>>,
        /// interpolated: the value at each point.
        values: Option<Vec<Text>>,
    }
}

keys! {
    struct CompressorSpec {
        /// `top-k`, `rand-k`, `sign`, `scaled-rand-k` or `dropout`.
        kind: Text,
        /// top-k, rand-k, scaled-rand-k: the number of entries that are kept.
        k: Option<Text>,
        /// dropout: the probability of sending nothing.
        p: Option<Text>,
    }
}

keys! {
    struct NetworkSpec {
        /// `ring`, `path`, `star`, `complete` or `matrix`.
        kind: Text,
        /// matrix: the rows of W.
        weights: Option<Vec<Vec<Text>>>,
        /// Whether to take (I + W)/2, which has no negative eigenvalue.
        lazy: Option<Text>,
    }
}

/// One number or a list of them.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Numbers {
    One(Text),
    Many(Vec<Text>),
}

impl Numbers {
    pub fn texts(&self) -> &[Text] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }

    /// The first number, as the place of them all.
    pub fn anchor(&self) -> &Text {
        &self.texts()[0]
    }
}

impl FromNode for Numbers {
    fn from_node(node: &Node) -> Result<Self> {
        match node {
            Node::List(anchor, items) if items.is_empty() => Err(anchor.error("this list is empty")),
            Node::List(..) => Vec::from_node(node).map(Self::Many),
            _ => Text::from_node(node).map(Self::One),
        }
    }
}

/// The rows of a separable problem, or the name or number of a column of data.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Weights {
    Column(Text),
    Rows(Vec<Vec<Text>>),
}

impl Weights {
    /// `near` is the place to blame.
    pub fn column(&self, near: &Text) -> Result<&str> {
        match self {
            Self::Column(column) => Ok(column),
            Self::Rows(_) => Err(near.error("with data, `weights` is the name or number of a column")),
        }
    }
}

impl FromNode for Weights {
    fn from_node(node: &Node) -> Result<Self> {
        match node {
            Node::Scalar(column) => Ok(Self::Column(column.clone())),
            _ => Vec::from_node(node).map(Self::Rows),
        }
    }
}

impl ProblemSpec {
    pub fn read(node: &Node) -> Result<Self> {
        check_format(node)?;
        Self::from_node(node)
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::read(&Node::parse(&path.display().to_string(), &read_file(path)?)?)
    }

    /// Where its data set lies, if it has one.
    pub fn data_path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|file| Path::new(file.origin()).parent().unwrap_or(Path::new("")).join(&**file))
    }

    /// The keys that were given and belong to one family or another.
    pub fn family_keys(&self) -> impl Iterator<Item = &'static str> {
        let given = [
            ("shape", self.shape.is_some()),
            ("weights", self.weights.is_some()),
            ("matrices", self.matrices.is_some()),
            ("centers", self.centers.is_some()),
            ("slopes", self.slopes.is_some()),
            ("offsets", self.offsets.is_some()),
            ("xstar", self.xstar.is_some()),
            ("knots", self.knots.is_some()),
            ("tails", self.tails.is_some()),
            ("points", self.points.is_some()),
            ("gradients", self.gradients.is_some()),
            ("values", self.values.is_some()),
            ("curvature", self.curvature.is_some()),
            ("fstar", self.fstar.is_some()),
            ("operator", self.operator.is_some()),
            ("constant", self.constant.is_some()),
            ("images", self.images.is_some()),
            ("components", self.components.is_some()),
            ("file", self.file.is_some()),
            ("loss", self.loss.is_some()),
            ("label", self.label.is_some()),
            ("drop", self.drop.is_some()),
            ("keep", self.keep.is_some()),
            ("keep_labels", self.keep_labels.is_some()),
            ("keep_totals", self.keep_totals.is_some()),
            ("batch", self.batch.is_some()),
            ("standardize", self.standardize.is_some()),
            ("header", self.header.is_some()),
            ("decimal", self.decimal.is_some()),
            ("f", self.f.is_some()),
            ("constants", self.constants.is_some()),
        ];
        given.into_iter().filter_map(|(key, given)| given.then_some(key))
    }
}
