//! A new campaign's `period` field, and the question asked when a prior seems to need it.

use indexmap::IndexMap;

use super::{PriorTable, Refusal};
use crate::domain::{Angle, AxisSpec, Coordinate};
use crate::table::{Choice, TableError};

const POINTER: &str = "/period";
const NONE: &str = "none";

/// Each period, by the name of its axis.
pub(super) type Periods = IndexMap<String, f64>;

/// Reads `theta:360`, several such with commas between them, or `none`.
pub(super) fn parse(text: &str) -> Result<Periods, Refusal> {
    let (mut periods, mut entry) = (Periods::new(), String::new());
    // A name may hold commas and colons, so an entry ends only with its number.
    for piece in text.split_inclusive(',') {
        entry.push_str(piece);
        if let Some((name, number)) = entry.trim_end_matches(',').rsplit_once(':')
            && let Ok(period) = number.trim().parse::<f64>()
            && period > 0.0
        {
            periods.insert(name.trim().to_owned(), period);
            entry.clear();
        }
    }
    if entry.is_empty() || text.trim() == NONE {
        return Ok(periods);
    }
    let detail = format!(
        "period takes an axis and a number above zero, as in theta:360, or else {NONE}, and is {text:?}"
    );
    Err(Refusal::invalid(POINTER, detail))
}

/// Gives each named axis its period.
pub(super) fn apply(periods: Periods, axes: &mut [AxisSpec]) -> Result<(), Refusal> {
    for (name, period) in periods {
        let Some(index) = axes.iter().position(|axis| axis.name == name) else {
            let names: Vec<_> = axes.iter().map(|axis| &axis.name).collect();
            let detail = format!("period names `{name}`, and the axes are {names:?}");
            return Err(Refusal::invalid(POINTER, detail));
        };
        if axes[index]
            .period
            .replace(period)
            .is_some_and(|old| old != period)
        {
            let detail = format!("axis `{name}` has another period in the domain");
            return Err(Refusal::invalid(POINTER, detail));
        }
    }
    Ok(())
}

/// The periods of a prior's angles if they are certain, and otherwise a refusal that offers them.
pub(super) fn of_prior(prior: &PriorTable) -> Result<Periods, Refusal> {
    let number = |level: &Coordinate| match level {
        Coordinate::Number(number) => Some(*number),
        Coordinate::Label(_) => None,
    };
    let angles = prior.axes.iter().filter_map(|axis| {
        let levels = axis.levels.iter().map(number).collect::<Option<_>>()?;
        Some((axis.name.as_str(), Angle::recognise(&axis.name, levels)?))
    });
    let angles: Vec<_> = angles.collect();
    if angles.iter().all(|(_, angle)| angle.is_certain) {
        let periods = angles
            .iter()
            .map(|&(name, angle)| (name.to_owned(), angle.period));
        return Ok(periods.collect());
    }

    let names = |angles: &[(&str, Angle)]| {
        let quoted = angles.iter().map(|(name, _)| format!("`{name}`"));
        quoted.collect::<Vec<_>>().join(" and ")
    };
    let singles = angles.chunks(1).filter(|_| angles.len() > 1);
    let wrapping = std::iter::once(&angles[..]).chain(singles).map(|chosen| {
        let entries = chosen
            .iter()
            .map(|(name, angle)| format!("{name}:{}", angle.period));
        let description = format!("the whole circle of {}, whose two ends meet", names(chosen));
        Choice::new("period", entries.collect::<Vec<_>>().join(","), description)
    });
    let plain = Choice::new("period", NONE, "only the range that the prior covers");
    let question = TableError::invalid(format!(
        "the prior seems to go round a circle along {}",
        names(&angles)
    ));
    Err(Refusal::from(question.offering(wrapping.chain([plain]))).within(POINTER))
}
