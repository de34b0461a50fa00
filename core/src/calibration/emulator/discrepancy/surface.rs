//! A process fitted to the discrepancies of some runs.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::features::Features;
use super::process::{Predicted, Process};
use crate::calibration::sampling::nuts;
use crate::calibration::{Inference, Problem};
use crate::domain::Points;
use crate::gp::{Hyperposterior, Hyperpriors, Kernel, Noise, Parameter, Shape};
use crate::numeric::linalg::Singular;
use crate::numeric::{Matrix, mean_and_sd};

const STARTS: usize = 3;
const FITTING_STEPS: usize = 20;
const CHAIN: nuts::Length = nuts::Length {
    tuning: 40,
    draws: 32,
    depth: 4,
};
/// Every so many draws of the hyperparameters are kept.
const THINNING: usize = 4;

/// What a surface's process is fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// The root of the discrepancy, which grows evenly far from the optimum.
    Root,
    /// The discrepancy itself, which near the optimum is close to a quadratic.
    Square,
}

/// An emulator of the root of the discrepancy.
#[derive(Debug)]
pub(super) struct Surface {
    features: Features,
    form: Form,
    centre: f64,
    scale: f64,
    /// One for each draw of the hyperparameters.
    processes: Vec<Process>,
    /// The variance of the runs' own scatter, as a root has it near the least.
    pub noise_variance: f64,
    /// For each run, the squared error to expect had it been left out.
    pub errors: Vec<f64>,
}

impl Surface {
    /// Fits to runs at `states`, flattening `roots` that exceed the least by more than `knee`.
    pub fn fit(
        problem: &Problem,
        states: &Points,
        roots: &[f64],
        knee: f64,
        form: Form,
        rng: &mut impl Rng,
    ) -> Result<Self, Singular> {
        let least = roots.iter().copied().fold(f64::INFINITY, f64::min);
        let roots: Vec<_> = roots
            .iter()
            .map(|root| least + saturate(root - least, knee))
            .collect();
        let (features, values) = match form {
            Form::Root => (Features::new(&problem.parameters, states), roots),
            Form::Square => (
                Features::whitened(states),
                roots.iter().map(|root| root * root).collect(),
            ),
        };
        let (centre, spread) = mean_and_sd(&values);
        let scale = [spread, centre, 1.0]
            .into_iter()
            .find(|&scale| scale > 0.0)
            .unwrap_or(1.0);
        let scaled = Matrix::from_fn(values.len(), 1, |run, _| (values[run] - centre) / scale);

        let sites = features.sites(states);
        let (kernel, hyperpriors, noise_sd) = model(form, sites.ncols());
        let noise = vec![Noise::Learned(noise_sd); values.len()];
        let model = Hyperposterior {
            kernel: &kernel,
            hyperpriors: &hyperpriors,
            sites: &sites,
            values: scaled.as_slice(),
            noise: &noise,
        };
        let peak = most_probable(&model, rng)?;
        let draws = match problem.inference {
            Inference::Map => vec![peak.clone()],
            Inference::Mcmc => hyperparameter_draws(&model, &peak, rng),
        };
        let processes = draws
            .iter()
            .map(|logs| Process::new(&model, logs, &scaled))
            .collect::<Result<_, _>>()?;
        let mut surface = Self {
            features,
            form,
            centre,
            scale,
            processes,
            noise_variance: 0.0,
            errors: Vec::new(),
        };

        let in_roots = |value: f64, sd: f64| surface.root(value, sd)[1].powi(2);
        let Predicted {
            means: misses,
            variances,
        } = Process::new(&model, &peak, &scaled)?.leave_one_out();
        let error =
            |run: usize| in_roots(scaled[run], (misses[run].powi(2) + variances[run]).sqrt());
        (surface.errors, surface.noise_variance) = (
            (0..values.len()).map(error).collect(),
            in_roots(scaled.min(), noise_sd.of(&peak)),
        );
        Ok(surface)
    }

    /// For each draw of the hyperparameters, the mean and sd of the root at each state.
    pub fn predict(&self, states: &Points) -> Vec<Vec<[f64; 2]>> {
        let sites = self.features.sites(states);
        let roots = |process: &Process| {
            let Predicted { means, variances } = process.predict(&sites);
            means
                .iter()
                .zip(variances)
                .map(|(&mean, variance)| self.root(mean, variance.sqrt()))
                .collect()
        };
        self.processes.iter().map(roots).collect()
    }

    pub fn bytes(&self) -> usize {
        self.processes.iter().map(Process::bytes).sum()
    }

    /// The mean and sd of the root, from those of the process.
    fn root(&self, mean: f64, sd: f64) -> [f64; 2] {
        let (mean, sd) = (self.centre + self.scale * mean, self.scale * sd);
        match self.form {
            Form::Root => [mean, sd],
            Form::Square => {
                let root = mean.max(0.0).sqrt();
                [root, (root * root + sd).sqrt() - root]
            }
        }
    }
}

/// Leaves a size alone up to `knee`, and then bends it smoothly to at most twice that.
///
/// One run that blew up would otherwise set the variance everywhere.
fn saturate(size: f64, knee: f64) -> f64 {
    if size <= knee {
        size
    } else {
        knee * (2.0 - knee / size)
    }
}

fn model(form: Form, dimension: usize) -> (Kernel, Hyperpriors, Parameter) {
    let mut hyperpriors = Hyperpriors::default();
    let lengths: Vec<_> = (0..dimension)
        .map(|axis| (axis, hyperpriors.log_normal(3.5, 1.2)))
        .collect();
    let local = Kernel::stationary(Shape::Matern52, lengths);
    let kernel = match form {
        Form::Root => local.scaled(hyperpriors.log_normal(1.5, 1.0)) + Kernel::Constant,
        Form::Square => {
            let plane = Kernel::Constant + Kernel::Linear(0..dimension);
            local.scaled(hyperpriors.log_normal(0.1, 3.0)) + plane.clone() * plane
        }
    };
    let noise_sd = hyperpriors.log_normal(1e-3, 2.5);
    (kernel, hyperpriors, noise_sd)
}

fn most_probable(model: &Hyperposterior, rng: &mut impl Rng) -> Result<Vec<f64>, Singular> {
    let peaks = (0..STARTS).filter_map(|start| {
        let shaken = |log: f64| {
            if start == 0 {
                log
            } else {
                log + rng.sample::<f64, _>(StandardNormal)
            }
        };
        let start = model
            .hyperpriors
            .medians()
            .into_iter()
            .map(shaken)
            .collect();
        let logs = model.maximise(start, FITTING_STEPS).ok()?;
        Some((model.loss(&logs).ok()?, logs))
    });
    peaks
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, logs)| logs)
        .ok_or(Singular)
}

fn hyperparameter_draws(model: &Hyperposterior, peak: &[f64], rng: &mut impl Rng) -> Vec<Vec<f64>> {
    let density = |logs: &[f64]| {
        let slope = model.slope(logs).ok()?;
        Some((
            -slope.loss,
            slope.gradient.iter().map(|slope| -slope).collect(),
        ))
    };
    nuts::chain(density, peak, CHAIN, rng)
        .into_iter()
        .step_by(THINNING)
        .collect()
}
