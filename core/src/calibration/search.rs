//! The search for fits that the posterior does not hold.
//!
//! The posterior favours what is known: an emulator finds it improbable that every output should
//! happen to match where it has seen no run. Yet a simulator with a symmetry does just that. So
//! scouts draw from whatever cannot be ruled out, with the emulator given the benefit of the doubt.

use rand::Rng;

use super::crashes::LEAST_CHANCE;
use super::emulator::Assessment;
use super::estimate::{Estimate, PARTICLES};
use super::sampling::tempering::{Hints, temper};
use super::summary::chi_squared_limit;
use crate::domain::Points;
use crate::numeric::quantile;

/// Scouts take the emulator's variance to be this many times what it claims.
const LENIENCY: f64 = 4.0;
/// The search goes on while more than this share of them are where the emulator cannot tell.
const TOLERABLE_SHARE: f64 = 0.02;

/// Where a fit could be.
#[derive(Debug)]
pub(super) struct Search {
    pub scouts: Points,
    /// The scouts that only a run could settle.
    pub rivals: Points,
}

impl Search {
    pub fn none(dimension: usize) -> Self {
        Self {
            scouts: Points::new(dimension),
            rivals: Points::new(dimension),
        }
    }

    /// The scouts start all over the bounds, and know nothing of the best runs.
    pub fn scout(estimate: &Estimate, rng: &mut impl Rng) -> Self {
        let count = estimate.problem.parameters.count();
        let density = |states: &Points, heat| lenient_density(estimate, states, heat);
        let scouts = temper(&density, count, Hints::default(), PARTICLES, rng);
        Self {
            scouts: scouts.unwrap_or_else(|| Points::new(count)),
            ..Self::none(count)
        }
    }

    /// The scouts that may fit about as well as the posterior does, where the emulator's variance
    /// is above the noise's.
    pub fn unsettled(&self, estimate: &Estimate) -> Points {
        let count = self.scouts.dimension();
        if estimate.emulator.of_outputs().is_none() {
            return Points::new(count);
        }
        let known = Points::from_rows(count, estimate.particles.iter().map(|it| &it[..count]));
        let usual = quantile(&mut lenient_density(estimate, &known, 1.0), 0.5);
        let least = usual - 0.5 * chi_squared_limit(count);
        let judged = lenient_density(estimate, &self.scouts, 1.0)
            .into_iter()
            .zip(estimate.assess(&self.scouts));
        let rivals = self
            .scouts
            .iter()
            .zip(judged)
            .filter(|(scout, (log, assessed))| {
                *log >= least
                    && assessed.doubt > 1.0
                    && estimate.crashes.chance_of_working(scout) >= LEAST_CHANCE
            });
        Points::from_rows(count, rivals.map(|(scout, _)| scout))
    }

    pub fn is_open(&self) -> bool {
        self.rivals.len() as f64 > TOLERABLE_SHARE * self.scouts.len() as f64
    }
}

/// The posterior density without the price that the likelihood puts on the emulator's spread.
fn lenient_density(estimate: &Estimate, states: &Points, heat: f64) -> Vec<f64> {
    estimate.log_density_by(states, heat, |states| {
        let Some(emulator) = estimate.emulator.of_outputs() else {
            return estimate.emulator.assess(states, heat);
        };
        let misfits = emulator.misfits(states, heat * LENIENCY).into_iter();
        let assessed = misfits.map(|misfit| Assessment {
            log_likelihood: -0.5 * heat * misfit.deviance,
            doubt: misfit.doubt,
        });
        assessed.collect()
    })
}
