//! Measurements as the user gives them, and the scale on which they are modelled.

use serde::{Deserialize, Serialize};

use crate::domain::Point;

/// One measurement, in the user's units. Its value is a number, unless it has to be a [`Value`](crate::value::Value).
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<V = f64> {
    /// Where it was made.
    pub point: Point,
    /// Finite, and positive on a log scale.
    pub value: V,
    /// Its own noise, where that is known.
    pub sd: Option<f64>,
}

impl<V> Reading<V> {
    /// The same measurement, with its value in a wider form.
    pub fn widened<W: From<V>>(self) -> Reading<W> {
        Reading {
            point: self.point,
            value: self.value.into(),
            sd: self.sd,
        }
    }
}

/// Whether values or their logarithms are modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ValueScale {
    /// Values as they are.
    #[default]
    Linear,
    /// Logarithms, for positive values that span orders of magnitude.
    Log,
}

impl ValueScale {
    /// A user's value on the model's scale.
    pub fn to_model(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.ln(),
        }
    }

    /// A value on the model's scale, in the user's units.
    pub fn to_user(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.exp().min(f64::MAX),
        }
    }

    /// The user's units in one unit of the model's, around the user's `value`.
    pub fn stretch(self, value: f64) -> f64 {
        match self {
            Self::Linear => 1.0,
            Self::Log => value,
        }
    }
}
