//! Reads the files that labs keep: priors, histories, lists of sites and readings.
//!
//! A file passes one way through four modules, none of which imports a later one. Its *format*
//! turns bytes into *cells*: sheets of text, or a grid of numbers. A sheet's *layout* says where its
//! blocks of numbers lie, and whether each is a table, a matrix or a well plate. Then a table's
//! columns are given their *roles*. Wherever a step could go two ways, it stops with a
//! [`TableError`] that lists the choices.

mod cells;
mod error;
mod formats;
mod layout;
mod limits;
mod options;
mod roles;
#[cfg(test)]
mod tests;
mod trials;

pub use cells::column::{Column, KnownAxis};
pub use cells::names::{escape_text, is_garbled, own_column};
pub use cells::well::Plate;
pub use error::{Choice, TableError};
pub use options::{KnownOutcome, Options, Takes};
pub use roles::{ANSWER_COLUMNS, OutputList, ReadingRow, Sample, Samples, Sites, Values};

/// What a file holds of each outcome, by name. There is at least one, and the only one may have no name.
pub type ByOutcome<T> = Vec<(String, T)>;

/// Reads points and their values. If there are `known` axes, the result has those, in their order.
/// Of several outcomes, it gives the first.
pub fn read_values(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Values, TableError> {
    Ok(read_outcomes(bytes, known, options)?.swap_remove(0).1)
}

/// The same for each outcome that the file holds.
pub fn read_outcomes(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<ByOutcome<Values>, TableError> {
    options.check_one_sample()?;
    trials::read(bytes, options, |content, options| {
        roles::values(content, known, options)
    })
}

/// Reads one sample or many, as [`read_outcomes`] reads one.
pub fn read_samples(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<ByOutcome<Samples>, TableError> {
    trials::read(bytes, options, |content, options| {
        roles::samples(content, known, options)
    })
}

/// Reads points. Every column is an axis, unless `known` or `axes=` says which are.
/// A raster or matrix gives the cells that hold a value.
pub fn read_sites(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Sites, TableError> {
    trials::read(bytes, options, |content, options| {
        roles::sites(content, known, options)
    })
}

/// Reads the rows of a tell to a campaign with the `known` axes, whose work lists have the columns `labels`.
/// A calibration's rows may hold `outputs`.
pub fn read_readings(
    bytes: &[u8],
    known: &[KnownAxis],
    labels: &[String],
    outputs: &[OutputList],
    options: &Options,
) -> Result<Vec<ReadingRow>, TableError> {
    options.check_one_sample()?;
    trials::read(bytes, options, |content, options| {
        roles::readings(content, known, labels, outputs, options)
    })
}
