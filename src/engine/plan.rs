//! Compiles a theorem at given values: its start, its step, and anything to be evaluated at its states.

use std::ops::Range;

use super::Tape;
use crate::bounds::Setting;
use crate::error::{Error, Result};
use crate::exact::{Precision, Real};
use crate::graph::{Graph, Lowering, State, Value};
use crate::kernel;

/// The most numbers that a run holds at once. A block of runs then takes 2 GiB.
const MAX_CELLS: usize = 1 << 23;
/// The most operations of one step, or of one line at one point.
const MAX_OPERATIONS: f64 = 1e13;

pub(crate) struct Plan {
    /// Its outputs are the state at step 0.
    pub start: Tape,
    /// Its output is the measure, and it advances the state.
    pub step: Tape,
    shape: State,
    /// No run goes past this step.
    horizon: u64,
}

fn values(state: &State) -> Vec<Value> {
    state.values().map(|(_, value)| value.clone()).collect()
}

fn within_limit(tape: Tape) -> Result<Tape> {
    match tape.cells {
        _ if tape.cost() > MAX_OPERATIONS => Err(Error::new(format!(
            "one step would take about {:.0e} operations, and the limit is {MAX_OPERATIONS:e}",
            tape.cost()
        ))),
        ..=MAX_CELLS => Ok(tape),
        cells => Err(Error::new(format!("a run would hold {cells} numbers at once, and the limit is {MAX_CELLS}"))),
    }
}

impl Plan {
    pub fn new(setting: &Setting<'_>, horizon: u64) -> Result<Self> {
        let (theorem, precision) = (setting.theorem, Precision::FOR_LANES);
        let mut start_graph = Graph::new(precision);
        let mut shape = setting.lowering(&mut start_graph).init()?;
        // A variable that starts as a number may become a vector. It is then a vector from the start.
        loop {
            let mut graph = Graph::new(precision);
            let state = shape.as_inputs(&mut graph, horizon as f64);
            let mut lowering = setting.lowering(&mut graph);
            lowering.state = state.clone();
            let measure = &theorem.claim.measure;
            lowering.advance()?;
            let next = std::mem::replace(&mut lowering.state, state.clone());
            if shape.widen_to(&next, &mut start_graph) {
                continue;
            }
            let inputs = values(&state);
            let update =
                lowering.conform(&inputs, values(&next), theorem.program.method_terms().last().unwrap_or(&measure))?;
            let measure = lowering.term(measure)?;
            let step = within_limit(Tape::new(graph, &inputs, &[measure], &update))?;
            let start = within_limit(Tape::new(start_graph, &[], &values(&shape), &[]))?;
            return Ok(Self { start, step, shape, horizon });
        }
    }

    /// A state whose variables are inputs of a graph.
    pub fn state_in(&self, graph: &mut Graph) -> State {
        self.shape.as_inputs(graph, self.horizon as f64)
    }

    /// A tape whose inputs are a state, and whose outputs `build` chooses.
    pub fn probe(
        &self,
        setting: &Setting<'_>,
        build: impl FnOnce(&mut Lowering<'_>) -> Result<Vec<Value>>,
    ) -> Result<Tape> {
        let mut graph = Graph::new(Precision::FOR_LANES);
        let state = self.state_in(&mut graph);
        let mut lowering = setting.lowering(&mut graph);
        lowering.state = state.clone();
        let outputs = build(&mut lowering)?;
        within_limit(Tape::new(graph, &values(&state), &outputs, &[]))
    }

    /// A state in the kernel's form, from its cells.
    pub fn state_for_the_kernel(&self, cells: impl IntoIterator<Item = Real>) -> kernel::State {
        self.shape.for_the_kernel(cells)
    }

    /// Where a variable lies in the state.
    pub fn cells_of(&self, variable: usize) -> Option<Range<usize>> {
        let start: usize =
            self.shape.values().take_while(|(other, _)| *other < variable).map(|(_, value)| value.len()).sum();
        self.shape.get(variable).map(|value| start..start + value.len())
    }

    /// The number of different runs of so many steps: infinite if they cannot be listed.
    pub fn outcomes(&self, steps: u64) -> f64 {
        self.start.outcomes * libm::pow(self.step.outcomes, steps as f64)
    }
}
