//! Assumes what a theorem assumes, and supposes that its claim or one of its lines is false.

use super::algebra::Polynomial;
use super::duties::{MOST_STEPS, Plan, Stage, Target};
use super::induction::Invariants;
use super::ledger::{Fact, Relation, Source};
use super::lift::{self, Lifted, Lifter, Refusal, Stop, Value, refuse};
use crate::exact::Real;
use crate::formula::{Builtin, Domain, ITERATE, Kind, Operator, Statement, Term};
use crate::theorem::{Holds, Reduction};

/// The arguments and the counters that a formula can name.
type Scope<'a, 'b> = &'b [lift::Argument<'a>];

impl<'a> Lifter<'a> {
    /// Tries to note a hypothesis. One that cannot be put in symbols is left out, which only makes a proof harder.
    pub fn attempt(&mut self, note: impl FnOnce(&mut Self) -> Lifted<()>) -> Lifted<()> {
        let result = note(self);
        (self.now, self.allows_means) = (0, false);
        match result {
            Err(Stop::Absurd) => result,
            _ => Ok(()),
        }
    }

    /// What `guard or ..` asserts, with the arguments that are in scope there. None if a guard is true.
    fn past_the_guards<'b>(
        &mut self,
        term: &'a Term,
        bound: Scope<'a, 'b>,
    ) -> Lifted<Option<(&'a Term, Scope<'a, 'b>)>> {
        match term.kind {
            Kind::Define(index) if term.args.is_empty() => {
                self.past_the_guards(&self.theorem.program.defines[index].body, &[])
            }
            Kind::Infix(Operator::Or) if self.truth(&term.args[0], bound)? => Ok(None),
            Kind::Infix(Operator::Or) => self.past_the_guards(&term.args[1], bound),
            _ => Ok(Some((term, bound))),
        }
    }

    /// Notes a condition that holds for every outcome.
    pub fn assume(&mut self, source: Source, term: &'a Term, bound: Scope<'a, '_>) -> Lifted<()> {
        let Some((rest, bound)) = self.past_the_guards(term, bound)? else { return Ok(()) };
        match rest.kind {
            Kind::Infix(Operator::And) => rest.args.iter().try_for_each(|part| self.assume(source, part, bound)),
            Kind::Infix(operator) if operator.compares() => {
                let fact = self.comparison(rest, bound, self.allows_means.then(|| self.draws_at[0] + 1))?;
                self.ledger.learn_a_sign(&fact);
                self.ledger.know(source, fact);
                self.is_possible()
            }
            _ => self.truth(rest, bound)?.then_some(()).ok_or(Stop::Absurd),
        }
    }

    /// Supposes that a condition is false.
    pub fn deny(&mut self, term: &'a Term, bound: Scope<'a, '_>, mean: Option<u32>) -> Lifted<()> {
        let (rest, bound) = self.past_the_guards(term, bound)?.ok_or(Stop::Absurd)?;
        match rest.kind {
            Kind::Infix(operator) if operator.compares() => {
                let mut fact = self.comparison(rest, bound, mean)?;
                if fact.relation == Relation::Equal && self.branch() {
                    fact.polynomial = -&fact.polynomial;
                }
                self.contradict(fact)
            }
            _ if mean.is_some() => refuse(rest, "is no inequality"),
            _ => (!self.truth(rest, bound)?).then_some(()).ok_or(Stop::Absurd),
        }
    }

    fn contradict(&mut self, fact: Fact) -> Lifted<()> {
        // A mean that was simplified by what is true of one outcome means nothing, and `Average` will refuse it.
        if self.ledger.is_evident(&fact) && (fact.mean.is_none() || !self.ledger.is_of_one_outcome) {
            return Err(Stop::Absurd);
        }
        self.ledger.suppose(Source::Contrary, fact.negated());
        Ok(())
    }

    pub fn assume_the_conditions(&mut self) -> Lifted<()> {
        let theorem = self.theorem;
        theorem
            .conditions
            .iter()
            .try_for_each(|term| self.attempt(|this| this.assume(Source::Condition, term, &[])))?;
        let steps = theorem.symbols.iter().position(|symbol| symbol.name == "T" && symbol.domain.is_whole());
        if let Some(Some(Value::Number(steps))) = steps.filter(|_| self.order.is_some()).map(|own| &self.symbols[own]) {
            self.ledger.know(Source::Condition, Fact::surely(steps - &Polynomial::whole(2), Relation::AtLeast));
        }
        Ok(())
    }

    /// Notes that the state is an iterate, at which the assumptions about iterates hold, and the lines that are proved.
    pub fn assume_at_an_iterate(&mut self, lines: &[usize]) -> Lifted<()> {
        let (theorem, program) = (self.theorem, &self.theorem.program);
        if let Some(Value::Vector(iterate)) = &self.path[0][ITERATE] {
            self.world.iterates.push((iterate.clone(), None));
        }
        for term in theorem.own_inequalities().filter(|term| program.is_fixed(term)) {
            self.attempt(|this| this.assume(Source::Assumption, term, &[]))?;
        }
        for (_, line) in lines.iter().map(|&line| &theorem.proof[line]) {
            self.attempt(|this| this.begin_a_line(line).and_then(|()| this.assume(Source::Line, line, &[])))?;
        }
        Ok(())
    }

    fn begin_a_line(&mut self, line: &'a Term) -> Lifted<()> {
        let program = &self.theorem.program;
        self.allows_means = program.uses(line).has(Builtin::Expectation);
        if self.allows_means && !program.averages(line) {
            return refuse(line, "is not linear in its means");
        }
        self.begin(line)
    }

    /// Supposes that a line is false at the state, which is given.
    pub fn deny_the_line(&mut self, line: usize, lines: &[usize]) -> Lifted<bool> {
        let line = &self.theorem.proof[line].1;
        self.needs_means = self.theorem.program.uses(line).has(Builtin::Expectation);
        self.assume_at_an_iterate(lines)?;
        self.begin_a_line(line)?;
        self.deny(line, &[], self.needs_means.then(|| self.draws_at[0] + 1)).map(|()| false)
    }

    /// Markov's inequality needs a measure that is not negative.
    pub fn measure(&mut self) -> Lifted<Value> {
        let claim = &self.theorem.claim;
        let measure = self.term(&claim.measure, &[])?;
        if matches!(claim.holds, Holds::WithProbability(_)) {
            let number = self.as_number(measure.clone(), &claim.measure)?;
            self.require(number, Relation::AtLeast, &claim.measure)?;
        }
        Ok(measure)
    }

    /// What the measure must be at most: on every run, or else in the mean. By Markov's inequality, a mean of at most
    /// (1 - p) times the bound meets it with probability p.
    pub fn bound(&mut self, target: &Target) -> Lifted<Value> {
        let claim = &self.theorem.claim;
        let (bound, term) = match (target, &claim.bound) {
            (Target::Below(bound), _) => (Value::Number(Real::from(bound).into()), &claim.measure),
            (_, Some(term)) => (self.term(term, &[])?, term),
            _ => return Err(Stop::Refused(Refusal::Plan("the claim has no bound"))),
        };
        let Holds::WithProbability(probability) = &claim.holds else { return Ok(bound) };
        if *target == Target::Claim && self.theorem.bound_depends_on_the_run() {
            return refuse(term, "depends on the run, which Markov's inequality does not allow");
        }
        let (bound, rest) = (self.as_number(bound, term)?, &Polynomial::whole(1) - &self.number(probability, &[])?);
        self.require(bound.clone(), Relation::AtLeast, term)?;
        self.require(rest.clone(), Relation::AtLeast, probability)?;
        Ok(Value::Number(&bound * &rest))
    }

    /// Supposes that each of these exceeds the bound, and says whether their squares were compared.
    pub fn deny_the_bound(&mut self, measures: Vec<Value>, bound: Value) -> Lifted<bool> {
        let (mean, mut is_squared) = (self.needs_means.then_some(1), false);
        for measure in measures {
            let polynomial;
            (polynomial, is_squared) =
                self.excess([measure, bound.clone()], mean.is_none(), &self.theorem.claim.measure)?;
            self.contradict(Fact { polynomial, relation: Relation::AtLeast, mean })?;
        }
        Ok(is_squared)
    }

    /// Sets up one stage, and supposes that it fails.
    pub fn suppose_false(&mut self, plan: &Plan, stage: Stage, invariants: &'a Invariants) -> Lifted<bool> {
        match (stage, &plan.target) {
            (Stage::Run(Some(steps)), &Target::Line(line)) => {
                self.given_draws = u32::MAX;
                self.init()?;
                (0..steps).try_for_each(|_| self.assume_at_an_iterate(&[]).and_then(|()| self.advance()))?;
                self.given_draws = self.draws;
                self.deny_the_line(line, &plan.lines)
            }
            (Stage::Run(_), _) => self.deny_a_whole_run(plan),
            _ => self.deny_a_part_of_an_induction(plan, stage, invariants),
        }
    }

    /// The least mean is at least the mean of the least, so `min` is the same in either kind of expectation.
    fn deny_a_whole_run(&mut self, plan: &Plan) -> Lifted<bool> {
        let claim = &self.theorem.claim;
        let (reduction, steps) = match &claim.over {
            Some(over) => (over.reduction, self.range([&over.first, &over.last], &[])?),
            None => (Reduction::At, 0..=0),
        };
        if *steps.end() > MOST_STEPS || steps.is_empty() {
            return Err(Stop::Refused(if steps.is_empty() { Refusal::Inadmissible } else { Refusal::TooLarge }));
        }
        // Orders are taken case by case, so a claim about their mean is proved of every one.
        let shuffles = self
            .theorem
            .program
            .step
            .iter()
            .any(|own| matches!(own, Statement::For { domain: Domain::Shuffle(_), .. }));
        self.needs_means = !claim.is_sure() && (!shuffles || claim.is_stepwise());
        self.init()?;
        let mut measures = Vec::new();
        for step in 0..=*steps.end() {
            if step > 0 {
                self.advance()?;
            }
            self.assume_at_an_iterate(&plan.lines)?;
            measures.extend(steps.contains(&step).then(|| self.measure()).transpose()?);
        }
        let bound = self.bound(&plan.target)?;
        let measures = match reduction {
            Reduction::At | Reduction::Min => measures,
            Reduction::Mean => vec![self.reduce(Builtin::Mean, measures, &claim.measure)?],
            Reduction::Sum => vec![self.reduce(Builtin::Sum, measures, &claim.measure)?],
            Reduction::Max if claim.is_sure() || claim.is_stepwise() => {
                let step = (1..measures.len()).rfind(|_| self.branch()).unwrap_or(0);
                vec![measures.swap_remove(step)]
            }
            Reduction::Max => return refuse(&claim.measure, "is maximised under a mean"),
        };
        self.deny_the_bound(measures, bound)
    }
}
