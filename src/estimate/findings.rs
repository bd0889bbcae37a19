//! From measurements to constants, to the assumptions that fail, and so to the theorems that can apply.

use super::{Checkpoint, Estimate, Source};
use crate::data::counted;
use crate::theorem::{ASSUMPTIONS, Assumption, Basis, Property, Theorem};

/// The constants that an estimate can give.
pub(crate) const MEASURED: [&str; 9] = ["Delta", "L", "L0", "L1", "c1", "c2", "sigma", "gamma", "m"];

/// A constant at its least favourable over the whole run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub name: &'static str,
    pub value: f64,
    pub basis: Basis,
}

/// What a run shows at one batch size.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// None if only smoothness was measured.
    pub batch: Option<usize>,
    pub constants: Vec<Figure>,
    /// Assumptions that are false, whatever their constants, with the evidence.
    pub failures: Vec<(&'static Assumption, String)>,
}

/// Whether a theorem can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    /// Nothing measured speaks against it. It also needs these constants, which were not measured.
    Possible(Vec<&'static str>),
    /// By these assumptions.
    RuledOut(Vec<String>),
}

impl Estimate {
    /// One for each batch size, and never none.
    pub fn findings(&self) -> Vec<Findings> {
        let mut series: Vec<&[Checkpoint]> = self.series().collect();
        series.resize(series.len().max(1), &[]);
        series.into_iter().map(|checkpoints| self.findings_at(checkpoints)).collect()
    }

    /// How far the first loss lies above the floor: that of the checkpoints, or else the most in any logged run. A
    /// logged loss below the floor leaves that unknown.
    fn gap(&self, checkpoints: &[Checkpoint]) -> Option<f64> {
        let heights = Vec::from_iter(checkpoints.iter().filter_map(|own| Some(own.loss? - own.floor)));
        let is_trained = matches!(self.source, Source::Training(..));
        let is_floored = is_trained || heights.iter().chain(self.losses.iter().flatten()).all(|height| *height >= 0.0);
        let logged = || self.losses.iter().filter_map(|run| run.first().copied()).reduce(f64::max);
        heights.first().copied().or_else(logged).filter(|_| is_floored).map(|gap| gap.max(0.0))
    }

    fn findings_at(&self, checkpoints: &[Checkpoint]) -> Findings {
        let mut found = Findings { batch: checkpoints.first().map(|first| first.batch), ..Findings::default() };
        found.add("Delta", self.gap(checkpoints), Basis::Measured);
        let envelope = self.envelope();
        found.add("L0", envelope.map(|line| line.base), Basis::Fitted);
        found.add("L1", envelope.map(|line| line.growth), Basis::Fitted);
        found.add("L", self.fits.first().and_then(|all| Some(all.smoothness()?.max())), Basis::Measured);
        found.judge_angles_and_norms(checkpoints);
        let largest = |value: fn(&Checkpoint) -> f64| checkpoints.iter().map(value).reduce(f64::max);
        found.add("sigma", largest(|checkpoint| checkpoint.sigma), Basis::Measured);
        found.add("gamma", largest(|checkpoint| checkpoint.grad_norm), Basis::Measured);
        let count = largest(|checkpoint| checkpoint.count() as f64);
        found.add("m", count.filter(|&m| checkpoints.iter().all(|other| other.count() as f64 == m)), Basis::Measured);

        // Any finite run has a largest gradient, even where the loss has none.
        if let Source::Training(loss, _) = self.source {
            let unbounded = |quantity| format!("the {} loss has no bound on its {quantity}", loss.name);
            if loss.steepest.is_none() {
                found.fail(Property::BoundedGradient, unbounded("gradient"));
            }
            if loss.steepest.is_none() && count > Some(1.0) {
                found.fail(Property::BoundedVariance, unbounded("noise"));
            }
            if loss.curvature.is_none() {
                found.fail(Property::Smooth, unbounded("curvature"));
            }
        }
        found
    }
}

impl Findings {
    fn add(&mut self, name: &'static str, value: Option<f64>, basis: Basis) {
        self.constants.extend(value.map(|value| Figure { name, value, basis }));
    }

    /// A false assumption has no constants.
    fn fail(&mut self, property: Property, evidence: String) {
        let assumption = ASSUMPTIONS.iter().find(|known| known.property == property).expect("each property is listed");
        self.constants.retain(|figure| assumption.constants.iter().all(|constant| constant.name != figure.name));
        self.failures.push((assumption, evidence));
    }

    /// (A3) and (A4), which ask nothing of a point where the full gradient is zero.
    fn judge_angles_and_norms(&mut self, checkpoints: &[Checkpoint]) {
        let moving = || checkpoints.iter().filter(|checkpoint| checkpoint.grad_norm > 0.0);
        let mean_cosine = moving().filter_map(|checkpoint| Some(checkpoint.cosines.as_ref()?.mean())).reduce(f64::min);
        self.add("c1", mean_cosine.filter(|&mean| mean > 0.0), Basis::Measured);
        self.add("c2", moving().filter_map(Checkpoint::balance).reduce(f64::min), Basis::Measured);

        let faults = [
            (Property::Aligned, Checkpoint::negative as fn(&Checkpoint) -> usize, "a negative cosine"),
            (Property::Balanced, Checkpoint::vanishing, "a zero gradient"),
        ];
        for (property, count, fault) in faults {
            let failing: Vec<&Checkpoint> = moving().filter(|checkpoint| count(checkpoint) > 0).collect();
            if let Some(first) = failing.first() {
                let share = format!("{} of {}", failing.len(), counted(checkpoints.len(), "checkpoint"));
                let (label, faulty, batches) = (&first.label, count(first), first.count());
                self.fail(
                    property,
                    format!("at {share}, first at {label} with {fault} in {faulty} of {batches} batches"),
                );
            }
        }
    }

    /// None for a theorem with an assumption of a kind that `estimate` does not look at, such as convexity.
    pub fn outlook(&self, theorem: &Theorem) -> Option<Outlook> {
        use Property::{
            Aligned, Balanced, BoundedBelow, BoundedGradient, BoundedVariance, ComponentsRelaxedSmooth, FiniteSum,
            RelaxedSmooth, Smooth,
        };
        const JUDGED: [Property; 7] =
            [Smooth, RelaxedSmooth, BoundedGradient, BoundedVariance, FiniteSum, Aligned, Balanced];
        let assumed: Vec<&Assumption> =
            theorem.hypotheses.iter().map(|entry| entry.assumption).collect::<Option<_>>()?;
        let in_scope =
            |property| JUDGED.contains(&property) || [BoundedBelow, ComponentsRelaxedSmooth].contains(&property);
        if !assumed.iter().all(|assumption| in_scope(assumption.property)) {
            return None;
        }
        let fails = |one: &&&Assumption| self.failures.iter().any(|(failed, _)| failed.property == one.property);
        let failed: Vec<String> = assumed.iter().filter(fails).map(|assumption| assumption.title()).collect();
        let needed = assumed.iter().flat_map(|assumption| assumption.constants).map(|constant| constant.name);
        let unmeasured = needed.filter(|name| self.constants.iter().all(|figure| figure.name != *name));
        Some(if failed.is_empty() { Outlook::Possible(unmeasured.collect()) } else { Outlook::RuledOut(failed) })
    }
}
