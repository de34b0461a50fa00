//! Matrices, with or without their coordinates along the top and side.

use std::collections::HashSet;
use std::ops::Range;

use super::block::Block;
use super::decimal::NumberReader;
use super::numbering;
use crate::table::cells::column::Column;
use crate::table::cells::grid::{self, Datum, GAP, Grid, GridAxis, Source};
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::error::TableError;
use crate::table::limits;
use crate::table::options::{Delimiter, Layout, Options};

/// Every cell is a value, and its indices from 0 are its coordinates.
pub(super) fn plain(block: &Block, options: &Options) -> Result<Grid, TableError> {
    let (columns, numbers) = (block.columns(), NumberReader::new(block, options));
    limits::VALUES.check(block.rows().count().saturating_mul(columns.len()))?;
    let mut cells = Vec::new();
    if let Some(shape) = unwrapped_shape(block) {
        for row in block.rows() {
            read_row(row, 0..row.width(), &numbers, &mut cells)?;
        }
        return Ok(Grid::indexed(&shape, cells));
    }
    // Where cells are left empty, an empty row is a row of them. Elsewhere it is only spacing.
    let has_holes = block
        .rows()
        .any(|row| row.width() - row.count(Kind::Empty) < columns.len());
    for row in block.rows() {
        let empty_rows = if has_holes && !cells.is_empty() {
            row.gap()
        } else {
            0
        };
        limits::VALUES.check(cells.len() + (empty_rows + 1) * columns.len())?;
        cells.resize(cells.len() + empty_rows * columns.len(), GAP);
        read_row(row, columns.clone(), &numbers, &mut cells)?;
    }
    let shape = [cells.len() / columns.len().max(1), columns.len()];
    Ok(Grid::indexed(
        &shape[..if columns.len() == 1 { 1 } else { 2 }],
        cells,
    ))
}

/// The rows and columns of a bare matrix whose every row is wrapped alike: full lines, then a short one.
pub(super) fn unwrapped_shape(block: &Block) -> Option<[usize; 2]> {
    let is_bare = block.header.is_none() && block.sheet.delimiter == Some(Delimiter::Spaces);
    let widths: Vec<usize> = block.rows().filter(|_| is_bare).map(Row::width).collect();
    let last = widths.iter().position(|&width| width != widths[0])?;
    let (first, rows) = (&widths[..=last], widths.chunks(last + 1));
    (widths[last] < widths[0] && rows.len() > 2 && rows.clone().all(|row| row == first))
        .then(|| [rows.len(), first.iter().sum()])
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
    let numbered = numbering::along(top).filter(|numbers| numbers.len() == inner.len());
    let names = top
        .text(corner)
        .split_once('\\')
        .map(|(down, across)| (down.trim(), across.trim()));
    let names =
        names.filter(|(down, across)| !down.is_empty() && !across.is_empty() && down != across);
    let (down_name, across_name) = names.unwrap_or(("row", "column"));

    let side = rows.clone().map(|row| row.text(corner));
    let mut down = match numbered.as_ref().and_then(|_| numbering::numbers(side)) {
        Some(levels) => GridAxis::numbers(down_name, Source::Coordinates, levels),
        None => axis(down_name, rows.clone().map(|row| (row, corner)), &numbers)?,
    };
    // pandas counts from 0, and R from 1 with a prefix. Bare numbers from 1 are someone's coordinates.
    let starts = if numbered.is_some() { 0..2 } else { 0..1 };
    let shift = usize::from(top.is_shorter_than(columns.end) && top.kind(corner) == Kind::Number);
    let mut across = match numbered {
        Some(levels) => GridAxis::numbers(across_name, Source::Coordinates, levels),
        None => axis(
            across_name,
            inner.clone().map(|index| (top, index - shift)),
            &numbers,
        )?,
    };
    let only_counts = |axis: &GridAxis| matches!(&axis.levels, Column::Numbers(levels) if starts.clone().any(|start| numbering::counts_from(start, levels.iter().copied().map(Some))));
    if names.is_none() && only_counts(&down) && only_counts(&across) {
        (down.source, across.source) = (Source::Indices, Source::Indices);
    }
    let mut cells = Vec::new();
    for row in rows {
        read_row(row, inner.clone(), &numbers, &mut cells)?;
    }
    Ok(Grid {
        axes: vec![down, across],
        cells,
    })
}

fn axis<'a>(
    name: &str,
    cells: impl Iterator<Item = (Row<'a>, usize)> + Clone,
    numbers: &NumberReader,
) -> Result<GridAxis, TableError> {
    let mut seen = HashSet::new();
    if let Some((row, index)) = cells
        .clone()
        .find(|&(row, index)| row.text(index).is_empty() || !seen.insert(row.text(index)))
    {
        return Err(row
            .fault(index, "the labels of a matrix must be filled in and differ")
            .offering(grid::layouts()));
    }
    let with_unit = numbering::in_one_unit(cells.clone().map(|(row, index)| row.text(index)));
    let levels = if let Some(numbers) = with_unit {
        Column::Numbers(numbers)
    } else if cells
        .clone()
        .all(|(row, index)| row.kind(index) != Kind::Number)
    {
        Column::Labels(
            cells
                .map(|(row, index)| row.text(index).to_owned())
                .collect(),
        )
    } else {
        let number = |(row, index)| {
            numbers.number(
                row,
                index,
                "The other labels on this side of the matrix are numbers",
            )
        };
        Column::Numbers(cells.map(number).collect::<Result<_, _>>()?)
    };
    Ok(GridAxis {
        name: name.to_owned(),
        levels,
        source: Source::Coordinates,
    })
}

pub(super) fn read_row(
    row: Row,
    columns: Range<usize>,
    numbers: &NumberReader,
    cells: &mut Vec<Datum>,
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
        cells.push(
            numbers
                .value(row, index)?
                .map_or(GAP, |value| (value, Some(row.place(index)))),
        );
    }
    Ok(())
}

/// Splits a bare matrix that empty rows cut into parts of one size: those are several matrices.
pub(super) fn frames<'a>(block: Block<'a>, options: &Options) -> Vec<Block<'a>> {
    let is_bare =
        block.header.is_none() && !options.picks_columns() && options.layout != Some(Layout::Table);
    if !is_bare
        || block.columns().len() <= 3 && options.layout.is_none()
        || unwrapped_shape(&block).is_some()
    {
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
