//! Matrices, with or without their coordinates along the top and side.

use std::ops::Range;

use super::Block;
use crate::table::decimal::NumberReader;
use crate::table::frame::label;
use crate::table::grid::{Grid, indices};
use crate::table::number::Kind;
use crate::table::options::Layout;
use crate::table::sheet::Row;
use crate::table::{Column, Options, TableError, limits};

/// Every cell is a value, and its indices from 0 are its coordinates.
pub(super) fn plain(block: &Block, options: &Options) -> Result<Grid, TableError> {
    let (columns, numbers) = (block.columns(), NumberReader::new(block, options));
    limits::VALUES.check(block.rows().count().saturating_mul(columns.len()))?;
    // Where cells are left empty, an empty row is a row of them. Elsewhere it is only spacing.
    let has_holes = block
        .rows()
        .any(|row| row.width() - row.count(Kind::Empty) < columns.len());
    let mut values = Vec::new();
    for row in block.rows() {
        let empty_rows = if has_holes && !values.is_empty() {
            row.gap()
        } else {
            0
        };
        limits::VALUES.check(values.len() + (empty_rows + 1) * columns.len())?;
        values.resize(values.len() + empty_rows * columns.len(), f64::NAN);
        read_row(row, columns.clone(), &numbers, &mut values)?;
    }
    let rows = indices(values.len() / columns.len().max(1));
    let axes = match columns.len() {
        1 => vec![("index".to_owned(), rows)],
        count => vec![
            ("row".to_owned(), rows),
            ("column".to_owned(), indices(count)),
        ],
    };
    Ok(Grid { axes, values })
}

/// The first row and first column are coordinates. A corner such as `y\x` names them.
pub(super) fn labelled(block: &Block, options: &Options) -> Result<Grid, TableError> {
    let (columns, numbers) = (block.columns(), NumberReader::new(block, options));
    let mut rows = block.rows();
    let top = block
        .header
        .or_else(|| rows.next())
        .filter(|_| columns.len() > 1);
    let top =
        top.ok_or_else(|| TableError::invalid("a labelled matrix needs two columns or more"))?;
    let (corner, inner) = (columns.start, columns.start + 1..columns.end);
    limits::VALUES.check(rows.clone().count() * inner.len())?;
    let lacks_corner = top.is_shorter_than(columns.end) && top.kind(corner) == Kind::Number;
    let across = levels(
        inner
            .clone()
            .map(|index| (top, index - usize::from(lacks_corner))),
        &numbers,
    )?;
    let down = levels(rows.clone().map(|row| (row, corner)), &numbers)?;
    let mut values = Vec::new();
    for row in rows {
        read_row(row, inner.clone(), &numbers, &mut values)?;
    }
    let names = top
        .text(corner)
        .split_once('\\')
        .map(|(down, across)| (down.trim(), across.trim()));
    let names =
        names.filter(|(down, across)| !down.is_empty() && !across.is_empty() && down != across);
    let (down_name, across_name) = names.unwrap_or(("row", "column"));
    Ok(Grid {
        axes: vec![
            (down_name.to_owned(), down),
            (across_name.to_owned(), across),
        ],
        values,
    })
}

fn levels<'a>(
    cells: impl Iterator<Item = (Row<'a>, usize)> + Clone,
    numbers: &NumberReader,
) -> Result<Column, TableError> {
    let mut seen = std::collections::HashSet::new();
    if let Some((row, index)) = cells
        .clone()
        .find(|&(row, index)| row.text(index).is_empty() || !seen.insert(row.text(index)))
    {
        let message = "the labels of a matrix must be filled in and differ. If this is none, say so with layout=table or layout=matrix";
        return Err(TableError::invalid(message).in_cell(row.number(), index));
    }
    if cells
        .clone()
        .all(|(row, index)| row.kind(index) != Kind::Number)
    {
        return cells
            .map(|(row, index)| label(row, index))
            .collect::<Result<_, _>>()
            .map(Column::Labels);
    }
    let number = |(row, index)| {
        numbers.number(
            row,
            index,
            "The other labels on this side of the matrix are numbers",
        )
    };
    cells
        .map(number)
        .collect::<Result<_, _>>()
        .map(Column::Numbers)
}

pub(super) fn read_row(
    row: Row,
    columns: Range<usize>,
    numbers: &NumberReader,
    values: &mut Vec<f64>,
) -> Result<(), TableError> {
    if row.is_shorter_than(columns.end) {
        let message = format!(
            "the matrix has {} columns, but this row has {}",
            columns.end,
            row.width()
        );
        return Err(TableError::invalid(message).in_row(row.number()));
    }
    for index in columns {
        values.push(numbers.value(row, index)?.unwrap_or(f64::NAN));
    }
    Ok(())
}

/// Splits a bare matrix that empty rows cut into parts of one size: those are several matrices.
pub(super) fn frames<'a>(block: Block<'a>, options: &Options) -> Vec<Block<'a>> {
    let is_bare =
        block.header.is_none() && !options.picks_columns() && options.layout != Some(Layout::Table);
    if !is_bare || block.columns().len() <= 3 && options.layout.is_none() {
        return vec![block];
    }
    let rows: Vec<Row> = block.rows().collect();
    let parts: Vec<&[Row]> = rows
        .chunk_by(|above, row| row.number() == above.number() + 1)
        .collect();
    if parts
        .iter()
        .any(|part| part.len() < 2 || part.len() != parts[0].len())
    {
        return vec![block];
    }
    parts
        .iter()
        .map(|part| Block {
            extent: part[0].position..part[part.len() - 1].position + 1,
            ..block.clone()
        })
        .collect()
}
