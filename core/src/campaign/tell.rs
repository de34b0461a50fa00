//! The rules of a tell: what is new, what is a repeat and what is a contradiction.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use uuid::Uuid;

use super::rounding::{self, Digits};
use super::statement::{Origin, Statement};
use super::told::contradiction;
use super::{
    Campaign, Conflict, Duplicates, Edit, Failure, Intent, Measurement, Observation, Receipt,
    Refusal, RowCounts, Statements, Suggestion, SuggestionState, Told,
};
use crate::domain::NamedPoint;
use crate::numeric::Fingerprint;

/// What became of one entry.
enum Effect {
    Stored(Option<Uuid>),
    Corrected(Option<Uuid>),
    Repeated { id: Option<Uuid>, revision: i64 },
    Conflicting(Conflict),
}

/// One tell in progress.
struct Telling<'a> {
    campaign: &'a mut Campaign,
    intent: Intent,
    now: Timestamp,
    /// What was stored before this tell: a file may repeat its own rows on purpose.
    earlier: Earlier,
    /// Stored readings that a row of this file has been matched with.
    matched: HashSet<Uuid>,
}

/// Stored observations, under what a repeat of them would say.
#[derive(Default)]
struct Earlier {
    by_suggestion: HashMap<Uuid, Vec<Uuid>>,
    by_value: HashMap<Fingerprint, Vec<Uuid>>,
}

impl Earlier {
    /// Only a file, or an answer to a settled suggestion, can repeat anything.
    fn of(campaign: &Campaign, statements: &Statements) -> Self {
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
                earlier
                    .by_suggestion
                    .entry(suggestion)
                    .or_default()
                    .push(old.id);
            }
            for form in old.known_forms() {
                earlier.by_value.entry(key(form)).or_default().push(old.id);
            }
        }
        earlier
    }
}

fn key(measurement: &Measurement) -> Fingerprint {
    Fingerprint::default().with_numbers(&[measurement.value])
}

impl Campaign {
    /// Stores every statement, or refuses them all.
    pub fn tell(
        &mut self,
        statements: Statements,
        intent: Intent,
        now: Timestamp,
    ) -> Result<Told, Refusal> {
        let mut telling = Telling {
            earlier: Earlier::of(self, &statements),
            campaign: self,
            intent,
            now,
            matched: HashSet::new(),
        };
        let mut counts = RowCounts::default();
        let (mut observations, mut conflicts, mut repeated_in) = (Vec::new(), Vec::new(), 0);
        for (origin, statement) in statements.entries {
            let effect = telling
                .take(statement, origin)
                .map_err(|refusal| origin.blame(refusal))?;
            let (id, count) = match effect {
                Effect::Stored(id) => (id, &mut counts.stored),
                Effect::Corrected(id) => (id, &mut counts.corrected),
                Effect::Repeated { id, revision } => {
                    repeated_in = repeated_in.max(revision);
                    (id, &mut counts.already_stored)
                }
                Effect::Conflicting(conflict) => {
                    conflicts.push(conflict);
                    continue;
                }
            };
            *count += 1;
            observations.push(Receipt { id });
        }
        if !conflicts.is_empty() {
            return Err(contradiction(conflicts));
        }
        self.check_size()?;
        self.close_measured_suggestions(now);
        let rows = statements
            .blank_rows
            .map(|skipped| RowCounts { skipped, ..counts });
        let is_replay = !self.has_changed() && rows.is_none();
        let revision = if is_replay {
            repeated_in
        } else {
            self.version().revision
        };
        Ok(Told {
            revision,
            observations,
            rows,
        })
    }
}

impl Telling<'_> {
    fn take(&mut self, statement: Statement, origin: Origin) -> Result<Effect, Refusal> {
        match statement {
            Statement::Failed {
                suggestion,
                failure,
            } => self.fail(&self.suggestion(suggestion)?, failure, origin),
            Statement::Found {
                suggestion,
                point,
                finding,
                notes,
            } => {
                let suggestion = suggestion.map(|id| self.suggestion(id)).transpose()?;
                let point = self.site(point, suggestion.as_ref(), origin)?;
                let new = Measurement::new(point, finding, notes, self.campaign.definition())?;
                Ok(match suggestion {
                    Some(suggestion) => self.answer(&suggestion, new, origin),
                    None => self.unprompted(new, origin),
                })
            }
        }
    }

    fn suggestion(&self, id: Uuid) -> Result<Suggestion, Refusal> {
        let entry = self.campaign.suggestion(id).ok_or_else(|| {
            Refusal::invalid(
                "/suggestion",
                format!("this campaign made no suggestion {id}"),
            )
        })?;
        Ok(entry.record.clone())
    }

    /// Where a reading was made. A suggestion's own point stays welcome when the bounds change.
    fn site(
        &self,
        point: Option<NamedPoint>,
        suggestion: Option<&Suggestion>,
        origin: Origin,
    ) -> Result<NamedPoint, Refusal> {
        let is_unmoved = |point: &NamedPoint, suggested: &NamedPoint| {
            let digits = origin.row().map_or(Digits::All, |_| Digits::General);
            self.campaign.has_axes_of(suggested) && rounding::agree(point, suggested, digits)
        };
        let suggested = suggestion.map(|suggestion| &suggestion.point);
        match (point, suggested) {
            (Some(point), Some(suggested)) if is_unmoved(&point, suggested) => {
                Ok(suggested.clone())
            }
            (Some(point), _) => self.campaign.measured_point(&point),
            (None, Some(suggested)) if self.campaign.has_axes_of(suggested) => {
                Ok(suggested.clone())
            }
            (None, Some(_)) => {
                let detail = "the axes have changed since this suggestion, so send its point too";
                Err(Refusal::invalid("/point", detail))
            }
            (None, None) => Err(Refusal::invalid(
                "/point",
                "send a suggestion's id, or a point",
            )),
        }
    }

    fn answer(&mut self, suggestion: &Suggestion, new: Measurement, origin: Origin) -> Effect {
        if let Some(old) = self.earlier_answer(suggestion, &new, origin) {
            return Effect::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            };
        }
        if let Some(old) = self.answer_to(suggestion) {
            // A retraction makes room for a new answer, but an edited row of a file may be a slip.
            let is_taken = old.is_live() || origin.row().is_some();
            if is_taken && self.intent.changed.is_none() {
                return conflict(&old, Some(suggestion), Some(new.value), origin);
            }
            if is_taken && old.is_live() {
                let id = old.id;
                let new = Measurement {
                    notes: new.notes.or(&old.measurement.notes),
                    ..new
                };
                self.campaign.supersede(old, new, Edit::Tell, self.now);
                return Effect::Corrected(Some(id));
            }
        }
        // The row of a work list may have been told by its point, which closed its suggestion.
        if suggestion.state == SuggestionState::Closed
            && let Some(effect) = self.duplicate(&new, origin, |old| {
                old.suggestion.is_none() && suggestion.observation == Some(old.id)
            })
        {
            return effect;
        }
        let id = self.store(new, Some(suggestion.id));
        self.campaign
            .settle(suggestion, SuggestionState::Answered, Some(id));
        Effect::Stored(Some(id))
    }

    fn fail(
        &mut self,
        suggestion: &Suggestion,
        failure: Failure,
        origin: Origin,
    ) -> Result<Effect, Refusal> {
        let state = match failure {
            Failure::Retry => SuggestionState::Retry,
            Failure::Unreachable => SuggestionState::Unreachable,
            Failure::Undo => return Ok(self.undo_failure(suggestion)),
        };
        if suggestion.state == state {
            return Ok(Effect::Repeated {
                id: None,
                revision: suggestion.changed_in,
            });
        }
        let effect = match self.answer_to(suggestion).filter(Observation::is_live) {
            Some(old) if self.intent.changed.is_none() => {
                return Ok(conflict(&old, Some(suggestion), None, origin));
            }
            Some(old) => {
                self.campaign.retract(old.id, self.now)?;
                Effect::Corrected(None)
            }
            None => Effect::Stored(None),
        };
        self.campaign.settle(suggestion, state, None);
        Ok(effect)
    }

    fn undo_failure(&mut self, suggestion: &Suggestion) -> Effect {
        if !suggestion.has_failed() {
            return Effect::Repeated {
                id: None,
                revision: suggestion.changed_in,
            };
        }
        self.campaign.reopen(suggestion, self.now);
        Effect::Corrected(None)
    }

    fn unprompted(&mut self, new: Measurement, origin: Origin) -> Effect {
        self.duplicate(&new, origin, |_| true)
            .unwrap_or_else(|| Effect::Stored(Some(self.store(new, None))))
    }

    /// What becomes of a file's row that equals a stored reading. Only its sender knows whether it
    /// was sent before or measured again.
    fn duplicate(
        &mut self,
        new: &Measurement,
        origin: Origin,
        may_be: impl Fn(&Observation) -> bool,
    ) -> Option<Effect> {
        if origin.row().is_none() || self.intent.duplicates == Some(Duplicates::Keep) {
            return None;
        }
        // The noise is left out: a file may be sent again with a column of it added.
        let is_twin = |form: &Measurement| {
            form.value == new.value && rounding::agree(&form.point, &new.point, Digits::General)
        };
        let alike = self.earlier.by_value.get(&key(new))?.iter();
        let old = alike
            .filter(|id| !self.matched.contains(id))
            .filter_map(|&id| Some(&self.campaign.observation(id)?.record))
            .find(|old| may_be(old) && old.known_forms().any(is_twin))?;
        self.matched.insert(old.id);
        Some(match self.intent.duplicates {
            Some(_) => Effect::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            },
            None => conflict(old, None, Some(new.value), origin),
        })
    }

    /// The observation that this same answer made before, even if it has since been retracted.
    fn earlier_answer(
        &self,
        suggestion: &Suggestion,
        new: &Measurement,
        origin: Origin,
    ) -> Option<&Observation> {
        let digits = origin.row().map_or(Digits::All, |_| Digits::Scientific);
        let is_same = |form: &Measurement| form.repeats(new, digits);
        let answers = self
            .earlier
            .by_suggestion
            .get(&suggestion.id)
            .into_iter()
            .flatten();
        answers
            .chain(&suggestion.observation)
            .filter_map(|&id| Some(&self.campaign.observation(id)?.record))
            .find(|old| old.suggestion == Some(suggestion.id) && old.known_forms().any(is_same))
    }

    /// The observation that answered a suggestion last, as opposed to one that closed it.
    fn answer_to(&self, suggestion: &Suggestion) -> Option<Observation> {
        let id = suggestion
            .observation
            .filter(|_| suggestion.state == SuggestionState::Answered)?;
        Some(self.campaign.observation(id)?.record.clone())
    }

    fn store(&mut self, measurement: Measurement, suggestion: Option<Uuid>) -> Uuid {
        let (id, revision) = (self.campaign.new_id(self.now), self.campaign.revise());
        self.campaign.put_observation(Observation {
            id,
            suggestion,
            measurement,
            recorded_at: self.now,
            told_in: revision,
            changed_in: revision,
            retracted_at: None,
            history: Vec::new(),
        });
        id
    }
}

fn conflict(
    old: &Observation,
    suggestion: Option<&Suggestion>,
    new: Option<f64>,
    origin: Origin,
) -> Effect {
    Effect::Conflicting(Conflict {
        row: origin.row(),
        suggestion: suggestion.map(|suggestion| suggestion.id),
        observation: old.id,
        old: old.measurement.value,
        new,
    })
}
