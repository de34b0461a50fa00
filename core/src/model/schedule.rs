//! When hyperparameters are fitted, so that a fit depends on the readings and not on its history.
//!
//! At an *anchor* count the search starts afresh from the medians. At a *checkpoint* it takes a few
//! steps from the last anchor's result. At any other count the last checkpoint's values are held.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::numeric::Fingerprint;

pub(super) const ANCHOR_STEPS: usize = 12;
pub(super) const CHECKPOINT_STEPS: usize = 3;
/// Below this count, every reading is a checkpoint.
const ALWAYS_BELOW: usize = 60;
/// Hyperparameters are fitted to at most this many readings; the posterior uses them all.
const MOST_FITTED: usize = 2000;
/// Of those, at most about this many are signs, which are propagated anew for every step.
const MOST_SIGNS_FITTED: usize = 400;

/// The last anchor at or below `count`: 1, 2, 3, 5, 8, then half as many again each time.
pub(super) fn anchor(count: usize) -> usize {
    last_within(count, 0, |anchor| match anchor {
        0..=2 => anchor + 1,
        3 => 5,
        5 => 8,
        _ => anchor * 3 / 2,
    })
}

/// The last checkpoint at or below `count`. They lie 4% apart, counted from each anchor.
pub(super) fn checkpoint(count: usize) -> usize {
    if count < ALWAYS_BELOW {
        return count;
    }
    last_within(count, anchor(count), |checkpoint| {
        (checkpoint * 104).div_ceil(100)
    })
}

fn last_within(limit: usize, first: usize, next: impl Fn(usize) -> usize) -> usize {
    let series = std::iter::successors(Some(first), |&count| Some(next(count)));
    series
        .take_while(|&count| count <= limit)
        .last()
        .unwrap_or(first)
}

/// Which of `count` readings, with so many `signs` among them, hyperparameters are fitted to: all,
/// or an even spread.
pub(super) fn fitted_rows(count: usize, signs: usize) -> Vec<usize> {
    let kept = (count * MOST_SIGNS_FITTED / signs.max(MOST_SIGNS_FITTED)).min(MOST_FITTED);
    (0..kept).map(|place| place * count / kept).collect()
}

/// Hyperparameters already found, each under a fingerprint of everything it was fitted to.
///
/// It only saves time. A corrected reading changes the fingerprints, so stale entries go unused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memo(BTreeMap<String, Vec<f64>>);

impl Memo {
    /// Raised whenever a model changes what its hyperparameters mean.
    const EDITION: u64 = 1;

    pub(super) fn get(&self, inputs: Fingerprint) -> Option<Vec<f64>> {
        self.0.get(&Self::key(inputs)).cloned()
    }

    pub(super) fn insert(&mut self, inputs: Fingerprint, logs: Vec<f64>) {
        self.0.insert(Self::key(inputs), logs);
    }

    /// Adds the entries of `other`.
    pub fn absorb(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    fn key(inputs: Fingerprint) -> String {
        format!("{:016x}", inputs.with(Self::EDITION).value())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_and_checkpoints_fall_where_a_hand_count_puts_them() {
        let anchors: Vec<usize> = (1..140).filter(|&count| anchor(count) == count).collect();
        assert_eq!(anchors, [1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 135]);
        let checkpoints: Vec<usize> = (58..95)
            .filter(|&count| checkpoint(count) == count)
            .collect();
        assert_eq!(
            checkpoints,
            [58, 59, 60, 63, 66, 69, 72, 75, 78, 82, 86, 90, 94]
        );
    }

    #[test]
    fn a_long_campaign_is_fitted_on_an_even_subset() {
        assert_eq!(fitted_rows(3, 3), [0, 1, 2]);
        let rows = fitted_rows(4000, 0);
        assert_eq!((rows.len(), rows[1], rows[1999]), (2000, 2, 3998));
        let kept = [400, 500, 1000].map(|signs| fitted_rows(1000, signs).len());
        assert_eq!(kept, [1000, 800, 400]);
    }
}
