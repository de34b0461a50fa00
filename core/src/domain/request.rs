//! A request for points of a domain.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Point, Trip};

/// What is asked for, and what else is going on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// How many points.
    pub count: usize,
    /// How many suggestions the campaign has ever opened; it varies the random choices.
    pub ordinal: u64,
    /// Open suggestions, and readings that are newer than the fit, oldest first.
    pub open: &'a [Point],
    /// Points that cannot be measured, for now or for good.
    pub unreachable: &'a [Point],
    /// Whether a measured point may be suggested again.
    pub repeats: bool,
    /// How the instrument moves, if a level set's picks are to allow for that.
    pub trip: Option<Trip<'a>>,
    /// Set by another thread once nobody waits for the points. Fewer are then given.
    pub cancelled: Option<&'a AtomicBool>,
}

impl Request<'_> {
    /// Whether another pick would still be of use.
    pub fn is_wanted(&self) -> bool {
        !self
            .cancelled
            .is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}
