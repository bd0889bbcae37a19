//! Theorems ranked by what it takes them to reach one target: in words, and as JSON.

use std::fmt::{Display, Formatter, Result};

use serde_json::{Value, json};

use super::json;
use super::number::{faithful, readable, safe_rounding, value_of};
use super::overview::{Passage, listed};
use super::sheet::{Cell, Sheet};
use super::statement::{quantity, squeezed};
use super::terminal::glued;
use crate::analysis::{
    Contender, Conversion, Measure, Obstacle, Place, Quantity, Sense, TargetRanking, Uncounted, Unranked,
};
use crate::exact::{DIGITS, Real, Side};

/// Counts up to this one print in full.
const IN_FULL: u64 = 999_999_999;

impl Display for Quantity {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let measure = match &self.measure {
            Measure::SquaredDistance => "norm(x - xstar)^2".to_owned(),
            Measure::Gap => "f(x) - fstar".to_owned(),
            Measure::SquaredGradient => "norm(grad(x))^2".to_owned(),
            Measure::Gradient => "norm(grad(x))".to_owned(),
            Measure::Other(_, text) => squeezed(text),
        };
        let place = match self.place {
            Place::Last => "at the point that the method returns",
            Place::Mean => "averaged over the iterates",
            Place::Greatest => "at the worst iterate",
            Place::Sum => "summed over the iterates",
            Place::Best => "at the best point of the run",
        };
        match &self.sense {
            Sense::Always => write!(out, "{measure} {place}, on every run"),
            Sense::InExpectation => write!(out, "{measure} {place}, in expectation"),
            Sense::WithProbability(chance) => {
                write!(out, "{measure} {place}, with probability {}", faithful(chance, 6, Side::Down))
            }
        }
    }
}

impl Display for Unranked {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_str(match self {
            Self::NotApplicable => "an assumption or a condition fails",
            Self::HiddenConstant => "O(..) hides a constant, so its bound is no number",
            Self::NoQuantity => "it is a lemma, or the probability of its claim has no value",
            Self::Incomparable(Obstacle::Measure) => "no bound on the common measure is known to follow from its own",
            Self::Incomparable(Obstacle::Place) => "its claim is about other iterates than the common one",
            Self::Incomparable(Obstacle::Sense) => "its claim holds in a weaker sense than the common one",
            Self::Missed(message) => message,
        })
    }
}

pub(super) fn count(number: &Real) -> String {
    if number.surely_at_most(&Real::whole(IN_FULL)) {
        readable(number, 4, Side::Up)
    } else {
        number.rounded(4, Side::Up)
    }
}

fn cells(own: &Contender<'_>) -> Vec<(String, Cell)> {
    let step = own.step.as_ref().map(|(binding, tuning)| {
        glued(&format!("{} = {}", binding.symbol.name, value_of(binding, tuning.as_ref(), 4)))
    });
    let cells = [
        ("theorem", Cell::Code(own.name.text.clone())),
        ("steps", Cell::Number(count(&own.steps))),
        ("by steps", Cell::Number(own.rank_by_steps.to_string())),
        ("gradients", Cell::number(own.gradients.as_ref().ok().map(count))),
        ("by gradients", Cell::number(own.rank_by_gradients.map(|rank| rank.to_string()))),
        ("with", step.map_or(Cell::Empty, Cell::Code)),
    ];
    cells.map(|(name, cell)| (name.to_owned(), cell)).into()
}

fn conversion_in_words(own: &Contender<'_>) -> Option<String> {
    let name = |conversion: &Conversion| match conversion {
        Conversion::Smoothness => "smoothness".to_owned(),
        Conversion::Monotonicity => "its rise with the gradient's norm".to_owned(),
        Conversion::Markov => "Markov's inequality".to_owned(),
    };
    let (level, by) = (own.own_target.rounded(4, Side::Down), listed(own.conversions.iter().map(name).collect()));
    let (name, subject) = (&own.name.text, quantity(own.name.theorem));
    (!by.is_empty()).then(|| format!("{name} bounds {subject}. At {level}, that gives the target by {by}."))
}

impl TargetRanking<'_> {
    /// Who needs the fewest steps and the fewest gradients, where there is a choice.
    fn leaders(&self) -> Option<String> {
        let first = |rank: fn(&Contender<'_>) -> Option<usize>| {
            let ranked = Vec::from_iter(self.contenders.iter().filter(|own| rank(own).is_some()));
            let names =
                Vec::from_iter(ranked.iter().filter(|own| rank(own) == Some(1)).map(|own| own.name.text.clone()));
            let verb = if names.len() == 1 { "needs" } else { "need" };
            (ranked.len() > 1).then(|| format!("{} {verb} the fewest", listed(names)))
        };
        let by_steps = first(|own| Some(own.rank_by_steps))?;
        let by_gradients = match first(|own| own.rank_by_gradients) {
            Some(same) if same == by_steps => " and gradients".to_owned(),
            Some(other) => format!(", and {other} gradients"),
            None => String::new(),
        };
        Some(format!("{by_steps} steps{by_gradients}. These are guarantees: a run may need far fewer."))
    }

    pub(super) fn passage(&self) -> Passage {
        let target = self.target.brief();
        let mut paragraphs = Vec::from_iter(self.quantity.iter().map(|own| format!("The target is on {own}.")));
        paragraphs.splice(0..0, self.leaders());
        paragraphs.extend(self.contenders.iter().filter_map(conversion_in_words));
        let has_counts = self.contenders.iter().any(|own| own.gradients.is_ok());
        let components = self.components.iter().filter(|_| has_counts);
        paragraphs
            .extend(components.map(|own| format!("A full gradient counts as {}, one for each component.", count(own))));
        for own in &self.contenders {
            let why = match own.gradients {
                Ok(_) => continue,
                Err(Uncounted::Method) => "it takes implicit steps, or its work depends on the run",
                Err(Uncounted::Components) => "only a problem can say how many samples a full gradient is worth",
            };
            paragraphs.push(format!("The gradients of {} are not counted: {why}.", own.name.text));
        }
        for (name, reason) in &self.unranked {
            let subject = match reason {
                Unranked::Incomparable(_) => format!(" It bounds {}.", quantity(name.theorem)),
                _ => String::new(),
            };
            paragraphs.push(format!("{} is not ranked: {reason}.{subject}", name.text));
        }
        Passage {
            title: format!(
                "To reach {target}{}",
                self.at.iter().map(|word| format!(", at {word}")).collect::<String>()
            ),
            table: (!self.contenders.is_empty()).then(|| Sheet(self.contenders.iter().map(cells).collect())),
            paragraphs,
        }
    }

    pub(super) fn json(&self) -> Value {
        let contender = |own: &Contender<'_>| {
            let step = own.step.as_ref().map(|(binding, tuning)| {
                let (digits, side) = safe_rounding(binding, tuning.as_ref(), DIGITS);
                json::exact(Some(&binding.value[0]), digits, side)
            });
            json!({
                "theorem": own.name.theorem.id(),
                "name": own.name.text,
                "steps": json::exact(Some(&own.steps), DIGITS, Side::Up),
                "gradients": json::exact(own.gradients.as_ref().ok(), DIGITS, Side::Up),
                "rank_by_steps": own.rank_by_steps,
                "rank_by_gradients": own.rank_by_gradients,
                "own_target": json::exact(Some(&own.own_target), DIGITS, Side::Down),
                "step": step,
            })
        };
        let unranked = self.unranked.iter().map(
            |(name, reason)| json!({"theorem": name.theorem.id(), "name": name.text, "reason": reason.to_string()}),
        );
        json!({
            "at": self.at,
            "quantity": self.quantity.as_ref().map(Quantity::to_string),
            "target": json::exact(Some(&self.target), DIGITS, Side::Nearest),
            "components": json::exact(self.components.as_ref(), DIGITS, Side::Nearest),
            "ranked": self.contenders.iter().map(contender).collect::<Value>(),
            "unranked": unranked.collect::<Value>(),
        })
    }
}
