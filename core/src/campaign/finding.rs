//! What a measurement found. A new kind of reading starts here.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::refusal::require;
use super::{Refusal, limits};
use crate::calibration::Outputs;
use crate::value::Written;

/// What a tell's value may be.
pub(super) const WHAT_A_VALUE_IS: &str =
    r#"value must be a finite number, a limit such as "<5", or true or false"#;
/// How to say that there is no reading.
pub(super) const HOW_TO_FAIL: &str =
    r#"if there is no reading, send "failed": "retry" or "unreachable" with the suggestion"#;

/// What was read of some outcomes, by name.
pub type NamedValues = IndexMap<String, Written>;

/// A reading in brief: its one value, or those of several outcomes by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = ReadingInBrief))]
#[serde(untagged)]
pub enum Shown {
    /// For a simulator's outputs, their discrepancy.
    One(Written),
    /// Of those that were read.
    Several(IndexMap<String, Written>),
}

/// The result of one measurement. Two are the same reading if they are equal.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// One value. In a calibration, a squared distance from the data.
    Value {
        /// In the user's units.
        value: Written,
        /// This reading's own noise.
        sd: Option<f64>,
    },
    /// At least one of several outcomes.
    Values(NamedValues),
    /// What a calibration's simulator gave, by experiment.
    Outputs(Arc<Outputs>),
}

impl Finding {
    /// From the fields that a request or a file has for it.
    pub(super) fn new(
        value: Option<Written>,
        values: Option<NamedValues>,
        sd: Option<f64>,
        outputs: Option<Arc<Outputs>>,
    ) -> Result<Self, Refusal> {
        if let Some(values) = values {
            let is_alone = value.is_none() && outputs.is_none();
            require(
                is_alone,
                "/values",
                "send values with no value or outputs beside them",
            )?;
            require(
                sd.is_none(),
                "/sd",
                "values take no sd: give each outcome its noise_sd",
            )?;
            require(
                !values.is_empty(),
                "/values",
                &format!("values must hold a reading; {HOW_TO_FAIL}"),
            )?;
            return Ok(Self::Values(values));
        }
        let (pointer, detail) = match (value, outputs) {
            (Some(_), Some(_)) => (
                "/value",
                "send either value or outputs, not both".to_owned(),
            ),
            (None, Some(outputs)) if sd.is_none() => return Ok(Self::Outputs(outputs)),
            (None, Some(_)) => ("/sd", RUN_HAS_NO_SD.to_owned()),
            (Some(value), None) if value.value().number().is_finite() => match sd {
                Some(sd) if sd > limits::VALUE => (
                    "/sd",
                    format!("sd may be at most {:e}, and is {sd:e}", limits::VALUE),
                ),
                _ => return Ok(Self::Value { value, sd }),
            },
            (_, None) => ("/value", format!("{WHAT_A_VALUE_IS}; {HOW_TO_FAIL}")),
        };
        Err(Refusal::invalid(pointer, detail))
    }

    /// The reading's own noise, if it states one.
    pub fn sd(&self) -> Option<f64> {
        match self {
            Self::Value { sd, .. } => *sd,
            Self::Values(_) | Self::Outputs(_) => None,
        }
    }

    /// The simulator's outputs, if they were told.
    pub fn outputs(&self) -> Option<&Arc<Outputs>> {
        match self {
            Self::Outputs(outputs) => Some(outputs),
            Self::Value { .. } | Self::Values(_) => None,
        }
    }

    /// The values of several outcomes, if those were told.
    pub fn values(&self) -> Option<&NamedValues> {
        match self {
            Self::Values(values) => Some(values),
            Self::Value { .. } | Self::Outputs(_) => None,
        }
    }

    /// The number in each of its values.
    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> {
        let only = match self {
            Self::Value { value, .. } => Some(value),
            Self::Values(_) | Self::Outputs(_) => None,
        };
        let several = self.values().into_iter().flat_map(IndexMap::values);
        only.into_iter()
            .chain(several)
            .map(|written| written.value().number())
    }

    /// Itself, with the `earlier` values of any outcomes that it lacks.
    #[must_use]
    pub(super) fn completing(self, earlier: &Self) -> Self {
        match (self, earlier) {
            (Self::Values(own), Self::Values(earlier)) => {
                Self::Values(earlier.clone().into_iter().chain(own).collect())
            }
            (own, _) => own,
        }
    }

    /// Whether it says all that `other` does. Outcomes may be told one after another.
    pub(super) fn covers(&self, other: &Self) -> bool {
        other.clone().completing(self) == *self
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::One(value) => value.fmt(formatter),
            Self::Several(values) => {
                let named = values
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}"));
                formatter.write_str(&Vec::from_iter(named).join(", "))
            }
        }
    }
}

pub(super) const RUN_HAS_NO_SD: &str = "a run has no sd: the noise belongs to its experiment";

pub(super) fn check_sd(sd: Option<f64>) -> Result<(), Refusal> {
    match sd {
        Some(sd) if !(sd.is_finite() && sd >= 0.0) => Err(Refusal::invalid(
            "/sd",
            format!("sd must be 0 or more, and is {sd}"),
        )),
        _ => Ok(()),
    }
}
