//! Where a surface lies against a threshold: its map, the next point to measure, and when to stop.
//!
//! [`Fit::compute`] turns a [`Problem`] and readings into a [`Fit`], which answers everything else.
//! A [`Study`] runs the loop of ask and tell around it.

mod acquisition;
mod belief;
mod chances;
mod checks;
mod fit;
mod gains;
mod gaps;
mod hidden_spot;
mod map;
mod pending;
mod stopping;
mod study;
mod suggest;
mod summary;
mod target;
#[cfg(test)]
mod tests;

pub use crate::domain::Request;
pub use acquisition::{Acquisition, AcquisitionName};
pub use checks::Check;
pub use fit::{Fit, FitError, Problem};
pub use hidden_spot::HiddenSpot;
pub use map::Map;
pub use stopping::{Advice, NEGLIGIBLE_SHARE, Obstacle, Requirement, Terms, USUAL_F1, Verdict};
pub use study::Study;
pub use suggest::Pick;
pub use summary::Summary;
pub use target::{Class, Target};
