//! How time and memory grow with the threads and with the size of the work.

use crate::timing::{Turns, megabytes, root, seconds, seconds_of_copies};
use crate::{W1, W2, W3};

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let read = |name: &str| std::fs::read_to_string(root().join(name)).unwrap();
    let wide = scratch("wide.yaml", read("benches/w2.yaml").replace("dim: 16", "dim: 160"));
    let tall = scratch("tall.csv", read("examples/wdbc.csv").split_once('\n').unwrap().1.repeat(10));
    let w1 = |steps: u32, runs: u32| format!("{W1} T={} --runs {runs}", steps - 1);
    let w2 = format!("{W2} T=5000 --runs 4096");
    let w3 = |data: &str| format!("{W3} T=1000 --runs 256 --standardize --data {data}");
    let growth = [
        ("runs, on W1", w1(5000, 4096), w1(5000, 40960)),
        ("steps, on W1", w1(5000, 4096), w1(50000, 4096)),
        ("dimension, on W2", w2.clone(), w2.replace("benches/w2.yaml", &wide)),
        ("rows, on W3", w3("examples/wdbc.csv"), w3(&tall)),
    ];
    println!("\n| Speed against one thread | Two threads | Two separate processes |\n|---|--:|--:|");
    for (name, words) in [("W1", w1(5000, 4096)), ("W2", w2), ("W3", w3("examples/wdbc.csv"))] {
        let each_of_two = || seconds_of_copies(&words, 1, 2) / 2.0;
        let turns = Turns::take(60, [&|| seconds(&words, 2), &|| seconds(&words, 1), &each_of_two]);
        println!("| {name} | {} | {} |", turns.ratio(1, 0), turns.ratio(1, 2));
    }
    println!("\n| Ten times the | Times the time |\n|---|--:|");
    for (name, small, large) in growth {
        // Both timings last about as long, so that both see the machine's quiet and busy spells.
        let mean_of_ten = || (0..10).map(|_| seconds(&small, 1)).sum::<f64>() / 10.0;
        println!("| {name} | {} |", Turns::take(30, [&|| seconds(&large, 1), &mean_of_ten]).ratio(0, 1));
    }
    if let Some(peak) = megabytes(&w1(50000, 40960)) {
        println!("\nW1 at ten times its runs and its steps holds {peak:.0} MB at the peak.");
    }
    let [compute] =
        Turns::take(2, [&|| seconds("compute 3.1 L0=1 L1=1 c1=0.9 c2=0.5 Delta=10 eta=1 T=1000", 1)]).medians();
    println!("The README's `compute` takes {:.1} ms.", 1e3 * compute);
}
