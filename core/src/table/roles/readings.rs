//! A file as a tell: a filled work list, or any table of readings.

use indexmap::IndexMap;

use super::axis_columns::{self, AxisColumn, Form};
use super::frame::Frame;
use super::metadata::Metadata;
use super::outputs::{self, OutputColumns, OutputList};
use super::{evident, grid};
use crate::domain::Coordinate;
use crate::table::cells::column::{KnownAxis, names_of};
use crate::table::cells::grid::Grid;
use crate::table::cells::names::own_column;
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::cells::well::Plate;
use crate::table::cells::{Content, filler, time};
use crate::table::error::{Place, TableError};
use crate::table::layout::{self, Block};
use crate::table::limits;
use crate::table::options::{Dates, Options};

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
/// What our table of observations has besides.
const OBSERVATION_COLUMNS: [&str; 3] = ["recorded_at", "expected", "suspect"];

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
    pub value: Option<f64>,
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
        self.numbers().next().is_none() && self.failed.is_none()
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let outputs = self.outputs.iter().flat_map(IndexMap::values).flatten();
        self.value.into_iter().chain(outputs.copied())
    }
}

/// Rows, each with the places of its numbers where they have any.
type Placed = Vec<(ReadingRow, Vec<Place>)>;

pub fn readings(
    content: Content,
    known: &[KnownAxis],
    labels: &[String],
    outputs: &[OutputList],
    options: &Options,
) -> Result<Vec<ReadingRow>, TableError> {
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
    let (values, places): (Vec<_>, Vec<_>) = readings
        .iter()
        .flat_map(|(row, places)| row.numbers().zip((0..).map(|at| places.get(at).copied())))
        .unzip();
    filler::check(&values, &places, options)?;
    Ok(readings.into_iter().map(|(row, _)| row).collect())
}

fn read_grid(grid: Grid, known: &[KnownAxis], options: &Options) -> Result<Placed, TableError> {
    let read = grid::values(grid, known, options)?;
    limits::SITES.check(read.values.len())?;
    let reading = |(cell, &place): (usize, &Option<Place>)| {
        let reading = ReadingRow {
            row: place.map_or(cell + 1, |place| place.row as usize),
            point: Some(
                read.axes
                    .iter()
                    .map(|(_, column)| column.get(cell))
                    .collect(),
            ),
            value: Some(read.values[cell]),
            ..ReadingRow::default()
        };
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
        let is_found = reading.numbers().next().is_some();
        if let Some(index) = stated(row, columns.measured_at).filter(|_| is_found) {
            dated.push(readings.len());
            times.push((row.calculated(index)?, row.place(index)));
        }
        let places = match reading.outputs {
            Some(_) => columns.outputs.places(row),
            None => Vec::from_iter(columns.value.map(|index| row.place(index))),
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

/// The column, if the row says something there.
fn stated(row: Row, column: Option<usize>) -> Option<usize> {
    column.filter(|&index| !matches!(row.kind(index), Kind::Empty | Kind::Missing))
}

/// Where a table keeps each part of a reading.
struct Columns {
    axes: Vec<AxisColumn>,
    /// The column that names each well once more, and the axes that it must agree with.
    wells: Option<(usize, Plate)>,
    suggestion: Option<usize>,
    value: Option<usize>,
    outputs: OutputColumns,
    sd: Option<usize>,
    failed: Option<usize>,
    measured_at: Option<usize>,
    metadata: Metadata,
}

impl Columns {
    fn of(
        frame: &Frame,
        known: &[KnownAxis],
        labels: &[String],
        lists: &[OutputList],
        options: &Options,
    ) -> Result<Self, TableError> {
        let own = |name: &str| frame.own(name, known);
        let given = options.value.as_ref().map_or_else(
            || own("value"),
            |wanted| frame.find("value", wanted).map(Some),
        )?;
        let (suggestion, failed) = (own("suggestion")?, own("failed")?);
        let is_listing = own("observation")?.is_some();
        let written = ANSWER_COLUMNS
            .into_iter()
            .chain(OBSERVATION_COLUMNS.into_iter().filter(|_| is_listing));
        let written = written.chain(labels.iter().map(String::as_str));
        let mut taken: Vec<usize> = written
            .filter_map(|name| own(name).ok().flatten())
            .collect();

        let wells = Plate::for_reading(known).and_then(|plate| Some((frame.wells()?, plate)));
        let names_no_axis = options.axes.is_none()
            && wells.is_none()
            && known
                .iter()
                .all(|axis| frame.named("axes", &axis.name) == Ok(None));
        let axes = match suggestion {
            Some(_) if names_no_axis => Vec::new(),
            _ => {
                let not_axes = [given, suggestion].into_iter().flatten();
                axis_columns::named_axes(frame, known, options, &not_axes.collect::<Vec<_>>())?
                    .unwrap_or_default()
            }
        };
        taken.extend(
            axes.iter()
                .map(|axis| axis.index)
                .chain(wells.map(|(index, _)| index)),
        );
        let outputs = OutputColumns::of(frame, lists, &taken)?;
        taken.extend(outputs.indices());
        let value = match given {
            Some(index) if outputs.indices().any(|output| output == index) => {
                let problem = "value= names a column of outputs, which are read without it";
                return Err(TableError::invalid(problem));
            }
            None if outputs.indices().next().is_some() => None,
            None if failed.is_some() && frame.candidates().all(|index| taken.contains(&index)) => {
                None
            }
            // A spare column of a calibration is as likely an output as a discrepancy.
            None if let Some(problem) = outputs::unnamed(lists) => {
                let spare = frame.candidates().filter(|index| !taken.contains(index));
                return Err(frame.ask(&problem, "value", &spare.collect::<Vec<_>>()));
            }
            None => Some(evident::value(frame, &taken)?),
            given => given,
        };
        let (measured_at, as_note) = match options.dates {
            Some(Dates::Text) => (None, own("measured_at")?),
            _ => (own("measured_at")?, None),
        };
        let is_row_count =
            |index| frame.name(index).is_empty() && frame.candidates().all(|other| other != index);
        let is_further = |&index: &usize| {
            !taken.contains(&index) && value != Some(index) && !is_row_count(index)
        };
        let further = frame
            .columns
            .iter()
            .copied()
            .filter(is_further)
            .chain(as_note);
        Ok(Self {
            metadata: Metadata::new(frame, own("metadata")?, further)?,
            sd: own("sd")?,
            axes,
            wells,
            suggestion,
            value,
            outputs,
            failed,
            measured_at,
        })
    }

    /// All of a row but its time, which takes the whole column to read.
    fn read(&self, frame: &Frame, row: Row) -> Result<ReadingRow, TableError> {
        let text = |column| {
            stated(row, column)
                .map(|index| row.calculated(index))
                .transpose()
        };
        let (suggestion, failed) = (
            text(self.suggestion)?.map(str::to_owned),
            text(self.failed)?.map(str::to_lowercase),
        );
        let advice =
            "Leave it empty, and write retry or unreachable under failed if there is no reading";
        let outputs = self.outputs.read(frame, row, failed.is_some())?;
        // Beside outputs a value is their discrepancy, as in our own table, and is worked out anew.
        let value = match self
            .value
            .filter(|_| outputs.is_none())
            .filter(|_| failed.is_none() || stated(row, self.value).is_some())
        {
            Some(index) => frame.numbers.reading(row, index, advice)?,
            None => None,
        };
        if value.is_none() && outputs.is_none() && failed.is_none() {
            return Ok(ReadingRow {
                row: row.number(),
                ..ReadingRow::default()
            });
        }
        let sd = match stated(row, self.sd) {
            Some(index) => {
                frame
                    .numbers
                    .reading(row, index, "Leave the sd empty if it is not known")?
            }
            None => None,
        };
        let mut places = self
            .axes
            .iter()
            .map(|axis| axis.index)
            .chain(self.wells.map(|(index, _)| index));
        let point = match places.any(|index| row.kind(index) != Kind::Empty) {
            true => Some(self.point(frame, row)?),
            false if suggestion.is_some() => None,
            false => {
                return Err(
                    TableError::invalid("a reading needs a suggestion or coordinates")
                        .in_row(row.number()),
                );
            }
        };
        Ok(ReadingRow {
            row: row.number(),
            suggestion,
            point,
            value,
            outputs,
            sd,
            failed,
            measured_at: None,
            metadata: self.metadata.of(frame, row),
        })
    }

    fn point(&self, frame: &Frame, row: Row) -> Result<Vec<Coordinate>, TableError> {
        let coordinate = |(place, axis): (usize, &AxisColumn)| {
            let wells = self
                .wells
                .filter(|&(index, _)| row.kind(index) != Kind::Empty);
            let part = wells.and_then(|(index, Plate(plate))| {
                Some((index, plate.iter().position(|&other| other == place)?))
            });
            let Some((index, part)) = part else {
                return axis.coordinate(frame, row);
            };
            let named = AxisColumn {
                index,
                name: String::new(),
                form: Form::Well(part),
            }
            .coordinate(frame, row)?;
            if row.kind(axis.index) != Kind::Empty && axis.coordinate(frame, row)? != named {
                let message = format!(
                    "well {} is not in {} {}. Mend one, or leave it empty",
                    row.text(index),
                    axis.name,
                    row.text(axis.index)
                );
                return Err(row.fault(index, message));
            }
            Ok(named)
        };
        self.axes.iter().enumerate().map(coordinate).collect()
    }
}
