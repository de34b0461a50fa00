//! Calibration campaigns. The simulators are simple enough to have posteriors worked out by hand.

mod answers;
mod experiments;
mod history;
mod pictures;
mod records;
mod sheets;
mod trouble;

use serde_json::{Value, json};

use crate::support::*;

/// They sum to 0, and their squares to 10.
const INPUTS: [f64; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];

/// `a + b x`. With noise `σ`, the posterior sds of `a` and `b` are `σ/√5` and `σ/√10`.
fn line([a, b]: [f64; 2]) -> Vec<f64> {
    INPUTS.iter().map(|x| a + b * x).collect()
}

fn experiment(name: &str, observed: Vec<f64>) -> Value {
    json!({"name": name, "observed": observed, "sd": 0.1})
}

/// A calibration of `x` and `y`, each from −5 to 5.
fn calibration(experiments: Value) -> Value {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": -5, "max": 5}));
    json!({"kind": "calibration", "domain": {"axes": axes}, "experiments": experiments, "seed": 1})
}

/// One experiment, made by `line([1, 2])`.
fn of_a_line() -> Value {
    calibration(json!([experiment("e", line([1.0, 2.0]))]))
}

/// Asks for `batches` of four points, and tells the fields that `answer` gives for each.
fn run(campaign: &Campaign, batches: usize, answer: impl Fn([f64; 2]) -> Value) {
    for _ in 0..batches {
        let told = |suggestion: &Value| {
            with(
                json!({"suggestion": suggestion["id"]}),
                answer(xy(&suggestion["point"])),
            )
        };
        campaign.tell(
            json!({"observations": campaign.suggest(4).iter().map(told).collect::<Vec<_>>()}),
        );
    }
}

fn line_outputs(point: [f64; 2]) -> Value {
    json!({"outputs": {"e": line(point)}})
}

/// Checks a parameter against its exact posterior, allowing for the sampling.
#[track_caller]
fn assert_posterior(posterior: &Value, name: &str, mean: f64, sd: f64) {
    let found = &posterior["parameters"][name];
    let [found_mean, found_sd] = ["mean", "sd"].map(|field| found[field].as_f64().unwrap());
    assert!(
        (found_mean - mean).abs() < 0.2 * sd,
        "{found} against a mean of {mean}"
    );
    assert!(
        (found_sd / sd - 1.0).abs() < 0.15,
        "{found} against an sd of {sd}"
    );
}
