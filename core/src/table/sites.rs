//! A file of candidates or cells: points with no value.

use super::formats::{self, Content};
use super::frame::Frame;
use super::layout::{self, Block};
use super::sheet::{Row, Sheet};
use super::values::{append_axes, as_known};
use super::{Column, KnownAxis, Options, TableError, axis_columns, limits};

/// The points of a file. There is at least one.
#[derive(Debug, Clone, PartialEq)]
pub struct Sites {
    /// Each axis by name.
    pub axes: Vec<(String, Column)>,
    /// The named columns that are not axes, such as a borehole's number.
    pub labels: Vec<(String, Vec<String>)>,
}

/// Reads points. Every column is an axis, unless `known` or `axes=` says which are.
/// A raster or matrix gives the cells that hold a value.
pub fn read_sites(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Sites, TableError> {
    let sites = match formats::read(bytes, options)? {
        Content::Grid(grid) => Sites {
            axes: grid.into_values(known, options)?.axes,
            labels: Vec::new(),
        },
        Content::Sheets(sheets) => {
            let blocks = find_blocks(&sheets, known, options)?;
            let mut all = read_block(&blocks[0], known, options)?;
            let first_axes = as_known(&all.axes);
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

/// Whether a row names every one of the axes, of which there is at least one.
pub(super) fn names_axes(row: Row, known: &[KnownAxis]) -> bool {
    let has_words = row.kinds().contains(&super::number::Kind::Text);
    has_words
        && !known.is_empty()
        && known
            .iter()
            .all(|axis| (0..row.width()).any(|index| row.calls(index, &axis.name)))
}

/// A list of categories has no numbers to find it by, so its first full row is its header.
fn find_blocks<'a>(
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

fn read_block(block: &Block, known: &[KnownAxis], options: &Options) -> Result<Sites, TableError> {
    let may_be_grid = options.layout.is_some() || block.header.is_some_and(Row::has_numbers);
    if may_be_grid && let Some(grid) = layout::as_grid(block, known, options)? {
        return Ok(Sites {
            axes: grid.into_values(known, options)?.axes,
            labels: Vec::new(),
        });
    }
    let frame = Frame::new(block, options)?;
    limits::SITES.check(frame.rows.len())?;
    let axes = axis_columns::named_axes(&frame, known, options, None)?
        .map_or_else(|| axis_columns::describe(&frame, &frame.columns), Ok)?;
    let is_label = |&index: &usize| axes.iter().all(|axis| axis.index != index);
    let others: Vec<usize> = frame.columns.iter().copied().filter(is_label).collect();
    if !frame.has_header() && options.axes.is_none() && !others.is_empty() {
        return Err(frame.ask(
            "the table has no header and more columns than axes; list them by number in axes=",
            "axes",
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
        axes: axes
            .into_iter()
            .map(|axis| axis.read(&frame))
            .collect::<Result<_, _>>()?,
    })
}
