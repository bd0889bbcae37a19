//! The problem of a generated file, and the functions that depend on what it offers.

use super::{Grammar, Rewrite, Scope};

#[derive(Clone, Copy, Default)]
pub(super) struct Offers {
    /// Whether the functions that assumptions bring are used.
    pub is_wanted: bool,
    /// Its place among [`REGULARIZERS`].
    pub regularizer: Option<usize>,
    /// Whether it is quadratic or Huber, and so has a proximal step and known minimizers.
    pub is_simple: bool,
}

/// All but the first are bounded sets.
pub(super) const REGULARIZERS: [&str; 5] =
    ["l1, weight: 0.3", "ball, radius: 5", "l1-ball, radius: 10", "box, low: -1.3, high: 2", "simplex"];

impl Grammar {
    /// A formula with a function that needs more of the problem, or that draws, if there is one for this scope.
    pub(super) fn further(&mut self, scope: &Scope, depth: u8, is_vector: bool) -> String {
        let (Offers { regularizer, is_simple, .. }, is_a_set) = (self.offers, self.offers.regularizer > Some(0));
        let numbers: [(bool, &[&str]); 6] = [
            (true, &["W(<i>, <i>)", "norm(op(<v>, <i>))"]),
            (is_simple, &["fstar(<i>)", "inf_f"]),
            (regularizer.is_some(), &["min(reg(<v>), 7)", "reg(prox(<v>, 1))"]),
            (scope.has_tables, &["sum(mix($z, <i>))"]),
            (scope.draws, &["bernoulli(0.3)", "bernoulli($p)", "bernoulli(1)", "bernoulli(1/sqrt(2))"]),
            (scope.draws && self.random.one_in(3), &["normal()", "uniform()"]),
        ];
        let vectors: [(bool, &[&str]); 8] = [
            (true, &["op(<v>)", "topk(<v>, 1)", "topk(<v>, 2)"]),
            (is_simple, &["prox_f(<v>, 0.5)", "prox_f(<v>, abs(<n>), <i>)", "resolvent(<v>, <n>^2)"]),
            (is_simple && regularizer.is_none(), &["nearest(<v>)"]),
            (regularizer.is_some(), &["prox(4*<v>, abs(<n>))", "prox(<v>, 2)"]),
            (is_a_set, &["project(6*<v>)", "lmo(<v>)"]),
            (scope.has_tables, &["mix($z, <i>)"]),
            (scope.draws, &["compress(<v>)", "randk(<v>, 1)", "randk(<v>, 2)", "sample(<v>, <i>)"]),
            (scope.draws && self.random.one_in(3), &["x + normal(d)"]),
        ];
        let all = if is_vector { &vectors[..] } else { &numbers[..] };
        let usable =
            Vec::from_iter(all.iter().filter(|(is_usable, _)| *is_usable).flat_map(|(_, own)| own.iter().copied()));
        self.any(&usable, scope, depth)
    }

    fn list(&mut self, options: &[&str], padding: &str) -> String {
        let entries = Vec::from_iter((0..self.dimension).map(|_| self.one_of(options)));
        let pad =
            if self.rewrite == Rewrite::PadTheDimension { format!(", {padding}").repeat(4) } else { String::new() };
        format!("[{}{pad}]", entries.join(", "))
    }

    fn further_keys(&mut self) -> String {
        if !self.offers.is_wanted {
            return String::new();
        }
        let compressor =
            self.one_of(&["top-k, k: 1", "rand-k, k: 1", "scaled-rand-k, k: 1", "sign", "dropout, p: 0.25"]);
        let network = self.one_of(&["", ", network: {kind: ring}", ", network: {kind: star, lazy: true}"]);
        let regularizer =
            self.offers.regularizer.map(|kind| format!(", regularizer: {{kind: {}}}", REGULARIZERS[kind]));
        format!(", compressor: {{kind: {compressor}}}{network}{}", regularizer.unwrap_or_default())
    }

    /// The assumptions that bring the further functions. Nothing is judged on them, so they need not hold.
    pub(super) fn assumptions(&self) -> String {
        let set =
            self.offers.regularizer.map_or("", |kind| if kind == 0 { ", regularizer" } else { ", bounded-domain" });
        format!("assume: [monotone, gossip, unbiased-compressor, components-bounded-variance{set}]\n")
    }

    pub(super) fn problem(&mut self) -> String {
        let (m, start) = (self.components, self.list(&["1", "0.1", "-0.5", "2", "0.75", "-1.3"], "0"));
        let rows = Vec::from_iter((0..m).map(|_| self.list(&["1", "2", "0.5"], "1")));
        let family = match self.random.below(4) {
            0 if self.is_whole() && m == 1 && !self.offers.is_simple => {
                let f = self.one_of(&[
                    "log(sum(exp(x))) + norm(x)^2",
                    "sum(x^4) + max(x)",
                    "hypot(1, norm(x)) + sum(abs(x))",
                ]);
                format!("formula, f: '{f}', constants: {{xstar: 0}}")
            }
            1 if self.is_whole() => {
                let entry = |i: usize, j: usize, own: usize| usize::from(i == j) * (1 + own) + 1;
                let row = |own, i| Vec::from_iter((0..self.dimension).map(|j| entry(i, j, own)));
                let matrices = (0..m).map(|own| Vec::from_iter((0..self.dimension).map(|i| row(own, i))));
                format!("quadratic, matrices: {:?}, centers: [{}]", Vec::from_iter(matrices), rows.join(", "))
            }
            2 if self.is_whole() && !self.offers.is_simple => {
                let shapes = ["huber", "cauchy", "duffing"].into_iter().cycle();
                let parts = rows
                    .iter()
                    .zip(shapes)
                    .map(|(row, shape)| format!("{{family: separable, shape: {shape}, weights: [{row}]}}"));
                format!("finite-sum, components: [{}]", Vec::from_iter(parts).join(", "))
            }
            _ => {
                let shape = ["quadratic", "huber", "cauchy", "cosine", "duffing", "welsch"];
                let shape = self.one_of(&shape[..if self.offers.is_simple { 2 } else { shape.len() }]);
                format!("separable, shape: {shape}, weights: [{}]", rows.join(", "))
            }
        };
        let family = family + &self.further_keys();
        let listed = format!("two-point, sigma: 1, direction: {}", self.list(&["1", "-2"], "0"));
        let kinds = [&listed, "spike, sigma: 0.5, q: 0.2", "dropout, p: 0.3"];
        let noise = match self.random.below(6) {
            0 if self.is_whole() => self.one_of(&[
                "gaussian, sigma: 1",
                "student, sigma: 1",
                "pareto, sigma: 1",
                "student, scale: 1, nu: 1.5",
            ]),
            0..=3 => self.one_of(&kinds),
            _ => return format!("{{family: {family}, x0: {start}}}"),
        };
        format!("{{family: {family}, x0: {start}, noise: {{kind: {noise}}}}}")
    }
}
