//! Between values on the model's scale and a member's standardised process.

use super::Focus;
use super::prior::Prior;
use crate::numeric::{Matrix, linalg, mean_and_sd};
use crate::value::Beyond;

/// How a member's process relates to values: `value = centre + scale · (baseline + process)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    pub centre: f64,
    pub scale: f64,
    /// The feature that holds the baseline; without one it is zero.
    pub baseline: Option<usize>,
}

impl Units {
    /// The prior's own, with its value as the baseline.
    pub fn of_prior(prior: &Prior) -> Self {
        Self {
            centre: prior.centre,
            scale: prior.scale,
            baseline: Some(prior.columns.value),
        }
    }

    /// Centred on the readings. Their distance from the threshold keeps a few similar readings
    /// from making the whole map look certain. Limits are alike by nature, however many there are.
    pub fn of_readings(values: &[f64], sides: &[Option<Beyond>], focus: Focus) -> Self {
        if values.is_empty() {
            return Self {
                centre: focus.centre,
                scale: focus.scale,
                baseline: None,
            };
        }
        let (centre, sd) = mean_and_sd(values);
        let numbers = sides[..values.len()].iter().filter(|side| side.is_none());
        let spread = sd.hypot((centre - focus.centre) / (numbers.count().max(1) as f64).sqrt());
        Self {
            centre,
            scale: if spread > 0.0 { spread } else { focus.scale },
            baseline: None,
        }
    }

    /// A stated noise variance, standardised. One that dwarfs the surface is capped where its
    /// reading already counts for nothing, so that no square of it overflows.
    pub fn noise(self, variance: f64) -> f64 {
        const DEAFENING: f64 = 1e30;
        (variance / self.scale.powi(2)).min(DEAFENING)
    }

    /// What the process must explain of `values`, which lie at the first of `sites`.
    pub fn residuals(self, values: &[f64], sites: &Matrix) -> Vec<f64> {
        let standardised = values
            .iter()
            .map(|value| (value - self.centre) / self.scale);
        match self.baseline {
            Some(feature) => standardised
                .zip(linalg::column(sites, feature))
                .map(|(value, base)| value - base)
                .collect(),
            None => standardised.collect(),
        }
    }

    /// The values for which the process is `residuals` at `sites`.
    pub fn values(self, residuals: &[f64], sites: &Matrix) -> Vec<f64> {
        let restore = |standardised: f64| self.centre + self.scale * standardised;
        match self.baseline {
            Some(feature) => residuals
                .iter()
                .zip(linalg::column(sites, feature))
                .map(|(rest, base)| restore(rest + base))
                .collect(),
            None => residuals.iter().copied().map(restore).collect(),
        }
    }
}
