//! Writes out a run and its target, in the unknowns of a program.

use super::unknowns::formula;
use super::{Layout, MAX_STEPS};
use crate::exact::{Binary, Real};
use crate::formula::{ITERATE, Term};
use crate::graph::{Graph, Lowering, Value};
use crate::instance::Target;
use crate::random::Random;
use crate::theorem::{Holds, Reduction, Theorem};

/// The choices that are drawn for the one outcome on which a line is read.
const CHOICES: usize = 64;

/// The measures that count on one outcome, and its bound.
type Run = (Vec<Value>, Value);

/// The larger side of the target, and the values whose least is its smaller side.
pub(super) struct Goal {
    pub large: Value,
    pub smalls: Vec<Value>,
}

pub(super) struct Writer<'a> {
    pub theorem: &'a Theorem,
    pub layout: &'a Layout,
    /// Each must be negative.
    pub constraints: Vec<Value>,
}

fn reduced(graph: &mut Graph, reduction: Reduction, measures: &[Value]) -> Option<Value> {
    let binary = match reduction {
        Reduction::Min => Binary::Min,
        Reduction::Max => Binary::Max,
        Reduction::Mean | Reduction::Sum | Reduction::At => Binary::Add,
    };
    let total = measures.iter().cloned().reduce(|total, next| graph.binary(binary, &total, &next))?;
    Some(if reduction == Reduction::Mean { graph.div(&total, &Value::whole(measures.len())) } else { total })
}

impl Writer<'_> {
    /// Makes a constraint of a condition at the present state. None if it is known to fail.
    pub fn require(&mut self, lowering: &mut Lowering<'_>, condition: &Term) -> Option<()> {
        let sides = lowering.sides(condition).ok()?;
        if let Some(holds) = sides.holds.number().and_then(Real::truth) {
            return holds.then_some(());
        }
        let arguments = [("a", &sides.small), ("b", &sides.large), ("excused", &sides.excused)];
        let excess =
            formula(lowering.graph, "if(excused > 0 or b == 1/0, -1, (a - b)/(abs(a) + abs(b) + 1e-3))", &arguments);
        // No margin could be kept between two sides that are one formula.
        if sides.small != sides.large
            && !sides.large.number().is_some_and(Real::is_infinite)
            && !self.constraints.contains(&excess)
        {
            self.constraints.push(excess);
        }
        Some(())
    }

    /// Requires the inequalities under `assume` at the present state. Those of a lemma are among its conditions.
    fn assume(&mut self, lowering: &mut Lowering<'_>) -> Option<()> {
        let theorem = self.theorem;
        theorem.own_inequalities().filter(|_| !theorem.is_lemma()).try_for_each(|own| self.require(lowering, own))
    }

    /// The same wherever else f is evaluated, as far as they speak of the point alone.
    pub fn assume_at(&mut self, lowering: &mut Lowering<'_>, point: Value) {
        lowering.state.set(ITERATE, point);
        _ = lowering.on_one_outcome(Vec::new(), |lowering| self.assume(lowering));
    }

    /// The first and the last step that the claim speaks of.
    fn range(&mut self, lowering: &mut Lowering<'_>) -> Option<(u64, u64)> {
        let (Some(over), steps) = (&self.theorem.claim.over, self.layout.steps) else { return Some((0, 0)) };
        let mut step = |term| lowering.number(term).ok()?.integer()?.to_u64().filter(|step| *step <= 2 * MAX_STEPS);
        let (first, last) = (step(&over.first).unwrap_or(steps), step(&over.last));
        if last.is_none() && self.layout.target == Target::Claim {
            // The number of steps depends on the unknowns, so they must keep it within the steps written out.
            let mut unrounded = lowering.unrounded();
            let count = unrounded.term(&over.last).ok()?;
            self.constraints.push(unrounded.graph.sub(&count, &Value::whole(steps)));
        }
        Some((first, last.unwrap_or(steps)))
    }

    /// Runs the method to its last step, and calls `visit` at each state.
    fn walk(
        &mut self,
        lowering: &mut Lowering<'_>,
        last: u64,
        mut visit: impl FnMut(&mut Lowering<'_>, u64) -> Option<()>,
    ) -> Option<()> {
        lowering.init().ok()?;
        for step in 0..=last {
            self.assume(lowering)?;
            visit(lowering, step)?;
            if step < last {
                lowering.advance().ok()?;
            }
        }
        Some(())
    }

    /// A line at the last step or at the one before, on one outcome.
    fn line(&mut self, lowering: &mut Lowering<'_>, line: &Term, (first, last): (u64, u64)) -> Option<Goal> {
        let (theorem, mut random) = (self.theorem, Random::new(self.layout.seed, 2));
        let (at, choices) =
            (last.saturating_sub(random.below(2) as u64), (0..CHOICES).map(|_| random.below(720)).collect());
        let (mut sides, mut earlier) = (None, Vec::new());
        let visit = |lowering: &mut Lowering<'_>, step: u64| {
            if step == at {
                sides = Some(lowering.sides(line).ok()?);
            } else if let Some(bound) =
                theorem.claim.bound.as_ref().filter(|_| theorem.counts_steps() && (first..at).contains(&step))
            {
                // A run that stops at the bound must not meet it before the step in question.
                let [bound, measure] = [lowering.term(bound).ok()?, lowering.term(&theorem.claim.measure).ok()?];
                earlier.push(formula(
                    lowering.graph,
                    "(log(bound) - log(measure))/10",
                    &[("bound", &bound), ("measure", &measure)],
                ));
            }
            Some(())
        };
        lowering.on_one_outcome(choices, |lowering| self.walk(lowering, last, visit))?;
        self.constraints.extend(earlier);
        sides.map(|sides| Goal { large: sides.large, smalls: vec![sides.small] })
    }

    fn claim(&mut self, lowering: &mut Lowering<'_>, (first, last): (u64, u64)) -> Option<Goal> {
        let claim = &self.theorem.claim;
        let mut runs = lowering.on_each_outcome(|lowering| {
            let mut measures = Vec::new();
            self.walk(lowering, last, |lowering, step| {
                measures.extend((step >= first).then(|| lowering.term(&claim.measure)).transpose().ok()?);
                Some(())
            })?;
            Some((measures, lowering.term(claim.bound.as_ref()?).ok()?))
        })?;
        let (graph, reduction) =
            (&mut *lowering.graph, claim.over.as_ref().map_or(Reduction::At, |over| over.reduction));
        let mean = |graph: &mut Graph, of: &dyn Fn(&mut Graph, &Run) -> Option<Value>| {
            let shares =
                runs.iter().map(|(weight, run)| Some((weight.clone(), of(graph, run)?))).collect::<Option<Vec<_>>>()?;
            Some(graph.weighted_sum(shares))
        };
        let (measures, large) = match claim.holds {
            Holds::WithProbability(_) if runs.len() > 1 => return None,
            Holds::InExpectation if runs.len() > 1 => {
                let small = mean(graph, &|graph, (measures, _)| reduced(graph, reduction, measures))?;
                return Some(Goal { large: mean(graph, &|_, (_, bound)| Some(bound.clone()))?, smalls: vec![small] });
            }
            Holds::AtEachStep => {
                let at = |step: usize| mean(graph, &|_, (measures, _)| Some(measures[step].clone()));
                (
                    (0..runs[0].1.0.len()).map(at).collect::<Option<_>>()?,
                    mean(graph, &|_, (_, bound)| Some(bound.clone()))?,
                )
            }
            _ => runs.swap_remove(Random::new(self.layout.seed, 2).below(runs.len())).1,
        };
        let smalls = if reduction == Reduction::Min { measures } else { vec![reduced(graph, reduction, &measures)?] };
        (!smalls.is_empty()).then_some(Goal { large, smalls })
    }

    pub fn goal(&mut self, lowering: &mut Lowering<'_>) -> Option<Goal> {
        let (theorem, range) = (self.theorem, self.range(lowering)?);
        match self.layout.target {
            Target::Claim => self.claim(lowering, range),
            Target::Line(index) => self.line(lowering, &theorem.proof[index].1, range),
        }
    }
}
