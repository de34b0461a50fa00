//! Reads the files that labs keep: priors, lists of sites and readings.
//!
//! A file passes through three steps. Its *format* turns bytes into sheets of cells or a grid of
//! numbers. A sheet's *layout* says where its blocks of numbers lie, and whether each is a table,
//! a matrix or a well plate. Then a table's columns are given their *roles*. Wherever a step could
//! go two ways, it stops with a [`TableError`] that lists the choices.

mod axis_columns;
mod decimal;
mod error;
mod escape;
mod formats;
mod frame;
mod grid;
mod layout;
mod limits;
mod number;
mod options;
mod readings;
mod roles;
mod sheet;
mod sites;
#[cfg(test)]
mod tests;
mod values;

pub use error::{Choice, TableError};
pub use escape::{escape_text, own_column};
pub use options::Options;
pub use readings::{Cell, ReadingRow, read_readings};
pub use sites::{Sites, read_sites};
pub use values::{Values, read_values};

/// The coordinates along one axis, one for each row that was read.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// A numeric axis. Every number is finite.
    Numbers(Vec<f64>),
    /// A category.
    Labels(Vec<String>),
}

/// An axis that the campaign already has, and that the file must supply.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownAxis {
    /// Matched to a column's name, trimmed and in any letter case.
    pub name: String,
    /// Whether its cells are labels, even those that look like numbers.
    pub is_category: bool,
}

fn same_name(left: &str, right: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().flat_map(char::to_lowercase)
    }
    folded(left).eq(folded(right))
}

fn names_of(known: &[KnownAxis]) -> Vec<&str> {
    known.iter().map(|axis| axis.name.as_str()).collect()
}
