//! The meaning of a theorem's formulas on symbols.
//!
//! Where a formula branches, the lifter takes one way and notes that it did. It is run again for every other way.

use std::collections::BTreeMap;
use std::rc::Rc;

use rug::Rational;

use super::algebra::{Atom, Polynomial, Vector};
use super::ledger::{Fact, Ledger, Meaning, Relation, Sign, Source};
use super::points::World;
use super::{Values, free_symbols};
use crate::exact::{Binary, Real, Unary};
use crate::formula::{Builtin, Kind, Operator, Term};
use crate::kernel::Case;
use crate::theorem::{Domain, Theorem};

/// The most formulas that one run of the lifter evaluates, and the most terms and highest power of one number.
const MOST_OPERATIONS: usize = 2_000_000;
const MOST_TERMS: usize = 200_000;
pub(super) const HIGHEST_POWER: u32 = 64;
const MOST_TERMS_OF_A_VECTOR: usize = 600;

/// Why a statement cannot be put in symbols.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// This formula, and what is wrong with it.
    Construct(Term, &'static str),
    /// The plan does not suit the claim, for this reason.
    Plan(&'static str),
    /// The symbol's value is not of its type.
    Value(usize),
    /// No values meet the conditions.
    Inadmissible,
    TooLarge,
}

/// Why the lifter stops.
pub(super) enum Stop {
    Refused(Refusal),
    /// This formula has no value in this case, which must therefore be refuted.
    Undefined(Term),
    /// What is known in this case is false on the face of it.
    Absurd,
}

pub(super) type Lifted<T> = Result<T, Stop>;

pub(super) fn refuse<T>(term: &Term, why: &'static str) -> Lifted<T> {
    Err(Stop::Refused(Refusal::Construct(term.clone(), why)))
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    /// It may stand for a vector with this number in every place, so no vector operation takes one but 0.
    Number(Polynomial),
    /// The length of a vector, which needs no letter as long as only its square is used.
    Norm(Vector),
    Infinity,
    Vector(Vector),
    Table(Rc<BTreeMap<u64, Self>>),
    /// The component that this draw picks.
    Index(u32),
}

#[derive(Clone)]
pub(super) enum Argument<'a> {
    Value(Value),
    Formula(&'a Term, Rc<[Self]>),
}

pub(super) type State = Vec<Option<Value>>;

pub(super) struct Lifter<'a> {
    pub theorem: &'a Theorem,
    pub case: &'a Case<'a>,
    pub ledger: Ledger,
    pub world: World,
    pub symbols: Vec<Option<Value>>,
    /// Whether a symbol is free although it has a default, which the interpreter would take.
    frees_a_default: bool,
    /// The constant of `O(..)`.
    pub order: Option<&'a Rational>,

    /// The state, and the one after it once that is needed. Variables are read from `path[now]`.
    pub path: Vec<State>,
    pub now: usize,
    /// The number of the last draw that was made, and that at each state of the path.
    pub draws: u32,
    pub draws_at: Vec<u32>,
    /// Draws up to this one are given, and so have level 0.
    pub given_draws: u32,
    /// Whether `E` is allowed here. It stands for one draw, and the fact that comes of it holds in the mean.
    pub allows_means: bool,
    /// Whether the statement is about a mean, so that nothing may be supposed of one outcome.
    pub needs_means: bool,

    /// The ways taken at the branches, of which the first were prescribed, and how many have been passed.
    pub ways: Vec<bool>,
    pub passed: usize,
    operations: usize,
}

impl<'a> Lifter<'a> {
    pub fn new(theorem: &'a Theorem, case: &'a Case<'a>, values: &Values, ways: Vec<bool>) -> Self {
        let mut ledger = Ledger::default();
        let world = World::new(&mut ledger);
        let mut symbols =
            Vec::from_iter(values.iter().map(|value| Some(Value::Number(Real::from(value.as_ref()?).into()))));
        let free = free_symbols(theorem, values);
        let frees_a_default = free.iter().any(|&symbol| theorem.program.defaults[symbol].is_some());
        for symbol in free {
            symbols[symbol] = Some(free_symbol(&mut ledger, theorem, symbol));
        }
        let (path, now, draws, draws_at, given_draws) = (Vec::new(), 0, 0, Vec::new(), 0);
        let (order, allows_means, needs_means, passed, operations) = (None, false, false, 0, 0);
        Self {
            theorem,
            case,
            ledger,
            world,
            symbols,
            frees_a_default,
            order,
            path,
            now,
            draws,
            draws_at,
            given_draws,
            allows_means,
            needs_means,
            ways,
            passed,
            operations,
        }
    }

    /// Takes one of two ways.
    pub fn branch(&mut self) -> bool {
        if self.passed == self.ways.len() {
            self.ways.push(true);
        }
        self.passed += 1;
        self.ways[self.passed - 1]
    }

    /// The truth of an inequality, if no branch is needed for it.
    pub fn known_truth(&self, fact: &Fact) -> Option<bool> {
        let is_known = |fact: &Fact| {
            let is_it = |own: &Fact| own.mean.is_none() && own.polynomial.is_same(&fact.polynomial);
            let implies = |own: &Fact| fact.relation == Relation::AtLeast || own.relation == Relation::Above;
            let known = [Source::Condition, Source::Case].into_iter().flat_map(|own| self.ledger.facts.get(&own));
            self.ledger.is_evident(fact) || known.flatten().any(|own| is_it(own) && implies(own))
        };
        if is_known(fact) { Some(true) } else { is_known(&fact.negated()).then_some(false) }
    }

    /// Whether an inequality is true in the case at hand.
    pub fn decide(&mut self, fact: Fact, term: &Term) -> Lifted<bool> {
        if let Some(truth) = self.known_truth(&fact) {
            return Ok(truth);
        }
        self.may_branch_on(&fact.polynomial, term)?;
        let truth = self.branch();
        self.ledger.suppose(Source::Case, if truth { fact } else { fact.negated() });
        Ok(truth)
    }

    pub fn may_branch_on(&self, polynomial: &Polynomial, term: &Term) -> Lifted<()> {
        match self.needs_means && self.ledger.level(polynomial) > 0 {
            true => refuse(term, "branches on a random number, under a mean"),
            false => Ok(()),
        }
    }

    /// Goes on if an inequality is true for every outcome. The other case must be refuted.
    pub fn require(&mut self, polynomial: Polynomial, relation: Relation, term: &Term) -> Lifted<()> {
        let fact = Fact::surely(polynomial, relation);
        match self.known_truth(&fact) {
            Some(true) => return Ok(()),
            None if self.branch() => self.ledger.know(Source::Case, fact),
            _ => {
                let mut opposite = fact.negated();
                // A whole number above 0 is at least 1.
                if opposite.relation == Relation::Above && self.ledger.is_whole(&opposite.polynomial) {
                    opposite = Fact::surely(&opposite.polynomial - &Polynomial::whole(1), Relation::AtLeast);
                }
                self.ledger.suppose(Source::Case, opposite);
                return Err(Stop::Undefined(term.clone()));
            }
        }
        Ok(())
    }

    pub fn symbol(&mut self, symbol: usize) -> Lifted<Value> {
        if let Some(value) = &self.symbols[symbol] {
            return Ok(value.clone());
        }
        let default = self.theorem.program.defaults[symbol].as_ref().expect("a symbol with no default is free");
        let value = self.term(default, &[])?;
        Ok(self.symbols[symbol].insert(value).clone())
    }

    pub fn number(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Polynomial> {
        let value = self.term(term, bound)?;
        self.as_number(value, term)
    }

    /// An argument of a function that works entry by entry. If it is a vector, the function is at fault.
    fn operand(&mut self, call: &'a Term, place: usize, bound: &[Argument<'a>]) -> Lifted<Polynomial> {
        let value = self.term(&call.args[place], bound)?;
        self.as_number(value, call)
    }

    pub fn as_number(&mut self, value: Value, term: &Term) -> Lifted<Polynomial> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Norm(vector) => Ok(self.norm(&vector)),
            Value::Infinity => Err(Stop::Undefined(term.clone())),
            Value::Index(_) => refuse(term, "uses a drawn index as a number"),
            Value::Vector(_) | Value::Table(_) => refuse(term, "works on the coordinates of a vector"),
        }
    }

    pub fn vector(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Vector> {
        as_vector(self.term(term, bound)?, term)
    }

    /// A whole number that is not negative, and is known.
    pub fn count(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<u64> {
        let number = self.number(term, bound)?;
        let count = self.ledger.reduced(&number).constant().and_then(|count| count.integer()?.to_u64());
        count.map_or_else(|| refuse(term, "must be a known count"), Ok)
    }

    pub fn term(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Value> {
        let args = &term.args;
        let value = match term.kind {
            Kind::Number(ref number) => Value::Number(Real::from(number).into()),
            Kind::Symbol(symbol) => self.symbol(symbol)?,
            Kind::Variable(variable) => self.variable(variable, term)?,
            Kind::Bound(position) => match &bound[position] {
                Argument::Value(value) => value.clone(),
                Argument::Formula(term, bound) => self.term(term, bound)?,
            },
            Kind::Define(index) if self.theorem.program.defines[index].recursive => {
                self.recursion(index, term, bound)?
            }
            Kind::Define(index) => {
                let arguments = self.arguments(index, term, bound)?;
                self.term(&self.theorem.program.defines[index].body, &arguments)?
            }
            Kind::Builtin(builtin) => self.builtin(builtin, term, bound)?,
            Kind::Negate => {
                let operand = self.term(&args[0], bound)?;
                self.infix(Operator::Mul, Value::Number(Polynomial::whole(-1)), operand, term)?
            }
            Kind::Infix(operator) => {
                let (a, b) = (self.term(&args[0], bound)?, self.term(&args[1], bound)?);
                self.infix(operator, a, b, term)?
            }
            Kind::Index => match (self.term(&args[0], bound)?, self.count(&args[1], bound)?) {
                (Value::Table(rows), row) => rows.get(&row).cloned().ok_or_else(|| Stop::Undefined(term.clone()))?,
                _ => return refuse(term, "works on the coordinates of a vector"),
            },
            Kind::Vector => return refuse(term, "works on the coordinates of a vector"),
            Kind::Reduce(builtin) => {
                let mut values = Vec::new();
                for counter in self.range([&args[1], &args[2]], bound)? {
                    let counter = Argument::Value(Value::Number(Real::whole(counter).into()));
                    values.push(self.term(&args[0], &Vec::from_iter(bound.iter().cloned().chain([counter])))?);
                }
                self.reduce(builtin, values, term)?
            }
        };
        self.operations += 1;
        let is_small = match &value {
            Value::Number(number) => is_small(number),
            Value::Norm(vector) | Value::Vector(vector) => {
                vector.size() <= MOST_TERMS_OF_A_VECTOR && vector.coordinates().all(|(_, own)| is_small(own))
            }
            _ => true,
        };
        if is_small && self.operations <= MOST_OPERATIONS { Ok(value) } else { Err(Stop::Refused(Refusal::TooLarge)) }
    }

    pub fn range(&mut self, ends: [&'a Term; 2], bound: &[Argument<'a>]) -> Lifted<std::ops::RangeInclusive<u64>> {
        match (self.count(ends[0], bound)?, self.count(ends[1], bound)?) {
            (first, last) if last.saturating_sub(first) > 10_000 => Err(Stop::Refused(Refusal::TooLarge)),
            (first, last) => Ok(first..=last),
        }
    }

    fn arguments(&mut self, index: usize, call: &'a Term, bound: &[Argument<'a>]) -> Lifted<Vec<Argument<'a>>> {
        let program = &self.theorem.program;
        let pass = |arg: &'a Term| match program.defines[index].uses.looks_ahead() {
            true if program.uses(arg).is_random() => refuse(arg, "passes a draw to a definition that looks ahead"),
            true => Ok(Argument::Formula(arg, bound.into())),
            false => self.term(arg, bound).map(Argument::Value),
        };
        call.args.iter().map(pass).collect()
    }

    /// The interpreter evaluates a recursion, which needs values for all that it uses.
    fn recursion(&mut self, index: usize, call: &'a Term, bound: &[Argument<'a>]) -> Lifted<Value> {
        let mut arguments = Vec::new();
        for arg in &call.args {
            let exact = self.number(arg, bound)?.constant().and_then(|value| value.exact().cloned());
            arguments.push(exact.map_or_else(|| refuse(call, "is a recursion, which needs known arguments"), Ok)?);
        }
        match self.case.recursion(index, arguments).ok().filter(|_| !self.frees_a_default) {
            Some(value) => constant(value, call),
            None => refuse(call, "is a recursion, which needs values for its symbols"),
        }
    }

    fn builtin(&mut self, builtin: Builtin, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Value> {
        let args = &term.args;
        Ok(match builtin {
            Builtin::If if let Some(value) = self.tossed(term, bound)? => value,
            Builtin::If => {
                let truth = self.truth(&args[0], bound)?;
                self.term(&args[if truth { 1 } else { 2 }], bound)?
            }
            Builtin::Next => self.next(term, |this| this.term(&args[0], bound))?,
            Builtin::Expectation => self.expectation(term, bound)?,
            Builtin::Order | Builtin::OrderUpToLogs => {
                let Some(constant) = self.order else { return refuse(term, "needs a value for its constant") };
                let rate = self.term(&args[0], bound)?;
                self.infix(Operator::Mul, Value::Number(Real::from(constant).into()), rate, term)?
            }
            Builtin::Pi => constant(Real::pi(super::algebra::PRECISION), term)?,
            Builtin::Norm => Value::Norm(self.vector(&args[0], bound)?),
            Builtin::Dot => Value::Number(self.vector(&args[0], bound)?.dot(&self.vector(&args[1], bound)?)),
            Builtin::Clip => {
                let (vector, limit) = (self.vector(&args[0], bound)?, self.number(&args[1], bound)?);
                Value::Vector(self.clip(&vector, limit, term)?)
            }
            Builtin::Normalize => {
                let vector = self.vector(&args[0], bound)?;
                Value::Vector(self.normalize(&vector))
            }
            Builtin::Sum | Builtin::Mean | Builtin::Extreme(_) if args.len() == 1 => {
                match self.term(&args[0], bound)? {
                    Value::Table(rows) => self.reduce(builtin, rows.values().cloned().collect(), term)?,
                    _ => return refuse(term, "works on the coordinates of a vector"),
                }
            }
            Builtin::Extreme(_) => {
                let values = args.iter().map(|arg| self.term(arg, bound)).collect::<Lifted<_>>()?;
                self.reduce(builtin, values, term)?
            }
            Builtin::Elementwise(operation) => {
                let operand = self.operand(term, 0, bound)?;
                self.unary(operation, operand, term)?
            }
            Builtin::Pairwise(operation) => {
                let (a, b) = (self.operand(term, 0, bound)?, self.operand(term, 1, bound)?);
                match (operation, a.constant().zip(b.constant())) {
                    (_, Some((a, b))) => constant(operation.apply(&a, &b, super::algebra::PRECISION), term)?,
                    (Binary::Hypot, _) => self.unary(Unary::Sqrt, &(&a * &a) + &(&b * &b), term)?,
                    _ => return refuse(term, "needs known arguments"),
                }
            }
            _ => self.ask(builtin, term, bound)?,
        })
    }

    /// Whether a condition is true in the case at hand. What follows a settled `and` or `or` is not evaluated.
    pub fn truth(&mut self, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<bool> {
        let args = &term.args;
        match term.kind {
            Kind::Infix(Operator::And) => Ok(self.truth(&args[0], bound)? && self.truth(&args[1], bound)?),
            Kind::Infix(Operator::Or) => Ok(self.truth(&args[0], bound)? || self.truth(&args[1], bound)?),
            Kind::Builtin(Builtin::Next) => self.next(term, |this| this.truth(&args[0], bound)),
            Kind::Define(index) => {
                let arguments = self.arguments(index, term, bound)?;
                self.truth(&self.theorem.program.defines[index].body, &arguments)
            }
            Kind::Infix(Operator::Equal) => {
                let difference = &self.number(&args[0], bound)? - &self.number(&args[1], bound)?;
                self.is_zero(&difference, term)
            }
            _ => {
                let fact = self.comparison(term, bound, None)?;
                self.decide(fact, term)
            }
        }
    }

    /// The fact that a comparison states: of every outcome, or in the mean from this level on.
    pub fn comparison(&mut self, term: &'a Term, bound: &[Argument<'a>], mean: Option<u32>) -> Lifted<Fact> {
        let (relation, smaller) = match term.kind {
            Kind::Infix(Operator::AtMost) => (Relation::AtLeast, 0),
            Kind::Infix(Operator::Less) => (Relation::Above, 0),
            Kind::Infix(Operator::AtLeast) => (Relation::AtLeast, 1),
            Kind::Infix(Operator::Greater) => (Relation::Above, 1),
            Kind::Infix(Operator::Equal) => (Relation::Equal, 0),
            _ => return refuse(term, "is no comparison"),
        };
        let mut sides = [self.term(&term.args[0], bound)?, self.term(&term.args[1], bound)?];
        sides.rotate_left(smaller);
        Ok(Fact { polynomial: self.excess(sides, mean.is_none(), term)?.0, relation, mean })
    }
}

/// Every value of a formula is small, so no power can overflow.
pub(super) fn is_small(number: &Polynomial) -> bool {
    let mut powers = number.terms().flat_map(|(monomial, _)| monomial.powers());
    number.terms().len() <= MOST_TERMS && powers.all(|(_, power)| power.unsigned_abs() <= HIGHEST_POWER)
}

pub(super) fn as_vector(value: Value, term: &Term) -> Lifted<Vector> {
    match value {
        Value::Vector(vector) => Ok(vector),
        Value::Number(number) if number.is_zero() => Ok(Vector::default()),
        Value::Infinity => Err(Stop::Undefined(term.clone())),
        _ => refuse(term, "uses a number as a vector"),
    }
}

pub(super) fn constant(value: Real, term: &Term) -> Lifted<Value> {
    if value.is_bounded() { Ok(Value::Number(value.into())) } else { Err(Stop::Undefined(term.clone())) }
}

/// A letter for a symbol, with what its type says.
fn free_symbol(ledger: &mut Ledger, theorem: &Theorem, symbol: usize) -> Value {
    use Relation::{Above, AtLeast};
    let (name, domain) = (theorem.symbols[symbol].name.clone(), theorem.symbols[symbol].domain);
    let (sign, floor, ceiling) = match domain {
        Domain::Vector => return Value::Vector(ledger.axis(name, 0)),
        Domain::Real => (Sign::Any, None, None),
        Domain::Positive => (Sign::Positive, None, None),
        Domain::Nonnegative | Domain::Count => (Sign::Nonnegative, None, None),
        Domain::CountFromOne => (Sign::Positive, Some(AtLeast), None),
        Domain::Fraction => (Sign::Positive, None, Some((1, Above))),
        Domain::Share => (Sign::Positive, None, Some((1, AtLeast))),
        Domain::UnitInterval => (Sign::Nonnegative, None, Some((1, AtLeast))),
        Domain::Moment => (Sign::Positive, Some(Above), Some((2, AtLeast))),
    };
    let quantity = ledger.quantity(name, Meaning::Symbol, 0, sign);
    ledger.quantities[quantity].is_whole = domain.is_whole();
    let letter = Polynomial::from(Atom::Number(quantity));
    let floor = floor.map(|relation| Fact::surely(&letter - &Polynomial::whole(1), relation));
    let ceiling = ceiling.map(|(most, relation)| Fact::surely(&Polynomial::whole(most) - &letter, relation));
    floor.into_iter().chain(ceiling).for_each(|fact| ledger.know(Source::Condition, fact));
    Value::Number(letter)
}
