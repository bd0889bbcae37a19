//! The problem on symbols: the points at which its functions are asked, and letters for their answers.

use super::algebra::{Atom, Polynomial, Vector};
use super::axioms::Axiom;
use super::draws::{Origin, Sample};
use super::ledger::{Fact, Ledger, Meaning, Relation, Sign};
use super::lift::{Argument, Lifted, Lifter, Refusal, Stop, Value, refuse};
use crate::exact::Real;
use crate::formula::{Builtin, Term};
use crate::theorem::Property;

/// The most components that are written out, and the most axes.
const MOST_COMPONENTS: u64 = 8;
const MOST_AXES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// f, or the operator.
    Whole,
    Regularizer,
    /// Counted from 1.
    Component(u64),
    /// The component that this draw picks.
    Drawn(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub position: Vector,
    /// A subgradient, or a value of the operator. A regularizer need not have one.
    pub gradient: Option<Vector>,
    pub value: Polynomial,
    /// Whether that subgradient is the one that `grad` or `op` gives.
    pub is_the_oracles: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub subject: Subject,
    pub points: Vec<Point>,
}

/// An axiom that holds for any two points a and b of a function.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub axiom: &'static Axiom,
    pub function: usize,
    /// It is at least 0. Axes 0, 1 and 2 stand for a - b and the gradients at a and b, and quantities 0 and 1 for the
    /// values there. No term has more than one of those quantities or products.
    pub shape: Polynomial,
}

#[derive(Default)]
pub(super) struct World {
    pub functions: Vec<Function>,
    pub start: Option<Vector>,
    pub minimizer: Option<Vector>,
    pub minimum: Option<Polynomial>,
    /// Points, each with the minimizer that is nearest to it.
    pub nearest: Vec<(Vector, Vector)>,
    pub samples: Vec<Sample>,
    /// Each toss of a coin: its draw, its probability and its letter.
    pub coins: Vec<(u32, Polynomial, Polynomial)>,
    /// Each proximal step that was taken: on what, from where, how long, and to where.
    resolvents: Vec<(Subject, Vector, Polynomial, Vector)>,
    /// The iterates at which the assumptions about iterates hold, each with a letter for its largest gradient.
    pub iterates: Vec<(Vector, Option<usize>)>,
    /// The vectors whose norms were squared, and those whose norms have letters.
    pub squares: Vec<Vector>,
    pub lengths: Vec<(Vector, Polynomial)>,
}

impl World {
    /// Takes the first letters of a ledger for the schemas.
    pub fn new(ledger: &mut Ledger) -> Self {
        ["(a - b)", "ga", "gb"].into_iter().for_each(|name| _ = ledger.axis(name.to_owned(), 0));
        ["fa", "fb"].into_iter().for_each(|name| _ = ledger.quantity(name.to_owned(), Meaning::Unknown, 0, Sign::Any));
        Self::default()
    }

    pub fn points(&self, subject: Subject) -> &[Point] {
        self.functions.iter().find(|own| own.subject == subject).map_or(&[], |own| &own.points)
    }

    pub fn add(&mut self, subject: Subject, point: Point) -> Point {
        match self.functions.iter_mut().find(|own| own.subject == subject) {
            Some(function) => function.points.push(point.clone()),
            None => self.functions.push(Function { subject, points: vec![point.clone()] }),
        }
        point
    }
}

impl Schema {
    /// None if it needs a subgradient that a point does not have.
    pub fn at(&self, function: &Function, [a, b]: [usize; 2]) -> Option<Fact> {
        let points = [function.points.get(a)?, function.points.get(b)?];
        // A comonotone operator need not stay so if a subgradient joins its graph.
        if self.axiom.needs == [Property::Comonotone] && points.iter().any(|point| !point.is_the_oracles) {
            return None;
        }
        let vectors = [
            Some(points[0].position.minus(&points[1].position)),
            points[0].gradient.clone(),
            points[1].gradient.clone(),
        ];
        let mut total = Polynomial::default();
        for (monomial, coefficient) in self.shape.terms() {
            let (mut letter, mut others) = (None, Vec::new());
            for &(atom, power) in monomial.powers() {
                match (atom, power, &letter) {
                    (Atom::Number(end @ 0..2), 1, None) => letter = Some(points[end].value.clone()),
                    (Atom::Product(left @ 0..3, right @ 0..3), 1, None) => {
                        letter = Some(vectors[left].as_ref()?.dot(vectors[right].as_ref()?));
                    }
                    (Atom::Number(0..2) | Atom::Product(0..3, _), ..) => return None,
                    _ => others.push((atom, power)),
                }
            }
            let weight = Polynomial::term(others.into_iter().collect(), coefficient.clone());
            total.add_product(&weight, &letter.unwrap_or_else(|| Polynomial::whole(1)), None);
        }
        Some(Fact::surely(total, Relation::AtLeast))
    }
}

impl<'a> Lifter<'a> {
    pub fn assumes(&self, property: Property) -> bool {
        self.theorem.assumptions().any(|assumption| assumption.property == property)
    }

    /// Whether `xstar` minimises the objective. A strongly convex one, and one on a bounded set, has a minimizer.
    pub fn has_a_minimizer(&self) -> bool {
        let classes = self.classes(Subject::Whole);
        self.assumes(Property::Minimizer)
            || (self.assumes(Property::BoundedDomain) && !self.assumes(Property::Solution))
            || classes.iter().any(|(class, _)| *class == Property::StronglyConvex)
    }

    /// Whether f has one gradient at each point, or the operator one value.
    fn is_single_valued(&self) -> bool {
        use Property::{Cocoercive, Lipschitz, RelaxedSmooth, Smooth};
        self.classes(Subject::Whole)
            .iter()
            .any(|(class, _)| matches!(class, Smooth | RelaxedSmooth | Lipschitz | Cocoercive))
    }

    fn unknown(&mut self, name: String, level: u32) -> Polynomial {
        Atom::Number(self.ledger.quantity(name, Meaning::Unknown, level, Sign::Any)).into()
    }

    pub fn axis(&mut self, name: String, level: u32) -> Lifted<Vector> {
        if self.ledger.axes.len() < MOST_AXES {
            Ok(self.ledger.axis(name, level))
        } else {
            Err(Stop::Refused(Refusal::TooLarge))
        }
    }

    /// The name of a letter for the next point of a function.
    fn label(&self, letter: &str, subject: Subject) -> String {
        let point = self.world.points(subject).len();
        match subject {
            Subject::Whole | Subject::Regularizer => format!("{letter}_{point}"),
            Subject::Component(component) => format!("{letter}{component}_{point}"),
            Subject::Drawn(draw) => format!("{letter}i{draw}_{point}"),
        }
    }

    /// Any vector. One that is a point is measured from the minimizer, which then drops out of differences.
    pub fn any_vector(&mut self, name: &str, level: u32, is_a_point: bool) -> Lifted<Vector> {
        match self.minimizer()?.filter(|_| is_a_point) {
            Some(minimizer) => {
                Ok(minimizer.plus(&Polynomial::whole(1), &self.axis(format!("({name} - xstar)"), level)?))
            }
            None => self.axis(name.to_owned(), level),
        }
    }

    pub fn start(&mut self) -> Lifted<Vector> {
        if self.world.start.is_none() {
            let start = self.any_vector("x0", 0, true)?;
            self.make_feasible(&start, None);
            self.world.start = Some(start);
        }
        Ok(self.world.start.clone().unwrap_or_default())
    }

    /// `xstar`, if the assumptions give one. Some subgradient of f there is minus one of the regularizer.
    pub fn minimizer(&mut self) -> Lifted<Option<Vector>> {
        let is_a_solution = self.assumes(Property::Solution);
        if self.world.minimizer.is_none() && (is_a_solution || self.has_a_minimizer()) {
            let position = self.axis("xstar".to_owned(), 0)?;
            let gradient =
                if self.theorem.has_a_regularizer() { self.axis("g_star".to_owned(), 0)? } else { Vector::default() };
            let value = self.unknown(if self.theorem.has_a_regularizer() { "f_star" } else { "fstar" }.to_owned(), 0);
            let penalty = self.make_feasible(&position, Some(gradient.times(&Polynomial::whole(-1))));
            self.world.minimum = self.has_a_minimizer().then(|| &value + &penalty);
            let is_the_oracles = is_a_solution || self.is_single_valued();
            self.world.add(
                Subject::Whole,
                Point { position: position.clone(), gradient: Some(gradient), value, is_the_oracles },
            );
            self.world.minimizer = Some(position);
        }
        Ok(self.world.minimizer.clone())
    }

    /// `fstar`, if the assumptions make it finite.
    pub fn minimum(&mut self) -> Lifted<Option<Polynomial>> {
        self.minimizer()?;
        if self.world.minimum.is_none() && (self.assumes(Property::BoundedBelow) || self.assumes(Property::Pl)) {
            self.world.minimum = Some(self.unknown("fstar".to_owned(), 0));
        }
        Ok(self.world.minimum.clone())
    }

    /// Lists a point at which the regularizer is finite, if there is one, and gives its value there.
    pub fn make_feasible(&mut self, position: &Vector, gradient: Option<Vector>) -> Polynomial {
        if !self.theorem.has_a_regularizer() {
            return Polynomial::default();
        }
        let level = self.ledger.level_of_vector(position);
        let value = match self.assumes(Property::Constrained) || self.assumes(Property::BoundedDomain) {
            true => Polynomial::default(),
            false => self.unknown(self.label("r", Subject::Regularizer), level),
        };
        self.world
            .add(Subject::Regularizer, Point { position: position.clone(), gradient, value, is_the_oracles: false })
            .value
    }

    pub fn penalty(&self, position: &Vector) -> Option<Polynomial> {
        let listed = self.world.points(Subject::Regularizer).iter().find(|point| point.position.is_same(position));
        if self.theorem.has_a_regularizer() {
            listed.map(|point| point.value.clone())
        } else {
            Some(Polynomial::default())
        }
    }

    /// The number of components, if it is known and small.
    pub fn components(&mut self) -> Lifted<Option<u64>> {
        let count = self.constant_named("m")?.and_then(|count| count.constant()?.integer()?.to_u64());
        Ok(count.filter(|&count| count <= MOST_COMPONENTS))
    }

    /// The value of a constant that an assumption brings.
    pub fn constant_named(&mut self, name: &str) -> Lifted<Option<Polynomial>> {
        let symbol = self.theorem.symbols.iter().position(|own| own.name == name && own.is_constant());
        Ok(match symbol.map(|symbol| self.symbol(symbol)).transpose()? {
            Some(Value::Number(value)) => Some(value),
            _ => None,
        })
    }

    /// What the oracle of a function says at a position. The whole is asked wherever a component is.
    pub fn oracle(&mut self, subject: Subject, position: &Vector) -> Lifted<Point> {
        self.minimizer()?;
        let same =
            Vec::from_iter(self.world.points(subject).iter().filter(|own| own.position.is_same(position)).cloned());
        if let Some(point) = same.iter().find(|point| point.is_the_oracles) {
            return Ok(point.clone());
        }
        let mut level = self.ledger.level_of_vector(position);
        if subject != Subject::Whole {
            let whole = self.oracle(Subject::Whole, position)?;
            match (subject, self.components()?) {
                (Subject::Drawn(draw), _) => level = level.max(self.level_of_draw(draw)),
                (Subject::Component(last), Some(count)) if last == count => return self.last_component(count, whole),
                _ => {}
            }
        }
        let gradient = Some(self.axis(self.label("g", subject), level)?);
        let value = same.first().map_or_else(|| self.unknown(self.label("f", subject), level), |own| own.value.clone());
        Ok(self.world.add(subject, Point { position: position.clone(), gradient, value, is_the_oracles: true }))
    }

    /// The last component is what the others leave of the mean.
    fn last_component(&mut self, count: u64, whole: Point) -> Lifted<Point> {
        let factor = Polynomial::from(Real::whole(count));
        let (mut gradient, mut value) = (whole.gradient.unwrap_or_default().times(&factor), &whole.value * &factor);
        for component in 1..count {
            let other = self.oracle(Subject::Component(component), &whole.position)?;
            (gradient, value) = (gradient.minus(&other.gradient.unwrap_or_default()), &value - &other.value);
        }
        let point = Point { position: whole.position, gradient: Some(gradient), value, is_the_oracles: true };
        Ok(self.world.add(Subject::Component(count), point))
    }

    pub fn value(&mut self, subject: Subject, position: &Vector) -> Lifted<Polynomial> {
        self.minimizer()?;
        let known = self.world.points(subject).iter().find(|own| own.position.is_same(position)).cloned();
        Ok(known.map_or_else(|| self.oracle(subject, position), Ok)?.value)
    }

    /// The minimizer that is nearest to a point.
    pub fn nearest(&mut self, position: &Vector) -> Lifted<Option<Vector>> {
        if let Some((_, known)) = self.world.nearest.iter().find(|(own, _)| own.is_same(position)) {
            return Ok(Some(known.clone()));
        }
        let Some(value) = self.minimum()?.filter(|_| self.has_a_minimizer() && !self.theorem.has_a_regularizer())
        else {
            return Ok(None);
        };
        let (name, level) = (format!("p_{}", self.world.nearest.len()), self.ledger.level_of_vector(position));
        let nearest = self.any_vector(&name, level, true)?;
        self.world.add(
            Subject::Whole,
            Point { position: nearest.clone(), gradient: Some(Vector::default()), value, is_the_oracles: false },
        );
        self.world.nearest.push((position.clone(), nearest.clone()));
        Ok(Some(nearest))
    }

    fn subject(&mut self, component: Option<&'a Term>, bound: &[Argument<'a>]) -> Lifted<Subject> {
        let Some(term) = component else { return Ok(Subject::Whole) };
        let index = match self.term(term, bound)? {
            Value::Index(draw) => return Ok(Subject::Drawn(draw)),
            other => self.as_number(other, term)?.constant().and_then(|index| index.integer()?.to_u64()),
        };
        match index.zip(self.components()?) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Subject::Component(index)),
            _ => refuse(term, "must be drawn by `pick(m)`, or be one of at most 8 components"),
        }
    }

    /// The point u with u + step*s = position, for a subgradient s there.
    fn resolvent(&mut self, subject: Subject, position: &Vector, step: &Polynomial) -> Lifted<Vector> {
        if let Some((_, _, _, known)) =
            self.world.resolvents.iter().find(|own| own.0 == subject && own.1.is_same(position) && own.2.is_same(step))
        {
            return Ok(known.clone());
        }
        let level = self.ledger.level_of_vector(position).max(self.ledger.level(step));
        let gradient = self.axis(self.label(if subject == Subject::Whole { "g" } else { "s" }, subject), level)?;
        let result = position.plus(&-step, &gradient);
        if subject == Subject::Whole {
            let (value, is_the_oracles) = (self.unknown(self.label("f", subject), level), self.is_single_valued());
            self.world
                .add(subject, Point { position: result.clone(), gradient: Some(gradient), value, is_the_oracles });
        } else {
            self.make_feasible(&result, Some(gradient));
        }
        self.world.resolvents.push((subject, position.clone(), step.clone(), result.clone()));
        Ok(result)
    }

    /// Requires what makes a proximal step on f, or the resolvent, exist.
    fn check_resolvent(&mut self, builtin: Builtin, step: &Polynomial, term: &Term) -> Lifted<()> {
        let classes = self.classes(Subject::Whole);
        let has = |wanted: &[Property]| classes.iter().any(|(class, _)| wanted.contains(class));
        let is_monotone = has(&[Property::Monotone, Property::StronglyMonotone, Property::Cocoercive]);
        if has(&[Property::Convex]) || (builtin == Builtin::Resolvent && is_monotone) {
            return Ok(());
        }
        match self.constant_named("rho")?.filter(|_| builtin == Builtin::ProxF && has(&[Property::WeaklyConvex])) {
            Some(rho) => self.require(&Polynomial::whole(1) - &(&rho * step), Relation::Above, term),
            None => refuse(term, "need not exist under these assumptions"),
        }
    }

    /// The meaning of a function that asks the problem something, or draws.
    pub fn ask(&mut self, builtin: Builtin, term: &'a Term, bound: &[Argument<'a>]) -> Lifted<Value> {
        let (args, missing) = (&term.args, || refuse(term, "need not exist under these assumptions"));
        let is_plain = !self.theorem.has_a_regularizer();
        let vector = match builtin {
            Builtin::Start => self.start()?,
            Builtin::Minimizer => return self.minimizer()?.map_or_else(missing, |own| Ok(Value::Vector(own))),
            Builtin::Minimum | Builtin::Infimum => {
                let minimum = self.minimum()?.filter(|_| builtin == Builtin::Minimum || is_plain);
                return minimum.map_or_else(missing, |own| Ok(Value::Number(own)));
            }
            Builtin::Nearest => {
                let position = self.vector(&args[0], bound)?;
                return self.nearest(&position)?.map_or_else(missing, |own| Ok(Value::Vector(own)));
            }
            Builtin::Pick => {
                let (count, components) = (self.number(&args[0], bound)?, self.constant_named("m")?);
                if !components.is_some_and(|components| components.is_same(&count)) {
                    return refuse(term, "draws something other than a component");
                }
                self.draws += 1;
                return Ok(Value::Index(self.draws));
            }
            Builtin::Value => {
                let (position, subject) = (self.vector(&args[0], bound)?, self.subject(args.get(1), bound)?);
                return self.value(subject, &position).map(Value::Number);
            }
            Builtin::Gradient | Builtin::Operator | Builtin::Sample | Builtin::WorkerSample => {
                let (position, subject) = (self.vector(&args[0], bound)?, self.subject(args.get(1), bound)?);
                let point = self.oracle(subject, &position)?;
                let gradient = point.gradient.clone().unwrap_or_default();
                match builtin {
                    Builtin::Sample => self.sample(gradient, Origin::Oracle(point))?,
                    Builtin::WorkerSample => self.sample(gradient, Origin::Worker)?,
                    _ => gradient,
                }
            }
            Builtin::Compress => {
                let vector = self.vector(&args[0], bound)?;
                self.sample(vector, Origin::Compressor)?
            }
            Builtin::Bernoulli => return self.coin(term, bound).map(Value::Number),
            Builtin::Regularizer => {
                let position = self.vector(&args[0], bound)?;
                let penalty = self.penalty(&position).map(Value::Number);
                return penalty.map_or_else(|| refuse(term, "is not known to be finite"), Ok);
            }
            Builtin::Project => {
                let position = self.vector(&args[0], bound)?;
                self.resolvent(Subject::Regularizer, &position, &Polynomial::whole(1))?
            }
            Builtin::Prox | Builtin::ProxF | Builtin::Resolvent if args.len() == 2 => {
                let (position, step) = (self.vector(&args[0], bound)?, self.number(&args[1], bound)?);
                self.require(step.clone(), Relation::Above, &args[1])?;
                if builtin != Builtin::Prox {
                    self.minimizer()?;
                    self.check_resolvent(builtin, &step, term)?;
                }
                self.resolvent(
                    if builtin == Builtin::Prox { Subject::Regularizer } else { Subject::Whole },
                    &position,
                    &step,
                )?
            }
            Builtin::Lmo => {
                let normal = self.vector(&args[0], bound)?.times(&Polynomial::whole(-1));
                let (name, level) = (self.label("v", Subject::Regularizer), self.ledger.level_of_vector(&normal));
                let corner = self.any_vector(&name, level, true)?;
                self.make_feasible(&corner, Some(normal));
                corner
            }
            _ => return refuse(term, "has no axioms"),
        };
        Ok(Value::Vector(vector))
    }
}
