//! Statistics that NumPy computed for public data sets and for an LSTM's gradients and logs.

use std::path::PathBuf;

use serde_json::Value;

use super::assert_close;
use crate::data::{Dataset, Dialect, Log, LogColumns};
use crate::estimate::{Checkpoint, Estimate, Model, Schedule};
use crate::problem::{Examples, LOSSES};

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BOUNDCHECK_SHARED").expect("BOUNDCHECK_SHARED is not set")).join(path)
}

fn json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(shared(path)).unwrap()).unwrap()
}

fn log(name: &str) -> Estimate {
    let log = Log::load(&[shared("reference/gradients").join(name)], LogColumns::default(), Dialect::default());
    Estimate::empty().with_logs(log.unwrap()).unwrap()
}

/// Compares every statistic that `expected` lists.
fn assert_matches(checkpoint: &Checkpoint, expected: &Value) {
    let (cosines, others) = (checkpoint.cosines.as_ref().unwrap(), checkpoint.leave_one_out.as_ref().unwrap());
    let ratios = checkpoint.relative_norms().unwrap();
    for (key, value) in expected.as_object().unwrap() {
        let found = match key.as_str() {
            "m" => checkpoint.count() as f64,
            "full_grad_norm" => checkpoint.grad_norm,
            "min_cos" => cosines.min(),
            "mean_cos" | "c1" => cosines.mean(),
            "max_cos" => cosines.max(),
            "n_negative" => checkpoint.negative() as f64,
            "m_g" | "min_norm" => checkpoint.norms.min(),
            "M_g" | "max_norm" => checkpoint.norms.max(),
            "c2" => checkpoint.balance().unwrap(),
            "ratio_min" => ratios.min(),
            "ratio_mean" => ratios.mean(),
            "ratio_max" => ratios.max(),
            "sigma2" => checkpoint.sigma.powi(2),
            "mean_cos_pure_noise" => checkpoint.noise_level(),
            "loo_min_cos" => others.min(),
            "loo_mean_cos" => others.mean(),
            "loo_n_negative" => checkpoint.leave_one_out_negative() as f64,
            "cos_quantiles_05_50_95" => {
                for (index, share) in [0.05, 0.5, 0.95].into_iter().enumerate() {
                    assert_close(cosines.quantile(share), value[index].as_f64().unwrap(), 1e-9);
                }
                continue;
            }
            "about" | "d" | "bias" => continue,
            other => panic!("unknown statistic {other}"),
        };
        assert_close(found, value.as_f64().unwrap(), 1e-9);
    }
}

#[test]
#[ignore = "needs BOUNDCHECK_SHARED"]
fn lstm_dumps_and_scalars() {
    let expected = json("reference/gradients/expected.json");
    for name in ["epoch_00.npy", "epoch_10.npy", "epoch_30.npy", "epoch_30.safetensors"] {
        let estimate = Estimate::of_dumps(&[shared("reference/gradients").join(name)], None, &[1, 2, 4]).unwrap();
        let by_size = &expected["files"][name.replace("safetensors", "npy")]["by_batch_size"];
        for (index, size) in ["8", "16", "32"].into_iter().enumerate() {
            assert_matches(&estimate.checkpoints[index], &by_size[size]);
        }
    }
    assert_matches(&log("scalars_small_model.csv").checkpoints[0], &expected["scalars_small_model"]);
}

#[test]
#[ignore = "needs BOUNDCHECK_SHARED"]
fn lstm_envelopes() {
    let (expected, fits) = (json("reference/gradients/expected.json"), log("train_log.csv").fits);
    assert_eq!(fits.iter().map(|fit| fit.label.as_str()).collect::<Vec<_>>(), ["all", "lr 30", "lr 1"]);
    for fit in fits {
        let expected = |key: &str| expected["logs"]["train_log.csv"][fit.label.replace(' ', "")][key].as_f64().unwrap();
        assert_close(fit.envelope.base, expected("envelope_L0"), 1e-9);
        assert_close(fit.envelope.growth, expected("envelope_L1"), 1e-9);
        assert_close(fit.correlation.unwrap(), expected("spearman"), 1e-9);
        assert_close(fit.smoothness().unwrap().quantile(0.5), expected("median_smoothness"), 1e-9);
    }
}

#[test]
#[ignore = "needs BOUNDCHECK_SHARED"]
fn batches_of_public_data_sets_at_the_start() {
    let mut compared = 0;
    for (name, expected) in json("reference/datasets.json")["datasets"].as_object().unwrap() {
        let label = (name == "penguins.csv").then_some("sex");
        let dataset = Dataset::load(
            &shared("data").join(name),
            crate::data::Roles { label, ..Default::default() },
            Dialect::default(),
        )
        .unwrap();
        for loss in &LOSSES {
            let Some(expected) = expected.get(loss.name.replace('-', "_")) else { continue };
            let schedule = Schedule { step_size: 1.0, threshold: 1.0, epochs: 0, seed: 0 };
            let model = Model::new(Examples::new(dataset.clone(), loss, false).unwrap());
            let checkpoints = Estimate::of_training(&model, &[1, 8, 32, 128], schedule).unwrap().checkpoints;
            assert_close(checkpoints[0].sigma, expected["sigma_at_x0"].as_f64().unwrap(), 1e-9);
            assert_close(checkpoints[0].loss.unwrap(), expected["f_x0"].as_f64().unwrap(), 1e-9);
            for checkpoint in checkpoints {
                // The two agree where the batch size divides the number of rows, and then only `keep` is listed.
                let ways = &expected["x0_batches"][checkpoint.batch.to_string()];
                assert_matches(&checkpoint, ways.get("weighted").unwrap_or(&ways["keep"]));
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 44);
}
