//! The answer of a calibration: draws of the parameters, and what they predict.

use indexmap::IndexMap;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::Serialize;

use super::sampling::chains::{chains, thinned};
use super::sampling::diagnostics::Mixing;
use super::sampling::modes;
use super::{Experiment, Fit, Method, Prediction, Run};
use crate::domain::{NamedPoint, Points};
use crate::numeric::{Fingerprint, mean_and_sd, quantile};

/// How many draws are returned, and how many particles find the modes.
const DRAWS: usize = 2000;
/// The chains take so many steps, and start afresh with more if they have not mixed.
const STEPS: usize = 300;

/// What the experiments say of the parameters.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Posterior {
    /// What was emulated.
    pub method: Method,
    /// True when it rests on discrepancies alone, so that its widths are only a guide.
    pub approximate: bool,
    /// The run that fits best, with each value weighed by its noise; null before the first.
    pub best: Option<Best>,
    /// The least discrepancy after each run.
    pub history: Vec<f64>,
    /// Each parameter that has a range, by name.
    pub parameters: IndexMap<String, ParameterSummary>,
    /// The separate regions that fit, the most probable first.
    pub modes: Vec<Mode>,
    /// Equally weighted draws in random order, a column for each parameter.
    pub draws: IndexMap<String, Vec<f64>>,
    /// By experiment. Empty until outputs are emulated.
    pub predictions: IndexMap<String, Prediction>,
}

/// The best run made.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = BestRun))]
pub struct Best {
    /// Its parameters.
    #[cfg_attr(feature = "schema", schema(value_type = IndexMap<String, crate::domain::Coordinate>))]
    pub point: NamedPoint,
    /// Its squared distance from the data, averaged over the experiments.
    pub discrepancy: f64,
    /// The sum of its squared residuals, each over its noise; null unless every `sd` is stated.
    pub chi_squared: Option<f64>,
}

/// The posterior of one parameter.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ParameterSummary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The central 95% interval.
    pub interval: [f64; 2],
    /// Split R-hat of the chains, which cross between the modes. Distrust the draws above 1.05.
    pub r_hat: f64,
    /// The effective sample size.
    pub ess: f64,
}

/// One region of parameters that fits.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = PosteriorMode))]
pub struct Mode {
    /// Its probability.
    pub share: f64,
    /// Each parameter's mean within it.
    pub mean: IndexMap<String, f64>,
    /// Each parameter's standard deviation within it.
    pub sd: IndexMap<String, f64>,
}

impl Fit {
    /// Samples the posterior on first use, which takes about a second on the current rayon pool.
    pub fn posterior(&self) -> &Posterior {
        if let Some(posterior) = self.posterior.get() {
            return posterior;
        }
        // Not inside `get_or_init`: a rayon thread that waits there may be handed the same job.
        let posterior = self.sample();
        self.posterior.get_or_init(|| posterior)
    }

    fn sample(&self) -> Posterior {
        let (problem, estimate) = (self.problem(), &self.joint);
        let mut rng = Fingerprint::default()
            .with(problem.seed)
            .with(self.runs.len() as u64)
            .with(2)
            .rng();
        let chains = self.chains(&mut rng);
        let draws = thinned(&chains, DRAWS);
        let mut draws: Vec<_> = draws.iter().collect();
        draws.shuffle(&mut rng);
        let count = problem.parameters.count();
        let modes = modes::split(&Points::from_rows(
            count,
            draws.iter().map(|it| &it[..count]),
        ));
        let draws = Points::from_rows(chains[0].dimension(), draws);

        let summary = |index| {
            let chains: Vec<_> = chains.iter().map(|it| self.values(it, index)).collect();
            ParameterSummary::of(&chains)
        };
        let mode = |states: &Points| {
            let moments = |index| mean_and_sd(&self.values(states, index));
            Mode {
                share: states.len() as f64 / draws.len() as f64,
                mean: self.by_parameter(|index| moments(index).0),
                sd: self.by_parameter(|index| moments(index).1),
            }
        };
        let errors: Vec<f64> = draws.iter().map(|_| rng.sample(StandardNormal)).collect();
        let flat = estimate.span.as_ref().map(|span| span.flatten(&draws));
        let prediction = |experiment: &Experiment| {
            let (emulator, draws) = (
                estimate.emulator.of_outputs()?,
                flat.as_ref().unwrap_or(&draws),
            );
            let prediction = Prediction::new(problem, emulator, experiment, draws, &errors)?;
            Some((experiment.name().to_owned(), prediction))
        };
        let predictions: Vec<_> = problem
            .experiments
            .par_iter()
            .filter_map(prediction)
            .collect();
        Posterior {
            method: self.method,
            approximate: self.method == Method::Discrepancy,
            best: self.best(),
            history: self.history(),
            parameters: self.by_parameter(summary),
            modes: modes.iter().map(mode).collect(),
            draws: self.by_parameter(|index| self.values(&draws, index)),
            predictions: predictions.into_iter().collect(),
        }
    }

    fn by_parameter<T>(&self, figure: impl Fn(usize) -> T) -> IndexMap<String, T> {
        let axes = self.problem().parameters.axes().enumerate();
        axes.map(|(index, axis)| (axis.name().to_owned(), figure(index)))
            .collect()
    }

    /// One parameter of some states, in the user's units.
    fn values(&self, states: &Points, index: usize) -> Vec<f64> {
        let axis = self.problem().parameters.axes().nth(index);
        let values = states
            .column(index)
            .filter_map(|unit| Some(axis?.from_unit(unit)));
        values.collect()
    }

    fn chains(&self, rng: &mut impl Rng) -> Vec<Points> {
        let density = |states: &Points| self.joint.log_density(states);
        let particles = self.joint.temper(DRAWS, rng);
        let particles = particles.as_ref().unwrap_or(&self.joint.particles);
        let mut found = chains(&density, particles, STEPS, rng);
        let has_mixed = |chains: &[Points]| {
            (0..self.problem().parameters.count()).all(|axis| {
                let columns: Vec<_> = chains.iter().map(|it| it.column(axis).collect()).collect();
                Mixing::of(&columns).r_hat <= 1.03
            })
        };
        for steps in [2 * STEPS, 4 * STEPS] {
            // While the emulator is the limit, more draws would only polish its errors.
            if self.summary.emulator_limited || has_mixed(&found) {
                break;
            }
            found = chains(&density, &thinned(&found, 2 * DRAWS), steps, rng);
        }
        found
    }

    /// A run that was told by its discrepancy can be compared only if all values weigh the same.
    fn best(&self) -> Option<Best> {
        let problem = self.problem();
        let deviance = |run: &Run| Some(problem.deviance(run.outputs_for(problem)?));
        let judged = self
            .runs
            .iter()
            .filter_map(|run| Some((deviance(run)?, run)));
        let likeliest = judged
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, run)| run);
        let closest = self
            .runs
            .iter()
            .min_by(|a, b| a.discrepancy.total_cmp(&b.discrepancy));
        let is_weighed = self.method == Method::Outputs && !problem.weighs_evenly();
        let best = likeliest.filter(|_| is_weighed).or(closest)?;
        let is_stated = problem.fitted().all(|it| it.noise.coordinates() == 0);
        Some(Best {
            point: problem.domain().name_point(&best.point),
            discrepancy: best.discrepancy,
            chi_squared: deviance(best).filter(|_| is_stated),
        })
    }

    fn history(&self) -> Vec<f64> {
        let least_so_far = self.runs.iter().scan(f64::INFINITY, |least, run| {
            *least = least.min(run.discrepancy);
            Some(*least)
        });
        least_so_far.collect()
    }
}

impl ParameterSummary {
    fn of(chains: &[Vec<f64>]) -> Self {
        let (mut draws, Mixing { r_hat, ess }) = (chains.concat(), Mixing::of(chains));
        let (mean, sd) = mean_and_sd(&draws);
        Self {
            mean,
            sd,
            interval: central_interval(&mut draws),
            r_hat,
            ess,
        }
    }
}

pub(super) fn central_interval(draws: &mut [f64]) -> [f64; 2] {
    [0.025, 0.975].map(|share| quantile(draws, share))
}
