//! Whole fits, on small surfaces whose answers are known.

mod circles;
mod claims;
mod fitting;
mod kinds;
mod priors;
mod stopping;
mod suggesting;
mod travelling;

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Acquisition, Fit, Problem, Request, Study, Target};
use crate::domain::{Domain, Points};
use crate::model::{Layout, Memo, PriorData, Reading, Settings};

fn domain(spec: Value) -> Arc<Domain> {
    Arc::new(Domain::new(&serde_json::from_value(spec).unwrap()).unwrap())
}

/// Whole numbers from 0 to 20 on two axes.
fn square() -> Arc<Domain> {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20, "step": 1}));
    domain(json!({ "axes": axes }))
}

/// Over ½ within 5.3 of its top.
fn hill(point: &[f64]) -> f64 {
    (-((point[0] - 8.3).powi(2) + (point[1] - 11.6).powi(2)) / 40.0).exp()
}

fn problem(priors: Vec<PriorData>) -> Problem {
    Problem {
        domain: square(),
        priors: priors.into_iter().map(Arc::new).collect(),
        model: Settings::default(),
        target: Target::Above(0.5),
        beta: 1.96,
        acquisition: Acquisition::default(),
        target_f1: None,
        seed: 1,
    }
}

fn prior(layout: Layout, points: &Points, surface: impl Fn(&[f64]) -> f64) -> PriorData {
    PriorData {
        limits: Vec::new(),
        layout,
        points: points.clone(),
        values: points.iter().map(surface).collect(),
        sds: Vec::new(),
        variation: None,
    }
}

fn grid_prior(surface: impl Fn(&[f64]) -> f64) -> PriorData {
    prior(Layout::Grid, square().cells().points(), surface)
}

/// Distinct cells of the square, spread all over it.
fn spread(count: usize) -> Points {
    Points::from_rows(
        2,
        (0..count)
            .map(|step| step * 173 % 441)
            .map(|cell| [(cell / 21) as f64, (cell % 21) as f64]),
    )
}

fn readings(points: &Points, surface: impl Fn(&[f64]) -> f64) -> Vec<Reading> {
    points
        .iter()
        .map(|point| Reading {
            point: point.to_vec(),
            value: surface(point),
            sd: None,
        })
        .collect()
}

fn fit(problem: &Problem, readings: &[Reading]) -> Fit {
    Fit::compute(
        Arc::new(problem.clone()),
        readings.to_vec(),
        &Memo::default(),
        None,
    )
    .unwrap()
}

/// The mean and standard deviation at one point.
fn belief(fit: &Fit, point: &[f64]) -> (f64, f64) {
    let map = fit.predict(&Points::from_rows(point.len(), [point]));
    (map.mean[0], map.sd[0])
}

/// Asks and measures until `budget` readings or the advice to stop.
fn campaign(problem: Problem, budget: usize, surface: impl Fn(&[f64]) -> f64) -> Study {
    carried_on(Study::new(problem).unwrap(), budget, surface)
}

fn carried_on(mut study: Study, budget: usize, surface: impl Fn(&[f64]) -> f64) -> Study {
    while study.readings().len() < budget && study.fit().advice().is_none() {
        let point = study.ask().unwrap().point;
        study
            .tell(Reading {
                value: surface(&point),
                point,
                sd: None,
            })
            .unwrap();
    }
    study
}

fn true_f1(fit: &Fit, surface: impl Fn(&[f64]) -> f64) -> f64 {
    let Problem { domain, target, .. } = &**fit.problem();
    let (mut both, mut either) = (0, 0);
    for (point, mean) in domain.cells().points().iter().zip(fit.map().mean) {
        let (is_in, is_guessed) = (target.contains(surface(point)), target.contains(mean));
        both += 2 * u32::from(is_in && is_guessed);
        either += u32::from(is_in) + u32::from(is_guessed);
    }
    f64::from(both) / f64::from(either)
}
