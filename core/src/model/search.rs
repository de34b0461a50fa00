//! Finds a member's hyperparameters, taking what it can from a memo.

use super::transfer::{Design, Role, Seen};
use super::{Dataset, Memo, Setup, schedule};
use crate::gp::{Conditioned, Covariance, Gaussian, Hyperposterior, Noise, Posterior};
use crate::numeric::Matrix;
use crate::numeric::linalg::Singular;

pub(super) struct Search<'a> {
    pub role: Role,
    pub setup: &'a Setup,
    pub sites: &'a Matrix,
    pub dataset: &'a Dataset,
    pub known: &'a Memo,
    pub found: Memo,
}

impl Search<'_> {
    /// The design at a `checkpoint`, and the logarithms of its hyperparameters.
    pub fn at(&mut self, checkpoint: usize) -> Result<(Design, Vec<f64>), Singular> {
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
        let seen = Seen {
            values: &self.dataset.values[..count],
            sides: &self.dataset.sides,
            anchor: schedule::anchor(count),
            sites: self.sites,
        };
        let design = self.role.design(self.setup, seen);
        let medians = design.hyperpriors.medians();
        if count == 0 {
            return Ok((design, medians));
        }
        let inputs = (self.dataset).fingerprint(self.role.fingerprint(self.setup), count);
        let remembered = (self.known.get(inputs)).filter(|logs| logs.len() == medians.len());
        let logs = match (remembered, anchored) {
            (Some(logs), _) => logs,
            (None, Some(start)) => {
                self.maximise(&design, count, start, schedule::CHECKPOINT_STEPS)?
            }
            (None, None) => self.maximise(&design, count, medians, schedule::ANCHOR_STEPS)?,
        };
        self.found.insert(inputs, logs.clone());
        Ok((design, logs))
    }

    /// With the signs' stand-ins held, the gradient is the ordinary one. They move with the
    /// hyperparameters, so among signs they are found anew for each step.
    fn maximise(
        &self,
        design: &Design,
        count: usize,
        mut logs: Vec<f64>,
        steps: usize,
    ) -> Result<Vec<f64>, Singular> {
        let dataset = self.dataset;
        let rows = schedule::fitted_rows(count, dataset.sides[..count].iter().flatten().count());
        let sites = self.sites.select_rows(&rows);
        let has_signs = rows.iter().any(|&row| dataset.sides[row].is_some());
        let (rounds, steps) = if has_signs { (steps, 1) } else { (1, steps) };
        let mut readings: Option<Vec<Gaussian>> = None;
        for _ in 0..rounds {
            let learned = Noise::Learned(design.noise);
            let all = dataset.evidence(design.units, learned.variance(&logs), self.sites);
            let evidence: Vec<_> = rows.iter().map(|&row| all[row]).collect();
            let prior =
                Posterior::prior(Covariance::new(design.kernel.clone(), &logs), sites.ncols());
            let found =
                Conditioned::new(prior).stand_ins(&sites, &evidence, readings.as_deref())?;
            let noise = |(&row, reading): (&usize, &Gaussian)| match (
                dataset.sides[row],
                dataset.variances[row],
            ) {
                (None, None) => learned,
                _ => Noise::Known(reading.noise),
            };
            let hyperposterior = Hyperposterior {
                kernel: &design.kernel,
                hyperpriors: &design.hyperpriors,
                sites: &sites,
                values: &found.iter().map(|one| one.value).collect::<Vec<_>>(),
                noise: &rows.iter().zip(&found).map(noise).collect::<Vec<_>>(),
            };
            logs = hyperposterior.maximise(logs, steps)?;
            readings = Some(found);
        }
        Ok(logs)
    }
}
