//! Says which columns are the value and the axes, where no option does and it is evident.

use super::axis_columns::{AxisColumn, describe};
use super::frame::Frame;
use super::{TableError, limits, same_name};

const POSITIONS: [&str; 11] = [
    "x",
    "y",
    "z",
    "lon",
    "lat",
    "longitude",
    "latitude",
    "easting",
    "northing",
    "row",
    "column",
];
const SPREADS: [&str; 9] = [
    "sd",
    "std",
    "stdev",
    "stddev",
    "sigma",
    "sem",
    "err",
    "error",
    "uncertainty",
];

/// The value's column, when `value=` does not give it. `taken` are the columns with other roles.
pub(super) fn evident_value(frame: &Frame, taken: &[usize]) -> Result<usize, TableError> {
    let free: Vec<usize> = frame
        .columns
        .iter()
        .copied()
        .filter(|index| !taken.contains(index))
        .collect();
    let called_value: Vec<usize> = free
        .iter()
        .copied()
        .filter(|&index| same_name(frame.name(index), "value"))
        .collect();
    let is_narrow = frame.columns.len() <= 3;
    let measured: Vec<usize> = free
        .iter()
        .copied()
        .filter(|&index| frame.is_numeric(index) && !is_row_count(frame, index))
        .collect();
    match (&free[..], &called_value[..], &measured[..]) {
        _ if free.is_empty() || frame.columns.len() < 2 && taken.is_empty() => Err(TableError::invalid(
            "the table needs a column for each axis and one for the value. If its cells were not told apart, set delimiter=; \
             if it is values alone, set layout=matrix",
        )),
        ([only], _, _) => Ok(*only),
        (_, [only], _) | (_, _, [only]) if !taken.is_empty() => Ok(*only),
        ([.., last], _, _) if is_narrow && called_value.iter().all(|index| index == last) && !is_among(frame.name(*last), &SPREADS) && !has_position_last(frame, &free) => Ok(*last),
        _ => Err(frame.ask("several columns could be the value; pick it by name or number with value=, and the axes with axes=", "value", &free)),
    }
}

/// Whether the columns run like `thickness, x, y`, with a position where the value should be.
fn has_position_last(frame: &Frame, columns: &[usize]) -> bool {
    let is_on_plane = |&index: &usize| {
        is_among(frame.name(index), &POSITIONS) && !is_among(frame.name(index), &["z"])
    };
    columns.len() == 3 && is_on_plane(&columns[2]) && columns[..2].iter().any(is_on_plane)
}

/// The axes when only the value is known: all other columns, or those named as positions when the
/// others plainly are not axes. Anything between the two is the user's to say.
pub(super) fn evident_axes(frame: &Frame, value: usize) -> Result<Vec<AxisColumn>, TableError> {
    let rest: Vec<usize> = frame
        .columns
        .iter()
        .copied()
        .filter(|&index| index != value)
        .collect();
    let ask = || {
        frame.ask(
            "it is not clear which other columns are axes; list them with commas between in axes=",
            "axes",
            &rest,
        )
    };
    let repeats_name = |columns: &[usize]| {
        let name = |place: usize| frame.name(columns[place]);
        (1..columns.len()).any(|later| {
            !name(later).is_empty()
                && (0..later).any(|earlier| same_name(name(earlier), name(later)))
        })
    };
    let is_last = frame.columns.last() == Some(&value);
    if rest.is_empty() || rest.len() <= 2 && repeats_name(&rest) {
        return Err(ask());
    }
    if rest.len() == 1 || rest.len() == 2 && is_last {
        return describe(frame, &rest);
    }
    let row_count = frame.rows.len();
    let varies_freely = |index: usize| 2 * frame.distinct(index) > row_count;
    let is_no_axis = |&index: &usize| {
        let distinct = frame.distinct(index);
        distinct == 1
            || is_row_count(frame, index)
            || is_among(frame.name(index), &SPREADS)
            || distinct == row_count && !frame.is_numeric(index)
    };
    let (positions, others): (Vec<usize>, Vec<usize>) = rest
        .iter()
        .partition(|&&index| is_among(frame.name(index), &POSITIONS));
    let is_between = !is_last && frame.columns.first() != Some(&value);
    if others.is_empty() && !repeats_name(&rest) {
        return describe(frame, &rest);
    }
    if rest.len() > limits::AXES.most
        || repeats_name(&rest)
        || others.iter().any(is_no_axis)
        || is_between
    {
        let is_a_site_list = (2..=3).contains(&positions.len())
            && !repeats_name(&positions)
            && frame.tells_rows_apart(&positions);
        return if is_a_site_list {
            describe(frame, &positions)
        } else {
            Err(ask())
        };
    }
    // A column that varies freely is likely a second result, if the rest already say where a row is.
    let (results, design): (Vec<usize>, Vec<usize>) = rest.iter().partition(|&index| {
        others.contains(index) && frame.is_numeric(*index) && varies_freely(*index)
    });
    if !results.is_empty() && design.len() >= 2 && frame.tells_rows_apart(&design) {
        Err(ask())
    } else {
        describe(frame, &rest)
    }
}

/// Whether a column numbers the rows, as `Site #` does.
fn is_row_count(frame: &Frame, index: usize) -> bool {
    let ends = [frame.rows.first(), frame.rows.last()]
        .map(|row| row.and_then(|row| row.text(index).parse::<usize>().ok()));
    matches!(ends, [Some(first @ 0..=1), Some(last)] if frame.rows.len() > 2 && last == first + frame.rows.len() - 1)
        && frame.counts_rows(index)
}

/// Whether a name, without its unit, is one of `words`: `X (mm)` and `x_m` are both `x`.
fn is_among(name: &str, words: &[&str]) -> bool {
    let (stem, rest) = name
        .split_once([' ', '_', '(', '[', '/'])
        .unwrap_or((name, ""));
    let is_unit =
        rest.is_empty() || name.ends_with([')', ']']) || super::number::is_unit(rest.trim());
    is_unit && words.iter().any(|word| same_name(word, stem))
}
