//! Fitted rates, best steps in practice, and theorems side by side: in words, and as JSON.

use serde_json::{Map, Value, json};

use super::number::readable;
use super::sheet::{Cell, Sheet};
use super::statement::quantity;
use super::terminal::glued;
use super::{Format, Style, json};
use crate::analysis::{
    BestStep, Comparison, Convergence, Crossing, Entry, Fate, Fit, Grid, Law, Overview, Ranking, Rate, TargetRanking,
};
use crate::exact::{DIGITS, Real, Side};

/// A heading, perhaps a table, and paragraphs.
pub(super) struct Passage {
    pub title: String,
    pub table: Option<Sheet>,
    pub paragraphs: Vec<String>,
}

fn short(value: f64, digits: u32) -> String {
    Real::from_f64(value).rounded(digits, Side::Nearest)
}

pub(super) fn listed(names: Vec<String>) -> String {
    match &names[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

fn law_in_words(fit: Option<Fit>, points: usize) -> String {
    let Some(fit) = fit else { return "has too few usable values to fit".to_owned() };
    let law = match fit.law {
        Law::Power(exponent) => format!("T^{}", format!("{exponent:.2}").replace("-0.00", "0.00")),
        // The digits that matter are those of the distance from 1.
        Law::Geometric(factor) => {
            format!("{}^T", short(factor, 3 + (-libm::log10((1.0 - factor).abs())).clamp(0.0, 12.0) as u32))
        }
    };
    let roughly = if fit.misfit > libm::log10(1.5) { " only roughly" } else { "" };
    let part = if fit.points < points { format!(" (at {} of {points} points)", fit.points) } else { String::new() };
    format!("goes{roughly} as {law}{part}")
}

fn crossing_in_words(Crossing { name, near, farthest, ratio }: &Crossing) -> String {
    let [near, farthest] = [short(*near, 2), farthest.to_string()].map(|length| glued(&format!("{name} = {length}")));
    let evidence = match *ratio > 1.0 {
        true => format!(
            "At {farthest} the measure was {} times the bound: verify that length for a verdict",
            short(*ratio, 3)
        ),
        false => format!("The trend lasts up to {farthest}, the longest that was run. It may yet be a transient"),
    };
    format!(" Warning: the two will cross near {near}. {evidence}.")
}

fn rate_in_words(Rate { theorem, check, points, measure, bound, swallowed, crossing }: &Rate) -> String {
    let [measure, bound] = [measure, bound].map(|fit| law_in_words(*fit, *points));
    let lost = (*swallowed > 0).then(|| format!(" At {swallowed} of the points, rounding has swallowed the measure."));
    let crossing = crossing.as_ref().map(crossing_in_words).unwrap_or_default();
    format!("{theorem}, {check}: the measure {measure}, and the bound {bound}.{}{crossing}", lost.unwrap_or_default())
}

/// A row for each method, with the stretches of the sweep that have each fate.
fn convergence_passage(all: &[Convergence]) -> Passage {
    let has_one_check = all.iter().all(|own| own.check == all[0].check);
    let row = |Convergence { theorem, check, name, stretches }: &Convergence| {
        let stretch = |([first, last], _): &([String; 2], Fate)| match first == last {
            true => first.clone(),
            false => glued(&format!("{first} to {last}")),
        };
        let fates = [("converges", Fate::Converges), ("only falls", Fate::Falls), ("diverges", Fate::Diverges)].map(
            |(word, fate)| {
                (word, Cell::Text(Vec::from_iter(stretches.iter().filter(|own| own.1 == fate).map(stretch)).join(", ")))
            },
        );
        let method = if has_one_check { theorem.clone() } else { format!("{theorem}, {check}") };
        let cells = [("theorem", Cell::Code(method)), ("swept", Cell::Code(name.clone()))].into_iter().chain(fates);
        cells.map(|(name, cell)| (name.to_owned(), cell)).collect()
    };
    let key = "A method converges here if the mean of f ends at 1% of its start or less, and diverges if it ends no \
               lower than it began.";
    Passage {
        title: "Where each method converges".to_owned(),
        table: Some(Sheet(all.iter().map(row).collect())),
        paragraphs: all.first().map(|_| key.to_owned()).into_iter().collect(),
    }
}

fn step_in_words(best: &BestStep) -> String {
    let BestStep { theorem, check, name, step, .. } = best;
    let value = |value: &Real| glued(&format!("{name} = {}", readable(value, 4, Side::Nearest)));
    let mut text = format!("{theorem}, {check}: {} does best", value(step));
    text += if best.admissible == Some(false) { ", though it is inadmissible." } else { "." };
    text += &match (&best.theory, best.factor()) {
        (Some(theory), Some(factor)) => {
            format!(" That is {} times the theory's best, {}.", factor.rounded(3, Side::Nearest), value(&theory.into()))
        }
        (Some(theory), None) => format!(" The theory's best is {}.", value(&theory.into())),
        (None, _) => " The theory has no best value here.".to_owned(),
    };
    if !best.ties.is_empty() {
        text += &format!(" These runs do not tell it from {}.", listed(best.ties.iter().map(value).collect()));
    }
    text + if best.at_edge { " It is at the edge of the sweep, so a better one may lie beyond." } else { "" }
}

fn names(comparison: &Comparison<'_>, indices: &[usize]) -> Vec<String> {
    indices.iter().map(|&index| comparison.entries[index].name.replace(", ", " at ")).collect()
}

fn promises_in_words(comparison: &Comparison<'_>) -> Vec<String> {
    let (entries, rankings) = (&comparison.entries, comparison.promises());
    let ranking = |Ranking { among, leaders }: &Ranking| {
        let verb = if leaders.len() == 1 { "promises" } else { "promise" };
        let [among, best] = [among, leaders].map(|indices| listed(names(comparison, indices)));
        match among == best {
            true => format!("{among} promise the same."),
            false => format!("Of {among}, {best} {verb} most for {}.", quantity(entries[leaders[0]].theorem)),
        }
    };
    let mut paragraphs: Vec<String> = rankings.iter().map(ranking).collect();
    let unranked = (0..entries.len()).filter(|index| !rankings.iter().any(|ranking| ranking.among.contains(index)));
    let is_a_rate = |&index: &usize| entries[index].bound.is_some() && entries[index].theorem.claim.order.is_some();
    let (rates, unranked): (Vec<usize>, Vec<usize>) = unranked.partition(is_a_rate);
    let (alone, silent): (Vec<usize>, Vec<usize>) =
        unranked.into_iter().partition(|&index| entries[index].promise().is_some());
    if !rates.is_empty() {
        let names = listed(names(comparison, &rates));
        paragraphs.push(format!("Not ranked, as O(..) hides a constant, which is shown as 1: {names}."));
    }
    if !alone.is_empty() {
        let names = listed(names(comparison, &alone));
        paragraphs.push(format!("Not ranked, as no other bound is on the same quantity after as many steps: {names}. `compute --target ACCURACY` compares their steps."));
    }
    if !silent.is_empty() {
        paragraphs.push(format!("No bound that applies and stands here: {}.", listed(names(comparison, &silent))));
    }
    paragraphs
}

fn methods_in_words(comparison: &Comparison<'_>) -> Vec<String> {
    let ranking = |Ranking { among, leaders }: &Ranking| {
        let steps = comparison.entries[among[0]].steps.as_ref().map(Real::brief).unwrap_or_default();
        let verb = if leaders.len() == 1 { "ends" } else { "end" };
        match [among, leaders].map(|indices| listed(names(comparison, indices))) {
            [among, best] if among == best => format!("After {steps} steps, {among} end at the same f."),
            [among, best] => format!("After {steps} steps, of {among}, {best} {verb} with the least f."),
        }
    };
    let mut paragraphs: Vec<String> = comparison.methods().iter().map(ranking).collect();
    if !paragraphs.is_empty() {
        paragraphs.push(
            "That is a mean over these runs, with no test, and one method's step may cost more than another's."
                .to_owned(),
        );
    } else if comparison.entries.iter().filter(|entry| entry.f_end.is_some()).count() > 1 {
        paragraphs.push(
            "The methods are not ranked, as no two took the same number of steps. Theorems count T in their own ways, \
             and ID.T=N sets it for one."
                .to_owned(),
        );
    }
    paragraphs
}

fn comparison_passage(comparison: &Comparison<'_>) -> Passage {
    let was_run = comparison.entries.iter().any(|entry| entry.measured.is_some());
    let row = |entry: &Entry<'_>| {
        let number = |value: &Option<Real>, side| Cell::number(value.as_ref().map(|value| readable(value, 4, side)));
        let cells = [
            ("theorem", Cell::Code(entry.name.clone())),
            ("quantity", Cell::Code(quantity(entry.theorem))),
            ("steps", number(&entry.steps, Side::Up)),
            ("bound", number(&entry.bound, Side::Up)),
            ("measured", number(&entry.measured, Side::Nearest)),
            ("last f", Cell::number(entry.f_end.map(|f| short(f, 6)))),
        ];
        cells.into_iter().take(if was_run { 6 } else { 4 }).map(|(name, cell)| (name.to_owned(), cell)).collect()
    };
    Passage {
        title: format!("Side by side on {}", comparison.name),
        table: Some(Sheet(comparison.entries.iter().map(row).collect())),
        paragraphs: [promises_in_words(comparison), methods_in_words(comparison)].concat(),
    }
}

fn fit_json(fit: Option<Fit>) -> Value {
    fit.map_or(Value::Null, |Fit { law, points, misfit }| {
        let (name, exponent, factor) = match law {
            Law::Power(exponent) => ("power", Some(exponent), None),
            Law::Geometric(factor) => ("geometric", None, Some(factor)),
        };
        let [exponent, factor, misfit] = [exponent, factor, Some(libm::exp10(misfit))].map(json::double);
        json!({"law": name, "exponent": exponent, "factor": factor, "misfit": misfit, "points": points})
    })
}

fn step_json(best: &BestStep) -> Value {
    let nearest = |value: Option<&Real>| json::rounded(value, Side::Nearest);
    json!({
        "theorem": best.theorem,
        "check": best.check,
        "name": best.name,
        "practice": nearest(Some(&best.step)),
        "result": nearest(Some(&best.result)),
        "admissible": best.admissible,
        "at_edge": best.at_edge,
        "ties": best.ties.iter().map(|tie| nearest(Some(tie))).collect::<Vec<_>>(),
        "theory": nearest(best.theory.as_ref().map(Real::from).as_ref()),
        "factor": nearest(best.factor().as_ref()),
    })
}

fn comparison_json(comparison: &Comparison<'_>) -> Value {
    let entry = |entry: &Entry<'_>| {
        json!({
            "theorem": entry.theorem.id(),
            "name": entry.name,
            "quantity": quantity(entry.theorem),
            "steps": json::exact(entry.steps.as_ref(), DIGITS, Side::Up),
            "bound": json::rounded(entry.bound.as_ref(), Side::Up),
            "measured": json::rounded(entry.measured.as_ref(), Side::Nearest),
            "f_end": json::double(entry.f_end),
        })
    };
    let rankings = |rankings: Vec<Ranking>| -> Value {
        let named =
            |indices: &[usize]| indices.iter().map(|&index| &*comparison.entries[index].name).collect::<Value>();
        rankings
            .iter()
            .map(|ranking| json!({"among": named(&ranking.among), "best": named(&ranking.leaders)}))
            .collect()
    };
    json!({
        "problem": comparison.name,
        "entrants": comparison.entries.iter().map(entry).collect::<Value>(),
        "promises_most": rankings(comparison.promises()),
        "does_best": rankings(comparison.methods()),
    })
}

impl Overview<'_> {
    pub(super) fn passages(&self) -> Vec<Passage> {
        let prose = |title: &str, paragraphs| Passage { title: title.to_owned(), table: None, paragraphs };
        // A grid names the best pair, and a ranking or a sweep of methods says more than theorems side by side do.
        let steps = self.steps.iter().filter(|best| !self.grids.iter().any(|grid| grid.theorem.id() == best.theorem));
        let is_compared = self.rankings.is_empty() && self.convergence.len() < 2;
        let mut passages = vec![
            prose("Rates fitted along T", self.rates.iter().map(rate_in_words).collect()),
            prose("The best step in practice", steps.map(step_in_words).collect()),
            convergence_passage(&self.convergence),
        ];
        passages.extend(self.grids.iter().map(Grid::passage));
        passages.extend(self.comparisons.iter().filter(|_| is_compared).map(comparison_passage));
        passages.extend(self.rankings.iter().map(TargetRanking::passage));
        passages.retain(|passage| !passage.paragraphs.is_empty());
        passages
    }

    /// The fields that it adds to a JSON document.
    pub(super) fn json(&self) -> Map<String, Value> {
        let rate = |rate: &Rate| {
            let crossing = rate.crossing.as_ref().map(|Crossing { near, farthest, ratio, .. }| {
                json!({"near": json::double(Some(*near)), "farthest": farthest, "ratio": json::double(Some(*ratio))})
            });
            let [measure, bound] = [rate.measure, rate.bound].map(fit_json);
            json!({"theorem": rate.theorem, "check": rate.check, "measure": measure, "bound": bound, "crossing": crossing})
        };
        let fields: [(&str, Vec<Value>); 4] = [
            ("rankings", self.rankings.iter().map(TargetRanking::json).collect()),
            ("rates", self.rates.iter().map(rate).collect()),
            ("best_steps", self.steps.iter().map(step_json).collect()),
            ("comparisons", self.comparisons.iter().map(comparison_json).collect()),
        ];
        fields.into_iter().filter(|(_, all)| !all.is_empty()).map(|(name, all)| (name.to_owned(), all.into())).collect()
    }

    /// What follows the rows. CSV is one table, and JSON has its own fields, so nothing follows those.
    pub(super) fn text(&self, format: Format, style: Style) -> String {
        let passage = |Passage { title, table, paragraphs }: Passage| {
            let blocks = |text: &dyn Fn(&str) -> String| {
                let prose = paragraphs.iter().map(|paragraph| text(&paragraph.replace('\u{a0}', " ")) + "\n");
                let table = table.iter().map(|table| table.render(format));
                [text(&title) + ".\n"].into_iter().chain(table).chain(prose).map(|block| format!("\n{block}")).collect()
            };
            match format {
                Format::Table => {
                    let table = table
                        .as_ref()
                        .map(|table| table.for_terminal(Style { width: style.table_width, ..style }))
                        .unwrap_or_default();
                    let prose: String = paragraphs.iter().map(|paragraph| style.paragraph("  ", paragraph)).collect();
                    format!("\n{}{table}{prose}", style.heading(&title, None))
                }
                Format::Markdown => blocks(&|text| Cell::Text(text.to_owned()).markdown()),
                Format::Latex => blocks(&super::latex::escaped),
                Format::Csv | Format::Json => String::new(),
            }
        };
        self.passages().into_iter().map(passage).collect()
    }
}
