//! Refutes a duty whose facts are polynomials: as it stands, or else case by case.

use std::collections::BTreeSet;

use rug::Rational;

use super::chain::{Chain, Found};
use super::pool::{Entry, Leaf, denominator, is_a_parameter};
use crate::exact::{Precision, Real};
use crate::kernel::proof::{
    Atom, Citation, Duty, Fact, Ledger, Meaning, Monomial, Multiple, Polynomial, Refutation, Relation, Source, Stage,
};

/// The most quantities that are split into their cases, and the most guesses at a further split.
const MOST_SPLITS: usize = 4;
const MOST_RANDOM_SPLITS: usize = 2;
const MOST_GUESSES: usize = 3;

/// How far a search goes: the most facts in a product, and the most columns.
#[derive(Clone, Copy)]
struct Reach {
    facts: usize,
    columns: usize,
    /// By how much a power may pass those that the facts have.
    leeway: i32,
}

const GLANCE: Reach = Reach { facts: 1, columns: 600, leeway: 1 };
const FURTHER: [Reach; 2] =
    [Reach { facts: 2, columns: 4000, leeway: 0 }, Reach { facts: 2, columns: 16_000, leeway: 1 }];
const GREATEST_DISTANCE: usize = 14;

pub(super) struct Searcher<'a> {
    pub go_on: &'a (dyn Fn() -> bool + Sync),
    /// The columns that may still be made.
    pub budget: usize,
}

impl Searcher<'_> {
    pub fn refute(&mut self, duty: &Duty) -> Option<Refutation> {
        if let Some(found) = about_numbers(duty).and_then(|own| self.at_once(&own, &own.ledger, &[], GLANCE)) {
            return Some(found);
        }
        // An absolute value of unknowns is seldom worth its cases: a proof mostly needs only that it bounds both signs.
        let is_worth_it = |&own: &usize| {
            !is_an_absolute_value(&duty.ledger.quantities[own].meaning)
                || is_a_parameter(&duty.ledger, Atom::Number(own))
        };
        let is_a_mean = duty.contrary().iter().any(|fact| fact.mean.is_some());
        let open = duty.ledger.disjunctions.keys().copied().filter(is_worth_it);
        let (mut random, given): (Vec<usize>, Vec<usize>) =
            open.partition(|&own| is_a_mean && duty.ledger.quantities[own].level > 0);
        random.truncate(MOST_RANDOM_SPLITS);
        self.by_cases(duty, &duty.ledger, &given[given.len().saturating_sub(MOST_SPLITS)..], &random)
    }

    /// Whether the conditions are seen to contradict each other, so that anything would follow from them.
    pub fn has_no_values(&mut self, duty: &Duty) -> bool {
        let mut bare = Duty { schemas: Vec::new(), ..duty.clone() };
        let conditions = bare.ledger.facts.remove(&Source::Condition).unwrap_or_default();
        bare.ledger.facts = [(Source::Case, conditions)].into();
        self.at_once(&bare, &bare.ledger, &[], GLANCE).is_some()
    }

    /// Only a case that cannot be split further gets more than a glance.
    fn by_cases(&mut self, duty: &Duty, ledger: &Ledger, given: &[usize], random: &[usize]) -> Option<Refutation> {
        let at_a_glance = self.at_once(duty, ledger, &[], GLANCE);
        let Some((&quantity, rest)) = given.split_last().filter(|_| at_a_glance.is_none()) else {
            return at_a_glance
                .or_else(|| FURTHER.into_iter().find_map(|reach| self.by_guesses(duty, ledger, random, reach)));
        };
        let mut branch = |case| {
            let mut ledger = ledger.clone();
            ledger.enter(case, ledger.quantities[quantity].level);
            self.by_cases(duty, &ledger, rest, random)
        };
        let cases = &duty.ledger.disjunctions[&quantity];
        Some(Refutation::Cases(quantity, [branch(&cases[0])?, branch(&cases[1])?].into()))
    }

    /// A guess is the likelier if one of its cases falls at a glance.
    fn by_guesses(&mut self, duty: &Duty, ledger: &Ledger, random: &[usize], reach: Reach) -> Option<Refutation> {
        if let Some(refutation) = self.at_once(duty, ledger, &[], reach) {
            return Some(refutation);
        }
        let mut splits = Vec::new();
        for guess in guesses(duty, ledger, random).into_iter().take(MOST_GUESSES) {
            let above = Fact::surely(guess.clone(), Relation::AtLeast);
            let cases = [above.clone(), above.negated()].map(|fact| {
                let mut ledger = ledger.clone();
                ledger.suppose(Source::Case, fact);
                (self.at_once(duty, &ledger, random, GLANCE), ledger)
            });
            splits.push((guess, cases));
        }
        splits.sort_by_key(|(_, cases)| cases.iter().filter(|case| case.0.is_none()).count());
        let split = |(guess, [first, second]): (Polynomial, [(Option<Refutation>, Ledger); 2])| {
            let terms = guess.terms().map(|(monomial, own)| Some((own.exact()?.clone(), monomial.clone())));
            let mut branch =
                |(found, ledger): (Option<_>, Ledger)| found.or_else(|| self.at_once(duty, &ledger, random, reach));
            Some(Refutation::Split(terms.collect::<Option<_>>()?, [branch(first)?, branch(second)?].into()))
        };
        splits
            .into_iter()
            .find_map(split)
            .or_else(|| self.at_once(duty, ledger, Some(random).filter(|own| !own.is_empty())?, reach))
    }

    /// One sum of facts in the mean must serve in all cases of the `random` quantities.
    fn at_once(&mut self, duty: &Duty, ledger: &Ledger, random: &[usize], reach: Reach) -> Option<Refutation> {
        let mut ledgers = vec![ledger.clone()];
        for quantity in random {
            let entered = |(mut ledger, case): (Ledger, _)| {
                ledger.enter(case, 1);
                ledger
            };
            ledgers = ledgers
                .iter()
                .flat_map(|own| duty.ledger.disjunctions[quantity].iter().map(|case| (own.clone(), case)))
                .map(entered)
                .collect();
        }
        let mut absurd = Vec::new();
        for own in &ledgers {
            absurd.push(if random.is_empty() {
                None
            } else {
                self.search(duty, None, &[Leaf::new(own.clone())], GLANCE)
            });
        }
        let leaves = Vec::from_iter(
            ledgers.iter().zip(&absurd).filter(|own| own.1.is_none()).map(|own| Leaf::new(own.0.clone())),
        );
        if leaves.is_empty() {
            return self.at_once(duty, ledger, &[], reach);
        }
        let trunk = (!ledger.is_of_one_outcome).then(|| Leaf::new(ledger.clone()));
        let Found { in_the_mean, in_each_leaf } = self.search(duty, trunk.as_ref(), &leaves, reach)?;

        let outcome = (!in_the_mean.is_empty()).then(|| {
            let facts = vec![Citation { source: Source::Outcome, place: 0, points: None }];
            Multiple { coefficient: 1.into(), monomial: Monomial::default(), facts }
        });
        let mut averaged = ledger.clone();
        outcome.is_some().then(|| duty.average(&mut averaged, &in_the_mean)).transpose().ok()?;
        let (mut sums, mut branches) = (in_each_leaf.into_iter(), Vec::new());
        for (mut ledger, absurd) in ledgers.into_iter().zip(absurd) {
            ledger
                .facts
                .extend(averaged.facts.get_key_value(&Source::Outcome).map(|(source, facts)| (*source, facts.clone())));
            let multiples = match absurd {
                Some(mut found) => found.in_each_leaf.remove(0),
                None => outcome.iter().cloned().chain(sums.next()?).collect(),
            };
            branches.push(Refutation::Sum(without_norms_below(duty, &ledger, multiples)?));
        }
        for &quantity in random.iter().rev() {
            branches =
                branches.as_chunks().0.iter().map(|pair| Refutation::Cases(quantity, pair.clone().into())).collect();
        }
        let refutation = if outcome.is_some() {
            Refutation::Average(in_the_mean, branches.pop()?.into())
        } else {
            branches.pop()?
        };
        duty.check_in(ledger.clone(), &refutation).is_ok().then_some(refutation)
    }

    /// `trunk` is the case that the leaves divide, if facts in the mean may be used.
    fn search(&mut self, duty: &Duty, trunk: Option<&Leaf>, leaves: &[Leaf], reach: Reach) -> Option<Found> {
        if self.budget == 0 || !(self.go_on)() {
            return None;
        }
        let mut entries: Vec<(Option<usize>, Entry)> = Vec::new();
        for (place, leaf) in
            leaves.iter().enumerate().map(|(place, leaf)| (Some(place), leaf)).chain(trunk.map(|own| (None, own)))
        {
            let (sure, mut products) = (leaf.facts(duty, false), Vec::new());
            let mut facts = if place.is_some() { sure.clone() } else { leaf.facts(duty, true) };
            for factor in leaf.factors(&sure).iter().filter(|_| reach.facts > 1) {
                let level = leaf.ledger.level(&factor.fact.polynomial);
                products.extend(
                    facts.iter().filter(|own| own.fact.mean.is_none_or(|mean| level < mean)).map(|own| own.and(factor)),
                );
            }
            let mut seen = BTreeSet::new();
            products.retain(|own| seen.insert(BTreeSet::from_iter(own.facts.clone())));
            facts.extend(leaf.by_their_roots(&facts).into_iter().filter(|_| place.is_some()));
            facts.extend(leaf.squares(&facts).into_iter().filter(|_| place.is_some()));
            entries.extend(facts.into_iter().chain(products).map(|entry| (place, entry)));
        }
        self.budget = self.budget.saturating_sub(entries.len());
        let mut chain = Chain::new(leaves, entries, reach.leeway);
        for distance in 0..=GREATEST_DISTANCE {
            let before = chain.size();
            let can_go_on = chain.deepen(distance, reach.columns);
            self.budget = self.budget.saturating_sub(chain.size() - before);
            if let Some(found) = (chain.size() > before).then(|| chain.solve()).flatten() {
                return Some(found);
            }
            if !can_go_on || self.budget == 0 || !(self.go_on)() {
                break;
            }
        }
        None
    }
}

/// If a step's contrary speaks of no vector, the same duty without the facts that do. These would crowd out the few that
/// settle a recursion of numbers. Each leaves `0 >= 0` in its place, so that a refutation fits both duties.
fn about_numbers(duty: &Duty) -> Option<Duty> {
    let has_vectors = |fact: &Fact| fact.polynomial.atoms().any(|atom| matches!(atom, Atom::Product(..)));
    if !matches!(duty.stage, Stage::Step(_)) || duty.contrary().iter().any(has_vectors) {
        return None;
    }
    let mut narrow = Duty { schemas: Vec::new(), ..duty.clone() };
    for fact in narrow.ledger.facts.values_mut().flatten().filter(|fact| has_vectors(fact)) {
        *fact = Fact::surely(Polynomial::default(), Relation::AtLeast);
    }
    Some(narrow)
}

fn is_an_absolute_value(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Extreme(_, a, b) if (a + b).is_zero())
}

/// The same sum, times what clears the roots from its denominators. The checker then meets their squares.
fn without_norms_below(duty: &Duty, ledger: &Ledger, mut multiples: Vec<Multiple>) -> Option<Vec<Multiple>> {
    let product = |own| Some(ledger.reduced(&duty.sum(ledger, std::slice::from_ref(own), false).ok()?.polynomial));
    let is_a_root =
        |atom| matches!(atom, Atom::Number(own) if matches!(ledger.quantities[own].meaning, Meaning::Root(_)));
    let factor = denominator(&multiples.iter().map(product).collect::<Option<Vec<_>>>()?, is_a_root);
    multiples.iter_mut().for_each(|multiple| multiple.monomial = &multiple.monomial * &factor);
    Some(multiples)
}

/// Numbers whose signs are worth a case each: a random case with its random part replaced by a bound on that, and the
/// root of a square that two terms of the contrary could make.
fn guesses(duty: &Duty, ledger: &Ledger, random: &[usize]) -> Vec<Polynomial> {
    let sure = ledger.facts.values().flatten().filter(|fact| fact.mean.is_none());
    let cases = random
        .iter()
        .filter_map(|own| duty.ledger.disjunctions[own][0].fact.as_ref())
        .filter(|own| own.relation != Relation::Equal);
    let sums = cases.flat_map(|case| sure.clone().map(|fact| &case.polynomial + &fact.polynomial));
    let mut guesses = Vec::from_iter(sums.filter(|sum| ledger.level(sum) == 0 && sum.terms().len() > 1));

    let last_case = ledger.facts.get(&Source::Case).and_then(|facts| facts.last());
    let Some(goal) = duty.contrary().first().or(last_case) else { return guesses };
    let (leaf, zero) = (Leaf::new(ledger.clone()), Real::whole(0));
    let terms = leaf.terms(&goal.polynomial).filter(|terms| terms.len() <= 6).unwrap_or_default();
    let is_of_numbers = terms.iter().flat_map(|(own, _)| own.powers()).all(|own| matches!(own.0, Atom::Number(_)));
    let helps = Vec::from_iter(terms.iter().filter(|own| own.1.is_negative() && is_of_numbers));
    for (place, (first, a)) in helps.iter().enumerate() {
        for (second, b) in &helps[..place] {
            let (ratio, root) = (first * &second.inverse(), Real::from(Rational::from(a / b)).sqrt(Precision::BASE));
            if ratio.powers().iter().all(|own| own.1 % 2 == 0) && root.exact().is_some() && zero.surely_below(&root) {
                let half = |sign: i32| {
                    ratio.powers().iter().filter(|own| own.1 * sign > 0).map(|own| (own.0, own.1 * sign / 2)).collect()
                };
                guesses.push(&Polynomial::term(half(1), root) - &Polynomial::term(half(-1), Real::whole(1)));
            }
        }
    }
    guesses
}
