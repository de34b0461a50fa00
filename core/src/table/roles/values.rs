//! A file as a prior: points, and a value at each.

use super::axis_columns;
use super::frame::Frame;
use super::points::{Values, append_axes, for_later_blocks};
use super::{evident, extent, grid};
use crate::table::cells::column::KnownAxis;
use crate::table::cells::names::same_name;
use crate::table::cells::number;
use crate::table::cells::{Content, filler};
use crate::table::error::TableError;
use crate::table::layout::{self, Block};
use crate::table::limits;
use crate::table::options::Options;

pub fn values(
    content: Content,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Values, TableError> {
    let values = match content {
        Content::Grid(grid) => grid::values(grid, known, options)?,
        Content::Sheets(sheets) => {
            let blocks = layout::choose_blocks(&sheets, options)?;
            let mut all = read_block(&blocks[0], known, options)?;
            let axes = for_later_blocks(known, &all.axes, all.lettered.as_deref());
            for block in &blocks[1..] {
                append(&mut all, read_block(block, &axes, options)?)?;
            }
            all
        }
    };
    if values.values.is_empty() {
        return Err(TableError::invalid(format!(
            "every cell of \"{}\" is empty or marked as missing",
            values.value_name
        )));
    }
    filler::check(&values.values, &values.places, options)?;
    if options.needs_positive {
        check_positive(&values)?;
    }
    extent::check_coordinates(&values.axes, known, options)?;
    Ok(values)
}

fn check_positive(read: &Values) -> Result<(), TableError> {
    let Some(first) = read.values.iter().position(|&value| value <= 0.0) else {
        return Ok(());
    };
    let point: Vec<_> = read
        .axes
        .iter()
        .map(|(name, column)| format!("{name} {}", column.get(first)))
        .collect();
    let value = number::spell(read.values[first]);
    let message = format!(
        "values must be positive when value_scale is log, and the one at {} is {value}",
        point.join(", ")
    );
    Err(TableError::invalid(message)
        .at(read.places[first])
        .offering([number::leave_out(&value)]))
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
    let given = options
        .value
        .as_ref()
        .map(|wanted| frame.find("value", wanted))
        .transpose()?;
    let axes = axis_columns::named_axes(&frame, known, options, given.as_slice())?;
    let taken: Vec<usize> = axes.iter().flatten().map(|axis| axis.index).collect();
    let value = given.map_or_else(|| evident::value(&frame, &taken), Ok)?;
    let axes = axes.map_or_else(|| evident::axes(&frame, value), Ok)?;

    let rows = std::mem::take(&mut frame.rows);
    let mut values = Vec::with_capacity(rows.len());
    for &row in &rows {
        if axis_columns::place_row(&axes, row)
            && let Some(number) = frame.numbers.value(row, value)?
        {
            values.push(number);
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
