//! When more measurements would be wasted.
//!
//! A process with few readings and long length scales is sure too early, so its confidence counts
//! only beside evidence that does not come from the model.

use super::Fit;
use super::expected_f1::ExpectedF1;
use crate::numeric::Fingerprint;

const LEAST_READINGS: usize = 20;
const LEAST_READINGS_AN_AXIS: usize = 10;
const LEAST_ON_EACH_SIDE: usize = 3;
/// The largest mean squared leave-one-out score; an honest model has 1.
const MOST_SURPRISE: f64 = 2.0;
/// The widest gap between readings that counts as well spread, as a share of the map's diagonal.
const WIDEST_GAP: f64 = 0.3;

/// A reason to stop measuring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The map very likely has the F1 that was asked for.
    TargetF1,
    /// No cell is undecided.
    Decided,
}

impl Fit {
    /// Why to stop, if it is time. It draws from the posterior only when there is a target F1.
    pub fn advice(&self) -> Option<Advice> {
        if self.problem.target_f1.is_some() {
            self.summary().advice
        } else {
            advise(self, None)
        }
    }
}

pub(super) fn advise(fit: &Fit, expected: Option<ExpectedF1>) -> Option<Advice> {
    let advice = match (fit.problem.target_f1, expected) {
        (Some(goal), Some(expected)) if is_reached(goal, expected) && has_seen_both_sides(fit) => {
            Advice::TargetF1
        }
        _ if fit.undecided_share() == 0.0 && is_varied(fit) && is_well_spread(fit) => {
            Advice::Decided
        }
        _ => return None,
    };
    (has_enough_readings(fit) && is_honest(fit)).then_some(advice)
}

/// Where 90% of a wafer passes, calling all of it good scores 0.95. So the rest is scored too.
fn is_reached(goal: f64, expected: ExpectedF1) -> bool {
    expected.interval[0].min(expected.complement_lower) >= goal
}

fn has_enough_readings(fit: &Fit) -> bool {
    let domain = &fit.problem.domain;
    let least = LEAST_READINGS.max(LEAST_READINGS_AN_AXIS * domain.axes().len());
    fit.reading_count() >= least.min(domain.candidates().len())
}

fn has_seen_both_sides(fit: &Fit) -> bool {
    let values = fit.belief.blend.dataset().values();
    let inside = values
        .iter()
        .filter(|&&value| fit.belief.target.contains(value))
        .count();
    inside.min(values.len() - inside) >= LEAST_ON_EACH_SIDE
}

fn is_honest(fit: &Fit) -> bool {
    let left_out = fit.belief.blend.left_out();
    let surprise: f64 = left_out
        .iter()
        .map(|one| one.miss.powi(2) / one.variance)
        .sum();
    surprise <= MOST_SURPRISE * left_out.len() as f64
}

/// Readings that nearly all agree to the last digit suggest a floor or a stuck instrument.
fn is_varied(fit: &Fit) -> bool {
    let values = fit.belief.blend.dataset().values();
    let mut keys: Vec<Fingerprint> = values
        .iter()
        .map(|&value| Fingerprint::default().with_numbers(&[value]))
        .collect();
    keys.sort_unstable();
    let commonest = keys
        .chunk_by(Fingerprint::eq)
        .map(<[_]>::len)
        .max()
        .unwrap_or(0);
    has_seen_both_sides(fit) || 5 * commonest <= 4 * values.len()
}

fn is_well_spread(fit: &Fit) -> bool {
    let diagonal = fit.belief.blend.setup().diagonal();
    fit.cells().widest_gap().1 <= WIDEST_GAP * diagonal
}
