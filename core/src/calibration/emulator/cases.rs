//! What the emulators' tests share.

use std::sync::Arc;

use serde_json::json;

use crate::calibration::{Inference, Problem};
use crate::domain::{Domain, Points};

pub const TRUTH: [f64; 2] = [0.4, 0.6];
pub const NOISE_SD: f64 = 0.1;

/// Two parameters, whose states are what the simulators here take.
pub fn problem(observed: &[f64]) -> Problem {
    let axes = ["a", "b"].map(|name| json!({"name": name, "min": 1, "max": 2, "step": 0.5}));
    let domain = Domain::new(&serde_json::from_value(json!({"axes": axes})).unwrap()).unwrap();
    let experiment = json!({"name": "e", "observed": observed, "sd": NOISE_SD});
    let experiment = serde_json::from_value(experiment).unwrap();
    Problem::new(Arc::new(domain), &[experiment], Inference::Map, 1).unwrap()
}

pub fn design(problem: &Problem, runs: usize) -> Points {
    Points::from_rows(2, problem.parameters.design(0).take(runs))
}

pub fn unseen() -> Points {
    Points::from_rows(2, [TRUTH, [0.25, 0.35], [0.7, 0.5], [0.55, 0.8]])
}
