//! A finding at a point, and the form in which it is stored and shown.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::rounding::{self, Digits};
use super::{Definition, Finding, NamedValues, Refusal, Shown, limits};
use crate::calibration::Outputs;
use crate::domain::NamedPoint;
use crate::value::Written;

/// What an instrument found at one point.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "MeasurementFields", try_from = "MeasurementFields")]
pub struct Measurement {
    /// Where, by axis name.
    pub point: NamedPoint,
    /// What.
    pub finding: Finding,
    /// The discrepancy of a simulator's outputs, or else the first number in the finding.
    pub number: f64,
    /// What the user said beside it.
    pub notes: Notes,
}

/// What is kept with a measurement, and no model reads.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// When it was made, as the user wrote it.
    pub measured_at: Option<String>,
    /// Any JSON.
    pub metadata: Option<Box<RawValue>>,
}

/// What an instrument found at one point.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Measurement))]
pub struct MeasurementFields {
    /// Where, by axis name.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub point: NamedPoint,
    /// The reading, as it was told. In a calibration, the run's discrepancy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub value: Option<Written>,
    /// In place of `value`, those of several outcomes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<HashMap<String, Written>>, nullable = false))]
    pub values: Option<NamedValues>,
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

impl Measurement {
    /// Checks all but the point, whose rules depend on where it came from.
    pub(super) fn new(
        point: NamedPoint,
        finding: Finding,
        notes: Notes,
        definition: &Definition,
    ) -> Result<Self, Refusal> {
        let (finding, number) = definition.admit(&finding)?;
        if notes.metadata().map_or(0, str::len) > limits::METADATA_BYTES {
            let detail = format!("metadata may hold at most {} bytes", limits::METADATA_BYTES);
            return Err(Refusal::too_large("/metadata", detail));
        }
        Ok(Self {
            point,
            finding,
            number,
            notes,
        })
    }

    /// What it says, in brief.
    pub fn shown(&self) -> Shown {
        match &self.finding {
            Finding::Value { value, .. } => Shown::One(value.clone()),
            Finding::Values(values) => Shown::Several(values.clone()),
            Finding::Outputs(_) => Shown::One(self.number.into()),
        }
    }

    /// Whether it is the same reading, but for coordinates rounded to these `digits`.
    pub(super) fn repeats(&self, other: &Self, digits: Digits) -> bool {
        self.finding == other.finding && rounding::agree(&self.point, &other.point, digits)
    }
}

impl Notes {
    pub(super) fn metadata(&self) -> Option<&str> {
        self.metadata.as_deref().map(RawValue::get)
    }

    /// These notes, with `earlier` ones wherever they say nothing.
    pub(super) fn or(self, earlier: &Self) -> Self {
        Self {
            measured_at: self.measured_at.or_else(|| earlier.measured_at.clone()),
            metadata: self.metadata.or_else(|| earlier.metadata.clone()),
        }
    }
}

impl From<Measurement> for MeasurementFields {
    fn from(measurement: Measurement) -> Self {
        let (value, values) = match measurement.shown() {
            Shown::One(value) => (Some(value), None),
            Shown::Several(values) => (None, Some(values)),
        };
        let Measurement {
            point,
            finding,
            notes,
            ..
        } = measurement;
        Self {
            point,
            value,
            values,
            outputs: finding.outputs().cloned(),
            sd: finding.sd(),
            measured_at: notes.measured_at,
            metadata: notes.metadata,
        }
    }
}

/// What is stored has passed the rules of its own release, and is held to no later ones.
impl TryFrom<MeasurementFields> for Measurement {
    type Error = &'static str;

    fn try_from(stored: MeasurementFields) -> Result<Self, Self::Error> {
        let first = stored
            .value
            .iter()
            .chain(stored.values.iter().flat_map(NamedValues::values))
            .next();
        let number = first
            .ok_or("a measurement needs a value, or values")?
            .value()
            .number();
        let finding = match (stored.outputs, stored.value) {
            (Some(outputs), _) => Finding::Outputs(outputs),
            (None, Some(value)) => Finding::Value {
                value,
                sd: stored.sd,
            },
            (None, None) => Finding::Values(stored.values.unwrap_or_default()),
        };
        Ok(Self {
            point: stored.point,
            finding,
            number,
            notes: Notes {
                measured_at: stored.measured_at,
                metadata: stored.metadata,
            },
        })
    }
}
