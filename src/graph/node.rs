//! The part of a computation that depends on the run, as a graph of vector operations.
//!
//! Building a graph already optimises it. Operations on known values fold to exact numbers, equal operations share
//! one node, and each node goes into the outermost loop that has all of its operands.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::listing::Listing;
use super::{Matrix, fold};
use crate::exact::{Binary, Precision, Real, Unary};
use crate::random::subsets;

/// How many operations deep the form of an index or a count is looked at.
const REACH: usize = 12;

/// The index of a node. Operands always come before the node that uses them.
pub(crate) type Id = usize;

/// A number or a vector. A number is a vector of length 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Known(Arc<[Real]>),
    Node { id: Id, len: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// A value set from outside: the state of a run, or a variable of a loop.
    Input,
    Const(usize),
    Unary(Unary),
    Binary(Binary),
    /// `a*b` and `c`, with one rounding.
    MulAdd(Signs),
    /// `a*(b^2 + c)`.
    TimesSquarePlus,
    /// `a/(b^2 + c)`.
    OverSquarePlus,
    Select,
    /// A copy, which repeats a number to fill a vector.
    Spread,
    Reduce(Binary),
    /// On a tape, this and `SquaredNorm` may have a second operand: constant weights for the entries.
    Norm,
    SquaredNorm,
    Dot,
    Cumsum,
    /// The position of the first greatest entry. Positions count from 1, here and in every index.
    ArgMax,
    /// `(table, index)`: one row, as long as the result.
    Get,
    /// `(table, index, row)`: the table with that row replaced.
    Put,
    /// `(index)`: one row of a matrix. On a tape it may have a second operand, which multiplies it.
    Row(usize),
    Apply(usize),
    ApplyTransposed(usize),
    Draw(Draw),
    /// The probability of the outcome that the enclosing loop is visiting.
    Weight,
    /// Its operands are all that the loop reads from outside.
    Loop(usize),
    /// What a loop leaves in one of its variables.
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signs {
    Plus,
    MinusAddend,
    MinusProduct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Draw {
    /// Uniform on 1..=n.
    Pick(usize),
    /// 1 with the probability given as operand, else 0.
    Coin,
    /// A uniform permutation of 1..=len.
    Shuffle,
    /// 1 in so many places that are chosen uniformly, and 0 in the others.
    Subset(usize),
    /// Each entry uniform on (0, 1).
    Uniform,
    /// Each entry standard normal.
    Normal,
}

/// The least probability of an outcome of any pick, and of any coin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rarest {
    pub pick: f64,
    pub coin: f64,
    /// Whether all draws are picks and shuffles, which a check can script.
    pub only_indices: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Vec<Id>,
    pub len: usize,
    /// The number of loops around it.
    pub depth: usize,
    /// Whether it takes numbers from the random stream, and so must run even if unused.
    pub draws: bool,
    /// Whether all runs have the same value here.
    uniform: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub count: Id,
    /// Takes the values 1..=count.
    pub counter: Id,
    pub carried: Vec<Carried>,
    pub body: Vec<Id>,
    /// Whether pass n makes the body's draws come out as their n-th joint outcome.
    pub enumerates: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Carried {
    pub variable: Id,
    pub start: Id,
    pub next: Id,
    pub result: Id,
}

/// The draws that have been made, from which a formula that is evaluated twice takes the same ones.
#[derive(Clone, Debug, Default)]
pub(super) struct DrawLog {
    pub draws: Vec<Value>,
    /// The next one to hand out. Past the end, new ones are made.
    pub position: usize,
    /// Whether nothing is drawn, because only the length of the result is wanted.
    pub is_muted: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub precision: Precision,
    pub nodes: Vec<Node>,
    pub loops: Vec<Loop>,
    pub constants: Vec<Arc<[Real]>>,
    pub matrices: Vec<Arc<Matrix>>,
    /// The nodes of the top level, then of each loop that is still open.
    pub blocks: Vec<Vec<Id>>,
    pub(super) log: DrawLog,
    /// While it is set, draws are numbers and not nodes.
    pub(super) listing: Option<Listing>,
    shared: HashMap<(Op, Vec<Id>, usize), Id>,
    constant_nodes: HashMap<Vec<u64>, Vec<Id>>,
    /// Enclosures of counters, from which those of indices follow.
    ranges: HashMap<Id, Real>,
}

impl<T: Into<Real>> From<T> for Value {
    fn from(value: T) -> Self {
        Self::Known([value.into()].into())
    }
}

impl<T: Into<Real>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self::Known(entries.into_iter().map(Into::into).collect())
    }
}

impl Value {
    pub fn whole(value: impl Into<rug::Integer>) -> Self {
        Real::whole(value).into()
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Known(entries) => entries.len(),
            Self::Node { len, .. } => *len,
        }
    }

    pub fn known(&self) -> Option<&[Real]> {
        if let Self::Known(entries) = self { Some(entries) } else { None }
    }

    /// The value, if it is one known number.
    pub fn number(&self) -> Option<&Real> {
        if let Some([only]) = self.known() { Some(only) } else { None }
    }
}

impl Graph {
    pub fn new(precision: Precision) -> Self {
        let (nodes, loops, constants, matrices) = Default::default();
        let (log, shared, constant_nodes, ranges) = Default::default();
        let blocks = vec![Vec::new()];
        Self {
            precision,
            nodes,
            loops,
            constants,
            matrices,
            blocks,
            log,
            listing: None,
            shared,
            constant_nodes,
            ranges,
        }
    }

    fn push(&mut self, node: Node) -> Value {
        let (id, len) = (self.nodes.len(), node.len);
        if node.op != Op::Input {
            self.blocks[node.depth].push(id);
        }
        self.nodes.push(node);
        Value::Node { id, len }
    }

    /// A node that stays in the innermost open loop and is never shared.
    fn pinned(&mut self, op: Op, args: Vec<Id>, len: usize) -> Value {
        let draws = matches!(op, Op::Draw(_));
        self.push(Node { op, args, len, depth: self.blocks.len() - 1, draws, uniform: false })
    }

    pub fn input(&mut self, len: usize) -> Value {
        self.pinned(Op::Input, Vec::new(), len)
    }

    /// An input that is the same in every run, and is a whole number from `least` to `most`.
    pub fn counter(&mut self, least: f64, most: f64) -> Value {
        let counter = self.input(1);
        let id = self.id(&counter);
        self.nodes[id].uniform = true;
        self.ranges.insert(id, Real::between(least, most.max(least)));
        counter
    }

    pub fn draw(&mut self, draw: Draw, args: &[&Value], len: usize) -> Value {
        if draw == Draw::Pick(1) || (draw == Draw::Shuffle && len == 1) {
            return Value::whole(1);
        }
        if self.log.is_muted {
            return self.spread(&Value::whole(1), len);
        }
        if self.log.position == self.log.draws.len() {
            let drawn = self.listed(draw, args, len).unwrap_or_else(|| {
                let args = args.iter().map(|arg| self.id(arg)).collect();
                self.pinned(Op::Draw(draw), args, len)
            });
            self.log.draws.push(drawn);
        }
        self.log.position += 1;
        self.log.draws[self.log.position - 1].clone()
    }

    pub(super) fn weight(&mut self) -> Value {
        self.pinned(Op::Weight, Vec::new(), 1)
    }

    /// The node of a value, which for a known one is a constant.
    pub fn id(&mut self, value: &Value) -> Id {
        let entries = match value {
            Value::Node { id, .. } => return *id,
            Value::Known(entries) => entries,
        };
        let alike =
            self.constant_nodes.entry(entries.iter().map(|entry| entry.to_f64().to_bits()).collect()).or_default();
        let same = |id: &Id| matches!(self.nodes[*id].op, Op::Const(index) if self.constants[index] == *entries);
        alike.iter().copied().find(same).unwrap_or_else(|| {
            let (id, op) = (self.nodes.len(), Op::Const(self.constants.len()));
            alike.push(id);
            self.constants.push(entries.clone());
            self.blocks[0].push(id);
            self.nodes.push(Node { op, args: Vec::new(), len: entries.len(), depth: 0, draws: false, uniform: true });
            id
        })
    }

    pub fn value(&self, id: Id) -> Value {
        match self.nodes[id].op {
            Op::Const(index) => Value::Known(self.constants[index].clone()),
            _ => Value::Node { id, len: self.nodes[id].len },
        }
    }

    pub fn matrix(&mut self, matrix: &Arc<Matrix>) -> usize {
        self.matrices.iter().rposition(|known| Arc::ptr_eq(known, matrix)).unwrap_or_else(|| {
            self.matrices.push(matrix.clone());
            self.matrices.len() - 1
        })
    }

    /// A pure operation as it stands, with no algebra applied.
    pub fn apply(&mut self, op: Op, args: &[&Value], len: usize) -> Value {
        if let Some(known) = args.iter().map(|arg| arg.known()).collect::<Option<Vec<_>>>() {
            return Value::Known(fold(op, &known, len, &self.matrices, self.precision).into());
        }
        let key = (op, args.iter().map(|arg| self.id(arg)).collect::<Vec<_>>(), len);
        if let Some(&id) = self.shared.get(&key) {
            return self.value(id);
        }
        let depth = key.1.iter().map(|&arg| self.nodes[arg].depth).max().unwrap_or(0);
        let uniform = key.1.iter().all(|&arg| self.nodes[arg].uniform);
        self.shared.insert(key.clone(), self.nodes.len());
        self.push(Node { op, args: key.1, len, depth, draws: false, uniform })
    }

    pub fn is_uniform(&self, value: &Value) -> bool {
        if let Value::Node { id, .. } = value { self.nodes[*id].uniform } else { true }
    }

    /// Whether a value is a whole number by its form, so that doubles have it exactly.
    pub fn is_whole(&self, value: &Value) -> bool {
        match value {
            Value::Known(entries) => entries.iter().all(|entry| entry.integer().is_some()),
            Value::Node { id, .. } => self.is_whole_at(*id, REACH),
        }
    }

    fn is_whole_at(&self, id: Id, reach: usize) -> bool {
        match self.nodes[id].op {
            Op::Const(_) => self.is_whole(&self.value(id)),
            Op::Unary(Unary::Neg | Unary::Abs | Unary::Square)
            | Op::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Min | Binary::Max) => {
                reach > 0 && self.nodes[id].args.iter().all(|&arg| self.is_whole_at(arg, reach - 1))
            }
            op => matches!(op, Op::Draw(Draw::Pick(_))) || self.ranges.contains_key(&id),
        }
    }

    /// A number that no entry of `value` exceeds in any run. It is infinite unless the value comes from counters.
    pub fn greatest(&mut self, value: &Value) -> f64 {
        let id = self.id(value);
        self.greatest_at(id)
    }

    pub fn greatest_at(&self, id: Id) -> f64 {
        self.range(id, REACH).f64_ends().1
    }

    fn range(&self, id: Id, reach: usize) -> Real {
        let Node { op, args, len, .. } = &self.nodes[id];
        let arg = |index: usize| if reach == 0 { Real::anything() } else { self.range(args[index], reach - 1) };
        match *op {
            Op::Const(index) => {
                self.constants[index].iter().fold(self.constants[index][0].clone(), |a, b| a.hull(b, self.precision))
            }
            Op::Binary(Binary::Mod)
                if args.iter().all(|&arg| self.is_whole_at(arg, reach)) && arg(1).surely_positive() =>
            {
                arg(1).minus(&Real::whole(1), self.precision).hull(&Real::whole(0), self.precision)
            }
            Op::Binary(Binary::Mod) => arg(1).hull(&Real::whole(0), self.precision),
            Op::Unary(unary) => unary.apply(&arg(0), self.precision),
            Op::Binary(binary) => binary.apply(&arg(0), &arg(1), self.precision),
            Op::Select => arg(1).hull(&arg(2), self.precision),
            Op::Get => arg(0),
            Op::Draw(Draw::Pick(most)) => Real::between(1.0, most as f64),
            Op::Draw(Draw::Coin | Draw::Uniform) => Real::between(0.0, 1.0),
            Op::Draw(Draw::Shuffle) => Real::between(1.0, *len as f64),
            _ => self.ranges.get(&id).cloned().unwrap_or_else(Real::anything),
        }
    }

    /// Starts a loop of at most `most` passes. Returns its counter, and a variable for each starting value.
    pub fn open_loop(&mut self, most: f64, starts: &[Value]) -> (Value, Vec<Value>) {
        self.blocks.push(Vec::new());
        (self.counter(1.0, most), starts.iter().map(|start| self.input(start.len())).collect())
    }

    /// Ends the innermost loop, given `[variable, start, next]` for each variable. With no `count`, it makes a pass
    /// for each outcome of its draws. Returns the final values.
    pub fn close_loop(&mut self, count: Option<&Value>, counter: &Value, carried: &[[&Value; 3]]) -> Vec<Value> {
        let outcomes = || Real::from_f64(self.outcomes(self.innermost())).into();
        let (enumerates, count) = (count.is_none(), count.cloned().unwrap_or_else(outcomes));
        let (count, counter) = (self.id(&count), self.id(counter));
        let carried: Vec<[Id; 3]> = carried.iter().map(|ids| ids.map(|value| self.id(value))).collect();
        let mut body = self.blocks.pop().expect("a loop is open");
        let mut needed: BTreeSet<Id> =
            carried.iter().flat_map(|&[_, start, next]| [start, next]).chain([count]).collect();
        self.keep_needed(&mut body, &mut needed, true);
        let args: Vec<Id> = needed.into_iter().filter(|&id| self.nodes[id].depth < self.blocks.len()).collect();
        let draws = !enumerates && body.iter().any(|&id| self.nodes[id].draws);
        let reached = args.iter().map(|&arg| self.nodes[arg].depth).max().unwrap_or(0);
        let depth = if draws { self.blocks.len() - 1 } else { reached };
        let whole = self.nodes.len();
        self.push(Node { op: Op::Loop(self.loops.len()), args, len: 0, depth, draws, uniform: false });
        let with_result = |[variable, start, next]: [Id; 3]| {
            let (result, len) = (self.nodes.len(), self.nodes[variable].len);
            self.push(Node { op: Op::Result, args: vec![whole], len, depth, draws: false, uniform: false });
            Carried { variable, start, next, result }
        };
        let carried: Vec<Carried> = carried.into_iter().map(with_result).collect();
        let results = carried.iter().map(|carried| self.value(carried.result)).collect();
        self.loops.push(Loop { count, counter, carried, body, enumerates });
        results
    }

    /// Drops from `block` what `needed` does not depend on, and adds to `needed` what it does.
    pub fn keep_needed(&self, block: &mut Vec<Id>, needed: &mut BTreeSet<Id>, with_draws: bool) {
        for &id in block.iter().rev() {
            if (with_draws && self.nodes[id].draws) || needed.contains(&id) {
                needed.insert(id);
                needed.extend(&self.nodes[id].args);
            }
        }
        block.retain(|id| needed.contains(id));
    }

    pub fn innermost(&self) -> &[Id] {
        &self.blocks[self.blocks.len() - 1]
    }

    pub fn rarest_outcomes(&self) -> Rarest {
        self.nodes.iter().fold(Rarest { pick: 1.0, coin: 1.0, only_indices: true }, |rarest, node| match node.op {
            Op::Draw(Draw::Pick(count)) => Rarest { pick: rarest.pick.min(1.0 / count as f64), ..rarest },
            Op::Draw(Draw::Shuffle) => rarest,
            Op::Draw(Draw::Coin) => {
                Rarest { coin: rarest.coin.min(self.rarer_side(node.args[0])), only_indices: false, ..rarest }
            }
            Op::Draw(_) => Rarest { only_indices: false, ..rarest },
            _ => rarest,
        })
    }

    /// The least probability of a side of a coin, as far as the form of its probability shows it.
    fn rarer_side(&self, probability: Id) -> f64 {
        // One that varies gives way to a fair coin where the result is sure.
        let node = &self.nodes[probability];
        let heads = self.range(if node.op == Op::Select { node.args[1] } else { probability }, REACH);
        let ends = [Real::whole(1).minus(&heads, self.precision), heads].map(|side| <[f64; 2]>::from(side.f64_ends()));
        ends.into_iter().flatten().filter(|end| *end > 0.0).fold(0.5, f64::min)
    }

    /// The number of joint outcomes of the draws in a block: infinite if they cannot be listed.
    pub fn outcomes(&self, block: &[Id]) -> f64 {
        let drawing = block.iter().map(|&id| &self.nodes[id]).filter(|node| node.draws);
        let of_node = |node: &Node| match node.op {
            Op::Draw(Draw::Pick(count)) => count as f64,
            Op::Draw(Draw::Coin) => 2.0,
            Op::Draw(Draw::Shuffle) => (1..=node.len).map(|factor| factor as f64).product(),
            Op::Draw(Draw::Subset(count)) => subsets(node.len, count),
            Op::Loop(index) => {
                let passes = self.value(self.loops[index].count).number().map_or(f64::INFINITY, Real::to_f64);
                libm::pow(self.outcomes(&self.loops[index].body), passes.max(0.0))
            }
            _ => f64::INFINITY,
        };
        drawing.map(of_node).product()
    }
}
