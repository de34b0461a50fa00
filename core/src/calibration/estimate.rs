//! The posterior that an emulator of some experiments implies, explored by tempering.

use std::sync::Arc;

use rand::Rng;
use rayon::prelude::*;

use super::crashes::Crashes;
use super::emulator::{Assessment, DiscrepancyEmulator, Emulator, OutputEmulator};
use super::sampling::tempering::{Hints, temper};
use super::search::Search;
use super::span::Span;
use super::{FitError, Method, Problem, Run};
use crate::domain::Points;
use crate::numeric::Fingerprint;

pub(super) const PARTICLES: usize = 400;
/// Tempering starts some particles near this many of the best runs.
const ANCHORS: usize = 4;
/// States that one thread assesses together.
const BATCH: usize = 100;
/// The emulator limits the answer while its mean doubt over the posterior is above this.
const TOLERABLE_DOUBT: f64 = 0.03;

/// An emulator, with draws from its posterior.
#[derive(Debug)]
pub(super) struct Estimate {
    pub problem: Arc<Problem>,
    pub emulator: Emulator,
    pub crashes: Arc<Crashes>,
    /// Where the runs lie, if they have left something unvaried. The posterior is flat across it.
    pub span: Option<Span>,
    /// The states of the best runs, best first.
    pub leaders: Points,
    /// Those of the better half.
    better: Points,
    pub search: Search,
    pub particles: Points,
    /// The mean of the emulator's doubt over the particles, raised if a test shows it too low.
    pub doubt: f64,
}

impl Estimate {
    pub fn new(
        problem: Arc<Problem>,
        method: Method,
        runs: &[Run],
        crashes: Arc<Crashes>,
    ) -> Result<Self, FitError> {
        let (emulator, states, span) = train(&problem, method, runs)?;
        let (parameters, ranked) = (&problem.parameters, emulator.ranked());
        let leaders = match ranked.get(..ANCHORS) {
            Some(best) => states.select(best),
            None => {
                let candidates = parameters.domain().candidates();
                parameters.states(
                    candidates
                        .iter()
                        .step_by(candidates.len().div_ceil(ANCHORS)),
                )
            }
        };
        let mut rng = Fingerprint::default()
            .with(problem.seed)
            .with(runs.len() as u64)
            .rng();
        let mut estimate = Self {
            better: states.select(&ranked[..ranked.len() / 2]),
            search: Search::none(parameters.count()),
            particles: Points::new(parameters.count()),
            doubt: 0.0,
            problem,
            emulator,
            crashes,
            span,
            leaders,
        };
        estimate.search = Search::scout(&estimate, &mut rng);
        estimate.particles = estimate
            .temper(PARTICLES, &mut rng)
            .ok_or(FitError::NoRoom)?;
        estimate.search.rivals = estimate.search.unsettled(&estimate);
        let assessed = estimate.assess(&estimate.particles);
        estimate.doubt = assessed
            .iter()
            .map(|state| state.doubt / assessed.len() as f64)
            .sum();
        // The test costs a second emulator, and matters only to a claim of being done.
        if let Some(emulator) = estimate
            .emulator
            .of_outputs()
            .filter(|_| !estimate.is_emulator_limited())
        {
            let factor = emulator.overconfidence(&estimate.problem);
            estimate.doubt = factor.map_or(f64::MAX, |factor| estimate.doubt * factor.max(1.0));
        }
        Ok(estimate)
    }

    /// Whether more runs would change the posterior.
    pub fn is_emulator_limited(&self) -> bool {
        self.span.is_some() || self.doubt > TOLERABLE_DOUBT
    }

    pub fn temper(&self, count: usize, rng: &mut impl Rng) -> Option<Points> {
        let noises = self.problem.fitted().map(|it| it.noise.coordinates());
        let noises = self.emulator.of_outputs().map_or(0, |_| noises.sum());
        let hints = Hints {
            anchors: Some(&self.leaders),
            clouds: &[&self.better, &self.search.scouts, &self.particles],
        };
        let path = |states: &Points, heat| self.log_density_at(states, heat);
        temper(
            &path,
            self.problem.parameters.count() + noises,
            hints,
            count,
            rng,
        )
    }

    pub fn assess(&self, states: &Points) -> Vec<Assessment> {
        self.in_batches(states, |states| self.emulator.assess(states, 1.0))
    }

    /// Asks the emulator about any number of states, on all cores and where it knows.
    pub fn in_batches<T: Send>(
        &self,
        states: &Points,
        ask: impl Fn(&Points) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let flat = self.span.as_ref().map(|span| span.flatten(states));
        let states = flat.as_ref().unwrap_or(states);
        let rows: Vec<_> = (0..states.len()).collect();
        let batches = rows.par_chunks(BATCH);
        batches
            .flat_map_iter(|rows| ask(&states.select(rows)))
            .collect()
    }

    /// The log posterior density, up to a constant.
    pub fn log_density(&self, states: &Points) -> Vec<f64> {
        self.log_density_at(states, 1.0)
    }

    fn log_density_at(&self, states: &Points, heat: f64) -> Vec<f64> {
        self.log_density_by(states, heat, |states| self.emulator.assess(states, heat))
    }

    /// At some heat, given how the states are assessed at it.
    pub fn log_density_by(
        &self,
        states: &Points,
        heat: f64,
        assess: impl Fn(&Points) -> Vec<Assessment> + Sync,
    ) -> Vec<f64> {
        let mut logs: Vec<_> = states
            .iter()
            .map(|state| self.problem.parameters.log_prior(state))
            .collect();
        let possible: Vec<_> = (0..logs.len())
            .filter(|&row| logs[row].is_finite())
            .collect();
        for (&row, assessed) in possible
            .iter()
            .zip(self.in_batches(&states.select(&possible), assess))
        {
            // Where runs crash the emulator can never learn, so its ignorance must not count as fit.
            let ignorance = assessed.doubt.min(1e12).ln_1p();
            let working = self.crashes.chance_of_working(states.get(row)).max(1e-12);
            logs[row] = assessed.log_likelihood + heat * (logs[row] + ignorance * working.ln());
        }
        logs
    }
}

/// The emulator, the states of the runs that it was given, and their span.
fn train(
    problem: &Problem,
    method: Method,
    runs: &[Run],
) -> Result<(Emulator, Points, Option<Span>), FitError> {
    let parameters = &problem.parameters;
    let is_usable = |run: &&Run| run.outputs.is_some() || method == Method::Discrepancy;
    let mut usable: Vec<_> = runs.iter().filter(is_usable).collect();
    let mut states = parameters.states(usable.iter().map(|run| &run.point));
    if usable.len() < parameters.design_size() {
        return Ok((Emulator::Untrained, states, None));
    }
    let span = Span::of(parameters, &states);
    if let Some(span) = &span {
        usable = span.runs.iter().map(|&run| usable[run]).collect();
        states = span.flatten(&states.select(&span.runs));
    }
    let emulator = match method {
        _ if span.as_ref().is_some_and(Span::is_a_point) => Emulator::Untrained,
        Method::Outputs => {
            let outputs = usable.iter().map(|run| run.outputs_for(problem).cloned());
            let outputs = outputs.collect::<Option<_>>().ok_or(FitError::Outputs)?;
            Emulator::Outputs(OutputEmulator::fit(problem, states.clone(), outputs)?.into())
        }
        Method::Discrepancy => {
            let discrepancies: Vec<_> = usable.iter().map(|run| run.discrepancy).collect();
            Emulator::Discrepancy(
                DiscrepancyEmulator::fit(problem, &states, &discrepancies)?.into(),
            )
        }
    };
    Ok((emulator, states, span))
}
