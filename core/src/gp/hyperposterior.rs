//! The posterior density of hyperparameters, and the search for its peak.

use nalgebra::Dyn;
use rayon::prelude::*;

use super::covariance::strip_width;
use super::posterior::add_noise;
use super::{Covariance, Hyperpriors, Kernel, Parameter, Rows};
use crate::numeric::linalg::{self, Singular, view};
use crate::numeric::{Matrix, simd};

/// No hyperparameter's logarithm strays further than this from its median's.
const REACH: f64 = 7.0;
/// The most that one step changes a logarithm.
const LONGEST_STEP: f64 = 1.5;
/// Added to the curvature, which is flat along hyperparameters that the data say nothing about.
const DAMPING: f64 = 0.3;
/// A step that gains less log density than this ends the search.
const SETTLED: f64 = 1e-3;
/// A last step that gains more than this earns another: the data have changed their story.
const UNSETTLED: f64 = 3.0;
const EXTRA_STEPS: usize = 12;

/// The noise on one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    /// A stated variance.
    Known(f64),
    /// A standard deviation that is a hyperparameter.
    Learned(Parameter),
}

impl Noise {
    /// The variance, given the logarithms of the hyperparameters.
    pub fn variance(self, logs: &[f64]) -> f64 {
        match self {
            Self::Known(variance) => variance,
            Self::Learned(sd) => sd.of(logs).powi(2),
        }
    }
}

/// Observations and a model of them, as a function of the hyperparameters' logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Hyperposterior<'a> {
    /// The covariance of the process.
    pub kernel: &'a Kernel,
    /// What is believed of the hyperparameters beforehand.
    pub hyperpriors: &'a Hyperpriors,
    /// Where the observations lie.
    pub sites: &'a Matrix,
    /// What was observed: a value for each site, and then again for any further outputs, which are
    /// independent draws of the same process.
    pub values: &'a [f64],
    /// The noise at each site.
    pub noise: &'a [Noise],
}

/// The loss at some hyperparameters, with its derivatives by their logarithms.
#[derive(Clone, Debug)]
pub struct Slope {
    /// The negative log posterior density, up to a constant.
    pub loss: f64,
    /// Zero for fixed hyperparameters.
    pub gradient: Vec<f64>,
    /// The average information `½ (∂A α)ᵀ A⁻¹ (∂A α)`, which stands in for the Hessian.
    /// Gilmour, Thompson and Cullis (1995), "Average Information REML".
    information: Matrix,
}

/// The costly part of an evaluation, which a slope at the same place reuses.
struct Factored {
    logs: Vec<f64>,
    lower: Matrix,
    loss: f64,
}

impl Hyperposterior<'_> {
    /// The negative log posterior density, up to a constant.
    pub fn loss(&self, logs: &[f64]) -> Result<f64, Singular> {
        Ok(self.factor(logs.to_vec())?.loss)
    }

    /// The loss and its gradient.
    pub fn slope(&self, logs: &[f64]) -> Result<Slope, Singular> {
        Ok(self.slope_at(&self.factor(logs.to_vec())?))
    }

    /// Takes damped Newton steps from `start`, each of which lowers the loss: at most `steps`,
    /// unless the loss is then still falling fast.
    pub fn maximise(&self, start: Vec<f64>, steps: usize) -> Result<Vec<f64>, Singular> {
        if self.hyperpriors.free().is_empty() || self.values.is_empty() {
            return Ok(start);
        }
        let mut best = self.factor(start)?;
        for taken in 1..=steps + EXTRA_STEPS {
            let Some(step) = self.newton_step(&self.slope_at(&best)) else {
                break;
            };
            let mut trials = [1.0, 0.3, 0.1]
                .into_iter()
                .filter_map(|size| self.factor(self.moved(&best.logs, &step, size)).ok());
            let Some(better) = trials.find(|trial| trial.loss < best.loss) else {
                break;
            };
            let gain = best.loss - better.loss;
            best = better;
            if gain < SETTLED || (taken >= steps && gain < UNSETTLED) {
                break;
            }
        }
        Ok(best.logs)
    }

    fn factor(&self, logs: Vec<f64>) -> Result<Factored, Singular> {
        let mut gram =
            Covariance::new(self.kernel.clone(), &logs).lower_triangle(self.sites.into());
        let noise: Vec<f64> = self
            .noise
            .iter()
            .map(|noise| noise.variance(&logs))
            .collect();
        add_noise(&mut gram, &noise);
        let lower = linalg::cholesky(gram)?;
        let misfit = linalg::solve_lower(&lower, self.columns()).norm_squared();
        let volume = self.outputs() as f64 * lower.diagonal().map(f64::ln).sum();
        let loss = 0.5 * misfit + volume + self.hyperpriors.penalty(&logs);
        if loss.is_finite() {
            Ok(Factored { logs, lower, loss })
        } else {
            Err(Singular)
        }
    }

    /// The gradient is `½ tr(A⁻¹ ∂A) − ½ αᵀ ∂A α` with `α = A⁻¹ y`, plus the hyperpriors'.
    fn slope_at(&self, at: &Factored) -> Slope {
        let inverse = linalg::lower_gram(&linalg::invert_lower(&at.lower));
        let alpha = linalg::solve_factored(&at.lower, self.columns());
        let (traces, moved) = self.differentiate(&at.logs, &inverse, alpha.as_slice());
        let mut gradient = vec![0.0; at.logs.len()];
        let Hyperpriors { centres, spreads } = self.hyperpriors;
        for index in self.hyperpriors.free() {
            let fit = simd::dot(linalg::column(&moved, index), alpha.as_slice());
            gradient[index] = 0.5 * (self.outputs() as f64 * traces[index] - fit)
                + (at.logs[index] - centres[index]) / spreads[index].powi(2);
        }
        let by_output =
            moved.reshape_generic(Dyn(alpha.nrows()), Dyn(alpha.ncols() * at.logs.len()));
        let whitened = linalg::solve_lower(&at.lower, by_output)
            .reshape_generic(Dyn(alpha.len()), Dyn(at.logs.len()));
        let information = 0.5 * linalg::product(view(&whitened).transpose(), view(&whitened));
        Slope {
            loss: at.loss,
            gradient,
            information,
        }
    }

    /// For each hyperparameter, `tr(A⁻¹ ∂A)` and the column `∂A α`, without ever holding `∂A`.
    /// Like `α`, that column runs through the outputs in turn.
    fn differentiate(&self, logs: &[f64], inverse: &Matrix, alpha: &[f64]) -> (Vec<f64>, Matrix) {
        let Covariance { kernel, values, .. } = Covariance::new(self.kernel.clone(), logs);
        let (sites, count) = (Rows::from(self.sites), self.sites.nrows());
        let strips = sites
            .chunks(strip_width(count))
            .into_par_iter()
            .with_min_len(16)
            .map(|strip| {
                let (mut traces, mut moved) = (
                    vec![0.0; logs.len()],
                    linalg::zeros(strip.len(), self.outputs() * logs.len()),
                );
                let facing =
                    &inverse.as_slice()[strip.range().start * count..strip.range().end * count];
                for (parameter, change) in kernel.differentiate(&values, sites, strip).1 {
                    traces[parameter.0] += simd::dot(&change, facing);
                    for (row, column) in change.chunks(count).enumerate() {
                        for (output, alpha) in alpha.chunks(count).enumerate() {
                            moved[(row, parameter.0 * self.outputs() + output)] +=
                                simd::dot(column, alpha);
                        }
                    }
                }
                (traces, moved)
            });
        let strips: Vec<(Vec<f64>, Matrix)> = strips.collect();
        let total = |index: usize| strips.iter().map(|(traces, _)| traces[index]).sum();
        let mut traces: Vec<f64> = (0..logs.len()).map(total).collect();
        let parts: Vec<_> = strips.iter().map(|(_, moved)| moved).collect();
        let mut moved = linalg::stack(&parts, self.outputs() * logs.len())
            .reshape_generic(Dyn(alpha.len()), Dyn(logs.len()));
        for (row, noise) in self.noise.iter().enumerate() {
            if let Noise::Learned(sd) = noise {
                let change = 2.0 * noise.variance(logs);
                traces[sd.0] += change * inverse[(row, row)];
                for entry in (row..alpha.len()).step_by(count) {
                    moved[(entry, sd.0)] += change * alpha[entry];
                }
            }
        }
        (traces, moved)
    }

    /// The change in each free hyperparameter's logarithm.
    fn newton_step(&self, slope: &Slope) -> Option<Vec<(usize, f64)>> {
        let free = self.hyperpriors.free();
        let mut curvature = slope.information.select_rows(&free).select_columns(&free);
        for (place, &index) in free.iter().enumerate() {
            curvature[(place, place)] += self.hyperpriors.spreads[index].powi(-2) + DAMPING;
        }
        let downhill = Matrix::from_fn(free.len(), 1, |place, _| -slope.gradient[free[place]]);
        let step = linalg::solve_factored(&linalg::cholesky(curvature).ok()?, downhill);
        let shrink = (step.amax() / LONGEST_STEP).max(1.0);
        Some(
            free.into_iter()
                .zip(step.iter().map(|change| change / shrink))
                .collect(),
        )
    }

    fn moved(&self, logs: &[f64], step: &[(usize, f64)], size: f64) -> Vec<f64> {
        let mut moved = logs.to_vec();
        for &(index, change) in step {
            let centre = self.hyperpriors.centres[index];
            moved[index] = (logs[index] + size * change).clamp(centre - REACH, centre + REACH);
        }
        moved
    }

    fn outputs(&self) -> usize {
        self.values.len() / self.sites.nrows().max(1)
    }

    fn columns(&self) -> Matrix {
        Matrix::from_column_slice(self.sites.nrows(), self.outputs(), self.values)
    }
}

#[cfg(test)]
mod tests {
    use approx::{assert_abs_diff_eq, assert_relative_eq};
    use rand::RngExt;

    use super::*;
    use crate::gp::Shape;
    use crate::numeric::Fingerprint;

    #[test]
    fn the_gradient_of_a_composite_kernel_matches_differences() {
        let mut rng = Fingerprint::default().rng();
        let sites = Matrix::from_fn(70, 3, |_, _| rng.random());
        let values: Vec<f64> = (0..2 * 70).map(|_| rng.random()).collect();
        let mut hyperpriors = Hyperpriors::default();
        let [short, other, long, amplitude, gain, noise] =
            [0.2, 0.4, 0.9, 1.2, 0.5, 0.3].map(|median| hyperpriors.log_normal(median, 0.8));
        let kernel = Kernel::stationary(Shape::Matern32, [(0, short), (1, other)])
            .scaled(amplitude)
            + Kernel::stationary(Shape::Imq, [(0, long), (1, long)])
                * (Kernel::feature(2).scaled(gain) + Kernel::Constant.scaled(amplitude));
        let mut noise = vec![Noise::Learned(noise); 70];
        noise[3] = Noise::Known(0.5);
        let hyperposterior = Hyperposterior {
            kernel: &kernel,
            hyperpriors: &hyperpriors,
            sites: &sites,
            values: &values,
            noise: &noise,
        };

        let logs: Vec<f64> = hyperpriors.medians().iter().map(|log| log + 0.2).collect();
        for (index, found) in hyperposterior
            .slope(&logs)
            .unwrap()
            .gradient
            .into_iter()
            .enumerate()
        {
            let shifted = |by: f64| {
                let mut logs = logs.clone();
                logs[index] += by;
                hyperposterior.loss(&logs).unwrap()
            };
            assert_abs_diff_eq!(
                found,
                (shifted(1e-5) - shifted(-1e-5)) / 2e-5,
                epsilon = 1e-5
            );
        }
    }

    #[test]
    fn pure_noise_is_fitted_by_its_root_mean_square() {
        let mut hyperpriors = Hyperpriors::default();
        let kernel = Kernel::Constant.scaled(hyperpriors.fixed(1e-9));
        let sd = hyperpriors.log_normal(0.1, 1e3);
        let values = [3.0, -4.0].repeat(20);
        let hyperposterior = Hyperposterior {
            kernel: &kernel,
            hyperpriors: &hyperpriors,
            sites: &linalg::zeros(40, 1),
            values: &values,
            noise: &[Noise::Learned(sd); 40],
        };
        let logs = hyperposterior.maximise(hyperpriors.medians(), 30).unwrap();
        assert_relative_eq!(sd.of(&logs), 12.5_f64.sqrt(), max_relative = 1e-3);
    }
}
