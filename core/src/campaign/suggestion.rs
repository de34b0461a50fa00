//! A point that was handed out, and what became of it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::domain::NamedPoint;

/// A point that the campaign asked someone to measure.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suggestion {
    /// Its id.
    pub id: Uuid,
    /// Where to measure.
    pub point: NamedPoint,
    /// What the fit expected there.
    pub forecast: Expectation,
    /// Who asked.
    pub client: Option<String>,
    /// When it was first handed out.
    pub created_at: Timestamp,
    /// When others may have the point; never, if there is no time.
    pub expires_at: Option<Timestamp>,
    /// What became of it.
    pub state: SuggestionState,
    /// The observation that answered or closed it.
    pub observation: Option<Uuid>,
    /// The campaign's revision when its state last changed.
    pub changed_in: i64,
}

/// What a fit expected at a point when it was suggested. A calibration leaves it all null.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Expectation {
    /// The expected reading, or the chance of a pass. Null, like `sd`, among several outcomes.
    pub mean: Option<f64>,
    /// The standard deviation of the surface.
    pub sd: Option<f64>,
    /// The probability of lying in the target set.
    pub probability: Option<f64>,
}

/// What became of a suggestion. An answer is welcome in every state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SuggestionState {
    /// It waits for an answer.
    Open,
    /// Its lease ran out.
    Expired,
    /// A reading named it.
    Answered,
    /// Another reading measured its point, or the domain no longer holds it.
    Closed,
    /// The measurement failed, and the point may be offered again.
    Retry,
    /// The point cannot be measured, and is never offered again.
    Unreachable,
}

impl Suggestion {
    /// Whether it was told as a failure.
    pub(super) fn has_failed(&self) -> bool {
        matches!(
            self.state,
            SuggestionState::Retry | SuggestionState::Unreachable
        )
    }

    /// Its state at `now`. Expiry is never written: it follows from the time.
    pub fn state_at(&self, now: Timestamp) -> SuggestionState {
        let has_lapsed = self.expires_at.is_some_and(|expiry| expiry <= now);
        match self.state {
            SuggestionState::Open if has_lapsed => SuggestionState::Expired,
            state => state,
        }
    }
}
