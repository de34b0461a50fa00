//! The rules of a tell: what is new, what is a repeat and what is a contradiction.

use std::collections::HashSet;

use jiff::Timestamp;
use uuid::Uuid;

use super::report::{HOW_TO_FAIL, Origin};
use super::told::contradiction;
use super::{
    Campaign, Conflict, Duplicates, Edit, Failure, Fault, Intent, Measurement, Observation,
    Receipt, Refusal, Report, Reports, RowCounts, Suggestion, SuggestionState, Told, limits,
};
use crate::domain::NamedPoint;

/// A spreadsheet shows and saves about ten digits. A work list's coordinate that is this close to
/// its suggestion's, as a share of its size, has been rounded and not edited.
const SPREADSHEET_ROUNDING: f64 = 1e-8;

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
    /// The revision before this tell. A file may repeat its own rows on purpose.
    start: i64,
    /// Stored readings that a row of this file has been matched with.
    matched: HashSet<Uuid>,
}

impl Campaign {
    /// Stores every report, or refuses them all.
    pub fn tell(
        &mut self,
        reports: Reports,
        intent: Intent,
        now: Timestamp,
    ) -> Result<Told, Refusal> {
        let start = self.version().revision;
        let mut telling = Telling {
            campaign: self,
            intent,
            now,
            start,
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
        if self.observation_count() > limits::OBSERVATIONS {
            let detail = format!(
                "a campaign holds at most {} observations",
                limits::OBSERVATIONS
            );
            return Err(Refusal::new(Fault::TooLarge, detail));
        }
        self.check_output_count()?;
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
        measurement.check(self.campaign.definition())?;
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
        let slack = origin.row().map_or(0.0, |_| SPREADSHEET_ROUNDING);
        let suggested = suggestion.map(|suggestion| &suggestion.point);
        match (point, suggested) {
            (Some(point), Some(suggested)) if self.campaign.is_within(slack, &point, suggested) => {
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
        if let Some(old) = self.earlier_answer(suggestion, &new) {
            return Outcome::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            };
        }
        if let Some(old) = self.observation_of(suggestion) {
            // A retraction makes room for a new answer, but an edited row of a file may be a slip.
            let is_taken = suggestion.state == SuggestionState::Answered
                && (old.is_live() || origin.row().is_some());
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
        };
        if suggestion.state == state {
            return Ok(Outcome::Repeated {
                id: None,
                revision: suggestion.changed_in,
            });
        }
        let is_answered = suggestion.state == SuggestionState::Answered;
        let outcome = match self
            .observation_of(suggestion)
            .filter(|old| is_answered && old.is_live())
        {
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

    fn unprompted(&mut self, new: Measurement, origin: Origin) -> Outcome {
        let may_repeat = origin.row().is_some() && self.intent.duplicates != Some(Duplicates::Keep);
        let mut stored = self.campaign.observations().map(|entry| &entry.record);
        let is_twin = |old: &&Observation| {
            old.known_forms()
                .any(|form| form.value == new.value && form.point == new.point)
                && old.told_in <= self.start
                && !self.matched.contains(&old.id)
        };
        let Some(old) = may_repeat.then(|| stored.find(is_twin)).flatten() else {
            drop(stored);
            return Outcome::Stored(Some(self.store(new, None)));
        };
        self.matched.insert(old.id);
        match self.intent.duplicates {
            Some(_) => Outcome::Repeated {
                id: Some(old.id),
                revision: old.told_in,
            },
            None => conflict(old, None, Some(new.value), origin),
        }
    }

    /// The observation that this same answer made before, even if it has since been retracted.
    fn earlier_answer(&self, suggestion: &Suggestion, new: &Measurement) -> Option<&Observation> {
        if suggestion.state == SuggestionState::Open {
            return None;
        }
        let mut stored = self.campaign.observations().map(|entry| &entry.record);
        stored.find(|old| {
            (old.suggestion == Some(suggestion.id) || suggestion.observation == Some(old.id))
                && old.known_forms().any(|form| form.reads_as(new))
        })
    }

    fn observation_of(&self, suggestion: &Suggestion) -> Option<Observation> {
        Some(
            self.campaign
                .observation(suggestion.observation?)?
                .record
                .clone(),
        )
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
