//! What a user may demand of a campaign's end, beside a map that is good enough.

use serde::{Deserialize, Serialize};

use crate::domain::Point;

/// These change when a stop is advised, and never the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    /// For each axis, the width of the smallest feature that must not be missed. It is infinite
    /// along an axis that every feature spans, and is not read for a category.
    pub smallest_feature: Option<Vec<f64>>,
    /// What the sample must meet to pass.
    pub require: Option<Requirement>,
    /// Points that cannot be measured, so that no search waits for them.
    pub unreachable: Vec<Point>,
}

/// A limit on the share of the map that is in the target set, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// Such as a yield.
    ShareAtLeast(f64),
    /// Such as the contaminated part of a site.
    ShareAtMost(f64),
}

/// Whether a sample meets its requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It does.
    Pass,
    /// It does not.
    Fail,
}

impl Requirement {
    /// The share at which the verdict turns.
    pub fn limit(self) -> f64 {
        let (Self::ShareAtLeast(limit) | Self::ShareAtMost(limit)) = self;
        limit
    }

    /// The verdict on a share that is known exactly.
    pub fn verdict(self, share: f64) -> Verdict {
        let is_met = match self {
            Self::ShareAtLeast(limit) => share >= limit,
            Self::ShareAtMost(limit) => share <= limit,
        };
        if is_met { Verdict::Pass } else { Verdict::Fail }
    }

    /// The verdict that holds over a whole interval of shares, and by how much at least.
    pub(crate) fn verdict_over(self, [low, high]: [f64; 2]) -> Option<(Verdict, f64)> {
        let margin = (low - self.limit()).abs().min((high - self.limit()).abs());
        (self.verdict(low) == self.verdict(high)).then(|| (self.verdict(low), margin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_the_whole_interval_and_the_limit_itself_passes() {
        let (least, most) = (
            Requirement::ShareAtLeast(0.5),
            Requirement::ShareAtMost(0.5),
        );
        assert_eq!(least.verdict_over([0.75, 1.0]), Some((Verdict::Pass, 0.25)));
        assert_eq!(most.verdict_over([0.75, 1.0]), Some((Verdict::Fail, 0.25)));
        assert_eq!(most.verdict_over([0.25, 0.5]), Some((Verdict::Pass, 0.0)));
        assert_eq!(least.verdict_over([0.25, 0.5]), None);
    }
}
