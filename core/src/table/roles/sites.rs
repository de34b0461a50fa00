//! A file of candidates or cells: points with no value.

use super::frame::Frame;
use super::points::{append_axes, for_later_blocks};
use super::{axis_columns, grid};
use crate::table::cells::column::{Column, KnownAxis};
use crate::table::cells::grid::Grid;
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::cells::{Content, filler};
use crate::table::error::TableError;
use crate::table::layout::{self, Block, names_axes};
use crate::table::limits;
use crate::table::options::Options;
use crate::value::Value;

/// The points of a file. There is at least one.
#[derive(Debug, Clone, PartialEq)]
pub struct Sites {
    /// Each axis by name.
    pub axes: Vec<(String, Column)>,
    /// The axis that the file wrote as a plate's letters, with A as 1.
    pub lettered: Option<String>,
    /// The named columns that are not axes, such as a borehole's number.
    pub labels: Vec<(String, Vec<String>)>,
}

pub fn sites(
    content: Content,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Sites, TableError> {
    let sites = match content {
        Content::Grid(grid) => read_grid(grid, known, options)?,
        Content::Sheets(sheets) => {
            let blocks = find_blocks(&sheets, known, options)?;
            let mut all = read_block(&blocks[0], known, options)?;
            let first_axes = for_later_blocks(known, &all.axes, all.lettered.as_deref());
            for block in &blocks[1..] {
                all.append(read_block(block, &first_axes, options)?)?;
            }
            all
        }
    };
    limits::SITES.check(sites.count())?;
    if sites.count() == 0 {
        return Err(TableError::invalid("the file lists no points"));
    }
    Ok(sites)
}

impl Sites {
    fn count(&self) -> usize {
        self.axes.first().map_or(0, |(_, column)| column.count())
    }

    fn append(&mut self, more: Self) -> Result<(), TableError> {
        if !self
            .labels
            .iter()
            .map(|(name, _)| name)
            .eq(more.labels.iter().map(|(name, _)| name))
        {
            return Err(TableError::invalid(
                "block=all needs the same columns in every block; pick one block",
            ));
        }
        append_axes(&mut self.axes, more.axes);
        self.labels
            .iter_mut()
            .zip(more.labels)
            .for_each(|((_, labels), (_, more))| labels.extend(more));
        limits::SITES.check(self.count())
    }
}

/// A list of categories has no numbers to find it by, so its first full row is its header.
pub(super) fn find_blocks<'a>(
    sheets: &'a [Sheet],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Vec<Block<'a>>, TableError> {
    let rows = || {
        sheets
            .iter()
            .flat_map(|sheet| sheet.rows(0..sheet.row_count()))
            .filter(|row| !row.is_comment())
    };
    if rows().any(Row::has_numbers) {
        return layout::choose_blocks(sheets, options);
    }
    let width = rows().map(Row::width).max();
    let first_full = rows()
        .find(|row| Some(row.width()) == width)
        .map(Row::number);
    let is_header = |row: Row| {
        if known.is_empty() {
            Some(row.number()) == first_full
        } else {
            names_axes(row, known)
        }
    };
    layout::choose_blocks_under(sheets, options, is_header)?
        .map_or_else(|| layout::choose_blocks(sheets, options), Ok)
}

fn read_grid(grid: Grid, known: &[KnownAxis], options: &Options) -> Result<Sites, TableError> {
    let read = grid::values(grid, known, options)?;
    // A filler that went unnoticed would make a site of every gap.
    filler::check(&read.values, &read.places, options)?;
    if let Some(first) = read
        .values
        .iter()
        .position(|value| matches!(value, Value::Passed(_)))
    {
        let problem = "a matrix of sites takes a number at each, and nothing elsewhere: a yes or a no would be a site too";
        return Err(TableError::invalid(problem).at(read.places[first]));
    }
    Ok(Sites {
        axes: read.axes,
        lettered: read.lettered,
        labels: Vec::new(),
    })
}

fn read_block(block: &Block, known: &[KnownAxis], options: &Options) -> Result<Sites, TableError> {
    let may_be_grid = options.layout.is_some() || block.header.is_some_and(Row::has_numbers);
    if may_be_grid && let Some(grid) = layout::as_grid(block, known, options)? {
        return read_grid(grid, known, options);
    }
    let frame = Frame::new(block, known, options)?;
    frame.check_as_written(options)?;
    let axes = match axis_columns::named_axes(&frame, known, options, &[])? {
        Some(axes) => axes,
        None => axis_columns::describe(&frame, &frame.candidates().collect::<Vec<_>>(), true)?,
    };
    let is_label = |&index: &usize| axes.iter().all(|axis| axis.index != index);
    let others: Vec<usize> = frame.columns.iter().copied().filter(is_label).collect();
    if !frame.has_header() && options.axes.is_none() && !others.is_empty() {
        let (problem, found) = (
            "the table has no header, and more columns than axes",
            vec![None; known.len()],
        );
        return Err(axis_columns::ask_for_known(
            &frame,
            problem,
            known,
            &found,
            &frame.columns,
        ));
    }
    limits::LABELS.check(others.len() * frame.rows.len())?;
    let labels = others
        .into_iter()
        .filter(|&index| !frame.name(index).is_empty());
    let labels = labels.map(|index| {
        (
            frame.name(index).to_owned(),
            frame
                .rows
                .iter()
                .map(|row| row.text(index).to_owned())
                .collect(),
        )
    });
    Ok(Sites {
        labels: labels.collect(),
        lettered: axis_columns::lettered(&axes),
        axes: axis_columns::read(&frame, &axes)?,
    })
}
