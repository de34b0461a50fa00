//! Scenes of surfaces that are known exactly.

mod boundaries;
mod kinds;
mod pictures;
mod sections;

use serde_json::{Value, json};

use super::aim::Aim;
use super::section::Section;
use super::*;
use strandline_core::campaign::Map;
use strandline_core::domain::{Domain, View};
use strandline_core::level_set::{self, Class, Target};

/// The scene of a surface that is known exactly.
fn scene(domain: &Domain, target: Target, surface: impl Fn(&[f64]) -> f64) -> Scene<'_> {
    let section = Section::of(domain, &View::default()).unwrap();
    let count = section.points().len();
    let estimates = level_set::Map {
        mean: section.points().iter().map(surface).collect(),
        sd: vec![0.1; count],
        probability: vec![0.5; count],
        class: vec![Class::Above; count],
        interval: None,
        has_uncertain_scale: false,
    };
    let map = Map::LevelSet {
        is_chance: false,
        estimates,
        target,
        beta: 2.0,
    };
    Scene {
        title: "Example",
        revision: 1,
        aims: vec![aim(target)],
        domain,
        section,
        map,
    }
}

fn aim(target: Target) -> Aim<'static> {
    Aim {
        place: 0,
        name: None,
        unit: None,
        target,
        is_chance: false,
    }
}

fn domain(spec: Value) -> Domain {
    Domain::new(&serde_json::from_value(spec).unwrap()).unwrap()
}

fn stepped(name: &str) -> Value {
    json!({"name": name, "min": -10, "max": 10, "step": 1})
}

fn square() -> Value {
    json!({"axes": [stepped("x"), stepped("y")]})
}

/// Points of a low-discrepancy sequence in the unit cube.
fn scattered(names: &[&str]) -> Value {
    let steps = [0.819_172_5, 0.671_043_6, 0.549_700_5];
    let point = |index: i32| {
        names
            .iter()
            .zip(steps)
            .map(|(&name, step)| (name.to_owned(), json!((f64::from(index) * step).fract())))
            .collect()
    };
    json!({"candidates": (1..=200).map(point).map(Value::Object).collect::<Vec<_>>()})
}
