//! Which of a campaign's outcomes a file holds, and whether its values suit them.

use super::frame::Frame;
use crate::table::cells::Content;

use crate::table::cells::names::same_name;
use crate::table::cells::number;
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::layout;
use crate::table::options::{KnownOutcome, Layout, Options, Takes, join_names};
use crate::value::Value;

/// Refuses a name in `outcome=` that the campaign lacks, and readies the `content` for those it has.
pub fn prepare(content: &mut Content, options: &Options) -> Result<(), TableError> {
    let is_known = |name: &&String| {
        options
            .outcomes
            .iter()
            .any(|known| name.to_lowercase() == known.name.to_lowercase())
    };
    if let Some(name) = options.outcome.iter().find(|name| !is_known(name)) {
        let problem = format!("the campaign has no outcome \"{}\"", excerpt(name));
        return Err(TableError::invalid(problem).offering(choices(options)));
    }
    if let Content::Sheets(sheets) = content
        && options
            .wanted_outcomes()
            .any(|outcome| outcome.takes.admits_trials())
    {
        sheets.iter_mut().for_each(Sheet::count_trials_as_numbers);
    }
    Ok(())
}

/// For each outcome of a prior or a history, its name and the options that read it alone.
pub fn split(content: &Content, options: &Options) -> Result<Vec<(String, Options)>, TableError> {
    if options.outcomes.len() < 2 {
        return Ok(vec![(String::new(), options.clone())]);
    }
    let alone = |outcome: &KnownOutcome| {
        let options = Options {
            outcome: vec![outcome.name.clone()],
            ..options.clone()
        };
        (outcome.name.clone(), options)
    };
    if let Some(outcome) = options.sole_outcome() {
        return Ok(vec![alone(outcome)]);
    }
    let blocks = match content {
        Content::Sheets(sheets) if options.layout.is_none_or(|layout| layout == Layout::Table) => {
            layout::choose_every_block(sheets, options)?
        }
        _ => Vec::new(),
    };
    let is_held = |outcome: &&KnownOutcome| match &options.value {
        Some(column) => same_name(column, &outcome.name),
        None => blocks
            .iter()
            .filter_map(|block| block.header)
            .any(|header| !headed(header, outcome).is_empty()),
    };
    let held = Vec::from_iter(options.wanted_outcomes().filter(is_held).map(alone));
    if held.is_empty() {
        Err(unnamed(options))
    } else {
        Ok(held)
    }
}

/// The question which outcome a file's one value is of.
pub fn unnamed(options: &Options) -> TableError {
    TableError::invalid("the file does not say which outcome it is of. Head a column with each outcome's name, or give outcome=").offering(choices(options))
}

fn choices(options: &Options) -> impl Iterator<Item = Choice> {
    let named = options
        .outcomes
        .iter()
        .filter(|outcome| !outcome.name.is_empty());
    named.map(|KnownOutcome { name, .. }| {
        Choice::new(
            "outcome",
            join_names([name]),
            format!("Its values are of {name}"),
        )
    })
}

/// The columns that are headed by an outcome's name, or failing that by its name and a unit.
fn headed(header: Row, outcome: &KnownOutcome) -> Vec<usize> {
    let columns = (0..header.width()).filter(|_| !outcome.name.is_empty());
    let exact = Vec::from_iter(
        columns
            .clone()
            .filter(|&index| header.calls(index, &outcome.name)),
    );
    match exact.is_empty() {
        true => columns
            .filter(|&index| outcome.is_headed(header.name(index)))
            .collect(),
        false => exact,
    }
}

/// The column that is named after an outcome, if there is one.
pub fn column(frame: &Frame, outcome: &KnownOutcome) -> Result<Option<usize>, TableError> {
    match &frame
        .header
        .map_or(Vec::new(), |header| headed(header, outcome))[..]
    {
        [] => Ok(None),
        [index] => Ok(Some(*index)),
        several => {
            let problem = format!(
                "{} columns are named after \"{}\"",
                several.len(),
                outcome.name
            );
            Err(frame.ask(&problem, "value", several))
        }
    }
}

/// The column of values that `value=` or the outcome's name gives. Those of the other outcomes then
/// leave the frame, so that they pass for no axes.
pub fn given_column(frame: &mut Frame, options: &Options) -> Result<Option<usize>, TableError> {
    let given = match (&options.value, options.sole_outcome()) {
        (Some(wanted), _) => Some(frame.find("value", wanted)?),
        (None, Some(outcome)) => column(frame, outcome)?,
        (None, None) => None,
    };
    if let Some((given, header)) = given.zip(frame.header) {
        let named = Vec::from_iter(
            options
                .outcomes
                .iter()
                .flat_map(|outcome| headed(header, outcome)),
        );
        frame
            .columns
            .retain(|index| *index == given || !named.contains(index));
    }
    Ok(given)
}

/// The first of some known `values` that their outcome cannot take, and why.
pub fn misfit(values: &[Value], takes: Takes) -> Option<(usize, &'static str)> {
    let is_trial = |value: &Value| matches!(value, Value::Passed(_));
    if let Some(first) = values.iter().position(is_trial) {
        if !takes.admits_trials() {
            return Some((
                first,
                "passes and fails need a campaign of \"type\": \"pass_fail\"",
            ));
        }
        let is_other =
            |value: &Value| value.beyond().is_some() || ![0.0, 1.0].contains(&value.number());
        return Some((
            values.iter().position(is_other)?,
            "passes and fails cannot be mixed with other values",
        ));
    }
    let first = values
        .iter()
        .position(|value| takes == Takes::PositiveNumbers && value.number() <= 0.0)?;
    Some((first, "values must be positive when value_scale is log"))
}

/// The refusal of such a `value`. Only a bare number may be a filler.
pub fn refuse(problem: String, value: Value) -> TableError {
    match value {
        Value::Number(number) if number <= 0.0 => {
            TableError::invalid(problem + ". If it is a non-detect, write its limit, such as <0.5")
                .offering([number::leave_out(&number::spell(number))])
        }
        _ => TableError::invalid(problem),
    }
}
