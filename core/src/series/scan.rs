//! What was measured of one sample, of each of its outcomes, and what that alone settles.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::level_set::{Outcomes, Target, Values};
use crate::model::{PriorData, Reading};
use crate::numeric::Fingerprint;
use crate::value::{Beyond, Value};

/// For each outcome, the sample's values of it, if it has any.
#[derive(Clone, Debug)]
pub struct Scan(pub Vec<Option<Arc<PriorData>>>);

/// The ends of the stretch in which a value lies. They are one for a plain number.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds(pub f64, pub f64);

impl From<Arc<PriorData>> for Scan {
    fn from(only: Arc<PriorData>) -> Self {
        Self(vec![Some(only)])
    }
}

impl Scan {
    /// Its values, with those of different outcomes at one point together.
    pub(super) fn readings(&self) -> Vec<Reading<Values>> {
        let parts = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(outcome, part)| Some((outcome, part.as_ref()?)));
        let rows = parts.flat_map(|(outcome, part)| {
            (0..part.values.len()).map(move |row| (outcome, part, row))
        });
        let keys = rows
            .clone()
            .map(|(outcome, part, row)| (outcome, key(part.points.get(row))));
        let mut readings = Vec::new();
        for (place, (outcome, part, row)) in group(keys).into_iter().zip(rows) {
            let Reading { point, value, sd } = part.reading(row);
            if place == readings.len() {
                let (value, sd) = (
                    Values(vec![None; self.0.len()]),
                    sd.filter(|_| self.0.len() == 1),
                );
                readings.push(Reading { point, value, sd });
            }
            readings[place].value.0[outcome] = Some(value);
        }
        readings
    }

    /// How many values the outcome with the fewest has.
    pub(super) fn least_count(&self) -> usize {
        let counts = self
            .0
            .iter()
            .map(|part| part.as_ref().map_or(0, |part| part.values.len()));
        counts.min().unwrap_or(0)
    }
}

/// The values of one `outcome` in each of the `scans` that have any.
pub fn of_outcome<'a>(
    scans: impl IntoIterator<Item = &'a Scan>,
    outcome: usize,
) -> Vec<Arc<PriorData>> {
    scans
        .into_iter()
        .filter_map(|scan| scan.0[outcome].clone())
        .collect()
}

/// Numbers the reading that each value belongs to, given its outcome and its point. The first value
/// of each outcome at a point makes one reading, the second ones the next, and so on.
pub fn group<P: Hash + Eq + Clone>(values: impl Iterator<Item = (usize, P)>) -> Vec<usize> {
    let (mut repeats, mut readings) = (HashMap::new(), HashMap::new());
    let number = |(outcome, point): (usize, P)| {
        let repeat = repeats.entry((outcome, point.clone())).or_insert(0_usize);
        *repeat += 1;
        let next = readings.len();
        *readings.entry((point, *repeat)).or_insert(next)
    };
    values.map(number).collect()
}

pub(super) fn key(point: &[f64]) -> Fingerprint {
    Fingerprint::default().with_numbers(point)
}

impl From<Value> for Bounds {
    fn from(value: Value) -> Self {
        match (value.beyond(), value.number()) {
            (None, number) => Self(number, number),
            (Some(Beyond::Below), limit) => Self(f64::NEG_INFINITY, limit),
            (Some(Beyond::Above), limit) => Self(limit, f64::INFINITY),
        }
    }
}

impl Bounds {
    /// Whether the value is in the `target` set, unless it could lie on either side.
    fn holds(self, target: Target) -> Option<bool> {
        let Self(low, high) = self;
        if low == high {
            return Some(target.contains(low));
        }
        let is_split = target.edges().iter().any(|&edge| low < edge && edge < high);
        let within = if low.is_finite() {
            low.next_up()
        } else {
            high.next_down()
        };
        (!is_split).then(|| target.contains(within))
    }
}

/// Whether a site is in the target set, if every outcome was read there and that settles it.
pub(super) fn is_inside(
    outcomes: &Outcomes,
    read: impl Fn(usize) -> Option<Bounds>,
) -> Option<bool> {
    let (mut fails, mut is_open) = (false, false);
    for (index, outcome) in outcomes.iter().enumerate() {
        let holds = read(index)?.holds(outcome.problem.target);
        fails |= holds == Some(false);
        is_open |= holds.is_none();
    }
    (fails || !is_open).then_some(!fails)
}
