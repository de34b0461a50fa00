//! Checks that a table's cells stand under the names that they belong to.

use crate::table::cells::number::Kind;
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::error::{Choice, TableError};
use crate::table::limits;
use crate::table::options::Delimiter;

/// The columns that hold something. Refuses a row whose cells may have slipped into other columns.
pub fn used_columns(
    sheet: &Sheet,
    header: Option<Row>,
    rows: &[Row],
) -> Result<Vec<usize>, TableError> {
    let Some(model) = header.or(rows.iter().copied().take(5).max_by_key(|row| row.width())) else {
        return Ok(Vec::new());
    };
    let width = model.width();
    limits::CELLS.check(width.saturating_mul(rows.len()))?;
    let needs_every_cell = sheet.delimiter == Some(Delimiter::Spaces);
    let mut is_used: Vec<bool> = model
        .kinds()
        .iter()
        .map(|&kind| kind != Kind::Empty)
        .collect();
    for row in rows {
        // Past an empty cell, it is a note in the margin.
        let mut extra = row
            .kinds()
            .iter()
            .skip(width)
            .take_while(|&&kind| kind != Kind::Empty);
        let overflows = extra.any(|&kind| kind == Kind::Number);
        if overflows || needs_every_cell && row.width() != width {
            let message = format!(
                "it has {} cells, where row {} has {width}",
                row.width(),
                model.number()
            );
            return Err(TableError::invalid(message).in_row(row.number()));
        }
        is_used
            .iter_mut()
            .zip(row.kinds())
            .for_each(|(is_used, &kind)| *is_used |= kind != Kind::Empty);
    }
    Ok((0..width).filter(|&index| is_used[index]).collect())
}

/// Names that are one short of the columns are no title: a decimal comma may have split a value.
pub fn check_line_above(sheet: &Sheet, rows: &[Row]) -> Result<(), TableError> {
    let Some(first) = rows
        .first()
        .filter(|first| first.position > 0 && first.gap() == 0)
    else {
        return Ok(());
    };
    let above = sheet.row(first.position - 1);
    let could_be_split = || {
        sheet.delimiter == Some(Delimiter::Comma)
            && first.width() == 2
            && rows
                .iter()
                .all(|row| row.texts().all(|text| text.parse::<i64>().is_ok()))
    };
    let is_names = (above.width() > 1 || could_be_split())
        && above.count(Kind::Text) == above.width()
        && !above.is_comment()
        && !above.text(0).ends_with(':');
    if !is_names || above.width() >= first.width() || sheet.delimiter == Some(Delimiter::Spaces) {
        return Ok(());
    }
    let message = format!(
        "it has {} cells, but the names above are for {}; a decimal comma needs quotes or another delimiter",
        first.width(),
        above.width()
    );
    let choice = Choice::new(
        "header",
        "none",
        format!("Row {} is only a title", above.number()),
    );
    Err(TableError::invalid(message)
        .in_row(first.number())
        .offering([choice]))
}
