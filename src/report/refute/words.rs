//! The results of `refute` in sentences.

use crate::analysis::{Course, RefuteRow};
use crate::exact::{Real, Side, parse_number};
use crate::refute::{Growth, Judged, Refutation, Sighting};
use crate::report::compute::values_by_origin;
use crate::report::terminal::glued;
use crate::theorem::Verdict;

/// A problem with more characters than this is cut short, unless it is the row's own instance.
const LONGEST_PROBLEM: usize = 240;
/// The points of a path that are quoted.
const QUOTED: usize = 4;

pub(super) fn short(value: f64, digits: u32) -> String {
    Real::from_f64(value).rounded(digits, Side::Nearest)
}

/// A ratio that would round to 1 shows its distance from 1, unless doubles could explain that.
pub(super) fn ratio(value: f64, digits: u32) -> String {
    match value - 1.0 {
        excess if excess.abs() < 1e-13 || short(value, digits) != "1" => short(value, digits),
        excess => glued(&format!("1 {} {}", if excess > 0.0 { '+' } else { '-' }, short(excess.abs(), 2))),
    }
}

fn power(base: &str, exponent: f64) -> String {
    match short(exponent, 2).as_str() {
        "1" => base.to_owned(),
        exponent => format!("{base}^{exponent}"),
    }
}

fn entry(name: &str, text: String) -> (String, String) {
    (name.to_owned(), text)
}

impl Sighting {
    /// Its values to three digits, and its problem.
    fn in_words(&self) -> String {
        let value = |text: &str| {
            parse_number(text).map_or(text.to_owned(), |number| {
                Real::from(number).rounded(if text.contains(['.', 'e']) { 3 } else { 9 }, Side::Nearest)
            })
        };
        let values = Vec::from_iter(self.values.iter().map(|(name, text)| format!("{name}={}", value(text))));
        let problem = self.problem.as_ref().map(|problem| format!(" on {}", abridged(problem)));
        format!("{}{}", values.join(" "), problem.unwrap_or_default())
    }
}

/// A problem with its numbers rounded to three digits. The JSON has them in full.
fn abridged(problem: &str) -> String {
    let round = |word: &str| {
        let (number, rest) = word.split_at(word.find([',', ']', '}', ' ', '[']).unwrap_or(word.len()));
        parse_number(number).map_or(word.to_owned(), |number| Real::from(number).rounded(3, Side::Nearest) + rest)
    };
    let text: String = problem.split_inclusive([' ', '[']).map(round).collect();
    text.get(..LONGEST_PROBLEM).map_or(text.clone(), |start| format!("{start} .."))
}

impl Growth {
    /// The name that goes as s itself, or else `s`.
    fn size(&self) -> &str {
        self.along.iter().find(|(_, power)| *power == 1.0).map_or("s", |(name, _)| name)
    }

    /// Such as `grows as T^0.5, where h goes as T^-1`.
    pub(in crate::report) fn in_words(&self) -> String {
        let size = self.size();
        let others = self.along.iter().filter(|(name, _)| name != size);
        let others = Vec::from_iter(others.map(|(name, own)| format!("{name} goes as {}", power(size, *own))));
        let pace = if self.is_beyond_powers {
            format!("faster than any power of {size}")
        } else {
            format!("as {}", power(size, self.exponent))
        };
        match &self.along[..] {
            [] => "grows without end as the problem alone changes".to_owned(),
            _ if others.is_empty() => format!("grows {pace}"),
            _ => format!("grows {pace}, where {}", others.join(", ")),
        }
    }

    fn entries(&self) -> Vec<(String, String)> {
        let last = self.points.len() - 1;
        let point = |own: &Sighting| {
            let size = own
                .values
                .iter()
                .find(|(name, _)| name == self.size())
                .map(|(name, value)| format!(" at {name}={value}"));
            short(own.ratio, 3) + &size.filter(|size| size.len() < 20).unwrap_or_default()
        };
        let quoted = Vec::from_iter((0..QUOTED).map(|place| point(&self.points[place * last / (QUOTED - 1)])));
        vec![
            entry(
                "rate",
                format!("measure over bound {}. Along that path it is {}", self.in_words(), quoted.join(", then ")),
            ),
            entry("its end", self.points[last].in_words()),
        ]
    }
}

impl Judged {
    fn values(&self) -> impl Iterator<Item = (String, String)> {
        let values = values_by_origin(&self.outcome.bindings, self.outcome.tuning.as_ref(), 13).into_iter();
        values.map(|(origin, values)| (origin.replace("given", "parameters").replace("proved", "constants"), values))
    }

    fn entries(&self, is_a_line: bool) -> Vec<(String, String)> {
        let (claim, indices) = (&self.outcome.claim, &self.theorem.checks[0].indices);
        let mut entries = Vec::from_iter(self.witness.problem.iter().map(|problem| entry("problem", problem.clone())));
        entries.extend((!indices.is_empty()).then(|| entry("indices", format!("{indices:?}, over and over"))));
        entries.extend(self.values());
        let names = if is_a_line { ["left side", "right side"] } else { ["measured", "bound"] };
        entries.extend(names.into_iter().zip(self.sides()).filter_map(|(name, side)| Some(entry(name, side?.brief()))));
        let is_slight = |own: &f64| self.is_violated() && (1.0..1.001).contains(own);
        entries.extend(
            self.ratio()
                .filter(is_slight)
                .map(|own| entry("excess", format!("{} of the {}", short(own - 1.0, 2), names[1]))),
        );
        if let Some(steps) = claim.steps.as_ref().filter(|_| !is_a_line) {
            let needed = claim.needed.as_ref().map_or("more".to_owned(), Real::brief);
            entries
                .push(entry("steps", format!("the theorem gives T = {}, and the run needs {needed}", steps.brief())));
        }
        entries
    }

    /// A line's counterexample, in one sentence.
    fn in_words(&self) -> String {
        let sides = Vec::from_iter(self.sides().into_iter().flatten().map(Real::brief));
        let values = Vec::from_iter(self.values().map(|(_, values)| values));
        let problem = self.witness.problem.as_ref().map(|problem| format!(" on {problem}"));
        format!("{}, with {}{}", sides.join(" against "), values.join(" "), problem.unwrap_or_default())
    }
}

fn term_in_words(text: &str, needed: Option<f64>) -> String {
    match needed {
        None => format!("{text} was negligible in all that was found"),
        Some(needed) if needed > 1.0 + 1e-6 => format!("{text} would have to be {} times as large", ratio(needed, 3)),
        Some(needed) if needed > 0.995 => format!("{text} is needed in full"),
        Some(needed) if needed > 1e-6 => {
            format!("{text} could be {} times smaller on all that was found", short(needed.recip(), 3))
        }
        Some(_) => format!("{text} was needed by nothing that was found"),
    }
}

impl RefuteRow<'_> {
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let doubt = self.refutation.doubt.iter().filter(|_| !self.is_violated());
        let doubt = doubt.map(|reason| format!("an instance looked false but was not confirmed: {reason}"));
        let course = match self.course {
            Course::Whole => None,
            Course::Interrupted => Some("the search was interrupted".to_owned()),
            Course::Skipped => Some("the command was interrupted before this search began".to_owned()),
        };
        let is_a_rate = self.refutation.details.growth.is_some() && !self.is_violated();
        let rate = is_a_rate.then(|| match self.theorem.claim.order {
            Some(_) => "the rate looks wrong, but no finite run is a counterexample to a bound with O(..)".to_owned(),
            None => "the rate looks wrong, but no run on its path could be replayed".to_owned(),
        });
        rate.into_iter().chain(self.refutation.notes.iter().cloned()).chain(doubt).chain(course)
    }

    pub(in crate::report) fn summary(&self) -> String {
        let Refutation { trials, best, ratio: largest, details, .. } = &self.refutation;
        let stands = format!("not-refuted in {trials} trials. That is no proof.");
        match (best, largest.map(|largest| ratio(largest, 6)), &details.growth) {
            (Some(judged), ..) if self.is_violated() => {
                format!("violated: {}. Found in {trials} trials.", judged.outcome.reason)
            }
            (.., Some(growth)) => format!("undecided: the rate looks wrong. Measure over bound {}.", growth.in_words()),
            _ if self.course == Course::Skipped => "undecided: it was not searched.".to_owned(),
            (_, Some(largest), _) if self.verdict() == Verdict::Undecided => {
                format!(
                    "undecided: this instance has a ratio of {largest}, but could not be confirmed as a counterexample:"
                )
            }
            (Some(_), Some(largest), _) if self.theorem.claim.order.is_some() => format!(
                "{stands} No path was found on which the measure outgrows the bound. With the constant 1, the largest \
                 ratio is {largest}, on this instance:"
            ),
            (Some(_), Some(largest), _) => format!(
                "{stands} The largest ratio found is {largest}, so the bound as a whole cannot be cut to less than that \
                 share. This instance reached it:"
            ),
            (Some(_), None, _) => format!("{stands} This instance came nearest:"),
            (None, ..) if self.theorem.claim.bound.is_none() => match trials {
                0 => "not-refuted, but nothing was tested.".to_owned(),
                _ => format!("not-refuted in {trials} trials, which tested the lines of the proof and not the claim."),
            },
            (None, ..) => format!(
                "not-refuted, but none of {trials} trials met the assumptions and the conditions and had a bound, \
                 so nothing was tested."
            ),
        }
    }

    /// What is known of the bound beyond the one instance.
    fn tightness(&self) -> Vec<(String, String)> {
        let details = &self.refutation.details;
        let mut entries = Vec::from_iter(details.growth.iter().flat_map(Growth::entries));
        let has_fallen = details.growth.is_some() || (self.is_violated() && self.line_name().is_none());
        let long_run = details.long_run.as_ref().filter(|_| !has_fallen);
        entries
            .extend(long_run.map(|own| {
                entry("at large T", format!("a ratio of {}, with {}", ratio(own.ratio, 4), own.in_words()))
            }));
        let terms =
            details.terms.iter().filter(|_| details.terms.len() > 1 && !has_fallen && self.refutation.best.is_some());
        entries.extend(terms.map(|(text, needed)| entry("term", term_in_words(text, *needed))));
        entries
    }

    /// The instance, how tight the bound is, what the proof's lines reached, and notes.
    pub(in crate::report) fn entries(&self) -> Vec<(String, String)> {
        let Refutation { best, details, .. } = &self.refutation;
        let shown = best.iter().filter(|_| self.is_violated() || details.growth.is_none());
        let mut entries = Vec::from_iter(shown.flat_map(|judged| judged.entries(self.line_name().is_some())));
        entries.extend(self.tightness());
        for (name, reached, fallen) in self.lines().filter(|_| self.course != Course::Skipped) {
            let words = match (fallen, reached) {
                (Some(_), _) if self.line_name() == Some(name) => "is violated, by the instance above".to_owned(),
                (Some(judged), _) => format!("is violated: {}", judged.in_words()),
                (None, Some(reached)) => format!("reached a ratio of {}", ratio(reached, 4)),
                (None, None) => {
                    "was not tested: no candidate reached a point at which it says something and can be read".to_owned()
                }
            };
            entries.push(entry("proof line", format!("\"{name}\" {words}")));
        }
        entries.extend(self.notes().map(|note| entry("note", note)));
        entries
    }

    /// What matters most, for a table with one line to a search.
    pub(super) fn gist(&self) -> String {
        let fallen =
            Vec::from_iter(self.lines().filter(|line| line.2.is_some()).map(|(name, ..)| format!("\"{name}\"")));
        let claim = (self.is_violated() && self.line_name().is_none()).then(|| "the claim".to_owned());
        match (Vec::from_iter(claim.into_iter().chain(fallen)), &self.refutation.details.growth) {
            (fallen, _) if !fallen.is_empty() => format!("false: {}", fallen.join(", ")),
            (_, Some(growth)) => format!("the ratio {}", growth.in_words()),
            _ if self.course != Course::Whole => "interrupted".to_owned(),
            _ if self.refutation.best.is_none() => "the claim was not tested".to_owned(),
            _ if self.refutation.doubt.is_some() => "an instance looked false, but was not confirmed".to_owned(),
            _ => String::new(),
        }
    }
}
