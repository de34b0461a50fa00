//! Points that failed and may be tried again, but not yet.
//!
//! A failure teaches the model nothing, so the same point would be the best once more. While it
//! rests, it counts as unreachable, which moves the picks away from its neighbours too.

use std::collections::HashSet;

use super::{Campaign, SuggestionState};
use crate::domain::Point;
use crate::numeric::Fingerprint;

/// A point rests for this many readings, times the failures that no reading has made good. So a
/// lone mishap is soon tried again, and second tries take at most about a fifth of all asks.
const READINGS_A_FAILURE: usize = 4;

impl Campaign {
    /// The points that are not to be offered again yet, oldest first.
    pub(super) fn resting(&self) -> Vec<&Point> {
        let mut failed: Vec<_> = self
            .suggestions_in(SuggestionState::Retry, jiff::Timestamp::MIN)
            .collect();
        if failed.is_empty() {
            return Vec::new();
        }
        let site = |point: &Point| Fingerprint::default().with_numbers(point);
        let measured: HashSet<_> = self.readings().map(|(_, point)| site(point)).collect();
        failed.retain(|(_, point)| !measured.contains(&site(point)));
        let rest = READINGS_A_FAILURE * failed.len();
        let told: Vec<i64> = self
            .readings()
            .map(|(reading, _)| reading.told_in)
            .collect();
        // The revision of the reading from which on there have been just enough.
        let enough_since = told
            .len()
            .checked_sub(rest)
            .and_then(|index| told.get(index));
        failed.retain(|(suggestion, _)| {
            enough_since.is_none_or(|&since| suggestion.changed_in >= since)
        });
        failed.into_iter().map(|(_, point)| point).collect()
    }
}
