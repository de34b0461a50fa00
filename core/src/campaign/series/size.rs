//! How large a series may grow.

use std::ops::Add;

use super::Sample;
use crate::campaign::{Fault, Refusal, limits};

/// How much a series holds, or a part of one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// Samples, those that are excluded or still being measured too.
    pub samples: usize,
    /// The readings of them all.
    pub readings: usize,
    /// Bytes of JSON in the domain and those readings.
    pub bytes: usize,
}

impl Size {
    /// What can be known of `samples` before they are encoded.
    pub fn of(samples: &[Sample]) -> Self {
        Self {
            samples: samples.len(),
            readings: samples.iter().map(|sample| sample.outline.readings).sum(),
            bytes: 0,
        }
    }

    /// Refuses a series that is past a limit.
    pub fn check(self) -> Result<(), Refusal> {
        let most = if self.samples > limits::SAMPLES {
            format!("{} samples", limits::SAMPLES)
        } else if self.readings > limits::SERIES_READINGS {
            format!("{} readings", limits::SERIES_READINGS)
        } else if self.bytes > limits::SERIES_BYTES {
            format!("{} MiB as JSON", limits::SERIES_BYTES >> 20)
        } else {
            return Ok(());
        };
        let detail =
            format!("a series holds at most {most}: delete the oldest samples, or start a new one");
        Err(Refusal::new(Fault::TooLarge, detail))
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            samples: self.samples + more.samples,
            readings: self.readings + more.readings,
            bytes: self.bytes + more.bytes,
        }
    }
}
