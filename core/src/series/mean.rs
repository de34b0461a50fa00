//! The usual value at each site, from samples that each measured only some.
//!
//! A site that most samples measured has their average. The others borrow from their neighbours,
//! through a process that is fitted to the averages. Each sample's own level and tilt are taken off
//! in turn, so that a site does not seem high because only high samples measured it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::field::{self, Grain};
use super::history::{History, Sample};
use crate::gp::{Covariance, Hyperposterior, Hyperpriors, Kernel, Noise, Posterior, Shape};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Fingerprint, Matrix};

const ROUNDS: usize = 3;
/// What is taken off each sample: too broad to hold the detail that all of them share.
const BROAD: Grain = Grain {
    length: 0.8,
    most_readings: 48,
};
/// The process sees this many of the best measured sites, and is fitted to the first of them.
const MOST_SEEN: usize = 600;
const MOST_FITTED: usize = 150;
const FIT_STEPS: usize = 8;

pub(super) struct Mean {
    pub values: Vec<f64>,
    /// How far each may lie from the average that all the samples would have given.
    pub variances: Vec<f64>,
    /// How many samples measured each site.
    pub counts: Vec<usize>,
}

impl Mean {
    pub fn of(history: &History, samples: &[&Sample]) -> Self {
        let sites = history.points.len();
        let mut mean = Self {
            values: vec![0.0; sites],
            variances: vec![0.0; sites],
            counts: vec![0; sites],
        };
        (samples.iter().flat_map(|sample| &sample.sites)).for_each(|&site| mean.counts[site] += 1);
        // Where all measured the same sites, what sets each apart cancels by itself.
        let is_even = (mean.counts.iter()).all(|&count| count == 0 || count == samples.len());
        for round in 0..if is_even { 1 } else { ROUNDS } {
            let own = |sample: &&Sample| match round {
                0 => vec![0.0; sample.sites.len()],
                _ => field::deviations(history, sample, &mean.values, BROAD, &sample.sites),
            };
            let deviations: Vec<Vec<f64>> = samples.par_iter().map(own).collect();
            mean.values.fill(0.0);
            for (sample, deviations) in samples.iter().zip(deviations) {
                for ((site, value), deviation) in sample.readings().zip(deviations) {
                    mean.values[site] += (value - deviation) / mean.counts[site] as f64;
                }
            }
            if mean.borrow_from_neighbours(history, samples.len()).is_err() {
                // The averages stand, and are as unsure as values are spread.
                mean.variances = (mean.counts.iter())
                    .map(|&count| 1.0 / (1 + count) as f64)
                    .collect();
            }
        }
        mean
    }

    fn borrow_from_neighbours(
        &mut self,
        history: &History,
        samples: usize,
    ) -> Result<(), Singular> {
        let counts = &self.counts;
        let wanting: Vec<usize> = (0..counts.len())
            .filter(|&site| 2 * counts[site] <= samples)
            .collect();
        let mut seen: Vec<usize> = (0..counts.len()).filter(|&site| counts[site] > 0).collect();
        if wanting.is_empty() || seen.is_empty() {
            return Ok(());
        }
        seen.sort_by_cached_key(|&site| {
            (
                Reverse(counts[site]),
                Fingerprint::default().with(site as u64),
            )
        });
        seen.truncate(MOST_SEEN);

        // An average of `c` of `n` samples misses theirs by √(1/c − 1/n) of one sample's scatter.
        let miss = |site: usize| (1.0 / counts[site] as f64 - 1.0 / samples as f64).sqrt();
        let (encoding, width) = (&history.encoding, history.coordinates.ncols());
        let features = |sites: &[usize], miss: &dyn Fn(usize) -> f64| {
            Matrix::from_fn(sites.len(), width + 1, |row, feature| {
                match feature < width {
                    true => history.coordinates[(sites[row], feature)],
                    false => miss(sites[row]),
                }
            })
        };
        let mut hyperpriors = Hyperpriors::default();
        let lengths = encoding.lengths(|_| hyperpriors.log_normal(0.2 * encoding.diagonal(), 1.0));
        let (pointwise, scatter) = (
            encoding.pointwise(&mut hyperpriors),
            hyperpriors.log_normal(0.3, 1.5),
        );
        let kernel = Kernel::Constant
            + Kernel::stationary(Shape::Matern52, lengths).scaled(hyperpriors.log_normal(1.0, 1.0))
            + pointwise.clone().scaled(hyperpriors.log_normal(0.05, 1.5))
            + (Kernel::feature(width) * pointwise).scaled(scatter);

        let averages: Vec<f64> = seen.iter().map(|&site| self.values[site]).collect();
        let fitted = seen.len().min(MOST_FITTED);
        let logs = Hyperposterior {
            kernel: &kernel,
            hyperpriors: &hyperpriors,
            sites: &features(&seen[..fitted], &miss),
            values: &averages[..fitted],
            noise: &vec![Noise::Known(0.0); fitted],
        }
        .maximise(hyperpriors.medians(), FIT_STEPS)?;
        let posterior = Posterior::prior(Covariance::new(kernel, &logs), width + 1)
            .observe(&features(&seen, &miss), &vec![0.0; seen.len()])?;
        let whitened = posterior.whitener().whiten(linalg::as_column(&averages));
        let asked = features(&wanting, &|_| 0.0);
        let (means, variances) = (
            posterior.means(&asked, linalg::view(&whitened)),
            posterior.variances(&asked),
        );

        seen.sort_unstable();
        for ((&site, &mean), variance) in wanting.iter().zip(&means).zip(variances) {
            let is_news = counts[site] > 0 && seen.binary_search(&site).is_err();
            let gain = if is_news {
                variance / (variance + (scatter.of(&logs) * miss(site)).powi(2))
            } else {
                0.0
            };
            self.values[site] = mean + gain * (self.values[site] - mean);
            self.variances[site] = (1.0 - gain) * variance;
        }
        Ok(())
    }
}
