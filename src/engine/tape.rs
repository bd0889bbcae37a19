//! A graph as straight-line instructions over numbered cells of memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::allocate::Allocator;
use super::fuse::fuse;
use crate::exact::Real;
use crate::graph::{Graph, Id, Matrix, Op, Rarest, Value};

/// Constant vectors stay in memory up to this many cells. The rest are written out where they are used.
const RESIDENT_CELLS: usize = 256;

/// Where a value lives. A cell holds one number of every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub at: usize,
    pub len: usize,
}

impl Slot {
    pub fn cells(self) -> std::ops::Range<usize> {
        self.at..self.at + self.len
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub to: Slot,
    pub args: [Slot; 3],
    /// The length of the [chain](super::chain) that starts here, or 0. A backend may ignore it.
    pub links: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Straight(Vec<Instruction>),
    /// A loop with `totals` goes through the outcomes of its draws, and adds up there.
    Loop {
        count: Slot,
        counter: Slot,
        totals: Option<Slot>,
        body: Vec<Step>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Section {
    pub steps: Vec<Step>,
    /// Roughly the cells that it computes, as a measure of time that is the same on every machine.
    pub cost: f64,
    /// The part of the cost that is saved when the lanes share out the outcomes of each `E`.
    pub pooling_saves: f64,
}

impl Section {
    /// Its instructions, if it has no loop.
    pub(super) fn straight(&self) -> Option<&[Instruction]> {
        match &self.steps[..] {
            [] => Some(&[]),
            [Step::Straight(instructions)] => Some(instructions),
            _ => None,
        }
    }
}

/// The inputs occupy the first cells, in order. After `shared`, the other two sections can run.
#[derive(Clone, Debug)]
pub(crate) struct Tape {
    /// Writes the constants, once.
    pub setup: Section,
    pub shared: Section,
    /// Computes the outputs. With no update it holds all that is random, and can be run again for another draw.
    pub observe: Section,
    /// Replaces the inputs by their next values.
    pub advance: Section,
    pub outputs: Vec<Slot>,
    pub input_cells: usize,
    pub cells: usize,
    /// The number of joint outcomes of the tape's draws: infinite if they cannot be listed.
    pub outcomes: f64,
    pub rarest: Rarest,
    pub doubles: Vec<Vec<f64>>,
    pub matrices: Vec<Arc<Matrix>>,
}

impl Tape {
    /// `update` has the next value of each input, or is empty.
    pub fn new(mut graph: Graph, inputs: &[Value], outputs: &[Value], update: &[Value]) -> Self {
        let [inputs, outputs, update] =
            [inputs, outputs, update].map(|values| values.iter().map(|value| graph.id(value)).collect::<Vec<_>>());
        fuse(&mut graph, &[&outputs[..], &update].concat());
        let reached = |roots: &[Id], with_draws| {
            let mut needed: BTreeSet<Id> = roots.iter().copied().collect();
            graph.keep_needed(&mut graph.blocks[0].clone(), &mut needed, with_draws);
            needed
        };
        let (observed, advanced) = (reached(&outputs, update.is_empty()), reached(&update, !update.is_empty()));
        let (mut random, mut resident) = (BTreeSet::new(), 0);
        let mut blocks: [Vec<Id>; 4] = Default::default();
        for &id in graph.blocks[0].iter().filter(|id| observed.contains(id) || advanced.contains(id)) {
            let node = &graph.nodes[id];
            if node.draws || node.args.iter().any(|arg| random.contains(arg)) {
                random.insert(id);
            }
            let section = match node.op {
                Op::Const(_) if node.len == 1 || resident + node.len <= RESIDENT_CELLS => {
                    resident += node.len - 1;
                    0
                }
                _ if update.is_empty() => 1 + usize::from(random.contains(&id)),
                _ if !advanced.contains(&id) => 2,
                _ => {
                    if observed.contains(&id) {
                        1
                    } else {
                        3
                    }
                }
            };
            blocks[section].push(id);
        }
        let mut allocator = Allocator::new(&graph, &inputs);
        let input_cells = allocator.cells;
        let links: Vec<(Id, Id)> = inputs.iter().copied().zip(update).collect();
        let [setup, shared, observe, advance] = allocator.sections(&blocks, &outputs, &links);
        let (outputs, cells) = (outputs.iter().map(|&id| allocator.slot(id)).collect(), allocator.cells);
        let outcomes = graph.outcomes(&graph.blocks[0]);
        let rarest = graph.rarest_outcomes();
        let Graph { constants, matrices, .. } = graph;
        let doubles = constants.iter().map(|entries| entries.iter().map(Real::to_f64).collect()).collect();
        Self { setup, shared, observe, advance, outputs, input_cells, cells, outcomes, rarest, doubles, matrices }
    }

    pub fn cost(&self) -> f64 {
        self.shared.cost + self.observe.cost + self.advance.cost
    }
}
