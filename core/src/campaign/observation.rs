//! A reading and its history.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Measurement;

/// A stored measurement. It is corrected or retracted, and never erased.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Observation {
    /// Its id.
    pub id: Uuid,
    /// The suggestion that it answered.
    pub suggestion: Option<Uuid>,
    /// What it says now.
    pub measurement: Measurement,
    /// When it was told.
    pub recorded_at: Timestamp,
    /// The revision that its tell made.
    pub told_in: i64,
    /// The revision that last changed it.
    pub changed_in: i64,
    /// When it was retracted.
    pub retracted_at: Option<Timestamp>,
    /// What it said before each correction, oldest first.
    pub history: Vec<Superseded>,
}

/// What an observation said until it was corrected.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Superseded {
    /// The earlier content.
    pub measurement: Measurement,
    /// When it was replaced.
    pub replaced_at: Timestamp,
    /// What replaced it.
    pub replaced_by: Edit,
}

/// The two ways to change a stored reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// A correction of this one observation.
    Correction,
    /// A tell with `changed=correct`.
    Tell,
}

impl Observation {
    /// Whether it has not been retracted.
    pub fn is_live(&self) -> bool {
        self.retracted_at.is_none()
    }

    /// What a sender may still have on record: the present content, and whatever a correction
    /// replaced without the sender's knowledge.
    pub(super) fn known_forms(&self) -> impl Iterator<Item = &Measurement> {
        let corrected = self
            .history
            .iter()
            .filter(|old| old.replaced_by == Edit::Correction);
        std::iter::once(&self.measurement).chain(corrected.map(|old| &old.measurement))
    }

    /// How many outputs it holds, with its history.
    pub(super) fn output_count(&self) -> usize {
        let forms = self
            .history
            .iter()
            .map(|old| &old.measurement)
            .chain([&self.measurement]);
        forms
            .filter_map(|form| form.finding.outputs())
            .flat_map(|outputs| outputs.values())
            .map(Vec::len)
            .sum()
    }
}
