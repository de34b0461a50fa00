//! When to stop measuring.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Campaign;

/// Advice on whether to go on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Stop {
    /// Whether to stop.
    pub recommended: bool,
    /// Why, or why fewer points were handed out than asked for.
    pub reason: Option<StopReason>,
}

/// Why a campaign has nothing more to offer, or needs nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// No point is left.
    Exhausted,
    /// The budget is used.
    Budget,
    /// Only unanswered suggestions are in the way, so wait and ask again.
    AllOpen,
    /// The map is as good as `target_f1` demands. Points are still handed out.
    TargetF1,
    /// No cell is undecided. Points are still handed out.
    Decided,
    /// More runs would not change a calibration's posterior. Points are still handed out.
    Converged,
    /// The same, but a bound cuts the posterior off: widen it, unless it is physical.
    AtBound,
    /// The same, but no one set of parameters explains the data.
    NoFit,
}

impl From<Option<StopReason>> for Stop {
    fn from(reason: Option<StopReason>) -> Self {
        Self {
            recommended: reason.is_some_and(|reason| reason != StopReason::AllOpen),
            reason,
        }
    }
}

impl Campaign {
    /// Why no more can be measured, whatever becomes of the open suggestions.
    pub(super) fn hard_stop(&self) -> Option<StopReason> {
        if self.budget_left(0) == 0 {
            Some(StopReason::Budget)
        } else {
            self.is_exhausted().then_some(StopReason::Exhausted)
        }
    }

    fn is_exhausted(&self) -> bool {
        let domain = self.domain();
        let repeats = self.definition().settings().repeats;
        let measured = self.readings().filter(|_| !repeats).map(|(_, point)| point);
        let spent: Vec<_> = measured.chain(self.unreachable()).collect();
        let candidates = domain.candidates().len();
        if !domain.is_listed() || spent.len() < candidates {
            return false;
        }
        let spent = spent
            .into_iter()
            .filter_map(|point| domain.candidate_index(point));
        spent.collect::<HashSet<_>>().len() == candidates
    }
}
