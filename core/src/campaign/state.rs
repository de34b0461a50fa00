//! A campaign at one moment: its definition, observations and suggestions.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{
    Definition, Fault, Measurement, Observation, Refusal, Suggestion, SuggestionState, json, limits,
};
use crate::domain::{Domain, NamedPoint, Point};
use crate::level_set::Values;
use crate::model::Reading;

/// How far a campaign has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// Rises with every step, asks included.
    pub sequence: i64,
    /// Rises when data or settings change.
    pub revision: i64,
    /// The revision that last changed the definition.
    pub settings_revision: i64,
}

/// Observations and suggestions, each in the order in which they were first stored.
#[derive(Debug, Default)]
pub struct Records {
    /// Readings, retracted ones included.
    pub observations: Vec<Observation>,
    /// Suggestions in any state.
    pub suggestions: Vec<Suggestion>,
}

/// A record with its place in today's domain.
#[derive(Clone, Debug)]
pub struct Entry<Record> {
    /// What is stored.
    pub record: Record,
    /// None if the domain has changed so that the point has no meaning, as when a label is dropped.
    pub point: Option<Point>,
    sequence: i64,
    /// Its size as JSON.
    bytes: usize,
}

type Entries<Record> = IndexMap<Uuid, Arc<Entry<Record>>>;

/// A campaign at one moment. A clone shares every record, so it is cheap.
///
/// To change one, take its [`Campaign::successor`] and make one change to that: a tell, an ask, a
/// correction or a new definition. If the change is refused, drop the successor.
#[derive(Clone)]
pub struct Campaign {
    id: Uuid,
    version: Version,
    /// The version that the step in progress started from.
    base: Version,
    definition: Arc<Definition>,
    observations: Entries<Observation>,
    suggestions: Entries<Suggestion>,
}

impl Campaign {
    /// A campaign whose first step stores `records`, as an import does, and makes `revision`.
    pub fn new(id: Uuid, definition: Arc<Definition>, revision: i64, records: Records) -> Self {
        let version = Version {
            sequence: 1,
            revision,
            settings_revision: revision,
        };
        Self::restore(id, definition, version, records)
    }

    /// A campaign as it was stored.
    pub fn restore(
        id: Uuid,
        definition: Arc<Definition>,
        version: Version,
        records: Records,
    ) -> Self {
        let (observations, suggestions) = Default::default();
        Self {
            id,
            version,
            base: version,
            definition,
            observations,
            suggestions,
        }
        .with(records)
    }

    /// The campaign after another process changed `records`, leaving the definition alone.
    pub fn caught_up(&self, version: Version, records: Records) -> Self {
        Self {
            version,
            base: version,
            ..self.clone()
        }
        .with(records)
    }

    fn with(mut self, records: Records) -> Self {
        records
            .observations
            .into_iter()
            .for_each(|record| self.put_observation(record));
        records
            .suggestions
            .into_iter()
            .for_each(|record| self.put_suggestion(record));
        self
    }

    /// A copy on which to make the next change.
    pub fn successor(&self) -> Self {
        Self {
            base: self.version,
            ..self.clone()
        }
    }

    /// Whether this successor differs from the campaign that it was taken from.
    pub fn has_changed(&self) -> bool {
        self.version != self.base
    }

    /// Its id.
    pub fn id(&self) -> Uuid {
        self.id
    }

    /// How far it has come.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Its settings, domain and priors.
    pub fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    /// Its domain.
    pub fn domain(&self) -> &Domain {
        self.definition.domain()
    }

    /// Every observation, retracted ones included, oldest first.
    pub fn observations(&self) -> impl Iterator<Item = &Entry<Observation>> {
        self.observations.values().map(Arc::as_ref)
    }

    /// Every suggestion, oldest first.
    pub fn suggestions(&self) -> impl ExactSizeIterator<Item = &Entry<Suggestion>> {
        self.suggestions.values().map(Arc::as_ref)
    }

    /// One observation.
    pub fn observation(&self, id: Uuid) -> Option<&Entry<Observation>> {
        self.observations.get(&id).map(Arc::as_ref)
    }

    /// One suggestion.
    pub fn suggestion(&self, id: Uuid) -> Option<&Entry<Suggestion>> {
        self.suggestions.get(&id).map(Arc::as_ref)
    }

    /// How many readings have not been retracted.
    pub fn observation_count(&self) -> usize {
        self.observations()
            .filter(|entry| entry.record.is_live())
            .count()
    }

    /// The observations that a fit uses, with their points.
    pub fn readings(&self) -> impl Iterator<Item = (&Observation, &Point)> {
        let live = self.observations().filter(|entry| entry.record.is_live());
        live.filter_map(|entry| Some((&entry.record, entry.point.as_ref()?)))
    }

    /// The [`readings`](Self::readings) in the model's form. A calibration's are their discrepancies.
    pub fn model_readings(&self) -> Vec<Reading<Values>> {
        let sought = self.definition.settings().sought();
        let readings = self.readings().map(|(observation, point)| {
            let Measurement {
                number, finding, ..
            } = &observation.measurement;
            Reading {
                point: point.clone(),
                value: sought.map_or_else(|| (*number).into(), |sought| sought.values_of(finding)),
                sd: finding.sd(),
            }
        });
        readings.collect()
    }

    /// The suggestions that are in `state` at `now`, with their points.
    pub fn suggestions_in(
        &self,
        state: SuggestionState,
        now: Timestamp,
    ) -> impl Iterator<Item = (&Suggestion, &Point)> {
        let matching = self
            .suggestions()
            .filter(move |entry| entry.record.state_at(now) == state);
        matching.filter_map(|entry| Some((&entry.record, entry.point.as_ref()?)))
    }

    /// The points that are never to be offered again.
    pub(super) fn unreachable(&self) -> impl Iterator<Item = &Point> {
        self.suggestions_in(SuggestionState::Unreachable, Timestamp::MIN)
            .map(|(_, point)| point)
    }

    /// The observations that the latest step wrote, with their ordinals.
    pub fn changed_observations(&self) -> impl Iterator<Item = (usize, &Observation)> {
        written_in(&self.observations, self.version.sequence)
    }

    /// The suggestions that the latest step wrote, with their ordinals.
    pub fn changed_suggestions(&self) -> impl Iterator<Item = (usize, &Suggestion)> {
        written_in(&self.suggestions, self.version.sequence)
    }

    /// A copy of every record.
    pub fn records(&self) -> Records {
        Records {
            observations: self
                .observations()
                .map(|entry| entry.record.clone())
                .collect(),
            suggestions: self
                .suggestions()
                .map(|entry| entry.record.clone())
                .collect(),
        }
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        let entry = 400 + 120 * self.domain().axes().len();
        let entries = self.observations.len() + self.suggestions.len();
        self.definition.bytes() + entry * entries + self.record_bytes()
    }

    fn record_bytes(&self) -> usize {
        let observations = self.observations().map(|entry| entry.bytes);
        observations
            .chain(self.suggestions().map(|entry| entry.bytes))
            .sum()
    }

    /// Refuses a campaign whose records have grown past a limit.
    pub(super) fn check_size(&self) -> Result<(), Refusal> {
        let outputs: usize = self
            .observations()
            .map(|entry| entry.record.output_count())
            .sum();
        let detail = if self.observation_count() > limits::OBSERVATIONS {
            format!(
                "a campaign holds at most {} observations",
                limits::OBSERVATIONS
            )
        } else if outputs > limits::OUTPUTS {
            format!(
                "a campaign holds at most {} numbers as outputs",
                limits::OUTPUTS
            )
        } else if self.has_changed() && self.record_bytes() > limits::RECORD_BYTES {
            format!(
                "a campaign's readings and suggestions, with their metadata and history, hold at most {} MiB: \
                 go on in a new campaign, with this one as its prior",
                limits::RECORD_BYTES >> 20
            )
        } else {
            return Ok(());
        };
        Err(Refusal::new(Fault::TooLarge, detail))
    }

    /// Takes a new definition, and places every record on its domain.
    pub(super) fn replace_definition(&mut self, definition: Arc<Definition>) {
        self.definition = definition;
        self.version.settings_revision = self.revise();
        // No record changes, so none has to be stored again.
        let domain = self.definition.domain();
        relocate(&mut self.observations, |old| {
            domain.locate(&old.measurement.point)
        });
        relocate(&mut self.suggestions, |old| domain.locate(&old.point));
    }

    /// Marks the step in progress as one that writes.
    pub(super) fn advance(&mut self) {
        self.version.sequence = self.base.sequence + 1;
    }

    /// Marks the step in progress as one that changes data or settings, and gives its revision.
    pub(super) fn revise(&mut self) -> i64 {
        self.advance();
        self.version.revision = self.base.revision + 1;
        self.version.revision
    }

    /// An id for the next record. With the time in it, a database restored from a backup cannot
    /// give an old id to a new point.
    pub(super) fn new_id(&self, now: Timestamp) -> Uuid {
        let records = (self.observations.len() + self.suggestions.len()) as u64;
        let hash = Sha256::new()
            .chain_update(self.id)
            .chain_update(now.as_nanosecond().to_le_bytes())
            .chain_update(records.to_le_bytes())
            .finalize();
        uuid::Builder::from_random_bytes(std::array::from_fn(|index| hash[index])).into_uuid()
    }

    pub(super) fn put_observation(&mut self, record: Observation) {
        let point = self.locate(&record.measurement.point);
        self.observations
            .insert(record.id, self.entry(record, point));
    }

    pub(super) fn put_suggestion(&mut self, record: Suggestion) {
        let point = self.locate(&record.point);
        self.suggestions
            .insert(record.id, self.entry(record, point));
    }

    fn entry<Record: Serialize>(&self, record: Record, point: Option<Point>) -> Arc<Entry<Record>> {
        Arc::new(Entry {
            bytes: json::size(&record),
            record,
            point,
            sequence: self.version.sequence,
        })
    }

    pub(super) fn locate(&self, named: &NamedPoint) -> Option<Point> {
        self.domain().locate(named)
    }
}

fn relocate<Record: Clone>(
    entries: &mut Entries<Record>,
    locate: impl Fn(&Record) -> Option<Point>,
) {
    for entry in entries.values_mut() {
        let point = locate(&entry.record);
        if point != entry.point {
            Arc::make_mut(entry).point = point;
        }
    }
}

fn written_in<Record>(
    entries: &Entries<Record>,
    sequence: i64,
) -> impl Iterator<Item = (usize, &Record)> {
    let numbered = entries.values().enumerate();
    numbered
        .filter(move |(_, entry)| entry.sequence == sequence)
        .map(|(ordinal, entry)| (ordinal, &entry.record))
}
