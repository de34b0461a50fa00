//! Coordinates along an axis, and the axes and outcomes that a campaign expects.

use super::names::same_name;
use super::number::is_unit;
use crate::domain::Coordinate;
use crate::table::options::KnownOutcome;

/// The coordinates along one axis, one for each row that was read.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// A numeric axis. Every number is finite.
    Numbers(Vec<f64>),
    /// A category.
    Labels(Vec<String>),
}

impl Column {
    /// How many rows it has.
    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels(labels) => labels.len(),
        }
    }

    /// The coordinate in one row.
    pub fn get(&self, row: usize) -> Coordinate {
        match self {
            Self::Numbers(numbers) => Coordinate::Number(numbers[row]),
            Self::Labels(labels) => Coordinate::Label(labels[row].clone()),
        }
    }

    /// Every coordinate, in order.
    pub fn coordinates(&self) -> impl Iterator<Item = Coordinate> {
        (0..self.count()).map(|row| self.get(row))
    }
}

/// An axis that the campaign already has, and that the file must supply.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KnownAxis {
    /// Matched to a column's name, trimmed and in any letter case.
    pub name: String,
    /// Whether its cells are labels, even those that look like numbers.
    pub is_category: bool,
    /// Whether its 1 is written A, as a plate's rows are.
    pub is_lettered: bool,
    /// Whether distance is measured by ratios.
    pub is_log: bool,
    /// The range that a prior or a matrix has to meet, if there is one yet.
    pub bounds: Option<(f64, f64)>,
}

impl KnownOutcome {
    /// Whether a heading is its name, alone or with a unit: `lead`, `Lead (mg/kg)` or `lead_ppm`.
    pub fn is_headed(&self, heading: &str) -> bool {
        let parts = heading
            .trim_end_matches([')', ']'])
            .rsplit_once([' ', '_', '(', '[']);
        let has_unit =
            || parts.is_some_and(|(stem, unit)| same_name(stem, &self.name) && is_unit(unit));
        !self.name.is_empty() && (same_name(heading, &self.name) || has_unit())
    }
}

pub fn names_of(known: &[KnownAxis]) -> Vec<&str> {
    known.iter().map(|axis| axis.name.as_str()).collect()
}
