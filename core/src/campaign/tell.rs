//! The rules of a tell: what is new, what is a repeat and what is a contradiction.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use uuid::Uuid;

use super::report::{HOW_TO_FAIL, Origin};
use super::rounding::{self, Digits};
use super::told::contradiction;
use super::{
    Campaign, Conflict, Duplicates, Edit, Failure, Intent, Measurement, Observation, Receipt,
    Refusal, Report, Reports, RowCounts, Suggestion, SuggestionState, Told,
};
use crate::domain::NamedPoint;
use crate::numeric::Fingerprint;

/// What became of one entry.
enum Outcome {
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
    fn of(campaign: &Campaign, reports: &Reports) -> Self {
        let is_settled = |id| {
            campaign
                .suggestion(id)
                .is_some_and(|held| held.record.state != SuggestionState::Open)
        };
        let may_repeat = |(origin, report): &(Origin, Report)| {
            origin.row().is_some() || report.suggestion.is_some_and(is_settled)
        };
        let mut earlier = Self::default();
        if !reports.entries.iter().any(may_repeat) {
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
    /// Stores every report, or refuses them all.
    pub fn tell(
        &mut self,
        reports: Reports,
        intent: Intent,
        now: Timestamp,
    ) -> Result<Told, Refusal> {
        let mut telling = Telling {
            earlier: Earlier::of(self, &reports),
            campaign: self,
            intent,
            now,
            matched: HashSet::new(),
        };
        let mut counts = RowCounts::default();
        let (mut observations, mut conflicts, mut repeated_in) = (Vec::new(), Vec::new(), 0);
        for (origin, report) in reports.entries {
            let outcome = telling
                .take(report, origin)
                .map_err(|refusal| origin.blame(refusal))?;
            let (id, count) = match outcome {
                Outcome::Stored(id) => (id, &mut counts.stored),
                Outcome::Corrected(id) => (id, &mut counts.corrected),
                Outcome::Repeated { id, revision } => {
                    repeated_in = repeated_in.max(revision);
                    (id, &mut counts.already_stored)
                }
                Outcome::Conflicting(conflict) => {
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
        let rows = reports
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
    fn take(&mut self, report: Report, origin: Origin) -> Result<Outcome, Refusal> {
        let suggestion = report
            .suggestion
            .map(|id| self.suggestion(id))
            .transpose()?;
        let told = self
            .campaign
            .told_value(report.value, report.outputs.as_deref())?;
        let value = match (told, report.failed, &suggestion) {
            (Some(value), None, _) if value.is_finite() => value,
            (None, Some(failure), Some(suggestion)) => {
                return self.fail(suggestion, failure, origin);
            }
            (None, Some(_), None) => {
                return Err(Refusal::invalid(
                    "/suggestion",
                    "name the suggestion that failed",
                ));
            }
            (Some(_), Some(_), _) => {
                return Err(Refusal::invalid(
                    "/failed",
                    "send either value or failed, not both",
                ));
            }
            (_, None, _) => {
                let detail = format!("value must be a finite number; {HOW_TO_FAIL}");
                return Err(Refusal::invalid("/value", detail));
            }
        };
        let Report {
            point,
            outputs,
            sd,
            measured_at,
            metadata,
            ..
        } = report;
        let point = self.site(point, suggestion.as_ref(), origin)?;
        let measurement = Measurement {
            point,
            value,
            outputs,
            sd,
            measured_at,
            metadata,
        };
        measurement.check_new(self.campaign.definition())?;
        Ok(match suggestion {
            Some(suggestion) => self.answer(&suggestion, measurement, origin),
            None => self.unprompted(measurement, origin),
        })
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

    fn answer(&mut self, suggestion: &Suggestion, new: Measurement, origin: Origin) -> Outcome {
        if let Some(old) = self.earlier_answer(suggestion, &new, origin) {
            return Outcome::Repeated {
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
                let measured_at = new
                    .measured_at
                    .or_else(|| old.measurement.measured_at.clone());
                let metadata = new.metadata.or_else(|| old.measurement.metadata.clone());
                let new = Measurement {
                    measured_at,
                    metadata,
                    ..new
                };
                self.campaign.supersede(old, new, Edit::Tell, self.now);
                return Outcome::Corrected(Some(id));
            }
        }
        // The row of a work list may have been told by its point, which closed its suggestion.
        if suggestion.state == SuggestionState::Closed
            && let Some(outcome) = self.duplicate(&new, origin, |old| {
                old.suggestion.is_none() && suggestion.observation == Some(old.id)
            })
        {
            return outcome;
        }
        let id = self.store(new, Some(suggestion.id));
        self.campaign
            .settle(suggestion, SuggestionState::Answered, Some(id));
        Outcome::Stored(Some(id))
    }

    fn fail(
        &mut self,
        suggestion: &Suggestion,
        failure: Failure,
        origin: Origin,
    ) -> Result<Outcome, Refusal> {
        let state = match failure {
            Failure::Retry => SuggestionState::Retry,
            Failure::Unreachable => SuggestionState::Unreachable,
            Failure::Undo => return Ok(self.undo_failure(suggestion)),
        };
        if suggestion.state == state {
            return Ok(Outcome::Repeated {
                id: None,
                revision: suggestion.changed_in,
            });
        }
        let outcome = match self.answer_to(suggestion).filter(Observation::is_live) {
            Some(old) if self.intent.changed.is_none() => {
                return Ok(conflict(&old, Some(suggestion), None, origin));
            }
            Some(old) => {
                self.campaign.retract(old.id, self.now)?;
                Outcome::Corrected(None)
            }
            None => Outcome::Stored(None),
        };
        self.campaign.settle(suggestion, state, None);
        Ok(outcome)
    }

    fn undo_failure(&mut self, suggestion: &Suggestion) -> Outcome {
        if !suggestion.has_failed() {
            return Outcome::Repeated {
                id: None,
                revision: suggestion.changed_in,
            };
        }
        self.campaign.reopen(suggestion, self.now);
        Outcome::Corrected(None)
    }

    fn unprompted(&mut self, new: Measurement, origin: Origin) -> Outcome {
        self.duplicate(&new, origin, |_| true)
            .unwrap_or_else(|| Outcome::Stored(Some(self.store(new, None))))
    }

    /// What becomes of a file's row that equals a stored reading. Only its sender knows whether it
    /// was sent before or measured again.
    fn duplicate(
        &mut self,
        new: &Measurement,
        origin: Origin,
        may_be: impl Fn(&Observation) -> bool,
    ) -> Option<Outcome> {
        if origin.row().is_none() || self.intent.duplicates == Some(Duplicates::Keep) {
            return None;
        }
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
            Some(_) => Outcome::Repeated {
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
        let is_same = |form: &Measurement| {
            form.finds_the_same(new) && rounding::agree(&form.point, &new.point, digits)
        };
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
) -> Outcome {
    Outcome::Conflicting(Conflict {
        row: origin.row(),
        suggestion: suggestion.map(|suggestion| suggestion.id),
        observation: old.id,
        old: old.measurement.value,
        new,
    })
}
