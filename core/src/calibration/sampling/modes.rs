//! Splits draws into groups with nothing between them.

use super::mixture::Mixture;
use crate::domain::Points;

/// The draws of each mode, the largest first.
///
/// A mixture follows them in pieces, also along a curved ridge. Two pieces are of one mode if some
/// draws could belong to either.
pub fn split(draws: &Points) -> Vec<Points> {
    let Some(mixture) = Mixture::fit(draws.iter()) else {
        return vec![draws.clone()];
    };
    let shares: Vec<_> = draws.iter().map(|draw| mixture.shares(draw)).collect();
    let count = shares[0].len();
    let mut mode_of: Vec<_> = (0..count).collect();
    for (one, other) in (0..count).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let common = shares.iter().map(|draw| draw[one].min(draw[other]));
        // The pieces' tails reach everywhere, so only a real share in both counts.
        if common.filter(|&share| share > 0.1).sum::<f64>() > 1.0 {
            let (from, to) = (mode_of[one], mode_of[other]);
            mode_of
                .iter_mut()
                .filter(|mode| **mode == from)
                .for_each(|mode| *mode = to);
        }
    }
    let mut modes = vec![Points::new(draws.dimension()); count];
    for (draw, shares) in draws.iter().zip(&shares) {
        let piece = (0..count).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        modes[mode_of[piece.unwrap_or(0)]].push(draw);
    }
    modes.retain(|mode| !mode.is_empty());
    modes.sort_by_key(|mode| std::cmp::Reverse(mode.len()));
    modes
}
