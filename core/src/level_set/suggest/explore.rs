//! Picks that look for islands. Acquisition rules trace the boundaries that they know of, and a
//! model that is sure of the rest never looks there again.

use crate::domain::Points;
use crate::level_set::Fit;
use crate::model::{Exploring, Transfer};

/// Whether the pick after `earlier` readings and open suggestions is an exploring one.
pub(super) fn is_due(fit: &Fit, earlier: usize) -> bool {
    let exploring = fit.belief.blend.setup().policy().exploring;
    exploring.is_some_and(|rule| {
        let is_turn = fit.problem.acquisition.explores() && earlier % rule.period == 1;
        is_turn && (!is_guided(fit, rule) || fit.undecided_share() < rule.nearly_decided)
    })
}

fn is_guided(fit: &Fit, rule: Exploring) -> bool {
    let blend = &fit.belief.blend;
    match fit.problem.model.transfer {
        Transfer::Auto if fit.reading_count() > rule.least_to_judge => {
            blend.prior_benefit() > Some(rule.helpful)
        }
        _ => blend.setup().has_priors(),
    }
}

/// The radius of the empty ball around each point, given its square in `gaps`. A ball that sticks
/// out of the bounds counts for less, or the corners would take most picks.
pub(super) fn scores(fit: &Fit, points: &Points, gaps: &[f64]) -> Vec<f64> {
    let clearances = fit.belief.blend.setup().clearances(points);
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
