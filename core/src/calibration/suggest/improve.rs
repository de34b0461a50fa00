//! Where a run may better the least discrepancy.

use rand::{Rng, RngExt};

use super::{SAME, SCATTERED};
use crate::calibration::crashes::LEAST_CHANCE;
use crate::calibration::emulator::Emulator;
use crate::calibration::estimate::Estimate;
use crate::calibration::sampling::climb::climb;
use crate::domain::{Points, squared_distance};

/// The least fall in χ² that is worth a run.
const LEAST_IMPROVEMENT: f64 = 0.003;

/// States with a high promise, anywhere or close to the best run: the peak that a climb finds, and
/// the starts that it had.
pub(super) fn promising(estimate: &Estimate, stays_close: bool, rng: &mut impl Rng) -> Points {
    let parameters = &estimate.problem.parameters;
    let (count, leaders) = (parameters.count(), &estimate.leaders);
    let best = leaders.get(0);
    let reach = leaders
        .iter()
        .map(|run| squared_distance(run, best))
        .fold(SAME, f64::max)
        .sqrt();
    let reach = if stays_close {
        (2.0 * reach).min(0.25)
    } else {
        1.0
    };
    let mut starts = estimate.particles.clone();
    for _ in 0..SCATTERED {
        let radius = reach * 1e-3_f64.powf(rng.random::<f64>().powi(2));
        let near = best
            .iter()
            .map(|unit| (unit + radius * rng.random_range(-1.0..1.0)).clamp(0.0, 1.0));
        starts.push(&near.collect::<Vec<_>>());
    }
    let is_allowed = |state: &[f64]| {
        let is_near = state
            .iter()
            .zip(best)
            .all(|(unit, best)| (unit - best).abs() <= reach);
        is_near
            && parameters.log_prior(state).is_finite()
            && estimate.crashes.chance_of_working(state) >= LEAST_CHANCE
    };
    let score = |states: &Points| -> Vec<f64> {
        let scored = states.iter().zip(promises(estimate, states));
        scored
            .map(|(state, promise)| {
                if is_allowed(state) {
                    promise
                } else {
                    f64::NEG_INFINITY
                }
            })
            .collect()
    };
    let peaks = climb(&score, &starts, rng);
    let found = peaks.iter().chain(starts.iter());
    Points::from_rows(count, found.filter(|state| is_allowed(state)))
}

/// The gain to expect from each state, which is above zero where it is worth a run.
pub(super) fn worths(estimate: &Estimate, states: &Points) -> Vec<f64> {
    let promises = promises(estimate, states).into_iter();
    promises
        .map(|promise| promise - LEAST_IMPROVEMENT)
        .collect()
}

fn promises(estimate: &Estimate, states: &Points) -> Vec<f64> {
    match &estimate.emulator {
        Emulator::Discrepancy(emulator) => estimate.in_batches(states, |it| emulator.promises(it)),
        Emulator::Untrained | Emulator::Outputs(_) => vec![0.0; states.len()],
    }
}
