//! A prior as it was given.

use serde::{Deserialize, Serialize};

use super::Variation;
use crate::domain::Points;
use crate::model::Reading;
use crate::value::{Beyond, Value};

/// How a prior's points were laid out when it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// The cells of a grid that hold a value.
    Grid,
    /// Measurements anywhere.
    Scattered,
    /// The map of another campaign, with its uncertainty.
    Surface,
    /// What a series has learned: its mean, and how its samples vary.
    Series,
}

/// A prior as it was given: at least one point, in the user's units.
#[derive(Clone, Debug, PartialEq)]
pub struct PriorData {
    /// How the points were laid out.
    pub layout: Layout,
    /// Where the values lie.
    pub points: Points,
    /// One for each point. A pass is 1, and a fail 0.
    pub values: Vec<f64>,
    /// For each value that is only a limit, the side on which the truth lies; or empty.
    pub limits: Vec<Option<Beyond>>,
    /// The standard deviation of each value where it is known, or empty.
    pub sds: Vec<Option<f64>>,
    /// How a further sample varies around the values, if a series has shown that.
    pub variation: Option<Variation>,
}

impl PriorData {
    /// Plain numbers at these points.
    pub fn new(layout: Layout, points: Points, values: Vec<f64>) -> Self {
        Self {
            layout,
            points,
            values,
            limits: Vec::new(),
            sds: Vec::new(),
            variation: None,
        }
    }

    /// One of its values, as if it had just been measured.
    pub fn reading(&self, row: usize) -> Reading<Value> {
        Reading {
            point: self.points.get(row).to_vec(),
            value: Value::new(self.values[row], self.limits.get(row).copied().flatten()),
            sd: self.sds.get(row).copied().flatten(),
        }
    }

    /// Whether a pass/fail campaign can take its values for chances of a pass.
    pub(in crate::model) fn holds_chances(&self) -> bool {
        !self.has_limits() && self.values.iter().all(|value| (0.0..=1.0).contains(value))
    }

    pub(super) fn holds_only_trials(&self) -> bool {
        !self.has_limits() && self.values.iter().all(|value| [0.0, 1.0].contains(value))
    }

    pub(super) fn has_limits(&self) -> bool {
        self.limits.iter().any(Option::is_some)
    }
}
