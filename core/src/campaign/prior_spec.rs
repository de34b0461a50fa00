//! A prior as users write it in JSON. It is packed while it is read, since it may be huge.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use uuid::Uuid;

use super::json::{Capped, for_each_item};
use super::prior::{size_limit, unless_empty};
use super::prior_axis::{AxisBuilder, PriorAxis};
use super::prior_outcomes::OUTCOME;
use super::refusal::require;
use super::settings::check_name;
use super::{Fault, PriorTable, Refusal, limits};
use crate::domain::{Coordinate, MAX_AXES, NamedPoint};
use crate::model::Layout;
use crate::value::{self, Written};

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
    /// The outcome that it is of. Of a source with several, only that one is taken.
    outcome: Option<String>,
}

/// Where a prior's values come from.
#[derive(Debug)]
pub enum PriorSource {
    /// They were sent.
    Table(Box<PriorTable>),
    /// They are this campaign's, or those of one of its outcomes.
    Campaign(Uuid, Option<String>),
}

impl PriorSpec {
    /// The same prior, of this `outcome` whatever it said.
    pub(super) fn of_outcome(self, outcome: &str) -> Self {
        Self {
            outcome: Some(outcome.to_owned()),
            ..self
        }
    }

    /// Its name and its source.
    pub fn into_source(self) -> Result<(Option<String>, PriorSource), Refusal> {
        let outcome = self.outcome.as_deref();
        check_name("/outcome", outcome)?;
        let source = match (self.points, self.grid, self.campaign) {
            (Some(points), None, None) => PriorSource::Table(points.0?.of_outcome(outcome)?.into()),
            (None, Some(grid), None) => {
                PriorSource::Table(grid.into_table()?.of_outcome(outcome)?.into())
            }
            (None, None, Some(id)) => PriorSource::Campaign(id, self.outcome),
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
    value: Option<Written>,
    /// In place of `value`, those of several outcomes by name.
    #[cfg_attr(feature = "schema", schema(value_type = Option<HashMap<String, Written>>))]
    values: Option<IndexMap<String, Option<Written>>>,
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
        let mut gathered = Gathered::default();
        let within_limit = for_each_item(deserializer, limits::PRIOR_CELLS, |source| {
            gathered.add(source)
        })?;
        Ok(Self(within_limit.and_then(|()| gathered.finish())))
    }
}

/// The columns of a prior's points so far, with a row for each value.
#[derive(Default)]
struct Gathered {
    axes: Vec<AxisBuilder>,
    outcomes: Option<AxisBuilder>,
    values: Vec<value::Value>,
    sds: Vec<Option<f64>>,
}

impl Gathered {
    fn add(&mut self, source: SourcePoint) -> Result<(), String> {
        if self.axes.is_empty() {
            self.axes.extend(
                source
                    .point
                    .keys()
                    .take(MAX_AXES + 1)
                    .map(|name| AxisBuilder::new(name)),
            );
            self.outcomes = source.values.as_ref().map(|_| AxisBuilder::new(OUTCOME));
        }
        let is_known = |name: &&String| self.axes.iter().any(|axis| axis.name() == *name);
        let missing = self
            .axes
            .iter()
            .find(|axis| !source.point.contains_key(axis.name()));
        if let Some(axis) = missing {
            return Err(format!("axis `{}` is missing", axis.name()));
        }
        if let Some(extra) = source.point.keys().find(|name| !is_known(name)) {
            return Err(format!("`{extra}` is not one of the first point's axes"));
        }
        let told = match (source.value, source.values, &mut self.outcomes) {
            (Some(value), None, None) => vec![value],
            (None, Some(named), Some(outcomes))
                if named.len() <= limits::OUTCOMES && source.sd.is_none() =>
            {
                let read = named
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, value?)));
                let (names, values): (Vec<_>, Vec<_>) = read.unzip();
                names
                    .into_iter()
                    .for_each(|name| outcomes.push(Coordinate::Label(name)));
                values
            }
            _ => {
                return Err(format!(
                    "every point needs a `value`, or else every point `values` of up to {} outcomes and no sd",
                    limits::OUTCOMES
                ));
            }
        };
        for value in told {
            for axis in &mut self.axes {
                axis.push(source.point[axis.name()].clone());
            }
            self.values.push(value.value());
            self.sds.push(source.sd);
        }
        Ok(())
    }

    fn finish(self) -> Result<PriorTable, Refusal> {
        let axes = self.axes.into_iter().map(AxisBuilder::finish).collect();
        let table = PriorTable {
            outcomes: self.outcomes.map(AxisBuilder::finish),
            sds: unless_empty(self.sds),
            ..PriorTable::of_values(Layout::Scattered, axes, &self.values)
        };
        let rule = format!("a prior may be of at most {} outcomes", limits::OUTCOMES);
        require(
            table.outcome_names().len() <= limits::OUTCOMES,
            "/points",
            &rule,
        )?;
        Ok(table)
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
        let values = Vec::from_iter(cells.iter().flatten().copied());
        Ok(PriorTable::of_values(Layout::Grid, axes, &values))
    }
}

/// Nested arrays, flattened.
#[derive(Debug, Default)]
struct Nested {
    /// The length of the arrays at each depth, once one has ended.
    shape: Vec<Option<usize>>,
    cells: Vec<Option<value::Value>>,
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
    fn cell<E: de::Error>(self, value: Option<value::Value>) -> Result<(), E> {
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
        formatter.write_str("an array, a number, a limit, true, false or null")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.cell(Some(value.into()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_bool<E: de::Error>(self, passed: bool) -> Result<(), E> {
        self.cell(Some(passed.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let written = Written::deserialize(de::value::StrDeserializer::<E>::new(text))?;
        self.cell(Some(written.value()))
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
