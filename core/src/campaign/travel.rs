//! How a campaign's instrument moves, and where each client last was.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Campaign, Definition, Goal, Refusal, Suggestion, SuggestionState};
use crate::domain::{Domain, Point, Travel};

/// How the instrument moves. Picks then maximise what is learned a second, and a batch comes in the
/// order of a short route.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Travel))]
#[serde(
    deny_unknown_fields,
    expecting = "an object such as {\"speed\": {\"x\": 5, \"y\": 5}, \"reading_seconds\": 2}"
)]
pub struct TravelSpec {
    /// By axis, in its units a second. Axes move at once, and one that is left out is free.
    speed: IndexMap<String, f64>,
    /// How long one reading takes.
    reading_seconds: f64,
}

impl TravelSpec {
    pub(super) fn on(&self, domain: &Domain) -> Result<Travel, Refusal> {
        Travel::new(domain.axes(), &self.speed, self.reading_seconds)
            .map_err(|error| Refusal::from(error).within("/travel"))
    }
}

impl Definition {
    /// How its instrument moves, if it says.
    pub(super) fn travel(&self) -> Option<Travel> {
        match &self.settings().goal {
            // It has been checked against this domain.
            Goal::LevelSet(goal) => goal.travel.as_ref()?.on(self.domain()).ok(),
            Goal::Calibration(_) => None,
        }
    }
}

impl Campaign {
    /// Where `client` will be once it has measured the suggestions that it `resumed`. Without any,
    /// that is its latest suggestion or reading.
    pub(super) fn whereabouts(
        &self,
        client: Option<&str>,
        resumed: &[Suggestion],
    ) -> Option<&Point> {
        if let Some(last) = resumed.last() {
            return self.suggestion(last.id)?.point.as_ref();
        }
        let is_own = |suggestion: &Suggestion| suggestion.client.as_deref() == client;
        // A tell names no client, so a reading that answers no suggestion is anyone's guess.
        let is_alone = self.suggestions().all(|entry| is_own(&entry.record));
        let readings = self.readings().filter(|(reading, _)| {
            let answered = reading.suggestion.and_then(|id| self.suggestion(id));
            answered.map_or(is_alone, |entry| is_own(&entry.record))
        });
        let readings = readings.map(|(reading, point)| (reading.told_in, point));
        // One that is answered stands for its reading, which may lie beside it.
        let suggestions = self.suggestions().filter(|entry| {
            is_own(&entry.record) && entry.record.state != SuggestionState::Answered
        });
        let suggestions =
            suggestions.filter_map(|entry| Some((entry.record.changed_in, entry.point.as_ref()?)));
        let latest = readings
            .chain(suggestions)
            .max_by_key(|&(revision, _)| revision);
        latest.map(|(_, point)| point)
    }
}
