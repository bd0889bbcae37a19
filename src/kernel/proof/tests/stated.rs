//! Small theorems, each with the duties that the checker must derive from it. The files of `stated/` hold both.
//!
//! A blank line parts two entries. Lines with `#` say what an entry is about, those with `>` are its theorem, and one
//! with `?` is its plan. The rest is what it must come to, which `TRYCMD=overwrite` rewrites. A fact that is stated
//! there wrongly is a way to prove a falsehood, so read every change.

use std::fmt::Write;
use std::path::Path;

use rug::Rational;

use super::super::*;
use crate::exact::Real;
use crate::testing::{number, theorem};

/// Reads words such as `line 1; T=2; invariant s <= k`. With none, it is the claim on a whole run at no values.
pub(super) fn plan(theorem: &Theorem, text: &str) -> (Vec<Option<Rational>>, Plan) {
    let (mut values, mut plan) = (vec![None; theorem.symbols.len()], Plan::whole_run(Target::Claim));
    let mut induction = None::<Induction>;
    for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()) {
        let (word, rest) = part.split_once([' ', '=']).unwrap_or((part, ""));
        let line = || rest.parse::<usize>().unwrap() - 1;
        match word {
            "line" => plan.target = Target::Line(line()),
            "below" => plan.target = Target::Below(number(rest)),
            "from" => plan.lines.push(line()),
            "constant" => plan.constant = Some(number(rest)),
            "induction" => _ = induction.get_or_insert_default(),
            "invariant" => induction.get_or_insert_default().invariants.push(rest.to_owned()),
            "mean" => induction.get_or_insert_default().in_the_mean.push(rest.to_owned()),
            "feasible" => induction.get_or_insert_default().feasible.push(rest.to_owned()),
            name => values[theorem.symbol(name).unwrap()] = Some(number(rest)),
        }
    }
    plan.argument = induction.map_or(Argument::WholeRun, Argument::Induction);
    (values, plan)
}

/// Writes a duty in the letters of its ledger. `u.v` is an inner product, and `@n` a level.
struct Writer<'a>(&'a Ledger);

impl Writer<'_> {
    fn term(&self, (monomial, coefficient): (&Monomial, &Real)) -> String {
        let factor = |&(atom, power): &(Atom, i32)| {
            let name = match atom {
                Atom::Number(quantity) => self.0.quantities[quantity].name.clone(),
                Atom::Product(a, b) => format!("{}.{}", self.0.axes[a].name, self.0.axes[b].name),
            };
            if power == 1 { name } else { format!("{name}^{power}") }
        };
        let size = coefficient.exact().map_or_else(|| format!("{:.4}..", coefficient.to_f64()), Rational::to_string);
        let factors = Vec::from_iter([size].into_iter().chain(monomial.powers().iter().map(factor))).join(" ");
        match factors.split_once(' ') {
            Some(("1", letters)) => letters.to_owned(),
            Some(("-1", letters)) => format!("-{letters}"),
            _ => factors,
        }
    }

    fn polynomial(&self, polynomial: &Polynomial) -> String {
        let terms = Vec::from_iter(polynomial.terms().map(|term| self.term(term)));
        if terms.is_empty() { "0".to_owned() } else { terms.join(" + ").replace("+ -", "- ") }
    }

    fn vector(&self, vector: &Vector) -> String {
        let part = |(axis, factor): (usize, &Polynomial)| match (&*self.polynomial(factor), &self.0.axes[axis].name) {
            ("1", name) => name.clone(),
            (factor, name) => format!("({factor}) {name}"),
        };
        let parts = Vec::from_iter(vector.coordinates().map(part));
        if parts.is_empty() { "0".to_owned() } else { parts.join(" + ") }
    }

    fn fact(&self, fact: &Fact) -> String {
        let relation = match fact.relation {
            Relation::AtLeast => ">=",
            Relation::Above => ">",
            Relation::Equal => "=",
        };
        let mean = fact.mean.map_or(String::new(), |level| format!(" in the mean from @{level}"));
        format!("{} {relation} 0{mean}", self.polynomial(&fact.polynomial))
    }

    fn case(&self, case: &Case) -> String {
        let value =
            |(own, value): &(usize, _)| format!("{} = {}", self.0.quantities[*own].name, self.polynomial(value));
        let positive = case.positive.iter().map(|own| format!("{} is positive", self.polynomial(own)));
        let parts = case.fact.iter().map(|fact| self.fact(fact)).chain(case.values.iter().map(value)).chain(positive);
        Vec::from_iter(parts).join(", ")
    }

    fn quantity(&self, own: &Quantity) -> String {
        let mut text = own.name.clone() + &level(own.level);
        text += ["", ">=0", ">0"][own.sign as usize];
        text += if own.is_whole { " whole" } else { "" };
        let operands = Vec::from_iter(own.meaning.operands().into_iter().map(|own| self.polynomial(own)));
        match (&own.meaning, format!("{:?}", own.meaning).split_once('(')) {
            (Meaning::Extreme(which, ..), _) => write!(text, " is {which:?}({})", operands.join(", ")).unwrap(),
            (_, Some((name, _))) => write!(text, " is {name}({})", operands.join(", ")).unwrap(),
            _ => {}
        }
        own.value.iter().for_each(|value| write!(text, " = {}", self.polynomial(value)).unwrap());
        text
    }

    fn point(&self, point: &Point) -> String {
        let gradient = point.gradient.as_ref().map_or("none".to_owned(), |own| self.vector(own));
        let whose = if point.is_the_oracles { "" } else { " (some subgradient)" };
        format!("at {}: {}, {gradient}{whose}", self.vector(&point.position), self.polynomial(&point.value))
    }

    fn duty(&self, duty: &Duty) -> Vec<String> {
        let (ledger, mut head) = (self.0, format!("{:?}", duty.stage));
        duty.undefined.iter().for_each(|term| write!(head, ", where `{}` is undefined", term.source()).unwrap());
        head += if ledger.is_of_one_outcome { ", at one outcome" } else { "" };
        head += if duty.is_squared { ", squared" } else { "" };
        // The first letters stand for any two points.
        let axes = ledger.axes[3..]
            .iter()
            .map(|own| format!("vector {}{}{}", own.name, level(own.level), if own.is_zero { " = 0" } else { "" }));
        let letters = Vec::from_iter(ledger.quantities[2..].iter().map(|own| self.quantity(own)).chain(axes));
        let mut lines = vec![format!("{head}: {}", letters.join("; "))];
        for function in &duty.functions {
            lines.extend(function.points.iter().map(|own| format!("  {:?} {}", function.subject, self.point(own))));
        }
        for (source, facts) in &ledger.facts {
            let name = if let Source::Axiom(name) = source { (*name).to_owned() } else { format!("{source:?}") };
            lines.extend(facts.iter().map(|fact| format!("  {name}: {}", self.fact(fact))));
        }
        for fact in duty.contrary() {
            let [plain, reduced] =
                [&fact.polynomial, &ledger.reduced(&fact.polynomial)].map(|own| self.polynomial(own));
            lines.extend((plain != reduced).then(|| format!("  the contrary reduces to {reduced}")));
        }
        for [first, second] in ledger.disjunctions.values() {
            lines.push(format!("  either {}; or {}", self.case(first), self.case(second)));
        }
        for schema in duty.schemas.iter().filter(|schema| !schema.axiom.needs.is_empty()) {
            let (function, name) = (&duty.functions[schema.function], schema.axiom.name);
            let pair = (function.points.len() > 1).then(|| schema.at(function, [0, function.points.len() - 1]));
            let fact = pair.map(|fact| fact.map_or("nothing".to_owned(), |fact| self.fact(&fact)));
            lines.extend(fact.map(|fact| format!("  {name}, of {:?} first and last: {fact}", function.subject)));
        }
        lines
    }
}

fn level(level: u32) -> String {
    if level == 0 { String::new() } else { format!("@{level}") }
}

/// An entry, with what the checker makes of it in place of what was stated.
fn restated(entry: &str) -> String {
    let marked = |mark: char| Vec::from_iter(entry.lines().filter_map(|line| line.strip_prefix(mark)?.get(1..)));
    let theorem = theorem(&format!("id: t\n{}", marked('>').join("\n")));
    let mut lines = Vec::from_iter(entry.lines().filter(|line| line.starts_with(['#', '>'])).map(str::to_owned));
    let plans = marked('?');
    for text in if plans.is_empty() { &[""] } else { &plans[..] } {
        let (values, plan) = plan(&theorem, text);
        lines.extend((!text.is_empty()).then(|| format!("? {text}")));
        match duties(&theorem, &values, &plan) {
            Ok(duties) if duties.is_empty() => lines.push("nothing is left to refute".to_owned()),
            Ok(duties) => lines.extend(duties.iter().flat_map(|duty| Writer(&duty.ledger).duty(duty))),
            Err(Refusal::Construct(term, why)) => lines.push(format!("refused: `{}` {why}", term.source())),
            Err(refusal) => lines.push(format!("refused: {refusal:?}")),
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

#[test]
fn the_duties_are_as_stated() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/kernel/proof/tests/stated");
    for name in ["formulas", "claims", "assumptions", "draws"] {
        let path = folder.join(name).with_extension("txt");
        let stated = std::fs::read_to_string(&path).unwrap();
        let entries = stated.trim_end().split("\n\n");
        if std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") {
            std::fs::write(&path, Vec::from_iter(entries.map(restated)).join("\n\n") + "\n").unwrap();
            continue;
        }
        for entry in entries {
            let found = restated(entry);
            assert!(found == entry, "{name}.txt states\n{entry}\n\nbut the checker finds\n{found}");
        }
    }
}
