//! Units beside numbers and names.

use strandline_core::domain::Axis;

/// As in `80 µs`, or `90°`.
pub fn with_unit(number: &str, unit: Option<&str>) -> String {
    match unit {
        None => number.to_owned(),
        Some(sign @ ("°" | "%")) => format!("{number}{sign}"),
        Some(unit) => format!("{number} {unit}"),
    }
}

/// As in `lifetime (µs)`, unless the name ends so already, as that of a file's column may.
pub fn title(name: &str, unit: Option<&str>) -> String {
    let is_said = |unit: &&str| {
        let endings = [format!("({unit})"), format!("[{unit}]")];
        endings.iter().any(|ending| name.ends_with(ending))
    };
    match unit.filter(|unit| !is_said(unit)) {
        Some(unit) => format!("{name} ({unit})"),
        None => name.to_owned(),
    }
}

/// An axis's name with its unit.
pub fn axis_title(axis: &Axis) -> String {
    title(axis.name(), axis.unit())
}
