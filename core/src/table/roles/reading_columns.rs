//! Where a table keeps each part of a reading, and how one of its rows is read.

use indexmap::IndexMap;

use super::axis_columns::{self, AxisColumn, Form};
use super::frame::Frame;
use super::metadata::Metadata;
use super::outputs::{self, OutputColumns, OutputList};
use super::readings::{ANSWER_COLUMNS, ReadingRow};
use super::{evident, outcomes};
use crate::domain::Coordinate;
use crate::table::cells::column::KnownAxis;
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::cells::well::Plate;
use crate::table::error::{Choice, TableError};
use crate::table::options::{Dates, Options, Takes, join_names};

/// What our table of observations has besides.
const OBSERVATION_COLUMNS: [&str; 4] = ["recorded_at", "checked_outcome", "expected", "suspect"];

/// The name under which a file's one value is told, if it can have just one.
pub fn sole_name(options: &Options) -> Option<&str> {
    match options.outcomes.len() {
        0 | 1 => Some(""),
        _ => Some(&options.sole_outcome()?.name),
    }
}

/// The column, if the row says something there.
pub fn stated(row: Row, column: Option<usize>) -> Option<usize> {
    column.filter(|&index| !matches!(row.kind(index), Kind::Empty | Kind::Missing))
}

/// Where a table keeps each part of a reading.
pub struct Columns {
    axes: Vec<AxisColumn>,
    /// The column that names each well once more, and the axes that it must agree with.
    wells: Option<(usize, Plate)>,
    suggestion: Option<usize>,
    /// By the name of their outcome, which is empty unless there are several.
    pub values: IndexMap<String, usize>,
    pub outputs: OutputColumns,
    sd: Option<usize>,
    failed: Option<usize>,
    pub measured_at: Option<usize>,
    metadata: Metadata,
}

impl Columns {
    pub fn of(
        frame: &Frame,
        known: &[KnownAxis],
        labels: &[String],
        lists: &[OutputList],
        options: &Options,
    ) -> Result<Self, TableError> {
        let own = |name: &str| frame.own(name, known);
        let mut values = named_values(frame, known, options)?;
        let (given, suggestion) = (values.values().next().copied(), own("suggestion")?);
        // A tester's own column may be called `failed`, and hold its results.
        let is_result = |index: usize| match given {
            Some(given) => given == index,
            None => {
                options.takes() == Takes::Trials
                    && frame.stated(index).next().is_some()
                    && frame.could_hold_trials(index)
            }
        };
        let (result, failed): (Vec<_>, Vec<_>) = own("failed")?
            .into_iter()
            .partition(|&index| is_result(index));
        let failed = failed.first().copied();
        let is_listing = own("observation")?.is_some();
        let written = ANSWER_COLUMNS
            .into_iter()
            .chain(OBSERVATION_COLUMNS.into_iter().filter(|_| is_listing));
        let written = written.chain(labels.iter().map(String::as_str));
        let mut taken: Vec<usize> = written
            .filter_map(|name| own(name).ok().flatten())
            .filter(|index| !result.contains(index))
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
                let not_axes = values.values().copied().chain(suggestion);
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
        taken.extend(outputs.indices().chain(values.values().copied()));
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
            None if sole_name(options).is_none() => return Err(outcomes::unnamed(options)),
            None => Some(evident::value(frame, &taken, options.takes())?),
            given => given,
        };
        match sole_name(options) {
            Some(name) => values.extend(value.map(|index| (name.to_owned(), index))),
            None => check_none_misspelt(frame, &values, &taken, options)?,
        }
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
            values,
            outputs,
            failed,
            measured_at,
        })
    }

    /// All of a row but its time, which takes the whole column to read.
    pub fn read(&self, frame: &Frame, row: Row) -> Result<ReadingRow, TableError> {
        let text = |column| {
            stated(row, column)
                .map(|index| row.calculated(index))
                .transpose()
        };
        let (suggestion, failed) = (
            text(self.suggestion)?.map(str::to_owned),
            text(self.failed)?.map(str::to_lowercase),
        );
        let advice = "Write a number, a limit such as <5, or pass or fail. Only if there is no reading, leave it empty and write retry or unreachable under failed";
        let mut found = ReadingRow {
            row: row.number(),
            outputs: self.outputs.read(frame, row, failed.is_some())?,
            failed,
            ..ReadingRow::default()
        };
        for (outcome, &index) in &self.values {
            // Beside outputs a value is their discrepancy, as in our own table, and is worked out anew.
            let is_read = found.outputs.is_none()
                && (found.failed.is_none() || stated(row, Some(index)).is_some());
            if is_read && let Some(value) = frame.numbers.answer(row, index, advice)? {
                found.set(outcome, value);
            }
        }
        if found.is_blank() {
            return Ok(found);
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
            suggestion,
            point,
            sd,
            metadata: self.metadata.of(frame, row),
            ..found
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

/// The columns of values that an option or a heading names, by outcome.
fn named_values(
    frame: &Frame,
    known: &[KnownAxis],
    options: &Options,
) -> Result<IndexMap<String, usize>, TableError> {
    let Some(name) = sole_name(options) else {
        if options.value.is_some() {
            return Err(outcomes::unnamed(options));
        }
        let named = options.wanted_outcomes().filter_map(|outcome| {
            let index = outcomes::column(frame, outcome).transpose()?;
            Some(index.map(|index| (outcome.name.clone(), index)))
        });
        return named.collect();
    };
    let by_outcome = || {
        options
            .sole_outcome()
            .map_or(Ok(None), |outcome| outcomes::column(frame, outcome))
    };
    let index = match &options.value {
        Some(wanted) => Some(frame.find("value", wanted)?),
        None => match (frame.own("value", known)?, by_outcome()?) {
            (Some(own), Some(named)) if own != named => {
                return Err(frame.ask(
                    "two columns could be the value; pick one with value=",
                    "value",
                    &[own, named],
                ));
            }
            (own, named) => own.or(named),
        },
    };
    Ok(index
        .map(|index| (name.to_owned(), index))
        .into_iter()
        .collect())
}

/// Refuses a spare column of values beside an outcome that has none, since it would be kept only as a note.
fn check_none_misspelt(
    frame: &Frame,
    values: &IndexMap<String, usize>,
    taken: &[usize],
    options: &Options,
) -> Result<(), TableError> {
    let lacking = options
        .wanted_outcomes()
        .find(|outcome| !values.contains_key(&outcome.name));
    let holds_values = |&index: &usize| {
        !taken.contains(&index) && (frame.is_numeric(index) || frame.holds_trial_words(index))
    };
    let Some((outcome, spare)) = lacking.zip(frame.candidates().find(holds_values)) else {
        return Ok(());
    };
    let problem = format!(
        "no column is called \"{}\", and this one is named after no outcome: {}. Rename it, or list the file's outcomes in outcome=",
        outcome.name,
        frame.describe(spare)
    );
    let as_named = Choice::new(
        "outcome",
        join_names(values.keys()),
        "Only these outcomes were measured, and the other columns are notes",
    );
    Err(TableError::invalid(problem).offering([as_named]))
}
