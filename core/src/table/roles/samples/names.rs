//! Tells the headings of samples from those of different quantities.

use std::collections::HashSet;

use crate::table::roles::frame::Frame;

/// Two may well be two results, as `Value 1` and `Value 2` are of an ellipsometer.
const LEAST_IN_A_RUN: usize = 3;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The longest run of `columns` whose names differ only in a number or a date, if it is long
/// enough to be a run of samples.
pub fn longest_run<'a>(frame: &Frame, columns: &'a [usize]) -> Option<&'a [usize]> {
    let are_alike = |left: &usize, right: &usize| {
        let stem = stem(frame.name(*left));
        stem.is_some() && stem == self::stem(frame.name(*right))
    };
    let run = columns.chunk_by(are_alike).max_by_key(|run| run.len())?;
    (run.len() >= LEAST_IN_A_RUN && mostly_differ(frame, run)).then_some(run)
}

/// Whether `columns` could be told apart by name, or have none. An instrument that heads both its
/// thickness and its goodness of fit `Value` has not written two samples.
pub fn mostly_differ(frame: &Frame, columns: &[usize]) -> bool {
    let names: HashSet<&str> = columns.iter().map(|&index| frame.name(index)).collect();
    !frame.has_header() || 2 * names.len() > columns.len()
}

/// A name's words without its numbers and months, if it has any of those.
fn stem(name: &str) -> Option<Vec<String>> {
    let is_month = |word: &String| word.len() >= 3 && MONTHS.iter().any(|m| m.starts_with(word));
    let (months, words): (Vec<_>, Vec<_>) = name
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .partition(is_month);
    (name.contains(char::is_numeric) || !months.is_empty()).then_some(words)
}
