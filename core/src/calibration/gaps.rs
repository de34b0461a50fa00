//! Parts of the bounds that no run has come near, as when earlier runs all lie in one corner.

use super::Problem;
use super::crashes::{Crashes, LEAST_CHANCE};
use crate::domain::Points;

/// A run covers what lies within this share of the diagonal of the likely ranges.
const REACH: f64 = 0.25;

/// The first points of the design that could be run, and that no run or failure covers.
pub(super) fn gaps(problem: &Problem, crashes: &Crashes) -> Points {
    let parameters = &problem.parameters;
    let widths: Vec<_> = parameters
        .likely_ranges()
        .map(|(low, high)| high - low)
        .collect();
    let covers = |run: &[f64], state: &[f64]| {
        let square =
            |axis: usize| ((run[axis] - state[axis]) / widths[axis].max(f64::EPSILON)).powi(2);
        (0..widths.len()).map(square).sum::<f64>() <= REACH * REACH * widths.len() as f64
    };
    let design = problem.design().take(parameters.design_size());
    let points = design.filter_map(|state| parameters.domain().closest(&parameters.point(&state)));
    let states = points.map(|point| parameters.state(&point));
    let is_gap = |state: &Vec<f64>| {
        let mut tried = crashes.worked.iter().chain(crashes.failed.iter());
        !tried.any(|run| covers(run, state)) && crashes.chance_of_working(state) >= LEAST_CHANCE
    };
    Points::from_rows(parameters.count(), states.filter(is_gap))
}
