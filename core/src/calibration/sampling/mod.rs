//! Drawing from a density on the unit cube that may be narrow, curved and in several pieces.

pub(super) mod climb;
pub(super) mod diagnostics;
pub(super) mod modes;
pub(super) mod nuts;
mod straighten;
pub(super) mod tempering;
#[cfg(test)]
mod tests;

use crate::domain::Points;

/// A log density up to a constant, or a score, evaluated for many states at once.
/// It is minus infinity where a state is impossible.
pub(super) trait Density: Fn(&Points) -> Vec<f64> + Sync {}

impl<F: Fn(&Points) -> Vec<f64> + Sync> Density for F {}
