//! A new campaign's `axis_units` and `monotonic`, which set something on axes that a file gives.

use super::Refusal;
use super::json::pointer_to;
use super::refusal::require;
use crate::domain::{AxisSpec, Monotonic};

/// Reads `x:mm,y:mm`, and gives each named axis its unit.
pub(super) fn set_units(text: &str, axes: &mut [AxisSpec]) -> Result<(), Refusal> {
    for (index, unit) in entries("axis_units", "its unit, as in x:mm,y:mm", text, axes)? {
        let axis = &mut axes[index];
        let is_new = axis
            .unit
            .replace(unit.to_owned())
            .is_none_or(|old| old == unit);
        require(
            is_new,
            "/axis_units",
            &format!("axis `{}` is given two units", axis.name),
        )?;
    }
    Ok(())
}

/// Reads `volts:increasing,mhz:decreasing`, likewise.
pub(super) fn set_monotonic(text: &str, axes: &mut [AxisSpec]) -> Result<(), Refusal> {
    const POINTER: &str = "/monotonic";
    for (index, word) in entries(
        "monotonic",
        "its direction, as in volts:increasing,mhz:decreasing",
        text,
        axes,
    )? {
        let direction = match word {
            "increasing" => Monotonic::Increasing,
            "decreasing" => Monotonic::Decreasing,
            _ => {
                return Err(Refusal::invalid(
                    POINTER,
                    format!("a monotonic axis is increasing or decreasing, not `{word:.60}`"),
                ));
            }
        };
        let axis = &mut axes[index];
        let is_new = axis
            .monotonic
            .replace(direction)
            .is_none_or(|old| old == direction);
        require(
            is_new,
            POINTER,
            &format!("axis `{}` is given both directions", axis.name),
        )?;
    }
    Ok(())
}

/// The place of each axis that a `field` names, with the word after its colon, which should be `what`.
fn entries<'a>(
    field: &str,
    what: &str,
    text: &'a str,
    axes: &[AxisSpec],
) -> Result<Vec<(usize, &'a str)>, Refusal> {
    let (mut entries, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        // A name may hold commas and colons, so the longest that fits is taken.
        let named = axes.iter().enumerate().filter_map(|(index, axis)| {
            Some((index, rest.strip_prefix(&axis.name)?.strip_prefix(':')?))
        });
        let Some((index, after)) = named.min_by_key(|(_, after)| after.len()) else {
            let names: Vec<_> = axes.iter().map(|axis| &axis.name).collect();
            let detail = format!(
                "{field} takes an axis and {what}; the axes are {names:?}, and it has `{rest:.60}`"
            );
            return Err(Refusal::invalid(&pointer_to(field), detail));
        };
        let (word, later) = after.split_once(',').unwrap_or((after, ""));
        entries.push((index, word.trim()));
        rest = later.trim_start();
    }
    Ok(entries)
}
