//! The gradients that a method evaluates, counted from its text.

use std::collections::BTreeSet;

use crate::bounds::Setting;
use crate::exact::{Precision, Real};
use crate::formula::{Builtin, Kind, Operator, Statement, Term};

const PRECISION: Precision = Precision::bits(512);
/// The most terms that are visited, as definitions that call each other can make exponentially many.
const MOST_TERMS: usize = 100_000;

/// Evaluations of a gradient or of an operator. Where a coin decides, it is their expected number.
#[derive(Clone, Debug)]
pub(super) struct Cost {
    /// Of the whole function.
    pub full: Real,
    /// Of one component, or of one sample.
    pub single: Real,
}

impl Cost {
    fn new(full: u8, single: u8) -> Self {
        Self { full: Real::whole(full), single: Real::whole(single) }
    }

    /// This, and another so many times.
    fn and(self, other: &Self, times: &Real) -> Self {
        let sum = |own: Real, other: &Real| own.plus(&other.times(times, PRECISION), PRECISION);
        Self { full: sum(self.full, &other.full), single: sum(self.single, &other.single) }
    }

    fn is_zero(&self) -> bool {
        self.full.is(0) && self.single.is(0)
    }

    /// That of the start and of so many steps. None if the method takes implicit steps or second derivatives, or if the
    /// count depends on the run. `samples_all` says that a sample is the whole gradient with noise.
    pub fn of_run(setting: &Setting<'_>, steps: &Real, samples_all: bool) -> Option<Self> {
        let count = |statements| Counter { setting, samples_all, known: Vec::new(), visits: 0 }.block(statements);
        let program = &setting.theorem.program;
        Some(count(&program.init)?.and(&count(&program.step)?, steps))
    }
}

struct Counter<'a> {
    setting: &'a Setting<'a>,
    samples_all: bool,
    /// The calls that are already made, which a program would not make again, with the variables that they use.
    known: Vec<(String, BTreeSet<usize>)>,
    visits: usize,
}

impl Counter<'_> {
    fn number(&self, term: &Term) -> Option<Real> {
        let is_known = !term.has_bound_names() && self.setting.determines(term);
        is_known.then(|| self.setting.evaluate(term, PRECISION).ok())?
    }

    /// A cost for each value of a counter.
    fn repeated(&self, cost: Cost, first: &Term, last: &Term) -> Option<Cost> {
        if cost.is_zero() {
            return Some(cost);
        }
        let first = if std::ptr::eq(first, last) { Real::whole(1) } else { self.number(first)? };
        let count = self.number(last)?.minus(&first, PRECISION).plus(&Real::whole(1), PRECISION);
        Some(Cost::new(0, 0).and(&cost, &Some(count).filter(Real::surely_positive).unwrap_or(Real::whole(0))))
    }

    fn forget(&mut self, changed: &BTreeSet<usize>) {
        self.known.retain(|(_, used)| used.is_disjoint(changed));
    }

    fn block(&mut self, statements: &[Statement]) -> Option<Cost> {
        statements.iter().try_fold(Cost::new(0, 0), |total, statement| {
            let changed = Statement::targets(std::slice::from_ref(statement));
            let cost = match statement {
                Statement::Assign { value, .. } => self.term(value)?,
                Statement::For { counter, domain, body } => {
                    self.forget(&changed.iter().copied().chain([*counter]).collect());
                    let (cost, [first, last]) = (self.block(body)?, domain.ends());
                    self.repeated(cost, first, last)?
                }
            };
            self.forget(&changed);
            Some(total.and(&cost, &Real::whole(1)))
        })
    }

    fn all(&mut self, terms: &[Term]) -> Option<Cost> {
        terms.iter().try_fold(Cost::new(0, 0), |total, term| Some(total.and(&self.term(term)?, &Real::whole(1))))
    }

    /// The chance of `bernoulli(p) == 1`.
    fn chance(&self, condition: &Term) -> Option<Real> {
        let [coin, side] = &condition.args[..] else { return None };
        let is_a_coin =
            condition.kind == Kind::Infix(Operator::Equal) && coin.kind == Kind::Builtin(Builtin::Bernoulli);
        (is_a_coin && side.kind == Kind::Number(1.into())).then(|| self.number(&coin.args[0]))?
    }

    /// Whether this is the first time that a call is made at this point.
    fn is_new(&mut self, call: &Term) -> bool {
        let (uses, text) = (self.setting.theorem.program.uses(call), call.source().replace(' ', ""));
        let is_new = uses.is_random() || call.has_bound_names() || !self.known.iter().any(|(own, _)| *own == text);
        self.known.extend(is_new.then_some((text, uses.variables)));
        is_new
    }

    fn term(&mut self, term: &Term) -> Option<Cost> {
        self.visits = Some(self.visits + 1).filter(|visits| *visits <= MOST_TERMS)?;
        let own = match (&term.kind, &term.args[..]) {
            (Kind::Builtin(Builtin::If), [condition, yes, no]) => {
                let (test, yes, no) = (self.term(condition)?, self.term(yes)?, self.term(no)?);
                let chance = if yes.is_zero() && no.is_zero() { Real::whole(0) } else { self.chance(condition)? };
                return Some(test.and(&yes, &chance).and(&no, &Real::whole(1).minus(&chance, PRECISION)));
            }
            (Kind::Reduce(_), [body, first, last]) => {
                let cost = self.term(body)?;
                return self.repeated(cost, first, last);
            }
            (Kind::Builtin(Builtin::Gradient | Builtin::Operator) | Kind::Define(_), _) if !self.is_new(term) => {
                return Some(Cost::new(0, 0));
            }
            (Kind::Builtin(Builtin::Gradient | Builtin::Operator), [_]) => Cost::new(1, 0),
            (Kind::Builtin(Builtin::Sample), _) if self.samples_all => Cost::new(1, 0),
            (Kind::Builtin(Builtin::Gradient | Builtin::Operator | Builtin::Sample | Builtin::WorkerSample), _) => {
                Cost::new(0, 1)
            }
            (Kind::Builtin(Builtin::ProxF | Builtin::Resolvent), _) => return None,
            (Kind::Builtin(Builtin::Hessian | Builtin::Curvature | Builtin::LeastCurvature), _) => return None,
            (&Kind::Define(index), _) => match &self.setting.theorem.program.defines[index] {
                define if !define.uses.needs_problem() => Cost::new(0, 0),
                define if define.recursive => return None,
                define => self.term(&define.body)?,
            },
            _ => Cost::new(0, 0),
        };
        Some(own.and(&self.all(&term.args)?, &Real::whole(1)))
    }
}
