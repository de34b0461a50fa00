//! One fitted model of the blend.

use super::transfer::{Design, Method, Role, Seen, Units, diff_gp};
use super::{Basis, Memo, Observations, schedule};
use crate::gp::{Covariance, Likelihood, Noise, Posterior};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Matrix, quantile};

/// How a reading is predicted from all the others, on the model's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeftOut {
    /// The reading minus its prediction.
    pub miss: f64,
    /// The variance of the prediction, with the reading's noise.
    pub variance: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub role: Role,
    pub units: Units,
    pub posterior: Posterior,
    /// The process's mean is the projection of a site times this.
    pub whitened: Vec<f64>,
    pub left_out: Vec<LeftOut>,
    /// The hyperparameters that this fit rests on.
    pub memo: Memo,
    /// The standardised variance of a reading whose noise is not stated.
    learned_noise: f64,
}

impl Member {
    /// Fits hyperparameters as the schedule says, then conditions on every reading.
    pub fn fit(
        role: Role,
        basis: &Basis,
        sites: &Matrix,
        observations: &Observations,
        known: &Memo,
    ) -> Result<Self, Singular> {
        let mut search = Search {
            role,
            basis,
            sites,
            observations,
            known,
            found: Memo::default(),
        };
        let (design, logs) = search.at_last_checkpoint()?;
        let unconditioned = Self {
            role,
            units: design.units,
            posterior: Posterior::prior(Covariance::new(design.kernel, &logs), sites.ncols()),
            whitened: Vec::new(),
            left_out: Vec::new(),
            memo: search.found,
            learned_noise: Noise::Learned(design.noise).variance(&logs),
        };
        unconditioned.extended(basis, sites, observations)
    }

    /// Holds the hyperparameters, and conditions on the readings that it has not seen.
    pub fn extended(
        &self,
        basis: &Basis,
        sites: &Matrix,
        observations: &Observations,
    ) -> Result<Self, Singular> {
        let (seen, count) = (self.left_out.len(), observations.values.len());
        let noise: Vec<f64> = observations
            .variances
            .iter()
            .map(|&stated| self.noise_of(stated))
            .collect();
        let mut units = self.units;
        let mut posterior = self
            .posterior
            .observe(&sites.rows(seen, count - seen).into(), &noise[seen..])?;
        let mut residuals = units.residuals(&observations.values, sites);
        if let Role::Informed(Method::DiffGp, prior) = self.role
            && let Some(source) = basis.priors[prior].scattered()
        {
            units.baseline = None;
            let readings = units.residuals(&observations.values, sites);
            (posterior, residuals) =
                diff_gp::pool(source, &posterior, &residuals, &readings, &noise)?;
        }

        let whitener = posterior.whitener();
        let mut whitened = whitener.whiten(linalg::as_column(&residuals));
        let alpha = whitener.weights(linalg::view(&whitened));
        if let Role::Informed(Method::ApLse, _) = self.role {
            // Adapting the prior and correcting it again collapses to the weights α + A⁻¹Dα.
            let unexplained: Vec<f64> = alpha
                .iter()
                .zip(&noise)
                .map(|(alpha, noise)| alpha * noise)
                .collect();
            whitened += whitener.whiten(linalg::as_column(&unexplained));
        }
        // Rasmussen and Williams (2006), equation 5.12. Pooled source points come first.
        let left_out = alpha
            .iter()
            .zip(whitener.precisions())
            .skip(residuals.len() - count)
            .map(|(alpha, precision)| LeftOut {
                miss: units.scale * alpha / precision,
                variance: units.scale.powi(2) / precision,
            });
        let left_out = left_out.collect();
        Ok(Self {
            role: self.role,
            units,
            posterior,
            whitened: whitened.data.into(),
            left_out,
            memo: self.memo.clone(),
            learned_noise: self.learned_noise,
        })
    }

    /// The noise variance to expect of the next reading, on the model's scale.
    pub fn next_noise(&self, basis: &Basis, observations: &Observations) -> f64 {
        let Some(sd) = basis.settings.noise_sd else {
            let mut so_far: Vec<f64> = observations
                .variances
                .iter()
                .map(|&stated| self.noise_of(stated))
                .collect();
            let usual = if so_far.is_empty() {
                self.learned_noise
            } else {
                quantile(&mut so_far, 0.5)
            };
            return usual * self.units.scale.powi(2);
        };
        let scale = basis.settings.value_scale;
        (sd / scale.stretch(scale.to_user(basis.focus.centre))).powi(2)
    }

    fn noise_of(&self, stated: Option<f64>) -> f64 {
        stated.map_or(self.learned_noise, |variance| self.units.noise(variance))
    }
}

/// How many of `count` readings the hyperparameters and units rest on.
pub(super) fn held_count(basis: &Basis, count: usize) -> usize {
    if basis.settings.fixed.is_some() {
        0
    } else {
        schedule::checkpoint(count)
    }
}

/// Finds a member's hyperparameters, taking what it can from a memo.
struct Search<'a> {
    role: Role,
    basis: &'a Basis,
    sites: &'a Matrix,
    observations: &'a Observations,
    known: &'a Memo,
    found: Memo,
}

impl Search<'_> {
    fn at_last_checkpoint(&mut self) -> Result<(Design, Vec<f64>), Singular> {
        let checkpoint = held_count(self.basis, self.observations.values.len());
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
        let values = &self.observations.values[..count];
        let design = self.role.design(
            self.basis,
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
            .observations
            .fingerprint(self.role.fingerprint(self.basis), count);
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
        let noise_of = |row: usize| match self.observations.variances[row] {
            Some(variance) => Noise::Known(design.units.noise(variance)),
            None => Noise::Learned(design.noise),
        };
        let likelihood = Likelihood {
            kernel: &design.kernel,
            hyperpriors: &design.hyperpriors,
            sites: &self.sites.select_rows(&rows),
            values: &rows.iter().map(|&row| residuals[row]).collect::<Vec<_>>(),
            noise: &rows.iter().map(|&row| noise_of(row)).collect::<Vec<_>>(),
        };
        likelihood.maximise(start, steps)
    }
}
