//! The variables of a run, as values of a graph.

use std::collections::BTreeMap;

use crate::exact::Real;
use crate::formula::{ITERATE, Program, STEP_COUNT};
use crate::graph::{Graph, Value};
use crate::kernel;

/// What a variable holds: rows of `width` numbers.
#[derive(Clone, Debug)]
pub(super) struct Held {
    pub value: Value,
    pub width: usize,
    /// A table can get more rows, and its rows that are not set are undefined. Anything else has width 1.
    pub is_table: bool,
}

impl Held {
    pub fn plain(value: Value) -> Self {
        Self { value, width: 1, is_table: false }
    }

    pub fn height(&self) -> usize {
        self.value.len() / self.width
    }
}

/// The variables at one moment, and then a mask for each: 1 for each row of a table that is set, and else 0.
/// A table with no mask has all its rows.
#[derive(Clone, Debug)]
pub(crate) struct State(pub(super) Vec<Option<Held>>);

impl State {
    pub(super) fn before_init(program: &Program, start: Option<Value>) -> Self {
        let mut variables = vec![None; 2 * program.variables.len()];
        (variables[STEP_COUNT], variables[ITERATE]) = (Some(Held::plain(Value::whole(0))), start.map(Held::plain));
        Self(variables)
    }

    /// The place of a variable's mask.
    pub(super) fn mask(&self, variable: usize) -> usize {
        self.0.len() / 2 + variable
    }

    pub fn get(&self, place: usize) -> Option<&Value> {
        self.0[place].as_ref().map(|held| &held.value)
    }

    pub fn set(&mut self, place: usize, value: Value) {
        self.0[place] = Some(Held::plain(value));
    }

    /// The places that are set, in order, with their values.
    pub fn values(&self) -> impl Iterator<Item = (usize, &Value)> {
        (0..self.0.len()).filter_map(|place| Some((place, self.get(place)?)))
    }

    /// Drops the names that last for one step.
    pub(super) fn keep_persistent(&mut self, program: &Program) {
        self.0.chunks_mut(program.variables.len()).for_each(|half| half[program.persistent..].fill(None));
    }

    /// A state of the same shape whose values are inputs of `graph`. No run goes past step `horizon`.
    pub fn as_inputs(&self, graph: &mut Graph, horizon: f64) -> Self {
        let mut state = self.clone();
        for (place, held) in state.0.iter_mut().enumerate().filter_map(|(place, held)| Some((place, held.as_mut()?))) {
            held.value = if place == STEP_COUNT { graph.counter(0.0, horizon) } else { graph.input(held.value.len()) };
        }
        state
    }

    /// Makes room in a table for more rows.
    pub(super) fn grow(&mut self, variable: usize, height: usize, graph: &mut Graph) {
        let mask = self.mask(variable);
        let table = self.0[variable].as_mut().expect("a table is set before it grows");
        let all_set = graph.spread(&Value::whole(1), table.height());
        table.value = graph.padded(&table.value, table.width, height, Real::Undefined);
        let longer = graph.padded(self.get(mask).unwrap_or(&all_set), 1, height, Real::whole(0));
        self.set(mask, longer);
    }

    /// Gives each variable the shape that it has in a later state: a number becomes a vector, and a table gets more
    /// rows. Says whether any changed.
    pub fn widen_to(&mut self, later: &Self, graph: &mut Graph) -> bool {
        let mut changed = false;
        for variable in 0..self.0.len() / 2 {
            let (Some(own), Some(other)) = (&mut self.0[variable], &later.0[variable]) else { continue };
            if own.is_table && other.is_table && own.height() < other.height() {
                self.grow(variable, other.height(), graph);
            } else if !own.is_table && own.value.len() == 1 && other.value.len() > 1 {
                own.value = graph.spread(&own.value, other.value.len());
            } else {
                continue;
            }
            changed = true;
        }
        changed
    }

    /// Adds the variables that only a later state has, as undefined values and empty tables. Says if there were any.
    pub(super) fn reserve_for(&mut self, later: &Self, graph: &mut Graph) -> bool {
        let new = Vec::from_iter((0..self.0.len() / 2).filter(|&own| self.0[own].is_none() && later.0[own].is_some()));
        for (variable, held) in new.iter().filter_map(|&variable| Some((variable, later.0[variable].as_ref()?))) {
            self.0[variable] = Some(Held { value: graph.undefined(held.value.len()), ..held.clone() });
            if held.is_table {
                self.set(self.mask(variable), graph.zeros(held.height()));
            }
        }
        !new.is_empty()
    }

    /// The kernel's form of a state of this shape. `cells` has its numbers in the order of `values`.
    pub fn for_the_kernel(&self, cells: impl IntoIterator<Item = Real>) -> kernel::State {
        let mut cells = cells.into_iter();
        let numbers = |held: &Option<Held>| Some(Vec::from_iter(cells.by_ref().take(held.as_ref()?.value.len())));
        let numbers: Vec<Option<Vec<Real>>> = self.0.iter().map(numbers).collect();
        let held = |variable: usize| {
            let (held, entries) = (self.0[variable].as_ref()?, numbers[variable].as_ref()?);
            let is_set = |row: usize| numbers[self.mask(variable)].as_ref().is_none_or(|mask| !mask[row].is(0));
            let rows = entries.chunks(held.width).map(Into::into).enumerate().filter(|(row, _)| is_set(*row));
            Some(match held.is_table {
                true => kernel::Held::Table(rows.collect::<BTreeMap<_, _>>().into()),
                false => kernel::Held::Vector(entries[..].into()),
            })
        };
        kernel::State((0..self.0.len() / 2).map(held).collect())
    }
}
