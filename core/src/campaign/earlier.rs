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
            for form in old.known_forms() {
                earlier.by_value.entry(key(form)).or_default().push(old.id);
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
        let is_same = |form: &Measurement| form.repeats(new, digits);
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
            form.value == new.value && rounding::agree(&form.point, &new.point, Digits::General)
        };
        let alike = self.by_value.get(&key(new))?.iter();
        let twin = alike
            .filter(|id| !self.taken.contains(id))
            .filter_map(|&id| Some(&campaign.observation(id)?.record))
            .find(|old| may_be(old) && old.known_forms().any(is_twin))?;
        self.taken.insert(twin.id);
        Some(twin)
    }
}

fn key(measurement: &Measurement) -> Fingerprint {
    Fingerprint::default().with_numbers(&[measurement.value])
}
