//! What makes the description of an axis valid.

use std::collections::HashSet;

use super::error::{convert_each, require};
use super::levels::Levels;
use super::{Axis, AxisScale, AxisSpec, Coordinate, DomainError, MAX_AXES, Normal, NumberType};

const MAX_LABELS: usize = 256;
const MAX_VALUES: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 200;
const MAX_UNIT_LENGTH: usize = 32;
/// Sums and squares of coordinates must stay finite.
const MAX_MAGNITUDE: f64 = 1e100;
/// The smallest step or range, as a share of the largest coordinate, that rounding leaves whole.
const FINEST: f64 = 1e-12;

/// Checks each axis, and that their names differ.
pub(super) fn check_axes(specs: &[AxisSpec]) -> Result<Vec<Axis>, DomainError> {
    require(
        !specs.is_empty(),
        "axes",
        "a domain needs `axes`, or `candidates` to infer them from",
    )?;
    DomainError::check_count("axes", specs.len(), MAX_AXES).map_err(|error| error.at("axes"))?;
    let mut names = HashSet::new();
    convert_each("axes", specs, |spec| {
        let repeated = format!(
            "two axes are called `{}`: each needs its own name",
            spec.name
        );
        require(names.insert(&spec.name), "name", &repeated)?;
        Axis::new(spec)
    })
}

impl Axis {
    /// Checks the description of an axis.
    pub fn new(spec: &AxisSpec) -> Result<Self, DomainError> {
        let name = &spec.name;
        let is_readable = !name.trim().is_empty() && !name.contains(char::is_control);
        let rule = format!("a name is 1 to {MAX_NAME_BYTES} bytes of text on one line");
        require(is_readable && name.len() <= MAX_NAME_BYTES, "name", &rule)?;
        let unit = spec.unit.as_deref().map(str::trim);
        let is_short = |unit: &str| {
            (1..=MAX_UNIT_LENGTH).contains(&unit.chars().count())
                && !unit.contains(char::is_control)
        };
        let rule = format!("a unit is 1 to {MAX_UNIT_LENGTH} characters of text on one line");
        require(unit.is_none_or(is_short), "unit", &rule)?;

        let (levels, labels) = match &spec.values {
            Some(values) => listed(spec, values).map(|(levels, labels)| (Some(levels), labels))?,
            None => (ranged(spec)?, None),
        };
        let bounds = match &levels {
            Some(levels) => (levels.get(0), levels.get(levels.count() - 1)),
            None => range(spec)?,
        };
        let is_log = spec.scale == Some(AxisScale::Log);
        let rule = "a log scale needs an axis of numbers above zero";
        require(!is_log || bounds.0 > 0.0, "scale", rule)?;
        if let Some(Normal { mean, sd }) = spec.normal {
            require(
                labels.is_none(),
                "normal",
                "a category cannot have a normal prior",
            )?;
            let rule = "a normal prior needs a finite `mean` and an `sd` above zero";
            require(
                is_moderate(mean) && is_moderate(sd) && sd > 0.0,
                "normal",
                rule,
            )?;
        }
        let rule = "`letters` are for a numeric axis: a category has its own labels";
        require(!spec.letters || labels.is_none(), "letters", rule)?;
        let rule = "`monotonic` needs an axis with a low and a high end: a category or a periodic axis has none";
        let has_ends = labels.is_none() && spec.period.is_none();
        require(spec.monotonic.is_none() || has_ends, "monotonic", rule)?;
        let axis = Self {
            name: name.clone(),
            unit: unit.map(str::to_owned),
            bounds,
            levels,
            labels,
            is_log,
            normal: spec.normal,
            monotonic: spec.monotonic,
            circle: None,
            has_letters: spec.letters,
        };
        match spec.period {
            Some(period) => axis.with_period(period),
            None => Ok(axis),
        }
    }
}

fn range(spec: &AxisSpec) -> Result<(f64, f64), DomainError> {
    let bound = |value: Option<f64>, field| {
        let rule = format!(
            "axis `{}` needs `min` and `max`, or else `values`",
            spec.name
        );
        let value = value.ok_or_else(|| DomainError::invalid(rule).at(field))?;
        require(
            is_moderate(value),
            field,
            "a bound must lie between -1e100 and 1e100",
        )?;
        Ok(value)
    };
    let (min, max) = (bound(spec.min, "min")?, bound(spec.max, "max")?);
    require(
        min <= max,
        "max",
        &format!("`max` is {max}, and must not be below `min`, {min}"),
    )?;
    Ok((min, max))
}

fn ranged(spec: &AxisSpec) -> Result<Option<Levels>, DomainError> {
    let (mut min, mut max) = range(spec)?;
    let mut step = spec.step;
    if spec.number_type == Some(NumberType::Integer) {
        (min, max) = (min.ceil() + 0.0, max.floor());
        require(
            min <= max,
            "type",
            "there is no whole number between `min` and `max`",
        )?;
        let is_whole = step.get_or_insert(1.0).fract() == 0.0;
        require(
            is_whole,
            "step",
            "the step of an integer axis must be a whole number",
        )?;
    }
    let finest = FINEST * min.abs().max(max.abs());
    let Some(step) = step else {
        let rule = "the range is too narrow for numbers this large: subtract an offset";
        require(min == max || max - min >= finest, "max", rule)?;
        return Ok((min == max).then(|| Levels::Listed(vec![min])));
    };
    require(
        step > 0.0 && is_moderate(step),
        "step",
        "a step must be above zero",
    )?;
    let rule = format!("the step must be at least {finest:e}: leave it out for a continuous axis");
    require(step >= finest, "step", &rule)?;
    let rule = format!("a step of {step} is longer than the range, {min} to {max}");
    let levels = Levels::stepped(min, max, step);
    require(min == max || levels.count() > 1, "step", &rule)?;
    Ok(Some(levels))
}

fn listed(
    spec: &AxisSpec,
    values: &[Coordinate],
) -> Result<(Levels, Option<Vec<String>>), DomainError> {
    let has_range = spec.min.or(spec.max).or(spec.step).is_some();
    require(
        !has_range,
        "values",
        "give either `values`, or `min`, `max` and `step`",
    )?;
    let is_integer = spec.number_type == Some(NumberType::Integer);
    let mixed =
        || DomainError::invalid("values must be all numbers, or all strings for a category");
    let check_count = |what, limit| {
        DomainError::check_count(what, values.len(), limit).map_err(|error| error.at("values"))
    };
    match values.first() {
        None => Err(DomainError::invalid("an axis needs at least one value").at("values")),
        Some(Coordinate::Number(_)) => {
            check_count("values", MAX_VALUES)?;
            let mut numbers = convert_each("values", values, |value| match *value {
                Coordinate::Label(_) => Err(mixed()),
                Coordinate::Number(number) => check_level(number, is_integer),
            })?;
            numbers.sort_by(f64::total_cmp);
            numbers.dedup();
            Ok((Levels::Listed(numbers), None))
        }
        Some(Coordinate::Label(_)) => {
            check_count("levels of a category", MAX_LABELS)?;
            require(
                spec.number_type.is_none(),
                "type",
                "a category has no number type",
            )?;
            let mut labels = convert_each("values", values, |value| match value {
                Coordinate::Number(_) => Err(mixed()),
                Coordinate::Label(label) => Ok(label.clone()),
            })?;
            let mut seen = HashSet::new();
            labels.retain(|label| seen.insert(label.clone()));
            let indices = (0..labels.len()).map(|index| index as f64).collect();
            Ok((Levels::Listed(indices), Some(labels)))
        }
    }
}

fn check_level(number: f64, is_integer: bool) -> Result<f64, DomainError> {
    if !is_moderate(number) {
        return Err(DomainError::invalid(
            "a value must lie between -1e100 and 1e100",
        ));
    }
    if is_integer && number.fract() != 0.0 {
        return Err(DomainError::invalid("an integer axis takes whole numbers"));
    }
    Ok(number)
}

/// Whether a number is small enough to compute with.
pub(super) fn is_moderate(number: f64) -> bool {
    number.abs() <= MAX_MAGNITUDE
}
