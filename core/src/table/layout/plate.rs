//! Well plates: columns numbered from 1 along the top, rows lettered from A down the side.

use std::ops::Range;

use super::block::Block;
use super::decimal::NumberReader;
use super::matrix;
use crate::table::cells::column::{Column, KnownAxis};
use crate::table::cells::grid::{GAP, Grid, GridAxis, Source};

use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Row;
use crate::table::cells::well::row_index;
use crate::table::error::TableError;
use crate::table::limits;
use crate::table::options::Options;

/// The columns of plates with 6 to 1,536 wells. Each has two rows for every three columns.
const WIDTHS: [usize; 5] = [3, 6, 12, 24, 48];

/// The cells at the end of a row that count up by one.
fn numbering(row: Row) -> Option<(Range<usize>, f64)> {
    let (start, text) = row.numbers().next()?;
    let first = number::either(text).filter(|&first| first >= 1.0 && first.fract() == 0.0)?;
    let counts = (start..row.width())
        .all(|index| number::either(row.text(index)) == Some(first + (index - start) as f64));
    (counts && row.width() - start >= 2).then_some((start..row.width(), first))
}

/// Whether `row` numbers the columns of a plate whose first row is `next`.
pub(super) fn is_header(row: Row, next: Row) -> bool {
    numbering(row).is_some_and(|(columns, first)| {
        let has_letters = row_index(next.text(next.lead())).is_some()
            && row_index(row.text(row.lead())).is_none();
        has_letters
            || first == 1.0
                && columns.start > 1
                && columns.len() >= 12
                && WIDTHS.contains(&columns.len())
    })
}

/// The cells that hold a plate's wells, and the number of its first column.
fn wells(block: &Block, side: usize, has_letters: bool) -> Option<(Range<usize>, f64)> {
    let is_whole = |columns: &Range<usize>| {
        WIDTHS.contains(&columns.len()) && 3 * block.rows().count() == 2 * columns.len()
    };
    let Some(header) = block.header else {
        let columns = side + 1..block.columns().end;
        return (has_letters && columns.len() > 3 && is_whole(&columns)).then_some((columns, 1.0));
    };
    let (columns, first) = numbering(header)?;
    if !has_letters {
        // Some readers put the temperature where the letters would be.
        return (columns.start > 1
            && columns.len() >= 12
            && header.is_labelled()
            && is_whole(&columns))
        .then_some((columns, first));
    }
    // Spaces cannot spell the empty corner, so the numbers may start above the letters.
    let wells = side + 1..side + 1 + columns.len();
    let is_all_numbered =
        |row: Row| row.kind(wells.end) != Kind::Number || WIDTHS.contains(&wells.len());
    (columns.start <= side + 1 && block.rows().all(is_all_numbered)).then_some((wells, first))
}

/// The plate that a block holds, if it holds one. Rows are numbers, A being 1, so that neighbouring
/// wells are near each other; they stay letters for a campaign that has them as a category.
pub(super) fn read(
    block: &Block,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Option<Grid>, TableError> {
    let Some(first) = block.rows().next() else {
        return Ok(None);
    };
    let side = first.lead();
    let has_letters = row_index(first.text(side)).is_some();
    let Some((columns, first_column)) = wells(block, side, has_letters) else {
        return Ok(None);
    };

    let numbers = NumberReader::new(block, options);
    let (mut letters, mut places, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for row in block.rows() {
        let place = if has_letters {
            row_index(row.text(side))
        } else {
            Some(places.len() + 1)
        };
        match place.map(|place| place as f64) {
            Some(place) if places.last().is_none_or(|&last| last < place) => places.push(place),
            None if row.kind(side) == Kind::Text && row.count(Kind::Number) < columns.len() => {
                continue;
            }
            None if row.kind(side) == Kind::Text => return Ok(None),
            _ => {
                let message = "each row of a plate needs a letter of its own, in order. Export one reading for each well";
                return Err(row.fault(side, message));
            }
        }
        letters.push(row.text(side).to_uppercase());
        if row.has_numbers() {
            matrix::read_row(row, columns.clone(), &numbers, &mut values)?;
        }
        limits::VALUES.check(places.len() * columns.len())?;
        values.resize(places.len() * columns.len(), GAP);
    }
    let mut down = GridAxis::numbers("row", Source::Letters, places);

    if has_letters && known.iter().any(|axis| axis.is_category) {
        (down.levels, down.source) = (Column::Labels(letters), Source::Coordinates);
    }
    let across = (0..columns.len()).map(|offset| first_column + offset as f64);
    let axes = vec![
        down,
        GridAxis::numbers("column", Source::Coordinates, across),
    ];
    Ok(Some(Grid {
        axes,
        cells: values,
    }))
}
