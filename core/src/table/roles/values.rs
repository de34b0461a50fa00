//! A file as a prior: points, and a value at each.

use super::axis_columns;
use super::frame::Frame;
use super::points::{Values, append_axes, for_later_blocks};
use super::{evident, extent, grid, outcomes, sites};
use crate::table::ByOutcome;
use crate::table::cells::column::KnownAxis;
use crate::table::cells::names::same_name;
use crate::table::cells::sheet::Sheet;
use crate::table::cells::{Content, filler};
use crate::table::error::TableError;
use crate::table::layout::{self, Block};
use crate::table::limits;
use crate::table::options::Options;

pub fn values(
    mut content: Content,
    known: &[KnownAxis],
    options: &Options,
) -> Result<ByOutcome<Values>, TableError> {
    outcomes::prepare(&mut content, options)?;
    let parts = outcomes::split(&content, options)?;
    let mut read = Vec::new();
    match content {
        Content::Grid(grid) => read.push(grid::values(grid, known, &parts[0].1)?),
        Content::Sheets(sheets) => {
            let mut axes = known.to_vec();
            for (_, options) in &parts {
                let values = read_sheets(&sheets, &axes, options)?;
                if !values.values.is_empty() {
                    axes = for_later_blocks(&axes, &values.axes, values.lettered.as_deref());
                }
                read.push(values);
            }
        }
    }
    if read.iter().all(|part| part.values.is_empty()) {
        return Err(TableError::invalid(format!(
            "every cell of \"{}\" is empty or marked as missing",
            read[0].value_name
        )));
    }
    let filled = parts
        .into_iter()
        .zip(read)
        .filter(|(_, part)| !part.values.is_empty());
    filled
        .map(|((name, options), part)| check(&part, known, &options).map(|()| (name, part)))
        .collect()
}

fn read_sheets(
    sheets: &[Sheet],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Values, TableError> {
    // Trials of categories have no number to be found by, as a list of such sites has none.
    let blocks = match options.takes().admits_trials() && !known.is_empty() {
        true => sites::find_blocks(sheets, known, options)?,
        false => layout::choose_blocks(sheets, options)?,
    };
    let mut all = read_block(&blocks[0], known, options)?;
    let axes = for_later_blocks(known, &all.axes, all.lettered.as_deref());
    for block in &blocks[1..] {
        append(&mut all, read_block(block, &axes, options)?)?;
    }
    Ok(all)
}

fn check(read: &Values, known: &[KnownAxis], options: &Options) -> Result<(), TableError> {
    filler::check(&read.values, &read.places, options)?;
    if let Some((first, rule)) = outcomes::misfit(&read.values, options.takes()) {
        let point = Vec::from_iter(
            read.axes
                .iter()
                .map(|(name, column)| format!("{name} {}", column.get(first))),
        );
        let value = read.values[first];
        let problem = format!("{rule}, and the one at {} is {value}", point.join(", "));
        return Err(outcomes::refuse(problem, value).at(read.places[first]));
    }
    extent::check_coordinates(&read.axes, known, options)
}

fn append(all: &mut Values, more: Values) -> Result<(), TableError> {
    if more.value_name != "value" && !same_name(&more.value_name, &all.value_name) {
        let names = format!("\"{}\" and \"{}\"", all.value_name, more.value_name);
        return Err(TableError::invalid(format!(
            "block=all would mix the values {names}; pick one block"
        )));
    }
    append_axes(&mut all.axes, more.axes);
    all.values.extend(more.values);
    all.places.extend(more.places);
    all.skipped += more.skipped;
    all.is_grid = false;
    limits::VALUES.check(all.values.len())
}

fn read_block(block: &Block, known: &[KnownAxis], options: &Options) -> Result<Values, TableError> {
    if let Some(grid) = layout::as_grid(block, known, options)? {
        return grid::values(grid, known, options);
    }
    let mut frame = Frame::new(block, known, options)?;
    limits::VALUES.check(frame.rows.len())?;
    let given = outcomes::given_column(&mut frame, options)?;
    let axes = axis_columns::named_axes(&frame, known, options, given.as_slice())?;
    let taken: Vec<usize> = axes.iter().flatten().map(|axis| axis.index).collect();
    let value = given.map_or_else(|| evident::value(&frame, &taken, options.takes()), Ok)?;
    let axes = axes.map_or_else(|| evident::axes(&frame, value), Ok)?;

    let rows = std::mem::take(&mut frame.rows);
    let mut values = Vec::with_capacity(rows.len());
    for &row in &rows {
        if axis_columns::place_row(&axes, row)
            && let Some(read) = frame.numbers.value(row, value)?
        {
            values.push(read);
            frame.rows.push(row);
        }
    }
    let lettered = axis_columns::lettered(&axes);
    let indices: Vec<usize> = axes.iter().map(|axis| axis.index).collect();
    let is_grid = lettered.is_some() && axes.len() == 2 && frame.tells_rows_apart(&indices);
    let mut axes = axis_columns::read(&frame, &axes)?;
    extent::apply(&mut axes, known, options)?;
    Ok(Values {
        axes,
        lettered,
        value_name: Some(frame.name(value))
            .filter(|name| !name.is_empty())
            .unwrap_or("value")
            .to_owned(),
        places: frame
            .rows
            .iter()
            .map(|row| Some(row.place(value)))
            .collect(),
        skipped: rows.len() - values.len() + frame.retracted.len(),
        values,
        is_grid,
        columns: frame.headings(),
    })
}
