//! A file as a tell: a filled work list, or any table of readings.

use indexmap::IndexMap;

use super::frame::Frame;
use super::outputs::{self, OutputList};
use super::reading_columns::{Columns, sole_name, stated};
use super::{grid, outcomes};
use crate::domain::Coordinate;
use crate::table::cells::column::{KnownAxis, names_of};
use crate::table::cells::grid::Grid;
use crate::table::cells::names::own_column;
use crate::table::cells::sheet::Row;
use crate::table::cells::{Content, filler, time};
use crate::table::error::{Place, TableError};
use crate::table::layout::{self, Block};
use crate::table::limits;
use crate::table::options::Options;
use crate::value::{Value, Written};

/// The columns that have a meaning in a tell, apart from the axes.
pub const ANSWER_COLUMNS: [&str; 10] = [
    "suggestion",
    "value",
    "sd",
    "failed",
    "measured_at",
    "metadata",
    "observation",
    "retracted",
    "predicted_mean",
    "predicted_sd",
];

/// One row of readings. A row that is retracted, or still to be filled in, is blank.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadingRow {
    /// Its number in the file, from 1. For an array, its place among the cells that hold a value.
    pub row: usize,
    /// The id of the suggestion that it answers, as written.
    pub suggestion: Option<String>,
    /// Its coordinates, in the order of the known axes.
    pub point: Option<Vec<Coordinate>>,
    /// The reading, which is finite.
    pub value: Option<Written>,
    /// In place of `value`, the readings of some of several outcomes.
    pub values: IndexMap<String, Written>,
    /// In place of `value`, a simulator's outputs by experiment.
    pub outputs: Option<IndexMap<String, Vec<f64>>>,
    /// The reading's own noise.
    pub sd: Option<f64>,
    /// Why there is no reading, in lower case.
    pub failed: Option<String>,
    /// When it was measured, in ISO 8601.
    pub measured_at: Option<String>,
    /// Its `metadata` and any further columns, as JSON.
    pub metadata: Option<String>,
}

impl ReadingRow {
    /// Whether it says nothing: neither what was found, nor that nothing was.
    pub fn is_blank(&self) -> bool {
        self.found().next().is_none() && self.failed.is_none()
    }

    /// Each value, with the name of its outcome if there are several.
    fn found(&self) -> impl Iterator<Item = (&str, Value)> {
        let outputs = self.outputs.iter().flat_map(IndexMap::values).flatten();
        let unnamed = self
            .value
            .iter()
            .map(Written::value)
            .chain(outputs.map(|&output| output.into()));
        let named = self
            .values
            .iter()
            .map(|(name, value)| (name.as_str(), value.value()));
        unnamed.map(|value| ("", value)).chain(named)
    }

    /// Sets the reading of an `outcome`, whose name is empty unless there are several.
    pub(super) fn set(&mut self, outcome: &str, value: Written) {
        match outcome {
            "" => self.value = Some(value),
            name => drop(self.values.insert(name.to_owned(), value)),
        }
    }
}

/// Rows, each with the places of its numbers where they have any.
type Placed = Vec<(ReadingRow, Vec<Place>)>;

pub fn readings(
    mut content: Content,
    known: &[KnownAxis],
    labels: &[String],
    outputs: &[OutputList],
    options: &Options,
) -> Result<Vec<ReadingRow>, TableError> {
    outcomes::prepare(&mut content, options)?;
    let read_grid = |grid| match outputs::unnamed(outputs) {
        Some(problem) if options.layout.is_none() => Err(TableError::invalid(problem)),
        _ => read_grid(grid, known, options),
    };
    let mut readings = Vec::new();
    match content {
        Content::Grid(grid) => readings = read_grid(grid)?,
        Content::Sheets(sheets) => {
            // Found by its names, a header keeps every row below it, however it was filled in.
            let suggestion = own_column("suggestion", &names_of(known));
            let is_header = |row: Row| {
                layout::names_axes(row, known)
                    || row.width() > 1
                        && (0..row.width()).any(|index| row.calls(index, &suggestion))
            };
            let blocks = layout::choose_blocks_under(&sheets, options, is_header)?;
            for block in &blocks.map_or_else(|| layout::choose_blocks(&sheets, options), Ok)? {
                readings.extend(match layout::as_grid(block, known, options)? {
                    Some(grid) => read_grid(grid)?,
                    None => read_table(block, known, labels, outputs, options)?,
                });
                limits::SITES.check(readings.len())?;
            }
        }
    }
    let mut by_outcome: IndexMap<&str, (Vec<_>, Vec<_>)> = IndexMap::new();
    for (row, places) in &readings {
        for (at, (outcome, value)) in row.found().enumerate() {
            by_outcome
                .entry(outcome)
                .or_default()
                .extend([(value, places.get(at).copied())]);
        }
    }
    by_outcome
        .values()
        .try_for_each(|(values, places)| filler::check(values, places, options))?;
    Ok(readings.into_iter().map(|(row, _)| row).collect())
}

fn read_grid(grid: Grid, known: &[KnownAxis], options: &Options) -> Result<Placed, TableError> {
    let outcome = sole_name(options).ok_or_else(|| outcomes::unnamed(options))?;
    let read = grid::values(grid, known, options)?;
    limits::SITES.check(read.values.len())?;
    let reading = |(cell, &place): (usize, &Option<Place>)| {
        let mut reading = ReadingRow {
            row: place.map_or(cell + 1, |place| place.row as usize),
            point: Some(
                read.axes
                    .iter()
                    .map(|(_, column)| column.get(cell))
                    .collect(),
            ),
            ..ReadingRow::default()
        };
        reading.set(outcome, read.values[cell].into());
        (reading, Vec::from_iter(place))
    };
    Ok(read.places.iter().enumerate().map(reading).collect())
}

fn read_table(
    block: &Block,
    known: &[KnownAxis],
    labels: &[String],
    outputs: &[OutputList],
    options: &Options,
) -> Result<Placed, TableError> {
    let frame = Frame::new(block, known, options)?;
    frame.check_as_written(options)?;
    let columns = Columns::of(&frame, known, labels, outputs, options)?;
    let mut readings = Vec::new();
    let (mut dated, mut times) = (Vec::new(), Vec::new());
    for &row in &frame.rows {
        let reading = columns.read(&frame, row)?;
        let is_found = reading.found().next().is_some();
        if let Some(index) = stated(row, columns.measured_at).filter(|_| is_found) {
            dated.push(readings.len());
            times.push((row.calculated(index)?, row.place(index)));
        }
        let places = match reading.outputs {
            Some(_) => columns.outputs.places(row),
            None => reading
                .found()
                .map(|(outcome, _)| row.place(columns.values[outcome]))
                .collect(),
        };
        readings.push((reading, places));
    }
    for (reading, time) in dated.into_iter().zip(time::read(&times, options.dates)?) {
        readings[reading].0.measured_at = Some(time);
    }
    let left_out = |row: &Row| {
        (
            ReadingRow {
                row: row.number(),
                ..ReadingRow::default()
            },
            Vec::new(),
        )
    };
    readings.extend(frame.retracted.iter().map(left_out));
    Ok(readings)
}
