//! When to stop measuring.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Campaign, Waiting};

/// Advice on whether to go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Stop {
    /// Whether to stop.
    pub recommended: bool,
    /// Why, or why fewer points were handed out than asked for.
    pub reason: Option<StopReason>,
    /// What still stands in the way. Empty once a stop is advised.
    #[serde(default)]
    pub waiting_for: Vec<Waiting>,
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
    /// The map is as good as `target_f1` demands, or by default has an F1 of 0.9. Points are still handed out.
    TargetF1,
    /// Under 1% of the map is likely to be wrong. Points are still handed out.
    Decided,
    /// The sample has passed or failed `require`. Points are still handed out.
    Verdict,
    /// More runs would not change a calibration's posterior. Points are still handed out.
    Converged,
    /// The same, but a bound cuts the posterior off: widen it, unless it is physical.
    AtBound,
    /// The same, but no one set of parameters explains the data.
    NoFit,
}

impl Stop {
    /// The same advice, unless there is a `reason` that comes before the fit's own.
    pub(super) fn overruled_by(mut self, reason: Option<StopReason>) -> Self {
        if let Some(reason) = reason {
            (self.reason, self.recommended) = (Some(reason), reason != StopReason::AllOpen);
        }
        if self.recommended {
            self.waiting_for.clear();
        }
        self
    }
}

impl Campaign {
    /// Why no more can be measured, whatever becomes of the open suggestions.
    pub fn hard_stop(&self) -> Option<StopReason> {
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
