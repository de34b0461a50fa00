//! Behaviour of whole domains. Expected values are counted or worked out by hand.

mod axes;
mod circles;
mod from_prior;
mod laws;
mod outlines;
mod rules;
mod sites;
mod tiling;
mod views;

use serde_json::{Value, json};

use super::{Domain, DomainError, DomainSpec};

fn try_domain(spec: Value) -> Result<Domain, DomainError> {
    Domain::new(&serde_json::from_value::<DomainSpec>(spec).unwrap())
}

fn domain(spec: Value) -> Domain {
    try_domain(spec).unwrap()
}

fn refusal(spec: Value) -> DomainError {
    try_domain(spec).unwrap_err()
}

fn range(name: &str, min: f64, max: f64) -> Value {
    json!({"name": name, "min": min, "max": max})
}

fn stepped(name: &str, min: f64, max: f64, step: f64) -> Value {
    json!({"name": name, "min": min, "max": max, "step": step})
}

fn column(domain: &Domain, axis: usize) -> Vec<f64> {
    domain.cells().points().column(axis).collect()
}
