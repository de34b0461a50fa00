//! A table's samples: a column each, the rows that share a name, or the whole of it.

use indexmap::IndexMap;

use super::doubts::Doubts;
use super::parting::Parting;
use super::{Sample, Samples, names};
use crate::table::cells::column::KnownAxis;
use crate::table::cells::names::{is_among, same_name};
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::error::{TableError, excerpt};
use crate::table::layout::Block;
use crate::table::limits;
use crate::table::options::{Options, Takes};
use crate::table::roles::axis_columns::{self, AxisColumn};
use crate::table::roles::frame::Frame;
use crate::table::roles::vocabulary::is_position;
use crate::table::roles::{evident, extent, outcomes};

pub fn read(
    block: &Block,
    known: &[KnownAxis],
    options: &Options,
    parting: &Parting,
) -> Result<Samples, TableError> {
    let mut frame = Frame::new(block, known, options)?;
    let keys = parting.keys.iter().map(|key| frame.find("sample", key));
    let keys = keys.collect::<Result<Vec<_>, _>>()?;
    let given = outcomes::given_column(&mut frame, options)?;
    if given.is_some() && parting.is_wide() {
        let problem = match options.value {
            Some(_) => "value= picks one column, and sample= makes a sample of each: drop one",
            None => {
                "columns cannot be both outcomes and samples: give each sample its own rows, and name their column with sample="
            }
        };
        return Err(TableError::invalid(problem));
    }
    frame.columns.retain(|index| !keys.contains(index));
    let named = axis_columns::named_axes(&frame, known, options, given.as_slice())?;
    let are_guessed = named.is_none();
    let axes = named.map_or_else(|| evident_axes(&frame, given, parting), Ok)?;
    let mut taken: Vec<usize> = axes.iter().map(|axis| axis.index).collect();
    taken.dedup();
    if keys
        .iter()
        .any(|key| taken.contains(key) || given == Some(*key))
    {
        let problem = "the column that names the samples cannot also be an axis or the value";
        return Err(TableError::invalid(problem));
    }

    let doubts = Doubts {
        frame: &frame,
        parting,
        axes: &taken,
        keys: &keys,
        are_guessed,
    };
    let wide = match given {
        Some(_) => None,
        None => sample_columns(&frame, &doubts.results(), parting)?,
    };
    let is_wide = wide.is_some();
    let columns = match (wide, given) {
        (Some(columns), _) => columns,
        (None, Some(value)) => vec![value],
        (None, None) => {
            vec![evident::value(&frame, &taken, options.takes()).map_err(|why| doubts.widen(why))?]
        }
    };
    doubts.check_parted(&columns, is_wide)?;
    if !is_wide {
        doubts.check_axes(columns[0])?;
    }

    let cells = Cells {
        axes: &axes,
        keys: &keys,
        columns: &columns,
        is_wide,
    };
    let mut read = cells.read(frame)?;
    extent::apply(&mut read.axes, known, options)?;
    Ok(read)
}

/// The axes where nothing names them. Any column might name the samples or be one, so they must
/// be called as positions are, unless the table is too narrow for doubt.
fn evident_axes(
    frame: &Frame,
    value: Option<usize>,
    parting: &Parting,
) -> Result<Vec<AxisColumn>, TableError> {
    let all: Vec<usize> = frame.candidates().collect();
    let is_narrow = all.len() <= if frame.has_header() { 2 } else { 3 };
    if is_narrow && !parting.is_wide() {
        let value = value.map_or_else(|| evident::value(frame, &[], Takes::Numbers), Ok)?;
        return evident::axes(frame, value);
    }
    let wells = frame.wells();
    // A column called z is as often the value.
    let is_on_plane = |index: usize| {
        let name = frame.name(index);
        Some(index) != value
            && (is_position(name) && !is_among(name, &["z"]) || wells == Some(index))
    };
    let places: Vec<usize> = (0..all.len()).filter(|&at| is_on_plane(all[at])).collect();
    match places[..] {
        [0] => axis_columns::describe(frame, &all[..1], true),
        [first, second]
            if second == first + 1
                && !same_name(frame.name(all[first]), frame.name(all[second])) =>
        {
            axis_columns::describe(frame, &all[first..=second], true)
        }
        _ => Err(super::doubts::ask_for_axes(frame, value)),
    }
}

/// Those of `results` that are a sample each, if `sample=` or their names say so.
fn sample_columns(
    frame: &Frame,
    results: &[usize],
    parting: &Parting,
) -> Result<Option<Vec<usize>>, TableError> {
    let mut columns = results.to_vec();
    if let Some((first, last)) = parting.span {
        let span = frame.find("sample", first)?..=frame.find("sample", last)?;
        columns.retain(|index| span.contains(index));
    }
    if parting.is_wide() && columns.is_empty() {
        return Err(TableError::invalid(
            "sample= leaves no column of numbers beside the axes",
        ));
    }
    let are_evident = || names::longest_run(frame, results) == Some(results);
    Ok((parting.is_wide() || are_evident()).then_some(columns))
}

/// Where a table's samples lie.
struct Cells<'a> {
    axes: &'a [AxisColumn],
    /// The columns that name each row's sample.
    keys: &'a [usize],
    /// The columns of values.
    columns: &'a [usize],
    /// Whether their headings name samples, rather than a quantity.
    is_wide: bool,
}

impl Cells<'_> {
    fn read(&self, mut frame: Frame) -> Result<Samples, TableError> {
        let mut groups: IndexMap<Vec<&str>, Vec<Sample>> = IndexMap::new();
        let mut found = Vec::new();
        for row in std::mem::take(&mut frame.rows) {
            if !axis_columns::place_row(self.axes, row) {
                continue;
            }
            for (place, &column) in self.columns.iter().enumerate() {
                found.extend(
                    frame
                        .numbers
                        .value(row, column)?
                        .map(|value| (place, value)),
                );
            }
            if found.is_empty() {
                continue;
            }
            let group = groups.entry(self.key(row)?);
            let samples = group.or_insert_with(|| vec![Sample::default(); self.columns.len()]);
            for (place, value) in found.drain(..) {
                samples[place].sites.push(frame.rows.len() as u32);
                samples[place].values.push(value);
            }
            frame.rows.push(row);
            limits::SAMPLES.check(groups.len() * self.columns.len())?;
        }

        let mut samples = Vec::new();
        for (key, group) in groups {
            for (sample, &column) in group.into_iter().zip(self.columns) {
                let heading = self.is_wide.then(|| match frame.name(column) {
                    "" => format!("column {}", column + 1),
                    name => excerpt(name),
                });
                let words: Vec<_> = key
                    .iter()
                    .map(|word| excerpt(word))
                    .chain(heading)
                    .collect();
                let name = (!words.is_empty()).then(|| words.join(" "));
                samples.push(Sample { name, ..sample });
            }
        }
        let lettered = axis_columns::lettered(self.axes);
        let apart = self.axes.iter().map(|axis| axis.index);
        let apart: Vec<usize> = apart.chain(self.keys.iter().copied()).collect();
        let value_name = frame.name(self.columns[0]);
        Ok(Samples {
            is_grid: lettered.is_some() && self.axes.len() == 2 && frame.tells_rows_apart(&apart),
            lettered,
            axes: axis_columns::read(&frame, self.axes)?,
            samples,
            value_name: (!self.is_wide && !value_name.is_empty()).then(|| value_name.to_owned()),
        })
    }

    fn key<'a>(&self, row: Row<'a>) -> Result<Vec<&'a str>, TableError> {
        let word = |&index: &usize| match row.kind(index) {
            Kind::Empty => Err(row.fault(index, "the row has a value, and names no sample")),
            _ => row.calculated(index),
        };
        self.keys.iter().map(word).collect()
    }
}
