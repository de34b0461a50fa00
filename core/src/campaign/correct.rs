//! Corrections and retractions, and what any reading does to the suggestions around it.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::json::present;
use super::rounding::Digits;
use super::{
    Campaign, Edit, Entry, Fault, Finding, Measurement, NamedValues, Notes, Observation, Refusal,
    Suggestion, SuggestionState, Superseded,
};
use crate::calibration::Outputs;
use crate::domain::NamedPoint;
use crate::value::Written;

/// New content for an observation. What is left out stays; null clears `sd` or `metadata`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Correction {
    /// The right reading.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub value: Option<Written>,
    /// The right readings of some outcomes, by name. Null takes one away.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(value_type = HashMap<String, Written>))]
    pub values: Option<IndexMap<String, Option<Written>>>,
    /// The right outputs of a calibration's run. A `value` alone drops the stored ones.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(value_type = HashMap<String, Vec<f64>>))]
    pub outputs: Option<Outputs>,
    /// The right place.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub point: Option<NamedPoint>,
    /// The right noise.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<f64>))]
    pub sd: Option<Option<f64>>,
    /// Any JSON.
    #[serde(deserialize_with = "present")]
    #[cfg_attr(feature = "schema", schema(value_type = Value))]
    pub metadata: Option<Option<Box<RawValue>>>,
}

impl Campaign {
    /// Changes an observation, keeping what it said in its history.
    pub fn correct(
        &mut self,
        id: Uuid,
        correction: Correction,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let old = self.find_observation(id)?.record.clone();
        if !old.is_live() {
            let detail = "this observation was retracted; tell the right reading as a new one";
            return Err(Refusal::new(Fault::Conflict, detail));
        }
        let was = old.measurement.clone();
        let point = correction
            .point
            .map(|point| self.measured_point(&point))
            .transpose()?;
        let Correction {
            value,
            values,
            outputs,
            sd,
            metadata,
            ..
        } = correction;
        let sd = sd.unwrap_or(was.finding.sd());
        let finding = match (value, values, outputs, was.finding) {
            (None, None, None, kept) if sd == kept.sd() => kept,
            (None, None, None, Finding::Value { value, .. }) => {
                Finding::new(Some(value), None, sd, None)?
            }
            (None, None, None, kept) => {
                Finding::new(None, kept.values().cloned(), sd, kept.outputs().cloned())?
            }
            (value, changes, outputs, old) => {
                let values = changes.map(|changes| changed(old.values(), changes));
                Finding::new(value, values, sd, outputs.map(Arc::new))?
            }
        };
        let notes = Notes {
            metadata: metadata.unwrap_or(was.notes.metadata),
            ..was.notes
        };
        let new = Measurement::new(
            point.unwrap_or(was.point),
            finding,
            notes,
            self.definition(),
        )?;
        if !new.repeats(&old.measurement, Digits::All)
            || new.notes.metadata() != old.measurement.notes.metadata()
        {
            self.supersede(old, new, Edit::Correction, now);
            self.check_size()?;
            self.close_measured_suggestions(now);
        }
        Ok(())
    }

    /// Takes an observation out of the fit and the budget. It stays on record.
    pub fn retract(&mut self, id: Uuid, now: Timestamp) -> Result<(), Refusal> {
        let old = self.find_observation(id)?.record.clone();
        if old.is_live() {
            let changed_in = self.revise();
            self.put_observation(Observation {
                retracted_at: Some(now),
                changed_in,
                ..old
            });
        }
        Ok(())
    }

    /// One observation, or a refusal that says there is none.
    pub fn find_observation(&self, id: Uuid) -> Result<&Entry<Observation>, Refusal> {
        let missing = || Refusal::new(Fault::Missing, format!("there is no observation {id}"));
        self.observation(id).ok_or_else(missing)
    }

    pub(super) fn supersede(
        &mut self,
        mut observation: Observation,
        new: Measurement,
        by: Edit,
        now: Timestamp,
    ) {
        let measurement = std::mem::replace(&mut observation.measurement, new);
        observation.history.push(Superseded {
            measurement,
            replaced_at: now,
            replaced_by: by,
        });
        observation.changed_in = self.revise();
        self.put_observation(observation);
    }

    pub(super) fn settle(
        &mut self,
        suggestion: &Suggestion,
        state: SuggestionState,
        observation: Option<Uuid>,
    ) {
        let changed_in = self.revise();
        self.put_suggestion(Suggestion {
            state,
            observation,
            changed_in,
            ..suggestion.clone()
        });
    }

    /// Opens a failed suggestion again, unless its point has since gone to another use.
    pub(super) fn reopen(&mut self, suggestion: &Suggestion, now: Timestamp) {
        let point = self
            .locate(&suggestion.point)
            .filter(|point| self.domain().contains(point));
        let newer = self
            .readings()
            .filter(|(new, _)| new.told_in > suggestion.changed_in);
        let open = self.suggestions_in(SuggestionState::Open, now);
        let taken = newer.map(|(_, at)| at).chain(open.map(|(_, at)| at));
        let is_free = point.is_some_and(|point| {
            self.definition()
                .matches(&[&point], &taken.collect::<Vec<_>>())
                == [None]
        });
        let state = if is_free {
            SuggestionState::Open
        } else {
            SuggestionState::Closed
        };
        let expires_at = suggestion.expires_at.and(self.expiry(false, now));
        self.settle(
            &Suggestion {
                expires_at,
                ..suggestion.clone()
            },
            state,
            None,
        );
    }

    /// Closes the open suggestions whose points the step in progress has measured.
    pub(super) fn close_measured_suggestions(&mut self, now: Timestamp) {
        if !self.has_changed() {
            return;
        }
        let revision = self.version().revision;
        // With repeats on, a suggestion may ask for a point again: correcting the old reading there
        // does not answer it.
        let is_news = |new: &Observation| {
            let before = new.history.last().map(|old| &old.measurement.point);
            new.changed_in == revision && before != Some(&new.measurement.point)
        };
        let (fresh, places): (Vec<_>, Vec<_>) =
            self.readings().filter(|(new, _)| is_news(new)).unzip();
        let (open, sites): (Vec<_>, Vec<_>) =
            self.suggestions_in(SuggestionState::Open, now).unzip();
        let found = open
            .into_iter()
            .zip(self.definition().matches(&sites, &places));
        let measured: Vec<_> = found
            .filter_map(|(suggestion, reading)| Some((suggestion.clone(), fresh[reading?].id)))
            .collect();
        for (suggestion, observation) in measured {
            self.settle(&suggestion, SuggestionState::Closed, Some(observation));
        }
    }

    /// Checks where a reading was made, and lists its coordinates in the order of the axes.
    pub(super) fn measured_point(&self, point: &NamedPoint) -> Result<NamedPoint, Refusal> {
        let point = self.domain().parse_measured(point);
        Ok(self
            .domain()
            .name_point(&point.map_err(|error| Refusal::from(error).within("/point"))?))
    }

    /// Whether a point names exactly today's axes.
    pub(super) fn has_axes_of(&self, point: &NamedPoint) -> bool {
        let axes = self.domain().axes();
        axes.len() == point.len() && axes.iter().all(|axis| point.contains_key(axis.name()))
    }
}

fn changed(old: Option<&NamedValues>, changes: IndexMap<String, Option<Written>>) -> NamedValues {
    let mut values = old.cloned().unwrap_or_default();
    for (name, change) in changes {
        match change {
            Some(value) => values.insert(name, value),
            None => values.shift_remove(&name),
        };
    }
    values
}
