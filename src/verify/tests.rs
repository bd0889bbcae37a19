use super::replay::{Replayer, affordable, slowdown};
use super::{Reason, claim};
use crate::exact::Precision;
use crate::simulate::{Options, Simulation, Trial};
use crate::testing::{problem, setting, theorem};
use crate::theorem::Verdict;

#[test]
fn precision_rises_as_far_as_the_budget_goes() {
    let bits = |cost, budget| affordable(Precision::BASE, cost, budget).map(|own| own.bits).collect::<Vec<_>>();
    assert_eq!(bits(1.0, 1e9), [128, 512, 2048, 4096, 8192, 16384]);
    // Work at 128, 512, 2048 and 4096 bits counts about 1, 2, 9 and 25 times.
    let budgets = [99.0, 103.0, 199.0, 201.0, 870.0, 880.0, 2470.0, 2480.0];
    assert_eq!(budgets.map(|budget| bits(100.0, budget).len()), [0, 1, 1, 2, 2, 3, 3, 4]);
}

#[test]
fn replays_of_many_runs_share_one_budget() {
    let claim = "claim: {measure: norm(x), over: at 9, holds: always, bound: 99}";
    let theorem = theorem(&format!("id: t\nmethod: {{step: x = sample(x)/2}}\n{claim}"));
    let problem = problem("{family: separable, shape: quadratic, x0: [1], noise: {kind: gaussian, sigma: 1}}");
    let setting = setting(&theorem, Some(&problem), "");
    let trial = Trial::new(&setting, &[], 0).unwrap();
    let mut replayer = Replayer::new(&trial, &[]);
    replayer.precision = Precision::bits(2048);
    let budget = 5.5 * trial.cost(9) * slowdown(replayer.precision);
    for (runs, fit) in [(6, false), (2, true), (4, false), (2, true), (2, false), (1, true), (1, false)] {
        assert_eq!(replayer.affords(runs, 9, budget), fit);
        assert_eq!(replayer.group(&vec![0; runs], 9, budget).unwrap().is_some(), fit);
    }
}

#[test]
fn lanes_that_disagree_with_the_kernel_neither_pass_nor_accuse() {
    let (problem, options) = (problem("{family: separable, shape: quadratic, x0: [1]}"), Options::default());
    let written = |[step, measure]: [&str; 2]| {
        let claim = format!("claim: {{measure: {measure}, over: at 3, holds: always, bound: 2}}");
        theorem(&format!("id: t\nmethod: {{step: x = {step}}}\n{claim}"))
    };
    // Lanes that run another theorem than the kernel does stand for a bug in the fast path.
    let reason = |lanes, kernel| {
        let theorems = [lanes, kernel].map(written);
        let [lanes, kernel] = theorems.each_ref().map(|theorem| setting(theorem, Some(&problem), ""));
        let trial = Trial { case: kernel.case(), ..Trial::new(&lanes, &[], 0).unwrap() };
        claim::judge(&mut Simulation::new(&trial, &[], &options).unwrap(), &[]).unwrap().reason
    };
    let (falling, rising, misread) = (["x/2", "norm(x)"], ["2*x", "norm(x)"], ["x/2", "3*norm(x)"]);
    assert_eq!([falling, rising].map(|both| reason(both, both).verdict()), [Verdict::Holds, Verdict::Violated]);
    for (lanes, kernel) in [(falling, rising), (rising, falling), (misread, falling)] {
        let reason = reason(lanes, kernel);
        assert!(matches!(reason, Reason::Disagreement(..)) && reason.verdict() == Verdict::Undecided, "{reason}");
    }
}
