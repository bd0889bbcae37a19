//! What the form of a line shows: how many steps it speaks of, and whether it is an average of single draws.

use std::collections::{BTreeMap, HashMap};

use super::{Builtin, Kind, Operator, Program, Term};

/// How far a term reads along a run, from wherever it is evaluated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lookahead {
    /// The depth of its `next`s.
    steps: usize,
    /// Whether it uses a name of the step outside any `next`.
    has_step_names: bool,
    /// For each argument in scope that it uses, the deepest `next` that this stands under.
    arguments: BTreeMap<usize, usize>,
}

impl Lookahead {
    fn later_by(self, steps: usize) -> Self {
        Self {
            steps: self.steps + steps,
            has_step_names: self.has_step_names && steps == 0,
            arguments: self.arguments.into_iter().map(|(position, depth)| (position, depth + steps)).collect(),
        }
    }

    fn and(mut self, other: Self) -> Self {
        for (position, depth) in other.arguments {
            self.arguments.entry(position).and_modify(|own| *own = depth.max(*own)).or_insert(depth);
        }
        Self { steps: self.steps.max(other.steps), has_step_names: self.has_step_names || other.has_step_names, ..self }
    }

    /// The last state that is read from state `now`. `of_argument` says the same of the argument at a position.
    pub fn furthest(&self, now: usize, of_argument: impl Fn(usize, usize) -> usize) -> usize {
        let arguments = self.arguments.iter().map(|(&position, depth)| of_argument(position, now + depth));
        arguments.fold((now + self.steps).max(usize::from(self.has_step_names)), usize::max)
    }
}

impl Program {
    /// What stands under an `E` takes steps of its own, and counts only if `through_means`.
    pub fn lookahead(&self, term: &Term, through_means: bool) -> Lookahead {
        self.lookahead_with(term, through_means, &mut HashMap::new())
    }

    /// The number of steps after its own state that a whole line speaks of.
    pub fn steps_ahead(&self, line: &Term) -> usize {
        self.lookahead(line, true).furthest(0, |_, now| now)
    }

    fn lookahead_with(&self, term: &Term, through_means: bool, bodies: &mut HashMap<usize, Lookahead>) -> Lookahead {
        let of_args = |bodies: &mut _| -> Vec<Lookahead> {
            term.args.iter().map(|arg| self.lookahead_with(arg, through_means, bodies)).collect()
        };
        match term.kind {
            Kind::Variable(variable) => Lookahead { has_step_names: variable >= self.persistent, ..Default::default() },
            Kind::Bound(position) => Lookahead { arguments: [(position, 0)].into(), ..Default::default() },
            Kind::Builtin(Builtin::Expectation) if !through_means => Lookahead::default(),
            Kind::Builtin(Builtin::Next) => of_args(bodies).remove(0).later_by(1),
            Kind::Define(index) if !self.defines[index].uses.is_constant() => {
                let define = &self.defines[index];
                let body = bodies.get(&index).cloned();
                let body = body.unwrap_or_else(|| self.lookahead_with(&define.body, through_means, bodies));
                bodies.insert(index, body.clone());
                let mut total = Lookahead { arguments: BTreeMap::new(), ..body };
                for (position, (arg, ahead)) in term.args.iter().zip(of_args(bodies)).enumerate() {
                    // An argument is evaluated at the call too, if it is passed by value or has draws to make.
                    let at_call = (!define.uses.looks_ahead() || self.uses(arg).is_random()).then_some(0);
                    for depth in body.arguments.get(&position).copied().into_iter().chain(at_call) {
                        total = total.and(ahead.clone().later_by(depth));
                    }
                }
                total
            }
            _ => of_args(bodies).into_iter().fold(Lookahead::default(), Lookahead::and),
        }
    }

    /// Splits `a or b or c` into its guards, `a` and `b`, and the rest.
    pub fn guarded<'a>(&'a self, line: &'a Term) -> (Vec<&'a Term>, &'a Term) {
        match line.kind {
            Kind::Define(index) if line.args.is_empty() => self.guarded(&self.defines[index].body),
            Kind::Infix(Operator::Or) => {
                let (later, rest) = self.guarded(&line.args[1]);
                ([&line.args[0]].into_iter().chain(later).collect(), rest)
            }
            _ => (Vec::new(), line),
        }
    }

    /// Whether a line with one draw in the place of each `E` is, on average, the line itself. That needs an inequality
    /// whose sides are linear in the `E`s, and no randomness outside them.
    pub fn averages(&self, line: &Term) -> bool {
        let (guards, rest) = self.guarded(line);
        matches!(rest.kind, Kind::Infix(operator) if operator.compares() && operator != Operator::Equal)
            && guards.into_iter().all(|guard| self.is_fixed(guard))
            && rest.args.iter().all(|side| self.is_linear_in_means(side))
    }

    fn is_linear_in_means(&self, term: &Term) -> bool {
        let (fixed, linear) = (|term: &Term| self.is_fixed(term), |term: &Term| self.is_linear_in_means(term));
        let args = &term.args;
        match term.kind {
            _ if fixed(term) => true,
            Kind::Builtin(Builtin::Expectation) => !self.uses(&args[0]).has(Builtin::Expectation),
            Kind::Define(index) => args.iter().all(fixed) && linear(&self.defines[index].body),
            Kind::Infix(Operator::Div) | Kind::Index | Kind::Reduce(Builtin::Sum | Builtin::Mean) => {
                linear(&args[0]) && args[1..].iter().all(fixed)
            }
            Kind::Infix(Operator::Mul) | Kind::Builtin(Builtin::Dot) => {
                args.iter().any(fixed) && args.iter().all(linear)
            }
            Kind::Infix(Operator::Add | Operator::Sub) | Kind::Negate | Kind::Builtin(Builtin::Sum | Builtin::Mean) => {
                args.iter().all(linear)
            }
            _ => false,
        }
    }
}
