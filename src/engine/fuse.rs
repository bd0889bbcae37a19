//! Merges an operation into its only reader, which saves a pass over memory. A tape's time goes by those passes.

use std::collections::{BTreeSet, HashMap};

use crate::exact::{Binary, Unary};
use crate::graph::{Graph, Id, Node, Op, Signs};

/// What a node becomes if it absorbs the term that is its operand at this position.
type Rule = fn(&Graph, &Node, usize, &Node) -> Option<(Op, Vec<Id>)>;

fn multiply_add(_: &Graph, sum: &Node, side: usize, term: &Node) -> Option<(Op, Vec<Id>)> {
    let signs = match sum.op {
        Op::Binary(Binary::Add) => Signs::Plus,
        Op::Binary(Binary::Sub) => [Signs::MinusAddend, Signs::MinusProduct][side],
        _ => return None,
    };
    let [a, b] = match term.op {
        Op::Binary(Binary::Mul) => [term.args[0], term.args[1]],
        Op::Unary(Unary::Square) => [term.args[0]; 2],
        _ => return None,
    };
    Some((Op::MulAdd(signs), vec![a, b, sum.args[1 - side]]))
}

/// The rules that leave every rounding as it is.
fn longer_pass(graph: &Graph, node: &Node, side: usize, term: &Node) -> Option<(Op, Vec<Id>)> {
    let of_equal_lengths = |product: &Node| product.args.iter().all(|&factor| graph.nodes[factor].len == product.len);
    match (node.op, term.op, &term.args[..]) {
        (Op::Binary(Binary::Mul), Op::MulAdd(Signs::Plus), &[a, b, c]) if a == b => {
            Some((Op::TimesSquarePlus, vec![node.args[1 - side], a, c]))
        }
        (Op::Binary(Binary::Div), Op::MulAdd(Signs::Plus), &[a, b, c]) if a == b && side == 1 => {
            Some((Op::OverSquarePlus, vec![node.args[0], a, c]))
        }
        (Op::Binary(Binary::Mul), Op::Row(_), &[index]) if of_equal_lengths(node) => {
            Some((term.op, vec![index, node.args[1 - side]]))
        }
        (Op::Norm | Op::SquaredNorm, Op::Binary(Binary::Mul), &[a, b]) if of_equal_lengths(term) => {
            let has_weights = |[_, weights]: &[Id; 2]| matches!(graph.nodes[*weights].op, Op::Const(_));
            [[a, b], [b, a]].into_iter().find(has_weights).map(|operands| (node.op, operands.into()))
        }
        _ => None,
    }
}

pub(super) fn fuse(graph: &mut Graph, roots: &[Id]) {
    apply(graph, roots, multiply_add);
    apply(graph, roots, longer_pass);
}

fn apply(graph: &mut Graph, roots: &[Id], rule: Rule) {
    let mut needed: BTreeSet<Id> = roots.iter().copied().collect();
    let mut uses: HashMap<Id, usize> = needed.iter().map(|&id| (id, 1)).collect();
    let mut live = graph.blocks[0].clone();
    graph.keep_needed(&mut live, &mut needed, true);
    live.extend(graph.loops.iter().flat_map(|inner| &inner.body));
    let nexts = graph.loops.iter().flat_map(|inner| &inner.carried).map(|carried| &carried.next);
    live.iter().flat_map(|&id| &graph.nodes[id].args).chain(nexts).for_each(|&arg| *uses.entry(arg).or_default() += 1);
    let mut absorbed = BTreeSet::new();
    for id in live {
        let node = &graph.nodes[id];
        let fused = node.args.iter().enumerate().rev().find_map(|(side, &arg)| {
            let term = &graph.nodes[arg];
            let fits = term.len >= node.len && term.depth == node.depth;
            let merged = (uses[&arg] == 1 && fits).then(|| rule(graph, node, side, term))??;
            Some((arg, merged))
        });
        if let Some((term, merged)) = fused {
            absorbed.insert(term);
            (graph.nodes[id].op, graph.nodes[id].args) = merged;
        }
    }
    graph.loops.iter_mut().for_each(|inner| inner.body.retain(|id| !absorbed.contains(id)));
}
