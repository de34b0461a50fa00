//! One fitted model of the blend.

use super::solution::Solution;
use super::transfer::{Design, Observed, Role, Seen};
use super::{Dataset, Memo, Setup, schedule};
use crate::gp::{Covariance, Hyperposterior, Noise, Posterior};
use crate::numeric::linalg::Singular;
use crate::numeric::{Matrix, quantile};

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub role: Role,
    pub solution: Solution,
    /// The hyperparameters that this fit rests on.
    pub memo: Memo,
    /// The standardised variance of a reading whose noise is not stated.
    learned_noise: f64,
}

impl Member {
    /// Fits hyperparameters as the schedule says, then conditions on every reading.
    pub fn fit(
        role: Role,
        setup: &Setup,
        sites: &Matrix,
        dataset: &Dataset,
        known: &Memo,
    ) -> Result<Self, Singular> {
        let mut search = Search {
            role,
            setup,
            sites,
            dataset,
            known,
            found: Memo::default(),
        };
        let (design, logs) = search.at_last_checkpoint()?;
        let prior = Posterior::prior(Covariance::new(design.kernel, &logs), sites.ncols());
        let unconditioned = Self {
            role,
            solution: Solution::new(design.units, prior, &[], 0),
            memo: search.found,
            learned_noise: Noise::Learned(design.noise).variance(&logs),
        };
        unconditioned.extended(setup, sites, dataset)
    }

    /// Holds the hyperparameters, and conditions on the readings that it has not seen.
    pub fn extended(
        &self,
        setup: &Setup,
        sites: &Matrix,
        dataset: &Dataset,
    ) -> Result<Self, Singular> {
        let Solution {
            units, posterior, ..
        } = &self.solution;
        let (seen, noise) = (posterior.sites().nrows(), self.noises(dataset));
        let unseen = sites.rows(seen, noise.len() - seen).into();
        let observed = Observed {
            posterior: posterior.observe(&unseen, &noise[seen..])?,
            units: *units,
            values: &dataset.values,
            noise: &noise,
        };
        Ok(Self {
            role: self.role,
            solution: self.role.solve(setup, observed)?,
            memo: self.memo.clone(),
            learned_noise: self.learned_noise,
        })
    }

    /// The noise variance to expect of the next reading, on the model's scale.
    pub fn next_noise(&self, setup: &Setup, dataset: &Dataset) -> f64 {
        let Some(sd) = setup.settings.noise_sd else {
            let mut so_far = self.noises(dataset);
            let usual = if so_far.is_empty() {
                self.learned_noise
            } else {
                quantile(&mut so_far, 0.5)
            };
            return usual * self.solution.units.scale.powi(2);
        };
        let scale = setup.settings.value_scale;
        (sd / scale.stretch(scale.to_user(setup.focus.centre))).powi(2)
    }

    /// The variance of a reading whose noise is not stated, on the model's scale.
    pub fn learned_noise(&self) -> f64 {
        self.learned_noise * self.solution.units.scale.powi(2)
    }

    /// The standardised noise variance of each reading.
    fn noises(&self, dataset: &Dataset) -> Vec<f64> {
        let noise = |stated: &Option<f64>| {
            stated.map_or(self.learned_noise, |variance| {
                self.solution.units.noise(variance)
            })
        };
        dataset.variances.iter().map(noise).collect()
    }
}

/// How many of `count` readings the hyperparameters and units rest on.
pub(super) fn held_count(setup: &Setup, count: usize) -> usize {
    if setup.policy().refits {
        schedule::checkpoint(count)
    } else {
        0
    }
}

/// Finds a member's hyperparameters, taking what it can from a memo.
struct Search<'a> {
    role: Role,
    setup: &'a Setup,
    sites: &'a Matrix,
    dataset: &'a Dataset,
    known: &'a Memo,
    found: Memo,
}

impl Search<'_> {
    fn at_last_checkpoint(&mut self) -> Result<(Design, Vec<f64>), Singular> {
        let checkpoint = held_count(self.setup, self.dataset.values.len());
        let anchor = schedule::anchor(checkpoint);
        let (design, logs) = self.fit(anchor, None)?;
        if checkpoint == anchor {
            Ok((design, logs))
        } else {
            self.fit(checkpoint, Some(logs))
        }
    }

    /// Fits to the first `count` readings, from an anchor's result or else from the medians.
    fn fit(
        &mut self,
        count: usize,
        anchored: Option<Vec<f64>>,
    ) -> Result<(Design, Vec<f64>), Singular> {
        let values = &self.dataset.values[..count];
        let design = self.role.design(
            self.setup,
            Seen {
                values,
                anchor: schedule::anchor(count),
                sites: self.sites,
            },
        );
        let medians = design.hyperpriors.medians();
        if count == 0 {
            return Ok((design, medians));
        }
        let inputs = self
            .dataset
            .fingerprint(self.role.fingerprint(self.setup), count);
        let logs = match (
            self.known
                .get(inputs)
                .filter(|logs| logs.len() == medians.len()),
            anchored,
        ) {
            (Some(logs), _) => logs,
            (None, Some(start)) => {
                self.maximise(&design, values, start, schedule::CHECKPOINT_STEPS)?
            }
            (None, None) => self.maximise(&design, values, medians, schedule::ANCHOR_STEPS)?,
        };
        self.found.insert(inputs, logs.clone());
        Ok((design, logs))
    }

    fn maximise(
        &self,
        design: &Design,
        values: &[f64],
        start: Vec<f64>,
        steps: usize,
    ) -> Result<Vec<f64>, Singular> {
        let rows = schedule::fitted_rows(values.len());
        let residuals = design.units.residuals(values, self.sites);
        let noise_of = |row: usize| match self.dataset.variances[row] {
            Some(variance) => Noise::Known(design.units.noise(variance)),
            None => Noise::Learned(design.noise),
        };
        let hyperposterior = Hyperposterior {
            kernel: &design.kernel,
            hyperpriors: &design.hyperpriors,
            sites: &self.sites.select_rows(&rows),
            values: &rows.iter().map(|&row| residuals[row]).collect::<Vec<_>>(),
            noise: &rows.iter().map(|&row| noise_of(row)).collect::<Vec<_>>(),
        };
        hyperposterior.maximise(start, steps)
    }
}
