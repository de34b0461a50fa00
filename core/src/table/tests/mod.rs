//! The reader as its callers see it. Every expected value can be read off the file in the test.

mod grids;
mod kinds;
mod lists;
mod priors;
mod runs;
mod samples;
mod tables;
mod tells;

use super::{Column, KnownAxis, Options, TableError, Values, read_values};
use crate::value::Value;

/// Options from `name=value&name=value`.
pub(super) fn options(query: &str) -> Options {
    let mut options = Options::default();
    for (name, text) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        assert!(options.set(name, text).unwrap(), "{name} is no option");
    }
    options
}

/// Axes by name. A star marks a category.
fn known(names: &[&str]) -> Vec<KnownAxis> {
    let axis = |name: &&str| KnownAxis {
        name: name.trim_end_matches('*').to_owned(),
        is_category: name.ends_with('*'),
        ..KnownAxis::default()
    };
    names.iter().map(axis).collect()
}

pub(super) fn read(file: impl AsRef<[u8]>, query: &str) -> Values {
    let file = file.as_ref();
    read_values(file, &[], &options(query))
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(file)))
}

pub(super) fn refusal(file: impl AsRef<[u8]>, query: &str) -> TableError {
    read_values(file.as_ref(), &[], &options(query)).unwrap_err()
}

/// Each point as `coordinates=value`, with spaces between points.
pub(super) fn listing(values: &Values) -> String {
    let point = |(place, value): (usize, &Value)| {
        let coordinates = values
            .axes
            .iter()
            .map(|(_, column)| column.get(place).to_string());
        format!("{}={value}", coordinates.collect::<Vec<_>>().join(","))
    };
    values
        .values
        .iter()
        .enumerate()
        .map(point)
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn numbers(values: &[Value]) -> Vec<f64> {
    values.iter().map(|value| value.number()).collect()
}

fn names(values: &Values) -> Vec<&str> {
    values.axes.iter().map(|(name, _)| name.as_str()).collect()
}

/// The choices of a refusal, as `name=value` with spaces between.
pub(super) fn offered(error: &TableError) -> String {
    let choices = error
        .choices()
        .iter()
        .map(|choice| format!("{}={}", choice.parameter, choice.value));
    choices.collect::<Vec<_>>().join(" ")
}
