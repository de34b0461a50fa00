//! The posterior that an emulator of some experiments implies, explored by tempering.

use std::sync::Arc;

use rand::Rng;
use rayon::prelude::*;

use super::crashes::Crashes;
use super::emulator::{Assessment, DiscrepancyEmulator, Emulator, OutputEmulator};
use super::sampling::tempering::temper;
use super::{FitError, Method, Problem, Run};
use crate::domain::Points;
use crate::numeric::Fingerprint;

const PARTICLES: usize = 400;
/// Tempering starts some particles near this many of the best runs.
const ANCHORS: usize = 4;
/// States that one thread assesses together.
const BATCH: usize = 200;
/// The emulator limits the answer while its mean doubt over the posterior is above this.
const TOLERABLE_DOUBT: f64 = 0.03;

/// An emulator, with draws from its posterior.
#[derive(Debug)]
pub(super) struct Estimate {
    pub problem: Arc<Problem>,
    pub emulator: Emulator,
    pub crashes: Arc<Crashes>,
    /// The states of the best runs, best first.
    pub leaders: Points,
    pub particles: Points,
    /// The mean of the emulator's doubt over the particles.
    pub doubt: f64,
}

impl Estimate {
    pub fn new(
        problem: Arc<Problem>,
        method: Method,
        runs: &[Run],
        crashes: Arc<Crashes>,
    ) -> Result<Self, FitError> {
        let (emulator, leaders) = train(&problem, method, runs)?;
        let particles = Points::new(problem.parameters.count());
        let mut rng = Fingerprint::default()
            .with(problem.seed)
            .with(runs.len() as u64)
            .rng();
        let mut estimate = Self {
            problem,
            emulator,
            crashes,
            leaders,
            particles,
            doubt: 0.0,
        };
        estimate.particles = estimate
            .temper(PARTICLES, &mut rng)
            .ok_or(FitError::NoRoom)?;
        let assessed = estimate.assess(&estimate.particles);
        estimate.doubt = assessed
            .iter()
            .map(|state| state.doubt / assessed.len() as f64)
            .sum();
        Ok(estimate)
    }

    /// Whether more runs would change the posterior.
    pub fn is_emulator_limited(&self) -> bool {
        self.doubt > TOLERABLE_DOUBT
    }

    pub fn temper(&self, count: usize, rng: &mut impl Rng) -> Option<Points> {
        let noises = self
            .emulator
            .of_outputs()
            .map_or(0, OutputEmulator::learned_noises);
        let dimension = self.problem.parameters.count() + noises;
        temper(
            &|states: &Points| self.log_density(states),
            dimension,
            &self.leaders,
            count,
            rng,
        )
    }

    pub fn assess(&self, states: &Points) -> Vec<Assessment> {
        if states.len() <= BATCH {
            return self.emulator.assess(states);
        }
        let rows: Vec<_> = (0..states.len()).collect();
        rows.par_chunks(BATCH)
            .flat_map_iter(|rows| self.emulator.assess(&states.select(rows)))
            .collect()
    }

    /// The log posterior density, up to a constant.
    pub fn log_density(&self, states: &Points) -> Vec<f64> {
        let mut logs: Vec<_> = states
            .iter()
            .map(|state| self.problem.parameters.log_prior(state))
            .collect();
        let possible: Vec<_> = (0..logs.len())
            .filter(|&row| logs[row].is_finite())
            .collect();
        for (&row, assessed) in possible.iter().zip(self.assess(&states.select(&possible))) {
            // Where runs crash the emulator can never learn, so its ignorance must not count as fit.
            let ignorance = assessed.doubt.min(1e12).ln_1p();
            let working = self.crashes.chance_of_working(states.get(row)).max(1e-12);
            logs[row] += assessed.log_likelihood + ignorance * working.ln();
        }
        logs
    }
}

/// The emulator, and states to start tempering from.
fn train(problem: &Problem, method: Method, runs: &[Run]) -> Result<(Emulator, Points), FitError> {
    let parameters = &problem.parameters;
    let is_usable = |run: &&Run| run.outputs.is_some() || method == Method::Discrepancy;
    let usable: Vec<_> = runs.iter().filter(is_usable).collect();
    if usable.len() < parameters.design_size() {
        let candidates = parameters.domain().candidates();
        let spread = candidates
            .iter()
            .step_by(candidates.len().div_ceil(ANCHORS));
        return Ok((Emulator::Untrained, parameters.states(spread)));
    }
    let states = parameters.states(usable.iter().map(|run| &run.point));
    Ok(match method {
        Method::Outputs => {
            let outputs = usable
                .iter()
                .map(|run| run.outputs_for(&problem.experiments));
            let outputs: Vec<_> = outputs.collect::<Option<_>>().ok_or(FitError::Outputs)?;
            let emulator = OutputEmulator::fit(problem, &states, &outputs)?;
            let leaders = states.select(&emulator.ranked()[..ANCHORS]);
            (Emulator::Outputs(emulator), leaders)
        }
        Method::Discrepancy => {
            let discrepancies: Vec<_> = usable.iter().map(|run| run.discrepancy).collect();
            let emulator = DiscrepancyEmulator::fit(problem, &states, &discrepancies)?;
            let leaders = states.select(&emulator.ranked()[..ANCHORS]);
            (Emulator::Discrepancy(emulator), leaders)
        }
    })
}
