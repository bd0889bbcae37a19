//! Gives each node of a graph its cells, reusing them so that a step's memory stays in the first-level cache.

use std::collections::{BTreeSet, HashMap};

use super::LANES;
use super::tape::{Instruction, Section, Slot, Step};
use crate::exact::{Binary, Unary};
use crate::graph::{Draw, Graph, Id, Node, Op};

pub(super) struct Allocator<'a> {
    graph: &'a Graph,
    slots: HashMap<Id, Slot>,
    /// Free slots by their length.
    free: HashMap<usize, Vec<Slot>>,
    pub cells: usize,
}

/// What one pass over a list of nodes must know about their later uses.
struct Lifetimes {
    /// The position of each value's last reader. Values that outlive the pass have `usize::MAX`.
    last_use: HashMap<Id, usize>,
    /// The values whose slots this pass may release.
    owned: BTreeSet<Id>,
    /// For the next value of a variable, that variable.
    targets: HashMap<Id, Id>,
}

impl Section {
    fn push(&mut self, instruction: Instruction, cost: f64) {
        self.cost += cost + 1.0;
        match self.steps.last_mut() {
            Some(Step::Straight(instructions)) => instructions.push(instruction),
            _ => self.steps.push(Step::Straight(vec![instruction])),
        }
    }

    fn copy(&mut self, from: Slot, to: Slot) {
        if from != to {
            self.push(
                Instruction { op: Op::Spread, to, args: [from, Slot::default(), Slot::default()], links: 0 },
                to.len as f64,
            );
        }
    }
}

/// Whether the result of a node may share cells with its operand at `position`.
fn works_in_place(graph: &Graph, node: &Node, position: usize) -> bool {
    match node.op {
        Op::Put => position == 0,
        Op::Row(matrix) => position == 1 && node.len.is_multiple_of(8) && graph.matrices[matrix].dense().is_some(),
        Op::TimesSquarePlus | Op::OverSquarePlus => true,
        op => matches!(op, Op::Unary(_) | Op::Binary(_) | Op::MulAdd(_) | Op::Select | Op::Spread),
    }
}

impl<'a> Allocator<'a> {
    pub fn new(graph: &'a Graph, inputs: &[Id]) -> Self {
        let mut allocator = Self { graph, slots: HashMap::new(), free: HashMap::new(), cells: 0 };
        inputs.iter().for_each(|&input| _ = allocator.place(input));
        allocator
    }

    pub fn slot(&self, id: Id) -> Slot {
        self.slots[&id]
    }

    fn take(&mut self, len: usize) -> Slot {
        self.free.get_mut(&len).and_then(Vec::pop).unwrap_or_else(|| {
            self.cells += len;
            Slot { at: self.cells - len, len }
        })
    }

    fn place(&mut self, id: Id) -> Slot {
        let slot = self.take(self.graph.nodes[id].len);
        self.slots.insert(id, slot);
        slot
    }

    fn release(&mut self, slot: Slot) {
        self.free.entry(slot.len).or_default().push(slot);
    }

    fn lifetimes(&self, order: &[Id], kept: impl Iterator<Item = Id>, links: &[(Id, Id)]) -> Lifetimes {
        let reads =
            order.iter().enumerate().flat_map(|(at, &id)| self.graph.nodes[id].args.iter().map(move |&arg| (arg, at)));
        let kept = kept.chain(links.iter().map(|&(_, next)| next));
        let last_use = reads.chain(kept.map(|id| (id, usize::MAX))).collect();
        Lifetimes {
            last_use,
            owned: order.iter().copied().collect(),
            targets: links.iter().map(|&(own, next)| (next, own)).collect(),
        }
    }

    /// Lays out the setup, shared, observing and advancing blocks. `links` pairs each input with its next value.
    pub fn sections(&mut self, blocks: &[Vec<Id>; 4], outputs: &[Id], links: &[(Id, Id)]) -> [Section; 4] {
        // Observing can be repeated, so what it reads from earlier sections must survive it.
        let repeated = blocks[2]
            .iter()
            .flat_map(|&id| &self.graph.nodes[id].args)
            .filter(|arg| blocks[2].binary_search(arg).is_err());
        let kept = blocks[0].iter().chain(outputs).chain(repeated.filter(|_| links.is_empty())).copied();
        let mut lifetimes = self.lifetimes(&blocks.concat(), kept, links);
        // The state must stay as it is until the last section.
        lifetimes.targets.retain(|next, _| blocks[3].binary_search(next).is_ok());
        let mut position = 0;
        let mut sections = blocks.each_ref().map(|block| {
            position += block.len();
            self.emit(block, position - block.len(), &lifetimes)
        });
        self.hand_over(links, &mut sections[3]);
        sections
    }

    /// Moves each variable's next value into it, all as if at once.
    fn hand_over(&mut self, links: &[(Id, Id)], section: &mut Section) {
        let is_other_variable = |own: Id, next: Id, this: &Self| {
            links.iter().any(|&(other, _)| other != own && this.slot(other) == this.slot(next))
        };
        let (mut moves, mut spares) = (Vec::new(), Vec::new());
        for &(own, next) in links {
            let mut from = self.slot(next);
            if is_other_variable(own, next, self) {
                spares.push(self.take(from.len));
                section.copy(std::mem::replace(&mut from, spares[spares.len() - 1]), spares[spares.len() - 1]);
            }
            moves.push((from, self.slot(own)));
        }
        moves.into_iter().for_each(|(from, to)| section.copy(from, to));
        spares.into_iter().for_each(|spare| self.release(spare));
    }

    fn emit(&mut self, block: &[Id], first: usize, lifetimes: &Lifetimes) -> Section {
        let mut section = Section::default();
        for (&id, position) in block.iter().zip(first..) {
            let node = &self.graph.nodes[id];
            let done = |value: &Id| lifetimes.last_use.get(value).is_none_or(|&last| last <= position);
            let may_overwrite = |value: Id| {
                (0..node.args.len()).all(|at| node.args[at] != value || works_in_place(self.graph, node, at))
            };
            let mut dying: BTreeSet<Id> =
                node.args.iter().copied().filter(|arg| done(arg) && lifetimes.owned.contains(arg)).collect();
            match node.op {
                Op::Result => continue,
                Op::Loop(index) => self.emit_loop(index, &mut section, lifetimes),
                op => {
                    let variable = lifetimes.targets.get(&id).copied().filter(|own| done(own) && may_overwrite(*own));
                    let recycled =
                        || dying.iter().copied().find(|&arg| self.slot(arg).len == node.len && may_overwrite(arg));
                    let to = match variable.or_else(recycled) {
                        Some(earlier) => self.slot(earlier),
                        None => self.take(node.len),
                    };
                    dying.retain(|&arg| self.slot(arg) != to);
                    self.slots.insert(id, to);
                    let args =
                        std::array::from_fn(|at| node.args.get(at).map(|&arg| self.slot(arg)).unwrap_or_default());
                    section.push(Instruction { op, to, args, links: 0 }, self.cost(node, to == args[0]));
                }
            }
            dying.into_iter().for_each(|arg| self.release(self.slot(arg)));
        }
        section
    }

    fn emit_loop(&mut self, index: usize, section: &mut Section, outer: &Lifetimes) {
        let inner = &self.graph.loops[index];
        let counter = self.place(inner.counter);
        for carried in &inner.carried {
            let slot = self.place(carried.variable);
            self.slots.insert(carried.result, slot);
            section.copy(self.slot(carried.start), slot);
        }
        let links: Vec<(Id, Id)> = inner.carried.iter().map(|carried| (carried.variable, carried.next)).collect();
        let mut body = self.emit(&inner.body, 0, &self.lifetimes(&inner.body, std::iter::empty(), &links));
        self.hand_over(&links, &mut body);
        let passes = self.graph.greatest_at(inner.count);
        let passes = if passes.is_finite() { passes.max(0.0) } else { 1.0 };
        section.cost += body.cost * passes;
        section.pooling_saves += match inner.enumerates {
            true => body.cost * (passes - (passes / LANES as f64).ceil()),
            false => body.pooling_saves * passes,
        };
        section.steps.push(Step::Loop {
            count: self.slot(inner.count),
            counter,
            totals: inner.enumerates.then(|| self.slot(inner.carried[0].result)),
            body: body.steps,
        });
        let unused = inner.carried.iter().filter(|carried| !outer.last_use.contains_key(&carried.result));
        unused.for_each(|carried| self.release(self.slot(carried.result)));
        self.release(counter);
    }

    fn cost(&self, node: &Node, in_place: bool) -> f64 {
        let longest = node.args.iter().map(|&arg| self.graph.nodes[arg].len).fold(node.len, usize::max);
        (match node.op {
            Op::Apply(matrix) | Op::ApplyTransposed(matrix) => self.graph.matrices[matrix].stored(),
            Op::Put if in_place => 8 * self.graph.nodes[node.args[2]].len,
            Op::Get => 8 * node.len,
            Op::Row(_) | Op::OverSquarePlus | Op::Binary(Binary::Div | Binary::Hypot) | Op::Unary(Unary::Sqrt) => {
                3 * node.len
            }
            Op::Unary(Unary::Exp | Unary::Log | Unary::Log1p) => 12 * node.len,
            Op::Draw(Draw::Normal) => 5 * node.len,
            Op::Unary(Unary::Expm1 | Unary::Sin | Unary::Cos | Unary::Sinh | Unary::Cosh | Unary::Tanh) => {
                60 * node.len
            }
            Op::Binary(Binary::Pow) => 120 * node.len,
            _ => longest,
        }) as f64
    }
}
