//! A prior of scattered measurements: the mean of a process fitted to them once.

use std::collections::HashMap;

use super::{MOST_EXACT_POINTS, Profile, Standardised, inducing};
use crate::domain::Points;
use crate::gp::{Covariance, Hyperposterior, Hyperpriors, Kernel, Noise, Posterior, Shape};
use crate::model::encoding::Encoding;
use crate::model::{Memo, schedule};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Fingerprint, Matrix};

const FIT_STEPS: usize = 20;

#[derive(Debug)]
pub(in crate::model) struct Scattered {
    /// Conditioned on the source points, or on inducing points if there are too many.
    pub posterior: Posterior,
    pub whitened: Vec<f64>,
    /// The standardised source values, and the noise variance of each.
    pub values: Vec<f64>,
    pub noise: Vec<f64>,
    /// The typical distance between source points.
    pub spacing: f64,
    pub memo: Memo,
    /// The mean source value at each source point.
    measured: HashMap<Fingerprint, (f64, u32)>,
}

impl Scattered {
    pub(super) fn fit(
        source: &Standardised,
        encoding: &Encoding,
        inputs: Fingerprint,
        known: &Memo,
    ) -> Result<Self, Singular> {
        let mut hyperpriors = Hyperpriors::default();
        let lengths = encoding.lengths(|_| hyperpriors.log_normal(0.15 * encoding.diagonal(), 1.0));
        let kernel =
            Kernel::stationary(Shape::Matern52, lengths).scaled(hyperpriors.log_normal(1.0, 1.0));
        let noise_sd = hyperpriors.log_normal(0.1, 1.5);
        let noise_of = |sd: &Option<f64>| {
            sd.map_or(Noise::Learned(noise_sd), |sd| {
                Noise::Known(sd.max(1e-3).powi(2))
            })
        };
        let noise: Vec<Noise> = source.sds.iter().map(noise_of).collect();
        let sites = encoding.encode(source.points);

        let logs = known.get(inputs).map_or_else(
            || {
                let rows = schedule::fitted_rows(noise.len(), 0);
                let values: Vec<f64> = rows.iter().map(|&row| source.values[row]).collect();
                let noise: Vec<Noise> = rows.iter().map(|&row| noise[row]).collect();
                let sites = &sites.select_rows(&rows);
                Hyperposterior {
                    kernel: &kernel,
                    hyperpriors: &hyperpriors,
                    sites,
                    values: &values,
                    noise: &noise,
                }
                .maximise(hyperpriors.medians(), FIT_STEPS)
            },
            Ok,
        )?;
        let noise: Vec<f64> = noise.iter().map(|noise| noise.variance(&logs)).collect();
        let prior = Posterior::prior(Covariance::new(kernel, &logs), encoding.width());
        let (posterior, whitened) = if noise.len() <= MOST_EXACT_POINTS {
            let posterior = prior.observe(&sites, &noise)?;
            let whitened = posterior
                .whitener()
                .whiten(linalg::as_column(&source.values));
            (posterior, whitened)
        } else {
            inducing::condition(&prior, &sites, &source.values, &noise)?
        };

        let mut measured: HashMap<Fingerprint, (f64, u32)> = HashMap::new();
        for (point, value) in source.points.iter().zip(&source.values) {
            let (mean, count) = measured
                .entry(Fingerprint::default().with_numbers(point))
                .or_default();
            *count += 1;
            *mean += (value - *mean) / f64::from(*count);
        }
        let mut memo = Memo::default();
        memo.insert(inputs, logs);
        let spacing =
            (posterior.sites().nrows() as f64).powf(-1.0 / source.points.dimension() as f64);
        Ok(Self {
            posterior,
            whitened: whitened.data.into(),
            values: source.values.clone(),
            noise,
            spacing,
            memo,
            measured,
        })
    }

    pub(super) fn profile(
        &self,
        points: &Points,
        coordinates: &Matrix,
        encoding: &Encoding,
    ) -> Profile {
        const NUDGE: f64 = 1e-3;
        let value = self.means(coordinates);
        let variances = self.posterior.variances(coordinates);
        let unconditioned = self.posterior.covariance().diagonal(coordinates);
        let slope = |axis: usize| {
            let [low, high] = [-NUDGE, NUDGE]
                .map(|by| self.means(&encoding.nudged(points, coordinates, axis, by)));
            high.iter()
                .zip(low)
                .map(|(high, low)| (high - low) / (2.0 * NUDGE))
                .collect()
        };
        let detail = |(point, smooth): (&[f64], &f64)| {
            self.measured
                .get(&Fingerprint::default().with_numbers(point))
                .map_or(0.0, |(measured, _)| measured - smooth)
        };
        Profile {
            sd: variances.iter().map(|variance| variance.sqrt()).collect(),
            beyond: variances
                .iter()
                .zip(unconditioned)
                .map(|(left, whole)| left.sqrt() * left / whole)
                .collect(),
            detail: points.iter().zip(&value).map(detail).collect(),
            slopes: encoding.numeric().map(slope).collect(),
            directions: Vec::new(),
            value,
        }
    }

    fn means(&self, coordinates: &Matrix) -> Vec<f64> {
        self.posterior
            .means(coordinates, linalg::as_column(&self.whitened))
            .data
            .into()
    }
}
