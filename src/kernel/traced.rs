//! Numbers that remember how they were made, for reverse-mode derivatives, and what is known of kinks at the point.
//!
//! At a kink `abs` and `norm` have slope 0, `min(a, b)` and `max(a, b)` take half of each slope, and the extreme of a
//! vector takes that of its first best entry. The chain rule then gives a Clarke subgradient in two cases:
//!
//! - all kinks bend the same way, so that the function or its negative is regular (Clarke 1983, section 2.3);
//! - each kink is even and none is inside another. The directional derivative is then the result's linear function plus
//!   an even one, so the result is the mean of two limits of gradients, from opposite sides.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::number::{Number, combine, normalize};
use crate::exact::{Binary, Precision, Real, Unary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Kinks {
    convex: bool,
    concave: bool,
    uneven: bool,
    /// The function may jump here, or have an infinite slope.
    jump: bool,
}

impl Kinks {
    pub const NONE: Self = Self { convex: false, concave: false, uneven: false, jump: false };
    const CONVEX: Self = Self { convex: true, ..Self::NONE };
    const CONCAVE: Self = Self { concave: true, ..Self::NONE };
    const JUMP: Self = Self { jump: true, ..Self::NONE };

    pub fn allow_a_subgradient(self) -> bool {
        !(self.jump || (self.convex && self.concave && self.uneven))
    }

    fn bend(self) -> bool {
        self.convex || self.concave
    }

    fn and(self, other: Self) -> Self {
        Self {
            convex: self.convex || other.convex,
            concave: self.concave || other.concave,
            uneven: self.uneven || other.uneven,
            jump: self.jump || other.jump,
        }
    }

    fn only_if(self, applies: bool) -> Self {
        if applies { self } else { Self::NONE }
    }

    /// What an operand's kinks become in an operation that has this partial derivative and these kinks of its own.
    fn through(self, partial: &Real, own: Self) -> Self {
        let (zero, nested) = (Real::whole(0), self.bend() && own.bend());
        let (may_rise, may_fall) = match nested && !partial.surely_positive() {
            true => (true, true),
            false => (!partial.surely_at_most(&zero), !zero.surely_at_most(partial)),
        };
        Self {
            convex: (self.convex && may_rise) || (self.concave && may_fall),
            concave: (self.concave && may_rise) || (self.convex && may_fall),
            uneven: self.uneven || nested,
            jump: self.jump || !partial.is_bounded(),
        }
    }
}

/// For each result so far, the places of its operands with its partial derivatives in them. The variables come first.
type History<N> = Rc<RefCell<Vec<Vec<(usize, N)>>>>;

#[derive(Clone, Debug)]
pub(super) struct Traced<N> {
    value: N,
    /// None for a constant.
    place: Option<(History<N>, usize)>,
    pub kinks: Kinks,
}

impl<N: Number> From<Real> for Traced<N> {
    fn from(value: Real) -> Self {
        Self { value: value.into(), place: None, kinks: Kinks::NONE }
    }
}

fn may_tie(a: &Real, b: &Real) -> bool {
    !a.surely_below(b) && !b.surely_below(a)
}

impl<N: Number> Traced<N> {
    pub fn variables(point: &[N]) -> Vec<Self> {
        let history = Rc::new(RefCell::new(vec![Vec::new(); point.len()]));
        let variable = |(place, value): (usize, &N)| Self {
            value: value.clone(),
            place: Some((history.clone(), place)),
            kinks: Kinks::NONE,
        };
        point.iter().enumerate().map(variable).collect()
    }

    /// Its derivative in each variable that it depends on.
    pub fn slopes(&self, precision: Precision) -> BTreeMap<usize, N> {
        let Some((history, place)) = &self.place else { return BTreeMap::new() };
        let (history, mut slopes) = (history.borrow(), BTreeMap::from([(*place, N::whole(1))]));
        while let Some(last) = slopes.last_entry().filter(|last| !history[*last.key()].is_empty()) {
            let (place, slope) = last.remove_entry();
            for (operand, partial) in &history[place] {
                let total = slopes.entry(*operand).or_insert_with(|| N::whole(0));
                *total = total.binary(Binary::Add, &slope.binary(Binary::Scale, partial, precision), precision);
            }
        }
        slopes
    }

    /// The chain rule. `partial` gives the operation's derivative in the operand at a position.
    fn chain(value: N, operands: &[&Self], partial: impl Fn(usize) -> N, own: Kinks) -> Self {
        let (mut history, mut links, mut kinks) = (None, Vec::new(), Kinks::NONE);
        for (position, operand) in operands.iter().enumerate() {
            let Some((shared, place)) = &operand.place else { continue };
            let partial = partial(position);
            (history, kinks) = (Some(shared), kinks.and(own).and(operand.kinks.through(partial.real(), own)));
            links.push((*place, partial));
        }
        let place = history.map(|history| {
            history.borrow_mut().push(links);
            (history.clone(), history.borrow().len() - 1)
        });
        Self { value, place, kinks }
    }
}

impl<N: Number> Number for Traced<N> {
    fn real(&self) -> &Real {
        self.value.real()
    }

    fn unary(&self, operation: Unary, precision: Precision) -> Self {
        let (a, one, value) = (&self.value, N::whole(1), self.value.unary(operation, precision));
        let of = |operation| a.unary(operation, precision);
        let partial = |_| match operation {
            Unary::Sign | Unary::Floor | Unary::Ceil => N::whole(0),
            Unary::Neg => N::whole(-1),
            Unary::Abs => of(Unary::Sign),
            Unary::Square => a.binary(Binary::Add, a, precision),
            Unary::Sqrt => one.binary(Binary::Div, &value.binary(Binary::Add, &value, precision), precision),
            Unary::Exp | Unary::Expm1 => of(Unary::Exp),
            Unary::Log => one.binary(Binary::Div, a, precision),
            Unary::Log1p => one.binary(Binary::Div, &one.binary(Binary::Add, a, precision), precision),
            Unary::Sin => of(Unary::Cos),
            Unary::Cos => of(Unary::Sin).unary(Unary::Neg, precision),
            Unary::Sinh => of(Unary::Cosh),
            Unary::Cosh => of(Unary::Sinh),
            Unary::Tanh => one.binary(Binary::Sub, &value.unary(Unary::Square, precision), precision),
        };
        let own = match operation {
            Unary::Abs => Kinks::CONVEX.only_if(may_tie(a.real(), &Real::whole(0))),
            Unary::Sign => Kinks::JUMP.only_if(may_tie(a.real(), &Real::whole(0))),
            Unary::Floor | Unary::Ceil => Kinks::JUMP.only_if(a.real().may_be_whole()),
            _ => Kinks::NONE,
        };
        Self::chain(value.clone(), &[self], partial, own)
    }

    fn binary(&self, operation: Binary, other: &Self, precision: Precision) -> Self {
        let apply = |a: &N, operation, b: &N| a.binary(operation, b, precision);
        let (a, b, one) = (&self.value, &other.value, N::whole(1));
        let value = apply(a, operation, b);
        let partial = |position: usize| match (operation, position) {
            (Binary::Less | Binary::AtMost | Binary::Equal, _) => N::whole(0),
            (Binary::Sub, 1) => N::whole(-1),
            (Binary::Mod, 1) => apply(&apply(&value, Binary::Sub, a), Binary::Div, b),
            (Binary::Add | Binary::Sub | Binary::Mod, _) => one.clone(),
            (Binary::Mul | Binary::Scale, _) => [b, a][position].clone(),
            (Binary::Div, 0) => apply(&one, Binary::Div, b),
            (Binary::Div, _) => apply(&value, Binary::Div, b).unary(Unary::Neg, precision),
            (Binary::Pow, 0) => apply(b, Binary::Scale, &apply(a, Binary::Pow, &apply(b, Binary::Sub, &one))),
            (Binary::Pow, _) => apply(&value, Binary::Scale, &a.unary(Unary::Log, precision)),
            (Binary::Hypot, _) => normalize(&[a.clone(), b.clone()], precision)[position].clone(),
            (Binary::Min | Binary::Max, _) => {
                let (ahead, behind) = if (position == 0) == (operation == Binary::Max) { (a, b) } else { (b, a) };
                let lead = apply(ahead, Binary::Sub, behind).unary(Unary::Sign, precision);
                apply(&apply(&lead, Binary::Add, &one), Binary::Div, &N::whole(2))
            }
        };
        let tie = may_tie(a.real(), b.real());
        let own = match operation {
            Binary::Less | Binary::AtMost | Binary::Equal => Kinks::JUMP.only_if(tie),
            Binary::Max => Kinks::CONVEX.only_if(tie),
            Binary::Min => Kinks::CONCAVE.only_if(tie),
            Binary::Hypot => Kinks::CONVEX.only_if(!value.real().surely_positive()),
            Binary::Mod => Kinks::JUMP.only_if(a.real().over(b.real(), precision).may_be_whole()),
            _ => Kinks::NONE,
        };
        Self::chain(value.clone(), &[self, other], partial, own)
    }

    fn select(&self, yes: &Self, no: &Self, precision: Precision) -> Self {
        match self.real().truth() {
            Some(truth) => if truth { yes } else { no }.chosen_by(self),
            None => {
                let value = self.value.select(&yes.value, &no.value, precision);
                let either = Self::chain(value, &[self, yes, no], |_| Real::between(0.0, 1.0).into(), Kinks::NONE);
                Self { kinks: Kinks::JUMP.only_if(either.place.is_some()), ..either }
            }
        }
    }

    fn chosen_by(&self, choice: &Self) -> Self {
        let partial = |position| N::whole(i64::from(position == 0));
        Self::chain(self.value.clone(), &[self, choice], partial, Kinks::NONE)
    }

    fn norm(vector: &[Self], precision: Precision) -> Self {
        let values: Vec<N> = vector.iter().map(|entry| entry.value.clone()).collect();
        let (value, unit) = (N::norm(&values, precision), normalize(&values, precision));
        let own = Kinks::CONVEX.only_if(!value.real().surely_positive());
        Self::chain(value, &Vec::from_iter(vector), |position| unit[position].clone(), own)
    }

    fn extreme(operation: Binary, vector: &[Self], precision: Precision) -> Self {
        let mut result = combine(operation, vector, precision);
        let best: Vec<&Self> = vector.iter().filter(|entry| may_tie(entry.real(), result.real())).collect();
        if best.len() > 1 && result.place.is_some() {
            let is_unsettled = best.iter().any(|entry| entry.real().exact().is_none());
            result.place = best[0].chosen_by(&result).place;
            result.kinks = result.kinks.and(Kinks { uneven: true, jump: is_unsettled, ..Kinks::NONE });
        }
        result
    }
}
