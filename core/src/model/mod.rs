//! The surface behind the readings: priors, ways of transferring them, and their weighted blend.
//!
//! Values enter in the user's units. Everything that leaves is on the *model's scale*: the same
//! units, their logarithm where the campaign asks for it, or the hidden surface of [`Trials`].

mod blend;
mod dataset;
mod encoding;
mod footprint;
mod forecast;
mod likeness;
mod member;
mod outliers;
mod policy;
mod prior;
mod probe;
mod reading;
mod schedule;
mod search;
mod settings;
mod setup;
mod slopes;
mod solution;
mod transfer;
mod trials;
mod units;
mod weights;

pub use blend::{Blend, LEAST_TO_COMPARE, NextNoise};
pub use dataset::Dataset;
pub(crate) use encoding::Encoding;
pub use footprint::{Footprint, TooLarge};
pub use forecast::Forecast;
pub use likeness::Likeness;
pub use policy::{Exploring, Policy};
pub use prior::{Layout, PriorData, Variation};
pub use probe::Probe;
pub use reading::{Reading, ValueScale};
pub use schedule::Memo;
pub use settings::{Estimation, Fixed, Settings, Transfer, Unsupported};
pub use setup::{Focus, Setup};
pub use solution::LeftOut;
pub use trials::Trials;
