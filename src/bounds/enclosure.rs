//! Enclosures of formulas over a whole span of one symbol, which prove what sampling can only suggest.
//!
//! Plain interval arithmetic is too loose where the symbol occurs twice. So each operation also encloses its slope,
//! and is narrowed by that: a monotone one lies between its values at the ends of the span.

use std::collections::BTreeSet;

use rug::Rational;

use super::Setting;
use crate::exact::{Binary, Precision, Real, Unary};
use crate::formula::Term;
use crate::graph::{Graph, Id, Op};

/// Formulas with more operations than this are only sampled.
const MAX_OPERATIONS: usize = 20_000;

/// Formulas as functions of one symbol, with all others held.
pub(super) struct Enclosure {
    graph: Graph,
    operations: BTreeSet<Id>,
    outputs: Vec<Id>,
}

/// What one operation gives over a span.
#[derive(Clone)]
pub(super) struct Image {
    /// Encloses every value. It is undefined only if there is none.
    pub value: Real,
    /// Whether the operation may be undefined in places.
    pub partial: bool,
    /// Encloses every difference quotient.
    slope: Real,
    ends: [Real; 2],
}

/// The truth of all these conditions together, if it is the same over the whole span.
pub(super) fn all_hold(conditions: &[Image]) -> Option<bool> {
    if conditions.iter().any(|image| image.value.is(0) || image.value.is_undefined()) {
        return Some(false);
    }
    conditions.iter().all(|image| image.value.is(1) && !image.partial).then_some(true)
}

impl Enclosure {
    /// None if a term applies vectors or recursion to the symbol, or sums up to it. `unrounded` is the lowering's.
    pub fn new(
        setting: &Setting<'_>,
        symbol: usize,
        terms: &[&Term],
        precision: Precision,
        unrounded: bool,
    ) -> Option<Self> {
        let mut graph = Graph::new(precision);
        let input = graph.input(1);
        let mut lowering = setting.lowering_with(&mut graph, Some((symbol, input)));
        (lowering.unrolls, lowering.unrounded) = (true, unrounded);
        let values = terms.iter().map(|term| lowering.term(term).ok()).collect::<Option<Vec<_>>>()?;
        let outputs: Vec<Id> = values.iter().map(|value| graph.id(value)).collect();
        let mut operations: BTreeSet<Id> = outputs.iter().copied().collect();
        graph.keep_needed(&mut (0..graph.nodes.len()).collect(), &mut operations, false);
        let is_scalar = |&id: &Id| {
            let node = &graph.nodes[id];
            node.len == 1 && matches!(node.op, Op::Input | Op::Const(_) | Op::Unary(_) | Op::Binary(_) | Op::Select)
        };
        let usable = operations.len() <= MAX_OPERATIONS && operations.iter().all(is_scalar);
        usable.then_some(Self { graph, operations, outputs })
    }

    pub fn size(&self) -> usize {
        self.operations.len()
    }

    /// The image of each term as the symbol runs from `from` up to `to`.
    pub fn over(&self, from: &Rational, to: &Rational) -> Vec<Image> {
        let (precision, ends) = (self.graph.precision, [from, to].map(Real::from));
        let span = Span { precision, offsets: Real::whole(0).hull(&Rational::from(to - from).into(), precision) };
        let mut images: Vec<Option<Image>> = vec![None; self.graph.nodes.len()];
        for &id in &self.operations {
            let node = &self.graph.nodes[id];
            let arg = |index: usize| images[node.args[index]].as_ref().expect("operands come first");
            images[id] = Some(match node.op {
                Op::Const(index) => Image::constant(&self.graph.constants[index][0]),
                Op::Unary(unary) => span.unary(unary, arg(0)),
                Op::Binary(binary) => span.binary(binary, arg(0), arg(1)),
                Op::Select => span.select(arg(0), arg(1), arg(2)),
                _ => {
                    let value = ends[0].hull(&ends[1], precision);
                    Image { value, partial: false, slope: Real::whole(1), ends: ends.clone() }
                }
            });
        }
        self.outputs.iter().filter_map(|&id| images[id].clone()).collect()
    }
}

impl Image {
    fn constant(value: &Real) -> Self {
        let ends = [value.clone(), value.clone()];
        Self { value: value.clone(), partial: value.is_undefined(), slope: Real::whole(0), ends }
    }

    fn is_at_least(&self, edge: i32) -> bool {
        Real::whole(edge).surely_at_most(&self.value)
    }

    fn may_be_zero(&self) -> bool {
        !self.value.surely_positive() && !self.value.surely_below(&Real::whole(0))
    }
}

struct Span {
    precision: Precision,
    /// From zero to the span's width.
    offsets: Real,
}

impl Span {
    fn narrowed(&self, Image { value, partial, slope, ends }: Image) -> Image {
        let (precision, zero) = (self.precision, Real::whole(0));
        if partial || value.is_undefined() || ends.iter().any(Real::is_undefined) {
            // Overflow can make an enclosure undefined too, and then the ends are not.
            let is_spurious = value.is_undefined() && !ends.iter().all(Real::is_undefined);
            let value = if is_spurious { Real::anything() } else { value };
            return Image { value, partial: true, slope: Real::anything(), ends };
        }
        let slope = match slope {
            _ if value.exact().is_some() || value.is_infinite() => zero.clone(),
            slope if slope.is_undefined() || slope.is_infinite() => Real::anything(),
            slope => slope,
        };
        let value = if !ends.iter().all(Real::is_bounded) {
            value
        } else if zero.surely_at_most(&slope) || slope.surely_at_most(&zero) {
            ends[0].hull(&ends[1], precision)
        } else {
            let change = slope.times(&self.offsets, precision);
            let from_ends = [ends[0].plus(&change, precision), ends[1].minus(&change, precision)];
            from_ends.iter().fold(value, |value, other| self.meet(&value, other))
        };
        Image { value, partial, slope, ends }
    }

    /// The common part of two enclosures of the same values.
    fn meet(&self, a: &Real, b: &Real) -> Real {
        Binary::Min.apply(&Binary::Max.apply(a, &b.lower(), self.precision), &b.upper(), self.precision)
    }

    fn unary(&self, unary: Unary, a: &Image) -> Image {
        let (precision, one) = (self.precision, Real::whole(1));
        let of = |unary: Unary| unary.apply(&a.value, precision);
        let value = of(unary);
        let derivative = match unary {
            Unary::Neg => Real::whole(-1),
            Unary::Abs => of(Unary::Sign),
            Unary::Square => a.value.plus(&a.value, precision),
            Unary::Sqrt => one.over(&value.plus(&value, precision), precision),
            Unary::Exp | Unary::Expm1 => of(Unary::Exp),
            Unary::Log => one.over(&a.value, precision),
            Unary::Log1p => one.over(&one.plus(&a.value, precision), precision),
            Unary::Sin => of(Unary::Cos),
            Unary::Cos => Unary::Neg.apply(&of(Unary::Sin), precision),
            Unary::Sinh => of(Unary::Cosh),
            Unary::Cosh => of(Unary::Sinh),
            Unary::Tanh => one.minus(&Unary::Square.apply(&value, precision), precision),
            Unary::Sign | Unary::Floor | Unary::Ceil => Real::between(0.0, f64::INFINITY),
        };
        let defined = match unary {
            Unary::Sqrt | Unary::Log => a.is_at_least(0),
            Unary::Log1p => a.is_at_least(-1),
            _ => true,
        };
        let (slope, ends) =
            (derivative.times(&a.slope, precision), a.ends.each_ref().map(|end| unary.apply(end, precision)));
        self.narrowed(Image { value, partial: a.partial || !defined, slope, ends })
    }

    fn binary(&self, binary: Binary, a: &Image, b: &Image) -> Image {
        let (precision, zero) = (self.precision, Real::whole(0));
        let times = |a: &Real, b: &Real| a.times(b, precision);
        let mut value = binary.apply(&a.value, &b.value, precision);
        let slope = match binary {
            Binary::Add | Binary::Sub => binary.apply(&a.slope, &b.slope, precision),
            Binary::Mul | Binary::Scale => times(&a.slope, &b.value).plus(&times(&a.value, &b.slope), precision),
            Binary::Div => a.slope.minus(&times(&value, &b.slope), precision).over(&b.value, precision),
            Binary::Pow => {
                let lowered = Binary::Pow.apply(&a.value, &b.value.minus(&Real::whole(1), precision), precision);
                let by_base = times(&times(&b.value, &lowered), &a.slope);
                let by_exponent = || times(&times(&value, &Unary::Log.apply(&a.value, precision)), &b.slope);
                if b.slope.is(0) { by_base } else { by_base.plus(&by_exponent(), precision) }
            }
            Binary::Min | Binary::Max => {
                let (least, greatest) = if binary == Binary::Min { (a, b) } else { (b, a) };
                match (least.value.surely_at_most(&greatest.value), greatest.value.surely_at_most(&least.value)) {
                    (true, _) => a.slope.clone(),
                    (_, true) => b.slope.clone(),
                    _ => a.slope.hull(&b.slope, precision),
                }
            }
            Binary::Hypot => {
                times(&a.value, &a.slope).plus(&times(&b.value, &b.slope), precision).over(&value, precision)
            }
            Binary::Mod => {
                let quotient = Unary::Floor.apply(&a.value.over(&b.value, precision), precision);
                if b.value.surely_positive() {
                    value = self.meet(&value, &zero.hull(&b.value, precision));
                }
                quotient.exact().map_or(Real::anything(), |_| a.slope.minus(&times(&quotient, &b.slope), precision))
            }
            Binary::Less | Binary::AtMost | Binary::Equal => {
                if value.truth().is_none() {
                    value = binary.apply(&self.binary(Binary::Sub, a, b).value, &zero, precision);
                }
                Real::anything()
            }
        };
        let defined = match binary {
            Binary::Mul | Binary::Scale => {
                ![(a, b), (b, a)].iter().any(|(a, b)| a.value.is_infinite() && b.may_be_zero())
            }
            Binary::Div => !b.may_be_zero() || (b.value.is(0) && !a.may_be_zero()),
            Binary::Mod => !b.may_be_zero(),
            Binary::Pow if b.value.integer().is_some() => b.is_at_least(0) || !a.may_be_zero(),
            Binary::Pow => a.is_at_least(0),
            _ => true,
        };
        let ends = [0, 1].map(|end| binary.apply(&a.ends[end], &b.ends[end], precision));
        self.narrowed(Image { value, partial: a.partial || b.partial || !defined, slope, ends })
    }

    fn select(&self, condition: &Image, yes: &Image, no: &Image) -> Image {
        let ends = [0, 1].map(|end| condition.ends[end].select(&yes.ends[end], &no.ends[end], self.precision));
        let (value, partial, slope) = match condition.value.truth().map(|truth| if truth { yes } else { no }) {
            Some(taken) => (taken.value.clone(), taken.partial, taken.slope.clone()),
            None if condition.value.is_undefined() => (Real::Undefined, true, Real::anything()),
            None if yes.value.is_undefined() => (no.value.clone(), true, Real::anything()),
            None if no.value.is_undefined() => (yes.value.clone(), true, Real::anything()),
            None => (yes.value.hull(&no.value, self.precision), yes.partial || no.partial, Real::anything()),
        };
        self.narrowed(Image { value, partial: partial || condition.partial, slope, ends })
    }
}
