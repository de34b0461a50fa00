//! Values on a full grid: what a matrix, plate, raster or array comes to.

use super::column::Column;
use crate::table::error::{Choice, Place, TableError};
use crate::table::limits;
use crate::value::Value;

#[derive(Debug)]
pub struct Grid {
    pub axes: Vec<GridAxis>,
    /// Last axis fastest.
    pub cells: Vec<Datum>,
}

/// A value, or NaN for none, and where the file has it. An array has no rows to point to.
pub type Datum = (Value, Option<Place>);
pub const GAP: Datum = (Value::Number(f64::NAN), None);

#[derive(Debug, Clone)]
pub struct GridAxis {
    pub name: String,
    pub levels: Column,
    pub source: Source,
}

/// Where the levels of an axis come from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Coordinates,
    /// They only count the cells, and do not say where those lie.
    Indices,
    /// A plate's rows, with A as 1.
    Letters,
}

impl GridAxis {
    pub fn numbers(name: &str, source: Source, levels: impl IntoIterator<Item = f64>) -> Self {
        let (name, levels) = (
            name.to_owned(),
            Column::Numbers(levels.into_iter().collect()),
        );
        Self {
            name,
            levels,
            source,
        }
    }
}

impl Grid {
    /// A grid whose indices from 0 are its coordinates.
    pub fn indexed(shape: &[usize], cells: Vec<Datum>) -> Self {
        let axis = |(axis, &length): (usize, &usize)| {
            let name = match shape.len() {
                1 => "index".to_owned(),
                2 => ["row", "column"][axis].to_owned(),
                _ => format!("axis_{axis}"),
            };
            GridAxis::numbers(
                &name,
                Source::Indices,
                (0..length).map(|index| index as f64),
            )
        };
        let axes = shape.iter().enumerate().map(axis).collect();
        Self { axes, cells }
    }

    /// Whether it is a plate.
    pub fn has_letters(&self) -> bool {
        self.axes.iter().any(|axis| axis.source == Source::Letters)
    }
}

/// Whether an array without names is tall and narrow enough to be a list of points.
pub fn could_be_points(rows: usize, columns: usize) -> bool {
    (2..=limits::AXES.most + 1).contains(&columns) && rows > 2 * columns
}

pub fn matrix_or_table(rows: usize, columns: usize) -> TableError {
    TableError::invalid(format!(
        "{rows} rows of {columns} columns with no names can be read in several ways"
    ))
    .offering(layouts())
}

pub fn layouts() -> [Choice; 3] {
    [
        ("table", "Each row is one point"),
        ("matrix", "Every cell is a value"),
        (
            "labelled",
            "The first row and first column are coordinates, and every other cell is a value",
        ),
    ]
    .map(|(value, description)| Choice::new("layout", value, description))
}
