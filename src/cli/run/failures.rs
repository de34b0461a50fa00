//! Tells a point that cannot be measured from an instrument that is broken.
//!
//! Told of a failure at once, a campaign would offer the same point again, and the two would look
//! alike. So a failure is held back, its suggestion stays open, and the next point lies elsewhere.
//! If that one works, the instrument does, and a place that has now failed twice is unreachable.
//! If several in a row fail, the run ends and no place is blamed.

use std::mem;
use std::num::NonZeroUsize;

use uuid::Uuid;

use super::entry::Entry;
use strandline_core::campaign::Failure;
use strandline_core::domain::{Axis, NamedPoint};

/// On a continuous axis no value comes twice, so this share of the range counts as one place.
const NEARNESS: f64 = 0.05;

/// The failures of one run.
pub struct Failures {
    axes: Vec<Axis>,
    most_in_a_row: NonZeroUsize,
    in_a_row: usize,
    has_succeeded: bool,
    held: Vec<Entry>,
    failed_once: Vec<NamedPoint>,
}

impl Failures {
    pub fn new(axes: Vec<Axis>, most_in_a_row: NonZeroUsize) -> Self {
        Self {
            axes,
            most_in_a_row,
            in_a_row: 0,
            has_succeeded: false,
            held: Vec::new(),
            failed_once: Vec::new(),
        }
    }

    pub fn count_success(&mut self) {
        (self.in_a_row, self.has_succeeded) = (0, true);
    }

    pub fn count_failure(&mut self) {
        self.in_a_row += 1;
    }

    /// Why to give up, if too many measurements in a row have failed.
    pub fn excess(&self) -> Option<String> {
        (self.in_a_row >= self.most_in_a_row.get())
            .then(|| format!("{} measurements in a row failed", self.in_a_row))
    }

    /// Keeps a failure from the server for now.
    pub fn hold(&mut self, entry: Entry) {
        self.held.push(entry);
    }

    /// The suggestions that are open only because their failures are held.
    pub fn held(&self) -> impl Iterator<Item = Uuid> {
        self.held.iter().map(|entry| entry.suggestion)
    }

    /// Gives up the held failures, each with what to tell of it.
    pub fn judge(&mut self) -> Vec<(Entry, Failure)> {
        let mut verdicts = Vec::new();
        let mut fresh = Vec::new();
        for entry in self.release() {
            let point = entry.point();
            let is_repeat = point
                .as_ref()
                .is_some_and(|point| self.has_failed_near(point));
            let failure = if is_repeat && self.has_succeeded {
                Failure::Unreachable
            } else {
                Failure::Retry
            };
            fresh.extend(point);
            verdicts.push((entry, failure));
        }
        self.failed_once.extend(fresh);
        verdicts
    }

    /// Gives up the held failures without judging them.
    pub fn release(&mut self) -> Vec<Entry> {
        mem::take(&mut self.held)
    }

    fn has_failed_near(&self, point: &NamedPoint) -> bool {
        self.failed_once.iter().any(|earlier| {
            self.axes.iter().all(|axis| {
                let unit = |point: &NamedPoint| {
                    Some(axis.to_unit(axis.parse(point.get(axis.name())?).ok()?))
                };
                let slack = if axis.is_continuous() { NEARNESS } else { 0.0 };
                (unit(earlier).zip(unit(point)))
                    .is_some_and(|(one, other)| (one - other).abs() <= slack)
            })
        })
    }
}
