//! A prior as users write it in JSON. It is packed while it is read, since it may be huge.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use uuid::Uuid;

use super::json::{Capped, for_each_item};
use super::prior::size_limit;
use super::prior_axis::{AxisBuilder, PriorAxis};
use super::{Fault, PriorTable, Refusal, limits};
use crate::domain::{Coordinate, MAX_AXES, NamedPoint};
use crate::model::Layout;

/// A prior: exactly one of `points`, `grid` and `campaign`.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PriorSpec {
    /// A name for people.
    name: Option<String>,
    /// Readings from a similar sample.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<SourcePoint>>))]
    points: Option<SourcePoints>,
    /// A map of a similar sample.
    grid: Option<GridSpec>,
    /// Another campaign, whose fitted surface is frozen as it is now.
    campaign: Option<Uuid>,
}

/// Where a prior's values come from.
#[derive(Debug)]
pub enum PriorSource {
    /// They were sent.
    Table(PriorTable),
    /// They are this campaign's surface.
    Campaign(Uuid),
}

impl PriorSpec {
    /// Its name and its source.
    pub fn into_source(self) -> Result<(Option<String>, PriorSource), Refusal> {
        let source = match (self.points, self.grid, self.campaign) {
            (Some(points), None, None) => PriorSource::Table(points.0?),
            (None, Some(grid), None) => PriorSource::Table(grid.into_table()?),
            (None, None, Some(id)) => PriorSource::Campaign(id),
            _ => {
                return Err(Refusal::invalid(
                    "",
                    "a prior takes one of points, grid and campaign",
                ));
            }
        };
        Ok((self.name, source))
    }
}

/// One reading of a prior.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
struct SourcePoint {
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    point: NamedPoint,
    value: f64,
    /// This reading's own noise.
    sd: Option<f64>,
    /// Accepted so that old tells can be sent as they are, and not kept.
    #[serde(rename = "measured_at")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<String>))]
    _measured_at: Option<IgnoredAny>,
    /// Likewise.
    #[serde(rename = "metadata")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<Value>))]
    _metadata: Option<IgnoredAny>,
}

#[derive(Debug)]
struct SourcePoints(Result<PriorTable, Refusal>);

impl<'de> Deserialize<'de> for SourcePoints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut axes, mut values, mut sds) = (Vec::new(), Vec::new(), Vec::new());
        let within_limit = for_each_item(
            deserializer,
            limits::PRIOR_CELLS,
            |mut source: SourcePoint| {
                if values.is_empty() {
                    axes.extend(
                        source
                            .point
                            .keys()
                            .take(MAX_AXES + 1)
                            .map(|name| AxisBuilder::new(name)),
                    );
                }
                for axis in &mut axes {
                    let coordinate = source.point.swap_remove(axis.name());
                    axis.push(
                        coordinate.ok_or_else(|| format!("axis `{}` is missing", axis.name()))?,
                    );
                }
                if let Some(extra) = source.point.keys().next() {
                    return Err(format!("`{extra}` is not one of the first point's axes"));
                }
                values.push(source.value);
                sds.push(source.sd);
                Ok(())
            },
        )?;
        if sds.iter().all(Option::is_none) {
            sds = Vec::new();
        }
        let axes = axes.into_iter().map(AxisBuilder::finish).collect();
        Ok(Self(within_limit.map(|()| PriorTable {
            layout: Layout::Scattered,
            axes,
            values,
            sds,
            variation: None,
        })))
    }
}

/// Values at every crossing of some axes.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
struct GridSpec {
    #[cfg_attr(feature = "schema", schema(value_type = Vec<GridAxis>))]
    axes: Capped<GridAxis, MAX_AXES>,
    /// Nested arrays, first axis outermost, with null where a value is missing.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<Value>))]
    values: Nested,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
struct GridAxis {
    name: String,
    #[cfg_attr(feature = "schema", schema(value_type = Vec<Coordinate>))]
    values: Capped<Coordinate, { limits::PRIOR_CELLS }>,
}

impl GridSpec {
    fn into_table(self) -> Result<PriorTable, Refusal> {
        if self.values.cells.len() > limits::PRIOR_CELLS {
            return Err(Refusal::new(Fault::TooLarge, size_limit()));
        }
        let given = self
            .axes
            .items()?
            .into_iter()
            .map(|axis| Ok((axis.name, axis.values.items()?)));
        let given = given.collect::<Result<Vec<_>, Refusal>>()?;
        let shape: Vec<_> = given.iter().map(|(_, values)| values.len()).collect();
        let found: Vec<_> = self.values.shape.iter().flatten().copied().collect();
        if found != shape {
            let detail =
                format!("the axes need values of shape {shape:?}, and they have {found:?}");
            return Err(Refusal::invalid("/grid/values", detail));
        }
        let cells = &self.values.cells;
        let filled = || (0..cells.len()).filter(|&cell| cells[cell].is_some());
        let mut axes = Vec::new();
        for (index, (name, values)) in given.into_iter().enumerate() {
            let levels = PriorAxis::of(&name, values.into_iter()).levels;
            if levels.len() != shape[index] {
                let pointer = format!("/grid/axes/{index}/values");
                return Err(Refusal::invalid(
                    &pointer,
                    format!("axis `{name}` repeats a value"),
                ));
            }
            let stride = shape[index + 1..].iter().product::<usize>();
            let rows = filled()
                .map(|cell| (cell / stride % levels.len()) as u32)
                .collect();
            axes.push(PriorAxis {
                name,
                levels,
                rows,
                letters: false,
            });
        }
        let values = cells.iter().flatten().copied().collect();
        Ok(PriorTable {
            layout: Layout::Grid,
            axes,
            values,
            sds: Vec::new(),
            variation: None,
        })
    }
}

/// Nested arrays, flattened.
#[derive(Debug, Default)]
struct Nested {
    /// The length of the arrays at each depth, once one has ended.
    shape: Vec<Option<usize>>,
    cells: Vec<Option<f64>>,
}

impl<'de> Deserialize<'de> for Nested {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut nested = Self::default();
        Level {
            nested: &mut nested,
            depth: 0,
        }
        .deserialize(deserializer)?;
        Ok(nested)
    }
}

/// Reads one array or number of a [`Nested`].
struct Level<'a> {
    nested: &'a mut Nested,
    depth: usize,
}

const RAGGED: &str = "arrays at one depth must have the same length, with numbers only innermost";

impl Level<'_> {
    fn cell<E: de::Error>(self, value: Option<f64>) -> Result<(), E> {
        if self.depth != self.nested.shape.len() {
            return Err(E::custom(RAGGED));
        }
        // One more than the limit shows that it was passed.
        if self.nested.cells.len() <= limits::PRIOR_CELLS {
            self.nested.cells.push(value);
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Level<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array, a number or null")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.cell(Some(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.cell(Some(value as f64))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.cell(Some(value as f64))
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.cell(None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { nested, depth } = self;
        if depth == nested.shape.len() {
            if !nested.cells.is_empty() {
                return Err(de::Error::custom(RAGGED));
            }
            nested.shape.push(None);
        }
        let mut length = 0;
        while items
            .next_element_seed(Level {
                nested,
                depth: depth + 1,
            })?
            .is_some()
        {
            length += 1;
        }
        if *nested.shape[depth].get_or_insert(length) != length {
            return Err(de::Error::custom(RAGGED));
        }
        Ok(())
    }
}
