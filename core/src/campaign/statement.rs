//! What a tell says, read from JSON, a query or a table file.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::de;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

use super::finding::{HOW_TO_FAIL, WHAT_A_VALUE_IS};
use super::json::{self, Capped};
use super::{Definition, Finding, Labels, NamedValues, Notes, Refusal, limits, upload};
use crate::calibration::Outputs;
use crate::domain::{Axis, Coordinate, Domain, NamedPoint};
use crate::table::{self, Plate, ReadingRow};
use crate::value::Written;

/// One entry of a tell: a reading, or the news that there is none.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct TellEntry {
    /// The suggestion that this answers.
    pub suggestion: Option<Uuid>,
    /// Where it was measured. Needed without a suggestion, or if the stage landed elsewhere.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Object>))]
    pub point: Option<NamedPoint>,
    /// The reading. In a calibration, a squared distance from the data that you computed.
    #[serde(default, deserialize_with = "reading")]
    pub value: Option<Written>,
    /// In place of `value`, the readings of several outcomes by name. Some may be null or left out.
    #[cfg_attr(feature = "schema", schema(value_type = Option<HashMap<String, Written>>))]
    pub values: Option<IndexMap<String, Option<Written>>>,
    /// In place of `value`, what a calibration's simulator gave, by experiment.
    #[serde(default, deserialize_with = "outputs")]
    #[cfg_attr(feature = "schema", schema(value_type = Option<HashMap<String, Vec<f64>>>))]
    pub outputs: Option<Arc<Outputs>>,
    /// This reading's own noise, as a standard deviation.
    pub sd: Option<f64>,
    /// When it was measured, in ISO 8601.
    #[serde(default, deserialize_with = "time")]
    pub measured_at: Option<String>,
    /// Any JSON.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Value>))]
    pub metadata: Option<Box<RawValue>>,
    /// Why there is no reading.
    pub failed: Option<Failure>,
}

/// Several entries, of which all are stored or none.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Batch {
    /// The entries.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<TellEntry>))]
    observations: Capped<TellEntry, { limits::TOLD_AT_ONCE }>,
}

/// Why a suggestion gave no reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// The point may be offered again.
    Retry,
    /// The point is never offered again, and its neighbours less readily.
    Unreachable,
    /// An earlier failure was a mistake: the suggestion is open again.
    Undo,
}

/// Where in a request an entry stands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Whole,
    Query,
    Item(usize),
    Row(usize),
}

/// An entry whose fields make sense together.
#[derive(Debug)]
pub(super) enum Statement {
    Found {
        suggestion: Option<Uuid>,
        point: Option<NamedPoint>,
        finding: Finding,
        notes: Notes,
    },
    Failed {
        suggestion: Uuid,
        failure: Failure,
    },
}

/// All that one tell says.
#[derive(Debug)]
pub struct Statements {
    pub(super) entries: Vec<(Origin, Statement)>,
    /// For a file, how many of its rows were not filled in.
    pub(super) blank_rows: Option<usize>,
}

impl Statement {
    fn new(entry: TellEntry) -> Result<Self, Refusal> {
        let TellEntry {
            suggestion,
            point,
            value,
            values,
            outputs,
            sd,
            measured_at,
            metadata,
            failed,
        } = entry;
        let read = |(name, value): (String, Option<Written>)| Some((name, value?));
        let values: Option<NamedValues> =
            values.map(|all| all.into_iter().filter_map(read).collect());
        match (failed, suggestion) {
            (None, _) => Ok(Self::Found {
                suggestion,
                point,
                finding: Finding::new(value, values, sd, outputs)?,
                notes: Notes {
                    measured_at,
                    metadata,
                },
            }),
            _ if value.is_some()
                || outputs.is_some()
                || values.is_some_and(|read| !read.is_empty()) =>
            {
                Err(Refusal::invalid(
                    "/failed",
                    "send either value or failed, not both",
                ))
            }
            (Some(failure), Some(suggestion)) => Ok(Self::Failed {
                suggestion,
                failure,
            }),
            (Some(_), None) => Err(Refusal::invalid(
                "/suggestion",
                "name the suggestion that failed",
            )),
        }
    }

    pub fn suggestion(&self) -> Option<Uuid> {
        match *self {
            Self::Found { suggestion, .. } => suggestion,
            Self::Failed { suggestion, .. } => Some(suggestion),
        }
    }
}

impl Statements {
    /// The entry that a request's query makes.
    pub fn from_query(entry: TellEntry) -> Result<Self, Refusal> {
        Self::new([(Origin::Query, Ok(entry))], None)
    }

    fn new(
        entries: impl IntoIterator<Item = (Origin, Result<TellEntry, Refusal>)>,
        blank_rows: Option<usize>,
    ) -> Result<Self, Refusal> {
        let entries =
            entries
                .into_iter()
                .map(|(origin, entry)| match entry.and_then(Statement::new) {
                    Ok(statement) => Ok((origin, statement)),
                    Err(refusal) => Err(origin.blame(refusal)),
                });
        Ok(Self {
            entries: entries.collect::<Result<_, _>>()?,
            blank_rows,
        })
    }

    /// Reads one entry, or `{"observations": […]}`.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Shape {
            observations: Option<de::IgnoredAny>,
        }
        if !json::parse(bytes).is_ok_and(|shape: Shape| shape.observations.is_some()) {
            return Self::new([(Origin::Whole, json::parse(bytes))], None);
        }
        let entries = json::parse::<Batch>(bytes)?.observations.items()?;
        if entries.is_empty() {
            return Err(Refusal::invalid(
                "/observations",
                "send at least one observation",
            ));
        }
        Self::new(
            (0..).map(Origin::Item).zip(entries.into_iter().map(Ok)),
            None,
        )
    }

    /// Reads a work list, or any table of readings.
    pub fn from_table(
        bytes: &[u8],
        definition: &Definition,
        labels: &Labels,
        mut options: table::Options,
    ) -> Result<Self, Refusal> {
        options.outcomes = upload::known_outcomes(definition.settings());
        let (domain, outputs) = (definition.domain(), definition.output_lists());
        let known = upload::known_axes(domain.axes());
        let labels = labels.headings(Plate::of(&known).is_some(), &options.outcomes);
        let rows = table::read_readings(bytes, &known, &labels, &outputs, &options)?;
        let (filled, blank): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| !row.is_blank());
        if filled.len() > limits::TOLD_AT_ONCE {
            let detail = format!("a tell may hold at most {} rows", limits::TOLD_AT_ONCE);
            return Err(Refusal::too_large("", detail));
        }
        let entries = filled
            .into_iter()
            .map(|row| (Origin::Row(row.row), from_row(row, domain)));
        Self::new(entries, Some(blank.len()))
    }
}

fn from_row(row: ReadingRow, domain: &Domain) -> Result<TellEntry, Refusal> {
    let suggestion = row.suggestion.map(|id| {
        let unknown =
            |_| Refusal::invalid("/suggestion", format!("{id:?} is not a suggestion's id"));
        id.trim().parse().map_err(unknown)
    });
    let failed = row
        .failed
        .map(|word| match word.trim().to_lowercase().as_str() {
            "retry" => Ok(Failure::Retry),
            "unreachable" => Ok(Failure::Unreachable),
            _ => {
                let detail = format!("failed must be retry, unreachable or empty, and is {word:?}");
                Err(Refusal::invalid("/failed", detail))
            }
        });
    let name = |(axis, cell): (&Axis, _)| (axis.name().to_owned(), as_written(axis, cell));
    Ok(TellEntry {
        suggestion: suggestion.transpose()?,
        point: row
            .point
            .map(|cells| domain.axes().iter().zip(cells).map(name).collect()),
        value: row.value,
        values: (!row.values.is_empty()).then(|| {
            row.values
                .into_iter()
                .map(|(name, value)| (name, Some(value)))
                .collect()
        }),
        outputs: row.outputs.map(Arc::new),
        sd: row.sd,
        measured_at: row.measured_at,
        metadata: row
            .metadata
            .map(|text| json::parse(text.as_bytes()))
            .transpose()?,
        failed: failed.transpose()?,
    })
}

/// A label as we wrote it, if a spreadsheet has garbled it since.
fn as_written(axis: &Axis, cell: Coordinate) -> Coordinate {
    match (&cell, axis.labels()) {
        (Coordinate::Label(text), Some(labels)) if !text.is_ascii() && !labels.contains(text) => {
            let written = labels.iter().find(|label| table::is_garbled(text, label));
            written.cloned().map_or(cell, Coordinate::Label)
        }
        _ => cell,
    }
}

impl Origin {
    pub fn blame(self, refusal: Refusal) -> Refusal {
        match self {
            Self::Whole => refusal,
            Self::Query => match refusal.context.pointer.clone() {
                Some(pointer) => refusal.in_parameter(&pointer.trim_matches('/').replace('/', ".")),
                None => refusal,
            },
            Self::Item(index) => refusal.within(&format!("/observations/{index}")),
            Self::Row(row) => refusal.in_row(row),
        }
    }

    pub fn row(self) -> Option<usize> {
        match self {
            Self::Row(row) => Some(row),
            Self::Whole | Self::Query | Self::Item(_) => None,
        }
    }
}

/// Reads an optional value, and answers anything else by pointing to `failed`.
fn reading<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Written>, D::Error> {
    Option::deserialize(deserializer)
        .map_err(|_| de::Error::custom(format!("{WHAT_A_VALUE_IS}; {HOW_TO_FAIL}")))
}

/// Reads optional outputs, and answers a null or a text among them by pointing to `failed`.
fn outputs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arc<Outputs>>, D::Error> {
    Option::deserialize(deserializer).map_err(|_| {
        de::Error::custom(format!(
            "outputs must give each experiment a list of finite numbers; {HOW_TO_FAIL}"
        ))
    })
}

/// Reads an optional ISO 8601 time, and keeps it as it was written.
pub(super) fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let is_time = |text: &str| {
        text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::DateTime>().is_ok()
    };
    match Option::<String>::deserialize(deserializer)? {
        Some(text) if !is_time(&text) => Err(de::Error::custom(
            "expected a time such as 2030-01-31T09:30:00Z",
        )),
        time => Ok(time),
    }
}
