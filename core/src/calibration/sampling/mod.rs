//! Drawing from a density on the unit cube that may be narrow, curved and in several pieces.

pub(super) mod chains;
pub(super) mod climb;
pub(super) mod diagnostics;
mod mixture;
pub(super) mod modes;
mod moves;
pub(super) mod nuts;
mod piece;
mod start;
pub(super) mod tempering;
#[cfg(test)]
mod tests;

use crate::domain::Points;

/// A log density up to a constant, or a score, evaluated for many states at once.
/// It is minus infinity where a state is impossible.
pub(super) trait Density: Fn(&Points) -> Vec<f64> + Sync {}

impl<F: Fn(&Points) -> Vec<f64> + Sync> Density for F {}

/// A log density at some heat: flat wherever a state is possible as that nears 0, and whole at 1.
pub(super) trait Path: Fn(&Points, f64) -> Vec<f64> {}

impl<F: Fn(&Points, f64) -> Vec<f64>> Path for F {}
