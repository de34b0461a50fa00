//! Where a surface lies against a threshold: its map, the next point to measure, and when to stop.
//!
//! [`Fit::of`] turns the [`Problem`] of each outcome, and readings, into a [`Fit`], which answers everything else.
//! A [`Study`] runs the loop of ask and tell around it.

mod acquisition;
mod belief;
mod boundary;
mod chances;
mod checks;
mod fit;
mod gains;
mod gaps;
mod hidden_spot;
mod joint;
mod map;
mod pending;
mod problem;
mod stopping;
mod study;
mod suggest;
mod summary;
mod surface;
mod target;
#[cfg(test)]
mod tests;

pub use crate::domain::Request;
pub use acquisition::{Acquisition, AcquisitionName};
pub use boundary::{Crossing, Lying, NoBoundary};
pub use checks::Check;
pub use fit::{Fit, FitError};
pub use hidden_spot::HiddenSpot;
pub use map::{JointMap, Map};
pub use problem::{Outcome, Outcomes, Problem, Values};
pub use stopping::{Advice, NEGLIGIBLE_SHARE, Obstacle, Requirement, Terms, USUAL_F1, Verdict};
pub use study::Study;
pub use suggest::Pick;
pub use summary::{OutcomeSummary, Summary};
pub use target::{Class, Target};
