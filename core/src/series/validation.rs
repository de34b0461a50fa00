//! Chooses the mix by how well it predicts whole samples that were left out.
//!
//! Neighbours in a series are alike, so they are left out in runs. Only measured values are scored.

use rayon::prelude::*;

use super::history::{History, Sample};
use super::moments::{Mix, Moments};
use crate::model::Variation;
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Fingerprint, Matrix, sample};

const FOLDS: usize = 5;
/// With fewer samples, those that remain show no scatter.
const LEAST_SAMPLES: usize = 3;
/// With fewer, one cannot be called unusual.
const LEAST_TO_JUDGE: usize = 6;
/// The mix is chosen on this many samples, each at about as many sites as a campaign would measure.
const MOST_SCORED: usize = 80;
const MOST_SITES: usize = 80;

const LENGTHS: [f64; 6] = [0.05, 0.1, 0.2, 0.35, 0.6, 1.0];
const NUGGETS: [f64; 6] = [0.01, 0.03, 0.1, 0.25, 0.5, 0.8];
const SHRINKAGES: [f64; 9] = [1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 0.99];
const FREEDOMS: [f64; 5] = [3.0, 4.0, 6.0, 10.0, 20.0];
const UNTESTED: Mix = Mix {
    shrinkage: 0.9,
    length: 0.2,
    nugget: 0.1,
    scale: 1.0,
    freedom: 3.0,
};

pub(super) struct Validation {
    pub mix: Mix,
    pub unusual: Vec<Option<bool>>,
}

/// A sample, and what the samples outside its fold expect of it.
struct Held<'a> {
    sample: Sample,
    moments: &'a Moments,
}

/// How a sample lies under a covariance `C`, with `r` its distance from the mean.
#[derive(Clone, Copy)]
struct Lie {
    count: f64,
    /// `rᵀ C⁻¹ r`.
    squares: f64,
    /// `½ ln det C`.
    volume: f64,
}

impl Validation {
    pub fn of(history: &History) -> Self {
        let count = history.samples.len();
        if count < LEAST_SAMPLES {
            return Self {
                mix: UNTESTED,
                unusual: vec![None; count],
            };
        }
        let fold_of = |index: usize| index * FOLDS.min(count) / count;
        let without = |fold: usize| {
            let rest = (0..count).filter(|&index| fold_of(index) != fold);
            Moments::of(
                history,
                &Vec::from_iter(rest.map(|index| &history.samples[index])),
            )
        };
        // One at a time, since each holds a matrix of all its samples for a while.
        let folds: Vec<Moments> = (0..FOLDS.min(count)).map(without).collect();
        let held = |(index, sample): (usize, &Sample)| Held {
            sample: sample.thinned(MOST_SITES),
            moments: &folds[fold_of(index)],
        };
        let held: Vec<Held> = history.samples.iter().enumerate().map(held).collect();
        let scored = sample::stratified(count, MOST_SCORED, &mut Fingerprint::default().rng());
        let scored: Vec<&Held> = scored.into_iter().map(|index| &held[index]).collect();

        let mix = best_mix(history, &scored);
        let judge = |held: &Held| {
            let lie = held.lies(history, &[mix])[0]
                .filter(|lie| count >= LEAST_TO_JUDGE && lie.count > 0.0)?;
            Some(Variation::is_unusual(lie.squares, lie.count, mix.freedom))
        };
        Self {
            unusual: held.par_iter().map(judge).collect(),
            mix,
        }
    }
}

/// Tries each setting's values in turn, twice over.
fn best_mix(history: &History, held: &[&Held]) -> Mix {
    let mut best = (f64::NEG_INFINITY, UNTESTED);
    for step in 0..6 {
        let mix = Mix {
            scale: 1.0,
            ..best.1
        };
        let trials: Vec<Mix> = match step % 3 {
            0 => SHRINKAGES.map(|shrinkage| Mix { shrinkage, ..mix }).into(),
            1 => NUGGETS.map(|nugget| Mix { nugget, ..mix }).into(),
            _ => LENGTHS.map(|length| Mix { length, ..mix }).into(),
        };
        let by_sample = held.par_iter().map(|held| held.lies(history, &trials));
        let by_sample: Vec<_> = by_sample.collect();
        for (index, &trial) in trials.iter().enumerate() {
            let lies: Option<Vec<Lie>> = by_sample.iter().map(|lies| lies[index]).collect();
            let scored = lies.and_then(|lies| with_best_tails(trial, &lies));
            best = scored.filter(|scored| scored.0 > best.0).unwrap_or(best);
        }
    }
    best.1
}

/// The log density of the samples at the best scale and degrees of freedom, which need no new factor.
fn with_best_tails(mix: Mix, lies: &[Lie]) -> Option<(f64, Mix)> {
    // A few samples cannot show that tails are light.
    let freedoms = FREEDOMS
        .into_iter()
        .filter(|&freedom| freedom <= lies.len() as f64);
    let scales = || (-4..=24).map(|step| 2_f64.powf(f64::from(step) / 4.0));
    let trials = freedoms.flat_map(|freedom| {
        scales().map(move |scale| Mix {
            scale,
            freedom,
            ..mix
        })
    });
    let scored = trials.map(|mix| {
        (
            lies.iter().map(|lie| lie.log_density(mix)).sum::<f64>(),
            mix,
        )
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0))
}

impl Held<'_> {
    /// How it lies under each of `mixes`, unless that has no factor.
    fn lies(&self, history: &History, mixes: &[Mix]) -> Vec<Option<Lie>> {
        let covariances = self.moments.covariances(history, mixes, &self.sample.sites);
        let lies = covariances.into_iter().map(|one| self.lie(one).ok());
        lies.collect()
    }

    fn lie(&self, covariance: Matrix) -> Result<Lie, Singular> {
        let (sites, lower) = (&self.sample.sites, linalg::cholesky(covariance)?);
        let apart = self
            .sample
            .readings()
            .map(|(site, value)| value - self.moments.mean[site]);
        Ok(Lie {
            count: sites.len() as f64,
            squares: linalg::solve_lower(&lower, Matrix::from_iterator(sites.len(), 1, apart))
                .norm_squared(),
            volume: lower.diagonal().map(f64::ln).sum(),
        })
    }
}

impl Lie {
    /// Under Student's t in many dimensions, up to a constant.
    fn log_density(self, Mix { scale, freedom, .. }: Mix) -> f64 {
        let power = (freedom + self.count) / 2.0;
        libm::lgamma(power)
            - libm::lgamma(freedom / 2.0)
            - self.count / 2.0 * (freedom * scale).ln()
            - self.volume
            - power * (self.squares / (freedom * scale)).ln_1p()
    }
}
