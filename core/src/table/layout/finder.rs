//! Finds the blocks of numbers among a sheet's titles, settings and footers.

use super::block::{Block, is_summary};
use super::{header, plate};
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::cells::well;
use crate::table::error::TableError;
use crate::table::limits;

/// Every run of rows with numbers, settings such as `Slot, 1` included.
pub(super) fn runs(sheet: &Sheet, with_headers: bool) -> Result<Vec<Block<'_>>, TableError> {
    let mut blocks = Vec::new();
    let mut floor = 0;
    while let Some(first) = sheet
        .rows(floor..sheet.row_count())
        .find(|&row| opens_block(row))
    {
        let (header, start) = if with_headers {
            header::find(sheet, floor, first)
        } else {
            (None, first.position)
        };
        let end = end_of_run(
            header,
            if start > first.position {
                first.next()
            } else {
                Some(first)
            },
        );
        floor = end.max(first.position + 1);
        let block = Block::new(sheet, header, start..floor);
        if block.rows().any(Row::has_numbers) {
            blocks.push(block);
        }
        limits::BLOCKS.check(blocks.len())?;
    }
    Ok(blocks)
}

fn opens_block(row: Row) -> bool {
    // A line such as "305 75" above wider rows gives their count and size.
    let is_size = || {
        let is_whole = row
            .texts()
            .all(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        row.width() <= 2
            && is_whole
            && row
                .next()
                .is_some_and(|next| row.is_shorter_than(next.count(Kind::Number).saturating_sub(1)))
    };
    row.has_numbers() && !row.is_comment() && !is_size()
}

/// The position after the last row that goes with `first`.
fn end_of_run(header: Option<Row>, first: Option<Row>) -> usize {
    let Some(mut model) = first else { return 0 };
    let (mut last, mut current, mut after_gap) = (model, model, false);
    while let Some(row) = current.next() {
        after_gap |= row.gap() > 0 || row.position > current.position + 1;
        current = row;
        if !row.has_numbers() {
            if !header::is_valueless(row, model) && model.has_numbers() {
                break;
            }
            // After a gap it may be the next block's title, so only later data takes it in.
            if !after_gap {
                last = row;
            }
            continue;
        }
        // A plate of labels has no numbers to end it by.
        if header.is_some_and(Row::has_numbers)
            && row.next().is_some_and(|next| plate::is_header(row, next))
        {
            break;
        }
        if !model.has_numbers() || is_summary(model) && !after_gap {
            model = row;
        } else if !is_summary(row) && !(Run { header, model }).continues_with(row, after_gap) {
            break;
        }
        (last, after_gap) = (row, false);
    }
    last.position + 1
}

/// A block so far: its header and its first row of data.
#[derive(Clone, Copy)]
struct Run<'a> {
    header: Option<Row<'a>>,
    model: Row<'a>,
}

impl Run<'_> {
    /// A doubtful row stays in the block, where it causes an error, rather than being lost.
    fn continues_with(self, row: Row, after_gap: bool) -> bool {
        let Self { header, model } = self;
        let width = header.unwrap_or(model).width();
        let is_named = self.is_named();
        let is_as_wide = row.width() == width || row.width() == model.width();
        if self.gives_way_to(row, after_gap, is_as_wide) || after_gap && self.starts_again_at(row) {
            return false;
        }
        match (model.is_labelled(), row.is_labelled()) {
            (false, true) => is_as_wide && (!after_gap || row.count(Kind::Number) > 1),
            (false, false) if after_gap => {
                is_named
                    || is_as_wide
                    || row.width() < width && !row.is_shorter_than(width)
                    || row.lead() != model.lead()
            }
            (false, false) => true,
            (true, _) if after_gap => is_as_wide && (is_named || row.is_labelled()),
            (true, _) if header.is_some() => row.width() <= width + 1 || !is_named,
            (true, _) => {
                is_as_wide && (row.is_labelled() || width > 2)
                    || well::row_index(model.text(model.lead())).is_some()
            }
        }
    }

    fn is_named(self) -> bool {
        self.header.is_some_and(|header| !header.has_numbers())
    }

    /// Whether `row` is the top of a new matrix or plate.
    fn gives_way_to(self, row: Row, after_gap: bool, is_as_wide: bool) -> bool {
        let Self { header, model } = self;
        if self.is_named() {
            // Under names, only a list of settings can run straight into a matrix.
            return model.is_labelled() && !is_as_wide && header::has_numbers_for_names(row);
        }
        let differs =
            row.is_labelled() != model.is_labelled() || row.lead() != model.lead() || !is_as_wide;
        let follows_labels = header.map_or(model.is_labelled(), |_| header::is_in_order(row));
        header.is_some_and(|header| header.texts().eq(row.texts()))
            || (after_gap || differs && follows_labels) && header::has_numbers_for_names(row)
    }

    /// Whether `row` has the first row's coordinates, as a second scan of the same sites does.
    fn starts_again_at(self, row: Row) -> bool {
        let coordinates = self.model.width().saturating_sub(1);
        coordinates > 0
            && row.width() == self.model.width()
            && row
                .texts()
                .zip(self.model.texts())
                .take(coordinates)
                .all(|(new, old)| new == old)
    }
}

/// The runs that are data rather than an instrument's settings.
pub(super) fn worth_offering(runs: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let is_table = |block: &Block| {
        block.rows().nth(1).is_some() && (block.header.is_some() || !block.is_labelled)
    };
    let overruns_names = |block: &Block| {
        let names = block
            .header
            .filter(|header| block.is_labelled && !header.has_numbers());
        names.is_some_and(|names| {
            block
                .rows()
                .any(|row| row.kind(names.width()) == Kind::Number)
        })
    };
    let is_sure = |block: &Block| {
        is_table(block)
            && !overruns_names(block)
            && block.rows().any(|row| row.count(Kind::Number) > 1)
    };
    let sure = runs
        .iter()
        .filter(|block| is_sure(block))
        .map(|block| (block.number_count(), block));
    let Some((most, largest)) = sure.max_by_key(|&(count, _)| count) else {
        return runs;
    };
    let pattern = largest.rows().find(|row| row.has_numbers()).map(Row::kinds);
    let is_stray_part = |block: &Block| block.rows().any(|row| Some(row.kinds()) == pattern);
    runs.into_iter()
        .filter(|block| {
            is_sure(block) || is_stray_part(block) || is_table(block) && block.number_count() > most
        })
        .collect()
}

/// The blocks under each row that `is_header` accepts. Every row down to the next header is data,
/// bar a row of units and lines of prose at the end.
pub(super) fn under<'a>(
    sheet: &'a Sheet,
    is_header: impl Fn(Row) -> bool,
) -> Result<Vec<Block<'a>>, TableError> {
    let headers: Vec<Row> = sheet
        .rows(0..sheet.row_count())
        .filter(|&row| is_header(row))
        .collect();
    limits::BLOCKS.check(headers.len())?;
    let ends = headers
        .iter()
        .skip(1)
        .map(|header| header.position)
        .chain([sheet.row_count()]);
    let block = |(&header, end): (&Row<'a>, usize)| {
        let rows = sheet.rows(header.position + 1..end);
        let has_units = rows
            .clone()
            .next()
            .is_some_and(|row| header::is_units(row) && row.next().is_some_and(Row::has_numbers));
        let is_prose = |row: &Row| {
            header.width() > 1
                && row.width() == 1
                && row.kind(0) == Kind::Text
                && row.text(0).contains(' ')
        };
        let start = header.position + 1 + usize::from(has_units);
        Block::new(
            sheet,
            Some(header),
            start..end - rows.rev().take_while(is_prose).count(),
        )
    };
    Ok(headers.iter().zip(ends).map(block).collect())
}
