//! A domain as users describe it. [`Domain::new`](super::Domain::new) checks it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Coordinate, GeoJson, NamedPoint};

/// Where measurements can be made, and what is mapped.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct DomainSpec {
    /// At most 16. They are inferred from `candidates` and `cells` when left out.
    #[serde(default)]
    pub axes: Vec<AxisSpec>,
    /// The only points that can be suggested.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<IndexMap<String, Coordinate>>>))]
    pub candidates: Option<Vec<NamedPoint>>,
    /// The points to map. By default the candidates, or else the grid of the axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<IndexMap<String, Coordinate>>>))]
    pub cells: Option<Vec<NamedPoint>>,
    /// Linear conditions that every suggestion meets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<ConstraintSpec>,
    /// An outline over two axes that every suggestion lies in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<RegionSpec>,
    /// Which cells of the grid exist, last axis fastest, as lengths of runs: so many left out,
    /// so many kept, so many left out, and so on. Cells after the last run are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mask: Option<Vec<u64>>,
    /// The coordinate reference system, such as `EPSG:28992`. It is passed on to GIS output, and
    /// nothing is reprojected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crs: Option<String>,
}

impl DomainSpec {
    /// Whether it says where its points are, and does not only narrow them down.
    pub fn has_points(&self) -> bool {
        !self.axes.is_empty() || self.candidates.is_some() || self.cells.is_some()
    }
}

/// An axis: a range from `min` to `max`, or a list of `values`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct AxisSpec {
    /// The key of this axis in a point.
    pub name: String,
    /// What it is measured in, such as `mm`. It is shown, and nothing is converted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The lower bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The upper bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// The distance between levels, counted from `min`. Without it the axis is continuous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
    /// The levels: numbers, or strings for a category.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Coordinate>>,
    /// How distance along the axis is measured. Linear by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<AxisScale>,
    /// Whether only whole numbers are allowed. Any real number by default.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub number_type: Option<NumberType>,
    /// In a calibration, what is believed of this parameter beforehand. Uniform by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<Normal>,
    /// The distance after which positions repeat, such as 360 for an angle: the two ends meet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<f64>,
    /// Says that the value, or the chance of a pass, never moves the other way along this axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monotonic: Option<Monotonic>,
    /// Whether 1 is written A, 2 is B and 27 is AA, from the top down, as a plate's rows are.
    /// Points are given out as numbers, and may be told either way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub letters: bool,
}

impl AxisSpec {
    /// A continuous axis.
    pub fn range(name: &str, min: f64, max: f64) -> Self {
        Self {
            name: name.to_owned(),
            min: Some(min),
            max: Some(max),
            ..Self::default()
        }
    }

    /// An axis with a level at every `step` from `min`.
    pub fn stepped(name: &str, min: f64, max: f64, step: f64) -> Self {
        Self {
            step: Some(step),
            ..Self::range(name, min, max)
        }
    }

    /// An axis with these levels.
    pub fn listed(name: &str, values: impl IntoIterator<Item = Coordinate>) -> Self {
        let values = Some(values.into_iter().collect());
        Self {
            name: name.to_owned(),
            values,
            ..Self::default()
        }
    }
}

/// How distance along an axis is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AxisScale {
    /// By differences.
    Linear,
    /// By ratios.
    Log,
}

/// The one way in which a value moves as an axis rises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Monotonic {
    /// It never falls.
    Increasing,
    /// It never rises.
    Decreasing,
}

/// The numbers that an axis allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NumberType {
    /// Any number.
    Real,
    /// Whole numbers.
    Integer,
}

/// A normal distribution in the units of its axis, cut off at the bounds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Normal {
    /// The centre.
    pub mean: f64,
    /// The standard deviation, above zero.
    pub sd: f64,
}

/// Bounds on a weighted sum of coordinates.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ConstraintSpec {
    /// The weight of each axis in the sum.
    pub terms: IndexMap<String, f64>,
    /// The least that the sum may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The most that the sum may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// What the sum must be, as in a mixture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<f64>,
}

/// An outline over two numeric axes, with 0.1% of slack for rounded coordinates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum RegionSpec {
    /// Everything within `radius` of `center`.
    Disc {
        /// A point on the two axes.
        #[cfg_attr(feature = "schema", schema(value_type = IndexMap<String, f64>))]
        center: NamedPoint,
        /// In the units of the axes.
        radius: f64,
    },
    /// The corners, in order around the outline.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<IndexMap<String, f64>>))]
    Polygon(Vec<NamedPoint>),
    /// A Polygon or MultiPolygon, holes included, alone or in a Feature or FeatureCollection.
    /// Easting or longitude comes first, whatever the order of the axes.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    Geojson(GeoJson),
}
