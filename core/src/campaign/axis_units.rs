//! A new campaign's `axis_units` field.

use super::Refusal;
use crate::domain::AxisSpec;

const POINTER: &str = "/axis_units";

/// Reads `x:mm,y:mm`, and gives each named axis its unit.
pub(super) fn apply(text: &str, axes: &mut [AxisSpec]) -> Result<(), Refusal> {
    let mut rest = text.trim();
    while !rest.is_empty() {
        // A name may hold commas and colons, so the longest that fits is taken.
        let named = axes.iter().enumerate().filter_map(|(index, axis)| {
            Some((index, rest.strip_prefix(&axis.name)?.strip_prefix(':')?))
        });
        let Some((index, after)) = named.min_by_key(|(_, after)| after.len()) else {
            let names: Vec<_> = axes.iter().map(|axis| &axis.name).collect();
            let detail = format!(
                "axis_units takes an axis and its unit, as in x:mm,y:mm; the axes are {names:?}, and it has `{rest:.60}`"
            );
            return Err(Refusal::invalid(POINTER, detail));
        };
        let (unit, later) = after.split_once(',').unwrap_or((after, ""));
        let (axis, unit) = (&mut axes[index], unit.trim());
        if axis
            .unit
            .replace(unit.to_owned())
            .is_some_and(|old| old != unit)
        {
            let detail = format!("axis `{}` is given two units", axis.name);
            return Err(Refusal::invalid(POINTER, detail));
        }
        rest = later.trim_start();
    }
    Ok(())
}
