//! The unknowns of a free-form program, and the inequalities that bind them to the class.

use super::oracle::{Ledger, Oracle, Query};
use super::{Class, Layout};
use crate::exact::Real;
use crate::formula::Function;
use crate::graph::{Graph, Objective, Value};
use crate::random::Random;
use crate::refute::Search;
use crate::theorem::Domain;

/// The symbols' values while a program is written.
pub(super) struct Values {
    pub all: Vec<Option<Value>>,
    pub counts: Vec<(usize, u64)>,
    pub length: f64,
    pub height: f64,
}

pub(super) fn formula(graph: &mut Graph, text: &str, arguments: &[(&str, &Value)]) -> Value {
    let (names, values): (Vec<&str>, Vec<&Value>) = arguments.iter().copied().unzip();
    Function::builtin(&names, text).apply(graph, &values)
}

impl Values {
    /// Fixes one constant that scales values and one that scales lengths, unless the user has, and frees the rest.
    pub fn choose(search: &Search<'_>, class: &Class, layout: &Layout, graph: &mut Graph, ledger: &mut Ledger) -> Self {
        let (theorem, mut random) = (search.theorem, Random::new(layout.seed, 0));
        let mut all: Vec<Option<Value>> = vec![None; theorem.symbols.len()];
        search.fixed.iter().for_each(|(symbol, value)| all[*symbol] = Some(value.iter().collect()));
        let mut pin = |symbol: Option<usize>| {
            let free = Real::from_f64(random.choose(&[1.0, 1.0, 1.0, 0.125, 8.0])).into();
            Some(all[symbol?].get_or_insert(free).number()?.to_f64())
        };
        let (smoothness, radius) = (pin(class.smoothness.first().copied()), pin(class.radius));
        let steepness = pin(class.steepness.first().copied().filter(|_| smoothness.is_none()));
        let gap = pin(class.gap.filter(|_| radius.is_none()));
        let length = radius
            .or(gap.map(|gap| smoothness.map_or(gap / steepness.unwrap_or(1.0), |most| (gap / most).sqrt())))
            .filter(|length| length.is_normal())
            .unwrap_or(1.0);
        let height = smoothness.map_or(steepness.unwrap_or(1.0) * length, |most| most * length * length);
        let mut counts = Vec::new();
        for (index, symbol) in theorem.symbols.iter().enumerate() {
            let mut free = |text: &str, scale: f64, len| {
                let unknown = ledger.unknown(graph, len, 1.0);
                formula(graph, text, &[("z", &unknown), ("scale", &Real::from_f64(scale).into())])
            };
            let shared = [&class.smoothness, &class.modulus, &class.steepness, &class.deviation]
                .into_iter()
                .find(|group| group.contains(&index))
                .and_then(|group| group.iter().find_map(|&own| all[own].clone()));
            all[index] = Some(match symbol.domain {
                _ if symbol.fixed => continue,
                _ if all[index].is_some() || (layout.defaults && theorem.program.defaults[index].is_some()) => continue,
                _ if shared.is_some() => shared.unwrap_or(Value::whole(1)),
                _ if class.modulus.contains(&index) => free("scale/(1 + exp(2*z))", height / length / length, 1),
                _ if class.gap == Some(index) => free("scale*exp(z)", height, 1),
                _ if class.steepness.contains(&index) => free("scale*exp(z)", height / length, 1),
                _ if class.deviation.contains(&index) && layout.is_noisy => free("scale*exp(2*z)", height / length, 1),
                _ if class.spread == Some(index) && layout.components > 1 => {
                    free("scale^2*exp(2*z)", height / length, 1)
                }
                Domain::CountFromOne => Value::whole(layout.components),
                Domain::Share | Domain::UnitInterval => Value::whole(1),
                Domain::Moment => Value::whole(2),
                _ if symbol.is_constant() => Value::whole(0),
                Domain::Count => {
                    counts.push((index, if symbol.name == "T" { layout.steps } else { random.below(5) as u64 }));
                    Value::whole(counts[counts.len() - 1].1)
                }
                Domain::Fraction => free("1/(1 + exp(2*z))", 1.0, 1),
                Domain::Vector => free("scale*z", length, layout.dimension),
                Domain::Real => free("z", 1.0, 1),
                Domain::Positive | Domain::Nonnegative => free("exp(2*z)", 1.0, 1),
            });
        }
        Self { all, counts, length, height }
    }

    /// The value that the symbols of one part share.
    pub fn of(&self, part: &[usize]) -> Option<Value> {
        self.all[*part.first()?].clone()
    }

    /// The least curvature, and the greatest if there is one.
    pub fn curvature(&self, class: &Class, graph: &mut Graph) -> Vec<Value> {
        let bend = class.bend.map(|bend| Real::from_f64(bend * self.height / self.length / self.length).into());
        let most = self.of(&class.smoothness).or(bend);
        let negated = most.as_ref().filter(|_| !class.convex).map(|most| graph.sub(&Value::whole(0), most));
        [self.of(&class.modulus).or(negated).unwrap_or(Value::whole(0))].into_iter().chain(most).collect()
    }
}

/// The inequalities that make the answers those of a function in the class, in units of the typical value.
/// `opening` is f at the start.
pub(super) fn interpolation(
    graph: &mut Graph,
    class: &Class,
    values: &Values,
    oracle: &Oracle,
    opening: &Value,
    curvature: &[Value],
) -> Vec<Value> {
    let mut queries = oracle.ledger().queries.clone();
    let at_the_minimizer =
        Vec::from_iter((0..oracle.components()).map(|component| oracle.at_the_minimizer(graph, component)));
    let (given, unit) =
        (|symbol: Option<usize>| values.all[symbol?].clone(), Value::from(Real::from_f64(values.height)));
    let mut constraints = Vec::new();
    for Query { gradient, value, .. } in &queries {
        let floored = (class.gap.is_some() || class.has_minimizer) && !class.convex;
        constraints.extend(floored.then(|| {
            formula(
                graph,
                "(norm(g)^2/(2*L) - v)/unit",
                &[("g", gradient), ("v", value), ("L", &curvature[1]), ("unit", &unit)],
            )
        }));
    }
    if let Some(most) = values.of(&class.steepness) {
        let gradients = queries.iter().chain(&at_the_minimizer).map(|query| &query.gradient);
        constraints.extend(gradients.map(|own| formula(graph, "norm(g)^2/most^2 - 1", &[("g", own), ("most", &most)])));
    }
    if let Some(most) = given(class.spread).filter(|_| oracle.components() > 1) {
        let squares = Vec::from_iter(oracle.pulls.iter().map(|pull| graph.dot(pull, pull)));
        let squares = graph.list(&squares);
        constraints.push(formula(graph, "mean(squares)/most - 1", &[("squares", &squares), ("most", &most)]));
    }
    constraints.extend(
        given(class.radius)
            .map(|most| formula(graph, "norm(u)^2/most^2 - 1", &[("u", &oracle.start), ("most", &most)])),
    );
    constraints.extend(given(class.gap).map(|most| formula(graph, "v/most - 1", &[("v", opening), ("most", &most)])));
    queries.extend(at_the_minimizer.into_iter().filter(|_| class.has_minimizer));
    // With the least curvature taken out, the function is convex, and these are its slopes and values.
    let (tilt, bend) =
        (Function::builtin(&["g", "lo", "u"], "g - lo*u"), Function::builtin(&["v", "lo", "u"], "v - lo/2*norm(u)^2"));
    let convex = |query: &Query| {
        [(&tilt, &query.gradient), (&bend, &query.value)]
            .map(|(part, own)| part.apply(graph, &[own, &curvature[0], &query.point]))
    };
    let parts: Vec<[Value; 2]> = queries.iter().map(convex).collect();
    let softness =
        curvature.get(1).map(|most| formula(graph, "1/(2*(hi - lo))", &[("hi", most), ("lo", &curvature[0])]));
    let pair =
        Function::builtin(&["a", "b", "slope", "away", "margin", "unit"], "(b + dot(slope, away) + margin - a)/unit");
    let pairs = (0..queries.len()).flat_map(|i| (0..queries.len()).map(move |j| (i, j)));
    for (i, j) in pairs.filter(|&(i, j)| i != j && queries[i].component == queries[j].component) {
        let (away, turn) =
            (graph.sub(&queries[i].point, &queries[j].point), graph.sub(&parts[i.min(j)][0], &parts[i.max(j)][0]));
        let square = graph.dot(&turn, &turn);
        let margin = softness.as_ref().map_or(Value::whole(0), |softness| graph.mul(softness, &square));
        constraints.push(pair.apply(graph, &[&parts[i][1], &parts[j][1], &parts[j][0], &away, &margin, &unit]));
    }
    constraints
}
