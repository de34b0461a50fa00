//! One axis of a stored prior.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::domain::{Axis, Coordinate};
use crate::numeric;

/// A column of coordinates, in which each distinct one is written once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PriorAxis {
    pub name: String,
    pub levels: Vec<Coordinate>,
    /// For each value, the index of its level.
    pub rows: Vec<u32>,
    /// Whether the levels were a plate's letters, with A as 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub letters: bool,
}

/// Gathers one axis's coordinates, row by row.
#[derive(Debug)]
pub(super) struct AxisBuilder {
    axis: PriorAxis,
    numbers: HashMap<u64, u32>,
    labels: HashMap<String, u32>,
}

impl AxisBuilder {
    pub fn new(name: &str) -> Self {
        let axis = PriorAxis {
            name: name.to_owned(),
            levels: Vec::new(),
            rows: Vec::new(),
            letters: false,
        };
        Self {
            axis,
            numbers: HashMap::new(),
            labels: HashMap::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.axis.name
    }

    pub fn push(&mut self, coordinate: Coordinate) {
        let next = self.axis.levels.len() as u32;
        let level = match &coordinate {
            Coordinate::Number(number) => *self.numbers.entry(number.to_bits()).or_insert(next),
            Coordinate::Label(label) => *self.labels.entry(label.clone()).or_insert(next),
        };
        if level == next {
            self.axis.levels.push(coordinate);
        }
        self.axis.rows.push(level);
    }

    pub fn finish(self) -> PriorAxis {
        self.axis
    }
}

impl PriorAxis {
    pub fn of(name: &str, coordinates: impl Iterator<Item = Coordinate>) -> Self {
        let mut builder = AxisBuilder::new(name);
        coordinates.for_each(|coordinate| builder.push(coordinate));
        builder.finish()
    }

    pub fn is_category(&self) -> bool {
        self.levels
            .iter()
            .any(|level| matches!(level, Coordinate::Label(_)))
    }

    pub fn coordinates(&self) -> impl Iterator<Item = &Coordinate> {
        self.rows.iter().map(|&level| &self.levels[level as usize])
    }

    /// The least and the greatest of its numbers.
    pub fn range(&self) -> Option<(f64, f64)> {
        range(&self.levels)
    }

    /// Each level's number on `axis`; none where the axis has no such level.
    pub fn place_on(&self, axis: &Axis) -> Result<Vec<Option<f64>>, Refusal> {
        if !axis.is_category() && !axis.has_letters() && self.is_category() {
            let detail = format!(
                "axis `{}` takes numbers, and the prior gives it text",
                self.name
            );
            return Err(Refusal::invalid("", detail));
        }
        let exact: HashMap<_, _> = axis.labels().into_iter().flatten().zip(0u32..).collect();
        let place = |level: &Coordinate| {
            let found = axis
                .is_category()
                .then(|| exact.get(&level.to_string()))
                .flatten();
            found
                .map(|&at| at.into())
                .or_else(|| axis.parse(level).ok())
        };
        Ok(self.levels.iter().map(place).collect())
    }
}

/// The least and the greatest number among some coordinates.
pub(super) fn range<'a>(
    coordinates: impl IntoIterator<Item = &'a Coordinate>,
) -> Option<(f64, f64)> {
    let numbers = coordinates
        .into_iter()
        .filter_map(|coordinate| match coordinate {
            Coordinate::Number(number) => Some(*number),
            Coordinate::Label(_) => None,
        });
    numeric::range(numbers)
}
