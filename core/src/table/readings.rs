//! A file as a tell: a filled work list, or any table of readings.

use super::axis_columns::{self, AxisColumn};
use super::formats::{self, Content};
use super::frame::{Frame, label};
use super::layout;
use super::number::Kind;
use super::roles;
use super::sheet::Row;
use super::sites::names_axes;
use super::{Column, KnownAxis, Options, TableError, Values, limits, names_of, own_column};

/// One coordinate of a reading.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// On a numeric axis.
    Number(f64),
    /// On a category.
    Label(String),
}

/// One row of readings. A row that is still to be filled in has no `value` and no `failed`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadingRow {
    /// Its number in the file, from 1. For a matrix, its place among the cells that hold a value.
    pub row: usize,
    /// The id of the suggestion that it answers, as written.
    pub suggestion: Option<String>,
    /// Its coordinates, in the order of the known axes.
    pub point: Option<Vec<Cell>>,
    /// The reading, which is finite.
    pub value: Option<f64>,
    /// The reading's own noise.
    pub sd: Option<f64>,
    /// Why there is no reading, in lower case.
    pub failed: Option<String>,
    /// When it was measured, as written.
    pub measured_at: Option<String>,
}

/// Reads the rows of a tell to a campaign with the `known` axes.
pub fn read_readings(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Vec<ReadingRow>, TableError> {
    let sheets = match formats::read(bytes, options)? {
        Content::Grid(grid) => return from_values(&grid.into_values(known, options)?),
        Content::Sheets(sheets) => sheets,
    };
    // Found by its names, a header keeps every row below it, however it was filled in.
    let suggestion = own_column("suggestion", &names_of(known));
    let is_header = |row: Row| {
        names_axes(row, known)
            || row.width() > 1 && (0..row.width()).any(|index| row.calls(index, &suggestion))
    };
    let blocks = layout::choose_blocks_under(&sheets, options, is_header)?
        .map_or_else(|| layout::choose_blocks(&sheets, options), Ok)?;
    let mut readings = Vec::new();
    for block in &blocks {
        if let Some(grid) = layout::as_grid(block, known, options)? {
            readings.extend(from_values(&grid.into_values(known, options)?)?);
        } else {
            let frame = Frame::new(block, options)?;
            limits::SITES.check(frame.rows.len())?;
            let columns = Columns::of(&frame, known, options)?;
            for &row in &frame.rows {
                readings.push(columns.read(&frame, row, options)?);
            }
        }
        limits::SITES.check(readings.len())?;
    }
    Ok(readings)
}

fn from_values(values: &Values) -> Result<Vec<ReadingRow>, TableError> {
    limits::SITES.check(values.values.len())?;
    let reading = |(place, &value): (usize, &f64)| {
        let point = values.axes.iter().map(|(_, column)| match column {
            Column::Numbers(numbers) => Cell::Number(numbers[place]),
            Column::Labels(labels) => Cell::Label(labels[place].clone()),
        });
        ReadingRow {
            row: place + 1,
            point: Some(point.collect()),
            value: Some(value),
            ..ReadingRow::default()
        }
    };
    Ok(values.values.iter().enumerate().map(reading).collect())
}

/// Where a table keeps each part of a reading.
struct Columns {
    axes: Vec<AxisColumn>,
    suggestion: Option<usize>,
    value: Option<usize>,
    sd: Option<usize>,
    failed: Option<usize>,
    measured_at: Option<usize>,
}

impl Columns {
    fn of(frame: &Frame, known: &[KnownAxis], options: &Options) -> Result<Self, TableError> {
        let own = |name: &str| frame.named("value", &own_column(name, &names_of(known)));
        let (suggestion, sd, failed, measured_at) = (
            own("suggestion")?,
            own("sd")?,
            own("failed")?,
            own("measured_at")?,
        );
        let given = options.value.as_ref().map_or_else(
            || own("value"),
            |wanted| frame.find("value", wanted).map(Some),
        )?;
        let names_no_axis = options.axes.is_none()
            && known
                .iter()
                .all(|axis| frame.named("axes", &axis.name) == Ok(None));
        let axes = match suggestion {
            Some(_) if names_no_axis => Vec::new(),
            _ => axis_columns::named_axes(frame, known, options, given)?.unwrap_or_default(),
        };
        let ours = [
            suggestion,
            sd,
            failed,
            measured_at,
            own("predicted_mean")?,
            own("predicted_sd")?,
        ];
        let taken: Vec<usize> = axes
            .iter()
            .map(|axis| axis.index)
            .chain(ours.into_iter().flatten())
            .collect();
        let value = match given {
            None if failed.is_some() && frame.columns.iter().all(|index| taken.contains(index)) => {
                None
            }
            None => Some(roles::evident_value(frame, &taken)?),
            given => given,
        };
        Ok(Self {
            axes,
            suggestion,
            value,
            sd,
            failed,
            measured_at,
        })
    }

    fn read(&self, frame: &Frame, row: Row, options: &Options) -> Result<ReadingRow, TableError> {
        let filled = |column: Option<usize>| column.filter(|&index| row.kind(index) != Kind::Empty);
        let stated = |column: Option<usize>| {
            filled(column).filter(|&index| row.kind(index) != Kind::Missing)
        };
        let text = |column: Option<usize>| stated(column).map(|index| row.text(index).to_owned());
        let (suggestion, failed) = (
            text(self.suggestion),
            text(self.failed).map(|reason| reason.to_lowercase()),
        );
        let value = match filled(self.value) {
            Some(index) if frame.numbers.is_filler(row, index, options) || failed.is_some() && stated(Some(index)).is_none() => None,
            Some(index) => Some(frame.numbers.number(row, index, "Leave it empty, and write retry or unreachable under failed if there is no reading")?),
            None => None,
        };
        let sd = stated(self.sd)
            .map(|index| {
                frame
                    .numbers
                    .number(row, index, "Leave the sd empty if it is not known")
            })
            .transpose()?;
        let has_coordinates = self
            .axes
            .iter()
            .any(|axis| row.kind(axis.index) != Kind::Empty);
        let is_blank = value.is_none() && failed.is_none();
        let point = match has_coordinates {
            true if is_blank => self.point(frame, row).ok(),
            true => Some(self.point(frame, row)?),
            false if suggestion.is_some() || is_blank => None,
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
            sd,
            failed,
            measured_at: text(self.measured_at),
        })
    }

    fn point(&self, frame: &Frame, row: Row) -> Result<Vec<Cell>, TableError> {
        let cell = |axis: &AxisColumn| match axis.is_category {
            true => label(row, axis.index).map(Cell::Label),
            false => frame.coordinate(row, axis.index).map(Cell::Number),
        };
        self.axes.iter().map(cell).collect()
    }
}
