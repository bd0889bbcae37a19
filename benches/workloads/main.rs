//! Times the workloads of docs/performance.md, each as a whole process, and prints that page's tables.
//!
//! `BOUNDCHECK_PYTHON` names a Python with `benches/requirements.txt`, to time the peers too. `BOUNDCHECK_SHARED` names
//! a folder with `data/a9a.t`, for the sparse workload. `make compare` sets the first.

mod plain;
mod scaling;
mod timing;

use serde_json::Value;
use timing::{Turns, measured, pinned, seconds, seconds_pinned, timed};

const W1: &str = "verify clip-sgd --problem benches/w1.yaml alpha=1e-3 eta=1 c1=0.9 c2=0.5";
const W2: &str = "verify adagrad-norm --problem benches/w2.yaml eta=1 b0=0.1 delta=0.1";
const W3: &str = "verify adagrad-norm --loss logistic eta=1 b0=0.1 delta=0.1";

/// A turn against a peer is the best of so many tries, on both sides, so that a peer's first try can warm it up.
const TRIES: usize = 2;
const FOR_ALL: [&str; 7] = ["numpy", "numba", "numba-fastmath", "jax", "jax-rbg", "jax-512", "jax-512-philox"];

struct Workload {
    name: &'static str,
    words: String,
    runs: f64,
    steps: f64,
    peers: Vec<&'static str>,
    /// A peer takes a multiple of so many steps, which all cost the same.
    stride: f64,
    peer_flag: Option<String>,
}

fn workloads() -> Vec<Workload> {
    let own = |name, words: String, [runs, steps, stride]: [f64; 3], peers: &[&[&'static str]]| Workload {
        name,
        words: format!("{words} --runs {runs}"),
        runs,
        steps,
        peers: peers.concat(),
        stride,
        peer_flag: None,
    };
    let on_data = |data: &str| format!("{W3} T=1000 --data {data}");
    let mut all = vec![
        own("w1", format!("{W1} T=4999"), [4096.0, 5000.0, 500.0], &[&FOR_ALL, &["numba-lanes"]]),
        own("w2", format!("{W2} T=5000"), [4096.0, 5000.0, 500.0], &[&FOR_ALL, &["numba-lanes"]]),
        own("w3", on_data("examples/wdbc.csv --standardize"), [256.0, 1000.0, 200.0], &[&FOR_ALL]),
    ];
    if let Ok(shared) = std::env::var("BOUNDCHECK_SHARED") {
        let data = format!("{shared}/data/a9a.t");
        let sparse = own("w4", on_data(&data), [256.0, 1000.0, 10.0], &[&["numpy", "scipy"]]);
        all.push(Workload { peer_flag: Some(format!("--data={data}")), ..sparse });
    }
    all
}

/// The nanoseconds that a peer takes for one step of one run, on one core, in the best of so many tries.
fn time_peer(python: &str, workload: &Workload, peer: &str, steps: f64, tries: usize) -> f64 {
    let mut command = pinned(python);
    command.args(["benches/peers.py", workload.name, peer]).args(&workload.peer_flag);
    command.args([format!("--steps={steps}"), format!("--repeat={tries}")]);
    // These would hold OpenBLAS to the kernels of an older processor.
    command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    let output = command.output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let time = result["ns_per_step"].as_f64().unwrap();
    eprintln!("{} {peer}: {time:.1} ns", workload.name);
    time
}

/// The cells of a workload's row. Peers within a fifth of the fastest take turns with boundcheck too, since one
/// timing cannot rank them, and the one with the least ratio counts.
fn compare(python: &str, workload: &Workload, time_own: &dyn Fn() -> f64) -> String {
    let first = |peer| time_peer(python, workload, peer, workload.stride, 5);
    let times: Vec<(f64, &str)> = workload.peers.iter().map(|&peer| (first(peer), peer)).collect();
    let least = times.iter().map(|&(time, _)| time).fold(f64::INFINITY, f64::min);
    // A try is about as long as boundcheck's, since a shorter one would find a quiet moment more easily.
    let steps = (workload.steps * time_own() / least / workload.stride).round().max(1.0) * workload.stride;
    let in_turns = |peer| Turns::take(45, [time_own, &|| time_peer(python, workload, peer, steps, TRIES)]);
    let close = times.into_iter().filter(|&(time, _)| time < 1.2 * least).map(|(_, peer)| (peer, in_turns(peer)));
    let (peer, turns) = close.min_by(|a, b| a.1.median_ratio(1, 0).total_cmp(&b.1.median_ratio(1, 0))).unwrap();
    let [own, other] = turns.medians();
    format!("{own:.1} | {peer} | {other:.1} | {}", turns.ratio(1, 0))
}

fn main() {
    let python = std::env::var("BOUNDCHECK_PYTHON").ok();
    println!("| Workload | boundcheck, ns a step | Fastest peer | Its ns a step | Ratio |\n|---|--:|---|--:|--:|");
    for workload in workloads() {
        let once = || if python.is_some() { seconds_pinned(&workload.words) } else { seconds(&workload.words, 1) };
        let least = || (0..TRIES).map(|_| once()).fold(f64::INFINITY, f64::min);
        let time_own = || least() * 1e9 / (workload.runs * workload.steps);
        let cells = match &python {
            Some(python) => compare(python, &workload, &time_own),
            None => format!("{:.1} | | |", Turns::take(5, [&time_own]).medians()[0]),
        };
        println!("| {} | {cells} |", workload.name.to_uppercase());
    }
    println!("\n| One deterministic run | boundcheck, s | Plain loop, s | Ratio |\n|---|--:|--:|--:|");
    for (name, words, run) in plain::LOOPS {
        let (found, wanted) = (measured(words), run());
        assert!((found / wanted - 1.0).abs() < 1e-6, "{name}: {found} against {wanted}");
        let turns = Turns::take(20, [&|| seconds(words, 1), &|| timed(|| _ = std::hint::black_box(run()))]);
        let [own, plain] = turns.medians();
        println!("| {name} | {own:.2} | {plain:.2} | {} |", turns.ratio(1, 0));
    }
    scaling::report();
}
