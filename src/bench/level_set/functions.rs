//! The published test functions. The source is each at `κ = 0`, and a larger `κ` moves the target.

use std::sync::Arc;

use anyhow::{Context, Result};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::Task;
use strandline_core::domain::{AxisSpec, Coordinate, Domain, DomainSpec, Points};
use strandline_core::level_set::Target;
use strandline_core::model::{Layout, PriorData};

const NOISE_SD: f64 = 0.1;

#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    value: fn(f64, &[f64]) -> f64,
    dimension: usize,
    bounds: (f64, f64),
    levels: usize,
    target: Target,
    budget: usize,
    usual_kappa: f64,
}

const FUNCTIONS: [Function; 3] = [
    Function {
        name: "bird",
        value: bird,
        dimension: 2,
        bounds: (-6.0, 6.0),
        levels: 100,
        target: Target::Below(4.0),
        budget: 150,
        usual_kappa: 0.4,
    },
    Function {
        name: "mc3d",
        value: mc3d,
        dimension: 3,
        bounds: (0.0, 6.0),
        levels: 20,
        target: Target::Above(1.6),
        budget: 400,
        usual_kappa: 0.3,
    },
    Function {
        name: "mishra",
        value: mishra,
        dimension: 2,
        bounds: (-5.0, 5.0),
        levels: 100,
        target: Target::Below(0.7),
        budget: 250,
        usual_kappa: 0.4,
    },
];

fn bird(kappa: f64, point: &[f64]) -> f64 {
    let (x, y) = (point[0], point[1]);
    x.sin() * (1.0 + kappa - y.cos()).powi(2).exp()
        + y.cos() * (1.0 - x.sin()).powi(2).exp()
        + (x - y).powi(2)
}

fn mc3d(kappa: f64, point: &[f64]) -> f64 {
    point
        .iter()
        .map(|x| (x + kappa).sin().powi(2))
        .product::<f64>()
        .exp()
}

fn mishra(kappa: f64, point: &[f64]) -> f64 {
    (point[0].hypot(point[1]) + kappa).cos().abs().sqrt() + 0.01 * (point[0] + point[1])
}

/// The task called `name` or `name:kappa`, if that is a test function.
pub(super) fn named(label: &str) -> Option<Result<Task>> {
    let (name, kappa) = label.split_once(':').unzip();
    let function = FUNCTIONS
        .iter()
        .find(|function| function.name == name.unwrap_or(label))?;
    Some(function.task(label, kappa))
}

impl Function {
    fn task(self, label: &str, kappa: Option<&str>) -> Result<Task> {
        let kappa = kappa.map_or(Some(self.usual_kappa), |text| {
            text.parse().ok().filter(|kappa: &f64| kappa.abs() <= 10.0)
        });
        let kappa = kappa
            .with_context(|| format!("the kappa of `{label}` must be a number from -10 to 10"))?;
        let (low, high) = self.bounds;
        let level = |place: usize| {
            Coordinate::Number(low + (high - low) * place as f64 / (self.levels - 1) as f64)
        };
        let axes = (1..=self.dimension)
            .map(|axis| AxisSpec::listed(&format!("x{axis}"), (0..self.levels).map(level)));
        let domain = Domain::new(&DomainSpec {
            axes: axes.collect(),
            ..DomainSpec::default()
        })?;
        Ok(Task {
            name: label.to_owned(),
            truth: domain
                .cells()
                .points()
                .iter()
                .map(|point| (self.value)(kappa, point))
                .collect(),
            domain: Arc::new(domain),
            target: self.target,
            noise_sd: NOISE_SD,
            source: Box::new(move |rng| self.source(rng)),
            budget: self.budget,
        })
    }

    /// As many noisy random points as the budget.
    fn source(self, rng: &mut ChaCha8Rng) -> PriorData {
        let mut point = || {
            (0..self.dimension)
                .map(|_| rng.random_range(self.bounds.0..self.bounds.1))
                .collect::<Vec<f64>>()
        };
        let points = Points::from_rows(self.dimension, (0..self.budget).map(|_| point()));
        let values = points.iter().map(|point| {
            (self.value)(0.0, point) + NOISE_SD * rng.sample::<f64, _>(StandardNormal)
        });
        PriorData {
            limits: Vec::new(),
            layout: Layout::Scattered,
            values: values.collect(),
            points,
            sds: Vec::new(),
            variation: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{E, FRAC_PI_2, PI};

    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn the_functions_match_hand_calculations() {
        assert_abs_diff_eq!(bird(0.0, &[0.0, 0.0]), E, epsilon = 1e-12);
        assert_abs_diff_eq!(mc3d(0.5, &[FRAC_PI_2 - 0.5; 3]), E, epsilon = 1e-12);
        assert_abs_diff_eq!(mishra(PI - 5.0, &[3.0, 4.0]), 1.07, epsilon = 1e-12);
    }
}
