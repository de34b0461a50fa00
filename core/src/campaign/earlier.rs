//! Finds the stored observation that an entry of a tell repeats.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::rounding::{self, Digits};
use super::statement::{Origin, Statement};
use super::{Campaign, Measurement, Observation, Statements, Suggestion, SuggestionState};
use crate::numeric::Fingerprint;

/// What was stored before a tell, under what a repeat would say. The tell's own entries are not
/// among them: a file may repeat its rows on purpose.
#[derive(Default)]
pub(super) struct Earlier {
    by_suggestion: HashMap<Uuid, Vec<Uuid>>,
    by_value: HashMap<Fingerprint, Vec<Uuid>>,
    /// Those that a row has been matched with.
    taken: HashSet<Uuid>,
}

impl Earlier {
    /// Only a file, or an answer to a settled suggestion, can repeat anything.
    pub fn of(campaign: &Campaign, statements: &Statements) -> Self {
        let is_settled = |id| {
            campaign
                .suggestion(id)
                .is_some_and(|held| held.record.state != SuggestionState::Open)
        };
        let may_repeat = |(origin, statement): &(Origin, Statement)| {
            origin.row().is_some() || statement.suggestion().is_some_and(is_settled)
        };
        let mut earlier = Self::default();
        if !statements.entries.iter().any(may_repeat) {
            return earlier;
        }
        for old in campaign.observations().map(|entry| &entry.record) {
            if let Some(suggestion) = old.suggestion {
                let answers = earlier.by_suggestion.entry(suggestion);
                answers.or_default().push(old.id);
            }
            for key in old.known_forms().flat_map(keys) {
                earlier.by_value.entry(key).or_default().push(old.id);
            }
        }
        earlier
    }

    /// The observation that this same answer made before, even if it has since been retracted.
    pub fn same_answer<'a>(
        &self,
        campaign: &'a Campaign,
        suggestion: &Suggestion,
        new: &Measurement,
        origin: Origin,
    ) -> Option<&'a Observation> {
        let digits = origin.row().map_or(Digits::All, |_| Digits::Scientific);
        let is_same = |form: &Measurement| {
            form.finding.covers(&new.finding) && rounding::agree(&form.point, &new.point, digits)
        };
        let answers = self.by_suggestion.get(&suggestion.id).into_iter().flatten();
        answers
            .chain(&suggestion.observation)
            .filter_map(|&id| Some(&campaign.observation(id)?.record))
            .find(|old| old.suggestion == Some(suggestion.id) && old.known_forms().any(is_same))
    }

    /// An observation with this value at this point, which no other row has been matched with.
    /// The noise is left out, since a file may be sent again with a column of it added.
    pub fn take_twin<'a>(
        &mut self,
        campaign: &'a Campaign,
        new: &Measurement,
        may_be: impl Fn(&Observation) -> bool,
    ) -> Option<&'a Observation> {
        let is_twin = |form: &Measurement| {
            let agrees = match (form.finding.values(), new.finding.values()) {
                (Some(old), Some(new)) => new
                    .iter()
                    .all(|(name, value)| old.get(name).is_none_or(|old| old == value)),
                _ => form.shown() == new.shown(),
            };
            agrees && rounding::agree(&form.point, &new.point, Digits::General)
        };
        let alike = keys(new)
            .filter_map(|key| self.by_value.get(&key))
            .flatten();
        let twin = alike
            .filter(|id| !self.taken.contains(id))
            .filter_map(|&id| Some(&campaign.observation(id)?.record))
            .find(|old| may_be(old) && old.known_forms().any(is_twin))?;
        self.taken.insert(twin.id);
        Some(twin)
    }
}

/// One for its number, or for the value of each outcome under that one's name.
fn keys(measurement: &Measurement) -> impl Iterator<Item = Fingerprint> {
    let named = measurement.finding.values().map(|values| {
        Vec::from_iter(
            values
                .iter()
                .map(|(name, value)| (name.as_str(), value.value().number())),
        )
    });
    let key = |(name, number): (&str, f64)| {
        name.bytes().map(u64::from).fold(
            Fingerprint::default().with_numbers(&[number]),
            Fingerprint::with,
        )
    };
    named
        .unwrap_or_else(|| vec![("", measurement.number)])
        .into_iter()
        .map(key)
}
