//! A run as a program in its unknowns: one tape for the two sides of the target and every constraint.

use std::ops::Range;
use std::sync::Mutex;

use super::oracle::{Ledger, Oracle, Query};
use super::run::{Goal, Writer};
use super::unknowns::{Values, interpolation};
use super::{Class, Layout, MAX_STEPS};
use crate::engine::{Backend, LaneCell, Lanes, Machine, Tape};
use crate::exact::Precision;
use crate::graph::{Graph, Lowering, Objective, Value};
use crate::instance::Target;
use crate::random::{Chance, Random};
use crate::refute::Search;

const MAX_UNKNOWNS: usize = 250;

/// Where a query is found.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub component: usize,
    /// The output that is its point, which its gradient and value follow.
    pub output: usize,
    /// The place of its gradient among the unknowns.
    pub place: usize,
}

/// The outputs are the larger side, each value that the smaller side is the least of, the constraints, which must be
/// negative, and then what describes the instance.
pub(super) struct Program {
    pub tape: Tape,
    pub smalls: Range<usize>,
    pub constraints: Range<usize>,
    pub queries: Vec<Answer>,
    pub dimension: usize,
    pub length: f64,
    pub height: f64,
    /// The outputs for the start, for the range of the curvature, and for each component's gradient at the minimizer.
    pub start: usize,
    pub curvature: Range<usize>,
    pub pulls: Range<usize>,
    /// The outputs for the symbols that vary, and the values of the counts that were chosen.
    pub symbols: Vec<(usize, usize)>,
    pub counts: Vec<(usize, u64)>,
    pub is_noisy: bool,
    pub class: Class,
    pub target: Target,
}

impl Oracle {
    fn new(
        class: &Class,
        layout: &Layout,
        values: &Values,
        repeats: Vec<(usize, usize)>,
        mut ledger: Ledger,
        graph: &mut Graph,
    ) -> Self {
        let (&Values { length, height, .. }, mut total) = (values, graph.zeros(layout.dimension));
        let mut pulls = Vec::new();
        for _ in 1..layout.components {
            // Functions that are not convex are known to be least only where all of them are.
            let is_free = class.convex && class.has_minimizer && !class.shares_its_minimizer;
            pulls.push(if is_free { ledger.unknown(graph, layout.dimension, height / length) } else { total.clone() });
            total = graph.sub(&total, &pulls[pulls.len() - 1]);
        }
        pulls.push(total);
        let (start, noise) =
            (ledger.unknown(graph, layout.dimension, length), values.of(&class.deviation).filter(|_| layout.is_noisy));
        Self {
            start,
            has_minimizer: class.has_minimizer,
            pulls,
            noise,
            length,
            height,
            repeats,
            ledger: Mutex::new(ledger),
        }
    }
}

impl Program {
    /// None if the run cannot be written out or the layout breaks a condition.
    pub fn new(search: &Search<'_>, class: &Class, layout: &Layout) -> Option<Self> {
        let mut repeats = Vec::new();
        // Two formulas for one point would need the same answer, which no margin allows. They show at a random point.
        loop {
            let (program, oracle) = Self::write(search, class, layout, repeats.clone())?;
            let mut random = Random::new(layout.seed, 1);
            let outputs = program.evaluate(&Vec::from_iter((0..program.tape.input_cells).map(|_| 0.3 * random.bell())));
            let is_same = |&(later, earlier): &(usize, usize)| {
                let [a, b] = [later, earlier].map(|query| program.queries[query]);
                let mut entries = outputs[a.output].iter().zip(&outputs[b.output]);
                a.component == b.component && entries.all(|(a, b)| (a - b).abs() <= 1e-13 * program.length)
            };
            let mut pairs =
                (0..program.queries.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
            match pairs.find(is_same) {
                Some(_) if repeats.len() == MAX_STEPS as usize || search.should_stop() => return None,
                Some((later, earlier)) => repeats.push((oracle.asker(later), earlier)),
                None => return Some(program),
            }
        }
    }

    fn write(
        search: &Search<'_>,
        class: &Class,
        layout: &Layout,
        repeats: Vec<(usize, usize)>,
    ) -> Option<(Self, Oracle)> {
        let (theorem, mut graph, mut ledger) = (search.theorem, Graph::new(Precision::BASE), Ledger::default());
        let values = Values::choose(search, class, layout, &mut graph, &mut ledger);
        let (oracle, needs_problem) =
            (Oracle::new(class, layout, &values, repeats, ledger, &mut graph), theorem.needs_problem());
        let opening = needs_problem.then(|| oracle.value(&mut graph, &oracle.start, None));
        let mut lowering =
            Lowering::new(&mut graph, &theorem.program, values.all.clone(), needs_problem.then_some(&oracle as _));
        (lowering.dimension, lowering.unrolls) = (Some(layout.dimension), true);
        let mut writer = Writer { theorem, layout, constraints: Vec::new() };
        search.conditions().into_iter().try_for_each(|condition| writer.require(&mut lowering, condition))?;
        let Goal { large, smalls } = writer.goal(&mut lowering)?;
        let points = Vec::from_iter(oracle.ledger().queries.iter().map(|query| query.point.clone()));
        points.into_iter().for_each(|point| writer.assume_at(&mut lowering, point));
        if graph.outcomes(graph.innermost()) != 1.0 || oracle.ledger().unknowns() > MAX_UNKNOWNS {
            return None;
        }
        let (mut constraints, curvature) = (writer.constraints, values.curvature(class, &mut graph));
        constraints.extend(
            opening.iter().flat_map(|opening| interpolation(&mut graph, class, &values, &oracle, opening, &curvature)),
        );

        let mut outputs = vec![large];
        let mut append = |values: Vec<Value>| {
            outputs.extend_from_slice(&values);
            outputs.len() - values.len()..outputs.len()
        };
        let [smalls, constraints, curvature, pulls] =
            [smalls, constraints, curvature, oracle.pulls.clone()].map(&mut append);
        let start = append(vec![oracle.start.clone()]).start;
        let is_stated = |symbol: &usize| !search.is_fixed(*symbol) && !theorem.symbols[*symbol].domain.is_whole();
        let stated =
            (0..values.all.len()).filter(is_stated).filter_map(|symbol| Some((symbol, values.all[symbol].clone()?)));
        let symbols = stated.map(|(symbol, value)| (symbol, append(vec![value]).start)).collect();
        let ledger = oracle.ledger();
        let answer = |(Query { component, point, gradient, value }, &place): (Query, _)| Answer {
            component,
            output: append(vec![point, gradient, value]).start,
            place,
        };
        let queries = ledger.queries.iter().cloned().zip(&ledger.places).map(answer).collect();
        let tape = Tape::new(graph, &ledger.inputs, &outputs, &[]);
        drop(ledger);
        let (&Layout { dimension, is_noisy, target, .. }, Values { counts, length, height, .. }) = (layout, values);
        let class = class.clone();
        Some((
            Self {
                tape,
                smalls,
                constraints,
                queries,
                dimension,
                length,
                height,
                start,
                curvature,
                pulls,
                symbols,
                counts,
                is_noisy,
                class,
                target,
            },
            oracle,
        ))
    }

    /// Every output at one point.
    pub fn evaluate(&self, unknowns: &[f64]) -> Vec<Vec<f64>> {
        let mut machine = Machine::new(&self.tape);
        machine.evaluate(
            &unknowns.iter().map(|&value| LaneCell::splat(value)).collect::<Vec<_>>(),
            &mut Lanes::new(&Chance::Listed, 0),
        );
        (0..self.tape.outputs.len()).map(|output| machine.output(output).iter().map(|row| row.0[0]).collect()).collect()
    }

    /// The least and the greatest curvature at a point, in the units of the unknowns.
    pub fn curvature_range(&self, outputs: &[Vec<f64>]) -> (f64, Option<f64>) {
        let range: Vec<f64> = self.curvature.clone().map(|output| outputs[output][0]).collect();
        range.get(1).map_or((0.0, None), |most| ((range[0] / most).max(0.0), Some(1.0)))
    }
}
