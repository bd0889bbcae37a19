//! The library gives what the command line gives.

use boundcheck::api::{
    self, Basis, Compute, Data, Estimate, Law, Merged, Parameter, Parts, ProofPoints, Recording, Refute, Selection,
    Shard, Source, Status, Training, Value, Verdict, Verify, Work,
};
use serde_json::Value as Json;

use crate::run::{run, run_in};

fn document(words: &str) -> Json {
    serde_json::from_str(&run(&format!("{words} --format json")).stdout).unwrap()
}

#[track_caller]
fn assert_same(value: Option<&Value>, json: &Json) {
    // JSON has an infinite number as a string.
    let expected = json.as_f64().or_else(|| json.as_str()?.parse().ok());
    assert_eq!(value.map(|value| value.to_string().parse::<f64>().unwrap()), expected);
}

fn wdbc() -> Data {
    let mut data = Data::new("examples/wdbc.csv", "logistic");
    data.standardize = true;
    data
}

const WDBC: &str = "--data examples/wdbc.csv --loss logistic --standardize";

#[test]
fn compute_on_a_problem() {
    let mut request = Compute::new(Selection::of("2.1").theorem("gd-nonconvex").sweep("2.1.T", [10, 100]));
    request.problem = Some(wdbc().into());
    let (computed, json) =
        (api::compute(&request).unwrap(), document(&format!("compute 2.1 gd-nonconvex 2.1.T=10,100 {WDBC}")));
    assert_eq!((computed.results.len(), computed.comparisons.len()), (3, 1));
    for (promise, row) in computed.results.iter().zip(json["results"].as_array().unwrap()) {
        assert_same(promise.bound.as_ref(), &row["bound"]);
        assert_same(promise.tune.as_ref().and_then(|tune| tune.best.as_ref()), &row["tune"]["best"]);
        assert_same(promise.symbols.number("L"), &row["constants"]["L"]["value"]);
        assert_eq!(promise.symbols.constants["L"].basis, Basis::Proved);
    }
}

#[test]
fn values_are_exact_and_round_to_the_safe_side() {
    let yaml = "id: t\nparameters: {a: {type: real}, v: {type: vector}}\nclaim: {measure: 0, bound: a/3}";
    let selection = Selection::default().yaml(yaml).value("a", 0.1).vector("v", ["1/3", "2"]);
    let promise = &api::compute(&Compute::new(selection)).unwrap().results[0];
    let bound = promise.bound.as_ref().unwrap();
    assert_eq!((bound.to_fraction().unwrap(), format!("{bound:.2}")), ("1/30".to_owned(), "0.034".to_owned()));
    assert_eq!(bound.to_f64(), (1.0f64 / 30.0).next_up());
    let Parameter::Vector(entries) = &promise.symbols.parameters["v"] else { panic!("v is a vector") };
    assert_eq!(entries[0].to_fraction().unwrap(), "1/3");
}

#[test]
fn verify_along_a_sweep() {
    let mut request = Verify::new(Selection::of("sgd-tuned").sweep("T", [10, 100]));
    (request.runs, request.seed) = (Some(128), 3);
    let (verified, json) = (api::verify(&request).unwrap(), document("verify sgd-tuned T=10,100 --runs 128 --seed 3"));
    let rows = json["results"].as_array().unwrap();
    assert_eq!(verified.results.len(), rows.len());
    for (check, row) in verified.results.iter().zip(rows) {
        assert_eq!([&row["check"], &row["verdict"]], [&check.check, &check.verdict.to_string()]);
        assert_same(check.measured.as_ref(), &row["measured"]);
        assert_same(check.interval.as_ref().map(|interval| &interval.high), &row["interval"][1]);
        assert_same(check.bound.as_ref(), &row["bound"]);
    }
    let exponent = json["rates"][0]["bound"]["exponent"].as_f64().unwrap();
    assert_eq!(verified.rates[0].bound.unwrap().law, Law::Power(exponent));
}

#[test]
fn a_status_has_the_exit_code() {
    for (words, status) in [
        ("gd-convex", Status::Fine),
        ("examples/missing-factor.yaml", Status::Violated),
        ("3.1 alpha=1e9", Status::NotApplicable),
    ] {
        let verified = api::verify(&Verify::new(Selection::from_words(words.split(' ')))).unwrap();
        assert_eq!((verified.status, i32::from(status.exit_code())), (status, run(&format!("verify {words}")).code));
    }
}

#[test]
fn refute_with_a_trace() {
    let mut request = Refute::new(Selection::of("gd-any-step"));
    (request.trials, request.trace) = (Some(2000), true);
    let (found, json) =
        (&api::refute(&request).unwrap().results[0], document("refute gd-any-step --trials 2000 --trace"));
    let row = &json["results"][0];
    assert_eq!((found.verdict, found.trace.len()), (Verdict::Violated, row["trace"].as_array().unwrap().len()));
    assert_eq!(row["witness"]["file"], found.witness.as_ref().unwrap().file);
}

#[test]
fn estimate_by_training() {
    let mut training = Training::new(wdbc());
    training.epochs = 1;
    let mut request = Estimate::new(Source::Training(training));
    request.batches = vec![8, 32];
    let (found, json) =
        (api::estimate(&request).unwrap(), document(&format!("estimate {WDBC} --epochs 1 --batch 8,32")));
    assert_eq!((found.checkpoints.len(), Some(found.fits[0].l0)), (4, json["fits"][0]["L0"].as_f64()));
    let sigma = found.conclusions[1].constants["sigma"].value.to_f64();
    assert_eq!(Some(sigma), json["conclusions"][1]["constants"]["sigma"]["value"].as_f64());
}

#[test]
fn parts_from_the_library_and_from_the_command_line_merge_in_either() {
    let (folder, mut request) = (tempfile::tempdir().unwrap(), Verify::new(Selection::of("3.1").value("T", 20)));
    request.runs = Some(1000);
    let (words, paths) = ("verify 3.1 T=20 --runs 1e3", ["1.part", "2.part"].map(|name| folder.path().join(name)));
    std::fs::write(&paths[0], api::shard(&Work::Verify(request), Shard::new(1, 2).unwrap()).unwrap()).unwrap();
    run_in(folder.path(), &format!("{words} --shard 2/2 --out 2.part"));
    assert_eq!(run_in(folder.path(), "merge 1.part 2.part").stdout, run(words).stdout);
    let Ok(Merged::Verify(merged)) = api::merge(&Parts::load(&paths).unwrap(), None) else {
        panic!("they are of verify")
    };
    assert_same(merged.results[0].measured.as_ref(), &document(words)["results"][0]["measured"]);
}

#[test]
fn a_request_that_cannot_be_used_is_an_error() {
    let verify = |change: fn(&mut Verify)| {
        let mut request = Verify::new(Selection::of("3.1"));
        change(&mut request);
        api::verify(&request).map(drop)
    };
    let compute = |selection| api::compute(&Compute::new(selection)).map(drop);
    let mut from_text = Refute::new(Selection::default().yaml(api::new("mine").unwrap().yaml));
    from_text.trials = Some(1);
    let whole = Shard::new(1, 1).unwrap();
    for (result, cause) in [
        (verify(|request| request.runs = Some(0)), "`runs`"),
        (verify(|request| request.error_level = f64::NAN), "`error_level`"),
        (verify(|request| request.proof_points = ProofPoints::About(0)), "`proof_points`"),
        (verify(|request| request.problem = Some(Data::new("examples/wdbc.csv", "logit").into())), "`logit`"),
        (compute(Selection::of("3.1").value("etta", 1)), "did you mean `eta`?"),
        (compute(Selection::of("3.1").value("eta", f64::NAN)), "NaN"),
        (compute(Selection::of("3.1").sweep("eta", [0; 0])), "NAME=VALUE"),
        (compute(Selection::of("eta=1")), "not a built-in theorem"),
        (api::refute(&Refute::new(Selection::default())).map(drop), "name the theorem"),
        (
            api::estimate(&Estimate::new(Source::Recording(Recording::default()))).map(drop),
            "a dump of gradients or a log",
        ),
        (api::shard(&Work::Verify(Verify::new(Selection::of("3.1"))), whole).map(drop), "`runs`"),
        (api::shard(&Work::Refute(from_text), whole).map(drop), "as text"),
        (Shard::new(3, 2).map(drop), "`index`"),
        (Parts::load(&[]).map(drop), "no parts"),
    ] {
        let message = result.expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}
