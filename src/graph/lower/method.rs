//! Running a method's statements.

use super::MAX_ENTRIES;
use super::reduction::Span;
use super::state::{Held, State};
use crate::error::Result;
use crate::formula::{Domain, ITERATE, Kind, STEP_COUNT, Statement, Term};
use crate::graph::{Draw, Lowering, Value};

/// The most times that a loop is built again because its variables changed shape.
const MAX_RESHAPINGS: usize = 64;

impl Lowering<'_> {
    /// Outside the method, a name that lasts one step means its value in the step to come.
    pub(super) fn state_of(&self, variable: usize) -> &State {
        self.ahead.first().filter(|_| self.state.0[variable].is_none()).unwrap_or(&self.state)
    }

    pub(super) fn variable(&self, variable: usize, term: &Term) -> Result<Held> {
        let lacks = if variable == ITERATE { "needs a problem" } else { "has no value here" };
        self.state_of(variable).0[variable].clone().ok_or_else(|| term.error(format!("`{}` {lacks}", term.source())))
    }

    /// Runs `init`, and returns the state at step 0.
    pub fn init(&mut self) -> Result<State> {
        self.statements(&self.program.init)?;
        Ok(self.state.clone())
    }

    /// Takes one step from the present state, in its place. The names of the step stay set.
    pub(super) fn take_step(&mut self) -> Result<()> {
        self.state.keep_persistent(self.program);
        let before = self.state.clone();
        self.statements(&self.program.step)?;
        self.keep_lengths(&before);
        let count = self.graph.add(before.get(STEP_COUNT).expect("k is always set"), &Value::whole(1));
        self.state.set(STEP_COUNT, count);
        Ok(())
    }

    /// A variable that was a vector stays one, even if it was given a number.
    fn keep_lengths(&mut self, before: &State) {
        self.state.widen_to(before, self.graph);
    }

    /// Runs one step, and moves on to what persists of its state.
    pub fn advance(&mut self) -> Result<()> {
        self.take_step().map(|()| self.state.keep_persistent(self.program))
    }

    fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Assign { variable, index: None, value } => self.assign(*variable, value),
            Statement::Assign { variable, index: Some(index), value } => self.assign_row(*variable, index, value),
            Statement::For { counter, domain, body } => self.for_loop(*counter, domain, body),
        })
    }

    fn assign(&mut self, variable: usize, term: &Term) -> Result<()> {
        let value = match self.state.get(variable).map(Value::len) {
            Some(len) if variable == ITERATE => self.point(term, len)?,
            _ => self.term(term)?,
        };
        let mask = self.state.mask(variable);
        if self.state.0[mask].is_some() {
            self.state.set(mask, self.graph.spread(&Value::whole(1), value.len()));
        }
        self.state.set(variable, value);
        Ok(())
    }

    fn for_loop(&mut self, counter: usize, domain: &Domain<Term>, body: &[Statement]) -> Result<()> {
        let (span, order) = match domain {
            Domain::Range(first, last) => (self.span(first, last)?, None),
            Domain::Shuffle(count) => {
                let (count, zero) = (self.count(count, MAX_ENTRIES)?, Value::whole(0));
                let order = self.graph.draw(Draw::Shuffle, &[], count);
                (Span { before: zero.clone(), count: Value::whole(count), flaw: zero }, Some(order))
            }
        };
        let passes = span.count.number().and_then(|count| count.integer()?.to_usize());
        if self.unrolls {
            let passes = passes.filter(|&passes| passes < 256 && order.iter().all(|order| order.known().is_some()));
            for pass in 1..=passes.ok_or_else(|| domain.ends()[1].error("this loop cannot be written out"))? {
                let value = self.counter_at(&span, order.as_ref(), &Value::whole(pass));
                self.state.set(counter, value);
                self.statements(body)?;
            }
            self.state.0[counter] = None;
            return Ok(());
        }
        let new_tables = Vec::from_iter(set_at(counter, body).filter(|&table| self.state.0[table].is_none()));
        self.repeat(counter, (&span, order.as_ref()), body, domain.ends()[0])?;
        // A loop that sets row i of a new table for each i from 1 leaves it with all its rows.
        for table in new_tables.into_iter().filter(|_| span.before == Value::whole(0)) {
            if self.state.0[table].as_ref().is_some_and(|table| Some(table.height()) == passes) {
                let mask = self.state.mask(table);
                self.state.0[mask] = None;
            }
        }
        Ok(())
    }

    fn counter_at(&mut self, span: &Span, order: Option<&Value>, pass: &Value) -> Value {
        match order {
            Some(order) => self.graph.get(order, pass, 1),
            None => self.graph.add(&span.before, pass),
        }
    }

    /// The shapes of a loop's variables show only once its body has run. Where they differ from the shapes on entry,
    /// the entry state is filled out, and the loop is built again.
    fn repeat(
        &mut self,
        counter: usize,
        passes: (&Span, Option<&Value>),
        body: &[Statement],
        place: &Term,
    ) -> Result<()> {
        let ((span, order), targets) = (passes, Statement::targets(body));
        let places = Vec::from_iter(targets.iter().flat_map(|&target| [target, self.state.mask(target)]));
        for _ in 0..MAX_RESHAPINGS {
            let (mut graph, mut entry) = (self.graph.clone(), self.state.clone());
            let carried: Vec<usize> = places.iter().copied().filter(|&place| entry.0[place].is_some()).collect();
            let pick = |state: &State| Vec::from_iter(carried.iter().filter_map(|&place| state.get(place).cloned()));
            let (starts, most) = (pick(&entry), self.graph.greatest(&span.count));
            let (pass, variables) = self.graph.open_loop(most, &starts);
            self.set_all(&carried, variables.clone());
            let value = self.counter_at(span, order, &pass);
            self.state.set(counter, value);
            self.statements(body)?;
            self.state.0[counter] = None;
            if entry.widen_to(&self.state, &mut graph) | entry.reserve_for(&self.state, &mut graph) {
                (*self.graph, self.state) = (graph, entry);
                continue;
            }
            let nexts = self.conform(&starts, pick(&self.state), place)?;
            let links: Vec<_> = (0..carried.len()).map(|i| [&variables[i], &starts[i], &nexts[i]]).collect();
            let results = self.graph.close_loop(Some(&span.count), &pass, &links);
            let results = results.iter().map(|result| self.graph.add(result, &span.flaw)).collect();
            self.set_all(&carried, results);
            return Ok(());
        }
        Err(place.error("the variables of this loop keep growing"))
    }

    /// Gives the values at the end of a pass the lengths that they had at its start.
    pub fn conform(&mut self, starts: &[Value], ends: Vec<Value>, place: &Term) -> Result<Vec<Value>> {
        let fit = |(start, end): (&Value, Value)| match end.len() {
            len if len == 1 || len == start.len() => Ok(self.graph.spread(&end, start.len())),
            len => Err(place.error(format!("a variable of the method changes from {} to {len} entries", start.len()))),
        };
        starts.iter().zip(ends).map(fit).collect()
    }

    fn set_all(&mut self, variables: &[usize], values: Vec<Value>) {
        for (&variable, value) in variables.iter().zip(values) {
            self.state.0[variable].as_mut().expect("carried variables are set").value = value;
        }
    }
}

/// The tables of which a loop's body sets the row that its counter names, on every pass.
fn set_at(counter: usize, body: &[Statement]) -> impl Iterator<Item = usize> {
    let stays = !Statement::targets(body).contains(&counter);
    body.iter().filter(move |_| stays).filter_map(move |statement| match statement {
        Statement::Assign { variable, index: Some(index), .. } if index.kind == Kind::Variable(counter) => {
            Some(*variable)
        }
        _ => None,
    })
}
