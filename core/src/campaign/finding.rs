//! What a measurement found. A new kind of reading starts here.

use std::sync::Arc;

use super::{Refusal, limits};
use crate::calibration::Outputs;

/// How to say that there is no reading.
pub(super) const HOW_TO_FAIL: &str =
    r#"if there is no reading, send "failed": "retry" or "unreachable" with the suggestion"#;

/// The result of one measurement. Two are the same reading if they are equal.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// One number. In a calibration, a squared distance from the data.
    Value {
        /// In the user's units.
        value: f64,
        /// This reading's own noise.
        sd: Option<f64>,
    },
    /// What a calibration's simulator gave, by experiment.
    Outputs(Arc<Outputs>),
}

impl Finding {
    /// From the fields that a request or a file has for it.
    pub(super) fn new(
        value: Option<f64>,
        sd: Option<f64>,
        outputs: Option<Arc<Outputs>>,
    ) -> Result<Self, Refusal> {
        let (pointer, detail) = match (value, outputs) {
            (Some(_), Some(_)) => (
                "/value",
                "send either value or outputs, not both".to_owned(),
            ),
            (None, Some(outputs)) if sd.is_none() => return Ok(Self::Outputs(outputs)),
            (None, Some(_)) => ("/sd", RUN_HAS_NO_SD.to_owned()),
            (Some(value), None) if value.is_finite() => match sd {
                Some(sd) if sd > limits::VALUE => (
                    "/sd",
                    format!("sd may be at most {:e}, and is {sd:e}", limits::VALUE),
                ),
                _ => return Ok(Self::Value { value, sd }),
            },
            (_, None) => (
                "/value",
                format!("value must be a finite number; {HOW_TO_FAIL}"),
            ),
        };
        Err(Refusal::invalid(pointer, detail))
    }

    /// The reading's own noise, if it states one.
    pub fn sd(&self) -> Option<f64> {
        match self {
            Self::Value { sd, .. } => *sd,
            Self::Outputs(_) => None,
        }
    }

    /// The simulator's outputs, if they were told.
    pub fn outputs(&self) -> Option<&Arc<Outputs>> {
        match self {
            Self::Outputs(outputs) => Some(outputs),
            Self::Value { .. } => None,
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
