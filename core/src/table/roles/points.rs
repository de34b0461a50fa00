//! Points with a value at each, however the file laid them out.

use crate::table::cells::column::{Column, KnownAxis};
use crate::table::error::Place;
use crate::value::Value;

/// The points and values of a file. There is at least one, and every number is finite.
#[derive(Debug, Clone, PartialEq)]
pub struct Values {
    /// Each axis by name, as long as `values`.
    pub axes: Vec<(String, Column)>,
    /// The axis that the file wrote as a plate's letters, with A as 1.
    pub lettered: Option<String>,
    /// The name of the column of values, or `value` if it has none.
    pub value_name: String,
    /// One for each point.
    pub values: Vec<Value>,
    pub(super) places: Vec<Option<Place>>,
    /// Whether the file is one matrix, plate, list of wells, raster or array. A table's rows may still fill a grid.
    pub is_grid: bool,
    /// Rows or cells left out because they are marked as missing or retracted.
    pub skipped: usize,
    /// A table's headings in order, or a column's number where it has none. A grid has no columns.
    pub columns: Vec<String>,
}

/// The axes that later blocks must have: the `known` ones, or else those of the first.
pub fn for_later_blocks(
    known: &[KnownAxis],
    axes: &[(String, Column)],
    lettered: Option<&str>,
) -> Vec<KnownAxis> {
    let own = axes.iter().map(|(name, column)| KnownAxis {
        name: name.clone(),
        is_category: matches!(column, Column::Labels(_)),
        is_lettered: lettered == Some(name),
        ..KnownAxis::default()
    });
    if known.is_empty() {
        own.collect()
    } else {
        known.to_vec()
    }
}

/// Adds a later block's coordinates, which were read with the axes of the first.
pub fn append_axes(axes: &mut [(String, Column)], more: Vec<(String, Column)>) {
    for ((_, column), (_, more)) in axes.iter_mut().zip(more) {
        match (column, more) {
            (Column::Numbers(numbers), Column::Numbers(more)) => numbers.extend(more),
            (Column::Labels(labels), Column::Labels(more)) => labels.extend(more),
            _ => unreachable!("a known axis is read as its own kind"),
        }
    }
}
