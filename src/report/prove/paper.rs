//! A proof as a paper would have it. HTML and LaTeX each spell out the same blocks.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::letters::{Letters, Summand, in_general};
use super::reason::{lines_in_words, listed};
use crate::analysis::{Part, Remainder, Step, StepKind};
use crate::error::Result;
use crate::exact::{Real, Side};
use crate::formula::Builtin;
use crate::kernel::proof::{
    Argument, Atom, Axiom, Case, Citation, Duty, Induction, Ledger, Multiple, Polynomial, Proof, RUNNING_SUM, Schema,
    Source, Stage, Subject, Target,
};
use crate::prove::Outcome;
use crate::report::statement::squeezed;
use crate::report::typeset::{self, Math};
use crate::spec::Text;
use crate::theorem::{Holds, Theorem};

/// How much of a long proof is written out: the sums of one statement, the steps of a run at which a line is proved,
/// the inequalities of one sum, and the letters that one case introduces.
const MOST_SUMS: usize = 40;
const MOST_STEPS: u64 = 2;
const MOST_ROWS: usize = 40;
const MOST_LETTERS: usize = 24;

pub(in crate::report) enum Block {
    /// What is proved next.
    Heading(String),
    /// Prose, with formulas in it. It may start with a few words that stand out.
    Paragraph(Option<String>, Vec<Span>),
    /// Formulas, each on a line of its own.
    Formulas(Vec<Math>),
    /// Short equations, several to a line.
    Letters(Vec<Math>),
    /// One formula, in the pieces between which a line may break.
    Sum(Vec<Math>),
    Inequalities(Vec<Inequality>),
}

pub(in crate::report) enum Span {
    Words(String),
    Formula(Math),
}

/// A row of a sum: a multiplier, and the facts whose product it multiplies.
pub(in crate::report) struct Inequality {
    pub multiplier: Math,
    pub facts: Vec<Math>,
    pub source: String,
}

struct Paper<'a> {
    theorem: &'a Theorem,
    blocks: Vec<Block>,
    /// Those of the statement that is being written.
    sums: usize,
    is_cut_short: bool,
}

fn set(formula: &str) -> Result<Math> {
    typeset::text(&Text::standalone("the proof", formula))
}

fn words(text: impl Into<String>) -> Span {
    Span::Words(text.into())
}

/// A sentence that says all of these formulas, or nothing if there are none.
fn conjunction(start: &str, formulas: impl Iterator<Item = String>) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    for formula in formulas {
        spans.extend([words(if spans.is_empty() { start } else { " and " }), Span::Formula(set(&formula)?)]);
    }
    spans.extend((!spans.is_empty()).then(|| words(".")));
    Ok(spans)
}

fn source_in_words(source: Source) -> &'static str {
    match source {
        Source::Contrary => "the contrary",
        Source::Condition => "a condition",
        Source::Assumption => "an assumption",
        Source::Definition => "a definition",
        Source::Case => "this case",
        Source::Invariant => "an invariant",
        Source::Line => "a proved line",
        Source::Outcome => "this outcome",
        Source::Axiom(name) => name,
    }
}

fn stage_in_words(stage: Stage) -> Option<String> {
    Some(match stage {
        Stage::Run(None) => return None,
        Stage::Run(Some(step)) => format!("At step {step}."),
        Stage::Start(Some(invariant)) => format!("Invariant {} holds at the start.", invariant + 1),
        Stage::Step(Some(invariant)) => format!("A step keeps invariant {}.", invariant + 1),
        Stage::Start(None) => "The start is defined.".to_owned(),
        Stage::Step(None) => "A step is defined.".to_owned(),
        Stage::End => "The conclusion.".to_owned(),
    })
}

/// All the multiples of a step, and of those that follow it.
fn multiples_in<'a>(step: &Step<'a>) -> Vec<&'a Multiple> {
    match &step.kind {
        StepKind::Sum(multiples, _) => multiples.iter().collect(),
        StepKind::Average(multiples, _, rest) => multiples.iter().chain(multiples_in(rest)).collect(),
        StepKind::Cases(cases) => cases.iter().flat_map(|(_, step)| multiples_in(step)).collect(),
    }
}

/// What a citation of two points is of, with those points.
fn schema<'a>(duty: &'a Duty, citation: &Citation) -> Option<(&'a Schema, [usize; 2])> {
    let mut schemas = duty.schemas.iter().filter(|own| Source::Axiom(own.axiom.name) == citation.source);
    schemas.nth(citation.place).zip(citation.points)
}

impl<'a> Paper<'a> {
    fn new(theorem: &'a Theorem) -> Self {
        Self { theorem, blocks: Vec::new(), sums: 0, is_cut_short: false }
    }

    fn say(&mut self, lead: Option<String>, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(lead, vec![words(text)]));
    }

    /// Adds to the last paragraph.
    fn go_on(&mut self, more: Vec<Span>) {
        if let Some(Block::Paragraph(_, spans)) = self.blocks.last_mut() {
            spans.extend(more);
        }
    }

    fn show(&mut self, formulas: &[String]) -> Result<()> {
        self.blocks.push(Block::Formulas(formulas.iter().map(|own| set(own)).collect::<Result<_>>()?));
        Ok(())
    }

    fn statement(&mut self, proof: &Proof, has_rounded: &Cell<bool>) -> Result<()> {
        let (theorem, plan) = (self.theorem, &proof.derivation().plan);
        self.blocks.push(Block::Heading(match &plan.target {
            Target::Claim => "Proof of the claim".to_owned(),
            Target::Below(number) => {
                format!("Proof that the measure is at most {}", Real::from(number).rounded(10, Side::Up))
            }
            Target::Line(line) => format!("Proof of line {}: {}", line + 1, theorem.proof[*line].0),
        }));
        let mut sentences = Vec::from_iter([match (&plan.argument, &plan.target) {
            (Argument::WholeRun, _) if theorem.is_lemma() => "",
            (Argument::WholeRun, _) => "Write the run out from the start.",
            (Argument::Induction(own), _) if own.invariants.len() + own.in_the_mean.len() == 0 => "Take any state.",
            (Argument::Induction(_), _) => "The proof is by induction on the step k.",
        }
        .to_owned()]);
        sentences.extend((!plan.lines.is_empty()).then(|| format!("It rests on {}.", lines_in_words(&plan.lines))));
        sentences.extend(plan.constant.as_ref().map(|constant| format!("The constant of O(..) is {constant}.")));
        if matches!(theorem.claim.holds, Holds::WithProbability(_)) && !matches!(plan.target, Target::Line(_)) {
            sentences.push("It bounds the mean, and Markov's inequality gives the probability.".to_owned());
        }
        self.say(None, sentences.join(" ").trim());
        if let Argument::Induction(induction) = &plan.argument {
            self.invariants(induction)?;
        }
        let parts = Part::all(theorem, proof);
        if parts.is_empty() {
            self.say(None, "It holds term by term, once the formulas are multiplied out.");
        }
        let is_shown = |part: &&Part<'_>| !matches!(part.duty.stage, Stage::Run(Some(step)) if step >= MOST_STEPS);
        let has_stages = !theorem.is_lemma() && parts.iter().any(|part| part.duty.stage != Stage::End);
        (self.sums, self.is_cut_short) = (0, false);
        for same in parts.chunk_by(|a, b| a.duty.stage == b.duty.stage) {
            for (part, number) in same.iter().filter(is_shown).zip(1..) {
                let stage = stage_in_words(part.duty.stage).filter(|_| has_stages);
                let case = (same.len() > 1).then(|| format!("Branch {number} of {}.", same.len()));
                let lead = Vec::from_iter(stage.into_iter().chain(case)).join(" ");
                self.part(part, Some(lead).filter(|lead| !lead.is_empty()), has_rounded)?;
            }
        }
        if self.is_cut_short || !parts.iter().all(|part| is_shown(&part)) {
            self.say(None, "The other cases are left out here. The certificate has them all.");
        }
        Ok(())
    }

    fn invariants(&mut self, Induction { invariants, in_the_mean, feasible }: &Induction) -> Result<()> {
        let all = invariants.iter().map(|own| (own, "on every run"));
        for ((formula, how), number) in
            all.chain(in_the_mean.iter().map(|own| (own, "in the mean over the runs"))).zip(1..)
        {
            let mut spans = vec![words(format!("At each step k, {how}"))];
            if formula.contains(RUNNING_SUM) {
                let sum = Span::Formula(set("S_k")?);
                spans.extend([words(", with "), sum, words(" the sum of the measure over the steps that are done")]);
            }
            spans.push(words(":"));
            self.blocks.push(Block::Paragraph(Some(format!("Invariant {number}.")), spans));
            self.show(&[formula.replace(RUNNING_SUM, "S_k")])?;
        }
        if !feasible.is_empty() {
            self.say(None, format!("At each step the regularizer is finite at {}.", listed(feasible)));
        }
        Ok(())
    }

    fn has_room(&mut self) -> bool {
        self.is_cut_short |= self.sums >= MOST_SUMS;
        !self.is_cut_short
    }

    fn part(&mut self, part: &Part<'_>, lead: Option<String>, has_rounded: &Cell<bool>) -> Result<()> {
        if !self.has_room() {
            return Ok(());
        }
        let (duty, step) = (&part.duty, part.first_step());
        let letters = Letters { duty, has_rounded };
        match &duty.undefined {
            Some(term) => {
                let formula = set(term.source()).map_or_else(|_| words(squeezed(term.source())), Span::Formula);
                let spans = vec![words("Suppose that "), formula, words(" is undefined or out of its range.")];
                self.blocks.push(Block::Paragraph(lead, spans));
            }
            None => self.say(lead, "Suppose the contrary."),
        }
        let branch = duty.ledger.facts.get(&Source::Case).into_iter().flatten().map(|fact| letters.fact(fact));
        let mut said = BTreeSet::new();
        let branch = conjunction(" In this branch ", branch.filter(|own| said.insert(own.clone())).take(MOST_LETTERS))?;
        self.go_on(branch);
        self.introduce(&letters, &multiples_in(&step))?;
        self.step(&letters, &step, "")
    }

    /// Says what the points are, and the letters that these multiples use.
    fn introduce(&mut self, letters: &Letters<'_>, multiples: &[&Multiple]) -> Result<()> {
        let (duty, mut entries) = (letters.duty, Vec::new());
        let citations = || multiples.iter().flat_map(|own| &own.facts);
        let cited = citations().filter_map(|own| schema(duty, own));
        let cited =
            BTreeSet::from_iter(cited.flat_map(|(schema, points)| points.map(|point| (schema.function, point))));
        for (index, function) in duty.functions.iter().enumerate() {
            let is_wanted = |place: &usize| function.subject == Subject::Whole || cited.contains(&(index, *place));
            for place in (0..function.points.len()).filter(is_wanted) {
                let point = &function.points[place];
                let position = Some(letters.vector(&point.position));
                let gradient = point.gradient.as_ref().map(|own| letters.vector(own));
                let texts = [position, gradient, Some(letters.polynomial(&point.value))];
                let named = letters.point(function, place).into_iter().zip(texts);
                entries.extend(
                    named.filter_map(|(name, text)| Some(format!("{name} == {}", text.filter(|own| *own != name)?))),
                );
            }
        }
        let facts = citations().filter_map(|own| duty.fact(&duty.ledger, own)).map(|fact| fact.polynomial);
        let multipliers = multiples.iter().flat_map(|own| own.monomial.powers()).map(|(atom, _)| *atom);
        let mut used = BTreeSet::from_iter(multipliers);
        facts.for_each(|polynomial| used.extend(polynomial.atoms()));
        used.extend(duty.ledger.disjunctions.keys().copied().map(Atom::Number));
        used.extend(
            duty.functions
                .iter()
                .flat_map(|own| &own.points)
                .flat_map(|own| own.position.coordinates())
                .flat_map(|(_, own)| own.atoms()),
        );
        for (index, quantity) in duty.ledger.quantities.iter().enumerate().rev() {
            if used.contains(&Atom::Number(index)) {
                used.extend(quantity.meaning.operands().into_iter().flat_map(Polynomial::atoms));
            }
        }
        let used = (0..duty.ledger.quantities.len()).filter(|&own| used.contains(&Atom::Number(own)));
        entries
            .extend(used.filter_map(|own| Some(format!("{} == {}", letters.quantity(own), letters.definition(own)?))));
        if entries.is_empty() {
            return Ok(());
        }
        self.go_on(vec![words(" Write")]);
        let shown = entries.iter().take(MOST_LETTERS).map(|entry| set(entry));
        self.blocks.push(Block::Letters(shown.collect::<Result<_>>()?));
        if entries.len() > MOST_LETTERS {
            self.say(None, format!("and so on, for {} more letters.", entries.len() - MOST_LETTERS));
        }
        Ok(())
    }

    /// `number` is that of the case which leads here, such as `1.2`.
    fn step(&mut self, letters: &Letters<'_>, Step { ledger, kind }: &Step<'_>, number: &str) -> Result<()> {
        match kind {
            StepKind::Sum(multiples, remainder) => {
                self.sums += 1;
                self.say(None, "Add up these, each with its multiplier:");
                self.inequalities(letters, ledger, multiples)?;
                self.remainder(letters, remainder)
            }
            StepKind::Average(multiples, sum, rest) => {
                self.say(None, "Add up these means, each with its multiplier:");
                self.inequalities(letters, ledger, multiples)?;
                self.say(None, "What holds in the mean holds at some outcome. So take an outcome at which");
                self.show(&[letters.fact(sum)])?;
                self.step(letters, rest, number)
            }
            StepKind::Cases(cases) => {
                for ((case, step), side) in cases.iter().zip(1..) {
                    if self.has_room() {
                        let number = format!("{number}{side}.");
                        self.case(letters, case, &number)?;
                        self.step(letters, step, &number)?;
                    }
                }
                Ok(())
            }
        }
    }

    fn case(&mut self, letters: &Letters<'_>, Case { fact, values, positive }: &Case, number: &str) -> Result<()> {
        let value = |(quantity, value): &(usize, Polynomial)| {
            format!("{} == {}", letters.quantity(*quantity), letters.polynomial(value))
        };
        let positive = positive.iter().map(|own| format!("{} > 0", letters.polynomial(own)));
        let spans = conjunction(
            "Here ",
            fact.iter().map(|own| letters.fact(own)).chain(positive).chain(values.iter().map(value)),
        )?;
        self.blocks.push(Block::Paragraph(Some(format!("Case {number}")), spans));
        Ok(())
    }

    fn inequalities(&mut self, letters: &Letters<'_>, ledger: &Ledger, multiples: &[Multiple]) -> Result<()> {
        // A fact that is taken several times is written once, with the sum of its multipliers.
        let mut gathered: Vec<(&[Citation], Polynomial)> = Vec::new();
        for Multiple { coefficient, monomial, facts } in multiples {
            let term = Polynomial::term(monomial.clone(), coefficient.into());
            match gathered.iter_mut().take(MOST_ROWS).find(|(own, _)| own == facts) {
                Some((_, multiplier)) => *multiplier += &term,
                None => gathered.push((facts, term)),
            }
        }
        gathered.sort_by_key(|(facts, _)| facts.first().map(|own| own.source));
        let fact = |citation: &Citation| match schema(letters.duty, citation) {
            Some((schema, points)) => set(&letters.at_points(self.theorem, schema, points)),
            None => set(&letters.fact(&letters.duty.fact(ledger, citation).expect("the kernel has found this fact"))),
        };
        let row = |(facts, multiplier): &(&[Citation], Polynomial)| {
            Ok(Inequality {
                multiplier: set(&letters.polynomial(multiplier))?,
                facts: if facts.is_empty() {
                    vec![set("0 < 1")?]
                } else {
                    facts.iter().map(fact).collect::<Result<_>>()?
                },
                source: Vec::from_iter(facts.iter().map(|own| source_in_words(own.source))).join(" times "),
            })
        };
        self.blocks.push(Block::Inequalities(gathered.iter().take(MOST_ROWS).map(row).collect::<Result<_>>()?));
        if gathered.len() > MOST_ROWS {
            self.say(None, format!("There are {} more, which the certificate has.", gathered.len() - MOST_ROWS));
        }
        Ok(())
    }

    fn remainder(&mut self, letters: &Letters<'_>, remainder: &Remainder) -> Result<()> {
        let squares = remainder.squares.iter().map(|square| {
            let vector = letters.combination(square.combination.iter().map(|(axis, own)| (*axis, own.clone().into())));
            letters.summand(&square.weight, &square.monomial, Some(format!("norm({vector})^2")))
        });
        let mut terms =
            Vec::from_iter(squares.chain(letters.summands(&remainder.rest)).map(|Summand { size, .. }| size));
        if remainder.is_cut_short || terms.len() > MOST_LETTERS {
            terms.truncate(MOST_LETTERS);
            terms.push(typeset::AND_SO_ON.to_owned());
        }
        if terms.is_empty() {
            let spans = vec![words("All terms cancel, which leaves "), Span::Formula(set("0 < 0")?), words(".")];
            self.blocks.push(Block::Paragraph(None, spans));
            return Ok(());
        }
        let mut pieces = Vec::new();
        for term in &terms {
            let plus = (!pieces.is_empty()).then_some(Math::Sign("+", " + "));
            pieces.push(Math::Row(plus.into_iter().chain([set(term)?]).collect()));
        }
        let relation = if remainder.is_strict { Math::Sign("<", " < ") } else { Math::Sign("≤", " \\le ") };
        pieces.push(Math::Row(vec![relation, Math::Digits("0".to_owned())]));
        self.say(None, "That leaves");
        self.blocks.push(Block::Sum(pieces));
        self.say(
            None,
            match remainder.is_strict {
                true => "which is impossible, since no term is negative.",
                false => "which is impossible, since no term is negative and one is positive.",
            },
        );
        Ok(())
    }

    fn notation(&mut self, outcome: &Outcome<'_>, has_rounded: bool) -> Result<()> {
        let mut spans = Vec::new();
        let mut explain = |names: &[&str], meaning: &str| {
            for (place, name) in names.iter().enumerate() {
                spans.extend([words(if place == 0 { "" } else { ", " }), Span::Formula(set(name)?)]);
            }
            spans.push(words(format!(" {meaning} ")));
            Result::Ok(())
        };
        let (theorem, axioms) = (outcome.theorem(), outcome.axioms());
        let uses = |builtin| theorem.uses().has(builtin);
        explain(&["p_j", "g_j", "f_j"], "are a point, the gradient or the operator there, and the value of f.")?;
        if theorem.has_a_regularizer() {
            explain(&["z_j", "s_j", "r_j"], "are the same of the regularizer.")?;
        }
        let has_components = theorem.symbols.iter().any(|symbol| symbol.name == "m" && symbol.is_constant());
        if has_components {
            explain(&["g_i_j", "f_i_j"], "are those of component i, where i1, i2 and so on are drawn at random.")?;
        }
        match (uses(Builtin::WorkerSample) || (uses(Builtin::Sample) && !has_components), uses(Builtin::Compress)) {
            (true, true) => explain(&["u_j"], "is a sample or a compressed vector.")?,
            (true, false) => explain(&["u_j"], "is a sample.")?,
            (false, true) => explain(&["u_j"], "is a compressed vector.")?,
            (false, false) => {}
        }
        if uses(Builtin::Bernoulli) {
            explain(&["coin_j"], "is the toss of a coin, which gives 1 or 0.")?;
        }
        if axioms.contains("balanced") || axioms.contains("largest-gradient") {
            explain(&["N_j"], "is the largest norm of a component's gradient at an iterate.")?;
        }
        spans.push(words("An inequality enters a sum as its right side less its left."));
        spans.extend(has_rounded.then(|| words(" Decimals are rounded here, and exact in the certificate.")));
        self.blocks.push(Block::Paragraph(Some("Notation.".to_owned()), spans));
        if !axioms.is_empty() {
            self.say(Some("Axioms.".to_owned()), "The proofs use these consequences of the assumptions.");
        }
        for axiom in axioms.into_iter().filter_map(Axiom::named) {
            let (formula, about) = in_general(axiom);
            let about = if about.is_empty() { ".".to_owned() } else { format!(", {about}.") };
            let spans = vec![Span::Formula(set(&formula)?), words(about)];
            self.blocks.push(Block::Paragraph(Some(format!("{}:", axiom.name)), spans));
        }
        Ok(())
    }
}

/// The proofs, after their notation. That of the claim comes first, unless it rests on lines. Empty if there are none.
pub(in crate::report) fn paper(outcome: &Outcome<'_>) -> Result<Vec<Block>> {
    let [mut front, mut body] = [(); 2].map(|()| Paper::new(outcome.theorem()));
    let (mut proofs, has_rounded) = (Vec::from_iter(outcome.proofs()), Cell::new(false));
    if outcome.claim().proof().is_some_and(|proof| proof.derivation().plan.lines.is_empty()) {
        proofs.rotate_right(1);
    }
    proofs.iter().try_for_each(|proof| body.statement(proof, &has_rounded))?;
    if !proofs.is_empty() {
        front.notation(outcome, has_rounded.get())?;
    }
    Ok(front.blocks.into_iter().chain(body.blocks).collect())
}
