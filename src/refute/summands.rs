//! The claim's bound as a sum, so that a search can ask how much of each part is needed.

use crate::formula::{Builtin, Kind, Operator, Program, Term};
use crate::theorem::Theorem;

/// A product is not multiplied out into more pieces than this.
const MOST_PIECES: usize = 8;

/// A part of the bound that is no sum, even after multiplying out.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub term: Term,
    text: String,
    /// The summand that it belongs to.
    pub summand: usize,
    /// Whether the constant of an `O(..)` multiplies it.
    pub is_in_the_order: bool,
}

#[derive(Debug, Default)]
pub(super) struct Summands {
    /// As the author wrote them. A bound that is one product has its pieces for summands.
    pub texts: Vec<String>,
    pub pieces: Vec<Piece>,
}

fn addends(term: &Term) -> Vec<&Term> {
    if term.kind == Kind::Infix(Operator::Add) { term.args.iter().flat_map(addends).collect() } else { vec![term] }
}

impl Piece {
    fn whole(term: &Term, program: &Program) -> Self {
        let is_in_the_order = program.uses(term).has_order();
        Self { term: term.clone(), text: term.source().to_owned(), summand: 0, is_in_the_order }
    }

    /// `outer`, with this piece in the place of one argument.
    fn within(self, outer: &Term, place: usize, program: &Program) -> Self {
        let (mut args, old) = (outer.args.clone(), &outer.args[place]);
        let is_bare = self.term.kind == Kind::Infix(Operator::Sub) && matches!(outer.kind, Kind::Infix(_));
        let own = if is_bare { format!("({})", self.text) } else { self.text };
        let [start, end] = [old.span.start, old.span.end].map(|edge| edge - outer.span.start);
        let text = [&outer.source()[..start], &own, &outer.source()[end..]].concat();
        args[place] = self.term;
        Self { text, ..Self::whole(&outer.like(outer.kind.clone(), args), program) }
    }
}

/// `depth` is the number of definitions that may still be opened.
fn pieces(term: &Term, program: &Program, depth: usize) -> Vec<Piece> {
    let of = |place: usize| {
        let inner = pieces(&term.args[place], program, depth).into_iter();
        Vec::from_iter(inner.map(|piece| piece.within(term, place, program)))
    };
    let split = match term.kind {
        Kind::Infix(Operator::Add) => term.args.iter().flat_map(|arg| pieces(arg, program, depth)).collect(),
        Kind::Define(index) if term.args.is_empty() && depth > 0 => {
            pieces(&program.defines[index].body, program, depth - 1)
        }
        Kind::Builtin(Builtin::Order | Builtin::OrderUpToLogs) | Kind::Infix(Operator::Div) => of(0),
        Kind::Infix(Operator::Mul) => Some(of(1)).filter(|right| right.len() > 1).unwrap_or_else(|| of(0)),
        _ => Vec::new(),
    };
    if (2..=MOST_PIECES).contains(&split.len()) { split } else { vec![Piece::whole(term, program)] }
}

impl Summands {
    pub fn of(theorem: &Theorem) -> Self {
        let Some(bound) = &theorem.claim.bound else { return Self::default() };
        let split = |term| pieces(term, &theorem.program, 2);
        let groups: Vec<(String, Vec<Piece>)> = match &addends(bound)[..] {
            [only] => split(only).into_iter().map(|piece| (piece.text.clone(), vec![piece])).collect(),
            several => several.iter().map(|term| (term.source().to_owned(), split(term))).collect(),
        };
        let mut summands = Self::default();
        for (summand, (text, pieces)) in groups.into_iter().enumerate() {
            summands.texts.push(text);
            summands.pieces.extend(pieces.into_iter().map(|piece| Piece { summand, ..piece }));
        }
        summands
    }

    /// The share of the bound that some pieces make up, given that of each.
    pub fn share(&self, shares: &[f64], counts: impl Fn(usize, &Piece) -> bool) -> f64 {
        let pieces = self.pieces.iter().zip(shares).enumerate();
        pieces.filter(|(index, (piece, _))| counts(*index, piece)).map(|(_, (_, share))| share).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::Summands;
    use crate::bounds::Setting;
    use crate::exact::{Precision, Real};
    use crate::testing::theorem;

    #[test]
    fn the_pieces_add_up_to_the_bound() {
        for (bound, texts, count) in [
            ("2/3 + 5*(1 + 7)", &["2/3", "5*(1 + 7)"][..], 3),
            ("(2 - 1 + 3)/7", &["(2 - 1)/7", "3/7"], 2),
            ("O(2*both/3)", &["O(2*4/3)", "O(2*6/3)"], 2),
            ("both + O(1)", &["both", "O(1)"], 3),
            ("1/(2 + 3)", &["1/(2 + 3)"], 1),
            ("min(1 + 2, 4)", &["min(1 + 2, 4)"], 1),
        ] {
            let own = theorem(&format!("id: t\ndefine: {{both: 4 + 6}}\nclaim: {{measure: 0, bound: '{bound}'}}"));
            let (summands, setting) = (Summands::of(&own), Setting::new(&own, None));
            let value = |term| setting.evaluate(term, Precision::BASE).unwrap();
            let values = Vec::from_iter(summands.pieces.iter().map(|piece| value(&piece.term)));
            assert_eq!(
                (Vec::from_iter(summands.texts.iter().map(|text| &**text)), values.len()),
                (texts.to_vec(), count)
            );
            assert_eq!(Real::sum(&values, Precision::BASE), value(own.claim.bound.as_ref().unwrap()), "{bound}");
        }
    }
}
