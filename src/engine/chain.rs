//! Finds chains: instructions that can hand their results on in registers. Each is still stored, with the same bits.
//!
//! One kind is arithmetic on single numbers. The other makes a vector and takes its norm in one pass. It starts with a
//! row of a matrix times a vector, or with a vector plus a multiple of another, which `v*(v^2 + c)` may follow.

use super::tape::{Instruction, Slot};
use crate::exact::Binary;
use crate::graph::{Op, Signs};

/// The same work, with its chains marked.
pub(super) fn marked(mut body: Vec<Instruction>) -> Vec<Instruction> {
    for at in 1..body.len() {
        // The step counter, for one, stands between an update and what reads it.
        if starts(&body[at - 1]) && is_scalar(&body[at]) && commute(&body[at - 1], &body[at]) {
            body.swap(at - 1, at);
        }
    }
    for at in 0..body.len() {
        let scalars = body[at..].iter().take(u8::MAX.into()).take_while(|next| is_scalar(next)).count();
        body[at].links = if scalars > 0 { scalars as u8 } else { with_norm(&body[at..]) };
    }
    body
}

fn starts(&Instruction { op, to, args, .. }: &Instruction) -> bool {
    let lengths = args.map(|arg| arg.len);
    match op {
        _ if to.len == 1 => false,
        Op::Row(_) => lengths[1] == to.len,
        Op::MulAdd(Signs::Plus | Signs::MinusProduct) => lengths == [1, to.len, to.len],
        _ => false,
    }
}

fn is_scalar(instruction: &Instruction) -> bool {
    use Binary::{Add, Div, Max, Min, Mul, Sub};
    matches!(instruction.op, Op::Binary(Add | Sub | Mul | Div | Min | Max)) && instruction.to.len == 1
}

fn apart(a: Slot, b: Slot) -> bool {
    a.len == 0 || b.len == 0 || a.at + a.len <= b.at || b.at + b.len <= a.at
}

fn slots(instruction: &Instruction) -> impl Iterator<Item = Slot> {
    instruction.args.into_iter().chain([instruction.to])
}

fn commute(a: &Instruction, b: &Instruction) -> bool {
    slots(a).all(|slot| apart(slot, b.to)) && slots(b).all(|slot| apart(slot, a.to))
}

/// The length of the chain that starts here and ends in a norm, or 0.
fn with_norm(body: &[Instruction]) -> u8 {
    let is_cubic = |next: &Instruction, of: Slot| {
        next.op == Op::TimesSquarePlus && next.args[..2] == [of; 2] && next.args[2].len == 1
    };
    let makers = match body {
        [head, ..] if !starts(head) => return 0,
        [head, next, ..] if matches!(head.op, Op::MulAdd(_)) && is_cubic(next, head.to) => 2,
        _ => 1,
    };
    let Some(norm) = body.get(makers).filter(|next| matches!(next.op, Op::Norm | Op::SquaredNorm)) else { return 0 };
    let makers = &body[..makers];
    // Going entry by entry is the same only if no entry is written before another has read it.
    let mut used = makers.iter().flat_map(slots).chain(norm.args);
    let is_aligned = used.all(|slot| makers.iter().all(|maker| slot == maker.to || apart(slot, maker.to)));
    if is_aligned && norm.args[0] == makers[makers.len() - 1].to { makers.len() as u8 + 1 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instruction(op: Op, [to, args @ ..]: [(usize, usize); 4]) -> Instruction {
        let slot = |(at, len)| Slot { at, len };
        Instruction { op, to: slot(to), args: args.map(slot), links: 0 }
    }

    #[test]
    fn a_chain_forms_only_where_the_order_of_the_entries_cannot_matter() {
        let (counter, one, step, x, gradient, none) = ((0, 1), (1, 1), (2, 1), (8, 8), (16, 8), (0, 0));
        // The second sum changes the step, and the second image would overwrite entries of the gradient too early.
        for (sum, image, links) in
            [(counter, gradient, [1, 3, 0, 0]), (step, gradient, [0, 1, 0, 0]), (counter, (20, 8), [1, 0, 0, 0])]
        {
            let body = vec![
                instruction(Op::MulAdd(Signs::MinusProduct), [x, step, gradient, x]),
                instruction(Op::Binary(Binary::Add), [sum, sum, one, none]),
                instruction(Op::TimesSquarePlus, [image, x, x, one]),
                instruction(Op::Norm, [(3, 1), image, none, none]),
            ];
            assert!(marked(body).iter().map(|marked| marked.links).eq(links), "{sum:?}, {image:?}");
        }
    }
}
