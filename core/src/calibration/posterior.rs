//! The answer of a calibration: draws of the parameters, and what they predict.

use indexmap::IndexMap;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::Serialize;

use super::emulator::OutputEmulator;
use super::sampling::diagnostics::Mixing;
use super::sampling::{modes, nuts};
use super::{Experiment, Fit, Method};
use crate::domain::{NamedPoint, Points};
use crate::numeric::{Fingerprint, mean_and_sd, quantile};

/// The particles that find the modes and weigh them.
const PARTICLES: usize = 1500;
const CHAIN: nuts::Length = nuts::Length {
    tuning: 150,
    draws: 500,
    depth: 6,
};
/// For a thin, curved posterior, on which the usual chains fall short of [`ENOUGH_DRAWS`].
const LONG_CHAIN: nuts::Length = nuts::Length {
    tuning: 200,
    draws: 1200,
    depth: 7,
};
const ENOUGH_DRAWS: f64 = 300.0;
/// How many draws are returned.
const DRAWS: usize = 2000;
/// How many draws are pushed through the emulator.
const PREDICTED_DRAWS: usize = 500;

/// What the experiments say of the parameters.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Posterior {
    /// What was emulated.
    pub method: Method,
    /// True when it rests on discrepancies alone, so that its widths are only a guide.
    pub approximate: bool,
    /// The run with the least discrepancy; null before the first.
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
    /// Split R-hat of the chains, in the mode where it is worst. Distrust the draws above 1.05.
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

/// The simulator's outputs for one experiment, under the posterior.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = ExperimentPrediction))]
pub struct Prediction {
    /// The measured values.
    pub observed: Vec<f64>,
    /// The mean of each output.
    pub mean: Vec<f64>,
    /// The lower end of its 95% band, which holds no measurement noise.
    pub lower: Vec<f64>,
    /// The upper end of that band.
    pub upper: Vec<f64>,
    /// The noise on each value, given or learned, with `model_sd`.
    pub noise_sd: Vec<f64>,
}

/// The chains that sampled one mode.
struct Sampled {
    share: f64,
    chains: Vec<Points>,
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
        let density = |states: &Points| estimate.log_density(states);
        let particles = estimate
            .temper(PARTICLES, &mut rng)
            .unwrap_or_else(|| estimate.particles.clone());
        let groups = modes::split(&density, &particles);
        let total: usize = groups.iter().map(Points::len).sum();
        let sample = |group: &Points| Sampled {
            share: group.len() as f64 / total as f64,
            chains: self.chains(group, &mut rng),
        };
        let modes: Vec<_> = groups.iter().map(sample).collect();
        let draws = mixed(&modes, &mut rng);

        let mut posterior = Posterior {
            method: self.method,
            approximate: self.method == Method::Discrepancy,
            best: self.best(),
            history: self.history(),
            parameters: IndexMap::new(),
            modes: modes
                .iter()
                .map(|mode| Mode {
                    share: mode.share,
                    mean: IndexMap::new(),
                    sd: IndexMap::new(),
                })
                .collect(),
            draws: IndexMap::new(),
            predictions: IndexMap::new(),
        };
        for (index, axis) in problem.parameters.axes().enumerate() {
            let values = |states: &Points| -> Vec<f64> {
                states
                    .column(index)
                    .map(|unit| axis.from_unit(unit))
                    .collect()
            };
            let mut mixings = Vec::new();
            for (sampled, mode) in modes.iter().zip(&mut posterior.modes) {
                let chains: Vec<_> = sampled.chains.iter().map(values).collect();
                let (mean, sd) = mean_and_sd(&chains.concat());
                mode.mean.insert(axis.name().to_owned(), mean);
                mode.sd.insert(axis.name().to_owned(), sd);
                mixings.push((sampled.share, Mixing::of(&chains)));
            }
            posterior
                .parameters
                .insert(axis.name().to_owned(), summarise(values(&draws), &mixings));
            posterior.draws.insert(
                axis.name().to_owned(),
                values(&draws).into_iter().take(DRAWS).collect(),
            );
        }
        if let Some(emulator) = estimate.emulator.of_outputs() {
            let some = Points::from_rows(draws.dimension(), draws.iter().take(PREDICTED_DRAWS));
            for (index, experiment) in problem.experiments.iter().enumerate() {
                let prediction = predict(emulator, index, experiment, &some, &mut rng);
                posterior
                    .predictions
                    .insert(experiment.name().to_owned(), prediction);
            }
        }
        posterior
    }

    fn chains(&self, particles: &Points, rng: &mut impl Rng) -> Vec<Points> {
        let density = |states: &Points| self.joint.log_density(states);
        let chains = nuts::chains(&density, particles, CHAIN, rng);
        let has_mixed = (0..particles.dimension()).all(|axis| {
            let columns: Vec<_> = chains
                .iter()
                .map(|chain| chain.column(axis).collect())
                .collect();
            Mixing::of(&columns).ess >= ENOUGH_DRAWS
        });
        // While the emulator is the limit, more draws would only polish its errors.
        if has_mixed || self.summary.emulator_limited {
            chains
        } else {
            nuts::chains(&density, particles, LONG_CHAIN, rng)
        }
    }

    fn best(&self) -> Option<Best> {
        let best = self
            .runs
            .iter()
            .min_by(|a, b| a.discrepancy.total_cmp(&b.discrepancy))?;
        Some(Best {
            point: self.problem().domain().name_point(&best.point),
            discrepancy: best.discrepancy,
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

/// Draws of all the modes, each in proportion to its share.
fn mixed(modes: &[Sampled], rng: &mut impl Rng) -> Points {
    let length = |mode: &Sampled| mode.chains.iter().map(Points::len).sum();
    let total: usize = modes.iter().map(length).min().unwrap_or(0);
    let mut draws = Vec::new();
    for mode in modes {
        let mut own: Vec<_> = mode.chains.iter().flat_map(Points::iter).collect();
        own.shuffle(rng);
        draws.extend_from_slice(&own[..(mode.share * total as f64).round() as usize]);
    }
    draws.shuffle(rng);
    Points::from_rows(modes[0].chains[0].dimension(), draws)
}

fn summarise(mut draws: Vec<f64>, mixings: &[(f64, Mixing)]) -> ParameterSummary {
    let (mean, sd) = mean_and_sd(&draws);
    ParameterSummary {
        mean,
        sd,
        interval: central_interval(&mut draws),
        r_hat: mixings
            .iter()
            .map(|(_, mixing)| mixing.r_hat)
            .fold(0.0, f64::max),
        ess: mixings
            .iter()
            .map(|(share, mixing)| share * mixing.ess)
            .sum(),
    }
}

fn central_interval(draws: &mut [f64]) -> [f64; 2] {
    [0.025, 0.975].map(|share| quantile(draws, share))
}

fn predict(
    emulator: &OutputEmulator,
    index: usize,
    experiment: &Experiment,
    draws: &Points,
    rng: &mut impl Rng,
) -> Prediction {
    let emulated = emulator.emulate(index, draws);
    let errors: Vec<f64> = emulated
        .iter()
        .map(|_| rng.sample(StandardNormal))
        .collect();
    let mut prediction = Prediction {
        observed: experiment.observed().to_vec(),
        ..Prediction::default()
    };
    for (value, observed) in experiment.observed().iter().enumerate() {
        let column = || emulated.iter().map(|draw| draw[value]);
        let outputs = column()
            .zip(&errors)
            .map(|(output, error)| observed + output.residual + error * output.sd);
        let mut outputs: Vec<_> = outputs.collect();
        let [lower, upper] = central_interval(&mut outputs);
        prediction.mean.push(mean_and_sd(&outputs).0);
        prediction.lower.push(lower);
        prediction.upper.push(upper);
        prediction
            .noise_sd
            .push(mean_and_sd(&column().map(|output| output.noise_sd).collect::<Vec<_>>()).0);
    }
    prediction
}
