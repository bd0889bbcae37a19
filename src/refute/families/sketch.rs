//! The discrete choices of a candidate: its kind of problem, its sizes and what surrounds its function.

use super::kind::{Function, Kind};
use super::surroundings::Surroundings;
use crate::formula::{Builtin, Statement};
use crate::instance::Target;
use crate::random::Random;
use crate::refute::Search;
use crate::refute::closeness::work_beforehand;
use crate::theorem::{Domain, Holds};

/// The orders of magnitude that a number may have each way. Against `O(..)`, where a ratio may have no end, they are fewer.
const REACH: f64 = 9.0;
const REACH_OF_A_RATE: f64 = 2.0;
const MOST_STEPS: u64 = 20_000;
/// The sizes at which a ladder starts.
const FIRST_STEPS: u64 = 16;
const FIRST_COUNT: usize = 4;
const STEPS_AT_THE_FOOT: u64 = 2000;

/// How the components differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    /// Each has numbers of its own.
    Free,
    /// The first differs from all the others.
    OneApart,
    /// The first half differs from the second.
    Halves,
    /// Each favours one coordinate.
    Diagonal,
}

/// The components that a run draws, against a claim about every run.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Script {
    None,
    /// These, over and over.
    Cycle(Vec<usize>),
    InOrder,
}

/// A size along which a ratio may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Axis {
    /// A parameter that counts, such as T.
    Count(usize),
    Components,
    Dimension,
    /// How far all numbers may be from 1.
    Range,
}

#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    pub target: Target,
    pub most_steps: u64,
    /// Many bounds are tight on a run of no step or of one, which draws a search and leads nowhere.
    pub(super) least_steps: u64,
    /// None if the theorem needs no problem.
    pub(super) kind: Option<Kind>,
    pub(super) dimension: usize,
    /// The coordinates that have numbers of their own. All further ones repeat the last of these.
    pub(super) columns: usize,
    pub(super) components: usize,
    pub(super) pattern: Pattern,
    pub(super) surroundings: Surroundings,
    pub(super) script: Script,
    /// Whether parameters that have defaults keep them.
    pub(super) defaults: bool,
    /// Whether constants may be looser than the problem's own.
    pub(super) loose: bool,
    /// Whether the greatest curvature and the distance of the start are 1. Most theorems do not depend on these.
    pub(super) is_normalized: bool,
    pub(super) has_equal_matrices: bool,
    pub(super) may_tilt: bool,
    pub(super) signs: u64,
    /// A count that no gene moves, with its value.
    pub(super) pinned: Option<(usize, u64)>,
    /// The factor by which a ladder has raised the limit on every count.
    pub(super) headroom: f64,
    pub(super) reach: f64,
}

impl Sketch {
    /// One with no problem, in which the genes give the parameters of a run of so many steps.
    pub fn of_steps(search: &Search<'_>, target: Target, steps: u64) -> Self {
        Self {
            pinned: search.theorem.length().map(|length| (length, steps)),
            most_steps: 4,
            ..Self::bare(search, target)
        }
    }

    fn bare(search: &Search<'_>, target: Target) -> Self {
        Self {
            target,
            most_steps: 1,
            least_steps: 0,
            kind: None,
            dimension: 1,
            columns: 1,
            components: 1,
            pattern: Pattern::Free,
            surroundings: Surroundings::default(),
            script: Script::None,
            defaults: false,
            loose: false,
            is_normalized: false,
            has_equal_matrices: true,
            may_tilt: false,
            signs: 0,
            pinned: None,
            headroom: 1.0,
            reach: if target == Target::Claim && search.is_of_a_rate() { REACH_OF_A_RATE } else { REACH },
        }
    }

    pub(super) fn typical(search: &Search<'_>, kind: Kind) -> Self {
        let dimension = if matches!(kind.function, Function::Operator(_)) { 2 } else { 1 };
        let (components, surroundings) = (1 + usize::from(kind.is_split), Surroundings::simplest(search));
        Self { kind: Some(kind), dimension, components, surroundings, ..Self::bare(search, Target::Claim) }
    }

    pub(super) fn function(&self) -> Option<Function> {
        self.kind.map(|kind| kind.function)
    }

    /// A random sketch, with small ones the likeliest.
    pub fn random(search: &Search<'_>, kinds: &[Kind], target: Target, random: &mut Random) -> Self {
        let has_a_mean =
            |line: usize| search.theorem.program.uses(&search.theorem.proof[line].1).has(Builtin::Expectation);
        let suits = |kind: &&Kind| kind.is_listable() || !matches!(target, Target::Line(line) if has_a_mean(line));
        // With one component there is nothing to choose, and a claim about every run is no stronger than its mean.
        let weight = |kind: &Kind| kind.weight() * if kind.is_split && search.may_choose_the_draws() { 3 } else { 1 };
        let tickets =
            Vec::from_iter(kinds.iter().filter(suits).flat_map(|kind| std::iter::repeat_n(*kind, weight(kind))));
        let kind = (!tickets.is_empty()).then(|| random.choose(&tickets));
        let mut sketch = Self { kind, ..Self::bare(search, target) };
        sketch.draw_sizes(search, random);
        sketch.surroundings = Surroundings::random(search, sketch.dimension, sketch.components, random);
        sketch.draw_a_script(search, random);
        let most_steps = match target {
            // A rare failure shows only where all outcomes are listed, which needs a short run.
            Target::Claim if matches!(search.theorem.claim.holds, Holds::WithProbability(_)) => {
                random.choose(&[2, 2, 2, 4, 6, 40, 300, 3000])
            }
            Target::Claim => random.choose(&[2, 8, 40, 40, 300, 300, 3000, MOST_STEPS]),
            Target::Line(_) => random.choose(&[1, 1, 2, 8, 8, 60, 600]),
        };
        let has_tables = work_beforehand(search.theorem) > 0.0;
        Self {
            most_steps: search.room_for(if has_tables { most_steps.min(120) } else { most_steps }),
            least_steps: if target == Target::Claim { random.choose(&[0, 2]) } else { 0 },
            defaults: random.one_in(2),
            loose: random.one_in(6),
            is_normalized: random.one_in(2),
            may_tilt: !search.needs_equal_matrices(kind) && random.one_in(2),
            has_equal_matrices: search.needs_equal_matrices(kind) || random.one_in(3),
            signs: if random.one_in(2) { 0 } else { random.below(usize::MAX) as u64 },
            ..sketch
        }
    }

    fn draw_sizes(&mut self, search: &Search<'_>, random: &mut Random) {
        let has_coordinates = matches!(self.function(), Some(Function::Separable(_) | Function::Quadratic { .. }));
        if self.kind.is_some_and(|kind| kind.is_split) {
            self.pattern = random.choose(match self.function() {
                _ if has_coordinates => {
                    &[Pattern::Free, Pattern::OneApart, Pattern::OneApart, Pattern::Halves, Pattern::Diagonal][..]
                }
                _ => &[Pattern::OneApart, Pattern::Halves],
            });
            self.components = random.choose(match self.pattern {
                Pattern::Free => &[2, 2, 3][..],
                _ if has_coordinates => &[2, 4, 4, 8, 32],
                _ => &[2, 2, 4],
            });
        }
        if let Some(fixed) = search.fixed_constant("m") {
            self.components = (fixed as usize).min(1000);
            if self.pattern == Pattern::Free && self.components > 4 {
                self.pattern = Pattern::OneApart;
            }
        }
        let usual = match self.function() {
            None => random.choose(&[1, 2, 2, 3, 6]),
            Some(Function::MaxAffine { .. }) => random.choose(&[1, 2, 2, 2, 3]),
            _ if search.theorem.uses().has(Builtin::Compress) => random.choose(&[1, 2, 2, 3, 8]),
            // In the plane, a chosen component can lead the run aside.
            _ if self.components > 1 && search.may_choose_the_draws() => random.choose(&[1, 2, 2, 2, 2, 3]),
            Some(Function::Quadratic { .. }) if self.components > 1 => random.choose(&[1, 1, 2, 2, 2, 3]),
            _ => random.choose(&[1, 1, 1, 2, 2, 3]),
        };
        self.dimension = match self.function() {
            Some(Function::Convex { .. } | Function::Unimodal { .. } | Function::Wavy { .. }) => 1,
            Some(Function::Operator(_)) => 2,
            _ if self.pattern == Pattern::Diagonal => search.fixed_dimension().unwrap_or(self.components.min(24)),
            _ => search.fixed_dimension().unwrap_or(usual),
        };
        self.columns = if self.dimension > 6 && has_coordinates { 2 } else { self.dimension };
    }

    /// Takes more components, a second dimension or more steps, and keeps what the genes mean.
    pub fn grow(&mut self, search: &Search<'_>, kinds: &[Kind], genes: &mut Vec<f64>, random: &mut Random) {
        let is_separable = matches!(self.function(), Some(Function::Separable(_)));
        let split = self.kind.map(|kind| Kind { is_split: true, ..kind }).filter(|kind| kinds.contains(kind));
        let may_split = split.is_some() && search.fixed_constant("m").is_none();
        match (random.below(3), self.pattern) {
            (0 | 1, _) if may_split && is_separable && self.components == 1 => {
                genes.splice(0..0, genes[..self.columns].to_vec());
                (self.kind, self.pattern, self.components) = (split, Pattern::OneApart, random.choose(&[2, 8, 32]));
                self.draw_a_script(search, random);
            }
            (0 | 1, Pattern::Diagonal) if may_split && is_separable && search.fixed_dimension().is_none() => {
                self.components = (self.components * 2).min(24);
                self.dimension = self.components;
            }
            (0, Pattern::OneApart | Pattern::Halves) if may_split => self.components = (self.components * 4).min(64),
            (1, Pattern::OneApart) if is_separable && self.dimension == 1 && search.fixed_dimension().is_none() => {
                genes.splice(0..3, genes[..3].iter().flat_map(|&gene| [gene; 2]).collect::<Vec<_>>());
                (self.dimension, self.columns) = (2, 2);
            }
            _ => self.most_steps = search.room_for((self.most_steps * 8).min(MOST_STEPS)),
        }
    }

    /// Mostly chooses the components to draw, against a claim about every run.
    fn draw_a_script(&mut self, search: &Search<'_>, random: &mut Random) {
        if search.may_choose_the_draws() && self.components > 1 && !random.one_in(4) {
            self.script = match search.shuffles() || self.pattern == Pattern::Halves || random.one_in(6) {
                true => Script::InOrder,
                false => Script::Cycle((0..random.choose(&[1, 1, 2, 3])).map(|_| 1 + random.below(2)).collect()),
            };
        }
    }

    /// The dimension times the components.
    pub fn width(&self) -> usize {
        self.dimension * self.components
    }

    /// The most steps that one of its runs may have.
    pub fn longest(&self) -> u64 {
        (self.most_steps as f64 * self.headroom).max(2.0) as u64
    }

    /// The same genes, with none beyond what counts.
    pub fn within_reach(&self, genes: &[f64]) -> Vec<f64> {
        genes.iter().map(|gene| gene.clamp(-self.reach, self.reach)).collect()
    }

    /// A random sketch as the first rung of a ladder. None if it cannot grow along this axis. `is_halved` asks for
    /// components in two halves, which do little harm while they are few, and so would not be chosen on their merits.
    pub fn random_foot(
        search: &Search<'_>,
        kinds: &[Kind],
        axis: Axis,
        is_halved: bool,
        random: &mut Random,
    ) -> Option<Self> {
        let mut sketch = Self::random(search, kinds, Target::Claim, random);
        sketch.most_steps = search.room_for(random.choose(&[40, 300, STEPS_AT_THE_FOOT]));
        // A rate that depends on the scale shows only where that is free.
        sketch.is_normalized = !(search.is_of_a_rate() && random.one_in(if axis == Axis::Range { 2 } else { 5 }));
        match axis {
            Axis::Components if is_halved || sketch.pattern == Pattern::Free => sketch.pattern = Pattern::Halves,
            Axis::Dimension => sketch.columns = sketch.columns.min(random.choose(&[1, 1, 2])),
            _ => {}
        }
        sketch.draw_a_script(search, random);
        sketch.at_the_foot_of(axis, search)
    }

    /// The same with a small size along an axis, and with genes that mean what they did. None if it cannot grow there.
    pub fn at_the_foot_of(mut self, axis: Axis, search: &Search<'_>) -> Option<Self> {
        let has_coordinates = matches!(self.function(), Some(Function::Separable(_) | Function::Quadratic { .. }));
        self.most_steps = search.room_for(self.most_steps.clamp(4 * FIRST_STEPS, STEPS_AT_THE_FOOT));
        match axis {
            Axis::Count(symbol) if search.theorem.length() == Some(symbol) => {
                (self.pinned, self.most_steps) = (Some((symbol, FIRST_STEPS)), 4 * FIRST_STEPS);
            }
            Axis::Count(symbol) => self.pinned = Some((symbol, FIRST_COUNT as u64)),
            Axis::Components if self.components > 1 && has_coordinates && self.pattern != Pattern::Free => {
                self.components = FIRST_COUNT;
                if self.pattern == Pattern::Diagonal && search.may_vary_the_dimension() {
                    self.dimension = FIRST_COUNT;
                }
            }
            Axis::Dimension if (has_coordinates || self.kind.is_none()) && self.pattern != Pattern::Diagonal => {
                (self.dimension, self.may_tilt) = (FIRST_COUNT.max(self.columns), false);
            }
            Axis::Components | Axis::Dimension => return None,
            Axis::Range => self.reach = self.reach.min(1.0),
        }
        Some(self)
    }

    /// The same with no limit on its genes.
    pub fn unbounded(self) -> Self {
        Self { reach: 60.0, ..self }
    }

    /// The first rung of a ladder, grown by a factor along its axis. None if that is beyond the limits.
    pub fn grown(&self, axis: Axis, factor: f64) -> Option<Self> {
        let (mut grown, times) =
            (Self { headroom: factor, ..self.clone() }, |count: usize| (count as f64 * factor) as usize);
        grown.reach += libm::log10(factor) * if axis == Axis::Range { 1.0 } else { 2.0 };
        match axis {
            Axis::Count(_) => grown.pinned = self.pinned.map(|(symbol, count)| (symbol, times(count as usize) as u64)),
            Axis::Components if self.pattern == Pattern::Diagonal && self.dimension == self.components => {
                (grown.components, grown.dimension) = (times(self.components), times(self.dimension));
            }
            Axis::Components => grown.components = times(self.components),
            Axis::Dimension => grown.dimension = times(self.dimension),
            Axis::Range => {}
        }
        let has_matrices = matches!(self.function(), Some(Function::Quadratic { .. }));
        let numbers = grown.width().saturating_mul(if has_matrices { grown.dimension } else { 1 });
        let most_components = if self.surroundings.has_a_network() { 128 } else { 1024 };
        (numbers <= 1 << 14 && grown.components <= most_components).then_some(grown)
    }
}

impl Search<'_> {
    /// Whether the claim is about every run of a random method.
    fn may_choose_the_draws(&self) -> bool {
        self.theorem.claim.is_sure() && (self.theorem.uses().is_random() || self.shuffles())
    }

    fn shuffles(&self) -> bool {
        Statement::shuffle(&self.theorem.program.step)
    }

    fn may_vary_the_dimension(&self) -> bool {
        let is_hidden = self.theorem.claim.order.as_ref().is_some_and(|order| order.hides_dimension);
        let has_vectors = self.theorem.needs_problem() || !self.theorem.program.vector_symbols.is_empty();
        has_vectors && !is_hidden && self.fixed_dimension().is_none()
    }

    /// The sizes that are free to grow, with the number of steps first.
    pub(in crate::refute) fn axes(&self) -> Vec<Axis> {
        let (theorem, symbols) = (self.theorem, &self.theorem.symbols);
        let is_free = |symbol: &usize| {
            symbols[*symbol].domain == Domain::Count && !symbols[*symbol].fixed && !self.is_fixed(*symbol)
        };
        let mut counts = Vec::from_iter((0..symbols.len()).filter(is_free));
        counts.sort_by_key(|&symbol| theorem.length() != Some(symbol));
        let mut axes = Vec::from_iter(counts.into_iter().map(Axis::Count));
        axes.extend(self.constant("m").filter(|&count| !self.is_fixed(count)).map(|_| Axis::Components));
        axes.extend(self.may_vary_the_dimension().then_some(Axis::Dimension));
        axes.push(Axis::Range);
        axes
    }
}
