//! The rules of a tell: what is new, what is a repeat and what is a contradiction.

use jiff::Timestamp;
use uuid::Uuid;

use super::earlier::Earlier;
use super::rounding::{self, Digits};
use super::statement::{Origin, Statement};
use super::told::contradiction;
use super::{
    Campaign, Conflict, Duplicates, Edit, Failure, Intent, Measurement, Observation, Receipt,
    Refusal, RowCounts, Shown, Statements, Suggestion, SuggestionState, Told,
};
use crate::domain::NamedPoint;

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
    earlier: Earlier,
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
        if let Some(old) = self
            .earlier
            .same_answer(self.campaign, suggestion, &new, origin)
        {
            return Effect::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            };
        }
        if let Some(old) = self.answer_to(suggestion) {
            // A retraction makes room for a new answer, but an edited row of a file may be a slip.
            let is_taken = old.is_live() || origin.row().is_some();
            if is_taken && self.intent.changed.is_none() && !(old.is_live() && adds_to(&old, &new))
            {
                return conflict(&old, Some(suggestion), Some(new.shown()), origin);
            }
            if is_taken && old.is_live() {
                return self.amend(old, new);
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

    /// Replaces what `old` says, and keeps whatever `new` leaves unsaid.
    fn amend(&mut self, old: Observation, new: Measurement) -> Effect {
        let (id, was) = (old.id, &old.measurement);
        let new = Measurement {
            notes: new.notes.or(&was.notes),
            finding: new.finding.completing(&was.finding),
            ..new
        };
        self.campaign.supersede(old, new, Edit::Tell, self.now);
        Effect::Corrected(Some(id))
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
        let old = self.earlier.take_twin(self.campaign, new, may_be)?;
        Some(match self.intent.duplicates {
            Some(_) if old.is_live() && adds_to(old, new) => {
                let point = old.measurement.point.clone();
                self.amend(
                    old.clone(),
                    Measurement {
                        point,
                        ..new.clone()
                    },
                )
            }
            Some(_) => Effect::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            },
            None => conflict(old, None, Some(new.shown()), origin),
        })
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

/// Whether `new` gives outcomes that `old` lacks, at its point, and contradicts none that it has.
fn adds_to(old: &Observation, new: &Measurement) -> bool {
    let was = &old.measurement;
    let together = new.finding.clone().completing(&was.finding);
    together != was.finding
        && together.covers(&was.finding)
        && rounding::agree(&was.point, &new.point, Digits::General)
}

fn conflict(
    old: &Observation,
    suggestion: Option<&Suggestion>,
    new: Option<Shown>,
    origin: Origin,
) -> Effect {
    Effect::Conflicting(Conflict {
        row: origin.row(),
        suggestion: suggestion.map(|suggestion| suggestion.id),
        observation: old.id,
        old: old.measurement.shown(),
        new,
    })
}
