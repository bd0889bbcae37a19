//! What a search says about its own limits and liberties.

use super::Search;
use super::families::Kind;
use crate::instance::Item;
use crate::theorem::Theorem;

/// The parameters that have a default and that a search varies all the same.
fn varied<'a>(search: &Search<'a>) -> Vec<&'a str> {
    let Theorem { symbols, program, .. } = search.theorem;
    let is_varied =
        |&symbol: &usize| program.defaults[symbol].is_some() && !symbols[symbol].fixed && !search.is_fixed(symbol);
    (0..symbols.len()).filter(is_varied).map(|symbol| &*symbols[symbol].name).collect()
}

impl Search<'_> {
    /// `unproved` names the assumptions that no kind of problem proves.
    pub(super) fn notes(&self, kinds: &[Kind], unproved: &[String]) -> Vec<String> {
        let theorem = self.theorem;
        let mut notes =
            Vec::from_iter(unproved.iter().map(|name| format!("the search cannot generate the assumption {name}")));
        if theorem.needs_problem() && kinds.is_empty() && unproved.is_empty() {
            let names: Vec<&str> = theorem.assumptions().map(|assumption| assumption.name).collect();
            notes.push(format!(
                "no family that the search knows meets these assumptions together: {}",
                names.join(", ")
            ));
        }
        notes.extend(theorem.hypotheses.iter().filter(|own| own.everywhere.is_some()).map(|own| {
            format!("the search meets {} only along its runs, so a find counts only if that holds everywhere", own.name)
        }));
        if theorem.claim.bound.is_none() {
            notes.push("the claim has no bound to break, so it was not searched".to_owned());
        }
        notes.extend(match &varied(self)[..] {
            [] => None,
            [only] => Some(format!("{only} has a default, and was varied too. To keep it, give {only}=VALUE, or write `fixed: true` in its entry")),
            several => Some(format!(
                "{} have defaults, and were varied too. To keep one, give NAME=VALUE, or write `fixed: true` in its entry",
                several.join(", ")
            )),
        });
        notes
    }

    /// `own` is this search with values for the symbols under `hides`.
    pub(super) fn note_on_hidden(&self, own: &Self) -> Option<String> {
        let value = |(symbol, value): &(usize, Vec<_>)| {
            format!("{}={}", self.theorem.symbols[*symbol].name, Item::exactly(&value[0]))
        };
        let values = Vec::from_iter(own.fixed[self.fixed.len()..].iter().map(value));
        (!values.is_empty()).then(|| {
            format!("the constant may depend on what `hides` lists, so the claim was searched at {}", values.join(" "))
        })
    }
}
