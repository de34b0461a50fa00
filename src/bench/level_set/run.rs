//! Runs campaigns and scores each map against the truth.

use std::sync::Arc;

use anyhow::{Context, Result};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::outcome::{Outcome, Score};
use super::score::score;
use super::{Distortion, Task};
use strandline_core::level_set::{Acquisition, AcquisitionName, Problem, Study};
use strandline_core::model::{Estimation, Reading, Settings, Transfer};
use strandline_core::numeric::Fingerprint;

const BETA: f64 = 1.96;

/// One way of running a campaign.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    /// How the prior is used.
    pub transfer: Transfer,
    /// How points are chosen.
    pub acquisition: AcquisitionName,
}

/// What every campaign of a benchmark has in common.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Campaigns for each task and strategy.
    pub runs: u64,
    /// The seed of the first; the others count up from it.
    pub seed: u64,
    /// What is done to the prior.
    pub distortion: Distortion,
    /// Plain maximum likelihood, and no exploring picks.
    pub as_published: bool,
    /// The goal, in place of the usual one. Campaigns go on past the advice to stop.
    pub target_f1: Option<f64>,
}

impl Plan {
    /// Runs the campaigns in parallel, calling `on_measurement` after each measurement.
    pub fn run(
        &self,
        task: &Task,
        strategy: Strategy,
        on_measurement: &(dyn Fn() + Sync),
    ) -> Result<Outcome> {
        let campaign =
            |run: u64| self.campaign(task, strategy, self.seed.wrapping_add(run), on_measurement);
        let runs = (0..self.runs)
            .into_par_iter()
            .map(campaign)
            .collect::<Result<_>>();
        Ok(Outcome {
            task: task.name.clone(),
            strategy,
            runs: runs.with_context(|| format!("a campaign on {} failed", task.name))?,
        })
    }

    fn campaign(
        &self,
        task: &Task,
        strategy: Strategy,
        seed: u64,
        on_measurement: &dyn Fn(),
    ) -> Result<Vec<Score>> {
        let mut rng = Fingerprint::default().with(seed).rng();
        let prior = self
            .distortion
            .apply((task.source)(&mut rng), &task.domain, &mut rng);
        let estimation = if self.as_published {
            Estimation::Likelihood
        } else {
            Estimation::Posterior
        };
        let mut study = Study::new(Problem {
            domain: Arc::clone(&task.domain),
            priors: vec![Arc::new(prior)],
            model: Settings {
                transfer: strategy.transfer,
                estimation,
                ..Settings::default()
            },
            target: task.target,
            beta: BETA,
            acquisition: Acquisition::new(strategy.acquisition, true),
            target_f1: self.target_f1,
            seed,
        })?;
        let mut scores = Vec::new();
        loop {
            scores.push(score(&task.truth, study.fit()));
            if study.readings().len() == task.budget {
                return Ok(scores);
            }
            let point = study
                .ask()
                .context("the budget is larger than the domain")?
                .point;
            let cell = task
                .domain
                .candidate_index(&point)
                .context("a suggestion is not a candidate")?;
            let value = task.truth[cell] + task.noise_sd * rng.sample::<f64, _>(StandardNormal);
            study.tell(Reading {
                point,
                value,
                sd: None,
            })?;
            on_measurement();
        }
    }
}
