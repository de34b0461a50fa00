//! An approximate likelihood and the expected improvement, from discrepancies alone.
//!
//! Gutmann and Corander (2016), "Bayesian Optimization for Hyperposterior-Free Inference of
//! Simulator-Based Statistical Models".

mod features;
mod nest;
mod process;
mod surface;
#[cfg(test)]
mod tests;

use super::Assessment;
use crate::calibration::Problem;
use crate::domain::Points;
use crate::numeric::linalg::Singular;
use crate::numeric::{Fingerprint, normal, quantile};
use nest::Nest;
use surface::{Form, Surface};

/// How many observed values are assumed when the experiments are not given.
const ASSUMED_VALUES: usize = 20;
/// The likelihood's edge is as wide as this rise in χ².
const EDGE_WIDTH: f64 = 3.0;

/// Emulates the root of the discrepancy.
#[derive(Debug)]
pub struct DiscrepancyEmulator {
    nest: Nest,
    ranked: Vec<usize>,
    parameters: usize,
    least: f64,
    /// A root below this counts as matching the data.
    tolerance: f64,
    /// The sd by which the edge at the tolerance is blurred.
    blur: f64,
    /// The rise in the root that is like a rise of one in χ².
    resolution: f64,
}

impl DiscrepancyEmulator {
    pub fn fit(
        problem: &Problem,
        states: &Points,
        discrepancies: &[f64],
    ) -> Result<Self, Singular> {
        let roots: Vec<_> = discrepancies
            .iter()
            .map(|discrepancy| discrepancy.sqrt())
            .collect();
        let mut ranked: Vec<_> = (0..roots.len()).collect();
        ranked.sort_by(|&a, &b| roots[a].total_cmp(&roots[b]));
        let (least, dimension) = (roots[ranked[0]], states.dimension());
        let design_size = problem.parameters.design_size().min(roots.len());

        let quadratic_terms = (dimension + 1) * (dimension + 2) / 2;
        let nest = Nest::fit(
            states,
            &ranked,
            quadratic_terms + 2,
            |runs, is_outermost| {
                let own: Vec<_> = runs.iter().map(|&run| roots[run]).collect();
                let (form, typical, rises) = if is_outermost {
                    (Form::Root, &roots[..design_size], 2.0)
                } else {
                    (Form::Square, &own[..], 10.0)
                };
                let rise = quantile(&mut typical.to_vec(), 0.5) - least;
                let knee = if rise > 0.0 {
                    rises * rise
                } else {
                    f64::INFINITY
                };
                let mut rng = Fingerprint::default()
                    .with(problem.seed)
                    .with(runs.len() as u64)
                    .rng();
                Surface::fit(problem, &states.select(runs), &own, knee, form, &mut rng)
            },
        )?;

        // Were the least discrepancy all noise, χ² would rise by one for each `1 / freedom` of it.
        let values = problem.observed_count();
        let freedom = if values > dimension {
            values - dimension
        } else {
            ASSUMED_VALUES
        };
        let floor = least
            .max(1e-9 * roots[ranked[ranked.len() / 2]])
            .max(f64::MIN_POSITIVE.sqrt());
        let rise = |chi_squared: f64| floor * ((1.0 + chi_squared / freedom as f64).sqrt() - 1.0);
        let blur = (rise(EDGE_WIDTH).powi(2) + nest.innermost().noise_variance).sqrt();
        Ok(Self {
            nest,
            ranked,
            parameters: dimension,
            least,
            tolerance: least + rise(dimension as f64),
            blur,
            resolution: rise(1.0),
        })
    }

    /// The runs from best to worst.
    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// The likelihood is `Φ((e − μ) / √(s² + σ²))`, with `μ` and `s` the root's mean and sd, `e` the
    /// tolerance and `σ` the blur. For each parameter it is scaled by `σ / √(s² + σ²)`, which
    /// tends to one as runs come in: if an unexplored region holds a fit at all, that will be a
    /// small part of it.
    pub fn assess(&self, states: &Points) -> Vec<Assessment> {
        self.nest.predict(states, |surface, states| {
            let draws = surface.predict(states);
            let assess = |row: usize| {
                let (mean, sd) = moments(&draws, row);
                Assessment {
                    log_likelihood: normal::log_cdf(-self.excess(mean, sd))
                        - 0.5 * self.parameters as f64 * (sd / self.blur).powi(2).ln_1p(),
                    doubt: (sd / self.blur).powi(2),
                }
            };
            (0..states.len()).map(assess).collect()
        })
    }

    /// The expected improvement of the root, in units like those of χ².
    pub fn promises(&self, states: &Points) -> Vec<f64> {
        self.nest.predict(states, |surface, states| {
            let draws = surface.predict(states);
            let promise = |row: usize| {
                let gains = draws
                    .iter()
                    .map(|it| expected_improvement(self.least, it[row]));
                gains.sum::<f64>() / draws.len() as f64 / self.resolution
            };
            (0..states.len()).map(promise).collect()
        })
    }

    /// How many standard deviations the root lies above the tolerance, or zero below it.
    pub fn implausibility(&self, states: &Points) -> Vec<f64> {
        self.nest.predict(states, |surface, states| {
            let draws = surface.predict(states);
            let roots = (0..states.len()).map(|row| moments(&draws, row));
            roots
                .map(|(mean, sd)| self.excess(mean, sd).max(0.0))
                .collect()
        })
    }

    pub fn bytes(&self) -> usize {
        self.nest.layers().map(Surface::bytes).sum()
    }

    fn excess(&self, mean: f64, sd: f64) -> f64 {
        (mean - self.tolerance) / sd.hypot(self.blur)
    }
}

/// The mean and sd of the root at one state, over all draws of the hyperparameters.
fn moments(draws: &[Vec<[f64; 2]>], row: usize) -> (f64, f64) {
    let count = draws.len() as f64;
    let mean = draws.iter().map(|draw| draw[row][0]).sum::<f64>() / count;
    let squares = draws
        .iter()
        .map(|draw| (draw[row][0] - mean).powi(2) + draw[row][1].powi(2));
    (mean, (squares.sum::<f64>() / count).sqrt())
}

/// `E[max(0, least − root)] = g Φ(g/s) + s φ(g/s)`, with `g = least − μ`.
/// Jones, Schonlau and Welch (1998), "Efficient Global Optimization of Expensive Black-Box Functions".
fn expected_improvement(least: f64, [mean, sd]: [f64; 2]) -> f64 {
    let (gain, sd) = (least - mean, sd.max(f64::MIN_POSITIVE));
    (gain * normal::cdf(gain / sd) + sd * normal::log_density(gain / sd).exp()).max(0.0)
}
