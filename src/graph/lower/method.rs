//! Running a method's statements.

use std::collections::BTreeSet;

use super::MAX_ENTRIES;
use crate::error::Result;
use crate::formula::{Domain, ITERATE, Kind, Program, STEP_COUNT, Statement, Term};
use crate::graph::{Draw, Graph, Lowering, Value};

/// What a variable holds: rows of `width` numbers. Only a table has a width above 1.
#[derive(Clone, Debug)]
pub(super) struct Held {
    pub value: Value,
    pub width: usize,
}

impl Held {
    fn plain(value: Value) -> Self {
        Self { value, width: 1 }
    }

    pub fn height(&self) -> usize {
        self.value.len() / self.width
    }
}

/// The variables of a run at one moment.
#[derive(Clone, Debug)]
pub(crate) struct State(Vec<Option<Held>>);

impl State {
    pub(super) fn before_init(program: &Program, start: Option<Value>) -> Self {
        let mut variables = vec![None; program.variables.len()];
        (variables[STEP_COUNT], variables[ITERATE]) = (Some(Held::plain(Value::whole(0))), start.map(Held::plain));
        Self(variables)
    }

    pub fn get(&self, variable: usize) -> Option<&Value> {
        self.0[variable].as_ref().map(|held| &held.value)
    }

    /// The variables that are set, in order, with their values.
    pub fn values(&self) -> impl Iterator<Item = (usize, &Value)> {
        (0..self.0.len()).filter_map(|variable| Some((variable, self.get(variable)?)))
    }

    /// A state of the same shape whose values are inputs of `graph`. No run goes past step `horizon`.
    pub fn as_inputs(&self, graph: &mut Graph, horizon: f64) -> Self {
        let mut state = self.clone();
        for (variable, held) in state.0.iter_mut().enumerate().filter_map(|(index, held)| Some((index, held.as_mut()?)))
        {
            held.value = if variable == STEP_COUNT { graph.counter(horizon) } else { graph.input(held.value.len()) };
        }
        state
    }

    /// Makes a vector of each number that is a vector in `other`. Says whether there was any.
    pub fn widen_to(&mut self, other: &Self, graph: &mut Graph) -> bool {
        let pairs = self.0.iter_mut().zip(&other.0).filter_map(|(own, other)| Some((own.as_mut()?, other.as_ref()?)));
        let narrow = pairs.filter(|(own, other)| own.value.len() == 1 && other.value.len() > 1);
        narrow.map(|(own, other)| own.value = graph.spread(&own.value, other.value.len())).count() > 0
    }
}

impl Lowering<'_> {
    pub(super) fn variable(&mut self, variable: usize, term: &Term) -> Result<Held> {
        // Outside the method, a name that lasts one step means its value in the step to come.
        let held = match &self.state.0[variable] {
            None if variable >= self.program.persistent => self.following()?.0[variable].clone(),
            held => held.clone(),
        };
        held.ok_or_else(|| term.error(format!("`{}` needs a problem", term.source())))
    }

    /// A vector or a table, with the width of its rows.
    pub(super) fn rows(&mut self, term: &Term) -> Result<Held> {
        match term.kind {
            Kind::Variable(variable) => self.variable(variable, term),
            _ => self.term(term).map(Held::plain),
        }
    }

    /// Runs `init`, and returns the state at step 0.
    pub fn init(&mut self) -> Result<State> {
        self.statements(&self.program.init)?;
        Ok(self.state.clone())
    }

    /// The state one step on, with the names that the step set. All who ask share one draw of that step.
    pub(super) fn following(&mut self) -> Result<State> {
        if self.following.is_none() {
            let (now, bound) = (self.state.clone(), std::mem::take(&mut self.bound));
            self.state.0[self.program.persistent..].fill(None);
            self.statements(&self.program.step)?;
            let count = self.graph.add(now.get(STEP_COUNT).expect("k is always set"), &Value::whole(1));
            self.state.0[STEP_COUNT] = Some(Held::plain(count));
            (self.following, self.bound) = (Some(std::mem::replace(&mut self.state, now)), bound);
        }
        Ok(self.following.clone().expect("it was just set"))
    }

    /// Runs one step, and returns what persists.
    pub fn step(&mut self) -> Result<State> {
        let mut state = self.following()?;
        state.0[self.program.persistent..].fill(None);
        Ok(state)
    }

    /// Runs one step, and moves on to its state.
    pub fn advance(&mut self) -> Result<()> {
        (self.state, self.following) = (self.step()?, None);
        Ok(())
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
        self.state.0[variable] = Some(Held::plain(value));
        Ok(())
    }

    fn assign_row(&mut self, variable: usize, index: &Term, term: &Term) -> Result<()> {
        let row = self.term(term)?;
        let table = match self.state.0[variable].clone() {
            Some(table) => table,
            None => {
                let position = self.term(index)?;
                let height = self.graph.greatest(&position);
                if !(1.0..=MAX_ENTRIES as f64).contains(&(height * row.len() as f64)) {
                    return Err(index.error(format!(
                        "a table gets its size from the first index set, which must be a counter or a constant, \
                         for at most {MAX_ENTRIES} numbers in all"
                    )));
                }
                Held { value: self.graph.zeros(height as usize * row.len()), width: row.len() }
            }
        };
        if ![1, table.width].contains(&row.len()) {
            return Err(term.error(format!(
                "this has {} entries, but the table's rows have {}",
                row.len(),
                table.width
            )));
        }
        let (index, row) = (self.index(index, table.height())?, self.graph.spread(&row, table.width));
        self.state.0[variable] = Some(Held { value: self.graph.put(&table.value, &index, &row), ..table });
        Ok(())
    }

    fn for_loop(&mut self, counter: usize, domain: &Domain<Term>, body: &[Statement]) -> Result<()> {
        let (before, count, order) = match domain {
            Domain::Range(first, last) => self.span(first, last).map(|(before, count)| (before, count, None))?,
            Domain::Shuffle(count) => {
                let count = self.count(count, MAX_ENTRIES)?;
                (Value::whole(0), Value::whole(count), Some(self.graph.draw(Draw::Shuffle, &[], count)))
            }
        };
        let passes = count
            .number()
            .and_then(|count| count.integer()?.to_u8())
            .filter(|&passes| self.unrolls && (order.is_none() || passes == 1));
        if let Some(passes) = passes {
            for pass in 1..=passes {
                self.state.0[counter] = Some(Held::plain(self.graph.add(&before, &Value::whole(pass))));
                self.statements(body)?;
            }
            self.state.0[counter] = None;
            return Ok(());
        }
        if self.unrolls {
            return Err(domain.ends()[1].error("this loop cannot be written out"));
        }
        let mut targets = BTreeSet::new();
        Statement::collect_targets(body, &mut targets);
        targets.remove(&counter);
        // The shapes of the loop's variables show only once its body has run. Where they differ from the shapes on
        // entry, the entry state is filled out with zeros or widened, and the loop is built again.
        loop {
            let (graph, mut entry) = (self.graph.clone(), self.state.clone());
            let carried: Vec<usize> = targets.iter().copied().filter(|&target| entry.0[target].is_some()).collect();
            let pick =
                |state: &State| carried.iter().filter_map(|&target| state.get(target).cloned()).collect::<Vec<_>>();
            let (starts, most) = (pick(&entry), self.graph.greatest(&count));
            let (pass, variables) = self.graph.open_loop(most, &starts);
            self.set_all(&carried, variables.clone());
            let value = match &order {
                Some(order) => self.graph.get(order, &pass, 1),
                None => self.graph.add(&before, &pass),
            };
            self.state.0[counter] = Some(Held::plain(value));
            self.statements(body)?;
            self.state.0[counter] = None;

            let mut graph = graph;
            let mut changed = entry.widen_to(&self.state, &mut graph);
            for (own, exit) in
                entry.0.iter_mut().zip(&self.state.0).filter(|(own, exit)| own.is_none() && exit.is_some())
            {
                *own = exit.as_ref().map(|exit| Held { value: graph.zeros(exit.value.len()), width: exit.width });
                changed = true;
            }
            if changed {
                (*self.graph, self.state) = (graph, entry);
                continue;
            }
            let nexts = self.conform(&starts, pick(&self.state), domain.ends()[0])?;
            let links: Vec<_> = (0..carried.len()).map(|i| [&variables[i], &starts[i], &nexts[i]]).collect();
            let results = self.graph.close_loop(Some(&count), &pass, &links);
            self.set_all(&carried, results);
            return Ok(());
        }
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
