//! Picks that look for islands. Acquisition rules trace the boundaries that they know of, and a
//! model that is sure of the rest never looks there again.

use crate::domain::Points;
use crate::level_set::Fit;
use crate::model::Transfer;

/// One pick in this many explores, while exploring is called for.
const PERIOD: usize = 3;
/// A prior with this much benefit is trusted to show where the islands are.
const HELPFUL: f64 = 0.2;
/// Until more readings than this can judge a prior, it is assumed to help.
const LEAST_TO_JUDGE: usize = 5;
/// With less of the map undecided, a measurement is better spent on what the prior may lack.
const NEARLY_DECIDED: f64 = 0.1;

/// Whether the pick after `earlier` readings and open suggestions is an exploring one.
pub(super) fn is_due(fit: &Fit, earlier: usize) -> bool {
    let problem = &fit.problem;
    let is_turn =
        problem.acquisition.explores() && problem.model.fixed.is_none() && earlier % PERIOD == 1;
    is_turn && (!is_guided(fit) || fit.undecided_share() < NEARLY_DECIDED)
}

fn is_guided(fit: &Fit) -> bool {
    match fit.problem.model.transfer {
        Transfer::Auto if fit.reading_count() > LEAST_TO_JUDGE => {
            fit.blend.prior_benefit() > Some(HELPFUL)
        }
        _ => fit.blend.basis().has_priors(),
    }
}

/// The radius of the empty ball around each point, given its square in `gaps`. A ball that sticks
/// out of the bounds counts for less, or the corners would take most picks.
pub(super) fn scores(fit: &Fit, points: &Points, gaps: &[f64]) -> Vec<f64> {
    let clearances = fit.blend.basis().clearances(points);
    let score = |(row, gap): (usize, &f64)| {
        let radius = gap.sqrt().max(f64::MIN_POSITIVE);
        let inside = |&clearance: &f64| match clearance {
            f64::INFINITY => 1.0,
            _ => 0.5 + 0.5 * (clearance / radius).clamp(0.0, 1.0),
        };
        let share: f64 = clearances.row(row).iter().map(inside).product();
        radius * share.sqrt()
    };
    gaps.iter().enumerate().map(score).collect()
}
