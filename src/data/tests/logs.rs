//! One run, logged in the ways of several frameworks.

use crate::data::{Dialect, Entries, Log, LogColumns};
use crate::error::Result;

fn load(files: &[(&str, &str)]) -> Result<Vec<Log>> {
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, text): &(&str, &str)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    Log::load(&Vec::from_iter(files.iter().map(write)), LogColumns::default(), Dialect::default())
}

fn steps(log: &Log) -> Vec<(f64, f64, Option<f64>)> {
    let Entries::Steps(steps) = &log.entries else { panic!("it has checkpoints") };
    steps.iter().map(|step| (step.grad_norm, step.smoothness, step.rate)).collect()
}

#[test]
fn every_framework_gives_the_same_steps_and_losses() {
    let exported = |values: [&str; 3]| {
        format!("Wall time,Step,Value\n9.5,0,{}\n9.6,1,{}\n9.7,2,{}\n", values[0], values[1], values[2])
    };
    let [norms, losses, rates] = [["inf", "1", "2"], ["9", "8", "7"], ["0.1", "0.1", "0.2"]].map(exported);
    let ways: [&[(&str, &str)]; 6] = [
        &[("a.csv", "grad_norm,smoothness,lr,loss\ninf,nan,0.1,9\n1,3,0.1,8\n2,4,0.2,7\n")],
        &[(
            "metrics.csv",
            "grad_2.0_norm_total,lr-Adam,smoothness,step,train_loss_step,val_loss\n,0.1,,0,,\ninf,,,0,,\n,,,0,9,\n\
                           1,,,1,,\n,,3,1,8,\n,0.2,,2,,\n2,,4,2,7,\n,,,2,,1\n",
        )],
        &[(
            "state.json",
            r#"{"note": "a \" NaN", "log_history": [{"step": 0, "grad_norm": Infinity, "loss": 9, "learning_rate": 0.1},
            {"step": 1, "grad_norm": 1, "smoothness": 3, "loss": 8}, {"step": 1, "eval_loss": NaN},
            {"step": 2, "grad_norm": 2, "smoothness": 4, "loss": 7, "learning_rate": 0.2}, {"step": 2, "train_loss": 8}]}"#,
        )],
        &[(
            "a.jsonl",
            "{\"loss\": 9, \"lr\": 0.1}\n{\"loss\": 8, \"grad_norm\": 1, \"smoothness\": 3}\n\
                       {\"loss\": 7, \"grad_norm\": 2, \"smoothness\": 4, \"lr\": 0.2}\n",
        )],
        &[
            ("run-a-tag-train_loss.csv", &losses),
            ("run-a-tag-smoothness.json", "[[9.7, 2, 4], [9.6, 1, 3]]"),
            ("run-a-tag-train_grad_norm.csv", &norms),
            ("run-a-tag-lr-SGD.csv", &rates),
        ],
        &[(
            "long.csv",
            "step,tag,value\n1,grad_norm,1\n2,grad_norm,2\n0,loss,9\n1,loss,8\n2,loss,7\n0,lr,0.1\n2,lr,0.2\n\
                        1,smoothness,3\n2,smoothness,4\n",
        )],
    ];
    for files in ways {
        let logs = load(files).unwrap_or_else(|error| panic!("{}: {error}", files[0].0));
        assert_eq!((logs.len(), steps(&logs[0])), (1, vec![(1.0, 3.0, Some(0.1)), (2.0, 4.0, Some(0.2))]), "{files:?}");
        assert_eq!(logs[0].losses, [9.0, 8.0, 7.0], "{files:?}");
    }
}

#[test]
fn the_files_of_two_runs_are_paired_by_their_names() {
    let [one, two, three, four] = [1, 2, 3, 4].map(|value| format!("Wall time,Step,Value\n9.5,0,{value}\n"));
    let files = [
        ("a_grad_norm.csv", &*one),
        ("b_grad_norm.csv", &two),
        ("b_smoothness.csv", &four),
        ("a_smoothness.csv", &three),
    ];
    assert_eq!(Vec::from_iter(load(&files).unwrap().iter().flat_map(steps)), [(1.0, 3.0, None), (2.0, 4.0, None)]);
    assert!(load(&files[..3]).unwrap_err().message().contains("a_grad_norm.csv has no column `smoothness`"));
    assert!(load(&[("run.csv", &one)]).unwrap_err().message().contains("its name does not say which"));
}

#[test]
fn a_checkpoint_has_the_mean_loss_of_its_examples() {
    let logs = load(&[("a.csv", "n_examples,grad_norm,dot_full,full_grad_norm,loss\n3,1,1,1,2\n1,1,1,1,6\n")]).unwrap();
    assert!(matches!(&logs[0].entries, Entries::Checkpoints(own) if own[0].loss() == Some(3.0)));
}
