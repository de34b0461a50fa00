//! Points, as users write them and as the mathematics holds them.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A position on one axis: a number, or the label of a category.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", serde(untagged))]
pub enum Coordinate {
    /// A position on a numeric axis.
    Number(f64),
    /// A level of a category.
    Label(String),
}

/// A point by axis name: the form that travels and is stored.
pub type NamedPoint = IndexMap<String, Coordinate>;

/// One number an axis, in the user's units. A category is the index of its level.
pub type Point = Vec<f64>;

impl Serialize for Coordinate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Label(label) => serializer.serialize_str(label),
            Self::Number(number) => {
                // Comparing bits keeps the sign of -0.0, which an integer would lose.
                let whole = *number as i64;
                if (whole as f64).to_bits() == number.to_bits() && whole.unsigned_abs() < 1 << 53 {
                    serializer.serialize_i64(whole)
                } else {
                    serializer.serialize_f64(*number)
                }
            }
        }
    }
}

// Written out because the derived error for an untagged enum does not say what is accepted.
impl<'de> Deserialize<'de> for Coordinate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinateVisitor)
    }
}

struct CoordinateVisitor;

impl de::Visitor<'_> for CoordinateVisitor {
    type Value = Coordinate;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, or the label of a category")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Coordinate, E> {
        Ok(Coordinate::Number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Coordinate, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Coordinate, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, label: &str) -> Result<Coordinate, E> {
        Ok(Coordinate::Label(label.to_owned()))
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Label(label) => label.fmt(formatter),
        }
    }
}

/// Many points in one allocation, a row each.
#[derive(Debug, Clone, PartialEq)]
pub struct Points {
    dimension: usize,
    coordinates: Vec<f64>,
}

impl Points {
    /// No points yet.
    ///
    /// # Panics
    /// If `dimension` is zero.
    pub fn new(dimension: usize) -> Self {
        assert!(dimension > 0, "a point has at least one axis");
        Self {
            dimension,
            coordinates: Vec::new(),
        }
    }

    /// Copies the rows, in order.
    pub fn from_rows(dimension: usize, rows: impl IntoIterator<Item: AsRef<[f64]>>) -> Self {
        let mut points = Self::new(dimension);
        for row in rows {
            points.push(row.as_ref());
        }
        points
    }

    /// Appends a point.
    ///
    /// # Panics
    /// If it has another dimension.
    pub fn push(&mut self, point: &[f64]) {
        assert_eq!(
            point.len(),
            self.dimension,
            "a point has one number an axis"
        );
        self.coordinates.extend_from_slice(point);
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.coordinates.len() / self.dimension
    }

    /// Whether there is no point.
    pub fn is_empty(&self) -> bool {
        self.coordinates.is_empty()
    }

    /// The number of axes.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The point in row `index`.
    pub fn get(&self, index: usize) -> &[f64] {
        &self.coordinates[index * self.dimension..][..self.dimension]
    }

    /// The points, in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.coordinates.chunks_exact(self.dimension)
    }

    /// Every point's coordinate on one axis.
    pub fn column(&self, axis: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.iter().map(move |point| point[axis])
    }

    /// The points in these rows.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        Self::from_rows(self.dimension, rows.iter().map(|&row| self.get(row)))
    }

    /// The first of each set of equal points, in order.
    pub(super) fn distinct(&self) -> Self {
        let mut seen = HashSet::with_capacity(self.len());
        Self::from_rows(
            self.dimension,
            self.iter().filter(|point| seen.insert(identity(point))),
        )
    }

    /// The same points with the last axis changing fastest.
    pub(super) fn sorted(&self) -> Self {
        let mut rows: Vec<_> = self.iter().collect();
        rows.sort_by(|left, right| left.partial_cmp(right).unwrap_or(Ordering::Equal));
        Self::from_rows(self.dimension, rows)
    }
}

/// The squared Euclidean distance over the axes that both points have.
pub fn squared_distance(from: &[f64], to: &[f64]) -> f64 {
    from.iter()
        .zip(to)
        .map(|(from, to)| (from - to).powi(2))
        .sum()
}

/// A key that equal points share. Adding zero turns -0.0 into 0.0.
pub(super) fn identity(point: &[f64]) -> Vec<u64> {
    point
        .iter()
        .map(|coordinate| (coordinate + 0.0).to_bits())
        .collect()
}

/// The least and the greatest of some numbers.
pub(super) fn extent(numbers: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let empty = (f64::INFINITY, f64::NEG_INFINITY);
    numbers.into_iter().fold(empty, |(low, high), number| {
        (low.min(number), high.max(number))
    })
}
