//! Says which columns are the value and the axes, where no option does and it is evident.

use super::axis_columns::{self, AxisColumn};
use super::frame::Frame;
use super::vocabulary::{is_failure, is_position, is_spread};
use crate::table::cells::grid;
use crate::table::cells::names::{is_among, same_name};
use crate::table::cells::number::Kind;
use crate::table::cells::trial;
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::limits;
use crate::table::options::{Delimiter, Takes};

/// The value's column, when `value=` does not give it. `taken` are the columns with other roles.
pub fn value(frame: &Frame, taken: &[usize], takes: Takes) -> Result<usize, TableError> {
    let index = likeliest_value(frame, taken, takes)?;
    let name = excerpt(frame.name(index));
    let counts_failures = takes == Takes::Trials
        && is_failure(&name)
        && frame.could_hold_trials(index)
        && !frame.stated(index).all(trial::is_verdict);
    if counts_failures {
        let problem = format!(
            "under \"{name}\", a 1 or a yes seems to mean a fail, and it would be read as a pass. Write pass and fail in its cells"
        );
        let as_written = Choice::new(
            "value",
            frame.selector(index),
            format!("A 1 or a yes under \"{name}\" is what the campaign calls a pass"),
        );
        return Err(TableError::invalid(problem).offering([as_written]));
    }
    Ok(index)
}

fn likeliest_value(frame: &Frame, taken: &[usize], takes: Takes) -> Result<usize, TableError> {
    let free: Vec<usize> = frame
        .candidates()
        .filter(|index| !taken.contains(index))
        .collect();
    if free.is_empty() || free.len() < 2 && taken.is_empty() {
        let error =
            TableError::invalid("the table needs a column for each axis and one for the value");
        let others = grid::layouts()
            .into_iter()
            .filter(|_| !frame.has_header())
            .chain(Delimiter::choices());
        return Err(error.offering(others));
    }
    let called_value: Vec<usize> = free
        .iter()
        .copied()
        .filter(|&index| is_among(frame.name(index), &["value"]))
        .collect();
    // An empty column may be the value, still to be filled in.
    let is_words =
        |index| frame.count(index, Kind::Number) == 0 && frame.count(index, Kind::Text) > 0;
    let is_trials = |index| takes.admits_trials() && frame.holds_trial_words(index);
    let possible = Vec::from_iter(
        free.iter()
            .copied()
            .filter(|&index| !is_words(index) || is_trials(index)),
    );
    let is_verdicts = |index| frame.stated(index).all(trial::is_verdict);
    let is_rival =
        |&index: &usize| is_trials(index) && (takes == Takes::Trials || is_verdicts(index));
    if takes == Takes::Trials && called_value.is_empty() {
        let trials = Vec::from_iter(
            free.iter()
                .copied()
                .filter(|&index| frame.could_hold_trials(index)),
        );
        // Where the axes are not known, a yes and a no before the last column may be one's levels.
        if let [only] = trials[..]
            && is_trials(only)
            && (!taken.is_empty() || free.last() == Some(&only) || is_verdicts(only))
        {
            return Ok(only);
        }
    }
    match (&free[..], &called_value[..], &possible[..]) {
        ([only], _, _) => Ok(*only),
        (_, [only], _) | (_, _, [only]) if !taken.is_empty() => Ok(*only),
        // With the axes known, a spare column is another result, and its place says nothing.
        ([.., last], _, _)
            if taken.is_empty()
                && free.len() <= 3
                && called_value.iter().all(|index| index == last)
                && !is_spread(frame.name(*last))
                && !has_position_last(frame, &free)
                && (is_trials(*last) || !called_value.is_empty() || !free.iter().any(is_rival)) =>
        {
            Ok(*last)
        }
        _ => Err(frame.ask(
            "several columns could be the value; pick it by name or number with value=",
            "value",
            if possible.is_empty() {
                &free
            } else {
                &possible
            },
        )),
    }
}

/// Whether the columns run like `thickness, x, y` or `id, x, y`, with a position where the value should be.
fn has_position_last(frame: &Frame, columns: &[usize]) -> bool {
    let is_on_plane =
        |&index: &usize| is_position(frame.name(index)) && !is_among(frame.name(index), &["z"]);
    let mut from_last = columns.iter().rev();
    frame.columns.len() > 2
        && from_last.next().is_some_and(is_on_plane)
        && from_last.any(is_on_plane)
}

/// The axes when only the value is known: all other columns, or those named as positions when the
/// others plainly are not axes. Anything between the two is the user's to say.
pub fn axes(frame: &Frame, value: usize) -> Result<Vec<AxisColumn>, TableError> {
    let rest: Vec<usize> = frame.candidates().filter(|&index| index != value).collect();
    let describe = |columns: &[usize]| axis_columns::describe(frame, columns, true);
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
    let is_last = frame.candidates().last() == Some(value);
    if rest.is_empty() || rest.len() <= 2 && repeats_name(&rest) {
        return Err(ask());
    }
    let wells = frame.wells();
    let names_rows = |&index: &usize| {
        wells == Some(index) || frame.counts_rows(index) && !is_position(frame.name(index))
    };
    if rest.len() == 1 || rest.len() == 2 && is_last && !rest.iter().any(names_rows) {
        return describe(&rest);
    }
    let row_count = frame.rows.len();
    let varies_freely = |index: usize| 2 * frame.distinct(index) > row_count;
    let is_no_axis = |&index: &usize| {
        let distinct = frame.distinct(index);
        distinct == 1
            || names_rows(&index)
            || is_spread(frame.name(index))
            || distinct == row_count && !frame.is_numeric(index)
    };
    let (positions, others): (Vec<usize>, Vec<usize>) = rest
        .iter()
        .partition(|&&index| is_position(frame.name(index)));
    let is_between = !is_last && frame.candidates().next() != Some(value);
    if others.is_empty() && !repeats_name(&rest) {
        return describe(&rest);
    }
    let is_a_site_list = (2..=3).contains(&positions.len())
        && !repeats_name(&positions)
        && frame.tells_rows_apart(&positions);
    let has_ids = frame.candidates().next() != frame.columns.first().copied();
    if has_ids && is_a_site_list
        || rest.len() > limits::AXES.most
        || repeats_name(&rest)
        || others.iter().any(is_no_axis)
        || is_between
    {
        return if is_a_site_list {
            describe(&positions)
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
        describe(&rest)
    }
}
