//! Tells a header from a title, a row of units and a row of data.

use super::{numbering, plate};
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::cells::well;
use crate::table::options::Delimiter;

/// The header of the block whose first row with a number is `first`, and where its rows begin.
/// Rows before `floor` belong to another block.
pub(super) fn find<'a>(sheet: &'a Sheet, floor: usize, first: Row<'a>) -> (Option<Row<'a>>, usize) {
    let above = sheet.rows(floor..first.position).rev();
    let mut plain = above
        .clone()
        .filter(|row| !row.is_comment())
        .skip_while(|&row| is_valueless(row, first));
    let mut comments = above
        .clone()
        .take_while(|row| row.is_comment())
        .filter(|row| row.width() == first.width());
    let named = names_in(sheet, plain.next(), plain.next(), first)
        .or_else(|| names_in(sheet, comments.next(), comments.next(), first));
    if let Some((header, start)) = named {
        // A row of dashes says that there are no units.
        let has_dashes = start < first.position && sheet.row(start).texts().all(|text| text == "-");
        return (Some(header), start + usize::from(has_dashes));
    }
    if has_numbers_for_names(first) {
        return (Some(first), first.position + 1);
    }
    let unmeasured =
        above.take_while(|&row| row.count(Kind::Text) == 0 && row.width() == first.width());
    (None, unmeasured.last().unwrap_or(first).position)
}

/// Picks the names from the two rows above the data, the nearer of which may hold units.
fn names_in<'a>(
    sheet: &Sheet,
    near: Option<Row<'a>>,
    far: Option<Row<'a>>,
    first: Row,
) -> Option<(Row<'a>, usize)> {
    let near = near.filter(|near| !near.has_numbers())?;
    let names_columns = |row: &Row| {
        let named = first
            .numbers()
            .filter(|&(index, _)| row.kind(index) != Kind::Empty)
            .count();
        let spans = match sheet.delimiter {
            Some(Delimiter::Spaces) => row.width() == first.width(),
            _ => first.numbers().all(|(index, _)| index < row.width()),
        };
        let is_setting = row.text(row.lead()).ends_with([':', '=']) && row.count(Kind::Text) == 2;
        // R writes nothing above its row names.
        let lacks_corner = row.width() + 1 == first.width() && numbering::along(*row).is_some();
        (spans || lacks_corner)
            && !is_setting
            && !row.has_numbers()
            && 2 * named >= first.count(Kind::Number)
    };
    let header = far.filter(|far| {
        (is_units(near) || repeats(near) && !repeats(*far) && far.count(Kind::Empty) == 0)
            && near.width() <= far.width()
            && names_columns(far)
    });
    Some((
        header.or(Some(near).filter(names_columns))?,
        near.position + 1,
    ))
}

/// Whether at least half of a row's text is units or in brackets.
pub(super) fn is_units(row: Row) -> bool {
    let is_unit = |text: &&str| {
        number::is_unit(text) || text.starts_with(['(', '[']) && text.ends_with([')', ']'])
    };
    let units = row.texts().filter(is_unit).count();
    !row.has_numbers()
        && (units > 0 || row.texts().any(|text| text == "-"))
        && 2 * units >= row.count(Kind::Text)
}

/// Whether `row` is shaped like the data row `model`, but has none of its numbers filled in.
pub(super) fn is_valueless(row: Row, model: Row) -> bool {
    let fits = |(index, &kind): (usize, &Kind)| match kind {
        Kind::Number => false,
        Kind::Text => model.kind(index) == Kind::Text,
        Kind::Empty | Kind::Missing => true,
    };
    row.kinds().iter().enumerate().all(fits)
}

/// Whether a row with numbers in it is a header all the same: the top of a matrix or plate,
/// or names such as `x, y, 450, 500`.
pub(super) fn has_numbers_for_names(row: Row) -> bool {
    let Some(next) = row.next() else { return false };
    let heads_wells =
        row.text(0).to_lowercase().starts_with("well") && well::parse(next.text(0)).is_some();
    if heads_wells || plate::is_header(row, next) {
        return true;
    }
    let mut named = next
        .numbers()
        .filter(|&(index, _)| row.kind(index) == Kind::Text);
    if let (Some((first, _)), Some(_)) = (named.next(), named.next()) {
        // The last columns may begin with gaps.
        let mut below = std::iter::successors(Some(next), |row| row.next())
            .take_while(|below| below.kind(first) == Kind::Number && below.width() <= row.width());
        return row.is_labelled() && below.any(|below| below.width() == row.width());
    }
    let corner = next.lead();

    let is_spanned = row.width() >= next.width().max(corner + 3)
        && (corner + 1..row.width()).all(|index| row.kind(index) == Kind::Number);
    match (row.kind(corner), next.kind(corner)) {
        (Kind::Empty, _) => is_spanned,
        (Kind::Text, Kind::Number) => {
            is_spanned && (next.gap() == 0 || row.text(corner).contains('\\')) && is_in_order(row)
        }
        _ => false,
    }
}

/// Whether the numbers in a row only rise or only fall, as coordinates do.
pub(super) fn is_in_order(row: Row) -> bool {
    is_strictly_sorted(row.numbers().filter_map(|(_, text)| number::either(text)))
}

/// Whether two neighbouring cells are the same, as units often are and names seldom.
fn repeats(row: Row) -> bool {
    row.texts()
        .zip(row.texts().skip(1))
        .any(|(left, right)| !left.is_empty() && left == right)
}

/// Whether numbers only rise or only fall.
pub(super) fn is_strictly_sorted(numbers: impl Iterator<Item = f64> + Clone) -> bool {
    numbers.clone().is_sorted_by(|left, right| left < right)
        || numbers.is_sorted_by(|left, right| left > right)
}
