//! The likelihood of the data, from an emulator of the simulator's outputs.

mod comparison;
mod descent;
mod emulation;
mod evidence;
mod forecast;
mod kernel;
mod process;
mod subspace;
#[cfg(test)]
mod tests;
mod training;
mod view;
mod warp;

use std::sync::Arc;

pub use comparison::Misfit;

use super::Assessment;
use crate::calibration::summary::chi_squared_limit;
use crate::calibration::{Experiment, Outputs, Problem};
use crate::domain::Points;
use crate::numeric::Matrix;
use crate::numeric::linalg::Singular;
use comparison::Comparison;
use emulation::Emulation;
use forecast::Forecaster;

/// Emulates the outputs that were measured.
#[derive(Debug)]
pub struct OutputEmulator {
    states: Points,
    outputs: Vec<Arc<Outputs>>,
    ranked: Vec<usize>,
    deviances: Vec<f64>,
    /// By the name of each experiment that has data, in the order of the emulation's parts.
    comparisons: Vec<(String, Comparison)>,
    emulation: Emulation,
}

impl OutputEmulator {
    /// Fits to runs at `states`, whose `outputs` match the problem's experiments.
    pub fn fit(
        problem: &Problem,
        states: Points,
        outputs: Vec<Arc<Outputs>>,
    ) -> Result<Self, Singular> {
        let deviances: Vec<_> = outputs.iter().map(|run| problem.deviance(run)).collect();
        let mut ranked: Vec<_> = (0..outputs.len()).collect();
        ranked.sort_by(|&a, &b| deviances[a].total_cmp(&deviances[b]));
        let (mut comparisons, mut tables) = (Vec::new(), Vec::new());
        let mut coordinate = problem.parameters.count();
        for experiment in problem.fitted() {
            let runs = outputs_of(&outputs, experiment);
            let comparison = Comparison::new(experiment, runs[ranked[0]], coordinate);
            coordinate += experiment.noise.coordinates();
            tables.push(comparison.table(&runs));
            comparisons.push((experiment.name().to_owned(), comparison));
        }
        Ok(Self {
            emulation: training::train(&problem.parameters, &states, &tables, &ranked)?,
            states,
            outputs,
            ranked,
            deviances,
            comparisons,
        })
    }

    /// The runs from best to worst.
    pub fn ranked(&self) -> &[usize] {
        &self.ranked
    }

    /// By what factor the emulator understates its variance, on runs that it has never seen.
    ///
    /// Leaving out one run at a time flatters it, since the kernel was tuned on that run too. So
    /// the latest runs that fit are set aside, and predicted by one that is tuned on the others.
    /// `None` if too few would be left.
    pub fn overconfidence(&self, problem: &Problem) -> Option<f64> {
        let parameters = &problem.parameters;
        let count = parameters.design_size() / 2;
        let limit = self.deviances[self.ranked[0]] + 2.0 * chi_squared_limit(parameters.count());
        let fitting = self
            .ranked
            .partition_point(|&run| self.deviances[run] <= limit);
        let mut aside = self.ranked[..fitting.max(count)].to_vec();
        aside.sort_unstable();
        let aside = &aside[aside.len() - count..];
        let others: Vec<_> = (0..self.ranked.len())
            .filter(|run| !aside.contains(run))
            .collect();
        if others.len() < parameters.design_size() {
            return None;
        }
        let outputs =
            |runs: &[usize]| Vec::from_iter(runs.iter().map(|&it| self.outputs[it].clone()));
        let blind = Self::fit(problem, self.states.select(&others), outputs(&others)).ok()?;
        let (emulated, outputs) = (
            blind.emulation.at(&self.states.select(aside)),
            outputs(aside),
        );
        let (mut found, mut claimed) = (0.0, f64::EPSILON);
        for (experiment, ((_, comparison), part)) in problem
            .fitted()
            .zip(blind.comparisons.iter().zip(&blind.emulation.parts))
        {
            let truth = part
                .view
                .residuals(&comparison.table(&outputs_of(&outputs, experiment)).outputs);
            found += (part.residuals(&part.scores(&emulated)) - truth).norm_squared();
            let shared = emulated
                .variances
                .iter()
                .map(|it| it + blind.emulation.scatter());
            claimed += part.variances.iter().sum::<f64>() * shared.sum::<f64>();
        }
        Some(found / claimed)
    }

    /// Tempering divides the noise's variance by the `heat`, and leaves the emulator's alone. A power
    /// of the likelihood would drive every particle to where the emulator knows least.
    pub fn assess(&self, states: &Points, heat: f64) -> Vec<Assessment> {
        let assess = |misfit: Misfit| Assessment {
            log_likelihood: -0.5 * (heat * misfit.deviance + misfit.spread),
            doubt: misfit.doubt,
        };
        self.misfits(states, heat).into_iter().map(assess).collect()
    }

    /// With the emulator's variance multiplied by `leniency` in all but the doubt.
    pub fn misfits(&self, states: &Points, leniency: f64) -> Vec<Misfit> {
        let (emulated, mut misfits) = (
            self.emulation.at(states),
            vec![Misfit::default(); states.len()],
        );
        for ((_, comparison), part) in self.comparisons.iter().zip(&self.emulation.parts) {
            comparison.add_misfits(part, &emulated, states, leniency, &mut misfits);
        }
        misfits
    }

    /// For each state, every measured value's residual in total standard deviations.
    pub fn scores(&self, states: &Points) -> Vec<Vec<f64>> {
        let (emulated, mut lists) = (self.emulation.at(states), vec![Vec::new(); states.len()]);
        for ((_, comparison), part) in self.comparisons.iter().zip(&self.emulation.parts) {
            comparison.add_scores(part, &emulated, states, &mut lists);
        }
        lists
    }

    /// The covariance of the emulator's errors at some states, and the variance of a run's own
    /// scatter, in a unit that they share.
    pub fn covariance(&self, states: &Points) -> (Matrix, f64) {
        (self.emulation.covariance(states), self.emulation.scatter())
    }

    /// The sd of a measurement of one output at a state, if it is stated or can be learned.
    pub fn noise_sd(
        &self,
        experiment: &Experiment,
        state: &[f64],
        place: usize,
        output: f64,
    ) -> Option<f64> {
        let variance = match self
            .comparisons
            .iter()
            .find(|(name, _)| name == experiment.name())
        {
            Some((_, comparison)) => comparison.variance(state, place, output),
            None if experiment.noise.coordinates() > 0 => None,
            None => experiment.noise.variance(Default::default(), place, output),
        };
        variance.map(f64::sqrt)
    }

    /// An experiment's outputs with a column for each draw, where the emulator errs by so many sds.
    pub fn forecast(
        &self,
        problem: &Problem,
        experiment: &Experiment,
        draws: &Points,
        errors: &[f64],
    ) -> Result<Matrix, Singular> {
        let noise = |(place, observed): (usize, &Option<f64>)| {
            self.noise_sd(experiment, &[], place, (*observed)?)
        };
        let noise: Vec<_> = experiment
            .observed()
            .iter()
            .enumerate()
            .map(noise)
            .collect();
        let forecaster = Forecaster {
            parameters: &problem.parameters,
            states: &self.states,
            outputs: outputs_of(&self.outputs, experiment),
            ranked: &self.ranked,
        };
        forecaster.outputs_at(draws, errors, &noise)
    }

    pub fn bytes(&self) -> usize {
        self.emulation.bytes()
    }
}

fn outputs_of<'a>(runs: &'a [Arc<Outputs>], experiment: &Experiment) -> Vec<&'a [f64]> {
    runs.iter()
        .map(|run| run[experiment.name()].as_slice())
        .collect()
}
