//! A theorem whose formulas have been parsed, resolved and type-checked.

mod assumption;
mod catalogue;
mod check;
mod claim;
mod hypothesis;
mod load;
mod order;
mod record;
mod symbol;

pub(crate) use assumption::{ASSUMPTIONS, Assumption, Constant, Power, Property};
pub(crate) use catalogue::{Shelf, builtin, catalogue, find};
pub(crate) use check::{Check, MAX_RUNS, Verdict};
pub(crate) use claim::{Claim, Holds, Reduction};
pub(crate) use hypothesis::{Everywhere, Hypothesis};
pub(crate) use order::Order;
pub(crate) use symbol::{Basis, Domain, GREEK, Symbol};

use crate::formula::{Checker, Program, Term, Type, Uses};
use crate::spec::{Node, Text, TheoremSpec};

#[derive(Clone, Debug)]
pub(crate) struct Theorem {
    /// The file as written.
    pub yaml: String,
    /// Its keys, with those of any theorem that it extends.
    pub node: Node,
    /// The file that it came from, and those that it extends. Built-in ones are left out.
    pub files: Vec<std::path::PathBuf>,
    pub spec: TheoremSpec,
    pub program: Program,
    /// The constants of the assumptions, then the parameters, as `program` numbers them.
    pub symbols: Vec<Symbol>,
    pub hypotheses: Vec<Hypothesis>,
    pub tune: Option<usize>,
    pub conditions: Vec<Term>,
    pub claim: Claim,
    pub proof: Vec<(Text, Term)>,
    pub checks: Vec<Check>,
}

impl Theorem {
    pub fn id(&self) -> &str {
        &self.spec.id
    }

    /// A type checker for its formulas, with arguments of these types in scope.
    pub fn checker(&self, arguments: Vec<Type>) -> Checker<'_> {
        Checker::new(&self.program, self.symbols.iter().map(Symbol::kind).collect(), arguments)
    }

    pub fn is_lemma(&self) -> bool {
        self.claim.over.is_none()
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &'static Assumption> {
        self.hypotheses.iter().filter_map(|hypothesis| hypothesis.assumption)
    }

    /// Whether its objective is f + reg.
    pub fn has_a_regularizer(&self) -> bool {
        self.assumptions().any(|assumption| assumption.property.has_a_regularizer())
    }

    /// The symbol that a user means by `name`, which may be typed as papers print it.
    pub fn symbol(&self, name: &str) -> Option<usize> {
        let names = || self.symbols.iter().map(|symbol| &*symbol.name);
        let spelled = symbol::spelled_out(name);
        names().position(|own| own == name).or_else(|| names().position(|own| symbol::spelled_out(own) == spelled))
    }

    /// The names of the symbols in such pairs.
    pub fn names_of<T>(&self, pairs: &[(usize, T)]) -> Vec<String> {
        pairs.iter().map(|(symbol, _)| self.symbols[*symbol].name.clone()).collect()
    }

    /// The definition of `T`, in a theorem that defines it.
    pub fn defined_steps(&self) -> Option<&Term> {
        let named = self.program.defines.iter().find(|define| &*define.name == "T" && define.arguments.is_empty());
        named.filter(|define| define.uses.is_constant()).map(|define| &define.body)
    }

    /// Whether the claim is that some iterate among a defined number of them meets the bound.
    pub fn counts_steps(&self) -> bool {
        let takes_least = self.claim.over.as_ref().is_some_and(|over| over.reduction == Reduction::Min);
        let fixed_bound = self.claim.explicit_bound().is_some_and(|bound| self.program.uses(bound).is_constant());
        takes_least && fixed_bound && matches!(self.claim.holds, Holds::Always) && self.defined_steps().is_some()
    }

    /// Whether the measure is another one for each value of this symbol.
    pub fn measure_uses(&self, symbol: usize) -> bool {
        self.program.uses(&self.claim.measure).symbols.contains(&symbol)
    }

    pub fn bound_depends_on_the_run(&self) -> bool {
        self.claim.bound.as_ref().is_some_and(|bound| !self.program.uses(bound).is_constant())
    }

    /// Whether the claim compares the mean of the measure with that of a bound which depends on the run.
    pub fn takes_the_mean_of_the_bound(&self) -> bool {
        matches!(self.claim.holds, Holds::InExpectation | Holds::AtEachStep) && self.bound_depends_on_the_run()
    }

    /// The parameter that sets the length of a run: `T`, or else the count that the last step depends on.
    pub fn length(&self) -> Option<usize> {
        let over = self.claim.over.as_ref().filter(|_| !self.counts_steps())?;
        let is_count = |&symbol: &usize| self.symbols[symbol].domain.is_whole() && !self.symbols[symbol].is_constant();
        let counts = self.program.uses(&over.last).symbols.into_iter().filter(is_count);
        counts.min_by_key(|&symbol| self.symbols[symbol].name != "T")
    }

    /// The inequalities under `assume`.
    pub fn own_inequalities(&self) -> impl Iterator<Item = &Term> {
        self.hypotheses.iter().filter(|own| own.assumption.is_none()).flat_map(|own| &own.audits)
    }

    /// The formulas of the method, the conditions, the claim and the proof.
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let statement = self.claim.terms().chain(&self.conditions).chain(self.program.defaults.iter().flatten());
        let lines = self.own_inequalities().chain(self.proof.iter().map(|(_, line)| line));
        statement.chain(lines).chain(self.program.method_terms())
    }

    /// What those depend on.
    pub fn uses(&self) -> Uses {
        let mut uses = Uses::default();
        self.terms().for_each(|term| uses.add(term, &self.program.defines));
        uses
    }

    pub fn needs_problem(&self) -> bool {
        self.uses().needs_problem() || self.assumptions().next().is_some()
    }
}
