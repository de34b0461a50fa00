//! A reading and its history.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

use super::{Definition, Refusal, limits};
use crate::calibration::Outputs;
use crate::domain::NamedPoint;

/// What an instrument found at one point.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Measurement {
    /// Where, by axis name.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub point: NamedPoint,
    /// The reading, in the user's units. In a calibration, the run's discrepancy.
    pub value: f64,
    /// What a calibration's simulator gave, by experiment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<HashMap<String, Vec<f64>>>))]
    pub outputs: Option<Arc<Outputs>>,
    /// This reading's own noise.
    pub sd: Option<f64>,
    /// When, as the user wrote it.
    pub measured_at: Option<String>,
    /// Any JSON that the user attached.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Value>))]
    pub metadata: Option<Box<RawValue>>,
}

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

impl Measurement {
    /// Checks all but the point, whose rules depend on where it came from.
    pub(super) fn check(&self, definition: &Definition) -> Result<(), Refusal> {
        definition.check_reading(self)?;
        check_sd(self.sd)?;
        if self.metadata_bytes() > limits::METADATA_BYTES {
            let detail = format!("metadata may hold at most {} bytes", limits::METADATA_BYTES);
            return Err(Refusal::too_large("/metadata", detail));
        }
        Ok(())
    }

    /// Also the rules that records of earlier releases may break.
    pub(super) fn check_new(&self, definition: &Definition) -> Result<(), Refusal> {
        self.check(definition)?;
        match self.sd {
            Some(sd) if sd > limits::VALUE => {
                let detail = format!("sd may be at most {:e}, and is {sd:e}", limits::VALUE);
                Err(Refusal::invalid("/sd", detail))
            }
            _ => Ok(()),
        }
    }

    /// Whether the model could not tell the two apart, were they at one point.
    pub(super) fn finds_the_same(&self, other: &Self) -> bool {
        // The value of outputs follows from the experiments, which may have changed in between.
        let is_same =
            self.outputs == other.outputs && (self.outputs.is_some() || self.value == other.value);
        is_same && self.sd == other.sd
    }

    fn metadata_bytes(&self) -> usize {
        self.metadata
            .as_ref()
            .map_or(0, |metadata| metadata.get().len())
    }
}

pub(super) fn check_sd(sd: Option<f64>) -> Result<(), Refusal> {
    match sd {
        Some(sd) if !(sd.is_finite() && sd >= 0.0) => Err(Refusal::invalid(
            "/sd",
            format!("sd must be 0 or more, and is {sd}"),
        )),
        _ => Ok(()),
    }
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
            .flat_map(|form| &form.outputs)
            .flat_map(|outputs| outputs.values())
            .map(Vec::len)
            .sum()
    }
}
