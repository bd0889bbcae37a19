//! Claims with a probability, from a sample of runs, by exact Clopper-Pearson limits on the share above the bound.

use super::runs;
use crate::engine::LANES;
use crate::error::Result;
use crate::exact::{Precision, Real};
use crate::simulate::{Run, Simulation};
use crate::stats::{nan_last, not_few, quantile, too_many};
use crate::theorem::Verdict;
use crate::verify::outcome::Finding;
use crate::verify::replay::{GROUP, Replayer, TO_ACCUSE, TO_ACQUIT};

/// Doubles at most and at least the share of runs that may exceed the bound.
fn allowed(probability: &Real) -> (f64, f64) {
    Real::whole(1).minus(probability, Precision::BASE).f64_ends()
}

/// The quantile, with the order statistics that enclose it at the error level.
pub(super) fn summary(simulation: &Simulation<'_>, probability: &Real) -> Finding {
    let (count, (share, _)) = (simulation.runs.len(), allowed(probability));
    let mut falling: Vec<f64> = simulation.values().into_iter().map(nan_last).collect();
    falling.sort_by(|a, b| b.total_cmp(a));
    let low = falling.get(too_many(count, share, simulation.level()) - 1).copied().unwrap_or(f64::NEG_INFINITY);
    let high = not_few(count, share, simulation.level())
        .checked_sub(1)
        .map_or(f64::INFINITY, |rank| falling[rank.min(count - 1)]);
    let measured = quantile(simulation.runs.iter().map(|run| (run.value, run.weight)).collect(), probability.to_f64());
    Finding { interval: Some((Real::from_f64(low), Real::from_f64(high))), ..simulation.finding(measured) }
}

pub(super) fn judge(simulation: &mut Simulation<'_>, probability: &Real) -> Result<Finding> {
    let ((least_share, most_share), looks, steps) = (allowed(probability), simulation.looks(), simulation.trial.last);
    // Short prefixes are tested too, since they need fewer replays. Each test gets an equal part of the level.
    let most = looks[looks.len() - 1];
    let tests: Vec<usize> = std::iter::successors(Some(LANES), |count| Some(count * 2))
        .take_while(|&count| count < most)
        .chain([most])
        .collect();
    let (level, resolved) = (simulation.level(), simulation.is_believable()?);
    let mut replayer = Replayer::new(simulation.trial);
    // For each run so far: whether it exceeds the bound, and whether a replay has said so.
    let (mut rulings, mut notes): (Vec<(Verdict, bool)>, _) = (Vec::new(), Finding::new(Verdict::Undecided, ""));
    let mut replayed_values = Vec::new();
    let mut tests_left = tests.iter().copied().peekable();
    for look in looks {
        simulation.extend(look);
        let in_doubles = |run: &Run| match run.value <= run.bound {
            _ if !resolved => Verdict::Undecided,
            true => Verdict::Holds,
            false => Verdict::Violated,
        };
        rulings.extend(simulation.runs[rulings.len()..].iter().map(|run| (in_doubles(run), false)));
        let mut finding = summary(simulation, probability);
        while let Some(count) = tests_left.next_if(|&count| count <= look) {
            let critical = too_many(count, most_share, level / tests.len() as f64);
            loop {
                let above = |replayed: bool| {
                    (0..count)
                        .filter(|&run| rulings[run].0 != Verdict::Holds && rulings[run].1 == replayed)
                        .collect::<Vec<_>>()
                };
                let (open, sure) =
                    (above(false), above(true).iter().filter(|&&run| rulings[run].0 == Verdict::Violated).count());
                if sure >= critical {
                    let seen = rulings.iter().filter(|(verdict, _)| *verdict == Verdict::Violated).count();
                    finding.rule(Verdict::Violated, format!(
                        "{seen} of {} exceed the bound; {sure} of the first {count} were replayed, too many for the claimed \
                         probability at level {level:.1e}",
                        runs(finding.runs),
                    ));
                    return Ok(Finding { warnings: notes.warnings, ..finding });
                }
                let group = &open[..open.len().min(GROUP)];
                if group.is_empty() || (resolved && sure + open.len() < critical) {
                    break;
                }
                let Some(replays) = replayer.group(group, steps, if resolved { TO_ACCUSE } else { TO_ACQUIT })? else {
                    break;
                };
                for (&run, replayed) in group.iter().zip(&replays) {
                    rulings[run] = (replayed.verdict(), true);
                    replayed_values.push((replayed.value.to_f64(), 1.0));
                    if !resolved {
                        let measured = Real::from_f64(quantile(replayed_values.clone(), probability.to_f64()));
                        (finding.measured, finding.mean, finding.interval) = (Some(measured), None, None);
                        finding.runs = replayed_values.len();
                    }
                    if notes.warnings.is_empty() {
                        simulation.explain(run, replayed, &mut notes)?;
                    }
                }
            }
            // Where every run needs a replay, a prefix may settle the claim long before the look does.
            let above = rulings[..count].iter().filter(|(verdict, _)| *verdict != Verdict::Holds).count();
            if (count == look || !resolved) && above < not_few(count, least_share, level) {
                let reason = format!("{above} of {} exceed the bound, few enough at level {level:.1e}", runs(count));
                finding.rule(Verdict::Holds, reason);
                return Ok(Finding { warnings: notes.warnings, ..finding });
            }
        }
        if !resolved || simulation.broken() > 0 {
            break;
        }
    }
    let above = rulings.iter().filter(|(verdict, _)| *verdict != Verdict::Holds).count();
    let reason = match resolved {
        true => format!(
            "{above} of {} exceed the bound, which neither shows nor refutes the claimed probability",
            runs(rulings.len())
        ),
        false => "doubles run out of precision near this bound, and the replay does not settle it within its budget"
            .to_owned(),
    };
    Ok(Finding { reason, warnings: notes.warnings, ..summary(simulation, probability) })
}
